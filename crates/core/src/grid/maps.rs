//! Dense arrays that are indexed by cell or by tile.

use std::ops::{Index, IndexMut};

use super::index::{CellIndex, TileIndex};
use super::tile_grid::Grid;

/// A dense array with one value per cell.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct CellMap<T> {
    values: Vec<T>,
    /// The right shift from a tile index to an array index. It is 1 on a thin grid, where at most every
    /// second tile is a cell.
    index_shift: u32,
}

impl<T: Clone> CellMap<T> {
    pub fn new(grid: &Grid, value: T) -> Self {
        let shift = u32::from(grid.is_thin());
        Self { values: vec![value; (grid.tiles.len() >> shift) + 1], index_shift: shift }
    }

    /// Returns the values of the cells `first..=last`, which must be in one row.
    pub fn get_range(&self, first: CellIndex, last: CellIndex) -> &[T] {
        &self.values[(first.0 >> self.index_shift) as usize..=(last.0 >> self.index_shift) as usize]
    }

    pub fn get_range_mut(&mut self, first: CellIndex, last: CellIndex) -> &mut [T] {
        &mut self.values[(first.0 >> self.index_shift) as usize..=(last.0 >> self.index_shift) as usize]
    }
}

impl<T> Index<CellIndex> for CellMap<T> {
    type Output = T;

    #[inline]
    fn index(&self, cell: CellIndex) -> &T {
        &self.values[(cell.0 >> self.index_shift) as usize]
    }
}

impl<T> IndexMut<CellIndex> for CellMap<T> {
    #[inline]
    fn index_mut(&mut self, cell: CellIndex) -> &mut T {
        &mut self.values[(cell.0 >> self.index_shift) as usize]
    }
}

/// A dense array with one value per tile.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct TileMap<T>(Vec<T>);

impl<T: Clone> TileMap<T> {
    pub fn new(grid: &Grid, value: T) -> Self {
        Self(vec![value; grid.tiles.len()])
    }

    /// Creates a map from `values` in row-major order.
    pub fn from_values(values: Vec<T>) -> Self {
        Self(values)
    }

    /// Returns the values in row-major order.
    #[inline]
    pub fn values(&self) -> &[T] {
        &self.0
    }

    pub fn values_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<T, I: Into<TileIndex>> Index<I> for TileMap<T> {
    type Output = T;

    #[inline]
    fn index(&self, tile: I) -> &T {
        &self.0[tile.into().0 as usize]
    }
}

impl<T, I: Into<TileIndex>> IndexMut<I> for TileMap<T> {
    #[inline]
    fn index_mut(&mut self, tile: I) -> &mut T {
        &mut self.0[tile.into().0 as usize]
    }
}
