//! Records and reverts the entries of [`PostEdits`] for the editor's tools.

use crate::config::{DoorEdit, MarkerEdit, PostEdits, RoomEdit};
use crate::geometry::{CellLocation, Direction, GridMetrics, TileLocation, TilePos, get_wall_location};
use crate::level::{Level, Marker, Provenance};
use crate::util::is_same_name;

impl PostEdits {
    /// Paints `location` as floor (`Some(true)`) or wall (`Some(false)`), or erases its paint (`None`). On a
    /// thin grid, also removes the `walls` entries between it and adjacent cells.
    pub fn set_cell(&mut self, location: CellLocation, paint: Option<bool>, level: &Level) {
        self.cells.set(location, paint);
        if level.grid().is_thin() {
            let inner_directions = Direction::ALL.into_iter().filter(|&direction| {
                level.grid().find_cell_index(location.position.to_adjacent(direction)).is_some()
            });
            inner_directions
                .for_each(|direction| self.walls.set(get_wall_location(location, direction), None));
        }
    }

    /// Returns the entry that positions `marker`, after inserting a no-op entry if there is none.
    ///
    /// `marker` must come from a level that was built with these edits or an earlier version of them.
    #[doc(hidden)]
    pub fn get_or_insert_marker_edit(&mut self, marker: &Marker) -> &mut MarkerEdit {
        // If the marker set `Key` was renamed, the entry that moves a lock's key was renamed with it. Restore
        // the entry's name so that it matches below.
        let key_move = (marker.provenance.get_generated_location(), Some(marker.location()));
        if marker.is_key()
            && let Some(edit) = self.markers.iter_mut().find(|edit| (edit.from, edit.to) == key_move)
        {
            edit.name.clone_from(&marker.kind);
        }
        let is_match = |(index, edit): (usize, &MarkerEdit)| {
            is_same_name(&edit.name, &marker.kind)
                && match marker.provenance {
                    Provenance::Generated(location) => edit.from == Some(location),
                    Provenance::Added(entry_index) => index == entry_index,
                }
        };
        let index = self.markers.iter().enumerate().position(is_match).unwrap_or_else(|| {
            let (name, from) = (marker.kind.clone(), marker.provenance.get_generated_location());
            self.markers.push(MarkerEdit { name, from, to: Some(marker.location()), angle: None });
            self.markers.len() - 1
        });
        &mut self.markers[index]
    }

    /// Adds or changes an entry so that the door with `provenance` has the tile and facing of `destination`.
    /// `None` removes the door.
    pub(crate) fn set_door_destination(
        &mut self,
        provenance: Provenance<TilePos>,
        destination: Option<(TileLocation, Direction)>,
    ) {
        let source = provenance.get_generated_location();
        let existing_edit = match provenance {
            Provenance::Generated(_) => self.doors.iter_mut().find(|edit| edit.get_source() == source),
            Provenance::Added(entry_index) => self.doors.get_mut(entry_index),
        };
        match existing_edit {
            Some(edit) => *edit = DoorEdit::new(edit.get_source(), destination),
            None => self.doors.push(DoorEdit::new(source, destination)),
        }
    }

    /// Adds or changes an entry so that `marker` is removed.
    #[doc(hidden)]
    pub fn remove_marker(&mut self, marker: &Marker) {
        self.get_or_insert_marker_edit(marker).clear_destination();
        self.trim_empty_entries();
    }

    /// Removes trailing empty entries. Other empty entries must stay, so that later ones keep their indices.
    fn trim_empty_entries(&mut self) {
        while self.markers.pop_if(|edit| edit.from.is_none() && edit.to.is_none()).is_some() {}
        while self.doors.pop_if(|edit| *edit == DoorEdit::Empty).is_some() {}
    }

    /// Reverts all post-edits at `location`: its paint, and each entry that moves or adds an object to it or
    /// removes one from it.
    #[doc(hidden)]
    pub fn erase_cell(&mut self, location: CellLocation, level: &Level) {
        self.set_cell(location, None, level);
        self.start.take_if(|start| *start == location);
        self.goal.take_if(|goal| *goal == location);
        self.erase_markers(location);
        self.erase_doors(location, &level.metrics);
        self.trim_empty_entries();

        let has_floor =
            |room: &RoomEdit| room.iter_locations().any(|room_cell| self.cells.get(room_cell) == Some(true));
        self.rooms.retain(|room| !room.contains(location) || has_floor(room));
    }

    /// Reverts the marker edits at `location`. An entry that adds a marker is emptied instead of deleted, to
    /// keep the indices of later entries.
    fn erase_markers(&mut self, location: CellLocation) {
        self.markers.retain_mut(|edit| {
            if let Some(from) = edit.from {
                return edit.to.unwrap_or(from) != location;
            }
            if edit.to == Some(location) {
                edit.clear_destination();
            }
            true
        });
    }

    /// Reverts the door edits on the cell at `location` or, on a thin grid, in its walls.
    fn erase_doors(&mut self, location: CellLocation, metrics: &GridMetrics) {
        let TilePos { x, y } = metrics.cell_to_tile(location.position);
        let is_at_location = |TileLocation { storey, position }| {
            let distance = position.x.abs_diff(x).saturating_add(position.y.abs_diff(y));
            storey == location.storey && distance < metrics.pitch
        };
        self.doors.retain_mut(|edit| match *edit {
            DoorEdit::Move { to: tile, .. } | DoorEdit::Remove { at: tile } => !is_at_location(tile),
            DoorEdit::Add { at, .. } if is_at_location(at) => {
                *edit = DoorEdit::Empty;
                true
            }
            DoorEdit::Add { .. } | DoorEdit::Empty => true,
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::{Layout, Maze, Step};
    use crate::util::Progress;

    #[test]
    fn erase_cell_keeps_door_far_outside_grid() {
        let layout = Layout { steps: vec![Step::new(Maze::default())], ..Layout::default() };
        let level = layout.generate(&Progress::default()).unwrap();
        // In `u32` arithmetic, the Manhattan distance from `distant_tile` to tile (1, 1) would wrap to 0.
        let distant_tile = TilePos::new((1 << 31) + 1, (1 << 31) + 1);
        let doors = vec![DoorEdit::Add { at: distant_tile.into(), facing: Direction::East }];
        let mut edits = PostEdits { doors: doors.clone(), ..PostEdits::default() };
        edits.erase_cell(CellLocation::default(), &level);
        assert_eq!(edits.doors, doors);
    }
}
