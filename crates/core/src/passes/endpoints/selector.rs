//! Selects the Start and Goal cells and their doorways.

use std::cmp::{Ordering, Reverse};
use std::collections::HashSet;

use super::doorways::{self, DoorwayCandidate};
use crate::config::{DoorwayMode, EndpointKind, EndpointMode, Layout, Symmetry};
use crate::grid::{CellIndex, DistanceField, GenerationContext, Grid};
use crate::level::Warning;
use crate::util::{Cancelled, Error, Progress, retain_if_any};

/// The walking distance in cells from a fixed endpoint to its doorway above which a warning is reported.
const MAX_DOORWAY_DISTANCE: u32 = 3;

/// The Start and Goal cells, with the distance field from Start.
pub(crate) struct Endpoints {
    pub start: CellIndex,
    pub goal: CellIndex,
    pub start_distances: DistanceField,
    /// For Start and Goal, whether the cell was set explicitly or by a role, and so must not move.
    pub is_fixed: [bool; 2],
    /// For Start and Goal, the cells of the room selected by `route.start_role` or `route.goal_role`. Empty
    /// if no role selected a room.
    pub room_cells: [HashSet<CellIndex>; 2],
}

impl Endpoints {
    /// Returns `[start, goal]`.
    pub fn cells(&self) -> [CellIndex; 2] {
        [self.start, self.goal]
    }
}

/// Selects the endpoints and their doorways.
pub(crate) struct EndpointSelector<'a> {
    mode: EndpointMode,
    doorway_mode: DoorwayMode,
    grid: &'a Grid,
    progress: &'a Progress,
    symmetry: Option<Symmetry>,
    /// The storeys of Start and Goal.
    storeys: [u8; 2],
    /// Every position where a doorway could be opened.
    doorway_candidates: Vec<DoorwayCandidate>,
}

impl<'a> EndpointSelector<'a> {
    pub fn new(layout: &Layout, context: &'a GenerationContext) -> Self {
        let (route, GenerationContext { grid, progress, .. }) = (&layout.route, context);
        let mut doorways =
            if route.doors == DoorwayMode::Neither { Vec::new() } else { doorways::find_candidates(grid) };
        if layout.find_widest_corridors().is_some_and(|corridors| corridors.is_tidy) {
            retain_if_any(&mut doorways, |doorway| doorway.has_solid_sides_and_no_corner(grid));
        } else if layout.roles.iter().any(|role| role.rule.locked || role.rule.one_entrance) {
            // A doorway tunnel along the side of a locked or one-entrance room would remove its wall.
            retain_if_any(&mut doorways, |doorway| doorway.has_solid_sides(grid));
        }
        let (symmetry, storeys) = (layout.compute_endpoint_symmetry(), layout.get_endpoint_storeys());
        Self {
            mode: route.ends,
            doorway_mode: route.doors,
            grid,
            progress,
            symmetry,
            storeys,
            doorway_candidates: doorways,
        }
    }

    /// Selects each endpoint that `fixed_cells` leaves as `None`.
    ///
    /// `main_component` contains the first cell of the largest component and the cell farthest from it. On a
    /// stacked grid, the first cell should be on Goal's storey.
    pub fn select_endpoints(
        &self,
        fixed_cells: [Option<CellIndex>; 2],
        main_component: [CellIndex; 2],
    ) -> Result<Endpoints, Cancelled> {
        let [first_cell, farthest_cell] = main_component;
        let start = match (fixed_cells, self.mode) {
            ([Some(start), _], _) => start,
            ([_, Some(goal)], _) => {
                self.select_far_cell(EndpointKind::Start, goal, &self.compute_distances(goal)?)
            }
            (_, EndpointMode::Farthest)
                if !self.needs_doorway(EndpointKind::Start) && !self.grid.is_stacked() =>
            {
                farthest_cell
            }
            (_, EndpointMode::Farthest) => {
                self.select_far_cell(EndpointKind::Start, first_cell, &self.compute_distances(first_cell)?)
            }
            (_, EndpointMode::Opposite) => {
                let distances = self.compute_distances(first_cell)?;
                self.find_extreme_cell(
                    &self.list_candidates(EndpointKind::Start, &distances),
                    self.select_main_axis(&distances),
                    false,
                )
            }
        };
        let mut endpoints = self.select_from_start(start, fixed_cells[1])?;
        endpoints.is_fixed[0] = fixed_cells[0].is_some();
        Ok(endpoints)
    }

    /// Returns new endpoints, with Start moved to the far end of the level from its cell in `endpoints`.
    pub fn relocate_start(&self, endpoints: &Endpoints) -> Result<Endpoints, Cancelled> {
        let start = self.select_far_cell(EndpointKind::Start, endpoints.start, &endpoints.start_distances);
        let mut relocated = self.select_from_start(start, endpoints.is_fixed[1].then_some(endpoints.goal))?;
        relocated.is_fixed[0] = false;
        Ok(relocated)
    }

    pub fn select_from_start(
        &self,
        start: CellIndex,
        fixed_goal: Option<CellIndex>,
    ) -> Result<Endpoints, Cancelled> {
        let start_distances = self.compute_distances(start)?;
        let goal =
            fixed_goal.unwrap_or_else(|| self.select_far_cell(EndpointKind::Goal, start, &start_distances));
        Ok(Endpoints {
            start,
            goal,
            start_distances,
            is_fixed: [true, fixed_goal.is_some()],
            room_cells: Default::default(),
        })
    }

    /// Returns the `floor_cell` of each doorway candidate whose tunnel has solid sides. For Goal, excludes
    /// tunnels adjacent to the entrance's. The result is empty if `endpoint` has no doorway.
    pub fn list_doorway_cells(&self, endpoint: EndpointKind, endpoints: &Endpoints) -> Vec<CellIndex> {
        if !self.doorway_mode.has_doorway(endpoint) {
            return Vec::new();
        }
        let other_doorway = match endpoint {
            EndpointKind::Start => None,
            EndpointKind::Goal => self.find_entrance(endpoints).map(|(doorway, _)| doorway),
        };
        let isolated_doorways = self
            .doorway_candidates
            .iter()
            .filter(|&&doorway| self.is_doorway_isolated(doorway, other_doorway));
        isolated_doorways.map(|doorway| doorway.floor_cell).collect()
    }

    fn is_doorway_isolated(
        &self,
        doorway: DoorwayCandidate,
        other_doorway: Option<DoorwayCandidate>,
    ) -> bool {
        doorway.has_solid_sides(self.grid)
            && other_doorway.is_none_or(|other_doorway| !doorway.is_adjacent_to(other_doorway, self.grid))
    }

    fn find_entrance(&self, endpoints: &Endpoints) -> Option<(DoorwayCandidate, u32)> {
        if !self.doorway_mode.has_doorway(EndpointKind::Start) {
            return None;
        }
        self.select_doorway(&endpoints.room_cells[0], &endpoints.start_distances, None)
    }

    fn compute_distances(&self, origin: CellIndex) -> Result<DistanceField, Cancelled> {
        DistanceField::from_index(self.grid, origin, self.progress)
    }

    fn needs_doorway(&self, endpoint: EndpointKind) -> bool {
        self.doorway_mode.has_doorway(endpoint) && !self.doorway_candidates.is_empty()
    }

    /// Returns the candidate cells for `endpoint` among those that `distances` reaches.
    fn list_candidates(&self, endpoint: EndpointKind, distances: &DistanceField) -> Vec<CellIndex> {
        let floor_cells = self.doorway_candidates.iter().map(|doorway| doorway.floor_cell);
        let doorway_cells: Vec<_> = floor_cells
            .filter(|&cell| distances.get(cell).is_some() && self.is_on_endpoint_storey(endpoint, cell))
            .collect();
        if self.needs_doorway(endpoint) && !doorway_cells.is_empty() {
            return doorway_cells;
        }
        let mut candidates: Vec<_> =
            distances.iter_reachable().filter(|&cell| !self.grid.is_stairs(cell)).collect();
        retain_if_any(&mut candidates, |cell| self.is_on_endpoint_storey(endpoint, cell));
        candidates
    }

    fn is_on_endpoint_storey(&self, endpoint: EndpointKind, cell: CellIndex) -> bool {
        self.grid.get_storey(cell) == self.storeys[endpoint as usize]
    }

    /// Returns the cell for `endpoint`, given that the other endpoint is at `origin` and `distances` are
    /// measured from there.
    fn select_far_cell(
        &self,
        endpoint: EndpointKind,
        origin: CellIndex,
        distances: &DistanceField,
    ) -> CellIndex {
        match self.mode {
            EndpointMode::Farthest if !self.needs_doorway(endpoint) && !self.grid.is_stacked() => {
                distances.iter_reachable().next_back().unwrap_or(origin)
            }
            EndpointMode::Farthest => self
                .list_candidates(endpoint, distances)
                .into_iter()
                .max_by_key(|&cell| distances.get(cell))
                .unwrap_or(origin),
            EndpointMode::Opposite => {
                self.find_opposite_cell(origin, &self.list_candidates(endpoint, distances), distances)
            }
        }
    }

    /// Returns the minimum and maximum tile coordinate along `axis` of the reachable floor.
    fn compute_extent(&self, distances: &DistanceField, axis: usize) -> [usize; 2] {
        let positions =
            distances.iter_reachable().map(|cell| self.grid.get_storey_position(cell).to_array()[axis]);
        positions.fold([usize::MAX, 0], |[min, max], position| [min.min(position), max.max(position)])
    }

    /// Returns the axis along which the level is mirrored, or else the grid's longer axis. If the reachable
    /// floor has no extent along it, returns the other axis.
    fn select_main_axis(&self, distances: &DistanceField) -> usize {
        let axis = match self.symmetry {
            Some(Symmetry::LeftRight) => 0,
            Some(Symmetry::TopBottom) => 1,
            _ => usize::from(self.grid.storey_cell_row_count() > self.grid.width()),
        };
        let [min, max] = self.compute_extent(distances, axis);
        if min == max { 1 - axis } else { axis }
    }

    /// Returns the candidate with the maximum coordinate along `axis` if `maximize`, or else the minimum.
    /// Ties are broken by distance from the grid's center line.
    fn find_extreme_cell(&self, candidates: &[CellIndex], axis: usize, maximize: bool) -> CellIndex {
        let doubled_center = [self.grid.storey_row_count(), self.grid.column_count()][axis] - 1;
        let rank_cell = |&cell: &CellIndex| {
            let position = self.grid.get_storey_position(cell);
            let coordinate = position.to_array()[axis] as isize;
            (
                if maximize { coordinate } else { -coordinate },
                Reverse((2 * position.to_array()[1 - axis]).abs_diff(doubled_center)),
                cell,
            )
        };
        candidates.iter().copied().max_by_key(rank_cell).unwrap_or_default()
    }

    /// Returns the mirrored cell of `origin` if it is in `candidates`, so that a symmetric level is balanced.
    /// Otherwise returns a candidate on the opposite side of the floor.
    fn find_opposite_cell(
        &self,
        origin: CellIndex,
        candidates: &[CellIndex],
        distances: &DistanceField,
    ) -> CellIndex {
        let mirror_cell =
            self.symmetry.and_then(|symmetry| symmetry.iter_symmetric_cells(self.grid, origin).last());
        if let Some(mirror_cell) =
            mirror_cell.filter(|mirror_cell| *mirror_cell != origin && candidates.contains(mirror_cell))
        {
            return mirror_cell;
        }
        let axis = self.select_main_axis(distances);
        let ([min, max], position) =
            (self.compute_extent(distances, axis), self.grid.get_storey_position(origin).to_array()[axis]);
        let maximize = match (2 * position).cmp(&(min + max)) {
            // At the exact center of the floor, use the side of the grid that is farther away.
            Ordering::Equal => 2 * position < [self.grid.column_count(), self.grid.storey_row_count()][axis],
            order => order == Ordering::Less,
        };
        self.find_extreme_cell(candidates, axis, maximize)
    }

    /// Returns the doorway with the shortest tunnel into `room_cells`, and its value in `distances`. Falls
    /// back to the nearest doorway on the storey where `distances` originates.
    fn select_doorway(
        &self,
        room_cells: &HashSet<CellIndex>,
        distances: &DistanceField,
        other_doorway: Option<DoorwayCandidate>,
    ) -> Option<(DoorwayCandidate, u32)> {
        let enters_room = |doorway: &DoorwayCandidate| {
            room_cells.contains(&doorway.floor_cell) && self.is_doorway_isolated(*doorway, other_doorway)
        };
        let storey = distances.iter_reachable().next().map(|endpoint| self.grid.get_storey(endpoint));
        let storey_doorways = self
            .doorway_candidates
            .iter()
            .copied()
            .filter(|doorway| Some(self.grid.get_storey(doorway.floor_cell)) == storey);
        let room_doorways = self.doorway_candidates.iter().copied().filter(enters_room);
        room_doorways
            .filter_map(|doorway| Some((doorway, distances.get(doorway.floor_cell)?)))
            .min_by_key(|&(doorway, distance)| (doorway.depth, distance))
            .or_else(|| doorways::find_nearest_doorway(self.grid, storey_doorways, distances, other_doorway))
    }

    /// Returns `[entrance, exit]`, with `None` for a doorway that `route.doors` does not request. If both are
    /// requested and only the entrance fits, the exit is `None` and a warning is appended.
    pub fn select_entrance_and_exit(
        &self,
        endpoints: &Endpoints,
        warnings: &mut Vec<Warning>,
    ) -> Result<[Option<DoorwayCandidate>; 2], Error> {
        let (entrance, mut exit) = (self.find_entrance(endpoints), None);
        if self.doorway_mode.has_doorway(EndpointKind::Goal) {
            let other_doorway = entrance.map(|(doorway, _)| doorway);
            exit = self.select_doorway(
                &endpoints.room_cells[1],
                &self.compute_distances(endpoints.goal)?,
                other_doorway,
            );
        }

        match (self.doorway_mode, entrance, exit) {
            (DoorwayMode::Start | DoorwayMode::Both, None, _) | (DoorwayMode::Goal, _, None) => {
                return Err(Error::setting(
                    "route.doors",
                    "no straight way leads out through the outer wall: erase painted wall, or turn doors off",
                ));
            }
            (DoorwayMode::Both, _, None) => warnings.push(Warning::NoExit),
            (DoorwayMode::Both, Some(entrance), Some(exit)) => {
                for (endpoint, (doorway, distance)) in
                    [(EndpointKind::Start, entrance), (EndpointKind::Goal, exit)]
                {
                    let room_cells = &endpoints.room_cells[endpoint as usize];
                    let is_adjacent = if room_cells.is_empty() {
                        distance <= MAX_DOORWAY_DISTANCE
                    } else {
                        room_cells.contains(&doorway.floor_cell)
                            && self.is_doorway_isolated(
                                doorway,
                                (endpoint == EndpointKind::Goal).then_some(entrance.0),
                            )
                    };
                    if endpoints.is_fixed[endpoint as usize] && !is_adjacent {
                        warnings.push(Warning::DoorwayFarFromEndpoint { endpoint, distance });
                    }
                }
            }
            _ => {}
        }
        Ok([entrance, exit].map(|selection| selection.map(|(doorway, _)| doorway)))
    }
}

/// Opens the entrance and exit. An endpoint that is not fixed moves to the cell just inside its doorway.
pub(crate) fn open_doorways(
    layout: &Layout,
    context: &mut GenerationContext,
    endpoints: &mut Endpoints,
    doorways: [Option<DoorwayCandidate>; 2],
) -> Result<(), Cancelled> {
    for ((doorway, is_fixed), endpoint) in
        doorways.into_iter().zip(endpoints.is_fixed).zip([&mut endpoints.start, &mut endpoints.goal])
    {
        if let Some(doorway) = doorway {
            let inner_cell = doorway.carve_opening(context, layout.compute_endpoint_symmetry())?;
            if !is_fixed {
                *endpoint = inner_cell;
            }
        }
    }
    endpoints.start_distances = DistanceField::from_index(&context.grid, endpoints.start, context.progress)?;
    Ok(())
}
