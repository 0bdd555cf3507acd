use std::collections::HashSet;

use crate::config::{Layout, RoleRule, Terrain};
use crate::geometry::{GridMetrics, Millimeters, meters_to_millimeters};
use crate::grid::{CellIndex, Grid, TileIndex};
use crate::level::{Door, Region, Regions};
use crate::passes::endpoints::Endpoints;
use crate::util::Progress;

/// The fraction by which the actual descent may be less than `height.descent` without a warning.
pub(super) const DESCENT_TOLERANCE: f64 = 0.1;

/// The input of the height pass.
pub(crate) struct HeightPassInput<'a> {
    pub layout: &'a Layout,
    pub terrain: Terrain,
    pub grid: &'a Grid,
    pub regions: &'a Regions,
    pub endpoints: &'a Endpoints,
    pub doors: &'a [Door],
    /// Cells that cannot be part of a flight of stairs: those of Start, Goal, markers, keys and stairwells.
    pub pinned_cells: &'a HashSet<CellIndex>,
    /// The opening tile at each end of each stairwell.
    pub stairwell_openings: &'a [TileIndex],
    pub progress: &'a Progress,
}

impl HeightPassInput<'_> {
    pub(super) fn compute_metrics(&self) -> GridMetrics {
        GridMetrics::from_settings(&self.layout.grid)
    }

    pub(super) fn get_role_rule(&self, region: &Region) -> Option<&RoleRule> {
        region.role.map(|role| &self.layout.roles[role.0].rule)
    }

    /// Returns the painted height of `cell`, or `None` if it is unpainted or part of a stairwell.
    pub(super) fn get_painted_height(&self, cell: CellIndex) -> Option<Millimeters> {
        if self.grid.is_stairs(cell) {
            return None;
        }
        self.layout.constraints.heights.get(self.grid.index_to_location(cell)).map(meters_to_millimeters)
    }
}
