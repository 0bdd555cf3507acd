//! Recomputes the route and the markers' distances after post-edits.

use super::lock_progression::LockProgression;
use crate::grid::{DistanceField, Grid};
use crate::level::{Door, Level, Warning, stack_grids};
use crate::passes::{DoorPlacement, exclude_deep_water};
use crate::util::{Cancelled, Progress};

pub(crate) fn update_route(
    level: &mut Level,
    original: &Level,
    progression: &LockProgression,
    progress: &Progress,
) -> Result<(), Cancelled> {
    let stack = level.to_stacked_grid();
    let get_index = |location| {
        stack.location_to_index(location).expect("Start, Goal and every marker must be inside the grid")
    };
    let endpoints = [level.start, level.goal].map(get_index);

    // Renumber the locks by their opening order in the edited level.
    let to_stacked_door = |door: &Door| Door {
        tiles: door.iter_stacked_positions(&stack).collect(),
        lock: door.lock.map(|lock| {
            progression.unlock_order.iter().position(|&other| other == lock).unwrap_or(usize::MAX)
        }),
        ..door.clone()
    };
    let unopened_locks =
        (0..level.key_marker_indices.len()).filter(|lock| !progression.unlock_order.contains(lock));
    let locks = progression.unlock_order.iter().copied().chain(unopened_locks);
    let placement = DoorPlacement {
        doors: level.doors.iter().filter(|door| door.lock.is_some()).map(to_stacked_door).collect(),
        keys: locks.map(|lock| get_index(level.markers[level.key_marker_indices[lock]].location())).collect(),
        required_key_count: progression.get_stage(endpoints[1]).unwrap_or(progression.unlock_order.len()),
    };

    let start_distances = DistanceField::from_index(&stack, endpoints[0], progress)?;
    let mut route = placement.find_route(&stack, endpoints, &start_distances, progress)?;
    level.warnings.retain(|warning| *warning != Warning::NoRoute);
    if route.is_empty() {
        level.warnings.push(Warning::NoRoute);
    } else if let Some(dry_grid) = build_dry_grid(level) {
        let dry_route = placement.find_route(
            &dry_grid,
            endpoints,
            &DistanceField::from_index(&dry_grid, endpoints[0], progress)?,
            progress,
        )?;
        if dry_route.is_empty() {
            level.warnings.push(Warning::NoDryRoute);
        } else {
            route = dry_route;
        }
    }

    if level.start != original.start {
        let first_move = route.get(1).and_then(|&next| stack.find_direction(endpoints[0], next));
        level.start_facing = first_move.unwrap_or(level.start_facing);
    }
    level.route = route.into_iter().map(|cell| stack.index_to_location(cell)).collect();
    level
        .markers
        .iter_mut()
        .for_each(|marker| marker.distance = start_distances.get(get_index(marker.location())));
    Ok(())
}

/// Returns the stacked grid with deep water replaced by wall, or `None` if the level has no water table.
fn build_dry_grid(level: &Level) -> Option<Grid> {
    let heights: Vec<_> =
        level.storeys.iter().map(|storey| storey.heights.as_ref()).collect::<Option<_>>()?;
    if !heights.iter().any(|heights| heights.has_water_table()) {
        return None;
    }
    let grids: Vec<_> = level
        .storeys
        .iter()
        .zip(heights)
        .map(|(storey, heights)| exclude_deep_water(&storey.grid, heights))
        .collect();
    Some(stack_grids(grids.iter(), &level.stairwells))
}
