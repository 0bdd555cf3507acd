//! Assigns floor and ceiling heights without changing the grid. Any two cells that were connected stay
//! reachable from each other.
//!
//! `targets` computes the unconstrained height of each cell. `terraces` or `slopes` then finds the nearest
//! walkable heights, both with the solver in `lipschitz`. `water` runs last.
//!
//! Heights are integer millimeters in this module, so that equal floors compare exactly equal.

mod assembly;
mod center_features;
mod input;
mod lipschitz;
mod nearest_fill;
mod role_warnings;
mod slopes;
mod targets;
mod terraces;
mod update;
mod value_noise;
mod water;

use crate::config::Terrain;
use crate::geometry::to_meters;
use crate::grid::CellIndex;
use crate::level::{HeightMap, Warning};
use crate::util::Cancelled;
use input::DESCENT_TOLERANCE;
pub(crate) use input::HeightPassInput;
use targets::TargetHeights;
pub(crate) use terraces::has_space_for_stairs;
pub(crate) use update::HeightUpdate;
pub(crate) use water::{exclude_deep_water, find_route_avoiding_water};

/// Computes the height map, and appends a warning for each requested height that had to be reduced.
pub(crate) fn compute_heights(
    input: &HeightPassInput,
    warnings: &mut Vec<Warning>,
) -> Result<HeightMap, Cancelled> {
    let targets = TargetHeights::new(input)?;
    let (floors, flights) = match input.terrain {
        Terrain::Terraces => terraces::solve_terraces(input, &targets, warnings)?,
        Terrain::Slopes => (slopes::solve_slopes(input, &targets, warnings)?, Vec::new()),
    };
    let heights = HeightMap::new(input, &targets, floors, flights)?;
    warnings.extend(find_reduced_heights(input, &targets, &heights));
    Ok(heights)
}

/// Returns warnings for a descent or painted height that was reduced. Role heights are checked in
/// `role_warnings`.
fn find_reduced_heights(
    input: &HeightPassInput,
    targets: &TargetHeights,
    heights: &HeightMap,
) -> Vec<Warning> {
    let (grid, requested_descent) = (input.grid, input.layout.height.descent);
    let mut warnings = Vec::new();

    let endpoints = input.endpoints.cells();
    let [start_height, goal_height] =
        endpoints.map(|cell| heights.floor_heights[cell] - targets.get_room_offset(cell));
    if requested_descent != 0.0
        && to_meters(start_height - goal_height) / requested_descent < 1.0 - DESCENT_TOLERANCE
        && endpoints.iter().all(|&cell| input.get_painted_height(cell).is_none())
    {
        warnings.push(Warning::DescentReduced { centimeters: (start_height - goal_height) / 10 });
    }

    let differs_from_paint = |&cell: &CellIndex| {
        input
            .get_painted_height(cell)
            .is_some_and(|painted_height| painted_height != heights.floor_heights[cell])
    };
    if !input.layout.constraints.heights.is_empty()
        && let Some(cell) = grid
            .iter_floor_cells()
            .filter(differs_from_paint)
            .find(|&cell| heights.get_flight(grid.get_position(cell)).is_none())
    {
        warnings.push(Warning::PaintedHeightClamped { near: grid.index_to_location(cell) });
    }
    warnings
}
