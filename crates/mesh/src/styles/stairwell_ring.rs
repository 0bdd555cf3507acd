//! The four-sided vertex loops that form a stairwell's cross-sections.

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};

use super::stairwell_dimensions::{compute_half_width, compute_interior_height};
use crate::builder::MeshContext;

/// Indices into [`VertexRing::sides`].
pub(super) const FLOOR: usize = 0;
pub(super) const RIGHT: usize = 1;
pub(super) const CEILING: usize = 2;
pub(super) const LEFT: usize = 3;

/// A vertex loop around a stairwell, counterclockwise as seen when ascending.
pub(crate) struct VertexRing {
    /// The points of each side, including both of its corners.
    pub(super) sides: [Vec<Vec3>; 4],
}

impl VertexRing {
    /// Creates a ring from the `left` and `right` walls, each ordered from the floor up, and the points
    /// between the walls: `floor_points` from left to right and `ceiling_points` from right to left.
    pub fn new([mut left, right]: [Vec<Vec3>; 2], floor_points: &[Vec3], ceiling_points: &[Vec3]) -> Self {
        let floor = [&left[..1], floor_points, &right[..1]].concat();
        left.reverse();
        let ceiling = [&right[right.len() - 1..], ceiling_points, &left[..1]].concat();
        Self { sides: [floor, right, ceiling, left] }
    }

    /// Creates the rectangular cross-section at `station`.
    pub fn new_rectangular(context: &MeshContext, station: &TubeStation) -> Self {
        let (half_width, height) =
            (compute_half_width(&context.level.metrics), compute_interior_height(&context.settings));
        let build_wall = |side_sign: f64| {
            [0.0, height].map(|y| station.to_world(context, side_sign * half_width, y)).to_vec()
        };
        Self::new([build_wall(-1.0), build_wall(1.0)], &[], &[])
    }

    /// Creates a ring from the unordered `points` of a loop with straight left and right sides. `project`
    /// maps a point to 2D, with X to the right and Y up.
    pub(super) fn from_unordered_points(mut points: Vec<Vec3>, project: impl Fn(Vec3) -> Vec2) -> Self {
        points.sort_by(|&a, &b| {
            project(a).x.total_cmp(&project(b).x).then(project(a).y.total_cmp(&project(b).y))
        });
        let [left, right] = [points[0], points[points.len() - 1]].map(|outermost| -> Vec<_> {
            points.iter().copied().filter(|&point| project(point).x == project(outermost).x).collect()
        });
        let max_bottom = project(left[0]).y.max(project(right[0]).y);
        let min_top = project(left[left.len() - 1]).y.min(project(right[right.len() - 1]).y);
        let split_height = max_bottom.midpoint(min_top);
        let interior_points = &points[left.len()..points.len() - right.len()];
        let (floor_points, mut ceiling_points): (Vec<_>, Vec<_>) =
            interior_points.iter().partition(|&&point| project(point).y < split_height);
        ceiling_points.reverse();
        Self::new([left, right], &floor_points, &ceiling_points)
    }

    /// Moves the ring's floor to the heights of the floor of `entrance`, plus `rise` meters.
    pub(super) fn match_floor_heights(&mut self, entrance: &Self, rise: f64) {
        let [floor, right, _, left] = &mut self.sides;
        for point in floor.iter_mut() {
            let measure_distance = |sill_point: &&Vec3| sill_point.xz().distance(point.xz());
            let nearest = entrance.sides[FLOOR]
                .iter()
                .min_by(|a, b| measure_distance(a).total_cmp(&measure_distance(b)));
            point.y = nearest.map_or(point.y, |sill_point| sill_point.y + rise as f32);
        }
        left.reverse();
        set_wall_bottom(left, floor[0].y);
        left.reverse();
        set_wall_bottom(right, floor[floor.len() - 1].y);
    }

    /// Returns the inward-facing triangles that connect this ring to `next_ring`, each with the index of its
    /// side.
    pub(super) fn build_bridge_triangles(&self, next_ring: &Self) -> Vec<(usize, [Vec3; 3])> {
        let mut triangles = Vec::new();
        for (side, (near_points, far_points)) in self.sides.iter().zip(&next_ring.sides).enumerate() {
            // Merge the two polylines, always advancing the one whose next point has the smaller parameter.
            let (mut near_index, mut far_index) = (0, 0);
            let compute_parameter = |line: &[Vec3], index: usize| match line.get(index) {
                Some(point) => point.distance(line[0]) / line[line.len() - 1].distance(line[0]),
                None => f32::MAX,
            };
            while near_index + 1 < near_points.len() || far_index + 1 < far_points.len() {
                let base_edge = [far_points[far_index], near_points[near_index]];
                let next = if compute_parameter(near_points, near_index + 1)
                    <= compute_parameter(far_points, far_index + 1)
                {
                    near_index += 1;
                    near_points[near_index]
                } else {
                    far_index += 1;
                    far_points[far_index]
                };
                triangles.push((side, [base_edge[0], base_edge[1], next]));
            }
        }
        triangles
    }
}

/// Moves the first point of `wall`, which is ordered upward, to `new_bottom`. The top is fixed, and the
/// points in between are rescaled linearly.
fn set_wall_bottom(wall: &mut [Vec3], new_bottom: f32) {
    let (bottom, last_index) = (wall[0].y, wall.len() - 1);
    let top = wall[last_index].y;
    for point in &mut wall[1..last_index] {
        point.y += (new_bottom - bottom) * (top - point.y) / (top - bottom);
    }
    wall[0].y = new_bottom;
}

/// The local coordinate frame of one cross-section on a stairwell's center line.
pub(crate) struct TubeStation {
    /// The position in meters from the grid's top left corner.
    pub center: DVec2,
    /// The offset that moves a point one meter to the right. At a turn it is a miter vector, longer than 1.
    pub right_axis: DVec2,
    /// The floor's world height, in meters.
    pub floor_height: f64,
    /// The weight of the ring's noise displacement, in 0..=1. It is 0 at the ends of flights and at turns.
    pub displacement_weight: f64,
}

impl TubeStation {
    /// Returns the world position `right_offset` meters right of `center` and `height` meters above the
    /// floor.
    pub fn to_world(&self, context: &MeshContext, right_offset: f64, height: f64) -> Vec3 {
        let world_xz = context.frame.snap_to_world(self.center + self.right_axis * right_offset);
        Vec3::new(world_xz.x, (self.floor_height + height) as f32, world_xz.y)
    }
}
