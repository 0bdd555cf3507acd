use std::sync::Arc;

use anahori::{CellLocation, Layout};
use eframe::egui::Pos2;
use glam::IVec2;

use super::state::MapViewState;
use super::tools::{BrushMode, EditMode, Tool, ToolSettings};
use super::viewport::Viewport;
use super::walls::WallTile;
use super::{area, shapes};
use crate::jobs::MapData;

/// The pointer distance from the press position, in points, beyond which a click becomes a drag.
const DRAG_THRESHOLD: f32 = 4.0;

/// One press, drag and release of a painting tool. Edits are applied during the drag, so both views update
/// live.
pub(super) struct BrushStroke {
    /// The layout at the start of the stroke. It is restored before a line, rectangle or ellipse is redrawn.
    original_layout: Layout,
    /// The level at the start of the stroke. Height edits are relative to it, so one stroke raises or lowers
    /// a cell only once.
    map: Arc<MapData>,
    storey: u8,
    start_coords: IVec2,
    end_coords: IVec2,
    press_position: Pos2,
    /// The wall to toggle on release, or `None` if there is none or the click has become a drag.
    wall: Option<WallTile>,
}

impl BrushStroke {
    pub fn begin(
        viewport: &Viewport,
        pointer: Pos2,
        tool_settings: &ToolSettings,
        state: &MapViewState,
        layout: &mut Layout,
    ) -> Self {
        let (coords, wall) =
            (viewport.screen_to_coords(pointer), WallTile::pick(viewport, state, pointer, tool_settings));
        let mut stroke = Self {
            original_layout: layout.clone(),
            map: state.map.clone(),
            storey: state.storey,
            start_coords: coords,
            end_coords: coords,
            press_position: pointer,
            wall,
        };
        match (tool_settings.tool, viewport.pick_cell(pointer)) {
            (Tool::Fill, Some(cell)) => stroke.paint_cells(
                layout,
                tool_settings,
                shapes::flood_fill(state.get_grid(), viewport.get_grid_size(), cell).into_iter(),
            ),
            _ if wall.is_none() => stroke.extend_to(viewport, coords, tool_settings, layout),
            _ => {}
        }
        stroke
    }

    pub fn extend(
        &mut self,
        viewport: &Viewport,
        pointer: Pos2,
        tool_settings: &ToolSettings,
        layout: &mut Layout,
    ) {
        let has_drag_started =
            self.wall.take_if(|_| pointer.distance(self.press_position) > DRAG_THRESHOLD).is_some();
        let coords = viewport.screen_to_coords(pointer);
        if self.wall.is_none() && (has_drag_started || coords != self.end_coords) {
            self.extend_to(viewport, coords, tool_settings, layout);
        }
    }

    pub fn finish(self, tool_settings: &ToolSettings, layout: &mut Layout) {
        if let Some(wall) = self.wall {
            wall.toggle(layout, &self.map, tool_settings);
        }
    }

    /// Moves the end of the stroke to `coords` and applies the tool's shape.
    fn extend_to(
        &mut self,
        viewport: &Viewport,
        coords: IVec2,
        tool_settings: &ToolSettings,
        layout: &mut Layout,
    ) {
        let (start, previous_end) = (self.start_coords, std::mem::replace(&mut self.end_coords, coords));
        if matches!(tool_settings.tool, Tool::Line | Tool::Rectangle | Tool::Ellipse) {
            layout.clone_from(&self.original_layout);
        }
        let rasterize_thick_line = |line_start| {
            shapes::rasterize_line(line_start, coords)
                .flat_map(|center| shapes::rasterize_disk(center, tool_settings.brush_size))
        };
        let locations = area::clip_to_grid([start, coords], viewport.get_grid_size(), self.storey)
            .into_iter()
            .flat_map(|area| area.iter_locations());
        let rectangle_cells = locations.map(|location| shapes::to_coords(location.position));
        match tool_settings.tool {
            Tool::Brush => self.paint_cells(layout, tool_settings, rasterize_thick_line(previous_end)),
            Tool::Line => self.paint_cells(layout, tool_settings, rasterize_thick_line(start)),
            Tool::Rectangle => self.paint_cells(layout, tool_settings, rectangle_cells),
            Tool::Ellipse => self.paint_cells(
                layout,
                tool_settings,
                rectangle_cells.filter(|&cell_coords| shapes::is_in_ellipse(start, coords, cell_coords)),
            ),
            _ => {}
        }
    }

    /// Applies `tool_settings.brush_mode` to `cells` and to their counterparts under the storey's symmetry.
    fn paint_cells(
        &self,
        layout: &mut Layout,
        tool_settings: &ToolSettings,
        cells: impl Iterator<Item = IVec2>,
    ) {
        for location in cells
            .flat_map(|coords| shapes::list_symmetric_locations(&self.original_layout, self.storey, coords))
        {
            match (tool_settings.edit_mode, tool_settings.brush_mode) {
                (EditMode::Guide, _) => self.paint_guide(layout, tool_settings, location),
                (EditMode::PostEdit, BrushMode::Erase) => {
                    layout.post_edits.erase_cell(location, &self.map.level)
                }
                (EditMode::PostEdit, brush_mode) => layout.post_edits.set_cell(
                    location,
                    Some(brush_mode == BrushMode::Floor),
                    &self.map.level,
                ),
            }
        }
    }

    /// Applies `tool_settings.brush_mode` to `location` by editing the generation constraints of `layout`.
    fn paint_guide(&self, layout: &mut Layout, tool_settings: &ToolSettings, location: CellLocation) {
        let (constraints, brush_mode, terrace_height) =
            (&mut layout.constraints, tool_settings.brush_mode, layout.height.terrace);
        match brush_mode {
            BrushMode::Floor | BrushMode::Wall => {
                constraints.set_cell(location, Some(brush_mode == BrushMode::Floor))
            }
            BrushMode::Room => {
                constraints.set_cell(location, None);
                constraints.rooms.set(location, Some(true));
            }
            BrushMode::Inside => return constraints.shape.set(location, Some(true)),
            BrushMode::Outside | BrushMode::Erase => {
                constraints.set_cell(location, None);
                constraints.rooms.set(location, None);
                constraints.heights.set(location, None);
                constraints.shape.set(location, (brush_mode == BrushMode::Outside).then_some(false));
            }
            _ if !self.map.level.storey(self.storey).grid.is_floor_cell(location.position) => return,
            BrushMode::Raise => {
                return constraints
                    .heights
                    .set(location, Some(self.get_original_height(location) + terrace_height));
            }
            BrushMode::Lower => {
                return constraints
                    .heights
                    .set(location, Some(self.get_original_height(location) - terrace_height));
            }
            BrushMode::Height => return constraints.heights.set(location, Some(tool_settings.height)),
        }
        // The latest edit takes precedence, so remove the lock and post-edit that would override it.
        layout.locked_areas.unlock_cell(location);
        if brush_mode != BrushMode::Erase {
            layout.post_edits.set_cell(location, None, &self.map.level);
        }
    }

    /// Returns the floor height in meters at `location` at the start of the stroke. On stairs it returns the
    /// flight's base height, so that painting flattens them.
    fn get_original_height(&self, location: CellLocation) -> f64 {
        let (level, tile) = (&self.map.level, self.map.level.metrics.cell_to_tile(location.position));
        let built_height = level.storey(location.storey).heights.as_ref().map_or(0.0, |heights| {
            heights
                .get_flight(tile)
                .map_or_else(|| heights.get_floor_height(tile), |flight| flight.heights[0])
        });
        // Prefer a painted height that the level has not been rebuilt with yet.
        let painted_height = self.original_layout.constraints.heights.get(location);
        painted_height
            .filter(|_| painted_height != self.map.layout.constraints.heights.get(location))
            .unwrap_or(built_height)
    }
}
