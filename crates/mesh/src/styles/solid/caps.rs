//! Builds the caps, which face up or down: undersides, floors, ceilings and tops.

use anahori_core::{Cancelled, DisjointSets, RoleId, TileKind};
use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::planar_graph::PlanarGraph;
use super::sweep::{NO_AREA, SweepTriangulator, Triangulation};
use super::tile_column::{Plane, ShaftOpening, TileColumn};
use crate::builder::{
    Chunk, Exposure, MeshBuilder, MeshContext, MeshLayout, MeshSection, PrimitiveBuilder, QuantizedPoint,
    VertexInput,
};
use crate::scene::Surface;

#[derive(Clone, Copy, PartialEq)]
enum CapKind {
    Underside,
    Floor,
    Ceiling,
    Top,
}

/// The upward- or downward-facing surfaces of a chunk that share a kind, plane and primitive.
#[derive(Clone, Copy)]
struct CapArea {
    kind: CapKind,
    plane: Plane,
    primitive_index: usize,
    exposure: Exposure,
}

impl CapArea {
    /// Returns the area of the `kind` cap of `column`, or `None` if the column has no such cap or omits it
    /// for a stairwell.
    fn from_column(column: &TileColumn, kind: CapKind, context: &MeshContext) -> Option<Self> {
        if matches!(
            (column.opening, kind),
            (ShaftOpening::Top, CapKind::Top) | (ShaftOpening::Underside, CapKind::Underside)
        ) {
            return None;
        }
        let roof_section = if column.tile == TileKind::Floor { MeshSection::Roof } else { MeshSection::Body };
        let top_exposure = if context.settings.ceiling { Exposure::Hidden } else { Exposure::Exterior };
        let (plane, surface, section, exposure) = match kind {
            CapKind::Underside => {
                (Plane::horizontal(column.underside), Surface::Floor, MeshSection::Body, Exposure::Hidden)
            }
            CapKind::Floor => (column.floor, Surface::Floor, MeshSection::Body, Exposure::Interior),
            CapKind::Ceiling => {
                (Plane::horizontal(column.ceiling), Surface::Ceiling, MeshSection::Roof, Exposure::Interior)
            }
            CapKind::Top => (Plane::horizontal(column.top), Surface::WallTop, roof_section, top_exposure),
        };
        let primitive_index =
            MeshLayout::from_settings(&context.settings).get_primitive_index(surface, section);
        plane.heights[0].is_finite().then_some(Self { kind, plane, primitive_index, exposure })
    }

    fn faces_up(&self) -> bool {
        matches!(self.kind, CapKind::Floor | CapKind::Top)
    }
}

/// Returns the groups of cap kinds that are triangulated together. No tile has two kinds from one group.
fn list_cap_kind_groups(context: &MeshContext) -> &'static [&'static [CapKind]] {
    use CapKind::{Ceiling, Floor, Top, Underside};
    if context.settings.ceiling {
        &[&[Floor], &[Ceiling], &[Top], &[Underside]]
    } else {
        &[&[Floor, Top], &[Underside]]
    }
}

/// Builds a chunk's caps, reusing its buffers for successive chunks.
#[derive(Default)]
pub(super) struct CapBuilder {
    triangulator: SweepTriangulator,
    /// For each `TileColumn`, its area ID in the group of cap kinds being built.
    area_ids: Vec<u32>,
    /// The value of `area_ids` at the most recent triangulation.
    swept_area_ids: Vec<u32>,
    /// The areas in the group of cap kinds being built. An area's ID is its index plus 1.
    areas: Vec<CapArea>,
    area_id_by_key: FxHashMap<([u32; 5], usize, Option<RoleId>), u32>,
}

impl CapBuilder {
    /// Triangulates every cap of `chunk` between the edges of `graph`, and appends the result to `builder`.
    pub fn build(
        &mut self,
        context: &MeshContext,
        chunk: &Chunk,
        graph: &PlanarGraph,
        columns: &[TileColumn],
        builder: &mut MeshBuilder,
    ) -> Result<(), Cancelled> {
        self.swept_area_ids.clear();
        for kinds in list_cap_kind_groups(context) {
            self.assign_area_ids(context, columns, kinds);
            // Reuse the previous triangulation if possible: a flat ceiling has the floor's outline, and a
            // flat roof has the underside's.
            if self.area_ids != self.swept_area_ids {
                self.triangulator.triangulate(graph, &self.area_ids, context.progress)?;
                self.swept_area_ids.clone_from(&self.area_ids);
            }
            for kind in *kinds {
                let triangulated_areas = self.areas.iter().zip(&self.triangulator.areas[1..]);
                let matching_areas = triangulated_areas
                    .filter(|(area, triangulation)| area.kind == *kind && !triangulation.points.is_empty());
                let is_only_area = matching_areas.clone().count() == 1;
                for (area, triangulation) in matching_areas {
                    let mut add_triangulation = |triangulation| {
                        add_chart(
                            context,
                            chunk,
                            area,
                            triangulation,
                            &mut builder.primitives[area.primitive_index],
                        )
                    };
                    if is_only_area {
                        add_triangulation(triangulation)
                    } else {
                        split_components(triangulation).iter().for_each(add_triangulation)
                    }
                }
            }
        }
        Ok(())
    }

    fn assign_area_ids(&mut self, context: &MeshContext, columns: &[TileColumn], kinds: &[CapKind]) {
        self.area_id_by_key.clear();
        self.areas.clear();
        self.area_ids.clear();
        self.area_ids.extend(columns.iter().map(|column| {
            let Some(area) = kinds.iter().find_map(|&kind| CapArea::from_column(column, kind, context))
            else {
                return NO_AREA;
            };
            let material_role = if area.exposure == Exposure::Interior { column.material_role } else { None };
            *self
                .area_id_by_key
                .entry((area.plane.to_key(), area.primitive_index, material_role))
                .or_insert_with(|| {
                    self.areas.push(area);
                    self.areas.len() as u32
                })
        }));
    }
}

/// Splits `triangulation` into connected components by union-find. Each gets its own chart, so that baked
/// light does not leak across a ledge.
fn split_components(triangulation: &Triangulation) -> Vec<Triangulation> {
    let mut vertex_sets = DisjointSets::new(triangulation.points.len());
    for &[a, b, c] in &triangulation.triangles {
        vertex_sets.union(a as usize, b as usize);
        vertex_sets.union(a as usize, c as usize);
    }
    let mut components: Vec<Triangulation> = Vec::new();
    let mut component_by_root = vec![None; triangulation.points.len()];
    // For each vertex, its component and its index in that component.
    let mut vertex_locations = Vec::with_capacity(triangulation.points.len());
    for (index, &point) in triangulation.points.iter().enumerate() {
        let component = *component_by_root[vertex_sets.find_root(index)].get_or_insert_with(|| {
            components.push(Triangulation::default());
            components.len() - 1
        });
        vertex_locations.push((component, components[component].points.len() as u32));
        components[component].points.push(point);
    }
    for triangle in &triangulation.triangles {
        components[vertex_locations[triangle[0] as usize].0]
            .triangles
            .push(triangle.map(|vertex| vertex_locations[vertex as usize].1));
    }
    components
}

fn add_chart(
    context: &MeshContext,
    chunk: &Chunk,
    area: &CapArea,
    Triangulation { points, triangles }: &Triangulation,
    primitive: &mut PrimitiveBuilder,
) {
    let (plane, normal_sign) = (&area.plane, if area.faces_up() { 1.0 } else { -1.0 });
    let mut gradient = Vec2::ZERO;
    gradient[plane.axis] =
        (plane.heights[1] - plane.heights[0]) / context.frame.quanta_to_meters(plane.span[1] - plane.span[0]);
    let normal = Vec3::new(0.0 - gradient.x, normal_sign, 0.0 - gradient.y).normalize();
    // Scale the UVs, because a ramp is longer than its ground projection.
    let scale = (gradient * gradient + 1.0).map(f32::sqrt) * Vec2::new(normal_sign, 1.0);
    let texture_origin = primitive.round_to_repeat(context.get_chunk_center(chunk) * scale);

    let create_vertex = |&point: &QuantizedPoint| {
        let world_xz = context.frame.point_to_world(point);
        VertexInput::new(
            Vec3::new(world_xz.x, plane.compute_height(point), world_xz.y),
            normal,
            world_xz * scale - texture_origin,
        )
    };
    let first_vertex = primitive.add_chart(area.exposure, points.iter().map(create_vertex));
    let first_index = primitive.indices.len();
    primitive.indices.extend(triangles.as_flattened().iter().map(|vertex| first_vertex + vertex));
    if !area.faces_up() {
        primitive.indices[first_index..].reverse();
    }
}
