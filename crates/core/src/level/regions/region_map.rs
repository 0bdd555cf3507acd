//! The regions of a storey, and the queries on them.

use std::collections::BTreeSet;
use std::ops::Range;

use super::labels::RegionLabels;
use super::region::{Region, RegionId};
use super::topology;
use crate::config::RoleId;
use crate::geometry::{CellPos, TilePos};
use crate::grid::{CellIndex, ConnectedComponents, Grid};
use crate::util::{Cancelled, Progress};

/// The regions of one storey, with a lookup from floor cell to region.
#[derive(Debug, Clone, PartialEq)]
pub struct Regions {
    pub(super) items: Vec<Region>,
    pub(super) components: ConnectedComponents,
}

impl Regions {
    pub(crate) fn new(
        grid: &Grid,
        region_labels: &RegionLabels,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let components = region_labels.find_components(grid, progress)?;
        let topologies = topology::compute_topology(grid, &components, grid.iter_floor_cells(), progress)?;
        let create_region = |(cells, topology): (&[CellIndex], _)| {
            Region::from_cells(region_labels.get_kind(cells[0]), grid, &components, cells, topology)
        };
        Ok(Self { items: components.iter().zip(topologies).map(create_region).collect(), components })
    }

    /// Iterates over all regions in ID order, including those with no floor.
    pub fn iter(&self) -> impl Iterator<Item = (RegionId, &Region)> {
        (0..).map(RegionId).zip(&self.items)
    }

    /// Iterates over the rooms and chambers that have floor.
    pub fn iter_rooms(&self) -> impl Iterator<Item = (RegionId, &Region)> {
        self.iter().filter(|(_, region)| region.is_room() && region.cell_count > 0)
    }

    /// Returns the region that contains `cell`, or `None` if `cell` is not floor.
    #[inline]
    pub fn find_by_cell(&self, grid: &Grid, cell: CellPos) -> Option<RegionId> {
        self.get_region_id(grid.find_cell_index(cell)?)
    }

    /// Returns the region of `tile`. Returns `None` if it is not floor, or is
    /// an open thin wall or pillar between different regions.
    pub fn find_by_tile(&self, grid: &Grid, tile @ TilePos { x, y }: TilePos) -> Option<RegionId> {
        if !grid.is_floor(grid.find_tile_index(tile)?) {
            return None;
        }
        let round_up_to_cell =
            |coordinate: usize| coordinate + usize::from(grid.is_thin() && coordinate.is_multiple_of(2));
        let [first, others @ ..] = [
            [x, y],
            [round_up_to_cell(x), y],
            [x, round_up_to_cell(y)],
            [round_up_to_cell(x), round_up_to_cell(y)],
        ]
        .map(|tile| self.find_by_cell(grid, grid.get_cell_pos(grid.get_tile_index(tile.into()))));
        if others == [first; 3] { first } else { None }
    }

    /// Returns the tiles of region `id`, in row-major order.
    pub fn list_tiles(&self, grid: &Grid, id: RegionId) -> Vec<TilePos> {
        let wall_extent = usize::from(grid.is_thin());
        let iter_cell_tiles = |&cell: &CellIndex| {
            let TilePos { x, y } = grid.get_position(cell);
            (y..=y + wall_extent).flat_map(move |y| (x..=x + wall_extent).map(move |x| TilePos::new(x, y)))
        };
        let mut tiles: Vec<_> = self
            .get_cells(id)
            .iter()
            .flat_map(iter_cell_tiles)
            .filter(|&tile| self.find_by_tile(grid, tile) == Some(id))
            .collect();
        tiles.sort_unstable_by_key(|tile| [tile.y, tile.x]);
        tiles
    }

    #[inline]
    pub(crate) fn get_region_id(&self, cell: CellIndex) -> Option<RegionId> {
        self.components.get_label_at(cell).checked_sub(1).map(RegionId)
    }

    /// Returns the ID of the room or chamber that contains `cell`, or `None` if there is none.
    pub(crate) fn get_room_id(&self, cell: CellIndex) -> Option<RegionId> {
        self.get_region_id(cell).filter(|&id| self[id].is_room())
    }

    pub(crate) fn get_role(&self, cell: CellIndex) -> Option<RoleId> {
        self[self.get_region_id(cell)?].role
    }

    pub(crate) fn get_cells(&self, id: RegionId) -> &[CellIndex] {
        self.components.get_cells(id.0 + 1)
    }

    pub(crate) fn get_center_cell(&self, grid: &Grid, id: RegionId) -> CellIndex {
        grid.cell_to_index(self[id].center)
    }

    /// Returns the straight passages that lead only from `room` to a doorway in the outer wall.
    pub(crate) fn find_doorway_passages(&self, grid: &Grid, room: RegionId) -> BTreeSet<RegionId> {
        let neighbors = self.get_cells(room).iter().flat_map(|&cell| grid.iter_open_neighbors(cell));
        let mut passages: BTreeSet<_> = neighbors.filter_map(|cell| self.get_region_id(cell)).collect();
        passages.retain(|&id| {
            let [min, max] = self[id].bounds;
            let is_straight = min.x == max.x || min.y == max.y;
            !self[id].is_room()
                && self[id].entrance_count == 1
                && is_straight
                && self.get_cells(id).iter().any(|&cell| grid.is_at_doorway(cell))
        });
        passages
    }

    /// Returns the index range of the regions of `storey`. `self` must have been computed from `stack`, the
    /// grid of all storeys.
    pub(crate) fn find_storey_range(&self, stack: &Grid, storey: u8) -> Range<usize> {
        let count_regions_below = |storey: u8| {
            self.items.partition_point(|region| stack.cell_to_location(region.center).storey < storey)
        };
        count_regions_below(storey)..count_regions_below(storey + 1)
    }

    /// Converts `id` from an index among the regions of all storeys to an index among those of its own
    /// storey.
    pub(crate) fn to_storey_local_id(&self, stack: &Grid, id: RegionId) -> RegionId {
        RegionId(
            id.0 - self.find_storey_range(stack, stack.cell_to_location(self[id].center).storey).start as u32,
        )
    }

    /// Returns the regions of `storey` alone, in the coordinates of that storey's `grid`.
    pub(crate) fn extract_storey(&self, stack: &Grid, storey: u8, grid: &Grid) -> Self {
        let indices = self.find_storey_range(stack, storey);
        let to_storey_local = |region: &Region| Region {
            center: stack.cell_to_location(region.center).position,
            bounds: region.bounds.map(|corner| stack.cell_to_location(corner).position),
            ..*region
        };
        Self {
            items: self.items[indices.clone()].iter().map(to_storey_local).collect(),
            components: self.components.unstack(stack, storey, grid, indices),
        }
    }

    /// Returns whether a stairwell opens into `room`, directly or through a landing.
    pub(crate) fn has_stairs(&self, grid: &Grid, room: RegionId) -> bool {
        let is_landing =
            |cell: CellIndex| grid.iter_open_neighbors(cell).any(|neighbor| grid.is_stairs(neighbor));
        self.get_cells(room)
            .iter()
            .any(|&cell| is_landing(cell) || grid.iter_open_neighbors(cell).any(is_landing))
    }

    pub(crate) fn set_role(&mut self, id: RegionId, role: RoleId) {
        self.items[id.index()].role = Some(role);
    }

    /// Recomputes the regions after passages were carved or filled, preserving each room's role.
    pub(crate) fn rebuild_with_roles(
        &self,
        grid: &Grid,
        region_labels: &RegionLabels,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let mut regions = Self::new(grid, region_labels, progress)?;
        for region in &self.items {
            if let Some((role, id)) = region.role.zip(regions.find_by_cell(grid, region.center)) {
                regions.set_role(id, role);
            }
        }
        Ok(regions)
    }
}

impl std::ops::Index<RegionId> for Regions {
    type Output = Region;

    #[inline]
    fn index(&self, id: RegionId) -> &Region {
        &self.items[id.index()]
    }
}
