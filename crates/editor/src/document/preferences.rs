//! User preferences, persisted by eframe. The `serde` names are the stored keys.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

const MAX_RECENT_FILES: usize = 24;

/// The visible views: the 2D map, the 3D scene or both.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ViewLayout {
    #[serde(rename = "Plan")]
    Map,
    #[default]
    Both,
    Scene,
}

/// The data by which the map view colors floor tiles.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Overlay {
    #[default]
    None,
    Distance,
    #[serde(rename = "Pieces")]
    Components,
    DeadEnds,
    Rooms,
}

/// The visibility flags of the map view and the 3D view.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct DisplayOptions {
    pub route: bool,
    pub markers: bool,
    pub paint: bool,
    pub legend: bool,
    pub textures: bool,
    pub shadows: bool,
    pub wireframe: bool,
    /// Whether a 1.8 m human figure is drawn at the level's start position, as a size reference.
    #[serde(rename = "figure")]
    pub scale_figure: bool,
    /// Whether the map view blends in the storey below the displayed one, at low opacity.
    #[serde(rename = "ghost")]
    pub storey_below: bool,
    /// Whether the 3D view separates all storeys vertically, instead of hiding those above the current one.
    #[serde(rename = "storeys_apart")]
    pub exploded_view: bool,
}

impl Default for DisplayOptions {
    fn default() -> Self {
        Self {
            route: true,
            markers: true,
            paint: true,
            legend: true,
            textures: true,
            shadows: true,
            wireframe: false,
            scale_figure: true,
            storey_below: true,
            exploded_view: false,
        }
    }
}

/// The settings persisted between runs. Window and panel sizes are persisted by the UI toolkit.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    #[serde(rename = "views")]
    pub view_layout: ViewLayout,
    pub overlay: Overlay,
    #[serde(rename = "show")]
    pub display_options: DisplayOptions,
    #[serde(rename = "gallery")]
    pub is_gallery_open: bool,
    /// Whether paths are entered in a text prompt, for systems with no native file dialog.
    #[serde(rename = "type_paths")]
    pub uses_path_prompt: bool,
    /// The built-in preset name or file path to reopen at launch.
    #[serde(rename = "last")]
    pub last_source: Option<PathBuf>,
    /// The absolute paths of recently opened or saved files, newest first.
    #[serde(rename = "recent")]
    pub recent_files: Vec<PathBuf>,
    /// The directory of the last chosen file, where the next file dialog starts.
    #[serde(rename = "folder")]
    pub last_directory: Option<PathBuf>,
}

impl Preferences {
    /// Stores `path` as the last source. An absolute `path` also becomes the newest recent file.
    pub fn record_source(&mut self, path: &Path) {
        self.last_source = Some(path.to_owned());
        if path.is_absolute() {
            self.recent_files.retain(|recent_path| recent_path != path);
            self.recent_files.insert(0, path.to_owned());
            self.recent_files.truncate(MAX_RECENT_FILES);
            self.last_directory = path.parent().map(Path::to_owned);
        }
    }
}
