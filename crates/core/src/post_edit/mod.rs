//! Post-edits (touch-ups): manual changes to a generated level.
//!
//! These passes run last, and change only the cells and objects that a post-edit affects. They use no RNG, so
//! one post-edit cannot affect a distant one. Regions, doors and markers keep their numbers.

mod area;
mod carving;
mod corridor_detection;
mod diagnostics;
mod doors;
mod editing;
mod lock_bypass;
mod lock_progression;
mod markers;
mod reconnect;
mod route;
mod selection_transform;
mod storey_update;

pub use area::{Area, AreaTransform};
pub(crate) use diagnostics::remove_stale_key_warnings;
pub(crate) use doors::{apply_door_edits, update_door_rooms};
pub(crate) use lock_bypass::check_locks;
pub(crate) use lock_progression::{LockMode, LockProgression};
pub(crate) use markers::{apply_marker_edits, remount_wall_markers};
pub(crate) use reconnect::reconnect_components;
pub(crate) use route::update_route;
pub(crate) use storey_update::apply_tile_edits;
