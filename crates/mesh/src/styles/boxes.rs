//! The boxes style: one closed box per wall tile, on a slab that the solid style builds.

use anahori_core::{Cancelled, Direction, Error, Terrain, TileKind};
use glam::{IVec2, Vec2, Vec3};

use super::chunk_mesher::ChunkMesher;
use super::mesh_style::MeshStyle;
use super::scratch_buffers::ScratchBuffers;
use super::solid::SolidMesher;
use crate::builder::{
    Chunk, Exposure, MeshBuilder, MeshContext, MeshSizeEstimate, PrimitiveBuilder, TileCounts, VertexInput,
};
use crate::math::{to_tile_offset, to_tile_pos};
use crate::scene::Surface;
use crate::settings::MeshSettings;

pub(super) struct BoxesStyle;

impl MeshStyle for BoxesStyle {
    fn terrain(&self) -> Terrain {
        Terrain::Terraces
    }

    fn estimate_size(&self, _: &MeshSettings, tile_counts: &TileCounts) -> MeshSizeEstimate {
        MeshSizeEstimate {
            vertex_count: 24 * tile_counts.wall_count,
            triangle_count: 12 * tile_counts.wall_count,
            working_bytes: 0,
        }
    }

    fn get_size_reduction_hint(&self, _: &MeshSettings) -> &'static str {
        ", or use mesh.style = \"solid\""
    }

    fn create_mesher<'a>(&self, context: &'a MeshContext) -> Result<Box<dyn ChunkMesher + 'a>, Error> {
        if context.heights.is_some() {
            let message =
                "\"boxes\" builds only flat levels, and this one has heights or water: use \"solid\"";
            return Err(Error::setting("mesh.style", message));
        }
        Ok(Box::new(BoxesMesher { context, slab_mesher: SolidMesher::without_walls(context) }))
    }
}

/// Meshes one storey in the boxes style.
struct BoxesMesher<'a> {
    context: &'a MeshContext<'a>,
    slab_mesher: SolidMesher<'a>,
}

impl ChunkMesher for BoxesMesher<'_> {
    fn context(&self) -> &MeshContext<'_> {
        self.context
    }

    fn build_chunk(
        &self,
        chunk: &Chunk,
        builder: &mut MeshBuilder,
        _trim_builder: &mut MeshBuilder,
        buffers: &mut ScratchBuffers,
    ) -> Result<(), Cancelled> {
        let [min, max] = chunk.corner_tiles;
        for y in min.y..max.y {
            for x in (min.x..max.x).filter(|&x| self.context.grid.get_tile(x, y) == TileKind::Wall) {
                let tile = IVec2::new(x, y);
                // `slab_mesher` builds the wall tiles of a stairwell shaft.
                if !self.context.shafts.iter().any(|shaft| shaft.contains_tile(tile, 0)) {
                    add_wall_box(self.context, tile, builder);
                }
            }
        }
        self.slab_mesher.build_shell(chunk, builder, buffers.get_or_default())
    }

    fn is_chunk_unchanged(&self, old_context: &MeshContext, chunk: &Chunk) -> bool {
        self.slab_mesher.is_chunk_unchanged(old_context, chunk)
    }

    fn get_tile_top_height(&self, tile: IVec2) -> f32 {
        self.slab_mesher.get_tile_top_height(tile)
    }
}

/// Appends the six faces of the wall at `tile` to `builder`.
fn add_wall_box(context: &MeshContext, tile: IVec2, builder: &mut MeshBuilder) {
    let [min, max] = context.frame.get_world_bounds([to_tile_pos(tile); 2]);
    let height = context.settings.wall_height as f32;
    let to_3d = |xz: Vec2, y: f32| Vec3::new(xz.x, y, xz.y);

    // Clockwise from the northeast, so side `i` runs between corners `i` and `i + 1`.
    let corners = [min.with_x(max.x), max, max.with_x(min.x), min];
    for side in Direction::ALL {
        let (left, right, normal) = (
            corners[side.rotate_clockwise(1) as usize],
            corners[side as usize],
            to_tile_offset(side).as_vec2(),
        );
        let create_vertex = |xz: Vec2, y: f32| {
            VertexInput::new(to_3d(xz, y), to_3d(normal, 0.0), Vec2::new(-xz.dot(normal.perp()), -y))
        };
        let exposure = match context.get_tile(tile + to_tile_offset(side)) {
            TileKind::Floor => Exposure::Interior,
            TileKind::Void => Exposure::Exterior,
            TileKind::Wall => Exposure::Hidden,
        };
        add_face(
            builder.get_body_primitive_mut(Surface::Wall),
            exposure,
            [
                create_vertex(left, 0.0),
                create_vertex(left, height),
                create_vertex(right, 0.0),
                create_vertex(right, height),
            ],
        );
    }

    let [ne, se, sw, nw] = corners;
    let top = [sw, nw, se, ne].map(|xz| VertexInput::new(to_3d(xz, height), Vec3::Y, xz));
    add_face(
        builder.get_body_primitive_mut(Surface::WallTop),
        if context.settings.ceiling { Exposure::Hidden } else { Exposure::Exterior },
        top,
    );
    let bottom = [se, ne, sw, nw].map(|xz| VertexInput::new(to_3d(xz, 0.0), Vec3::NEG_Y, xz.with_x(-xz.x)));
    add_face(builder.get_body_primitive_mut(Surface::Wall), Exposure::Hidden, bottom);
}

/// Appends a quad to `primitive`, with its UVs shifted toward 0 by whole texture repeats.
fn add_face(primitive: &mut PrimitiveBuilder, exposure: Exposure, corners: [VertexInput; 4]) {
    let texture_origin = primitive.round_to_repeat(corners[0].texture_coords);
    primitive.add_quad(
        exposure,
        corners
            .map(|corner| VertexInput { texture_coords: corner.texture_coords - texture_origin, ..corner }),
    );
}
