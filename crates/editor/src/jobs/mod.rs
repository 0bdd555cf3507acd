//! Background jobs: generation, meshing, playback, export and file I/O, all off the UI thread.
//!
//! A job that tracks the document receives the current state every frame through its `update` method, and
//! detects changes itself. This layer draws nothing, and depends on neither the renderer nor the UI toolkit.

mod autosave;
mod exporter;
mod file_io;
mod gallery;
mod map_data;
mod playback;
mod preset_previews;
mod preview_builder;
mod scene_data;
mod thumbnail;
mod worker;

pub use autosave::{Autosave, RecoverySession};
pub use exporter::Exporter;
pub use file_io::{FileJobs, FileOutcome};
pub use gallery::Gallery;
pub use map_data::MapData;
pub use playback::{PlaybackFrame, Player};
pub use preset_previews::{PresetPreview, PresetPreviewJob};
pub use preview_builder::{FromScene, PreviewBuilder, PreviewOptions};
pub use scene_data::Scene;
pub use thumbnail::Thumbnail;
pub use worker::Waker;
