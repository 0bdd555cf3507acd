//! A branchless BFS over the whole floor, shared by distance fields and connected components. Unlike
//! `run_bfs`, it uses precomputed per-cell direction masks and a preallocated queue for speed.

use std::hint::select_unpredictable;

use super::exits::ExitMask;
use super::index::CellIndex;
use super::maps::CellMap;
use super::tile::TileFlags;
use super::tile_grid::Grid;
use crate::geometry::Direction;
use crate::util::{Cancelled, Progress};

/// The state of a flood fill: a label per cell, which is 0 for an unvisited cell.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct FloodFill {
    pub(super) labels: CellMap<u32>,
    /// The visited cells in BFS order, with one spare entry so that the loop can write without a branch.
    pub(super) order: Vec<CellIndex>,
    pub(super) visited_count: usize,
}

/// The label of a flood fill's source cell, and the increment per BFS level.
#[derive(Clone, Copy)]
pub(super) struct LabelRule {
    pub(super) initial_label: u32,
    pub(super) increment: u32,
}

impl FloodFill {
    pub(super) fn new(grid: &Grid) -> Self {
        Self {
            labels: CellMap::new(grid, 0),
            order: vec![CellIndex::default(); grid.count_cells(TileFlags::FLOOR) + 1],
            visited_count: 0,
        }
    }

    /// Labels `source` and every cell reachable from it.
    ///
    /// Visits only cells for which `is_allowed` returns `true`, and follows stairwells only if
    /// `FOLLOWS_STAIRS`. Clears the floor bit of each visited cell in `unvisited`.
    #[inline]
    pub(super) fn fill_from<const FOLLOWS_STAIRS: bool>(
        &mut self,
        grid: &Grid,
        unvisited: &mut CellMap<ExitMask>,
        source: CellIndex,
        LabelRule { initial_label, increment }: LabelRule,
        is_allowed: impl Fn(CellIndex) -> bool,
        progress: &Progress,
    ) -> Result<(), Cancelled> {
        let (labels, order) = (&mut self.labels, &mut self.order[..]);
        let (mut head_index, mut visited_count) = (self.visited_count, self.visited_count + 1);
        let (mut label, mut level_end) = (initial_label, visited_count);
        (order[head_index], unvisited[source]) = (source, unvisited[source].without_floor());
        while head_index < visited_count {
            let (cell, is_next_level) = (order[head_index], head_index == level_end);
            (label, level_end) =
                select_unpredictable(is_next_level, (label + increment, visited_count), (label, level_end));
            labels[cell] = label;
            let exits = unvisited[cell];
            let mut visit_cell = |next: CellIndex| {
                let next_exits = &mut unvisited[next];
                let is_unvisited = next_exits.is_floor() & is_allowed(next);
                *next_exits = select_unpredictable(is_allowed(next), next_exits.without_floor(), *next_exits);
                order[visited_count] = next;
                visited_count += usize::from(is_unvisited);
            };
            for direction in Direction::ALL {
                visit_cell(select_unpredictable(
                    exits.is_open(direction),
                    grid.get_neighbor(cell, direction),
                    cell,
                ));
            }
            if FOLLOWS_STAIRS && let Some(next) = grid.follow_stair_link(cell) {
                visit_cell(next);
            }
            head_index += 1;
            progress.check_cancelled()?;
        }
        self.visited_count = visited_count;
        Ok(())
    }

    /// Returns the part of this flood fill that is on `storey` of the stacked grid `stack`, with
    /// `label_offset` subtracted from each label. `grid` has the dimensions of one storey.
    pub(super) fn unstack(&self, stack: &Grid, storey: u8, grid: &Grid, label_offset: u32) -> Self {
        let (mut labels, mut order) = (CellMap::new(grid, 0), Vec::new());
        for &cell in self.order[..self.visited_count].iter().filter(|&&cell| stack.get_storey(cell) == storey)
        {
            let storey_cell = stack.to_storey_index(storey, cell);
            labels[storey_cell] = self.labels[cell] - label_offset;
            order.push(storey_cell);
        }
        Self { labels, visited_count: order.len(), order }
    }
}
