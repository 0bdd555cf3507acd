//! Partitions a storey's floor into regions: rooms, chambers, passages and stairwells.

mod chambers;
mod labels;
mod region;
mod region_map;
mod topology;
mod update;

pub(crate) use labels::RegionLabels;
pub use region::{Region, RegionId, RegionKind};
pub use region_map::Regions;
