//! Computes storey elevations, so that each storey's underside is just above the highest roof of the storey
//! below.

use crate::config::{Clearance, Layout};
use crate::geometry::GridMetrics;
use crate::grid::Grid;
use crate::level::{HeightMap, Stairwell, Storey};

pub(crate) struct StoreySpacing {
    /// For each storey, the world-space height of its local zero, in meters.
    elevations: Vec<f64>,
    /// For each storey, the world-space height of its underside, in meters.
    underside_heights: Vec<f64>,
}

/// Rounds `meters` up to a whole centimetre, with a tolerance for floating-point error.
fn ceil_to_centimeter(meters: f64) -> f64 {
    (meters * 100.0 - 1e-6).ceil() / 100.0
}

impl StoreySpacing {
    /// Returns the floor-to-floor height between two flat storeys, in meters.
    pub fn compute_min_rise(layout: &Layout, clearance: Clearance) -> f64 {
        Self::compute_rise(layout, clearance, clearance.passage_height, 0.0)
    }

    fn compute_rise(
        layout: &Layout,
        clearance: Clearance,
        highest_ceiling_below: f64,
        lowest_floor_above: f64,
    ) -> f64 {
        let Clearance { roof_thickness, slab_thickness, .. } = clearance;
        let required_rise = highest_ceiling_below + roof_thickness + slab_thickness - lowest_floor_above;
        ceil_to_centimeter(required_rise.max(layout.grid.storey_height))
    }

    /// Computes the spacing of the storeys of the stacked `grid`. `heights` is `None` if the level is flat.
    pub fn new(layout: &Layout, clearance: Clearance, grid: &Grid, heights: Option<&HeightMap>) -> Self {
        let Clearance { passage_height, slab_thickness, .. } = clearance;
        let get_height_range = |storey| {
            heights.map_or([0.0, passage_height], |heights| {
                heights.compute_vertical_extent(grid, storey, passage_height)
            })
        };
        let height_ranges: Vec<_> = grid.storey_indices().map(get_height_range).collect();

        let mut elevations = vec![0.0];
        for (index, &[[_, highest_ceiling], [lowest_floor, _]]) in height_ranges.array_windows().enumerate() {
            elevations.push(ceil_to_centimeter(
                elevations[index] + Self::compute_rise(layout, clearance, highest_ceiling, lowest_floor),
            ));
        }
        let underside_heights = elevations
            .iter()
            .zip(&height_ranges)
            .map(|(elevation, height_range)| elevation + height_range[0] - slab_thickness)
            .collect();
        Self { elevations, underside_heights }
    }

    /// Returns the world-space floor heights at the lower and upper openings of `stairwell`.
    pub fn compute_sill_heights(
        &self,
        stairwell: &Stairwell,
        grid: &Grid,
        heights: Option<&HeightMap>,
        metrics: &GridMetrics,
    ) -> [f64; 2] {
        let opening_tiles = stairwell.find_openings(metrics);
        let end_tiles = [stairwell.cells[0], stairwell.cells[stairwell.cells.len() - 1]]
            .map(|cell| metrics.cell_to_tile(cell));
        [0, 1].map(|end_index| {
            let storey = stairwell.storey + end_index as u8;
            let [outer_height, inner_height] = [opening_tiles[end_index], end_tiles[end_index]].map(|tile| {
                heights
                    .map_or(0.0, |heights| heights.get_floor_height(grid.to_stacked_position(storey, tile)))
            });
            // Sloped floor is interpolated linearly between the two tile centers.
            self.elevations[usize::from(storey)]
                + outer_height
                + (inner_height - outer_height) * metrics.wall_thickness / 2.0 / metrics.tile_spacing()
        })
    }

    pub fn apply_elevations(&self, storeys: &mut [Storey]) {
        for (index, storey) in storeys.iter_mut().enumerate() {
            storey.elevation = self.elevations[index];
            storey.next_underside_height =
                self.underside_heights.get(index + 1).map(|underside| underside - storey.elevation);
        }
    }
}
