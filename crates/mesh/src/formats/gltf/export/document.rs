use std::collections::HashMap;
use std::io::{self, Write};

use anahori_core::Progress;
use gltf::json::accessor::{ComponentType, GenericComponentType, Type};
use gltf::json::buffer::{Target, View};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Accessor, Extras, Index, Root};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::buffer::BufferBlock;
use super::name_registry::NameRegistry;
use crate::formats::gltf::checksum::{CHECKSUM_PLACEHOLDER, insert_checksum};
use crate::formats::gltf::extras::{EmbeddedAssets, GENERATOR};
use crate::scene::{Collision, Image, Light, MeshId, PbrMaterial, Sampler};

/// The total size of the file header and the two chunk headers.
const HEADER_BYTES: usize = 12 + 2 * 8;

/// A `.glb` being built: its JSON, its binary data, and the lookup tables that deduplicate its items.
#[derive(Default)]
pub(super) struct Document<'a> {
    pub root: Root,
    /// The contents of the buffer, in order.
    pub blocks: Vec<BufferBlock<'a>>,
    pub buffer_length: usize,
    pub names: NameRegistry,
    /// The `Image` from which each element of `root.images` was created.
    pub images: Vec<&'a Image>,
    /// The `Sampler` from which each element of `root.samplers` was created.
    pub samplers: Vec<Sampler>,
    /// The level's own materials, by name.
    pub level_materials: FxHashMap<&'a str, Index<json::Material>>,
    /// The distinct materials of all assets.
    pub asset_materials: Vec<(&'a PbrMaterial, Index<json::Material>)>,
    /// The indices of the materials that have a texture, and so need UVs.
    pub textured_materials: FxHashSet<usize>,
    /// The meshes that belong to no asset.
    pub level_meshes: FxHashMap<MeshId, Index<json::Mesh>>,
    /// By asset name, the mesh of each of the asset's nodes.
    pub asset_meshes: HashMap<&'a str, Vec<Index<json::Mesh>>>,
    /// For each prop mesh, the glTF mesh that has been added for each collision mode.
    pub mesh_variants: FxHashMap<MeshId, Vec<(Collision, Index<json::Mesh>)>>,
    /// Each `Light` written to `KHR_lights_punctual`, with the emissive cube mesh that substitutes for it in
    /// Blender.
    pub lights: Vec<(Light, Index<json::Mesh>)>,
}

/// The value of `asset.extras`. The checksum field is serialized first, so that a text search for its key
/// cannot match user data.
#[derive(Serialize)]
struct AssetExtras {
    anahori_seal: &'static str,
    #[serde(flatten)]
    embedded_assets: EmbeddedAssets,
}

pub(super) fn to_extras(value: &impl Serialize) -> io::Result<Extras> {
    Ok(Some(serde_json::value::to_raw_value(value)?))
}

impl Document<'_> {
    /// Adds `name` to `extensionsUsed`.
    pub fn declare_extension(&mut self, name: &str) {
        if !self.root.extensions_used.iter().any(|used| used == name) {
            self.root.extensions_used.push(name.to_owned());
        }
    }

    /// Writes the file to `writer`, with one scene that has `root_nodes`.
    pub fn write(
        self,
        root_nodes: Vec<Index<json::Node>>,
        embedded_assets: EmbeddedAssets,
        writer: &mut impl Write,
        progress: &Progress,
    ) -> io::Result<()> {
        let Self { mut root, blocks, buffer_length, .. } = self;
        // glTF forbids an empty buffer.
        if buffer_length == 0 {
            return Err(io::Error::other("the model has no meshes, and a .glb requires at least one"));
        }
        let scene =
            json::Scene { name: Some("Scene".into()), nodes: root_nodes, extensions: None, extras: None };
        root.scene = Some(root.push(scene));
        let byte_length = buffer_length.into();
        root.push(json::Buffer { byte_length, name: None, uri: None, extensions: None, extras: None });
        root.asset.generator = Some(GENERATOR.into());
        root.asset.extras = to_extras(&AssetExtras { anahori_seal: CHECKSUM_PLACEHOLDER, embedded_assets })?;

        let mut json = serde_json::to_vec(&root)?;
        json.resize(json.len().next_multiple_of(4), b' ');
        insert_checksum(&mut json);
        let file_length = u32::try_from(HEADER_BYTES + json.len() + buffer_length)
            .map_err(|_| io::Error::other("a .glb holds under 4 GiB: lower grid.width and grid.height"))?;
        writer.write_all([*b"glTF", 2_u32.to_le_bytes(), file_length.to_le_bytes()].as_flattened())?;
        writer.write_all([(json.len() as u32).to_le_bytes(), *b"JSON"].as_flattened())?;
        writer.write_all(&json)?;
        writer.write_all([(buffer_length as u32).to_le_bytes(), *b"BIN\0"].as_flattened())?;
        blocks.iter().try_for_each(|block| block.write(writer, progress))
    }

    /// Adds a buffer view of the next `byte_count` bytes. The caller must append their contents to `blocks`.
    pub fn add_buffer_view(&mut self, byte_count: usize, target: Option<Target>) -> Index<View> {
        let byte_offset = self.buffer_length;
        self.buffer_length += byte_count.next_multiple_of(4);
        self.root.push(View {
            buffer: Index::new(0),
            byte_length: byte_count.into(),
            byte_offset: Some(byte_offset.into()),
            byte_stride: None,
            target: target.map(Valid),
            name: None,
            extensions: None,
            extras: None,
        })
    }

    /// Adds an accessor of `count` elements that start at `byte_offset` in `view`.
    pub fn add_accessor(
        &mut self,
        view: Index<View>,
        byte_offset: usize,
        count: usize,
        component_type: ComponentType,
        element_type: Type,
    ) -> Index<Accessor> {
        self.root.push(Accessor {
            buffer_view: Some(view),
            byte_offset: (byte_offset > 0).then(|| byte_offset.into()),
            count: count.into(),
            component_type: Valid(GenericComponentType(component_type)),
            type_: Valid(element_type),
            // The only integer vectors are vertex colors.
            normalized: component_type != ComponentType::F32 && element_type != Type::Scalar,
            min: None,
            max: None,
            name: None,
            sparse: None,
            extensions: None,
            extras: None,
        })
    }
}
