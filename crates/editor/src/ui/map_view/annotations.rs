//! Vector annotations over the map's tiles: the route, Start, Goal, markers and warnings.

use anahori::internal::MapColor;
use anahori::level::MarkerSource;
use anahori::{CellLocation, Warning};
use eframe::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, vec2};

use super::state::MapViewState;
use super::symbols::{MAX_SYMBOL_COUNT, paint_badge};
use super::texture::MIN_CELL_SIZE_FOR_LINES;
use super::viewport::Viewport;
use super::{handles, rooms};
use crate::jobs::PlaybackFrame;
use crate::ui::theme::{DOT_OUTLINE, get_marker_color, to_color32};

/// Paints the positions where the generator is carving in the playback snapshot `frame`.
pub(super) fn paint_carver_positions(painter: &Painter, viewport: &Viewport, frame: &PlaybackFrame) {
    let cell_size = viewport.get_cell_size();
    for center in frame.active_tiles.iter().map(|&tile| viewport.project_tile(tile).center()) {
        painter.circle_filled(
            center,
            (cell_size * 0.9).max(8.0),
            to_color32(MapColor::Cursor).gamma_multiply(0.3),
        );
        painter.circle(
            center,
            (cell_size * 0.42).max(3.5),
            to_color32(MapColor::Cursor),
            (1.0, Color32::WHITE),
        );
    }
}

pub(super) fn paint_annotations(painter: &Painter, viewport: &Viewport, state: &MapViewState) {
    if state.display_options.route && viewport.get_cell_size() >= MIN_CELL_SIZE_FOR_LINES {
        paint_route(painter, viewport, state);
    }
    if state.display_options.markers {
        paint_endpoints(painter, viewport, state);
        paint_markers(painter, viewport, state);
    }
    state
        .map
        .level
        .warnings
        .iter()
        .for_each(|warning| paint_warning(painter, viewport, state.storey, warning));
}

fn paint_endpoints(painter: &Painter, viewport: &Viewport, state: &MapViewState) {
    let level = &state.map.level;
    let endpoints = [(level.goal, MapColor::Goal, "G"), (level.start, MapColor::Start, "S")];
    for (endpoint, map_color, letter) in
        endpoints.into_iter().filter(|(endpoint, ..)| endpoint.storey == state.storey)
    {
        let center = viewport.project_cell_center(endpoint.position);
        paint_badge(painter, center, handles::get_endpoint_radius(viewport), map_color, letter);
    }
}

fn paint_markers(painter: &Painter, viewport: &Viewport, state: &MapViewState) {
    let (level, radius) = (&state.map.level, (viewport.get_cell_size() * 0.28).clamp(2.0, 10.0));
    let markers = level.markers.iter().filter(|marker| marker.storey == state.storey);
    let marker_positions = markers.map(|marker| (marker, handles::project_marker(viewport, level, marker)));
    for (marker, center) in
        marker_positions.filter(|(_, center)| viewport.rect.contains(*center)).take(MAX_SYMBOL_COUNT)
    {
        match marker.source {
            MarkerSource::Key(lock_index) => rooms::paint_lock_badge(painter, center, lock_index),
            _ => _ = painter.circle(center, radius, get_marker_color(marker), DOT_OUTLINE),
        }
    }
}

/// Paints a symbol at each position on `storey` that `warning` refers to.
fn paint_warning(painter: &Painter, viewport: &Viewport, storey: u8, warning: &Warning) {
    let half_size = (viewport.get_cell_size() * 0.4).max(5.0);
    let is_in_view = |center: &Pos2| viewport.rect.contains(*center);
    match warning {
        Warning::OnStorey { storey: warning_storey, warning } if *warning_storey == storey => {
            paint_warning(painter, viewport, storey, warning)
        }
        Warning::DisconnectedByConstraints { tiles, .. } => {
            for center in tiles
                .iter()
                .map(|&tile| viewport.project_tile(tile).center())
                .filter(is_in_view)
                .take(MAX_SYMBOL_COUNT)
            {
                painter.circle_filled(center, half_size * 1.5, Color32::WHITE);
                for half_diagonal in [vec2(half_size, half_size), vec2(half_size, -half_size)] {
                    painter.line_segment(
                        [center - half_diagonal * 0.8, center + half_diagonal * 0.8],
                        (2.5, to_color32(MapColor::Goal)),
                    );
                }
            }
        }
        _ => {
            let locations = warning.cells().iter().filter(|location| location.storey == storey);
            for center in locations
                .map(|location| viewport.project_cell_center(location.position))
                .filter(is_in_view)
                .take(MAX_SYMBOL_COUNT)
            {
                let corners =
                    [vec2(0.0, -11.0), vec2(10.0, 7.0), vec2(-10.0, 7.0)].map(|corner| center + corner);
                painter.add(Shape::convex_polygon(
                    corners.into(),
                    Color32::from_rgb(255, 214, 40),
                    (1.5, Color32::BLACK),
                ));
                painter.text(center, Align2::CENTER_CENTER, "!", FontId::proportional(13.0), Color32::BLACK);
            }
        }
    }
}

/// Paints the route as polylines, skipping segments that are off screen or on another storey.
fn paint_route(painter: &Painter, viewport: &Viewport, state: &MapViewState) {
    let mut polyline = Vec::new();
    let stroke = ((viewport.get_cell_size() * 0.2).clamp(1.5, 5.0), to_color32(MapColor::Route));
    for segment in state.map.route_corners.windows(2) {
        let [from, to] =
            [segment[0], segment[1]].map(|location| viewport.project_cell_center(location.position));
        let is_visible = |&location: &CellLocation| {
            let stairwell = state.map.level.find_stairwell_at(location);
            location.storey == state.storey
                || stairwell.is_some_and(|stairwell| stairwell.storey + 1 == state.storey)
        };
        let is_on_storey = segment.iter().all(is_visible)
            || segment[0].storey != segment[1].storey
                && segment.iter().any(|location| location.storey == state.storey);
        if is_on_storey && Rect::from_two_pos(from, to).intersects(viewport.rect) {
            polyline.extend(polyline.is_empty().then_some(from).into_iter().chain([to]));
        } else if !polyline.is_empty() {
            painter.add(Shape::line(std::mem::take(&mut polyline), stroke));
        }
    }
    painter.add(Shape::line(polyline, stroke));
}
