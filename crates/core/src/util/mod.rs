//! General-purpose building blocks: the RNG, progress and errors, graph algorithms and name matching.
//!
//! Nothing here depends on grids or settings. Every random value is derived from raw bits, so that a seed gives
//! the same result on every platform and in every release.

mod bfs;
#[doc(hidden)]
pub mod bit_scan;
mod error;
#[doc(hidden)]
pub mod memory_budget;
mod name_matching;
mod progress;
mod retain;
mod rng;
mod rng_stream;
mod union_find;

pub(crate) use bfs::{run_bfs, run_cancellable_bfs};
pub use bit_scan::{create_flag_buffer, iter_set_indices};
pub use error::Error;
pub use memory_budget::{ROOM_BYTES_PER_CELL, check_allocation};
pub use name_matching::{find_most_similar, fold_name, is_same_name, normalize_ascii};
pub use progress::{Cancelled, Progress};
pub(crate) use retain::retain_if_any;
pub use rng::Rng;
pub use rng_stream::{RngStream, StreamLocation};
pub use union_find::DisjointSets;
