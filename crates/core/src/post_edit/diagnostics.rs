//! Builds the warnings that identify a faulty post-edit entry.

use super::lock_progression::LockProgression;
use crate::config::PostEdits;
use crate::level::{EditSource, Level, Warning};

/// Returns a warning for the entries of `touchup.{list}` whose `from` matches nothing, or `None` if
/// `unmatched` is empty. Each item of `unmatched` is an entry's index and its `from`.
pub(super) fn report_unmatched_entries(
    list: &'static str,
    unmatched: &[(usize, EditSource)],
) -> Option<Warning> {
    let &(entry_index, from) = unmatched.first()?;
    Some(Warning::EditSourceMissing { list, entry_index, from, count: unmatched.len() })
}

/// Returns a warning for the entries of `touchup.rooms` whose `from` is in no room of `original`.
pub(super) fn find_unmatched_rooms(edits: &PostEdits, original: &Level) -> Option<Warning> {
    let sources = edits.rooms.iter().map(|edit| edit.from).enumerate();
    let unmatched: Vec<_> = sources
        .filter(|&(_, from)| original.find_room(from).is_none())
        .map(|(index, from)| (index, EditSource::Cell(from)))
        .collect();
    report_unmatched_entries("rooms", &unmatched)
}

/// Removes each [`Warning::KeyNextToDoor`] whose key or doors differ from those of `original`.
pub(crate) fn remove_stale_key_warnings(level: &mut Level, original: &Level) {
    let Level { warnings, markers, key_marker_indices: keys, doors, .. } = level;
    warnings.retain(|warning| {
        let &Warning::KeyNextToDoor { key_number, cell } = warning else { return true };
        let lock = key_number - 1;
        let mut old_doors = original.doors.iter().filter(|door| door.lock == Some(lock));
        markers[keys[lock]].location() == cell
            && old_doors.all(|old| doors.iter().any(|door| door.lock == old.lock && door.tiles == old.tiles))
    });
}

/// Returns a warning for the first key that `edits` have made unreachable by enclosing it behind a locked
/// door. `before` and `after` are the simulated playthroughs without and with `edits`.
pub(super) fn find_locked_in_key(
    edits: &PostEdits,
    level: &Level,
    before: &LockProgression,
    after: &LockProgression,
) -> Option<Warning> {
    let &lock = before.unlock_order.iter().find(|lock| !after.unlock_order.contains(lock))?;
    let key = &level.markers[level.key_marker_indices[lock]];
    // A `distance` of `None` means that walls disconnect the key, which another warning reports.
    key.distance?;

    let source = key.provenance.get_generated_location();
    let key_entry = edits
        .markers
        .iter()
        .position(|edit| edit.from == source && edit.to == Some(key.location()) && edit.from != edit.to);
    let door_entry = find_lock_edit(edits, level, lock);
    let edit = match (key_entry, door_entry, edits.start) {
        (Some(entry), ..) => format!("entry {} of touchup.markers", entry + 1),
        (_, Some(entry), _) => format!("entry {} of touchup.doors", entry + 1),
        (.., Some(_)) => "touchup.start".to_owned(),
        _ if edits.cells.is_empty() => "touchup.walls".to_owned(),
        _ => "touchup.cells".to_owned(),
    };
    Some(Warning::KeyUnreachable { key_number: key.number, cell: key.location(), edit })
}

/// Returns the index of the first entry of `touchup.doors` that places a door of `lock`, if any.
pub(super) fn find_lock_edit(edits: &PostEdits, level: &Level, lock: usize) -> Option<usize> {
    let doors: Vec<_> = level.doors.iter().filter(|door| door.lock == Some(lock)).collect();
    edits.doors.iter().position(|edit| {
        edit.get_destination().is_some_and(|(to, _)| doors.iter().any(|door| door.contains(to)))
    })
}
