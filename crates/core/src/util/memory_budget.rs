//! Rejects work that would not fit in memory, because a failed allocation aborts the process.

use super::error::Error;

/// `check_allocation` accepts a byte count below this value without a trial allocation.
const MIN_CHECKED_BYTES: u64 = 32 << 20;
/// The additional memory per cell that region detection needs.
pub const ROOM_BYTES_PER_CELL: u64 = 24;

/// Checks that `bytes` can be allocated, by reserving and releasing them without writing to them.
pub fn check_allocation(bytes: u64) -> Result<(), Error> {
    let can_allocate = |bytes| {
        let mut buffer = Vec::<u8>::new();
        let is_reserved = buffer.try_reserve_exact(bytes).is_ok();
        // Prevents the optimizer from removing the unused allocation and assuming that it succeeds.
        std::hint::black_box(buffer);
        is_reserved
    };
    if bytes < MIN_CHECKED_BYTES || usize::try_from(bytes).is_ok_and(can_allocate) {
        return Ok(());
    }
    let megabytes = bytes / 1_000_000;
    let message = format!(
        "this may take {megabytes} MB of memory, which cannot be allocated: lower grid.width and grid.height"
    );
    Err(Error::setting("grid", message))
}
