//! The organic style: noise-displaced rock walls that preserve the grid's connectivity.
//!
//! 1. `boundaries` traces the boundaries between wall, floor and void as chains of corners.
//! 2. `constraints` places line segments across each boundary. Wall vertices move only along these segments,
//!    which prevents self-intersection.
//! 3. `shape` builds a vertex `column` on each segment, shaped by `smoothing`, `cross_section` and
//!    `displacement`.
//! 4. For each chunk, `walls` joins the columns and `caps` triangulates their `contours`. Vertices with
//!    distorted normals or UVs are then split.
//!
//! `shafts` creates the holes for stairwells and the cross-sections of their tunnels.

mod boundaries;
mod cap_kind;
mod caps;
mod column;
mod constraints;
mod contours;
mod cross_section;
mod displacement;
mod outlines;
mod shafts;
mod shape;
mod smoothing;
mod vault;
mod walls;

use std::sync::OnceLock;

use anahori_core::{Cancelled, Error, GridMetrics, Terrain};
use glam::{DVec2, IVec2, Vec3};
use rayon::prelude::*;

use super::chunk_mesher::{ChunkMesher, DisplacementBounds, WallMarkerMap};
use super::mesh_style::MeshStyle;
use super::scratch_buffers::ScratchBuffers;
use super::stairwell_dimensions::compute_interior_height;
use super::stairwell_ring::{TubeStation, VertexRing};
use super::vertex_splitting::{FLAT_SHADING_COSINE, split_distorted_vertices};
use crate::builder::{Chunk, MeshBuilder, MeshContext, MeshSizeEstimate, PrimitiveBuilder, TileCounts};
use crate::settings::{MeshSettings, Profile, Shading};
use boundaries::Boundary;
use cap_kind::CapKind;
use caps::Cap;
use column::WallColumn;
use displacement::Displacement;
use outlines::Outlines;
use shape::{OrganicShape, Subdivision};
use walls::WallBand;

pub(super) struct OrganicStyle;

impl MeshStyle for OrganicStyle {
    fn terrain(&self) -> Terrain {
        Terrain::Slopes
    }

    fn is_tile_aligned(&self) -> bool {
        false
    }

    fn estimate_size(&self, settings: &MeshSettings, tile_counts: &TileCounts) -> MeshSizeEstimate {
        let subdivision = Subdivision::from_settings(settings);
        let (column_count, strip_count) =
            (tile_counts.edge_count * subdivision.columns_per_corner as u64, subdivision.strip_count as u64);
        let displaced_tile_count = tile_counts.floor_count
            + if settings.ceiling { tile_counts.floor_count } else { tile_counts.wall_count };
        let steiner_point_count =
            displaced_tile_count * (subdivision.lattice_steps.pow(2) as u64).div_ceil(2);
        let triangle_count =
            column_count * (2 * strip_count + tile_counts.cap_count) + 2 * steiner_point_count;
        // Charts duplicate their end columns, and a few distorted vertices are split.
        let smooth_vertex_count =
            column_count * (strip_count + 1 + tile_counts.cap_count) * 5 / 4 + steiner_point_count;
        MeshSizeEstimate {
            vertex_count: if settings.shading == Shading::Faceted {
                3 * triangle_count
            } else {
                smooth_vertex_count
            },
            triangle_count,
            working_bytes: column_count * (size_of::<WallColumn>() as u64 + 4 * (strip_count + 1)),
        }
    }

    fn get_size_reduction_hint(&self, _: &MeshSettings) -> &'static str {
        ", or mesh.detail"
    }

    fn compute_passage_height(
        &self,
        settings: &MeshSettings,
        metrics: &GridMetrics,
        has_heights: bool,
    ) -> f64 {
        // The wall height is raised to the ground's largest second difference, which is at most one tile
        // spacing.
        let wall_height = settings.wall_height.max(if has_heights { metrics.tile_spacing() } else { 0.0 });
        Displacement::compute_passage_height(wall_height, settings.vault)
    }

    fn compute_stairwell_height(&self, settings: &MeshSettings) -> f64 {
        shafts::MAX_HEIGHT_FACTOR * compute_interior_height(settings)
    }

    fn create_mesher<'a>(&self, context: &'a MeshContext) -> Result<Box<dyn ChunkMesher + 'a>, Error> {
        let shape = OrganicShape::new(context)?;
        Ok(Box::new(OrganicMesher {
            bands: WallBand::list_required_bands(context, shape.subdivision.strip_count),
            caps: Cap::list_required_caps(context),
            outlines: OnceLock::new(),
            shape,
        }))
    }
}

/// Meshes one storey in the organic style.
struct OrganicMesher<'a> {
    shape: OrganicShape<'a>,
    bands: Vec<WallBand>,
    caps: Vec<Cap>,
    /// Built on first use, because most markers can be placed without it.
    outlines: OnceLock<Result<Outlines, Cancelled>>,
}

/// The triangulation buffers of a chunk, one per primitive.
#[derive(Default)]
struct OrganicBuffers([caps::CapBuffers; MeshBuilder::MAX_PRIMITIVES]);

impl OrganicMesher<'_> {
    /// Returns the storey's outlines, building them on the first call.
    fn get_outlines(&self) -> Result<&Outlines, Cancelled> {
        self.outlines.get_or_init(|| Outlines::new(&self.shape)).as_ref().map_err(|&cancelled| cancelled)
    }
}

impl ChunkMesher for OrganicMesher<'_> {
    fn context(&self) -> &MeshContext<'_> {
        self.shape.context
    }

    fn build_stairwell_ring(&self, station: &TubeStation) -> VertexRing {
        self.shape.build_tunnel_ring(station)
    }

    fn get_stairwell_ring_spacing(&self) -> f64 {
        self.shape.context.level.metrics.tile_spacing() / self.shape.subdivision.columns_per_corner as f64
    }

    fn get_min_normal_cosine(&self) -> f32 {
        match (self.shape.context.settings.shading, self.shape.context.settings.profile) {
            (Shading::Faceted, _) => FLAT_SHADING_COSINE,
            // At a 90° corner the vertex normal is 45° from each face. 0.8 exceeds cos(45°), so it is a
            // crease.
            (Shading::Smooth, Profile::Clipped) => 0.8,
            // With smooth shading, only a nearly perpendicular or reversed normal is replaced.
            (Shading::Smooth, _) => 0.15,
        }
    }

    fn precompute_shared_data(&self) -> Result<(), Cancelled> {
        self.get_outlines().map(drop)
    }

    fn build_chunk(
        &self,
        chunk: &Chunk,
        builder: &mut MeshBuilder,
        _trim_builder: &mut MeshBuilder,
        buffers: &mut ScratchBuffers,
    ) -> Result<(), Cancelled> {
        let spans = self.get_outlines()?.list_spans_in_chunk(chunk);
        // A small level has fewer chunks than threads, so the primitives are built in parallel too.
        let primitives = builder
            .primitives
            .par_iter_mut()
            .zip(&mut buffers.get_or_default::<OrganicBuffers>().0)
            .enumerate();
        primitives.try_for_each(|(index, (primitive, cap_buffers))| {
            for band in self.bands.iter().filter(|band| band.primitive_index == index) {
                for span in spans.iter().filter(|span| span.outline.boundary == band.boundary) {
                    self.shape.add_wall(span, band, primitive);
                    self.shape.context.progress.check_cancelled()?;
                }
            }
            for cap in self.caps.iter().filter(|cap| cap.primitive_index == index) {
                cap.triangulate(&self.shape, chunk, &spans, primitive, cap_buffers);
                self.shape.context.progress.check_cancelled()?;
            }
            Ok(())
        })
    }

    fn postprocess_primitive(&self, primitive: &mut PrimitiveBuilder) {
        split_distorted_vertices(primitive, self.get_min_normal_cosine());
    }

    fn sample_floor_height(&self, position: DVec2) -> f32 {
        self.shape.displacement.compute_height(CapKind::Floor, position)
    }

    fn get_tile_top_height(&self, tile: IVec2) -> f32 {
        let frame = &self.shape.context.frame;
        self.shape.displacement.compute_height(
            self.shape.top_cap,
            frame.point_to_map(frame.quantize_position(frame.get_tile_center(tile))),
        )
    }

    fn sample_top_height(&self, position: DVec2) -> f32 {
        self.shape.displacement.compute_height(self.shape.top_cap, position)
    }

    fn get_min_headroom(&self) -> f32 {
        self.shape.displacement.min_ceiling_height
    }

    fn get_displacement_bounds(&self) -> DisplacementBounds {
        DisplacementBounds {
            horizontal: self.shape.constraint_patterns.max_wall_inset,
            vertical: 2.0 * self.shape.displacement.floor_amplitude,
        }
    }

    fn project_wall_markers(
        &self,
        wall_markers: &WallMarkerMap,
        positions: &mut [Vec3],
    ) -> Result<(), Cancelled> {
        let inner_outlines =
            self.get_outlines()?.iter().filter(|outline| outline.boundary == Boundary::Inner);
        let columns = inner_outlines
            .flat_map(|outline| (0..outline.columns.len()).map(|index| outline.get_column(index)));
        for (column, distances) in columns {
            let cell_center = self.shape.context.frame.quantize_position(column.constraint.origin);
            let Some(marker_indices) =
                column.constraint.side.and_then(|side| wall_markers.get(&(cell_center, side)))
            else {
                continue;
            };
            let vertices = &self.shape.compute_column_vertices(column, distances).positions
                [1..=self.shape.subdivision.strip_count + 1];
            for &marker_index in marker_indices {
                let position = &mut positions[marker_index];
                let upper_row =
                    vertices.partition_point(|vertex| vertex.y < position.y).clamp(1, vertices.len() - 1);
                let [lower, upper] = [vertices[upper_row - 1], vertices[upper_row]].map(Vec3::from);
                *position = lower.lerp(upper, ((position.y - lower.y) / (upper.y - lower.y)).clamp(0.0, 1.0));
            }
        }
        Ok(())
    }
}
