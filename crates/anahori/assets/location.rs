//! The location of one asset within an [`AssetResolver`].

use std::path::{Path, PathBuf};

use super::resolver::AssetResolver;
use crate::encoding::check_file_size;
use crate::error::Error;
use crate::file_system;
use crate::paths::normalize_path;

/// The path that an asset was loaded from, stored independently of the resolver. Equal values denote the same
/// asset.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum AssetSource {
    /// An absolute path on disk.
    File(PathBuf),
    /// A normalized path in a resolver that has no base directory.
    Virtual(String),
}

impl AssetSource {
    pub fn as_file_path(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }
}

/// A resolver and the path of one asset in it. The asset need not exist.
pub(crate) struct AssetLocation<'a> {
    resolver: &'a dyn AssetResolver,
    /// The path that is passed to the resolver.
    relative_path: String,
    /// `relative_path` joined to the resolver's base directory, if it has one. Error messages show this.
    path: PathBuf,
}

impl<'a> AssetLocation<'a> {
    /// Creates the location of `reference`, a path relative to the preset with `/` or `\` as separator.
    pub fn new(resolver: &'a dyn AssetResolver, reference: &str) -> Self {
        let reference = reference.replace('\\', "/");
        match resolver.base_directory() {
            // On disk, `..` after a symlink cannot be resolved lexically.
            Some(directory) => Self { resolver, path: directory.join(&reference), relative_path: reference },
            None => {
                let relative_path = normalize_path(&reference);
                Self { resolver, path: relative_path.clone().into(), relative_path }
            }
        }
    }

    /// Returns the location of `reference`, a path relative to the directory of this asset.
    pub fn resolve_reference(&self, reference: &str) -> Self {
        let is_absolute = reference.starts_with(['/', '\\']) || Path::new(reference).is_absolute();
        let directory = if is_absolute { "" } else { self.get_directory_prefix() };
        Self::new(self.resolver, &format!("{directory}{reference}"))
    }

    /// Returns `relative_path` up to and including its last `/`.
    fn get_directory_prefix(&self) -> &str {
        &self.relative_path[..self.relative_path.rfind('/').map_or(0, |index| index + 1)]
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_on_disk(&self) -> bool {
        self.resolver.base_directory().is_some()
    }

    /// Returns whether this asset is in the directory of `other` or a subdirectory of it. Paths are compared
    /// lexically.
    pub fn is_in_directory_of(&self, other: &Self) -> bool {
        let remainder = self.relative_path.strip_prefix(other.get_directory_prefix());
        remainder.is_some_and(|remainder| !remainder.starts_with("../"))
    }

    pub fn to_source(&self) -> AssetSource {
        if self.is_on_disk() {
            AssetSource::File(file_system::to_absolute_path(&self.path))
        } else {
            AssetSource::Virtual(self.relative_path.clone())
        }
    }

    /// Reads the asset through `resolver`. An asset larger than `MAX_FILE_BYTES` is an error.
    pub fn read_bytes(&self) -> Result<Vec<u8>, Error> {
        let result = self.resolver.read_asset(&self.relative_path);
        let bytes = result.map_err(|cause| Error::from_read(&self.path, cause))?;
        check_file_size(&bytes, &self.path)?;
        Ok(bytes)
    }
}
