//! Simulates a playthrough of a level: which floor is reachable from Start, and the order in which locks
//! open.
//!
//! The door placement pass cannot reuse this simulation, which needs a finished level. That pass chooses each
//! key's cell during its own traversal, before the doors are placed.

use crate::geometry::{CellLocation, Direction};
use crate::grid::{CellIndex, Grid, RunLengthComponents, TileFlags, TileIndex};
use crate::level::{Door, Level};
use crate::util::{Cancelled, Progress};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum LockMode {
    /// Each locked door is closed until its key is reached.
    Closed,
    Open,
}

pub(crate) struct LockProgression {
    /// The stacked grid of all storeys, with each closed door replaced by solid wall.
    pub grid: Grid,
    pub components: RunLengthComponents,
    /// Indexed by component id: the number of locks that are open when the component is first reached, or
    /// `None` if it is unreachable.
    pub stages: Vec<Option<usize>>,
    /// The locks whose keys are reachable, in opening order.
    pub unlock_order: Vec<usize>,
}

impl LockProgression {
    pub fn simulate(level: &Level, lock_mode: LockMode, progress: &Progress) -> Result<Self, Cancelled> {
        let open_grid = level.to_stacked_grid();
        let mut grid = open_grid.clone();
        let closed_lock_count =
            if lock_mode == LockMode::Closed { level.key_marker_indices.len() } else { 0 };
        let mut doors_by_lock = vec![Vec::new(); closed_lock_count];
        for door in &level.doors {
            let (LockMode::Closed, Some(lock_index)) = (lock_mode, door.lock) else { continue };
            doors_by_lock[lock_index].push(door);
            for tile in iter_stacked_tiles(&open_grid, door) {
                grid.clear_flags(tile, TileFlags::FLOOR);
                grid.set_flags(tile, TileFlags::SOLID);
            }
        }
        let components = RunLengthComponents::from_grid(&grid, progress)?;
        let mut progression = Self {
            stages: vec![None; components.component_count() + 1],
            unlock_order: Vec::new(),
            grid,
            components,
        };

        let list_sides = |door: &&Door| progression.list_adjacent_components(&open_grid, door);
        let door_links: Vec<Vec<_>> =
            doors_by_lock.iter().map(|doors| doors.iter().map(list_sides).collect()).collect();
        let find_component_near = |location: CellLocation| {
            let cell = open_grid.location_to_index(location)?;
            [cell]
                .into_iter()
                .chain(open_grid.iter_open_neighbors(cell))
                .find_map(|cell| progression.get_component(cell))
        };
        let key_components: Vec<_> = level.key_marker_indices[..closed_lock_count]
            .iter()
            .map(|&key| find_component_near(level.markers[key].location()))
            .collect();
        if let Some(start) = find_component_near(level.start) {
            progression.stages[start] = Some(0);
        }
        progression.open_reachable_locks(&key_components, &door_links);
        Ok(progression)
    }

    /// Opens locks until no further key is reachable. Both slices are indexed by lock. `key_components`
    /// contains the component of the lock's key, and `door_links` contains the components adjacent to each of
    /// its doors.
    fn open_reachable_locks(&mut self, key_components: &[Option<usize>], door_links: &[Vec<Vec<usize>>]) {
        let can_open = |progression: &Self, lock_index: usize| {
            !progression.unlock_order.contains(&lock_index)
                && key_components[lock_index].is_some_and(|component| progression.stages[component].is_some())
        };
        while let Some(lock_index) = (0..key_components.len()).find(|&lock_index| can_open(self, lock_index))
        {
            self.unlock_order.push(lock_index);
            let open_doors: Vec<_> =
                self.unlock_order.iter().flat_map(|&lock_index| &door_links[lock_index]).collect();
            let is_on_frontier = |sides: &[usize], stages: &[Option<usize>]| {
                let reached_count = sides.iter().filter(|&&component| stages[component].is_some()).count();
                0 < reached_count && reached_count < sides.len()
            };
            while let Some(sides) = open_doors.iter().find(|sides| is_on_frontier(sides, &self.stages)) {
                for &component in *sides {
                    self.stages[component].get_or_insert(self.unlock_order.len());
                }
            }
        }
    }

    /// Returns the components that are adjacent to `door`. `open_grid` is the stacked grid with every door
    /// open.
    fn list_adjacent_components(&self, open_grid: &Grid, door: &Door) -> Vec<usize> {
        let mut components = Vec::new();
        for tile in iter_stacked_tiles(open_grid, door) {
            // Check all four directions, because floor may be painted at the door's ends too.
            for direction in Direction::ALL {
                let cell =
                    open_grid.tile_to_cell(open_grid.get_adjacent_tile(tile, direction)).filter(|&cell| {
                        open_grid.is_floor(cell) && open_grid.is_open(cell, direction.opposite())
                    });
                components.extend(cell.and_then(|cell| self.get_component(cell)));
            }
        }
        components
    }

    /// Returns the component of `cell` in the stacked grid, or `None` if it is wall or under a closed door.
    pub fn get_component(&self, cell: CellIndex) -> Option<usize> {
        self.components.get_component(cell)
    }

    pub fn iter_cells(&self, component: usize) -> impl Iterator<Item = CellIndex> {
        self.components.iter_cells(&self.grid, component)
    }

    /// Iterates over the ids of the unreachable components.
    pub fn iter_unreachable_components(&self) -> impl Iterator<Item = usize> {
        (1..self.stages.len()).filter(|&component| self.stages[component].is_none())
    }

    fn get_component_at(&self, location: CellLocation) -> Option<usize> {
        self.get_component(self.grid.location_to_index(location)?)
    }

    /// Returns whether `location` is never reached, or is first reached after `lock` has opened.
    pub fn is_behind_lock(&self, location: CellLocation, lock_index: usize) -> bool {
        let stage = self.get_component_at(location).and_then(|component| self.stages[component]);
        stage.is_none_or(|stage| self.unlock_order[..stage].contains(&lock_index))
    }

    pub fn get_stage(&self, cell: CellIndex) -> Option<usize> {
        self.stages[self.get_component(cell)?]
    }
}

impl Level {
    /// Returns a zone id for each of `locations`. Two ids are equal if a player can walk between the
    /// locations with every locked door closed. The id is 0 for a wall, and for a cell under a locked door.
    #[doc(hidden)]
    pub fn find_lock_zones(
        &self,
        locations: &[CellLocation],
        progress: &Progress,
    ) -> Result<Vec<usize>, Cancelled> {
        let progression = LockProgression::simulate(self, LockMode::Closed, progress)?;
        Ok(locations.iter().map(|&location| progression.get_component_at(location).unwrap_or(0)).collect())
    }
}

fn iter_stacked_tiles<'a>(stack: &'a Grid, door: &'a Door) -> impl Iterator<Item = TileIndex> {
    door.iter_stacked_positions(stack).map(|tile| stack.get_tile_index(tile))
}
