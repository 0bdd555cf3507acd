//! Loads and saves kit files, which contain prop rules that presets share.

use std::io::Write;
use std::path::Path;

use anahori_core::params::{Value, is_same_name};
use anahori_mesh::scene::Asset;
use toml_edit::DocumentMut;

use super::asset_context::AssetContext;
use super::document::Preset;
use super::parse::parse_preset;
use super::table::Table;
use crate::assets::location::AssetLocation;
use crate::encoding::decode_text;
use crate::error::Error;
use crate::file_system::{self, AtomicFile};
use crate::paths::{get_extension, get_file_name};

/// The top-level keys of a saved kit.
const KIT_KEYS: [&str; 2] = ["format", "prop"];

impl Preset {
    /// Saves the preset's prop rules as a kit at `path`, and replaces them with a reference to that kit.
    pub fn save_kit(&mut self, path: &Path) -> Result<(), Error> {
        let (file, mut preset) = (AtomicFile::new(path)?, self.with_kit_inlined());
        let is_kit = |text: String| {
            let document = text.parse::<DocumentMut>();
            document.is_ok_and(|document| document.iter().all(|(key, _)| KIT_KEYS.contains(&key)))
        };
        if file_system::exists(path) && !file_system::read_text(path).is_ok_and(is_kit) {
            return Err(Error::invalid_file(
                path,
                "this file holds more than a kit, and saving would overwrite it: choose another name",
            ));
        }
        let mut kit = Self {
            prop_config: preset.prop_config.clone(),
            sources: preset.sources.clone(),
            ..Self::default()
        };
        kit.remove_unused_assets();
        let mut document = kit.prepare_document(path)?;
        document.retain(|key, _| KIT_KEYS.contains(&key));
        file.write(|writer| write!(writer, "{document}"))?.sync()?.commit()?;

        preset.prop_config.props.clear();
        preset.remove_unused_assets();
        preset.set_by_index(Table::Kit, 0, &Value::Text(path.to_string_lossy().into_owned()))?;
        *self = preset;
        Ok(())
    }

    /// Loads the kit at `reference`, or removes the kit if `reference` is empty or `none`. Returns the new
    /// value of `kit.file`.
    pub(super) fn load_kit(&mut self, reference: &str, context: AssetContext) -> Result<Value, Error> {
        let is_assignment = matches!(context, AssetContext::Assignment);
        if reference.trim().is_empty()
            || is_same_name(reference, "none")
            || matches!(context, AssetContext::Embedded(_))
        {
            self.clear_kit_rules(is_assignment);
            return Ok("".into());
        }
        let (location, name) = (context.locate_asset(reference), get_file_name(reference).trim().to_owned());
        if get_extension(location.path()) != "toml" {
            return Err(Error::invalid_file(location.path(), "a kit is a .toml file with [[prop]] tables"));
        }
        match read_kit(&location) {
            Ok(kit) if is_assignment && kit.prop_config.props.is_empty() => {
                return Err(Error::invalid_file(
                    location.path(),
                    "the file has no [[prop]] table, so it is not a kit",
                ));
            }
            Ok(kit) => {
                self.sources.load_errors.remove(&name);
                self.clear_kit_rules(is_assignment);
                self.register_kit(kit);
            }
            Err(error) if is_assignment => return Err(error),
            Err(error) => {
                self.sources.load_errors.insert(name.clone(), error.to_string());
            }
        }
        self.sources.by_name.insert(name.clone(), location.to_source());
        Ok(Value::Text(name))
    }

    /// Clears `kit.rules`. If `includes_embedded` is true, also removes the preset's prop rules that have
    /// `from_kit` set.
    fn clear_kit_rules(&mut self, includes_embedded: bool) {
        self.kit.rules.clear();
        if includes_embedded {
            self.prop_config.props.retain(|set| !set.rule.from_kit);
        }
    }

    /// Stores the prop rules of `kit` as the preset's kit, and registers their models.
    fn register_kit(&mut self, kit: Self) {
        self.remove_unused_assets();
        self.sources.model_side_files.extend(kit.sources.model_side_files);
        let mut rules = kit.prop_config.props;
        let model_names =
            rules.iter_mut().flat_map(|set| &mut set.rule.appearance.model.0).map(|(name, _)| name);
        for name in model_names.filter(|name| Asset::is_file_name(name)) {
            let get_error =
                || Error::InvalidInput(kit.sources.load_errors.get(name).cloned().unwrap_or_default());
            let load_result = kit.prop_config.assets.get(name).cloned().ok_or_else(get_error);
            *name = self.register_model(name, load_result, kit.sources.by_name.get(name).cloned());
        }
        self.kit.rules = rules;
    }
}

fn read_kit(location: &AssetLocation) -> Result<Preset, Error> {
    let text = decode_text(&location.read_bytes()?, location.path())?;
    parse_preset(&text, location.path(), AssetContext::Kit(location))
}
