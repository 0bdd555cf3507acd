use crate::grid::{CellIndex, DistanceField, Grid, TileFlags};
use crate::level::Door;
use crate::util::{Cancelled, Progress};

#[derive(Default)]
pub(crate) struct DoorPlacement {
    /// The doors, sorted by distance from Start.
    pub doors: Vec<Door>,
    /// The key cells, in the order that a player collects them.
    pub keys: Vec<CellIndex>,
    /// The number of keys that are required to reach Goal.
    pub required_key_count: usize,
}

impl DoorPlacement {
    /// Returns the shortest path from `start` through each required key in order to `goal`. It is empty if
    /// there is no such path.
    pub fn find_route(
        &self,
        grid: &Grid,
        [start, goal]: [CellIndex; 2],
        start_distances: &DistanceField,
        progress: &Progress,
    ) -> Result<Vec<CellIndex>, Cancelled> {
        if self.keys.is_empty() {
            return Ok(start_distances.trace_path(grid, goal));
        }
        let (mut locked_grid, mut route) = (grid.clone(), vec![start]);
        for (held_key_count, &waypoint) in
            self.keys[..self.required_key_count].iter().chain([&goal]).enumerate()
        {
            for door in &self.doors {
                for tile in door.iter_tile_indices(grid).filter(|&tile| grid.is_floor(tile)) {
                    if door.lock.is_some_and(|lock| lock >= held_key_count) {
                        locked_grid.clear_flags(tile, TileFlags::FLOOR)
                    } else {
                        locked_grid.set_flags(tile, TileFlags::FLOOR)
                    }
                }
            }
            let segment_start = route.pop().unwrap_or(start);
            let segment = DistanceField::from_index(&locked_grid, segment_start, progress)?
                .trace_path(&locked_grid, waypoint);
            if segment.is_empty() {
                return Ok(segment);
            }
            route.extend(segment);
        }
        Ok(route)
    }
}
