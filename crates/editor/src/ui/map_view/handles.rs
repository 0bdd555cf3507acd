//! Hit testing and editing of the draggable points on the map: Start, Goal and markers.

use anahori::config::{MarkerEdit, MarkerRule, PlacementRule};
use anahori::level::{Marker, MarkerSource, Provenance};
use anahori::params::{StoreyChoice, is_same_name};
use anahori::{CellLocation, Layout, Level};
use eframe::egui::{Pos2, Vec2, vec2};

use super::state::MapViewState;
use super::symbols::to_vec2;
use super::tools::EditMode;
use super::viewport::Viewport;

pub(super) enum DragHandle {
    Start,
    Goal,
    /// A copy of the marker from the start of the drag.
    Marker(Box<Marker>),
}

/// Returns the radius of the Start and Goal symbols, in points.
pub(super) fn get_endpoint_radius(viewport: &Viewport) -> f32 {
    (viewport.get_cell_size() * 0.42).clamp(8.0, 16.0)
}

/// Returns the screen position of `marker`. A marker on Start or Goal is offset to the edge of that symbol,
/// so that both can be picked.
pub(super) fn project_marker(viewport: &Viewport, level: &Level, marker: &Marker) -> Pos2 {
    let center = viewport.project_cell_center(marker.cell);
    if [level.start, level.goal].contains(&marker.location()) {
        return center + vec2(0.8, -0.8) * get_endpoint_radius(viewport);
    }
    let wall_direction = marker.wall.map_or(Vec2::ZERO, to_vec2);
    center
        + (Vec2::from(marker.offset.map(|component| component as f32)) + wall_direction * 0.25)
            * viewport.get_cell_size()
}

/// Returns the handle nearest to `pointer` among those within their pick radius.
pub(super) fn pick_handle(viewport: &Viewport, state: &MapViewState, pointer: Pos2) -> Option<DragHandle> {
    let (level, pick_radius) = (&state.map.level, (viewport.get_cell_size() / 2.0).max(6.0));
    let endpoints = [(DragHandle::Start, level.start), (DragHandle::Goal, level.goal)]
        .into_iter()
        .filter(|(_, location)| location.storey == state.storey);
    let endpoints = endpoints.map(|(handle, location)| {
        (viewport.project_cell_center(location.position).distance(pointer), handle)
    });
    let markers =
        level.markers.iter().filter(|marker| marker.storey == state.storey && state.display_options.markers);
    let markers = markers
        .map(|marker| (project_marker(viewport, level, marker).distance(pointer), marker))
        .filter(|(distance, _)| *distance <= pick_radius);
    let markers = markers.map(|(distance, marker)| (distance, DragHandle::Marker(Box::new(marker.clone()))));
    let candidates =
        endpoints.filter(|(distance, _)| *distance <= get_endpoint_radius(viewport)).chain(markers);
    candidates.min_by(|(a, _), (b, _)| a.total_cmp(b)).map(|(_, handle)| handle)
}

/// Returns whether Start, Goal or a marker can be placed at `location`. The cell must be outside all
/// stairwells, and either be floor or be carvable.
pub(super) fn can_place_handle(layout: &Layout, level: &Level, location: CellLocation) -> bool {
    let (grid, tile) = (&level.storey(location.storey).grid, level.metrics.cell_to_tile(location.position));
    let is_painted_wall = [&layout.constraints.cells, &layout.post_edits.cells]
        .iter()
        .any(|layer| layer.get(location) == Some(false));
    let can_carve = grid.is_inside(location.position)
        && !is_painted_wall
        && !level.iter_stairwells_on(location.storey).any(|stairwell| stairwell.is_within_walls(tile));
    level.find_stairwell_at(location).is_none() && (grid.is_floor_cell(location.position) || can_carve)
}

/// Moves `handle` to `target`. A marker always moves as a post-edit. In guide mode, moving Start or Goal
/// regenerates its doorway and the locks.
pub(super) fn move_handle(
    layout: &mut Layout,
    level: &Level,
    handle: &DragHandle,
    target: CellLocation,
    mode: EditMode,
) {
    match (handle, mode) {
        (DragHandle::Marker(marker), _) => {
            layout.post_edits.get_or_insert_marker_edit(marker).to = Some(target)
        }
        (DragHandle::Start, EditMode::PostEdit) => layout.post_edits.start = Some(target),
        (DragHandle::Goal, EditMode::PostEdit) => layout.post_edits.goal = Some(target),
        (_, EditMode::Guide) => {
            if layout.get_endpoint_storeys() != [level.start.storey, level.goal.storey] {
                // A room role moved Start or Goal to another storey, so set both storey indices explicitly.
                layout.route.start_storey = StoreyChoice(Some(level.start.storey));
                layout.route.goal_storey = StoreyChoice(Some(level.goal.storey));
            }
            // Set both positions explicitly, or automatic placement would move the endpoint that is not
            // dragged.
            let (route, post_edits) = (&mut layout.route, &mut layout.post_edits);
            route.start.get_or_insert(level.start.position);
            route.goal.get_or_insert(level.goal.position);
            match handle {
                DragHandle::Start => (route.start, post_edits.start) = (Some(target.position), None),
                _ => (route.goal, post_edits.goal) = (Some(target.position), None),
            }
        }
    }
}

/// Adds a marker at `target` to the marker set `name`, and returns the set name and provenance that identify
/// it. Returns `None` if a new marker set would exceed `Layout::MAX_MARKER_SETS`.
pub(super) fn add_marker(
    layout: &mut Layout,
    name: &str,
    target: CellLocation,
) -> Option<(String, Provenance)> {
    add_marker_with_rule(layout, name, MarkerRule::default(), (target, None))
}

/// Adds a marker at `target` to the marker set `name`, as a post-edit. If that marker set does not exist, it
/// is created from `rule` with automatic placement disabled.
fn add_marker_with_rule(
    layout: &mut Layout,
    name: &str,
    rule: MarkerRule,
    (target, angle): (CellLocation, Option<u16>),
) -> Option<(String, Provenance)> {
    let name = match layout.markers.iter().find(|marker_set| is_same_name(&marker_set.name, name)) {
        Some(marker_set) => marker_set.name.clone(),
        None if layout.markers.len() == Layout::MAX_MARKER_SETS => return None,
        None => {
            let (role, outside_role, facing) =
                (Default::default(), Default::default(), anahori::config::Facing::Auto);
            let rule = MarkerRule {
                place: PlacementRule::Fixed,
                at: Vec::new(),
                on_wall: rule.is_wall_mounted(),
                role,
                outside_role,
                facing,
                ..rule
            };
            layout.add_marker_set(name, rule)
        }
    };
    layout.post_edits.markers.push(MarkerEdit { name: name.clone(), from: None, to: Some(target), angle });
    Some((name, Provenance::Added(layout.post_edits.markers.len() - 1)))
}

/// Moves `marker` to the marker set `name`, and returns its new set name and provenance. A new marker set
/// inherits the old one's appearance. Returns `None` if it would exceed `Layout::MAX_MARKER_SETS`.
pub fn rename_marker(layout: &mut Layout, marker: &Marker, name: &str) -> Option<(String, Provenance)> {
    let old_set =
        if let MarkerSource::Set(set_index) = marker.source { layout.markers.get(set_index) } else { None };
    let rule = old_set.map(|marker_set| marker_set.rule.clone()).unwrap_or_default();
    let new_identity =
        add_marker_with_rule(layout, name, rule, (marker.location(), Some(marker.yaw_degrees)))?;
    layout.post_edits.remove_marker(marker);
    Some(new_identity)
}
