//! The map view's selection, and the commands that apply to it.

use std::sync::Arc;

use anahori::level::{Marker, MarkerSource, Provenance};
use anahori::{CellLocation, Layout, Level};
use eframe::egui::{Color32, Painter, Shape, StrokeKind};

use super::area::FloatingSelection;
use super::shapes::to_coords;
use super::state::MapViewState;
use super::viewport::Viewport;
use super::{handles, rooms, stairwells};
use crate::commands::Command;
use crate::jobs::MapData;
use crate::ui::theme::ACCENT_COLOR;

#[derive(Default)]
pub enum Selection {
    #[default]
    Empty,
    /// A marker, identified by its set name and provenance.
    Marker(String, Provenance),
    /// A room, identified by any of its cells.
    Room(CellLocation),
    /// A stairwell, identified by its lowest cell.
    Stairwell(CellLocation),
    Area(Box<FloatingSelection>),
}

impl Selection {
    /// Returns the selected marker in `level`, or `None` if no marker is selected or it no longer exists.
    pub fn find_marker<'a>(&self, level: &'a Level) -> Option<&'a Marker> {
        let Self::Marker(kind, provenance) = self else { return None };
        level.markers.iter().find(|marker| (&marker.kind, &marker.provenance) == (kind, provenance))
    }

    /// Clears the selection if its target no longer exists in the displayed level.
    pub(super) fn clear_if_stale(&mut self, state: &MapViewState, layout: &Layout) {
        let map = state.map;
        let is_stale = match &*self {
            Self::Area(floating_selection) => !floating_selection.is_valid(map, &layout.post_edits),
            Self::Room(location) => map.find_room(*location).is_none(),
            Self::Marker(..) => state.is_up_to_date && self.find_marker(&map.level).is_none(),
            Self::Stairwell(base) => {
                state.is_up_to_date && stairwells::find_by_base(&map.level, *base).is_none()
            }
            Self::Empty => false,
        };
        if is_stale {
            *self = Self::Empty;
        }
    }

    /// Returns whether `command` (`Rotate`, `Flip`, `Duplicate` or `Delete`) applies to this selection.
    pub fn supports_command(&self, command: Command, level: &Level) -> bool {
        match (self, self.find_marker(level)) {
            (Self::Area(_), _) => true,
            (Self::Stairwell(_), _) => command == Command::Rotate,
            // A key cannot be deleted, because its lock would be unsolvable.
            (_, Some(marker)) if command == Command::Delete => !matches!(marker.source, MarkerSource::Key(_)),
            (_, marker) => command == Command::Rotate && marker.is_some(),
        }
    }

    /// Executes `command`, for which `supports_command` must be true.
    pub fn execute_command(&mut self, command: Command, layout: &mut Layout, map: &Arc<MapData>) {
        let (marker, post_edits) = (self.find_marker(&map.level), &mut layout.post_edits);
        match (&mut *self, command, marker) {
            (Self::Area(floating_selection), Command::Rotate, _) => floating_selection.rotate(post_edits),
            (Self::Area(floating_selection), Command::Flip, _) => {
                floating_selection.flip_horizontally(post_edits)
            }
            (Self::Area(floating_selection), Command::Duplicate, _) => {
                floating_selection.duplicate(map, post_edits)
            }
            (Self::Area(floating_selection), ..) => floating_selection.delete(post_edits),
            (Self::Stairwell(base), ..) => stairwells::rotate_stairwell(layout, &map.level, *base, 1),
            (_, Command::Rotate, Some(marker)) => {
                let (marker_edit, step_degrees) = (
                    post_edits.get_or_insert_marker_edit(marker),
                    if marker.wall.is_some() { 90 } else { 45 },
                );
                marker_edit.angle = Some(
                    (marker_edit.angle.unwrap_or(marker.yaw_degrees) / step_degrees + 1) * step_degrees % 360,
                );
            }
            (_, _, Some(marker)) => post_edits.remove_marker(marker),
            _ => {}
        }
        if command == Command::Delete {
            *self = Self::Empty;
        }
    }

    pub(super) fn paint(&self, painter: &Painter, viewport: &Viewport, state: &MapViewState) {
        let level = &state.map.level;
        match self {
            Self::Empty => {}
            Self::Marker(..) => {
                if let Some(marker) = self.find_marker(level) {
                    let (center, radius) = (
                        handles::project_marker(viewport, level, marker),
                        (viewport.get_cell_size() * 0.6).max(9.0),
                    );
                    painter.circle_stroke(center, radius, (2.0, ACCENT_COLOR));
                    let forward =
                        eframe::egui::Vec2::angled((f32::from(marker.yaw_degrees) - 90.0).to_radians());
                    let corners = [
                        forward * (radius + 8.0),
                        forward * radius + forward.rot90() * 5.0,
                        forward * radius - forward.rot90() * 5.0,
                    ];
                    painter.add(Shape::convex_polygon(
                        corners.map(|corner| center + corner).into(),
                        ACCENT_COLOR,
                        (1.0, Color32::WHITE),
                    ));
                }
            }
            Self::Room(location) => {
                if let Some(room) = state.map.find_room(*location) {
                    rooms::paint_room_outline(painter, viewport, state, room);
                }
            }
            Self::Stairwell(base) => {
                // If no stairwell was generated at `base`, outline only that cell.
                let stairwell = stairwells::find_by_base(level, *base);
                let screen_rect = stairwell
                    .map_or(viewport.project_cell_rect([to_coords(base.position); 2]), |stairwell| {
                        stairwells::project_bounds(viewport, stairwell)
                    });
                painter.rect_stroke(screen_rect, 2, (2.5, ACCENT_COLOR), StrokeKind::Outside);
            }
            Self::Area(floating_selection) => {
                let screen_rect = viewport.project_cell_rect(floating_selection.get_bounds());
                painter.rect_stroke(screen_rect.expand(2.0), 0, (1.0, Color32::WHITE), StrokeKind::Outside);
                painter.rect(
                    screen_rect,
                    0,
                    ACCENT_COLOR.gamma_multiply(0.12),
                    (2.0, ACCENT_COLOR),
                    StrokeKind::Outside,
                );
            }
        }
    }
}
