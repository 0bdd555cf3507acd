//! The interface through which a preset reads its assets, and the standard implementations.

use std::borrow::Borrow;
use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, Hash};
use std::io;
use std::path::{Path, PathBuf};

use crate::file_system;

/// Supplies the files that a preset references: textures, shape masks, models (with their external buffers
/// and images), and kits.
///
/// It is implemented for [`DirectoryResolver`], for [`NoAssets`], for a `HashMap` or a `BTreeMap` from
/// path to bytes, and for closures with the signature of [`Self::read_asset`].
pub trait AssetResolver {
    /// Returns the contents of the asset at `path`.
    ///
    /// `path` is relative to the preset, even for an asset that a kit or a model references, and its
    /// separator is `/`. Unless [`Self::base_directory`] is `Some`, it is normalized: `./kits/../a.png`
    /// is passed as `a.png`. It starts with `../` or `/` if the preset references a file outside its
    /// own directory.
    fn read_asset(&self, path: &str) -> io::Result<Vec<u8>>;

    /// Returns the directory on disk that contains the assets. The default is `None`, in which case opening a
    /// preset never accesses the file system.
    ///
    /// With `Some`, the preset records each asset's path, so that saving references the file instead of
    /// copying it, and exporting refuses to overwrite it.
    fn base_directory(&self) -> Option<&Path> {
        None
    }
}

/// Reads assets from the file system, as [`Preset::open`](crate::Preset::open) does.
///
/// It is not a sandbox: a preset can reference an absolute path or a parent directory.
#[derive(Debug, Clone)]
pub struct DirectoryResolver {
    directory: PathBuf,
}

/// The resolver for paths relative to the current directory.
pub(crate) static CURRENT_DIRECTORY_RESOLVER: DirectoryResolver =
    DirectoryResolver { directory: PathBuf::new() };

impl DirectoryResolver {
    /// Creates a resolver for paths relative to `directory`.
    pub fn new(directory: impl Into<PathBuf>) -> Self {
        Self { directory: directory.into() }
    }
}

impl AssetResolver for DirectoryResolver {
    fn read_asset(&self, path: &str) -> io::Result<Vec<u8>> {
        file_system::read_file_truncated(&self.directory.join(path))
    }

    fn base_directory(&self) -> Option<&Path> {
        Some(&self.directory)
    }
}

/// A resolver that has no assets, for an exported `.glb`, a map, or a preset that references no file.
#[derive(Debug, Clone, Copy)]
pub struct NoAssets;

impl AssetResolver for NoAssets {
    fn read_asset(&self, _: &str) -> io::Result<Vec<u8>> {
        Err(create_not_found_error())
    }
}

impl<F: Fn(&str) -> io::Result<Vec<u8>>> AssetResolver for F {
    fn read_asset(&self, path: &str) -> io::Result<Vec<u8>> {
        self(path)
    }
}

impl<K: Borrow<str> + Hash + Eq, V: AsRef<[u8]>, S: BuildHasher> AssetResolver for HashMap<K, V, S> {
    fn read_asset(&self, path: &str) -> io::Result<Vec<u8>> {
        self.get(path).map(|bytes| bytes.as_ref().to_vec()).ok_or_else(create_not_found_error)
    }
}

impl<K: Borrow<str> + Ord, V: AsRef<[u8]>> AssetResolver for BTreeMap<K, V> {
    fn read_asset(&self, path: &str) -> io::Result<Vec<u8>> {
        self.get(path).map(|bytes| bytes.as_ref().to_vec()).ok_or_else(create_not_found_error)
    }
}

fn create_not_found_error() -> io::Error {
    io::Error::new(io::ErrorKind::NotFound, "the asset resolver has no such path")
}
