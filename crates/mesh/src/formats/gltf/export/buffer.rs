//! The binary chunk, and the buffer views and accessors that describe it.

use std::io::{self, Write};
use std::sync::Arc;

use anahori_core::Progress;
use bytemuck::cast_slice;
use glam::Vec4;

use super::tangents::generate_tilted_tangents;
use crate::scene::{Geometry, Mesh, SceneStream};

/// The contents of one or more consecutive buffer views.
pub(super) enum BufferBlock<'a> {
    Bytes(&'a [u8]),
    Geometry(Arc<Geometry>),
    /// The level geometry of `scene`. Tangents are generated while writing, so that the `Model` need not
    /// store them.
    LevelGeometry {
        scene: &'a SceneStream<'a>,
        has_tangents: bool,
    },
}

impl BufferBlock<'_> {
    pub fn write(&self, writer: &mut impl Write, progress: &Progress) -> io::Result<()> {
        match *self {
            Self::Bytes(bytes) => write_padded(bytes, writer),
            Self::Geometry(ref geometry) => write_geometry(geometry, &geometry.tangents, writer),
            Self::LevelGeometry { scene, has_tangents } => {
                let generate_tangents = |mesh: &Mesh| -> Vec<_> {
                    let primitives = mesh.primitives.iter();
                    primitives
                        .map(|primitive| has_tangents.then(|| generate_tilted_tangents(primitive)))
                        .collect()
                };
                scene.for_each_mesh(progress, generate_tangents, |_, mesh, tangents| {
                    mesh.primitives.iter().zip(tangents).try_for_each(|(primitive, tangents)| {
                        write_geometry(primitive, &tangents.unwrap_or_default(), writer)
                    })
                })
            }
        }
    }
}

/// Writes the buffers of `geometry` in the order of the views that `create_primitive` adds.
fn write_geometry(geometry: &Geometry, tangents: &[Vec4], writer: &mut impl Write) -> io::Result<()> {
    [cast_slice(&geometry.vertices), cast_slice(tangents)]
        .into_iter()
        .chain(geometry.extra_uv_sets.iter().map(|uvs| cast_slice(uvs)))
        .chain([cast_slice(&geometry.colors), geometry.indices.as_bytes()])
        .try_for_each(|bytes| write_padded(bytes, writer))
}

/// Writes `bytes`, followed by zeros up to a multiple of 4 bytes.
fn write_padded(bytes: &[u8], writer: &mut impl Write) -> io::Result<()> {
    writer.write_all(bytes)?;
    writer.write_all(&[0; 3][..bytes.len().next_multiple_of(4) - bytes.len()])
}
