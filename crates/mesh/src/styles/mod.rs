//! Builds the shell, chunk by chunk, in the solid, boxes or organic style, and the stairwells that join
//! storeys.
//!
//! # Invariants
//!
//! - Other layers use a style only through the `MeshStyle` and [`ChunkMesher`] traits.
//! - A chunk's mesh does not depend on the thread that builds it or on the order of chunks.
//! - The chunks of a storey form a closed surface, except for the holes that `stairwell` connects.

mod boxes;
mod chunk_mesher;
mod clearance;
mod constants;
mod context_setup;
mod estimate;
mod factory;
mod mesh_style;
mod organic;
mod scratch_buffers;
mod solid;
mod stairwell;
mod stairwell_dimensions;
mod stairwell_ring;
mod vertex_splitting;

pub(crate) use chunk_mesher::{ChunkMesher, DisplacementBounds, StoreyMeshers, WallMarkerMap};
pub use estimate::ModelSizeEstimate;
pub(crate) use factory::create_meshers;
pub(crate) use scratch_buffers::ScratchBuffers;
pub(crate) use stairwell::build_stairwell;
