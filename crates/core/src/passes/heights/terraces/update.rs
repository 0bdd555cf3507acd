//! Updates terrace heights after post-edits. Existing floor keeps its height, unless it is part of a flight
//! of stairs that a post-edit invalidates.
//!
//! New floor takes the height of the floor that it connects to. New floor next to a flight widens the flight,
//! and new floor between two heights gets its own flights if it has enough straight length.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::stair_slope::StairSlope;
use super::tile_fill::fill_remaining_tiles;
use crate::geometry::{Direction, GridMetrics, Millimeters, Rect, meters_to_millimeters, to_meters};
use crate::grid::{CellIndex, Grid, TileMap, find_bfs_parents, find_components};
use crate::level::Flight;
use crate::util::{Cancelled, Progress};

/// A flight in cell coordinates.
#[derive(Clone, Copy)]
struct CellFlight {
    cells: Rect,
    ascent_direction: Direction,
    /// The heights of the bottom and top ends.
    heights: [Millimeters; 2],
}

impl CellFlight {
    /// Returns the bottom and top landings.
    fn compute_landings(self) -> [Rect; 2] {
        [self.ascent_direction.opposite(), self.ascent_direction]
            .map(|direction| self.cells.get_outer_edge(direction))
    }

    /// Splits the flight into lanes that are one cell wide.
    fn iter_lanes(self) -> impl Iterator<Item = Self> {
        let lateral = self.ascent_direction.to_positive_perpendicular();
        let (first_lane, lane_count) =
            (self.cells.get_inner_edge(lateral.opposite()), self.cells.size()[lateral.axis()]);
        (0..lane_count)
            .map(move |lane_index| Self { cells: first_lane.translate(lateral, lane_index), ..self })
    }
}

/// Assigns heights and flights to the floor that post-edits add.
pub(crate) struct TerraceUpdater<'a> {
    grid: &'a Grid,
    slope: StairSlope,
    floors: &'a mut TileMap<Millimeters>,
    /// The new cells that have no height yet.
    pending_cells: FxHashSet<CellIndex>,
    /// Cells that were set to a room's height. Any flight lane that contains one is removed.
    leveled_cells: FxHashSet<CellIndex>,
    flights: Vec<CellFlight>,
    /// Maps each cell of a flight to its index in `flights`.
    flight_index_by_cell: FxHashMap<CellIndex, usize>,
}

impl<'a> TerraceUpdater<'a> {
    pub fn new(
        grid: &'a Grid,
        metrics: GridMetrics,
        gradient: f64,
        floors: &'a mut TileMap<Millimeters>,
        new_cells: FxHashSet<CellIndex>,
    ) -> Self {
        let slope = StairSlope { metrics, gradient };
        Self {
            grid,
            slope,
            floors,
            pending_cells: new_cells,
            leveled_cells: FxHashSet::default(),
            flights: Vec::new(),
            flight_index_by_cell: FxHashMap::default(),
        }
    }

    /// Sets all `cells` to `height` or, if it is `None`, to the minimum of their current heights.
    pub fn level_cells(&mut self, cells: &[CellIndex], height: Option<Millimeters>) {
        let height = height.or_else(|| cells.iter().map(|&cell| self.floors[cell]).min()).unwrap_or(0);
        cells.iter().for_each(|&cell| self.floors[cell] = height);
        self.leveled_cells.extend(cells);
    }

    /// Assigns the remaining heights, and returns all flights: those kept from `old_flights` and the new
    /// ones.
    pub fn finish_update(
        mut self,
        old_flights: &[Flight],
        tunnels: &[Vec<CellIndex>],
        progress: &Progress,
    ) -> Result<Vec<Flight>, Cancelled> {
        old_flights.iter().for_each(|flight| self.keep_intact_lanes(flight));
        for path in tunnels {
            self.try_add_stairs(path);
        }
        if tunnels.is_empty() {
            self.widen_flights(0);
        }
        let old_flight_count = self.flights.len();
        self.add_stairs_at_ledges(progress)?;
        self.widen_flights(old_flight_count);
        self.level_pending_cells();

        let metrics = self.slope.metrics;
        let to_tile_flight = |cell_flight: &CellFlight| Flight {
            tiles: cell_flight.cells.to_corners().map(|cell| metrics.cell_to_tile(cell)),
            up: cell_flight.ascent_direction,
            heights: cell_flight.heights.map(to_meters),
        };
        let mut flights: Vec<_> = self.flights.iter().map(to_tile_flight).collect();
        fill_remaining_tiles(self.grid, &metrics, &mut flights, self.floors, progress)?;
        Ok(flights)
    }

    fn is_all_floor(&self, area: Rect) -> bool {
        let [first, last] = area.to_corners().map(|corner| self.grid.find_cell_index(corner));
        first.zip(last).is_some_and(|(first, last)| {
            self.grid.iter_tiles_between(first, last).all(|tile| self.grid.is_floor(tile))
        })
    }

    fn assign_height(&mut self, cell: CellIndex, height: Millimeters) {
        self.floors[cell] = height;
        self.pending_cells.remove(&cell);
    }

    fn add_flight(&mut self, flight: CellFlight) {
        self.flights.push(flight);
        self.assign_lanes(flight, self.flights.len() - 1);
    }

    /// Assigns the cells of `lanes` to the flight at `flight_index`, and sets the heights of their landings.
    fn assign_lanes(&mut self, lanes: CellFlight, flight_index: usize) {
        for cell in lanes.cells.iter_cells(self.grid) {
            self.pending_cells.remove(&cell);
            self.flight_index_by_cell.insert(cell, flight_index);
        }
        for (landing, height) in lanes.compute_landings().into_iter().zip(lanes.heights) {
            landing.iter_cells(self.grid).for_each(|cell| self.assign_height(cell, height));
        }
    }

    /// Keeps the lanes (one-cell-wide columns) of `flight` that post-edits left intact, and flattens the
    /// others.
    fn keep_intact_lanes(&mut self, flight: &Flight) {
        let corners = flight.tiles.map(|tile| self.grid.get_cell_pos(self.grid.get_tile_index(tile)));
        let full_flight = CellFlight {
            cells: Rect::from_corners(corners),
            ascent_direction: flight.up,
            heights: flight.heights.map(meters_to_millimeters),
        };
        let mut intact_lanes: Option<CellFlight> = None;
        for lane in full_flight.iter_lanes() {
            let [bottom_landing, top_landing] = lane.compute_landings();
            let widened = CellFlight {
                cells: intact_lanes.map_or(lane.cells, |intact_lanes| intact_lanes.cells.union(lane.cells)),
                ..lane
            };
            let is_leveled = bottom_landing
                .union(top_landing)
                .iter_cells(self.grid)
                .any(|cell| self.leveled_cells.contains(&cell));
            if self.is_all_floor(bottom_landing.union(top_landing))
                && self.is_all_floor(widened.cells)
                && !is_leveled
            {
                intact_lanes = Some(widened);
            } else {
                if let Some(kept_flight) = intact_lanes.take() {
                    self.add_flight(kept_flight);
                }
                self.flatten_lane(lane);
            }
        }
        if let Some(kept_flight) = intact_lanes {
            self.add_flight(kept_flight);
        }
    }

    /// Flattens `lane`. Cells that are reachable only from its top landing take the top height, and all
    /// others the bottom height.
    fn flatten_lane(&mut self, lane: CellFlight) {
        let [bottom_landing, top_landing] = lane.compute_landings();
        for cell in lane.cells.iter_cells(self.grid).filter(|cell| !self.leveled_cells.contains(cell)) {
            let cell_rect = Rect::from_index(self.grid, cell);
            let belongs_to_top = self.is_all_floor(cell_rect.union(top_landing))
                && !self.is_all_floor(cell_rect.union(bottom_landing));
            self.floors[cell] = lane.heights[usize::from(belongs_to_top)];
        }
    }

    /// Extends each flight in `flights[first_index..]` sideways into adjacent `pending_cells`.
    fn widen_flights(&mut self, first_index: usize) {
        for index in first_index..self.flights.len() {
            for side in self.flights[index].ascent_direction.to_perpendiculars() {
                while let Some(lane) = self.find_adjacent_lane(self.flights[index], side) {
                    self.flights[index].cells = self.flights[index].cells.union(lane.cells);
                    self.assign_lanes(lane, index);
                }
            }
        }
    }

    /// Returns the lane adjacent to `flight` on `side`, if it consists of pending cells and its landings can
    /// match the flight's heights.
    fn find_adjacent_lane(&self, flight: CellFlight, side: Direction) -> Option<CellFlight> {
        let lane = CellFlight { cells: flight.cells.get_outer_edge(side), ..flight };
        let [bottom_landing, top_landing] = lane.compute_landings();
        let can_match_height = |(landing, height): (Rect, Millimeters)| {
            landing
                .iter_cells(self.grid)
                .all(|cell| self.pending_cells.contains(&cell) || self.get_level_height(cell) == Some(height))
        };
        let fits = self.is_all_floor(bottom_landing.union(top_landing))
            && self.is_all_floor(lane.cells.union(flight.cells.get_inner_edge(side)))
            && lane.cells.iter_cells(self.grid).all(|cell| self.pending_cells.contains(&cell))
            && [bottom_landing, top_landing].into_iter().zip(flight.heights).all(can_match_height);
        fits.then_some(lane)
    }

    /// Returns the height of `cell`, or `None` if it is on a flight.
    fn get_level_height(&self, cell: CellIndex) -> Option<Millimeters> {
        (!self.flight_index_by_cell.contains_key(&cell)).then(|| self.floors[cell])
    }

    /// Gives each pending cell the height of the nearest level floor, and returns each such cell's BFS
    /// parent.
    fn inherit_heights(&mut self) -> FxHashMap<CellIndex, CellIndex> {
        let parent_links =
            find_bfs_parents(self.grid, &self.pending_cells, |cell| self.get_level_height(cell).map(|_| 0));
        parent_links.iter().for_each(|&[child, parent]| self.floors[child] = self.floors[parent]);
        parent_links.into_iter().map(|[child, parent]| (child, parent)).collect()
    }

    /// In each connected component of `pending_cells`, tries to add stairs once for each distinct pair of
    /// adjacent heights.
    fn add_stairs_at_ledges(&mut self, progress: &Progress) -> Result<(), Cancelled> {
        let (grid, parents) = (self.grid, self.inherit_heights());
        let trace_to_root =
            |cell: CellIndex| std::iter::successors(Some(cell), |cell| parents.get(cell).copied());
        for component in find_components(grid, &self.pending_cells) {
            let (mut connected_heights, mut ledges) = (FxHashSet::default(), Vec::new());
            for &cell in component.iter().filter(|cell| parents.contains_key(cell)) {
                let cell_height = self.floors[cell];
                for neighbor in grid.iter_open_neighbors(cell) {
                    if let Some(neighbor_height) = self
                        .get_level_height(neighbor)
                        .filter(|&neighbor_height| neighbor_height != cell_height)
                    {
                        ledges.push((
                            [cell_height.min(neighbor_height), cell_height.max(neighbor_height)],
                            cell,
                            neighbor,
                        ));
                    }
                }
            }
            for (heights, cell, neighbor) in ledges {
                progress.check_cancelled()?;
                if !connected_heights.contains(&heights) {
                    let mut path: Vec<_> = trace_to_root(cell).collect();
                    path.reverse();
                    path.extend(trace_to_root(neighbor));
                    if self.try_add_stairs(&path) {
                        connected_heights.insert(heights);
                    }
                }
            }
        }
        Ok(())
    }

    /// Adds flights of stairs along `path`. Returns `false` if they do not fit, if an end of `path` is not
    /// level floor, or if an interior cell is not in `pending_cells`.
    fn try_add_stairs(&mut self, path: &[CellIndex]) -> bool {
        let [first, interior @ .., last] = path else { return false };
        let is_pending = |cell: &CellIndex| self.pending_cells.contains(cell);
        if is_pending(first) || is_pending(last) || !interior.iter().all(is_pending) {
            return false;
        }
        let (Some(mut height), Some(end_height)) =
            (self.get_level_height(*first), self.get_level_height(*last))
        else {
            return false;
        };
        let Some(flights) = fit_flights_to_path(self.grid, self.slope, path, (end_height - height).abs())
        else {
            return false;
        };
        let (sign, mut next_index) = ((end_height - height).signum(), 1);
        for (cells, rise) in flights {
            path[next_index..cells.start].iter().for_each(|&cell| self.assign_height(cell, height));
            let direction =
                self.grid.find_direction(path[cells.start - 1], path[cells.start]).unwrap_or(Direction::East);
            let next_height = height + sign * rise;
            self.add_flight(CellFlight {
                cells: Rect::from_cells(self.grid, &path[cells.clone()]),
                ascent_direction: if sign > 0 { direction } else { direction.opposite() },
                heights: [height.min(next_height), height.max(next_height)],
            });
            (height, next_index) = (next_height, cells.end);
        }
        path[next_index..].iter().for_each(|&cell| self.assign_height(cell, end_height));
        true
    }

    /// Assigns heights to all remaining `pending_cells`. A component with no adjacent level floor gets the
    /// bottom height of an adjacent flight, or else the current height of its first cell.
    fn level_pending_cells(&mut self) {
        for child in self.inherit_heights().keys() {
            self.pending_cells.remove(child);
        }
        for component in find_components(self.grid, &self.pending_cells) {
            let flight_index = component
                .iter()
                .flat_map(|&cell| self.grid.iter_open_neighbors(cell))
                .find_map(|neighbor| self.flight_index_by_cell.get(&neighbor));
            let height = flight_index
                .map_or(self.floors[component[0]], |&flight_index| self.flights[flight_index].heights[0]);
            component.into_iter().for_each(|cell| self.floors[cell] = height);
        }
    }
}

/// Returns whether the interior cells of `path` have space for flights that climb `rise` meters.
pub(crate) fn has_space_for_stairs(
    grid: &Grid,
    metrics: GridMetrics,
    gradient: f64,
    path: &[CellIndex],
    rise: f64,
) -> bool {
    fit_flights_to_path(grid, StairSlope { metrics, gradient }, path, meters_to_millimeters(rise.abs()))
        .is_some()
}

/// Returns the index range in `path` and the rise of each flight, in path order, using the fewest flights
/// that climb `rise`. Returns `None` if they do not fit.
fn fit_flights_to_path(
    grid: &Grid,
    slope: StairSlope,
    path: &[CellIndex],
    mut rise: Millimeters,
) -> Option<Vec<(Range<usize>, Millimeters)>> {
    let is_straight = |index: usize| {
        let [before, after] = [path[index - 1], path[index + 1]].map(|cell| grid.get_position(cell));
        before.x == after.x || before.y == after.y
    };
    let straight_indices: Vec<_> =
        (1..path.len().saturating_sub(1)).filter(|&index| is_straight(index)).collect();
    let mut segments: Vec<_> = straight_indices.chunk_by(|a, b| a + 1 == *b).collect();
    segments.sort_by_key(|segment| std::cmp::Reverse(segment.len()));

    let mut flights = Vec::new();
    for segment in segments {
        let flight_rise = rise.min(slope.compute_max_rise(segment.len() as i32));
        if flight_rise > 0 {
            let length = slope.compute_min_length(flight_rise, segment.len() as i32) as usize;
            let start_index = segment[(segment.len() - length) / 2];
            flights.push((start_index..start_index + length, flight_rise));
            rise -= flight_rise;
        }
    }
    flights.sort_by_key(|(cells, _)| cells.start);
    (rise == 0).then_some(flights)
}
