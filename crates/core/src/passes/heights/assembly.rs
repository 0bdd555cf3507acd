//! Builds a `HeightMap` from the solved floor heights, and fills the rooms' pools.

use super::center_features;
use super::input::HeightPassInput;
use super::nearest_fill::fill_from_nearest;
use super::targets::TargetHeights;
use crate::config::{CenterFeature, Liquid, RoleRule, StairStyle, Terrain};
use crate::geometry::{GridMetrics, Millimeters, TilePos, meters_to_millimeters, to_meters};
use crate::grid::{CellIndex, Grid, TileIndex, TileMap};
use crate::level::{Flight, HeightMap, Level, Region, RegionId, RoomHeights, TileAttributes};
use crate::util::{Cancelled, Progress, run_bfs};

/// The vertical distance from the floor around a pool down to the water surface. It keeps an uneven floor
/// from dropping below the surface. A basin shallower than twice this value is filled to half its depth.
const FREEBOARD: Millimeters = 300;

impl HeightMap {
    pub(in crate::passes::heights) fn new(
        input: &HeightPassInput,
        targets: &TargetHeights,
        floors: TileMap<Millimeters>,
        flights: Vec<Flight>,
    ) -> Result<Self, Cancelled> {
        let (grid, regions, water) = (input.grid, input.regions, &input.layout.water);
        let base = Self::from_floor_map(grid, input.compute_metrics(), floors);
        let (mut attributes, floors) = (base.attributes, &base.floor_heights);
        for (id, room) in regions.iter_rooms() {
            let has_pit = input.get_role_rule(room).is_some_and(|rule| rule.middle == CenterFeature::Pit);
            for tile in regions.list_tiles(grid, id).into_iter().map(|tile| grid.get_tile_index(tile)) {
                attributes[tile].region_number = id.index() as u32 + 1;
                attributes[tile].is_pit =
                    has_pit && grid.tile_to_cell(tile).is_some_and(|cell| targets.is_center_feature(cell));
            }
            input.progress.check_cancelled()?;
        }
        number_flights(grid, &flights, &mut attributes);

        let find_main_floor_height = |id: RegionId| {
            let is_main_floor =
                |&&cell: &&CellIndex| !targets.is_center_feature(cell) && attributes[cell].flight_number == 0;
            let mut heights: Vec<_> =
                regions.get_cells(id).iter().filter(is_main_floor).map(|&cell| floors[cell]).collect();
            heights.sort_unstable();
            heights
                .chunk_by(i32::eq)
                .max_by_key(|equal_heights| equal_heights.len())
                .map(|equal_heights| to_meters(equal_heights[0]))
        };
        let compute_room_heights = |(id, _): (RegionId, &Region)| {
            let room_target = targets.get_region_target(id);
            let is_level = room_target.reference_cell.is_some() && input.terrain == Terrain::Terraces;
            RoomHeights {
                floor: is_level.then(|| find_main_floor_height(id)).flatten(),
                ceiling: room_target.ceiling.map(to_meters),
            }
        };
        let mut heights = Self {
            terrain: input.terrain,
            stairs: input.layout.height.stairs,
            liquid: water.kind,
            room_heights: regions.iter().map(compute_room_heights).collect(),
            pool_heights: vec![None; regions.iter().count()],
            flood_height: water.flood.then(|| meters_to_millimeters(water.level)),
            max_wading_depth: if water.kind == Liquid::Water { meters_to_millimeters(water.wade) } else { 0 },
            attributes,
            flights,
            ..base
        };
        for (id, _) in regions
            .iter_rooms()
            .filter(|(_, room)| input.get_role_rule(room).is_some_and(RoleRule::is_flooded))
        {
            heights.fill_pool(input, targets, id);
        }
        Ok(heights)
    }

    /// Sets the pool surface height of `room` and flags its basin tiles. Does nothing unless the room's
    /// center feature is lower than the surrounding floor.
    fn fill_pool(&mut self, input: &HeightPassInput, targets: &TargetHeights, room: RegionId) {
        let (grid, cells) = (input.grid, input.regions.get_cells(room));
        let mut queue: Vec<_> = cells
            .iter()
            .filter(|&&cell| targets.is_center_feature(cell))
            .map(|cell| cell.to_tile())
            .collect();
        let edge_cells = cells.iter().filter(|&&cell| center_features::is_on_room_edge(input, room, cell));
        let outer_floor_height = self.room_heights[room.index()]
            .floor
            .map(meters_to_millimeters)
            .or_else(|| edge_cells.map(|&cell| self.floor_heights[cell]).min());
        let Some((outer_floor_height, bottom_height)) =
            outer_floor_height.zip(queue.iter().map(|&tile| self.floor_heights[tile]).min())
        else {
            return;
        };
        if bottom_height >= outer_floor_height {
            return;
        }
        let surface_height = outer_floor_height
            - meters_to_millimeters(to_meters(FREEBOARD.min((outer_floor_height - bottom_height) / 2)));
        self.pool_heights[room.index()] = Some(surface_height);

        // The flood fill starts at the center feature, so on terraces it never reaches the stairs of an exit.
        let mut try_flood = |tile: TileIndex| {
            let position = grid.get_position(tile);
            let is_submerged = self.terrain == Terrain::Slopes
                || self.get_floor_range(position)[0] < to_meters(surface_height);
            is_submerged
                && self.get_region_index(position) == Some(room.index())
                && !std::mem::replace(&mut self.attributes[tile].is_basin, true)
        };
        queue.retain(|&tile| try_flood(tile));
        run_bfs(&mut queue, |tile| grid.iter_adjacent_tiles(tile), |_, neighbor| try_flood(neighbor));
    }

    /// Creates a terraced height map with no stairs or water. `get_floor_height` returns the height of a floor
    /// tile in meters. The caller is responsible for keeping the result walkable.
    pub fn from_floors(
        level: &Level,
        get_floor_height: impl Fn(TilePos) -> f64,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let grid = level.grid();
        let mut floors = TileMap::new(grid, 0);
        for tile in grid.iter_tiles().filter(|&tile| grid.is_floor(tile)) {
            floors[tile] = meters_to_millimeters(get_floor_height(grid.get_position(tile)));
        }
        fill_from_nearest(grid, &mut floors, |tile| grid.is_floor(tile), progress)?;
        Ok(Self::from_floor_map(grid, level.metrics, floors))
    }

    /// Creates a terraced height map from `floors`, with no flights, rooms or water.
    fn from_floor_map(grid: &Grid, metrics: GridMetrics, floors: TileMap<Millimeters>) -> Self {
        Self {
            terrain: Terrain::Terraces,
            stairs: StairStyle::Ramps,
            liquid: Liquid::Water,
            metrics,
            height_range: crate::level::compute_height_range(floors.values()),
            floor_heights: floors,
            attributes: TileMap::new(grid, TileAttributes::default()),
            flights: Vec::new(),
            room_heights: Vec::new(),
            pool_heights: Vec::new(),
            flood_height: None,
            max_wading_depth: 0,
        }
    }
}

/// Sets the `flight_number` of each tile of `flights`.
pub(super) fn number_flights(grid: &Grid, flights: &[Flight], attributes: &mut TileMap<TileAttributes>) {
    for (flight, number) in flights.iter().zip(1..) {
        flight.iter_tiles().for_each(|tile| attributes[grid.get_tile_index(tile)].flight_number = number);
    }
}
