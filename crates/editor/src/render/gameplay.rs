//! The state of the doors and keys in walk mode.

use anahori::scene::{Node, NodeKind};
use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles};

use crate::jobs::Scene;

/// The distance in meters at which a door starts to open, far enough not to delay a running player.
const DOOR_TRIGGER_DISTANCE: f32 = 2.6;
/// The minimum pickup radius of a key, in meters.
const KEY_PICKUP_RADIUS: f32 = 1.0;
const DOOR_OPEN_SECONDS: f32 = 0.35;

/// The angle of a fully open door leaf, in radians. It is under 90 degrees to avoid intersecting the wall.
const MAX_SWING_ANGLE: f32 = 1.45;

/// Returns the world-space rotation of `node` about its hinge in the state of `gameplay`, or the identity if
/// `node` is not a door leaf.
pub(super) fn compute_leaf_swing(node: &Node, gameplay: &GameplayState) -> Affine3A {
    let NodeKind::DoorLeaf { door_index, leaf_index } = node.kind else { return Affine3A::IDENTITY };
    let rotation =
        Quat::from_rotation_y([-1.0, 1.0][leaf_index] * gameplay.door_swings[door_index] * MAX_SWING_ANGLE);
    Affine3A::from_rotation_translation(rotation, node.position())
        * Affine3A::from_translation(-node.position())
}

pub struct GameplayState {
    /// Whether each key has been collected, indexed by lock.
    pub has_key: Vec<bool>,
    /// The open fraction of each door, from -1 to 1. 0 is closed, and the sign is the swing direction along
    /// the door's local Z axis.
    pub door_swings: Vec<f32>,
    /// The lock index of a nearby door that needs an uncollected key. `None` if no such door is in range.
    pub blocking_lock_index: Option<usize>,
}

impl GameplayState {
    pub(super) fn new(scene: &Scene) -> Self {
        Self {
            has_key: vec![false; scene.map_data.level.key_marker_indices.len()],
            door_swings: vec![0.0; scene.model.doors.len()],
            blocking_lock_index: None,
        }
    }

    /// Collects the keys and opens the doors near `character_position`. Returns whether a door is still
    /// moving.
    pub(crate) fn update(&mut self, scene: &Scene, character_position: Vec3, delta_seconds: f32) -> bool {
        let pickup_radius = KEY_PICKUP_RADIUS.max(scene.map_data.level.metrics.cell_size as f32 / 2.0);
        for (lock_index, has_key) in self.has_key.iter_mut().enumerate() {
            let key_position = scene.get_key_position(lock_index);
            *has_key |= key_position.xz().distance(character_position.xz()) < pickup_radius
                && scene.find_storey_at_height(key_position.y)
                    == scene.find_storey_at_height(character_position.y);
        }

        self.blocking_lock_index = None;
        let mut is_swinging = false;
        for (door, info) in scene.list_doors() {
            let door_index = info.index;
            let (swing, offset) = (self.door_swings[door_index], door.position() - character_position);
            let lateral_distance = offset.dot(door.forward().cross(Vec3::Y)).abs();
            let forward_distance = offset.dot(door.forward());
            let is_in_range = door.storey == scene.find_storey_at_height(character_position.y)
                && offset.y.abs() < DOOR_TRIGGER_DISTANCE
                && forward_distance.abs() < DOOR_TRIGGER_DISTANCE
                && lateral_distance < info.width_m / 2.0 + 0.5;
            if let Some(lock_index) = self.find_missing_key(scene, door_index) {
                self.blocking_lock_index = self.blocking_lock_index.or(is_in_range.then_some(lock_index));
            } else if swing.abs() < 1.0 && (is_in_range || swing != 0.0) {
                let swing_sign = if swing == 0.0 { forward_distance.signum() } else { swing.signum() };
                self.door_swings[door_index] =
                    (swing + swing_sign * delta_seconds / DOOR_OPEN_SECONDS).clamp(-1.0, 1.0);
                is_swinging = true;
            }
        }
        is_swinging
    }

    /// Returns the lock index of the door at `door_index`, or `None` if it has no lock or its key is
    /// collected.
    fn find_missing_key(&self, scene: &Scene, door_index: usize) -> Option<usize> {
        scene.map_data.level.doors[door_index].lock.filter(|&lock_index| !self.has_key[lock_index])
    }

    /// Returns a collision segment, in world X and Z, for each door on `storey` that is still locked.
    pub(super) fn list_locked_door_segments(&self, scene: &Scene, storey: u8) -> Vec<[Vec2; 2]> {
        let doors = scene.list_doors().filter(|(door, _)| door.storey == storey);
        doors
            .filter(|(_, info)| self.find_missing_key(scene, info.index).is_some())
            .map(|(door, info)| {
                [-0.5, 0.5].map(|t| door.position().xz() + door.forward().xz().perp() * t * info.width_m)
            })
            .collect()
    }
}
