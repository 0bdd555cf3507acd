use std::sync::{Arc, OnceLock};

use anahori::config::MeshLimits;
use anahori::level::{ConnectedComponents, DistanceField, MarkerSource, RegionId};
use anahori::{CellLocation, Error, Layout, Level, Measures, Preset, Progress};

/// A generated level, with the derived data that the map view needs.
pub struct MapData {
    /// The preset's layout, as edited.
    pub layout: Layout,
    /// The layout and the mesh limits from which the level was generated.
    resolved_inputs: (Layout, MeshLimits),
    pub level: Arc<Level>,
    /// The generated level before the manual edits in `layout.post_edits` were applied.
    pub base_level: Arc<Level>,
    pub measures: Measures,
    /// The number of markers placed for each marker set.
    pub marker_counts: Vec<u64>,
    pub route_corners: Vec<CellLocation>,
    /// Whether each cell is on the route, indexed by storey and then by cell in row-major order.
    pub route_mask: Vec<Vec<bool>>,
    /// The distances from the level's start, indexed by storey. Computed on first use of `Overlay::Distance`.
    pub distances: OnceLock<Vec<DistanceField>>,
    /// The connected components, indexed by storey. Computed on first use of `Overlay::Components`.
    pub components: OnceLock<Vec<ConnectedComponents>>,
}

impl MapData {
    /// Returns the room or chamber that contains `cell` on `storey`, if any.
    pub fn find_room(&self, CellLocation { storey, position: cell }: CellLocation) -> Option<RegionId> {
        let storey = self.level.storeys.get(usize::from(storey))?;
        storey.regions().find_by_cell(&storey.grid, cell).filter(|&id| storey.regions()[id].is_room())
    }

    /// Returns whether `preset` generates this level.
    pub fn is_generated_from(&self, preset: &Preset) -> bool {
        self.resolved_inputs == preset.resolve_layout()
    }

    /// Generates the level of `preset`. Reuses `previous.base_level` if the inputs differ only in
    /// `post_edits`.
    pub(super) fn new(preset: &Preset, previous: Option<&Self>, progress: &Progress) -> Result<Self, Error> {
        let (layout, (resolved_layout, limits)) = (preset.layout.clone(), preset.resolve_layout());
        let has_same_base_level = |previous: &&Self| {
            previous.resolved_inputs
                == (
                    Layout { post_edits: previous.layout.post_edits.clone(), ..resolved_layout.clone() },
                    limits,
                )
        };
        let base_level = match previous.filter(has_same_base_level) {
            Some(previous) => previous.base_level.clone(),
            None => Arc::new(resolved_layout.generate_unedited(&limits, progress)?),
        };
        let level = match layout.post_edits.is_empty() {
            true => base_level.clone(),
            false => Arc::new(resolved_layout.apply_post_edits(&base_level, progress)?),
        };
        let mut route_mask =
            vec![vec![false; (layout.grid.width * layout.grid.height) as usize]; level.storeys.len()];
        for &CellLocation { storey, position: cell } in &level.route {
            route_mask[usize::from(storey)][(cell.y * layout.grid.width + cell.x) as usize] = true;
        }
        let (measures, route_corners) =
            (level.measures_with_progress(progress)?, level.iter_route_corners().collect());
        let mut marker_counts = vec![0; layout.markers.len()];
        for marker in &level.markers {
            if let MarkerSource::Set(set_index) = marker.source {
                marker_counts[set_index] += 1;
            }
        }
        Ok(Self {
            marker_counts,
            layout,
            resolved_inputs: (resolved_layout, limits),
            base_level,
            level,
            measures,
            route_corners,
            route_mask,
            distances: OnceLock::new(),
            components: OnceLock::new(),
        })
    }
}
