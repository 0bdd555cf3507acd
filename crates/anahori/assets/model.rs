//! Imports glTF models with their side files (external buffers and images).
//!
//! A model is untrusted input, and the files that it references are copied into exports. It may therefore
//! reference only buffers and images in its own directory or a subdirectory.

use std::cell::RefCell;
use std::path::PathBuf;

use anahori_mesh::formats::gltf::AssetFiles;
use anahori_mesh::scene::{Asset, Image};
use base64::Engine;

use super::location::AssetLocation;
use super::texture::{import_embedded_texture, import_model_texture};
use crate::error::Error;
use crate::file_system::{self, canonicalize_path};
use crate::paths::{get_directory, get_extension, get_file_name};

pub(crate) struct ImportedModel {
    pub asset: Asset,
    /// The canonical paths of the external buffers and images that were read from disk.
    pub side_files: Vec<PathBuf>,
}

/// Reads the `.glb` or `.gltf` at `location`.
pub(crate) fn import_model(location: &AssetLocation) -> Result<ImportedModel, Error> {
    let path = location.path();
    if !matches!(get_extension(path).as_str(), "glb" | "gltf") {
        let message = "expected a .glb or .gltf model: convert it, for example with Blender";
        return Err(Error::invalid_file(path, message));
    }
    let reader = SideFileReader { model: location, side_files: RefCell::default() };
    let asset = Asset::read(&location.read_bytes()?, &reader)
        .map_err(|message| Error::invalid_file(path, message))?;
    Ok(ImportedModel { asset, side_files: reader.side_files.into_inner() })
}

/// Returns the key under which a preset stores the model at `path`: its file name, with the extension `.glb`.
pub(crate) fn get_model_name(path: &str) -> String {
    let name = get_file_name(path).trim().to_owned();
    format!("{}.glb", name.rsplit_once('.').map_or(name.as_str(), |(stem, _)| stem))
}

/// Reads the external buffers and images that the glTF file at `model` references by URI.
struct SideFileReader<'a> {
    model: &'a AssetLocation<'a>,
    /// The canonical paths of the files read from disk so far.
    side_files: RefCell<Vec<PathBuf>>,
}

impl SideFileReader<'_> {
    /// Decodes `uri` if it is a base64 data URI, and otherwise reads a file that has one of `extensions`.
    fn read_uri(&self, uri: &str, extensions: &[&str]) -> Result<Vec<u8>, String> {
        match uri.strip_prefix("data:").and_then(|data| data.split_once(";base64,")) {
            Some((_, payload)) => base64::prelude::BASE64_STANDARD
                .decode(payload)
                .map_err(|error| format!("a base64 data URI is malformed: {error}")),
            None => self.read_side_file(uri, extensions).map_err(|error| error.to_string()),
        }
    }

    fn read_side_file(&self, uri: &str, extensions: &[&str]) -> Result<Vec<u8>, Error> {
        let reject_uri = |reason: &str| Err(Error::InvalidInput(format!("the URI \"{uri:.80}\" {reason}")));
        let reject_outside_uri =
            || reject_uri("is not in its directory: move the file there, or export a .glb");

        let reference = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        if reference.contains(':') || reference.starts_with('/') {
            return reject_outside_uri();
        }
        let location = self.model.resolve_reference(&reference);
        // On disk, canonical paths are checked, so that no symlink escapes the directory.
        let canonical_path = location.is_on_disk().then(|| canonicalize_path(location.path())).transpose()?;
        let is_in_directory = match &canonical_path {
            Some(path) => path.starts_with(canonicalize_path(get_directory(self.model.path()))?),
            None => location.is_in_directory_of(self.model),
        };
        if !is_in_directory {
            return reject_outside_uri();
        }
        let extension = get_extension(canonical_path.as_deref().unwrap_or(location.path()));
        if !extensions.contains(&extension.as_str())
            || !canonical_path.as_deref().is_none_or(file_system::is_file)
        {
            return reject_uri(&format!("is not a .{} file", extensions.join(" or .")));
        }
        self.side_files.borrow_mut().extend(canonical_path);
        location.read_bytes()
    }
}

impl AssetFiles for SideFileReader<'_> {
    fn read_buffer(&self, uri: &str) -> Result<Vec<u8>, String> {
        self.read_uri(uri, &["bin"])
    }

    fn read_image(&self, uri: &str) -> Result<Vec<u8>, String> {
        self.read_uri(uri, &["png", "jpg", "jpeg", "webp"])
    }

    fn prepare_image(&self, bytes: Vec<u8>) -> Result<Image, String> {
        import_model_texture(bytes).map_err(|message| format!("one of its images is invalid: {message}"))
    }
}

/// The [`AssetFiles`] of the models in an exported `.glb`. It resolves no URI, and keeps images unchanged.
pub(crate) struct EmbeddedModelFiles;

impl AssetFiles for EmbeddedModelFiles {
    fn prepare_image(&self, bytes: Vec<u8>) -> Result<Image, String> {
        import_embedded_texture("", bytes).map_err(|error| error.to_string())
    }
}
