//! The Anahori editor. This library serves its binary, tests and benchmarks, and is not a public API.
//!
//! Each panel receives the state that it displays. It edits the [`Document`]'s preset directly and returns a
//! request for any other effect. After each frame, [`App`] executes the requests and passes the changes to
//! the background jobs. The map view and the 3D view draw the latest results.
//!
//! Each layer imports only the layers before it:
//!
//! 1. `document`: the preset, its undo history and the preferences.
//! 2. `jobs`: work that runs off the UI thread.
//! 3. `commands`: the menu commands and their shortcuts.
//! 4. `render`: the wgpu renderer and the character controller.
//! 5. `ui`: the egui panels, dialogs and views.
//! 6. `app`: the state that connects them, and the per-frame update.

mod app;
mod commands;
mod document;
mod jobs;
mod render;
mod ui;

pub use app::{App, LaunchOptions};
pub use commands::Command;
pub use document::Document;
pub use ui::create_window_icon;
