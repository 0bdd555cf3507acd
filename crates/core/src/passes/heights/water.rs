//! Finds a route that avoids deep water, lowering the water if necessary.

use crate::geometry::{Millimeters, meters_to_millimeters};
use crate::grid::{CellIndex, DistanceField, Grid};
use crate::level::{HeightMap, Warning};
use crate::passes::doors::DoorPlacement;
use crate::passes::endpoints::Endpoints;
use crate::util::{Cancelled, Progress};

/// The granularity with which water is lowered.
const WATER_DROP_STEP: Millimeters = 50;

/// Returns the route from Start to Goal that avoids deep water. If there is none, lowers the water in
/// `heights` until there is one, and appends a warning.
pub(crate) fn find_route_avoiding_water(
    heights: &mut HeightMap,
    grid: &Grid,
    endpoints: &Endpoints,
    doors: &DoorPlacement,
    warnings: &mut Vec<Warning>,
    progress: &Progress,
) -> Result<Vec<CellIndex>, Cancelled> {
    let unconstrained_route =
        doors.find_route(grid, endpoints.cells(), &endpoints.start_distances, progress)?;
    if unconstrained_route.is_empty() || !heights.has_water_table() {
        return Ok(unconstrained_route);
    }
    let find_dry_route = |heights: &HeightMap| {
        let dry_grid = exclude_deep_water(grid, heights);
        let start_distances = DistanceField::from_index(&dry_grid, endpoints.start, progress)?;
        let reaches_every_key = doors.keys.iter().all(|&key| start_distances.get(key).is_some());
        if reaches_every_key {
            doors.find_route(&dry_grid, endpoints.cells(), &start_distances, progress)
        } else {
            Ok(Vec::new())
        }
    };
    let route = find_dry_route(heights)?;
    if !route.is_empty() {
        return Ok(route);
    }

    let is_passable = |heights: &HeightMap| find_dry_route(heights).map(|route| !route.is_empty());
    let (original_flood_height, original_pool_heights) = (heights.flood_height, heights.pool_heights.clone());
    let max_surface =
        original_pool_heights.iter().copied().fold(original_flood_height, Option::max).unwrap_or(0);
    let max_drop = max_surface - meters_to_millimeters(heights.height_range()[0]);

    // Lower the flood first, ignoring the pools, and then lower the pools if they still block the route.
    heights.pool_heights.fill(None);
    let flood_drop = lower_water_until(heights, max_drop, is_passable, |heights, drop| {
        heights.flood_height = original_flood_height.map(|surface| surface - drop);
    })?;
    let pool_drop = lower_water_until(heights, max_drop, is_passable, |heights, drop| {
        heights.pool_heights =
            original_pool_heights.iter().map(|pool| pool.map(|surface| surface - drop)).collect();
    })?;
    warnings.push(Warning::WaterLowered { centimeters: flood_drop.max(pool_drop) / 10 });
    find_dry_route(heights)
}

/// Binary-searches for the smallest water level decrease for which `is_passable` returns `true`, applies it
/// with `apply_drop` and returns it. A decrease of `max_drop` must be sufficient.
fn lower_water_until(
    heights: &mut HeightMap,
    max_drop: Millimeters,
    is_passable: impl Fn(&HeightMap) -> Result<bool, Cancelled>,
    apply_drop: impl Fn(&mut HeightMap, Millimeters),
) -> Result<Millimeters, Cancelled> {
    let (mut min_steps, mut max_steps) = (0, max_drop.max(0) / WATER_DROP_STEP + 1);
    while min_steps < max_steps {
        let step_count = min_steps.midpoint(max_steps);
        apply_drop(heights, step_count * WATER_DROP_STEP);
        if is_passable(heights)? { max_steps = step_count } else { min_steps = step_count + 1 }
    }
    apply_drop(heights, max_steps * WATER_DROP_STEP);
    Ok(max_steps * WATER_DROP_STEP)
}

/// Returns a copy of `grid` in which the cells under deep water are not floor.
pub(crate) fn exclude_deep_water(grid: &Grid, heights: &HeightMap) -> Grid {
    let mut dry_grid = grid.clone();
    for cell in grid.iter_floor_cells().filter(|&cell| heights.is_deep(grid.get_position(cell))) {
        dry_grid.clear_floor(cell);
    }
    dry_grid
}
