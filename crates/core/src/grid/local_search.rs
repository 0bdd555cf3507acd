//! Graph searches over a small set of cells, such as the floor that post-edits add. Their running time does
//! not depend on the size of the grid.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::index::CellIndex;
use super::tile_grid::Grid;
use crate::util::{DisjointSets, run_bfs};

/// Runs a multi-source BFS from the existing floor into `new_cells`, and returns `[cell, parent]` for each
/// reached cell. A parent is listed before its children.
///
/// Only existing cells for which `get_rank` returns `Some` are sources. A cell that is equidistant from two
/// sources descends from the one with the lower rank.
pub(crate) fn find_bfs_parents(
    grid: &Grid,
    new_cells: &FxHashSet<CellIndex>,
    get_rank: impl Fn(CellIndex) -> Option<u32>,
) -> Vec<[CellIndex; 2]> {
    let adjacent_cells = new_cells
        .iter()
        .flat_map(|&cell| grid.iter_open_neighbors(cell))
        .filter(|cell| !new_cells.contains(cell));
    let mut sources: Vec<_> = adjacent_cells.filter_map(|cell| Some((get_rank(cell)?, cell))).collect();
    sources.sort_unstable();
    sources.dedup();

    let (mut unvisited, mut tree_edges) = (new_cells.clone(), Vec::new());
    let try_visit = |parent, child| {
        let was_unvisited = unvisited.remove(&child);
        if was_unvisited {
            tree_edges.push([child, parent]);
        }
        was_unvisited
    };
    let mut queue = sources.into_iter().map(|(_, cell)| cell).collect();
    run_bfs(&mut queue, |cell| grid.iter_open_neighbors(cell), try_visit);
    tree_edges
}

/// Groups the floor `cells` into connected components, with union-find. The order of the result determines
/// the ids of the regions that are created from it.
///
/// Unlike [`ConnectedComponents`](super::ConnectedComponents), it uses memory proportional to `cells.len()`,
/// not to the size of `grid`.
pub(crate) fn find_components(grid: &Grid, cells: &FxHashSet<CellIndex>) -> Vec<Vec<CellIndex>> {
    let mut sorted_cells: Vec<_> = cells.iter().copied().collect();
    sorted_cells.sort_unstable();
    let mut sets = DisjointSets::new(sorted_cells.len());
    for (index, &cell) in sorted_cells.iter().enumerate() {
        for neighbor_index in
            grid.iter_open_neighbors(cell).filter_map(|next| sorted_cells.binary_search(&next).ok())
        {
            sets.union(index, neighbor_index);
        }
    }
    let mut cells_by_root = BTreeMap::<_, Vec<_>>::new();
    for (index, &cell) in sorted_cells.iter().enumerate() {
        cells_by_root.entry(sets.find_root(index)).or_default().push(cell);
    }
    cells_by_root.into_values().collect()
}
