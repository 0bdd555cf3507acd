use super::door::Door;
use super::height_map::HeightMap;
use super::marker::Marker;
use super::regions::{Region, RegionId, Regions};
use super::stairwell::{Stairwell, stack_grids};
use super::storey::Storey;
use super::warning::Warning;
use crate::config::{Clearance, RoleId};
use crate::geometry::{CellLocation, Direction, GridMetrics};
use crate::grid::Grid;
use crate::params::RoleName;

/// A generated level: its grids, rooms, doors, route and markers.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// The seed that the level was generated from.
    pub seed: u32,
    /// The conversion between tiles and meters.
    pub metrics: GridMetrics,
    /// The storeys, lowest first. Never empty.
    pub storeys: Vec<Storey>,
    /// The stairwells, lowest first.
    pub stairwells: Vec<Stairwell>,
    /// The passage height and the roof and slab thicknesses from which the storey elevations were computed.
    pub clearance: Clearance,
    /// The name of each role, indexed by [`RoleId`].
    pub roles: Vec<String>,
    /// The doors, sorted by number. Without post-edits, the door nearest to Start is first.
    pub doors: Vec<Door>,
    /// The location of Start.
    pub start: CellLocation,
    pub(crate) start_facing: Direction,
    /// The location of Goal.
    pub goal: CellLocation,
    /// The path from Start to Goal inclusive, through each required key. Empty if Goal is unreachable.
    pub route: Vec<CellLocation>,
    /// All placed markers.
    pub markers: Vec<Marker>,
    /// For each lock, in unlock order, the index of its key in `markers`.
    pub key_marker_indices: Vec<usize>,
    /// The number of connected components of the floor.
    pub component_count: usize,
    /// The warnings from generation.
    pub warnings: Vec<Warning>,
    /// Whether the level was regenerated with the locked areas as constraints.
    pub(crate) uses_locked_areas: bool,
}

impl Level {
    /// Returns the grid of the first storey.
    pub fn grid(&self) -> &Grid {
        &self.storeys[0].grid
    }

    /// Returns the regions of the first storey.
    pub fn regions(&self) -> &Regions {
        self.storeys[0].regions()
    }

    /// Returns the height map of the first storey, or `None` if it is flat.
    pub fn heights(&self) -> Option<&HeightMap> {
        self.storeys[0].heights.as_ref()
    }

    /// Returns the storey at `index`.
    ///
    /// # Panics
    /// Panics if `index` is out of bounds.
    pub fn storey(&self, index: u8) -> &Storey {
        &self.storeys[usize::from(index)]
    }

    /// Iterates over the stairwells that lead up or down from `storey`.
    pub fn iter_stairwells_on(&self, storey: u8) -> impl Iterator<Item = &Stairwell> {
        self.stairwells
            .iter()
            .filter(move |stairwell| stairwell.storey == storey || stairwell.storey + 1 == storey)
    }

    /// Returns the stairwell that occupies the given cell location, if any.
    pub fn find_stairwell_at(
        &self,
        CellLocation { storey, position: cell }: CellLocation,
    ) -> Option<&Stairwell> {
        self.iter_stairwells_on(storey)
            .find(|stairwell| stairwell.contains_tile(self.metrics.cell_to_tile(cell)))
    }

    /// Returns the world-space floor height at the center of the cell at `location`, in meters.
    pub fn get_floor_height(&self, location: impl Into<CellLocation>) -> f64 {
        let location = location.into();
        if let Some(stairwell) = self.find_stairwell_at(location) {
            return stairwell
                .sample_floor_height(&self.metrics, self.metrics.get_cell_center(location.position));
        }
        let Storey { heights, elevation, .. } = self.storey(location.storey);
        elevation
            + heights
                .as_ref()
                .map_or(0.0, |heights| heights.get_floor_height(self.metrics.cell_to_tile(location.position)))
    }

    pub(crate) fn to_stacked_grid(&self) -> Grid {
        stack_grids(self.storeys.iter().map(|storey| &storey.grid), &self.stairwells)
    }

    /// Returns the region that contains `location`, or `None` if it is out of bounds or is not floor.
    pub(crate) fn find_region(&self, location: CellLocation) -> Option<(RegionId, &Region)> {
        let storey = self.storeys.get(usize::from(location.storey))?;
        let id = storey.regions().find_by_cell(&storey.grid, location.position)?;
        Some((id, &storey.regions()[id]))
    }

    /// Returns the room or chamber that contains `location`, if any.
    pub(crate) fn find_room(&self, location: CellLocation) -> Option<RegionId> {
        self.find_region(location).filter(|(_, region)| region.is_room()).map(|(id, _)| id)
    }

    /// Returns whether the level has roles, or rooms that were carved or painted as rooms. Does not compute
    /// regions.
    #[doc(hidden)]
    pub fn has_marked_rooms(&self) -> bool {
        !self.roles.is_empty() || self.storeys.iter().any(|storey| storey.has_carved_rooms)
    }

    /// Returns the id of the role that matches `name`, if any.
    pub fn find_role(&self, name: &RoleName) -> Option<RoleId> {
        RoleId::from_name(name, &self.roles)
    }

    /// Returns the name of the role of `region`, if it has one.
    pub fn get_role_name(&self, region: &Region) -> Option<&str> {
        Some(&self.roles[region.role?.0])
    }

    /// Returns the direction that the player faces at Start.
    pub fn start_facing(&self) -> Direction {
        self.start_facing
    }

    /// Iterates over the route's endpoints, turns and storey changes, omitting the collinear cells between
    /// them.
    pub fn iter_route_corners(&self) -> impl Iterator<Item = CellLocation> {
        let is_straight = |[a, b, c]: [CellLocation; 3]| {
            let is_collinear = a.position.x + c.position.x == 2 * b.position.x
                && a.position.y + c.position.y == 2 * b.position.y;
            is_collinear && a.storey == b.storey && b.storey == c.storey
        };
        let turns = self.route.array_windows().filter(move |&&window| !is_straight(window));
        let last = if self.route.len() > 1 { self.route.last() } else { None };
        self.route.first().into_iter().chain(turns.map(|window| &window[1])).chain(last).copied()
    }
}
