//! Measures the line of floor that a door closes.

use crate::geometry::Direction;
use crate::grid::{Grid, TileIndex};

/// Scans east or south from `first_tile`, perpendicular to `facing`. Returns the number of consecutive floor
/// tiles and the first non-floor tile, or `None` if the span exceeds `max_width` cells or reaches stairs.
pub(crate) fn measure_door_span(
    grid: &Grid,
    first_tile: TileIndex,
    facing: Direction,
    max_width: u32,
) -> Option<(usize, TileIndex)> {
    let max_tile_count = (max_width as usize - 1) * grid.pitch() + 1;
    let tiles = grid.iter_ray(first_tile, facing.to_positive_perpendicular()).take(max_tile_count + 1);
    tiles.take_while(|&tile| !grid.is_stairs(tile)).enumerate().find(|&(_, tile)| !grid.is_floor(tile))
}
