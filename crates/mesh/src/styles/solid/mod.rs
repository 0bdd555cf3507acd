//! The solid style: vertical, tile-aligned walls that form one closed surface.
//!
//! Each chunk is meshed from its own tiles and a margin of two tiles:
//!
//! 1. `tile_column` computes each tile's *column*: the heights of its underside, floor, ceiling and top.
//!    `column_map` assigns an ID to each distinct column.
//! 2. `planar_graph` finds the edges between different columns, and the nodes where edges turn or meet. It
//!    rounds or bevels the corners that `corner_cuts` selects.
//! 3. `walls` extrudes each edge over the height ranges where exactly one side is solid.
//! 4. `caps` triangulates each planar area between the edges, using `sweep`.
//!
//! The mesh has no T-junctions. Walls and caps both have a vertex at every graph node on their boundary, and
//! walls have one at every surface height of the adjacent tiles.

mod caps;
mod change_detection;
mod column_map;
mod corner_cuts;
mod planar_graph;
mod sweep;
mod tile_column;
mod trim;
mod walls;

use anahori_core::{Cancelled, Error, Terrain};
use glam::IVec2;

use super::chunk_mesher::ChunkMesher;
use super::mesh_style::MeshStyle;
use super::scratch_buffers::ScratchBuffers;
use crate::builder::{Chunk, MeshBuilder, MeshContext, MeshSizeEstimate, TileCounts};
use crate::scene::Surface;
use crate::settings::{Corners, MeshSettings};
use column_map::ColumnMap;
use corner_cuts::CornerCutSizes;
use planar_graph::PlanarGraph;
use tile_column::ColumnBuilder;
use trim::TrimBuilder;

pub(super) struct SolidStyle;

impl MeshStyle for SolidStyle {
    fn terrain(&self) -> Terrain {
        Terrain::Terraces
    }

    fn estimate_size(&self, settings: &MeshSettings, tile_counts: &TileCounts) -> MeshSizeEstimate {
        // A node has two vertices on each wall that ends there, or two in total if the wall is smooth there.
        let (node_count, wall_vertex_count) = match settings.corners {
            Corners::Sharp => (tile_counts.corner_count, 4 * tile_counts.corner_count),
            Corners::Bevel => (2 * tile_counts.corner_count, 8 * tile_counts.corner_count),
            Corners::Round => (5 * tile_counts.corner_count, 11 * tile_counts.corner_count),
        };
        // Each trim quad is two triangles with unshared vertices.
        let trim_quad_count =
            node_count * (2 * u64::from(settings.skirting > 0.0) + 3 * u64::from(settings.cornice > 0.0));
        MeshSizeEstimate {
            vertex_count: wall_vertex_count + node_count * tile_counts.cap_count + 6 * trim_quad_count,
            triangle_count: node_count * (2 + tile_counts.cap_count) + 2 * trim_quad_count,
            working_bytes: 0,
        }
    }

    fn get_size_reduction_hint(&self, settings: &MeshSettings) -> &'static str {
        if settings.corners == Corners::Sharp { "" } else { ", or use sharp mesh.corners" }
    }

    fn create_mesher<'a>(&self, context: &'a MeshContext) -> Result<Box<dyn ChunkMesher + 'a>, Error> {
        Ok(Box::new(SolidMesher {
            context,
            column_builder: ColumnBuilder::new(context),
            cut_sizes: CornerCutSizes::new(context, context.settings.corners),
        }))
    }
}

/// Meshes one storey in the solid style.
pub(super) struct SolidMesher<'a> {
    context: &'a MeshContext<'a>,
    column_builder: ColumnBuilder<'a>,
    cut_sizes: CornerCutSizes,
}

/// Buffers that one thread reuses for successive chunks.
#[derive(Default)]
pub(super) struct SolidBuffers {
    column_map: ColumnMap,
    graph: PlanarGraph,
    wall_builder: walls::WallBuilder,
    cap_builder: caps::CapBuilder,
}

impl<'a> SolidMesher<'a> {
    /// Creates a mesher for only the floor slab and the roof, which treats every wall tile as floor.
    pub fn without_walls(context: &'a MeshContext) -> Self {
        Self {
            context,
            column_builder: ColumnBuilder::new(context).without_walls(),
            cut_sizes: CornerCutSizes::new(context, Corners::Sharp),
        }
    }

    /// Appends the walls and caps of `chunk` to `builder`, and stores the chunk's tile columns and planar
    /// graph in `buffers`.
    pub fn build_shell(
        &self,
        chunk: &Chunk,
        builder: &mut MeshBuilder,
        buffers: &mut SolidBuffers,
    ) -> Result<(), Cancelled> {
        let SolidBuffers { column_map, graph, wall_builder, cap_builder } = buffers;
        column_map.fill_from_chunk(&self.column_builder, chunk)?;
        graph.rebuild(self.context, chunk, column_map, &self.cut_sizes)?;
        wall_builder.build(self.context, graph, &column_map.columns, builder)?;
        cap_builder.build(self.context, chunk, graph, &column_map.columns, builder)
    }
}

impl ChunkMesher for SolidMesher<'_> {
    fn context(&self) -> &MeshContext<'_> {
        self.context
    }

    fn build_chunk(
        &self,
        chunk: &Chunk,
        builder: &mut MeshBuilder,
        trim_builder: &mut MeshBuilder,
        buffers: &mut ScratchBuffers,
    ) -> Result<(), Cancelled> {
        let buffers = buffers.get_or_default();
        self.build_shell(chunk, builder, buffers)?;
        let context = self.context;
        let SolidBuffers { graph, column_map, .. } = &*buffers;
        if context.settings.skirting > 0.0 || context.settings.cornice > 0.0 {
            TrimBuilder { chunk, context, graph, columns: &column_map.columns }
                .build(trim_builder.get_body_primitive_mut(Surface::Wall));
        }
        Ok(())
    }

    fn is_chunk_unchanged(&self, old_context: &MeshContext, chunk: &Chunk) -> bool {
        change_detection::is_chunk_unchanged([old_context, self.context], chunk)
    }

    fn get_tile_top_height(&self, tile: IVec2) -> f32 {
        self.column_builder.compute_ceiling_height(tile) as f32
    }
}
