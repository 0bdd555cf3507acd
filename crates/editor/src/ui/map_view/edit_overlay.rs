//! Per-tile queries of the manual edits: guides, locked areas and post-edits.

use anahori::config::MaskLayer;
use anahori::level::{Grid, TileKind};
use anahori::{CellLocation, CellPos, Layout, TileLocation, TilePos};
use eframe::egui::Color32;

use super::state::MapViewState;
use crate::ui::theme::{GUIDE_COLOR, LOCKED_AREA_COLOR, TOUCHUP_COLOR};

pub(super) struct EditOverlay<'a> {
    layout: &'a Layout,
    state: &'a MapViewState<'a>,
    /// The storey's grid with post-edits applied.
    grid: &'a Grid,
    /// The storey's grid before post-edits.
    base_grid: &'a Grid,
    /// Whether `layout` has edits that the displayed level was not built with.
    has_pending_edits: bool,
}

impl<'a> EditOverlay<'a> {
    /// Returns `None` if `layout` has no manual edits.
    pub fn new(layout: &'a Layout, state: &'a MapViewState) -> Option<Self> {
        let built_layout = &state.map.layout;
        let has_pending_edits =
            layout.constraints != built_layout.constraints || layout.post_edits != built_layout.post_edits;
        let is_unedited =
            layout.constraints.is_empty() && layout.locked_areas.is_empty() && layout.post_edits.is_empty();
        let (grid, base_grid) = (state.get_grid(), &state.map.base_level.storey(state.storey).grid);
        (!is_unedited).then_some(Self { layout, state, grid, base_grid, has_pending_edits })
    }

    /// Returns the two cells that the tile at `[x, y]` separates, or the same cell twice if the tile is
    /// itself a cell. The results may be outside the grid.
    fn get_adjacent_cells(&self, [x, y]: [i32; 2]) -> [CellLocation; 2] {
        let shift = self.state.map.level.metrics.pitch as i32 - 1;
        [1, 1 - shift].map(|offset| {
            self.state
                .to_location(CellPos::new(((x - offset) >> shift) as u32, ((y - offset) >> shift) as u32))
        })
    }

    /// Returns the kind that `tile` will have after the level is rebuilt with the edits in `self.layout`.
    /// Returns `None` if no pending edit affects it. Used to preview a brush stroke.
    #[inline]
    pub fn predict_tile_kind(&self, tile: [i32; 2]) -> Option<TileKind> {
        let (Layout { constraints, post_edits, .. }, built_layout) = (self.layout, &self.state.map.layout);
        let [cell, other_cell] = self.get_adjacent_cells(tile);
        if !self.has_pending_edits || cell != other_cell {
            return None;
        }
        if constraints.shape.get(cell) == Some(false) && self.grid.is_inside(cell.position) {
            return Some(TileKind::Void);
        }
        let pending_post_edit = post_edits
            .cells
            .get(cell)
            .filter(|&is_floor| built_layout.post_edits.cells.get(cell) != Some(is_floor));
        let get_pending_guide = || {
            constraints
                .get_cell(cell)
                .filter(|&is_floor| built_layout.constraints.get_cell(cell) != Some(is_floor))
        };
        pending_post_edit
            .or_else(get_pending_guide)
            .map(|is_floor| if is_floor { TileKind::Floor } else { TileKind::Wall })
    }

    /// Returns the hatch color for the kind of edit on `tile`, or transparent if it is unedited.
    #[inline]
    pub fn get_hatch_color(&self, tile @ [x, y]: [i32; 2]) -> Color32 {
        let (Layout { constraints, locked_areas, post_edits, .. }, adjacent_cells) =
            (self.layout, self.get_adjacent_cells(tile));
        let tile_location = TileLocation::new(self.state.storey, TilePos::new(x as usize, y as usize));
        let is_in_layer =
            |layer: &MaskLayer| adjacent_cells.iter().all(|&location| layer.get(location).is_some());
        // Detect tunnels carved automatically to reconnect the level after post-edits. No edit layer records
        // them.
        let is_newly_carved = (self.grid.get_tile(x, y) == TileKind::Floor)
            & (self.base_grid.get_tile(x, y) != TileKind::Floor);
        if is_in_layer(&post_edits.cells) || post_edits.walls.get(tile_location).is_some() || is_newly_carved
        {
            TOUCHUP_COLOR
        } else if is_in_layer(&locked_areas.cells) {
            LOCKED_AREA_COLOR
        } else if is_in_layer(&constraints.cells)
            || is_in_layer(&constraints.rooms)
            || constraints.walls.get(tile_location).is_some()
            || constraints.heights.get(adjacent_cells[0]).is_some()
        {
            GUIDE_COLOR
        } else {
            Color32::TRANSPARENT
        }
    }
}
