//! Carves corridors of any width that meet room walls at right angles.
//!
//! Neighboring rooms are connected nearest first, as in Kruskal's algorithm. `CorridorSearch` finds each
//! corridor.

use rustc_hash::FxHashSet;

use super::connectors::{Connector, RoomGrid};
use super::corridor_search::CorridorSearch;
use crate::config::{Action, Layout, Rooms, Step};
use crate::connect::{TunnelCarver, TunnelProfile};
use crate::geometry::Rect;
use crate::grid::{CellIndex, CellMap, ConnectedComponents, GenerationContext, Grid, TileFlags};
use crate::util::{Cancelled, DisjointSets, Progress, Rng, run_cancellable_bfs};

#[derive(Clone, Copy)]
pub(crate) struct CorridorCarver {
    pub width: i32,
    pub is_tidy: bool,
    /// The probability of an extra corridor between neighboring rooms that are already connected.
    pub loop_probability: f64,
}

impl CorridorCarver {
    /// Connects all rooms by corridors, and any remaining components by tunnels of the same width.
    ///
    /// No new corridor starts or ends at a room that contains one of `closed_cells`.
    pub fn connect_rooms(
        self,
        context: &mut GenerationContext,
        closed_cells: &[CellIndex],
        rng: &mut Rng,
    ) -> Result<(), Cancelled> {
        let GenerationContext { grid, progress, .. } = &*context;
        let rooms = ConnectedComponents::from_keys(
            grid,
            |cell| grid.has_flags(cell, TileFlags::ROOM).then_some(()),
            progress,
        )?;
        let components = ConnectedComponents::from_grid(grid, progress)?;
        let get_component = |room: u32| components.get_label_at(rooms.get_cells(room)[0]) as usize;
        let mut connected_sets = DisjointSets::new(components.count() + 1);
        let mut connectors = self.list_connectors_by_room(context, &rooms)?;
        for room in closed_cells.iter().filter_map(|&cell| rooms.get_label_at(cell).checked_sub(1)) {
            connectors[room as usize].clear();
        }

        for [a, b] in find_neighbor_pairs(grid, &rooms, progress)? {
            if connected_sets.find_root(get_component(a)) == connected_sets.find_root(get_component(b))
                && !rng.next_bool(self.loop_probability)
            {
                continue;
            }
            let room_grid = RoomGrid { grid: &context.grid, rooms: &rooms };
            let [sources, targets] = [a, b].map(|room| &connectors[room as usize - 1][..]);
            if let Some(strips) = CorridorSearch::new(room_grid, self.width, sources, targets)
                .and_then(CorridorSearch::find_path)
            {
                self.carve_strips(context, &strips)?;
                connected_sets.union(get_component(a), get_component(b));
            }
            context.progress.check_cancelled()?;
        }

        let profile = TunnelProfile {
            width_range: [self.width as usize; 2],
            displacement: 0.0,
            flags: self.get_tile_flags(),
            rng: rng.fork(),
        };
        let components = context.find_components()?;
        TunnelCarver { rng: Some(rng), profile: Some(profile), ..TunnelCarver::default() }
            .connect_components(context, components)
    }

    /// Returns `CORRIDOR`, or no flags if `width` is 1. A corridor of width 1 is never classified as a
    /// chamber, and the flag would split any chamber that it crosses.
    fn get_tile_flags(self) -> TileFlags {
        TileFlags::CORRIDOR.keep_if(self.width > 1)
    }

    fn list_connectors_by_room(
        self,
        context: &GenerationContext,
        rooms: &ConnectedComponents,
    ) -> Result<Vec<Vec<Connector>>, Cancelled> {
        let grid = &context.grid;
        let mut door_sockets = vec![Vec::new(); rooms.count() + 1];
        for &(cell, outward) in context.placed_prefabs.iter().flat_map(|instance| &instance.door_sockets) {
            door_sockets[rooms.get_label_at(cell) as usize].push((Rect::from_index(grid, cell), outward));
        }
        let list_connectors = |room: usize| {
            context.progress.check_cancelled()?;
            Ok(RoomGrid { grid, rooms }.list_connectors(
                room as u32,
                self.width,
                self.is_tidy,
                &door_sockets[room],
            ))
        };
        (1..=rooms.count()).map(list_connectors).collect()
    }

    fn carve_strips(self, context: &mut GenerationContext, strips: &[Rect]) -> Result<(), Cancelled> {
        for pair in strips.windows(2) {
            let grid = &mut context.grid;
            let [first, last] = pair[0].union(pair[1]).to_corners().map(|cell| grid.cell_to_index(cell));
            for tile in grid.iter_tiles_between(first, last) {
                grid.carve(tile);
                if grid.is_floor(tile) {
                    grid.set_flags(tile, self.get_tile_flags());
                }
            }
            context.tick([first.to_tile()])?;
        }
        Ok(())
    }
}

/// Returns the pairs of room labels whose Voronoi regions are adjacent, in the order that a multi-source BFS
/// finds them.
fn find_neighbor_pairs(
    grid: &Grid,
    rooms: &ConnectedComponents,
    progress: &Progress,
) -> Result<Vec<[u32; 2]>, Cancelled> {
    let mut nearest_room_labels = CellMap::new(grid, 0);
    let mut queue: Vec<_> = rooms.iter().flatten().copied().collect();
    queue.iter().for_each(|&cell| nearest_room_labels[cell] = rooms.get_label_at(cell));
    let (mut pairs, mut seen_pairs) = (Vec::new(), FxHashSet::default());
    let visit_cell = |cell: CellIndex, neighbor: CellIndex| {
        let pair = [
            nearest_room_labels[cell].min(nearest_room_labels[neighbor]),
            nearest_room_labels[cell].max(nearest_room_labels[neighbor]),
        ];
        let is_unvisited = nearest_room_labels[neighbor] == 0;
        if is_unvisited {
            nearest_room_labels[neighbor] = nearest_room_labels[cell];
        } else if pair[0] != pair[1] && seen_pairs.insert(pair) {
            pairs.push(pair);
        }
        is_unvisited
    };
    run_cancellable_bfs(&mut queue, |cell| grid.iter_carvable_neighbors(cell), visit_cell, progress)?;
    Ok(pairs)
}

impl Rooms {
    pub(crate) fn create_corridor_carver(&self) -> Option<CorridorCarver> {
        self.corridors.then_some(CorridorCarver {
            width: self.corridor_width as i32,
            is_tidy: self.tidy,
            loop_probability: self.loops,
        })
    }
}

impl Layout {
    /// Returns the settings of the widest corridors that an enabled step carves.
    pub(crate) fn find_widest_corridors(&self) -> Option<CorridorCarver> {
        let get_corridors = |step: &Step| {
            if let Action::Rooms(rooms) = &step.action { rooms.create_corridor_carver() } else { None }
        };
        self.iter_enabled_steps().filter_map(get_corridors).max_by_key(|corridors| corridors.width)
    }
}
