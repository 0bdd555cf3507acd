use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng as _, SeedableRng};

/// A seeded random number generator (xoshiro256++) whose output is stable across releases.
///
/// `rand` may change its range sampling and shuffling, so every method here derives its result from raw bits.
pub struct Rng(Xoshiro256PlusPlus);

impl Rng {
    /// Creates the stream for `seed` and `label`. Streams with different labels are independent.
    ///
    /// Generation and meshing take their labels from [`RngStream`](crate::RngStream).
    pub fn new(seed: u32, label: &str) -> Self {
        // FNV-1a, because the standard library's hashers may change between releases.
        let key = (seed.to_le_bytes().into_iter().chain(label.bytes()))
            .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
                (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
            });
        Self(Xoshiro256PlusPlus::seed_from_u64(key))
    }

    /// Returns a child stream seeded from this one, so that its draws do not affect this stream.
    pub(crate) fn fork(&mut self) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(self.next_u64()))
    }

    /// Returns the next 64 random bits.
    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Returns a uniform integer in `0..limit`.
    #[inline]
    pub(crate) fn next_below(&mut self, limit: usize) -> usize {
        ((u128::from(self.next_u64()) * limit as u128) >> 64) as usize
    }

    /// Returns a uniform integer in `min..=max`.
    pub(crate) fn next_in_range(&mut self, min: usize, max: usize) -> usize {
        min + self.next_below(max - min + 1)
    }

    /// Returns a uniform number in `0.0..1.0`.
    #[inline]
    pub fn next_f64(&mut self) -> f64 {
        (self.next_u64() >> 11) as i64 as f64 / (1_u64 << 53) as f64
    }

    /// Returns `true` with the given `probability`.
    #[inline]
    pub(crate) fn next_bool(&mut self, probability: f64) -> bool {
        self.next_f64() < probability
    }

    /// Swap-removes and returns a random element of `items`, or `None` if it is empty.
    #[inline]
    pub(crate) fn remove_random<T>(&mut self, items: &mut Vec<T>) -> Option<T> {
        (!items.is_empty()).then(|| items.swap_remove(self.next_below(items.len())))
    }
}
