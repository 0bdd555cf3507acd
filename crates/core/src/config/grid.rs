use crate::geometry::{GridMetrics, MAX_STOREYS};

crate::choice! {
    /// How walls are represented on the grid.
    pub enum WallMode {
        /// A wall is a whole cell. Suits caves and dungeons.
        Thick = "thick",
        /// Walls are thin panels between cells. Suits mazes.
        Thin = "thin",
    }
}

crate::params! {
    /// The size and wall type of the grid. The outer wall is added around the cells.
    pub struct GridSettings {
        /// The number of cells from left to right.
        width: u32 = 64, in 1..=4096, unit "cells";
        /// The number of cells from top to bottom.
        height as "Depth": u32 = 64, in 1..=4096, unit "cells";
        /// The number of stacked storeys, which stairwells connect. Storey 1 is the lowest.
        storeys: u32 = 1, in 1..=8;
        /// The minimum floor-to-floor height. At 0, storeys are as close together as their ceilings allow.
        storey_height: f64 = 0.0, in 0.0..=100.0, unit "m", shown Folded, if |grid| grid.storeys > 1;
        /// Whether walls are whole cells or thin panels between cells.
        walls: WallMode = WallMode::Thick;
        /// The side length of one tile on a thick grid.
        tile_size as "Cell size": f64 = 2.0, in 0.1..=20.0, unit "m", if |grid| grid.walls == WallMode::Thick;
        /// The side length of one cell on a thin grid.
        corridor_width as "Cell size": f64 = 3.5, in 0.1..=20.0, unit "m", if |grid| grid.walls == WallMode::Thin;
        /// The thickness of a wall on a thin grid.
        wall_thickness: f64 = 0.5, in 0.05..=10.0, unit "m", if |grid| grid.walls == WallMode::Thin;
    }
}

impl GridSettings {
    /// The maximum width and height, in cells. The ranges of `width` and `height` duplicate this value,
    /// because `params!` accepts only literals.
    pub const MAX_SIDE: u32 = 4096;
    /// The maximum number of storeys.
    pub const MAX_STOREYS: u8 = MAX_STOREYS;
    /// The maximum number of cells, summed over all storeys.
    pub const MAX_CELLS: u64 = (Self::MAX_SIDE as u64).pow(2);
}

impl GridMetrics {
    /// Creates the metrics of the grid that `settings` describes.
    pub fn from_settings(settings: &GridSettings) -> Self {
        let (cell_size, wall_thickness, pitch) = match settings.walls {
            WallMode::Thick => (settings.tile_size, settings.tile_size, 1),
            WallMode::Thin => (settings.corridor_width, settings.wall_thickness, 2),
        };
        let tile_counts =
            [settings.width, settings.height].map(|cell_count| (cell_count as usize - 1) * pitch + 3);
        Self { cell_size, wall_thickness, pitch, tile_counts }
    }
}
