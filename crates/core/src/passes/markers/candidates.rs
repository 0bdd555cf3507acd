//! Lists the candidate cells of each placement rule.

use super::input::MarkerPassInput;
use super::room_centers;
use crate::config::{Layout, MarkerRule, PlacementRule, RoleId};
use crate::geometry::{CellPos, Direction};
use crate::grid::{CellIndex, Grid, PrefabOrientation, TileFlags};
use crate::level::{Door, Region, Regions};
use crate::util::Cancelled;

/// The minimum wall length in cells for the `along-walls` rule. It excludes the sides of doorways and the
/// short segments of a curved wall.
const MIN_WALL_LENGTH: usize = 3;

/// A candidate cell for a marker, with the wall to mount it on if the rule determines one.
#[derive(Clone, Copy)]
pub(super) struct MarkerCandidate {
    pub cell: CellIndex,
    pub wall: Option<Direction>,
    /// The orientation of the room prefab that defines this marker, or `IDENTITY` for any other marker.
    pub orientation: PrefabOrientation,
}

impl From<CellIndex> for MarkerCandidate {
    fn from(cell: CellIndex) -> Self {
        Self { cell, wall: None, orientation: PrefabOrientation::IDENTITY }
    }
}

pub(super) fn list_candidates(
    input: &MarkerPassInput,
    rule: &MarkerRule,
) -> Result<Vec<MarkerCandidate>, Cancelled> {
    fn to_candidates(cells: impl IntoIterator<Item = CellIndex>) -> Vec<MarkerCandidate> {
        cells.into_iter().map(MarkerCandidate::from).collect()
    }
    let grid = input.grid;
    let iter_rooms = || {
        input.regions.into_iter().flat_map(|regions| regions.iter_rooms().map(move |(id, _)| (regions, id)))
    };
    Ok(match rule.place {
        PlacementRule::Fixed => to_candidates(
            rule.at
                .iter()
                .filter_map(|&location| grid.location_to_index(location))
                .filter(|&cell| grid.is_floor(cell)),
        ),
        PlacementRule::Anywhere => to_candidates(grid.iter_floor_cells()),
        PlacementRule::DeadEnds => {
            to_candidates(grid.iter_floor_cells().filter(|&cell| grid.is_dead_end(cell)))
        }
        PlacementRule::RoomCenters => to_candidates(room_centers::find_room_centers(grid, input.progress)?),
        PlacementRule::Center => {
            to_candidates(iter_rooms().map(|(regions, id)| regions.get_center_cell(grid, id)))
        }
        PlacementRule::Corners => to_candidates(
            iter_rooms()
                .flat_map(|(regions, id)| regions.get_cells(id))
                .copied()
                .filter(|&cell| is_corner(grid, cell)),
        ),
        PlacementRule::Walls => {
            to_candidates(grid.iter_floor_cells().filter(|&cell| find_wall_side(grid, cell).is_some()))
        }
        PlacementRule::AlongWalls => list_wall_candidates(input, rule.spacing.max(1) as usize),
        PlacementRule::ByDoors => {
            input.doors.iter().flat_map(|door| list_door_candidates(input, door)).collect()
        }
        PlacementRule::Route => to_candidates(input.route.iter().copied()),
    })
}

/// Returns the center cells of each room in which a `center` rule may place a marker.
pub(crate) fn find_marker_center_cells(layout: &Layout, grid: &Grid, regions: &Regions) -> Vec<CellIndex> {
    let rules = layout.markers.iter().map(|set| &set.rule).filter(|rule| rule.place == PlacementRule::Center);
    let role_filters: Vec<_> =
        rules.map(|rule| [&rule.role, &rule.outside_role].map(|name| layout.find_role(name))).collect();
    let is_eligible =
        |room: &Region| role_filters.iter().any(|&role_filter| passes_role_filter(role_filter, room.role));
    let eligible_rooms = regions.iter_rooms().map(|(_, room)| room).filter(|room| is_eligible(room));
    eligible_rooms.flat_map(|room| room.iter_center_cells(grid)).collect()
}

pub(crate) fn has_wall(grid: &Grid, cell: CellIndex, side: Direction) -> bool {
    !grid.has_flags(grid.get_adjacent_tile(cell, side), TileFlags::FLOOR)
}

/// Returns a side of `cell` that has a wall, if any. The search order depends on the cell's position, to
/// avoid a directional bias.
pub(crate) fn find_wall_side(grid: &Grid, cell: CellIndex) -> Option<Direction> {
    let CellPos { x, y } = grid.get_cell_pos(cell);
    Direction::East
        .rotate_clockwise((x + y) as usize)
        .iter_clockwise()
        .find(|&side| has_wall(grid, cell, side))
}

/// Returns whether `cell` has walls on exactly two adjacent sides.
fn is_corner(grid: &Grid, cell: CellIndex) -> bool {
    let [east, south, west, north] = Direction::ALL.map(|side| has_wall(grid, cell, side));
    east != west && south != north
}

fn list_wall_candidates(input: &MarkerPassInput, spacing: usize) -> Vec<MarkerCandidate> {
    let grid = input.grid;
    let get_region = |cell| input.regions.and_then(|regions| regions.get_region_id(cell));
    let mut candidates = Vec::new();
    for (first_cell, side) in grid.iter_floor_cells().flat_map(|cell| Direction::ALL.map(|side| (cell, side)))
    {
        let step_along_wall = |cell: CellIndex, direction: Direction| {
            let next = grid.get_open_neighbor(cell, direction);
            next.filter(|&next| has_wall(grid, next, side) && get_region(next) == get_region(cell))
        };
        // Opposite walls are traversed in the same direction, so that their markers line up.
        let wall_direction = side.to_positive_perpendicular();
        if !has_wall(grid, first_cell, side)
            || step_along_wall(first_cell, wall_direction.opposite()).is_some()
        {
            continue;
        }
        let wall_cells: Vec<_> =
            std::iter::successors(Some(first_cell), |&cell| step_along_wall(cell, wall_direction)).collect();
        if wall_cells.len() >= MIN_WALL_LENGTH {
            let marker_count = (wall_cells.len() / spacing).max(1);
            let margin = (wall_cells.len() - 1 - (marker_count - 1) * spacing) / 2;
            candidates.extend(
                wall_cells[margin..]
                    .iter()
                    .step_by(spacing)
                    .take(marker_count)
                    .map(|&cell| MarkerCandidate { wall: Some(side), ..cell.into() }),
            );
        }
    }
    candidates
}

/// Returns the room cells diagonally adjacent to the ends of `door` that have a wall toward it.
fn list_door_candidates(input: &MarkerPassInput, door: &Door) -> Vec<MarkerCandidate> {
    let grid = input.grid;
    let wall_direction = door.facing.to_positive_perpendicular();
    let mut candidates = Vec::new();
    for (end_tile, outward) in
        [(door.tiles[0], wall_direction.opposite()), (door.tiles[door.tiles.len() - 1], wall_direction)]
    {
        for side in [door.facing, door.facing.opposite()] {
            let front_cell = grid.tile_to_cell(grid.get_adjacent_tile(grid.get_tile_index(end_tile), side));
            let cell = front_cell.and_then(|cell| grid.get_open_neighbor(cell, outward));
            let is_in_room = |cell| input.regions.is_some_and(|regions| regions.get_room_id(cell).is_some());
            let cell = cell.filter(|&cell| is_in_room(cell) && has_wall(grid, cell, side.opposite()));
            candidates
                .extend(cell.map(|cell| MarkerCandidate { wall: Some(side.opposite()), ..cell.into() }));
        }
    }
    candidates
}

/// Returns whether `role` equals `required_role` and differs from `excluded_role`. Either condition is
/// skipped if its parameter is `None`.
pub(super) fn passes_role_filter(
    [required_role, excluded_role]: [Option<RoleId>; 2],
    role: Option<RoleId>,
) -> bool {
    (required_role.is_none() || role == required_role) && (excluded_role.is_none() || role != excluded_role)
}
