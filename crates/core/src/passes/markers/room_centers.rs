//! Finds the centers of open areas as regional maxima of the distance transform.

use crate::grid::{CellIndex, Grid, TileMap};
use crate::util::{Cancelled, Progress, run_bfs};

/// Returns the center cell of each open area that is at least three cells wide.
///
/// Only `grid` is read, not the regions, so cave chambers and painted rooms are found too.
pub(super) fn find_room_centers(grid: &Grid, progress: &Progress) -> Result<Vec<CellIndex>, Cancelled> {
    let clearance = compute_clearance(grid, progress)?;
    let clearance_threshold = if grid.is_thin() { 2 } else { 1 };
    let mut is_visited = TileMap::new(grid, false);
    let (mut centers, mut plateau) = (Vec::new(), Vec::new());
    for tile in grid.iter_tiles() {
        let plateau_clearance = clearance[tile];
        if plateau_clearance <= clearance_threshold || std::mem::replace(&mut is_visited[tile], true) {
            continue;
        }
        plateau.clear();
        plateau.push(tile);
        let mut is_local_maximum = true;
        let visit_neighbor = |_, neighbor| {
            is_local_maximum &= clearance[neighbor] <= plateau_clearance;
            clearance[neighbor] == plateau_clearance && !std::mem::replace(&mut is_visited[neighbor], true)
        };
        run_bfs(&mut plateau, |tile| grid.get_neighborhood(tile), visit_neighbor);
        if is_local_maximum {
            plateau.sort_unstable();
            centers.extend(grid.find_cell_index(grid.get_cell_pos(plateau[plateau.len() / 2])));
        }
        progress.check_cancelled()?;
    }
    Ok(centers)
}

/// Returns each tile's Chebyshev distance from the nearest wall, computed with two raster scans.
///
/// Chamber detection uses another metric and skips thin walls, so its transform would give other centers.
fn compute_clearance(grid: &Grid, progress: &Progress) -> Result<TileMap<u16>, Cancelled> {
    let mut clearance = TileMap::new(grid, 0_u16);
    for tile in grid.iter_tiles().filter(|&tile| grid.is_floor(tile)) {
        let preceding_neighbors = &grid.get_neighborhood(tile)[..4];
        clearance[tile] =
            preceding_neighbors.iter().fold(u16::MAX, |min, &tile| min.min(clearance[tile] + 1));
        progress.check_cancelled()?;
    }
    for tile in grid.iter_tiles().rev().filter(|&tile| grid.is_floor(tile)) {
        let following_neighbors = &grid.get_neighborhood(tile)[5..];
        clearance[tile] =
            following_neighbors.iter().fold(clearance[tile], |min, &tile| min.min(clearance[tile] + 1));
        progress.check_cancelled()?;
    }
    Ok(clearance)
}
