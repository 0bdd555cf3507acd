//! A straight flight of stairs and its geometry.

use crate::geometry::{Direction, GridMetrics, TilePos};

/// A straight flight of stairs, or a ramp, with a level landing at each end.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Flight {
    /// The top-left and bottom-right tiles, inclusive.
    pub tiles: [TilePos; 2],
    /// The direction in which the flight ascends.
    pub up: Direction,
    /// The heights of the bottom and top ends, in meters.
    pub heights: [f64; 2],
}

impl Flight {
    /// Returns the top-left and bottom-right corners, in meters from the grid's top-left corner.
    pub fn compute_bounds(&self, metrics: &GridMetrics) -> [[f64; 2]; 2] {
        [0, 1].map(|corner_index| {
            self.tiles[corner_index].to_array().map(|tile| metrics.get_tile_min((tile + corner_index) as i32))
        })
    }

    /// Returns the horizontal length along the direction of ascent, in meters.
    pub(crate) fn compute_length(&self, metrics: &GridMetrics) -> f64 {
        let [min, max] = self.compute_bounds(metrics);
        max[self.up.axis()] - min[self.up.axis()]
    }

    /// Returns the height in meters of the flight's slope at `position`, ignoring individual steps.
    /// `position` is in meters from the grid's top-left corner, and is clamped to the flight's bounds.
    pub fn sample_height(&self, metrics: &GridMetrics, position: [f64; 2]) -> f64 {
        let (axis, [min, max]) = (self.up.axis(), self.compute_bounds(metrics));
        let length_fraction = ((position[axis] - min[axis]) / (max[axis] - min[axis])).clamp(0.0, 1.0);
        let length_fraction =
            if self.up.to_offset()[axis] > 0 { length_fraction } else { 1.0 - length_fraction };
        self.heights[0] + (self.heights[1] - self.heights[0]) * length_fraction
    }

    /// Iterates over the flight's tiles, in row-major order.
    pub fn iter_tiles(&self) -> impl Iterator<Item = TilePos> + use<> {
        let [min, max] = self.tiles;
        (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| TilePos::new(x, y)))
    }
}
