//! Bounding boxes, tile coordinates, yaw angles and color conversion.
//!
//! This is the lowest layer: its functions are pure, and it imports no other module of the crate.

mod aabb;
pub mod srgb;
mod tile;
mod yaw;

pub use aabb::Aabb;
pub use srgb::{from_linear, to_linear};
pub(crate) use tile::{
    AXIS_STEPS, is_tile_between, iter_neighborhood, iter_tiles_between, to_tile_offset, to_tile_pos,
    to_tile_vector,
};
pub use yaw::YawDegrees;
