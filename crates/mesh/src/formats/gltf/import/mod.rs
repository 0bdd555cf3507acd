//! Imports a `.glb` or a `.gltf` as an [`Asset`]. Exporting an asset and importing it again is lossless.
//!
//! The result has no hierarchy, skin, morph target, instancing, compression or texture transform: each is baked
//! into the vertices. Built-in assets are imported in the same way.

mod accessors;
mod built_in;
mod document;
mod draco;
mod exported;
mod extensions;
mod files;
mod geometry;
mod instances;
mod limits;
mod materials;
mod meshopt;
mod nodes;
mod primitive;
mod resample;
mod scene;
mod skin;
mod textures;
mod uv_merge;
mod warnings;

use std::borrow::Cow;
use std::collections::HashMap;

use glam::Vec3;
use gltf::json::{Buffer, Index, Node, Root};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::scene::{Asset, MaterialId, PbrMaterial};
use accessors::Buffers;
use document::{Chunks, Properties, format_corruption_error};
pub use exported::ExportedDocument;
pub use files::AssetFiles;
use limits::{MAX_BUFFERS, MAX_MESHES};
use nodes::{NodeReader, is_within_coordinate_limit};
use scene::{SceneNode, find_root_nodes, flatten_nodes};
use uv_merge::merge_uv_sets;
use warnings::ImportWarnings;

impl Asset {
    /// Imports the contents of a `.glb` or a `.gltf`. `files` supplies the buffers and images that it refers to.
    pub fn read(file: &[u8], files: &dyn AssetFiles) -> Result<Self, String> {
        let chunks = Chunks::split(file)?;
        let properties = Properties::parse(&chunks.json)?;
        let extensions_required: Vec<String> = properties.parse_property("extensionsRequired")?;
        extensions::check_required_extensions(&extensions_required)?;
        let mut root = Root {
            extensions_required,
            nodes: properties.parse_property("nodes")?,
            skins: properties.parse_property("skins")?,
            ..properties.parse_resources()?
        };
        let mut warnings = list_dropped_properties(&properties);
        let scene_roots = find_scene_roots(&properties, &root.nodes, &mut warnings)?;

        let mut contents = load_buffers(&root.buffers, &chunks.binary, files)?;
        meshopt::decompress_views(&mut root, &mut contents)?;
        let document = gltf::Document::from_json_without_validation(root);
        let scene = flatten_nodes(&document.as_json().nodes, &scene_roots)?;
        let mut asset = Self::from_scene(&Buffers::new(&document, &contents), &scene, files, &mut warnings)?;
        merge_uv_sets(&mut asset, files, &mut warnings)?;
        asset.deduplicate_materials();
        Ok(Self { warnings: warnings.into_list(), ..asset })
    }

    /// Builds an asset from the visible nodes of `scene`. Unsupported features are added to `warnings`, and
    /// the asset's own `warnings` field is empty.
    fn from_scene(
        buffers: &Buffers,
        scene: &[SceneNode],
        files: &dyn AssetFiles,
        warnings: &mut ImportWarnings,
    ) -> Result<Self, String> {
        let mut reader = NodeReader::new(buffers, files, warnings);
        let (mut nodes, mut light) = (Vec::new(), None);
        for scene_node @ SceneNode { node, model_from_node, .. } in
            scene.iter().filter(|node| node.is_visible)
        {
            if node.mesh.is_none()
                && node.name.as_ref().is_some_and(|name| name.eq_ignore_ascii_case("light"))
            {
                light = Some(Vec3::from(model_from_node.translation))
                    .filter(|&point| is_within_coordinate_limit(point));
            }
            nodes.extend(reader.read_node(scene_node)?);
            if nodes.len() > MAX_MESHES {
                return Err(format!("it has more meshes than the limit of {MAX_MESHES}: join some"));
            }
        }
        if nodes.is_empty() {
            return Err("it has no triangles".into());
        }
        let mut asset = Self { nodes, materials: reader.into_materials(), light, warnings: Vec::new() };
        asset.deduplicate_materials();
        Ok(asset)
    }

    /// Merges equal materials, drops unused ones, and sorts them by first use, as an export does.
    fn deduplicate_materials(&mut self) {
        let (mut distinct, mut ids_by_key) = (Vec::<PbrMaterial>::new(), HashMap::<_, Vec<_>>::new());
        for primitive in self.nodes.iter_mut().flat_map(|node| &mut node.mesh.primitives) {
            let material = &self.materials[primitive.material.index()];
            let candidates =
                ids_by_key.entry((&material.name, material.base_color.map(f32::to_bits))).or_default();
            let existing =
                candidates.iter().copied().find(|id: &MaterialId| distinct[id.index()] == *material);
            primitive.material = existing.unwrap_or_else(|| {
                let id = MaterialId::new(distinct.len());
                candidates.push(id);
                distinct.push(material.clone());
                id
            });
        }
        self.materials = distinct;
    }
}

/// Reports the top-level properties and the extensions that the importer does not read.
fn list_dropped_properties(properties: &Properties) -> ImportWarnings {
    let mut warnings = ImportWarnings::default();
    for key in ["animations", "cameras"] {
        if !properties.parse_property::<Vec<IgnoredAny>>(key).is_ok_and(|items| items.is_empty()) {
            warnings.add_dropped_feature(key);
        }
    }
    for key in ["extensionsUsed", "extensionsRequired"] {
        let names: Vec<String> = properties.parse_property(key).unwrap_or_default();
        for name in names.iter().filter(|name| !extensions::is_implemented(name)) {
            warnings.add_dropped_feature(name);
        }
    }
    warnings
}

/// Returns the root nodes of the default scene, or of the whole file if it has no scene.
fn find_scene_roots(
    properties: &Properties,
    nodes: &[Node],
    warnings: &mut ImportWarnings,
) -> Result<Vec<Index<Node>>, String> {
    /// A glTF scene in which `nodes` is optional. The `gltf` crate's type rejects an empty scene, which
    /// Blender can write.
    #[derive(Deserialize)]
    struct Scene {
        #[serde(default)]
        nodes: Vec<Index<Node>>,
    }
    let mut scenes: Vec<Scene> = properties.parse_property("scenes")?;
    if scenes.is_empty() {
        return Ok(find_root_nodes(nodes));
    }
    let index: usize = properties.parse_property("scene")?;
    if index >= scenes.len() {
        return Err(format_corruption_error(format_args!("scene {index} does not exist")));
    }
    let roots = scenes.swap_remove(index).nodes;
    if scenes.iter().any(|scene| !scene.nodes.is_empty()) {
        warnings.add_dropped_feature("scenes other than the default");
    }
    Ok(roots)
}

/// Returns the contents of each of `buffers`. A buffer with no URI is the `binary` chunk.
fn load_buffers<'a>(
    buffers: &[Buffer],
    binary: &'a [u8],
    files: &dyn AssetFiles,
) -> Result<Vec<Cow<'a, [u8]>>, String> {
    if buffers.len() > MAX_BUFFERS {
        return Err(format!("it has more buffers than the limit of {MAX_BUFFERS}: export it as a .glb"));
    }
    let load_buffer = |buffer: &Buffer| match &buffer.uri {
        _ if meshopt::is_fallback_buffer(buffer) => Ok(Cow::default()),
        Some(uri) => files.read_buffer(uri).map(Cow::Owned),
        None => Ok(Cow::Borrowed(binary)),
    };
    buffers.iter().map(load_buffer).collect()
}
