use super::lattice::{DirectionMask, to_direction_mask};
use crate::geometry::Direction;
use crate::util::Rng;

/// The number of buckets per row of the lookup table. It is divisible by 1, 2, 3 and 4, so that directions
/// are exactly equiprobable when `bias` is 0.
const BUCKET_COUNT: usize = 48;

/// Samples a direction from a mask with one table lookup, with a bias toward one axis.
pub(super) struct DirectionSampler {
    table: [[Direction; BUCKET_COUNT]; 16],
    /// The probability of the horizontal axis when both axes are available.
    pub horizontal_probability: f64,
    /// `horizontal_probability` scaled to the range of `u32`.
    horizontal_threshold: u32,
}

impl DirectionSampler {
    pub fn new(bias: f64) -> Self {
        let horizontal_probability = (1.0 + bias) / 2.0;
        let mut table = [[Direction::East; BUCKET_COUNT]; 16];
        for (directions, row) in (0..).zip(&mut table).skip(1) {
            let weights = Direction::ALL.map(|direction| {
                f64::from(directions & to_direction_mask(direction) != 0)
                    * [horizontal_probability, 1.0 - horizontal_probability][direction.axis()]
            });
            let (total_weight, mut cumulative_weight, mut start) = (weights.iter().sum::<f64>(), 0.0, 0);
            for (direction, weight) in Direction::ALL.into_iter().zip(weights) {
                cumulative_weight += weight;
                let end = (cumulative_weight / total_weight * BUCKET_COUNT as f64 + 0.5) as usize;
                row[start..end].fill(direction);
                start = end;
            }
        }
        Self {
            table,
            horizontal_probability,
            horizontal_threshold: (horizontal_probability * f64::from(u32::MAX)) as u32,
        }
    }

    /// Returns an axis (`true` for horizontal) and an index in `0..limit`, both from one RNG draw.
    #[inline]
    pub fn sample_axis_and_index(&self, limit: usize, rng: &mut Rng) -> (bool, usize) {
        let bits = rng.next_u64();
        ((bits as u32) < self.horizontal_threshold, (((bits >> 32) * limit as u64) >> 32) as usize)
    }

    /// Returns a random member of `directions`, which must not be empty.
    #[inline]
    pub fn sample_direction(&self, directions: DirectionMask, rng: &mut Rng) -> Direction {
        self.lookup_direction(directions, Self::sample_bucket(rng))
    }

    /// Returns a random index in `0..BUCKET_COUNT` for `lookup_direction`, so that a hot loop can sample it
    /// one iteration ahead.
    #[inline]
    pub fn sample_bucket(rng: &mut Rng) -> usize {
        rng.next_below(BUCKET_COUNT)
    }

    #[inline]
    pub fn lookup_direction(&self, directions: DirectionMask, bucket: usize) -> Direction {
        self.table[usize::from(directions & 15)][bucket]
    }
}
