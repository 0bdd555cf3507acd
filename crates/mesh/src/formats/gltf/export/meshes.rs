//! Writes glTF meshes. Level geometry, liquids, doors and props all share one vertex layout.

use std::collections::BTreeMap;
use std::mem::offset_of;

use glam::{Vec2, Vec4};
use gltf::json::accessor::{ComponentType, Type};
use gltf::json::buffer::{Stride, Target};
use gltf::json::mesh::{Mode, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};

use super::buffer::BufferBlock;
use super::document::Document;
use super::tangents::can_fit_tangents;
use crate::scene::{MeshId, Model, Primitive, PrimitiveSummary, SceneStream, Vertex};

impl<'a> Document<'a> {
    /// Adds the level geometry meshes of `scene`. Their buffer layout is computed from each
    /// `PrimitiveSummary`, so the vertex data need not be in memory.
    pub fn add_level_geometry(&mut self, scene: &'a SceneStream) {
        let (model, has_tangents) = (&*scene.model, can_fit_tangents(scene));
        // Materials are added first, because the geometry must be contiguous in the buffer, with no image
        // data in between.
        for (_, material) in scene.list_level_materials() {
            self.add_level_material(material);
        }
        self.blocks.push(BufferBlock::LevelGeometry { scene, has_tangents });
        for (node, summaries) in scene.summaries() {
            let Some(id) = node.mesh else { continue };
            let create_primitive = |summary: &PrimitiveSummary| {
                let material = self.add_level_material(&model[summary.material]);
                self.create_primitive(PrimitiveSummary { has_tangents, ..*summary }, material)
            };
            let primitives = summaries.iter().map(create_primitive).collect();
            let mesh = self.add_mesh(model[id].name.clone(), primitives);
            self.level_meshes.insert(id, mesh);
        }
    }

    /// Returns the index of the mesh `id`, which belongs to no asset. It is added on first use.
    pub fn add_level_mesh(&mut self, model: &'a Model, id: MeshId) -> Index<json::Mesh> {
        if let Some(&mesh) = self.level_meshes.get(&id) {
            return mesh;
        }
        let add_primitive = |primitive: &Primitive| {
            let material = self.add_level_material(&model[primitive.material]);
            self.add_primitive(primitive, material)
        };
        let primitives = model[id].primitives.iter().map(add_primitive).collect();
        let mesh = self.add_mesh(model[id].name.clone(), primitives);
        self.level_meshes.insert(id, mesh);
        mesh
    }

    pub fn add_mesh(&mut self, name: String, primitives: Vec<json::mesh::Primitive>) -> Index<json::Mesh> {
        self.root.push(json::Mesh {
            name: Some(name),
            primitives,
            weights: None,
            extensions: None,
            extras: None,
        })
    }

    /// Adds the geometry of `primitive` to the buffer, and returns a glTF primitive that has `material`.
    pub fn add_primitive(
        &mut self,
        primitive: &Primitive,
        material: Index<json::Material>,
    ) -> json::mesh::Primitive {
        self.blocks.push(BufferBlock::Geometry(primitive.geometry.clone()));
        self.create_primitive(PrimitiveSummary::new(primitive), material)
    }

    /// Adds the buffer views and accessors that `summary` describes. The caller must append their contents to
    /// `blocks`.
    fn create_primitive(
        &mut self,
        summary: PrimitiveSummary,
        material: Index<json::Material>,
    ) -> json::mesh::Primitive {
        use ComponentType::{F32, U16, U32};

        let PrimitiveSummary { vertex_count, index_count, bytes_per_index, .. } = summary;
        let has_uvs = summary.has_uvs || self.textured_materials.contains(&material.value());
        let mut add_view = |size: usize| self.add_buffer_view(vertex_count * size, Some(Target::ArrayBuffer));
        let vertices = add_view(size_of::<Vertex>());
        let mut layout = vec![
            (Semantic::Positions, vertices, offset_of!(Vertex, position), F32, Type::Vec3),
            (Semantic::Normals, vertices, offset_of!(Vertex, normal), F32, Type::Vec3),
        ];
        if has_uvs {
            layout.push((Semantic::TexCoords(0), vertices, offset_of!(Vertex, uv), F32, Type::Vec2));
        }
        if summary.has_tangents {
            layout.push((Semantic::Tangents, add_view(size_of::<Vec4>()), 0, F32, Type::Vec4));
        }
        for uv_set in 1..=summary.extra_uv_set_count as u32 {
            layout.push((Semantic::TexCoords(uv_set), add_view(size_of::<Vec2>()), 0, F32, Type::Vec2));
        }
        if summary.has_colors {
            layout.push((Semantic::Colors(0), add_view(size_of::<[u16; 4]>()), 0, U16, Type::Vec4));
        }
        self.root.buffer_views[vertices.value()].byte_stride = Some(Stride(size_of::<Vertex>()));

        let mut attributes = BTreeMap::new();
        for (semantic, view, byte_offset, component_type, element_type) in layout {
            let accessor = self.add_accessor(view, byte_offset, vertex_count, component_type, element_type);
            attributes.insert(Valid(semantic), accessor);
        }
        let positions = &mut self.root.accessors[attributes[&Valid(Semantic::Positions)].value()];
        [positions.min, positions.max] =
            summary.bounds.to_array().map(|bound| Some(serde_json::json!(bound.to_array())));

        let index_type = if bytes_per_index == 2 { U16 } else { U32 };
        let view = self.add_buffer_view(index_count * bytes_per_index, Some(Target::ElementArrayBuffer));
        json::mesh::Primitive {
            attributes,
            indices: Some(self.add_accessor(view, 0, index_count, index_type, Type::Scalar)),
            material: Some(material),
            mode: Valid(Mode::Triangles),
            targets: None,
            extensions: None,
            extras: None,
        }
    }
}
