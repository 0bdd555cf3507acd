//! Defines wall columns. A wall is a grid of quads, and a column is one bottom-to-top line of its vertices.

use glam::{DVec2, Vec2, Vec3A};

use super::boundaries::Boundary;
use super::constraints::ConstraintSegment;
use crate::builder::{QuantizedFrame, QuantizedPoint};

/// The number of vertex rows in a wall at the highest `mesh.detail`, including the underside and roof rows.
pub(super) const MAX_VERTEX_ROWS: usize = 15;

/// A column's vertices by row: the underside, the wall from bottom to top, and the roof.
pub(super) struct ColumnVertices {
    pub positions: [Vec3A; MAX_VERTEX_ROWS],
    /// The undisplaced floor height under each vertex.
    pub ground_heights: [f32; MAX_VERTEX_ROWS],
}

/// The placement of one vertical line of wall vertices.
#[derive(Clone, Copy)]
pub(super) struct WallColumn {
    pub constraint: ConstraintSegment,
    /// The distance from `constraint.origin` before the cross-section and noise are applied, in meters.
    pub base_distance: f32,
    pub tangent: Vec2,
    /// The mean horizontal distance of the column's vertices from `constraint.origin`, in meters.
    pub mean_distance: f32,
    /// The outline's length up to this column, measured at `mean_distance`, in meters.
    pub arc_length: f64,
    /// The point where the column meets the floor.
    pub bottom: QuantizedPoint,
    /// The point where the column meets the wall top or the ceiling.
    pub top: QuantizedPoint,
    /// Whether the wall faces the floor rather than the void.
    pub is_inner: bool,
}

impl WallColumn {
    pub const DEFAULT: Self = Self {
        constraint: ConstraintSegment::from_fixed_point(DVec2::ZERO),
        base_distance: 0.0,
        tangent: Vec2::X,
        mean_distance: 0.0,
        arc_length: 0.0,
        bottom: QuantizedPoint::ZERO,
        top: QuantizedPoint::ZERO,
        is_inner: false,
    };

    /// Creates a column at `position` with no displacement, for an outline that has no wall.
    pub fn from_position(frame: &QuantizedFrame, position: DVec2) -> Self {
        let point = frame.quantize_position(position);
        Self {
            constraint: ConstraintSegment::from_fixed_point(position),
            bottom: point,
            top: point,
            ..Self::DEFAULT
        }
    }
}

/// The wall columns (vertical lines of vertices) along one boundary between tile kinds.
pub(super) struct Outline {
    pub boundary: Boundary,
    /// The columns in order. A loop repeats its first column at the end.
    pub columns: Vec<WallColumn>,
    /// Each wall vertex's distance in meters along its constraint segment, in column-major order. Empty if
    /// the outline has no wall.
    pub vertex_distances: Vec<f32>,
}

impl Outline {
    /// Returns the column at `index`, and each vertex's distance along the column's constraint segment.
    pub fn get_column(&self, index: usize) -> (&WallColumn, &[f32]) {
        let row_count = self.vertex_distances.len() / self.columns.len();
        (&self.columns[index], &self.vertex_distances[index * row_count..][..row_count])
    }
}
