//! A rectangular selection of a level, and the transform that moves, rotates or mirrors it.

use crate::geometry::{CellLocation, CellPos, Direction, Rect};

/// A rectangle of cells on one storey.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Area {
    /// The index of the storey, from 0.
    pub storey: u8,
    /// The top left and bottom right cells, both inclusive.
    pub corners: [CellPos; 2],
}

/// A transform of an [`Area`]. Mirroring is applied before rotation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct AreaTransform {
    /// The destination of the top left corner, in cells. Cells that fall outside the grid are dropped.
    pub top_left: [i32; 2],
    /// The number of clockwise quarter turns.
    pub quarter_turns: usize,
    /// Whether the area is mirrored horizontally.
    pub is_mirrored: bool,
    /// Whether the source is kept. Otherwise it is filled with wall.
    pub is_copy: bool,
}

impl Area {
    fn to_rect(self) -> Rect {
        Rect::from_corners(self.corners)
    }

    /// Returns whether `location` is inside the area.
    pub fn contains(self, location: CellLocation) -> bool {
        location.storey == self.storey && self.to_rect().contains(Rect::from_cell(location.position))
    }

    /// Iterates over the area's cells in row-major order.
    pub fn iter_locations(self) -> impl Iterator<Item = CellLocation> {
        let [min, max] = self.corners;
        (min.y..=max.y).flat_map(move |y| {
            (min.x..=max.x).map(move |x| CellLocation::new(self.storey, CellPos::new(x, y)))
        })
    }
}

impl AreaTransform {
    /// Returns the transform that leaves `area` unchanged.
    pub fn identity(area: Area) -> Self {
        Self { top_left: area.to_rect().min, quarter_turns: 0, is_mirrored: false, is_copy: false }
    }

    /// Returns the width and height of `area` after the transform, in cells.
    pub fn transform_size(self, area: Area) -> [i32; 2] {
        let [columns, rows] = area.to_rect().size();
        if self.quarter_turns.is_multiple_of(2) { [columns, rows] } else { [rows, columns] }
    }

    /// Returns the destination of `position`, a point of `area`. Both are measured from cell (0, 0) of the
    /// grid, in units of `1 / pitch` cells.
    pub(super) fn transform_position(self, area: Area, position: [i32; 2], pitch: i32) -> [i32; 2] {
        let mut max_offset = area.to_rect().size().map(|cell_count| (cell_count - 1) * pitch);
        let [mut x, mut y] = [0, 1].map(|axis| position[axis] - area.to_rect().min[axis] * pitch);
        if self.is_mirrored {
            x = max_offset[0] - x;
        }
        for _ in 0..self.quarter_turns % 4 {
            ([x, y], max_offset) = ([max_offset[1] - y, x], [max_offset[1], max_offset[0]]);
        }
        [self.top_left[0] * pitch + x, self.top_left[1] * pitch + y]
    }

    pub(super) fn transform_yaw(self, yaw: u16) -> u16 {
        let mirrored = if self.is_mirrored { 360 - yaw } else { yaw };
        (mirrored + 90 * (self.quarter_turns % 4) as u16) % 360
    }

    pub(super) fn transform_direction(self, direction: Direction) -> Direction {
        let mirrored =
            if self.is_mirrored && direction.axis() == 0 { direction.opposite() } else { direction };
        mirrored.rotate_clockwise(self.quarter_turns)
    }
}
