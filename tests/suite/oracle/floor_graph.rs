//! Reference graph algorithms over a level's floor tiles.

use std::collections::{HashMap, HashSet, VecDeque};

use anahori::level::TileKind;
use anahori::{CellPos, Level};

/// The `(x, y)` coordinates of a tile.
pub type TileCoord = (i32, i32);

/// A graph whose nodes are floor tiles and whose edges join 4-neighbors and stairwell links.
pub struct FloorGraph {
    pub floor_tiles: HashSet<TileCoord>,
    /// Maps each tile where a stairwell changes storey to the linked tile on the other storey.
    pub stairwell_links: HashMap<TileCoord, TileCoord>,
    pitch: i32,
}

pub fn list_adjacent_tiles((x, y): TileCoord) -> [TileCoord; 4] {
    [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)]
}

impl FloorGraph {
    pub fn from_level(level: &Level) -> Self {
        let tiles = (0..level.grid().row_count() as i32)
            .flat_map(|y| (0..level.grid().column_count() as i32).map(move |x| (x, y)));
        Self {
            floor_tiles: tiles.filter(|&(x, y)| level.grid().get_tile(x, y) == TileKind::Floor).collect(),
            stairwell_links: HashMap::new(),
            pitch: level.metrics.pitch as i32,
        }
    }

    /// Creates a graph of `tiles` with one tile per cell and no stairwell links.
    pub fn from_tiles(tiles: impl IntoIterator<Item = TileCoord>) -> Self {
        Self { floor_tiles: tiles.into_iter().collect(), stairwell_links: HashMap::new(), pitch: 1 }
    }

    pub fn cell_to_tile(&self, cell: CellPos) -> TileCoord {
        (cell.x as i32 * self.pitch + 1, cell.y as i32 * self.pitch + 1)
    }

    pub fn contains_cell(&self, cell: CellPos) -> bool {
        self.floor_tiles.contains(&self.cell_to_tile(cell))
    }

    pub fn iter_cell_tiles(&self) -> impl Iterator<Item = TileCoord> {
        self.floor_tiles
            .iter()
            .copied()
            .filter(|(x, y)| (x - 1) % self.pitch == 0 && (y - 1) % self.pitch == 0)
    }

    pub fn count_neighbors(&self, tile: TileCoord) -> usize {
        self.iter_neighbors(tile).count()
    }

    fn iter_neighbors(&self, tile: TileCoord) -> impl Iterator<Item = TileCoord> {
        list_adjacent_tiles(tile)
            .into_iter()
            .chain(self.stairwell_links.get(&tile).copied())
            .filter(|neighbor| self.floor_tiles.contains(neighbor))
    }

    /// Returns the BFS distance, in tiles, from `source` to each reachable tile.
    pub fn compute_distances(&self, source: TileCoord) -> HashMap<TileCoord, i32> {
        let (mut distances, mut queue) = (HashMap::from([(source, 0)]), VecDeque::from([source]));
        while let Some(tile) = queue.pop_front() {
            for neighbor in self.iter_neighbors(tile) {
                if !distances.contains_key(&neighbor) {
                    distances.insert(neighbor, distances[&tile] + 1);
                    queue.push_back(neighbor);
                }
            }
        }
        distances
    }

    /// Returns the shortest path length in cells between `from` and `to`, or `None` if they are disconnected.
    pub fn compute_path_length(&self, from: CellPos, to: CellPos) -> Option<usize> {
        self.compute_distances(self.cell_to_tile(from))
            .get(&self.cell_to_tile(to))
            .map(|tile_distance| (tile_distance / self.pitch) as usize)
    }

    pub fn count_components(&self) -> usize {
        let (mut visited, mut component_count) = (HashSet::new(), 0);
        for &tile in &self.floor_tiles {
            if !visited.contains(&tile) {
                visited.extend(self.compute_distances(tile).into_keys());
                component_count += 1;
            }
        }
        component_count
    }

    /// Returns whether the graph is acyclic.
    pub fn is_forest(&self) -> bool {
        self.floor_tiles.iter().map(|&tile| self.count_neighbors(tile)).sum::<usize>() / 2
            + self.count_components()
            == self.floor_tiles.len()
    }

    /// Counts the 8-connected components of non-floor tiles that are enclosed by floor.
    pub fn count_holes(&self) -> usize {
        let (max_x, max_y) =
            self.floor_tiles.iter().fold((0, 0), |(max_x, max_y), &(x, y)| (x.max(max_x), y.max(max_y)));
        let mut unvisited: HashSet<_> = (-1..=max_y + 1)
            .flat_map(|y| (-1..=max_x + 1).map(move |x| (x, y)))
            .filter(|tile| !self.floor_tiles.contains(tile))
            .collect();
        let mut component_count = 0;
        while let Some(&seed_tile) = unvisited.iter().next() {
            let mut stack = vec![seed_tile];
            while let Some((x, y)) = stack.pop() {
                stack.extend(
                    (0..9)
                        .map(|index| (x + index % 3 - 1, y + index / 3 - 1))
                        .filter(|neighbor| unvisited.remove(neighbor)),
                );
            }
            component_count += 1;
        }
        component_count - 1
    }
}
