//! Counts the openings, dead ends and loops of each region.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::geometry::{Direction, Rect};
use crate::grid::{CellIndex, ConnectedComponents, Grid};
use crate::util::{Cancelled, Progress};

#[derive(Clone, Copy, Default)]
pub(super) struct RegionTopology {
    /// The number of contiguous border segments shared with other regions.
    pub opening_count: usize,
    pub dead_end_count: usize,
    /// The number of free-standing walls inside the region.
    pub loop_count: usize,
}

/// Returns the topology of each of `components`. For an entry to be valid, `cells` must yield each floor cell
/// of that component exactly once. The same applies to each floor cell directly west, north or northwest of
/// those cells.
///
/// Loops and openings are counted with Euler's formula on the graph of adjacent cells. A component's loop
/// count is `edges - cells + 1`, minus the number of its open 2x2 blocks. The opening count is the number of
/// edges between two regions, minus one for each 2x2 block that joins two of those edges.
pub(super) fn compute_topology(
    grid: &Grid,
    components: &ConnectedComponents,
    cells: impl Iterator<Item = CellIndex>,
    progress: &Progress,
) -> Result<Vec<RegionTopology>, Cancelled> {
    let mut topologies = vec![RegionTopology::default(); components.count()];
    let mut loop_counts: Vec<_> = components.iter().map(|cells| 1 - cells.len() as isize).collect();
    let mut opening_counts = FxHashMap::<[usize; 2], isize>::default();
    let get_component = |cell: CellIndex| components.get_label_at(cell) as usize - 1;
    let sort_pair = |a: usize, b: usize| [a.min(b), a.max(b)];

    for cell in cells {
        let component = get_component(cell);
        topologies[component].dead_end_count += usize::from(grid.is_dead_end(cell));
        let [east, south] =
            [Direction::East, Direction::South].map(|direction| grid.get_open_neighbor(cell, direction));
        for neighbor in [east, south].into_iter().flatten().map(get_component) {
            if neighbor == component {
                loop_counts[component] += 1;
            } else {
                *opening_counts.entry(sort_pair(component, neighbor)).or_default() += 1;
            }
        }

        let (Some(east), Some(south)) = (east, south) else { continue };
        if !grid.is_open(grid.get_adjacent_tile(cell, Direction::East), Direction::South) {
            continue;
        }
        let block = [cell, east, grid.get_neighbor(east, Direction::South), south].map(get_component);
        if block == [component; 4] {
            loop_counts[component] -= 1;
            continue;
        }
        let sides = [0, 1, 2, 3].map(|side| sort_pair(block[side], block[(side + 1) % 4]));
        for (index, side) in sides.iter().enumerate().filter(|(_, [a, b])| a != b) {
            let is_second_of_two = sides[..index].iter().filter(|&earlier| earlier == side).count() % 2 == 1;
            *opening_counts.entry(*side).or_default() -= isize::from(is_second_of_two);
        }
        progress.check_cancelled()?;
    }

    for (sorted_pair, count) in opening_counts {
        // A border that forms a closed ring has an Euler characteristic of 0, but is one opening.
        sorted_pair
            .into_iter()
            .for_each(|component| topologies[component].opening_count += count.max(1) as usize);
    }
    topologies
        .iter_mut()
        .zip(loop_counts)
        .for_each(|(topology, loop_count)| topology.loop_count = loop_count.max(0) as usize);
    Ok(topologies)
}

/// Returns one topology per component. `requested` maps component labels to their cells, and only the entries
/// for those components are valid.
pub(super) fn compute_requested_topologies(
    grid: &Grid,
    components: &ConnectedComponents,
    requested: &BTreeMap<u32, Vec<CellIndex>>,
    progress: &Progress,
) -> Result<Vec<RegionTopology>, Cancelled> {
    let mut is_unrequested = vec![true; components.count() + 1];
    requested.keys().chain([&0]).for_each(|&label| is_unrequested[label as usize] = false);
    let (iter_requested_cells, mut extra_cells) =
        (|| requested.values().flatten().copied(), FxHashSet::default());
    // If every component is requested, as in a maze, there are no neighboring cells to add.
    if requested.len() < components.count() {
        for cell in iter_requested_cells() {
            let cell_rect = Rect::from_index(grid, cell);
            let block = Rect { min: cell_rect.min.map(|coordinate| coordinate - 1), ..cell_rect };
            extra_cells.extend(
                block
                    .iter_cells(grid)
                    .filter(|&neighbor| is_unrequested[components.get_label_at(neighbor) as usize]),
            );
        }
    }
    compute_topology(grid, components, iter_requested_cells().chain(extra_cells), progress)
}
