//! Assigns a role's materials to the triangles in that role's rooms.
//!
//! Overrides are applied after meshing, so they work in every style. The solid style has mesh edges on the
//! boundary of each overridden room. In the organic style, the material boundary follows the existing
//! triangles.

use std::sync::Arc;

use anahori_core::{Level, RoleId, TileKind};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::context::MeshContext;
use super::mesh_builder::MeshNode;
use crate::math::iter_neighborhood;
use crate::scene::{Geometry, Indices, MaterialId, Primitive, Surface, Vertex};
use crate::settings::{Materials, Palette, RoleMaterial};

/// The distance in meters from a triangle's centroid, along its normal, at which its room is sampled.
const PROBE_OFFSET: f32 = 0.02;

/// The role materials that apply to a level, in order of precedence.
#[derive(Clone, PartialEq)]
pub(crate) struct MaterialOverrides(Vec<MaterialOverride>);

/// The material that replaces the default on one surface of one role's rooms.
#[derive(Clone, PartialEq)]
struct MaterialOverride {
    role: RoleId,
    surface: Surface,
    material: MaterialId,
    /// The factor that converts UVs from the default material's texture size to that of `material`.
    uv_scale: Vec2,
}

impl MaterialOverrides {
    pub fn new(level: &Level, materials: &Materials, palette: &Palette) -> Self {
        let create_override = |(index, role_material): (usize, &RoleMaterial)| {
            let (surface, material) =
                (Surface::from(role_material.rule.surface), Palette::get_role_material_id(index));
            Some(MaterialOverride {
                role: level.find_role(&role_material.rule.role)?,
                surface,
                material,
                uv_scale: palette.texture_sizes[surface.material().index()]
                    / palette.texture_sizes[material.index()],
            })
        };
        Self(materials.role_materials.iter().enumerate().filter_map(create_override).collect())
    }

    pub fn list_roles(&self) -> Vec<RoleId> {
        self.0.iter().map(|material_override| material_override.role).collect()
    }

    /// Splits each primitive of `meshes` into one primitive per material, based on each triangle's room.
    pub fn apply(&self, context: &MeshContext, meshes: &mut [MeshNode]) {
        if self.0.is_empty() {
            return;
        }
        for MeshNode { mesh, .. } in meshes {
            let primitives = &mut Arc::make_mut(mesh).primitives;
            *primitives =
                primitives.drain(..).flat_map(|primitive| self.split_primitive(context, primitive)).collect();
        }
    }

    fn split_primitive(&self, context: &MeshContext, source: Primitive) -> Vec<Primitive> {
        let overrides: Vec<_> = self
            .0
            .iter()
            .filter(|material_override| Some(material_override.surface) == source.surface)
            .collect();
        if overrides.is_empty() {
            return vec![source];
        }
        // One index list per override, and a last one for the default material.
        let mut index_lists = vec![Vec::new(); overrides.len() + 1];
        for (indices, corners) in source.indices.triangles().zip(source.triangles()) {
            let role = find_triangle_role(context, overrides[0].surface, corners);
            index_lists[overrides
                .iter()
                .position(|material_override| Some(material_override.role) == role)
                .unwrap_or(overrides.len())]
            .extend(indices);
        }
        let index_lists = index_lists.into_iter().enumerate().filter(|(_, indices)| !indices.is_empty());
        index_lists
            .map(|(index, indices)| extract_primitive(&source, indices, overrides.get(index).copied()))
            .collect()
    }
}

/// Returns the role of the room that the triangle `[a, b, c]` faces, or `None` if there is no such role.
fn find_triangle_role(context: &MeshContext, surface: Surface, [a, b, c]: [Vec3; 3]) -> Option<RoleId> {
    let normal = (b - a).cross(c - a).normalize_or_zero();
    if surface == Surface::Floor && normal.y <= 0.0 {
        return None;
    }
    let position = context.frame.world_to_map(((a + b + c) / 3.0 + normal * PROBE_OFFSET).xz());
    let tile = context.frame.map_to_tile(position);
    if context.get_tile(tile) != TileKind::Wall {
        return context.get_role_at(tile);
    }
    // A displaced wall may be inside a wall tile, so use the nearest floor tile. A wall that faces away from
    // that tile is exterior and has no role.
    let get_offset_to = |neighbor: IVec2| context.frame.get_tile_center(neighbor) - position;
    let floor_tiles =
        iter_neighborhood(tile).filter(|&neighbor| context.get_tile(neighbor) == TileKind::Floor);
    let nearest =
        floor_tiles.min_by(|&a, &b| get_offset_to(a).length().total_cmp(&get_offset_to(b).length()))?;
    let faces_floor = surface != Surface::Wall || get_offset_to(nearest).dot(normal.xz().as_dvec2()) > 0.0;
    if faces_floor { context.get_role_at(nearest) } else { None }
}

/// Returns a primitive with the triangles `indices` of `source` and no unused vertices. It keeps the material
/// of `source` if `material_override` is `None`.
fn extract_primitive(
    source: &Primitive,
    mut indices: Vec<u32>,
    material_override: Option<&MaterialOverride>,
) -> Primitive {
    let (mut source_indices, mut new_indices) = (Vec::new(), vec![None; source.vertices.len()]);
    for index in &mut indices {
        let source_index = *index as usize;
        *index = *new_indices[source_index].get_or_insert_with(|| {
            source_indices.push(source_index);
            source_indices.len() as u32 - 1
        });
    }
    let uv_scale = material_override.map_or(Vec2::ONE, |material_override| material_override.uv_scale);
    let vertices: Vec<_> = source_indices
        .iter()
        .map(|&source_index| Vertex {
            uv: source.vertices[source_index].uv * uv_scale,
            ..source.vertices[source_index]
        })
        .collect();
    let indices = Indices::new(indices, vertices.len());
    let gather_uvs = |uvs: &Vec<Vec2>| source_indices.iter().map(|&source_index| uvs[source_index]).collect();
    let extra_uv_sets = source.extra_uv_sets.iter().map(gather_uvs).collect();
    Primitive {
        geometry: Arc::new(Geometry { extra_uv_sets, ..Geometry::new(vertices, indices) }),
        material: material_override.map_or(source.material, |material_override| material_override.material),
        surface: source.surface,
    }
}
