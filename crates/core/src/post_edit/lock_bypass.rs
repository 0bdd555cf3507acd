//! Detects post-edits that bypass a door or make floor unreachable.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::diagnostics::{find_lock_edit, find_locked_in_key};
use super::doors::has_open_jamb;
use super::lock_progression::LockProgression;
use crate::config::PostEdits;
use crate::geometry::{CellLocation, Rect};
use crate::grid::{TileFlags, find_bfs_parents};
use crate::level::{Level, Warning};

/// Returns warnings for bypassed locks, gaps beside doors and unreachable floor. `before` and `after` are the
/// simulated playthroughs of the unedited `original` and the edited `level`.
pub(crate) fn check_locks(
    edits: &PostEdits,
    original: &Level,
    level: &Level,
    before: &LockProgression,
    after: &LockProgression,
) -> Vec<Warning> {
    let mut bypasses = find_bypass_cells(before, after);
    // Moving a locked door can make floor reachable earlier. That is a bypass only if the lock no longer
    // blocks any floor, or no longer blocks Goal.
    let exposes_goal =
        |lock| before.is_behind_lock(original.goal, lock) && !after.is_behind_lock(level.goal, lock);
    bypasses.retain(|&lock, _| {
        find_lock_edit(edits, level, lock).is_none() || !is_lock_effective(after, lock) || exposes_goal(lock)
    });

    let mut warnings = Vec::new();
    for door in &level.doors {
        let grid = &level.storey(door.storey).grid;
        if has_open_jamb(grid, &door.tiles, door.facing) {
            let location =
                CellLocation::new(door.storey, grid.get_cell_pos(grid.get_tile_index(door.tiles[0])));
            match door.lock {
                Some(lock) => bypasses.entry(lock).or_default().push(location),
                None => warnings.push(Warning::GapBesideDoor { near: location }),
            }
        }
    }
    warnings.extend(
        find_locked_in_key(edits, level, before, after)
            .or_else(|| find_unreachable_floor(level, before, after)),
    );
    let bypass_warnings =
        bypasses.into_iter().map(|(lock, cells)| Warning::LockBypassed { lock_index: lock, cells });
    bypass_warnings.chain(warnings).collect()
}

/// Returns a warning for floor that is connected only through a door whose key has become unreachable.
fn find_unreachable_floor(
    level: &Level,
    before: &LockProgression,
    after: &LockProgression,
) -> Option<Warning> {
    let is_reported =
        |warning: &Warning| matches!(warning, Warning::DisconnectedByEdit { .. } | Warning::NoRoute);
    if level.key_marker_indices.is_empty() || level.warnings.iter().any(is_reported) {
        return None;
    }
    let find_previously_reachable_cell =
        |component| after.iter_cells(component).find(|&cell| before.get_stage(cell).is_some());
    let first_cell = after.iter_unreachable_components().filter_map(find_previously_reachable_cell).min()?;
    Some(Warning::DisconnectedByEdit { near: after.grid.index_to_location(first_cell) })
}

/// Maps each lock index to the cells where post-edits bypass that lock. Such a cell required the lock to be
/// open, and is now adjacent to floor that is reachable with fewer open locks.
fn find_bypass_cells(
    before: &LockProgression,
    after: &LockProgression,
) -> BTreeMap<usize, Vec<CellLocation>> {
    let mut bypasses = BTreeMap::<_, Vec<_>>::new();
    if before.unlock_order.is_empty() {
        return bypasses;
    }
    // Ledges are ignored, because a player can always drop from one.
    let grid = &after.grid.without_ledges();
    let changed_tiles = grid.diff_floor(&before.grid);
    let unreachable_cells =
        before.iter_unreachable_components().flat_map(|component| before.iter_cells(component));
    let carved_cells = changed_tiles.iter().filter_map(|&tile| grid.tile_to_cell(tile));
    let new_floor: FxHashSet<_> =
        carved_cells.chain(unreachable_cells).filter(|&cell| grid.is_floor(cell)).collect();
    let mut inherited_stages = FxHashMap::default();
    for [child, parent] in find_bfs_parents(grid, &new_floor, |_| Some(0)) {
        inherited_stages.insert(child, before.get_stage(parent).unwrap_or_else(|| inherited_stages[&parent]));
    }
    let get_stage = |cell| before.get_stage(cell).or_else(|| inherited_stages.get(&cell).copied());

    let affected_tiles = changed_tiles.into_iter().chain(new_floor.iter().map(|cell| cell.to_tile()));
    let nearby_cells =
        affected_tiles.flat_map(|tile| Rect::from_index(grid, tile).expand([1, 1]).iter_cells(grid));
    for cell in nearby_cells.filter(|&cell| grid.is_floor(cell)).collect::<BTreeSet<_>>() {
        let is_new_edge = |&neighbor: &_| {
            new_floor.contains(&cell)
                || new_floor.contains(&neighbor)
                || !before.grid.has_flags(cell.to_tile().midpoint(neighbor.to_tile()), TileFlags::FLOOR)
                    && grid.is_thin()
        };
        let min_stage = grid.iter_open_neighbors(cell).filter(is_new_edge).filter_map(get_stage).min();
        if let Some((stage, _)) =
            get_stage(cell).zip(min_stage).filter(|(stage, min_stage)| min_stage < stage)
        {
            bypasses.entry(before.unlock_order[stage - 1]).or_default().push(grid.index_to_location(cell));
        }
    }
    bypasses
}

/// Returns whether opening `lock` makes additional floor reachable. Also returns `true` if `lock` never
/// opens.
fn is_lock_effective(after: &LockProgression, lock: usize) -> bool {
    after
        .unlock_order
        .iter()
        .position(|&other| other == lock)
        .is_none_or(|order_index| after.stages.contains(&Some(order_index + 1)))
}
