//! Decodes a primitive's `KHR_draco_mesh_compression` data.

use std::collections::HashMap;

use draco_core::{DataType as DracoType, DecodeLimits, DecoderBuffer, ErrorKind, Mesh, MeshDecoder};
use gltf::accessor::DataType;
use gltf::json::Index;
use gltf::json::buffer::View;
use gltf::json::mesh::{Primitive, Semantic};
use serde::Deserialize;

use super::accessors::{Buffers, group_components};
use super::document::{catch_decoder_panic, format_corruption_error, parse_extension};
use super::extensions::DRACO;
use super::limits::{MAX_DECOMPRESSED_BYTES, MAX_TRIANGLES, MAX_VERTICES, describe_triangle_limit};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Extension {
    buffer_view: Index<View>,
    attributes: HashMap<String, u32>,
}

pub(super) struct DracoMesh {
    mesh: Mesh,
    /// The unique ID within `mesh` of each glTF attribute.
    attribute_ids: HashMap<String, u32>,
}

impl DracoMesh {
    /// Decodes the Draco data of `primitive`. Returns `None` if `primitive` is not compressed.
    pub fn decode(buffers: &Buffers, primitive: &Primitive) -> Result<Option<Self>, String> {
        let extensions = primitive.extensions.as_ref().map(|extensions| &extensions.others);
        let Some(extension) = parse_extension::<Extension>(extensions, DRACO)? else { return Ok(None) };
        let source = buffers.get_view_bytes(extension.buffer_view)?;
        buffers.count_decoded_values(source.len() + extension.attributes.len())?;
        let mesh = catch_decoder_panic("Draco", || decode_mesh(source))?;
        if mesh.num_points() > MAX_VERTICES {
            return Err(describe_triangle_limit());
        }
        let decoded_bytes: usize =
            (0..mesh.num_attributes()).map(|id| mesh.attribute(id).buffer().data_size()).sum();
        buffers.count_decoded_values(decoded_bytes / size_of::<f32>())?;
        Ok(Some(Self { mesh, attribute_ids: extension.attributes }))
    }

    pub fn get_vertex_count(&self) -> usize {
        self.mesh.num_points()
    }

    pub fn list_indices(&self) -> Vec<u32> {
        self.mesh.faces().as_flattened().iter().map(|point| point.0).collect()
    }

    /// Returns the first `N` components of the attribute `semantic` for each vertex, or `None` if the Draco
    /// data lacks that attribute.
    pub fn read_attribute<const N: usize>(
        &self,
        semantic: &Semantic,
        is_normalized: bool,
    ) -> Result<Option<Vec<[f32; N]>>, String> {
        let name = semantic.to_string();
        let Some(&id) = self.attribute_ids.get(&name) else { return Ok(None) };
        let describe_error =
            || format_corruption_error(format_args!("the Draco attribute {name} is missing or not finite"));
        let attribute = self.mesh.attribute_by_unique_id(id).ok_or_else(describe_error)?;
        let normalized_type = match attribute.data_type() {
            _ if !is_normalized => None,
            DracoType::Int8 => Some(DataType::I8),
            DracoType::Uint8 => Some(DataType::U8),
            DracoType::Int16 => Some(DataType::I16),
            DracoType::Uint16 => Some(DataType::U16),
            _ => None,
        };
        let width = usize::from(attribute.num_components()).clamp(1, N);
        let components = attribute.read_f32s(self.mesh.num_points(), width);
        group_components(&components, width, normalized_type).map(Some).ok_or_else(describe_error)
    }
}

fn decode_mesh(source: &[u8]) -> Result<Mesh, String> {
    let limits = DecodeLimits::default()
        .with_max_faces(MAX_TRIANGLES as u64)
        .with_max_points(MAX_VERTICES as u64)
        .with_max_decoded_bytes(MAX_DECOMPRESSED_BYTES as u64);
    let mut mesh = Mesh::new();
    match MeshDecoder::new().decode(&mut DecoderBuffer::new(source).with_limits(limits), &mut mesh) {
        Ok(()) => Ok(mesh),
        Err(error) if error.kind() == ErrorKind::LimitExceeded => Err(format!(
            "its Draco data is over the limit of {MAX_TRIANGLES} triangles or {} MiB: simplify it",
            MAX_DECOMPRESSED_BYTES >> 20
        )),
        Err(error) => {
            Err(format_corruption_error(format_args!("its Draco data cannot be decoded ({error})")))
        }
    }
}
