//! Selects the storeys that the 3D view draws, and their vertical offsets.

use anahori::math::Aabb;
use glam::Vec3;

use crate::jobs::Scene;

/// The gap between storeys in the exploded view, as a fraction of the level's shorter side. It leaves most of
/// each storey visible.
const EXPLODED_GAP_FRACTION: f32 = 0.9;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum StoreyMode {
    /// Draws all storeys with their ceilings.
    FirstPerson,
    /// Draws this storey with its ceiling cut away, and the storeys below it.
    Cutaway(u8),
    /// Draws all storeys vertically separated, each with its ceiling cut away.
    Exploded,
}

impl StoreyMode {
    /// Returns the index of the storey that supplies the cutaway plane and lights for the meshes of `storey`.
    /// Returns `None` if `storey` is hidden.
    pub fn get_globals_storey(self, storey: u8) -> Option<u8> {
        match self {
            // Stairs from a lower storey must use the cutaway plane of the storey that they lead to.
            Self::Cutaway(top_storey) => (storey <= top_storey).then_some(top_storey),
            Self::FirstPerson | Self::Exploded => Some(storey),
        }
    }

    /// Returns the vertical offset of `storey`, in meters.
    pub fn compute_vertical_offset(self, scene: &Scene, storey: u8) -> f32 {
        let [width, depth] = scene.map_data.level.metrics.size();
        if self == Self::Exploded {
            EXPLODED_GAP_FRACTION * width.min(depth) as f32 * f32::from(storey)
        } else {
            0.0
        }
    }

    /// Returns the bounds of `scene`. Hidden storeys are included, so that the camera does not move when the
    /// selected storey changes.
    pub fn compute_bounds(self, scene: &Scene) -> Aabb {
        let Aabb { min, max } = scene.model.compute_bounds();
        Aabb {
            min,
            max: max + Vec3::Y * self.compute_vertical_offset(scene, scene.model.storeys.len() as u8 - 1),
        }
    }
}
