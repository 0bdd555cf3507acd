use anahori::{CellLocation, Layout};
use eframe::egui::{Button, CursorIcon, Painter, PointerButton, Response, Ui};

use super::input::{DragState, MapInputHandler};
use super::selection::Selection;
use super::state::MapViewState;
use super::texture::MapTexture;
use super::tools::{Tool, ToolSettings};
use super::viewport::Viewport;
use super::{annotations, cursor, handles, rooms, stairwells};
use crate::commands::Command;
use crate::document::Overlay;
use crate::ui::gestures::{self, Gestures};
use crate::ui::request::Request;

/// The 2D map widget and the state that it keeps between frames.
#[derive(Default)]
pub struct MapView {
    pub tool_settings: ToolSettings,
    /// The index of the storey that is displayed and edited.
    pub storey: u8,
    pub selection: Selection,
    pub viewport: Viewport,
    texture: MapTexture,
    drag: Option<DragState>,
    /// The cell where the context menu was opened.
    context_menu_location: Option<CellLocation>,
}

impl MapView {
    pub fn frame_all(&mut self) {
        self.viewport.frame_all();
    }

    pub fn set_storey(&mut self, storey: u8) {
        (self.storey, self.selection) = (storey, Selection::Empty);
    }

    /// Selects the edit mode, tool or brush mode of `command`. Changing the tool clears the selection.
    pub fn apply_tool_command(&mut self, command: Command) {
        let previous_tool = self.tool_settings.tool;
        self.tool_settings.apply_command(command);
        if self.tool_settings.tool != previous_tool {
            self.selection = Selection::Empty;
        }
    }

    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub fn show(&mut self, ui: &mut Ui, state: &MapViewState, layout: &mut Layout) -> Vec<Request> {
        let response = gestures::allocate_view(ui, "Plan view");
        self.viewport.update_bounds(response.rect, state.get_metrics());
        self.handle_pan_and_zoom(&response);
        if self.drag.is_none() {
            self.selection.clear_if_stale(state, layout);
        }
        let mut requests = Vec::new();
        // A newly added storey cannot be edited until the level has been rebuilt with it.
        if (state.playback_frame.is_none() && state.storey == self.storey) || self.drag.is_some() {
            let Self { tool_settings, selection, viewport, drag, .. } = self;
            let notifications = MapInputHandler { tool_settings, viewport, state, selection, drag, layout }
                .handle_events(&response);
            requests.extend(notifications.into_iter().map(Request::Notify));
        }

        let painter = ui.painter_at(response.rect);
        painter.rect_filled(response.rect, 0, ui.visuals().extreme_bg_color);
        self.paint(&painter, state, layout);
        if let Some(pointer) = response.hover_pos() {
            if state.playback_frame.is_none() {
                cursor::paint_tool_preview(
                    &painter,
                    (&self.viewport, &self.tool_settings, self.drag.as_ref()),
                    state,
                    layout,
                    pointer,
                );
                cursor::paint_hover_label(&painter, &self.viewport, state, pointer);
            }
            let is_over_handle = || {
                handles::pick_handle(&self.viewport, state, pointer).is_some()
                    || stairwells::pick_stairwell(&self.viewport, state, pointer).is_some()
            };
            let is_over_selection = matches!(&self.selection, Selection::Area(area) if area.contains(self.viewport.screen_to_coords(pointer)));
            ui.ctx().set_cursor_icon(match self.tool_settings.tool {
                Tool::Select if self.drag.is_some() => CursorIcon::Grabbing,
                Tool::Select if is_over_handle() => CursorIcon::Grab,
                Tool::Select => CursorIcon::Default,
                Tool::Area if is_over_selection => CursorIcon::Move,
                _ => CursorIcon::Crosshair,
            });
        }
        requests.extend(self.show_context_menu(&response, state).map(Request::WalkFrom));
        requests
    }

    fn paint(&mut self, painter: &Painter, state: &MapViewState, layout: &Layout) {
        let viewport = &self.viewport;
        self.texture.paint(painter, viewport, state, layout);
        if let Some(frame) = state.playback_frame {
            return annotations::paint_carver_positions(painter, viewport, frame);
        }
        rooms::paint_doors(painter, viewport, state);
        annotations::paint_annotations(painter, viewport, state);
        stairwells::paint_stairwell_labels(painter, viewport, state);
        self.selection.paint(painter, viewport, state);
        if state.overlay == Overlay::Rooms {
            rooms::paint_room_labels(painter, viewport, state);
        }
    }

    fn handle_pan_and_zoom(&mut self, response: &Response) {
        let gestures = Gestures::from_response(response);
        let is_panning = response.dragged()
            && (!response.dragged_by(PointerButton::Primary)
                || matches!(self.drag, Some(DragState::Pan) | None));
        let pan_delta = if is_panning { response.drag_delta() } else { Default::default() };
        self.viewport.pan_and_zoom(
            gestures.pan_delta + pan_delta,
            gestures.zoom_factor,
            response.hover_pos(),
        );
    }

    /// Shows the context menu. Returns the floor cell to start walking from, if that item was clicked.
    fn show_context_menu(&mut self, response: &Response, state: &MapViewState) -> Option<CellLocation> {
        if response.secondary_clicked() {
            self.context_menu_location = response
                .interact_pointer_pos()
                .and_then(|pointer| self.viewport.pick_cell(pointer))
                .map(|cell| state.to_location(cell));
        }
        let (floor_location, mut walk_start) = (
            self.context_menu_location.filter(|location| {
                location.storey == state.storey && state.get_grid().is_floor_cell(location.position)
            }),
            None,
        );
        response.context_menu(|ui| {
            if ui
                .add_enabled(floor_location.is_some(), Button::new("Walk From Here"))
                .on_disabled_hover_text("Right-click on floor")
                .clicked()
            {
                walk_start = floor_location;
            }
        });
        walk_start
    }
}
