//! The [`Preset`] type, and the generation of its level and its model.

use std::sync::Arc;

use anahori_core::params::{Params, names};
use anahori_core::{Appearance, GridMetrics, Layout, Level, MeshLimits, Progress};
use anahori_mesh::scene::Asset;
use anahori_mesh::{Materials, MeshCache, MeshInput, MeshSettings, Mesher, Model, PropConfig};

use super::asset_sources::AssetSources;
use super::kit::Kit;
use crate::error::Error;

/// The version of the preset format that this release writes. All earlier versions can be read.
pub(crate) const FORMAT_VERSION: i64 = 3;

/// A level's complete description: the settings and the assets that reproduce it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Preset {
    /// The seed, the steps and the other settings that determine the [`Level`].
    pub layout: Layout,
    /// The settings that determine the geometry of the [`Model`].
    pub mesh: MeshSettings,
    /// The surface materials, with their loaded textures.
    pub materials: Materials,
    /// The preset's prop rules, and every loaded model. This includes the models that marker sets and the kit
    /// reference.
    pub prop_config: PropConfig,
    /// The prop rules that come from a kit file.
    pub kit: Kit,
    pub(super) sources: AssetSources,
}

impl Preset {
    /// Generates the level: its grid, rooms, doors, heights, route and markers.
    pub fn generate(&self, progress: &Progress) -> Result<Level, Error> {
        let (layout, limits) = self.resolve_layout();
        Ok(layout.generate_with(&limits, progress)?)
    }

    /// Returns the arguments that [`Self::generate`] passes to [`Layout::generate_with`]. Values that cannot
    /// affect the level are reset to their defaults, so that changing them invalidates no cached level.
    pub fn resolve_layout(&self) -> (Layout, MeshLimits) {
        let (mut layout, mut limits) = (self.layout.clone(), MeshLimits::default());
        layout.markers.iter_mut().for_each(|set| set.rule.appearance = Appearance::default());
        if layout.has_heights() || layout.is_stacked() {
            limits.terrain = self.mesh.style.terrain();
        }
        if layout.is_stacked() {
            limits.clearance =
                self.mesh.compute_clearance(&GridMetrics::from_settings(&layout.grid), layout.has_heights());
        }
        (layout, limits)
    }

    /// Builds the meshes, props and lights of `level`, which this preset must have generated.
    ///
    /// A prop whose model failed to load is omitted, with a warning. The model has room data only if the level
    /// has roles, doors or heights: see [`Self::model_with_rooms`].
    pub fn model(&self, level: &Level, progress: &Progress) -> Result<Model, Error> {
        let model = self.create_mesher(level, &self.collect_prop_rules(), progress)?.into_model()?;
        Ok(self.append_settings_warnings(model, level))
    }

    /// Builds the model of `level` as [`Self::model`] does, with room data for any level. This computes the
    /// level's regions, which can take longer than meshing.
    pub fn model_with_rooms(&self, level: &Level, progress: &Progress) -> Result<Model, Error> {
        let model =
            self.create_mesher(level, &self.collect_prop_rules(), progress)?.into_model_with_rooms()?;
        Ok(self.append_settings_warnings(model, level))
    }

    /// Builds the model of `level` as [`Self::model`] does, reusing each chunk that is unchanged since the
    /// previous build with `cache`.
    pub fn model_with_cache(
        &self,
        level: &Arc<Level>,
        cache: &mut MeshCache,
        progress: &Progress,
    ) -> Result<Model, Error> {
        let model = cache.build(level, &self.mesh, &self.materials, &self.collect_prop_rules(), progress)?;
        Ok(self.append_settings_warnings(model, level))
    }

    fn append_settings_warnings(&self, mut model: Model, level: &Level) -> Model {
        model.warnings.extend(self.list_settings_warnings(level));
        model
    }

    /// Checks the ranges, limits and names of the layout, the mesh settings and the prop rules.
    pub fn validate(&self) -> Result<(), Error> {
        self.layout.validate()?;
        self.mesh.validate().map_err(|error| error.with_key_prefix("mesh"))?;
        for set in &self.layout.markers {
            let result = set.rule.appearance.model.iter_names().try_for_each(Asset::check_name);
            result.map_err(|message| Error::invalid_setting(&format!("{}.model", set.name), message))?;
        }
        self.prop_config.validate()?;
        let rule_names: Vec<_> = self.prop_config.props.iter().map(|set| set.name.as_str()).collect();
        names::validate_unique_names(&rule_names, "prop rule")?;
        let material_names: Vec<_> =
            self.materials.role_materials.iter().map(|material| material.name.as_str()).collect();
        Ok(names::validate_unique_names(&material_names, "material")?)
    }

    /// Creates a mesher for `level`. Exports without props pass empty `prop_rules`, so that no prop rule
    /// alters the level geometry.
    pub(crate) fn create_mesher<'a>(
        &'a self,
        level: &'a Level,
        prop_rules: &'a PropConfig,
        progress: &'a Progress,
    ) -> Result<Mesher<'a>, Error> {
        let input =
            MeshInput { level, settings: &self.mesh, materials: &self.materials, prop_config: prop_rules };
        Ok(Mesher::new(input, progress)?)
    }
}
