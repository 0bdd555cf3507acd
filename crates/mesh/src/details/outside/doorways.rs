//! Chooses the exterior of each doorway, so that no exterior path bypasses a lock.

use anahori_core::{Cancelled, CellLocation, CellPos, TileLocation, Warning};
use glam::IVec2;

use crate::builder::MeshContext;
use crate::math::{to_tile_pos, to_tile_vector};

/// The depth in meters of a forecourt that is added to prevent bypassing a lock, if `mesh.forecourt` is 0.
const LOCK_FORECOURT_DEPTH: f64 = 4.0;

/// An opening in the outer wall.
pub(crate) struct Doorway {
    pub(super) storey: u8,
    pub(super) tile: IVec2,
    /// The lock zone. Two doorways have the same zone if an interior path joins them with every locked door
    /// closed. It is 0 in a level that has no ground and no forecourt.
    pub(super) zone: usize,
    pub(super) exterior: Exterior,
}

/// The type of area that a doorway opens onto.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Exterior {
    /// The open ground.
    Ground,
    /// A walled area that extends `depth` meters from the doorway.
    Forecourt { depth: f64 },
    /// Empty space, with no floor.
    Drop,
}

/// Lists the doorways of all storeys. A doorway that would let a player bypass a lock always gets a
/// forecourt.
pub(crate) fn list_doorways(contexts: &[MeshContext]) -> Result<Vec<Doorway>, Cancelled> {
    let MeshContext { level, settings, progress, .. } = &contexts[0];
    let tiles = contexts
        .iter()
        .flat_map(|context| context.grid.doorways().map(move |tile| (context, to_tile_vector(tile))));
    let tiles: Vec<_> = tiles.collect();
    let has_locks = !level.key_marker_indices.is_empty();
    let ground_storey = (settings.ground > 0.0).then_some(level.start.storey);
    // The roof of a lower storey may lead from one upper doorway to another.
    let is_above_roof = |storey: u8| storey > 0 && Some(storey) != ground_storey;
    let has_roof_path = tiles.iter().filter(|(context, _)| is_above_roof(context.storey_index)).count() > 1;
    // From the edge of the ground, a player could fall into a forecourt on a lower storey.
    let is_below_ground = |storey: u8| ground_storey.is_some_and(|ground| storey < ground);
    let has_forecourt_below_ground = has_roof_path
        && tiles
            .iter()
            .any(|(context, _)| is_above_roof(context.storey_index) && is_below_ground(context.storey_index));

    // Zones require a flood fill of the whole level, and only the ground and forecourts depend on them.
    let needs_zones = ground_storey.is_some() || settings.forecourt > 0.0 || has_roof_path;
    let zones = if has_locks && needs_zones && !tiles.is_empty() {
        let inner_cells = tiles.iter().map(|&(context, tile)| locate_inner_cell(context, tile));
        let locations: Vec<_> = [level.start].into_iter().chain(inner_cells).collect();
        level.find_lock_zones(&locations, progress)?
    } else {
        vec![0; 1 + tiles.len()]
    };

    let create_doorway = |(&(context, tile), &zone): (&(&MeshContext, IVec2), &usize)| {
        let storey = context.storey_index;
        let could_bypass_lock = match ground_storey {
            Some(ground) if storey == ground => zone != zones[0] || has_forecourt_below_ground,
            Some(ground) if storey > ground => true,
            _ => has_roof_path && is_above_roof(storey),
        };
        let exterior = if settings.forecourt > 0.0 {
            Exterior::Forecourt { depth: settings.forecourt }
        } else if has_locks && could_bypass_lock {
            Exterior::Forecourt { depth: LOCK_FORECOURT_DEPTH }
        } else if Some(storey) == ground_storey {
            Exterior::Ground
        } else {
            Exterior::Drop
        };
        Doorway { storey, tile, zone, exterior }
    };
    Ok(tiles.iter().zip(&zones[1..]).map(create_doorway).collect())
}

/// Returns the interior cell that is adjacent to the `doorway` tile.
fn locate_inner_cell(context: &MeshContext, doorway: IVec2) -> CellLocation {
    let center = context.frame.get_tile_center(doorway - context.find_outward_step(doorway));
    let [x, y] =
        center.to_array().map(|position| context.level.metrics.position_to_cell(position).max(0) as u32);
    CellLocation::new(context.storey_index, CellPos::new(x, y))
}

/// Returns a warning if any of `doorways` has no floor outside it.
pub(crate) fn find_drop_warning(doorways: &[Doorway]) -> Option<Warning> {
    let mut drop_doorways = doorways.iter().filter(|doorway| doorway.exterior == Exterior::Drop);
    let first_doorway = drop_doorways.next()?;
    let tile = TileLocation::new(first_doorway.storey, to_tile_pos(first_doorway.tile));
    Some(Warning::DoorwayAboveDrop { tile, count: 1 + drop_doorways.count() })
}
