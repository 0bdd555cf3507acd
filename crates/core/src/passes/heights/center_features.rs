//! Selects the cells of each room's center feature: a dais, a sunken floor or a pit.

use super::input::HeightPassInput;
use crate::config::CenterFeature;
use crate::geometry::{Direction, Rect};
use crate::grid::{CellIndex, CellMap};
use crate::level::{RegionId, RegionKind};
use crate::util::{Cancelled, run_bfs};

/// The maximum causeway length in cells for which the island at its end is a single cell. Longer causeways
/// get a 3x3 island, which would not fit in a small room.
const MAX_SHORT_CAUSEWAY_LENGTH: usize = 4;

/// The part of a room that a cell belongs to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum RoomPart {
    /// The floor around the center feature, or the whole room if it has none.
    OuterFloor,
    Center,
    /// A path into the center feature, at the height of the surrounding floor.
    Causeway,
}

/// Returns the `RoomPart` of every cell. Cells outside rooms are `OuterFloor`.
pub(super) fn classify_room_cells(input: &HeightPassInput) -> Result<CellMap<RoomPart>, Cancelled> {
    let mut parts = CellMap::new(input.grid, RoomPart::OuterFloor);
    let mut insets = CellMap::new(input.grid, 0);
    for (id, room) in input.regions.iter_rooms() {
        let Some(rule) = input.get_role_rule(room).filter(|rule| rule.middle != CenterFeature::Flat) else {
            continue;
        };
        let cells = input.regions.get_cells(id);
        // The outer floor's width is half the maximum distance from the room's edge, less in a large room,
        // and at least one cell.
        let max_inset = compute_edge_distances(input, id, &mut insets);
        let outer_floor_width = (max_inset / 2).min(max_inset / 4 + 2).max(1);
        cells
            .iter()
            .filter(|&&cell| insets[cell] > outer_floor_width)
            .for_each(|&cell| parts[cell] = RoomPart::Center);
        if rule.middle == CenterFeature::Pit || rule.is_flooded() {
            for &cell in cells.iter().filter(|cell| input.pinned_cells.contains(cell)) {
                mark_causeway(input, cell, &mut parts);
            }
        }
        input.progress.check_cancelled()?;
    }
    Ok(parts)
}

/// Returns whether `cell` is adjacent, diagonals included, to a wall or an exit of `room`. Pillars are
/// ignored.
pub(super) fn is_on_room_edge(input: &HeightPassInput, room: RegionId, cell: CellIndex) -> bool {
    let bounds = Rect::from_corners(input.regions[room].bounds);
    let neighborhood = Rect::from_index(input.grid, cell).expand([1, 1]);
    let is_pillar = |neighbor: CellIndex| {
        let adjacent_regions = Direction::ALL.map(|direction| {
            input.regions.find_by_cell(input.grid, input.grid.get_cell_pos(neighbor).to_adjacent(direction))
        });
        !input.grid.is_floor(neighbor) && adjacent_regions == [Some(room); 4]
    };
    let is_inside =
        |neighbor: CellIndex| input.regions.get_region_id(neighbor) == Some(room) || is_pillar(neighbor);
    !bounds.contains(neighborhood) || !neighborhood.iter_cells(input.grid).all(is_inside)
}

/// Writes each cell's BFS distance from the edge of `room` to `insets`, starting at 1, and returns the
/// maximum.
fn compute_edge_distances(input: &HeightPassInput, room: RegionId, insets: &mut CellMap<u32>) -> u32 {
    let cells = input.regions.get_cells(room).iter().copied();
    let mut queue: Vec<_> = cells.filter(|&cell| is_on_room_edge(input, room, cell)).collect();
    queue.iter().for_each(|&cell| insets[cell] = 1);
    let to_rect = |cell: CellIndex| Rect::from_index(input.grid, cell);
    let visit_cell = |cell: CellIndex, neighbor: CellIndex| {
        // In a chamber, the BFS moves diagonally only from even distances, which approximates Euclidean
        // distance.
        let allows_diagonals = input.regions[room].kind == RegionKind::Room || insets[cell].is_multiple_of(2);
        let should_visit = insets[neighbor] == 0
            && input.regions.get_region_id(neighbor) == Some(room)
            && (allows_diagonals || to_rect(cell).distance_to(to_rect(neighbor)) == 1);
        if should_visit {
            insets[neighbor] = insets[cell] + 1;
        }
        should_visit
    };
    run_bfs(&mut queue, |cell| to_rect(cell).expand([1, 1]).iter_cells(input.grid), visit_cell);
    queue.last().map_or(0, |&cell| insets[cell])
}

/// Marks `island_cell`, which must stay reachable, and a straight path from it out of the center feature as
/// `Causeway`. Uses the direction whose exit cell is nearest to Start.
fn mark_causeway(input: &HeightPassInput, island_cell: CellIndex, parts: &mut CellMap<RoomPart>) {
    let grid = input.grid;
    let trace_to_outer_floor = |direction: Direction| {
        let step_forward = |&cell: &CellIndex| {
            (parts[cell] == RoomPart::Center && grid.is_open(cell, direction))
                .then(|| grid.get_neighbor(cell, direction))
        };
        let cells: Vec<_> = std::iter::successors(Some(island_cell), step_forward).collect();
        let last_cell = cells[cells.len() - 1];
        (parts[last_cell] != RoomPart::Center)
            .then(|| (input.endpoints.start_distances.get(last_cell), cells))
    };
    let best_path =
        Direction::ALL.into_iter().filter_map(trace_to_outer_floor).min_by_key(|(distance, _)| *distance);
    let causeway = best_path.map_or_else(|| vec![island_cell], |(_, cells)| cells);
    let island_radius = i32::from(causeway.len() > MAX_SHORT_CAUSEWAY_LENGTH);
    for cell in causeway
        .into_iter()
        .chain(Rect::from_index(grid, island_cell).expand([island_radius; 2]).iter_cells(grid))
    {
        if parts[cell] == RoomPart::Center {
            parts[cell] = RoomPart::Causeway;
        }
    }
}
