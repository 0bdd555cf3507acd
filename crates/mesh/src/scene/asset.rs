use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::material::PbrMaterial;
use super::mesh::Mesh;

/// An imported 3D model, either built-in or user-supplied. Props are instances of its nodes.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Asset {
    /// The nodes that have a mesh. There is at least one.
    pub nodes: Vec<AssetNode>,
    /// The distinct materials that the meshes refer to, in order of first use.
    pub materials: Vec<PbrMaterial>,
    /// The position of the empty node named `Light`, if the file has one.
    pub light: Option<Vec3>,
    /// Warnings about features that the import discarded or that engines will not render. They omit the
    /// asset's name.
    pub warnings: Vec<String>,
}

// An asset contains no NaN. With `Eq`, two `Arc`s of one asset compare equal by address.
impl Eq for Asset {}

/// One mesh of an asset, such as a chest or its lid. Its rotation and scale are baked into its vertices.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct AssetNode {
    /// The origin of the mesh, in the asset's space.
    pub pivot: Vec3,
    /// The mesh, which has the name of the imported node.
    pub mesh: Mesh,
}

/// An asset with the name that a preset refers to it by.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct NamedAsset {
    /// The file name, or the name of a built-in asset.
    pub name: String,
    /// The asset.
    pub asset: Arc<Asset>,
    /// Whether the asset is compiled in. A `.glb` embeds every other asset, even an unused one.
    pub is_built_in: bool,
}

impl Asset {
    /// Returns the three positions of each triangle of each node, transformed by `transform`.
    pub fn transform_triangles(&self, transform: Affine3A) -> impl Iterator<Item = [Vec3; 3]> {
        self.nodes.iter().flat_map(move |node| node.mesh.transform_triangles(transform * node.transform()))
    }
}

impl AssetNode {
    /// Returns the transform from the mesh's space to the asset's.
    pub fn transform(&self) -> Affine3A {
        Affine3A::from_translation(self.pivot)
    }
}
