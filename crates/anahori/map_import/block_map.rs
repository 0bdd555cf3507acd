//! Converts a map with one character or pixel per tile to a `Layout` with thick walls, in which each cell is
//! constrained to floor or wall.

use anahori_core::{CellLocation, CellPos, Layout, TileLocation};

use super::error::MapError;
use super::stairwells::ImportedStairwell;
use super::symbols::apply_symbols;
use super::tile_map::{MapTile, TileMap};

pub(super) fn build_single_storey_layout(mut map: TileMap) -> Result<Layout, MapError> {
    resolve_blank_tiles(&mut map)?;
    build_layout(&[map], &[])
}

/// Replaces the `MapTile::Blank` tiles outside the level with wall. Returns an error if `map` then has only
/// wall.
pub(super) fn resolve_blank_tiles(map: &mut TileMap) -> Result<(), MapError> {
    if map.tiles.contains(&MapTile::Blank) {
        fill_exterior_blanks(map)?;
    }
    if map.tiles.iter().all(|&tile| tile == MapTile::Wall) {
        return Err(MapError::new("the plan has no floor: draw it with `.` or spaces"));
    }
    Ok(())
}

/// Builds a layout from `maps`, which has one map per storey, the lowest first. All have the same size.
pub(super) fn build_layout(maps: &[TileMap], stairwells: &[ImportedStairwell]) -> Result<Layout, MapError> {
    let TileMap { width, height, .. } = maps[0];
    // The map's border becomes the outer wall if each non-wall tile on it is a valid doorway. Otherwise, the
    // outer wall is added around the map.
    let has_interior = width.min(height) > 2;
    let has_outer_wall = |map| find_border_gaps(map).into_iter().all(|gap| is_doorway(map, gap));
    let border_width = usize::from(has_interior && maps.iter().all(has_outer_wall));
    let mut layout = Layout::default();
    [layout.grid.width, layout.grid.height] = [width, height].map(|side| (side - 2 * border_width) as u32);
    layout.grid.storeys = maps.len() as u32;

    let mut symbols = Vec::new();
    for (storey, map) in (0..).zip(maps) {
        let border_gaps = find_border_gaps(map);
        if border_width == 1 {
            layout
                .constraints
                .doorways
                .extend(border_gaps.iter().map(|&gap| TileLocation::new(storey, gap.into())));
        } else if has_interior && map.has_wall_corners() {
            let doorways = find_outer_doorways(map, &border_gaps);
            if doorways.len() <= 2 {
                layout
                    .constraints
                    .doorways
                    .extend(doorways.into_iter().map(|tile| TileLocation::new(storey, tile.into())));
            }
        }

        for (index, &tile) in map.tiles.iter().enumerate() {
            // A symbol in a doorway is clamped to the adjacent cell.
            let to_cell_coordinate = |coordinate: usize, cell_count: u32| {
                (coordinate.saturating_sub(border_width) as u32).min(cell_count - 1)
            };
            let position @ [x, y] = map.get_position(index);
            let location = CellLocation::new(
                storey,
                CellPos::new(
                    to_cell_coordinate(x, layout.grid.width),
                    to_cell_coordinate(y, layout.grid.height),
                ),
            );
            if border_width == 0 || !map.is_on_border(position) {
                layout.constraints.cells.set(location, Some(tile != MapTile::Wall));
            }
            if let MapTile::Symbol(symbol) = tile {
                symbols.push((symbol, location));
            }
        }
    }
    stairwells.iter().for_each(|stairwell| stairwell.add_to_layout(&mut layout, border_width));
    apply_symbols(&mut layout, symbols)?;
    Ok(layout)
}

/// Returns the column and row of each tile on the border of `map` that is not wall.
fn find_border_gaps(map: &TileMap) -> Vec<[usize; 2]> {
    let positions = (0..map.tiles.len()).map(|index| map.get_position(index));
    positions
        .filter(|&position| map.is_on_border(position) && map.get_tile(position) != MapTile::Wall)
        .collect()
}

/// Replaces each `MapTile::Blank` of `map` that is not part of the level with `MapTile::Wall`.
fn fill_exterior_blanks(map: &mut TileMap) -> Result<(), MapError> {
    let indices = 0..map.tiles.len();
    let has_explicit_floor = map.tiles.contains(&MapTile::Floor);
    if !map.has_wall_corners() {
        let border_indices = indices.clone().filter(|&index| map.is_on_border(map.get_position(index)));
        let is_outside = map.flood_fill(border_indices, |tile| tile == MapTile::Blank);
        if !has_explicit_floor {
            check_outline_is_closed(map, &is_outside)?;
        }
        fill_with_wall(map, |index| is_outside[index]);
    }
    if has_explicit_floor {
        // If floor is drawn with `.`, blanks that are not connected to it are solid space between rooms.
        let floor_indices =
            indices.filter(|&index| matches!(map.tiles[index], MapTile::Floor | MapTile::Symbol(_)));
        let is_connected = map.flood_fill(floor_indices, |tile| tile != MapTile::Wall);
        fill_with_wall(map, |index| !is_connected[index]);
    }
    Ok(())
}

fn fill_with_wall(map: &mut TileMap, should_fill: impl Fn(usize) -> bool) {
    for (index, tile) in map.tiles.iter_mut().enumerate() {
        if should_fill(index) {
            *tile = MapTile::Wall;
        }
    }
}

/// Returns an error if the exterior flood fill `is_outside` is adjacent to a symbol or covers every non-wall
/// tile. Either case indicates a gap in the outer wall of `map`.
fn check_outline_is_closed(map: &TileMap, is_outside: &[bool]) -> Result<(), MapError> {
    let indices = 0..map.tiles.len();
    let has_exterior_symbol = indices.clone().any(|index| {
        matches!(map.tiles[index], MapTile::Symbol(_))
            && map.iter_neighbors(index).any(|neighbor| is_outside[neighbor])
    });
    let has_interior_floor =
        indices.into_iter().any(|index| map.tiles[index] != MapTile::Wall && !is_outside[index]);
    if has_exterior_symbol || !has_interior_floor {
        return Err(MapError::new(
            "the blank space around the plan runs into it, so floor cannot be told from outside: close the outer wall, or draw it as a full rectangle",
        ));
    }
    Ok(())
}

/// Returns whether the border tile at `[x, y]` has wall on both sides along the border, and a non-wall tile
/// on the inner side.
fn is_doorway(map: &TileMap, [x, y]: [usize; 2]) -> bool {
    let neighbors: Vec<_> =
        map.iter_neighbors(y * map.width + x).map(|index| map.get_position(index)).collect();
    let has_expected_tile =
        |&position: &[usize; 2]| (map.get_tile(position) == MapTile::Wall) == map.is_on_border(position);
    neighbors.len() == 3 && neighbors.iter().all(has_expected_tile)
}

/// Returns one doorway tile for each contiguous sequence of `gaps`, the non-wall border tiles of `map`. The
/// coordinates include a one-tile outer wall added around `map`.
fn find_outer_doorways(map: &TileMap, border_gaps: &[[usize; 2]]) -> Vec<[usize; 2]> {
    let to_outer_tile = |&[x, y]: &[usize; 2]| match [x, y] {
        [0, _] => [0, y + 1],
        [_, 0] => [x + 1, 0],
        _ if x + 1 == map.width => [x + 2, y + 1],
        _ => [x + 1, y + 2],
    };
    let is_gap_start = |&&[x, y]: &&[usize; 2]| {
        let previous = if y == 0 || y + 1 == map.height { [x - 1, y] } else { [x, y - 1] };
        map.get_tile(previous) == MapTile::Wall
    };
    border_gaps.iter().filter(is_gap_start).map(to_outer_tile).collect()
}
