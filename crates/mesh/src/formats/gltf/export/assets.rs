//! Writes the meshes of assets, which all their instances share, and embeds the user's assets.

use glam::Vec3;
use gltf::json::{self, Index};

use super::document::Document;
use crate::formats::gltf::extras::EmbeddedAssets;
use crate::formats::gltf::names::{format_variant_name, list_prop_stems};
use crate::scene::{Asset, Collision, MeshId, NamedAsset, Primitive};

impl<'a> Document<'a> {
    /// Returns the mesh of each node of `asset`, which is called `name`. They are added on first use.
    fn add_asset_meshes(&mut self, name: &'a str, asset: &'a Asset) -> &[Index<json::Mesh>] {
        if !self.asset_meshes.contains_key(name) {
            let mut meshes = Vec::new();
            for (node, stem) in asset.nodes.iter().zip(list_prop_stems(name, asset)) {
                let add_primitive = |primitive: &Primitive| {
                    let material = self.add_asset_material(&asset.materials[primitive.material.index()]);
                    self.add_primitive(primitive, material)
                };
                let primitives = node.mesh.primitives.iter().map(add_primitive).collect();
                let mesh_name = self.names.reserve_mesh_name(&stem);
                meshes.push(self.add_mesh(mesh_name, primitives));
            }
            self.asset_meshes.insert(name, meshes);
        }
        &self.asset_meshes[name]
    }

    /// Adds the meshes of `asset`, which is called `name`. Returns the glTF nodes that represent `asset` in a
    /// standalone file.
    pub fn create_asset_nodes(&mut self, name: &'a str, asset: &'a Asset) -> Vec<json::Node> {
        let create_node = |name: &str, translation: Vec3, mesh| json::Node {
            name: Some(name.into()),
            translation: Some(translation.into()),
            mesh,
            ..Default::default()
        };
        let nodes = asset.nodes.iter().zip(self.add_asset_meshes(name, asset));
        nodes
            .map(|(node, &mesh)| create_node(&node.mesh.name, node.pivot, Some(mesh)))
            .chain(asset.light.map(|position| create_node("Light", position, None)))
            .collect()
    }

    /// Embeds each of `assets` that is not built in, even if no prop uses it. Must be called while the binary
    /// buffer is empty.
    pub fn embed_user_assets(&mut self, assets: &'a [NamedAsset]) -> EmbeddedAssets {
        let user_assets = assets.iter().filter(|named_asset| !named_asset.is_built_in);
        let nodes_by_asset = user_assets
            .map(|named_asset| {
                (named_asset.name.clone(), self.create_asset_nodes(&named_asset.name, &named_asset.asset))
            })
            .collect();
        EmbeddedAssets { nodes_by_asset, byte_count: self.buffer_length as u64 }
    }

    /// Returns the glTF mesh for the prop mesh `id` with the collision mode `collision`. `id` must be the
    /// mesh of the node at `node_index` in `named_asset`.
    ///
    /// Godot applies a mesh's collider to every node that uses the mesh. Each additional collision mode
    /// therefore gets a copy of the mesh, which shares the original's accessors.
    pub fn add_prop_mesh(
        &mut self,
        id: MeshId,
        named_asset: &'a NamedAsset,
        node_index: usize,
        collision: Collision,
    ) -> Index<json::Mesh> {
        let variants = self.mesh_variants.entry(id).or_default();
        if let Some(&(_, mesh)) = variants.iter().find(|(existing, _)| *existing == collision) {
            return mesh;
        }
        let mesh = match variants.first() {
            None => self.add_asset_meshes(&named_asset.name, &named_asset.asset)[node_index],
            Some((_, original)) => {
                let json::Mesh { name, primitives, .. } = self.root.meshes[original.value()].clone();
                let name =
                    self.names.reserve_mesh_name(&format_variant_name(&name.unwrap_or_default(), collision));
                self.add_mesh(name, primitives)
            }
        };
        self.mesh_variants.entry(id).or_default().push((collision, mesh));
        mesh
    }
}
