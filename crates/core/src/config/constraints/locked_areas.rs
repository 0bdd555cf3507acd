//! The areas that must be preserved when the seed changes.

use super::mask_layer::MaskLayer;
use crate::geometry::{CellLocation, Direction, TilePos, get_wall_location};
use crate::params::StairPin;

crate::params! {
    /// Areas that are preserved when the seed changes. They are applied like `[paint]`, but only if the
    /// generated level would otherwise differ in those areas.
    pub struct LockedAreas {
        /// The kept cells, in the format of `paint.cells`.
        cells: MaskLayer = MaskLayer::default();
        /// The kept thin walls, in the format of `paint.walls`.
        walls: MaskLayer<TilePos> = MaskLayer::default();
        /// The kept rooms, in the format of `paint.rooms`.
        rooms: MaskLayer = MaskLayer::default();
        /// The kept stairwells, in the format of `stairwells.at`.
        stairwells: Vec<StairPin> = Vec::new();
    }
}

impl LockedAreas {
    /// Returns whether nothing is locked.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Unlocks the cell at `location`, its walls, and any stairwell that is pinned to it.
    #[doc(hidden)]
    pub fn unlock_cell(&mut self, location: CellLocation) {
        self.cells.set(location, None);
        self.rooms.set(location, None);
        Direction::ALL
            .into_iter()
            .for_each(|direction| self.walls.set(get_wall_location(location, direction), None));
        self.stairwells.retain(|pin| pin.location != location);
    }
}
