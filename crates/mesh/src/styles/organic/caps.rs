//! Triangulates the caps (surfaces that face up or down): floor, wall tops, ceiling, roof and underside.

use anahori_core::TileKind;
use glam::{DVec2, IVec2, Vec2, Vec3A, Vec3Swizzles};
use i_triangle::int::triangulation::IntTriangulation;
use i_triangle::int::triangulator::IntTriangulator;
use i_triangle::int::unchecked::IntUncheckedTriangulatable;

use super::boundaries::Boundary;
use super::cap_kind::CapKind;
use super::column::WallColumn;
use super::contours::{ContourPath, Contours, close_paths, from_int_point, sort_border_points, to_int_point};
use super::outlines::OutlineSpan;
use super::shape::OrganicShape;
use crate::builder::{
    Chunk, Exposure, MeshContext, MeshLayout, MeshSection, PrimitiveBuilder, QuantizedPoint, VertexInput,
};
use crate::math::iter_tiles_between;
use crate::scene::Surface;

/// The maximum offset of a Steiner point between four tiles, in lattice steps. Below 0.5, no two points can
/// coincide.
const MAX_JITTER: f64 = 0.45;

/// An upward- or downward-facing surface that is triangulated in each chunk.
#[derive(Clone, Copy)]
pub(super) struct Cap {
    kind: CapKind,
    /// The tile kinds that the cap covers.
    covered_tiles: &'static [TileKind],
    /// The index of the chunk's primitive that receives the triangles.
    pub primitive_index: usize,
    exposure: Exposure,
}

/// Buffers that one thread reuses for successive caps.
#[derive(Default)]
pub(super) struct CapBuffers {
    contours: Contours,
    triangulator: IntTriangulator<i32, u32>,
    triangulation: IntTriangulation<i32, u32>,
}

impl Cap {
    /// Returns the caps that `context.settings` requires.
    pub fn list_required_caps(context: &MeshContext) -> Vec<Self> {
        use MeshSection::{Body, Roof};
        const FLOOR_AND_WALL: &[TileKind] = &[TileKind::Floor, TileKind::Wall];
        let layout = MeshLayout::from_settings(&context.settings);
        let create_cap = |kind, covered_tiles, surface, section, exposure| Self {
            kind,
            covered_tiles,
            primitive_index: layout.get_primitive_index(surface, section),
            exposure,
        };
        let mut caps = vec![
            create_cap(CapKind::Floor, &[TileKind::Floor], Surface::Floor, Body, Exposure::Interior),
            create_cap(CapKind::Underside, FLOOR_AND_WALL, Surface::Floor, Body, Exposure::Hidden),
        ];
        let ceiling =
            create_cap(CapKind::Ceiling, &[TileKind::Floor], Surface::Ceiling, Roof, Exposure::Interior);
        let create_roof = |covered_tiles, section| {
            create_cap(CapKind::Roof, covered_tiles, Surface::WallTop, section, Exposure::Hidden)
        };
        match (context.settings.ceiling, layout) {
            (false, _) => caps.push(create_cap(
                CapKind::Top,
                &[TileKind::Wall],
                Surface::WallTop,
                Body,
                Exposure::Exterior,
            )),
            // The walls must stay capped when the ceiling's mesh is hidden.
            (true, MeshLayout::BySurface) => caps.extend([
                ceiling,
                create_roof(&[TileKind::Wall], Body),
                create_roof(&[TileKind::Floor], Roof),
            ]),
            (true, _) => caps.extend([ceiling, create_roof(FLOOR_AND_WALL, Roof)]),
        }
        caps
    }

    /// Triangulates the cap within `chunk`, bounded by `spans`, and appends it to `primitive` as one chart.
    pub fn triangulate(
        &self,
        shape: &OrganicShape,
        chunk: &Chunk,
        spans: &[OutlineSpan],
        primitive: &mut PrimitiveBuilder,
        CapBuffers { contours, triangulator, triangulation }: &mut CapBuffers,
    ) {
        let (context, steps_per_tile) = (shape.context, self.get_lattice_steps(shape));
        let (border_points, interior_points): (Vec<_>, Vec<_>) = self
            .list_steiner_points(context, steps_per_tile, chunk)
            .into_iter()
            .partition(|&point| chunk.is_on_border(point));
        let open_paths = self.collect_paths(chunk, spans, contours);
        let covers_corner = self.covered_tiles.contains(&context.get_tile(chunk.corner_tiles[0]))
            && !shape.is_in_hole(self.kind, chunk.bounds[0]);
        close_paths(open_paths, chunk, &sort_border_points(chunk, border_points), covers_corner, contours);
        if contours.ranges.is_empty() {
            return;
        }

        if steps_per_tile > 0 {
            let polygons: Vec<_> =
                contours.ranges.iter().map(|range| contours.points[range.clone()].to_vec()).collect();
            let interior_points: Vec<_> = interior_points.into_iter().map(to_int_point).collect();
            triangulation.fill_with_delaunay(
                &polygons.uncheck_triangulate_with_steiner_points(&interior_points).into_delaunay(),
            );
        } else {
            // Sliver triangles are harmless on a flat cap, and skipping the Delaunay step is faster.
            triangulator.uncheck_triangulate_flat_into(contours, triangulation);
        }
        self.add_chart(shape, chunk, triangulation, primitive);
    }

    /// Selects the `spans` that bound the cap and orients each with the cap on its right. Replaces `contours`
    /// with the closed paths, and returns the open ones.
    fn collect_paths(
        &self,
        chunk: &Chunk,
        spans: &[OutlineSpan],
        contours: &mut Contours,
    ) -> Vec<ContourPath> {
        let is_at_bottom = matches!(self.kind, CapKind::Underside | CapKind::Floor);
        let get_point =
            |column: &WallColumn| to_int_point(if is_at_bottom { column.bottom } else { column.top });
        let (points, ranges) = (&mut contours.points, &mut contours.ranges);
        points.clear();
        ranges.clear();
        let mut open_paths = Vec::new();
        for span in spans {
            let boundary = span.outline.boundary;
            let [covers_right, covers_left] =
                boundary.get_side_tiles().map(|tile| self.covered_tiles.contains(&tile));
            if covers_right == covers_left || matches!(boundary, Boundary::Hole(cap) if cap != self.kind) {
                continue;
            }
            let first_index = points.len();
            points.extend(span.columns().iter().map(get_point));
            if covers_left {
                points[first_index..].reverse();
            }
            if points.last() == Some(&points[first_index])
                && !chunk.is_on_border(from_int_point(&points[first_index]))
            {
                points.pop();
                ranges.push(first_index..points.len());
            } else {
                open_paths.push(points.split_off(first_index));
            }
        }
        open_paths
    }

    /// Appends `triangulation` to `primitive` as one chart with planar UVs.
    fn add_chart(
        &self,
        shape: &OrganicShape,
        chunk: &Chunk,
        triangulation: &IntTriangulation<i32, u32>,
        primitive: &mut PrimitiveBuilder,
    ) {
        let faces_up = !matches!(self.kind, CapKind::Underside | CapKind::Ceiling);
        let normal_sign = if faces_up { 1.0 } else { -1.0 };
        let project_uv = |world_xz: Vec2| world_xz * Vec2::new(normal_sign, 1.0);
        let texture_origin = primitive.round_to_repeat(project_uv(shape.context.get_chunk_center(chunk)));
        let create_vertex = |(position, normal): (Vec3A, Vec3A)| {
            VertexInput::new(
                position.into(),
                (normal * normal_sign).into(),
                project_uv(position.xz()) - texture_origin,
            )
        };
        let first_vertex = primitive.add_chart(
            self.exposure,
            self.compute_vertices(shape, chunk, triangulation).into_iter().map(create_vertex),
        );
        let first_index = primitive.indices.len();
        primitive.indices.extend(triangulation.indices.iter().map(|index| first_vertex + index));
        if faces_up {
            primitive.indices[first_index..].reverse();
        }
    }

    /// Returns the position and upward normal of each point of `triangulation`.
    fn compute_vertices(
        &self,
        shape: &OrganicShape,
        chunk: &Chunk,
        triangulation: &IntTriangulation<i32, u32>,
    ) -> Vec<(Vec3A, Vec3A)> {
        let (frame, iter_points) = (&shape.context.frame, || triangulation.points.iter().map(from_int_point));
        let create_vertex = |point: QuantizedPoint| {
            let (world_xz, height) = (
                frame.point_to_world(point),
                shape.displacement.compute_height(self.kind, frame.point_to_map(point)),
            );
            (Vec3A::new(world_xz.x, height, world_xz.y), Vec3A::ZERO)
        };
        let mut vertices: Vec<_> = iter_points().map(create_vertex).collect();
        for triangle in triangulation.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|index| vertices[index as usize].0);
            let weighted_normal = (c - a).cross(b - a);
            triangle.iter().for_each(|&index| vertices[index as usize].1 += weighted_normal);
        }
        // Normals on the chunk border are sampled from the displacement, because the triangles beyond the
        // border are missing. Sampling every normal would triple the noise evaluations.
        for ((_, normal), point) in vertices.iter_mut().zip(iter_points()) {
            *normal = if chunk.is_on_border(point) {
                shape.displacement.compute_normal(self.kind, frame.point_to_map(point)).into()
            } else {
                normal.normalize_or(Vec3A::Y)
            };
        }
        vertices
    }

    /// Returns the Steiner point lattice's steps per tile, or 0 if the cap is flat and needs no Steiner
    /// points.
    fn get_lattice_steps(&self, shape: &OrganicShape) -> i32 {
        match self.kind {
            CapKind::Underside | CapKind::Roof => {
                i32::from(shape.displacement.has_per_tile_heights(self.kind))
            }
            CapKind::Floor | CapKind::Top | CapKind::Ceiling => shape.subdivision.lattice_steps,
        }
    }

    /// Returns the Steiner points (extra triangulation vertices) in `chunk`. Each is on a line between two
    /// covered tile centers or in a square between four, so no wall can intersect it. Every covered tile
    /// center is included, so that objects are placed on a vertex. The list is empty if `steps_per_tile` is
    /// 0.
    fn list_steiner_points(
        &self,
        context: &MeshContext,
        steps_per_tile: i32,
        chunk: &Chunk,
    ) -> Vec<QuantizedPoint> {
        let (frame, [min_tile, max_tile]) = (&context.frame, chunk.corner_tiles);
        if steps_per_tile == 0 {
            return Vec::new();
        }
        let is_covered = |tile: IVec2| self.covered_tiles.contains(&context.get_tile(tile));
        let step = frame.metrics.tile_spacing() / f64::from(steps_per_tile);
        let mut points = Vec::new();
        for tile in iter_tiles_between(min_tile, max_tile).filter(|&tile| is_covered(tile)) {
            let [covers_east, covers_south] = [IVec2::X, IVec2::Y]
                .map(|axis_step| (tile + axis_step).cmple(max_tile).all() && is_covered(tile + axis_step));
            let covers_quad = covers_east && covers_south && is_covered(tile + 1);
            let lattice = (0..steps_per_tile * steps_per_tile)
                .map(|index| IVec2::new(index % steps_per_tile, index / steps_per_tile));
            for lattice_point in lattice.filter(|lattice_point| lattice_point.element_sum() % 2 == 0) {
                let mut position = frame.get_tile_center(tile) + lattice_point.as_dvec2() * step;
                match (lattice_point.x > 0, lattice_point.y > 0) {
                    (true, true) if covers_quad => {
                        position += compute_jitter(tile * steps_per_tile + lattice_point) * step * MAX_JITTER
                    }
                    (false, false) => {}
                    (true, false) if covers_east => {}
                    (false, true) if covers_south => {}
                    _ => continue,
                }
                points.push(frame.quantize_position(position));
            }
        }
        points
    }
}

/// Hashes `lattice_point` to an offset in -1..=1 on each axis, so that facets form no regular pattern.
fn compute_jitter(lattice_point: IVec2) -> DVec2 {
    let hash = (lattice_point.x as u32).wrapping_mul(0x9e37_79b1)
        ^ (lattice_point.y as u32).wrapping_mul(0x85eb_ca77);
    let hash = (hash ^ hash >> 15).wrapping_mul(0x2c1b_3c6d);
    DVec2::new(f64::from(hash >> 16 & 255), f64::from(hash >> 24)) / 127.5 - 1.0
}
