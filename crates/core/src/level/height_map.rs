//! The floor, ceiling and water heights of a generated storey.

use super::flight::Flight;
use super::regions::Regions;
use crate::config::{Liquid, StairStyle, Terrain};
use crate::geometry::{GridMetrics, Millimeters, TilePos, to_meters};
use crate::grid::{CellIndex, Grid, TileMap};

/// The floor and ceiling heights of one room, in meters.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct RoomHeights {
    /// The height of the main floor. `None` if the floor is not level.
    pub floor: Option<f64>,
    /// The ceiling height above the floor. `None` if the room uses the default wall height.
    pub ceiling: Option<f64>,
}

/// Per-tile IDs and flags. `region_number` and `flight_number` are 1-based indices, and 0 means none.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct TileAttributes {
    pub(crate) region_number: u32,
    pub(crate) flight_number: u32,
    pub(crate) is_pit: bool,
    /// Whether the tile is within its room's pool, the flooded pit or sunken floor at the room's center.
    pub(crate) is_basin: bool,
    /// Whether the tile is in a corridor that a post-edit added to its room. Such a tile has the passage
    /// ceiling height.
    pub(crate) is_corridor: bool,
}

/// The floor, stair, ceiling and water heights of a storey that is not flat.
///
/// A `tile` argument must be inside the grid. Heights are in meters above the
/// storey's [elevation](crate::Storey::elevation).
#[derive(Debug, Clone, PartialEq)]
pub struct HeightMap {
    /// Whether the floor consists of terraces or slopes.
    pub terrain: Terrain,
    /// Whether flights are meshed as steps or ramps.
    pub stairs: StairStyle,
    /// The liquid that fills pools and flooded ground.
    pub liquid: Liquid,
    pub(crate) metrics: GridMetrics,
    pub(crate) floor_heights: TileMap<Millimeters>,
    pub(crate) height_range: [Millimeters; 2],
    pub(crate) attributes: TileMap<TileAttributes>,
    pub(crate) flights: Vec<Flight>,
    /// The floor and ceiling heights of each region, by region index.
    pub(crate) room_heights: Vec<RoomHeights>,
    /// The pool surface height of each region. `None` if the region has no pool.
    pub(crate) pool_heights: Vec<Option<Millimeters>>,
    /// The height of the liquid surface on the first storey. `None` if `water.flood` is off.
    pub(crate) flood_height: Option<Millimeters>,
    /// The maximum walkable liquid depth.
    pub(crate) max_wading_depth: Millimeters,
}

impl HeightMap {
    fn to_flat_index(&self, TilePos { x, y }: TilePos) -> usize {
        y * self.metrics.tile_counts[0] + x
    }

    #[inline]
    fn get_attributes(&self, tile: TilePos) -> &TileAttributes {
        &self.attributes.values()[self.to_flat_index(tile)]
    }

    /// Returns the floor height at the center of `tile`. A solid tile has the height of the nearest floor
    /// tile.
    #[inline]
    pub fn get_floor_height(&self, tile: TilePos) -> f64 {
        to_meters(self.floor_heights.values()[self.to_flat_index(tile)])
    }

    /// Returns the floor height at `position`, which is in meters from the grid's top-left corner.
    pub fn sample_floor_height(&self, position: [f64; 2]) -> f64 {
        let metrics = &self.metrics;
        match self.terrain {
            Terrain::Terraces => {
                let tile = [0, 1].map(|axis| {
                    metrics.position_to_tile(position[axis]).clamp(0, metrics.tile_counts[axis] as i32 - 1)
                });
                let tile = TilePos::from(tile.map(|coordinate| coordinate as usize));
                self.get_flight(tile).map_or_else(
                    || self.get_floor_height(tile),
                    |flight| flight.sample_height(metrics, position),
                )
            }
            Terrain::Slopes => metrics.interpolate_bilinear(position, |tile| self.get_floor_height(tile)),
        }
    }

    /// Returns the minimum and maximum floor height.
    pub fn height_range(&self) -> [f64; 2] {
        self.height_range.map(to_meters)
    }

    /// Returns all flights, in row-major order of their top-left tiles.
    pub fn flights(&self) -> &[Flight] {
        &self.flights
    }

    /// Returns the flight that contains `tile`, if any.
    #[inline]
    pub fn get_flight(&self, tile: TilePos) -> Option<&Flight> {
        self.flights.get((self.get_attributes(tile).flight_number as usize).checked_sub(1)?)
    }

    /// Returns the heights of the room that contains `tile`. Returns `None` in a passage, and in a corridor
    /// that a post-edit added to a room.
    #[inline]
    pub fn get_room_heights(&self, tile: TilePos) -> Option<RoomHeights> {
        self.get_region_index(tile)
            .filter(|_| !self.get_attributes(tile).is_corridor)
            .map(|region| self.room_heights[region])
    }

    pub(crate) fn get_region_index(&self, tile: TilePos) -> Option<usize> {
        (self.get_attributes(tile).region_number as usize).checked_sub(1)
    }

    /// Returns whether the storey has a storey-wide liquid surface (`water.flood`) or at least one room with
    /// a pool.
    pub fn has_water_table(&self) -> bool {
        self.flood_height.is_some() || self.pool_heights.iter().any(Option::is_some)
    }

    /// Returns the height in meters of the liquid surface at `tile`, or `None` if neither `water.flood` nor a
    /// room's pool applies to it. The tile is dry if its floor is at or above that height.
    #[inline]
    pub fn get_water_table(&self, tile: TilePos) -> Option<f64> {
        self.get_surface_millimeters(tile).map(to_meters)
    }

    /// Returns the water surface height over `tile`, or `None` if no part of its floor is submerged.
    pub fn get_water_height(&self, tile: TilePos) -> Option<f64> {
        let surface = self.get_water_table(tile)?;
        (self.get_floor_range(tile)[0] < surface).then_some(surface)
    }

    /// Returns the minimum and maximum floor height within `tile`. They differ only on a flight.
    #[inline]
    pub fn get_floor_range(&self, tile: TilePos) -> [f64; 2] {
        let Some(flight) = self.get_flight(tile) else { return [self.get_floor_height(tile); 2] };
        let [start_height, end_height] = [0, 1].map(|edge_offset| {
            flight.sample_height(
                &self.metrics,
                tile.to_array().map(|coordinate| self.metrics.get_tile_min(coordinate as i32 + edge_offset)),
            )
        });
        [start_height.min(end_height), start_height.max(end_height)]
    }

    fn get_surface_millimeters(&self, tile: TilePos) -> Option<Millimeters> {
        let is_on_first_storey = tile.y < self.metrics.tile_counts[1];
        let flood = if is_on_first_storey { self.flood_height } else { None };
        let pool = match self.get_region_index(tile) {
            Some(region) if self.get_attributes(tile).is_basin => self.pool_heights[region],
            _ => None,
        };
        flood.max(pool)
    }

    /// Returns whether the liquid over the center of `tile` is deeper than the wading depth.
    pub fn is_deep(&self, tile: TilePos) -> bool {
        self.get_surface_millimeters(tile).is_some_and(|surface| {
            surface - self.floor_heights.values()[self.to_flat_index(tile)] > self.max_wading_depth
        })
    }

    /// Returns whether `cell` is on a flight, in a pit or under water. Markers and keys avoid such cells.
    pub(crate) fn is_low_priority_cell(&self, grid: &Grid, cell: CellIndex) -> bool {
        let TileAttributes { flight_number, is_pit, .. } = self.attributes[cell];
        flight_number > 0 || is_pit || self.get_water_height(grid.get_position(cell)).is_some()
    }

    /// Returns whether a vertical height difference without stairs separates `tile` from `neighbor`. Both
    /// must be floor tiles or cells that are adjacent along `axis` (0 for x, 1 for y).
    pub fn is_ledge(&self, tile: TilePos, neighbor: TilePos, axis: usize) -> bool {
        match (self.get_flight(tile), self.get_flight(neighbor)) {
            (None, None) => {
                self.terrain == Terrain::Terraces
                    && self.get_floor_height(tile) != self.get_floor_height(neighbor)
            }
            (Some(first_flight), Some(second_flight)) => first_flight != second_flight,
            (Some(flight), None) | (None, Some(flight)) => flight.up.axis() != axis,
        }
    }
}

pub(crate) fn compute_height_range(floor_heights: &[Millimeters]) -> [Millimeters; 2] {
    let extend_range = |[min, max]: [Millimeters; 2], &floor: &Millimeters| [min.min(floor), max.max(floor)];
    floor_heights.iter().fold([Millimeters::MAX, Millimeters::MIN], extend_range)
}

impl HeightMap {
    /// Returns the lowest floor and highest ceiling of `storey` in meters, given a passage ceiling of
    /// `passage_height` meters.
    pub(crate) fn compute_vertical_extent(&self, stack: &Grid, storey: u8, passage_height: f64) -> [f64; 2] {
        let rows = stack.get_first_row(storey)..stack.get_first_row(storey) + stack.storey_row_count();
        let compute_ceiling_height = |tile: TilePos| {
            let raise_to_water_table =
                |floor: f64| self.get_water_table(tile).map_or(floor, |water| water.max(floor));
            let floor = raise_to_water_table(self.get_floor_range(tile)[1]);
            let room_ceiling = self
                .get_room_heights(tile)
                .and_then(|room| Some(room.floor.map_or(floor, raise_to_water_table) + room.ceiling?));
            (floor + passage_height).max(room_ceiling.unwrap_or(f64::MIN))
        };
        let tiles = rows.flat_map(|y| (0..stack.column_count()).map(move |x| TilePos::new(x, y)));
        let [min_floor, _] = compute_height_range(&self.floor_heights.values()[stack.get_tile_range(storey)]);
        [to_meters(min_floor), tiles.map(compute_ceiling_height).fold(f64::MIN, f64::max)]
    }

    /// Returns the height map of `storey` alone, with rows, regions and flights renumbered from 0.
    pub(crate) fn extract_storey(&self, stack: &Grid, storey: u8, regions: &Regions) -> Self {
        let (tile_range, regions) = (stack.get_tile_range(storey), regions.find_storey_range(stack, storey));
        let [flight_start, flight_end] = [storey, storey + 1].map(|storey| {
            self.flights.partition_point(|flight| flight.tiles[0].y < stack.get_first_row(storey))
        });
        let translate_flight = |flight: &Flight| Flight {
            tiles: flight.tiles.map(|tile| TilePos::new(tile.x, tile.y - stack.get_first_row(storey))),
            ..*flight
        };
        let renumber_attributes = |attributes: &TileAttributes| TileAttributes {
            region_number: attributes.region_number.saturating_sub(regions.start as u32),
            flight_number: attributes.flight_number.saturating_sub(flight_start as u32),
            ..*attributes
        };
        let floor_heights = &self.floor_heights.values()[tile_range.clone()];
        Self {
            floor_heights: TileMap::from_values(floor_heights.to_vec()),
            height_range: compute_height_range(floor_heights),
            attributes: TileMap::from_values(
                self.attributes.values()[tile_range].iter().map(renumber_attributes).collect(),
            ),
            flights: self.flights[flight_start..flight_end].iter().map(translate_flight).collect(),
            room_heights: self.room_heights[regions.clone()].to_vec(),
            pool_heights: self.pool_heights[regions].to_vec(),
            flood_height: if storey == 0 { self.flood_height } else { None },
            ..*self
        }
    }
}
