//! The egui panels, dialogs and views.
//!
//! Each one receives only the state that it displays. It may edit the preset directly, and returns a
//! [`Request`] for any effect on the rest of the application. This layer never imports `app`.

mod dialogs;
mod gestures;
mod map_view;
mod panels;
mod request;
mod scene_view;
mod text_format;
mod theme;
mod widgets;

pub use dialogs::{Dialog, DialogContext, DialogManager, ManualViewer, PresetPicker};
pub use map_view::{MapView, MapViewState, show_legend};
pub use panels::{
    BuildStats, Inspector, JobStatus, show_diagnostics, show_gallery, show_menu_bar, show_playback_bar,
    show_scene_toolbar, show_status_bar, show_storey_selector, show_tool_options, show_tool_palette,
};
pub use request::Request;
pub use scene_view::SceneView;
pub use theme::{apply_theme, create_window_icon};
