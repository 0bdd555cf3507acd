//! Reconstructs stairwells from the `<` (stairs up) and `>` (stairs down) symbols of a multi-storey text map.

use std::collections::BTreeSet;

use anahori_core::params::{FlightLayout, Param, StairPin};
use anahori_core::{CellLocation, CellPos, Clearance, ConnectMode, Direction, Layout};

use super::tile_map::{MapTile, TileMap};

const STAIRS_UP: MapTile = MapTile::Symbol('<');
const STAIRS_DOWN: MapTile = MapTile::Symbol('>');

/// The granularity of `grid.tile_size`, in meters. Rounding up to it hides platform differences in `tan`.
const TILE_SIZE_INCREMENT_METERS: f64 = 0.25;

/// The column and row of a tile in a [`TileMap`].
type Position = [usize; 2];

/// An error for stair tiles that do not form a valid stairwell.
pub(super) struct StairsError {
    pub storey: usize,
    pub position: Position,
    pub message: &'static str,
}

/// One of the two openings of a stairwell.
#[derive(Clone, Copy)]
enum Exit {
    Lower,
    Upper,
}

/// A stairwell in map coordinates.
pub(super) struct ImportedStairwell {
    /// The index of the lower storey.
    storey: usize,
    /// The positions of its tiles, from the bottom step to the top step.
    path: Vec<Position>,
    /// The direction in which the first flight of stairs ascends.
    ascent_direction: Direction,
    flight_layout: FlightLayout,
}

/// Returns the stairwells in `maps`, and replaces their tiles with wall.
pub(super) fn extract_stairwells(maps: &mut [TileMap]) -> Result<Vec<ImportedStairwell>, StairsError> {
    let mut stairwells = Vec::new();
    for storey in 0..maps.len() {
        for index in 0..maps[storey].tiles.len() {
            let position = maps[storey].get_position(index);
            let to_error = |message| StairsError { storey, position, message };
            match maps[storey].tiles[index] {
                // Each `>` that belongs to a stairwell was replaced along with the storey below.
                STAIRS_DOWN => return Err(to_error("this `>` has no `<` under it on the storey below")),
                STAIRS_UP => {
                    let [lower_map, upper_map, ..] = &mut maps[storey..] else {
                        return Err(to_error("this `<` leads up from the top storey: replace it with `#`"));
                    };
                    let stairwell = trace_stairwell(storey, lower_map, index).map_err(to_error)?;
                    stairwell.validate_storey_maps(lower_map, upper_map).map_err(to_error)?;
                    for &[x, y] in &stairwell.path {
                        let index = y * lower_map.width + x;
                        (lower_map.tiles[index], upper_map.tiles[index]) = (MapTile::Wall, MapTile::Wall);
                    }
                    stairwells.push(stairwell);
                }
                _ => {}
            }
        }
    }
    Ok(stairwells)
}

/// Returns the stairwell formed by the `<` tiles of `map` that are connected to the tile at `index`, or an
/// error message if they are not a valid stairwell.
fn trace_stairwell(storey: usize, map: &TileMap, index: usize) -> Result<ImportedStairwell, &'static str> {
    const INVALID_SHAPE: &str = "stairs must be one tile wide and at least two long: straight, or in parallel flights of equal length with one tile of wall between them";

    let is_stairs = map.flood_fill([index].into_iter(), |tile| tile == STAIRS_UP);
    let stairs_indices = (0..is_stairs.len()).filter(|&index| is_stairs[index]);
    let tiles: BTreeSet<_> = stairs_indices.map(|index| map.get_position(index)).collect();
    if tiles.iter().any(|&position| map.is_on_border(position)) {
        return Err("these stairs touch the edge of the plan: draw wall around them");
    }

    let is_entrance = |&(position, ascent_direction): &(Position, Direction)| {
        !matches!(
            map.get_tile(offset_position(position, ascent_direction.opposite(), 1)),
            MapTile::Wall | STAIRS_UP
        )
    };
    let mut entrance_candidates = tiles
        .iter()
        .flat_map(|&position| Direction::ALL.map(|ascent_direction| (position, ascent_direction)));
    let (bottom_step_position, ascent_direction) =
        entrance_candidates.find(is_entrance).ok_or("these stairs have no floor in front of their foot")?;

    let [length, width] = [ascent_direction.axis(), 1 - ascent_direction.axis()].map(|axis| {
        tiles
            .iter()
            .map(|position| position[axis].abs_diff(bottom_step_position[axis]) + 1)
            .max()
            .unwrap_or(1)
    });
    let flight_count = width.div_ceil(2);
    let turns_left = tiles.contains(&offset_position(
        offset_position(bottom_step_position, ascent_direction, length - 1),
        ascent_direction.rotate_clockwise(3),
        1,
    ));
    let turn_direction = ascent_direction.rotate_clockwise(if turns_left { 3 } else { 1 });

    let mut path = vec![bottom_step_position];
    for flight in 0..flight_count {
        let heading = ascent_direction.rotate_clockwise(2 * flight);
        for (direction, distance) in
            [(turn_direction, if flight == 0 { 0 } else { 2 }), (heading, length - 1)]
        {
            let segment_start = path[path.len() - 1];
            path.extend((1..=distance).map(|step| offset_position(segment_start, direction, step)));
        }
    }
    let flight_layout = FlightLayout { length: length as u32, flight_count: flight_count as u32, turns_left };
    let is_same_shape = path.len() == tiles.len() && path.iter().all(|position| tiles.contains(position));
    if !is_same_shape || !is_valid_flight_layout(flight_layout) {
        return Err(INVALID_SHAPE);
    }
    Ok(ImportedStairwell { storey, path, ascent_direction, flight_layout })
}

/// Returns whether `flight_layout` is valid in the `stairwells.at` parameter.
fn is_valid_flight_layout(flight_layout: FlightLayout) -> bool {
    let pin = StairPin {
        location: CellLocation::default(),
        ascent_direction: Some(Direction::North),
        flight_layout: Some(flight_layout),
    };
    Vec::<StairPin>::from_value(&vec![pin].to_value()).is_ok()
}

/// Returns `position` moved `distance` tiles in `direction`. A negative coordinate wraps around to a value
/// outside every map.
fn offset_position(position: Position, direction: Direction, distance: usize) -> Position {
    [0, 1].map(|axis| {
        position[axis].wrapping_add_signed(direction.to_offset()[axis] as isize * distance as isize)
    })
}

impl ImportedStairwell {
    /// Iterates over the tile positions in the stairwell's bounding rectangle, extended by `margin` tiles on
    /// each side.
    fn iter_footprint_positions(&self, margin: usize) -> impl Iterator<Item = Position> + use<> {
        let [columns, rows] = [0, 1].map(|axis| {
            let coordinates = self.path.iter().map(|position| position[axis]);
            coordinates.clone().min().unwrap_or(margin) - margin..=coordinates.max().unwrap_or(0) + margin
        });
        rows.flat_map(move |y| columns.clone().map(move |x| [x, y]))
    }

    /// Returns the position `distance` tiles beyond the stairwell's `exit`.
    fn get_exit_position(&self, exit: Exit, distance: usize) -> Position {
        match exit {
            Exit::Lower => offset_position(self.path[0], self.ascent_direction.opposite(), distance),
            Exit::Upper => {
                let last_heading = self
                    .ascent_direction
                    .rotate_clockwise(2 * (self.flight_layout.flight_count as usize - 1));
                offset_position(self.path[self.path.len() - 1], last_heading, distance)
            }
        }
    }

    /// Checks that `upper_map` has a `>` above each stair tile, and that in both maps wall encloses the
    /// stairwell except at its exit.
    fn validate_storey_maps(&self, lower_map: &TileMap, upper_map: &TileMap) -> Result<(), &'static str> {
        if self.path.iter().any(|&position| upper_map.get_tile(position) != STAIRS_DOWN) {
            return Err("each `<` of these stairs needs a `>` in the same position on the storey above");
        }
        let path: BTreeSet<_> = self.path.iter().copied().collect();
        for (exit, map) in [(Exit::Lower, lower_map), (Exit::Upper, upper_map)] {
            let (gap, beyond_gap) = (self.get_exit_position(exit, 1), self.get_exit_position(exit, 2));
            let mut enclosing_positions = self
                .iter_footprint_positions(1)
                .filter(|position| *position != gap && !path.contains(position));
            if map.get_tile(gap) == MapTile::Wall
                || enclosing_positions.any(|position| map.get_tile(position) != MapTile::Wall)
            {
                return Err(match exit {
                    Exit::Lower => "these stairs need wall around them, except for one gap at their foot",
                    Exit::Upper => {
                        "on the storey above, these stairs need wall around them, except for one gap at their head"
                    }
                });
            }
            if map.is_on_border(gap) || map.is_on_border(beyond_gap) {
                return Err(
                    "these stairs need two tiles between each of their ends and the edge of the plan",
                );
            }
        }
        Ok(())
    }

    /// Returns the index of the lower storey.
    pub fn storey(&self) -> usize {
        self.storey
    }

    /// Adds the stairwell to `layout.stairwells.at`, and increases `grid.tile_size` if the stairs would be
    /// too steep. Cell `[0, 0]` of `layout` is the map tile at `[border_width, border_width]`.
    pub fn add_to_layout(&self, layout: &mut Layout, border_width: usize) {
        let to_location = |storey: usize, [x, y]: Position| {
            CellLocation::new(
                storey as u8,
                CellPos::new((x - border_width) as u32, (y - border_width) as u32),
            )
        };
        // The generator never carves a stairwell through constrained cells, so the constraints in its
        // footprint are removed.
        for position in self.iter_footprint_positions(0) {
            for storey in [self.storey, self.storey + 1] {
                layout.constraints.cells.set(to_location(storey, position), None);
            }
        }
        // The generator also rejects an exit that faces a cell constrained to wall. A map exported after a
        // manual edit can have one. That constraint is removed, and `route.connect` is disabled so that the
        // cell is not carved.
        for (storey, exit) in (self.storey..).zip([Exit::Lower, Exit::Upper]) {
            let position = self.get_exit_position(exit, 2);
            if layout.constraints.cells.get(to_location(storey, position)) == Some(false) {
                layout.constraints.cells.set(to_location(storey, position), None);
                layout.route.connect = ConnectMode::Off;
            }
        }
        let location = to_location(self.storey, self.path[0]);
        layout.stairwells.at.push(StairPin {
            location,
            ascent_direction: Some(self.ascent_direction),
            flight_layout: Some(self.flight_layout),
        });
        layout.grid.tile_size = layout.grid.tile_size.max(self.compute_min_tile_size(layout));
    }

    /// Returns the smallest tile size, in meters, at which the stairwell climbs one storey without exceeding
    /// the angle `height.slope`.
    ///
    /// Text has no scale, and the exported level may have had larger tiles than the default.
    fn compute_min_tile_size(&self, layout: &Layout) -> f64 {
        let Clearance { passage_height: passage, roof_thickness: roof, slab_thickness: slab } =
            Clearance::default();
        let horizontal_length = (passage + roof + slab) / f64::from(layout.height.slope).to_radians().tan();
        // The three tiles of each turn form a flat landing.
        let sloped_tile_count = self.path.len() as u32 - 3 * (self.flight_layout.flight_count - 1);
        (horizontal_length / f64::from(sloped_tile_count) / TILE_SIZE_INCREMENT_METERS).ceil()
            * TILE_SIZE_INCREMENT_METERS
    }
}
