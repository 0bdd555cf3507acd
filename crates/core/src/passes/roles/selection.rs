//! Selects the rooms of each role.

use std::cmp::Reverse;
use std::collections::HashSet;

use crate::config::{Layout, RoleId, RoomSelection};
use crate::grid::{CellIndex, GenerationContext};
use crate::level::{RegionId, Regions};
use crate::passes::endpoints::Endpoints;
use crate::util::{RngStream, is_same_name, retain_if_any};

/// Evaluates role rules against the current grid and endpoints.
pub(super) struct RoomSelector<'a, 'b> {
    pub layout: &'a Layout,
    pub context: &'a GenerationContext<'b>,
    pub endpoints: &'a Endpoints,
}

impl RoomSelector<'_, '_> {
    /// Assigns each role to the rooms that its `at` list names.
    pub fn assign_manual_roles(&self, regions: &mut Regions) {
        for (index, role) in self.layout.roles.iter().enumerate() {
            for cell in
                role.rule.at.iter().filter_map(|&location| self.context.grid.location_to_index(location))
            {
                if let Some(room) = regions.get_room_id(cell).filter(|&room| regions[room].role.is_none()) {
                    regions.set_role(room, RoleId(index));
                }
            }
        }
    }

    /// Assigns `role` to the rooms that its rule selects, preferring rooms that contain one of
    /// `preferred_cells`.
    pub fn assign_role(&self, role: RoleId, preferred_cells: &[CellIndex], regions: &mut Regions) {
        let (layout, rule) = (self.layout, &self.layout.roles[role.0].rule);
        let mut rooms: Vec<_> =
            regions.iter_rooms().filter(|(_, room)| room.role.is_none()).map(|(id, _)| id).collect();
        if rule.locked || layout.find_role(&layout.route.goal_role) == Some(role) {
            rooms.retain(|&room| regions.get_region_id(self.endpoints.start) != Some(room));
        }
        self.filter_and_rank_rooms(role, &mut rooms, regions);
        self.filter_by_storey(role, &mut rooms, regions);
        let preferred_rooms: HashSet<_> =
            preferred_cells.iter().filter_map(|&cell| regions.get_region_id(cell)).collect();
        retain_if_any(&mut rooms, |room| preferred_rooms.contains(&room));
        retain_if_any(&mut rooms, |room| regions[room].cell_count >= rule.min_floor as usize);

        let manual_count = regions.iter_rooms().filter(|(_, room)| room.role == Some(role)).count();
        if rule.pick.is_ranked() {
            rooms.truncate((rule.count as usize).saturating_sub(manual_count));
        } else {
            let mut rng = RngStream::Role(layout.roles[role.0].id()).create_rng(layout.seed);
            // The epsilon keeps floating-point error from rounding an exact product up to the next integer.
            let fraction_count = (rooms.len() as f64 * rule.share - 1e-9).ceil() as usize;
            let room_count = if rule.at_most == 0 {
                fraction_count
            } else {
                fraction_count.min((rule.at_most as usize).saturating_sub(manual_count))
            };
            rooms = (0..room_count).map_while(|_| rng.remove_random(&mut rooms)).collect();
        }
        rooms.into_iter().for_each(|room| regions.set_role(room, role));
    }

    /// Retains the `rooms` on the storeys that `role` allows. If `role` is the Start or Goal role, prefers
    /// that endpoint's storey.
    fn filter_by_storey(&self, role: RoleId, rooms: &mut Vec<RegionId>, regions: &Regions) {
        let (layout, grid, rule) = (self.layout, &self.context.grid, &self.layout.roles[role.0].rule);
        let get_storey = |room: RegionId| grid.cell_to_location(regions[room].center).storey;
        rooms.retain(|&room| rule.storeys.contains(get_storey(room)));
        for (endpoint_role, storey) in
            layout.find_endpoint_roles().into_iter().zip(layout.get_endpoint_storeys())
        {
            if endpoint_role == Some(role) {
                retain_if_any(rooms, |room| get_storey(room) == storey);
            }
        }
        if grid.is_stacked() && (rule.one_entrance || rule.locked) {
            // The path from a stairwell to the rest of its storey would cross the room.
            retain_if_any(rooms, |room| !regions.has_stairs(grid, room));
        }
    }

    /// Retains the `rooms` that are eligible for `role`, sorted best first if its selection is ranked.
    fn filter_and_rank_rooms(&self, role: RoleId, rooms: &mut Vec<RegionId>, regions: &Regions) {
        let (rule, grid) = (&self.layout.roles[role.0].rule, &self.context.grid);
        let collect_regions = |cells: Vec<CellIndex>| -> HashSet<_> {
            cells.into_iter().filter_map(|cell| regions.get_region_id(cell)).collect()
        };
        match rule.pick {
            RoomSelection::First => rooms
                .sort_by_cached_key(|&room| self.compute_room_distance(room, regions).unwrap_or(u32::MAX)),
            RoomSelection::Farthest => {
                rooms.sort_by_cached_key(|&room| Reverse(self.compute_room_distance(room, regions)))
            }
            RoomSelection::Largest => rooms.sort_by_key(|&room| Reverse(regions[room].cell_count)),
            RoomSelection::Smallest => rooms.sort_by_key(|&room| regions[room].cell_count),
            RoomSelection::DeadEnds => {
                // A doorway in the outer wall also counts as an entrance.
                let has_doorway = |room| regions.get_cells(room).iter().any(|&cell| grid.is_at_doorway(cell));
                rooms.retain(|&room| regions[room].entrance_count + usize::from(has_doorway(room)) == 1);
            }
            RoomSelection::OnRoute | RoomSelection::OffRoute => {
                let route_regions =
                    collect_regions(self.endpoints.start_distances.trace_path(grid, self.endpoints.goal));
                rooms.retain(|room| route_regions.contains(room) == (rule.pick == RoomSelection::OnRoute));
            }
            RoomSelection::RoomPrefab => {
                let instances = self.context.placed_prefabs.iter().filter(|instance| {
                    is_same_name(&self.layout.room_prefabs[instance.prefab_index].name, &rule.room.0)
                });
                let instances = collect_regions(instances.map(|instance| instance.floor_cell).collect());
                rooms.retain(|room| instances.contains(room));
            }
            RoomSelection::At => rooms.clear(),
            RoomSelection::Remaining => {}
        }
    }

    /// Returns the walking distance from Start to the nearest cell of `room`, or `None` if it is unreachable.
    pub fn compute_room_distance(&self, room: RegionId, regions: &Regions) -> Option<u32> {
        regions.get_cells(room).iter().filter_map(|&cell| self.endpoints.start_distances.get(cell)).min()
    }
}
