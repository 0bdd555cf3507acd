use crate::grid::{CellIndex, Grid, TileIndex};

crate::choice! {
    /// The mirror or rotational symmetry of a level.
    pub enum Symmetry {
        /// The right half mirrors the left.
        LeftRight = "left-right",
        /// The bottom half mirrors the top.
        TopBottom = "top-bottom",
        /// Every quarter mirrors the top left one.
        Both = "both",
        /// The bottom half is the top half rotated by 180 degrees.
        Rotated = "rotated",
    }
}

impl Symmetry {
    /// Iterates over the positions that this symmetry maps `[x, y]` to (one, or three for `Both`), on a grid
    /// of `size` columns and rows.
    pub fn iter_images(
        self,
        [x, y]: [usize; 2],
        size: [usize; 2],
    ) -> impl Iterator<Item = [usize; 2]> + use<> {
        let (mirrored_x, mirrored_y) = (size[0] - 1 - x, size[1] - 1 - y);
        let index_range = match self {
            Self::LeftRight => 0..1,
            Self::TopBottom => 1..2,
            Self::Rotated => 2..3,
            Self::Both => 0..3,
        };
        let symmetric_positions = [[mirrored_x, y], [x, mirrored_y], [mirrored_x, mirrored_y]];
        index_range.map(move |index| symmetric_positions[index])
    }

    pub(crate) fn iter_symmetric_tiles(
        self,
        grid: &Grid,
        tile: TileIndex,
    ) -> impl Iterator<Item = TileIndex> {
        self.iter_images(grid.get_position(tile).to_array(), [grid.column_count(), grid.row_count()])
            .map(|symmetric_position| grid.get_tile_index(symmetric_position.into()))
    }

    pub(crate) fn iter_symmetric_cells(
        self,
        grid: &Grid,
        cell: CellIndex,
    ) -> impl Iterator<Item = CellIndex> {
        self.iter_symmetric_tiles(grid, cell.to_tile())
            .filter_map(|symmetric_tile| grid.tile_to_cell(symmetric_tile))
    }

    /// Returns the symmetry of a level that has symmetry `self` and is then mirrored with `next`.
    ///
    /// Mirroring overwrites one half of the level with the other, so `self` is preserved only if it maps the
    /// source half onto itself.
    pub(crate) fn compose(self, next: Self) -> Self {
        match (self, next) {
            (Self::Both, _) | (Self::LeftRight, Self::TopBottom | Self::Rotated) => Self::Both,
            (Self::TopBottom, Self::LeftRight) => Self::Both,
            _ => next,
        }
    }
}
