//! Precomputes [`Grid::is_open`] for every cell, as bit masks for flood fills.

use super::maps::CellMap;
use super::tile::TileFlags;
use super::tile_grid::Grid;
use crate::geometry::Direction;

/// A bit mask of whether a cell is floor and, if so, which directions are open from it.
#[derive(Clone, Copy, Default)]
pub(crate) struct ExitMask(u8);

impl ExitMask {
    /// The index of the floor bit. The lower bits are indexed by `Direction`.
    const FLOOR_BIT: u8 = 4;

    #[inline]
    pub fn is_floor(self) -> bool {
        self.0 >> Self::FLOOR_BIT != 0
    }

    #[inline]
    pub fn is_open(self, direction: Direction) -> bool {
        self.0 >> direction as u8 & 1 != 0
    }

    /// Returns the mask with the floor bit cleared and the direction bits unchanged.
    #[inline]
    pub fn without_floor(self) -> Self {
        Self(self.0 & !(1 << Self::FLOOR_BIT))
    }
}

impl Grid {
    pub(crate) fn compute_exit_masks(&self) -> CellMap<ExitMask> {
        let mut exits = CellMap::new(self, ExitMask::default());
        let (mut tile_exits, zero_ledges) =
            (vec![ExitMask::default(); self.column_count], vec![0; self.column_count]);
        for y in 0..self.height {
            let cells =
                exits.get_range_mut(self.get_cell_index(0, y), self.get_cell_index(self.width - 1, y));
            if self.is_thin() {
                self.compute_row_exits(2 * y + 1, &zero_ledges, &mut tile_exits);
                cells.iter_mut().zip(tile_exits.as_chunks::<2>().0).for_each(|(cell, pair)| *cell = pair[0]);
            } else {
                self.compute_row_exits(y + 1, &zero_ledges, cells);
            }
        }
        exits
    }

    /// Writes the masks of tile row `y` to `output`, excluding the first and last column. The loop is
    /// branchless so that it vectorises.
    fn compute_row_exits(&self, y: usize, zero_ledges: &[u8], output: &mut [ExitMask]) {
        let length = self.column_count - 2;
        let [center, east, south, west, north] = [[1, y], [2, y], [1, y + 1], [0, y], [1, y - 1]]
            .map(|[x, y]| &self.get_row_bits(y)[x..][..length]);
        let ledges = &self.get_row_ledges(y).unwrap_or(zero_ledges)[1..][..length];
        let output = &mut output[..length];
        for x in 0..length {
            let select_if_floor =
                |row: &[u8], bits: u8| if TileFlags::from_bits_retain(row[x]).is_floor() { bits } else { 0 };
            let direction_bits = (select_if_floor(east, 1)
                | select_if_floor(south, 2)
                | select_if_floor(west, 4)
                | select_if_floor(north, 8))
                & !ledges[x];
            output[x] = ExitMask(select_if_floor(center, direction_bits | 1 << ExitMask::FLOOR_BIT));
        }
    }
}
