use std::ops::Index;
use std::sync::Arc;

use anahori_core::Warning;

use super::asset::NamedAsset;
use super::ids::{MaterialId, MeshId, NodeId};
use super::kind::{NodeKind, StoreyInfo};
use super::material::{PbrMaterial, TextureBinding};
use super::mesh::{Mesh, Primitive};
use super::node::Node;
use crate::math::Aabb;

/// The scene graph of a level. `model[id]` returns the node, mesh or material with that id.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Model {
    /// All nodes. The first is the root, and each parent precedes its children.
    pub nodes: Vec<Node>,
    /// All meshes. The meshes of `assets` come first. Models from one `MeshCache` share unchanged meshes.
    pub meshes: Vec<Arc<Mesh>>,
    /// All materials, used or not. The materials of `assets` come last.
    pub materials: Vec<PbrMaterial>,
    /// The user's assets, followed by the built-in assets that the prop rules name.
    pub assets: Vec<NamedAsset>,
    /// The meshes of the shell, which is the level's closed surface.
    pub objects: Vec<ShellObject>,
    /// The storeys, from the lowest up.
    pub storeys: Vec<StoreyInfo>,
    /// The node of Start.
    pub start: NodeId,
    /// The node of Goal.
    pub goal: NodeId,
    /// The node of each of the level's markers, including keys, in the level's order.
    pub markers: Vec<NodeId>,
    /// The node of each of the level's doors, in the level's order.
    pub doors: Vec<NodeId>,
    /// The nodes of the rooms, in the order of their numbers.
    ///
    /// Room data, which is this list and [`Node::room`], requires the level's regions. These are slow to compute,
    /// so by default a model has room data only if its level has roles, doors or heights.
    /// [`Mesher::into_model_with_rooms`](crate::Mesher::into_model_with_rooms) and
    /// [`Model::build_without_meshes`] provide it for any level.
    pub rooms: Vec<NodeId>,
    /// Warnings for the level designer about props and doorways.
    pub warnings: Vec<Warning>,
    /// The maximum vertical displacement of a rough floor from the level's heights, in meters.
    pub floor_displacement: f32,
    /// The shell and detail nodes, in the order that their meshes are exported.
    pub(crate) level_geometry: Vec<NodeId>,
    /// The number of `materials` that do not come from an asset.
    pub(crate) level_material_count: usize,
    /// The user's images. A `.glb` embeds them even if they are unused, so that its preset can be reopened.
    pub(crate) user_textures: Vec<TextureBinding>,
}

/// One mesh of the shell, in world space.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ShellObject {
    /// The name of the node in an exported file, from [`format_node_name`](crate::formats::format_node_name).
    pub name: String,
    /// The node.
    pub node: NodeId,
    /// The node's mesh.
    pub mesh: MeshId,
}

impl Model {
    /// The id of the root node.
    pub const ROOT: NodeId = NodeId::new(0);

    /// Returns each node that has a mesh, with that mesh.
    pub fn mesh_nodes(&self) -> impl Iterator<Item = (&Node, &Mesh)> {
        self.nodes.iter().filter_map(|node| Some((node, &self[node.mesh?])))
    }

    /// Returns each shell node and detail node, with its mesh. These meshes are in world space.
    pub fn level_geometry(&self) -> impl Iterator<Item = (&Node, &Mesh)> {
        self.level_geometry.iter().filter_map(|&id| Some((&self[id], &self[self[id].mesh?])))
    }

    /// Returns the nodes of the props.
    pub fn props(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().filter(|node| matches!(node.kind, NodeKind::Prop { .. }))
    }

    /// Returns the parent of `node`, or `None` for the root.
    pub fn get_parent(&self, node: &Node) -> Option<&Node> {
        Some(&self[node.parent?])
    }

    /// Returns the primitives of the shell.
    pub fn primitives(&self) -> impl Iterator<Item = &Primitive> {
        self.objects.iter().flat_map(|object| &self[object.mesh].primitives)
    }

    /// Returns the number of triangles in the shell.
    pub fn triangle_count(&self) -> usize {
        self.objects.iter().map(|object| self[object.mesh].triangle_count()).sum()
    }

    /// Returns the bounds of the shell.
    pub fn compute_bounds(&self) -> Aabb {
        Aabb::from_points(self.primitives().flat_map(|primitive| primitive.bounds.to_array()))
    }
}

impl Index<NodeId> for Model {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }
}

impl Index<MeshId> for Model {
    type Output = Mesh;

    fn index(&self, id: MeshId) -> &Mesh {
        &self.meshes[id.index()]
    }
}

impl Index<MaterialId> for Model {
    type Output = PbrMaterial;

    fn index(&self, id: MaterialId) -> &PbrMaterial {
        &self.materials[id.index()]
    }
}
