//! Selects the positions of the stairwells, and carves them into their storeys.

use std::collections::HashSet;

use super::candidate::{self, StairwellCandidate, StairwellFootprint};
use super::gradient::compute_required_run;
use super::reconnect::{LoopPolicy, reconnect_storey};
use crate::config::{Layout, StairwellShape, Terrain};
use crate::geometry::{CellLocation, CellPos, Direction, GridMetrics, Rect, TilePos};
use crate::grid::{CellIndex, ConnectedComponents, Grid, PrefabInstance, TileFlags, TileIndex};
use crate::level::Stairwell;
use crate::params::{FlightLayout, StairPin};
use crate::util::{Cancelled, Error, Progress, Rng, RngStream};

/// The cost of each room tile that a stairwell replaces.
const ROOM_TILE_COST: f64 = 4.0;
/// The cost of each other floor tile that a stairwell replaces.
const FLOOR_TILE_COST: f64 = 2.0;
/// The cost of each tunnel cell between an opening and existing floor.
const TUNNEL_CELL_COST: f64 = 1.0;
/// The cost of an opening that leads into a corner.
const CORNER_COST: f64 = 2.5;
/// The cost of having more than one flight.
const TURN_COST: f64 = 3.0;
/// The maximum cost of a stairwell end near another landing or a fixed Start or Goal on its storey. It
/// decreases linearly with distance.
const PROXIMITY_COST: f64 = 16.0;
/// The maximum random cost that is added to each candidate.
const MAX_RANDOM_COST: f64 = 2.0;
/// The maximum distance in cells to search for floor in front of an opening.
const MAX_FLOOR_SEARCH_DISTANCE: usize = 16;

/// The maximum number of floor cells to sample as stairwell entry positions.
const FLOOR_SAMPLE_COUNT: usize = 1000;
/// The maximum number of cells, floor or solid, to sample if no stairwell fits at the sampled floor cells.
/// This covers a small grid, and bounds the search on a large one.
const FALLBACK_SAMPLE_COUNT: usize = 10_000;
/// The maximum number of lowest-cost candidates to try carving. Each attempt traverses both storeys.
const MAX_CARVE_ATTEMPTS: usize = 12;

/// A storey whose floor has been carved and connected.
#[derive(Clone)]
pub(crate) struct CarvedStorey {
    pub grid: Grid,
    pub prefab_instances: Vec<PrefabInstance>,
    /// The fixed cells of Start, Goal and markers.
    pub pinned_cells: HashSet<CellIndex>,
}

impl CarvedStorey {
    /// Creates the storey that has `grid` and `prefab_instances`. `layout` must describe that storey alone.
    pub fn new(layout: &Layout, grid: Grid, prefab_instances: Vec<PrefabInstance>) -> Self {
        let fixed_locations =
            layout.get_fixed_endpoints().into_iter().flatten().chain(layout.iter_fixed_markers());
        let pinned_cells =
            fixed_locations.filter_map(|location| grid.find_cell_index(location.position)).collect();
        Self { grid, prefab_instances, pinned_cells }
    }

    /// Returns whether `tile` is floor that a stairwell must not replace.
    fn is_protected(&self, tile: TileIndex) -> bool {
        let grid = &self.grid;
        if !grid.has_flags(tile, TileFlags::FLOOR) {
            return false;
        }
        let is_in_prefab = || {
            self.prefab_instances
                .iter()
                .any(|instance| instance.bounds.contains(Rect::from_index(grid, tile)))
        };
        let is_pinned = || grid.tile_to_cell(tile).is_some_and(|cell| self.pinned_cells.contains(&cell));
        grid.has_flags(tile, TileFlags::PAINTED_FLOOR)
            || (grid.has_flags(tile, TileFlags::ROOM) && is_in_prefab())
            || (!self.pinned_cells.is_empty() && is_pinned())
    }

    /// Returns the cost on this storey of a stairwell that occupies `tiles` and opens from `cell` in
    /// direction `outward`.
    ///
    /// Returns `None` if the stairwell is not allowed there, or if the running cost exceeds `max_cost`.
    fn compute_cost(
        &self,
        tiles: [TilePos; 2],
        cell: CellPos,
        outward: Direction,
        max_cost: f64,
    ) -> Option<f64> {
        let grid = &self.grid;
        let opening = grid.get_adjacent_tile(grid.find_cell_index(cell)?, outward);
        if grid.has_flags(opening, TileFlags::SOLID)
            || grid.has_flags(grid.get_adjacent_tile(opening, outward), TileFlags::SOLID)
        {
            return None;
        }
        let tiles_ahead = grid
            .iter_ray(opening, outward)
            .skip(1)
            .take_while(|&tile| !grid.has_flags(tile, TileFlags::SOLID));
        let tunnel_length = tiles_ahead
            .step_by(grid.pitch())
            .take(MAX_FLOOR_SEARCH_DISTANCE)
            .position(|tile| grid.is_floor(tile))
            .unwrap_or(MAX_FLOOR_SEARCH_DISTANCE);

        let mut cost = TUNNEL_CELL_COST * tunnel_length as f64;
        let [is_right_floor, is_left_floor] = outward.to_perpendiculars().map(|side| {
            grid.is_floor(grid.get_adjacent_tile(grid.get_adjacent_tile(opening, outward), side))
        });
        if is_left_floor != is_right_floor {
            cost += CORNER_COST;
        }
        for (tile, is_wall) in
            candidate::iter_tiles_with_border(grid, tiles).filter(|&(tile, _)| tile != opening)
        {
            if cost > max_cost
                || self.is_protected(tile)
                || (!is_wall && grid.has_flags(tile, TileFlags::SOLID))
            {
                return None;
            }
            if grid.is_floor(tile) {
                cost += if grid.has_flags(tile, TileFlags::ROOM) { ROOM_TILE_COST } else { FLOOR_TILE_COST };
            }
        }
        Some(cost)
    }
}

/// The stairwell requirements found by earlier generation attempts.
pub(crate) struct StairwellConstraints {
    /// For each storey, the rise in meters that its stairwells must be able to climb.
    pub min_rises: Vec<f64>,
    /// The bottom cells of the stairwells that were too short for their rise. A `StairPin` at one of these
    /// locations has its `flight_layout` ignored.
    pub undersized_locations: Vec<CellLocation>,
}

/// Places the stairwells specified in `stairwells.at` and then the automatic ones, carves them into
/// `storeys`, and returns them sorted by storey.
pub(crate) fn place_stairwells(
    layout: &Layout,
    terrain: Terrain,
    storeys: &mut [CarvedStorey],
    StairwellConstraints { min_rises, undersized_locations }: &StairwellConstraints,
    progress: &Progress,
) -> Result<Vec<Stairwell>, Error> {
    let mut entry_cells = vec![Vec::new(); storeys.len()];
    layout
        .get_fixed_endpoints()
        .into_iter()
        .flatten()
        .for_each(|endpoint| entry_cells[usize::from(endpoint.storey)].push(endpoint.position));
    let mut placer = StairwellPlacer {
        layout,
        terrain,
        storeys,
        min_rises,
        entry_cells,
        stairwells: Vec::new(),
        progress,
    };

    // Place pinned stairwells first, so that no other stairwell takes their space.
    for &pin in layout.stairwells.at.iter().filter(|pin| usize::from(pin.location.storey) < min_rises.len()) {
        let flight_layout = pin.flight_layout.filter(|flight_layout| {
            flight_layout.is_valid() && !undersized_locations.contains(&pin.location)
        });
        placer.place_pinned_stairwell(StairPin { flight_layout, ..pin })?;
    }
    for storey in 0..min_rises.len() as u8 {
        let pinned_count = placer.stairwells.iter().filter(|stairwell| stairwell.storey == storey).count();
        for stairwell_index in pinned_count..layout.stairwells.count as usize {
            placer.place_unpinned_stairwell(storey, stairwell_index)?;
        }
    }
    placer.stairwells.sort_by_key(|stairwell| stairwell.storey);
    Ok(placer.stairwells)
}

struct StairwellPlacer<'a> {
    layout: &'a Layout,
    terrain: Terrain,
    storeys: &'a mut [CarvedStorey],
    min_rises: &'a [f64],
    /// For each storey, the landings placed so far and any fixed Start and Goal cells.
    entry_cells: Vec<Vec<CellPos>>,
    stairwells: Vec<Stairwell>,
    progress: &'a Progress,
}

impl StairwellPlacer<'_> {
    /// Returns the footprints to try, in groups. A group is tried only if no footprint of an earlier group
    /// fits.
    fn list_footprints(&self, storey: u8) -> Vec<Vec<StairwellFootprint>> {
        let (metrics, required_run) = (
            GridMetrics::from_settings(&self.layout.grid),
            compute_required_run(self.layout, self.terrain, self.min_rises[usize::from(storey)]),
        );
        let create_footprint =
            |lane_count: i32| StairwellFootprint::with_run(lane_count, required_run, &metrics);
        let preferred_footprints = match self.layout.stairwells.shape {
            StairwellShape::Straight => return vec![vec![create_footprint(1)]],
            StairwellShape::Turning => vec![create_footprint(2)],
            StairwellShape::Auto => vec![create_footprint(1), create_footprint(2)],
        };
        let shorter_lane_counts = (3..=FlightLayout::MAX_FLIGHTS as i32).filter(|&lane_count| {
            create_footprint(lane_count).length < create_footprint(lane_count - 1).length
        });
        [preferred_footprints]
            .into_iter()
            .chain(shorter_lane_counts.map(|lane_count| vec![create_footprint(lane_count)]))
            .collect()
    }

    fn place_pinned_stairwell(
        &mut self,
        StairPin { location, ascent_direction, flight_layout }: StairPin,
    ) -> Result<(), Error> {
        let build_error = |cause: &str| {
            let message = format!("no stairwell fits at {location}: {cause}. Move it, turn it or remove it");
            Err(Error::setting("stairwells.at", message))
        };
        if self.storeys[0].grid.find_cell_index(location.position).is_none() {
            return build_error("that cell is off the board");
        }
        let mut rng = RngStream::PinnedStairwell(location.into()).create_rng(self.layout.seed);
        let pinned_candidate =
            ascent_direction.zip(flight_layout).map(|(ascent_direction, flight_layout)| {
                StairwellCandidate::from_flight_layout(location.position, ascent_direction, flight_layout)
            });
        if self.carve_best_candidate(location.storey, Vec::from_iter(pinned_candidate), &mut rng)? {
            return Ok(());
        }
        for footprints in self.list_footprints(location.storey) {
            let poses = iter_poses(&footprints).filter(|&(_, direction, _)| {
                ascent_direction.is_none_or(|ascent_direction| ascent_direction == direction)
            });
            let candidates: Vec<_> = poses
                .map(|(footprint, ascent_direction, side)| StairwellCandidate {
                    footprint,
                    first_cell: location.position,
                    ascent_direction,
                    lateral_direction: side,
                })
                .collect();
            if self.carve_best_candidate(location.storey, candidates, &mut rng)? {
                return Ok(());
            }
        }
        build_error(&self.describe_requirements(location.storey))
    }

    /// Places one stairwell above `storey`. `stairwell_index` is its index among that storey's stairwells.
    fn place_unpinned_stairwell(&mut self, storey: u8, stairwell_index: usize) -> Result<(), Error> {
        let mut rng = RngStream::Stairwell { storey, index: stairwell_index }.create_rng(self.layout.seed);
        let grid = &self.storeys[usize::from(storey)].grid;
        let floor_cells = sample_cells(grid, grid.iter_floor_cells().collect(), FLOOR_SAMPLE_COUNT, &mut rng);
        let mut fallback_cells = None;

        for footprints in self.list_footprints(storey) {
            if self.carve_best_candidate(storey, self.list_candidates(&floor_cells, &footprints), &mut rng)? {
                return Ok(());
            }
            let grid = &self.storeys[0].grid;
            let cells = fallback_cells.get_or_insert_with(|| {
                sample_cells(grid, grid.iter_cells().collect(), FALLBACK_SAMPLE_COUNT, &mut rng)
            });
            if self.carve_best_candidate(storey, self.list_candidates(cells, &footprints), &mut rng)? {
                return Ok(());
            }
        }
        let (key, summary, count_hint) = match stairwell_index {
            0 => ("grid.storeys", "no stairwell fits".to_owned(), ""),
            _ => (
                "stairwells.count",
                format!("only {stairwell_index} of {} fit", self.layout.stairwells.count),
                "lower it, ",
            ),
        };
        let shape_hint = if self.layout.stairwells.shape == StairwellShape::Straight {
            "let it turn with stairwells.shape, "
        } else {
            ""
        };
        let is_set_by_storey_height = self.layout.grid.storey_height >= self.min_rises[usize::from(storey)];
        let height_hint = if is_set_by_storey_height { "grid.storey_height" } else { "the ceilings" };
        let message = format!(
            "{summary} between storeys {} and {}: {}. To make space, {count_hint}{shape_hint}enlarge the grid, erase paint, raise height.slope, or lower {height_hint}",
            storey + 1,
            storey + 2,
            self.describe_requirements(storey)
        );
        Err(Error::setting(key, message))
    }

    fn describe_requirements(&self, storey: u8) -> String {
        let grid = &self.storeys[0].grid;
        let format_size = |&footprint: &StairwellFootprint| {
            let candidate = StairwellCandidate {
                footprint,
                first_cell: CellPos::default(),
                ascent_direction: Direction::South,
                lateral_direction: Direction::East,
            };
            let [width, length] = candidate.compute_bounds(grid).size();
            format!("{width}x{length}")
        };
        let sizes: Vec<_> = self.list_footprints(storey).iter().flatten().map(format_size).collect();
        format!(
            "to climb {:.1} m, one needs {} cells and a wall round them on both storeys, clear of other stairwells, paint, fixed cells and rooms of your own",
            self.min_rises[usize::from(storey)],
            sizes.join(" or ")
        )
    }

    fn list_candidates(
        &self,
        cells: &[CellPos],
        footprints: &[StairwellFootprint],
    ) -> Vec<StairwellCandidate> {
        let grid = &self.storeys[0].grid;
        let list_at_cell = |&cell: &CellPos| {
            iter_poses(footprints).map(move |(footprint, ascent_direction, side)| {
                StairwellCandidate::from_entry_cell(grid, cell, footprint, ascent_direction, side)
            })
        };
        cells.iter().flat_map(list_at_cell).collect()
    }

    /// Returns the cost of `candidate` on both storeys, or `None` if it does not fit or the running cost
    /// exceeds `max_cost`.
    fn compute_cost(&self, storey: usize, candidate: &StairwellCandidate, max_cost: f64) -> Option<f64> {
        let grid = &self.storeys[storey].grid;
        let tiles = candidate.compute_tile_bounds(grid)?;
        let mut cost = if candidate.footprint.lane_count > 1 { TURN_COST } else { 0.0 };
        // Stairwells that are far apart make the route cross each storey.
        let falloff_distance = (grid.width() + grid.height()) as f64 / 2.0;
        for (storey, (end_cell, outward)) in (storey..).zip(candidate.locate_ends(grid)) {
            cost += self.storeys[storey].compute_cost(tiles, end_cell, outward, max_cost - cost)?;
            let distances = self.entry_cells[storey]
                .iter()
                .map(|&cell| Rect::from_cell(cell).distance_to(Rect::from_cell(end_cell)));
            cost += distances.min().map_or(0.0, |min_distance| {
                PROXIMITY_COST * (1.0 - f64::from(min_distance) / falloff_distance).max(0.0)
            });
        }
        Some(cost)
    }

    /// Carves the lowest-cost stairwell in `candidates` for which `storey` and the storey above can be
    /// reconnected. Returns `false` if there is none.
    fn carve_best_candidate(
        &mut self,
        storey: u8,
        candidates: Vec<StairwellCandidate>,
        rng: &mut Rng,
    ) -> Result<bool, Cancelled> {
        let mut best_candidates: Vec<(f64, StairwellCandidate)> = Vec::new();
        for candidate in candidates {
            // Sampled even if the candidate does not fit, so that a change elsewhere does not shift the RNG
            // stream.
            let random_cost = MAX_RANDOM_COST * rng.next_f64();
            let max_cost = best_candidates
                .get(MAX_CARVE_ATTEMPTS - 1)
                .map_or(f64::INFINITY, |&(worst_cost, _)| worst_cost);
            if let Some(cost) =
                self.compute_cost(storey.into(), &candidate, max_cost).map(|cost| cost + random_cost)
            {
                best_candidates.insert(
                    best_candidates.partition_point(|&(other_cost, _)| other_cost <= cost),
                    (cost, candidate),
                );
                best_candidates.truncate(MAX_CARVE_ATTEMPTS);
            }
            self.progress.check_cancelled()?;
        }
        if best_candidates.is_empty() {
            return Ok(false);
        }

        let storey_range = usize::from(storey)..usize::from(storey) + 2;
        let components = self.storeys[storey_range]
            .iter()
            .map(|storey| ConnectedComponents::from_grid(&storey.grid, self.progress));
        let components = components.collect::<Result<Vec<_>, _>>()?;
        for loop_policy in [LoopPolicy::Forbid, LoopPolicy::Allow] {
            for (_, candidate) in &best_candidates {
                if self.try_carve_candidate(storey, candidate, &components, loop_policy)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Carves `candidate` into `storey` and the storey above. `components` has the current connected
    /// components of each. Returns `false` and changes nothing if either cannot be reconnected.
    fn try_carve_candidate(
        &mut self,
        storey: u8,
        candidate: &StairwellCandidate,
        components: &[ConnectedComponents],
        loop_policy: LoopPolicy,
    ) -> Result<bool, Cancelled> {
        let (lower_storey, metrics) = (usize::from(storey), GridMetrics::from_settings(&self.layout.grid));
        let Some(stairwell) = candidate.build_stairwell(
            &self.storeys[lower_storey].grid,
            &metrics,
            storey,
            self.layout.height.stairs,
        ) else {
            return Ok(false);
        };
        let mut grids = Vec::new();
        for (end_index, old_components) in components.iter().enumerate() {
            let CarvedStorey { grid, pinned_cells, .. } = &self.storeys[lower_storey + end_index];
            let (area, mut grid) = (candidate.compute_bounds(grid), grid.clone());
            let landing = candidate::carve_stairwell(&mut grid, &stairwell, end_index);
            if !reconnect_storey(
                &mut grid,
                area,
                landing,
                old_components,
                pinned_cells,
                loop_policy,
                self.progress,
            )? {
                return Ok(false);
            }
            grids.push(grid);
        }
        for (end_index, grid) in grids.into_iter().enumerate() {
            self.storeys[lower_storey + end_index].grid = grid;
            self.entry_cells[lower_storey + end_index].push(stairwell.landings[end_index]);
        }
        self.stairwells.push(stairwell);
        Ok(true)
    }
}

/// Iterates over every combination of footprint, direction of ascent and turn side.
fn iter_poses(
    footprints: &[StairwellFootprint],
) -> impl Iterator<Item = (StairwellFootprint, Direction, Direction)> {
    footprints.iter().flat_map(|&footprint| {
        let quarter_turn_counts: &[usize] = if footprint.lane_count > 1 { &[1, 3] } else { &[1] };
        Direction::ALL.into_iter().flat_map(move |ascent_direction| {
            quarter_turn_counts.iter().map(move |&quarter_turn_count| {
                (footprint, ascent_direction, ascent_direction.rotate_clockwise(quarter_turn_count))
            })
        })
    })
}

/// Returns the positions of `count` random elements of `cells`, or of all elements in order if there are at
/// most `count`.
fn sample_cells(grid: &Grid, mut cells: Vec<CellIndex>, count: usize, rng: &mut Rng) -> Vec<CellPos> {
    if cells.len() > count {
        cells = (0..count).map_while(|_| rng.remove_random(&mut cells)).collect();
    }
    cells.into_iter().map(|cell| grid.get_cell_pos(cell)).collect()
}
