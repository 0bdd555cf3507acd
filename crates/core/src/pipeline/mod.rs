//! Runs generation: implements [`Layout::generate`](crate::Layout::generate) and its variants.
//!
//! `stages` is the only file that orders the steps, passes and post-edits. The result depends only on the
//! layout and the mesh limits, and not on whether an observer is present.

mod locked_areas;
mod partial_level;
mod playback;
mod stages;
mod storeys;

pub use playback::Stage;
