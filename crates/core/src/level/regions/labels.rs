//! Labels each floor cell as passage, room, stairwell or chamber.

use super::chambers;
use super::region::RegionKind;
use crate::config::{MaskLayer, RegionSettings};
use crate::grid::{CellIndex, CellMap, ConnectedComponents, Grid, TileFlags};
use crate::util::{Cancelled, Progress};

const PASSAGE_LABEL: u32 = 0;
/// All carved or drawn rooms share this label, so two adjacent rooms form one region.
const ROOM_LABEL: u32 = 1;
const STAIRS_LABEL: u32 = 2;

/// The region label of each cell. The labels remain valid when passages are carved or filled.
pub(crate) struct RegionLabels(CellMap<u32>);

impl RegionLabels {
    /// Labels the floor of `grid`. Cells that `painted_rooms` sets to `false` are never part of a room.
    pub fn new(
        grid: &Grid,
        settings: &RegionSettings,
        painted_rooms: &MaskLayer,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let is_excluded = |cell: CellIndex| {
            !painted_rooms.is_empty() && painted_rooms.get(grid.index_to_location(cell)) == Some(false)
        };
        let mut labels = CellMap::new(grid, PASSAGE_LABEL);
        let mut has_rooms = false;
        for cell in grid.iter_floor_cells() {
            if grid.has_flags(cell, TileFlags::ROOM) && !is_excluded(cell) {
                (labels[cell], has_rooms) = (ROOM_LABEL, true);
            } else if grid.is_stairs(cell) {
                labels[cell] = STAIRS_LABEL;
            }
        }
        if settings.chambers {
            let is_eligible = |cell: CellIndex| {
                !grid.has_flags(cell, TileFlags::ROOM | TileFlags::CORRIDOR) && !is_excluded(cell)
            };
            has_rooms |=
                chambers::label_chambers(grid, settings.chamber_size, is_eligible, &mut labels, progress)?
                    > 0;
        }
        let mut region_labels = Self(labels);
        if has_rooms {
            region_labels.merge_alcoves(grid, is_excluded, progress)?;
        }
        Ok(region_labels)
    }

    pub(super) fn get_kind(&self, cell: CellIndex) -> RegionKind {
        match self.0[cell] {
            PASSAGE_LABEL => RegionKind::Passage,
            ROOM_LABEL => RegionKind::Room,
            STAIRS_LABEL => RegionKind::Stairs,
            _ => RegionKind::Chamber,
        }
    }

    pub(super) fn find_components(
        &self,
        grid: &Grid,
        progress: &Progress,
    ) -> Result<ConnectedComponents, Cancelled> {
        ConnectedComponents::from_keys(grid, |cell| Some(self.0[cell]), progress)
    }

    /// Merges each alcove, a shallow passage component that opens into exactly one room, into that room.
    fn merge_alcoves(
        &mut self,
        grid: &Grid,
        is_excluded: impl Fn(CellIndex) -> bool,
        progress: &Progress,
    ) -> Result<(), Cancelled> {
        let components = self.find_components(grid, progress)?;
        for cells in components.iter() {
            if self.0[cells[0]] != PASSAGE_LABEL {
                continue;
            }
            let component = components.get_label_at(cells[0]);
            let mut border_cells = cells
                .iter()
                .flat_map(|&cell| grid.iter_open_neighbors(cell))
                .filter(|&neighbor| components.get_label_at(neighbor) != component);
            let Some(room_cell) = border_cells.next().filter(|&neighbor| self.0[neighbor] != STAIRS_LABEL)
            else {
                continue;
            };
            let is_same_room =
                |neighbor: CellIndex| components.get_label_at(neighbor) == components.get_label_at(room_cell);
            let Some(opening_width) = border_cells
                .try_fold(1, |opening_width, neighbor| is_same_room(neighbor).then_some(opening_width + 1))
            else {
                continue;
            };
            // A chamber's outline is irregular, so its alcoves may be deeper.
            let max_depth = if self.0[room_cell] == ROOM_LABEL { 1 } else { 4 };
            if cells.len() <= max_depth * opening_width && !cells.iter().any(|&cell| is_excluded(cell)) {
                let label = self.0[room_cell];
                cells.iter().for_each(|&cell| self.0[cell] = label);
            }
        }
        Ok(())
    }
}
