//! Collects the props and lights, as sockets are filled.

use std::collections::BTreeMap;

use anahori_core::{Appearance, Error, Level, Rng, RngStream, Warning};
use glam::{Affine3A, Vec3, Vec3A};

use super::output::{ParentNode, PlacedNode, check_node_count};
use super::rules::{ModelVariant, ResolvedRule, ResolvedRules};
use super::socket_descriptor::LightSide;
use super::span::Span;
use crate::details::NodeNames;
use crate::formats::list_prop_stems;
use crate::math::{Aabb, to_linear};
use crate::scene::{Asset, Collision, Light, Node, NodeKind};
use crate::styles::StoreyMeshers;

/// The distance from a model to its light if the asset has no `Light` node, in meters.
pub(super) const LIGHT_GAP: f32 = 0.12;

/// Creates and collects the prop and light nodes of a level.
pub(super) struct PropPlacer<'a> {
    pub level: &'a Level,
    pub meshers: &'a StoreyMeshers<'a>,
    pub rules: &'a ResolvedRules<'a>,
    names: &'a mut NodeNames,
    /// The node name prefixes, by asset index and then by the index of the asset's node.
    name_prefixes: Vec<Vec<String>>,
    nodes: Vec<PlacedNode>,
    /// The number of omitted frames, by rule name.
    blocking_frame_counts: BTreeMap<String, usize>,
    pub warnings: Vec<Warning>,
}

/// The location of one socket in the world and in the scene graph.
#[derive(Clone, Copy)]
pub(super) struct SocketSlot {
    pub storey: u8,
    pub parent: ParentNode,
    /// The transform from socket space to world space.
    pub world_from_socket: Affine3A,
}

impl<'a> PropPlacer<'a> {
    pub fn new(
        meshers: &'a StoreyMeshers<'a>,
        rules: &'a ResolvedRules<'a>,
        names: &'a mut NodeNames,
    ) -> Self {
        Self {
            level: meshers[0].context().level,
            meshers,
            rules,
            names,
            name_prefixes: rules
                .assets
                .iter()
                .map(|named_asset| list_prop_stems(&named_asset.name, &named_asset.asset))
                .collect(),
            nodes: Vec::new(),
            blocking_frame_counts: BTreeMap::new(),
            warnings: Vec::new(),
        }
    }

    pub fn get_asset(&self, variant: &ModelVariant) -> &'a Asset {
        &self.rules.assets[variant.asset_index].asset
    }

    /// Creates the RNG for the point `position` in socket space. Each point has its own stream, so changes
    /// elsewhere in the level do not affect its prop.
    ///
    /// The stream is keyed by the offset from the grid's center, which does not depend on `mesh.origin`.
    pub fn create_rng_at(&self, rule: &ResolvedRule, world_from_socket: Affine3A, position: Vec3) -> Rng {
        let center = self.meshers[0].context().frame.get_world_center();
        let translation = world_from_socket.translation - Vec3A::new(center.x, 0.0, center.y);
        let offset = Affine3A { translation, ..world_from_socket }.transform_point3(position);
        let offset = offset.to_array().map(|meters| (meters * 10.0).round() as i32);
        RngStream::Prop { socket_name: rule.settings.on.name(), offset }.create_rng(self.level.seed)
    }

    /// Selects a random variant of `rule`, using the RNG from [`Self::create_rng_at`]. Returns `None` if
    /// `rule` has no variants.
    pub fn draw_variant_at<'r>(
        &self,
        rule: &'r ResolvedRule,
        world_from_socket: Affine3A,
        position: Vec3,
    ) -> Option<&'r ModelVariant> {
        rule.draw_variant(&mut self.create_rng_at(rule, world_from_socket, position))
    }

    /// Records that a frame of `rule` is omitted because it would block a player.
    pub fn record_blocking_frame(&mut self, rule: &ResolvedRule) {
        *self.blocking_frame_counts.entry(rule.name.to_owned()).or_default() += 1;
    }

    /// Returns the props and all warnings about them.
    pub fn into_output(mut self) -> (Vec<PlacedNode>, Vec<Warning>) {
        self.warnings.extend(self.blocking_frame_counts.into_iter().map(|(name, count)| {
            Warning::Props(format!(
                "the frame of prop.{name} is omitted at {count} of its sockets, because it would block a player: choose a model \
                 with a larger opening, reduce its offset, or set collides = false"
            ))
        }));
        (self.nodes, self.warnings)
    }

    /// Adds `variant`, stretched to `spans`, and the light of `rule` to `slot`.
    pub fn fill_socket(
        &mut self,
        slot: SocketSlot,
        rule: &ResolvedRule,
        variant: &ModelVariant,
        spans: [Span; 3],
        collision: Collision,
    ) -> Result<(), Error> {
        let stretch = Affine3A::from_translation(rule.offset) * variant.fit.compute_stretch(spans);
        let transform = stretch * variant.fit.transform;
        self.add_model(slot, variant, transform, collision)?;
        let Aabb { min, max } = variant.fit.transform_bounds(stretch);
        let default_position = match rule.settings.on.get_descriptor().light_side {
            LightSide::Above => min.midpoint(max).with_y(max.y + LIGHT_GAP),
            LightSide::Below => min.midpoint(max).with_y(min.y - LIGHT_GAP),
            LightSide::Front => min.midpoint(max).with_z(max.z + LIGHT_GAP),
        };
        self.add_light(slot, rule.appearance, self.find_light(variant, transform).unwrap_or(default_position))
    }

    /// Returns the position of the `Light` node of `variant` after `transform`, if its asset has one.
    pub fn find_light(&self, variant: &ModelVariant, transform: Affine3A) -> Option<Vec3> {
        self.get_asset(variant).light.map(|position| transform.transform_point3(position))
    }

    /// Adds all nodes of `variant` to `slot`. `transform` is from model space to socket space.
    pub fn add_model(
        &mut self,
        slot: SocketSlot,
        variant: &ModelVariant,
        transform: Affine3A,
        collision: Collision,
    ) -> Result<(), Error> {
        (0..self.get_asset(variant).nodes.len())
            .try_for_each(|node_index| self.add_asset_node(slot, variant, node_index, transform, collision))
    }

    /// Adds the node `node_index` of `variant` to `slot`. `transform` is from model space to socket space.
    pub fn add_asset_node(
        &mut self,
        slot: SocketSlot,
        variant: &ModelVariant,
        node_index: usize,
        transform: Affine3A,
        collision: Collision,
    ) -> Result<(), Error> {
        let world_transform =
            slot.world_from_socket * transform * self.get_asset(variant).nodes[node_index].transform();
        let name = self.names.allocate_name(&self.name_prefixes[variant.asset_index][node_index]);
        let kind = NodeKind::Prop { asset_index: variant.asset_index, node_index };
        self.add_node(slot, Node { world_transform, collision, ..Node::new(name, kind, slot.storey) })
    }

    /// Adds a light at `position`, in socket space, if `appearance.light` is set.
    pub fn add_light(
        &mut self,
        slot: SocketSlot,
        appearance: &Appearance,
        position: Vec3,
    ) -> Result<(), Error> {
        if !appearance.light {
            return Ok(());
        }
        let light = Some(Light {
            color: appearance.light_color.0.map(|channel| to_linear(channel) as f32),
            intensity: appearance.light_strength as f32,
            range: appearance.light_range as f32,
        });
        let world_transform = Affine3A::from_translation(slot.world_from_socket.transform_point3(position));
        let node = Node::new(self.names.allocate_name("Light"), NodeKind::Light, slot.storey);
        self.add_node(slot, Node { world_transform, light, ..node })
    }

    fn add_node(&mut self, slot: SocketSlot, node: Node) -> Result<(), Error> {
        self.nodes.push(PlacedNode {
            node,
            parent: slot.parent,
            socket_forward: slot.world_from_socket.z_axis.into(),
        });
        check_node_count(self.nodes.len())?;
        Ok(self.meshers[0].context().progress.check_cancelled()?)
    }
}
