//! Builds wall quads between adjacent columns of vertices.

use std::ops::Range;

use glam::{Vec2, Vec3A, Vec3Swizzles};

use super::boundaries::Boundary;
use super::cap_kind::CapKind;
use super::column::{ColumnVertices, WallColumn};
use super::outlines::OutlineSpan;
use super::shape::OrganicShape;
use super::smoothing::get_neighbor_indices;
use crate::builder::{Exposure, MeshContext, MeshLayout, MeshSection, PrimitiveBuilder, VertexInput};
use crate::scene::Surface;
use crate::settings::Profile;
use crate::styles::constants::CHART_LENGTH;

/// The Y component added to the normals at a wall's bottom and top. It hides the shading seam with the floor,
/// ceiling or wall top.
const NORMAL_BIAS: f32 = 0.7;

/// A vertical surface along one kind of boundary, spanning a range of vertex rows.
pub(super) struct WallBand {
    pub boundary: Boundary,
    /// The index of the chunk's primitive that receives the triangles.
    pub primitive_index: usize,
    row_range: Range<usize>,
    exposure: Exposure,
}

impl WallBand {
    /// Returns the bands that `context.settings` requires, for walls that are `strip_count` quads high.
    pub fn list_required_bands(context: &MeshContext, strip_count: usize) -> Vec<Self> {
        let (layout, has_ceiling) = (MeshLayout::from_settings(&context.settings), context.settings.ceiling);
        let (bottom_row, top_row, roof_row) = (1, strip_count + 1, strip_count + 2);
        let create_band = |boundary, [first_row, last_row]: [usize; 2], surface, section, exposure| Self {
            boundary,
            primitive_index: layout.get_primitive_index(surface, section),
            row_range: first_row..last_row + 1,
            exposure,
        };
        // Around a tall vault, the outer wall occludes the interior as much as the roof does.
        let outer_section =
            if layout == MeshLayout::SeparateRoof { MeshSection::Roof } else { MeshSection::Body };
        let mut bands = vec![
            create_band(
                Boundary::Inner,
                [bottom_row, top_row],
                Surface::Wall,
                MeshSection::Body,
                Exposure::Interior,
            ),
            create_band(
                Boundary::Outer,
                [0, if has_ceiling { roof_row } else { top_row }],
                Surface::Wall,
                outer_section,
                Exposure::Exterior,
            ),
            create_band(
                Boundary::Sill,
                [0, bottom_row],
                Surface::Floor,
                MeshSection::Body,
                Exposure::Exterior,
            ),
        ];
        if has_ceiling {
            bands.push(create_band(
                Boundary::Sill,
                [top_row, roof_row],
                Surface::Ceiling,
                MeshSection::Roof,
                Exposure::Exterior,
            ));
        }
        bands
    }
}

impl OrganicShape<'_> {
    /// Appends `band` along `span` to `primitive`, split into charts and omitting stairwell entrances.
    pub(super) fn add_wall(&self, span: &OutlineSpan, band: &WallBand, primitive: &mut PrimitiveBuilder) {
        let OutlineSpan { outline, column_range } = span;
        let columns = span.columns();
        let is_loop = !outline.columns[0].constraint.is_fixed();
        let column_count = outline.columns.len() - usize::from(is_loop);
        // Include the columns adjacent to the span, so that normals are continuous across chunks.
        let [previous, _] = get_neighbor_indices(column_range.start % column_count, column_count, is_loop);
        let [_, next] = get_neighbor_indices((column_range.end - 1) % column_count, column_count, is_loop);
        let compute_vertices = |index: usize| {
            let (column, distances) = outline.get_column(index);
            self.compute_column_vertices(column, distances)
        };
        let column_vertices: Vec<_> =
            [previous].into_iter().chain(column_range.clone()).chain([next]).map(compute_vertices).collect();

        let (mut vertices, mut start) = (Vec::new(), 0);
        let is_entrance_before = |index: usize| {
            columns[index - 1].constraint.is_in_entrance && columns[index].constraint.is_in_entrance
        };
        for end in 1..columns.len() {
            if is_entrance_before(end) {
                start = end;
                continue;
            }
            let is_continued = end + 1 < columns.len() && !is_entrance_before(end + 1);
            if is_continued && columns[end].arc_length - columns[start].arc_length < CHART_LENGTH {
                continue;
            }
            let u_origin = primitive.truncate_to_period(columns[start].arc_length);
            vertices.clear();
            for index in start..=end {
                let window =
                    [&column_vertices[index], &column_vertices[index + 1], &column_vertices[index + 2]];
                self.add_column_vertices(&columns[index], window, band, u_origin, &mut vertices);
            }
            primitive.add_quad_grid(band.exposure, band.row_range.len(), vertices.iter().copied());
            start = end;
        }
    }

    /// Appends the vertices of `band` on `column` to `vertices`. Normals also use the `previous` and `next`
    /// columns. `u_origin` is subtracted from the U coordinate.
    fn add_column_vertices(
        &self,
        column: &WallColumn,
        [previous, current, next]: [&ColumnVertices; 3],
        band: &WallBand,
        u_origin: f64,
        vertices: &mut Vec<VertexInput>,
    ) {
        let (frame, strip_count, section) =
            (&self.context.frame, self.subdivision.strip_count, self.get_cross_section(column));
        let center = column.constraint.get_position(column.mean_distance);
        let (center_ground_height, center) =
            (self.context.sample_ground_height(center), frame.snap_to_world(center));
        let compute_direction = |from: Vec3A, to: Vec3A| (to - from).normalize_or_zero();
        let mut lower_direction = Vec3A::ZERO;
        for row in band.row_range.clone() {
            let position = current.positions[row];
            let upper_direction =
                compute_direction(position, current.positions[(row + 1).min(band.row_range.end - 1)]);
            let tangent = compute_direction(previous.positions[row], position)
                + compute_direction(position, next.positions[row]);
            let mut normal = tangent.cross(lower_direction + upper_direction).normalize_or(Vec3A::Y);
            lower_direction = upper_direction;
            if let Some(bias) = self.get_normal_bias(column, row) {
                normal = (normal + Vec3A::Y * bias).normalize_or(Vec3A::Y);
            }

            // The texture follows the ground's slope across the wall, and stays horizontal along the wall.
            let height = position.y - current.ground_heights[row] + center_ground_height;
            let chart_uv = Vec2::new(
                (column.arc_length - u_origin) as f32,
                -height - section.excess_arc_lengths[row.clamp(1, strip_count + 1) - 1],
            );
            // A constraint may cross the wall obliquely, so a displacement along it also shifts U.
            let texture_uv = chart_uv + Vec2::X * (position.xz() - center).dot(column.tangent);
            vertices.push(VertexInput {
                position: position.into(),
                normal: normal.into(),
                texture_coords: texture_uv,
                chart_coords: chart_uv,
            });
        }
    }

    /// Returns the Y component to add to the normal at `row` of `column`. Returns `None` except at the bottom
    /// and top of a displaced inner wall whose profile is not `Clipped`.
    fn get_normal_bias(&self, column: &WallColumn, row: usize) -> Option<f32> {
        if !column.is_inner
            || column.constraint.is_fixed()
            || self.context.settings.profile == Profile::Clipped
        {
            return None;
        }
        let is_at_top = row == self.subdivision.strip_count + 1;
        let bias = if is_at_top && self.top_cap == CapKind::Ceiling { -NORMAL_BIAS } else { NORMAL_BIAS };
        (row == 1 || is_at_top).then_some(bias)
    }
}
