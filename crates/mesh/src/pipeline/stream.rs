//! Builds a [`SceneStream`], which keeps only some chunks in memory.

use std::sync::Arc;

use anahori_core::{Cancelled, Error};

use super::geometry::{GeometryMesher, LevelMeshes};
use super::stages::Mesher;
use crate::builder::MeshNode;
use crate::scene::{ChunkSource, Mesh, PrimitiveSummary, SceneStream, get_batch_size, process_in_batches};

/// The result of meshing each chunk once within a memory budget.
struct FirstPass {
    /// The meshes that stay in memory: those of the chunks within the budget, and those that belong to no
    /// chunk.
    resident: LevelMeshes,
    /// The nodes of the chunks beyond the budget. Their meshes have no primitives, and are rebuilt on export.
    deferred: Vec<MeshNode>,
    /// For each item of `deferred`, the summaries of its discarded primitives.
    deferred_summaries: Vec<Vec<PrimitiveSummary>>,
}

impl<'a> Mesher<'a> {
    /// Returns a stream that keeps about `budget_bytes` of level geometry in memory, plus the chunks being
    /// meshed. It has room data for any level.
    pub fn into_stream(mut self, budget_bytes: u64) -> Result<SceneStream<'a>, Error> {
        let first_pass = self.run_mesh_stage(true, |geometry| geometry.run_first_pass(budget_bytes))?;
        Ok(self.assemble_stream(first_pass))
    }

    /// Returns a stream as [`Self::into_stream`] does, but with no room nodes and no [`Node::room`]. This
    /// avoids computing the level's regions for a format that does not store them.
    ///
    /// [`Node::room`]: crate::scene::Node::room
    pub fn into_stream_without_rooms(self, budget_bytes: u64) -> Result<SceneStream<'a>, Error> {
        let first_pass = self.geometry.run_first_pass(budget_bytes)?;
        Ok(self.assemble_stream(first_pass))
    }

    fn assemble_stream(
        self,
        FirstPass { resident, deferred, deferred_summaries }: FirstPass,
    ) -> SceneStream<'a> {
        let Self { geometry, mut contents, .. } = self;
        let mut level_geometry = contents.order_level_geometry(&resident);
        level_geometry.extend(deferred);
        let model = contents.into_model(geometry.meshers(), level_geometry);
        let deferred_indices = resident.by_chunk.len()..geometry.chunk_count();
        SceneStream::new(model, deferred_summaries, Box::new(geometry), deferred_indices)
    }
}

impl GeometryMesher<'_> {
    fn run_first_pass(&self, budget_bytes: u64) -> Result<FirstPass, Error> {
        let in_flight_bytes =
            self.chunk_count().min(2 * get_batch_size()) as u64 * self.estimate_chunk_bytes();
        self.prepare_chunks(self.estimate.byte_count.min(budget_bytes) + 2 * in_flight_bytes)?;

        let (mut by_chunk, mut deferred, mut deferred_summaries) = (Vec::new(), Vec::new(), Vec::new());
        let mut resident_bytes = 0;
        let store_chunk = |chunk: Result<Vec<MeshNode>, Cancelled>| -> Result<(), Cancelled> {
            let chunk = chunk?;
            let summaries = chunk.iter().map(|mesh_node| PrimitiveSummary::from_mesh(&mesh_node.mesh));
            if resident_bytes < budget_bytes {
                resident_bytes += summaries.flatten().map(|summary| summary.count_bytes()).sum::<u64>();
                by_chunk.push(chunk);
            } else {
                deferred_summaries.extend(summaries);
                deferred.extend(chunk.into_iter().map(|MeshNode { node, mesh }| MeshNode {
                    node,
                    mesh: Arc::new(Mesh { name: mesh.name.clone(), primitives: Vec::new() }),
                }));
            }
            Ok(())
        };
        process_in_batches(0..self.chunk_count(), |index| self.mesh_chunk(index), store_chunk)?;
        let resident = LevelMeshes { unchunked: self.mesh_unchunked_geometry(&by_chunk)?, by_chunk };
        Ok(FirstPass { resident, deferred, deferred_summaries })
    }
}

impl ChunkSource for GeometryMesher<'_> {
    fn build_meshes(&self, chunk_index: usize) -> Result<Vec<Arc<Mesh>>, Cancelled> {
        Ok(self.mesh_chunk(chunk_index)?.into_iter().map(|mesh_node| mesh_node.mesh).collect())
    }
}
