use super::coordinates::{CellPos, TilePos};

/// Converts between tile coordinates and meters from the grid's top left corner.
///
/// Both axes use the same mapping, so each scalar method accepts a column or a row. The mapping extends
/// periodically beyond the grid.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct GridMetrics {
    /// The side length of a cell, in meters.
    pub cell_size: f64,
    /// The thickness of a wall, in meters. On a thick grid it equals `cell_size`.
    pub wall_thickness: f64,
    /// The distance between adjacent cells, in tiles: 1 on a thick grid, 2 on a thin grid.
    pub pitch: usize,
    /// The number of tile columns and rows.
    pub tile_counts: [usize; 2],
}

impl GridMetrics {
    /// Returns the number of cell columns and rows.
    pub fn cell_counts(&self) -> [u32; 2] {
        self.tile_counts.map(|tile_count| ((tile_count - 3) / self.pitch + 1) as u32)
    }

    /// Returns the distance between the centers of adjacent tiles, in meters. It is uniform on both grid
    /// types.
    pub fn tile_spacing(&self) -> f64 {
        (self.cell_size + self.wall_thickness) / 2.0
    }

    /// Returns the distance between the centers of adjacent cells, in meters.
    pub fn cell_spacing(&self) -> f64 {
        self.tile_spacing() * self.pitch as f64
    }

    /// Returns the minimum coordinate of the column or row `tile`, in meters.
    pub fn get_tile_min(&self, tile: i32) -> f64 {
        f64::from(tile >> 1) * (self.cell_size + self.wall_thickness)
            + f64::from(tile & 1) * self.wall_thickness
    }

    /// Returns the center coordinate of the column or row `tile`, in meters.
    pub fn get_tile_center(&self, tile: i32) -> f64 {
        self.wall_thickness / 2.0 + f64::from(tile) * self.tile_spacing()
    }

    /// Returns the tile column or row that contains `position`, which is in meters.
    pub fn position_to_tile(&self, position: f64) -> i32 {
        let period = self.cell_size + self.wall_thickness;
        let period_index = (position / period).floor();
        (2.0 * period_index) as i32 + i32::from(position - period_index * period >= self.wall_thickness)
    }

    /// Returns the cell column or row whose center is nearest to `position`. It may be out of bounds.
    pub fn position_to_cell(&self, position: f64) -> i32 {
        ((position - self.get_tile_center(1)) / self.cell_spacing()).round() as i32
    }

    /// Returns the tile of `cell`.
    pub fn cell_to_tile(&self, cell: CellPos) -> TilePos {
        TilePos::new(cell.x as usize * self.pitch + 1, cell.y as usize * self.pitch + 1)
    }

    /// Returns the center of `cell`, in meters.
    pub fn get_cell_center(&self, cell: CellPos) -> [f64; 2] {
        self.cell_to_tile(cell).to_array().map(|tile| self.get_tile_center(tile as i32))
    }

    /// Bilinearly interpolates `get_value`, which is defined at tile centers, at `position` in meters.
    #[inline]
    pub fn interpolate_bilinear(&self, position: [f64; 2], get_value: impl Fn(TilePos) -> f64) -> f64 {
        let [(x, x_fraction), (y, y_fraction)] = [0, 1].map(|axis| {
            let last_tile = self.tile_counts[axis] - 1;
            let tile_coordinate = ((position[axis] - self.get_tile_center(0)) / self.tile_spacing())
                .clamp(0.0, last_tile as f64);
            let lower_tile = (tile_coordinate as i32).min(last_tile as i32 - 1);
            (lower_tile as usize, tile_coordinate - f64::from(lower_tile))
        });
        let interpolate_row = |y: usize| {
            get_value(TilePos::new(x, y)) * (1.0 - x_fraction)
                + get_value(TilePos::new(x + 1, y)) * x_fraction
        };
        interpolate_row(y) * (1.0 - y_fraction) + interpolate_row(y + 1) * y_fraction
    }

    /// Returns the width and depth of the grid in meters, including the outer wall.
    pub fn size(&self) -> [f64; 2] {
        self.tile_counts.map(|tile_count| self.get_tile_min(tile_count as i32))
    }
}
