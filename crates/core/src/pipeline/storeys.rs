//! Combines the storeys of a level into one stacked grid, and fits the stairwells to their heights.

use super::partial_level::{ConnectedFloor, PartialLevel};
use crate::config::{Layout, Terrain};
use crate::geometry::{CellLocation, GridMetrics};
use crate::grid::{ConnectedComponents, GenerationContext};
use crate::level::{Stairwell, Warning, stack_grids};
use crate::passes::{CarvedStorey, StairwellConstraints, StoreySpacing};
use crate::util::{Cancelled, Progress};

/// The factor applied to the required rise when retrying a stairwell that was too short. The margin is needed
/// because moving the stairwell changes the heights.
const RISE_SAFETY_FACTOR: f64 = 1.1;

/// Sets the heights of `stairwells` from `level` and `spacing`. Returns `false` if one is too short for its
/// rise, and then updates `constraints` for the next attempt.
pub(super) fn fit_stairwells(
    layout: &Layout,
    terrain: Terrain,
    level: &PartialLevel,
    spacing: &StoreySpacing,
    stairwells: &mut [Stairwell],
    constraints: &mut StairwellConstraints,
) -> bool {
    let (metrics, mut are_long_enough) = (GridMetrics::from_settings(&layout.grid), true);
    for stairwell in stairwells {
        let [bottom, top] =
            spacing.compute_sill_heights(stairwell, &level.context.grid, level.heights.as_ref(), &metrics);
        stairwell.set_heights(&metrics, [bottom, top]);
        if !stairwell.can_climb(layout, terrain, top - bottom) {
            constraints.undersized_locations.push(stairwell.to_pin().location);
            let min_rise = &mut constraints.min_rises[usize::from(stairwell.storey)];
            *min_rise = min_rise.max(RISE_SAFETY_FACTOR * (top - bottom));
            are_long_enough = false;
        }
    }
    are_long_enough
}

/// Stacks `storeys` into one grid, and returns it with a description of its floor.
pub(super) fn stack_storeys<'a>(
    layout: &Layout,
    storeys: &[CarvedStorey],
    stairwells: &[Stairwell],
    warnings: Vec<Warning>,
    progress: &'a Progress,
) -> Result<(GenerationContext<'a>, ConnectedFloor), Cancelled> {
    let grid = stack_grids(storeys.iter().map(|storey| &storey.grid), stairwells);
    let mut context = GenerationContext::new(grid, progress, None);
    let stack = &context.grid;
    for (index, storey) in (0..).zip(storeys) {
        context
            .placed_prefabs
            .extend(storey.prefab_instances.iter().map(|instance| instance.to_stacked(stack, index)));
    }

    let (mut landings, mut opening_tiles) = (Vec::new(), Vec::new());
    for stairwell in stairwells {
        for (end_index, opening_tile) in
            stairwell.find_openings(&GridMetrics::from_settings(&layout.grid)).into_iter().enumerate()
        {
            let storey = stairwell.storey + end_index as u8;
            landings
                .extend(stack.location_to_index(CellLocation::new(storey, stairwell.landings[end_index])));
            opening_tiles.push(stack.get_tile_index(stack.to_stacked_position(storey, opening_tile)));
        }
    }

    let components = ConnectedComponents::from_stacked_grid(stack, progress)?;
    let (largest_component, [_, goal_storey]) = (components.find_largest(), layout.get_endpoint_storeys());
    let goal_storey_cell = largest_component
        .iter()
        .find(|&&cell| stack.get_storey(cell) == goal_storey)
        .unwrap_or(&largest_component[0]);
    let connected_floor = ConnectedFloor {
        component_count: components.count(),
        main_component_cells: [*goal_storey_cell; 2],
        landings,
        opening_tiles,
        warnings,
    };
    Ok((context, connected_floor))
}
