//! Reads a node's `EXT_mesh_gpu_instancing` transforms.

use glam::Affine3A;
use gltf::json::{Accessor, Index, Node};
use serde::Deserialize;

use super::accessors::Buffers;
use super::document::{format_corruption_error, parse_extension};
use super::extensions::INSTANCING;
use super::scene::compose_transform;

#[derive(Deserialize)]
struct Extension {
    attributes: Attributes,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
struct Attributes {
    translation: Option<Index<Accessor>>,
    rotation: Option<Index<Accessor>>,
    scale: Option<Index<Accessor>>,
}

/// Returns each instance's transform in the space of `node`, or `None` if the node is not instanced.
pub(super) fn read_instances(buffers: &Buffers, node: &Node) -> Result<Option<Vec<Affine3A>>, String> {
    let extensions = node.extensions.as_ref().map(|extensions| &extensions.others);
    let Some(Extension { attributes }) = parse_extension(extensions, INSTANCING)? else { return Ok(None) };
    let accessors = [attributes.translation, attributes.rotation, attributes.scale].into_iter().flatten();
    let counts: Vec<_> = accessors.map(|index| buffers.get_element_count(index)).collect::<Result<_, _>>()?;
    let Some(&instance_count) = counts.first() else { return Ok(None) };
    if counts.iter().any(|&count| count != instance_count) {
        return Err(format_corruption_error(format_args!(
            "the attributes of {INSTANCING} differ in length: {counts:?}"
        )));
    }

    let translations = attributes.translation.map(|index| buffers.read_accessor(index)).transpose()?;
    let rotations = attributes.rotation.map(|index| buffers.read_accessor(index)).transpose()?;
    let scales = attributes.scale.map(|index| buffers.read_accessor(index)).transpose()?;
    let get_transform = |instance: usize| {
        compose_transform(
            translations.as_ref().map(|translations| translations[instance]),
            rotations.as_ref().map(|rotations| rotations[instance]),
            scales.as_ref().map(|scales| scales[instance]),
        )
    };
    Ok(Some((0..instance_count).map(get_transform).collect()))
}
