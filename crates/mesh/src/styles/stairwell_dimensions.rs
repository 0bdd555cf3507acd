//! The width and height of a stairwell's interior.

use anahori_core::GridMetrics;

use super::constants::HEADROOM;
use crate::settings::MeshSettings;

/// The height in meters added to a stairwell's headroom, because a character on a slope needs more clearance.
const EXTRA_HEADROOM: f64 = 0.5;

/// The gap between a stairwell's inner wall and the boundary of its cells, as a fraction of a cell. It keeps
/// the inner and outer walls from coinciding.
const INSET_FRACTION: f64 = 0.025;

/// Returns a stairwell's floor-to-ceiling height in meters, given the `settings` of its lower storey.
pub(super) fn compute_interior_height(settings: &MeshSettings) -> f64 {
    settings.wall_height.min(HEADROOM) + EXTRA_HEADROOM
}

/// Returns the distance in meters between a stairwell's inner wall and the boundary of its cells.
pub(super) fn compute_inset(metrics: &GridMetrics) -> f64 {
    INSET_FRACTION * metrics.cell_size
}

/// Returns half the width of a stairwell's interior, in meters.
pub(super) fn compute_half_width(metrics: &GridMetrics) -> f64 {
    metrics.cell_size / 2.0 - compute_inset(metrics)
}
