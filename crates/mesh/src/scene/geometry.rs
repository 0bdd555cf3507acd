use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};

use crate::math::Aabb;

/// The vertex and index buffers of a [`Primitive`](super::Primitive). It has at least one triangle.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Geometry {
    /// The attributes that every vertex has, interleaved.
    pub vertices: Vec<Vertex>,
    /// The triangle list.
    pub indices: Indices,
    /// UV sets 1 and up, each with one UV per vertex. In level geometry, the only one is the lightmap's.
    pub extra_uv_sets: Vec<Vec<Vec2>>,
    /// One linear RGBA color per vertex, normalized to `u16`, or empty.
    pub colors: Vec<[u16; 4]>,
    /// One tangent per vertex for an asset with a normal map, or else empty. W is the sign of the bitangent.
    pub tangents: Vec<Vec4>,
    /// The bounds of the vertex positions.
    pub bounds: Aabb,
}

/// The attributes that every vertex has.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// The position in the node's space, in meters.
    pub position: Vec3,
    /// The unit normal.
    pub normal: Vec3,
    /// UV set 0, in texture repeats from the image's top left corner.
    pub uv: Vec2,
}

/// Three vertex indices per triangle, counterclockwise from outside.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Indices {
    /// Indices for at most 65,535 vertices. The index 65,535 is reserved for primitive restart.
    U16(Vec<u16>),
    /// Indices for more than 65,535 vertices.
    U32(Vec<u32>),
}

impl Geometry {
    /// Creates geometry with none of the optional attributes.
    pub(crate) fn new(vertices: Vec<Vertex>, indices: Indices) -> Self {
        let bounds = Aabb::from_points(vertices.iter().map(|vertex| vertex.position));
        Self {
            vertices,
            indices,
            extra_uv_sets: Vec::new(),
            colors: Vec::new(),
            tangents: Vec::new(),
            bounds,
        }
    }

    /// Creates two flat-shaded triangles for each of `quads`, which are counterclockwise from outside.
    /// UVs are a box projection in meters.
    pub(crate) fn from_quads(quads: impl IntoIterator<Item = [Vec3; 4]>) -> Self {
        let triangulate_quad = |[a, b, c, d]: [Vec3; 4]| {
            let normal = (b - a).cross(c - a).normalize();
            [a, b, c, a, c, d].map(|position| {
                let uv = match normal.abs().max_position() {
                    0 => Vec2::new(position.z, -position.y),
                    1 => Vec2::new(position.x, position.z),
                    _ => Vec2::new(position.x, -position.y),
                };
                Vertex { position, normal, uv }
            })
        };
        let vertices: Vec<_> = quads.into_iter().flat_map(triangulate_quad).collect();
        let indices = Indices::new((0..vertices.len() as u32).collect(), vertices.len());
        Self::new(vertices, indices)
    }

    /// Returns the three positions of each triangle.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [Vec3; 3]> {
        self.indices.triangles().map(|corners| corners.map(|index| self.vertices[index as usize].position))
    }

    /// Returns the UV of the vertex at `vertex_index` in the set `uv_set`.
    pub fn get_uv(&self, uv_set: usize, vertex_index: usize) -> Vec2 {
        match uv_set {
            0 => self.vertices[vertex_index].uv,
            _ => self.extra_uv_sets[uv_set - 1][vertex_index],
        }
    }
}

impl Indices {
    /// Stores `indices` in the narrowest type that can address `vertex_count` vertices.
    pub(crate) fn new(indices: Vec<u32>, vertex_count: usize) -> Self {
        match u16::try_from(vertex_count) {
            Ok(_) => Self::U16(indices.into_iter().map(|index| index as u16).collect()),
            Err(_) => Self::U32(indices),
        }
    }

    /// Returns the number of indices.
    pub fn count(&self) -> usize {
        match self {
            Self::U16(indices) => indices.len(),
            Self::U32(indices) => indices.len(),
        }
    }

    /// Returns the indices as bytes, in native byte order.
    pub fn as_bytes(&self) -> &[u8] {
        match self {
            Self::U16(indices) => bytemuck::cast_slice(indices),
            Self::U32(indices) => bytemuck::cast_slice(indices),
        }
    }

    /// Returns the three vertex indices of each triangle.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [u32; 3]> {
        (0..self.count() / 3).map(move |triangle| {
            [0, 1, 2].map(|corner| match self {
                Self::U16(indices) => indices[3 * triangle + corner].into(),
                Self::U32(indices) => indices[3 * triangle + corner],
            })
        })
    }
}
