//! Reads the JSON of an exported level, to find its preset, its images and the models that it embeds.

use std::borrow::Cow;
use std::ops::Range;

use gltf::json::{Index, Node};
use serde_json::Value;
use serde_json::value::RawValue;

use super::accessors::Buffers;
use super::document::Properties;
use super::files::AssetFiles;
use super::scene::{find_root_nodes, flatten_nodes};
use super::warnings::ImportWarnings;
use crate::formats::gltf::checksum::has_checksum_mismatch;
use crate::formats::gltf::extras::{EmbeddedAssets, GENERATOR, PRESET_KEY};
use crate::scene::{Asset, TextureSlot};

/// The JSON chunk of a level that Anahori exported. Another program may have saved it since.
pub struct ExportedDocument {
    /// The text of the embedded preset, or `None` if the file has none.
    pub preset: Option<String>,
    /// The parsed JSON. Nodes are omitted to save memory, because a level can have a million of them.
    document: gltf::Document,
    embedded_assets: EmbeddedAssets,
}

impl ExportedDocument {
    /// Parses the JSON chunk `json`.
    pub fn parse(json: &[u8]) -> Result<Self, String> {
        let properties = Properties::parse(json)?;
        let nodes: Vec<&RawValue> = properties.parse_property("nodes")?;
        let extras = properties.parse_property::<gltf::json::Asset>("asset")?.extras;
        let embedded_assets: EmbeddedAssets =
            extras.and_then(|extras| serde_json::from_str(extras.get()).ok()).unwrap_or_default();
        // Accessors are parsed only if the file embeds models, because a large level has about 100,000.
        let root = if embedded_assets.nodes_by_asset.is_empty() {
            properties.parse_material_resources()?
        } else {
            properties.parse_resources()?
        };
        Ok(Self {
            preset: nodes.into_iter().filter(|node| node.get().contains(PRESET_KEY)).find_map(parse_preset),
            document: gltf::Document::from_json_without_validation(root),
            embedded_assets,
        })
    }

    /// Returns whether `json` is glTF that another program wrote or changed.
    pub fn is_edited(json: &[u8]) -> bool {
        Properties::parse(json).is_ok_and(|properties| {
            let asset = properties.parse_property::<gltf::json::Asset>("asset");
            asset.ok().and_then(|asset| asset.generator).as_deref() != Some(GENERATOR)
                || has_checksum_mismatch(json)
        })
    }

    /// Returns the number of bytes at the start of the binary chunk that [`Self::read_models`] requires.
    pub fn get_model_byte_count(&self) -> u64 {
        self.embedded_assets.byte_count
    }

    /// Returns the name and asset of each embedded model. `binary` is a prefix of the binary chunk.
    pub fn read_models(&self, binary: &[u8], files: &dyn AssetFiles) -> Result<Vec<(String, Asset)>, String> {
        let contents = [Cow::Borrowed(binary)];
        let read_model = |(name, nodes): (&String, &Vec<Node>)| {
            let buffers = Buffers::new(&self.document, &contents);
            let scene = flatten_nodes(nodes, &find_root_nodes(nodes))?;
            Ok((name.clone(), Asset::from_scene(&buffers, &scene, files, &mut ImportWarnings::default())?))
        };
        self.embedded_assets.nodes_by_asset.iter().map(read_model).collect()
    }

    /// Returns the index of the image called `name`.
    pub fn find_image_by_name(&self, name: &str) -> Option<usize> {
        self.document.as_json().images.iter().position(|image| image.name.as_deref() == Some(name))
    }

    /// Returns the index of the image in `slot` of the material called `material_name`. Only the base color,
    /// normal and metallic-roughness slots are supported.
    pub fn find_image_by_material(&self, material_name: &str, slot: TextureSlot) -> Option<usize> {
        let root = self.document.as_json();
        let material =
            root.materials.iter().find(|material| material.name.as_deref() == Some(material_name))?;
        let texture = match slot {
            TextureSlot::BaseColor => material.pbr_metallic_roughness.base_color_texture.as_ref()?.index,
            TextureSlot::Normal => material.normal_texture.as_ref()?.index,
            TextureSlot::MetallicRoughness => {
                material.pbr_metallic_roughness.metallic_roughness_texture.as_ref()?.index
            }
            TextureSlot::Emissive | TextureSlot::Occlusion | TextureSlot::Transmission => return None,
        };
        Some(root.get(texture)?.source.value()).filter(|&index| index < root.images.len())
    }

    /// Returns the byte range of the image at `image_index` within the binary chunk.
    pub fn get_image_range(&self, image_index: usize) -> Option<Range<u64>> {
        let root = self.document.as_json();
        let image: &gltf::json::Image = root.get(Index::new(image_index.try_into().ok()?))?;
        let view = root.get(image.buffer_view?)?;
        let start = view.byte_offset.map_or(0, |offset| offset.0);
        Some(start..start.checked_add(view.byte_length.0)?)
    }
}

fn parse_preset(node: &RawValue) -> Option<String> {
    let extras = serde_json::from_str::<Node>(node.get()).ok()?.extras?;
    serde_json::from_str::<Value>(extras.get()).ok()?.get(PRESET_KEY)?.as_str().map(str::to_owned)
}
