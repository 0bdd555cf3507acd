use std::borrow::Cow;

use anahori_core::{CellPos, Grid, HeightMap, Level, Progress, Region, RoleId, Storey, TileKind};
use glam::{DVec2, IVec2, Vec2, Vec3};

use super::chunks::{Chunk, ChunkGrid};
use super::quantized_frame::QuantizedFrame;
use super::stacking::Shaft;
use crate::math::{AXIS_STEPS, to_tile_pos};
use crate::settings::MeshSettings;

/// The vertical gap between storeys, in meters, so that no two faces coincide. It is subtracted from the lower
/// storey's roof, which is at least twice as thick.
const STOREY_GAP: f64 = 0.01;

/// The input that all meshing stages share for one storey.
///
/// Heights are relative to the storey's elevation until [`Self::add_elevation`] converts them to world space.
pub(crate) struct MeshContext<'a> {
    pub level: &'a Level,
    pub storey: &'a Storey,
    pub storey_index: u8,
    /// The level's settings, adjusted for this storey.
    pub settings: MeshSettings,
    /// The storey's grid, with stairwell shafts replaced by wall tiles. If `settings.shell_thickness` is set,
    /// wall tiles beyond that thickness are replaced by void.
    pub grid: Cow<'a, Grid>,
    /// The storey's height map, or `None` if the storey is flat.
    pub heights: Option<&'a HeightMap>,
    pub shafts: Vec<Shaft>,
    /// The roles that have material overrides.
    pub overridden_roles: Vec<RoleId>,
    /// The size of one texture repeat in meters, indexed by `Surface`.
    pub texture_sizes: [Vec2; 4],
    pub frame: QuantizedFrame,
    pub chunks: ChunkGrid,
    pub progress: &'a Progress,
}

impl<'a> MeshContext<'a> {
    /// Returns whether the level has several storeys, in which case this storey's underside is flat.
    pub fn is_stacked(&self) -> bool {
        self.level.storeys.len() > 1
    }

    /// Converts `point` from storey-relative height to world height.
    pub fn add_elevation(&self, point: Vec3) -> Vec3 {
        point + Vec3::Y * self.storey.elevation as f32
    }

    /// Returns the kind of `tile`. Tiles outside the grid are void.
    #[inline]
    pub fn get_tile(&self, tile: IVec2) -> TileKind {
        self.grid.get_tile(tile.x, tile.y)
    }

    /// Returns the offset from the tile `doorway` to an adjacent void tile, or zero if there is none.
    pub fn find_outward_step(&self, doorway: IVec2) -> IVec2 {
        AXIS_STEPS
            .into_iter()
            .find(|&step| self.get_tile(doorway + step) == TileKind::Void)
            .unwrap_or_default()
    }

    /// Returns the role of the room that contains `tile`, or `None` if it is not floor or has no role.
    pub fn get_role_at(&self, tile: IVec2) -> Option<RoleId> {
        if self.level.roles.is_empty() { None } else { self.get_region_at(tile)?.role }
    }

    /// Returns the region that contains `tile`, or `None` if it is not floor or has no region.
    pub fn get_region_at(&self, tile: IVec2) -> Option<&'a Region> {
        if self.get_tile(tile) != TileKind::Floor {
            return None;
        }
        let regions = self.storey.regions();
        Some(&regions[regions.find_by_tile(&self.storey.grid, to_tile_pos(tile))?])
    }

    /// Returns the world X and Z of the center of `chunk`.
    pub fn get_chunk_center(&self, chunk: &Chunk) -> Vec2 {
        self.frame.point_to_world((chunk.bounds[0] + chunk.bounds[1]) / 2)
    }

    /// Returns the center of `cell` moved by `offset` cells, in meters from the grid's top left corner.
    pub fn get_position_in_cell(&self, cell: CellPos, offset: [f64; 2]) -> DVec2 {
        DVec2::from(self.level.metrics.get_cell_center(cell))
            + DVec2::from(offset) * self.level.metrics.cell_spacing()
    }

    /// Returns the undisplaced floor height at `position`, which is in meters from the grid's top left
    /// corner.
    #[inline]
    pub fn sample_ground_height(&self, position: DVec2) -> f32 {
        self.storey.sample_floor_height(position.into()) as f32
    }

    /// Returns the height of the storey's flat top, or `None` if no storey is above it.
    pub fn get_flat_top_height(&self) -> Option<f64> {
        self.storey.next_underside_height.map(|underside_height| underside_height - STOREY_GAP)
    }

    /// Returns the maximum ceiling height, or `None` if no storey is above this one.
    pub fn get_max_ceiling_height(&self) -> Option<f64> {
        self.storey
            .next_underside_height
            .map(|underside_height| underside_height - self.settings.ceiling_thickness)
    }
}
