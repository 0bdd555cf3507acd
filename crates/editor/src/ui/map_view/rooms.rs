//! Paints doors, locks, role names and room outlines over the map's tiles.

use anahori::internal::MapColor;
use anahori::level::{Door, RegionId};
use anahori::{CellPos, Direction};
use eframe::egui::{Align2, Painter, Pos2, Rect, Shape, vec2};

use super::state::MapViewState;
use super::symbols::{MAX_SYMBOL_COUNT, paint_badge, paint_label, to_vec2};
use super::viewport::Viewport;
use crate::ui::theme::{ACCENT_COLOR, to_color32};

/// Returns the screen positions of the endpoints of `door`.
fn project_door(viewport: &Viewport, state: &MapViewState, door: &Door) -> [Pos2; 2] {
    door.compute_endpoints(&state.map.level.metrics).map(|endpoint| viewport.world_to_screen(endpoint))
}

pub(super) fn paint_doors(painter: &Painter, viewport: &Viewport, state: &MapViewState) {
    let level = &state.map.level;
    let is_on_screen =
        |door: &&Door| viewport.rect.intersects(Rect::from_points(&project_door(viewport, state, door)));
    let line_width = (viewport.get_cell_size() * 0.3).clamp(2.5, 9.0);
    for door in level
        .doors
        .iter()
        .filter(|door| door.storey == state.storey)
        .filter(is_on_screen)
        .take(MAX_SYMBOL_COUNT)
    {
        painter.line_segment(
            project_door(viewport, state, door),
            (
                if door.lock.is_some() { 1.6 * line_width } else { line_width },
                to_color32(MapColor::from_door(door)),
            ),
        );
    }
}

/// Paints the lock numbers, key-to-door lines and role names of `Overlay::Rooms`. Call it after painting the
/// route and markers, so that the labels are on top.
pub(super) fn paint_room_labels(painter: &Painter, viewport: &Viewport, state: &MapViewState) {
    let level = &state.map.level;
    for (door, lock_index) in
        level.doors.iter().filter_map(|door| Some((door, door.lock?))).take(MAX_SYMBOL_COUNT)
    {
        let [a, b] = project_door(viewport, state, door);
        let key = &level.markers[level.key_marker_indices[lock_index]];
        match [door.storey, key.storey].map(|storey| storey == state.storey) {
            [true, true] => {
                paint_key_link(painter, [viewport.project_cell_center(key.cell), a.lerp(b, 0.5)], lock_index)
            }
            [true, false] => paint_lock_badge(painter, a.lerp(b, 0.5), lock_index),
            [false, _] => {}
        }
    }
    paint_role_names(painter, viewport, state);
}

/// Paints a dashed line from `key_position` to `door_position`, with the lock's number at both ends.
fn paint_key_link(painter: &Painter, [key_position, door_position]: [Pos2; 2], lock_index: usize) {
    let line_color = to_color32(MapColor::from_lock_index(lock_index));
    // The dash length grows with the line, which bounds the dash count when it extends far off screen.
    let dash_length = (key_position.distance(door_position) / 400.0).max(6.0);
    painter.extend(Shape::dashed_line(
        &[key_position, door_position],
        (1.5, line_color),
        dash_length,
        0.7 * dash_length,
    ));
    [key_position, door_position]
        .into_iter()
        .for_each(|endpoint| paint_lock_badge(painter, endpoint, lock_index));
}

/// Paints the 1-based number of the lock at `lock_index` on a disk of that lock's color.
pub(super) fn paint_lock_badge(painter: &Painter, center: Pos2, lock_index: usize) {
    paint_badge(painter, center, 8.0, MapColor::from_lock_index(lock_index), lock_index + 1);
}

fn paint_role_names(painter: &Painter, viewport: &Viewport, state: &MapViewState) {
    let level = &state.map.level;
    let role_labels = level.storey(state.storey).regions().iter_rooms().filter_map(|(_, room)| {
        Some((level.get_role_name(room)?, viewport.project_cell_center(room.center)))
    });
    for (name, center) in
        role_labels.filter(|(_, center)| viewport.rect.contains(*center)).take(MAX_SYMBOL_COUNT / 10)
    {
        // Offset upward, because Goal or a marker often occupies the room's center.
        let anchor = center - vec2(0.0, (viewport.get_cell_size() * 0.6).max(11.0));
        paint_label(painter, name.to_owned(), 12.0, |size| Align2::CENTER_BOTTOM.anchor_size(anchor, size));
    }
}

/// Outlines the visible cells of `room`, or only its bounding box if cells are smaller than 2 points.
pub(super) fn paint_room_outline(
    painter: &Painter,
    viewport: &Viewport,
    state: &MapViewState,
    room: RegionId,
) {
    let map = state.map;
    let [min, max] = map.level.storey(state.storey).regions()[room].bounds;
    let [visible_min, visible_max] = [viewport.rect.min, viewport.rect.max]
        .map(|corner| viewport.screen_to_coords(corner).max(glam::IVec2::ZERO).as_uvec2());
    let half_cell_size = viewport.get_cell_size() / 2.0;
    if half_cell_size < 1.0 {
        let bounds = Rect::from_two_pos(viewport.project_cell_center(min), viewport.project_cell_center(max));
        painter.rect_stroke(bounds, 0, (2.0, ACCENT_COLOR), eframe::egui::StrokeKind::Outside);
        return;
    }
    for y in min.y.max(visible_min.y)..=max.y.min(visible_max.y) {
        for cell in (min.x.max(visible_min.x)..=max.x.min(visible_max.x))
            .map(|x| CellPos::new(x, y))
            .filter(|&cell| map.find_room(state.to_location(cell)) == Some(room))
        {
            for direction in Direction::ALL.into_iter().filter(|&direction| {
                map.find_room(state.to_location(cell.to_adjacent(direction))) != Some(room)
            }) {
                let normal = to_vec2(direction);
                let (edge_center, half_edge) = (
                    viewport.project_cell_center(cell) + normal * half_cell_size,
                    normal.rot90() * (half_cell_size + 1.25),
                );
                painter.line_segment([edge_center - half_edge, edge_center + half_edge], (2.5, ACCENT_COLOR));
            }
        }
    }
}
