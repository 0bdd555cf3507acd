//! Updates a `HeightMap` for floor that post-edits carve into a generated level.

use rustc_hash::FxHashSet;

use super::assembly::number_flights;
use super::terraces::TerraceUpdater;
use crate::config::Terrain;
use crate::geometry::meters_to_millimeters;
use crate::grid::{CellIndex, Grid, find_bfs_parents};
use crate::level::{HeightMap, RegionId, Regions, RoomHeights, TileAttributes};
use crate::util::{Cancelled, Progress};

/// The state of a storey after post-edits, as input to `HeightMap::apply_update`.
pub(crate) struct HeightUpdate<'a> {
    /// The edited grid, without ledge flags.
    pub grid: &'a Grid,
    pub regions: &'a Regions,
    /// For each added region, the region that it was copied from, or `None` for a new passage.
    pub source_regions: &'a [Option<RegionId>],
    /// Pairs of a room and the cells to set to that room's floor height.
    pub rooms: &'a [(RegionId, Vec<CellIndex>)],
    /// The new floor cells that are not in `rooms`.
    pub new_cells: FxHashSet<CellIndex>,
    /// The subset of `new_cells` that forms corridors.
    pub corridor_cells: Vec<CellIndex>,
    pub tunnels: &'a [Vec<CellIndex>],
    /// The maximum stair slope, as rise over run.
    pub gradient: f64,
}

impl HeightMap {
    /// Assigns heights to the new floor in `update`, and rebuilds the flights and tile attributes.
    pub(crate) fn apply_update(
        &mut self,
        update: HeightUpdate,
        progress: &Progress,
    ) -> Result<(), Cancelled> {
        let grid = update.grid;
        for source_region in update.source_regions {
            let default_heights = RoomHeights { floor: None, ceiling: None };
            self.room_heights.push(
                source_region
                    .map_or(default_heights, |source_region| self.room_heights[source_region.index()]),
            );
            self.pool_heights.push(None);
        }
        self.update_attributes(&update);
        self.mark_corridors(grid, &update.corridor_cells);
        // Slope heights also cover solid tiles, so new floor already has a height.
        if self.terrain == Terrain::Slopes {
            return Ok(());
        }

        let mut updater = TerraceUpdater::new(
            grid,
            self.metrics,
            update.gradient,
            &mut self.floor_heights,
            update.new_cells,
        );
        for (source_region, cells) in update.rooms {
            updater.level_cells(
                cells,
                self.room_heights[source_region.index()].floor.map(meters_to_millimeters),
            );
        }
        self.flights = updater.finish_update(&self.flights, update.tunnels, progress)?;
        self.attributes.values_mut().iter_mut().for_each(|attributes| attributes.flight_number = 0);
        number_flights(grid, &self.flights, &mut self.attributes);
        Ok(())
    }

    /// Exempts `cells`, and the thin-wall tiles around them, from their room's ceiling height.
    fn mark_corridors(&mut self, grid: &Grid, cells: &[CellIndex]) {
        for &cell in cells {
            let thin_walls = grid.get_neighborhood(cell).into_iter().filter(|_| grid.is_thin());
            for tile in thin_walls.chain([cell.to_tile()]) {
                if self.get_room_heights(grid.get_position(tile)).is_some_and(|room| room.ceiling.is_some()) {
                    self.attributes[tile].is_corridor = true;
                }
            }
        }
    }

    /// Updates the tile attributes to match `regions`. New floor inherits the pit and pool flags of the floor
    /// that it connects to.
    fn update_attributes(&mut self, HeightUpdate { grid, regions, rooms, new_cells, .. }: &HeightUpdate) {
        for &cell in rooms.iter().flat_map(|(_, cells)| cells) {
            self.attributes[cell] = TileAttributes::default();
        }
        for [child, parent] in find_bfs_parents(grid, new_cells, |_| Some(0)) {
            self.attributes[child] = self.attributes[parent];
        }
        for tile in grid.iter_tiles() {
            let room =
                regions.find_by_tile(grid, grid.get_position(tile)).filter(|&id| regions[id].is_room());
            let (region_number, old_attributes) =
                (room.map_or(0, |id| id.index() as u32 + 1), self.attributes[tile]);
            if region_number == old_attributes.region_number {
                continue;
            }
            let is_in_pool = |neighbor| {
                self.attributes[neighbor].is_basin && self.attributes[neighbor].region_number == region_number
            };
            let is_submerged_wall = region_number > 0
                && grid.tile_to_cell(tile).is_none()
                && grid.get_neighborhood(tile).into_iter().any(is_in_pool);
            self.attributes[tile] =
                TileAttributes { region_number, is_basin: is_submerged_wall, ..TileAttributes::default() };
        }
    }
}
