//! Concatenates several storeys into one grid, so that the passes after stairwell placement are independent
//! of the storey count.
//!
//! The storeys are concatenated along y, separated by one row of void. The `y` of a [`CellPos`] in a stacked
//! grid therefore includes the rows of all lower storeys, so user-facing output must use a [`CellLocation`].

use std::ops::Range;

use super::index::{CellIndex, TileIndex};
use super::tile::TileFlags;
use super::tile_grid::Grid;
use crate::geometry::{CellLocation, CellPos, TilePos};

impl Grid {
    /// Concatenates `storeys` into one grid. `links` are the pairs of cells that stairwells connect.
    pub(crate) fn from_storeys(storeys: &[&Self], links: impl Iterator<Item = [CellLocation; 2]>) -> Self {
        let first_storey = storeys[0];
        let concatenate = |get_bytes: fn(&Self) -> &[u8], separator: u8| {
            let parts: Vec<_> = storeys.iter().map(|&storey| get_bytes(storey)).collect();
            parts.join(&vec![separator; first_storey.column_count][..])
        };
        let tiles = concatenate(
            |storey| &storey.tiles,
            (TileFlags::VOID | TileFlags::OUTSIDE | TileFlags::SOLID).bits(),
        );
        let row_count = tiles.len() / first_storey.column_count;
        let mut stack = Self {
            tiles,
            doorways: Vec::new(),
            ledges: if first_storey.ledges.is_empty() {
                Vec::new()
            } else {
                concatenate(|storey| &storey.ledges, 0)
            },
            stair_links: Vec::new(),
            row_count,
            height: (row_count - 3) / first_storey.pitch + 1,
            ..*first_storey
        };
        for link in links {
            if let [Some(lower), Some(upper)] = link.map(|location| stack.location_to_index(location)) {
                stack.stair_links.extend([[lower, upper], [upper, lower]]);
            }
        }
        stack.stair_links.sort_unstable();
        stack
    }

    /// Extracts `storey` from a stacked grid as a separate grid.
    pub(crate) fn extract_storey(&self, storey: u8) -> Self {
        let tile_range = self.get_tile_range(storey);
        let doorways = self.doorways.iter().filter(|&&tile| self.get_storey(tile) == storey);
        Self {
            tiles: self.tiles[tile_range.clone()].to_vec(),
            doorways: doorways.map(|tile| TileIndex(tile.0 - tile_range.start as u32)).collect(),
            ledges: self.ledges.get(tile_range.clone()).unwrap_or_default().to_vec(),
            stair_links: Vec::new(),
            row_count: self.storey_row_count,
            height: self.storey_cell_row_count(),
            ..*self
        }
    }

    pub(crate) fn is_stacked(&self) -> bool {
        self.row_count > self.storey_row_count
    }

    pub(crate) fn storey_indices(&self) -> Range<u8> {
        0..self.row_count.div_ceil(self.storey_row_count + 1) as u8
    }

    /// Returns the number of tile rows per storey.
    pub(crate) fn storey_row_count(&self) -> usize {
        self.storey_row_count
    }

    /// Returns the number of cell rows per storey.
    pub(crate) fn storey_cell_row_count(&self) -> usize {
        (self.storey_row_count - 3) / self.pitch + 1
    }

    /// Returns the first tile row of `storey`.
    pub(crate) fn get_first_row(&self, storey: u8) -> usize {
        usize::from(storey) * (self.storey_row_count + 1)
    }

    /// Returns the first cell row of `storey`.
    pub(crate) fn get_first_cell_row(&self, storey: u8) -> u32 {
        (self.get_first_row(storey) / self.pitch) as u32
    }

    /// Returns the range of tile indices that `storey` occupies.
    pub(crate) fn get_tile_range(&self, storey: u8) -> Range<usize> {
        let start = self.get_first_row(storey) * self.column_count;
        start..start + self.storey_row_count * self.column_count
    }

    #[inline]
    pub(crate) fn get_storey(&self, tile: impl Into<TileIndex>) -> u8 {
        if self.is_stacked() { (self.get_position(tile).y / (self.storey_row_count + 1)) as u8 } else { 0 }
    }

    /// Returns the column and row of `tile` relative to its storey.
    #[inline]
    pub(crate) fn get_storey_position(&self, tile: impl Into<TileIndex>) -> TilePos {
        let TilePos { x, y } = self.get_position(tile);
        TilePos::new(x, if self.is_stacked() { y % (self.storey_row_count + 1) } else { y })
    }

    #[inline]
    pub(crate) fn index_to_location(&self, cell: CellIndex) -> CellLocation {
        let (storey, CellPos { x, y }) = (self.get_storey(cell), self.get_cell_pos(cell));
        CellLocation::new(storey, CellPos::new(x, y - self.get_first_cell_row(storey)))
    }

    /// Converts `cell` from stacked-grid coordinates to a storey and a position on it.
    pub(crate) fn cell_to_location(&self, cell: CellPos) -> CellLocation {
        self.index_to_location(self.cell_to_index(cell))
    }

    /// Returns the index of `cell` on `storey`, or `None` if either is out of bounds.
    pub(crate) fn location_to_index(
        &self,
        CellLocation { storey, position: cell }: CellLocation,
    ) -> Option<CellIndex> {
        let is_in_bounds =
            self.storey_indices().contains(&storey) && (cell.y as usize) < self.storey_cell_row_count();
        if !is_in_bounds {
            return None;
        }
        self.find_cell_index(CellPos::new(cell.x, cell.y + self.get_first_cell_row(storey)))
    }

    /// Converts `cell` from an index in the grid of `storey` to an index in this stacked grid.
    pub(crate) fn to_stacked_index(&self, storey: u8, cell: CellIndex) -> CellIndex {
        CellIndex(cell.0 + self.get_tile_range(storey).start as u32)
    }

    /// Converts `cell` from an index in this stacked grid to an index in the grid of `storey`.
    pub(crate) fn to_storey_index(&self, storey: u8, cell: CellIndex) -> CellIndex {
        CellIndex(cell.0 - self.get_tile_range(storey).start as u32)
    }

    /// Returns the cell on another storey that a stairwell links `cell` to, if any.
    #[inline]
    pub(crate) fn follow_stair_link(&self, cell: CellIndex) -> Option<CellIndex> {
        if !self.is_stairs(cell) {
            return None;
        }
        let [_, linked_cell] =
            self.stair_links[self.stair_links.binary_search_by_key(&cell, |link| link[0]).ok()?];
        // The search for a route that avoids deep water treats flooded stairs as wall, so `linked_cell` may
        // not be floor.
        self.is_floor(linked_cell).then_some(linked_cell)
    }

    /// Iterates over the walkable pairs of cells that stairwells connect, in both orders.
    pub(crate) fn iter_stair_links(&self) -> impl Iterator<Item = [CellIndex; 2]> {
        self.stair_links.iter().copied().filter(|&[from, to]| self.follow_stair_link(from) == Some(to))
    }

    /// Converts `tile` from a position on `storey` to a position in this stacked grid.
    pub(crate) fn to_stacked_position(&self, storey: u8, tile: TilePos) -> TilePos {
        TilePos::new(tile.x, tile.y + self.get_first_row(storey))
    }
}
