//! Writes a scene graph, or one asset, as binary glTF that requires no extension.

mod assets;
mod buffer;
mod document;
mod lights;
mod materials;
mod meshes;
mod name_registry;
mod nodes;
mod tangents;

use std::io::{self, Write};

use anahori_core::Progress;
use serde_json::json;

use super::extras::{EmbeddedAssets, PRESET_KEY};
use crate::scene::{Asset, Model, SceneStream};
use document::{Document, to_extras};

/// Writes `scene` to `writer` as a `.glb`, with the text `preset` embedded in the root node.
///
/// Fails for a model from [`Model::build_without_meshes`].
pub fn write_glb(
    scene: &SceneStream,
    preset: &str,
    writer: &mut impl Write,
    progress: &Progress,
) -> io::Result<()> {
    let (model, mut document) = (&*scene.model, Document::default());
    for material in &model.materials[..model.level_material_count] {
        document.names.insert_material_name(&material.name);
    }
    let embedded_assets = document.embed_user_assets(&model.assets);
    for texture in &model.user_textures {
        document.add_texture(texture);
    }
    document.add_level_geometry(scene);
    let root = document.add_subtree(model, Model::ROOT)?;
    document.root.nodes[root.value()].extras = to_extras(&json!({ PRESET_KEY: preset }))?;
    document.write(vec![root], embedded_assets, writer, progress)
}

/// Writes `asset` to `writer` as a `.glb` that imports as an equal asset. `name` is its file name.
pub fn write_asset(name: &str, asset: &Asset, writer: &mut impl Write) -> io::Result<()> {
    let mut document = Document::default();
    let nodes = document.create_asset_nodes(name, asset);
    let nodes = nodes.into_iter().map(|node| document.root.push(node)).collect();
    document.write(nodes, EmbeddedAssets::default(), writer, &Progress::default())
}
