//! Maintains the outer wall of a shaped or trimmed grid.

use super::index::{CellIndex, TileIndex};
use super::tile::{TileFlags, TileKind};
use super::tile_grid::Grid;
use crate::geometry::{Direction, TilePos};
use crate::util::{Cancelled, Progress};

impl Grid {
    /// Returns a copy with `areas` set to floor if `is_floor`, and otherwise to solid wall. Each area is an
    /// inclusive `[min, max]` pair of tile positions.
    pub fn with_areas(&self, areas: &[[TilePos; 2]], is_floor: bool) -> Self {
        let flags = if is_floor { TileFlags::FLOOR | TileFlags::PAINTED_FLOOR } else { TileFlags::SOLID };
        let mut grid = self.clone();
        for &[min, max] in areas {
            for y in min.y..=max.y {
                grid.tiles[y * self.column_count..][min.x..=max.x].fill(flags.bits());
            }
        }
        grid
    }

    /// Flags the outside tiles as `VOID`, except for one tile of outer wall around the shape.
    pub(crate) fn mark_void(&mut self, progress: &Progress) -> Result<(), Cancelled> {
        let (column_count, row_count) = (self.column_count(), self.row_count());
        let mut inside_masks = vec![0; column_count + 2];
        for y in 0..row_count {
            inside_masks.fill(0);
            for row in
                self.tiles[y.saturating_sub(1) * column_count..].chunks_exact(column_count).take(2 + y.min(1))
            {
                inside_masks[1..]
                    .iter_mut()
                    .zip(row)
                    .for_each(|(mask, tile)| *mask |= !tile & TileFlags::OUTSIDE.bits());
            }
            for (tile, masks) in
                self.tiles[y * column_count..][..column_count].iter_mut().zip(inside_masks.windows(3))
            {
                *tile |= if masks[0] | masks[1] | masks[2] == 0 { TileFlags::VOID.bits() } else { 0 };
            }
        }
        self.fill_diagonal_gaps(progress)
    }

    /// Adds `cells` to the shape as uncarved rock, and extends the outer wall around them.
    pub(crate) fn extend_shape(&mut self, cells: &[CellIndex], progress: &Progress) -> Result<(), Cancelled> {
        cells.iter().for_each(|&cell| self.replace_flags(cell.to_tile(), TileFlags::empty()));
        for tile in cells.iter().flat_map(|&cell| self.get_neighborhood(cell)).collect::<Vec<_>>() {
            self.clear_flags(tile, TileFlags::VOID);
            let TilePos { x, y } = self.get_position(tile);
            let is_inner = (1..self.column_count - 1).contains(&x) && (1..self.row_count - 1).contains(&y);
            if self.is_thin() && is_inner && self.tile_to_cell(tile).is_none() {
                let adjacent_cells =
                    self.get_neighborhood(tile).into_iter().filter_map(|other| self.tile_to_cell(other));
                let flags =
                    adjacent_cells.fold(TileFlags::empty(), |flags, cell| flags | self.get_flags(cell));
                if !flags.contains(TileFlags::OUTSIDE) && self.has_flags(tile, TileFlags::OUTSIDE) {
                    // Preserves the invariant that the walls around a solid cell are solid.
                    self.replace_flags(tile, flags & TileFlags::SOLID);
                }
            }
        }
        self.fill_diagonal_gaps(progress)
    }

    /// Returns whether a doorway can be opened at `tile`. It must be the middle of three outer wall tiles in
    /// a line, with void outside all three and a floor cell on its inner side.
    pub(crate) fn can_open_doorway(&self, tile: TileIndex) -> bool {
        let [x, y] = self.get_position(tile).to_array().map(|coordinate| coordinate as i32);
        let is_valid_direction = |[dx, dy]: [i32; 2]| {
            let has_jambs =
                [-1, 1].iter().all(|side| self.get_tile(x + dy * side, y + dx * side) == TileKind::Wall);
            let faces_void =
                (-1..=1).all(|side| self.get_tile(x - dx + dy * side, y - dy + dx * side) == TileKind::Void);
            let get_inner_cell =
                || self.tile_to_cell(self.get_tile_index(TilePos::new((x + dx) as usize, (y + dy) as usize)));
            has_jambs
                && faces_void
                && self.get_tile(x + dx, y + dy) == TileKind::Floor
                && get_inner_cell().is_some_and(|cell| self.is_floor(cell))
        };
        self.has_flags(tile, TileFlags::OUTSIDE)
            && self.get_tile(x, y) != TileKind::Void
            && Direction::ALL.map(Direction::to_offset).into_iter().any(is_valid_direction)
    }

    /// Returns a copy in which rock more than `radius` tiles from any floor, by Chebyshev distance, is void.
    pub fn trim_rock(&self, radius: usize, progress: &Progress) -> Result<Self, Cancelled> {
        let mut is_near: Vec<_> = self.tiles.iter().map(|tile| tile & TileFlags::FLOOR.bits() != 0).collect();
        for (line_count, length, [line_stride, tile_stride]) in [
            (self.row_count, self.column_count, [self.column_count, 1]),
            (self.column_count, self.row_count, [1, self.column_count]),
        ] {
            let sources = is_near.clone();
            for line in 0..line_count {
                let tiles = (0..length).map(|step| line * line_stride + step * tile_stride);
                let mut dilate_line = |tiles: &mut dyn Iterator<Item = usize>| {
                    let mut source_distance = usize::MAX;
                    for tile in tiles {
                        source_distance = if sources[tile] { 0 } else { source_distance.saturating_add(1) };
                        is_near[tile] |= source_distance <= radius;
                    }
                };
                dilate_line(&mut tiles.clone());
                dilate_line(&mut tiles.rev());
                progress.check_cancelled()?;
            }
        }
        let mut trimmed = self.clone();
        for (tile, _) in trimmed.tiles.iter_mut().zip(is_near).filter(|(_, is_near)| !is_near) {
            *tile |= (TileFlags::VOID | TileFlags::OUTSIDE | TileFlags::SOLID).bits();
        }
        trimmed.fill_diagonal_gaps(progress)?;
        Ok(trimmed)
    }

    /// Turns void into wall wherever two non-void tiles share only a corner, which would make the mesh
    /// non-manifold.
    fn fill_diagonal_gaps(&mut self, progress: &Progress) -> Result<(), Cancelled> {
        let (column_count, row_count) = (self.column_count(), self.row_count());
        let mut pending_blocks = Vec::new();
        for y in 0..row_count - 1 {
            progress.check_cancelled()?;
            for x in 0..column_count - 1 {
                let mut block = Some([x, y]);
                while let Some([x, y]) = block {
                    let top_left = y * column_count + x;
                    let corners =
                        [top_left, top_left + 1, top_left + column_count, top_left + column_count + 1];
                    let [a, b, c, d] = corners.map(|tile| self.tiles[tile] & TileFlags::VOID.bits() != 0);
                    if a == d && b == c && a != b {
                        let filled_tile = if a { corners[0] } else { corners[1] };
                        self.tiles[filled_tile] &= !TileFlags::VOID.bits();
                        let [x, y] = [filled_tile % column_count, filled_tile / column_count];
                        for y in y.saturating_sub(1)..=y.min(row_count - 2) {
                            pending_blocks
                                .extend((x.saturating_sub(1)..=x.min(column_count - 2)).map(|x| [x, y]));
                        }
                    }
                    block = pending_blocks.pop();
                }
            }
        }
        Ok(())
    }
}
