//! Finds a stairwell's holes in the storey meshes by locating boundary edges (edges with only one triangle).

use anahori_core::{Direction, Stairwell};
use glam::{Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::builder::{MeshContext, MeshNode};
use crate::math::{to_tile_offset, to_tile_vector};
use crate::styles::stairwell_ring::VertexRing;

/// The boundary loops of a stairwell's four holes.
pub(super) struct StairwellHoles {
    /// The entrance on the lower storey.
    pub lower_entrance: VertexRing,
    /// The entrance on the upper storey.
    pub upper_entrance: VertexRing,
    /// The hole in the lower storey's top, counterclockwise from above.
    pub top: VertexRing,
    /// The hole in the upper storey's underside, counterclockwise from above.
    pub underside: VertexRing,
}

impl StairwellHoles {
    /// Finds the holes of `stairwell` in `meshes`, which must include the chunks around it on both storeys.
    pub fn from_meshes(context: &MeshContext, stairwell: &Stairwell, meshes: &[MeshNode]) -> Self {
        // Search up to the center of the surrounding wall tiles, beyond which another stairwell's holes may
        // start.
        let [min_tile, max_tile] = stairwell.tiles.map(to_tile_vector);
        let bounds = [min_tile - 1, max_tile + 1]
            .map(|tile| context.frame.snap_to_world(context.frame.get_tile_center(tile)));
        let [lower_points, upper_points] = [stairwell.storey, stairwell.storey + 1].map(|storey| {
            find_boundary_vertices(meshes.iter().filter(|mesh| mesh.node.storey == storey), bounds)
        });

        let top_height = lower_points.iter().map(|point| point.y).fold(f32::MIN, f32::max);
        let underside_height = upper_points.iter().map(|point| point.y).fold(f32::MAX, f32::min);
        let (top, lower_entrance) = lower_points.into_iter().partition(|point| point.y == top_height);
        let (underside, upper_entrance) =
            upper_points.into_iter().partition(|point| point.y == underside_height);

        let project_from_above = |point: Vec3| Vec2::new(point.x, -point.z);
        let create_projection = |direction: Direction| {
            let right = to_tile_offset(direction).perp().as_vec2();
            move |point: Vec3| Vec2::new(point.xz().dot(right) + 0.0, point.y)
        };
        let [entry_direction, exit_direction] = stairwell.get_end_directions();
        Self {
            lower_entrance: VertexRing::from_unordered_points(
                lower_entrance,
                create_projection(entry_direction),
            ),
            upper_entrance: VertexRing::from_unordered_points(
                upper_entrance,
                create_projection(exit_direction),
            ),
            top: VertexRing::from_unordered_points(top, project_from_above),
            underside: VertexRing::from_unordered_points(underside, project_from_above),
        }
    }
}

/// Returns the endpoints of the boundary edges of `meshes`. Only edges strictly between `min` and `max` in
/// world X and Z are included.
fn find_boundary_vertices<'a>(
    meshes: impl Iterator<Item = &'a MeshNode>,
    [min, max]: [Vec2; 2],
) -> Vec<Vec3> {
    let is_inside = |point: Vec3| point.xz().cmpgt(min).all() && point.xz().cmplt(max).all();
    // Adding zero converts -0 to 0.
    let to_key = |point: Vec3| (point + 0.0).to_array().map(f32::to_bits);
    let primitives = meshes.flat_map(|mesh| &mesh.mesh.primitives).filter(|primitive| {
        primitive.bounds.max.xz().cmpgt(min).all() && primitive.bounds.min.xz().cmplt(max).all()
    });

    // For each edge, the number of triangles that traverse it in one direction minus the number in the other.
    let mut winding_sums = FxHashMap::<_, i32>::default();
    for [a, b, c] in primitives.flat_map(|primitive| primitive.triangles()) {
        for edge in [[a, b], [b, c], [c, a]].into_iter().filter(|edge| edge.iter().copied().all(is_inside)) {
            let [from, to] = edge.map(to_key);
            *winding_sums.entry([from.min(to), from.max(to)]).or_default() += if from < to { 1 } else { -1 };
        }
    }
    let mut points: Vec<_> = winding_sums
        .into_iter()
        .filter(|&(_, winding_sum)| winding_sum != 0)
        .flat_map(|(edge, _)| edge)
        .collect();
    points.sort_unstable();
    points.dedup();
    points.into_iter().map(|bits| Vec3::from(bits.map(f32::from_bits))).collect()
}
