//! The panels and toolbars that surround the map view and the 3D view.

mod diagnostics;
mod gallery;
mod inspector;
mod menu_bar;
mod playback_bar;
mod selection_controls;
mod status_bar;
mod storey_selector;
mod toolbars;

pub use diagnostics::show_diagnostics;
pub use gallery::show_gallery;
pub use inspector::Inspector;
pub use menu_bar::show_menu_bar;
pub use playback_bar::show_playback_bar;
pub use status_bar::{BuildStats, JobStatus, show_status_bar};
pub use storey_selector::show_storey_selector;
pub use toolbars::{show_scene_toolbar, show_tool_options, show_tool_palette};
