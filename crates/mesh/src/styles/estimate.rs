//! Estimates a model's size from tile counts, without meshing it.

use anahori_core::{Error, Level, memory_budget};

use crate::builder::{TileCounts, get_vertex_byte_count};
use crate::settings::MeshSettings;

/// The maximum size of a `.glb` file, whose length field has 32 bits.
const MAX_GLB_BYTES: u64 = u32::MAX as u64;

/// The approximate size of a model, computed from the level's grid without meshing it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ModelSizeEstimate {
    /// The approximate number of triangles.
    pub triangle_count: u64,
    /// The approximate size in bytes, both in memory and as a `.glb` without tangents.
    pub byte_count: u64,
    /// The additional bytes that the style and the room data occupy while any chunk is meshed.
    pub(crate) working_bytes: u64,
}

impl ModelSizeEstimate {
    /// Estimates the size of the model that `settings` produce for `level`.
    pub fn from_level(level: &Level, settings: &MeshSettings) -> Self {
        let (mut vertex_count, mut triangle_count, mut working_bytes) = (0, 0, 0);
        let [column_count, row_count] = level.metrics.cell_counts();
        for storey in &level.storeys {
            let settings = &settings.resolve_for_storey(storey);
            let size = settings
                .style
                .get_implementation()
                .estimate_size(settings, &TileCounts::from_storey(storey, settings));
            vertex_count += size.vertex_count;
            triangle_count += size.triangle_count;
            working_bytes +=
                size.working_bytes + u64::from(column_count * row_count) * memory_budget::ROOM_BYTES_PER_CELL;
        }
        Self {
            triangle_count,
            byte_count: vertex_count * get_vertex_byte_count(settings.lightmap) + triangle_count * 6,
            working_bytes,
        }
    }

    /// Returns the estimate for `level` and `settings`, or an error if it exceeds the size limit of a `.glb`.
    pub(crate) fn from_level_checked(level: &Level, settings: &MeshSettings) -> Result<Self, Error> {
        let estimate = Self::from_level(level, settings);
        if estimate.byte_count <= MAX_GLB_BYTES {
            return Ok(estimate);
        }
        let reduction_hint = settings.style.get_implementation().get_size_reduction_hint(settings);
        let size_gib = estimate.byte_count as f64 / f64::from(1 << 30);
        Err(Error::setting(
            "grid",
            format!(
                "the model would take about {size_gib:.1} GiB, and a .glb holds under 4 GiB: lower grid.width and grid.height{reduction_hint}"
            ),
        ))
    }
}
