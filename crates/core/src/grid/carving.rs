//! Methods that modify a [`Grid`]'s tiles.

use std::hint::select_unpredictable;

use super::index::{CellIndex, TileIndex};
use super::tile::TileFlags;
use super::tile_grid::Grid;
use crate::geometry::Direction;

impl Grid {
    #[inline]
    fn bits_mut(&mut self, tile: impl Into<TileIndex>) -> &mut u8 {
        &mut self.tiles[tile.into().0 as usize]
    }

    #[inline]
    pub(crate) fn set_flags(&mut self, tile: impl Into<TileIndex>, flags: TileFlags) {
        *self.bits_mut(tile) |= flags.bits();
    }

    #[inline]
    pub(crate) fn clear_flags(&mut self, tile: impl Into<TileIndex>, flags: TileFlags) {
        *self.bits_mut(tile) &= !flags.bits();
    }

    /// Overwrites all flags of `tile` with `flags`.
    #[inline]
    pub(crate) fn replace_flags(&mut self, tile: TileIndex, flags: TileFlags) {
        *self.bits_mut(tile) = flags.bits();
    }

    /// Turns `tile` into floor, unless it is `SOLID`.
    #[inline]
    pub(crate) fn carve(&mut self, tile: impl Into<TileIndex>) {
        let flags = self.bits_mut(tile);
        *flags |= u8::from(*flags & TileFlags::SOLID.bits() == 0);
    }

    /// Carves `cell` and, on a thin grid, the walls between it and adjacent floor cells.
    pub(crate) fn carve_and_connect(&mut self, cell: CellIndex) {
        self.carve(cell);
        if self.is_thin() {
            for direction in Direction::ALL {
                if self.can_carve(cell, direction) && self.is_floor(self.get_neighbor(cell, direction)) {
                    self.carve(self.get_adjacent_tile(cell, direction));
                }
            }
        }
    }

    /// Opens `tile`, which is in the outer wall, and records it as a doorway.
    pub(crate) fn open_doorway(&mut self, tile: TileIndex) {
        self.set_flags(tile, TileFlags::FLOOR);
        self.doorways.push(tile);
    }

    pub(crate) fn close_doorway(&mut self, tile: TileIndex) {
        if self.has_flags(tile, TileFlags::OUTSIDE) {
            self.clear_flags(tile, TileFlags::FLOOR);
        }
        self.doorways.retain(|&other| other != tile);
    }

    /// Sets `flags` on `cell` and, on a thin grid, on the walls and pillars around it.
    pub(crate) fn set_flags_with_walls(&mut self, cell: CellIndex, flags: TileFlags) {
        self.set_flags(cell, flags);
        if self.is_thin() {
            for tile in self.get_neighborhood(cell) {
                self.set_flags(tile, flags);
            }
        }
    }

    /// Makes the solid walls and pillars of all rooms carvable. Returns `false` if there are none.
    pub(crate) fn release_room_walls(&mut self) -> bool {
        let walls: Vec<_> = self.iter_tiles().filter(|&tile| self.is_room_wall(tile)).collect();
        for &tile in &walls {
            self.clear_flags(tile, TileFlags::ROOM | TileFlags::SOLID);
        }
        !walls.is_empty()
    }

    /// Turns `cell` into wall, unless it is painted floor.
    pub(crate) fn fill_cell(&mut self, cell: CellIndex) {
        if !self.has_flags(cell, TileFlags::PAINTED_FLOOR) {
            self.clear_floor(cell);
        }
    }

    /// Clears `FLOOR` on `cell` and, on a thin grid, on its four walls.
    pub(crate) fn clear_floor(&mut self, cell: CellIndex) {
        self.clear_flags(cell, TileFlags::FLOOR);
        if self.is_thin() {
            for direction in Direction::ALL {
                self.clear_flags(self.get_adjacent_tile(cell, direction), TileFlags::FLOOR);
            }
        }
    }

    /// Sets each cell of row `y` to floor where `floor` is 1, and to wall where it is 0.
    pub(crate) fn write_cells(&mut self, y: usize, floor: &[u8]) {
        if !self.is_thin() {
            let row_start = self.get_cell_index(0, y).0 as usize;
            self.tiles[row_start..]
                .iter_mut()
                .zip(floor)
                .for_each(|(tile, floor)| *tile = *tile & !TileFlags::FLOOR.bits() | floor);
            return;
        }
        for (x, &floor) in floor.iter().enumerate() {
            let cell = self.get_cell_index(x, y);
            match (self.is_floor(cell), floor == 1) {
                (false, true) => self.carve_and_connect(cell),
                (true, false) => self.fill_cell(cell),
                _ => {}
            }
        }
    }

    /// Returns a cursor that borrows the tiles for a walker's inner loop. `THIN` must equal
    /// [`Self::is_thin`].
    #[inline]
    pub(crate) fn create_walker_cursor<const THIN: bool>(&mut self) -> WalkerCursor<'_, THIN> {
        let offsets = self
            .adjacent_index_offsets
            .into_iter()
            .rev()
            .fold(0, |packed, offset| packed << 16 | u64::from(offset as u16));
        WalkerCursor { tiles: &mut self.tiles, packed_index_offsets: offsets }
    }

    /// On a thin grid, removes each pillar whose four walls are open, and restores the others.
    pub(crate) fn update_pillars(&mut self) {
        if !self.is_thin() {
            return;
        }
        let column_count = self.column_count;
        let walls = &mut vec![0; column_count][..];
        for y in (2..self.row_count - 1).step_by(2) {
            let (preceding_rows, remaining_rows) = self.tiles.split_at_mut(y * column_count);
            let (row, following_rows) = remaining_rows.split_at_mut(column_count);
            let (above, below) =
                (&preceding_rows[(y - 1) * column_count..][..column_count], &following_rows[..column_count]);
            walls.copy_from_slice(row);
            // Iterates over every column and masks out the odd ones, so that the loop auto-vectorizes.
            for x in 1..column_count - 1 {
                let pillar_mask = !(x as u8) & TileFlags::FLOOR.bits();
                row[x] =
                    row[x] & !pillar_mask | walls[x - 1] & walls[x + 1] & above[x] & below[x] & pillar_mask;
            }
        }
    }
}

/// A mutable view of the tiles that is small enough to stay in registers during a random walk.
pub(crate) struct WalkerCursor<'a, const THIN: bool> {
    tiles: &'a mut [u8],
    /// The tile index offset of each `Direction`, packed as four signed 16-bit values.
    packed_index_offsets: u64,
}

impl<const THIN: bool> WalkerCursor<'_, THIN> {
    /// Moves one cell from `from` in `direction` and carves it, without branching. The outer wall blocks the
    /// move.
    ///
    /// Returns the resulting cell, and whether it was newly carved.
    #[inline(always)]
    pub fn carve_step(&mut self, from: CellIndex, direction: Direction) -> (CellIndex, bool) {
        let offset = i32::from((self.packed_index_offsets >> (16 * direction as u32)) as i16);
        let adjacent_index = from.0.wrapping_add_signed(offset);
        let flags = &mut self.tiles[adjacent_index as usize];
        let is_blocked = *flags & TileFlags::OUTSIDE.bits() != 0;
        let mut next_index = adjacent_index;
        if THIN {
            *flags |= u8::from(*flags & TileFlags::SOLID.bits() == 0);
            next_index =
                select_unpredictable(is_blocked, adjacent_index, adjacent_index.wrapping_add_signed(offset));
        }
        let flags = &mut self.tiles[next_index as usize];
        let is_newly_carved = *flags & (TileFlags::FLOOR | TileFlags::SOLID).bits() == 0;
        *flags |= u8::from(is_newly_carved);
        (select_unpredictable(is_blocked, from, CellIndex(next_index)), is_newly_carved)
    }
}
