//! A frame model that is placed across a door or a passage.

use anahori_core::{CollisionPolicy, Error};
use glam::{Affine3A, Vec3};

use super::fit::Z_FIGHT_OFFSET;
use super::frame_socket::FrameSocket;
use super::opening::FrameOpening;
use super::output::ParentNode;
use super::placer::{PropPlacer, SocketSlot};
use super::rules::{ModelVariant, ResolvedRule};
use crate::details::{DoorLayout, LeafShape};
use crate::math::Aabb;
use crate::scene::Collision;

/// The minimum width and height of an opening to which door leaves are fitted, in meters.
const MIN_OPENING_SIZE: f32 = 0.05;
/// The default distance in meters from a door frame to its light, on the side of the level's start point.
const LIGHT_OFFSET: f32 = 0.9;

/// A frame that has been stretched to its socket.
pub(super) struct FittedFrame<'a> {
    rule: &'a ResolvedRule<'a>,
    variant: &'a ModelVariant,
    opening: &'a FrameOpening,
    /// The transform from the fitted model to socket space. It only scales and translates.
    transform: Affine3A,
}

impl<'a> FittedFrame<'a> {
    /// Selects a random variant of `rule` and fits it to `socket`. Returns `None` if `rule` has no variants,
    /// or if the model would block a player.
    pub fn create_for_socket(
        placer: &mut PropPlacer,
        rule: &'a ResolvedRule,
        socket: &FrameSocket,
    ) -> Option<Self> {
        let variant = placer.draw_variant_at(rule, socket.world_from_socket, Vec3::ZERO)?;
        let opening = variant.fit.opening.as_ref()?;
        let transform = socket.fit_frame(rule, variant, opening);
        if transform.is_none() {
            placer.record_blocking_frame(rule);
        }
        Some(Self { rule, variant, opening, transform: transform? })
    }

    /// Returns the Y of the top of the opening, in socket space.
    fn compute_opening_top(&self) -> f32 {
        self.transform.transform_point3(Vec3::Y * self.opening.top).y
    }

    /// Returns whether every node of the model is a door leaf.
    pub fn has_only_leaves(&self, placer: &PropPlacer) -> bool {
        self.opening.leaf_node_indices.len() == placer.get_asset(self.variant).nodes.len()
    }

    /// Returns the bounds of the left and right posts, in socket space.
    pub fn compute_post_bounds(&self) -> [Aabb; 2] {
        let (Aabb { min, max }, [left, right]) = (self.variant.fit.bounds, self.opening.clear_sides);
        [[min, max.with_x(left)], [min.with_x(right), max]]
            .map(|post| post.map(|corner| self.transform.transform_point3(corner)).into())
    }

    /// Adds the frame's nodes and light to `slot`. Leaf nodes never collide; they become children of
    /// `leaf_parent`, or are omitted if that is `None`.
    pub fn add_nodes(
        &self,
        placer: &mut PropPlacer,
        slot: SocketSlot,
        leaf_parent: Option<ParentNode>,
    ) -> Result<(), Error> {
        let collision = if self.rule.appearance.collides == CollisionPolicy::Never {
            Collision::None
        } else {
            Collision::Triangles
        };
        let transform = self.transform * self.variant.fit.transform;
        for node_index in 0..placer.get_asset(self.variant).nodes.len() {
            if !self.opening.leaf_node_indices.contains(&node_index) {
                placer.add_asset_node(slot, self.variant, node_index, transform, collision)?;
            } else if let Some(parent) = leaf_parent {
                placer.add_asset_node(
                    SocketSlot { parent, ..slot },
                    self.variant,
                    node_index,
                    transform,
                    Collision::None,
                )?;
            }
        }
        let authored_position = placer.find_light(self.variant, transform);
        let default_position = Vec3::new(0.0, self.compute_opening_top(), -LIGHT_OFFSET);
        placer.add_light(slot, self.rule.appearance, authored_position.unwrap_or(default_position))
    }

    /// Fits the leaves of `door` to the opening. Returns their bounds, or `None` if the opening is too small.
    pub fn fit_door(&self, door: &mut DoorLayout) -> Option<Aabb> {
        let [left, right] = self.opening.sides.map(|x| self.transform.transform_point3(Vec3::X * x).x);
        let top = self.compute_opening_top();
        if (right - left).min(top) < MIN_OPENING_SIZE {
            return None;
        }
        door.leaf.heights[1] = top + Z_FIGHT_OFFSET;
        let Some(bounds) = self.opening.leaf_bounds else {
            door.jambs = [left - Z_FIGHT_OFFSET, right + Z_FIGHT_OFFSET];
            door.leaf.width = LeafShape::compute_width(door.jambs[1] - door.jambs[0]);
            return Some([0, 1].map(|side| Vec3::new(door.jambs[side], door.leaf.heights[side], 0.0)).into());
        };
        let [min, max] = bounds.to_array().map(|corner| self.transform.transform_point3(corner));
        (door.jambs, door.leaf.width, door.has_leaf_props) = ([min.x, max.x], max.x - min.x, true);
        Some(Aabb { min, max })
    }
}
