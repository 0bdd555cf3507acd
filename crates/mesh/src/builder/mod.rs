//! The input and the geometry buffers that all styles and details share.
//!
//! # Coordinates
//!
//! A *map position* is in meters from the grid's top left corner. A [`QuantizedPoint`] is a world X and Z on
//! an integer lattice. [`QuantizedFrame`] converts between the two.
//!
//! # Invariants
//!
//! - Every quantized point is exact as an `f32`, so adjacent chunks agree bit for bit on their border.
//! - Each vertex belongs to one chart. A mesh's charts are packed into the unit square without overlap.
//! - Builders keep their buffers from chunk to chunk, but no state that affects the output.

mod chunks;
mod context;
mod estimate;
mod lightmap;
mod material_overrides;
mod mesh_builder;
mod primitive_builder;
mod quantized_frame;
mod rectangle_cover;
mod stacking;

pub(crate) use chunks::{Chunk, ChunkGrid, MAX_CHUNKS, count_chunks};
pub(crate) use context::MeshContext;
pub(crate) use estimate::{MeshSizeEstimate, TileCounts, get_vertex_byte_count};
pub(crate) use material_overrides::MaterialOverrides;
pub(crate) use mesh_builder::{MeshBuilder, MeshLayout, MeshNode, MeshSection};
pub(crate) use primitive_builder::{Exposure, PrimitiveBuilder, VertexInput, create_planar_projection};
pub(crate) use quantized_frame::{QuantizedFrame, QuantizedPoint};
pub(crate) use rectangle_cover::{cover_with_rectangles, get_corner_tiles};
pub(crate) use stacking::{Shaft, format_storey_name};
