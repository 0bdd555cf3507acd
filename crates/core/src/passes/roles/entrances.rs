//! Reduces rooms to a single entrance.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::config::{ConnectMode, Layout};
use crate::generators::CorridorCarver;
use crate::geometry::Direction;
use crate::grid::{CellIndex, ConnectedComponents, GenerationContext, Grid, TileFlags, TileIndex};
use crate::level::{RegionId, Regions};
use crate::passes::connectivity;
use crate::passes::endpoints::Endpoints;
use crate::util::{Cancelled, RngStream, run_bfs};

/// Closes all but the best entrance of each of `rooms`, then reconnects the floor that this disconnects.
///
/// A room keeps more than one entrance if there is no detour around it. `pinned_cells` stay floor.
pub(super) fn limit_entrances(
    layout: &Layout,
    context: &mut GenerationContext,
    regions: &Regions,
    rooms: &[RegionId],
    endpoints: &Endpoints,
    pinned_cells: &HashSet<CellIndex>,
) -> Result<(), Cancelled> {
    let (original_grid, component_count) = (context.grid.clone(), context.find_components()?.count());
    // No path will cross these rooms, so the best entrance opens onto the remaining floor: the component that
    // contains Start, or else the largest.
    let mut grid_without_rooms = context.grid.clone();
    rooms
        .iter()
        .flat_map(|&room| regions.get_cells(room))
        .for_each(|&cell| grid_without_rooms.fill_cell(cell));
    let remaining_components = ConnectedComponents::from_grid(&grid_without_rooms, context.progress)?;
    let rank_cell = |outside_cell: CellIndex| {
        let component = remaining_components.get_label_at(outside_cell);
        let size = if component == 0 { 0 } else { remaining_components.get_cells(component).len() };
        (
            Reverse((size > 0 && component == remaining_components.get_label_at(endpoints.start), size)),
            endpoints.start_distances.get(outside_cell),
        )
    };

    let mut closer = EntranceCloser {
        grid: &mut context.grid,
        regions,
        pinned_cells: pinned_cells.clone(),
        closed_openings: BTreeMap::new(),
    };
    for &room in rooms {
        closer.close_extra_entrances(room, rank_cell);
    }
    closer.fill_dead_ends();
    let doorway_passages = rooms.iter().flat_map(|&room| regions.find_doorway_passages(&original_grid, room));
    rooms.iter().copied().chain(doorway_passages).for_each(|region| closer.protect_walls(region));
    context.grid.update_pillars();

    if context.find_components()?.count() > component_count {
        if layout.route.connect == ConnectMode::Off && component_count > 1 {
            // Reconnecting would also join components that must stay disconnected.
            context.grid = original_grid;
            return Ok(());
        }
        if let Some(corridors) = layout.find_widest_corridors() {
            let excluded_cells: Vec<_> =
                rooms.iter().flat_map(|&room| regions.get_cells(room)).copied().collect();
            let mut rng = RngStream::OneEntrance.create_rng(layout.seed);
            CorridorCarver { loop_probability: 0.0, ..corridors }.connect_rooms(
                context,
                &excluded_cells,
                &mut rng,
            )?;
        }
        connectivity::carve_tunnels(layout, context, None)?;
    }
    context.grid.release_room_walls();
    context.grid.update_pillars();
    Ok(())
}

struct EntranceCloser<'a> {
    grid: &'a mut Grid,
    regions: &'a Regions,
    /// Cells that must not be filled. They include the cell outside each kept entrance, where a tunnel can
    /// start.
    pinned_cells: HashSet<CellIndex>,
    /// For each region that lost an opening, the cells behind each closed opening.
    closed_openings: BTreeMap<RegionId, Vec<Vec<CellIndex>>>,
}

impl EntranceCloser<'_> {
    /// Returns each cell and direction on the boundary of `room`, whether open or walled.
    fn list_boundary_edges(&self, room: RegionId) -> Vec<(CellIndex, Direction)> {
        let is_interior_edge = |cell, direction| {
            self.grid.is_open(cell, direction)
                && self.regions.get_region_id(self.grid.get_neighbor(cell, direction)) == Some(room)
        };
        let edges = self
            .regions
            .get_cells(room)
            .iter()
            .flat_map(|&cell| Direction::ALL.map(|direction| (cell, direction)));
        edges.filter(|&(cell, direction)| !is_interior_edge(cell, direction)).collect()
    }

    /// Returns the ring of tiles around `room`.
    fn find_perimeter(&self, room: RegionId) -> BTreeSet<TileIndex> {
        let grid = &*self.grid;
        let list_wall_tiles = |(cell, direction): (CellIndex, Direction)| {
            let tile = grid.get_adjacent_tile(cell, direction);
            [
                tile,
                grid.get_adjacent_tile(tile, direction.rotate_clockwise(1)),
                grid.get_adjacent_tile(tile, direction.rotate_clockwise(3)),
            ]
        };
        let is_in_room =
            |tile| grid.tile_to_cell(tile).is_some_and(|cell| self.regions.get_region_id(cell) == Some(room));
        self.list_boundary_edges(room)
            .into_iter()
            .flat_map(list_wall_tiles)
            .filter(|&tile| !is_in_room(tile))
            .collect()
    }

    /// Returns the entrances of `room`. Each is the list of open boundary edges that lead into one contiguous
    /// floor segment of the perimeter.
    fn find_entrances(&self, room: RegionId) -> Vec<Vec<(CellIndex, Direction)>> {
        let grid = &*self.grid;
        let mut unvisited_tiles: BTreeSet<_> =
            self.find_perimeter(room).into_iter().filter(|&tile| grid.is_floor(tile)).collect();
        let (mut segment_by_tile, mut segment_count) = (BTreeMap::new(), 0);
        while let Some(first) = unvisited_tiles.pop_first() {
            let mut segment = vec![first];
            let list_neighbors =
                |tile| Direction::ALL.map(|direction| grid.get_adjacent_tile(tile, direction));
            run_bfs(&mut segment, list_neighbors, |_, neighbor| unvisited_tiles.remove(&neighbor));
            segment_by_tile.extend(segment.into_iter().map(|tile| (tile, segment_count)));
            segment_count += 1;
        }
        let mut entrances = vec![Vec::new(); segment_count];
        for (cell, direction) in self.list_boundary_edges(room) {
            if let Some(&segment) = segment_by_tile.get(&grid.get_adjacent_tile(cell, direction)) {
                entrances[segment].push((cell, direction));
            }
        }
        entrances.retain(|edges| !edges.is_empty());
        entrances
    }

    fn can_fill_tile(&self, tile: TileIndex) -> bool {
        let is_protected = |cell: CellIndex| {
            let is_room_center = self
                .regions
                .get_room_id(cell)
                .is_some_and(|room| self.regions.get_center_cell(self.grid, room) == cell);
            is_room_center
                || self.grid.has_flags(cell, TileFlags::ROOM)
                || self.pinned_cells.contains(&cell)
                || self.grid.is_at_doorway(cell)
        };
        !self.grid.has_flags(tile, TileFlags::PAINTED_FLOOR)
            && !self.grid.tile_to_cell(tile).is_some_and(is_protected)
    }

    /// Closes all entrances of `room` except one, skipping any that cannot be closed. If all can be closed,
    /// keeps the one whose outside cell has the lowest `rank_cell` value.
    fn close_extra_entrances<Rank: Ord>(&mut self, room: RegionId, rank_cell: impl Fn(CellIndex) -> Rank) {
        let (mut entrances, doorway_passages) =
            (self.find_entrances(room), self.regions.find_doorway_passages(self.grid, room));
        let get_adjacent_region = |(cell, direction): (CellIndex, Direction)| {
            self.regions.get_region_id(self.grid.get_neighbor(cell, direction))
        };
        entrances.retain(|edges| {
            !edges
                .iter()
                .all(|&edge| get_adjacent_region(edge).is_some_and(|id| doorway_passages.contains(&id)))
        });
        let can_close = |edges: &[(CellIndex, Direction)]| {
            edges
                .iter()
                .all(|&(cell, direction)| self.can_fill_tile(self.grid.get_adjacent_tile(cell, direction)))
        };
        let rank_entrance = |edges: &[(CellIndex, Direction)]| {
            edges.iter().map(|&(cell, direction)| rank_cell(self.grid.get_neighbor(cell, direction))).min()
        };
        entrances.sort_by_cached_key(|edges| (can_close(edges), rank_entrance(edges)));
        let entrances_to_close: Vec<_> =
            entrances.iter().skip(1).filter(|edges| can_close(edges)).cloned().collect();
        let kept_edges = entrances.first().into_iter().flatten();
        self.pinned_cells
            .extend(kept_edges.map(|&(cell, direction)| self.grid.get_neighbor(cell, direction)));

        for edges in entrances_to_close {
            let adjacent_region = self.regions.get_region_id(self.grid.get_neighbor(edges[0].0, edges[0].1));
            let mut cells_behind = Vec::new();
            for (cell, direction) in edges {
                let (wall, neighbor) =
                    (self.grid.get_adjacent_tile(cell, direction), self.grid.get_neighbor(cell, direction));
                self.grid.clear_flags(wall, TileFlags::FLOOR);
                cells_behind.extend(self.grid.iter_open_neighbors(neighbor).chain([neighbor]));
            }
            if let Some(adjacent_region) = adjacent_region {
                self.closed_openings.entry(adjacent_region).or_default().push(cells_behind);
            }
        }
    }

    /// Fills the corridors that became dead ends when entrances were closed.
    fn fill_dead_ends(&mut self) {
        for (id, closed_openings) in std::mem::take(&mut self.closed_openings) {
            let (region, cells) = (&self.regions[id], self.regions.get_cells(id));
            let is_plain_corridor = !region.is_room() && region.branch_count + 2 == region.entrance_count;
            if is_plain_corridor
                && region.entrance_count <= closed_openings.len() + 1
                && cells.iter().all(|&cell| self.can_fill_tile(cell.to_tile()))
            {
                cells.iter().for_each(|&cell| self.grid.fill_cell(cell));
            }
            let mut stack = closed_openings.concat();
            while let Some(dead_end) = stack.pop() {
                if self.grid.iter_exits(dead_end).count() <= 1
                    && self.grid.is_floor(dead_end)
                    && self.regions.get_room_id(dead_end).is_none()
                    && self.can_fill_tile(dead_end.to_tile())
                {
                    stack.extend(self.grid.iter_open_neighbors(dead_end));
                    self.grid.fill_cell(dead_end);
                }
            }
        }
    }

    /// Flags the walls around `room` as solid, so that tunnels cannot reopen them.
    fn protect_walls(&mut self, room: RegionId) {
        for tile in self.find_perimeter(room) {
            if self.grid.is_rock(tile) {
                self.grid.set_flags(tile, TileFlags::ROOM | TileFlags::SOLID);
            }
        }
    }
}
