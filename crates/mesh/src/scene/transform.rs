use glam::{Affine3A, Quat, Vec3};

/// A scale, followed by a rotation and then a translation.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Transform {
    /// The translation, in meters.
    pub translation: Vec3,
    /// The rotation, as a unit quaternion.
    pub rotation: Quat,
    /// The scale factor on each axis.
    pub scale: Vec3,
}

impl Transform {
    /// The identity transform.
    pub const IDENTITY: Self = Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    /// Decomposes `matrix`, which must have no shear. Components within rounding error of the identity are
    /// snapped to it, so that exporters can omit them.
    pub(crate) fn from_affine(matrix: Affine3A) -> Self {
        let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
        Self {
            translation: if translation.abs_diff_eq(Vec3::ZERO, 1e-5) { Vec3::ZERO } else { translation },
            rotation: if rotation.abs_diff_eq(Quat::IDENTITY, 1e-6) {
                Quat::IDENTITY
            } else {
                rotation.normalize()
            },
            scale: if scale.abs_diff_eq(Vec3::ONE, 1e-6) { Vec3::ONE } else { scale },
        }
    }
}
