//! Meshes only the chunks that a change affects.

use std::sync::Arc;

use anahori_core::{Error, Level, Progress};
use glam::Vec3;

use super::cache_key::MeshCacheKey;
use super::geometry::{GeometryMesher, LevelMeshes};
use super::input::MeshInput;
use super::stages::Mesher;
use crate::details::Ramp;
use crate::scene::{Model, Node};
use crate::settings::{Materials, MeshSettings, PropConfig};

/// A cache of the meshes of the most recently built model. The next model reuses the unchanged meshes.
///
/// Changing colors, lights or props remeshes no chunk. In the `solid` and `boxes` styles, changing the grid
/// remeshes only the nearby chunks. The result always equals that of an uncached build. Cloning is cheap.
#[derive(Clone, Default)]
pub struct MeshCache(Option<Arc<CacheEntry>>);

struct CacheEntry {
    level: Arc<Level>,
    key: MeshCacheKey,
    marker_positions: Vec<Vec3>,
    ramps_by_chunk: Vec<Vec<Ramp>>,
    meshes: LevelMeshes,
}

impl MeshCache {
    /// Builds the model of `level` as [`Mesher::into_model`] does, and caches its meshes. On error, the cache is
    /// unchanged.
    pub fn build(
        &mut self,
        level: &Arc<Level>,
        settings: &MeshSettings,
        materials: &Materials,
        prop_config: &PropConfig,
        progress: &Progress,
    ) -> Result<Model, Error> {
        let find_exact_entry = |key: &MeshCacheKey| {
            self.0.as_ref().filter(|entry| Arc::ptr_eq(&entry.level, level) && entry.key == *key)
        };
        let get_positions = |key: &MeshCacheKey| Some(find_exact_entry(key)?.marker_positions.clone());
        let input = MeshInput { level, settings, materials, prop_config };
        let mut mesher = Mesher::with_cached_positions(input, progress, get_positions)?;
        let marker_positions = mesher.contents.markers.iter().map(Node::position).collect();
        let has_rooms = mesher.has_rooms_by_default();
        let entry = mesher.run_mesh_stage(has_rooms, |geometry| match find_exact_entry(&geometry.key) {
            Some(entry) => Ok(entry.clone()),
            None => Ok(Arc::new(CacheEntry {
                level: level.clone(),
                key: geometry.key.clone(),
                marker_positions,
                ramps_by_chunk: geometry.ramps_by_chunk.clone(),
                meshes: self.mesh_changed_chunks(level, geometry)?,
            })),
        })?;
        Ok(mesher.assemble_model(&self.0.insert(entry).meshes))
    }

    /// Returns the meshes of `level`, reusing each cached chunk that `geometry` would mesh identically.
    fn mesh_changed_chunks(&self, level: &Level, geometry: &GeometryMesher) -> Result<LevelMeshes, Error> {
        let is_comparable = |entry: &&CacheEntry| {
            entry.key == geometry.key
                && entry.level.metrics == level.metrics
                && entry.level.storeys.len() == level.storeys.len()
        };
        let Some(entry) = self.0.as_deref().filter(is_comparable) else {
            return geometry.mesh_level(|_| None);
        };
        let old_contexts = entry.key.create_contexts(&entry.level, geometry.progress)?;
        geometry.mesh_level(|index| {
            let (mesher, chunk) = geometry.get_chunk(index);
            let is_unchanged = entry.ramps_by_chunk[index] == geometry.ramps_by_chunk[index]
                && mesher
                    .is_chunk_unchanged(&old_contexts[usize::from(mesher.context().storey_index)], &chunk);
            is_unchanged.then(|| entry.meshes.by_chunk[index].clone())
        })
    }
}
