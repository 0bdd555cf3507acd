//! The tool preview under the pointer, and the label that describes the hovered cell.

use anahori::Layout;
use eframe::egui::{Align2, Color32, FontId, Painter, Pos2, StrokeKind, vec2};

use super::input::DragState;
use super::shapes;
use super::state::MapViewState;
use super::tools::{Tool, ToolSettings};
use super::viewport::Viewport;
use super::walls::WallTile;
use crate::ui::theme::{ACCENT_COLOR, LOCKED_AREA_COLOR};

/// Highlights the cells or wall that a click at `pointer` would edit, or the rectangle being dragged.
pub(super) fn paint_tool_preview(
    painter: &Painter,
    (viewport, tool_settings, drag): (&Viewport, &ToolSettings, Option<&DragState>),
    state: &MapViewState,
    layout: &Layout,
    pointer: Pos2,
) {
    let (coords, wall) =
        (viewport.screen_to_coords(pointer), WallTile::pick(viewport, state, pointer, tool_settings));
    let color = match tool_settings.tool {
        Tool::LockArea => LOCKED_AREA_COLOR,
        tool if tool.is_painting_tool() => tool_settings.edit_mode.get_color(),
        _ => ACCENT_COLOR,
    };
    match (drag, wall) {
        (Some(DragState::Marquee(corners)), _) => {
            _ = painter.rect(
                viewport.project_cell_rect(*corners),
                0,
                color.gamma_multiply(0.25),
                (2.0, color),
                StrokeKind::Inside,
            )
        }
        _ if matches!(tool_settings.tool, Tool::Select | Tool::Area) => {}
        (None, Some(wall)) => {
            _ = painter.rect_filled(viewport.project_tile(wall.to_tile_pos()).expand(1.5), 0, color)
        }
        _ if tool_settings.tool.is_painting_tool() => {
            let brush_size = if tool_settings.tool.has_brush_size() { tool_settings.brush_size } else { 1 };
            for location in shapes::rasterize_disk(coords, brush_size)
                .flat_map(|coords| shapes::list_symmetric_locations(layout, state.storey, coords))
            {
                painter.rect_filled(
                    viewport.project_cell_rect([shapes::to_coords(location.position); 2]),
                    0,
                    color.gamma_multiply(0.6),
                );
            }
        }
        _ => _ = painter.rect_filled(viewport.project_cell_rect([coords; 2]), 0, color.gamma_multiply(0.6)),
    }
}

/// Paints the description of the cell under `pointer` in the bottom left corner of the view.
pub(super) fn paint_hover_label(painter: &Painter, viewport: &Viewport, state: &MapViewState, pointer: Pos2) {
    if let Some(text) = describe_hovered_cell(viewport, state, pointer) {
        let galley = painter.layout_no_wrap(text, FontId::proportional(12.0), Color32::WHITE);
        let label_rect =
            Align2::LEFT_BOTTOM.anchor_size(viewport.rect.left_bottom() + vec2(10.0, -8.0), galley.size());
        painter.rect_filled(label_rect.expand(4.0), 4, Color32::from_black_alpha(200));
        painter.galley(label_rect.min, galley, Color32::WHITE);
    }
}

/// Returns the coordinates and contents of the cell under `pointer`, or `None` if it is outside the grid.
fn describe_hovered_cell(viewport: &Viewport, state: &MapViewState, pointer: Pos2) -> Option<String> {
    let (level, cell) = (&state.map.level, viewport.pick_cell(pointer)?);
    let tile = level.metrics.cell_to_tile(cell);
    let mut text = format!("Cell {cell}   Tile [{}, {}]", tile.x, tile.y);
    let (storey, location) = (level.storey(state.storey), state.to_location(cell));
    if level.find_stairwell_at(location).is_some() {
        text += "   Stairwell";
    } else if let Some(heights) = storey.heights.as_ref().filter(|_| storey.grid.is_floor_cell(cell)) {
        text += &format!("   Height {:.2} m", heights.get_floor_height(tile));
    }
    text.extend(
        state
            .map
            .distances
            .get()
            .and_then(|distances| distances[usize::from(state.storey)].get_distance(&storey.grid, cell))
            .map(|distance| format!("   {distance} from Start")),
    );
    text.extend(
        level
            .markers
            .iter()
            .filter(|marker| marker.location() == location)
            .map(|marker| format!("   {}", marker.kind)),
    );
    if let Some(room) = state.map.find_room(location).map(|room| &storey.regions()[room]) {
        text += &format!(
            "   {}",
            [level.get_role_name(room), Some(room.kind.name())]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join(" ")
        );
    }
    Some(text)
}
