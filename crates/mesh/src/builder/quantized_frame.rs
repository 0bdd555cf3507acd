use anahori_core::{Error, GridMetrics, TilePos};
use glam::{DVec2, IVec2, Vec2};

use crate::math::to_tile_vector;
use crate::settings::Origin;

/// A world X and Z, in integer quanta (multiples of the `QuantizedFrame` lattice spacing).
///
/// Every point is exact as an `f32`, so the exported geometry equals the integer triangulation.
pub(crate) type QuantizedPoint = IVec2;

/// Converts between tiles, map positions, [`QuantizedPoint`]s and world coordinates.
///
/// A map position is in meters from the grid's top left corner.
pub(crate) struct QuantizedFrame {
    pub metrics: GridMetrics,
    /// The offset from the grid's center to its top left corner, in meters.
    top_left: DVec2,
    /// The grid's center. It is a lattice point, so changing the origin is an exact translation.
    grid_center: QuantizedPoint,
    /// The lattice spacing in meters, a power of two.
    quantum: f32,
    /// For each axis, the minimum quantized coordinate of each tile, followed by the end of the last tile.
    tile_edges: [Vec<i32>; 2],
}

impl QuantizedFrame {
    /// The smallest quantum, about 0.1 mm. Importers that weld vertices would merge closer points.
    const MIN_QUANTUM: f64 = 1.0 / 8192.0;

    pub fn new(metrics: GridMetrics, origin: Origin) -> Result<Self, Error> {
        let max_corner = DVec2::from(origin.get_top_left(&metrics)) + DVec2::from(metrics.size());
        let max_coordinate = max_corner.max_element() + metrics.tile_spacing();
        let mut quantum = Self::MIN_QUANTUM;
        while max_coordinate / quantum >= f64::from(1 << 24) {
            quantum *= 2.0;
        }
        if metrics.cell_size.min(metrics.wall_thickness) < 128.0 * quantum {
            let key = if metrics.wall_thickness < metrics.cell_size {
                "grid.wall_thickness"
            } else {
                "grid.corridor_width"
            };
            let message = format!(
                "is too fine for 32-bit coordinates on a level this large: use at least {:.2} m, or fewer cells",
                128.0 * quantum + 0.005
            );
            return Err(Error::setting(key, message));
        }
        let top_left = DVec2::from(Origin::Center.get_top_left(&metrics));
        let grid_center =
            ((DVec2::from(origin.get_top_left(&metrics)) - top_left) / quantum).round().as_ivec2();
        let mut frame =
            Self { metrics, top_left, grid_center, quantum: quantum as f32, tile_edges: Default::default() };
        frame.tile_edges = [0, 1].map(|axis| {
            (0..=metrics.tile_counts[axis] as i32)
                .map(|tile| frame.quantize_position(DVec2::splat(metrics.get_tile_min(tile)))[axis])
                .collect()
        });
        Ok(frame)
    }

    /// Returns the lattice point nearest to `map_position`.
    #[inline]
    pub fn quantize_position(&self, map_position: DVec2) -> QuantizedPoint {
        let quanta = (map_position + self.top_left) / f64::from(self.quantum);
        // Avoid `round`, which calls into `libm`, because many inner loops use this function.
        (quanta + DVec2::splat(0.5).copysign(quanta)).as_ivec2() + self.grid_center
    }

    /// Returns the minimum corner of the tile at column `x` and row `y`.
    #[inline]
    pub fn get_tile_corner(&self, [x, y]: [usize; 2]) -> QuantizedPoint {
        QuantizedPoint::new(self.tile_edges[0][x], self.tile_edges[1][y])
    }

    /// Returns the minimum and maximum corners of the tiles in `min..=max`.
    #[inline]
    pub fn get_tile_bounds(&self, [min, max]: [[usize; 2]; 2]) -> [QuantizedPoint; 2] {
        [self.get_tile_corner(min), self.get_tile_corner(max.map(|coordinate| coordinate + 1))]
    }

    /// Returns the minimum and maximum world X and Z of the tiles between `corner_tiles`, inclusive.
    #[inline]
    pub fn get_world_bounds(&self, corner_tiles: [TilePos; 2]) -> [Vec2; 2] {
        self.get_tile_bounds(corner_tiles.map(Into::into)).map(|corner| self.point_to_world(corner))
    }

    /// Returns the minimum quantized coordinate of the tile with index `tile` on `axis`.
    #[inline]
    pub fn get_tile_edge(&self, axis: usize, tile: usize) -> i32 {
        self.tile_edges[axis][tile]
    }

    /// Returns the map position of the center of `tile`.
    #[inline]
    pub fn get_tile_center(&self, tile: IVec2) -> DVec2 {
        DVec2::new(self.metrics.get_tile_center(tile.x), self.metrics.get_tile_center(tile.y))
    }

    /// Returns the tile that contains `map_position`.
    #[inline]
    pub fn map_to_tile(&self, map_position: DVec2) -> IVec2 {
        IVec2::new(
            self.metrics.position_to_tile(map_position.x),
            self.metrics.position_to_tile(map_position.y),
        )
    }

    /// Returns the grid's bottom right tile.
    pub fn get_max_tile(&self) -> IVec2 {
        to_tile_vector(self.metrics.tile_counts) - 1
    }

    /// Returns the world X and Z of `point`.
    #[inline]
    pub fn point_to_world(&self, point: QuantizedPoint) -> Vec2 {
        point.as_vec2() * self.quantum
    }

    /// Returns the world X and Z of the lattice point nearest to `map_position`.
    #[inline]
    pub fn snap_to_world(&self, map_position: DVec2) -> Vec2 {
        self.point_to_world(self.quantize_position(map_position))
    }

    /// Returns the map position of `point`.
    #[inline]
    pub fn point_to_map(&self, point: QuantizedPoint) -> DVec2 {
        self.world_to_map(self.point_to_world(point))
    }

    /// Returns the map position of `world_xz`.
    #[inline]
    pub fn world_to_map(&self, world_xz: Vec2) -> DVec2 {
        world_xz.as_dvec2() - self.get_world_center().as_dvec2() - self.top_left
    }

    /// Returns the world X and Z of the grid's center.
    #[inline]
    pub fn get_world_center(&self) -> Vec2 {
        self.point_to_world(self.grid_center)
    }

    /// Converts a length from `quanta` to meters.
    pub fn quanta_to_meters(&self, quanta: i32) -> f32 {
        quanta as f32 * self.quantum
    }

    /// Converts a length from `meters` to quanta.
    pub fn meters_to_quanta(&self, meters: f64) -> f32 {
        meters as f32 / self.quantum
    }
}
