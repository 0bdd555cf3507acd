//! Nearest-neighbor fill of a tile map.

use crate::grid::{Grid, TileIndex, TileMap};
use crate::util::{Cancelled, Progress, run_cancellable_bfs};

/// Sets each entry of `values` to that of the nearest tile for which `is_source` is true, by multi-source
/// BFS.
pub(super) fn fill_from_nearest(
    grid: &Grid,
    values: &mut TileMap<i32>,
    is_source: impl Fn(TileIndex) -> bool,
    progress: &Progress,
) -> Result<(), Cancelled> {
    let mut is_visited = TileMap::new(grid, false);
    let mut queue: Vec<_> = grid.iter_tiles().filter(|&tile| is_source(tile)).collect();
    queue.iter().for_each(|&tile| is_visited[tile] = true);
    let visit_tile = |tile: TileIndex, neighbor: TileIndex| {
        let is_unvisited = !std::mem::replace(&mut is_visited[neighbor], true);
        if is_unvisited {
            values[neighbor] = values[tile];
        }
        is_unvisited
    };
    run_cancellable_bfs(&mut queue, |tile| grid.iter_adjacent_tiles(tile), visit_tile, progress)
}
