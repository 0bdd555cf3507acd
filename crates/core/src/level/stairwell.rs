use super::flight::Flight;
use crate::config::StairStyle;
use crate::geometry::{CellLocation, CellPos, Direction, GridMetrics, TilePos};
use crate::grid::Grid;
use crate::params::{FlightLayout, StairPin};

/// The stairs from one storey up to the next.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Stairwell {
    /// The index of the lower storey.
    pub storey: u8,
    /// The floor cells from bottom to top. The last cell is on the upper storey, and the others are on the
    /// lower storey.
    pub cells: Vec<CellPos>,
    /// The cell in front of the bottom end on the lower storey, and the cell beyond the top end on the upper
    /// storey.
    pub landings: [CellPos; 2],
    /// The top-left and bottom-right tiles that the stairwell occupies on both storeys.
    pub tiles: [TilePos; 2],
    /// The length, flight count and turn direction.
    pub flight_layout: FlightLayout,
    /// The flights from bottom to top, with world-space heights. The floor between them is level.
    pub flights: Vec<Flight>,
    /// Whether the flights are meshed as steps or ramps.
    pub stairs: StairStyle,
}

impl Stairwell {
    /// Returns the `stairwells.at` entry that reproduces this stairwell's position and shape.
    pub fn to_pin(&self) -> StairPin {
        let location = CellLocation::new(self.storey, self.cells[0]);
        StairPin {
            location,
            ascent_direction: Some(self.get_end_directions()[0]),
            flight_layout: Some(self.flight_layout),
        }
    }

    /// Returns whether the stairwell's rectangle contains `tile`.
    pub fn contains_tile(&self, tile: TilePos) -> bool {
        let [min, max] = self.tiles;
        (min.x..=max.x).contains(&tile.x) && (min.y..=max.y).contains(&tile.y)
    }

    /// Returns whether `tile` is in the stairwell's rectangle or its enclosing wall.
    pub fn is_within_walls(&self, tile: TilePos) -> bool {
        let [min, max] = self.tiles;
        (min.x - 1..=max.x + 1).contains(&tile.x) && (min.y - 1..=max.y + 1).contains(&tile.y)
    }

    /// Returns the floor tiles, from bottom to top.
    pub fn list_floor_tiles(&self, metrics: &GridMetrics) -> Vec<TilePos> {
        let mut tiles = vec![metrics.cell_to_tile(self.cells[0])];
        for pair in self.cells.array_windows() {
            let [from, to] = pair.map(|cell| metrics.cell_to_tile(cell));
            if metrics.pitch > 1 {
                tiles.push(TilePos::new(from.x.midpoint(to.x), from.y.midpoint(to.y)));
            }
            tiles.push(to);
        }
        tiles
    }

    /// Returns the directions of ascent at the bottom and top ends.
    pub fn get_end_directions(&self) -> [Direction; 2] {
        [self.flights[0].up, self.flights[self.flights.len() - 1].up]
    }

    /// Returns the world-space heights of the bottom and top ends, in meters.
    pub fn get_end_heights(&self) -> [f64; 2] {
        [self.flights[0].heights[0], self.flights[self.flights.len() - 1].heights[1]]
    }

    /// Returns the tiles of the openings in the enclosing wall, on the lower and the upper storey.
    pub fn find_openings(&self, metrics: &GridMetrics) -> [TilePos; 2] {
        let [entry_direction, exit_direction] = self.get_end_directions();
        [(self.cells[0], entry_direction.opposite()), (self.cells[self.cells.len() - 1], exit_direction)]
            .map(|(cell, direction)| metrics.cell_to_tile(cell).to_adjacent(direction))
    }

    /// Returns the world-space floor height at `position`, which is in meters from the grid's top-left
    /// corner.
    pub fn sample_floor_height(&self, metrics: &GridMetrics, position: [f64; 2]) -> f64 {
        let compute_distance = |flight: &Flight| {
            let [min, max] = flight.compute_bounds(metrics);
            (0..2)
                .map(|axis| (position[axis] - position[axis].clamp(min[axis], max[axis])).abs())
                .sum::<f64>()
        };
        let nearest_flight =
            self.flights.iter().min_by(|a, b| compute_distance(a).total_cmp(&compute_distance(b)));
        nearest_flight.map_or(0.0, |flight| flight.sample_height(metrics, position))
    }

    /// Returns the two adjacent cells at which the stairwell passes from the lower storey to the upper.
    pub fn get_storey_link(&self) -> [CellLocation; 2] {
        let last_index = self.cells.len() - 1;
        [
            CellLocation::new(self.storey, self.cells[last_index - 1]),
            CellLocation::new(self.storey + 1, self.cells[last_index]),
        ]
    }

    pub(crate) fn compute_horizontal_length(&self, metrics: &GridMetrics) -> f64 {
        self.flights.iter().map(|flight| flight.compute_length(metrics)).sum()
    }

    /// Sets each flight's `heights` so that the stairwell ascends from `bottom` to `top`, in meters, with the
    /// same slope on every flight.
    pub(crate) fn set_heights(&mut self, metrics: &GridMetrics, [bottom, top]: [f64; 2]) {
        let (total_length, mut distance) = (self.compute_horizontal_length(metrics), 0.0);
        let interpolate_height =
            |distance: f64| ((bottom + (top - bottom) * distance / total_length) * 1000.0).round() / 1000.0;
        for flight in &mut self.flights {
            flight.heights = [distance, distance + flight.compute_length(metrics)].map(interpolate_height);
            distance += flight.compute_length(metrics);
        }
    }
}

/// Concatenates `grids`, one per storey, into a stacked grid that `stairwells` connect.
pub(crate) fn stack_grids<'a>(grids: impl Iterator<Item = &'a Grid>, stairwells: &[Stairwell]) -> Grid {
    Grid::from_storeys(&grids.collect::<Vec<_>>(), stairwells.iter().map(Stairwell::get_storey_link))
}
