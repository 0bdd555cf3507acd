//! The record of where a preset's assets were loaded from.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::assets::location::AssetSource;

/// The source paths and load errors of a preset's assets. `PartialEq` always returns `true`, because these
/// fields do not affect the level.
#[derive(Debug, Clone, Default)]
pub(super) struct AssetSources {
    /// The source path of each texture, model and kit, keyed by asset name.
    pub by_name: BTreeMap<String, AssetSource>,
    /// The error message of each model or kit that failed to load, keyed by asset name.
    pub load_errors: BTreeMap<String, String>,
    /// The buffers and images on disk that models referenced.
    pub model_side_files: BTreeSet<PathBuf>,
    /// The file that `shape.image` was read from. `None` if it was not read from disk.
    pub shape_file: Option<PathBuf>,
}

impl AssetSources {
    /// Iterates over the paths of all assets on disk.
    pub fn iter_files(&self) -> impl Iterator<Item = &Path> {
        let other_files = self.model_side_files.iter().chain(&self.shape_file).map(PathBuf::as_path);
        self.by_name.values().filter_map(AssetSource::as_file_path).chain(other_files)
    }
}

impl PartialEq for AssetSources {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
