//! Classifies the floor that post-edits add as either a corridor or an extension of a room.

use rustc_hash::FxHashSet;

use crate::geometry::{Direction, Rect, TilePos};
use crate::grid::{CellIndex, Grid, find_components};
use crate::level::Regions;

/// The maximum corridor width, in cells. It equals the default of `doors.max_width`.
const MAX_CORRIDOR_WIDTH: i32 = 4;

/// Returns the cells of `new_floor` that form corridors. A narrow connected component is a corridor if it
/// meets three conditions:
///
/// - It has a wall on both sides of at least one cross-section.
/// - It has at least two openings, or a door.
/// - It is longer than it is wide, or connects two regions.
///
/// `old_regions` does not contain `new_floor`. `door_tiles` has the column and row of each door that a
/// post-edit places.
pub(super) fn find_corridor_cells(
    grid: &Grid,
    old_regions: &Regions,
    new_floor: &FxHashSet<CellIndex>,
    door_tiles: &FxHashSet<TilePos>,
) -> Vec<CellIndex> {
    let narrow_cells: FxHashSet<_> =
        new_floor.iter().copied().filter(|&cell| !is_in_open_area(grid, cell)).collect();
    let is_corridor = |cells: &Vec<CellIndex>| {
        let neighbors = cells.iter().flat_map(|&cell| grid.iter_open_neighbors(cell));
        let old_neighbors = neighbors.filter(|neighbor| !new_floor.contains(neighbor));
        let joined_regions: FxHashSet<_> =
            old_neighbors.filter_map(|neighbor| old_regions.get_region_id(neighbor)).collect();
        let has_old_neighbor = |&&cell: &&CellIndex| {
            grid.iter_open_neighbors(cell).any(|neighbor| !new_floor.contains(&neighbor))
        };
        let opening_width = cells.iter().filter(has_old_neighbor).count();
        cells.iter().any(|&cell| is_between_walls(grid, new_floor, cell))
            && (joined_regions.len() > 1 || cells.len() > opening_width.pow(2))
            && (count_openings(grid, &narrow_cells, cells) > 1
                || cells.iter().any(|&cell| has_door(grid, door_tiles, cell)))
    };
    find_components(grid, &narrow_cells).into_iter().filter(is_corridor).flatten().collect()
}

/// Counts the separate openings from `cells`, a connected component of `narrow_cells`, to other floor.
fn count_openings(grid: &Grid, narrow_cells: &FxHashSet<CellIndex>, cells: &[CellIndex]) -> usize {
    let neighbors = cells.iter().flat_map(|&cell| grid.iter_open_neighbors(cell));
    find_components(grid, &neighbors.filter(|neighbor| !narrow_cells.contains(neighbor)).collect()).len()
}

/// Returns whether `door_tiles` contains `cell` or, on a thin grid, one of its wall tiles.
fn has_door(grid: &Grid, door_tiles: &FxHashSet<TilePos>, cell: CellIndex) -> bool {
    let has_door_in_wall =
        |direction| door_tiles.contains(&grid.get_position(grid.get_adjacent_tile(cell, direction)));
    door_tiles.contains(&grid.get_position(cell))
        || grid.is_thin() && Direction::ALL.into_iter().any(has_door_in_wall)
}

/// Returns whether `cell` is inside a square of floor that is wider than `MAX_CORRIDOR_WIDTH`.
fn is_in_open_area(grid: &Grid, cell: CellIndex) -> bool {
    let [x, y] = Rect::from_index(grid, cell).min;
    let corners =
        (0..=MAX_CORRIDOR_WIDTH).flat_map(|dy| (0..=MAX_CORRIDOR_WIDTH).map(move |dx| [x - dx, y - dy]));
    let squares = corners.map(|corner| Rect::from_min_size(corner, [MAX_CORRIDOR_WIDTH + 1; 2]));
    squares.filter(|&square| Rect::from_grid(grid).contains(square)).any(|square| {
        let [first, last] = square.to_corners().map(|corner| grid.cell_to_index(corner));
        grid.iter_tiles_between(first, last).all(|tile| grid.is_floor(tile))
    })
}

/// Returns whether a wall-to-wall line of at most `MAX_CORRIDOR_WIDTH` cells, all in `new_floor`, passes through
/// `cell`.
fn is_between_walls(grid: &Grid, new_floor: &FxHashSet<CellIndex>, cell: CellIndex) -> bool {
    let cast_ray = |direction: Direction| {
        std::iter::successors(Some(cell), move |&cell| grid.get_open_neighbor(cell, direction))
            .take(MAX_CORRIDOR_WIDTH as usize + 1)
    };
    [Direction::East, Direction::South].into_iter().any(|direction| {
        let line: Vec<_> = cast_ray(direction).chain(cast_ray(direction.opposite()).skip(1)).collect();
        line.len() <= MAX_CORRIDOR_WIDTH as usize && line.iter().all(|cell| new_floor.contains(cell))
    })
}
