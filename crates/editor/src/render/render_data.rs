//! The data that the renderer derives from a scene, computed on the preview builder's worker thread.

use std::sync::Arc;

use anahori::config::Terrain;
use anahori::level::{GridMetrics, Storey, TileKind};
use anahori::scene::NodeId;

use super::instances::{InstanceBatches, list_movable_parents};
use super::light_grid::LightGrid;
use super::materials::GpuMaterials;
use super::untextured::UntexturedGeometry;
use crate::jobs::{FromScene, Scene};

/// A scene with the CPU-side data that is ready to upload.
pub struct RenderData {
    pub(crate) scene: Arc<Scene>,
    pub(super) materials: GpuMaterials,
    pub(super) static_props: InstanceBatches,
    /// The door leaf and key nodes with attached props. These props can move or disappear in walk mode.
    pub(crate) movable_parents: Vec<NodeId>,
    /// The per-tile shader inputs, indexed by storey.
    pub(super) storey_maps: Vec<StoreyMaps>,
    pub(super) untextured: UntexturedGeometry,
    /// For each primitive, two indices per triangle edge. Empty if the wireframe is off.
    pub(super) edge_indices: Vec<Vec<u32>>,
}

/// The per-tile shader inputs of one storey, in row-major order.
pub(super) struct StoreyMaps {
    /// One byte per tile: 255 for a wall, or else 0.
    pub wall_mask: Vec<u8>,
    /// For each tile, the height that the cutaway plane is measured from. Empty on a flat storey.
    pub floor_heights: Vec<f32>,
    pub light_grid: LightGrid,
}

impl FromScene for RenderData {
    /// Builds the data for `shared_scene`, reusing the textures that `previous` has decoded.
    fn from_scene(shared_scene: Arc<Scene>, previous: Option<&Self>, wireframe: bool) -> Self {
        let scene = &*shared_scene;
        let decoded_textures = previous.map_or(&[][..], |previous| &previous.materials.textures);
        let level = &scene.map_data.level;
        let build_storey_maps = |(index, storey)| StoreyMaps {
            wall_mask: build_wall_mask(storey),
            floor_heights: build_floor_heights(storey, &level.metrics),
            light_grid: LightGrid::new(scene, index),
        };
        Self {
            materials: GpuMaterials::new(&scene.model.materials, decoded_textures),
            static_props: InstanceBatches::from_static_props(&scene.model),
            movable_parents: list_movable_parents(&scene.model),
            storey_maps: (0..).zip(&level.storeys).map(build_storey_maps).collect(),
            untextured: UntexturedGeometry::from_scene(scene),
            edge_indices: if wireframe { build_edge_indices(scene) } else { Vec::new() },
            scene: shared_scene,
        }
    }
}

fn build_wall_mask(Storey { grid, .. }: &Storey) -> Vec<u8> {
    let mut mask = Vec::with_capacity(grid.column_count() * grid.row_count());
    (0..grid.row_count())
        .for_each(|y| mask.extend(grid.iter_row(y).map(|tile| 255 * u8::from(tile == TileKind::Wall))));
    mask
}

/// Returns the floor height of each tile. On terraces, a floor tile takes the maximum of the floors in its
/// 3×3 neighborhood, so that the cutaway plane never intersects a ledge.
fn build_floor_heights(storey: &Storey, metrics: &GridMetrics) -> Vec<f32> {
    let Some(heights) = &storey.heights else { return Vec::new() };
    let ([column_count, row_count], radius) =
        (metrics.tile_counts, usize::from(heights.terrain == Terrain::Terraces));
    let get_tile_range = |coordinate: usize, tile_count: usize| {
        coordinate.saturating_sub(radius)..(coordinate + radius + 1).min(tile_count)
    };
    let is_floor = |[x, y]: [usize; 2]| storey.grid.get_tile(x as i32, y as i32) == TileKind::Floor;
    let compute_tile_height = |[x, y]: [usize; 2]| {
        let neighborhood =
            get_tile_range(y, row_count).flat_map(|y| get_tile_range(x, column_count).map(move |x| [x, y]));
        let floor_tiles = neighborhood.filter(|&neighbor| is_floor([x, y]) && is_floor(neighbor));
        floor_tiles
            .map(|tile| heights.get_floor_height(tile.into()))
            .fold(heights.get_floor_height([x, y].into()), f64::max) as f32
    };
    (0..row_count).flat_map(|y| (0..column_count).map(move |x| [x, y])).map(compute_tile_height).collect()
}

fn build_edge_indices(scene: &Scene) -> Vec<Vec<u32>> {
    scene
        .iter_primitives()
        .map(|(_, primitive)| {
            primitive.indices.triangles().flat_map(|[a, b, c]| [a, b, b, c, c, a]).collect()
        })
        .collect()
}
