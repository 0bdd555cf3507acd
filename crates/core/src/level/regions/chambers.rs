//! Detects chambers, the wide areas of a cave.
//!
//! A cell's height is its distance to the nearest wall. A watershed segments the floor into one area per peak
//! (local maximum), and two peaks merge unless the saddle between them is low enough. The highest cells of
//! each area, its core, are then dilated back to the walls. This excludes the narrow passages that leave the
//! area.

use crate::geometry::Direction;
use crate::grid::{CellIndex, CellMap, Grid};
use crate::util::{Cancelled, DisjointSets, Progress};

/// The orthogonal weight of the 3-4 chamfer metric, which approximates Euclidean distance.
const ORTHOGONAL_COST: u16 = 3;
const DIAGONAL_COST: u16 = 4;
/// Two peaks of the distance transform merge if the saddle between them exceeds this fraction of the lower
/// peak's height, in tenths.
const MERGE_THRESHOLD_TENTHS: u32 = 7;
/// The fraction of a peak's distance to the walls, in tenths, that a cell must reach to be in the chamber's
/// core (the cells from which the chamber is dilated).
const CORE_THRESHOLD_TENTHS: u32 = 6;

#[derive(Clone, Copy)]
struct Peak {
    height: u16,
    is_wide_enough: bool,
}

/// Writes chamber labels to `labels` for the floor cells that satisfy `is_eligible`. A chamber must contain a
/// square whose side is `min_side` cells. Returns the number of cells that were labeled before dilation,
/// which is 0 if there is no chamber.
pub(super) fn label_chambers(
    grid: &Grid,
    min_side: u32,
    is_eligible: impl Fn(CellIndex) -> bool,
    labels: &mut CellMap<u32>,
    progress: &Progress,
) -> Result<usize, Cancelled> {
    // No short-circuiting: in an irregular cave, a branch per neighbor costs more than it saves.
    let is_surrounded_by_floor = |cell| {
        grid.get_neighborhood(cell)
            .into_iter()
            .fold(true, |is_all_floor, tile| is_all_floor & grid.is_floor(tile))
    };
    let is_interior = |&cell: &CellIndex| {
        is_surrounded_by_floor(cell)
            && list_eight_neighbors(grid, cell)
                .into_iter()
                .fold(is_eligible(cell), |is_all_eligible, neighbor| is_all_eligible & is_eligible(neighbor))
    };
    let mut interior_cells = Vec::new();
    grid.iter_cells().filter(is_interior).for_each(|cell| interior_cells.push(cell));
    if interior_cells.is_empty() {
        return Ok(0);
    }
    let (distances, square_sizes) =
        (compute_distance_transform(grid, &interior_cells), compute_largest_squares(grid, &interior_cells));
    progress.check_cancelled()?;

    let interior_cells = sort_by_height_descending(interior_cells, &distances);
    let (mut peak_by_cell, mut peaks) = (CellMap::new(grid, None), Vec::<Peak>::new());
    let mut merged_sets = DisjointSets::new(interior_cells.len());
    for &cell in &interior_cells {
        let height = distances[cell];
        let neighbors = Direction::ALL.map(|direction| grid.get_neighbor(cell, direction));
        let highest_neighbor = neighbors
            .into_iter()
            .filter(|&neighbor| peak_by_cell[neighbor].is_some())
            .max_by_key(|&neighbor| distances[neighbor]);
        let peak_index = highest_neighbor.and_then(|neighbor| peak_by_cell[neighbor]).unwrap_or_else(|| {
            peaks.push(Peak { height, is_wide_enough: false });
            peaks.len() as u32 - 1
        });
        peak_by_cell[cell] = Some(peak_index);
        // The interior of a square of floor is a square whose side is two cells shorter.
        peaks[merged_sets.find_root(peak_index as usize)].is_wide_enough |=
            u32::from(square_sizes[cell]) + 2 >= min_side;
        for neighbor_peak in neighbors
            .into_iter()
            .filter_map(|neighbor| peak_by_cell[neighbor])
            .filter(|&neighbor_peak| neighbor_peak != peak_index)
        {
            let [a, b] = [peak_index, neighbor_peak].map(|peak| peaks[merged_sets.find_root(peak as usize)]);
            if 10 * u32::from(height) > MERGE_THRESHOLD_TENTHS * u32::from(a.height.min(b.height))
                && merged_sets.union(peak_index as usize, neighbor_peak as usize)
            {
                peaks[merged_sets.find_root(peak_index as usize)] = Peak {
                    height: a.height.max(b.height),
                    is_wide_enough: a.is_wide_enough || b.is_wide_enough,
                };
            }
        }
        progress.check_cancelled()?;
    }

    let mut frontier = Vec::new();
    for &cell in &interior_cells {
        let root = merged_sets.find_root(peak_by_cell[cell].unwrap_or_default() as usize);
        let core_radius = (u32::from(peaks[root].height) * CORE_THRESHOLD_TENTHS)
            .div_ceil(10 * u32::from(ORTHOGONAL_COST))
            .max(2) as u16;
        if peaks[root].is_wide_enough && distances[cell] >= core_radius * ORTHOGONAL_COST {
            labels[cell] = FIRST_CHAMBER_LABEL + root as u32;
            frontier.push((cell, core_radius - 1));
        }
    }
    let core_cell_count = frontier.len();
    dilate_labels(grid, frontier, is_eligible, labels, progress)?;
    Ok(core_cell_count)
}

/// Returns `cells` sorted by descending value in `heights`. Uses a bucket sort, since there are few distinct
/// values.
fn sort_by_height_descending(cells: Vec<CellIndex>, heights: &CellMap<u16>) -> Vec<CellIndex> {
    let mut buckets = Vec::new();
    for cell in cells {
        let height = usize::from(heights[cell]);
        if height >= buckets.len() {
            buckets.resize(height + 1, Vec::new());
        }
        buckets[height].push(cell);
    }
    buckets.reverse();
    buckets.concat()
}

/// Returns the eight neighbors of `cell` in row-major order. `cell` must have floor on all sides.
fn list_eight_neighbors(grid: &Grid, cell: CellIndex) -> [CellIndex; 8] {
    let [above, below] =
        [Direction::North, Direction::South].map(|direction| grid.get_neighbor(cell, direction));
    let [step_west, step_east] =
        [Direction::West, Direction::East].map(|direction| move |cell| grid.get_neighbor(cell, direction));
    [
        step_west(above),
        above,
        step_east(above),
        step_west(cell),
        step_east(cell),
        step_west(below),
        below,
        step_east(below),
    ]
}

/// Returns the chamfer distance transform of `interior_cells`, computed with a forward and a backward raster
/// scan.
///
/// Unlike the Chebyshev transform that places `room-centers` markers, it operates on cells and gives diagonal
/// steps a higher cost.
fn compute_distance_transform(grid: &Grid, interior_cells: &[CellIndex]) -> CellMap<u16> {
    let mut distances = CellMap::new(grid, ORTHOGONAL_COST);
    interior_cells.iter().for_each(|&cell| distances[cell] = u16::MAX - DIAGONAL_COST);
    let neighbor_costs = [
        DIAGONAL_COST,
        ORTHOGONAL_COST,
        DIAGONAL_COST,
        ORTHOGONAL_COST,
        ORTHOGONAL_COST,
        DIAGONAL_COST,
        ORTHOGONAL_COST,
        DIAGONAL_COST,
    ];
    for &cell in interior_cells.iter().chain(interior_cells.iter().rev()) {
        let candidate_distances = list_eight_neighbors(grid, cell)
            .into_iter()
            .zip(neighbor_costs)
            .map(|(neighbor, cost)| distances[neighbor] + cost);
        distances[cell] = candidate_distances.fold(distances[cell], u16::min);
    }
    distances
}

/// Returns, for each interior cell, the side of the largest square of interior cells whose bottom-right
/// corner is that cell.
fn compute_largest_squares(grid: &Grid, interior_cells: &[CellIndex]) -> CellMap<u16> {
    let mut square_sizes = CellMap::new(grid, 0);
    for &cell in interior_cells {
        let [north_west, north, _, west, ..] = list_eight_neighbors(grid, cell);
        square_sizes[cell] = 1 + square_sizes[north_west].min(square_sizes[north]).min(square_sizes[west]);
    }
    square_sizes
}

/// Dilates the labels of all `frontier` cells simultaneously, each by its own radius, with a 3x3 structuring
/// element.
///
/// Unlike a BFS, each iteration expands along x and then along y. This order determines the label of a cell
/// that two chambers reach in the same iteration.
fn dilate_labels(
    grid: &Grid,
    mut frontier: Vec<(CellIndex, u16)>,
    is_eligible: impl Fn(CellIndex) -> bool,
    labels: &mut CellMap<u32>,
    progress: &Progress,
) -> Result<(), Cancelled> {
    while !frontier.is_empty() {
        let previous_count = frontier.len();
        for directions in [[Direction::East, Direction::West], [Direction::South, Direction::North]] {
            for index in 0..frontier.len() {
                let (cell, radius) = frontier[index];
                for neighbor in
                    directions.into_iter().filter_map(|direction| grid.get_open_neighbor(cell, direction))
                {
                    if labels[neighbor] == 0 && is_eligible(neighbor) {
                        labels[neighbor] = labels[cell];
                        frontier.push((neighbor, radius));
                    }
                }
            }
        }
        frontier = frontier[previous_count..]
            .iter()
            .filter(|(_, radius)| *radius > 1)
            .map(|&(cell, radius)| (cell, radius - 1))
            .collect();
        progress.check_cancelled()?;
    }
    Ok(())
}

pub(super) const FIRST_CHAMBER_LABEL: u32 = 3;
