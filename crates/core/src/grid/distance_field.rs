use super::flood_fill::{FloodFill, LabelRule};
use super::index::CellIndex;
use super::tile_grid::Grid;
use crate::geometry::{CellLocation, CellPos, Direction};
use crate::util::{Cancelled, Progress};

/// The BFS distance, in moves, from one source cell to each cell.
pub struct DistanceField(FloodFill);

impl DistanceField {
    /// Computes the distances from `cell`. If `cell` is not floor, no cell is reachable.
    pub fn from_cell(grid: &Grid, cell: CellPos, progress: &Progress) -> Result<Self, Cancelled> {
        match grid.find_cell_index(cell) {
            Some(cell) => Self::from_index(grid, cell, progress),
            None => Ok(Self(FloodFill::new(grid))),
        }
    }

    pub(crate) fn from_index(grid: &Grid, cell: CellIndex, progress: &Progress) -> Result<Self, Cancelled> {
        let (mut flood, unvisited) = (FloodFill::new(grid), &mut grid.compute_exit_masks());
        let label_rule = LabelRule { initial_label: 1, increment: 1 };
        match (grid.is_floor(cell), grid.is_stacked()) {
            (true, true) => flood.fill_from::<true>(grid, unvisited, cell, label_rule, |_| true, progress)?,
            (true, false) => {
                flood.fill_from::<false>(grid, unvisited, cell, label_rule, |_| true, progress)?
            }
            (false, _) => {}
        }
        Ok(Self(flood))
    }

    /// Computes the distances from `source` across all storeys of `stack`. Returns one field per storey, each
    /// with the dimensions of `storey_grid`.
    pub(crate) fn from_stacked_grid(
        stack: &Grid,
        storey_grid: &Grid,
        source: CellLocation,
        progress: &Progress,
    ) -> Result<Vec<Self>, Cancelled> {
        let Self(flood) = match stack.location_to_index(source) {
            Some(cell) => Self::from_index(stack, cell, progress)?,
            None => Self(FloodFill::new(stack)),
        };
        Ok(stack.storey_indices().map(|storey| Self(flood.unstack(stack, storey, storey_grid, 0))).collect())
    }

    /// Returns the distance to `cell`, or `None` if it is unreachable.
    pub fn get_distance(&self, grid: &Grid, cell: CellPos) -> Option<u32> {
        self.get(grid.find_cell_index(cell)?)
    }

    /// Returns the maximum distance, or 0 if no cell is reachable.
    pub fn max_distance(&self) -> u32 {
        self.iter_reachable().next_back().and_then(|cell| self.get(cell)).unwrap_or(0)
    }

    #[inline]
    pub(crate) fn get(&self, cell: CellIndex) -> Option<u32> {
        self.0.labels[cell].checked_sub(1)
    }

    /// Iterates over the reachable cells in order of increasing distance.
    pub(crate) fn iter_reachable(&self) -> impl DoubleEndedIterator<Item = CellIndex> {
        self.0.order[..self.0.visited_count].iter().copied()
    }

    /// Returns a shortest path from the source to `target` that prefers straight moves. It is empty if
    /// `target` is unreachable.
    pub(crate) fn trace_path(&self, grid: &Grid, target: CellIndex) -> Vec<CellIndex> {
        let Some(length) = self.get(target) else { return Vec::new() };
        let mut path = vec![target; length as usize + 1];
        let (mut cell, mut heading) = (target, Direction::East);
        for distance in (0..length).rev() {
            let leads_to_source = |&direction: &Direction| {
                grid.is_open(cell, direction)
                    && self.get(grid.get_neighbor(cell, direction)) == Some(distance)
            };
            match heading.iter_clockwise().find(leads_to_source) {
                Some(direction) => (cell, heading) = (grid.get_neighbor(cell, direction), direction),
                None => cell = grid.follow_stair_link(cell).unwrap_or(cell),
            }
            path[distance as usize] = cell;
        }
        path
    }
}
