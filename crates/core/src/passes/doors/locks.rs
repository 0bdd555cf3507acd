//! Chooses the locks, the order in which they open, and the cells of their keys.

use super::candidates::DoorCandidate;
use super::cuts::{self, EdgeCut, NestedCuts};
use super::input::DoorPassInput;
use super::key_cells::{KeyCellSelector, is_next_to_door, measure_door_distances};
use super::zone_graph::ZoneGraph;
use crate::grid::CellIndex;
use crate::util::{Cancelled, Rng, RngStream};

/// The minimum number of moves that collecting a key adds to the route. Each value is tried only if too few
/// locks fit with the previous one.
const MIN_DETOURS: [u32; 3] = [20, 8, 1];
/// The maximum number of locked rooms. Each requires one traversal of the zone graph.
const MAX_LOCKED_ROOMS: usize = 100;
/// The maximum number of times lock placement is retried because a key has no acceptable cell.
const MAX_RETRIES: usize = 8;

pub(super) struct LockPlacement {
    pub lock_by_candidate: Vec<Option<usize>>,
    /// The key cell of each lock, in opening order.
    pub keys: Vec<CellIndex>,
    /// The indices of the keys that are next to a door that they open.
    pub keys_next_to_doors: Vec<usize>,
    /// The number of locks that must open before Goal is reachable.
    pub required_key_count: usize,
    pub requested_count: usize,
    /// The first reason why fewer than `requested_count` locks were placed. `None` if all were.
    pub shortfall_reason: Option<String>,
}

impl LockPlacement {
    pub fn new(candidate_count: usize) -> Self {
        Self {
            lock_by_candidate: vec![None; candidate_count],
            keys: Vec::new(),
            keys_next_to_doors: Vec::new(),
            required_key_count: 0,
            requested_count: 0,
            shortfall_reason: None,
        }
    }

    fn record_shortfall(&mut self, reason: impl Into<String>) {
        self.shortfall_reason.get_or_insert_with(|| reason.into());
    }
}

const NO_KEY_CELL_MESSAGE: &str = "each key needs a side way of its own, off the direct way to Goal: ask for fewer, or give the level more branches";

/// Places the locks and keys. If a key is on a reserved cell or too close to its doors, retries with that
/// key's zones excluded. Returns the first retry with the same lock count and no such key, or else the
/// initial placement.
pub(super) fn place_locks_with_retries(
    input: &DoorPassInput,
    candidates: &[DoorCandidate],
) -> Result<LockPlacement, Cancelled> {
    let (zones, selector) = (ZoneGraph::new(input, candidates)?, KeyCellSelector::new(input)?);
    let mut is_excluded = vec![false; zones.zone_count()];
    let (initial_placement, mut failed_zones) = place_locks(&selector, &zones, candidates, &is_excluded)?;
    for _ in 0..MAX_RETRIES {
        if failed_zones.iter().all(|&zone| is_excluded[zone]) {
            break;
        }
        failed_zones.iter().for_each(|&zone| is_excluded[zone] = true);
        let locks;
        (locks, failed_zones) = place_locks(&selector, &zones, candidates, &is_excluded)?;
        if failed_zones.is_empty() && locks.keys.len() == initial_placement.keys.len() {
            return Ok(locks);
        }
    }
    Ok(initial_placement)
}

/// Places the locks and keys once. Lock selection does not count zones marked in `is_excluded` as key
/// locations.
///
/// Also returns the zones of each key that is still on a reserved cell or too close to its doors.
fn place_locks(
    selector: &KeyCellSelector,
    zones: &ZoneGraph,
    candidates: &[DoorCandidate],
    is_excluded: &[bool],
) -> Result<(LockPlacement, Vec<usize>), Cancelled> {
    let (input, mut locks) = (selector.input, LockPlacement::new(candidates.len()));
    let mut rng = RngStream::LocksAndKeys.create_rng(input.layout.seed);
    let room_cuts = find_room_cuts(input, zones, &mut locks)?;
    let has_detour = |zone: usize, min_detour: u32| {
        !is_excluded[zone]
            && zones.get_cells(zone).iter().any(|&cell| selector.measure_detour(cell) >= min_detour)
    };
    let cut_chain = choose_lock_chain(input, zones, candidates, &room_cuts, has_detour, &mut locks, &mut rng);

    // Locked rooms that do not block Goal come first, so each opens as soon as it is reachable and can
    // contain the next key.
    let (goal_cuts, side_room_cuts): (Vec<_>, Vec<_>) =
        room_cuts.into_iter().partition(|cut| cut.blocks_goal);
    let cuts = side_room_cuts.into_iter().chain(cut_chain).chain(goal_cuts).collect();
    let key_zones = place_keys(zones, cuts, selector, &mut locks, &mut rng)?;

    // Keys are relocated only after all are placed, so that relocating one does not move the others.
    let mut failed_zones = Vec::new();
    for (lock, zone_indices) in key_zones.iter().enumerate() {
        let doors = candidates
            .iter()
            .zip(&locks.lock_by_candidate)
            .filter(|(_, candidate_lock)| **candidate_lock == Some(lock));
        let door_distances = measure_door_distances(input.grid, doors.map(|(candidate, _)| candidate));
        locks.keys[lock] = selector.relocate_key(zones, zone_indices, &locks.keys, lock, &door_distances);
        if is_next_to_door(locks.keys[lock], &door_distances) {
            locks.keys_next_to_doors.push(lock);
        }
        if selector.is_key_misplaced(locks.keys[lock], &door_distances) {
            failed_zones.extend(zone_indices);
        }
        input.progress.check_cancelled()?;
    }
    Ok((locks, failed_zones))
}

fn find_room_cuts(
    input: &DoorPassInput,
    zones: &ZoneGraph,
    locks: &mut LockPlacement,
) -> Result<Vec<EdgeCut>, Cancelled> {
    let mut cuts = Vec::new();
    for (index, role) in input.layout.roles.iter().enumerate().filter(|(_, role)| role.rule.locked) {
        let rooms: Vec<_> = input
            .regions
            .iter_rooms()
            .filter(|(_, room)| room.role.is_some_and(|role| role.0 == index))
            .collect();
        locks.requested_count += rooms.len().max(1);
        if rooms.is_empty() {
            locks.record_shortfall(match input.layout.check_any_storey_exists(role.rule.storeys) {
                Ok(()) => format!(
                    "the role {:?} has no room, other than Start's: change its pick, or add rooms",
                    role.name
                ),
                Err(error) => format!("of {}", error.with_key_prefix(&role.name).with_key_prefix("role")),
            });
        }
        for (id, room) in rooms {
            if cuts.len() == MAX_LOCKED_ROOMS {
                locks.record_shortfall(format!("at most {MAX_LOCKED_ROOMS} rooms can be locked: pick fewer"));
                break;
            }
            match cuts::find_enclosing_cut(zones, input.regions.get_cells(id)) {
                Some(cut) => cuts.push(cut),
                None => locks.record_shortfall(format!(
                    "no doors of up to {} cells can part the {:?} room at {} from Start: raise doors.max_width, or pick another room",
                    input.layout.doors.max_width, role.name, input.grid.cell_to_location(room.center)
                )),
            }
            input.progress.check_cancelled()?;
        }
    }
    Ok(cuts)
}

fn choose_lock_chain(
    input: &DoorPassInput,
    zones: &ZoneGraph,
    candidates: &[DoorCandidate],
    room_cuts: &[EdgeCut],
    has_detour: impl Fn(usize, u32) -> bool,
    locks: &mut LockPlacement,
    rng: &mut Rng,
) -> Vec<EdgeCut> {
    let lock_count = input.layout.locks.count as usize;
    locks.requested_count += lock_count;
    if lock_count == 0 {
        return Vec::new();
    }
    if input.endpoints.start_distances.get(input.endpoints.goal).is_none() {
        locks.record_shortfall("there is no way from Start to Goal: join the pieces");
        return Vec::new();
    }
    let (nested_cuts, mut cut_chain) = (NestedCuts::new(zones, candidates, room_cuts), Vec::new());
    for min_detour in MIN_DETOURS {
        cut_chain = nested_cuts.choose_cut_chain(zones, lock_count, |zone| has_detour(zone, min_detour), rng);
        if cut_chain.len() == lock_count {
            return cut_chain;
        }
    }
    if nested_cuts.has_cuts() {
        locks.record_shortfall(NO_KEY_CELL_MESSAGE);
    } else {
        let max_width = input.layout.doors.max_width;
        locks.record_shortfall(format!("no doors of up to {max_width} cells can part Goal from Start: raise doors.max_width, or narrow the way"));
    }
    cut_chain
}

/// Simulates a playthrough that repeatedly opens the first reachable lock in `cuts`. Each key is placed in
/// the most recently opened zones with a valid cell. Returns the zone indices considered for each key.
fn place_keys(
    zones: &ZoneGraph,
    mut cuts: Vec<EdgeCut>,
    selector: &KeyCellSelector,
    locks: &mut LockPlacement,
    rng: &mut Rng,
) -> Result<Vec<Vec<usize>>, Cancelled> {
    let mut key_zones = Vec::new();
    // A candidate that belongs to two cuts opens with the later key.
    let mut lock_counts = vec![0; zones.edges.len()];
    cuts.iter().flat_map(|cut| &cut.candidates).for_each(|&candidate| lock_counts[candidate] += 1);
    let mut is_reached = vec![false; zones.zone_count()];
    let mut opened_zones =
        vec![zones.flood_fill(zones.start_zone, &mut is_reached, |candidate, _| lock_counts[candidate] == 0)];

    while !cuts.is_empty() {
        let is_on_frontier = |&candidate: &usize| {
            lock_counts[candidate] == 1
                && is_reached[zones.edges[candidate][0]] != is_reached[zones.edges[candidate][1]]
        };
        let next_index = cuts.iter().position(|cut| cut.candidates.iter().any(is_on_frontier));
        let cut = cuts.remove(next_index.unwrap_or(0));
        let key = opened_zones.iter().rev().find_map(|zone_indices| {
            let cells = selector.list_candidates(zones, zone_indices, &locks.keys);
            Some((selector.choose_cell(cells, rng)?, zone_indices))
        });
        match (next_index, key) {
            (None, _) => locks.record_shortfall("two locks would have the same doors: lock fewer rooms"),
            (_, None) => locks.record_shortfall(NO_KEY_CELL_MESSAGE),
            (_, Some((key, zone_indices))) => {
                key_zones.push(zone_indices.clone());
                cut.candidates
                    .iter()
                    .for_each(|&candidate| locks.lock_by_candidate[candidate] = Some(locks.keys.len()));
                locks.keys.push(key);
                locks.required_key_count += usize::from(!is_reached[zones.goal_zone]);
            }
        }

        cut.candidates.iter().for_each(|&candidate| lock_counts[candidate] -= 1);
        let mut zone_indices = Vec::new();
        for sides in cut
            .candidates
            .iter()
            .filter(|&&candidate| lock_counts[candidate] == 0)
            .map(|&candidate| zones.edges[candidate])
        {
            if sides.iter().any(|&zone| is_reached[zone]) {
                for zone in sides {
                    zone_indices.extend(
                        zones.flood_fill(zone, &mut is_reached, |candidate, _| lock_counts[candidate] == 0),
                    );
                }
            }
        }
        opened_zones.push(zone_indices);
        selector.input.progress.check_cancelled()?;
    }
    if !is_reached[zones.goal_zone] {
        locks.required_key_count = 0;
    }
    Ok(key_zones)
}
