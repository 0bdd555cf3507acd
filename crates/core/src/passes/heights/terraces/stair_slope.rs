use crate::geometry::{GridMetrics, Millimeters, meters_to_millimeters};

/// Converts between the length of a flight and its maximum rise.
#[derive(Clone, Copy)]
pub(super) struct StairSlope {
    pub metrics: GridMetrics,
    pub gradient: f64,
}

impl StairSlope {
    /// Returns the maximum rise of a flight of `cell_count` cells, rounded down to a centimeter.
    pub fn compute_max_rise(self, cell_count: i32) -> Millimeters {
        // On a thin grid, the wall tiles at the ends of a flight belong to its landings.
        let horizontal_length =
            f64::from(cell_count - 1) * self.metrics.cell_spacing() + self.metrics.cell_size;
        meters_to_millimeters((horizontal_length * self.gradient * 100.0 + 1e-6).floor() / 100.0)
    }

    /// Returns the minimum number of cells that climb `rise`, capped at `max_length`.
    pub fn compute_min_length(self, rise: Millimeters, max_length: i32) -> i32 {
        (1..max_length).find(|&cell_count| self.compute_max_rise(cell_count) >= rise).unwrap_or(max_length)
    }
}
