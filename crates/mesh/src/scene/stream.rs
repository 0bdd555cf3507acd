//! Lets an exporter write a model that is too large to fit in memory.
//!
//! A file's header lists its buffer sizes, so each chunk is meshed once to compute them. Chunks stay in
//! memory until the memory budget is reached. The remaining chunks are *deferred*: they are discarded and
//! remeshed during writing, which is faster than allocating memory for all of them.

use std::borrow::Cow;
use std::io;
use std::ops::Range;
use std::sync::Arc;

use anahori_core::{Cancelled, Progress};
use glam::{Vec2, Vec4};
use rayon::prelude::*;

use super::geometry::{Indices, Vertex};
use super::ids::MaterialId;
use super::material::PbrMaterial;
use super::mesh::{Mesh, Primitive};
use super::model::Model;
use super::node::Node;
use crate::math::Aabb;

/// The batch size per thread, which is enough to balance the load. A whole batch is in memory at once.
const BATCH_ITEMS_PER_THREAD: usize = 4;

/// A model whose level geometry is read one mesh at a time. Any `&Model` converts into one.
pub struct SceneStream<'a> {
    /// The scene graph. The meshes of deferred chunks have no primitives.
    pub(crate) model: Cow<'a, Model>,
    /// The primitives of each mesh of [`Model::level_geometry`].
    summaries: Vec<Vec<PrimitiveSummary>>,
    /// The source and the indices of the chunks that are remeshed during writing, after all other meshes.
    /// `None` for a stream that borrows a complete model.
    deferred_chunks: Option<(Box<dyn ChunkSource + 'a>, Range<usize>)>,
}

/// Builds the meshes of a chunk on demand.
pub(crate) trait ChunkSource: Sync {
    /// Returns the meshes of the chunk at `chunk_index`. They must be identical on every call.
    fn build_meshes(&self, chunk_index: usize) -> Result<Vec<Arc<Mesh>>, Cancelled>;
}

/// The material, buffer sizes and bounds of a primitive.
#[derive(Clone, Copy)]
pub(crate) struct PrimitiveSummary {
    pub material: MaterialId,
    pub vertex_count: usize,
    pub index_count: usize,
    pub bytes_per_index: usize,
    pub extra_uv_set_count: usize,
    /// Whether any UV of set 0 is nonzero.
    pub has_uvs: bool,
    pub has_colors: bool,
    pub has_tangents: bool,
    pub bounds: Aabb,
}

impl PrimitiveSummary {
    pub fn new(primitive: &Primitive) -> Self {
        Self {
            material: primitive.material,
            vertex_count: primitive.vertices.len(),
            index_count: primitive.indices.count(),
            bytes_per_index: if matches!(primitive.indices, Indices::U16(_)) { 2 } else { 4 },
            extra_uv_set_count: primitive.extra_uv_sets.len(),
            has_uvs: primitive.vertices.iter().any(|vertex| vertex.uv != Vec2::ZERO),
            has_colors: !primitive.colors.is_empty(),
            has_tangents: !primitive.tangents.is_empty(),
            bounds: primitive.bounds,
        }
    }

    /// Summarizes each primitive of `mesh`.
    pub fn from_mesh(mesh: &Mesh) -> Vec<Self> {
        mesh.primitives.iter().map(Self::new).collect()
    }

    /// Returns the total size of the primitive's buffers, in bytes.
    pub fn count_bytes(&self) -> u64 {
        let bytes_per_vertex = size_of::<Vertex>()
            + self.extra_uv_set_count * size_of::<Vec2>()
            + usize::from(self.has_colors) * size_of::<[u16; 4]>()
            + usize::from(self.has_tangents) * size_of::<Vec4>();
        (self.vertex_count * bytes_per_vertex + self.index_count * self.bytes_per_index) as u64
    }
}

impl<'a> From<&'a Model> for SceneStream<'a> {
    fn from(model: &'a Model) -> Self {
        let summaries = model.level_geometry().map(|(_, mesh)| PrimitiveSummary::from_mesh(mesh)).collect();
        Self { model: Cow::Borrowed(model), summaries, deferred_chunks: None }
    }
}

impl<'a> SceneStream<'a> {
    /// Creates a stream that gets the last level meshes of `model` from the chunks of `source` at
    /// `chunk_indices`. `deferred_summaries` has one item for each of those meshes.
    pub(crate) fn new(
        model: Model,
        deferred_summaries: Vec<Vec<PrimitiveSummary>>,
        source: Box<dyn ChunkSource + 'a>,
        chunk_indices: Range<usize>,
    ) -> Self {
        let resident = model.level_geometry().take(model.level_geometry.len() - deferred_summaries.len());
        let summaries = resident.map(|(_, mesh)| PrimitiveSummary::from_mesh(mesh)).chain(deferred_summaries);
        let summaries = summaries.collect();
        Self { model: Cow::Owned(model), summaries, deferred_chunks: Some((source, chunk_indices)) }
    }

    /// Returns each material that the level geometry uses, with its id.
    pub fn list_level_materials(&self) -> impl Iterator<Item = (MaterialId, &PbrMaterial)> {
        let ids = (0..self.model.level_material_count).map(MaterialId::new);
        ids.filter(|&id| self.summaries.iter().flatten().any(|primitive| primitive.material == id))
            .map(|id| (id, &self.model[id]))
    }

    /// Returns each node of the level geometry, with the summaries of its primitives.
    pub(crate) fn summaries(&self) -> impl Iterator<Item = (&Node, &[PrimitiveSummary])> {
        self.model.level_geometry().map(|(node, _)| node).zip(self.summaries.iter().map(Vec::as_slice))
    }

    /// Calls `write` with each node of the level geometry in order, its mesh, and the result of `prepare`
    /// for that mesh. `prepare` runs on worker threads.
    pub(crate) fn for_each_mesh<T: Send>(
        &self,
        progress: &Progress,
        prepare: impl Fn(&Mesh) -> T + Sync,
        mut write: impl FnMut(&Node, &Mesh, T) -> io::Result<()>,
    ) -> io::Result<()> {
        let deferred_chunk_count = self.deferred_chunks.as_ref().map_or(0, |(_, indices)| indices.len());
        progress.begin_phase("writing", self.summaries.len() + deferred_chunk_count);
        let mut nodes = self.model.level_geometry().map(|(node, _)| node);
        let mut write_next = |mesh: &Mesh, prepared: T| {
            write(nodes.next().expect("a chunk has the same mesh count on every build"), mesh, prepared)?;
            progress.advance().map_err(io::Error::other)
        };

        let meshes = self.model.level_geometry().map(|(_, mesh)| mesh);
        let resident: Vec<_> = meshes.take_while(|mesh| !mesh.primitives.is_empty()).collect();
        process_in_batches(
            0..resident.len(),
            |index| (resident[index], prepare(resident[index])),
            |(mesh, prepared)| write_next(mesh, prepared),
        )?;

        let Some((source, chunk_indices)) = &self.deferred_chunks else { return Ok(()) };
        let build_chunk = |chunk_index| -> Result<Vec<_>, Cancelled> {
            Ok(source.build_meshes(chunk_index)?.into_iter().map(|mesh| (prepare(&mesh), mesh)).collect())
        };
        process_in_batches(chunk_indices.clone(), build_chunk, |meshes| {
            meshes
                .map_err(io::Error::other)?
                .into_iter()
                .try_for_each(|(prepared, mesh)| write_next(&mesh, prepared))
        })
    }
}

/// Returns the number of items that [`process_in_batches`] produces at a time.
pub(crate) fn get_batch_size() -> usize {
    BATCH_ITEMS_PER_THREAD * rayon::current_num_threads()
}

/// Calls `produce` on each of `indices` in parallel, and `consume` on the results in order on this thread.
/// One batch is consumed while the next is produced.
pub(crate) fn process_in_batches<T: Send, E>(
    indices: Range<usize>,
    produce: impl Fn(usize) -> T + Sync,
    mut consume: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    let mut current_batch = Vec::new();
    for first_index in indices.clone().step_by(get_batch_size()) {
        let (batch_indices, mut next_batch) =
            (first_index..indices.end.min(first_index + get_batch_size()), Vec::new());
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| batch_indices.into_par_iter().map(&produce).collect_into_vec(&mut next_batch));
            current_batch.drain(..).try_for_each(&mut consume)
        })?;
        current_batch = next_batch;
    }
    current_batch.into_iter().try_for_each(consume)
}
