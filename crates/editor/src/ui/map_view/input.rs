//! Handles primary pointer button input in the map view.

use anahori::{CellLocation, CellPos, Layout};
use eframe::egui::{Event, Key, PointerButton, Pos2, Response};
use glam::IVec2;

use super::area::{self, FloatingSelection};
use super::handles::{self, DragHandle};
use super::selection::Selection;
use super::shapes::to_coords;
use super::stairwells;
use super::state::MapViewState;
use super::stroke::BrushStroke;
use super::tools::{Tool, ToolSettings};
use super::viewport::Viewport;
use crate::document::Notification;

/// A drag in progress with the primary button.
pub(super) enum DragState {
    Pan,
    /// Moves Start, Goal or a marker. The `IVec2` is the pointer's last valid position, in cells.
    Handle(DragHandle, IVec2),
    /// Moves the selected stairwell. The value is the offset from the pointer to its lowest cell, in cells.
    Stairwell(IVec2),
    /// Moves the selected area. The value is the offset from the pointer to its top left cell, in cells.
    Area(IVec2),
    /// Defines a rectangle to select, lock or save. The value is two opposite corners, in cell coordinates.
    Marquee([IVec2; 2]),
    Paint(Box<BrushStroke>),
}

/// Borrows the state that one frame's pointer events can read or change.
pub(super) struct MapInputHandler<'a> {
    pub tool_settings: &'a ToolSettings,
    pub viewport: &'a Viewport,
    pub state: &'a MapViewState<'a>,
    pub selection: &'a mut Selection,
    pub drag: &'a mut Option<DragState>,
    pub layout: &'a mut Layout,
}

impl MapInputHandler<'_> {
    /// Handles this frame's input events in order, so that a fast stroke includes its intermediate positions.
    pub fn handle_events(mut self, response: &Response) -> Vec<Notification> {
        let has_pointer =
            response.hovered() || response.is_pointer_button_down_on() || response.drag_stopped();
        let mut notifications = Vec::new();
        for event in response.ctx.input(|input| input.events.clone()) {
            match event {
                Event::PointerButton {
                    pos: position,
                    button: PointerButton::Primary,
                    pressed: true,
                    modifiers,
                } if has_pointer && response.rect.contains(position) && !response.ctx.any_popup_open() => {
                    *self.drag = self.handle_press(position, modifiers.command)
                }
                Event::PointerMoved(position) => self.handle_move(position),
                Event::PointerButton {
                    pos: position,
                    button: PointerButton::Primary,
                    pressed: false,
                    ..
                } => notifications.extend(self.handle_release(position, response.clicked())),
                Event::Key { key: Key::Escape, pressed: true, .. } if self.drag.is_none() => {
                    *self.selection = Selection::Empty
                }
                _ => {}
            }
        }
        self.drag.take_if(|_| !response.ctx.input(|input| input.pointer.primary_down()));
        notifications
    }

    /// Returns the cell under `pointer` if Start, Goal or a marker can be placed there.
    fn find_placement_location(&self, pointer: Pos2) -> Option<CellLocation> {
        let location = self.state.to_location(self.viewport.pick_cell(pointer)?);
        handles::can_place_handle(self.layout, &self.state.map.level, location).then_some(location)
    }

    /// Handles a button press and returns the drag that it starts. If `should_copy`, dragging a selected area
    /// moves a copy.
    fn handle_press(&mut self, pointer: Pos2, should_copy: bool) -> Option<DragState> {
        let Self { viewport, state, tool_settings, .. } = *self;
        let coords = viewport.screen_to_coords(pointer);
        if let Selection::Area(floating_selection) = self.selection
            && tool_settings.tool == Tool::Area
            && floating_selection.contains(coords)
        {
            if should_copy && state.is_up_to_date {
                floating_selection.begin_copy(state.map, &self.layout.post_edits);
            }
            return Some(DragState::Area(floating_selection.get_bounds()[0] - coords));
        }

        *self.selection = Selection::Empty;
        match (tool_settings.tool, handles::pick_handle(viewport, state, pointer)) {
            (Tool::Select, Some(handle)) | (Tool::Marker, Some(handle @ DragHandle::Marker(_))) => {
                if let DragHandle::Marker(marker) = &handle {
                    *self.selection = Selection::Marker(marker.kind.clone(), marker.provenance);
                }
                Some(DragState::Handle(handle, coords))
            }
            (Tool::Select, None) => {
                let Some(base) =
                    stairwells::pick_stairwell(viewport, state, pointer).map(stairwells::get_base_location)
                else {
                    return Some(DragState::Pan);
                };
                *self.selection = Selection::Stairwell(base);
                Some(DragState::Stairwell(to_coords(base.position) - coords))
            }
            (Tool::Marker, _) => {
                let location = self.find_placement_location(pointer)?;
                let (kind, provenance) =
                    handles::add_marker(self.layout, &tool_settings.marker_name, location)?;
                *self.selection = Selection::Marker(kind, provenance);
                None
            }
            (Tool::Area | Tool::LockArea | Tool::SaveRoom, _) => Some(DragState::Marquee([coords; 2])),
            _ => Some(DragState::Paint(Box::new(BrushStroke::begin(
                viewport,
                pointer,
                tool_settings,
                state,
                self.layout,
            )))),
        }
    }

    fn handle_move(&mut self, pointer: Pos2) {
        let (level, coords, placement_location) = (
            &self.state.map.level,
            self.viewport.screen_to_coords(pointer),
            self.find_placement_location(pointer),
        );
        match (&mut *self.drag, &mut *self.selection) {
            (Some(DragState::Stairwell(drag_offset)), Selection::Stairwell(base)) => {
                if let Some(target_cell) = self
                    .viewport
                    .find_cell(coords + *drag_offset)
                    .filter(|&target_cell: &CellPos| target_cell != base.position)
                {
                    stairwells::move_stairwell(self.layout, level, *base, target_cell);
                    base.position = target_cell;
                }
            }
            (Some(DragState::Area(drag_offset)), Selection::Area(floating_selection)) => {
                floating_selection.move_to(coords + *drag_offset, &mut self.layout.post_edits)
            }
            (Some(DragState::Marquee(corners)), _) => corners[1] = coords,
            (Some(DragState::Paint(stroke)), _) => {
                stroke.extend(self.viewport, pointer, self.tool_settings, self.layout)
            }
            (Some(DragState::Handle(handle, last_coords)), _) => {
                if let Some(target) = placement_location.filter(|_| coords != *last_coords) {
                    handles::move_handle(self.layout, level, handle, target, self.tool_settings.edit_mode);
                    *last_coords = coords;
                }
            }
            _ => {}
        }
    }

    fn handle_release(&mut self, pointer: Pos2, is_click: bool) -> Option<Notification> {
        let map = self.state.map;
        match self.drag.take()? {
            DragState::Paint(stroke) => stroke.finish(self.tool_settings, self.layout),
            DragState::Pan if is_click => {
                let location = self.state.to_location(self.viewport.pick_cell(pointer)?);
                *self.selection =
                    Selection::Room(Some(location).filter(|&location| map.find_room(location).is_some())?);
            }
            DragState::Marquee(_) if !self.state.is_up_to_date => {
                return Some(Notification::from_error(
                    "The plan is behind the settings, so that was not done: try again once it is built",
                ));
            }
            DragState::Marquee(corners) => {
                let area = area::clip_to_grid(corners, self.viewport.get_grid_size(), self.state.storey)?;
                match self.tool_settings.tool {
                    Tool::LockArea => return Some(area::lock_area(self.layout, map, area)),
                    Tool::SaveRoom => return Some(area::save_room_prefab(self.layout, &map.level, area)),
                    // A click outside the selected area only deselects it.
                    _ if is_click => {}
                    _ => {
                        *self.selection = Selection::Area(Box::new(FloatingSelection::new(
                            map,
                            &self.layout.post_edits,
                            area,
                        )))
                    }
                }
            }
            _ => {}
        }
        None
    }
}
