//! Applies post-edits to doors. A door changes only if a post-edit paints over it or refers to it.

use rustc_hash::FxHashSet;

use super::diagnostics::report_unmatched_entries;
use crate::config::{Layout, PostEdits};
use crate::geometry::{CellLocation, Direction, TilePos};
use crate::grid::{Grid, TileFlags, TileIndex};
use crate::level::{Door, EditSource, Level, Provenance, Warning};
use crate::passes::measure_door_span;

pub(crate) fn apply_door_edits(layout: &Layout, level: &mut Level) {
    let (edits, max_width) = (&layout.post_edits, layout.doors.max_width);
    let mut unmoved_doors = std::mem::take(&mut level.doors);
    let (mut unused_numbers, mut placed_doors, mut skipped_warning) =
        (unmoved_doors.len() + 1.., Vec::new(), None);
    let mut unmatched_entries = Vec::new();
    for (index, edit) in edits.doors.iter().enumerate() {
        let source = edit.get_source();
        let is_source = |door: &Door| source.is_some_and(|from| door.contains(from));
        let source_door =
            unmoved_doors.iter().position(is_source).map(|door_index| unmoved_doors.remove(door_index));
        unmatched_entries
            .extend(source.filter(|_| source_door.is_none()).map(|from| (index, EditSource::Tile(from))));
        let (number, provenance, lock) = match source_door {
            Some(door) => (door.number, door.provenance, door.lock),
            None => (unused_numbers.next().unwrap_or_default(), Provenance::Added(index), None),
        };
        let Some((to, facing)) =
            edit.get_destination().filter(|(to, _)| usize::from(to.storey) < level.storeys.len())
        else {
            continue;
        };
        let tiles = find_door_span(&level.storey(to.storey).grid, to.position, facing, max_width);
        match tiles {
            Some(tiles) => placed_doors.push(Door {
                number,
                provenance,
                storey: to.storey,
                tiles,
                facing,
                rooms: Vec::new(),
                lock,
            }),
            None => skipped_warning = skipped_warning.or(Some(Warning::DoorSkipped { tile: to })),
        }
    }

    level.warnings.extend(report_unmatched_entries("doors", &unmatched_entries));
    level.warnings.extend(skipped_warning);

    let mut doors = Vec::new();
    let door_tiles: FxHashSet<_> =
        unmoved_doors.iter().flat_map(|door| door.tiles.iter().map(|&tile| (door.storey, tile))).collect();
    for door in unmoved_doors {
        let mut spans =
            find_remaining_spans(&door, &level.storey(door.storey).grid, edits, max_width, &door_tiles)
                .into_iter();
        doors.extend(spans.next().map(|tiles| Door { tiles, ..door.clone() }));
        // A wall painted inside a wide door splits it into several doors.
        doors.extend(spans.zip(&mut unused_numbers).map(|(tiles, number)| Door {
            tiles,
            number,
            ..door.clone()
        }));
    }
    // If two doors share a tile, keep the locked one, or else the one that a post-edit placed.
    placed_doors.extend(doors);
    placed_doors.sort_by_key(|door| door.lock.is_none());
    let mut occupied_tiles = FxHashSet::default();
    placed_doors.retain(|door| door.tiles.iter().all(|&tile| occupied_tiles.insert((door.storey, tile))));
    placed_doors.sort_by_key(|door| door.number);
    level.doors = placed_doors;
}

/// Returns each contiguous span of `door.tiles` that is still floor. If a span is painted as floor and the
/// tile beyond one of its ends is floor too, it is extended to the nearest walls. It is dropped if the result
/// would exceed `max_width` cells.
fn find_remaining_spans(
    door: &Door,
    grid: &Grid,
    edits: &PostEdits,
    max_width: u32,
    door_tiles: &FxHashSet<(u8, TilePos)>,
) -> Vec<Vec<TilePos>> {
    let is_floor = |tile: &TilePos| grid.is_floor(grid.get_tile_index(*tile));
    let is_painted = |&tile: &TilePos| {
        let tile = grid.get_tile_index(tile);
        let sides = [door.facing, door.facing.opposite()]
            .map(|direction| if grid.is_thin() { grid.get_adjacent_tile(tile, direction) } else { tile });
        sides.iter().all(|&side| {
            edits.cells.get(CellLocation::new(door.storey, grid.get_cell_pos(side))) == Some(true)
        })
    };
    let refit_span = |tiles: &[TilePos]| {
        if !has_open_jamb(grid, tiles, door.facing) || !tiles.iter().any(is_painted) {
            return Some(tiles.to_vec());
        }
        let extended_span = find_door_span(grid, tiles[0], door.facing, max_width)?;
        let belongs_to_other_door =
            |tile: &TilePos| door_tiles.contains(&(door.storey, *tile)) && !door.tiles.contains(tile);
        Some(if extended_span.iter().any(belongs_to_other_door) { tiles.to_vec() } else { extended_span })
    };
    door.tiles
        .split(|tile| !is_floor(tile))
        .filter(|tiles| !tiles.is_empty())
        .filter_map(refit_span)
        .collect()
}

/// Returns the two jambs of a door that occupies `tiles`: the tile beyond each of its ends.
pub(super) fn get_jambs(grid: &Grid, tiles: &[TilePos], facing: Direction) -> [TileIndex; 2] {
    let tangent = facing.to_positive_perpendicular();
    [(tiles[0], tangent.opposite()), (tiles[tiles.len() - 1], tangent)]
        .map(|(end, direction)| grid.get_adjacent_tile(grid.get_tile_index(end), direction))
}

/// Returns whether the tile beyond either end of the door that occupies `tiles` is floor.
pub(super) fn has_open_jamb(grid: &Grid, tiles: &[TilePos], facing: Direction) -> bool {
    get_jambs(grid, tiles, facing).iter().any(|&jamb| grid.has_flags(jamb, TileFlags::FLOOR))
}

/// Returns the wall-to-wall line of floor through `tile`, or `None` if a door cannot be placed there.
fn find_door_span(grid: &Grid, tile: TilePos, facing: Direction, max_width: u32) -> Option<Vec<TilePos>> {
    if grid.is_thin() && tile.to_array()[facing.axis()] % 2 == 1 {
        return None;
    }
    let tangent = facing.to_positive_perpendicular();
    let first = grid
        .iter_ray(grid.find_tile_index(tile)?, tangent.opposite())
        .take_while(|&tile| grid.is_floor(tile))
        .last()?;
    let (tile_count, _) = measure_door_span(grid, first, facing, max_width)?;
    Some(grid.iter_ray(first, tangent).take(tile_count).map(|tile| grid.get_position(tile)).collect())
}

/// Updates the rooms that each door of `level` opens into.
pub(crate) fn update_door_rooms(level: &mut Level, original: &Level) {
    for door in &mut level.doors {
        let storey = &level.storeys[usize::from(door.storey)];
        let (grid, regions) = (&storey.grid, storey.regions());
        door.rooms.retain(|&room| regions[room].cell_count > 0);
        if original.doors.get(door.number - 1).is_none_or(|original_door| original_door.tiles != door.tiles) {
            let find_room = |direction| {
                door.iter_tile_indices(grid).find_map(|tile| {
                    regions.get_room_id(grid.tile_to_cell(grid.get_adjacent_tile(tile, direction))?)
                })
            };
            let mut rooms: Vec<_> =
                [door.facing.opposite(), door.facing].into_iter().filter_map(find_room).collect();
            rooms.dedup();
            door.rooms = rooms;
        }
    }
}
