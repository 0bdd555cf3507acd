//! Partitions the floor into plateaus: connected areas that each get a single height.

use rustc_hash::FxHashMap;

use super::flight_slot::{FlightSlot, Reservation};
use crate::geometry::{Direction, Millimeters, meters_to_millimeters};
use crate::grid::{CellIndex, CellMap, ConnectedComponents};
use crate::level::RegionId;
use crate::passes::heights::input::HeightPassInput;
use crate::passes::heights::targets::TargetHeights;
use crate::util::{Cancelled, DisjointSets, run_bfs};

/// A passage with at most this many cells per entrance is a corridor, as opposed to a maze or a cave.
const MAX_CORRIDOR_CELLS_PER_ENTRANCE: usize = 40;
/// The minimum cell count of a ground plateau. A smaller one is merged into a neighbor.
const MIN_PLATEAU_CELL_COUNT: usize = 12;

/// The classification of a floor cell for stair placement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FloorKind {
    /// A passage, or a chamber that follows the ground height.
    Ground,
    /// The main floor of a level room.
    Room(RegionId),
    /// The dais, sunken floor or pit of a room.
    Center(RegionId),
    /// A cell with a painted height.
    Painted,
    /// A cell under a door, or next to a door in a thin wall.
    Doorstep,
    /// A room cell in front of a `Doorstep` cell. A flight of stairs may start there.
    DoorApproach,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct CellTarget {
    pub kind: FloorKind,
    pub height: Millimeters,
}

/// The target height and `FloorKind` of each floor cell. Ground heights are rounded to a multiple of the
/// terrace height.
pub(super) struct CellTargets(CellMap<CellTarget>);

impl CellTargets {
    pub fn new(input: &HeightPassInput, targets: &TargetHeights) -> Result<Self, Cancelled> {
        let (grid, settings) = (input.grid, &input.layout.height);
        // Scale the terrace height so that the descent is a whole number of terraces.
        let terrace_height = match settings.descent.abs() {
            0.0 => settings.terrace,
            descent => descent / (descent / settings.terrace).round().max(1.0),
        };
        let compute_ground_height = |cell: CellIndex| {
            let meters = targets.sample_noise(cell) - settings.descent * targets.compute_route_fraction(cell);
            meters_to_millimeters((meters / terrace_height).round() * terrace_height)
        };

        let mut cell_targets = Self(CellMap::new(grid, CellTarget { kind: FloorKind::Ground, height: 0 }));
        for (id, _) in input.regions.iter() {
            let base_height = targets.get_region_target(id).reference_cell.map(compute_ground_height);
            for &cell in input.regions.get_cells(id) {
                let kind = match base_height {
                    None => FloorKind::Ground,
                    Some(_) if targets.is_center_feature(cell) => FloorKind::Center(id),
                    Some(_) => FloorKind::Room(id),
                };
                let height = base_height.unwrap_or_else(|| compute_ground_height(cell))
                    + targets.get_room_offset(cell);
                cell_targets.0[cell] = CellTarget { kind, height };
                input.progress.check_cancelled()?;
            }
        }
        cell_targets.propagate_heights_into_corridors(input);
        cell_targets.mark_paint_and_doors(input);
        Ok(cell_targets)
    }

    pub fn get_target(&self, cell: CellIndex) -> CellTarget {
        self.0[cell]
    }

    /// Gives each corridor cell the target height of the nearest non-corridor cell, by multi-source BFS, so
    /// that a corridor changes height once, at its midpoint.
    fn propagate_heights_into_corridors(&mut self, input: &HeightPassInput) {
        let (grid, regions) = (input.grid, input.regions);
        let mut is_pending = CellMap::new(grid, false);
        for (id, region) in regions.iter().filter(|(_, region)| !region.is_room()) {
            let is_corridor = region.cell_count <= MAX_CORRIDOR_CELLS_PER_ENTRANCE * region.entrance_count;
            regions.get_cells(id).iter().for_each(|&cell| is_pending[cell] = is_corridor);
        }
        for endpoint in input.endpoints.cells() {
            is_pending[endpoint] = false;
        }
        let mut queue = grid.iter_floor_cells().filter(|&cell| !is_pending[cell]).collect();
        let propagate_height = |cell, neighbor| {
            let was_pending = std::mem::take(&mut is_pending[neighbor]);
            if was_pending {
                self.0[neighbor].height = self.0[cell].height;
            }
            was_pending
        };
        run_bfs(&mut queue, |cell| grid.iter_open_neighbors(cell), propagate_height);
    }

    fn mark_paint_and_doors(&mut self, input: &HeightPassInput) {
        let grid = input.grid;
        if !input.layout.constraints.heights.is_empty() {
            for cell in grid.iter_floor_cells() {
                if let Some(height) = input.get_painted_height(cell) {
                    self.0[cell] = CellTarget { kind: FloorKind::Painted, height };
                }
            }
        }
        for door in input.doors {
            let door_axis = door.facing.to_positive_perpendicular().axis();
            let is_aligned = |from: CellIndex, to: CellIndex| {
                grid.get_position(from).to_array()[door_axis] == grid.get_position(to).to_array()[door_axis]
            };
            for tile in door.iter_tile_indices(grid) {
                let adjacent_tiles =
                    [door.facing, door.facing.opposite()].map(|side| grid.get_adjacent_tile(tile, side));
                let doorstep_tiles =
                    if grid.tile_to_cell(tile).is_some() { &[tile][..] } else { &adjacent_tiles };
                for cell in doorstep_tiles.iter().filter_map(|&tile| grid.tile_to_cell(tile)) {
                    self.0[cell].kind = FloorKind::Doorstep;
                    for neighbor in
                        grid.iter_open_neighbors(cell).filter(|&neighbor| is_aligned(cell, neighbor))
                    {
                        // Next to a center feature, a `DoorApproach` cell would split the room's outer floor.
                        let is_next_to_center_feature = grid
                            .iter_open_neighbors(neighbor)
                            .any(|other| matches!(self.0[other].kind, FloorKind::Center(_)));
                        if matches!(self.0[neighbor].kind, FloorKind::Room(_)) && !is_next_to_center_feature {
                            self.0[neighbor].kind = FloorKind::DoorApproach;
                        }
                    }
                }
            }
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Plateau {
    pub target: CellTarget,
    pub cell_count: usize,
}

pub(super) struct Plateaus {
    /// The 1-based plateau index of each cell, or 0 if the cell is not floor or is reserved for stairs in a
    /// passage.
    labels: CellMap<u32>,
    pub items: Vec<Plateau>,
    /// Sets of plateaus that must have the same height.
    pub equal_height_sets: DisjointSets,
}

impl Plateaus {
    pub fn new(
        input: &HeightPassInput,
        cell_targets: &CellTargets,
        reservations: &CellMap<Reservation>,
        passage_slots: &[FlightSlot],
    ) -> Result<Self, Cancelled> {
        let get_target = |cell: CellIndex| {
            (reservations[cell] != Reservation::Stairs).then(|| cell_targets.get_target(cell))
        };
        let components = ConnectedComponents::from_keys(input.grid, get_target, input.progress)?;
        let create_plateau = |cells: &[CellIndex]| Plateau {
            target: cell_targets.get_target(cells[0]),
            cell_count: cells.len(),
        };
        let items: Vec<_> = components.iter().map(create_plateau).collect();
        let mut plateaus = Self {
            equal_height_sets: DisjointSets::new(items.len()),
            items,
            labels: components.into_labels(),
        };
        plateaus.merge_small_plateaus(input);

        // A room has one floor height, even if a door approach or paint splits it.
        let mut first_plateau_by_room = FxHashMap::default();
        for (index, plateau) in plateaus.items.iter().enumerate() {
            if let FloorKind::Room(room) = plateau.target.kind {
                plateaus.equal_height_sets.union(*first_plateau_by_room.entry(room).or_insert(index), index);
            }
        }
        for landing in passage_slots.iter().flat_map(FlightSlot::compute_landings) {
            let landing_plateaus: Vec<_> =
                landing.iter_cells(input.grid).filter_map(|cell| plateaus.get_plateau_index(cell)).collect();
            for &plateau in &landing_plateaus {
                plateaus.equal_height_sets.union(landing_plateaus[0], plateau);
            }
        }
        Ok(plateaus)
    }

    /// Returns the index of the plateau that contains `cell`, or `None` if `cell` is not floor or is reserved
    /// for stairs in a passage.
    pub fn get_plateau_index(&self, cell: CellIndex) -> Option<usize> {
        (self.labels[cell] as usize).checked_sub(1)
    }

    /// Returns the plateau indices of the two landings of `slot`.
    pub fn find_landing_plateaus(&self, input: &HeightPassInput, slot: &FlightSlot) -> [usize; 2] {
        slot.compute_landings().map(|landing| {
            let plateau = landing.iter_cells(input.grid).find_map(|cell| self.get_plateau_index(cell));
            plateau.expect("every slot landing should contain a plateau cell")
        })
    }

    /// Merges each ground plateau smaller than `MIN_PLATEAU_CELL_COUNT` into an adjacent ground plateau.
    fn merge_small_plateaus(&mut self, input: &HeightPassInput) {
        let grid = input.grid;
        let mut merged_sets = DisjointSets::new(self.items.len());
        for cell in grid.iter_floor_cells() {
            for direction in [Direction::East, Direction::South]
                .into_iter()
                .filter(|&direction| grid.is_open(cell, direction))
            {
                let Some((plateau_index, neighbor_index)) = self
                    .get_plateau_index(cell)
                    .zip(self.get_plateau_index(grid.get_neighbor(cell, direction)))
                else {
                    continue;
                };
                let [first, second] =
                    [plateau_index, neighbor_index].map(|plateau| self.items[merged_sets.find_root(plateau)]);
                if [first, second].iter().all(|plateau| plateau.target.kind == FloorKind::Ground)
                    && first.cell_count.min(second.cell_count) < MIN_PLATEAU_CELL_COUNT
                    && merged_sets.union(plateau_index, neighbor_index)
                {
                    let larger = if first.cell_count >= second.cell_count { first } else { second };
                    self.items[merged_sets.find_root(plateau_index)] =
                        Plateau { cell_count: first.cell_count + second.cell_count, ..larger };
                }
            }
        }
        for cell in grid.iter_floor_cells() {
            if let Some(plateau) = self.get_plateau_index(cell) {
                self.labels[cell] = merged_sets.find_root(plateau) as u32 + 1;
            }
        }
    }
}
