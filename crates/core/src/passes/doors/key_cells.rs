//! Chooses the cell of a key within given zones.

use rustc_hash::FxHashMap;

use super::candidates::DoorCandidate;
use super::input::DoorPassInput;
use super::zone_graph::ZoneGraph;
use crate::grid::{CellIndex, DistanceField, Grid};
use crate::util::{Cancelled, Rng, RngStream, retain_if_any, run_bfs};

/// The distance in moves from a key to its lock's doors below which `locks.avoid_doors` relocates the key.
/// Changing it changes the levels that saved layouts generate.
const MIN_DOOR_DISTANCE: u32 = 3;
/// The minimum distance, in moves, from a relocated key to its doors. If no cell is that far, the farthest is
/// used.
const TARGET_DOOR_DISTANCE: u32 = 12;

/// The distance in moves to the nearest door of one lock, for each cell closer than [`TARGET_DOOR_DISTANCE`].
type DoorDistances = FxHashMap<CellIndex, u32>;

pub(super) fn measure_door_distances<'a>(
    grid: &Grid,
    doors: impl Iterator<Item = &'a DoorCandidate>,
) -> DoorDistances {
    let mut cells = Vec::new();
    for door in doors {
        let directions = [door.normal, door.normal.opposite()];
        let adjacent_tiles = door
            .iter_tiles(grid)
            .flat_map(|tile| directions.map(|direction| grid.get_adjacent_tile(tile, direction)));
        cells.extend(
            adjacent_tiles.filter(|&tile| grid.is_floor(tile)).filter_map(|tile| grid.tile_to_cell(tile)),
        );
    }
    let mut distances: FxHashMap<_, _> = cells.iter().map(|&cell| (cell, 1)).collect();
    let visit_cell = |from, next| {
        let distance = distances[&from] + 1;
        distance < TARGET_DOOR_DISTANCE
            && !distances.contains_key(&next)
            && distances.insert(next, distance).is_none()
    };
    run_bfs(&mut cells, |cell| grid.iter_open_neighbors(cell), visit_cell);
    distances
}

/// Returns whether `cell` has a distance of less than `MIN_DOOR_DISTANCE` moves in `door_distances`.
pub(super) fn is_next_to_door(cell: CellIndex, door_distances: &DoorDistances) -> bool {
    door_distances.get(&cell).is_some_and(|&distance| distance < MIN_DOOR_DISTANCE)
}

/// Filters the candidate cells for a key, and selects one.
pub(super) struct KeyCellSelector<'a> {
    pub input: &'a DoorPassInput<'a>,
    goal_distances: DistanceField,
}

impl<'a> KeyCellSelector<'a> {
    pub fn new(input: &'a DoorPassInput<'a>) -> Result<Self, Cancelled> {
        Ok(Self {
            input,
            goal_distances: DistanceField::from_index(input.grid, input.endpoints.goal, input.progress)?,
        })
    }

    /// Returns the number of moves that visiting `cell` adds to the path from Start to Goal, or 0 if `cell`
    /// is unreachable, pinned or part of a stairwell.
    pub fn measure_detour(&self, cell: CellIndex) -> u32 {
        let DoorPassInput { grid, endpoints, pinned_cells, .. } = *self.input;
        if pinned_cells.contains(&cell) || grid.is_stairs(cell) {
            return 0;
        }
        let Some(start_distance) = endpoints.start_distances.get(cell) else { return 0 };
        start_distance + self.goal_distances.get(cell).unwrap_or(0)
            - endpoints.start_distances.get(endpoints.goal).unwrap_or(0)
    }

    /// Returns the cells of the zones at `zone_indices` that require a detour and are not in
    /// `occupied_cells`.
    pub fn list_candidates(
        &self,
        zones: &ZoneGraph,
        zone_indices: &[usize],
        occupied_cells: &[CellIndex],
    ) -> Vec<CellIndex> {
        let cells = zone_indices.iter().flat_map(|&zone| zones.get_cells(zone)).copied();
        cells.filter(|cell| self.measure_detour(*cell) > 0 && !occupied_cells.contains(cell)).collect()
    }

    fn prefer_key_role(&self, cells: &mut Vec<CellIndex>) {
        let DoorPassInput { layout, regions, .. } = *self.input;
        let key_role = layout.find_role(&layout.locks.key_role);
        retain_if_any(cells, |cell| key_role.is_some() && regions.get_role(cell) == key_role);
    }

    /// Returns whether `cell` is in `reserved_cells`, or is too close to a door in `door_distances` while
    /// `locks.avoid_doors` is set.
    pub fn is_key_misplaced(&self, cell: CellIndex, door_distances: &DoorDistances) -> bool {
        self.input.reserved_cells.contains(&cell)
            || self.input.layout.locks.avoid_doors && is_next_to_door(cell, door_distances)
    }

    /// Returns a replacement for `key_cells[lock_index]` if `is_key_misplaced` is true for it, or else the same
    /// cell. The key stays within `zone_indices`, so the locks open in the same order.
    pub fn relocate_key(
        &self,
        zones: &ZoneGraph,
        zone_indices: &[usize],
        key_cells: &[CellIndex],
        lock_index: usize,
        door_distances: &DoorDistances,
    ) -> CellIndex {
        let DoorPassInput { layout, reserved_cells, .. } = *self.input;
        let current_cell = key_cells[lock_index];
        let get_distance = |cell| door_distances.get(&cell).copied().unwrap_or(TARGET_DOOR_DISTANCE);
        if !self.is_key_misplaced(current_cell, door_distances) {
            return current_cell;
        }
        let mut cells = self.list_candidates(zones, zone_indices, key_cells);
        cells.push(current_cell);
        retain_if_any(&mut cells, |cell| !reserved_cells.contains(&cell));
        retain_if_any(&mut cells, |cell| get_distance(cell) >= MIN_DOOR_DISTANCE);
        self.prefer_key_role(&mut cells);
        let max_distance = cells.iter().map(|&cell| get_distance(cell)).max();
        cells.retain(|&cell| Some(get_distance(cell)) == max_distance);
        if cells.contains(&current_cell) {
            return current_cell;
        }
        let mut rng = RngStream::KeyRelocation(lock_index).create_rng(layout.seed);
        self.choose_cell(cells, &mut rng).unwrap_or(current_cell)
    }

    /// Returns a random element of `cells`, or `None` if it is empty. Prefers, in order: rooms with
    /// `locks.key_role`, a detour of at least half the longest, room centers, and dead ends.
    pub fn choose_cell(&self, mut cells: Vec<CellIndex>, rng: &mut Rng) -> Option<CellIndex> {
        let DoorPassInput { grid, regions, .. } = *self.input;
        self.prefer_key_role(&mut cells);
        let max_detour = cells.iter().map(|&cell| self.measure_detour(cell)).max()?;
        retain_if_any(&mut cells, |cell| 2 * self.measure_detour(cell) >= max_detour);
        retain_if_any(&mut cells, |cell| {
            regions.get_room_id(cell).is_some_and(|room| regions.get_center_cell(grid, room) == cell)
        });
        retain_if_any(&mut cells, |cell| grid.is_dead_end(cell));
        rng.remove_random(&mut cells)
    }
}
