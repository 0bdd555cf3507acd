//! Completes the floor heights of terraced terrain.

use crate::geometry::{GridMetrics, Millimeters, meters_to_millimeters};
use crate::grid::{Grid, TileMap};
use crate::level::Flight;
use crate::passes::heights::nearest_fill::fill_from_nearest;
use crate::util::{Cancelled, Progress};

/// Sorts `flights` in row-major order, and assigns heights to the tiles that are not level cells: flights,
/// open thin walls and solid tiles.
pub(super) fn fill_remaining_tiles(
    grid: &Grid,
    metrics: &GridMetrics,
    flights: &mut [Flight],
    floors: &mut TileMap<Millimeters>,
    progress: &Progress,
) -> Result<(), Cancelled> {
    flights.sort_by_key(|flight| [flight.tiles[0].y, flight.tiles[0].x]);
    let mut is_flight = TileMap::new(grid, false);
    for flight in flights {
        for tile in flight.iter_tiles() {
            let tile_center = tile.to_array().map(|coordinate| metrics.get_tile_center(coordinate as i32));
            floors[grid.get_tile_index(tile)] =
                meters_to_millimeters(flight.sample_height(metrics, tile_center));
            is_flight[grid.get_tile_index(tile)] = true;
        }
    }
    if grid.is_thin() {
        let is_between_cells =
            |&tile: &_| grid.is_floor(tile) && grid.tile_to_cell(tile).is_none() && !is_flight[tile];
        for tile in grid.iter_tiles().filter(is_between_cells) {
            let cells = grid
                .get_neighborhood(tile)
                .into_iter()
                .filter(|&neighbor| grid.tile_to_cell(neighbor).is_some() && grid.is_floor(neighbor));
            // Prefer a level cell to a flight cell, and then the highest.
            floors[tile] =
                cells.map(|cell| (!is_flight[cell], floors[cell])).max().map_or(0, |(_, floor)| floor);
        }
    }
    fill_from_nearest(grid, floors, |tile| grid.is_floor(tile), progress)
}
