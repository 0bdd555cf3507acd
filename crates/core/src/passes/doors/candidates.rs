//! Finds the candidate positions for doors.

use super::input::DoorPassInput;
use super::span::measure_door_span;
use crate::config::RoleDoors;
use crate::geometry::Direction;
use crate::grid::{CellIndex, Grid, TileFlags, TileIndex, TileMap};
use crate::level::RegionId;
use crate::util::{Cancelled, RngStream};

/// A possible door position: a straight line of floor tiles from wall to wall. The floor tiles along each
/// side of the line are contiguous.
///
/// On a thick grid its tiles are cells. On a thin grid they are open walls and the pillars between them.
#[derive(Clone, Copy)]
pub(super) struct DoorCandidate {
    first_tile: TileIndex,
    tile_count: usize,
    /// The direction of travel through the door: east or south.
    pub normal: Direction,
    /// An adjacent cell on each side, ordered along `normal`.
    pub side_cells: [CellIndex; 2],
    /// The room on each side, if any.
    pub rooms: [Option<RegionId>; 2],
    /// Whether this candidate gets a door even without a lock. The roles of `rooms` determine it, or else it
    /// is random with probability `doors.share`.
    pub has_door: bool,
    /// Whether any of the candidate's tiles is part of a chamber.
    is_in_chamber: bool,
}

impl DoorCandidate {
    pub fn iter_tiles(&self, grid: &Grid) -> impl Iterator<Item = TileIndex> {
        grid.iter_ray(self.first_tile, self.normal.to_positive_perpendicular()).take(self.tile_count)
    }

    pub fn iter_rooms(&self) -> impl Iterator<Item = RegionId> + use<> {
        self.rooms.into_iter().flatten()
    }

    pub fn is_adjacent_to_room(&self) -> bool {
        self.rooms != [None; 2]
    }
}

/// Greedily selects door candidates that do not conflict. Candidates required by a room's role have priority,
/// followed by the others adjacent to a room. The rest are included only if `include_passages` is true.
pub(super) fn select_candidates(
    input: &DoorPassInput,
    include_passages: bool,
) -> Result<Vec<DoorCandidate>, Cancelled> {
    let grid = input.grid;
    let mut candidates = Vec::new();
    for tile in grid.iter_tiles().filter(|&tile| grid.is_floor(tile)) {
        let tile_candidates = [Direction::East, Direction::South]
            .into_iter()
            .filter_map(|normal| create_candidate(input, tile, normal));
        candidates
            .extend(tile_candidates.filter(|candidate| include_passages || candidate.is_adjacent_to_room()));
        input.progress.check_cancelled()?;
    }
    let mut rng = RngStream::Doors.create_rng(input.layout.seed);
    for candidate in candidates.iter_mut().filter(|candidate| candidate.is_adjacent_to_room()) {
        // Sampled unconditionally, so that adding a lock or a role does not shift the RNG stream.
        let is_sampled = rng.next_bool(input.layout.doors.share);
        candidate.has_door = get_role_door_override(input, candidate).unwrap_or(is_sampled);
    }
    candidates.sort_by_cached_key(|candidate| {
        (
            !candidate.is_adjacent_to_room(),
            get_role_door_override(input, candidate) != Some(true),
            candidate.is_in_chamber,
            candidate.tile_count,
        )
    });

    // On a thick grid, the cells on both sides of a door must stay free of other doors.
    let mut is_blocked = TileMap::new(grid, false);
    candidates.retain(|candidate| {
        if candidate.iter_tiles(grid).any(|tile| is_blocked[tile]) {
            return false;
        }
        for tile in candidate.iter_tiles(grid) {
            if grid.is_thin() {
                is_blocked[tile] = true;
            } else {
                grid.get_neighborhood(tile).into_iter().for_each(|neighbor| is_blocked[neighbor] = true);
            }
        }
        true
    });
    Ok(candidates)
}

/// Returns whether the roles of the rooms at `candidate` require or forbid a door, or `None` if they do
/// neither. If they conflict, a door is required.
fn get_role_door_override(input: &DoorPassInput, candidate: &DoorCandidate) -> Option<bool> {
    let get_override = |room: RegionId| {
        let rule = &input.layout.roles[input.regions[room].role?.0].rule;
        if rule.locked {
            Some(true)
        } else {
            (rule.doors != RoleDoors::Auto).then_some(rule.doors == RoleDoors::Always)
        }
    };
    candidate.iter_rooms().filter_map(get_override).max()
}

fn create_candidate(
    input: &DoorPassInput,
    first_tile: TileIndex,
    normal: Direction,
) -> Option<DoorCandidate> {
    let (grid, tangent) = (input.grid, normal.to_positive_perpendicular());
    if grid.has_flags(grid.get_adjacent_tile(first_tile, tangent.opposite()), TileFlags::FLOOR) {
        return None;
    }
    let is_thin_wall = grid.get_position(first_tile).to_array().map(|coordinate| coordinate % 2 == 0)
        == [normal == Direction::East, normal == Direction::South];
    if grid.is_thin() && !is_thin_wall {
        return None;
    }
    let (tile_count, end_tile) = measure_door_span(grid, first_tile, normal, input.layout.doors.max_width)?;
    let iter_tiles = || grid.iter_ray(first_tile, tangent).take(tile_count);
    let iter_cells = || iter_tiles().filter_map(|tile| grid.tile_to_cell(tile));
    let is_occupied = |cell| {
        grid.has_flags(cell, TileFlags::ROOM)
            || input.pinned_cells.contains(&cell)
            || grid.is_at_doorway(cell)
    };
    let is_passable = |tile| grid.is_open(tile, normal) && grid.is_open(tile, normal.opposite());
    if grid.has_flags(end_tile, TileFlags::FLOOR)
        || !iter_tiles().any(is_passable)
        || iter_cells().any(is_occupied)
    {
        return None;
    }

    // If the floor on one side is not contiguous, a player could cross its gap along the closed door.
    let inspect_side = |direction: Direction| {
        let mut adjacent_tiles = iter_tiles()
            .map(|tile| grid.get_adjacent_tile(tile, direction))
            .skip_while(|&tile| !grid.is_floor(tile));
        let floor_run = adjacent_tiles
            .by_ref()
            .take_while(|&tile| grid.is_floor(tile))
            .filter_map(|tile| grid.tile_to_cell(tile));
        let (cell, room) = floor_run
            .fold((None, None), |(_, room), cell| (Some(cell), room.or(input.regions.get_room_id(cell))));
        let has_more_floor = adjacent_tiles.any(|tile| grid.is_floor(tile));
        (!has_more_floor).then_some((cell?, room))
    };
    let ((back_cell, back_room), (front_cell, front_room)) =
        (inspect_side(normal.opposite())?, inspect_side(normal)?);
    let is_inside_room = back_room.is_some() && back_room == front_room;
    (!is_inside_room).then(|| DoorCandidate {
        first_tile,
        tile_count,
        normal,
        side_cells: [back_cell, front_cell],
        rooms: [back_room, front_room],
        has_door: false,
        is_in_chamber: iter_cells().any(|cell| input.regions.get_room_id(cell).is_some()),
    })
}

#[cfg(test)]
impl DoorCandidate {
    /// Creates a candidate with no tiles, for tests that only read its `rooms`.
    pub fn from_rooms(rooms: [Option<RegionId>; 2]) -> Self {
        Self {
            first_tile: CellIndex::default().to_tile(),
            tile_count: 0,
            normal: Direction::East,
            side_cells: Default::default(),
            rooms,
            has_door: false,
            is_in_chamber: false,
        }
    }
}
