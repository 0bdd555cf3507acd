//! Estimates the peak memory usage of generating a layout.

use super::layout::Layout;
use crate::geometry::GridMetrics;
use crate::util::{Error, ROOM_BYTES_PER_CELL, check_allocation};

// The measured peak memory usage of each generation stage, for a maze, which is the worst case.
const GRID_BYTES_PER_CELL: u64 = 44;
const LOCK_BYTES_PER_TILE: u64 = 55;
const HEIGHT_BYTES_PER_TILE: u64 = 42;
const POST_EDIT_BYTES_PER_TILE: u64 = 32;

impl Layout {
    pub(crate) fn check_generation_memory(&self) -> Result<(), Error> {
        let [cell_count, tile_count] = self.count_cells_and_tiles();
        // The lock graph is freed before the height pass, so the two estimates are not summed.
        let bytes_per_tile =
            if self.has_locks() { LOCK_BYTES_PER_TILE } else { self.estimate_height_bytes_per_tile() };
        check_allocation(cell_count * GRID_BYTES_PER_CELL + tile_count * bytes_per_tile)
    }

    pub(crate) fn check_post_edit_memory(&self) -> Result<(), Error> {
        let [cell_count, tile_count] = self.count_cells_and_tiles();
        check_allocation(
            cell_count * ROOM_BYTES_PER_CELL
                + tile_count * (POST_EDIT_BYTES_PER_TILE + self.estimate_height_bytes_per_tile()),
        )
    }

    fn estimate_height_bytes_per_tile(&self) -> u64 {
        if self.has_heights() { HEIGHT_BYTES_PER_TILE } else { 0 }
    }

    fn count_cells_and_tiles(&self) -> [u64; 2] {
        let (settings, [column_count, row_count]) =
            (&self.grid, GridMetrics::from_settings(&self.grid).tile_counts);
        [u64::from(settings.width * settings.height), (column_count * row_count) as u64]
            .map(|count| count * u64::from(settings.storeys))
    }
}
