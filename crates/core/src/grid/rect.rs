//! Conversions between a [`Rect`] and the indices of a [`Grid`].

use super::index::{CellIndex, TileIndex};
use super::tile_grid::Grid;
use crate::geometry::Rect;

impl Rect {
    pub fn from_index(grid: &Grid, cell: impl Into<TileIndex>) -> Self {
        Self::from_cell(grid.get_cell_pos(cell))
    }

    pub fn from_grid(grid: &Grid) -> Self {
        Self::from_min_size([0, 0], [grid.width() as i32, grid.height() as i32])
    }

    /// Returns the bounding rectangle of `cells`, which must not be empty.
    pub fn from_cells(grid: &Grid, cells: &[CellIndex]) -> Self {
        let to_rect = |&cell: &CellIndex| Self::from_index(grid, cell);
        cells.iter().map(to_rect).fold(to_rect(&cells[0]), Self::union)
    }

    /// Iterates over the rectangle's cells that are inside `grid`, in row-major order.
    pub fn iter_cells(self, grid: &Grid) -> impl Iterator<Item = CellIndex> {
        let Self { min: [left, top], max: [right, bottom] } = self.intersect(Self::from_grid(grid));
        (top..=bottom)
            .flat_map(move |y| (left..=right).map(move |x| grid.get_cell_index(x as usize, y as usize)))
    }
}
