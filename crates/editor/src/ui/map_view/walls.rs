//! Picks and toggles single wall tiles: walls between adjacent cells, and the level's outer wall.

use anahori::level::{Grid, GridMetrics, TileKind};
use anahori::{CellLocation, CellPos, Direction, Layout, TileLocation, TilePos};
use eframe::egui::Pos2;
use glam::IVec2;

use super::shapes::{list_symmetric_positions, to_cell_pos};
use super::state::MapViewState;
use super::tools::{BrushMode, EditMode, Tool, ToolSettings};
use super::viewport::Viewport;
use crate::jobs::MapData;

#[derive(Clone, Copy)]
pub(super) struct WallTile {
    storey: u8,
    tile: IVec2,
}

impl WallTile {
    /// Returns the wall that a click at `pointer` would toggle with the active tool.
    pub fn pick(
        viewport: &Viewport,
        state: &MapViewState,
        pointer: Pos2,
        tool_settings: &ToolSettings,
    ) -> Option<Self> {
        let can_toggle = tool_settings.tool == Tool::Brush
            && matches!(tool_settings.brush_mode, BrushMode::Floor | BrushMode::Wall | BrushMode::Erase);
        let wall =
            Self { storey: state.storey, tile: viewport.pick_wall_tile(pointer).filter(|_| can_toggle)? };
        let is_between_cells = viewport.metrics.pitch == 2
            && wall.list_adjacent_cells(state.get_grid(), &viewport.metrics).len() == 2;
        (is_between_cells || wall.is_outer_wall(state.get_grid(), &viewport.metrics)).then_some(wall)
    }

    pub fn to_tile_pos(self) -> TilePos {
        TilePos::new(self.tile.x as usize, self.tile.y as usize)
    }

    /// Returns the cells adjacent to this wall that are inside the level's shape.
    fn list_adjacent_cells(self, grid: &Grid, metrics: &GridMetrics) -> Vec<CellPos> {
        let neighbor_tiles = Direction::ALL.map(|direction| self.tile + IVec2::from(direction.to_offset()));
        neighbor_tiles.into_iter().filter_map(|tile| find_interior_cell(grid, metrics, tile)).collect()
    }

    /// Returns whether this wall is between a `TileKind::Void` tile and a cell inside the level's shape.
    fn is_outer_wall(self, grid: &Grid, metrics: &GridMetrics) -> bool {
        Direction::ALL.map(|direction| IVec2::from(direction.to_offset())).into_iter().any(|inward_step| {
            let outer_tile = self.tile - inward_step;
            grid.get_tile(outer_tile.x, outer_tile.y) == TileKind::Void
                && find_interior_cell(grid, metrics, self.tile + inward_step).is_some()
        })
    }

    /// Opens or closes this wall and its counterparts under the storey's symmetry. With `BrushMode::Erase`,
    /// removes their manual edits instead.
    pub fn toggle(self, layout: &mut Layout, map: &MapData, tool_settings: &ToolSettings) {
        let (grid, metrics) = (&map.level.storey(self.storey).grid, &map.level.metrics);
        let should_open = (tool_settings.brush_mode != BrushMode::Erase)
            .then_some(grid.get_tile(self.tile.x, self.tile.y) != TileKind::Floor);
        for tile in list_symmetric_positions(
            layout.compute_storey_symmetry(self.storey),
            metrics.tile_counts,
            self.to_tile_pos(),
        ) {
            let wall = Self { tile: IVec2::new(tile.x as i32, tile.y as i32), ..self };
            let (location, is_outer) =
                (TileLocation::new(self.storey, tile), wall.is_outer_wall(grid, metrics));
            let adjacent_cells: Vec<_> = wall
                .list_adjacent_cells(grid, metrics)
                .into_iter()
                .map(|cell| CellLocation::new(self.storey, cell))
                .collect();
            // Opening a wall also carves the adjacent cells that are not floor.
            let cells_to_carve = adjacent_cells.iter().copied().filter(|adjacent_cell| {
                should_open == Some(true) && !grid.is_floor_cell(adjacent_cell.position)
            });

            // A generation constraint cannot close an outer doorway that the route opened, so use a post-edit
            // for that.
            let is_guide = tool_settings.edit_mode == EditMode::Guide
                && (!is_outer
                    || should_open != Some(false)
                    || layout.constraints.doorways.contains(&location));
            if !is_guide {
                let was_open = map.base_level.storey(self.storey).grid.get_tile(wall.tile.x, wall.tile.y)
                    == TileKind::Floor;
                let post_edits = &mut layout.post_edits;
                let is_reverted = should_open == Some(was_open)
                    && post_edits.walls.get(location).is_some()
                    && adjacent_cells
                        .iter()
                        .all(|&adjacent_cell| post_edits.cells.get(adjacent_cell).is_none());
                post_edits.walls.set(location, should_open.filter(|_| !is_reverted));
                cells_to_carve.for_each(|adjacent_cell| post_edits.cells.set(adjacent_cell, Some(true)));
                continue;
            }
            layout.post_edits.walls.set(location, None);
            cells_to_carve.for_each(|adjacent_cell| layout.constraints.cells.set(adjacent_cell, Some(true)));
            if is_outer {
                layout.constraints.doorways.retain(|&doorway| doorway != location);
                layout.constraints.doorways.extend((should_open == Some(true)).then_some(location));
            } else {
                layout.constraints.walls.set(location, should_open);
            }
        }
    }
}

/// Returns the cell at `tile`, or `None` if `tile` is not a cell tile or is outside the level's shape.
fn find_interior_cell(grid: &Grid, metrics: &GridMetrics, tile: IVec2) -> Option<CellPos> {
    let (offset, pitch) = (tile - 1, metrics.pitch as i32);
    let cell = to_cell_pos(offset / pitch);
    (offset.min_element() >= 0 && offset % pitch == IVec2::ZERO && grid.is_inside(cell)).then_some(cell)
}
