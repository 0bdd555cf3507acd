//! Displaces and widens a straight tunnel.

use std::collections::HashSet;

use crate::geometry::{Direction, Rect};
use crate::grid::{CellIndex, Grid, TileFlags, TileIndex};
use crate::util::{Rng, run_bfs};

/// The maximum displacement of a segment's midpoint, as a fraction of the segment's length.
const MAX_DISPLACEMENT: f64 = 0.6;
/// The probability that the width changes between two cells. Much higher values give jagged walls.
const WIDTH_CHANGE_PROBABILITY: f64 = 0.4;

/// The width and curvature of tunnels.
pub(crate) struct TunnelProfile {
    /// The minimum and maximum width, in cells.
    pub width_range: [usize; 2],
    /// The amount by which a tunnel deviates from the shortest path, from 0 (none) to 1 (maximum).
    pub displacement: f64,
    /// The flags to set on every tile of a tunnel.
    pub flags: TileFlags,
    pub rng: Rng,
}

impl TunnelProfile {
    /// Returns the tiles to carve instead of `path`. They have the same first and last tile, and none is
    /// solid.
    pub(super) fn reshape_path(&mut self, grid: &Grid, path: &[TileIndex]) -> Vec<TileIndex> {
        let straight_line: Vec<_> = path.iter().filter_map(|&tile| grid.tile_to_cell(tile)).collect();
        let line = self.displace_line(grid, &straight_line).unwrap_or(straight_line);
        let mut tiles = vec![line[0].to_tile()];
        let [min_width, max_width] = self.width_range;
        let mut width = self.rng.next_in_range(min_width, max_width);
        for (index, &cell) in line.iter().enumerate() {
            tiles.extend(grid.iter_tiles_between(line[index.saturating_sub(1)], cell));
            tiles.extend(list_brush_tiles(grid, cell, width as i32));
            if self.rng.next_bool(WIDTH_CHANGE_PROBABILITY) {
                width =
                    (if self.rng.next_bool(0.5) { width + 1 } else { width - 1 }).clamp(min_width, max_width);
            }
        }
        let mut visited = HashSet::new();
        tiles.retain(|&tile| visited.insert(tile));
        tiles.extend(path.last());
        tiles
    }

    /// Returns a displaced copy of `line` with the same endpoints. Tries 100%, 50% and 25% of the
    /// displacement, and returns `None` if solid tiles block all three.
    fn displace_line(&mut self, grid: &Grid, line: &[CellIndex]) -> Option<Vec<CellIndex>> {
        let get_position = |&cell: &CellIndex| Rect::from_index(grid, cell).min.map(f64::from);
        let positions: Vec<_> = line.iter().map(get_position).collect();
        let mut offsets = vec![[0.0; 2]; line.len()];
        self.displace_midpoints(&positions, &mut offsets);
        [1.0, 0.5, 0.25].into_iter().find_map(|strength| {
            let apply_offset = |(position, offset): (&[f64; 2], &[f64; 2])| {
                [0, 1].map(|axis| (position[axis] + strength * offset[axis]).round() as i32)
            };
            trace_waypoints(grid, line[0], positions.iter().zip(&offsets).map(apply_offset))
        })
    }

    /// Fills the interior of `offsets` by recursive midpoint displacement of `positions`.
    fn displace_midpoints(&mut self, positions: &[[f64; 2]], offsets: &mut [[f64; 2]]) {
        let (mid_index, last_index) = (positions.len() / 2, positions.len() - 1);
        if last_index < 2 {
            return;
        }
        let perpendicular =
            [positions[last_index][1] - positions[0][1], positions[0][0] - positions[last_index][0]];
        let amplitude = (2.0 * self.rng.next_f64() - 1.0) * self.displacement * MAX_DISPLACEMENT;
        offsets[mid_index] = [0, 1].map(|axis| {
            offsets[0][axis].midpoint(offsets[last_index][axis]) + amplitude * perpendicular[axis]
        });
        self.displace_midpoints(&positions[..=mid_index], &mut offsets[..=mid_index]);
        self.displace_midpoints(&positions[mid_index..], &mut offsets[mid_index..]);
    }
}

/// Returns the cells of a path from `start_cell` through each of `waypoints`, or `None` if a solid tile
/// blocks it.
fn trace_waypoints(
    grid: &Grid,
    start_cell: CellIndex,
    waypoints: impl Iterator<Item = [i32; 2]>,
) -> Option<Vec<CellIndex>> {
    let (mut line, mut cell) = (vec![start_cell], start_cell);
    for [x, y] in waypoints {
        loop {
            let position = grid.get_cell_pos(cell);
            let direction = match (x - position.x as i32, y - position.y as i32) {
                (0, 0) => break,
                (dx, dy) if dx > dy.abs() => Direction::East,
                (dx, dy) if -dx > dy.abs() => Direction::West,
                (_, dy) if dy > 0 => Direction::South,
                _ => Direction::North,
            };
            if !grid.can_carve(cell, direction) {
                return None;
            }
            cell = grid.get_neighbor(cell, direction);
            line.push(cell);
        }
    }
    Some(line)
}

/// Returns the tiles that can be carved from `center` within a square `side_length` cells wide. The square is
/// shifted to stay inside the grid.
fn list_brush_tiles(grid: &Grid, center: CellIndex, side_length: i32) -> Vec<TileIndex> {
    let (position, grid_size) = (Rect::from_index(grid, center).min, Rect::from_grid(grid).size());
    let square = Rect::from_min_size(
        [0, 1].map(|axis| (position[axis] - (side_length - 1) / 2).min(grid_size[axis] - side_length).max(0)),
        [side_length; 2],
    );
    let (mut visited, mut tiles) = (vec![center], Vec::new());
    let visit_cell = |cell: CellIndex, neighbor: CellIndex| {
        if !square.contains(Rect::from_index(grid, neighbor)) {
            return false;
        }
        if grid.is_thin() {
            tiles.push(cell.to_tile().midpoint(neighbor.to_tile()));
        }
        tiles.push(neighbor.to_tile());
        let is_unvisited = !visited.contains(&neighbor);
        visited.extend(is_unvisited.then_some(neighbor));
        is_unvisited
    };
    run_bfs(&mut vec![center], |cell| grid.iter_carvable_neighbors(cell), visit_cell);
    tiles
}
