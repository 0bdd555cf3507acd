//! Partitions the exterior into areas, which walls separate.

use std::collections::{BTreeMap, VecDeque};

use anahori_core::TileKind;
use glam::IVec2;

use super::doorways::{Doorway, Exterior};
use super::ground::Ground;
use super::squares::{get_edge_endpoints, is_outside, list_open_edges};
use crate::builder::{self, MeshContext};
use crate::math::{is_tile_between, iter_tiles_between};

/// Two doorways can share a forecourt (a walled area outside them) only if their floor heights differ by less
/// than this many meters.
const MAX_SILL_DIFFERENCE: f32 = 0.1;
/// A forecourt extends this fraction of its depth to each side of its doorway.
const HALF_WIDTH_FRACTION: f64 = 2.0 / 3.0;
/// The maximum height of an exterior wall in meters, which exceeds a character's jump height.
const MAX_WALL_HEIGHT: f32 = 2.0;
/// The maximum height of an exterior wall, as a fraction of `mesh.wall_height`.
const MAX_WALL_HEIGHT_FRACTION: f32 = 0.9;

/// The classification of an exterior square, which is a cell of the dual grid. A wall separates adjacent
/// squares whose areas differ.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum ExteriorArea {
    /// Ground that is not enclosed.
    Open,
    /// Ground from which a player could step onto the top of the outer wall.
    Restricted,
    /// The walled area outside the doorways of the lock zone `zone`. `sill` is its floor height in meters
    /// above the storey's elevation.
    Forecourt { zone: usize, sill: f32 },
}

/// The area of each square. An absent square is [`ExteriorArea::Open`].
pub(super) type AreaMap = BTreeMap<[i32; 2], ExteriorArea>;

/// Returns the areas of the storey of `context`. `all_doorways` lists the doorways of all storeys.
pub(super) fn assign_areas(
    context: &MeshContext,
    ground: Option<&Ground>,
    all_doorways: &[Doorway],
) -> AreaMap {
    let is_on_this_storey = |doorway: &&Doorway| doorway.storey == context.storey_index;
    let doorways: Vec<_> = all_doorways.iter().filter(is_on_this_storey).collect();
    let mut areas = grow_forecourts(context, ground, &doorways);

    // From the top of a wall, a player can fall into the level, or cross its roof into a forecourt.
    let has_forecourt =
        all_doorways.iter().any(|doorway| matches!(doorway.exterior, Exterior::Forecourt { .. }));
    let is_reachable = doorways.iter().any(|doorway| doorway.exterior == Exterior::Ground);
    let can_bypass_lock = !context.level.key_marker_indices.is_empty()
        && is_reachable
        && (has_forecourt || !context.settings.ceiling);
    if let Some(ground) = ground.filter(|_| can_bypass_lock && context.heights.is_some()) {
        for square in iter_tiles_between(IVec2::NEG_ONE, context.frame.get_max_tile()) {
            if is_outside(context, square)
                && is_adjacent_to_low_wall(context, square, ground.compute_max_height(square))
            {
                areas.entry(square.into()).or_insert(ExteriorArea::Restricted);
            }
        }
    }
    areas
}

/// Grows the forecourts of `doorways` by multi-source BFS, so that adjacent forecourts divide the space
/// between them.
fn grow_forecourts(context: &MeshContext, ground: Option<&Ground>, doorways: &[&Doorway]) -> AreaMap {
    let (mut areas, mut queue) = (AreaMap::new(), VecDeque::new());
    let mut forecourts = Vec::new();
    for doorway in doorways {
        let (area, depth) = match doorway.exterior {
            Exterior::Forecourt { depth } => {
                (find_or_add_forecourt(context, doorway, &mut forecourts), depth)
            }
            // Reserving these squares stops a nearby forecourt from enclosing the doorway.
            Exterior::Ground => (ExteriorArea::Open, 0.0),
            Exterior::Drop => continue,
        };
        let outward = context.find_outward_step(doorway.tile);
        let [min, max] = compute_forecourt_squares(context, doorway.tile, outward, depth);
        // The four squares around a tile have the same indices as the corners of the square at `tile - 1`.
        for square in get_edge_endpoints(doorway.tile - 1, outward) {
            areas.insert(square.into(), area);
            queue.push_back((square, area, [min, max]));
        }
    }
    while let Some((square, area, bounds @ [min, max])) = queue.pop_front() {
        for neighbor in list_open_edges(context, square).map(|edge| edge.neighbor) {
            if !is_tile_between(neighbor, min, max) || areas.contains_key(&neighbor.to_array()) {
                continue;
            }
            let floor_height = match (ground, area) {
                (Some(ground), _) => ground.compute_max_height(neighbor),
                (None, ExteriorArea::Forecourt { sill, .. }) => sill,
                (None, _) => continue,
            };
            if !is_adjacent_to_low_wall(context, neighbor, floor_height) {
                areas.insert(neighbor.into(), area);
                queue.push_back((neighbor, area, bounds));
            }
        }
    }
    areas
}

/// Returns the item of `forecourts` that matches the lock zone and floor height of `doorway`. Appends one if
/// there is none.
fn find_or_add_forecourt(
    context: &MeshContext,
    doorway: &Doorway,
    forecourts: &mut Vec<ExteriorArea>,
) -> ExteriorArea {
    let doorway_sill = context.sample_ground_height(context.frame.get_tile_center(doorway.tile));
    let is_shareable = |area: &ExteriorArea| matches!(*area, ExteriorArea::Forecourt { zone, sill } if zone == doorway.zone && (sill - doorway_sill).abs() < MAX_SILL_DIFFERENCE);
    forecourts.iter().copied().find(is_shareable).unwrap_or_else(|| {
        *forecourts.push_mut(ExteriorArea::Forecourt { zone: doorway.zone, sill: doorway_sill })
    })
}

/// Returns the minimum and maximum squares of a forecourt that is about `depth` meters deep.
fn compute_forecourt_squares(
    context: &MeshContext,
    doorway: IVec2,
    outward: IVec2,
    depth: f64,
) -> [IVec2; 2] {
    let metrics = &context.level.metrics;
    let depth_in_squares = ((depth + metrics.wall_thickness / 2.0) / metrics.tile_spacing()).round().max(1.0);
    let lateral_offset = outward.perp() * (depth_in_squares * HALF_WIDTH_FRACTION).round() as i32;
    let [near_corner, far_corner] =
        [doorway - lateral_offset, doorway + lateral_offset + outward * depth_in_squares as i32];
    [near_corner.min(far_corner), near_corner.max(far_corner) - 1]
}

/// Returns whether `square` has a corner in a wall that is too low to confine a player at `floor_height`.
fn is_adjacent_to_low_wall(context: &MeshContext, square: IVec2, floor_height: f32) -> bool {
    let min_top = floor_height + compute_wall_height(context);
    builder::get_corner_tiles(square).into_iter().any(|tile| {
        context.get_tile(tile) == TileKind::Wall
            && context.sample_ground_height(context.frame.get_tile_center(tile))
                + (context.settings.wall_height as f32)
                < min_top
    })
}

/// Returns the height of the exterior walls above their floor, in meters.
pub(super) fn compute_wall_height(context: &MeshContext) -> f32 {
    MAX_WALL_HEIGHT.min(MAX_WALL_HEIGHT_FRACTION * context.settings.wall_height as f32)
}
