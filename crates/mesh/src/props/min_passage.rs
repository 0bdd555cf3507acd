//! The cross-section that colliding props leave free for a player.

use anahori_core::{Appearance, CollisionPolicy, GridMetrics};

use crate::scene::Collision;

/// The width, in meters, that a navmesh requires for an agent 1 m wide.
const STANDARD_WIDTH: f32 = 1.4;
/// The height, in meters, that a navmesh requires for an agent 2 m tall.
pub(super) const MIN_HEADROOM: f32 = 2.1;
/// The headroom under a frame, in meters. It has a margin, because the underside is sampled at only three
/// points.
const FRAME_HEADROOM: f32 = MIN_HEADROOM + 0.05;
/// The fraction of the cell width and wall height that stays free in a level too small for the standard
/// agent.
const SMALL_LEVEL_FRACTION: f32 = 0.7;
/// The maximum protrusion, in meters, of a wall piece that needs no collider in addition to that of the wall.
const FLUSH_DEPTH: f32 = 0.1;
/// The tolerance for `f32` rounding in depth comparisons, in meters.
const TOLERANCE: f32 = 1e-3;

/// The minimum cross-section that props leave free along the line between the centers of two adjacent cells.
#[derive(Clone, Copy)]
pub(super) struct MinPassage {
    /// The free width, in meters.
    pub width: f32,
    /// The distance from each side of the passage to the edge of its cell, in meters.
    pub margin: f32,
}

impl MinPassage {
    pub fn new(metrics: &GridMetrics) -> Self {
        let cell_size = metrics.cell_size as f32;
        let width =
            if cell_size >= STANDARD_WIDTH { STANDARD_WIDTH } else { SMALL_LEVEL_FRACTION * cell_size };
        Self { width, margin: (cell_size - width) / 2.0 }
    }

    /// Returns the required headroom in meters, for walls that are `wall_height` meters high.
    pub fn compute_headroom(self, wall_height: f32, has_ceiling: bool) -> f32 {
        let is_too_low = has_ceiling && wall_height < MIN_HEADROOM;
        if is_too_low || self.width < STANDARD_WIDTH {
            SMALL_LEVEL_FRACTION * wall_height
        } else {
            FRAME_HEADROOM
        }
    }

    /// Returns the depth scale factor, at most 1, that keeps a wall piece out of the passage. `depth` is the
    /// piece's protrusion from its wall, in meters.
    pub fn compute_depth_scale(self, appearance: &Appearance, depth: f32) -> f32 {
        let max_depth = self.margin.max(FLUSH_DEPTH);
        if appearance.collides != CollisionPolicy::Never && depth > max_depth + TOLERANCE {
            max_depth / depth
        } else {
            1.0
        }
    }

    /// Returns the collision of a wall piece that protrudes by `depth` meters, after [`Self::compute_depth_scale`].
    pub fn choose_wall_collision(self, appearance: &Appearance, depth: f32) -> Collision {
        let is_requested = match appearance.collides {
            CollisionPolicy::Always => true,
            CollisionPolicy::Auto => depth > FLUSH_DEPTH + TOLERANCE,
            CollisionPolicy::Never => false,
        };
        // If `margin` is less than `FLUSH_DEPTH`, `depth` can exceed it. Such a piece relies on the wall's
        // collider.
        if is_requested && depth <= self.margin + 2.0 * TOLERANCE {
            Collision::Triangles
        } else {
            Collision::None
        }
    }
}
