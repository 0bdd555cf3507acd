//! Connects a new stairwell to its storey, and reconnects the floor that it disconnected.
//!
//! Each tunnel joins two components that have no other path between them, so a perfect maze stays perfect.

use std::collections::{HashSet, VecDeque};

use rustc_hash::FxHashMap;

use crate::geometry::{Direction, Rect};
use crate::grid::{CellIndex, ConnectedComponents, Grid, TileFlags};
use crate::util::{Cancelled, DisjointSets, Progress};

/// Tunnels preferably start within this many cells of the stairwell, which keeps the change local.
const SEARCH_RADIUS: i32 = 3;
/// A component of at most this many cells is filled if it cannot be reconnected.
const MAX_FILLED_CELL_COUNT: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum LoopPolicy {
    /// A tunnel may be adjacent to floor only at its two ends.
    Forbid,
    /// A tunnel may also be adjacent, along its length, to the components that it joins.
    Allow,
}

/// Restores the connectivity of `grid` after a stairwell was carved into `area`. `old_components` are the
/// connected components before carving. Returns `false` if a component cannot be reconnected.
pub(super) fn reconnect_storey(
    grid: &mut Grid,
    area: Rect,
    landing: CellIndex,
    old_components: &ConnectedComponents,
    pinned_cells: &HashSet<CellIndex>,
    loop_policy: LoopPolicy,
    progress: &Progress,
) -> Result<bool, Cancelled> {
    let components = ConnectedComponents::from_grid(grid, progress)?;
    let nearby_cells: Vec<_> =
        area.expand([SEARCH_RADIUS; 2]).iter_cells(grid).filter(|&cell| grid.is_floor(cell)).collect();
    let find_old_label = |cells: &[CellIndex]| {
        let old_cells = cells.iter().filter(|&&cell| !grid.is_stairs(cell));
        old_cells.map(|&cell| old_components.get_label_at(cell)).find(|&old_label| old_label != 0)
    };
    let old_labels = [None].into_iter().chain(components.iter().map(find_old_label)).collect();
    let mut reconnector = StoreyReconnector {
        joined_sets: DisjointSets::new(components.count() + 1),
        carved_cells: FxHashMap::default(),
        components: &components,
        old_labels,
        grid,
        loop_policy,
        progress,
    };

    let stairwell_component = components.get_label_at(landing);
    if reconnector.old_labels[stairwell_component as usize].is_none()
        && !reconnector.try_carve_tunnel(stairwell_component, &nearby_cells)?
    {
        return Ok(false);
    }
    let mut nearby_components: Vec<_> =
        nearby_cells.iter().map(|&cell| components.get_label_at(cell)).collect();
    nearby_components.sort_unstable_by_key(|&component| (components.get_cells(component).len(), component));
    nearby_components.dedup();
    for index in 0..nearby_components.len() {
        let (component, cells) = (nearby_components[index], components.get_cells(nearby_components[index]));
        // Smaller components have already been joined or filled.
        while nearby_components[index + 1..]
            .iter()
            .any(|&other| reconnector.should_join_components(component, other))
        {
            if reconnector.try_carve_tunnel(component, &nearby_cells)? {
                continue;
            }
            let is_isolated = !nearby_components
                .iter()
                .any(|&other| other != component && reconnector.are_joined(component, other));
            let is_protected = |cell: &CellIndex| {
                reconnector.grid.has_flags(*cell, TileFlags::PAINTED_FLOOR) || pinned_cells.contains(cell)
            };
            if cells.len() > MAX_FILLED_CELL_COUNT || !is_isolated || cells.iter().any(is_protected) {
                return Ok(false);
            }
            cells.iter().for_each(|&cell| reconnector.grid.fill_cell(cell));
            break;
        }
    }
    grid.update_pillars();
    Ok(true)
}

struct StoreyReconnector<'a> {
    grid: &'a mut Grid,
    components: &'a ConnectedComponents,
    /// For each component, the old component that contained it. `None` for the stairwell if it is isolated.
    old_labels: Vec<Option<u32>>,
    joined_sets: DisjointSets,
    /// The component of each cell carved since `components` was computed.
    carved_cells: FxHashMap<CellIndex, u32>,
    loop_policy: LoopPolicy,
    progress: &'a Progress,
}

impl StoreyReconnector<'_> {
    fn get_component(&self, cell: CellIndex) -> u32 {
        self.carved_cells.get(&cell).copied().unwrap_or_else(|| self.components.get_label_at(cell))
    }

    fn are_joined(&mut self, a: u32, b: u32) -> bool {
        self.joined_sets.find_root(a as usize) == self.joined_sets.find_root(b as usize)
    }

    /// Returns whether components `from` and `to` need a tunnel. Components that were disconnected before the
    /// stairwell was carved stay disconnected.
    fn should_join_components(&mut self, from: u32, to: u32) -> bool {
        let old_label = self.old_labels[from as usize];
        !self.are_joined(from, to) && (old_label.is_none() || old_label == self.old_labels[to as usize])
    }

    /// Carves the shortest tunnel from `component`, or from floor joined to it, to a component for which
    /// `should_join_components` is true. Tries starting from `nearby_cells` first. Returns `false` if there
    /// is no such tunnel.
    fn try_carve_tunnel(&mut self, component: u32, nearby_cells: &[CellIndex]) -> Result<bool, Cancelled> {
        for source_cells in [nearby_cells, self.components.get_cells(component)] {
            let is_in_component = |&cell: &CellIndex| {
                self.grid.is_floor(cell) && self.are_joined(component, self.get_component(cell))
            };
            let source_cells = source_cells.iter().copied().filter(is_in_component).collect();
            let Some(path) = self.find_tunnel_path(component, source_cells)? else { continue };

            let target_component = self.get_component(path[0]);
            self.joined_sets.union(component as usize, target_component as usize);
            self.old_labels[component as usize] = self.old_labels[target_component as usize];
            self.carved_cells.extend(path[1..path.len() - 1].iter().map(|&cell| (cell, component)));
            for &[from, to] in path.array_windows() {
                self.grid.iter_tiles_between(from, to).for_each(|tile| self.grid.carve(tile));
            }
            return Ok(true);
        }
        Ok(false)
    }

    /// Runs a BFS through non-floor cells from the cells in `queue`, until it reaches floor that must be
    /// joined to `component`. Returns the path from that floor cell back to the source cell, or `None` if
    /// there is none.
    ///
    /// The loop is not `run_bfs`, because it returns at the first target and needs `self` mutably for each edge.
    fn find_tunnel_path(
        &mut self,
        component: u32,
        mut queue: VecDeque<CellIndex>,
    ) -> Result<Option<Vec<CellIndex>>, Cancelled> {
        let mut parents = FxHashMap::default();
        while let Some(cell) = queue.pop_front() {
            for direction in Direction::ALL {
                if !self.grid.can_carve(cell, direction) {
                    continue;
                }
                let neighbor = self.grid.get_neighbor(cell, direction);
                if !self.grid.is_floor(neighbor) {
                    if !parents.contains_key(&neighbor) && self.can_carve(component, cell, neighbor) {
                        parents.insert(neighbor, cell);
                        queue.push_back(neighbor);
                    }
                } else if self.should_join_components(component, self.get_component(neighbor)) {
                    let path_to_source = std::iter::successors(Some(cell), |cell| parents.get(cell).copied());
                    return Ok(Some([neighbor].into_iter().chain(path_to_source).collect()));
                }
            }
            self.progress.check_cancelled()?;
        }
        Ok(None)
    }

    /// Returns whether a tunnel from `from` may carve `cell`. On a thick grid, a carved cell connects to all
    /// adjacent floor.
    fn can_carve(&mut self, component: u32, from: CellIndex, cell: CellIndex) -> bool {
        if self.grid.is_thin() {
            return true;
        }
        let adjacent_components: Vec<_> = self
            .grid
            .iter_open_neighbors(cell)
            .filter(|&neighbor| neighbor != from)
            .map(|neighbor| self.get_component(neighbor))
            .collect();
        match (self.loop_policy, &adjacent_components[..]) {
            (_, []) => true,
            (LoopPolicy::Forbid, &[other]) => self.should_join_components(component, other),
            (LoopPolicy::Forbid, _) => false,
            (LoopPolicy::Allow, _) => adjacent_components.iter().all(|&other| {
                self.are_joined(component, other) || self.should_join_components(component, other)
            }),
        }
    }
}
