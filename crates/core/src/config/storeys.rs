//! Per-storey queries on a layout.

use std::ops::Range;

use super::grid::GridSettings;
use super::layout::Layout;
use crate::geometry::{CellLocation, extract_storey_locations};
use crate::params::StoreySet;
use crate::util::RngStream;

impl Layout {
    /// Returns whether the level has more than one storey.
    pub fn is_stacked(&self) -> bool {
        self.grid.storeys > 1
    }

    /// Returns the range of storey indices.
    pub fn storey_indices(&self) -> Range<u8> {
        0..self.grid.storeys.clamp(1, GridSettings::MAX_STOREYS.into()) as u8
    }

    /// Returns the indices of the requested storeys of Start and Goal.
    pub fn get_endpoint_storeys(&self) -> [u8; 2] {
        let top_storey = self.storey_indices().end - 1;
        let start_storey = self.route.start_storey.0.unwrap_or(0).min(top_storey);
        let farthest_storey = if 2 * start_storey > top_storey { 0 } else { top_storey };
        [start_storey, self.route.goal_storey.0.unwrap_or(farthest_storey).min(top_storey)]
    }

    /// Returns the fixed locations of Start and Goal. `None` means automatic placement.
    pub(crate) fn get_fixed_endpoints(&self) -> [Option<CellLocation>; 2] {
        let (cells, storeys) = ([self.route.start, self.route.goal], self.get_endpoint_storeys());
        [0, 1].map(|endpoint_index| Some(CellLocation::new(storeys[endpoint_index], cells[endpoint_index]?)))
    }

    pub(crate) fn iter_fixed_markers(&self) -> impl Iterator<Item = CellLocation> {
        self.markers.iter().flat_map(|set| set.get_fixed_cells()).copied()
    }

    /// Returns a single-storey layout that generates `storey`. If `storey` is above 0, the layout and step
    /// seeds are replaced by seeds derived from the storey index.
    pub(crate) fn extract_storey(&self, storey: u8) -> Self {
        let derive_seed = |seed: u32| match storey {
            0 => seed,
            _ => (RngStream::Storey(storey).create_rng(seed).next_u64() >> 32) as u32,
        };
        let mut storey_layout = Self {
            seed: derive_seed(self.seed),
            constraints: self.constraints.extract_storey(storey),
            ..self.clone()
        };
        storey_layout.grid.storeys = 1;
        [storey_layout.route.start, storey_layout.route.goal] = self.get_fixed_endpoints().map(|endpoint| {
            endpoint.filter(|endpoint| endpoint.storey == storey).map(|endpoint| endpoint.position)
        });

        for step in &mut storey_layout.steps {
            step.options.enabled &= step.options.storeys.contains(storey);
            step.options.storeys = StoreySet::ALL;
            step.options.seed = step.options.seed.map(derive_seed);
        }
        for prefab in &mut storey_layout.room_prefabs {
            if !prefab.rule.storeys.contains(storey) {
                prefab.rule.count = 0;
            }
            prefab.rule.storeys = StoreySet::ALL;
        }
        for set in &mut storey_layout.markers {
            set.rule.at = extract_storey_locations(&set.rule.at, storey);
        }
        storey_layout
    }
}
