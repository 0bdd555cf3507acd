//! Places doors, locks and keys.
//!
//! `candidates` finds every possible door position, and `zone_graph` builds a graph of the floor between
//! them. `cuts` chooses edge cuts of that graph to lock. `locks` opens them in order from Start and places
//! each key in the zones reached so far, so every level is solvable by construction.

mod candidates;
mod cuts;
mod input;
mod key_cells;
mod locks;
mod placement;
mod span;
mod zone_graph;

use crate::geometry::TileLocation;
use crate::level::{Door, Provenance, Warning};
use crate::util::Error;
use candidates::DoorCandidate;
pub(crate) use input::DoorPassInput;
pub(crate) use placement::DoorPlacement;
pub(crate) use span::measure_door_span;

pub(crate) fn place_doors(
    input: &DoorPassInput,
    warnings: &mut Vec<Warning>,
) -> Result<DoorPlacement, Error> {
    let layout = input.layout;
    let candidates = candidates::select_candidates(input, layout.has_locks())?;
    let locks = if layout.has_locks() {
        locks::place_locks_with_retries(input, &candidates)?
    } else {
        locks::LockPlacement::new(candidates.len())
    };
    if let Some(reason) = locks.shortfall_reason {
        let message =
            format!("only {} of {} locks fit, because {reason}", locks.keys.len(), locks.requested_count);
        if !layout.locks.or_fewer {
            return Err(Error::setting("locks", format!("{message}; or set locks.or_fewer")));
        }
        warnings.push(Warning::FewerLocks(message));
    }

    if !layout.locks.avoid_doors {
        warnings.extend(locks.keys_next_to_doors.iter().map(|&lock| Warning::KeyNextToDoor {
            key_number: lock + 1,
            cell: input.grid.index_to_location(locks.keys[lock]),
        }));
    }

    if layout.doors.share > 0.0 && input.regions.iter_rooms().next().is_none() {
        warnings.push(Warning::NoRoomForDoors);
    }

    let door_candidates = candidates
        .iter()
        .zip(locks.lock_by_candidate)
        .filter(|(candidate, lock)| candidate.has_door || lock.is_some());
    let mut doors: Vec<_> =
        door_candidates.map(|(candidate, lock)| create_door(input, candidate, lock)).collect();
    doors.sort_by_key(|(distance, _)| *distance);
    Ok(DoorPlacement {
        doors: doors.into_iter().zip(1..).map(|((_, door), number)| Door { number, ..door }).collect(),
        keys: locks.keys,
        required_key_count: locks.required_key_count,
    })
}

/// Returns the distance of `candidate` from Start, and its door. The number and storey are assigned later.
fn create_door(input: &DoorPassInput, candidate: &DoorCandidate, lock: Option<usize>) -> (u32, Door) {
    let [back_distance, front_distance] =
        candidate.side_cells.map(|cell| input.endpoints.start_distances.get(cell).unwrap_or(u32::MAX));
    let door = Door {
        number: 0,
        provenance: Provenance::Generated(TileLocation::default()),
        storey: 0,
        tiles: candidate.iter_tiles(input.grid).map(|tile| input.grid.get_position(tile)).collect(),
        facing: if back_distance <= front_distance { candidate.normal } else { candidate.normal.opposite() },
        rooms: candidate.iter_rooms().collect(),
        lock,
    };
    (back_distance.min(front_distance), door)
}
