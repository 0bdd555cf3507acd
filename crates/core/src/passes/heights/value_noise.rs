//! 2D value noise for the `height.rolling` setting.

use crate::util::RngStream;

/// Value noise: random values on a square lattice, interpolated with smoothstep.
pub(super) struct ValueNoise {
    salt: u64,
    /// The lattice spacing, in meters.
    spacing: f64,
}

impl ValueNoise {
    pub fn new(seed: u32, spacing: f64) -> Self {
        Self { salt: RngStream::TerrainNoise.create_rng(seed).next_u64(), spacing }
    }

    /// Returns the noise value in `-1.0..=1.0` at `[x, y]` meters. It does not depend on the grid size, so
    /// resizing the grid preserves the terrain.
    pub fn sample(&self, [x, y]: [f64; 2]) -> f64 {
        // Rotate by about 37 degrees, so that the lattice is not aligned with the walls.
        let rotated = [0.8 * x + 0.6 * y, 0.8 * y - 0.6 * x].map(|coordinate| coordinate / self.spacing);
        let [column, row] = rotated.map(|coordinate| coordinate.floor() as i64);
        let [tx, ty] =
            rotated.map(|coordinate| coordinate - coordinate.floor()).map(|t| t * t * (3.0 - 2.0 * t));
        let lerp = |from: f64, to: f64, t: f64| from + (to - from) * t;
        let interpolate_row = |row: i64| {
            lerp(self.hash_lattice_point(column, row), self.hash_lattice_point(column + 1, row), tx)
        };
        lerp(interpolate_row(row), interpolate_row(row + 1), ty)
    }

    /// Returns the value at a lattice point, hashed with the SplitMix64 mixing steps and constants.
    fn hash_lattice_point(&self, column: i64, row: i64) -> f64 {
        let mut bits = self.salt ^ (column as u64) << 32 ^ u64::from(row as u32);
        bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        f64::from((bits >> 32) as i32) / f64::from(i32::MAX)
    }
}
