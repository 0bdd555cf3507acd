//! Builds the wall around the leaves of a locked door that has a frame.
//!
//! A frame narrows the leaves to its opening, and may have holes or no collider. This thin wall closes the
//! remainder of the passage, so that a player cannot bypass the lock. A solid frame hides the wall.

use glam::Vec3;

use super::doors::DoorLayout;
use crate::builder::{Exposure, MeshBuilder, MeshContext, MeshLayout, MeshNode};
use crate::math::Aabb;
use crate::scene::{DetailKind, Surface};

/// Half the minimum thickness of the wall, in meters.
const HALF_THICKNESS: f32 = 0.02;
/// The gap in meters between the wall and the leaves, so that the wall's sides are never coplanar with the
/// frame's.
const LEAF_GAP: f32 = 0.005;

/// The dimensions of the wall around one door, in the space of the door's node.
pub(crate) struct DoorSurround {
    /// An index into [`Model::doors`](crate::scene::Model::doors).
    pub door_index: usize,
    /// The Y coordinates of the bottom and the top of the passage, in meters.
    pub heights: [f32; 2],
    /// The bounds of the closed leaves.
    pub leaf_bounds: Aabb,
}

impl DoorSurround {
    /// Returns the mesh of the wall around `door`, or an empty list if the leaves fill the passage.
    pub fn build_meshes(&self, context: &MeshContext, door: &DoorLayout) -> Vec<MeshNode> {
        let ([bottom, top], leaves) = (self.heights, self.leaf_bounds);
        // The leaves of a frame asset may be offset from the door's plane, so the wall extends to them.
        let min = Vec3::new(-door.width / 2.0, bottom, leaves.max.z.min(-HALF_THICKNESS));
        let max = Vec3::new(door.width / 2.0, top, leaves.min.z.max(HALF_THICKNESS));
        let [left, right] = [leaves.min.x - LEAF_GAP, leaves.max.x + LEAF_GAP].map(|x| x.clamp(min.x, max.x));
        let boxes = [
            Aabb { min, max: max.with_x(left) },
            Aabb { min: min.with_x(right), max },
            Aabb { min: Vec3::new(left, leaves.max.y + LEAF_GAP, min.z), max: max.with_x(right) },
        ];

        let mut builder = MeshBuilder::new_in_world_space(context, MeshLayout::Combined);
        for bounds in boxes.into_iter().filter(|bounds| (bounds.max - bounds.min).min_element() > LEAF_GAP) {
            for face in bounds.to_quads() {
                let corners = face.map(|corner| door.compute_transform().transform_point3(corner));
                builder.get_body_primitive_mut(Surface::Wall).add_flat_quad(Exposure::Interior, corners);
            }
        }
        builder.take_detail_meshes(&format!("Surround_{}", door.name), DetailKind::DoorSurround)
    }
}
