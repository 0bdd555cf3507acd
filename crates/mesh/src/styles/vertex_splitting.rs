//! Splits the shared vertices of triangles whose interpolated normals or UVs are too distorted.

use glam::{Vec2, Vec3, Vec3A};

use crate::builder::{PrimitiveBuilder, create_planar_projection};
use crate::scene::Vertex;

/// The maximum aspect ratio of a texel. Beyond it, stretching is more visible than a seam.
const MAX_STRETCH: f64 = 1.49;
/// The Dirichlet energy per unit area at `MAX_STRETCH`: for axes in the ratio r, their squared lengths sum to
/// r + 1 / r times the texel's area.
const MAX_DISTORTION: f64 = MAX_STRETCH + MAX_STRETCH.recip();
/// The tangent of 22.5°, which is halfway between two adjacent projection directions.
const SECTOR_BOUNDARY_TANGENT: f32 = 0.414_213_57;

fn compute_face_normal(primitive: &PrimitiveBuilder, triangle: [u32; 3]) -> Vec3 {
    let [a, b, c] = triangle.map(|index| primitive.vertices[index as usize].position.as_dvec3());
    (b - a).cross(c - a).normalize().as_vec3()
}

/// Appends `vertex` to `primitive`, and stores its index in `primitive.indices[corner]`.
fn split_vertex(primitive: &mut PrimitiveBuilder, corner: usize, vertex: Vertex) {
    primitive.lightmap_uvs.extend(primitive.lightmap_uvs.get(primitive.indices[corner] as usize).copied());
    primitive.indices[corner] = primitive.vertices.len() as u32;
    primitive.vertices.push(vertex);
}

fn get_triangle(primitive: &PrimitiveBuilder, first_index: usize) -> [u32; 3] {
    [0, 1, 2].map(|corner| primitive.indices[first_index + corner])
}

/// A minimum cosine that no pair of normals can reach, so that every triangle is flat-shaded.
pub(super) const FLAT_SHADING_COSINE: f32 = 2.0;

/// Reprojects the UVs of stretched triangles in `primitive`, and replaces each vertex normal whose cosine
/// with its face normal is below `min_cosine`.
pub(super) fn split_distorted_vertices(primitive: &mut PrimitiveBuilder, min_cosine: f32) {
    let (shared_vertex_count, meters_per_repeat) =
        (primitive.vertices.len(), primitive.repeats_per_meter.recip());
    for first_index in (0..primitive.indices.len()).step_by(3) {
        let corners = get_triangle(primitive, first_index).map(|index| &primitive.vertices[index as usize]);
        if !is_within_tolerance(corners, meters_per_repeat, min_cosine) {
            reproject_stretched_uvs(primitive, first_index);
            split_creased_normals(primitive, first_index, min_cosine, shared_vertex_count);
        }
    }
    if min_cosine == FLAT_SHADING_COSINE {
        remove_unused_vertices(primitive, shared_vertex_count);
    }
}

/// Returns `true` only if the triangle needs no splitting. This conservative `f32` test accepts nearly all
/// triangles.
#[inline]
fn is_within_tolerance([a, b, c]: [&Vertex; 3], meters_per_repeat: Vec2, min_cosine: f32) -> bool {
    const MARGIN: f32 = 0.01;
    let [edge_ab, edge_ac] = [b, c].map(|corner| Vec3A::from(corner.position) - Vec3A::from(a.position));
    let [uv_ab, uv_ac] = [b, c].map(|corner| (corner.uv - a.uv) * meters_per_repeat);
    let (u, v) = (edge_ab * uv_ac.y - edge_ac * uv_ab.y, edge_ac * uv_ab.x - edge_ab * uv_ac.x);
    let scaled_normal = edge_ab.cross(edge_ac);
    let area = scaled_normal.length();

    let is_well_shaped = area > MARGIN * (edge_ab.length_squared() + edge_ac.length_squared());
    let texel_area = area * uv_ab.perp_dot(uv_ac).abs();
    let has_square_texels =
        u.length_squared() + v.length_squared() < (MAX_DISTORTION as f32 - MARGIN) * texel_area;
    let is_normal_aligned =
        |corner: &Vertex| Vec3A::from(corner.normal).dot(scaled_normal) > (min_cosine + MARGIN) * area;
    is_well_shaped & has_square_texels & is_normal_aligned(a) & is_normal_aligned(b) & is_normal_aligned(c)
}

/// Reprojects the UVs of the triangle at `first_index` from the nearest of 26 directions, if they are
/// stretched. Adjacent triangles usually share a direction, so the texture stays continuous.
fn reproject_stretched_uvs(primitive: &mut PrimitiveBuilder, first_index: usize) {
    let corners = get_triangle(primitive, first_index).map(|index| primitive.vertices[index as usize]);
    if !is_stretched(corners, primitive.repeats_per_meter) {
        return;
    }
    let normal = compute_face_normal(primitive, get_triangle(primitive, first_index));
    let is_major_axis = normal.abs().cmpge(Vec3::splat(SECTOR_BOUNDARY_TANGENT * normal.abs().max_element()));
    let projection_direction = Vec3::select(is_major_axis, normal.signum(), Vec3::ZERO).normalize();
    let project_uv = create_planar_projection(projection_direction);
    let texture_origin = primitive.round_to_repeat(project_uv(corners[0].position));
    for (corner, vertex) in (first_index..).zip(corners) {
        split_vertex(
            primitive,
            corner,
            Vertex {
                uv: (project_uv(vertex.position) - texture_origin) * primitive.repeats_per_meter,
                ..vertex
            },
        );
    }
}

fn is_stretched(corners: [Vertex; 3], repeats_per_meter: Vec2) -> bool {
    let [edge_ab, edge_ac] = [1, 2].map(|corner| (corners[corner].position - corners[0].position).as_dvec3());
    let [uv_ab, uv_ac] =
        [1, 2].map(|corner| ((corners[corner].uv - corners[0].uv) / repeats_per_meter).as_dvec2());
    // The texel's U and V axes in world space, up to a common factor.
    let (u, v) = (edge_ab * uv_ac.y - edge_ac * uv_ab.y, edge_ac * uv_ab.x - edge_ab * uv_ac.x);
    u.length_squared() + v.length_squared() >= MAX_DISTORTION * u.cross(v).length()
}

/// Compares each vertex normal of the triangle at `first_index` with the face normal, and replaces it if
/// their cosine is below `min_cosine`. Vertices with an index below `shared_vertex_count` are duplicated
/// first.
fn split_creased_normals(
    primitive: &mut PrimitiveBuilder,
    first_index: usize,
    min_cosine: f32,
    shared_vertex_count: usize,
) {
    let normal = compute_face_normal(primitive, get_triangle(primitive, first_index));
    for corner in first_index..first_index + 3 {
        let index = primitive.indices[corner] as usize;
        let vertex = primitive.vertices[index];
        if vertex.normal.dot(normal) < min_cosine {
            if index >= shared_vertex_count {
                primitive.vertices[index].normal = normal;
            } else {
                split_vertex(primitive, corner, Vertex { normal, ..vertex });
            }
        }
    }
}

/// Removes the first `count` vertices of `primitive`. No triangle may reference them.
fn remove_unused_vertices(primitive: &mut PrimitiveBuilder, count: usize) {
    primitive.vertices.drain(..count);
    primitive.lightmap_uvs.drain(..count.min(primitive.lightmap_uvs.len()));
    primitive.indices.iter_mut().for_each(|index| *index -= count as u32);
}
