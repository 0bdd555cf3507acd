//! Terraced terrain: level floors connected by flights of stairs.
//!
//! Space for flights is reserved before any height is chosen: `passage_slots` reserves the straight parts of
//! passages, `plateaus` partitions the remaining floor into level areas, and `boundaries` reserves slots
//! where those meet. Plateaus that need a connection and have no space for one get the same height. `solve`
//! then only has to respect the maximum rise of each slot, and the unused length of a slot becomes level
//! floor.

mod boundaries;
mod flight_slot;
mod passage_slots;
mod plateaus;
mod solve;
mod stair_slope;
mod tile_fill;
mod update;

use super::input::HeightPassInput;
use super::role_warnings::find_reduced_role_heights;
use super::targets::TargetHeights;
use crate::geometry::{Millimeters, Rect, to_meters};
use crate::grid::{CellIndex, CellMap, TileMap};
use crate::level::{Flight, Warning};
use crate::util::Cancelled;
use flight_slot::{FlightSlot, Reservation};
use plateaus::{CellTargets, Plateaus};
use stair_slope::StairSlope;
use tile_fill::fill_remaining_tiles;
pub(crate) use update::{TerraceUpdater, has_space_for_stairs};

/// Returns the floor height at the center of each tile, and the flights.
pub(super) fn solve_terraces(
    input: &HeightPassInput,
    targets: &TargetHeights,
    warnings: &mut Vec<Warning>,
) -> Result<(TileMap<Millimeters>, Vec<Flight>), Cancelled> {
    let grid = input.grid;
    let slope =
        StairSlope { metrics: input.compute_metrics(), gradient: input.layout.height.compute_max_gradient() };
    let cell_targets = CellTargets::new(input, targets)?;
    let mut reservations = CellMap::new(grid, Reservation::Free);
    let mut slots = passage_slots::reserve_passage_slots(input, &cell_targets, &mut reservations)?;
    let mut plateaus = Plateaus::new(input, &cell_targets, &reservations, &slots)?;
    boundaries::connect_plateaus(input, slope, &mut plateaus, &mut reservations, &mut slots)?;
    let heights = solve::solve_plateau_heights(input, slope, targets, &cell_targets, &mut plateaus, &slots)?;

    let get_cell_height =
        |cell: CellIndex| plateaus.get_plateau_index(cell).map_or(0, |plateau| heights[plateau]);
    let mut floors = TileMap::new(grid, 0);
    grid.iter_floor_cells().for_each(|cell| floors[cell] = get_cell_height(cell));
    let mut flights = Vec::new();
    for slot in &slots {
        let landing_heights = plateaus.find_landing_plateaus(input, slot).map(|plateau| heights[plateau]);
        flights.extend(fit_flight(input, slope, slot, landing_heights, &mut floors));
    }
    fill_remaining_tiles(grid, &slope.metrics, &mut flights, &mut floors, input.progress)?;
    warnings.extend(find_reduced_role_heights(input, targets, &floors, |cell| {
        cell_targets.get_target(cell).height
    }));
    Ok((floors, flights))
}

/// Returns the shortest flight in `slot` between its two landing heights, or `None` if they are equal. The
/// rest of the slot becomes level floor.
fn fit_flight(
    input: &HeightPassInput,
    slope: StairSlope,
    slot: &FlightSlot,
    [first_height, second_height]: [Millimeters; 2],
    floors: &mut TileMap<Millimeters>,
) -> Option<Flight> {
    let mut set_height =
        |cells: Rect, height| cells.iter_cells(input.grid).for_each(|cell| floors[cell] = height);
    set_height(slot.cells, second_height);
    if first_height == second_height {
        return None;
    }
    let length = slope.compute_min_length((second_height - first_height).abs(), slot.length());
    let offset = if slot.is_centered { (slot.length() - length) / 2 } else { 0 };
    set_height(slot.slice_cells(0, offset + length), first_height);
    Some(Flight {
        tiles: slot
            .slice_cells(offset, offset + length)
            .to_corners()
            .map(|cell| slope.metrics.cell_to_tile(cell)),
        up: if second_height > first_height { slot.direction } else { slot.direction.opposite() },
        heights: [first_height.min(second_height), first_height.max(second_height)].map(to_meters),
    })
}
