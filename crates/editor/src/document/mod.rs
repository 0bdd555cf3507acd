//! The edited preset, its undo history and save state, and the user's preferences.
//!
//! The preset is the whole document: the history holds presets, never a level or a mesh. This layer imports no
//! other layer, starts no threads and does not depend on the UI toolkit.

mod file_action;
mod history;
mod linked_settings;
mod notifications;
mod preferences;

use std::path::{Path, PathBuf};

use anahori::{Error, Format, Preset};

pub use file_action::{FileAction, PendingAction};
use history::History;
pub use linked_settings::{assign_parameter, reset_texture_tint};
pub use notifications::{Notification, Notifications};
pub use preferences::{DisplayOptions, Overlay, Preferences, ViewLayout};

/// The preset being edited, with its undo history and save state.
pub struct Document {
    pub preset: Preset,
    pub history: History,
    /// The built-in preset name, or the path that the document was opened from or last saved to.
    source: PathBuf,
    /// The preset as last opened or saved. `None` after a recovery, so that the document counts as modified.
    saved_preset: Option<Preset>,
    /// The bytes of `source` when it was last read or written. `None` unless it is a readable preset file.
    file_contents: Option<Vec<u8>>,
}

impl Document {
    /// Creates an unmodified document from `preset`, without reading `source`.
    pub fn new(preset: Preset, source: PathBuf) -> Self {
        Self {
            history: History::new(&preset),
            saved_preset: Some(preset.clone()),
            preset,
            source,
            file_contents: None,
        }
    }

    /// Opens `source`, which is a file path or the name of a built-in preset.
    pub fn open(source: &Path) -> Result<Self, Error> {
        let is_file = source.extension().is_some();
        let path = dunce::canonicalize(source).ok().filter(|_| is_file).unwrap_or_else(|| source.to_owned());
        // Read the bytes before the preset, so that an external write between the two reads counts as a change.
        let file_contents = is_preset_file(&path).then(|| std::fs::read(&path).ok()).flatten();
        Ok(Self { file_contents, ..Self::new(Preset::open(source)?, path) })
    }

    /// Creates a modified document from an autosaved `preset`. The current contents of `source` are treated
    /// as unknown.
    pub fn from_recovered(preset: Preset, source: PathBuf) -> Self {
        Self { saved_preset: None, ..Self::new(preset, source) }
    }

    pub fn source(&self) -> &Path {
        &self.source
    }

    /// Returns the path that Save writes, or `None` unless the source is a `.toml` file. An imported `.glb`
    /// or map is never overwritten.
    pub fn get_save_path(&self) -> Option<&Path> {
        is_preset_file(&self.source).then_some(&self.source)
    }

    /// Returns the file stem of the source, or the built-in preset's name.
    pub fn get_display_name(&self) -> String {
        self.source.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn is_modified(&self) -> bool {
        self.saved_preset.as_ref() != Some(&self.preset)
    }

    /// Returns a closure to run on a worker thread. The closure returns whether another program has modified
    /// the preset file since it was opened or saved.
    pub fn create_external_change_check(&self) -> impl FnOnce() -> bool + Send + use<> {
        let (path, known_contents) = (self.get_save_path().map(Path::to_owned), self.file_contents.clone());
        move || {
            path.and_then(|path| std::fs::read(path).ok())
                .is_some_and(|current_contents| known_contents != Some(current_contents))
        }
    }

    /// Records a completed save. If the document was edited after the save began, it remains modified.
    pub fn mark_saved(&mut self, SavedPreset { preset, path, contents }: SavedPreset) {
        (self.source, self.saved_preset, self.file_contents) = (path, Some(preset), contents);
    }
}

fn is_preset_file(path: &Path) -> bool {
    matches!(Format::from_path(path), Ok(Format::Toml))
}

/// A preset that has been written to `path`.
pub struct SavedPreset {
    preset: Preset,
    path: PathBuf,
    /// The bytes read back from `path`, or `None` if the read failed.
    contents: Option<Vec<u8>>,
}

impl SavedPreset {
    /// Saves `preset` to `path` and reads the file back, for detecting later external changes.
    pub fn write_file(preset: Preset, path: &Path) -> Result<Self, Error> {
        preset.save(path)?;
        Ok(Self {
            preset,
            path: dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned()),
            contents: std::fs::read(path).ok(),
        })
    }
}
