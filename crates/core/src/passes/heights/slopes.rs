//! Sloped terrain: one smooth height field over all tiles, including solid ones.

use std::ops::Range;

use super::center_features::RoomPart;
use super::input::HeightPassInput;
use super::lipschitz::{SlopeConstraint, clamp_to_anchors, solve_heights};
use super::nearest_fill::fill_from_nearest;
use super::role_warnings::find_reduced_role_heights;
use super::targets::TargetHeights;
use crate::geometry::{Millimeters, TilePos, meters_to_millimeters};
use crate::grid::{CellIndex, TileMap};
use crate::level::Warning;
use crate::util::{Cancelled, Progress};

/// The fraction of the maximum gradient allowed along each axis. A diagonal can be 1.41 times as steep, and
/// the remainder is a margin for triangles that span a crease and for floor roughness.
const AXIS_GRADIENT_FRACTION: f64 = 0.5;
/// Blur passes per tile of cell pitch: enough to round off the diamond contours of Manhattan distances.
const BLUR_PASS_COUNT: usize = 4;
/// The fraction of the terrain noise applied within a flat-floored room. It is visible, but too small to put
/// the floor below a pool's surface.
const ROOM_NOISE_FRACTION: f64 = 0.3;

/// Returns the floor height of every tile.
pub(super) fn solve_slopes(
    input: &HeightPassInput,
    targets: &TargetHeights,
    warnings: &mut Vec<Warning>,
) -> Result<TileMap<Millimeters>, Cancelled> {
    let (grid, metrics) = (input.grid, input.compute_metrics());
    let lattice = TileLattice {
        column_count: grid.column_count(),
        storey_ranges: grid.storey_indices().map(|storey| grid.get_tile_range(storey)).collect(),
        max_rise: (AXIS_GRADIENT_FRACTION
            * input.layout.height.compute_max_gradient()
            * metrics.tile_spacing()
            * 1000.0) as i32,
        progress: input.progress,
    };
    let target_field = compute_target_field(input, targets, &lattice)?;
    let reference_height = target_field[input.endpoints.start];

    let tile_targets: Vec<_> = target_field.values().iter().copied().map(Some).collect();
    let mut heights = TileMap::from_values(solve_heights(&lattice, &tile_targets, reference_height)?);
    // The slope constraint leaves creases. Blurring smooths them, and can exceed the constraint only by
    // rounding error.
    lattice.blur_map(&mut heights)?;
    lattice.apply_lower_envelope(heights.values_mut())?;

    let anchors = collect_anchors(input, targets, &target_field, &heights);
    clamp_to_anchors(&lattice, anchors.values(), heights.values_mut())?;

    if !input.layout.constraints.heights.is_empty() {
        let mut painted_heights = TileMap::new(grid, None);
        grid.iter_floor_cells().for_each(|cell| painted_heights[cell] = input.get_painted_height(cell));
        clamp_to_anchors(&lattice, painted_heights.values(), heights.values_mut())?;
    }
    warnings.extend(find_reduced_role_heights(input, targets, &heights, |cell| target_field[cell]));
    Ok(heights)
}

/// Returns the heights to restore after blurring: those of the endpoints, causeways, doorways and stairwell
/// openings.
fn collect_anchors(
    input: &HeightPassInput,
    targets: &TargetHeights,
    target_field: &TileMap<Millimeters>,
    blurred_heights: &TileMap<Millimeters>,
) -> TileMap<Option<Millimeters>> {
    let (grid, endpoints) = (input.grid, input.endpoints.cells());
    let mut anchors = TileMap::new(grid, None);
    for cell in grid
        .iter_floor_cells()
        .filter(|&cell| targets.room_parts[cell] == RoomPart::Causeway)
        .chain(endpoints)
    {
        anchors[cell] = Some(target_field[cell]);
    }
    // The 3x3 tiles around an opening get one height, so that it matches the exterior ground or the stairs.
    for position @ TilePos { x, y } in
        grid.doorways().chain(input.stairwell_openings.iter().map(|&opening| grid.get_position(opening)))
    {
        let doorway = grid.get_tile_index(position);
        let adjacent_endpoint = endpoints
            .into_iter()
            .find(|endpoint| grid.iter_adjacent_tiles(doorway).any(|tile| tile == endpoint.to_tile()));
        let sill_height =
            adjacent_endpoint.map_or(blurred_heights[doorway], |endpoint| target_field[endpoint]);
        for row in y.saturating_sub(1)..(y + 2).min(grid.row_count()) {
            for column in x.saturating_sub(1)..(x + 2).min(grid.column_count()) {
                anchors[grid.get_tile_index(TilePos::new(column, row))] = Some(sill_height);
            }
        }
    }
    anchors
}

/// Returns the unconstrained height of every tile: the sum of the descent, the terrain noise and the room
/// offsets.
fn compute_target_field(
    input: &HeightPassInput,
    targets: &TargetHeights,
    lattice: &TileLattice,
) -> Result<TileMap<Millimeters>, Cancelled> {
    /// The fixed-point scale of route fractions.
    const FRACTION_SCALE: f64 = 1_000_000.0;
    let (grid, blur_count) = (input.grid, BLUR_PASS_COUNT * input.compute_metrics().pitch);
    let build_tile_field = |get_cell_value: &dyn Fn(CellIndex) -> i32, blur_count: usize| {
        let mut values = TileMap::new(grid, 0);
        grid.iter_floor_cells().for_each(|cell| values[cell] = get_cell_value(cell));
        let is_floor_cell = |tile| grid.is_floor(tile) && grid.tile_to_cell(tile).is_some();
        fill_from_nearest(grid, &mut values, is_floor_cell, input.progress)?;
        (0..blur_count).try_for_each(|_| lattice.blur_map(&mut values)).map(|()| values)
    };
    let get_reference_cell =
        |cell: CellIndex| targets.get_region_target_at(cell).reference_cell.unwrap_or(cell);
    let route_fractions = build_tile_field(
        &|cell| (FRACTION_SCALE * targets.compute_route_fraction(get_reference_cell(cell))) as i32,
        blur_count,
    )?;
    let sample_noise = |cell: CellIndex| {
        let (cell_noise, room_noise) =
            (targets.sample_noise(cell), targets.sample_noise(get_reference_cell(cell)));
        meters_to_millimeters(room_noise + ROOM_NOISE_FRACTION * (cell_noise - room_noise))
    };
    let noise = build_tile_field(&sample_noise, blur_count / 2)?;
    let mut ground_heights = build_tile_field(&|cell| targets.get_room_offset(cell), 0)?;

    // Blurring shifts the values at both endpoints, so a linear correction restores them.
    let sample_endpoints = |map: &TileMap<i32>| input.endpoints.cells().map(|cell| f64::from(map[cell]));
    let ([start_fraction, goal_fraction], [start_noise, goal_noise]) =
        (sample_endpoints(&route_fractions), sample_endpoints(&noise));
    let fraction_span = if goal_fraction - start_fraction > FRACTION_SCALE / 100.0 {
        goal_fraction - start_fraction
    } else {
        FRACTION_SCALE
    };
    let total_drop = f64::from(meters_to_millimeters(input.layout.height.descent)) + goal_noise - start_noise;
    for tile in grid.iter_tiles() {
        let t = (f64::from(route_fractions[tile]) - start_fraction) / fraction_span;
        ground_heights[tile] += noise[tile] - (start_noise + total_drop * t).round() as i32;
    }
    Ok(ground_heights)
}

/// The tiles of each storey as a 4-connected lattice. Storeys do not constrain each other.
struct TileLattice<'a> {
    column_count: usize,
    storey_ranges: Vec<Range<usize>>,
    /// The maximum height difference between adjacent tiles.
    max_rise: Millimeters,
    progress: &'a Progress,
}

impl TileLattice<'_> {
    fn blur_map(&self, map: &mut TileMap<i32>) -> Result<(), Cancelled> {
        self.storey_ranges.iter().try_for_each(|tiles| self.blur_storey(&mut map.values_mut()[tiles.clone()]))
    }

    /// Applies a separable `[1, 2, 1] / 4` kernel to `values`, clamped at the borders.
    fn blur_storey(&self, values: &mut [i32]) -> Result<(), Cancelled> {
        let column_count = self.column_count;
        let row_count = values.len() / column_count;
        for [dx, dy] in [[1, 0], [0, 1]] {
            let source = values.to_vec();
            for y in 0..row_count {
                let [above, below] = [y.saturating_sub(dy), (y + dy).min(row_count - 1)];
                for x in 0..column_count {
                    let [left, right] = [x.saturating_sub(dx), (x + dx).min(column_count - 1)];
                    let neighbor_sum =
                        source[above * column_count + left] + source[below * column_count + right];
                    values[y * column_count + x] =
                        (2 * source[y * column_count + x] + neighbor_sum + 2).div_euclid(4);
                }
                self.progress.check_cancelled()?;
            }
        }
        Ok(())
    }

    /// Computes the lower envelope of one storey's `heights` with a forward and a backward raster scan.
    fn apply_storey_envelope(&self, heights: &mut [Millimeters]) -> Result<(), Cancelled> {
        for _ in 0..2 {
            for row_start in (0..heights.len()).step_by(self.column_count) {
                for tile in row_start..row_start + self.column_count {
                    if tile > row_start {
                        heights[tile] = heights[tile].min(heights[tile - 1] + self.max_rise);
                    }
                    if row_start > 0 {
                        heights[tile] = heights[tile].min(heights[tile - self.column_count] + self.max_rise);
                    }
                }
                self.progress.check_cancelled()?;
            }
            heights.reverse();
        }
        Ok(())
    }
}

impl SlopeConstraint for TileLattice<'_> {
    fn apply_lower_envelope(&self, heights: &mut [Millimeters]) -> Result<(), Cancelled> {
        self.storey_ranges
            .iter()
            .try_for_each(|tiles| self.apply_storey_envelope(&mut heights[tiles.clone()]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::util::Rng;

    const MAX_RISE: Millimeters = 100;

    fn create_lattice(
        [column_count, row_count]: [usize; 2],
        storey_count: usize,
        progress: &Progress,
    ) -> TileLattice<'_> {
        let tile_count = column_count * row_count;
        let storey_ranges = (0..storey_count).map(|index| index * tile_count..(index + 1) * tile_count);
        TileLattice { column_count, storey_ranges: storey_ranges.collect(), max_rise: MAX_RISE, progress }
    }

    /// Returns the allowed height difference between tiles `a` and `b`, or `None` on different storeys.
    fn compute_max_difference(lattice: &TileLattice, a: usize, b: usize) -> Option<Millimeters> {
        let column_count = lattice.column_count;
        let distance =
            (a % column_count).abs_diff(b % column_count) + (a / column_count).abs_diff(b / column_count);
        let is_same_storey =
            lattice.storey_ranges.iter().any(|tiles| tiles.contains(&a) && tiles.contains(&b));
        is_same_storey.then_some(MAX_RISE * distance as i32)
    }

    /// Returns the lower envelope of `heights` by comparing every pair of tiles.
    fn compute_envelope_by_brute_force(lattice: &TileLattice, heights: &[Millimeters]) -> Vec<Millimeters> {
        let compute_bound = |a| {
            let bounds =
                (0..heights.len()).filter_map(|b| Some(heights[b] + compute_max_difference(lattice, a, b)?));
            bounds.fold(heights[a], i32::min)
        };
        (0..heights.len()).map(compute_bound).collect()
    }

    /// Calls `check` with a seed, a lattice and one height per tile, for 200 random cases.
    fn check_random_cases(check: impl Fn(u32, &TileLattice, Vec<Millimeters>)) {
        let progress = Progress::default();
        for seed in 0..200 {
            let mut rng = Rng::new(seed, "slope test");
            let size = [rng.next_in_range(1, 6), rng.next_in_range(1, 6)];
            let storey_count = rng.next_in_range(1, 3);
            let tile_count = size[0] * size[1] * storey_count;
            let heights = (0..tile_count).map(|_| rng.next_below(2001) as i32 - 1000).collect();
            check(seed, &create_lattice(size, storey_count, &progress), heights);
        }
    }

    #[test]
    fn envelope_rises_by_manhattan_distance_from_minimum() {
        let mut heights = [900, 900, 900, 900, 0, 900, 900, 900, 150];
        create_lattice([3, 3], 1, &Progress::default()).apply_lower_envelope(&mut heights).unwrap();
        assert_eq!(heights, [200, 100, 200, 100, 0, 100, 200, 100, 150]);
    }

    #[test]
    fn envelope_does_not_cross_storeys() {
        let mut heights = [0, 900, 900, 900];
        create_lattice([1, 2], 2, &Progress::default()).apply_lower_envelope(&mut heights).unwrap();
        assert_eq!(heights, [0, 100, 900, 900]);
    }

    #[test]
    fn conflicting_targets_are_clamped_toward_reference_height() {
        let progress = Progress::default();
        let (lattice, targets) = (create_lattice([2, 1], 1, &progress), [Some(0), Some(1000)]);
        assert_eq!(solve_heights(&lattice, &targets, 0).unwrap(), [0, 100]);
        assert_eq!(solve_heights(&lattice, &targets, 500).unwrap(), [500, 500]);
        assert_eq!(solve_heights(&lattice, &targets, 1000).unwrap(), [900, 1000]);
    }

    #[test]
    fn anchor_moves_only_tiles_that_violate_constraint() {
        let (mut heights, anchors) = ([0; 5], [Some(-250), None, None, None, None]);
        clamp_to_anchors(&create_lattice([5, 1], 1, &Progress::default()), &anchors, &mut heights).unwrap();
        assert_eq!(heights, [-250, -150, -50, 0, 0]);
    }

    #[test]
    fn blur_applies_binomial_kernel() {
        let mut values = [0, 0, 0, 0, 160, 0, 0, 0, 0];
        create_lattice([3, 3], 1, &Progress::default()).blur_storey(&mut values).unwrap();
        assert_eq!(values, [10, 20, 10, 20, 40, 20, 10, 20, 10]);
    }

    #[test]
    fn envelope_matches_brute_force() {
        check_random_cases(|seed, lattice, mut heights| {
            let expected = compute_envelope_by_brute_force(lattice, &heights);
            lattice.apply_lower_envelope(&mut heights).unwrap();
            assert_eq!(heights, expected, "seed {seed}");
        });
    }

    #[test]
    fn solution_of_arbitrary_targets_satisfies_constraint() {
        check_random_cases(|seed, lattice, heights| {
            let targets: Vec<_> = heights.iter().map(|&height| (height % 3 != 0).then_some(height)).collect();
            let solution = solve_heights(lattice, &targets, heights[0]).unwrap();
            assert_eq!(solution, compute_envelope_by_brute_force(lattice, &solution), "seed {seed}");
        });
    }

    #[test]
    fn feasible_targets_are_met_exactly() {
        check_random_cases(|seed, lattice, heights| {
            let expected = compute_envelope_by_brute_force(lattice, &heights);
            let targets: Vec<_> = expected.iter().copied().map(Some).collect();
            assert_eq!(solve_heights(lattice, &targets, heights[0]).unwrap(), expected, "seed {seed}");
        });
    }
}
