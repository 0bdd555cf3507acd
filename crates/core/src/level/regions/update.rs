//! Incremental update of regions after post-edits. Every region keeps its ID, even if it has no floor left.

use std::collections::{BTreeMap, BTreeSet};

use super::region::{Region, RegionId, RegionKind};
use super::region_map::Regions;
use super::topology;
use crate::geometry::Rect;
use crate::grid::{CellIndex, CellMap, Grid, TileIndex};
use crate::util::{Cancelled, Progress};

/// Pending changes to a `Regions`, applied by `apply_changes`.
pub(crate) struct RegionUpdate<'a> {
    original: &'a Regions,
    /// The 1-based region index of each cell, or 0 for none.
    labels: CellMap<u32>,
    /// For each added region, the region that it was copied from, or `None` for a new passage.
    source_regions: Vec<Option<RegionId>>,
    /// The cells that have been assigned to a region.
    reassigned_cells: BTreeSet<CellIndex>,
}

impl Regions {
    pub(crate) fn begin_update(&self) -> RegionUpdate<'_> {
        RegionUpdate {
            original: self,
            labels: self.components.labels().clone(),
            source_regions: Vec::new(),
            reassigned_cells: BTreeSet::new(),
        }
    }
}

impl RegionUpdate<'_> {
    /// Adds a region that copies `source_region`, or a passage if that is `None`, and returns its ID.
    pub fn add_region(&mut self, source_region: Option<RegionId>) -> RegionId {
        self.source_regions.push(source_region);
        RegionId((self.original.items.len() + self.source_regions.len() - 1) as u32)
    }

    pub fn assign_cell(&mut self, cell: CellIndex, id: RegionId) {
        self.labels[cell] = id.0 + 1;
        self.reassigned_cells.insert(cell);
    }

    /// Assigns `cell` to the region that contains `source_cell`.
    pub fn assign_to_region_of(&mut self, cell: CellIndex, source_cell: CellIndex) {
        self.labels[cell] = self.labels[source_cell];
        self.reassigned_cells.insert(cell);
    }

    pub fn get_kind(&self, cell: CellIndex) -> Option<RegionKind> {
        let index = self.labels[cell].checked_sub(1)? as usize;
        Some(self.get_source_region(index).map_or(RegionKind::Passage, |source_region| source_region.kind))
    }

    fn get_source_region(&self, index: usize) -> Option<&Region> {
        self.original
            .items
            .get(index)
            .or_else(|| Some(&self.original[self.source_regions[index - self.original.items.len()]?]))
    }

    /// Returns a map from label to cells for each affected region. A region is affected if it was added, or
    /// if it is adjacent to one of `reassigned_cells` or `changed_tiles`.
    fn collect_affected_cells(
        &self,
        grid: &Grid,
        changed_tiles: &[TileIndex],
    ) -> BTreeMap<u32, Vec<CellIndex>> {
        let (old_components, max_label) =
            (&self.original.components, (self.original.items.len() + self.source_regions.len()) as u32);
        let touched_tiles =
            changed_tiles.iter().copied().chain(self.reassigned_cells.iter().map(|cell| cell.to_tile()));
        let nearby_cells =
            touched_tiles.flat_map(|tile| Rect::from_index(grid, tile).expand([1, 1]).iter_cells(grid));
        let labels = nearby_cells
            .flat_map(|cell| [old_components.get_label_at(cell), self.labels[cell]])
            .filter(|&label| label > 0);
        let mut cells: BTreeMap<_, _> = labels
            .chain(old_components.count() as u32 + 1..=max_label)
            .map(|label| (label, Vec::new()))
            .collect();

        for (&label, cells) in cells.range_mut(..=old_components.count() as u32) {
            cells.extend(old_components.get_cells(label).iter().filter(|&&cell| self.labels[cell] == label));
        }
        for &cell in self
            .reassigned_cells
            .iter()
            .filter(|&&cell| self.labels[cell] != old_components.get_label_at(cell))
        {
            cells.entry(self.labels[cell]).or_default().push(cell);
        }
        cells
    }

    /// Returns the updated regions and the source of each added region. Only affected regions are recomputed.
    ///
    /// Every floor cell must have been assigned to a region.
    pub fn apply_changes(
        mut self,
        grid: &Grid,
        changed_tiles: &[TileIndex],
        progress: &Progress,
    ) -> Result<(Regions, Vec<Option<RegionId>>), Cancelled> {
        for cell in changed_tiles
            .iter()
            .filter_map(|&tile| grid.tile_to_cell(tile))
            .filter(|&cell| !grid.is_floor(cell))
        {
            self.labels[cell] = 0;
        }
        let affected_cells = self.collect_affected_cells(grid, changed_tiles);
        let components =
            self.original.components.with_changes(std::mem::take(&mut self.labels), &affected_cells);
        let topologies =
            topology::compute_requested_topologies(grid, &components, &affected_cells, progress)?;

        let mut regions = self.original.items.clone();
        for (&label, cells) in &affected_cells {
            let (index, topology) = (label as usize - 1, topologies[label as usize - 1]);
            let (source_region, old_region) = (self.get_source_region(index), self.original.items.get(index));
            if let Some(old_region) = old_region
                && cells.is_empty()
            {
                regions[index] = Region { cell_count: 0, entrance_count: 0, branch_count: 0, ..*old_region };
                continue;
            }
            let kind = source_region.map_or(RegionKind::Passage, |source_region| source_region.kind);
            let mut region = Region {
                role: source_region.and_then(|source_region| source_region.role),
                is_added: old_region.is_none_or(|old_region| old_region.is_added),
                ..Region::from_cells(kind, grid, &components, cells, topology)
            };
            // Keep the old center if it is still on the region's floor, so that the region's exported node
            // does not move.
            let keeps_center = |old_region: &&Region| {
                old_region
                    .iter_center_cells(grid)
                    .all(|cell| components.get_label_at(cell) as usize == index + 1)
            };
            if let Some(old_region) = old_region.filter(keeps_center) {
                (region.center, region.center_offset) = (old_region.center, old_region.center_offset);
            }
            match regions.get_mut(index) {
                Some(old_region) => *old_region = region,
                None => regions.push(region),
            }
        }
        Ok((Regions { items: regions, components }, self.source_regions))
    }
}
