//! Runs the stages that turn a level into a [`Model`](crate::scene::Model). Only `stages.rs` orders them.
//!
//! [`Mesher::new`] runs the stages that need no shell triangles: liquids, markers, doors and props. Chunks are
//! then meshed on demand: all at once for a model, through a [`MeshCache`], or in batches for a stream.
//!
//! A chunk has the same meshes on any thread and on every build, so it can be cached, or dropped and rebuilt.
//! Each entry point validates the mesh settings before any stage reads them.

mod cache;
mod cache_key;
mod geometry;
mod graph;
mod input;
mod stages;
mod stream;

pub use cache::MeshCache;
pub use input::MeshInput;
pub use stages::{Mesher, compute_route_positions};
