//! The warnings about a preset's assets, prop rules and mesh settings.

use anahori_core::params::{Params, is_same_name};
use anahori_core::{Level, Progress, Terrain, Warning};
use anahori_mesh::{PropRule, PropSet, Socket};

use super::document::Preset;
use crate::error::Error;

/// The keys of `[height]` that apply only to `Terrain::Terraces`.
const TERRACE_KEYS: [&str; 2] = ["terrace", "stairs"];

impl Preset {
    /// Returns the warnings that [`Self::model`] would give for `level`, without meshing its chunks.
    pub fn list_model_warnings(&self, level: &Level, progress: &Progress) -> Result<Vec<Warning>, Error> {
        let mut warnings =
            self.create_mesher(level, &self.collect_prop_rules(), progress)?.warnings().to_vec();
        warnings.extend(self.list_settings_warnings(level));
        Ok(warnings)
    }

    /// Returns the warnings about assets, rules and settings that have no effect on the model of `level`.
    pub(crate) fn list_settings_warnings(&self, level: &Level) -> impl Iterator<Item = Warning> {
        self.iter_asset_errors()
            .map(str::to_owned)
            .chain(self.list_unknown_role_warnings(level))
            .chain(self.find_overridden_kit_warning())
            .chain(self.list_import_warnings())
            .map(Warning::Props)
            .chain(self.list_ignored_setting_warnings())
    }

    /// Returns a warning for each non-default setting that has no effect with the current `mesh.style`.
    pub(crate) fn list_ignored_setting_warnings(&self) -> impl Iterator<Item = Warning> {
        let (style, height) = (self.mesh.style, &self.layout.height);
        let mesh_keys = self.mesh.list_keys_ignored_by_style().into_iter().map(|key| format!("mesh.{key}"));
        let height_specs = height.specs().iter().enumerate().filter(move |&(index, spec)| {
            style.terrain() != Terrain::Terraces
                && TERRACE_KEYS.contains(&spec.name)
                && height.get(index) != height.get_default(index)
        });
        let keys = mesh_keys.chain(height_specs.map(|(_, spec)| format!("height.{}", spec.name)));
        keys.map(move |key| Warning::IgnoredByStyle { key, style: style.name() })
    }

    /// Returns the import warnings of each loaded model, prefixed with the model's name.
    fn list_import_warnings(&self) -> impl Iterator<Item = String> {
        let assets = self.prop_config.assets.iter();
        assets
            .flat_map(|(name, asset)| asset.warnings.iter().map(move |warning| format!("{name}: {warning}")))
    }

    /// Iterates over the prop rules that are not flagged `from_kit`.
    fn iter_local_rules(&self) -> impl Iterator<Item = &PropSet> {
        self.prop_config.props.iter().filter(|set| !set.rule.from_kit)
    }

    /// Returns a warning for each prop rule or role material that references a role absent from `level`.
    /// Rules with `from_kit` set are skipped.
    fn list_unknown_role_warnings(&self, level: &Level) -> impl Iterator<Item = String> {
        let prop_references =
            self.iter_local_rules().filter_map(|set| Some(("prop", &set.name, set.rule.get_role_filter()?)));
        let material_references = self
            .materials
            .role_materials
            .iter()
            .map(|material| ("material", &material.name, &material.rule.role));
        prop_references.chain(material_references).filter(|(.., role)| level.find_role(role).is_none()).map(
            |(header, name, role)| {
                format!("{header}.{name} does nothing, because there is no role called {:?}", role.0)
            },
        )
    }

    /// Returns a warning if the preset's own prop rules override more than half of `kit.rules`. A rule
    /// overrides another if both target the same socket type, role and marker.
    ///
    /// This can occur with a `.glb` of preset format 2, which stores the kit's rules without the `from_kit`
    /// flag.
    fn find_overridden_kit_warning(&self) -> Option<String> {
        let has_same_sockets = |local_rule: &PropRule, kit_rule: &PropRule| {
            local_rule.on == kit_rule.on
                && is_same_name(&local_rule.role.0, &kit_rule.role.0)
                && (local_rule.on != Socket::Markers
                    || is_same_name(&local_rule.marker.0, &kit_rule.marker.0))
        };
        let find_override =
            |kit_set: PropSet| self.iter_local_rules().find(|set| has_same_sockets(&set.rule, &kit_set.rule));
        let keys: Vec<_> = self
            .resolve_kit_rules()
            .filter_map(find_override)
            .map(|set| format!("prop.{}", set.name))
            .collect();
        (2 * keys.len() > self.kit.rules.len()).then(|| {
            format!(
                "{} of the {} rules of kit.file have no effect, because the preset's own come first: remove {}, or set their from_kit",
                keys.len(),
                self.kit.rules.len(),
                keys.join(", ")
            )
        })
    }
}
