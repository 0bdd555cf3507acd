//! The footprint of a stairwell, and its cells at a candidate position.

use crate::config::StairStyle;
use crate::geometry::{CellPos, Direction, GridMetrics, Rect, TilePos};
use crate::grid::{CellIndex, Grid, TileFlags, TileIndex};
use crate::level::{Flight, Stairwell};
use crate::params::FlightLayout;

/// The size of a stairwell. It consists of parallel lanes (one-cell-wide rows) of equal length, and the
/// stairs reverse direction in each.
#[derive(Clone, Copy)]
pub(super) struct StairwellFootprint {
    pub lane_count: i32,
    /// The lane length in cells, including the landings at the turns.
    pub length: i32,
}

impl StairwellFootprint {
    /// Returns the shortest footprint with `lane_count` lanes whose flights have a total horizontal length of
    /// at least `min_run` meters.
    pub fn with_run(lane_count: i32, min_run: f64, metrics: &GridMetrics) -> Self {
        let compute_run = |length: i32| {
            let flight_cell_count = lane_count * length - 2 * (lane_count - 1);
            f64::from(flight_cell_count - lane_count) * metrics.cell_spacing()
                + f64::from(lane_count) * metrics.cell_size
        };
        let min_length = FlightLayout::compute_min_length(lane_count as u32) as i32;
        let estimated_length = (min_run / f64::from(lane_count) / metrics.cell_spacing()) as i32;
        let length = (estimated_length.max(min_length)..)
            .find(|&length| compute_run(length) >= min_run)
            .unwrap_or(min_length);
        Self { lane_count, length }
    }
}

/// A footprint with a position and orientation. It may extend outside the grid.
#[derive(Clone, Copy)]
pub(super) struct StairwellCandidate {
    pub footprint: StairwellFootprint,
    /// The cell at the bottom of the stairs.
    pub first_cell: CellPos,
    pub ascent_direction: Direction,
    /// The direction from each lane to the next.
    pub lateral_direction: Direction,
}

fn offset_cell(cell: CellPos, direction: Direction, distance: i32) -> CellPos {
    let [dx, dy] = direction.to_offset();
    CellPos::new(cell.x.wrapping_add_signed(dx * distance), cell.y.wrapping_add_signed(dy * distance))
}

impl StairwellCandidate {
    /// Returns the distance between lanes in cells. On a thick grid, a wall cell separates them.
    fn get_lane_pitch(grid: &Grid) -> i32 {
        if grid.is_thin() { 1 } else { 2 }
    }

    /// Creates the candidate whose bottom opening leads to `cell`.
    pub fn from_entry_cell(
        grid: &Grid,
        cell: CellPos,
        footprint: StairwellFootprint,
        ascent_direction: Direction,
        lateral_direction: Direction,
    ) -> Self {
        // On a thick grid, the opening in the enclosing wall is also a cell.
        let distance = if grid.is_thin() { 1 } else { 2 };
        Self {
            footprint,
            first_cell: offset_cell(cell, ascent_direction, distance),
            ascent_direction,
            lateral_direction,
        }
    }

    pub fn from_flight_layout(
        first_cell: CellPos,
        ascent_direction: Direction,
        flight_layout: FlightLayout,
    ) -> Self {
        let footprint = StairwellFootprint {
            lane_count: flight_layout.flight_count as i32,
            length: flight_layout.length as i32,
        };
        Self {
            footprint,
            first_cell,
            ascent_direction,
            lateral_direction: ascent_direction.rotate_clockwise(if flight_layout.turns_left {
                3
            } else {
                1
            }),
        }
    }

    /// Returns the first cell and the direction of the lane at `lane_index`.
    fn locate_lane(&self, grid: &Grid, lane_index: i32) -> (CellPos, Direction) {
        let lane_origin =
            offset_cell(self.first_cell, self.lateral_direction, lane_index * Self::get_lane_pitch(grid));
        match lane_index % 2 {
            0 => (lane_origin, self.ascent_direction),
            _ => (
                offset_cell(lane_origin, self.ascent_direction, self.footprint.length - 1),
                self.ascent_direction.opposite(),
            ),
        }
    }

    /// Returns the bottom and top cells of the stairs, each with the direction of its opening.
    pub fn locate_ends(&self, grid: &Grid) -> [(CellPos, Direction); 2] {
        let (lane_start, direction) = self.locate_lane(grid, self.footprint.lane_count - 1);
        [
            (self.first_cell, self.ascent_direction.opposite()),
            (offset_cell(lane_start, direction, self.footprint.length - 1), direction),
        ]
    }

    pub fn compute_bounds(&self, grid: &Grid) -> Rect {
        let last_lane_origin = offset_cell(
            self.first_cell,
            self.lateral_direction,
            (self.footprint.lane_count - 1) * Self::get_lane_pitch(grid),
        );
        Rect::from_corners([
            self.first_cell,
            offset_cell(last_lane_origin, self.ascent_direction, self.footprint.length - 1),
        ])
    }

    /// Returns the top-left and bottom-right tiles, or `None` if they are outside the grid.
    pub fn compute_tile_bounds(&self, grid: &Grid) -> Option<[TilePos; 2]> {
        let rect = self.compute_bounds(grid);
        let corners = Rect::from_grid(grid).contains(rect).then(|| rect.to_corners())?;
        Some(corners.map(|cell| grid.get_position(grid.cell_to_index(cell))))
    }

    /// Builds the stairwell with all flight heights at 0. Returns `None` if it is outside the grid.
    pub fn build_stairwell(
        &self,
        grid: &Grid,
        metrics: &GridMetrics,
        storey: u8,
        stairs: StairStyle,
    ) -> Option<Stairwell> {
        let (tiles, StairwellFootprint { lane_count, length }) =
            (self.compute_tile_bounds(grid)?, self.footprint);
        let (mut cells, mut flights) = (Vec::new(), Vec::new());
        for lane_index in 0..lane_count {
            let (lane_start, ascent_direction) = self.locate_lane(grid, lane_index);
            if lane_index > 0 && !grid.is_thin() {
                cells.push(lane_start.to_adjacent(self.lateral_direction.opposite()));
            }
            cells.extend((0..length).map(|offset| offset_cell(lane_start, ascent_direction, offset)));
            // The cell at each turn is a landing.
            let [bottom_offset, top_offset] =
                [i32::from(lane_index > 0), length - 1 - i32::from(lane_index + 1 < lane_count)];
            let end_cells =
                [bottom_offset, top_offset].map(|offset| offset_cell(lane_start, ascent_direction, offset));
            let tiles = Rect::from_corners(end_cells).to_corners().map(|cell| metrics.cell_to_tile(cell));
            flights.push(Flight { tiles, up: ascent_direction, heights: [0.0; 2] });
        }
        let landings = self.locate_ends(grid).map(|(cell, direction)| cell.to_adjacent(direction));
        let turns_left =
            lane_count > 1 && self.lateral_direction == self.ascent_direction.rotate_clockwise(3);
        let flight_layout =
            FlightLayout { length: length as u32, flight_count: lane_count as u32, turns_left };
        Some(Stairwell { storey, cells, landings, tiles, flight_layout, flights, stairs })
    }
}

/// Iterates over the tiles of a rectangle and its one-tile border, each with whether it is in the border.
pub(super) fn iter_tiles_with_border(
    grid: &Grid,
    [min, max]: [TilePos; 2],
) -> impl Iterator<Item = (TileIndex, bool)> {
    (min.y - 1..=max.y + 1).flat_map(move |y| {
        (min.x - 1..=max.x + 1).map(move |x| {
            (grid.get_tile_index(TilePos::new(x, y)), x < min.x || x > max.x || y < min.y || y > max.y)
        })
    })
}

/// Carves `stairwell` into `grid`, which is its lower storey if `end_index` is 0 and its upper storey if it
/// is 1.
/// Returns the landing cell.
pub(super) fn carve_stairwell(grid: &mut Grid, stairwell: &Stairwell, end_index: usize) -> CellIndex {
    for (tile, _) in iter_tiles_with_border(grid, stairwell.tiles).collect::<Vec<_>>() {
        grid.clear_flags(tile, TileFlags::FLOOR | TileFlags::ROOM);
        grid.set_flags(tile, TileFlags::SOLID);
    }
    let to_cell_index = |&cell: &CellPos| grid.cell_to_index(cell);
    let (last_cell, lower_cells) = stairwell.cells.split_last().expect("stairwell.cells should not be empty");
    let storey_cells: Vec<_> = if end_index == 0 {
        lower_cells.iter().map(to_cell_index).collect()
    } else {
        vec![to_cell_index(last_cell)]
    };
    let landing = to_cell_index(&stairwell.landings[end_index]);

    // On a thick grid the landing is the opening in the wall, and on a thin grid it is beyond the opening.
    for tile in grid.iter_tiles_between(landing, storey_cells[0]) {
        grid.clear_flags(tile, TileFlags::SOLID);
        grid.set_flags(tile, TileFlags::FLOOR | TileFlags::PAINTED_FLOOR);
    }
    grid.replace_flags(storey_cells[0].to_tile(), TileFlags::STAIRS);
    for &[from, to] in storey_cells.array_windows() {
        grid.iter_tiles_between(from, to).for_each(|tile| grid.replace_flags(tile, TileFlags::STAIRS));
    }
    landing
}
