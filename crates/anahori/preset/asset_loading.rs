//! Loads the textures, shape masks and models that a preset references, and tracks which are in use.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use anahori_core::ShapeKind;
use anahori_core::params::{Kind, Param, Value, WeightedModels, is_same_name};
use anahori_mesh::scene::{Asset, Image};

use super::asset_context::AssetContext;
use super::asset_sources::AssetSources;
use super::document::Preset;
use super::table::{ParamId, Table};
use crate::assets::location::{AssetLocation, AssetSource};
use crate::assets::model::{get_model_name, import_model};
use crate::assets::shape::decode_shape_mask;
use crate::assets::texture::import_surface_texture;
use crate::error::Error;
use crate::file_system::{canonicalize_path, is_same_file};
use crate::paths::iter_numbered_names;

impl Preset {
    /// Clears the source path of each asset that was loaded from `directory`, so that saving writes a copy of it.
    #[doc(hidden)]
    pub fn detach_assets_in(&mut self, directory: &Path) {
        let directory = canonicalize_path(directory).unwrap_or_else(|_| directory.to_owned());
        let is_in_directory = |path: &Path| path.starts_with(&directory);
        self.sources.by_name.retain(|_, source| !source.as_file_path().is_some_and(is_in_directory));
    }

    /// Clears the source path of every loaded asset, so that a saved preset depends only on its own directory.
    #[doc(hidden)]
    pub fn detach_assets(&mut self) {
        self.sources.by_name.retain(|name, _| self.sources.load_errors.contains_key(name));
    }

    /// Returns whether the preset references a texture, a model or a kit that is not built in.
    #[doc(hidden)]
    pub fn has_asset_references(&self) -> bool {
        !self.collect_asset_names().is_empty()
    }

    /// Iterates over the error message of each model or kit that failed to load. Each names the file.
    pub fn iter_asset_errors(&self) -> impl Iterator<Item = &str> {
        self.sources.load_errors.values().map(String::as_str)
    }

    /// Returns an error if a referenced model or kit is not loaded.
    pub(crate) fn check_assets_are_loaded(&self) -> Result<(), Error> {
        if let Some(message) = self.iter_asset_errors().next() {
            return Err(Error::InvalidInput(message.to_owned()));
        }
        let prop_rules = self.collect_prop_rules();
        let mut model_names = prop_rules.props.iter().flat_map(|set| set.rule.appearance.model.iter_names());
        match model_names
            .find(|name| Asset::is_file_name(name) && !self.prop_config.assets.contains_key(*name))
        {
            Some(name) => Err(Error::InvalidInput(format!("there is no model called {name:?}"))),
            None => Ok(()),
        }
    }

    /// Returns whether one of the preset's assets was read from the file at `path`.
    pub(crate) fn is_source_file(&self, path: &Path) -> bool {
        self.sources.iter_files().any(|source| is_same_file(source, path))
    }

    /// Sets `param` to `value`, and loads through `context` any asset that `value` references.
    pub(super) fn assign_param(
        &mut self,
        param: ParamId,
        value: &Value,
        context: AssetContext,
    ) -> Result<(), Error> {
        let spec = self.get_spec(param);
        let key = self.format_key(param.table, spec.name);
        let to_error = |message: String| Error::invalid_setting(&key, message);
        let reference = value.as_text().filter(|text| text.contains('.'));
        let should_load = match context {
            AssetContext::TextOnly => false,
            AssetContext::Kit(_) => matches!(param.table, Table::PropAppearance(_)),
            _ => true,
        };
        let load_result = match (spec.kind, reference) {
            (Kind::Bitmap | Kind::Texture(_), Some(_)) | (Kind::Kit, _) if !should_load => return Ok(()),
            (Kind::Bitmap, Some(reference)) if !matches!(context, AssetContext::Embedded(_)) => {
                let location = context.locate_asset(reference);
                return self.load_shape_mask(&location).map_err(|error| to_error(error.to_string()));
            }
            (Kind::Texture(_), Some(reference)) => self.load_texture(param, reference, context),
            (Kind::Models, _) if should_load => {
                let current_models = WeightedModels::from_value(&self.get_value(param)).unwrap_or_default();
                self.load_models(
                    WeightedModels::from_value(value).map_err(to_error)?,
                    &current_models,
                    context,
                )
            }
            (Kind::Kit, _) => self
                .load_kit(value.as_text().ok_or_else(|| to_error(spec.kind.format_error(value)))?, context),
            _ => return self.set_value(param, value).map_err(to_error),
        };
        let value = load_result.map_err(|error| to_error(error.to_string()))?;
        self.set_value(param, &value).map_err(to_error)
    }

    fn load_shape_mask(&mut self, location: &AssetLocation) -> Result<(), Error> {
        self.layout.shape.image = decode_shape_mask(&location.read_bytes()?, location.path())?;
        self.layout.shape.kind = ShapeKind::Image;
        self.sources.shape_file =
            location.is_on_disk().then(|| canonicalize_path(location.path()).ok()).flatten();
        Ok(())
    }

    /// Returns the name that the material of `table` has in an export.
    fn get_exported_material_name(&self, table: Table) -> String {
        match table {
            Table::Material(surface) => surface.name().to_owned(),
            Table::RoleMaterialAppearance(index) => self.materials.list_exported_names().swap_remove(index),
            _ => self.get_table_name(table).to_owned(),
        }
    }

    /// Loads the texture at `reference` for `param`, and returns its key in `materials.images`. The key gets
    /// a numeric suffix if a different image already uses it.
    fn load_texture(
        &mut self,
        param: ParamId,
        reference: &str,
        context: AssetContext,
    ) -> Result<Value, Error> {
        let (image, source) = if let AssetContext::Embedded(assets) = context {
            let material_name = self.get_exported_material_name(param.table);
            (assets.read_image(&material_name, self.get_spec(param).name, reference)?, None)
        } else {
            let location = context.locate_asset(reference);
            (
                Some(import_surface_texture(location.read_bytes()?, location.path())?),
                Some(location.to_source()),
            )
        };
        let Some(image) = image else { return Ok("none".into()) };
        // The previous texture is released first, so that its name can be reused.
        self.set_value(param, &"none".into()).map_err(Error::InvalidInput)?;
        self.remove_unused_assets();

        let images = &mut self.materials.images;
        let is_available = |name: &String| images.get(name).is_none_or(|other| other.bytes == image.bytes);
        let name = iter_numbered_names(&image.name).find(is_available).unwrap_or_default();
        images.insert(name.clone(), Arc::new(Image { name: name.clone(), ..image }));
        self.sources.by_name.extend(source.map(|source| (name.clone(), source)));
        Ok(Value::Text(name))
    }

    /// Loads each of `models` that is not in `current_models`. Returns `models` with each path replaced by
    /// its key in `prop_config.assets`.
    fn load_models(
        &mut self,
        mut models: WeightedModels,
        current_models: &WeightedModels,
        context: AssetContext,
    ) -> Result<Value, Error> {
        for (name, _) in &mut models.0 {
            Asset::check_name(name).map_err(Error::InvalidInput)?;
            if !Asset::is_file_name(name) {
                let built_in_name =
                    Asset::list_built_in_names().find(|candidate| is_same_name(candidate, name));
                *name = built_in_name.unwrap_or_default().to_owned();
            } else if !current_models.iter_names().any(|current_name| current_name == name) {
                *name = self.load_model(name, context)?;
            }
        }
        Ok(models.to_value())
    }

    /// Loads the model at the path `reference`, and returns its key in `prop_config.assets`.
    fn load_model(&mut self, reference: &str, context: AssetContext) -> Result<String, Error> {
        let name = get_model_name(reference);
        if let AssetContext::Embedded(assets) = context {
            return Ok(self.register_model(&name, assets.get_model(reference), None));
        }
        let location = context.locate_asset(reference);
        let source = location.to_source();
        let load_result = match context {
            AssetContext::Assignment => Ok(self.read_model(&location)?),
            _ => match self.sources.by_name.iter().find(|(_, other)| **other == source) {
                Some((existing_name, _)) => return Ok(existing_name.clone()),
                None => self.read_model(&location),
            },
        };
        Ok(self.register_model(&name, load_result, Some(source)))
    }

    fn read_model(&mut self, location: &AssetLocation) -> Result<Arc<Asset>, Error> {
        let model = import_model(location)?;
        self.sources.model_side_files.extend(model.side_files);
        Ok(model.asset.into())
    }

    /// Stores the model or the error of `load_result` under `name`, with a numeric suffix if a different
    /// model has that name. Returns the name used.
    pub(super) fn register_model(
        &mut self,
        name: &str,
        load_result: Result<Arc<Asset>, Error>,
        source: Option<AssetSource>,
    ) -> String {
        let assets = &mut self.prop_config.assets;
        let AssetSources { by_name: sources, load_errors, .. } = &mut self.sources;
        let is_available = |name: &String| match assets.get(name) {
            _ if source.is_some() && sources.get(name) == source.as_ref() => true,
            Some(other) => load_result.as_ref().is_ok_and(|asset| asset == other),
            None => !load_errors.contains_key(name) || (source.is_none() && load_result.is_err()),
        };
        let name = iter_numbered_names(name).find(is_available).unwrap_or_default();
        match load_result {
            Ok(asset) => {
                assets.insert(name.clone(), asset);
                load_errors.remove(&name);
            }
            Err(error) => {
                assets.remove(&name);
                load_errors.insert(name.clone(), error.to_string());
            }
        }
        sources.extend(source.map(|source| (name.clone(), source)));
        name
    }

    /// Iterates over the parameters that can reference a texture, a model or a kit.
    pub(super) fn iter_asset_params(&self) -> impl Iterator<Item = ParamId> {
        self.iter_params(self.list_tables())
            .filter(|&param| matches!(self.get_spec(param).kind, Kind::Texture(_) | Kind::Models | Kind::Kit))
    }

    /// Returns the names of the referenced textures, models and kit, except built-in ones.
    fn collect_asset_names(&self) -> BTreeSet<String> {
        let param_values = self.iter_asset_params().map(|param| self.get_value(param));
        let kit_values = self.kit.rules.iter().map(|set| set.rule.appearance.model.to_value());
        // A texture's or a kit's name parses as a model list with one entry.
        let lists =
            param_values.chain(kit_values).filter_map(|value| WeightedModels::from_value(&value).ok());
        lists.flat_map(|list| list.0).map(|(name, _)| name).filter(|name| Asset::is_file_name(name)).collect()
    }

    /// Drops the textures, models, sources and load errors that no parameter references.
    pub(super) fn remove_unused_assets(&mut self) {
        let Self { materials, prop_config, sources, .. } = self;
        // Fast path: collecting the names reads every parameter, and most presets have no asset.
        if materials.images.is_empty()
            && prop_config.assets.is_empty()
            && sources.by_name.is_empty()
            && sources.load_errors.is_empty()
        {
            return;
        }
        let used_names = self.collect_asset_names();
        self.materials.images.retain(|name, _| used_names.contains(name.trim()));
        self.prop_config.assets.retain(|name, _| used_names.contains(name));
        self.sources.by_name.retain(|name, _| used_names.contains(name.trim()));
        self.sources.load_errors.retain(|name, _| used_names.contains(name));
    }
}
