use glam::{BVec3, Vec3, Vec3A};

/// An axis-aligned bounding box.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Aabb {
    /// The minimum coordinate on each axis.
    pub min: Vec3,
    /// The maximum coordinate on each axis.
    pub max: Vec3,
}

impl Aabb {
    /// Returns the smallest box that contains `points`. With no points, `min` is greater than `max`.
    pub fn from_points(points: impl IntoIterator<Item = Vec3>) -> Self {
        let extend = |(min, max): (Vec3A, Vec3A), point: Vec3| (min.min(point.into()), max.max(point.into()));
        let (min, max) = points.into_iter().fold((Vec3A::MAX, Vec3A::MIN), extend);
        Self { min: min.into(), max: max.into() }
    }

    /// Returns `[min, max]`.
    pub fn to_array(self) -> [Vec3; 2] {
        [self.min, self.max]
    }

    /// Returns the eight corners. Bits 0, 1 and 2 of a corner's index select `max` on X, Y and Z.
    pub(crate) fn to_corners(self) -> [Vec3; 8] {
        std::array::from_fn(|bits| {
            Vec3::select(BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0), self.max, self.min)
        })
    }

    /// Returns the six faces, each counterclockwise from outside.
    pub(crate) fn to_quads(self) -> [[Vec3; 4]; 6] {
        let corners = self.to_corners();
        [[1, 3, 7, 5], [0, 4, 6, 2], [2, 6, 7, 3], [0, 1, 5, 4], [4, 5, 7, 6], [0, 2, 3, 1]]
            .map(|face| face.map(|corner| corners[corner]))
    }
}

impl From<[Vec3; 2]> for Aabb {
    fn from([min, max]: [Vec3; 2]) -> Self {
        Self { min, max }
    }
}
