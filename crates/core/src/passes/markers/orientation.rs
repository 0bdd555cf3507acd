//! Computes the orientation of Start and of each marker.

use std::collections::HashMap;

use super::candidates::has_wall;
use super::input::MarkerPassInput;
use crate::config::{Facing, MarkerRule, PlacementRule, StartFacing};
use crate::geometry::Direction;
use crate::grid::{CellIndex, PrefabOrientation};
use crate::util::{Rng, RngStream};

/// Computes the yaw of each marker in one `MarkerSet`.
pub(super) struct OrientationSolver<'a> {
    input: &'a MarkerPassInput<'a>,
    rule: &'a MarkerRule,
    rng: Rng,
    /// The direction in which the route first leaves each of its cells.
    route_directions: HashMap<CellIndex, Direction>,
}

impl<'a> OrientationSolver<'a> {
    pub fn new(input: &'a MarkerPassInput<'a>, rule: &'a MarkerRule, id: &str) -> Self {
        let mut route_directions = HashMap::new();
        if rule.facing == Facing::Route {
            let moves = input.route.windows(2).rev();
            route_directions.extend(
                moves.filter_map(|pair| Some((pair[0], input.grid.find_direction(pair[0], pair[1])?))),
            );
        }
        Self { input, rule, rng: RngStream::MarkerFacing(id).create_rng(input.layout.seed), route_directions }
    }

    /// Returns the yaw of a marker in `cell`, in degrees clockwise from north. `wall` is the side that it is
    /// mounted on, if any.
    pub fn compute_yaw(
        &mut self,
        cell: CellIndex,
        wall: Option<Direction>,
        orientation: PrefabOrientation,
    ) -> u16 {
        match (self.rule.facing, wall) {
            (Facing::Auto | Facing::Inwards, Some(wall)) => wall.opposite().to_degrees(),
            (Facing::Auto, None) if self.rule.place == PlacementRule::Corners => {
                self.compute_yaw_from_walls(cell)
            }
            (Facing::Auto, None) => orientation.transform_yaw(Direction::South.to_degrees()),
            (Facing::Inwards, None) => {
                self.compute_yaw_to_center(cell).unwrap_or_else(|| self.compute_yaw_from_walls(cell))
            }
            (Facing::Route, _) => self
                .route_directions
                .get(&cell)
                .copied()
                .unwrap_or_else(|| self.find_arrival_direction(cell))
                .to_degrees(),
            (Facing::Random, _) => self.rng.next_below(360) as u16,
            (Facing::Fixed, _) => orientation.transform_yaw(self.rule.angle as u16),
        }
    }

    /// Returns the yaw toward the center of the room that contains `cell`, or `None` outside a room or at its
    /// center.
    fn compute_yaw_to_center(&self, cell: CellIndex) -> Option<u16> {
        let (regions, position) = (self.input.regions?, self.input.grid.get_cell_pos(cell));
        let room = &regions[regions.get_room_id(cell).filter(|&room| regions[room].center != position)?];
        let dx = f64::from(room.center.x) + room.center_offset[0] - f64::from(position.x);
        quantize_yaw(dx, f64::from(room.center.y) + room.center_offset[1] - f64::from(position.y))
    }

    /// Returns the yaw away from the walls of `cell`. If there are none or they cancel out, returns the yaw
    /// toward a player arriving from Start.
    fn compute_yaw_from_walls(&self, cell: CellIndex) -> u16 {
        let [east, south, west, north] =
            Direction::ALL.map(|side| f64::from(has_wall(self.input.grid, cell, side)));
        quantize_yaw(west - east, north - south)
            .unwrap_or_else(|| self.find_arrival_direction(cell).opposite().to_degrees())
    }

    /// Returns the direction of the last move on a shortest path from Start to `cell`.
    fn find_arrival_direction(&self, cell: CellIndex) -> Direction {
        let MarkerPassInput { grid, start_distances, .. } = self.input;
        let direction_to_start = grid
            .iter_exits(cell)
            .min_by_key(|&direction| start_distances.get(grid.get_neighbor(cell, direction)));
        direction_to_start.map_or(Direction::South, Direction::opposite)
    }
}

/// Returns the yaw of the vector `(dx, dy)` rounded to a multiple of 45 degrees, or `None` for a zero vector.
/// Avoids `atan2`, whose result can differ between platforms.
fn quantize_yaw(dx: f64, dy: f64) -> Option<u16> {
    const TANGENT_OF_22_5: f64 = std::f64::consts::SQRT_2 - 1.0;
    let quantize_component = |component: f64, other_component: f64| {
        if component.abs() <= TANGENT_OF_22_5 * other_component.abs() { 0 } else { component.signum() as i32 }
    };
    let octants = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];
    octants
        .iter()
        .position(|&direction| direction == (quantize_component(dx, dy), quantize_component(dy, dx)))
        .map(|octant_index| 45 * octant_index as u16)
}

/// Returns the direction that Start faces, according to `route.start_facing`.
pub(crate) fn compute_start_facing(input: &MarkerPassInput, start: CellIndex) -> Direction {
    let grid = input.grid;
    let route_direction = input.route.get(1).and_then(|&next| grid.find_direction(start, next));
    if input.layout.route.start_facing == StartFacing::Route {
        return route_direction.unwrap_or(Direction::South);
    }
    // Prefer a line of sight within Start's room to a longer one through a door, and avoid one through an
    // outer doorway.
    let get_room = |cell| input.regions.and_then(|regions| regions.get_room_id(cell));
    let score_view = |direction: Direction| {
        let iter_cells_ahead =
            || std::iter::successors(Some(start), move |&cell| grid.get_open_neighbor(cell, direction));
        let room_cells = iter_cells_ahead()
            .take_while(|&cell| get_room(start).is_some() && get_room(cell) == get_room(start));
        let faces_exterior = iter_cells_ahead()
            .last()
            .is_some_and(|last_cell| grid.is_doorway(grid.get_adjacent_tile(last_cell, direction)));
        (!faces_exterior, room_cells.count(), iter_cells_ahead().count(), Some(direction) == route_direction)
    };
    Direction::ALL.into_iter().max_by_key(|&direction| score_view(direction)).unwrap_or(Direction::South)
}
