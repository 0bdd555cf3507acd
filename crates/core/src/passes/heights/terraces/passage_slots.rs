//! Reserves the straight parts of passages, across their full width, as flight slots.

use super::flight_slot::{FlightSlot, Reservation};
use super::plateaus::{CellTargets, FloorKind};
use crate::geometry::{Direction, Rect};
use crate::grid::{CellIndex, CellMap};
use crate::passes::heights::input::HeightPassInput;
use crate::util::Cancelled;

/// The maximum width in cells of a corridor that a `rooms` step carves.
pub(super) const MAX_CORRIDOR_WIDTH: i32 = 8;

/// Returns the passage slots, and marks their cells and landings in `reservations`.
pub(super) fn reserve_passage_slots(
    input: &HeightPassInput,
    cell_targets: &CellTargets,
    reservations: &mut CellMap<Reservation>,
) -> Result<Vec<FlightSlot>, Cancelled> {
    let mut slots = Vec::new();
    for direction in [Direction::East, Direction::South] {
        for cell in input.grid.iter_floor_cells() {
            let find_section =
                |cell: CellIndex| find_free_cross_section(input, cell_targets, reservations, cell, direction);
            let Some(first_section) = find_section(cell) else { continue };
            let cells_ahead =
                std::iter::successors(Some(cell), |&cell| Some(input.grid.get_neighbor(cell, direction)));
            let cells = cells_ahead
                .map_while(find_section)
                .take_while(|section| section.size() == first_section.size())
                .fold(first_section, Rect::union);
            let slot = FlightSlot { cells, direction, is_centered: true };
            slot.reserve_cells(input, reservations);
            slots.push(slot);
            input.progress.check_cancelled()?;
        }
    }
    Ok(slots)
}

/// Returns the line of cells from `first_cell` to the opposite wall, perpendicular to `direction`. Returns
/// `None` if `first_cell` is not next to a wall, if the line exceeds `MAX_CORRIDOR_WIDTH`, or if any of its
/// cells cannot be stairs.
fn find_free_cross_section(
    input: &HeightPassInput,
    cell_targets: &CellTargets,
    reservations: &CellMap<Reservation>,
    first_cell: CellIndex,
    direction: Direction,
) -> Option<Rect> {
    let (grid, lateral) = (input.grid, direction.to_positive_perpendicular());
    if grid.is_open(first_cell, lateral.opposite()) {
        return None;
    }
    // Rooms and doorsteps cannot be landings, so the passage cell next to them stays level.
    let can_be_landing = |cell: CellIndex| {
        reservations[cell] != Reservation::Stairs
            && matches!(cell_targets.get_target(cell).kind, FloorKind::Ground | FloorKind::Painted)
    };
    let can_be_stairs = |cell: CellIndex| {
        let has_landing =
            |side: Direction| grid.is_open(cell, side) && can_be_landing(grid.get_neighbor(cell, side));
        cell_targets.get_target(cell).kind == FloorKind::Ground
            && reservations[cell] == Reservation::Free
            && has_landing(direction)
            && has_landing(direction.opposite())
            && !grid.is_at_doorway(cell)
            && !input.pinned_cells.contains(&cell)
    };
    let mut cell = first_cell;
    for _ in 0..MAX_CORRIDOR_WIDTH {
        if !can_be_stairs(cell) {
            return None;
        }
        if !grid.is_open(cell, lateral) {
            return Some(Rect::from_cells(grid, &[first_cell, cell]));
        }
        cell = grid.get_neighbor(cell, lateral);
    }
    None
}
