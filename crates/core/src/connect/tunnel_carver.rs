//! Connects the components of the floor by short tunnels.
//!
//! A multi-source BFS expands every component into the rock, and a tunnel is carved where two disconnected
//! ones meet. This is Kruskal's algorithm over the gaps, in time linear in the grid's area.

use std::collections::HashSet;

use super::frontier::Frontier;
use super::tunnel_profile::TunnelProfile;
use crate::config::Symmetry;
use crate::geometry::Direction;
use crate::grid::{CellIndex, CellMap, ConnectedComponents, GenerationContext, Grid, TileFlags, TileIndex};
use crate::util::{Cancelled, DisjointSets, Rng};

type TunnelFilter<'a> = &'a mut dyn FnMut(&Grid, &[TileIndex]) -> bool;

#[derive(Default)]
pub(crate) struct TunnelCarver<'a> {
    /// The RNG that breaks ties between equally short tunnels. If `None`, ties are broken in row-major order.
    pub rng: Option<&'a mut Rng>,
    /// The probability of an extra tunnel between neighboring components that are already connected.
    pub loop_probability: f64,
    /// The symmetry under which each tunnel's mirror images are also carved.
    pub symmetry: Option<Symmetry>,
    /// The shape of the tunnels. With `None`, they are straight and one cell wide.
    pub profile: Option<TunnelProfile>,
    /// The ids of components that are treated as already connected to each other.
    pub connected_ids: Vec<usize>,
    /// Called with the tiles of each required tunnel. If it returns `false`, the tunnel is not carved.
    pub filter: Option<TunnelFilter<'a>>,
}

impl TunnelCarver<'_> {
    pub fn connect_components(
        mut self,
        context: &mut GenerationContext,
        components: ConnectedComponents,
    ) -> Result<(), Cancelled> {
        let component_count = components.count();
        if component_count < 2 {
            return Ok(());
        }
        let mut frontier = Frontier::from_grid(&context.grid, context.progress)?;
        if let Some(rng) = &mut self.rng {
            frontier.shuffle_cells(rng, context.progress);
        }
        self.connect_from_frontier(context, components.into_labels(), component_count, frontier).map(drop)
    }

    /// Connects components by a BFS from the frontier's cells. `owners` has the component id of each cell, or
    /// 0 if it is not floor.
    ///
    /// Returns `false` if one of the frontier's `disconnected_components` was not connected within its
    /// `search_depth`.
    ///
    /// The loop is not `run_bfs`, because it carves the grid that it searches, tracks the depth and ends early.
    pub fn connect_from_frontier(
        mut self,
        context: &mut GenerationContext,
        mut owners: CellMap<u32>,
        component_count: usize,
        Frontier { cells: mut queue, disconnected_components: disconnected }: Frontier,
    ) -> Result<bool, Cancelled> {
        let mut connected_sets = DisjointSets::new(component_count + 1);
        let mut set_count = component_count;
        for &[a, b] in self.connected_ids.array_windows() {
            set_count -= usize::from(connected_sets.union(a, b));
        }
        let mut parent_directions = CellMap::new(&context.grid, None);
        let mut seen_pairs = HashSet::new();
        let (mut depth, mut remaining_in_layer) = (0, queue.len());

        while let Some(cell) = queue.pop_front() {
            let owner = owners[cell];
            for direction in Direction::ALL {
                let grid = &context.grid;
                if !grid.can_carve(cell, direction) {
                    continue;
                }
                let neighbor = grid.get_neighbor(cell, direction);
                let neighbor_owner = owners[neighbor];
                if neighbor_owner == 0 {
                    owners[neighbor] = owner;
                    parent_directions[neighbor] = Some(direction.opposite());
                    queue.push_back(neighbor);
                } else if neighbor_owner != owner {
                    if let Some(accept_path) = &mut self.filter
                        && connected_sets.find_root(owner as usize)
                            != connected_sets.find_root(neighbor_owner as usize)
                        && !accept_path(grid, &trace_path(grid, &parent_directions, cell, direction))
                    {
                        continue;
                    }
                    let is_new_pair = self.loop_probability > 0.0
                        && seen_pairs.insert((owner.min(neighbor_owner), owner.max(neighbor_owner)));
                    let is_required = connected_sets.union(owner as usize, neighbor_owner as usize);
                    if is_required
                        || is_new_pair
                            && self.rng.as_mut().is_some_and(|rng| rng.next_bool(self.loop_probability))
                    {
                        let path = trace_path(grid, &parent_directions, cell, direction);
                        set_count -= usize::from(is_required);
                        for [a, b] in self.carve_tunnel(context, path)? {
                            // A mirrored tunnel also connects components if both its endpoints were floor
                            // before the BFS.
                            if [a, b].iter().all(|&endpoint| {
                                owners[endpoint] != 0 && parent_directions[endpoint].is_none()
                            }) {
                                set_count -=
                                    usize::from(connected_sets.union(owners[a] as usize, owners[b] as usize));
                            }
                        }
                    }
                }
            }
            if set_count == 1 && self.loop_probability == 0.0 {
                break;
            }
            remaining_in_layer -= 1;
            if remaining_in_layer == 0 {
                (depth, remaining_in_layer) = (depth + 1, queue.len());
                let main_root = connected_sets.find_root(self.connected_ids.first().copied().unwrap_or(0));
                let mut unconnected = disconnected
                    .iter()
                    .filter(|component| connected_sets.find_root(component.id) != main_root);
                // With an empty queue, only cells omitted from the frontier could reach the component.
                if unconnected.any(|component| component.search_depth < depth || queue.is_empty()) {
                    return Ok(false);
                }
            }
            context.progress.check_cancelled()?;
        }
        Ok(true)
    }

    /// Carves a tunnel along `path`, and returns the endpoints of its mirrored copies under `symmetry`.
    fn carve_tunnel(
        &mut self,
        context: &mut GenerationContext,
        mut path: Vec<TileIndex>,
    ) -> Result<Vec<[CellIndex; 2]>, Cancelled> {
        if let Some(profile) = &mut self.profile {
            path = profile.reshape_path(&context.grid, &path);
            path.iter().for_each(|&tile| context.grid.set_flags(tile, profile.flags));
        }
        let mirrored_endpoints = carve_symmetric_path(context, &path, self.symmetry)?;
        let to_cells =
            |[a, b]: [TileIndex; 2]| Some([context.grid.tile_to_cell(a)?, context.grid.tile_to_cell(b)?]);
        Ok(mirrored_endpoints.into_iter().filter_map(to_cells).collect())
    }
}

/// Returns the tiles of the BFS path that connects two components through `cell` and its neighbor in
/// `direction`.
fn trace_path(
    grid: &Grid,
    parent_directions: &CellMap<Option<Direction>>,
    cell: CellIndex,
    direction: Direction,
) -> Vec<TileIndex> {
    let mut path = Vec::new();
    let trace_to_source = |mut cell: CellIndex, path: &mut Vec<TileIndex>| {
        path.push(cell.to_tile());
        while let Some(parent_direction) = parent_directions[cell] {
            path.push(grid.get_adjacent_tile(cell, parent_direction));
            cell = grid.get_neighbor(cell, parent_direction);
            path.push(cell.to_tile());
        }
    };
    trace_to_source(cell, &mut path);
    path.reverse();
    path.push(grid.get_adjacent_tile(cell, direction));
    trace_to_source(grid.get_neighbor(cell, direction), &mut path);
    path.dedup();
    path
}

/// Carves `path`, which must end on floor, and its mirrored copies under `symmetry`. Returns the first and
/// last tile of each carved copy.
pub(crate) fn carve_symmetric_path(
    context: &mut GenerationContext,
    path: &[TileIndex],
    symmetry: Option<Symmetry>,
) -> Result<Vec<[TileIndex; 2]>, Cancelled> {
    let mut paths = vec![path.to_vec()];
    if let Some(symmetry) = symmetry {
        let grid = &context.grid;
        let compute_mirrored_path = |index| {
            path.iter()
                .map(|&tile| symmetry.iter_symmetric_tiles(grid, tile).nth(index))
                .collect::<Option<Vec<_>>>()
        };
        // A later step or painted cell may have broken the symmetry, so a mirrored path may not end on floor.
        let is_valid = |mirrored_path: &Vec<TileIndex>| {
            grid.is_floor(mirrored_path[mirrored_path.len() - 1])
                && mirrored_path.iter().all(|&tile| !grid.has_flags(tile, TileFlags::SOLID))
        };
        paths.extend((0..3).map_while(compute_mirrored_path).filter(is_valid));
    }
    for index in 0..path.len() {
        paths.iter().for_each(|path| context.grid.carve(path[index]));
        context.tick(paths.iter().map(|path| path[index]))?;
    }
    Ok(paths[1..].iter().map(|path| [path[0], path[path.len() - 1]]).collect())
}
