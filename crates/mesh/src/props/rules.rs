//! Resolves prop rules for one level: looks up their roles and assets, and fits their models.

use anahori_core::params::is_same_name;
use anahori_core::{Appearance, Error, Level, Marker, MarkerSource, Rng, RoleId};
use glam::{DVec3, Vec3, Vec3Swizzles};

use super::fit::{FitDimensions, ModelFit};
use super::min_passage::MinPassage;
use super::socket_descriptor::SocketLocationKind;
use crate::math::Aabb;
use crate::scene::{Asset, NamedAsset};
use crate::settings::{MeshSettings, PropConfig, PropRule, PropSet, Socket};

/// The prop rules that apply to one level, in priority order.
pub(crate) struct ResolvedRules<'a> {
    /// The user's assets, followed by the built-in assets that the rules name.
    pub(super) assets: Vec<NamedAsset>,
    rules: Vec<ResolvedRule<'a>>,
}

/// A prop rule with its role and model variants resolved.
pub(super) struct ResolvedRule<'a> {
    pub name: &'a str,
    pub settings: &'a PropRule,
    pub appearance: &'a Appearance,
    /// `appearance.offset`, scaled by the same factors as the variants.
    pub offset: Vec3,
    /// The role that the rule is restricted to. `None` matches every role.
    role: Option<RoleId>,
    pub variants: Vec<ModelVariant>,
}

/// One of the weighted models of a rule.
pub(super) struct ModelVariant {
    /// An index into [`ResolvedRules::assets`].
    pub asset_index: usize,
    weight: f64,
    pub fit: ModelFit,
}

impl<'a> ResolvedRules<'a> {
    /// Validates `config` and resolves its rules for `level`.
    pub fn new(level: &Level, settings: &MeshSettings, config: &'a PropConfig) -> Result<Self, Error> {
        config.validate()?;
        let user_assets = config.assets.iter();
        let user_assets = user_assets.map(|(name, asset)| NamedAsset {
            name: name.clone(),
            asset: asset.clone(),
            is_built_in: false,
        });
        let mut rules = Self { assets: user_assets.collect(), rules: Vec::new() };

        let wall_model = config.props.iter().filter(|set| set.rule.on == Socket::Walls);
        let wall_model = wall_model
            .flat_map(|set| set.rule.appearance.model.iter_names().map(|name| (name, &set.rule.appearance)));
        let wall_model =
            wall_model.filter_map(|(name, appearance)| Some((rules.resolve_asset(name)?, appearance))).next();
        let dimensions = FitDimensions::new(
            level,
            settings,
            wall_model.map(|(index, appearance)| (&*rules.assets[index].asset, appearance)),
        );

        for PropSet { name, rule } in &config.props {
            let descriptor = rule.on.get_descriptor();
            if descriptor.needs_tiles
                && rule.appearance.is_set()
                && !settings.style.get_implementation().is_tile_aligned()
            {
                let message =
                    format!("pieces for {} need flat faces: set mesh.style to \"solid\"", rule.on.name());
                return Err(Error::setting("on", message).with_key_prefix(name).with_key_prefix("prop"));
            }
            let role = rule.get_role_filter().and_then(|name| level.find_role(name));
            // A kit may have rules for roles that this level lacks.
            if rule.get_role_filter().is_some() && role.is_none() {
                continue;
            }
            let variants = rules.create_variants(rule, &dimensions);
            if descriptor.is_upright
                && let Some(flat_variant) = variants.iter().find(|variant| variant.fit.is_flat())
            {
                let model_name = &rules.assets[flat_variant.asset_index].name;
                let message = format!(
                    "{model_name} lies flat, so it cannot be stretched to the height of {}",
                    rule.on.name()
                );
                return Err(Error::setting("model", message).with_key_prefix(name).with_key_prefix("prop"));
            }
            let offset = DVec3::from(rule.appearance.offset.0).as_vec3();
            let mut rule =
                ResolvedRule { name, settings: rule, appearance: &rule.appearance, offset, role, variants };
            rule.limit_depth(MinPassage::new(&level.metrics));
            rules.rules.push(rule);
        }
        Ok(rules)
    }

    /// Returns the index of the asset `name`, and adds a built-in asset on first use. Returns `None` for a
    /// missing file.
    fn resolve_asset(&mut self, name: &str) -> Option<usize> {
        self.assets.iter().position(|named_asset| named_asset.name == name).or_else(|| {
            let asset = Asset::load_built_in(name)?;
            self.assets.push(NamedAsset { name: name.to_owned(), asset, is_built_in: true });
            Some(self.assets.len() - 1)
        })
    }

    fn create_variants(&mut self, rule: &PropRule, dimensions: &FitDimensions) -> Vec<ModelVariant> {
        let mut variants: Vec<ModelVariant> = Vec::new();
        for (name, weight) in &rule.appearance.model.0 {
            let Some(asset_index) = self.resolve_asset(name) else { continue };
            let first_fit = variants.first().map(|variant| &variant.fit);
            let fit = ModelFit::new(&self.assets[asset_index].asset, rule, dimensions, first_fit);
            variants.push(ModelVariant { asset_index, weight: *weight, fit });
        }
        variants
    }

    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &ResolvedRule<'a>> {
        self.rules.iter()
    }

    /// Returns the maximum protrusion of any wall, corner or pillar piece, in meters.
    pub(super) fn measure_max_wall_depth(&self) -> f32 {
        self.rules
            .iter()
            .filter(|rule| rule.get_location_kind().is_on_wall())
            .map(ResolvedRule::measure_max_depth)
            .fold(0.0, f32::max)
    }

    pub fn has_stair_models(&self) -> bool {
        self.find_for_socket(Socket::Stairs, None).is_some_and(|rule| !rule.variants.is_empty())
    }

    pub(super) fn has_models_on(&self, socket: Socket) -> bool {
        self.rules.iter().any(|rule| rule.settings.on == socket && !rule.variants.is_empty())
    }

    pub(super) fn find_for_socket(&self, socket: Socket, role: Option<RoleId>) -> Option<&ResolvedRule<'a>> {
        self.find_matching_rule(role, |rule| rule.settings.on == socket)
    }

    pub(super) fn find_for_marker(&self, marker: &Marker, role: Option<RoleId>) -> Option<&ResolvedRule<'a>> {
        self.find_matching_rule(role, |rule| rule.applies_to_marker(marker))
    }

    /// Returns the first rule for `role` that satisfies `predicate`. Falls back to the first rule with no
    /// role that satisfies it.
    fn find_matching_rule(
        &self,
        role: Option<RoleId>,
        predicate: impl Fn(&ResolvedRule) -> bool,
    ) -> Option<&ResolvedRule<'a>> {
        let find_for_role = |role| self.rules.iter().find(|rule| rule.role == role && predicate(rule));
        role.and_then(|role| find_for_role(Some(role))).or_else(|| find_for_role(None))
    }
}

impl ResolvedRule<'_> {
    /// Returns the type of level feature, such as a door or a wall face, at which the rule places models.
    pub fn get_location_kind(&self) -> SocketLocationKind {
        self.settings.on.get_descriptor().location_kind
    }

    /// Returns whether the rule matches the kind of `marker`. Roles are not compared.
    pub fn applies_to_marker(&self, marker: &Marker) -> bool {
        match marker.source {
            MarkerSource::Key(_) => self.get_location_kind() == SocketLocationKind::Key,
            _ => {
                self.get_location_kind() == SocketLocationKind::Marker
                    && is_same_name(&self.settings.marker.0, &marker.kind)
            }
        }
    }

    /// Returns the protrusion of the wall, corner or pillar piece `variant` from its walls, in meters.
    pub fn measure_depth(&self, variant: &ModelVariant) -> f32 {
        let Aabb { min, max } = variant.fit.bounds;
        if self.get_location_kind() == SocketLocationKind::WallFace {
            return max.z + self.offset.z;
        }
        // The arms of a corner piece are assumed to be symmetric about their walls.
        let depth =
            if variant.fit.extent > 0.0 { -min.x.min(min.z) } else { (-min).max(max).xz().max_element() };
        depth + self.offset.xz().abs().max_element()
    }

    fn measure_max_depth(&self) -> f32 {
        self.variants.iter().map(|variant| self.measure_depth(variant)).fold(0.0, f32::max)
    }

    /// Scales the depth of wall, corner and pillar pieces to leave `passage` free. All variants get the same
    /// factor.
    fn limit_depth(&mut self, passage: MinPassage) {
        let factor = passage.compute_depth_scale(self.appearance, self.measure_max_depth());
        let scale = match self.get_location_kind() {
            SocketLocationKind::WallFace => Vec3::new(1.0, 1.0, factor),
            SocketLocationKind::WallCorner => Vec3::new(factor, 1.0, factor),
            SocketLocationKind::Marker
            | SocketLocationKind::Key
            | SocketLocationKind::Door
            | SocketLocationKind::LockedDoor
            | SocketLocationKind::Tile => return,
        };
        self.offset *= scale;
        self.variants.iter_mut().for_each(|variant| variant.fit.apply_scale(scale));
    }

    /// Selects a variant at random, with probability proportional to its `weight`. Returns `None` if the rule
    /// has no variants.
    pub fn draw_variant(&self, rng: &mut Rng) -> Option<&ModelVariant> {
        let mut remaining_weight =
            rng.next_f64() * self.variants.iter().map(|variant| variant.weight).sum::<f64>();
        let is_selected = |variant: &&ModelVariant| {
            remaining_weight -= variant.weight;
            remaining_weight < 0.0
        };
        self.variants.iter().find(is_selected).or(self.variants.last())
    }
}
