//! Ledges: height differences between adjacent cells that block walking.
//!
//! Each cell has one byte. Bit `direction` marks a ledge on that side. Bit `4 + direction` marks a ledge
//! anywhere in the 2x2 block of cells between `direction` and the next direction clockwise.

use super::index::{CellIndex, TileIndex};
use super::tile_grid::Grid;
use crate::geometry::{Direction, TilePos};

impl Grid {
    #[inline]
    pub(super) fn has_ledge(&self, tile: TileIndex, direction: Direction) -> bool {
        self.ledges.get(tile.0 as usize).is_some_and(|bits| bits >> direction as u8 & 1 == 1)
    }

    /// Returns a copy of the grid with no ledges.
    pub(crate) fn without_ledges(&self) -> Self {
        Self { ledges: Vec::new(), ..self.clone() }
    }

    /// Returns the ledge masks of tile row `y`, or `None` if the grid has no ledge data.
    pub(crate) fn get_row_ledges(&self, y: usize) -> Option<&[u8]> {
        self.ledges.get(y * self.column_count..(y + 1) * self.column_count)
    }

    /// Blocks each open move for which `is_ledge(from, to, axis)` returns `true`. `from` and `to` are the
    /// tile positions of two adjacent cells, and `axis` is 0 for x or 1 for y.
    pub(crate) fn set_ledges(&mut self, is_ledge: impl Fn(TilePos, TilePos, usize) -> bool) {
        let mut ledges = vec![0; self.tiles.len()];
        let mut set_bit = |cell: CellIndex, bit: usize| ledges[cell.0 as usize] |= 1 << bit;
        for cell in self.iter_floor_cells() {
            let is_blocked = |&direction: &Direction| {
                is_ledge(
                    self.get_position(cell),
                    self.get_position(self.get_neighbor(cell, direction)),
                    direction.axis(),
                )
            };
            for direction in self.iter_exits(cell).filter(is_blocked) {
                set_bit(cell, direction as usize);
                for (side, block) in [
                    (direction.rotate_clockwise(1), direction),
                    (direction.rotate_clockwise(3), direction.rotate_clockwise(3)),
                ] {
                    set_bit(cell, 4 + block as usize);
                    if self.is_open(cell, side) {
                        // Also mark the 2x2 block on the neighbor toward `side`. Relative to that neighbor,
                        // the block's direction is rotated a quarter turn toward `cell`.
                        let neighbor_block =
                            if block == direction { direction.rotate_clockwise(3) } else { direction };
                        set_bit(self.get_neighbor(cell, side), 4 + neighbor_block as usize);
                    }
                }
            }
        }
        self.ledges = ledges;
    }
}
