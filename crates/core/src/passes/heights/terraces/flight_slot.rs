use crate::geometry::{Direction, Rect};
use crate::grid::CellMap;
use crate::passes::heights::input::HeightPassInput;

/// The use that a cell is reserved for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reservation {
    Free,
    Stairs,
    /// The level floor at an end of a flight. Several flights may share a landing.
    Landing,
}

/// A rectangle of cells reserved for one flight of stairs.
pub(super) struct FlightSlot {
    pub cells: Rect,
    /// The direction from the first landing to the second.
    pub direction: Direction,
    /// Whether a flight shorter than the slot is centered in it. Otherwise it starts at the first landing.
    pub is_centered: bool,
}

impl FlightSlot {
    pub fn length(&self) -> i32 {
        self.cells.size()[self.direction.axis()]
    }

    pub fn compute_landings(&self) -> [Rect; 2] {
        [self.direction.opposite(), self.direction].map(|side| self.cells.get_outer_edge(side))
    }

    /// Returns the cross-sections `start..end` of the slot, counted from its first landing.
    pub fn slice_cells(&self, start: i32, end: i32) -> Rect {
        let first_row = self.cells.get_inner_edge(self.direction.opposite());
        first_row.translate(self.direction, start).union(first_row.translate(self.direction, end - 1))
    }

    pub fn reserve_cells(&self, input: &HeightPassInput, reservations: &mut CellMap<Reservation>) {
        self.cells.iter_cells(input.grid).for_each(|cell| reservations[cell] = Reservation::Stairs);
        for landing in self.compute_landings() {
            landing.iter_cells(input.grid).for_each(|cell| reservations[cell] = Reservation::Landing);
        }
    }
}
