//! Interns the `TileColumn` (surface heights) of each tile of a chunk, so that later stages compare only IDs.

use anahori_core::{Cancelled, HeightMap, RoleId, TileKind};
use glam::IVec2;
use rustc_hash::FxHashMap;

use super::tile_column::{ColumnBuilder, ShaftOpening, TileColumn};
use crate::builder::{Chunk, MeshContext, Shaft};
use crate::math::iter_tiles_between;

/// An index into `ColumnMap::columns`.
pub(super) type ColumnId = u32;

/// The column ID of tiles outside the chunk. No wall is built on an edge adjacent to it.
pub(super) const OUTSIDE_CHUNK: ColumnId = 0;

/// A hashable key that is equal for equal columns.
type ColumnKey = ([u32; 3], [u32; 5], ShaftOpening, Option<RoleId>);

/// The column ID of each tile of one chunk, padded by one tile of `OUTSIDE_CHUNK`. Equal columns have the
/// same ID.
#[derive(Default)]
pub(super) struct ColumnMap {
    pub columns: Vec<TileColumn>,
    /// One ID per tile, in row-major order.
    column_ids: Vec<ColumnId>,
    width: usize,
    /// The top left tile of the padding.
    min_tile: IVec2,
    /// The bottom right tile of the padding.
    max_tile: IVec2,
    id_by_key: FxHashMap<ColumnKey, ColumnId>,
    ceiling_heights: Vec<f64>,
}

impl ColumnMap {
    pub fn iter_rows(&self) -> std::slice::ChunksExact<'_, ColumnId> {
        self.column_ids.chunks_exact(self.width)
    }

    /// Replaces the map's contents with the columns of `chunk`.
    pub fn fill_from_chunk(
        &mut self,
        column_builder: &ColumnBuilder,
        chunk: &Chunk,
    ) -> Result<(), Cancelled> {
        let context = column_builder.context;
        (self.min_tile, self.max_tile) = (chunk.corner_tiles[0] - 1, chunk.corner_tiles[1] + 1);
        let size = self.max_tile - self.min_tile + 1;
        self.width = size.x as usize;
        self.column_ids.clear();
        self.column_ids.resize(size.element_product() as usize, OUTSIDE_CHUNK);
        self.id_by_key.clear();
        self.columns.clear();
        self.columns.push(TileColumn::VOID);
        match context.heights {
            Some(heights) => self.fill_with_heights(column_builder, heights),
            None => self.fill_flat(column_builder),
        }?;
        context.shafts.iter().for_each(|shaft| self.apply_shaft(column_builder, shaft));
        if !context.overridden_roles.is_empty() {
            self.assign_material_roles(context);
        }
        Ok(())
    }

    fn get_index(&self, tile: IVec2) -> usize {
        (tile.y - self.min_tile.y) as usize * self.width + (tile.x - self.min_tile.x) as usize
    }

    fn assign_material_roles(&mut self, context: &MeshContext) {
        for tile in iter_tiles_between(self.min_tile + 1, self.max_tile - 1) {
            let material_role = context.get_role_at(tile);
            if material_role.is_some_and(|role| context.overridden_roles.contains(&role)) {
                let index = self.get_index(tile);
                self.column_ids[index] = self.intern_column(TileColumn {
                    material_role,
                    ..self.columns[self.column_ids[index] as usize]
                });
            }
        }
    }

    /// Replaces the columns in `shaft` with walls that have an opening, and raises the tops of the adjacent
    /// tiles to the shaft's top.
    fn apply_shaft(&mut self, column_builder: &ColumnBuilder, shaft: &Shaft) {
        let [overlap_min, overlap_max] =
            [(shaft.tiles[0] - 1).max(self.min_tile + 1), (shaft.tiles[1] + 1).min(self.max_tile - 1)];
        if overlap_min.cmpgt(overlap_max).any() {
            return;
        }
        let top = column_builder.compute_shaft_top(shaft);
        for tile in iter_tiles_between(overlap_min, overlap_max) {
            let index = self.get_index(tile);
            let mut column = self.columns[self.column_ids[index] as usize];
            if shaft.contains_tile(tile, 0) {
                let opening = if shaft.is_ascending { ShaftOpening::Top } else { ShaftOpening::Underside };
                column = TileColumn { opening, ..TileColumn::new_wall(column.underside, top) };
            } else if column.top.is_finite() {
                column.top = column.top.max(top);
            }
            if tile == shaft.entrance_tile {
                column.opening = ShaftOpening::Entrance;
            }
            self.column_ids[index] = self.intern_column(column);
        }
    }

    /// Fills the map for a storey with no heights, where a column depends only on the tile's kind.
    fn fill_flat(&mut self, column_builder: &ColumnBuilder) -> Result<(), Cancelled> {
        let (grid, min_tile, max_tile) = (&*column_builder.context.grid, self.min_tile, self.max_tile);
        let [wall_id, floor_id, void_id] = [TileKind::Wall, TileKind::Floor, TileKind::Void]
            .map(|tile| self.intern_column(column_builder.build_flat_column(tile)));
        for (y, row) in (min_tile.y + 1..max_tile.y).zip(self.column_ids.chunks_exact_mut(self.width).skip(1))
        {
            let row = &mut row[1..self.width - 1];
            row.fill(void_id);
            if (0..grid.row_count() as i32).contains(&y) {
                // The first chunk starts one tile outside the grid.
                let (skip_count, first_x) =
                    (usize::from(min_tile.x + 1 < 0), (min_tile.x + 1).max(0) as usize);
                for (id, tile) in row[skip_count..].iter_mut().zip(grid.iter_row_from(first_x, y as usize)) {
                    // Selecting instead of indexing a table lets the loop vectorize.
                    let non_void_id = if tile == TileKind::Floor { floor_id } else { wall_id };
                    *id = if tile == TileKind::Void { void_id } else { non_void_id };
                }
            }
            column_builder.context.progress.check_cancelled()?;
        }
        Ok(())
    }

    fn fill_with_heights(
        &mut self,
        column_builder: &ColumnBuilder,
        heights: &HeightMap,
    ) -> Result<(), Cancelled> {
        let (context, min_tile, max_tile) = (column_builder.context, self.min_tile, self.max_tile);
        self.ceiling_heights.clear();
        for y in min_tile.y..=max_tile.y {
            let compute_ceiling = |tile| {
                if context.get_tile(tile) == TileKind::Void {
                    f64::MIN
                } else {
                    column_builder.compute_ceiling_height(tile)
                }
            };
            self.ceiling_heights.extend((min_tile.x..=max_tile.x).map(|x| compute_ceiling(IVec2::new(x, y))));
            context.progress.check_cancelled()?;
        }
        for y in min_tile.y + 1..max_tile.y {
            for tile in (min_tile.x + 1..max_tile.x).map(|x| IVec2::new(x, y)) {
                let column = column_builder.build_column_at(heights, tile, |neighbor| {
                    self.ceiling_heights[self.get_index(neighbor)]
                });
                let index = self.get_index(tile);
                self.column_ids[index] = self.intern_column(column);
            }
            context.progress.check_cancelled()?;
        }
        Ok(())
    }

    /// Returns the ID of `column`, adding the column if it is new.
    fn intern_column(&mut self, column: TileColumn) -> ColumnId {
        let key = (
            [column.underside, column.ceiling, column.top].map(f32::to_bits),
            column.floor.to_key(),
            column.opening,
            column.material_role,
        );
        *self.id_by_key.entry(key).or_insert_with(|| {
            self.columns.push(column);
            self.columns.len() as ColumnId - 1
        })
    }
}
