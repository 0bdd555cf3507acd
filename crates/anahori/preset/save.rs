//! Saves a preset as TOML, with relative references to its assets.

use std::io::Write;
use std::path::Path;

use anahori_core::params::{Kind, Param, Value, WeightedModels};
use anahori_mesh::formats;
use anahori_mesh::scene::Asset;
use toml_edit::DocumentMut;

use super::asset_context::AssetContext;
use super::document::Preset;
use super::list::TableArray;
use super::parse::parse_preset;
use super::serialize::{PreviousFile, serialize_preset};
use crate::assets::location::{AssetLocation, AssetSource};
use crate::assets::model::import_model;
use crate::assets::resolver::DirectoryResolver;
use crate::assets::texture::import_surface_texture;
use crate::encoding::MAX_FILE_BYTES;
use crate::error::Error;
use crate::file_system::{self, AtomicFile};
use crate::paths::{get_directory, iter_numbered_names};

impl Preset {
    /// Returns the preset as TOML, with every parameter written out. Assets are referenced by file name
    /// only, and the kit's rules are embedded with the flag `from_kit`.
    pub fn to_toml(&self) -> String {
        serialize_preset(&self.with_kit_embedded(), None).to_string()
    }

    /// Saves the preset atomically as TOML at `path`, keeping the comments of an existing preset there.
    ///
    /// Assets are referenced relative to `path`. A texture or a model that has no file on disk is written to
    /// the directory of `path`. If the kit file is not on disk, its rules are embedded in the preset.
    pub fn save(&self, path: &Path) -> Result<(), Error> {
        self.validate_for_saving()?;
        let (file, kit_name) = (self.create_output_file(path)?, &self.kit.settings.file.0);
        let kit_path = self.sources.by_name.get(kit_name).and_then(AssetSource::as_file_path);
        let document = if kit_path.is_some_and(file_system::is_file)
            || self.sources.load_errors.contains_key(kit_name)
        {
            self.prepare_document(path)?
        } else {
            self.with_kit_embedded().prepare_document(path)?
        };
        let text = document.to_string();
        self.check_round_trip(&text, path)?;
        file.write(|writer| writer.write_all(text.as_bytes()))?.sync()?.commit()
    }

    /// Returns the text that [`Self::save`] would write to a new file, or an error if that text would
    /// reference other files. `path` is for error messages.
    pub(crate) fn to_standalone_toml(&self, path: &Path) -> Result<String, Error> {
        self.validate_for_saving()?;
        if self.has_asset_references() {
            return Err(Error::InvalidInput(
                "the preset references texture, model or kit files, which a .toml cannot hold: save it to a path, or use Format::Glb".into(),
            ));
        }
        let text = self.to_toml();
        self.check_round_trip(&text, path)?;
        Ok(text)
    }

    fn validate_for_saving(&self) -> Result<(), Error> {
        self.validate()?;
        Ok(self.materials.validate()?)
    }

    /// Starts an atomic write of `path`. Returns an error if `path` is one of the preset's assets.
    pub(crate) fn create_output_file(&self, path: &Path) -> Result<AtomicFile, Error> {
        if self.is_source_file(path) {
            return Err(Error::invalid_file(
                path,
                "the preset uses this file, and writing would overwrite it: choose another name",
            ));
        }
        AtomicFile::new(path)
    }

    /// Returns the TOML document to save at `path`, after writing each asset that has no file on disk.
    pub(super) fn prepare_document(&self, path: &Path) -> Result<DocumentMut, Error> {
        let (mut saved_preset, directory) = (self.clone(), get_directory(path));
        for param in self.iter_asset_params() {
            let value = match (self.get_value(param), self.get_spec(param).kind) {
                (value, Kind::Models) => {
                    let mut models = WeightedModels::from_value(&value).map_err(Error::InvalidInput)?;
                    for (name, _) in models.0.iter_mut().filter(|(name, _)| Asset::is_file_name(name)) {
                        *name = self.ensure_asset_file(name, directory)?;
                    }
                    models.to_value()
                }
                (Value::Text(name), _) if name.contains('.') => {
                    Value::Text(self.ensure_asset_file(&name, directory)?)
                }
                _ => continue,
            };
            saved_preset.set_value(param, &value).map_err(Error::InvalidInput)?;
        }
        let previous_file = file_system::read_text(path).ok().and_then(|text| {
            // `parse_preset` runs first, because it enforces the token limit.
            let preset = parse_preset(&text, path, AssetContext::TextOnly).ok()?;
            Some(PreviousFile { document: text.parse().ok()?, preset })
        });
        Ok(serialize_preset(&saved_preset, previous_file.as_ref()))
    }

    /// Returns an error if `text`, the serialized preset, cannot be parsed again. This can occur after
    /// invalid values are assigned directly to public fields. `path` is for error messages.
    pub(crate) fn check_round_trip(&self, text: &str, path: &Path) -> Result<(), Error> {
        let reject = |reason: String| {
            Err(Error::invalid_file(path, format!("the preset would not open again: {reason}")))
        };
        if text.len() as u64 > MAX_FILE_BYTES {
            return reject(format!("it is over the limit of {} MiB", MAX_FILE_BYTES >> 20));
        }
        let mut names = TableArray::ALL.into_iter().flat_map(|list| self.list_names(list));
        if let Some(name) = names.find(|name| name.trim() != *name) {
            return reject(format!("the name {name:?} begins or ends with a space"));
        }
        match parse_preset(text, path, AssetContext::TextOnly) {
            Err(Error::File { message, .. }) => reject(message),
            result => result.map(drop),
        }
    }

    /// Returns the path, relative to `directory`, of the texture, model or kit called `name`. A texture or a
    /// model that has no usable file is first written to `directory`.
    fn ensure_asset_file(&self, name: &str, directory: &Path) -> Result<String, Error> {
        if let Some(reference) = self.find_source_reference(name, directory) {
            return Ok(reference);
        }
        if let Some(image) = self.materials.images.get(name) {
            return write_asset_file(directory, name, &image.bytes, |location| {
                let result =
                    location.read_bytes().and_then(|bytes| import_surface_texture(bytes, location.path()));
                result.is_ok_and(|existing| existing.bytes == image.bytes)
            });
        }
        let Some(asset) = self.prop_config.assets.get(name) else { return Ok(name.to_owned()) };
        let mut bytes = Vec::new();
        formats::write_asset(name, asset, &mut bytes)
            .map_err(|cause| Error::from_write(&directory.join(name), cause))?;
        write_asset_file(directory, name, &bytes, |location| {
            import_model(location).is_ok_and(|existing| existing.asset == **asset)
        })
    }

    /// Returns the path of the source file of the asset `name`, relative to `directory`. Returns `None` if no
    /// such path resolves to that file, unless the asset failed to load.
    fn find_source_reference(&self, name: &str, directory: &Path) -> Option<String> {
        let has_load_error = self.sources.load_errors.contains_key(name);
        let source_path = match self.sources.by_name.get(name)? {
            AssetSource::File(path) => path,
            AssetSource::Virtual(reference) => return has_load_error.then(|| reference.clone()),
        };
        let canonical_directory = file_system::canonicalize_path(directory).ok();
        let relative_path =
            canonical_directory.and_then(|directory| pathdiff::diff_paths(source_path, directory));
        let reference = relative_path.as_ref().unwrap_or(source_path).to_string_lossy().replace('\\', "/");
        // The file may have been deleted, or its path may not be representable in a preset.
        let is_valid =
            reference.contains('.') && file_system::is_same_file(&directory.join(&reference), source_path);
        (is_valid || has_load_error).then_some(reference)
    }
}

/// Writes `bytes` to the file `name` in `directory`, adding a numeric suffix if that name is in use. Returns
/// the file name. An existing file is reused if it has the same bytes or `is_equivalent` returns `true` for
/// it.
fn write_asset_file(
    directory: &Path,
    name: &str,
    bytes: &[u8],
    is_equivalent: impl Fn(&AssetLocation) -> bool,
) -> Result<String, Error> {
    let resolver = DirectoryResolver::new(directory);
    let is_available = |name: &String| {
        let location = AssetLocation::new(&resolver, name);
        !file_system::exists(location.path())
            || location.read_bytes().is_ok_and(|existing| existing == bytes)
            || is_equivalent(&location)
    };
    let name = iter_numbered_names(name).find(is_available).unwrap_or_default();
    let path = directory.join(&name);
    if !file_system::exists(&path) {
        AtomicFile::new(&path)?.write(|writer| writer.write_all(bytes))?.sync()?.commit()?;
    }
    Ok(name)
}
