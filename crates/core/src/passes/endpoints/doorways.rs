//! Doorways in the outer wall: the entrance, the exit and painted doorways.

use crate::config::Symmetry;
use crate::connect::carve_symmetric_path;
use crate::geometry::{Direction, TileLocation, TilePos};
use crate::grid::{CellIndex, DistanceField, GenerationContext, Grid, TileFlags, TileIndex, TileKind};
use crate::level::Warning;
use crate::util::Cancelled;

/// A candidate doorway: a straight tunnel from the outer wall to the nearest floor cell.
#[derive(Clone, Copy)]
pub(crate) struct DoorwayCandidate {
    /// The tile of the outer wall to open.
    wall_tile: TileIndex,
    inward: Direction,
    /// The first floor cell behind the wall.
    pub floor_cell: CellIndex,
    /// The distance from `wall_tile` to `floor_cell`, in tiles.
    pub depth: usize,
}

impl DoorwayCandidate {
    /// Opens the wall and carves inward to the floor. Returns the first cell inside the wall.
    pub fn carve_opening(
        self,
        context: &mut GenerationContext,
        symmetry: Option<Symmetry>,
    ) -> Result<CellIndex, Cancelled> {
        let path: Vec<_> =
            context.grid.iter_ray(self.wall_tile, self.inward).skip(1).take(self.depth).collect();
        carve_symmetric_path(context, &path, symmetry)?;
        context.grid.open_doorway(self.wall_tile);
        Ok(context.grid.tile_to_cell(path[0]).unwrap_or(self.floor_cell))
    }

    /// Returns whether no tile between `wall_tile` and `floor_cell` has an open tile on either side.
    pub fn has_solid_sides(self, grid: &Grid) -> bool {
        let mut tunnel_tiles = grid.iter_ray(self.wall_tile, self.inward).take(self.depth).skip(1);
        tunnel_tiles.all(|tile| self.inward.to_perpendiculars().iter().all(|&side| !grid.is_open(tile, side)))
    }

    /// Returns whether `has_solid_sides` is true and `floor_cell` is not a corner, meaning that it is open on
    /// both sides or on neither.
    pub fn has_solid_sides_and_no_corner(self, grid: &Grid) -> bool {
        let [is_right_open, is_left_open] =
            self.inward.to_perpendiculars().map(|side| grid.is_open(self.floor_cell, side));
        is_left_open == is_right_open && self.has_solid_sides(grid)
    }

    /// Returns whether the tunnels of `self` and `other_doorway`, each from `wall_tile` to `floor_cell`, intersect or
    /// are adjacent.
    pub fn is_adjacent_to(self, other_doorway: Self, grid: &Grid) -> bool {
        let compute_span = |doorway: Self, axis: usize| {
            let [a, b] = [doorway.wall_tile, doorway.floor_cell.to_tile()]
                .map(|tile| grid.get_position(tile).to_array()[axis]);
            [a.min(b), a.max(b)]
        };
        (0..2)
            .map(|axis| [self, other_doorway].map(|doorway| compute_span(doorway, axis)))
            .all(|[a, b]| a[0] <= b[1] + 1 && b[0] <= a[1] + 1)
    }
}

/// Returns all candidate doorways, by scanning each row and column of cells from both ends.
pub(super) fn find_candidates(grid: &Grid) -> Vec<DoorwayCandidate> {
    grid.storey_indices().flat_map(|storey| find_storey_candidates(grid, storey)).collect()
}

fn find_storey_candidates(grid: &Grid, storey: u8) -> Vec<DoorwayCandidate> {
    let top = grid.get_first_row(storey) as i32;
    let (right, bottom) = (grid.column_count() as i32 - 1, top + grid.storey_row_count() as i32 - 1);
    let pitch = grid.pitch();
    let rows = (top + 1..bottom)
        .step_by(pitch)
        .flat_map(|y| [([0, y], Direction::East), ([right, y], Direction::West)]);
    let columns = (1..right)
        .step_by(pitch)
        .flat_map(|x| [([x, top], Direction::South), ([x, bottom], Direction::North)]);
    rows.chain(columns).filter_map(|(edge, inward)| scan_inward(grid, edge, inward)).collect()
}

/// Scans from tile `[x, y]` in direction `inward` to the outer wall, and returns the doorway there, if any.
fn scan_inward(grid: &Grid, [x, y]: [i32; 2], inward: Direction) -> Option<DoorwayCandidate> {
    let [dx, dy] = inward.to_offset();
    let length = [grid.column_count(), grid.storey_row_count()][inward.axis()] as i32;
    let outer_wall = (0..length)
        .map(|step| [x + dx * step, y + dy * step])
        .find(|&[x, y]| grid.get_tile(x, y) != TileKind::Void)?;
    find_doorway_at(grid, outer_wall, inward)
}

/// Returns the doorway through the outer-wall tile `[x, y]`, or `None` if that tile cannot have one.
fn find_doorway_at(grid: &Grid, [x, y]: [i32; 2], inward: Direction) -> Option<DoorwayCandidate> {
    let [dx, dy] = inward.to_offset();
    // A doorway needs a straight wall: this tile and the two beside it must each have a void tile on the
    // outside.
    let is_straight_wall = (-1..=1).all(|side| {
        let [x, y] = [x + dy * side, y + dx * side];
        grid.get_tile(x, y) != TileKind::Floor && grid.get_tile(x - dx, y - dy) == TileKind::Void
    });
    if !is_straight_wall
        || grid.get_tile(x, y) == TileKind::Void
        || grid.get_tile(x + dx, y + dy) == TileKind::Void
    {
        return None;
    }
    let wall_tile = grid.get_tile_index(TilePos::new(x as usize, y as usize));
    let (depth, floor_cell) =
        grid.iter_ray(wall_tile, inward).enumerate().skip(1).find(|&(_, tile)| {
            grid.has_flags(tile, TileFlags::FLOOR | TileFlags::SOLID | TileFlags::OUTSIDE)
        })?;
    let floor_cell = grid
        .tile_to_cell(floor_cell)
        .filter(|&floor_cell| grid.is_floor(floor_cell) && !grid.is_stairs(floor_cell))?;
    // The outer wall may be part of a stairwell's enclosing wall, which must have only one opening.
    let is_next_to_stairs = inward
        .to_perpendiculars()
        .into_iter()
        .any(|side| grid.is_stairs(grid.get_adjacent_tile(floor_cell, side)));
    let is_blocked = grid.has_flags(wall_tile, TileFlags::PAINTED_WALL) || (depth == 1 && is_next_to_stairs);
    (!is_blocked).then_some(DoorwayCandidate { wall_tile, inward, floor_cell, depth })
}

/// Returns the element of `doorways` with the smallest value in `distances`, and that distance. Skips
/// doorways that are unreachable or adjacent to `other_doorway`.
pub(super) fn find_nearest_doorway(
    grid: &Grid,
    doorways: impl Iterator<Item = DoorwayCandidate>,
    distances: &DistanceField,
    other_doorway: Option<DoorwayCandidate>,
) -> Option<(DoorwayCandidate, u32)> {
    let is_separate = |doorway: &DoorwayCandidate| {
        other_doorway.is_none_or(|other_doorway| {
            let [a, b] = [doorway.wall_tile, other_doorway.wall_tile].map(|tile| grid.get_position(tile));
            a.x.abs_diff(b.x) > 1 || a.y.abs_diff(b.y) > 1
        })
    };
    let attach_distance = |doorway: DoorwayCandidate| Some((doorway, distances.get(doorway.floor_cell)?));
    let reachable = doorways.filter(is_separate).filter_map(attach_distance);
    reachable.min_by_key(|&(doorway, distance)| (distance, doorway.depth))
}

/// Opens a doorway at each of `tiles`, and returns a warning for each that cannot be opened.
pub(crate) fn open_painted_doorways(grid: &mut Grid, tiles: &[TileLocation]) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for &tile in tiles {
        if !grid.storey_indices().contains(&tile.storey) {
            continue;
        }
        if tile.position.y >= grid.storey_row_count() {
            warnings.push(Warning::DoorwaySkipped { tile });
            continue;
        }
        let x = tile.position.x.min(u16::MAX.into()) as i32;
        let y = (tile.position.y + grid.get_first_row(tile.storey)) as i32;
        if grid.get_tile(x, y) == TileKind::Floor
            && grid.has_flags(grid.get_tile_index(TilePos::new(x as usize, y as usize)), TileFlags::OUTSIDE)
        {
            continue;
        }
        let mut candidates =
            Direction::ALL.into_iter().filter_map(|inward| find_doorway_at(grid, [x, y], inward));
        match candidates.find(|candidate| candidate.depth == 1) {
            Some(doorway) => grid.open_doorway(doorway.wall_tile),
            None => warnings.push(Warning::DoorwaySkipped { tile }),
        }
    }
    warnings
}
