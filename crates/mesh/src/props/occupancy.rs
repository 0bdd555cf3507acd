//! Tracks the space that marker models occupy, on all storeys.

use glam::{IVec2, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::free_space::FreeSpace;
use super::passage_frames::PassageFrame;
use super::rect::Rect;
use super::rules::ResolvedRules;
use crate::math::Aabb;
use crate::styles::StoreyMeshers;

pub(super) struct Occupancy<'a> {
    meshers: &'a StoreyMeshers<'a>,
    /// The passage frames of each storey.
    frames: &'a [Vec<PassageFrame<'a>>],
    /// The maximum protrusion of kit pieces from walls, in meters.
    max_piece_depth: f64,
    /// The free space of each storey. `None` until the storey gets its first colliding model.
    free_spaces: Vec<Option<FreeSpace<'a>>>,
    /// A spatial index of the placed models, by storey and tile.
    models_by_tile: FxHashMap<(u8, IVec2), Vec<PlacedModel>>,
}

struct PlacedModel {
    marker_index: usize,
    /// The bounding box, in world space.
    bounds: Aabb,
}

impl<'a> Occupancy<'a> {
    pub fn new(
        meshers: &'a StoreyMeshers<'a>,
        rules: &ResolvedRules,
        frames: &'a [Vec<PassageFrame<'a>>],
    ) -> Self {
        Self {
            meshers,
            frames,
            max_piece_depth: rules.measure_max_wall_depth().into(),
            free_spaces: meshers.iter().map(|_| None).collect(),
            models_by_tile: FxHashMap::default(),
        }
    }

    pub fn get_free_space(&mut self, storey: u8) -> &mut FreeSpace<'a> {
        let mesher = &self.meshers[usize::from(storey)];
        let wall_depth = if mesher.get_displacement_bounds().horizontal > 0.0 {
            f64::INFINITY
        } else {
            self.max_piece_depth
        };
        self.free_spaces[usize::from(storey)].get_or_insert_with(|| {
            let mut free_space = FreeSpace::new(mesher.context(), wall_depth);
            for frame in &self.frames[usize::from(storey)] {
                frame.add_obstacles(&mut free_space, &mesher.context().frame);
            }
            free_space
        })
    }

    fn list_tiles_under(&self, bounds: Aabb) -> impl Iterator<Item = IVec2> + use<> {
        let frame = &self.meshers[0].context().frame;
        let [min, max] = bounds.to_array().map(|corner| frame.world_to_map(corner.xz()));
        Rect { min, max }.list_tiles(frame)
    }

    pub fn add_model(&mut self, marker_index: usize, storey: u8, bounds: Aabb) {
        for tile in self.list_tiles_under(bounds) {
            self.models_by_tile.entry((storey, tile)).or_default().push(PlacedModel { marker_index, bounds });
        }
    }

    pub fn overlaps_other_model(&self, marker_index: usize, storey: u8, bounds: Aabb) -> bool {
        let mut nearby_models = self
            .list_tiles_under(bounds)
            .filter_map(|tile| self.models_by_tile.get(&(storey, tile)))
            .flatten();
        nearby_models.any(|other| {
            let overlap = bounds.max.min(other.bounds.max) - bounds.min.max(other.bounds.min);
            other.marker_index != marker_index && overlap.min_element() > 0.0
        })
    }
}
