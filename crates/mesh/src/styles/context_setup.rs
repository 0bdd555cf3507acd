//! Creates the [`MeshContext`] of each storey, whose shafts and clearance depend on the style.

use std::borrow::Cow;

use anahori_core::{Error, Level, Progress};
use glam::Vec2;

use super::clearance;
use crate::builder::{ChunkGrid, MeshContext, QuantizedFrame, Shaft};
use crate::settings::MeshSettings;

/// Returns the minimum number of tiles that span `settings.shell_thickness`. If walls have their own rows and
/// columns of tiles, the count is rounded up to end on one.
fn count_shell_tiles(level: &Level, settings: &MeshSettings) -> usize {
    let metrics = &level.metrics;
    let extra_cell_count =
        (settings.shell_thickness - metrics.wall_thickness).max(0.0) / metrics.cell_spacing();
    // The epsilon keeps an exact multiple of the cell spacing from rounding up.
    1 + (extra_cell_count - 1e-9).ceil() as usize * metrics.pitch
}

impl<'a> MeshContext<'a> {
    /// Returns one context for each storey of `level`.
    pub fn create_for_storeys(
        level: &'a Level,
        settings: &MeshSettings,
        progress: &'a Progress,
    ) -> Result<Vec<Self>, Error> {
        clearance::check_clearance(level, settings)?;
        (0..level.storeys.len() as u8)
            .map(|storey_index| Self::new(level, storey_index, settings, progress))
            .collect()
    }

    fn new(
        level: &'a Level,
        storey_index: u8,
        settings: &MeshSettings,
        progress: &'a Progress,
    ) -> Result<Self, Error> {
        let (storey, frame) =
            (level.storey(storey_index), QuantizedFrame::new(level.metrics, settings.origin)?);
        let stairwell_areas: Vec<_> =
            level.iter_stairwells_on(storey_index).map(|stairwell| stairwell.tiles).collect();
        let mut grid = Cow::Borrowed(&storey.grid);
        if settings.is_trimmed() {
            grid = Cow::Owned(
                grid.with_areas(&stairwell_areas, true)
                    .trim_rock(count_shell_tiles(level, settings), progress)?,
            );
        }
        if !stairwell_areas.is_empty() {
            grid = Cow::Owned(grid.with_areas(&stairwell_areas, false));
        }
        Ok(Self {
            level,
            storey,
            storey_index,
            settings: settings.resolve_for_storey(storey),
            grid,
            heights: storey.heights.as_ref(),
            shafts: Shaft::list_on_storey(level, storey_index, settings),
            overridden_roles: Vec::new(),
            texture_sizes: [Vec2::ONE; 4],
            chunks: ChunkGrid::new(&frame, settings.chunk_size)?,
            frame,
            progress,
        })
    }
}
