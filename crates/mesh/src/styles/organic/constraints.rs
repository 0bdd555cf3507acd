//! The line segments that an organic wall's vertices are constrained to.
//!
//! Connecting the centers of adjacent floor tiles gives the floor skeleton, and connecting those of adjacent
//! wall tiles gives the wall skeleton. Constraint segments run from one skeleton to the other without
//! intersecting, and divide the area between them into convex cells. Each wall quad stays in its own cell for
//! any vertex positions on the segments. It therefore cannot intersect another quad or change the grid's
//! connectivity. Excluding both ends of each segment guarantees a minimum passage width and wall thickness.

use anahori_core::Direction;
use glam::{DVec2, IVec2, Vec2};

use super::boundaries::{Boundary, ChainCorner, Turn};
use crate::builder::{MeshContext, QuantizedFrame};
use crate::math::to_tile_offset;
use crate::settings::Profile;

/// Half the minimum passage width of 1.4 m, plus a margin for a navmesh's voxels.
const CLEARANCE: f64 = 0.74;
/// Replaces `CLEARANCE` on slopes and between round walls, where a navmesh is one voxel narrower on each
/// side. In meters.
const WIDE_CLEARANCE: f64 = 0.92;
/// Half the minimum wall thickness, in meters.
const MIN_WALL_HALF_THICKNESS: f64 = 0.25;

/// A horizontal segment that contains the ground projection of every vertex of one wall column.
#[derive(Clone, Copy)]
pub(super) struct ConstraintSegment {
    /// The endpoint on the floor or void side of the wall, in meters from the grid's top left corner.
    pub origin: DVec2,
    /// The unit vector toward the wall, or zero if the segment is a fixed point.
    pub direction: Vec2,
    /// The minimum distance of a vertex from `origin`, in meters.
    pub min_distance: f32,
    /// The maximum distance of a vertex from `origin`, in meters.
    pub max_distance: f32,
    /// The distance from `origin` at which the tile-aligned outline crosses the segment.
    pub grid_distance: f32,
    /// The segment's direction if it runs between two tile centers, or else `None`.
    pub side: Option<Direction>,
    /// Whether the column is fixed across a stairwell's entrance. No wall is built between two such columns.
    pub is_in_entrance: bool,
}

impl ConstraintSegment {
    /// Returns the position `distance` meters from `origin`.
    #[inline]
    pub fn get_position(&self, distance: f32) -> DVec2 {
        self.origin + (self.direction * distance).as_dvec2()
    }

    pub fn is_fixed(&self) -> bool {
        self.direction == Vec2::ZERO
    }

    pub const fn from_fixed_point(origin: DVec2) -> Self {
        Self {
            origin,
            direction: Vec2::ZERO,
            min_distance: 0.0,
            max_distance: 0.0,
            grid_distance: 0.0,
            side: None,
            is_in_entrance: false,
        }
    }
}

/// The constraint segments around one tile corner, for each kind of turn.
pub(super) struct ConstraintPatterns {
    /// The segments for a straight boundary, followed by those for each [`Turn`]. Each pattern is for a
    /// boundary heading east, relative to the center of the open tile before the corner. Its first segment
    /// connects two tile centers.
    patterns: [Vec<ConstraintSegment>; 5],
    /// `max_distance - min_distance` of a segment that connects two tile centers, in meters.
    pub usable_length: f32,
    /// The distance that a segment between tile centers extends behind the tile-aligned outline, in meters.
    pub max_wall_inset: f32,
}

impl ConstraintPatterns {
    pub fn new(context: &MeshContext, columns_per_corner: usize) -> Self {
        let metrics = context.frame.metrics;
        let needs_wide_clearance = context.heights.is_some() || context.settings.profile == Profile::Round;
        let clearance = if needs_wide_clearance { WIDE_CLEARANCE } else { CLEARANCE };
        let (spacing, half_cell) = (metrics.tile_spacing(), metrics.cell_size / 2.0);
        let (clearance, half_thickness) =
            (clearance.min(half_cell), MIN_WALL_HALF_THICKNESS.min(metrics.wall_thickness / 2.0));
        // In a concave corner the segments radiate from one point. `min_distance` is increased so that the
        // wall edges between them stay outside the circle of radius `clearance`.
        let angle_step = std::f64::consts::FRAC_PI_2 / columns_per_corner as f64;
        let circumradius = clearance / libm::cos(angle_step / 2.0);
        let (first_min_distance, fan_min_distance) = if circumradius <= half_cell {
            (circumradius, circumradius)
        } else {
            (clearance, clearance / libm::cos(angle_step))
        };

        let create_constraint =
            |origin: DVec2, direction: DVec2, min_distance: f64, max_distance: f64, grid_distance: f64| {
                ConstraintSegment {
                    origin,
                    direction: direction.as_vec2(),
                    min_distance: min_distance.min(max_distance) as f32,
                    max_distance: max_distance as f32,
                    grid_distance: grid_distance as f32,
                    side: None,
                    is_in_entrance: false,
                }
            };
        let create_perpendicular = |offset: f64| {
            create_constraint(
                DVec2::X * offset,
                DVec2::NEG_Y,
                first_min_distance,
                spacing - half_thickness,
                half_cell,
            )
        };
        let create_pattern = |turn: Option<Turn>| -> Vec<ConstraintSegment> {
            let first = ConstraintSegment { side: Some(Direction::North), ..create_perpendicular(0.0) };
            if turn == Some(Turn::End) {
                return vec![first];
            }
            let intermediate = (1..columns_per_corner).map(|index| {
                let (sin, cos) = libm::sincos(angle_step * index as f64);
                let (length, wall_direction) = (spacing / sin.max(cos), DVec2::new(sin, -cos));
                match turn {
                    Some(Turn::Concave) => create_constraint(
                        DVec2::ZERO,
                        wall_direction,
                        fan_min_distance,
                        length * (1.0 - half_thickness / spacing),
                        length * half_cell / spacing,
                    ),
                    Some(Turn::Diagonal) => {
                        // Two wall tiles share only a corner, so the segments end before the line between
                        // their centers.
                        let max_distance = spacing / (sin + cos) - half_thickness.min(spacing / 10.0);
                        create_constraint(
                            DVec2::ZERO,
                            wall_direction,
                            fan_min_distance,
                            max_distance,
                            max_distance,
                        )
                    }
                    Some(_) => {
                        let outward = DVec2::new(sin, cos);
                        create_constraint(
                            DVec2::NEG_Y * spacing + outward * length,
                            -outward,
                            length * clearance / spacing,
                            length - half_thickness,
                            length * half_cell / spacing,
                        )
                    }
                    None => create_perpendicular(spacing * index as f64 / columns_per_corner as f64),
                }
            });
            [first].into_iter().chain(intermediate).collect()
        };
        let patterns = [None, Some(Turn::Convex), Some(Turn::Concave), Some(Turn::Diagonal), Some(Turn::End)]
            .map(create_pattern);
        Self {
            patterns,
            usable_length: (spacing - half_thickness - first_min_distance) as f32,
            max_wall_inset: (spacing - half_thickness - half_cell) as f32,
        }
    }

    /// Returns the constraint segments along the boundary through `corners`. A closed boundary does not
    /// repeat its first segment.
    pub fn place_along_chain(
        &self,
        frame: &QuantizedFrame,
        boundary: Boundary,
        corners: &[ChainCorner],
    ) -> Vec<ConstraintSegment> {
        let create_jamb_constraint = |corner: &ChainCorner| {
            (corner.turn == Turn::End).then(|| {
                ConstraintSegment::from_fixed_point(
                    frame.point_to_map(frame.get_tile_corner(corner.position.map(usize::from))),
                )
            })
        };
        let mut constraints = Vec::from_iter(create_jamb_constraint(&corners[0]));
        for pair in corners.windows(2) {
            let [from, to] = [pair[0], pair[1]].map(|corner| IVec2::from(corner.position.map(i32::from)));
            let (direction, forward) = (pair[1].direction, to_tile_offset(pair[1].direction));
            let open_tile_offset = (forward.perp() - forward - 1) / 2;
            let length = (to - from).dot(forward);
            for step in 1..=length {
                let center = frame.get_tile_center(from + forward * step + open_tile_offset);
                let pattern = &self.patterns[if step < length { 0 } else { pair[1].turn as usize + 1 }];
                constraints.extend(pattern.iter().map(|constraint| {
                    let origin = center + forward.as_dvec2().rotate(constraint.origin);
                    let constraint = ConstraintSegment {
                        origin,
                        direction: forward.as_vec2().rotate(constraint.direction),
                        side: constraint.side.map(|_| direction.rotate_clockwise(3)),
                        ..*constraint
                    };
                    if boundary == Boundary::Sill {
                        ConstraintSegment::from_fixed_point(constraint.get_position(constraint.grid_distance))
                    } else {
                        constraint
                    }
                }));
            }
        }
        constraints.extend(corners.last().and_then(create_jamb_constraint));
        constraints
    }
}
