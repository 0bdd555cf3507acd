use glam::{DVec2, IVec2};

use crate::builder::QuantizedFrame;
use crate::math::iter_tiles_between;

/// An axis-aligned rectangle, in meters from the grid's top left corner. It may be degenerate: a line or a
/// point.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Rect {
    pub min: DVec2,
    pub max: DVec2,
}

impl Rect {
    pub fn from_point(point: DVec2) -> Self {
        Self { min: point, max: point }
    }

    /// Returns the bounds of `points`.
    pub fn from_points(points: impl IntoIterator<Item = DVec2>) -> Self {
        points.into_iter().fold(Self { min: DVec2::MAX, max: DVec2::MIN }, Self::include_point)
    }

    pub fn center(self) -> DVec2 {
        self.min.midpoint(self.max)
    }

    pub fn include_point(self, point: DVec2) -> Self {
        Self { min: self.min.min(point), max: self.max.max(point) }
    }

    /// Moves each side outward by `distance`, or inward if that is negative.
    pub fn expand(self, distance: f64) -> Self {
        Self { min: self.min - distance, max: self.max + distance }
    }

    pub fn translate(self, offset: DVec2) -> Self {
        Self { min: self.min + offset, max: self.max + offset }
    }

    pub fn scale_about(self, origin: DVec2, factor: f64) -> Self {
        Self { min: origin.lerp(self.min, factor), max: origin.lerp(self.max, factor) }
    }

    /// Returns whether the interiors of `self` and `other` intersect. A shared edge is not an overlap.
    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmplt(other.max).all() && other.min.cmplt(self.max).all()
    }

    /// Returns the point of the rectangle that is nearest to `point`.
    pub fn clamp_point(self, point: DVec2) -> DVec2 {
        point.max(self.min).min(self.max)
    }

    /// Lists the tiles that the rectangle intersects, clamped to the grid.
    pub fn list_tiles(self, frame: &QuantizedFrame) -> impl Iterator<Item = IVec2> + use<> {
        iter_tiles_between(find_nearest_tile(frame, self.min), find_nearest_tile(frame, self.max))
    }
}

/// Returns the tile of the grid that is nearest to `position`.
pub(super) fn find_nearest_tile(frame: &QuantizedFrame, position: DVec2) -> IVec2 {
    frame.map_to_tile(position).clamp(IVec2::ZERO, frame.get_max_tile())
}
