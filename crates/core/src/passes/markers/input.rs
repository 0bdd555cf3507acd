use crate::config::Layout;
use crate::grid::{CellIndex, DistanceField, Grid};
use crate::level::{Door, HeightMap, Regions};
use crate::util::Progress;

/// The input of the marker pass.
pub(crate) struct MarkerPassInput<'a> {
    pub layout: &'a Layout,
    pub grid: &'a Grid,
    /// `None` if no rule needs regions.
    pub regions: Option<&'a Regions>,
    pub heights: Option<&'a HeightMap>,
    pub start_distances: &'a DistanceField,
    pub route: &'a [CellIndex],
    pub doors: &'a [Door],
    pub progress: &'a Progress,
}

impl MarkerPassInput<'_> {
    pub(super) fn is_deep(&self, cell: CellIndex) -> bool {
        self.heights.is_some_and(|heights| heights.is_deep(self.grid.get_position(cell)))
    }

    pub(super) fn is_low_priority_cell(&self, cell: CellIndex) -> bool {
        self.heights.is_some_and(|heights| heights.is_low_priority_cell(self.grid, cell))
    }
}
