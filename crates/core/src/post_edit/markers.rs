//! Applies post-edits to markers, Start and Goal. Each changes only if a post-edit paints over it or refers
//! to it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::diagnostics::report_unmatched_entries;
use super::lock_progression::LockProgression;
use crate::config::{Layout, MarkerEdit, MarkerRule};
use crate::geometry::{CellLocation, CellPos, Direction};
use crate::grid::{CellIndex, Grid};
use crate::level::{EditSource, Level, Marker, MarkerSource, Provenance, Warning};
use crate::passes::{find_wall_side, has_wall};
use crate::util::{Error, is_same_name};

/// Applies `layout.post_edits` to the markers of `level`. Moves any key, Start or Goal that is in a wall to
/// the nearest floor. `before` is the simulated playthrough of the unedited level.
pub(crate) fn apply_marker_edits(
    layout: &Layout,
    level: &mut Level,
    before: &LockProgression,
) -> Result<(), Error> {
    let mut warnings = Vec::new();
    let mut markers = list_edited_markers(layout, level, &mut warnings);
    let is_floor = |location: CellLocation| {
        level
            .storeys
            .get(usize::from(location.storey))
            .is_some_and(|storey| storey.grid.is_floor_cell(location.position))
    };
    let is_valid_location =
        |location: CellLocation| is_floor(location) && level.find_stairwell_at(location).is_none();
    let is_in_bounds = |location: CellLocation| before.grid.location_to_index(location).is_some();
    let snap_to_floor = |location: CellLocation, fallback: CellLocation| {
        if is_valid_location(location) {
            return Ok(location);
        }
        let search_origin = if is_in_bounds(location) { location } else { fallback };
        find_nearest_floor(level, before, search_origin).ok_or_else(|| {
            let message = format!(
                "the walls cover all floor of storey {}: erase some of them",
                search_origin.storey + 1
            );
            Error::setting("touchup.cells", message)
        })
    };

    for marker in &mut markers {
        let original_location = marker.provenance.get_generated_location().unwrap_or(level.start);
        if marker.is_key() {
            CellLocation { storey: marker.storey, position: marker.cell } =
                snap_to_floor(marker.location(), original_location)?;
        } else if !is_valid_location(marker.location())
            && layout.post_edits.cells.get(marker.location()) != Some(false)
            && Some(marker.location()) != marker.provenance.get_generated_location()
        {
            warnings.push(Warning::MarkerSkipped { name: marker.kind.clone(), cell: marker.location() });
        }
    }
    markers.retain(|marker| {
        is_valid_location(marker.location())
            || is_floor(marker.location())
                && Some(marker.location()) == marker.provenance.get_generated_location()
    });
    let start = snap_to_floor(layout.post_edits.start.unwrap_or(level.start), level.start)?;
    let goal = snap_to_floor(layout.post_edits.goal.unwrap_or(level.goal), level.goal)?;

    for (name, location) in [("Start", layout.post_edits.start), ("Goal", layout.post_edits.goal)] {
        if let Some(cell) = location
            && !is_in_bounds(cell)
        {
            warnings.push(Warning::MarkerSkipped { name: format!("move of {name}"), cell });
        }
    }
    level.key_marker_indices = Marker::find_key_indices(&markers);
    (level.markers, level.start, level.goal) = (markers, start, goal);
    level.warnings.extend(warnings);
    Ok(())
}

/// Returns the markers of `level` with `layout.post_edits.markers` applied, without checking that they are on
/// floor.
fn list_edited_markers(layout: &Layout, level: &Level, warnings: &mut Vec<Warning>) -> Vec<Marker> {
    let mut markers: Vec<_> = level.markers.iter().cloned().map(Some).collect();
    let (mut unmatched_by_location, mut last_numbers) =
        (FxHashMap::<_, Vec<_>>::default(), FxHashMap::default());
    for (index, marker) in level.markers.iter().enumerate() {
        unmatched_by_location.entry(marker.location()).or_default().push(index);
        last_numbers.insert(marker.kind.clone(), marker.number);
    }

    let mut unmatched_entries = Vec::new();
    for (entry_index, edit) in layout.post_edits.markers.iter().enumerate() {
        let candidate_indices = edit.from.and_then(|from| unmatched_by_location.get_mut(&from));
        let is_target = |marker: &Marker| {
            is_same_name(&marker.kind, &edit.name) || marker.is_key() && has_key_id(layout, &edit.name)
        };
        let marker_index = candidate_indices.and_then(|candidate_indices| {
            candidate_indices.extract_if(.., |index| is_target(&level.markers[*index])).next()
        });
        match (marker_index, edit.to) {
            (Some(index), Some(to)) => {
                markers[index] = Some(move_marker(level.markers[index].clone(), to, edit.angle))
            }
            // A key cannot be removed, because its lock needs it.
            (Some(index), None) if level.markers[index].is_key() => {}
            (Some(index), None) => markers[index] = None,
            (None, _) => {
                unmatched_entries.extend(edit.from.map(|from| (entry_index, EditSource::Cell(from))));
                let mut new_marker = create_marker(layout, edit, entry_index);
                let number = last_numbers.entry(new_marker.kind.clone()).or_default();
                *number += 1;
                new_marker.number = *number;
                // After a seed change, an entry that moved a key may match no marker. It must not add a new
                // key, which would have no lock.
                let is_key_edit = edit.from.is_some()
                    && new_marker.source == MarkerSource::PostEdit
                    && is_same_name(&edit.name, Marker::KEY);
                if let Some(to) = edit.to
                    && !is_key_edit
                {
                    markers.push(Some(move_marker(new_marker, to, edit.angle)));
                }
            }
        }
    }
    warnings.extend(report_unmatched_entries("markers", &unmatched_entries));
    markers.into_iter().flatten().collect()
}

/// Returns whether the marker set `set_name` has the id `Key`. Post-edits of lock keys are stored under the
/// same id, so renaming that marker set renames them too.
fn has_key_id(layout: &Layout, set_name: &str) -> bool {
    layout.markers.iter().any(|marker_set| {
        is_same_name(&marker_set.name, set_name) && is_same_name(marker_set.id(), Marker::KEY)
    })
}

/// Returns a marker with the rule of the marker set `edit.name`, or the default rule if that set does not
/// exist. The caller assigns its location and number.
fn create_marker(layout: &Layout, edit: &MarkerEdit, entry_index: usize) -> Marker {
    let marker_set =
        layout.markers.iter().enumerate().find(|(_, marker_set)| is_same_name(&marker_set.name, &edit.name));
    let rule = marker_set.map_or_else(MarkerRule::default, |(_, marker_set)| marker_set.rule.clone());
    let yaw = if rule.facing == crate::config::Facing::Fixed {
        rule.angle as u16
    } else {
        Direction::South.to_degrees()
    };
    Marker {
        kind: marker_set.map_or(&edit.name, |(_, marker_set)| &marker_set.name).clone(),
        number: 0,
        source: marker_set.map_or(MarkerSource::PostEdit, |(index, _)| MarkerSource::Set(index)),
        provenance: Provenance::Added(entry_index),
        storey: 0,
        cell: Default::default(),
        offset: [0.0; 2],
        wall: rule.is_wall_mounted().then_some(Direction::North),
        height: if rule.is_wall_mounted() { rule.height } else { 0.0 },
        yaw_degrees: yaw,
        distance: None,
        properties: rule.properties,
    }
}

/// Returns `marker` moved to `to`, with a yaw of `angle` degrees (`None` keeps its yaw). A wall-mounted
/// marker is assigned to the wall behind it. [`remount_wall_markers`] chooses another wall if that one does
/// not exist.
fn move_marker(marker: Marker, to: CellLocation, angle: Option<u16>) -> Marker {
    let back_wall = Direction::ALL.into_iter().find(|side| Some(side.opposite().to_degrees()) == angle);
    Marker {
        offset: if to == marker.location() { marker.offset } else { [0.0; 2] },
        storey: to.storey,
        cell: to.position,
        wall: marker.wall.map(|wall| back_wall.unwrap_or(wall)),
        yaw_degrees: angle.unwrap_or(marker.yaw_degrees),
        ..marker
    }
}

/// Returns the floor cell nearest to `from` on its storey. Prefers cells that are not under a door, and then
/// those on the same side of every lock.
fn find_nearest_floor(level: &Level, before: &LockProgression, from: CellLocation) -> Option<CellLocation> {
    let grid = &level.storey(from.storey).grid;
    let doors = level.doors.iter().filter(|door| door.storey == from.storey);
    let door_tiles: FxHashSet<_> = doors.flat_map(|door| door.iter_tile_indices(grid)).collect();
    let to_location = |cell| CellLocation::new(from.storey, grid.get_cell_pos(cell));
    let component_ids = before.components.to_label_map(&before.grid);
    let get_component = |location| before.grid.location_to_index(location).map(|cell| component_ids[cell]);
    let compute_cost = |&cell: &CellIndex| {
        let location = to_location(cell);
        let distance =
            location.position.x.abs_diff(from.position.x) + location.position.y.abs_diff(from.position.y);
        (door_tiles.contains(&cell.to_tile()), get_component(location) != get_component(from), distance)
    };
    grid.iter_floor_cells().filter(|&cell| !grid.is_stairs(cell)).min_by_key(compute_cost).map(to_location)
}

/// Mounts each marker whose wall was removed on another wall. If there is no such wall, the marker is
/// removed, unless it is a key or a post-edit placed it.
pub(crate) fn remount_wall_markers(level: &mut Level, original: &Level) {
    let storeys = &level.storeys;
    level.markers.retain_mut(|marker| {
        let (grid, original_grid) =
            (&storeys[usize::from(marker.storey)].grid, &original.storey(marker.storey).grid);
        let Some(cell) = grid.find_cell_index(marker.cell) else { return false };
        let far_corner = CellPos::new(
            marker.cell.x + marker.offset[0].ceil() as u32,
            marker.cell.y + marker.offset[1].ceil() as u32,
        );
        if !grid
            .find_cell_index(far_corner)
            .is_some_and(|far_cell| grid.iter_tiles_between(cell, far_cell).all(|tile| grid.is_floor(tile)))
        {
            marker.offset = [0.0; 2];
        }
        let Some(side) = marker.wall.filter(|&side| !has_wall(grid, cell, side)) else { return true };

        let is_user_placed = marker.provenance.get_generated_location() != Some(marker.location());
        if !is_user_placed && let Some(cell) = find_displaced_wall(grid, original_grid, cell, side) {
            marker.cell = grid.get_cell_pos(cell);
            return true;
        }
        marker.wall = find_wall_side(grid, cell);
        match marker.wall {
            Some(wall) if marker.yaw_degrees == side.opposite().to_degrees() => {
                marker.yaw_degrees = wall.opposite().to_degrees()
            }
            Some(_) => {}
            None => marker.height = 0.0,
        }
        marker.wall.is_some() || is_user_placed || marker.is_key()
    });
    level.key_marker_indices = Marker::find_key_indices(&level.markers);
}

/// Returns the last cell before the next wall in the direction `side` from `cell`. Returns `None` if the path
/// to it is blocked or includes floor of `original_grid`.
fn find_displaced_wall(
    grid: &Grid,
    original_grid: &Grid,
    mut cell: CellIndex,
    side: Direction,
) -> Option<CellIndex> {
    while !has_wall(grid, cell, side) {
        cell = grid.get_open_neighbor(cell, side).filter(|&neighbor| !original_grid.is_floor(neighbor))?;
    }
    Some(cell)
}
