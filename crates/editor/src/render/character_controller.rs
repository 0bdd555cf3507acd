//! The first-person character controller, which walks, jumps and falls in the model.

use std::sync::Arc;

use anahori::CellLocation;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::camera::{Camera, compute_rotation};
use super::collider::{Collider, resolve_segment_collision};
use super::gameplay::GameplayState;
use super::render_data::RenderData;
use crate::jobs::Scene;

/// The default eye height in meters. The character crouches under a low ceiling.
const EYE_HEIGHT: f32 = 1.7;
/// The default collision radius in meters. It is reduced in narrow cells.
const COLLISION_RADIUS: f32 = 0.35;
/// The maximum step height, as a fraction of the eye height.
const STEP_HEIGHT_FRACTION: f32 = 0.2;
/// The downward acceleration in m/s². As in most games it is twice Earth's, because 9.8 feels too slow.
const GRAVITY: f32 = 20.0;
/// The initial upward speed of a jump, in m/s. The jump is 1.1 m high, enough for one terrace of the default
/// height.
const JUMP_SPEED: f32 = 6.6;
/// The range of the player's lamp in meters, before the ceiling height is added to it.
const LAMP_BASE_RANGE: f32 = 4.0;

/// The player's position, orientation and progress in walk mode.
pub struct CharacterController {
    pub scene: Arc<Scene>,
    pub(crate) render_data: Arc<RenderData>,
    /// The world position of the character's feet.
    pub position: Vec3,
    /// The distance in meters walked before first reaching Goal. `None` until Goal is reached.
    pub distance_walked_to_goal: Option<f32>,
    pub gameplay: GameplayState,
    /// The distance in meters at which the player's lamp is half as bright.
    pub(crate) lamp_range: f32,
    /// The upward speed in m/s. `None` while the character is on the ground.
    vertical_speed: Option<f32>,
    yaw: f32,
    pitch: f32,
    distance_walked: f32,
    collider: Collider,
}

impl CharacterController {
    /// Spawns the character at `spawn_location`. Falls back to the level's start if `spawn_location` is
    /// `None` or its storey does not exist.
    pub(crate) fn new(render_data: Arc<RenderData>, spawn_location: Option<CellLocation>) -> Self {
        let scene = render_data.scene.clone();
        let level = &scene.map_data.level;
        // The map view can show a newer level than this scene, with more storeys.
        let spawn_location =
            spawn_location.filter(|location| usize::from(location.storey) < level.storeys.len());
        let CellLocation { storey, position: cell } = spawn_location.unwrap_or(level.start);
        let (position_xz, grid) = (scene.get_cell_center(cell), &level.storey(storey).grid);
        let find_open_direction =
            |_| anahori::Direction::ALL.into_iter().find(|&direction| grid.can_walk(cell, direction));
        let facing = IVec2::from(
            spawn_location.and_then(find_open_direction).unwrap_or(level.start_facing()).to_offset(),
        )
        .as_vec2();
        let (collider, nominal_position) = (
            Collider::new(&scene, position_xz),
            Vec3::new(position_xz.x, scene.sample_floor_height(storey, position_xz), position_xz.y),
        );
        let floor_height =
            collider.find_floor_below(nominal_position + Vec3::Y * (scene.model.floor_displacement + 0.01));
        let mut character = Self {
            position: nominal_position.with_y(floor_height.unwrap_or(nominal_position.y)),
            distance_walked_to_goal: None,
            yaw: (-facing.x).atan2(-facing.y),
            pitch: 0.0,
            gameplay: GameplayState::new(&scene),
            lamp_range: 0.0,
            vertical_speed: None,
            distance_walked: 0.0,
            collider,
            scene,
            render_data,
        };
        character.lamp_range = character.compute_target_lamp_range();
        character
    }

    pub fn get_storey(&self) -> u8 {
        self.scene.find_storey_at_height(self.position.y)
    }

    /// Returns the horizontal facing direction, as a unit vector of world X and Z.
    pub fn get_heading(&self) -> Vec2 {
        (compute_rotation(self.yaw, 0.0) * Vec3::NEG_Z).xz()
    }

    /// Returns the position in meters from the map's top left corner.
    pub fn get_map_position(&self) -> [f64; 2] {
        [
            f64::from(self.position.x) - self.scene.map_origin[0],
            f64::from(self.position.z) - self.scene.map_origin[1],
        ]
    }

    pub(crate) fn rotate_view(&mut self, delta_radians: Vec2) {
        self.yaw -= delta_radians.x;
        self.pitch = (self.pitch + delta_radians.y).clamp(-1.5, 1.5);
    }

    /// Moves by `displacement` (meters to the right and forward), sliding along obstacles.
    pub(crate) fn move_and_slide(&mut self, displacement: Vec2) {
        let (radius, body_height) =
            (self.get_collision_radius(), self.scene.wall_height.min(self.get_eye_height()));
        // A substep shorter than the radius cannot tunnel through a wall.
        let substep_count = (2.0 * displacement.length() / radius).ceil();
        let substep = (self.get_heading() * displacement.y + self.get_heading().perp() * displacement.x)
            / substep_count;
        let locked_door_segments = self.gameplay.list_locked_door_segments(&self.scene, self.get_storey());
        for _ in 0..substep_count as u32 {
            self.collider.recenter(&self.scene, self.position.xz());
            let resolve_collisions = |center, height_fraction: f32| {
                self.collider.resolve_wall_collisions(
                    center,
                    radius,
                    self.position.y + height_fraction * body_height,
                )
            };
            let position_xz = [0.9, 0.55, STEP_HEIGHT_FRACTION, 0.55]
                .into_iter()
                .fold(self.position.xz() + substep, resolve_collisions);
            let position_xz = locked_door_segments
                .iter()
                .fold(position_xz, |center, &door| resolve_segment_collision(center, radius, door));
            let next_position = Vec3::new(position_xz.x, self.position.y, position_xz.y);
            // Reject a move with no floor below it, such as through an opening in the outer wall.
            if let Some(floor_height) = self
                .collider
                .find_floor_below(next_position + Vec3::Y * STEP_HEIGHT_FRACTION * self.get_eye_height())
            {
                self.distance_walked += position_xz.distance(self.position.xz());
                self.position = next_position.with_y(next_position.y.max(floor_height));
                // Snap to the floor on a downward slope, and start falling beyond a ledge.
                match self.vertical_speed {
                    None if next_position.y - floor_height
                        <= STEP_HEIGHT_FRACTION * self.get_eye_height() =>
                    {
                        self.position.y = floor_height
                    }
                    None => self.vertical_speed = Some(0.0),
                    Some(_) => {}
                }
            }
            let (goal, goal_radius) = (
                &self.scene.model[self.scene.model.goal],
                self.scene.map_data.level.metrics.cell_size as f32 / 2.0,
            );
            if goal.storey == self.get_storey()
                && self.position.xz().distance(goal.position().xz()) < goal_radius
            {
                self.distance_walked_to_goal.get_or_insert(self.distance_walked);
            }
        }
    }

    pub(crate) fn jump(&mut self) {
        self.vertical_speed.get_or_insert(JUMP_SPEED);
    }

    /// Advances the lamp's range and the vertical motion by `delta_seconds`. Returns whether either is still
    /// changing.
    pub(crate) fn update(&mut self, delta_seconds: f32) -> bool {
        let range_delta = self.compute_target_lamp_range() - self.lamp_range;
        self.lamp_range += range_delta * (3.0 * delta_seconds).min(1.0);

        if let Some(speed) = self.vertical_speed {
            let ray_origin = self.position + Vec3::Y * STEP_HEIGHT_FRACTION * self.get_eye_height();
            let floor_height = self.collider.find_floor_below(ray_origin).unwrap_or(self.position.y);
            let max_height = self
                .collider
                .find_ceiling_above(ray_origin)
                .map_or(f32::MAX, |ceiling| ceiling - 1.1 * self.get_eye_height());
            let (height, speed) = (
                self.position.y + (speed - GRAVITY * delta_seconds / 2.0) * delta_seconds,
                speed - GRAVITY * delta_seconds,
            );
            self.position.y = height.min(max_height).max(floor_height);
            let has_landed = height <= floor_height && speed < 0.0;
            self.vertical_speed =
                (!has_landed).then_some(if height > max_height { speed.min(0.0) } else { speed });
        }
        self.vertical_speed.is_some() || range_delta.abs() > 0.1
    }

    /// Returns the lamp range for the highest nearby ceiling, so that a chamber brightens as the player
    /// approaches.
    fn compute_target_lamp_range(&self) -> f32 {
        let ceiling_heights = self
            .collider
            .iter_ceiling_heights()
            .filter(|&height| self.scene.find_storey_at_height(height) == self.get_storey());
        LAMP_BASE_RANGE + ceiling_heights.map(|ceiling| ceiling - self.position.y).fold(0.0, f32::max)
    }

    fn get_collision_radius(&self) -> f32 {
        COLLISION_RADIUS.min(0.3 * self.scene.map_data.level.metrics.cell_size as f32)
    }

    fn get_eye_height(&self) -> f32 {
        self.scene
            .get_headroom(self.get_storey())
            .map_or(EYE_HEIGHT, |headroom| EYE_HEIGHT.min(0.8 * headroom))
    }

    pub(crate) fn to_camera(&self, aspect: f32) -> Camera {
        Camera::new_perspective(
            self.position + Vec3::Y * self.get_eye_height(),
            compute_rotation(self.yaw, self.pitch),
            1.15,
            aspect,
            self.get_collision_radius() / 8.0,
        )
    }
}
