//! Moves, copies, rotates and mirrors a rectangle of a level by writing post-edits.

use std::collections::BTreeMap;

use super::area::{Area, AreaTransform};
use crate::config::{DoorEdit, MarkerEdit, PostEdits, RoomEdit};
use crate::geometry::{CellLocation, CellPos, Direction, Rect, TileLocation, TilePos, get_wall_location};
use crate::grid::TileKind;
use crate::level::{Door, Level, RegionId};

impl PostEdits {
    /// Adds the edits that apply `transform` to the floor, walls, rooms, doors and markers of `area`. A
    /// transformed room gets a flat floor.
    ///
    /// `level` must be the result of applying `self` to `original`.
    pub fn transform_area(&mut self, [original, level]: [&Level; 2], area: Area, transform: AreaTransform) {
        if (AreaTransform { is_copy: false, ..transform }) == AreaTransform::identity(area) {
            return;
        }
        let selection = SelectionTransform { original, level, area, transform };
        selection.transform_rooms(self);
        selection.transform_cells(self);
        selection.transform_doors(self);
        selection.transform_markers(self);
    }
}

struct SelectionTransform<'a> {
    original: &'a Level,
    level: &'a Level,
    area: Area,
    transform: AreaTransform,
}

impl SelectionTransform<'_> {
    fn is_floor(&self, cell: CellPos) -> bool {
        self.level.storey(self.area.storey).grid.is_floor_cell(cell)
    }

    /// Returns the destination of `cell`, or `None` if it is outside the grid.
    fn transform_cell(&self, cell: CellPos) -> Option<CellLocation> {
        let [x, y] = self.transform.transform_position(self.area, Rect::from_cell(cell).min, 1);
        let destination = CellPos::new(u32::try_from(x).ok()?, u32::try_from(y).ok()?);
        self.level
            .grid()
            .find_cell_index(destination)
            .map(|_| CellLocation::new(self.area.storey, destination))
    }

    /// Returns whether `location` is inside the destination rectangle.
    fn is_in_destination(&self, location: CellLocation) -> bool {
        let target = Rect::from_min_size(self.transform.top_left, self.transform.transform_size(self.area));
        location.storey == self.area.storey && target.contains(Rect::from_cell(location.position))
    }

    fn is_vacated(&self, location: CellLocation) -> bool {
        self.area.contains(location) && !self.transform.is_copy
    }

    /// Iterates over the cells of `area`, except stairwell cells, which are never moved or copied.
    fn iter_source_cells(&self) -> impl Iterator<Item = CellLocation> {
        self.area.iter_locations().filter(|&location| self.level.find_stairwell_at(location).is_none())
    }

    fn transform_cells(&self, edits: &mut PostEdits) {
        let original = &self.original.storey(self.area.storey).grid;
        // Cells that were wall in `original` stay unpainted, because tunnels cannot carve painted wall.
        let get_wall_paint =
            |location: CellLocation| original.is_floor_cell(location.position).then_some(false);
        for location in self.iter_source_cells().filter(|&location| self.is_vacated(location)) {
            edits.set_cell(location, get_wall_paint(location), self.level);
        }
        let iter_cell_pairs = || {
            self.iter_source_cells()
                .filter_map(|location| Some((location, self.transform_cell(location.position)?)))
        };
        for (location, destination) in iter_cell_pairs() {
            let paint =
                if self.is_floor(location.position) { Some(true) } else { get_wall_paint(destination) };
            edits.set_cell(destination, paint, self.level);
        }
        if original.is_thin() {
            iter_cell_pairs()
                .filter(|(location, _)| self.is_floor(location.position))
                .for_each(|(location, destination)| self.transform_thin_walls(edits, location, destination));
        }
    }

    fn transform_thin_walls(&self, edits: &mut PostEdits, location: CellLocation, destination: CellLocation) {
        let grid = &self.level.storey(location.storey).grid;
        for direction in Direction::ALL {
            let new_direction = self.transform.transform_direction(direction);
            let neighbor =
                CellLocation::new(destination.storey, destination.position.to_adjacent(new_direction));
            let wall = get_wall_location(location, direction).position;
            let is_open = grid.get_tile(wall.x as i32, wall.y as i32) == TileKind::Floor;
            let stays_floor = self.is_floor(neighbor.position)
                && !self.is_vacated(neighbor)
                && !self.is_in_destination(neighbor);
            if grid.is_inside(neighbor.position) && edits.cells.get(neighbor).unwrap_or(stays_floor) {
                edits.walls.set(get_wall_location(destination, new_direction), Some(is_open));
            }
        }
    }

    fn transform_rooms(&self, edits: &mut PostEdits) {
        let original = self.original.storey(self.area.storey);
        let mut room_parts = BTreeMap::<RegionId, (CellLocation, Rect)>::new();
        for location in self.iter_source_cells() {
            let room = self.level.find_room(location);
            if let Some((room, destination)) = room.zip(self.transform_cell(location.position)) {
                let destination = Rect::from_cell(destination.position);
                room_parts
                    .entry(room)
                    .and_modify(|(_, bounds)| *bounds = bounds.union(destination))
                    .or_insert((location, destination));
            }
        }
        let create_edit = |(room, (location, bounds)): (RegionId, (CellLocation, Rect))| {
            let generated_center = original
                .regions()
                .iter()
                .nth(room.index())
                .map(|(_, room)| CellLocation::new(location.storey, room.center));
            let from = generated_center
                .or_else(|| Some(edits.rooms.iter().rfind(|edit| edit.contains(location))?.from))?;
            Some(RoomEdit {
                from,
                to: bounds.to_corners()[0],
                size: bounds.size().map(|cell_count| cell_count as u32),
            })
        };
        let room_edits: Vec<_> = room_parts.into_iter().filter_map(create_edit).collect();
        edits.rooms.retain(|edit| {
            !edit
                .iter_locations()
                .all(|location| self.is_vacated(location) || self.is_in_destination(location))
        });
        edits.rooms.extend(room_edits);
    }

    /// Returns the destination of the first tile of `door`, or `None` if a coordinate is negative.
    fn transform_door_tile(&self, door: &Door) -> Option<TileLocation> {
        // Tile coordinates start at the outer wall, but `transform_position` counts from the first cell.
        let position = door.tiles[0].to_array().map(|coordinate| coordinate as i32 - 1);
        let destination =
            self.transform.transform_position(self.area, position, self.level.metrics.pitch as i32);
        let [x, y] = destination.map(|coordinate| usize::try_from(coordinate + 1).ok());
        Some(TileLocation::new(door.storey, TilePos::new(x?, y?)))
    }

    fn transform_doors(&self, edits: &mut PostEdits) {
        let (grid, is_copy) = (self.level.grid(), self.transform.is_copy);
        for door in &self.level.doors {
            let iter_door_cells = || {
                door.tiles
                    .iter()
                    .map(|&tile| CellLocation::new(door.storey, grid.get_cell_pos(grid.get_tile_index(tile))))
            };
            let is_selected = iter_door_cells().all(|location| self.area.contains(location));
            let is_overwritten =
                door.lock.is_none() && iter_door_cells().all(|location| self.is_in_destination(location));
            let to = if is_selected { self.transform_door_tile(door) } else { None };
            let destination = to.map(|to| (to, self.transform.transform_direction(door.facing)));

            if is_copy && let Some((at, facing)) = destination {
                edits.doors.push(DoorEdit::Add { at, facing });
            }
            if is_selected && !is_copy {
                edits.set_door_destination(door.provenance, destination);
            } else if is_overwritten {
                edits.set_door_destination(door.provenance, None);
            }
        }
    }

    /// Transforms the markers, Start and Goal. A key is never copied or removed.
    fn transform_markers(&self, edits: &mut PostEdits) {
        for marker in &self.level.markers {
            let (location, is_key) = (marker.location(), marker.is_key());
            let to = if self.area.contains(location) { self.transform_cell(location.position) } else { None };
            let angle = to.map(|_| self.transform.transform_yaw(marker.yaw_degrees));
            if self.transform.is_copy && to.is_some() && !is_key {
                edits.markers.push(MarkerEdit { name: marker.kind.clone(), from: None, to, angle });
            }
            if self.is_vacated(location) && (to.is_some() || !is_key) {
                let entry = edits.get_or_insert_marker_edit(marker);
                (entry.to, entry.angle) = (to, angle);
            } else if self.is_in_destination(location) && !is_key {
                edits.get_or_insert_marker_edit(marker).clear_destination();
            }
        }
        for (endpoint, setting) in [(self.level.start, &mut edits.start), (self.level.goal, &mut edits.goal)]
        {
            if self.is_vacated(endpoint) {
                *setting = self.transform_cell(endpoint.position).or(*setting);
            }
        }
    }
}
