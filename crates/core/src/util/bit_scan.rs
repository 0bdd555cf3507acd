//! Finds the indices of the nonzero flags in a sparse array, without a branch per element.
//!
//! The caller writes one flag byte per element in a branchless loop, which the compiler vectorises. This
//! module packs the bytes into bit masks and scans them.

/// Multiplying by this constant packs the lowest bits of eight bytes into the highest byte.
const PACK_MULTIPLIER: u64 = 0x0102_0408_1020_4080;

/// Returns a zeroed flag buffer of `length` bytes, rounded up to a multiple of 8.
pub fn create_flag_buffer(length: usize) -> Vec<u8> {
    vec![0; length.next_multiple_of(8)]
}

/// Iterates over the indices of the bytes of `flags` that are 1. `flags` must come from `create_flag_buffer`,
/// and its other bytes must be 0.
#[inline]
pub fn iter_set_indices(flags: &[u8]) -> impl Iterator<Item = usize> {
    flags.chunks(64).enumerate().flat_map(|(block_index, flags)| {
        let pack_bits = |&bytes: &[u8; 8]| u64::from_le_bytes(bytes).wrapping_mul(PACK_MULTIPLIER) >> 56;
        let mut bits =
            flags.as_chunks().0.iter().map(pack_bits).rev().fold(0, |bits, packed| bits << 8 | packed);
        std::iter::from_fn(move || {
            let lowest_bit = (bits != 0).then_some(bits.trailing_zeros() as usize)?;
            bits &= bits - 1;
            Some(64 * block_index + lowest_bit)
        })
    })
}
