//! Detects whether two versions of a storey give a chunk the same triangles.
//!
//! It must compare every input that tile columns and material overrides depend on.

use anahori_core::HeightMap;
use glam::IVec2;

use super::tile_column::ColumnBuilder;
use crate::builder::{Chunk, MeshContext};
use crate::math::{iter_tiles_between, to_tile_pos, to_tile_vector};

/// The distance in tiles over which a change propagates: a tile's top depends on the adjacent ceilings, and
/// each ceiling on the adjacent floors.
const DEPENDENCY_RADIUS: i32 = 2;

/// Returns whether `chunk` has the same mesh inputs in the `old_context` and the `new_context`.
pub(super) fn is_chunk_unchanged(
    contexts @ [old_context, new_context]: [&MeshContext; 2],
    chunk: &Chunk,
) -> bool {
    let min_tile = (chunk.corner_tiles[0] - DEPENDENCY_RADIUS).max(IVec2::ZERO);
    let max_tile = (chunk.corner_tiles[1] + DEPENDENCY_RADIUS).min(new_context.frame.get_max_tile());
    let have_same_row = |y: i32| {
        let [old, new] = contexts.map(|context| context.grid.iter_row_from(min_tile.x as usize, y as usize));
        // Without an early exit, the compiler can vectorize the comparison.
        old.zip(new)
            .take((max_tile.x - min_tile.x + 1) as usize)
            .fold(true, |is_equal, (old, new)| is_equal & (old == new))
    };
    let have_same_heights = |(old, new)| {
        iter_tiles_between(min_tile, max_tile).all(|tile| have_same_heights_at([old, new], tile))
    };

    (min_tile.y..=max_tile.y).all(have_same_row)
        && have_same_stacking(contexts)
        && (new_context.overridden_roles.is_empty() || have_same_roles(contexts, [min_tile, max_tile]))
        && old_context.heights.zip(new_context.heights).is_none_or(have_same_heights)
}

/// Returns whether both contexts have the same room roles in `min_tile..=max_tile`, and around each stair
/// flight that starts there. A flight is included because its materials are assigned with its first chunk.
fn have_same_roles([old_context, new_context]: [&MeshContext; 2], [min_tile, max_tile]: [IVec2; 2]) -> bool {
    let are_roles_equal = |min_tile, max_tile| {
        iter_tiles_between(min_tile, max_tile)
            .all(|tile| old_context.get_role_at(tile) == new_context.get_role_at(tile))
    };
    let find_flight_starting_at = |tile: IVec2| {
        let corners = new_context.heights?.get_flight(to_tile_pos(tile))?.tiles.map(to_tile_vector);
        (corners[0] == tile).then_some(corners)
    };
    let mut flights = iter_tiles_between(min_tile, max_tile).filter_map(find_flight_starting_at);
    are_roles_equal(min_tile, max_tile)
        && flights.all(|[min_tile, max_tile]| are_roles_equal(min_tile - 1, max_tile + 1))
}

/// Returns whether both contexts have the same elevations, stair settings and stairwell shafts.
fn have_same_stacking(contexts @ [old_context, new_context]: [&MeshContext; 2]) -> bool {
    let [old, new] = contexts.map(|context| {
        let heights = context.heights.map(|heights| (heights.height_range()[0], heights.stairs));
        (context.storey.elevation, context.storey.next_underside_height, heights)
    });
    let has_same_top = |shaft| {
        ColumnBuilder::new(old_context).compute_shaft_top(shaft)
            == ColumnBuilder::new(new_context).compute_shaft_top(shaft)
    };
    old == new && old_context.shafts == new_context.shafts && new_context.shafts.iter().all(has_same_top)
}

fn have_same_heights_at([old, new]: [&HeightMap; 2], tile: IVec2) -> bool {
    let indices = to_tile_pos(tile);
    old.get_floor_height(indices) == new.get_floor_height(indices)
        && old.get_flight(indices) == new.get_flight(indices)
        && old.get_room_heights(indices) == new.get_room_heights(indices)
        && old.get_water_table(indices) == new.get_water_table(indices)
}
