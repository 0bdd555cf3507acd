//! The horizontal length that a stairwell needs for its rise.

use crate::config::{Layout, Terrain};
use crate::geometry::GridMetrics;
use crate::level::Stairwell;

/// The fraction of the maximum gradient that a stairwell uses on sloped terrain, where its floor also twists
/// and curves.
const SLOPED_TERRAIN_GRADIENT_FRACTION: f64 = 0.8;

/// Returns the total horizontal flight length needed to climb `rise`, in meters.
pub(super) fn compute_required_run(layout: &Layout, terrain: Terrain, rise: f64) -> f64 {
    let gradient_fraction = if terrain == Terrain::Slopes { SLOPED_TERRAIN_GRADIENT_FRACTION } else { 1.0 };
    // The epsilon keeps rounding error from rejecting a flight of exactly the required length.
    rise / (gradient_fraction * layout.height.compute_max_gradient()) - 1e-6
}

impl Stairwell {
    /// Returns whether the flights are long enough to climb `rise` meters within `height.slope`.
    pub(crate) fn can_climb(&self, layout: &Layout, terrain: Terrain, rise: f64) -> bool {
        compute_required_run(layout, terrain, rise)
            <= self.compute_horizontal_length(&GridMetrics::from_settings(&layout.grid))
    }
}
