//! Parses an exported `.glb` as an engine does, without using the exporter's code.

use glam::{Mat4, Vec3};
use serde_json::Value;

pub struct Scene {
    /// All nodes of the default scene, in depth-first order.
    pub nodes: Vec<SceneNode>,
}

pub struct SceneNode {
    pub name: String,
    /// The parent's index in [`Scene::nodes`], or `None` for a root.
    pub parent: Option<usize>,
    /// The node's origin in world space.
    pub position: Vec3,
    pub extras: Value,
    pub primitives: Vec<ScenePrimitive>,
    /// The range of the node's point light in meters, or `None` if it has no light.
    pub light_range: Option<f32>,
}

pub struct ScenePrimitive {
    pub material: String,
    /// The vertex positions of each triangle, in world space.
    pub triangles: Vec<[Vec3; 3]>,
}

impl Scene {
    pub fn parse(glb: &[u8]) -> Self {
        let file = gltf::Gltf::from_slice(glb).unwrap();
        let json: Value = serde_json::from_slice(&gltf::Glb::from_slice(glb).unwrap().json).unwrap();
        let roots = file.default_scene().unwrap().nodes();
        let mut pending: Vec<_> = roots.map(|node| (node, None, Mat4::IDENTITY)).collect();
        let mut nodes = Vec::new();
        while let Some((node, parent, world_from_parent)) = pending.pop() {
            let transform = world_from_parent * Mat4::from_cols_array_2d(&node.transform().matrix());
            let node_json = &json["nodes"][node.index()];
            let light_index = node_json["extensions"]["KHR_lights_punctual"]["light"].as_u64();
            let lights = &json["extensions"]["KHR_lights_punctual"]["lights"];
            let primitives = node.mesh().into_iter().flat_map(|mesh| mesh.primitives());
            let children: Vec<_> = node.children().collect();
            pending.extend(children.into_iter().rev().map(|child| (child, Some(nodes.len()), transform)));
            nodes.push(SceneNode {
                name: node.name().unwrap().to_owned(),
                parent,
                position: transform.transform_point3(Vec3::ZERO),
                extras: node_json["extras"].clone(),
                primitives: primitives
                    .map(|primitive| read_primitive(&file, &primitive, transform))
                    .collect(),
                light_range: light_index
                    .map(|index| lights[index as usize]["range"].as_f64().unwrap() as f32),
            });
        }
        Self { nodes }
    }

    pub fn find_node(&self, name: &str) -> &SceneNode {
        self.nodes.iter().find(|node| node.name == name).unwrap_or_else(|| panic!("no node {name}"))
    }

    pub fn get_parent(&self, node: &SceneNode) -> Option<&SceneNode> {
        node.parent.map(|index| &self.nodes[index])
    }
}

impl SceneNode {
    pub fn has_collider(&self) -> bool {
        self.name.ends_with("-col") || self.name.ends_with("-convcol")
    }

    pub fn iter_triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.primitives.iter().flat_map(|primitive| &primitive.triangles).copied()
    }

    /// For a node named `Prop_chest_001-convcol`, returns `chest`.
    pub fn get_model_name(&self) -> Option<&str> {
        Some(self.name.strip_prefix("Prop_")?.rsplit_once('_')?.0)
    }
}

fn read_primitive(file: &gltf::Gltf, primitive: &gltf::Primitive, transform: Mat4) -> ScenePrimitive {
    let reader = primitive.reader(|_| file.blob.as_deref());
    let positions: Vec<_> = reader
        .read_positions()
        .unwrap()
        .map(|position| transform.transform_point3(position.into()))
        .collect();
    let corners = match reader.read_indices() {
        Some(indices) => indices.into_u32().map(|index| positions[index as usize]).collect(),
        None => positions,
    };
    ScenePrimitive {
        material: primitive.material().name().unwrap().to_owned(),
        triangles: corners.as_chunks().0.to_vec(),
    }
}
