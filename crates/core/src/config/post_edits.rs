use super::constraints::MaskLayer;
use super::edit_entries::{DoorEdit, MarkerEdit, RoomEdit};
use crate::geometry::{CellLocation, TilePos};
use crate::params;
use crate::util::Error;

crate::params! {
    /// Manual changes that are applied after generation. Each change is local, and does not regenerate the
    /// rest of the level.
    pub struct PostEdits {
        /// Painted cells, as in `paint.cells`: `.` floor, `#` wall.
        cells: MaskLayer = MaskLayer::default();
        /// Painted walls, by tile: `.` open, `#` closed. Applies to the walls of a thin grid, and to the
        /// outer wall of any grid.
        walls: MaskLayer<TilePos> = MaskLayer::default();
        /// Moves Start to this cell.
        start: Option<CellLocation> = None;
        /// Moves Goal to this cell.
        goal: Option<CellLocation> = None;
        /// Markers to move or rotate, by cell. An entry without `from` adds a marker, and an entry without
        /// `to` removes one.
        markers: Vec<MarkerEdit> = Vec::new();
        /// Doors to move or rotate, by tile. An entry without `from` adds a door, and an entry without `to`
        /// removes one.
        doors: Vec<DoorEdit> = Vec::new();
        /// Gives the painted floor of a rectangle the role, height and appearance of the room at `from`.
        rooms: Vec<RoomEdit> = Vec::new();
    }
}

impl PostEdits {
    /// The maximum number of entries in each of `markers`, `doors` and `rooms`.
    pub const MAX_EDITS: usize = 10_000;

    /// Returns whether there are no edits.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        for (key, count) in
            [("markers", self.markers.len()), ("doors", self.doors.len()), ("rooms", self.rooms.len())]
        {
            if count > Self::MAX_EDITS {
                let message =
                    format!("there are {count} entries and the limit is {}: remove some", Self::MAX_EDITS);
                return Err(Error::setting(key, message));
            }
        }
        self.markers
            .iter()
            .try_for_each(|edit| params::validate_name(&edit.name))
            .map_err(|message| Error::setting("markers", message))
    }

    /// Iterates over the destination cells of `markers`, `start` and `goal`. These cells must be floor.
    pub(crate) fn iter_occupied_cells(&self) -> impl Iterator<Item = CellLocation> {
        self.markers.iter().filter_map(|edit| edit.to).chain(self.start).chain(self.goal)
    }
}
