//! Assigns the roles in order, and keeps the regions up to date as the grid changes.

use std::collections::HashSet;

use super::entrances::limit_entrances;
use super::selection::RoomSelector;
use crate::config::{EndpointKind, Layout, RoleId, RoomSelection};
use crate::grid::{CellIndex, DistanceField, GenerationContext, Grid};
use crate::level::{Region, RegionId, RegionLabels, Regions, Warning};
use crate::passes::endpoints::{EndpointSelector, Endpoints};
use crate::util::Cancelled;

/// The state of role assignment, during which the grid can still change.
pub(crate) struct RoleAssigner<'a> {
    layout: &'a Layout,
    labels: RegionLabels,
    pub regions: Regions,
    /// The roles whose rules have been applied.
    assigned_roles: Vec<RoleId>,
}

impl<'a> RoleAssigner<'a> {
    pub fn new(layout: &'a Layout, context: &GenerationContext) -> Result<Self, Cancelled> {
        let labels =
            RegionLabels::new(&context.grid, &layout.regions, &layout.constraints.rooms, context.progress)?;
        let regions = Regions::new(&context.grid, &labels, context.progress)?;
        Ok(Self { layout, labels, regions, assigned_roles: Vec::new() })
    }

    /// Recomputes the regions after floor was carved or filled.
    pub fn rebuild_regions(&mut self, context: &GenerationContext) -> Result<(), Cancelled> {
        self.regions = self.regions.rebuild_with_roles(&context.grid, &self.labels, context.progress)?;
        Ok(())
    }

    fn assign_role(
        &mut self,
        role: RoleId,
        preferred_cells: &[CellIndex],
        context: &GenerationContext,
        endpoints: &Endpoints,
    ) {
        if !self.assigned_roles.contains(&role) {
            RoomSelector { layout: self.layout, context, endpoints }.assign_role(
                role,
                preferred_cells,
                &mut self.regions,
            );
            self.assigned_roles.push(role);
        }
    }

    /// Moves Start and Goal into the rooms of their roles. Start's role is assigned from the provisional
    /// `endpoints`, and then Goal's role from the final Start.
    pub fn place_endpoints(
        &mut self,
        context: &GenerationContext,
        selector: &EndpointSelector,
        endpoints: &mut Endpoints,
    ) -> Result<(), Cancelled> {
        let (layout, grid) = (self.layout, &context.grid);
        RoomSelector { layout, context, endpoints }.assign_manual_roles(&mut self.regions);
        let [start_role, goal_role] = layout.find_endpoint_roles();

        // Automatic selection never assigns a locked role or Goal's role to Start's room. If a manual
        // assignment does, Start is relocated.
        let role_at_start =
            self.regions.get_room_id(endpoints.start).and_then(|room| self.regions[room].role);
        let excludes_start = |role: RoleId| layout.roles[role.0].rule.locked || Some(role) == goal_role;
        if start_role.is_none() && !endpoints.is_fixed[0] && role_at_start.is_some_and(excludes_start) {
            *endpoints = selector.relocate_start(endpoints)?;
        }
        if let Some(role) = start_role
            && layout.route.start.is_none()
        {
            let doorway_cells = selector.list_doorway_cells(EndpointKind::Start, endpoints);
            if let Some(&room) = self.assign_endpoint_role(role, &doorway_cells, context, endpoints).first() {
                let fixed_goal = endpoints.is_fixed[1].then_some(endpoints.goal);
                *endpoints =
                    selector.select_from_start(self.regions.get_center_cell(grid, room), fixed_goal)?;
                endpoints.room_cells[0].extend(self.regions.get_cells(room));
            }
        }
        if let Some(role) = goal_role
            && layout.route.goal.is_none()
        {
            let doorway_cells = selector.list_doorway_cells(EndpointKind::Goal, endpoints);
            let farthest_room = self.assign_endpoint_role(role, &doorway_cells, context, endpoints).pop();
            if let Some(room) =
                farthest_room.filter(|&room| self.regions.get_center_cell(grid, room) != endpoints.start)
            {
                (endpoints.goal, endpoints.is_fixed[1]) = (self.regions.get_center_cell(grid, room), true);
                endpoints.room_cells[1].extend(self.regions.get_cells(room));
            }
        }
        Ok(())
    }

    fn iter_rooms_with_role(&self, role: RoleId) -> impl Iterator<Item = (RegionId, &Region)> {
        self.regions.iter_rooms().filter(move |(_, room)| room.role == Some(role))
    }

    /// Assigns `role`, preferring rooms that contain one of `doorway_cells`. Returns its rooms by ascending
    /// distance from Start, with unreachable rooms first.
    fn assign_endpoint_role(
        &mut self,
        role: RoleId,
        doorway_cells: &[CellIndex],
        context: &GenerationContext,
        endpoints: &Endpoints,
    ) -> Vec<RegionId> {
        self.assign_role(role, doorway_cells, context, endpoints);
        let mut rooms: Vec<_> = self.iter_rooms_with_role(role).map(|(id, _)| id).collect();
        rooms.sort_by_cached_key(|&room| {
            RoomSelector { layout: self.layout, context, endpoints }
                .compute_room_distance(room, &self.regions)
        });
        rooms
    }

    /// Assigns every role that is not assigned yet, in order. Each role is evaluated on the grid as modified
    /// by earlier roles. `pinned_cells` are never filled.
    pub fn assign_remaining_roles(
        &mut self,
        context: &mut GenerationContext,
        endpoints: &mut Endpoints,
        pinned_cells: &HashSet<CellIndex>,
    ) -> Result<(), Cancelled> {
        self.enforce_single_entrances(context, endpoints, pinned_cells)?;
        for (index, role) in self.layout.roles.iter().enumerate() {
            let is_new = !self.assigned_roles.contains(&RoleId(index));
            self.assign_role(RoleId(index), &[], context, endpoints);
            if is_new && role.rule.one_entrance {
                self.enforce_single_entrances(context, endpoints, pinned_cells)?;
            }
        }
        Ok(())
    }

    /// Closes the extra entrances of rooms with a `one_entrance` role. The replacement tunnels also avoid
    /// rooms selected by `RoomSelection::DeadEnds`.
    fn enforce_single_entrances(
        &mut self,
        context: &mut GenerationContext,
        endpoints: &mut Endpoints,
        pinned_cells: &HashSet<CellIndex>,
    ) -> Result<(), Cancelled> {
        if self.find_multi_entrance_rooms(&context.grid).next().is_none() {
            return Ok(());
        }
        let is_limited = |room: &Region| {
            let rule = room.role.map(|role| &self.layout.roles[role.0].rule);
            rule.is_some_and(|rule| {
                rule.one_entrance || (rule.pick == RoomSelection::DeadEnds && room.entrance_count == 1)
            })
        };
        let limited_rooms: Vec<_> =
            self.regions.iter_rooms().filter(|(_, room)| is_limited(room)).map(|(id, _)| id).collect();
        limit_entrances(self.layout, context, &self.regions, &limited_rooms, endpoints, pinned_cells)?;
        self.rebuild_regions(context)?;
        endpoints.start_distances =
            DistanceField::from_index(&context.grid, endpoints.start, context.progress)?;
        Ok(())
    }

    /// Iterates over the rooms that have a `one_entrance` role but more than one entrance, with their roles.
    fn find_multi_entrance_rooms(&self, grid: &Grid) -> impl Iterator<Item = (RoleId, &Region)> {
        self.regions.iter_rooms().filter_map(move |(id, room)| {
            let role = room.role.filter(|role| self.layout.roles[role.0].rule.one_entrance)?;
            (room.entrance_count > 1 + self.regions.find_doorway_passages(grid, id).len())
                .then_some((role, room))
        })
    }

    pub fn collect_warnings(&self, grid: &Grid) -> Vec<Warning> {
        let (layout, mut warnings) = (self.layout, Vec::new());
        for (id, role) in (0..).map(RoleId).zip(&layout.roles) {
            let is_outside_rooms = |location| {
                grid.location_to_index(location).and_then(|cell| self.regions.get_room_id(cell)).is_none()
            };
            let manual_locations = role.rule.at.iter().copied();
            let invalid_location = manual_locations
                .filter(|location| layout.storey_indices().contains(&location.storey))
                .find(|&cell| is_outside_rooms(cell));
            // It is not an error for a level to have no dead-end room, or no room off its route.
            let can_be_empty = matches!(
                role.rule.pick,
                RoomSelection::DeadEnds
                    | RoomSelection::OnRoute
                    | RoomSelection::OffRoute
                    | RoomSelection::Remaining
            ) && !layout.find_endpoint_roles().contains(&Some(id));
            if let Some(cell) = invalid_location {
                warnings.push(Warning::NoRoomAtCell { role: role.name.clone(), cell });
            } else if self.iter_rooms_with_role(id).next().is_none() && !can_be_empty && !role.rule.locked {
                warnings.push(Warning::NoRoomForRole { role: role.name.clone() });
            }
        }
        warnings.extend(self.find_multi_entrance_rooms(grid).map(|(role, room)| {
            Warning::MultipleEntrances {
                role: layout.roles[role.0].name.clone(),
                near: grid.cell_to_location(room.center),
            }
        }));
        warnings
    }
}
