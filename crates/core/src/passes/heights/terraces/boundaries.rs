//! Reserves flight slots (rectangles of cells for stairs) on the boundaries between plateaus (areas of one
//! height). If two plateaus need stairs and none fit, they are constrained to equal heights.
//!
//! A slot is inside one plateau (the host) and starts at the edge of the other (the source). It is never
//! adjacent to a third plateau and never disconnects the host. Every plateau therefore stays connected, and
//! the area behind a door stays reachable without another door.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::flight_slot::{FlightSlot, Reservation};
use super::passage_slots::MAX_CORRIDOR_WIDTH;
use super::plateaus::{FloorKind, Plateaus};
use super::stair_slope::StairSlope;
use crate::config::CenterFeature;
use crate::geometry::{Direction, Rect};
use crate::grid::{CellIndex, CellMap};
use crate::passes::heights::input::HeightPassInput;
use crate::util::{Cancelled, DisjointSets};

/// The minimum distance in cells between flights of stairs on the boundary of two terraces. It approximates
/// how far a player walks to find stairs.
const MIN_FLIGHT_SPACING: i32 = 10;
/// The length in cells to try reserving for stairs at a room entrance, even if the target heights need less.
/// The extra length is used if the corridor is too short for its own stairs.
const ENTRANCE_SLOT_LENGTH: i32 = 3;
/// The maximum length in cells reserved for one flight of stairs. It bounds the search, and allows a rise of
/// over 40 m at the default slope.
const MAX_SLOT_LENGTH: i32 = 32;

/// A straight segment of the boundary between two plateaus.
#[derive(Clone, Copy)]
struct BoundarySegment {
    /// The boundary cells in the first plateau.
    cells: Rect,
    /// The direction from the first plateau into the second.
    direction: Direction,
    plateaus: [usize; 2],
}

impl BoundarySegment {
    fn width(&self) -> i32 {
        self.cells.size()[self.direction.to_positive_perpendicular().axis()]
    }

    /// Returns the same segment with its plateaus swapped.
    fn to_reversed(self) -> Self {
        let [first, second] = self.plateaus;
        Self {
            cells: self.cells.translate(self.direction, 1),
            direction: self.direction.opposite(),
            plateaus: [second, first],
        }
    }

    /// Returns the subsegment of `width` cells that starts `offset` cells in.
    fn to_subsegment(self, offset: i32, width: i32) -> Self {
        let lateral = self.direction.to_positive_perpendicular();
        let first = self.cells.get_inner_edge(lateral.opposite()).translate(lateral, offset);
        Self { cells: first.union(first.translate(lateral, width - 1)), ..self }
    }
}

/// The type of a boundary, which determines how many flights it gets.
#[derive(Clone, Copy, PartialEq)]
enum BoundaryKind {
    /// Next to a door. Both sides always have the same height.
    Doorstep,
    /// A room entrance. It has a flight or is level, so that no corridor ends at a ledge.
    Entrance,
    /// Between a room and its cells in front of a door. It gets one flight, so that a corridor with doors at
    /// both ends can change height.
    DoorApproach,
    /// Around a pit. One narrow flight.
    Pit,
    /// Around a dais or sunken floor. One flight on each side.
    Platform,
    /// Any other boundary. Flights are at least `MIN_FLIGHT_SPACING` cells apart.
    Terrace,
}

/// Appends boundary slots to `slots`, and merges plateaus in `equal_height_sets` until all adjacent plateaus
/// are connected.
pub(super) fn connect_plateaus(
    input: &HeightPassInput,
    slope: StairSlope,
    plateaus: &mut Plateaus,
    reservations: &mut CellMap<Reservation>,
    slots: &mut Vec<FlightSlot>,
) -> Result<(), Cancelled> {
    let mut connected_sets = DisjointSets::new(plateaus.items.len());
    for [first, second] in slots.iter().map(|slot| plateaus.find_landing_plateaus(input, slot)) {
        connected_sets.union(first, second);
    }
    let mut segments = find_segments(input, plateaus)?;
    segments.sort_by_key(|segment| Reverse(segment.width()));

    let mut segments_with_slots = FxHashMap::<[usize; 2], Vec<BoundarySegment>>::default();
    let mut unconnected_boundaries = Vec::new();
    for segment in segments {
        let (kind, [first, second]) = (classify_boundary(input, plateaus, &segment), segment.plateaus);
        let normalized_segment = if first < second { segment } else { segment.to_reversed() };
        let existing_segments = segments_with_slots.entry(normalized_segment.plateaus).or_default();
        let makes_redundant = |other: &BoundarySegment| match kind {
            BoundaryKind::Doorstep | BoundaryKind::Entrance => false,
            BoundaryKind::DoorApproach | BoundaryKind::Pit => true,
            BoundaryKind::Platform => other.direction == normalized_segment.direction,
            BoundaryKind::Terrace => other.cells.distance_to(segment.cells) < MIN_FLIGHT_SPACING,
        };
        if kind == BoundaryKind::Doorstep {
            plateaus.equal_height_sets.union(first, second);
        } else if !existing_segments.iter().any(makes_redundant) {
            match (SlotFinder { input, slope, plateaus, reservations }).find_best_slot(segment, kind) {
                Some(slot) => {
                    slot.reserve_cells(input, reservations);
                    slots.push(slot);
                    existing_segments.push(normalized_segment);
                    connected_sets.union(first, second);
                }
                None => unconnected_boundaries.push((kind, normalized_segment.plateaus)),
            }
        }
        input.progress.check_cancelled()?;
    }

    // Merge at room entrances first: each merge may connect a terrace that would otherwise be flattened.
    let is_entrance = |&(kind, pair): &(BoundaryKind, [usize; 2])| {
        kind == BoundaryKind::Entrance
            || (kind == BoundaryKind::DoorApproach && segments_with_slots[&pair].is_empty())
    };
    let (entrances, other_boundaries): (Vec<_>, Vec<_>) =
        unconnected_boundaries.into_iter().partition(is_entrance);
    for (_, [first, second]) in entrances {
        connected_sets.union(first, second);
        plateaus.equal_height_sets.union(first, second);
    }
    for (_, [first, second]) in other_boundaries {
        if connected_sets.union(first, second) {
            plateaus.equal_height_sets.union(first, second);
        }
    }
    Ok(())
}

/// Returns every maximal boundary segment.
fn find_segments(input: &HeightPassInput, plateaus: &Plateaus) -> Result<Vec<BoundarySegment>, Cancelled> {
    let (grid, mut segments) = (input.grid, Vec::new());
    for direction in [Direction::East, Direction::South] {
        let get_plateau_pair = |cell: CellIndex| {
            let next = grid.get_open_neighbor(cell, direction)?;
            Some([plateaus.get_plateau_index(cell)?, plateaus.get_plateau_index(next)?])
                .filter(|[first, second]| first != second)
        };
        for cell in grid.iter_floor_cells() {
            let Some(plateau_pair) = get_plateau_pair(cell) else { continue };
            let step_along_boundary = |cell: CellIndex, side: Direction| {
                let is_open =
                    grid.is_open(cell, side) && grid.is_open(grid.get_neighbor(cell, direction), side);
                is_open
                    .then(|| grid.get_neighbor(cell, side))
                    .filter(|&next| get_plateau_pair(next) == Some(plateau_pair))
            };
            if step_along_boundary(cell, direction.to_positive_perpendicular().opposite()).is_none() {
                let last = std::iter::successors(Some(cell), |&cell| {
                    step_along_boundary(cell, direction.to_positive_perpendicular())
                })
                .last();
                segments.push(BoundarySegment {
                    cells: Rect::from_cells(grid, &[cell, last.unwrap_or(cell)]),
                    direction,
                    plateaus: plateau_pair,
                });
            }
            input.progress.check_cancelled()?;
        }
    }
    Ok(segments)
}

fn classify_boundary(
    input: &HeightPassInput,
    plateaus: &Plateaus,
    segment: &BoundarySegment,
) -> BoundaryKind {
    match segment.plateaus.map(|plateau| plateaus.items[plateau].target.kind) {
        [FloorKind::Doorstep, _] | [_, FloorKind::Doorstep] => BoundaryKind::Doorstep,
        [FloorKind::Center(room), _] | [_, FloorKind::Center(room)] => {
            let is_pit = input
                .get_role_rule(&input.regions[room])
                .is_some_and(|rule| rule.middle == CenterFeature::Pit);
            if is_pit { BoundaryKind::Pit } else { BoundaryKind::Platform }
        }
        [FloorKind::Room(_), FloorKind::DoorApproach] | [FloorKind::DoorApproach, FloorKind::Room(_)] => {
            BoundaryKind::DoorApproach
        }
        [FloorKind::DoorApproach, FloorKind::Ground | FloorKind::DoorApproach]
        | [FloorKind::Ground, FloorKind::DoorApproach] => BoundaryKind::Doorstep,
        [FloorKind::Room(_), FloorKind::Ground] | [FloorKind::Ground, FloorKind::Room(_)] => {
            BoundaryKind::Entrance
        }
        _ => BoundaryKind::Terrace,
    }
}

struct SlotFinder<'a> {
    input: &'a HeightPassInput<'a>,
    slope: StairSlope,
    plateaus: &'a Plateaus,
    reservations: &'a CellMap<Reservation>,
}

impl SlotFinder<'_> {
    /// Returns the best slot on `segment`: the longest useful one, then the widest, then one on the lower
    /// plateau.
    fn find_best_slot(&self, segment: BoundarySegment, kind: BoundaryKind) -> Option<FlightSlot> {
        let [first_height, second_height] =
            segment.plateaus.map(|plateau| self.plateaus.items[plateau].target.height);
        let required_length =
            self.slope.compute_min_length((second_height - first_height).abs(), MAX_SLOT_LENGTH);
        let max_length = if matches!(kind, BoundaryKind::Entrance | BoundaryKind::DoorApproach) {
            required_length.max(ENTRANCE_SLOT_LENGTH)
        } else {
            required_length
        };

        let width = segment.width();
        let center_segment = |slot_width: i32| segment.to_subsegment((width - slot_width) / 2, slot_width);
        let subsegments = match kind {
            BoundaryKind::Pit => {
                vec![segment.to_subsegment(0, 1), segment.to_subsegment(width - 1, 1), center_segment(1)]
            }
            BoundaryKind::Entrance | BoundaryKind::DoorApproach if width <= MAX_CORRIDOR_WIDTH => {
                vec![segment, center_segment(1)]
            }
            // Two cells wide, or three if the segment's width is odd, so that the slot is centered.
            _ if width > 3 => vec![center_segment(2 + width % 2), center_segment(1)],
            BoundaryKind::Platform if width == 3 => vec![center_segment(1)],
            _ => vec![segment, center_segment(1)],
        };
        let order_by_host_height = |subsegment: BoundarySegment| {
            if second_height <= first_height {
                [subsegment, subsegment.to_reversed()]
            } else {
                [subsegment.to_reversed(), subsegment]
            }
        };
        let candidates: Vec<_> = subsegments.into_iter().flat_map(order_by_host_height).collect();
        (1..=max_length)
            .rev()
            .find_map(|length| candidates.iter().find_map(|&candidate| self.try_fit_slot(candidate, length)))
    }

    /// Returns a slot that extends `length` cells from the given segment into its `host` plateau, or `None`
    /// if it does not fit.
    fn try_fit_slot(
        &self,
        BoundarySegment { cells: line, direction, plateaus: [source, host] }: BoundarySegment,
        length: i32,
    ) -> Option<FlightSlot> {
        let (input, grid) = (self.input, self.input.grid);
        let slot = FlightSlot {
            cells: line.translate(direction, 1).union(line.translate(direction, length)),
            direction,
            is_centered: false,
        };
        let [near_landing, far_landing] = slot.compute_landings();
        if !Rect::from_grid(grid).contains(far_landing) {
            return None;
        }
        let last_lane = slot.cells.get_inner_edge(direction.to_positive_perpendicular());
        let can_be_stairs = |cell: CellIndex| {
            let is_open_laterally = grid.is_open(cell, direction.to_positive_perpendicular())
                || last_lane.contains(Rect::from_index(grid, cell));
            self.plateaus.get_plateau_index(cell) == Some(host)
                && self.reservations[cell] == Reservation::Free
                && grid.is_open(cell, direction)
                && is_open_laterally
                && !grid.is_at_doorway(cell)
                && !input.pinned_cells.contains(&cell)
        };
        let fits = slot.cells.iter_cells(grid).all(can_be_stairs)
            && near_landing.iter_cells(grid).all(|cell| self.is_level_part_of(source, cell))
            && far_landing.iter_cells(grid).all(|cell| self.is_level_part_of(host, cell))
            && direction
                .to_perpendiculars()
                .into_iter()
                .all(|side| self.is_slot_side_valid(&slot, side, [source, host]));
        fits.then_some(slot)
    }

    fn is_level_part_of(&self, plateau: usize, cell: CellIndex) -> bool {
        self.plateaus.get_plateau_index(cell) == Some(plateau)
            && self.reservations[cell] != Reservation::Stairs
    }

    /// Returns whether every neighbor on `side` of `slot` is a wall, part of the `source` plateau, or `host`
    /// floor connected to the far landing.
    fn is_slot_side_valid(&self, slot: &FlightSlot, side: Direction, [source, host]: [usize; 2]) -> bool {
        let (grid, direction) = (self.input.grid, slot.direction);
        let get_side_neighbor = |line: Rect| {
            let cell = line.get_inner_edge(side).iter_cells(grid).next()?;
            grid.get_open_neighbor(cell, side)
        };
        let mut leads_to_landing = get_side_neighbor(slot.compute_landings()[1])
            .is_some_and(|cell| self.is_level_part_of(host, cell));
        for row_index in (0..slot.length()).rev() {
            match get_side_neighbor(slot.slice_cells(row_index, row_index + 1)) {
                Some(cell)
                    if self.is_level_part_of(host, cell)
                        && leads_to_landing
                        && grid.is_open(cell, direction) => {}
                Some(cell) if !self.is_level_part_of(source, cell) => return false,
                _ => leads_to_landing = false,
            }
        }
        true
    }
}
