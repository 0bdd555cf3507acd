use super::height_layer::HeightLayer;
use super::mask_layer::MaskLayer;
use crate::geometry::{CellLocation, CellPos, Direction, TileLocation, TilePos, get_wall_location};
use crate::grid::{Grid, TileFlags};

crate::params! {
    /// Guides: floor and wall that are fixed before the steps run. Steps and tunnels do not change them.
    pub struct Constraints {
        /// Painted cells: `.` floor, `#` wall.
        cells: MaskLayer = MaskLayer::default();
        /// Painted walls of a thin grid, by tile: `.` open, `#` closed.
        walls: MaskLayer<TilePos> = MaskLayer::default();
        /// Changes to the shape, by cell: `.` inside, `#` outside.
        shape: MaskLayer = MaskLayer::default();
        /// Hand-painted rooms, by cell: `.` is floor and part of a room, `#` is never part of a room.
        rooms: MaskLayer = MaskLayer::default();
        /// Floor heights by cell, in metres. Stairs or slopes lead to them. They do not create floor.
        heights: HeightLayer = HeightLayer::default();
        /// Tiles of the outer wall to open, each as `[column, row]` or `[column, row, storey]`. Each tile
        /// must be adjacent to floor on its inner side.
        doorways: Vec<TileLocation> = Vec::new();
    }
}

impl Constraints {
    /// Returns whether nothing is painted.
    pub fn is_empty(&self) -> bool {
        [&self.cells, &self.shape, &self.rooms].into_iter().all(MaskLayer::is_empty)
            && self.walls.is_empty()
            && self.heights.is_empty()
            && self.doorways.is_empty()
    }

    /// Returns the constraints of `storey`, moved to storey 0.
    pub fn extract_storey(&self, storey: u8) -> Self {
        Self {
            cells: self.cells.extract_storey(storey),
            walls: self.walls.extract_storey(storey),
            shape: self.shape.extract_storey(storey),
            rooms: self.rooms.extract_storey(storey),
            heights: self.heights.extract_storey(storey),
            doorways: crate::geometry::extract_storey_locations(&self.doorways, storey),
        }
    }

    /// Returns `Some(true)` if `location` is painted as floor, and `Some(false)` if it is painted as wall. A
    /// painted room counts as floor unless `cells` overrides it.
    #[inline]
    pub fn get_cell(&self, location: impl Into<CellLocation>) -> Option<bool> {
        let location = location.into();
        self.cells.get(location).or_else(|| self.rooms.get(location).filter(|&is_room| is_room))
    }

    /// Paints `location` as floor or wall according to `is_floor`, or clears it for `None`. Also clears the
    /// constraints on its four thin walls.
    pub fn set_cell(&mut self, location: impl Into<CellLocation>, is_floor: Option<bool>) {
        let location = location.into();
        self.cells.set(location, is_floor);
        for direction in Direction::ALL {
            self.walls.set(get_wall_location(location, direction), None);
        }
    }

    /// Copies the state of the cell at `location` from `grid` into the constraints. On a thin grid, also
    /// copies the wall to each neighbor that satisfies `is_in_area` or is painted as floor.
    pub fn capture_cell(
        &mut self,
        grid: &Grid,
        location: impl Into<CellLocation>,
        is_in_area: impl Fn(CellPos) -> bool,
    ) {
        let location @ CellLocation { storey, position: cell } = location.into();
        if !grid.is_inside(cell) {
            return;
        }
        self.cells.set(location, Some(grid.is_floor_cell(cell)));
        if grid
            .find_cell_index(cell)
            .is_some_and(|index| grid.is_floor(index) && grid.has_flags(index, TileFlags::ROOM))
            && self.rooms.get(location).is_none()
        {
            self.rooms.set(location, Some(true));
        }
        if !grid.is_thin() {
            return;
        }
        for direction in Direction::ALL {
            let neighbor = cell.to_adjacent(direction);
            if grid.is_inside(neighbor)
                && (is_in_area(neighbor) || self.get_cell(CellLocation::new(storey, neighbor)) == Some(true))
            {
                // Adjacent painted floor cells are connected by default, so only a closed wall needs a
                // constraint.
                let is_closed = grid.is_floor_cell(cell)
                    && grid.is_floor_cell(neighbor)
                    && !grid.can_walk(cell, direction);
                self.walls.set(get_wall_location(location, direction), is_closed.then_some(false));
            }
        }
    }
}
