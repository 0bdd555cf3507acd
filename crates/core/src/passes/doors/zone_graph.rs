//! Builds a graph of the floor whose vertices are zones and whose edges are door candidates.

use super::candidates::DoorCandidate;
use super::input::DoorPassInput;
use crate::grid::{CellIndex, ConnectedComponents, TileFlags};
use crate::util::{Cancelled, run_bfs};

/// An undirected multigraph. A zone is a connected component of the floor with all door candidates closed.
/// Zones and candidates are identified by index.
pub(super) struct ZoneGraph {
    components: ConnectedComponents,
    /// For each candidate, the zones on its two sides.
    pub edges: Vec<[usize; 2]>,
    /// The adjacency lists in compressed sparse row form. Each entry is
    /// `[candidate index, neighbor zone index]`.
    adjacency: Vec<[u32; 2]>,
    /// The start of each zone's list in `adjacency`, followed by the total length.
    adjacency_offsets: Vec<u32>,
    pub start_zone: usize,
    pub goal_zone: usize,
}

impl ZoneGraph {
    pub fn new(input: &DoorPassInput, candidates: &[DoorCandidate]) -> Result<Self, Cancelled> {
        let mut closed_grid = input.grid.clone();
        candidates
            .iter()
            .flat_map(|candidate| candidate.iter_tiles(input.grid))
            .for_each(|tile| closed_grid.clear_flags(tile, TileFlags::FLOOR));
        let components = ConnectedComponents::from_stacked_grid(&closed_grid, input.progress)?;
        let get_zone = |cell: CellIndex| components.get_label_at(cell) as usize - 1;

        let edges: Vec<_> = candidates.iter().map(|candidate| candidate.side_cells.map(get_zone)).collect();
        let mut adjacency_offsets = vec![0; components.count() + 1];
        edges.as_flattened().iter().for_each(|&zone| adjacency_offsets[zone] += 1);
        (1..adjacency_offsets.len()).for_each(|zone| adjacency_offsets[zone] += adjacency_offsets[zone - 1]);
        // Each offset is the end of its zone's list. Filling the lists backward leaves it at the start.
        let mut adjacency = vec![[0; 2]; 2 * edges.len()];
        for (candidate, &[a, b]) in edges.iter().enumerate().rev() {
            for (zone, neighbor) in [(a, b), (b, a)] {
                adjacency_offsets[zone] -= 1;
                adjacency[adjacency_offsets[zone] as usize] = [candidate as u32, neighbor as u32];
            }
        }
        Ok(Self {
            start_zone: get_zone(input.endpoints.start),
            goal_zone: get_zone(input.endpoints.goal),
            components,
            edges,
            adjacency,
            adjacency_offsets,
        })
    }

    pub fn zone_count(&self) -> usize {
        self.components.count()
    }

    /// Returns the zone index of `cell`, or `None` if it is a wall or part of a door candidate.
    pub fn get_zone(&self, cell: CellIndex) -> Option<usize> {
        (self.components.get_label_at(cell) as usize).checked_sub(1)
    }

    pub fn get_cells(&self, zone: usize) -> &[CellIndex] {
        self.components.get_cells(zone as u32 + 1)
    }

    /// Iterates over the edges of `zone` as `(candidate index, neighbor zone index)`.
    pub fn iter_edges(&self, zone: usize) -> impl Iterator<Item = (usize, usize)> {
        let [start, end] = [zone, zone + 1].map(|zone| self.adjacency_offsets[zone] as usize);
        self.adjacency[start..end]
            .iter()
            .map(|&[candidate, neighbor]| (candidate as usize, neighbor as usize))
    }

    /// Iterates over the candidates for which exactly one side satisfies `is_inside`.
    pub fn iter_boundary_edges(&self, is_inside: impl Fn(usize) -> bool) -> impl Iterator<Item = usize> {
        (0..self.edges.len()).filter(move |&candidate| {
            is_inside(self.edges[candidate][0]) != is_inside(self.edges[candidate][1])
        })
    }

    /// Runs a BFS from `source` over the edges that satisfy `can_cross(candidate, neighbor)`. Marks the zones
    /// in `is_reached`, and returns those that were not marked before.
    pub fn flood_fill(
        &self,
        source: usize,
        is_reached: &mut [bool],
        can_cross: impl Fn(usize, usize) -> bool,
    ) -> Vec<usize> {
        if std::mem::replace(&mut is_reached[source], true) {
            return Vec::new();
        }
        let can_cross = &can_cross;
        let list_neighbors = |zone| {
            self.iter_edges(zone)
                .filter_map(move |(candidate, neighbor)| can_cross(candidate, neighbor).then_some(neighbor))
        };
        let mut new_zones = vec![source];
        run_bfs(&mut new_zones, list_neighbors, |_, zone| !std::mem::replace(&mut is_reached[zone], true));
        new_zones
    }

    /// Returns, for each zone, whether Start reaches it over edges that satisfy
    /// `can_cross(candidate, neighbor)`.
    pub fn find_reachable_zones(&self, can_cross: impl Fn(usize, usize) -> bool) -> Vec<bool> {
        let mut is_reached = vec![false; self.zone_count()];
        self.flood_fill(self.start_zone, &mut is_reached, can_cross);
        is_reached
    }
}

#[cfg(test)]
impl ZoneGraph {
    /// Builds a graph of `zone_count` one-cell zones, with Start in the first and Goal in the last.
    pub fn from_edges(zone_count: usize, edges: &[[usize; 2]]) -> Self {
        let settings =
            crate::config::GridSettings { width: 2 * zone_count as u32, height: 1, ..Default::default() };
        let mut grid = crate::grid::Grid::new(&crate::geometry::GridMetrics::from_settings(&settings));
        (0..zone_count).for_each(|zone| grid.carve(grid.get_cell_index(2 * zone, 0)));
        let (mut adjacency, mut adjacency_offsets) = (Vec::new(), vec![0]);
        for zone in 0..zone_count {
            for (&[a, b], candidate) in edges.iter().zip(0..) {
                let half_edges = [(a, b), (b, a)].into_iter().filter(|&(source, _)| source == zone);
                adjacency.extend(half_edges.map(|(_, neighbor)| [candidate, neighbor as u32]));
            }
            adjacency_offsets.push(adjacency.len() as u32);
        }
        Self {
            components: ConnectedComponents::from_grid(&grid, &crate::util::Progress::default()).unwrap(),
            edges: edges.to_vec(),
            adjacency,
            adjacency_offsets,
            start_zone: 0,
            goal_zone: zone_count - 1,
        }
    }
}
