//! Meshes the shell (the level's closed surface) and details such as steps and trim, chunk by chunk.

use std::sync::{Mutex, PoisonError};

use anahori_core::{Cancelled, Error, Progress, memory_budget};
use rayon::prelude::*;

use super::cache_key::MeshCacheKey;
use crate::builder::{Chunk, MeshBuilder, MeshContext, MeshLayout, MeshNode, format_storey_name};
use crate::details::{self, Ramp};
use crate::scene::{DetailKind, NodeKind};
use crate::styles::{self, ChunkMesher, ModelSizeEstimate, ScratchBuffers, StoreyMeshers};

/// Meshes the shell and the details. Chunks are numbered consecutively through all storeys.
pub(super) struct GeometryMesher<'a> {
    pub storeys: OwnedMeshers<'a>,
    pub key: MeshCacheKey,
    pub estimate: ModelSizeEstimate,
    pub progress: &'a Progress,
    pub doorways: Vec<details::Doorway>,
    pub ramps_by_chunk: Vec<Vec<Ramp>>,
    /// One pool of idle workspaces for each storey.
    pub workspace_pools: Vec<Mutex<Vec<Workspace>>>,
}

type MesherList<'a> = Vec<Box<dyn ChunkMesher + 'a>>;

self_cell::self_cell! {
    /// The context of each storey, together with the meshers that borrow them.
    pub(super) struct OwnedMeshers<'a> {
        owner: Vec<MeshContext<'a>>,
        #[covariant]
        dependent: MesherList,
    }
}

/// Buffers that are reused from chunk to chunk.
pub(super) struct Workspace {
    shell_builder: MeshBuilder,
    detail_builder: MeshBuilder,
    scratch: ScratchBuffers,
}

/// The shell and detail meshes of a level.
pub(super) struct LevelMeshes {
    pub by_chunk: Vec<Vec<MeshNode>>,
    /// The meshes that belong to no chunk.
    pub unchunked: Vec<MeshNode>,
}

impl GeometryMesher<'_> {
    pub fn meshers(&self) -> &StoreyMeshers<'_> {
        self.storeys.borrow_dependent()
    }

    pub fn chunk_count(&self) -> usize {
        self.ramps_by_chunk.len()
    }

    pub fn estimate_chunk_bytes(&self) -> u64 {
        self.estimate.byte_count / self.chunk_count() as u64
    }

    /// Returns the chunk at `chunk_index`, with the mesher of its storey.
    pub fn get_chunk(&self, chunk_index: usize) -> (&dyn ChunkMesher, Chunk) {
        let chunks = &self.meshers()[0].context().chunks;
        (
            &*self.meshers()[chunk_index / chunks.chunk_count()],
            chunks.get_chunk(chunk_index % chunks.chunk_count()),
        )
    }

    /// Checks that `mesh_bytes` of meshes fit in the memory budget, and precomputes the data that all chunks
    /// share. It must run before chunks are meshed in parallel.
    pub fn prepare_chunks(&self, mesh_bytes: u64) -> Result<(), Error> {
        memory_budget::check_allocation(mesh_bytes + self.estimate.working_bytes)?;
        Ok(self.meshers().iter().try_for_each(|mesher| mesher.precompute_shared_data())?)
    }

    /// Meshes the whole level. If `get_cached_chunk` returns meshes for a chunk index, they are reused for
    /// that chunk.
    pub fn mesh_level(
        &self,
        get_cached_chunk: impl Fn(usize) -> Option<Vec<MeshNode>> + Sync,
    ) -> Result<LevelMeshes, Error> {
        self.prepare_chunks(self.estimate.byte_count + self.estimate_chunk_bytes())?;
        let build_chunk = |index| get_cached_chunk(index).map_or_else(|| self.mesh_chunk(index), Ok);
        let by_chunk =
            (0..self.chunk_count()).into_par_iter().map(build_chunk).collect::<Result<Vec<_>, _>>()?;
        Ok(LevelMeshes { unchunked: self.mesh_unchunked_geometry(&by_chunk)?, by_chunk })
    }

    /// Returns the shell meshes of the chunk at `chunk_index`, followed by its details.
    pub fn mesh_chunk(&self, chunk_index: usize) -> Result<Vec<MeshNode>, Cancelled> {
        let (mesher, chunk) = self.get_chunk(chunk_index);
        let context = mesher.context();
        let lock_pool = || {
            self.workspace_pools[usize::from(context.storey_index)]
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        let mut workspace = lock_pool().pop().unwrap_or_else(|| Workspace {
            shell_builder: MeshBuilder::new(context, MeshLayout::from_settings(&context.settings)),
            detail_builder: MeshBuilder::new(context, MeshLayout::Combined),
            scratch: ScratchBuffers::default(),
        });

        let [x, z] = chunk.grid_position;
        let format_name = |stem: &str| format!("{}_{x}_{z}", format_storey_name(stem, context.storey_index));
        let (ramps, has_step_props) = (&self.ramps_by_chunk[chunk_index], self.key.has_step_props);
        let stairs = details::build_ramp_details(
            context,
            ramps,
            has_step_props,
            &mut workspace.detail_builder,
            format_name,
        );
        mesher.build_chunk(
            &chunk,
            &mut workspace.shell_builder,
            &mut workspace.detail_builder,
            &mut workspace.scratch,
        )?;
        let mut meshes = workspace
            .shell_builder
            .take_shell_meshes(&format_name("Geometry"), |primitive| mesher.postprocess_primitive(primitive));
        meshes.extend(stairs);
        meshes.extend(workspace.detail_builder.take_detail_meshes(&format_name("Trim"), DetailKind::Trim));
        lock_pool().push(workspace);

        self.key.material_overrides.apply(context, &mut meshes);
        self.progress.advance()?;
        Ok(meshes)
    }

    /// Meshes the stairwells, the exterior ground and the forecourts. A stairwell requires the meshes of its
    /// adjacent chunks. They are read from `resident_chunks` by chunk index, or remeshed if the index is out
    /// of range.
    pub fn mesh_unchunked_geometry(
        &self,
        resident_chunks: &[Vec<MeshNode>],
    ) -> Result<Vec<MeshNode>, Cancelled> {
        let (meshers, mut meshes) = (self.meshers(), Vec::new());
        let MeshContext { level, chunks, .. } = meshers[0].context();
        for (stairwell, number) in level.stairwells.iter().zip(1..) {
            let mut neighbor_meshes = Vec::new();
            for storey in [stairwell.storey, stairwell.storey + 1].map(usize::from) {
                for index in chunks
                    .iter_indices_near_tiles(stairwell.tiles.map(Into::into))
                    .map(|index| storey * chunks.chunk_count() + index)
                {
                    neighbor_meshes.extend(
                        resident_chunks.get(index).cloned().map_or_else(|| self.mesh_chunk(index), Ok)?,
                    );
                }
            }
            neighbor_meshes.retain(|neighbor| matches!(neighbor.node.kind, NodeKind::Shell { .. }));
            let lower_mesher = &*meshers[usize::from(stairwell.storey)];
            meshes.extend(styles::build_stairwell(lower_mesher, stairwell, number, &neighbor_meshes));
            if !self.key.has_step_props {
                let mut steps = details::build_stairwell_steps(lower_mesher.context(), stairwell, number);
                self.key.material_overrides.apply(lower_mesher.context(), &mut steps);
                meshes.append(&mut steps);
            }
            self.progress.check_cancelled()?;
        }
        meshes.extend(
            meshers.iter().flat_map(|mesher| details::build_exterior(mesher.context(), &self.doorways)),
        );
        Ok(meshes)
    }
}
