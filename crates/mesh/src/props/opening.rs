//! Measures the opening of a frame model.

use glam::{Affine3A, Vec3};

use super::triangle_soup::TriangleSoup;
use crate::math::Aabb;
use crate::scene::{Asset, AssetNode};

/// The opening's width is measured at this fraction of the frame's height.
const MEASURED_HEIGHT_FRACTION: f32 = 0.3;

/// `clear_sides` is measured up to this fraction of the opening's height, because an arch narrows above it.
const CLEAR_HEIGHT_FRACTION: f32 = 0.6;

/// The opening of a frame, in the space of the fitted model.
pub(super) struct FrameOpening {
    /// The X coordinates of the opening's left and right sides.
    pub sides: [f32; 2],
    /// The X coordinates of the left and right sides at the opening's narrowest point, such as between
    /// plinths or hinges. Only the range from `sill` to about head height is measured.
    pub clear_sides: [f32; 2],
    /// The Y coordinate of the top of the threshold, or of the frame's bottom if it has no threshold.
    pub sill_height: f32,
    /// The Y coordinate of the top of the opening, at its center.
    pub top: f32,
    /// The indices of the asset nodes that close the opening, and are therefore door leaves.
    pub leaf_node_indices: Vec<usize>,
    /// The bounds of the leaf nodes. `None` if the model has no leaves.
    pub leaf_bounds: Option<Aabb>,
    /// The triangles of the asset nodes that are not door leaves.
    frame_triangles: TriangleSoup,
    /// The range of Y that is searched for the frame's underside.
    search_range: [f32; 2],
}

impl FrameOpening {
    pub fn from_asset(asset: &Asset, transform: Affine3A) -> Self {
        let collect_triangles = |node: &AssetNode| {
            TriangleSoup(node.mesh.transform_triangles(transform * node.transform()).collect())
        };
        let node_triangles: Vec<_> = asset.nodes.iter().map(collect_triangles).collect();
        let Aabb { min, max } =
            Aabb::from_points(node_triangles.iter().flat_map(|node| node.compute_bounds().to_array()));
        let (measured_y, center_x) =
            (min.y + MEASURED_HEIGHT_FRACTION * (max.y - min.y), min.midpoint(max).x);
        let center_tolerance = 0.1 * (max.x - min.x);
        let closes_opening = |node: &TriangleSoup| {
            let mut segments = node.intersect_plane(1, measured_y);
            segments.any(|[a, b]| {
                a.x.min(b.x) < center_x + center_tolerance && a.x.max(b.x) > center_x - center_tolerance
            })
        };
        let (leaf_node_indices, frame_node_indices): (Vec<_>, Vec<_>) =
            (0..node_triangles.len()).partition(|&index| closes_opening(&node_triangles[index]));
        let leaf_corners =
            leaf_node_indices.iter().flat_map(|&index| node_triangles[index].compute_bounds().to_array());
        let leaf_bounds = (!leaf_node_indices.is_empty()).then(|| Aabb::from_points(leaf_corners));

        let frame_triangles = TriangleSoup(
            frame_node_indices.iter().flat_map(|&index| &node_triangles[index].0).copied().collect(),
        );
        let find_sides = |points: &[Vec3]| {
            let iter_x_coordinates = || points.iter().map(|point| point.x);
            [
                iter_x_coordinates().filter(|&x| x < center_x).fold(min.x, f32::max),
                iter_x_coordinates().filter(|&x| x >= center_x).fold(max.x, f32::min),
            ]
        };
        let intersect_at_height = |y: f32| frame_triangles.intersect_plane(1, y).flatten();
        let sides = find_sides(&intersect_at_height(measured_y).collect::<Vec<_>>());

        let sill_candidates = frame_triangles
            .intersect_plane(0, center_x)
            .flatten()
            .map(|point| point.y)
            .filter(|&y| y < measured_y);
        let sill = sill_candidates.fold(min.y, f32::max);
        let top = find_underside(&frame_triangles, center_x, [measured_y, max.y]);
        // Within a height range, the narrowest points are vertices or intersections with the two bounding
        // planes.
        let height_range = [0.01, CLEAR_HEIGHT_FRACTION].map(|fraction| sill + fraction * (top - sill));
        let vertices = frame_triangles
            .0
            .as_flattened()
            .iter()
            .copied()
            .filter(|point| (height_range[0]..height_range[1]).contains(&point.y));
        let clear_sides = find_sides(
            &height_range.into_iter().flat_map(intersect_at_height).chain(vertices).collect::<Vec<_>>(),
        );
        let search_range = [measured_y, max.y];
        Self {
            sides,
            clear_sides,
            sill_height: sill,
            top,
            leaf_node_indices,
            leaf_bounds,
            frame_triangles,
            search_range,
        }
    }

    /// Returns the Y coordinate of the frame's underside at `x`, or of the frame's top if there is no surface
    /// at `x`.
    pub fn measure_top_at(&self, x: f32) -> f32 {
        find_underside(&self.frame_triangles, x, self.search_range)
    }
}

/// Returns the Y coordinate of the lowest surface of `frame_triangles` at `x` that is above `min_y`. Returns
/// `max_y` if there is none.
fn find_underside(frame_triangles: &TriangleSoup, x: f32, [min_y, max_y]: [f32; 2]) -> f32 {
    frame_triangles
        .intersect_plane(0, x)
        .flatten()
        .map(|point| point.y)
        .filter(|&y| y > min_y)
        .fold(max_y, f32::min)
}
