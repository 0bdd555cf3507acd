//! The constraints of stacked storeys: a roof on each lower storey, and stairwell shafts.
//!
//! Storeys are separated by a small gap, so only their stairwells connect them.

use anahori_core::{Direction, GridMetrics, Storey};
use glam::{DVec2, IVec2};

use crate::math::is_tile_between;
use crate::settings::MeshSettings;

/// The minimum wall height in meters under another storey. It applies only if `mesh.ceiling` is off.
const MIN_LOWER_WALL_HEIGHT: f64 = 2.5;

impl MeshSettings {
    /// Returns the settings that apply to `storey`.
    pub(crate) fn resolve_for_storey(&self, storey: &Storey) -> Self {
        if storey.next_underside_height.is_some() { self.resolve_for_lower_storey() } else { self.clone() }
    }

    /// Returns the settings for a storey under another. Its roof is a separate mesh, so that it can be hidden
    /// with the storeys above.
    pub(crate) fn resolve_for_lower_storey(&self) -> Self {
        let wall_height =
            if self.ceiling { self.wall_height } else { self.wall_height.max(MIN_LOWER_WALL_HEIGHT) };
        Self { ceiling: true, separate_roof: true, wall_height, ..self.clone() }
    }
}

/// Returns `stem` with a 1-based suffix such as `_Storey2`, or `stem` unchanged if `storey_index` is 0.
pub(crate) fn format_storey_name(stem: &str, storey_index: u8) -> String {
    if storey_index == 0 { stem.to_owned() } else { format!("{stem}_Storey{}", storey_index + 1) }
}

/// The block of wall tiles that a stairwell passes through on one storey.
///
/// The storey's mesh has two holes per shaft: one in the wall at the entrance, and one in the top or the
/// underside.
#[derive(PartialEq)]
pub(crate) struct Shaft {
    /// The minimum and maximum tiles, inclusive.
    pub tiles: [IVec2; 2],
    /// The floor tile in front of the entrance.
    pub entrance_tile: IVec2,
    /// The direction from `entrance_tile` into the shaft.
    pub entry_direction: Direction,
    /// Whether the stairwell exits through the storey's top rather than its underside.
    pub is_ascending: bool,
    /// The minimum height of the rock's top at the entrance, in meters above the storey's elevation.
    pub min_top_height: f64,
}

impl Shaft {
    /// Returns whether `tile` is in the shaft, expanded by `margin` tiles on each side.
    pub fn contains_tile(&self, tile: IVec2, margin: i32) -> bool {
        is_tile_between(tile, self.tiles[0] - margin, self.tiles[1] + margin)
    }

    /// Returns the map positions of the shaft's minimum and maximum corners.
    pub fn compute_bounds(&self, metrics: &GridMetrics) -> [DVec2; 2] {
        [self.tiles[0], self.tiles[1] + 1]
            .map(|tile| DVec2::new(metrics.get_tile_min(tile.x), metrics.get_tile_min(tile.y)))
    }
}
