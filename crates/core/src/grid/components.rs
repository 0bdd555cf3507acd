use std::collections::BTreeMap;
use std::ops::Range;

use super::flood_fill::{FloodFill, LabelRule};
use super::index::CellIndex;
use super::maps::CellMap;
use super::tile_grid::Grid;
use crate::geometry::CellPos;
use crate::util::{Cancelled, Progress};

/// The connected components of the floor, labeled from 1.
#[derive(Debug, Clone, PartialEq)]
pub struct ConnectedComponents {
    flood_fill: FloodFill,
    /// A leading 0, then the end offset of each component in `flood_fill.order`.
    component_offsets: Vec<usize>,
}

impl ConnectedComponents {
    /// Finds the connected components of the floor of `grid`, without following stairwells.
    pub fn from_grid(grid: &Grid, progress: &Progress) -> Result<Self, Cancelled> {
        Self::from_keys(grid, |_| Some(()), progress)
    }

    /// Finds the connected components of a stacked `grid`, following stairwells.
    pub(crate) fn from_stacked_grid(grid: &Grid, progress: &Progress) -> Result<Self, Cancelled> {
        Self::label_components::<true, _>(grid, |_| Some(()), progress)
    }

    /// Finds the components whose cells share one `get_key` value. Cells whose key is `None` are excluded.
    pub(crate) fn from_keys<K: PartialEq>(
        grid: &Grid,
        get_key: impl Fn(CellIndex) -> Option<K>,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        Self::label_components::<false, K>(grid, get_key, progress)
    }

    fn label_components<const FOLLOWS_STAIRS: bool, K: PartialEq>(
        grid: &Grid,
        get_key: impl Fn(CellIndex) -> Option<K>,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let (mut flood, mut offsets) = (FloodFill::new(grid), vec![0]);
        let mut unvisited = grid.compute_exit_masks();
        for cell in grid.iter_cells() {
            if unvisited[cell].is_floor()
                && let key @ Some(_) = get_key(cell)
            {
                let label_rule = LabelRule { initial_label: offsets.len() as u32, increment: 0 };
                flood.fill_from::<FOLLOWS_STAIRS>(
                    grid,
                    &mut unvisited,
                    cell,
                    label_rule,
                    |next| get_key(next) == key,
                    progress,
                )?;
                offsets.push(flood.visited_count);
                if flood.visited_count + 1 == flood.order.len() {
                    break;
                }
            }
        }
        Ok(Self { flood_fill: flood, component_offsets: offsets })
    }

    /// Returns a copy in which some components have different cells, which need not be contiguous.
    ///
    /// `labels` is the new label of every cell, and `changed` maps each new or modified label to its cells.
    pub(crate) fn with_changes(&self, labels: CellMap<u32>, changed: &BTreeMap<u32, Vec<CellIndex>>) -> Self {
        let component_count = changed.keys().copied().fold(self.count() as u32, u32::max);
        let capacity = self.flood_fill.visited_count + changed.values().map(Vec::len).sum::<usize>();
        let (mut order, mut offsets) = (Vec::with_capacity(capacity), vec![0]);
        for label in 1..=component_count {
            order.extend_from_slice(changed.get(&label).map_or_else(|| self.get_cells(label), Vec::as_slice));
            offsets.push(order.len());
        }
        Self {
            flood_fill: FloodFill { labels, visited_count: order.len(), order },
            component_offsets: offsets,
        }
    }

    /// Returns the number of components.
    pub fn count(&self) -> usize {
        self.component_offsets.len() - 1
    }

    /// Returns the label of the component that contains `cell`, or 0 if `cell` is wall or out of bounds.
    pub fn get_label(&self, grid: &Grid, cell: CellPos) -> u32 {
        grid.find_cell_index(cell).map_or(0, |cell| self.get_label_at(cell))
    }

    #[inline]
    pub(crate) fn get_label_at(&self, cell: CellIndex) -> u32 {
        self.flood_fill.labels[cell]
    }

    /// Returns the cells of the component `label`, in BFS order from its first cell.
    pub(crate) fn get_cells(&self, label: u32) -> &[CellIndex] {
        &self.flood_fill.order
            [self.component_offsets[label as usize - 1]..self.component_offsets[label as usize]]
    }

    /// Iterates over the cells of each component, in label order.
    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = &[CellIndex]> {
        self.component_offsets.windows(2).map(|offsets| &self.flood_fill.order[offsets[0]..offsets[1]])
    }

    /// Returns the cells of the largest component, or an empty slice if there is none. A tie is resolved by
    /// the lowest label.
    pub(crate) fn find_largest(&self) -> &[CellIndex] {
        self.iter().rev().max_by_key(|cells| cells.len()).unwrap_or_default()
    }

    /// Returns the components on `storey` of the stacked grid `stack`, relabeled from 1. `indices` is the
    /// range of their zero-based component indices, and `grid` is that storey's grid.
    pub(crate) fn unstack(&self, stack: &Grid, storey: u8, grid: &Grid, indices: Range<usize>) -> Self {
        let offsets = &self.component_offsets[indices.start..=indices.end];
        Self {
            flood_fill: self.flood_fill.unstack(stack, storey, grid, indices.start as u32),
            component_offsets: offsets.iter().map(|end| end - offsets[0]).collect(),
        }
    }

    pub(crate) fn labels(&self) -> &CellMap<u32> {
        &self.flood_fill.labels
    }

    pub(crate) fn into_labels(self) -> CellMap<u32> {
        self.flood_fill.labels
    }
}
