use std::sync::Arc;

use anahori::config::Style;
use anahori::internal::ModelSizeEstimate;
use anahori::scene::{DoorInfo, Node, Primitive};
use anahori::{CellPos, Error, MeshCache, MeshSettings, Model, Preset, Progress};
use glam::{DVec2, Vec2, Vec3};

use super::map_data::MapData;

/// The maximum triangle count of the previewed level geometry, excluding props. It needs about 300 MB of
/// buffers, which is within the capacity of a laptop GPU.
const MAX_SHELL_TRIANGLE_COUNT: u64 = 4_000_000;
/// The maximum triangle count including props. It is higher because instances of a prop share their buffers.
const MAX_TOTAL_TRIANGLE_COUNT: usize = 40_000_000;
/// The approximate number of organic-style triangles that two cores can mesh in one frame.
const MAX_DRAG_TRIANGLE_COUNT: u64 = 40_000;

/// A model, with the derived data that the 3D view needs.
pub struct Scene {
    pub map_data: Arc<MapData>,
    pub model: Model,
    /// The triangle count of the level geometry and all prop instances.
    pub triangle_count: usize,
    /// Whether each marker has a prop, indexed like the level's markers.
    pub marker_has_prop: Vec<bool>,
    pub wall_height: f32,
    /// The world X and Z of the map's top left corner.
    pub map_origin: [f64; 2],
    /// Whether the level geometry was meshed at a lower `detail` than `settings` specifies.
    pub(super) is_coarse: bool,
    settings: MeshSettings,
    cache: MeshCache,
}

pub(super) enum SceneOutcome {
    Built(Arc<Scene>),
    /// The model exceeds a preview limit, with this estimated triangle count.
    TooLarge(u64),
}

impl Scene {
    /// Builds the model of `preset`, reusing the unchanged chunks of `previous`. If `is_dragging`,
    /// organic-style geometry above `MAX_DRAG_TRIANGLE_COUNT` may be meshed at reduced detail.
    pub(super) fn build(
        preset: &Preset,
        map_data: Arc<MapData>,
        previous: Option<&Self>,
        is_dragging: bool,
        progress: &Progress,
    ) -> Result<SceneOutcome, Error> {
        let level = &map_data.level;
        let estimated_triangle_count = ModelSizeEstimate::from_level(level, &preset.mesh).triangle_count;
        if estimated_triangle_count > MAX_SHELL_TRIANGLE_COUNT {
            return Ok(SceneOutcome::TooLarge(estimated_triangle_count));
        }
        // The 3D view does not use lightmap UVs, and they do not change the geometry.
        let mut preview_preset = preset.clone();
        preview_preset.mesh.lightmap = false;
        let is_slow = preset.mesh.style == Style::Organic
            && preset.mesh.detail > 1
            && estimated_triangle_count > MAX_DRAG_TRIANGLE_COUNT;
        let is_coarse = is_dragging
            && is_slow
            && previous.is_some_and(|previous| previous.allows_coarse_rebuild(&map_data, &preset.mesh));
        if is_coarse {
            // Smaller chunks balance the load better across threads.
            let [width, depth] = level.metrics.size();
            (preview_preset.mesh.detail, preview_preset.mesh.chunk_size) =
                (1, preset.mesh.chunk_size.min(width.max(depth) / 4.0));
        }
        let mut cache = previous.map(|previous| previous.cache.clone()).unwrap_or_default();
        let model = preview_preset.model_with_cache(level, &mut cache, progress)?;
        let (mut marker_has_prop, mut triangle_count) =
            (vec![false; level.markers.len()], model.triangle_count());
        for prop in model.props() {
            if let Some(marker) = model.get_parent(prop).and_then(|parent| parent.kind.as_marker()) {
                marker_has_prop[marker.index] = true;
            }
            triangle_count += prop.mesh.map_or(0, |mesh| model[mesh].triangle_count());
        }
        if triangle_count > MAX_TOTAL_TRIANGLE_COUNT {
            return Ok(SceneOutcome::TooLarge(triangle_count as u64));
        }
        let (wall_height, map_origin) =
            (preset.mesh.wall_height as f32, preset.mesh.origin.get_top_left(&level.metrics));
        Ok(SceneOutcome::Built(Arc::new(Self {
            map_data,
            model,
            triangle_count,
            marker_has_prop,
            wall_height,
            map_origin,
            is_coarse,
            settings: preset.mesh.clone(),
            cache,
        })))
    }

    /// Returns whether the next build may use reduced detail. This requires an unchanged `detail` setting,
    /// and either that this scene is already coarse or that `map_data` or `settings` has changed.
    fn allows_coarse_rebuild(&self, map_data: &MapData, settings: &MeshSettings) -> bool {
        let is_unchanged = Arc::ptr_eq(&self.map_data.level, &map_data.level) && self.settings == *settings;
        (self.is_coarse || !is_unchanged) && self.settings.detail == settings.detail
    }

    /// Returns the world position of the key for `lock_index`.
    pub fn get_key_position(&self, lock_index: usize) -> Vec3 {
        self.model[self.model.markers[self.map_data.level.key_marker_indices[lock_index]]].position()
    }

    /// Returns the node of each door, with its data.
    pub fn list_doors(&self) -> impl Iterator<Item = (&Node, &DoorInfo)> {
        self.model.doors.iter().filter_map(|&id| Some((&self.model[id], self.model[id].kind.as_door()?)))
    }

    /// Returns the height of the floor or stairs of `storey` at `position_xz`, ignoring floor displacement.
    pub fn sample_floor_height(&self, storey: u8, position_xz: Vec2) -> f32 {
        let (level, map_position) =
            (&self.map_data.level, (position_xz.as_dvec2() - DVec2::from(self.map_origin)).to_array());
        let tile = map_position.map(|meters| level.metrics.position_to_tile(meters).max(0) as usize);
        match level.iter_stairwells_on(storey).find(|stairwell| stairwell.contains_tile(tile.into())) {
            Some(stairwell) => stairwell.sample_floor_height(&level.metrics, map_position) as f32,
            None => {
                (level.storey(storey).elevation + level.storey(storey).sample_floor_height(map_position))
                    as f32
            }
        }
    }

    /// Returns the index of the storey at the world Y coordinate `height`. Two storeys are separated at the
    /// underside of the upper one's floor slab.
    pub fn find_storey_at_height(&self, height: f32) -> u8 {
        let undersides = self
            .map_data
            .level
            .storeys
            .iter()
            .filter_map(|storey| Some(storey.elevation + storey.next_underside_height?));
        undersides.filter(|&underside| underside <= f64::from(height)).count() as u8
    }

    /// Returns the minimum floor-to-ceiling height of `storey`, or `None` if it has no ceiling.
    pub fn get_headroom(&self, storey: u8) -> Option<f32> {
        self.model.storeys[usize::from(storey)].headroom
    }

    /// Iterates over the primitives of the level geometry, excluding props, each with its storey index.
    pub fn iter_primitives(&self) -> impl Iterator<Item = (u8, &Primitive)> {
        self.model
            .level_geometry()
            .flat_map(|(node, mesh)| mesh.primitives.iter().map(|primitive| (node.storey, primitive)))
    }

    /// Returns the world X and Z of the center of `cell`.
    pub fn get_cell_center(&self, cell: CellPos) -> Vec2 {
        (DVec2::from(self.map_data.level.metrics.get_cell_center(cell)) + DVec2::from(self.map_origin))
            .as_vec2()
    }
}
