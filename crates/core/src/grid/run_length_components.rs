//! Labels the connected components of the floor by run-length encoding and union-find.
//!
//! This is several times faster than a flood fill, and runs again after every post-edit. It cannot replace
//! [`ConnectedComponents`](super::ConnectedComponents), because the placement of Start, Goal and keys depends
//! on that type's BFS order of cells.

use std::ops::Range;

use super::exits::ExitMask;
use super::index::CellIndex;
use super::maps::CellMap;
use super::tile_grid::Grid;
use crate::geometry::{Direction, Rect};
use crate::util::{self, Cancelled, DisjointSets, Progress};

/// A maximal sequence of connected floor cells in one row.
#[derive(Clone, Copy)]
struct FloorRun {
    /// The first and last cells, both inclusive.
    endpoints: [CellIndex; 2],
    component: u32,
}

/// The connected components of the floor, including connections by stairs. Ids start at 1 and follow the
/// row-major order of each component's first cell.
pub(crate) struct RunLengthComponents {
    /// The horizontal runs of connected floor cells, in row-major order.
    runs: Vec<FloorRun>,
    /// For each component, the index in `runs` of its first run of floor cells.
    first_run_indices: Vec<u32>,
    /// For each entry of `runs`, the index of the next entry in the same component, or 0 for the last.
    next_run_indices: Vec<u32>,
}

impl RunLengthComponents {
    pub fn from_grid(grid: &Grid, progress: &Progress) -> Result<Self, Cancelled> {
        let (exits, mut components) = (
            grid.compute_exit_masks(),
            Self { runs: Vec::new(), first_run_indices: Vec::new(), next_run_indices: Vec::new() },
        );
        let (mut links, mut row_mask) = (Vec::new(), util::create_flag_buffer(grid.width()));
        let (mut upper_runs, mut lower_runs): (Vec<Range<usize>>, _) = Default::default();
        for y in 0..grid.height() {
            let row = exits.get_range(grid.get_cell_index(0, y), grid.get_cell_index(grid.width() - 1, y));
            read_runs(row, &mut row_mask, &mut lower_runs);
            let row_offsets = [components.runs.len() - upper_runs.len(), components.runs.len()];
            link_rows(row, [&upper_runs, &lower_runs], |upper_index, lower_index| {
                links.push([row_offsets[0] + upper_index, row_offsets[1] + lower_index])
            });
            let create_run = |columns: &Range<usize>| FloorRun {
                endpoints: [columns.start, columns.end - 1].map(|x| grid.get_cell_index(x, y)),
                component: 0,
            };
            components.runs.extend(lower_runs.iter().map(create_run));
            std::mem::swap(&mut upper_runs, &mut lower_runs);
            progress.check_cancelled()?;
        }
        let find_stair_runs = |[bottom, top]: [CellIndex; 2]| {
            Some([components.find_run_index(bottom)?, components.find_run_index(top)?])
        };
        links.extend(grid.iter_stair_links().filter_map(find_stair_runs));
        components.label_runs(&links);
        Ok(components)
    }

    fn label_runs(&mut self, links: &[[usize; 2]]) {
        let mut sets = DisjointSets::new(self.runs.len());
        for &[a, b] in links {
            sets.union(a, b);
        }
        self.next_run_indices = vec![0; self.runs.len()];
        let (mut component_by_root, mut last_runs) = (vec![0; self.runs.len()], Vec::new());
        for (index, run) in (0..).zip(&mut self.runs) {
            let component = &mut component_by_root[sets.find_root(index as usize)];
            if *component == 0 {
                self.first_run_indices.push(index);
                last_runs.push(index);
                *component = self.first_run_indices.len() as u32;
            } else {
                let last = &mut last_runs[*component as usize - 1];
                self.next_run_indices[*last as usize] = index;
                *last = index;
            }
            run.component = *component;
        }
    }

    pub fn component_count(&self) -> usize {
        self.first_run_indices.len()
    }

    fn find_run_index(&self, cell: CellIndex) -> Option<usize> {
        let index = self.runs.partition_point(|run| run.endpoints[1] < cell);
        (self.runs.get(index)?.endpoints[0] <= cell).then_some(index)
    }

    /// Returns the component id of `cell`, or `None` if it is wall.
    pub fn get_component(&self, cell: CellIndex) -> Option<usize> {
        Some(self.runs[self.find_run_index(cell)?].component as usize)
    }

    fn iter_runs(&self, component: usize) -> impl Iterator<Item = FloorRun> {
        let get_next_run =
            |&index: &u32| Some(self.next_run_indices[index as usize]).filter(|&next_index| next_index > 0);
        std::iter::successors(Some(self.first_run_indices[component - 1]), get_next_run)
            .map(|index| self.runs[index as usize])
    }

    pub fn get_first_cell(&self, component: usize) -> CellIndex {
        self.runs[self.first_run_indices[component - 1] as usize].endpoints[0]
    }

    /// Iterates over the cells of `component` in row-major order.
    pub fn iter_cells(&self, grid: &Grid, component: usize) -> impl Iterator<Item = CellIndex> {
        self.iter_runs(component).flat_map(|run| run.to_rect(grid).iter_cells(grid))
    }

    pub fn compute_bounds(&self, grid: &Grid, component: usize) -> Rect {
        let first = Rect::from_index(grid, self.get_first_cell(component));
        self.iter_runs(component).map(|run| run.to_rect(grid)).fold(first, Rect::union)
    }

    /// Returns the component id of each cell, with 0 for wall.
    pub fn to_label_map(&self, grid: &Grid) -> CellMap<u32> {
        let mut labels = CellMap::new(grid, 0);
        self.runs
            .iter()
            .for_each(|run| labels.get_range_mut(run.endpoints[0], run.endpoints[1]).fill(run.component));
        labels
    }
}

impl FloorRun {
    fn to_rect(self, grid: &Grid) -> Rect {
        Rect::from_corners(self.endpoints.map(|cell| grid.get_cell_pos(cell)))
    }
}

/// Replaces `runs` with the column range of each maximal sequence of connected floor cells in `row`.
/// `row_mask` is a scratch buffer.
fn read_runs(row: &[ExitMask], row_mask: &mut [u8], runs: &mut Vec<Range<usize>>) {
    let mark_run_ends = |row_mask: &mut [u8], direction: Direction| {
        row_mask
            .iter_mut()
            .zip(row)
            .for_each(|(mark, exits)| *mark = u8::from(exits.is_floor() & !exits.is_open(direction)));
    };
    runs.clear();
    mark_run_ends(row_mask, Direction::West);
    util::iter_set_indices(row_mask).for_each(|first| runs.push(first..first));
    mark_run_ends(row_mask, Direction::East);
    util::iter_set_indices(row_mask).enumerate().for_each(|(index, last)| runs[index].end = last + 1);
}

/// Calls `link_runs` with the indices of each connected pair from `upper_runs` and `lower_runs`.
fn link_rows(
    row: &[ExitMask],
    [upper_runs, lower_runs]: [&[Range<usize>]; 2],
    mut link_runs: impl FnMut(usize, usize),
) {
    let (mut upper_index, mut lower_index) = (0, 0);
    while let (Some(upper_run), Some(lower_run)) = (upper_runs.get(upper_index), lower_runs.get(lower_index))
    {
        if (upper_run.start.max(lower_run.start)..upper_run.end.min(lower_run.end))
            .any(|x| row[x].is_open(Direction::North))
        {
            link_runs(upper_index, lower_index);
        }
        (upper_index, lower_index) = (
            upper_index + usize::from(upper_run.end <= lower_run.end),
            lower_index + usize::from(lower_run.end <= upper_run.end),
        );
    }
}
