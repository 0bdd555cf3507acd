use anahori_core::{Error, GridMetrics, Terrain};

use super::chunk_mesher::ChunkMesher;
use super::stairwell_dimensions::compute_interior_height;
use crate::builder::{MeshContext, MeshSizeEstimate, TileCounts};
use crate::settings::MeshSettings;

/// The level-independent properties of a style, and the factory of its meshers.
pub(crate) trait MeshStyle: Sync {
    /// Returns the kind of height map that the style can mesh.
    fn terrain(&self) -> Terrain;

    /// Returns whether the style's floors and walls coincide with the grid's tiles.
    fn is_tile_aligned(&self) -> bool {
        true
    }

    /// Estimates the mesh size of a storey that has `tile_counts`.
    fn estimate_size(&self, settings: &MeshSettings, tile_counts: &TileCounts) -> MeshSizeEstimate;

    /// Returns style-specific advice for reducing the model size, or an empty string. It is appended to the
    /// error message "lower grid.width and grid.height".
    fn get_size_reduction_hint(&self, settings: &MeshSettings) -> &'static str;

    /// Returns the maximum floor-to-ceiling height of a passage under another storey, in meters.
    fn compute_passage_height(&self, settings: &MeshSettings, _: &GridMetrics, _has_heights: bool) -> f64 {
        settings.wall_height
    }

    /// Returns the maximum floor-to-ceiling height of a stairwell, in meters.
    fn compute_stairwell_height(&self, settings: &MeshSettings) -> f64 {
        compute_interior_height(settings)
    }

    /// Creates the mesher for the storey of `context`.
    fn create_mesher<'a>(&self, context: &'a MeshContext) -> Result<Box<dyn ChunkMesher + 'a>, Error>;
}
