use std::sync::Arc;

use anahori::level::{Grid, GridMetrics};
use anahori::{CellLocation, CellPos};

use crate::document::{DisplayOptions, Overlay};
use crate::jobs::{MapData, PlaybackFrame};

/// The data and display options that the map view draws in one frame.
pub struct MapViewState<'a> {
    pub map: &'a Arc<MapData>,
    /// Whether `map` was built from the current preset.
    pub is_up_to_date: bool,
    /// The playback snapshot that is drawn instead of `map`, or `None` outside playback.
    pub playback_frame: Option<&'a Arc<PlaybackFrame>>,
    /// The index of the displayed storey, which must exist in `map`.
    pub storey: u8,
    pub overlay: Overlay,
    pub display_options: DisplayOptions,
}

impl MapViewState<'_> {
    pub(super) fn get_grid(&self) -> &Grid {
        &self.map.level.storey(self.storey).grid
    }

    pub(super) fn to_location(&self, cell: CellPos) -> CellLocation {
        CellLocation::new(self.storey, cell)
    }

    pub(super) fn get_metrics(&self) -> GridMetrics {
        self.playback_frame.map_or(self.map.level.metrics, |frame| frame.metrics)
    }
}
