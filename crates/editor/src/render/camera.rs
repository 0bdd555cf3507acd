use std::f32::consts::FRAC_PI_2;

use anahori::math::Aabb;
use glam::camera::rh::proj::directx as projection;
use glam::camera::rh::view;
use glam::{EulerRot, Mat4, Quat, Vec2, Vec3};

/// The vertical field of view of the orbit camera, in radians.
const FIELD_OF_VIEW: f32 = 0.7;

/// A camera position and its view-projection matrix. Depth is reversed (1 is near, 0 is far), which keeps it
/// precise at any scale.
#[derive(Clone, Copy, PartialEq)]
pub struct Camera {
    pub position: Vec3,
    pub clip_from_world: Mat4,
}

impl Camera {
    pub(super) fn new_perspective(
        position: Vec3,
        rotation: Quat,
        field_of_view: f32,
        aspect: f32,
        near: f32,
    ) -> Self {
        Self::new(position, rotation, projection::perspective_infinite_reverse(field_of_view, aspect, near))
    }

    pub(super) fn new_orthographic(position: Vec3, rotation: Quat, half_size: Vec2, depth: f32) -> Self {
        Self::new(
            position,
            rotation,
            projection::orthographic(-half_size.x, half_size.x, -half_size.y, half_size.y, depth, 0.0),
        )
    }

    fn new(position: Vec3, rotation: Quat, clip_from_view: Mat4) -> Self {
        Self {
            position,
            clip_from_world: clip_from_view
                * view::look_to_mat4(position, rotation * Vec3::NEG_Z, rotation * Vec3::Y),
        }
    }
}

/// Returns the rotation that turns left from -Z by `yaw`, and then down by `pitch`. Both are in radians.
pub(super) fn compute_rotation(yaw: f32, pitch: f32) -> Quat {
    Quat::from_euler(EulerRot::YXZ, yaw, -pitch, 0.0)
}

/// A camera controller that orbits around `target`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct OrbitCamera {
    pub target: Vec3,
    pub yaw: f32,
    pub pitch: f32,
    pub distance: f32,
    /// Whether the view is orthographic and top-down, oriented like the map view.
    pub is_top_down: bool,
    /// Whether the camera keeps the whole level in view. Orbiting, panning or zooming clears it.
    is_auto_framing: bool,
    /// Half of the diagonal of the level's bounds, in meters.
    bounding_radius: f32,
}

impl Default for OrbitCamera {
    fn default() -> Self {
        Self {
            target: Vec3::ZERO,
            yaw: 0.3,
            pitch: 0.92,
            distance: 1.0,
            is_top_down: false,
            is_auto_framing: true,
            bounding_radius: 1.0,
        }
    }
}

impl OrbitCamera {
    pub fn frame_all(&mut self) {
        self.is_auto_framing = true;
    }

    pub fn toggle_top_down(&mut self) {
        self.is_top_down = !self.is_top_down;
    }

    fn get_rotation(&self) -> Quat {
        if self.is_top_down {
            compute_rotation(0.0, FRAC_PI_2)
        } else {
            compute_rotation(self.yaw, self.pitch)
        }
    }

    /// Records the level's bounds, and frames them if auto-framing is on. `aspect` is width divided by
    /// height.
    pub(crate) fn fit_bounds(&mut self, Aabb { min, max }: Aabb, aspect: f32) {
        self.bounding_radius = min.distance(max) / 2.0;
        if !self.is_auto_framing {
            return;
        }
        self.target = min.midpoint(max);
        let frustum_slope = Vec2::new(aspect, 1.0) * (FIELD_OF_VIEW / 2.0).tan() * 0.95;
        let compute_min_distance = |corner_index: u32| {
            let corner = Vec3::select(
                glam::BVec3::new(corner_index & 1 == 0, corner_index & 2 == 0, corner_index & 4 == 0),
                min,
                max,
            );
            let view_position = self.get_rotation().inverse() * (corner - self.target);
            (view_position.truncate().abs() / frustum_slope).max_element()
                + if self.is_top_down { 0.0 } else { view_position.z }
        };
        self.distance = (0..8).map(compute_min_distance).fold(0.0, f32::max);
    }

    pub(crate) fn orbit(&mut self, delta_radians: Vec2) {
        self.yaw -= delta_radians.x;
        self.pitch = (self.pitch + delta_radians.y).clamp(0.03, FRAC_PI_2);
        self.is_auto_framing &= delta_radians == Vec2::ZERO;
    }

    /// Moves the target horizontally by `delta`, which is in fractions of the view's height.
    pub(crate) fn pan(&mut self, delta: Vec2) {
        let (yaw, foreshortening) =
            if self.is_top_down { (0.0, 1.0) } else { (self.yaw, self.pitch.sin().max(0.3)) };
        self.target -= compute_rotation(yaw, 0.0)
            * Vec3::new(delta.x, 0.0, delta.y / foreshortening)
            * 2.0
            * self.compute_view_half_height();
        self.is_auto_framing &= delta == Vec2::ZERO;
    }

    pub(crate) fn zoom(&mut self, factor: f32) {
        if factor != 1.0 {
            (self.distance, self.is_auto_framing) =
                ((self.distance / factor).min(20.0 * self.bounding_radius).max(0.5), false);
        }
    }

    /// Returns half of the view's height at the target, in meters.
    fn compute_view_half_height(&self) -> f32 {
        self.distance * (FIELD_OF_VIEW / 2.0).tan()
    }

    pub(crate) fn to_camera(self, aspect: f32) -> Camera {
        let backward = self.get_rotation() * Vec3::Z;
        if self.is_top_down {
            return Camera::new_orthographic(
                self.target + backward * 4.0 * self.bounding_radius,
                self.get_rotation(),
                Vec2::new(aspect, 1.0) * self.compute_view_half_height(),
                8.0 * self.bounding_radius,
            );
        }
        Camera::new_perspective(
            self.target + backward * self.distance,
            self.get_rotation(),
            FIELD_OF_VIEW,
            aspect,
            self.distance / 100.0,
        )
    }
}
