//! The output of generation: [`Level`] and the data that it contains.
//!
//! This module depends on no generation pass. It lazily computes a storey's regions and the level's
//! statistics from the `Level` alone, without an RNG.

mod distances;
mod door;
mod flight;
mod height_map;
mod marker;
mod output;
mod provenance;
mod regions;
mod stairwell;
mod statistics;
mod storey;
mod warning;

pub use door::Door;
pub use flight::Flight;
pub use height_map::{HeightMap, RoomHeights};
pub(crate) use height_map::{TileAttributes, compute_height_range};
pub use marker::{Marker, MarkerSource};
pub use output::Level;
pub use provenance::Provenance;
pub(crate) use regions::RegionLabels;
pub use regions::{Region, RegionId, RegionKind, Regions};
pub use stairwell::Stairwell;
pub(crate) use stairwell::stack_grids;
pub use statistics::{Measure, Measures};
pub use storey::Storey;
pub use warning::{EditSource, RoleHeightSetting, Warning};
