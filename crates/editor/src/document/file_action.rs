//! The actions that take a file path, with their file dialog settings.

use std::path::PathBuf;

use anahori::Format;
use anahori::config::Table;

/// An action that runs after unsaved changes have been saved or discarded.
#[derive(Debug, Clone, PartialEq)]
pub enum PendingAction {
    ShowOpenDialog,
    Open(PathBuf),
    Quit,
}

/// An operation for which the user chooses a file path.
#[derive(Debug, Clone, PartialEq)]
pub enum FileAction {
    Open,
    /// Saves the preset, then runs the pending action, if any.
    SaveAs(Option<PendingAction>),
    Export(Format),
    LiveExport(Format),
    WriteBlenderAddon,
    /// Loads an image into a shape or texture parameter, identified by its table and its index in that table.
    LoadImage(Table, usize),
    /// Loads a model into the parameter at `index` of `table`.
    LoadModel {
        table: Table,
        index: usize,
        /// Whether the model is appended to the parameter's list. Otherwise it replaces the list.
        should_append: bool,
    },
    LoadKit,
    SaveKit,
}

impl FileAction {
    pub fn get_dialog_title(&self) -> &'static str {
        match self {
            Self::Open => "Open a level",
            Self::SaveAs(_) => "Save the preset",
            Self::Export(_) => "Export the level",
            Self::LiveExport(_) => "Choose the file to keep up to date",
            Self::WriteBlenderAddon => "Write the Blender add-on",
            Self::LoadImage(..) => "Choose a picture",
            Self::LoadModel { .. } => "Choose a model",
            Self::LoadKit => "Choose a kit",
            Self::SaveKit => "Save the prop rules as a kit",
        }
    }

    pub fn is_write(&self) -> bool {
        !matches!(self, Self::Open | Self::LoadImage(..) | Self::LoadModel { .. } | Self::LoadKit)
    }

    /// Returns the label and extensions of each file dialog filter. The first extension of the first filter
    /// is the default.
    pub fn list_filters(&self) -> Vec<(String, Vec<&'static str>)> {
        let create_filter = |format: &Format| {
            (format!("{} (.{})", format.description(), format.extension()), vec![format.extension()])
        };
        match self {
            Self::Open => vec![(
                "Presets, exported levels and plans".into(),
                vec!["toml", "glb", "txt", "png", "TOML", "GLB", "TXT", "PNG"],
            )],
            Self::SaveAs(_) => vec![create_filter(&Format::Toml)],
            Self::Export(format) | Self::LiveExport(format) => vec![create_filter(format)],
            Self::WriteBlenderAddon => vec![("Blender extension (.zip)".into(), vec!["zip"])],
            Self::LoadKit | Self::SaveKit => vec![("Kits (.toml)".into(), vec!["toml"])],
            Self::LoadModel { .. } => vec![("glTF models".into(), vec!["glb", "gltf", "GLB", "GLTF"])],
            Self::LoadImage(..) => {
                vec![("PNG and JPEG pictures".into(), vec!["png", "jpg", "jpeg", "PNG", "JPG", "JPEG"])]
            }
        }
    }

    /// Returns the file name that a save dialog proposes for `level_name`, or `None` if the action only
    /// reads.
    pub fn suggest_file_name(&self, level_name: &str) -> Option<String> {
        let stem = match self {
            Self::WriteBlenderAddon => "anahori-blender",
            Self::SaveKit => "kit",
            _ => level_name,
        };
        self.is_write().then(|| format!("{stem}.{}", self.get_default_extension()))
    }

    fn get_default_extension(&self) -> &'static str {
        self.list_filters()[0].1[0]
    }

    /// Appends the default extension to `path` if the action writes a file and `path` has no valid extension.
    pub fn ensure_extension(&self, mut path: PathBuf) -> PathBuf {
        let has_valid_extension = match self {
            // An extension that the user typed takes precedence over the selected format.
            Self::Export(_) | Self::LiveExport(_) => {
                Format::from_path(&path).is_ok_and(|format| format != Format::Toml)
            }
            _ => path
                .extension()
                .is_some_and(|extension| extension.eq_ignore_ascii_case(self.get_default_extension())),
        };
        if self.is_write() && !has_valid_extension {
            path.add_extension(self.get_default_extension());
        }
        path
    }
}
