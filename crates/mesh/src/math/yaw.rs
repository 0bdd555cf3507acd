use anahori_core::Direction;
use glam::{Quat, Vec3};

/// The direction of a node's +Z axis, in degrees clockwise from north (-Z) as seen from above.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct YawDegrees(pub u16);

impl YawDegrees {
    /// Returns the direction as a horizontal unit vector.
    pub fn to_vector(self) -> Vec3 {
        let (sin, cos) = compute_sin_cos(self.0.into());
        Vec3::new(sin, 0.0, 0.0 - cos)
    }

    /// Returns the rotation about Y that maps +Z to the direction.
    pub fn to_rotation(self) -> Quat {
        let (sin, cos) = compute_sin_cos((180.0 - f64::from(self.0)) / 2.0);
        Quat::from_xyzw(0.0, sin, 0.0, cos)
    }
}

impl From<Direction> for YawDegrees {
    fn from(direction: Direction) -> Self {
        Self(direction.to_degrees())
    }
}

/// Returns the sine and cosine of `degrees`. Both are exact at multiples of 90.
fn compute_sin_cos(degrees: f64) -> (f32, f32) {
    let (sin, cos) = libm::sincos(degrees.to_radians());
    [sin, cos].map(|value| if value.abs() < 1e-9 { 0.0 } else { value as f32 }).into()
}
