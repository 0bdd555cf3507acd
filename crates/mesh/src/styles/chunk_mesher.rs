use std::collections::HashMap;

use anahori_core::{Cancelled, CellPos, Direction};
use glam::{DVec2, IVec2, Vec3};

use super::scratch_buffers::ScratchBuffers;
use super::stairwell_ring::{TubeStation, VertexRing};
use super::vertex_splitting::FLAT_SHADING_COSINE;
use crate::builder::{Chunk, MeshBuilder, MeshContext, PrimitiveBuilder, QuantizedPoint};

/// Meshes one storey in one style, and answers height queries about its surfaces without meshing them.
pub(crate) trait ChunkMesher: Sync {
    fn context(&self) -> &MeshContext<'_>;

    /// Precomputes the data that all chunks share.
    fn precompute_shared_data(&self) -> Result<(), Cancelled> {
        Ok(())
    }

    /// Appends the shell (floors, walls, ceilings and exterior faces) of `chunk` to `builder`, and any
    /// skirting and cornice to `trim_builder`.
    ///
    /// Together, the chunks form a closed surface, except for the holes of [shafts](crate::builder::Shaft).
    fn build_chunk(
        &self,
        chunk: &Chunk,
        builder: &mut MeshBuilder,
        trim_builder: &mut MeshBuilder,
        buffers: &mut ScratchBuffers,
    ) -> Result<(), Cancelled>;

    /// Corrects the normals and UVs of a shell primitive after its lightmap is packed.
    fn postprocess_primitive(&self, _: &mut PrimitiveBuilder) {}

    /// Returns `true` only if the chunk has the same mesh in `_old_context`, which must have the same grid
    /// size and settings.
    fn is_chunk_unchanged(&self, _old_context: &MeshContext, _: &Chunk) -> bool {
        false
    }

    /// Returns the floor height in meters at `position`, which is in meters from the grid's top left corner.
    fn sample_floor_height(&self, position: DVec2) -> f32 {
        self.context().sample_ground_height(position)
    }

    /// Returns the ceiling height at the center of the floor tile `tile`, or the wall height if there is no
    /// ceiling.
    fn get_tile_top_height(&self, tile: IVec2) -> f32;

    /// Returns the ceiling height at `position` (meters from the grid's top left corner), or the wall height
    /// if there is no ceiling.
    fn sample_top_height(&self, position: DVec2) -> f32 {
        self.get_tile_top_height(self.context().frame.map_to_tile(position))
    }

    /// Returns the minimum floor-to-ceiling height of a passage, in meters.
    fn get_min_headroom(&self) -> f32 {
        self.context().settings.wall_height as f32
    }

    /// Returns the maximum deviation of the shell from the grid.
    fn get_displacement_bounds(&self) -> DisplacementBounds {
        DisplacementBounds::default()
    }

    /// Projects the positions of wall markers from the grid's vertical walls onto the displaced walls.
    fn project_wall_markers(&self, _: &WallMarkerMap, _: &mut [Vec3]) -> Result<(), Cancelled> {
        Ok(())
    }

    /// Returns the cross-section at `station` of a stairwell that ascends from this storey.
    fn build_stairwell_ring(&self, station: &TubeStation) -> VertexRing {
        VertexRing::new_rectangular(self.context(), station)
    }

    /// Returns the maximum distance between a stairwell's cross-sections, in meters.
    fn get_stairwell_ring_spacing(&self) -> f64 {
        f64::MAX
    }

    /// Returns the minimum cosine between a triangle's normal and its vertex normals. A vertex with a lower
    /// cosine is duplicated and assigned the triangle's normal.
    fn get_min_normal_cosine(&self) -> f32 {
        FLAT_SHADING_COSINE
    }

    /// Returns the floor point `offset` cells from the center of `cell`, with a storey-relative height.
    fn get_cell_floor_point(&self, cell: CellPos, offset: [f64; 2]) -> Vec3 {
        self.get_floor_point(self.context().get_position_in_cell(cell, offset))
    }

    /// Returns the floor point at `position` (meters from the grid's top left corner). X and Z are quantized
    /// world coordinates, and Y is relative to the storey's elevation.
    fn get_floor_point(&self, position: DVec2) -> Vec3 {
        let context = self.context();
        let point = context.frame.quantize_position(position);
        let world_xz = context.frame.point_to_world(point);
        Vec3::new(world_xz.x, self.sample_floor_height(context.frame.point_to_map(point)), world_xz.y)
    }
}

/// One mesher per storey.
pub(crate) type StoreyMeshers<'a> = [Box<dyn ChunkMesher + 'a>];

/// The maximum deviation of a shell from its grid, in meters.
#[derive(Default, Clone, Copy)]
pub(crate) struct DisplacementBounds {
    /// The maximum distance of a wall behind its tile's edge.
    pub horizontal: f32,
    /// The maximum height difference of the floor or the ceiling across a passage.
    pub vertical: f32,
}

/// Maps a cell's center and side to the indices of the markers on that wall.
pub(crate) type WallMarkerMap = HashMap<(QuantizedPoint, Direction), Vec<usize>>;
