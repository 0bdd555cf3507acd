use super::prefabs;
use crate::config::Mirror;
use crate::geometry::{Direction, TilePos};
use crate::grid::{GenerationContext, Grid, TileFlags, TileIndex};
use crate::util::{Error, Rng};

impl Mirror {
    pub(super) fn run(&self, context: &mut GenerationContext, _: &mut Rng) -> Result<(), Error> {
        for y in 0..context.grid.row_count() {
            for x in 0..context.grid.column_count() {
                let tile = context.grid.get_tile_index(TilePos::new(x, y));
                self.copy_source_tile(&mut context.grid, tile);
            }
            context.tick([])?;
        }
        context.placed_prefabs =
            prefabs::mirror_instances(&context.placed_prefabs, &context.grid, self.symmetry);

        // On the symmetry axis, a thin wall may be open toward a cell that mirroring turned into wall.
        let grid = &mut context.grid;
        if grid.is_thin() {
            for cell in grid.iter_cells() {
                if !grid.is_floor(cell)
                    && Direction::ALL.into_iter().any(|direction| grid.is_open(cell, direction))
                {
                    grid.fill_cell(cell);
                }
            }
        }
        Ok(())
    }

    /// Overwrites `tile` with the first tile, in row-major order, among itself and its mirrored counterparts.
    fn copy_source_tile(&self, grid: &mut Grid, tile: TileIndex) {
        if grid.has_flags(tile, TileFlags::SOLID | TileFlags::PAINTED_FLOOR) && !grid.is_room_wall(tile) {
            return;
        }
        let (source, is_excluded) = self.symmetry.iter_symmetric_tiles(grid, tile).fold(
            (tile, false),
            |(source, is_excluded), mirrored_tile| {
                (
                    source.min(mirrored_tile),
                    is_excluded || is_excluded_by_shape(grid.get_flags(mirrored_tile)),
                )
            },
        );
        let flags = match grid.get_flags(source) {
            // If a mirrored counterpart is outside the shape, this tile becomes solid too, so that later
            // tunnels can be symmetric.
            _ if is_excluded => TileFlags::SOLID,
            _ if grid.is_room_wall(source) => TileFlags::ROOM | TileFlags::SOLID,
            flags => flags & (TileFlags::FLOOR | TileFlags::ROOM | TileFlags::CORRIDOR),
        };
        grid.replace_flags(tile, flags);
    }
}

/// Returns whether a tile with `flags` is outside the shape. Also returns `true` if an earlier mirror step
/// made the tile solid because a mirrored counterpart is outside.
fn is_excluded_by_shape(flags: TileFlags) -> bool {
    flags.contains(TileFlags::OUTSIDE)
        || flags & (TileFlags::SOLID | TileFlags::PAINTED_WALL | TileFlags::ROOM) == TileFlags::SOLID
}
