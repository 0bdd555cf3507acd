//! Carves tunnels to floor that post-edits have disconnected, or have painted inside rock.
//!
//! The first (strict) pass joins two components only if they were connected in the unedited level with all
//! locks closed, or one is entirely new floor. Its tunnels therefore bypass no lock. The second pass connects
//! the remaining components with all locks open.

use rustc_hash::{FxHashMap, FxHashSet};

use super::doors::get_jambs;
use super::lock_progression::{LockMode, LockProgression};
use super::storey_update::{self, GridChange};
use crate::config::{ConnectMode, Layout, Terrain};
use crate::connect::{DisconnectedComponent, Frontier, TunnelCarver};
use crate::grid::{CellIndex, GenerationContext, Grid, TileFlags, TileIndex};
use crate::level::{Level, Warning};
use crate::passes::has_space_for_stairs;
use crate::util::{Cancelled, Progress, run_bfs};

/// The maximum number of attempts per pass. An attempt can fail if a ledge (an impassable height difference)
/// forms inside the new tunnel.
const MAX_ATTEMPTS: usize = 3;
/// The initial search depth around a component, in cells. It is large enough for a detour around a door or a
/// room.
const MIN_SEARCH_DEPTH: usize = 12;
const MAX_SEARCH_DEPTH: usize = 400;

/// Reconnects the floor of `level` and updates `level.component_count`. Returns the simulated playthrough of
/// `level` with every lock open. `before` is the simulated playthrough of `original`.
pub(crate) fn reconnect_components(
    layout: &Layout,
    level: &mut Level,
    original: &Level,
    before: &LockProgression,
    progress: &Progress,
) -> Result<LockProgression, Cancelled> {
    let can_carve = layout.route.connect != ConnectMode::Off;
    let unlocked_progression;
    let before_unlocked = if original.key_marker_indices.is_empty() {
        before
    } else {
        unlocked_progression = LockProgression::simulate(original, LockMode::Open, progress)?;
        &unlocked_progression
    };
    let mut current = LockProgression::simulate(level, LockMode::Closed, progress)?;
    for (is_strict, before) in [(true, before), (false, before_unlocked)] {
        let lock_mode = if is_strict { LockMode::Closed } else { LockMode::Open };
        if !is_strict && !level.key_marker_indices.is_empty() {
            current = LockProgression::simulate(level, lock_mode, progress)?;
        }
        for _ in 0..MAX_ATTEMPTS {
            let mut reconnector = Reconnector::new(layout, level, before, &current, is_strict);
            if !can_carve || reconnector.find_disconnected_cell().is_none() {
                break;
            }
            let (orphan_cells, tunnels) =
                (reconnector.list_orphan_cells(), reconnector.find_tunnels(progress)?);
            if tunnels.is_empty() {
                break;
            }
            add_tunnels(layout, level, &current.grid, &tunnels, &orphan_cells, progress)?;
            current = LockProgression::simulate(level, lock_mode, progress)?;
        }
    }

    let disconnected_cell =
        Reconnector::new(layout, level, before_unlocked, &current, false).find_disconnected_cell();
    level.component_count = current.components.component_count();
    if level.component_count == 1 {
        level.warnings.retain(|warning| !warning.is_about_connectivity());
    }
    if can_carve && let Some(cell) = disconnected_cell {
        level.warnings.push(Warning::DisconnectedByEdit { near: current.grid.index_to_location(cell) });
    }
    Ok(current)
}

type TunnelPaths = Vec<Vec<TileIndex>>;

struct Reconnector<'a> {
    layout: &'a Layout,
    level: &'a Level,
    before: &'a LockProgression,
    current: &'a LockProgression,
    /// Whether tunnels must avoid components of a different original component, room walls, and the thin
    /// walls adjacent to a door's end pillars.
    is_strict: bool,
    /// Indexed by component id: the id of the component in `before` that contained it, or `None` if it is
    /// entirely new floor.
    original_components: Vec<Option<usize>>,
    /// Indexed by component id: whether the component is new floor with no room. Such a component inherits
    /// its region and height through its tunnel.
    orphan_flags: Vec<bool>,
}

impl<'a> Reconnector<'a> {
    fn new(
        layout: &'a Layout,
        level: &'a Level,
        before: &'a LockProgression,
        current: &'a LockProgression,
        is_strict: bool,
    ) -> Self {
        let find_original_id = |component| {
            find_original_component(current.components.get_first_cell(component), &current.grid, before)
        };
        let original_components = [None]
            .into_iter()
            .chain((1..=current.components.component_count()).map(find_original_id))
            .collect();
        let mut reconnector =
            Self { layout, level, before, current, is_strict, original_components, orphan_flags: Vec::new() };
        reconnector.orphan_flags = (0..reconnector.original_components.len())
            .map(|component| component > 0 && reconnector.is_orphan(component))
            .collect();
        reconnector
    }

    /// Returns a cell of the first unreachable component that post-edits created or disconnected, or `None`
    /// if there is none.
    fn find_disconnected_cell(&self) -> Option<CellIndex> {
        let mut fragment_counts = FxHashMap::<_, usize>::default();
        self.original_components[1..]
            .iter()
            .for_each(|origin| *fragment_counts.entry(origin).or_default() += 1);
        let was_reachable = |origin: usize| !self.is_strict && self.before.stages[origin].is_some();
        let is_disconnected = |&component: &usize| {
            let origin = &self.original_components[component];
            self.current.stages[component].is_none()
                && origin.is_none_or(|original_id| fragment_counts[origin] > 1 || was_reachable(original_id))
        };
        (1..self.original_components.len())
            .find(is_disconnected)
            .map(|component| self.current.components.get_first_cell(component))
    }

    /// Returns whether `component` is entirely new floor and contains no moved or copied room.
    fn is_orphan(&self, component: usize) -> bool {
        let is_in_room = |cell| self.level.find_room(self.current.grid.index_to_location(cell)).is_some();
        self.original_components[component].is_none() && !self.current.iter_cells(component).any(is_in_room)
    }

    fn list_orphan_cells(&self) -> Vec<CellIndex> {
        let components =
            (1..self.original_components.len()).filter(|&component| self.orphan_flags[component]);
        components.flat_map(|component| self.current.iter_cells(component)).collect()
    }

    /// Returns the tiles of each tunnel in the stacked grid. Most tunnels are short, so it first searches
    /// only near the disconnected components.
    fn find_tunnels(&mut self, progress: &Progress) -> Result<TunnelPaths, Cancelled> {
        let (current, original_components) = (self.current, self.original_components.clone());
        let disconnected = current
            .iter_unreachable_components()
            .map(|component| create_disconnected_component(current, component));
        let mut grid = current.grid.clone();
        if !self.is_strict {
            grid.release_room_walls();
        }
        self.protect_jambs(&mut grid);
        if let Some(frontier) = Frontier::from_components(&grid, disconnected)
            && let Some(tunnels) = self.find_tunnels_from(frontier, grid.clone(), progress)?
        {
            return Ok(tunnels);
        }
        self.original_components = original_components;
        Ok(self.find_tunnels_from(Frontier::from_grid(&grid, progress)?, grid, progress)?.unwrap_or_default())
    }

    /// Searches for tunnels from the cells of `frontier`. Returns `None` if `frontier` covers only part of
    /// `grid` and the search needs more of it.
    fn find_tunnels_from(
        &mut self,
        frontier: Frontier,
        grid: Grid,
        progress: &Progress,
    ) -> Result<Option<TunnelPaths>, Cancelled> {
        let (current, mut context) = (self.current, GenerationContext::new(grid, progress, None));
        let reachable_components =
            (1..current.stages.len()).filter(|&component| current.stages[component].is_some()).collect();
        let mut tunnels = Vec::new();
        let mut accept_path = |grid: &Grid, path: &[TileIndex]| {
            let is_accepted = self.accept_tunnel(grid, path);
            if is_accepted {
                tunnels.push(path.to_vec());
            }
            is_accepted
        };
        let is_finished = TunnelCarver {
            connected_ids: reachable_components,
            filter: Some(&mut accept_path),
            ..TunnelCarver::default()
        }
        .connect_from_frontier(
            &mut context,
            current.components.to_label_map(&current.grid),
            current.components.component_count(),
            frontier,
        )?;
        Ok(is_finished.then_some(tunnels))
    }

    fn protect_jambs(&self, grid: &mut Grid) {
        for door in &self.level.doors {
            let tiles: Vec<_> = door.iter_stacked_positions(grid).collect();
            for jamb in get_jambs(grid, &tiles, door.facing) {
                let mut protected_tiles = vec![jamb];
                // On a thin grid, `jamb` is a pillar, and a pillar is removed when all four adjacent walls
                // are open.
                if grid.is_thin() && self.is_strict {
                    protected_tiles.extend(grid.iter_adjacent_tiles(jamb));
                }
                for tile in protected_tiles {
                    if !grid.has_flags(tile, TileFlags::FLOOR) {
                        grid.set_flags(tile, TileFlags::SOLID);
                    }
                }
            }
        }
    }

    /// Returns whether a tunnel along `path` is allowed. If it is, an endpoint component with no entry in
    /// `original_components` inherits the entry of the other endpoint.
    fn accept_tunnel(&mut self, grid: &Grid, path: &[TileIndex]) -> bool {
        let cells: Vec<_> = path.iter().filter_map(|&tile| grid.tile_to_cell(tile)).collect();
        let endpoints = [cells[0], cells[cells.len() - 1]];
        let [Some(first), Some(second)] = endpoints.map(|endpoint| self.current.get_component(endpoint))
        else {
            return false;
        };
        let origin = self.original_components[first].or(self.original_components[second]);
        let has_other_origin = |component: usize| {
            self.original_components[component].is_some_and(|original_id| Some(original_id) != origin)
        };
        let mut adjacent_components = cells
            .iter()
            .flat_map(|&cell| grid.iter_open_neighbors(cell))
            .filter_map(|neighbor| self.current.get_component(neighbor));
        // A component that was unreachable in the unedited level is not joined to another, unless a post-edit
        // has made it reachable.
        let is_or_was_reachable = |component: usize| {
            self.current.stages[component].is_some()
                || self.original_components[component]
                    .is_none_or(|original_id| self.before.stages[original_id].is_some())
        };
        let can_connect = if self.is_strict {
            !has_other_origin(second) && !adjacent_components.any(has_other_origin)
        } else {
            !has_other_origin(second) || (is_or_was_reachable(first) && is_or_was_reachable(second))
        };
        let connects_orphan = self.orphan_flags[first] || self.orphan_flags[second];
        if !can_connect || !self.is_walkable(grid, &cells, connects_orphan) {
            return false;
        }
        (self.original_components[first], self.original_components[second]) =
            (origin, self.original_components[second].or(origin));
        true
    }

    /// Returns whether a tunnel through `cells` is walkable. On terraces it must end on flat floor, cross no
    /// other floor and have space for its stairs.
    fn is_walkable(&self, grid: &Grid, cells: &[CellIndex], connects_orphan: bool) -> bool {
        let heights = self.level.storey(grid.get_storey(cells[0])).heights.as_ref();
        let Some(heights) = heights.filter(|heights| heights.terrain == Terrain::Terraces) else {
            return true;
        };
        let endpoints = [cells[0], cells[cells.len() - 1]].map(|endpoint| grid.get_storey_position(endpoint));
        let rise = if connects_orphan {
            0.0
        } else {
            heights.get_floor_height(endpoints[1]) - heights.get_floor_height(endpoints[0])
        };
        let crosses_floor = cells[1..cells.len() - 1].iter().any(|&cell| grid.is_floor(cell));
        endpoints.iter().all(|&endpoint| heights.get_flight(endpoint).is_none())
            && !crosses_floor
            && has_space_for_stairs(
                grid,
                self.level.metrics,
                self.layout.height.compute_max_gradient(),
                cells,
                rise,
            )
    }
}

/// Returns the component in `before` of the original floor nearest to `start_cell`, by BFS.
fn find_original_component(start_cell: CellIndex, grid: &Grid, before: &LockProgression) -> Option<usize> {
    let mut origin = before.get_component(start_cell);
    if origin.is_none() {
        let mut visited = FxHashSet::from_iter([start_cell]);
        let visit_cell = |_, neighbor| {
            origin = origin.or_else(|| before.get_component(neighbor));
            origin.is_none() && visited.insert(neighbor)
        };
        run_bfs(&mut vec![start_cell], |cell| grid.iter_open_neighbors(cell), visit_cell);
    }
    origin
}

/// Returns the bounds of the unreachable `component`, with a search depth in cells. The depth grows until the
/// expanded bounds contain reachable floor or it reaches `MAX_SEARCH_DEPTH`.
fn create_disconnected_component(progression: &LockProgression, component: usize) -> DisconnectedComponent {
    let (grid, bounds) =
        (&progression.grid, progression.components.compute_bounds(&progression.grid, component));
    let is_reached = |cell| grid.is_floor(cell) && progression.get_stage(cell).is_some();
    let is_too_shallow = |depth: usize| !bounds.expand([depth as i32; 2]).iter_cells(grid).any(is_reached);
    let mut depth = MIN_SEARCH_DEPTH;
    while depth < MAX_SEARCH_DEPTH && is_too_shallow(depth) {
        depth += depth / 2;
    }
    DisconnectedComponent { id: component, bounds, search_depth: depth }
}

fn add_tunnels(
    layout: &Layout,
    level: &mut Level,
    stack: &Grid,
    paths: &[Vec<TileIndex>],
    orphan_cells: &[CellIndex],
    progress: &Progress,
) -> Result<(), Cancelled> {
    for storey in layout.storey_indices() {
        let (mut grid, mut tunnels) = (level.storey(storey).grid.without_ledges(), Vec::new());
        for path in paths.iter().filter(|path| stack.get_storey(path[0]) == storey) {
            let tiles: Vec<_> =
                path.iter().map(|&tile| grid.get_tile_index(stack.get_storey_position(tile))).collect();
            for &tile in &tiles {
                if !grid.is_floor(tile) {
                    grid.replace_flags(tile, TileFlags::FLOOR);
                }
            }
            tunnels.push(tiles.into_iter().filter_map(|tile| grid.tile_to_cell(tile)).collect());
        }
        if !tunnels.is_empty() {
            grid.update_pillars();
            let orphan_cells = orphan_cells.iter().filter(|&&cell| stack.get_storey(cell) == storey);
            let orphan_cells = orphan_cells.map(|&cell| stack.to_storey_index(storey, cell)).collect();
            storey_update::apply_grid_change(
                layout,
                level,
                storey,
                GridChange { grid, rooms: &[], tunnels: &tunnels, orphan_cells },
                progress,
            )?;
        }
    }
    Ok(())
}
