use super::coordinates::{CellPos, Direction};

/// An axis-aligned rectangle of cells with inclusive bounds. It may extend outside the grid.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Rect {
    pub min: [i32; 2],
    pub max: [i32; 2],
}

impl Rect {
    pub fn from_min_size(min: [i32; 2], size: [i32; 2]) -> Self {
        Self { min, max: [min[0] + size[0] - 1, min[1] + size[1] - 1] }
    }

    pub fn from_cell(cell: CellPos) -> Self {
        Self::from_min_size([cell.x as i32, cell.y as i32], [1, 1])
    }

    /// Creates the rectangle that has `first` and `second` as opposite corners.
    pub fn from_corners([first, second]: [CellPos; 2]) -> Self {
        Self::from_cell(first).union(Self::from_cell(second))
    }

    pub fn size(self) -> [i32; 2] {
        [0, 1].map(|axis| self.max[axis] - self.min[axis] + 1)
    }

    /// Returns the center multiplied by 2, which is always an integer.
    pub fn doubled_center(self) -> [i32; 2] {
        [0, 1].map(|axis| self.min[axis] + self.max[axis])
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: [0, 1].map(|axis| self.min[axis].min(other.min[axis])),
            max: [0, 1].map(|axis| self.max[axis].max(other.max[axis])),
        }
    }

    /// Returns the intersection with `other`, which has no cells if they are disjoint.
    pub fn intersect(self, other: Self) -> Self {
        Self {
            min: [0, 1].map(|axis| self.min[axis].max(other.min[axis])),
            max: [0, 1].map(|axis| self.max[axis].min(other.max[axis])),
        }
    }

    pub fn contains(self, other: Self) -> bool {
        self.union(other) == self
    }

    /// Returns the rectangle expanded on both sides of each axis by `margin` cells.
    pub fn expand(self, margin: [i32; 2]) -> Self {
        Self {
            min: [0, 1].map(|axis| self.min[axis] - margin[axis]),
            max: [0, 1].map(|axis| self.max[axis] + margin[axis]),
        }
    }

    pub fn translate(self, direction: Direction, distance: i32) -> Self {
        let translate_corner =
            |corner: [i32; 2]| [0, 1].map(|axis| corner[axis] + distance * direction.to_offset()[axis]);
        Self { min: translate_corner(self.min), max: translate_corner(self.max) }
    }

    /// Returns the outermost row or column on `side`.
    pub fn get_inner_edge(mut self, side: Direction) -> Self {
        match side {
            Direction::East => self.min[0] = self.max[0],
            Direction::South => self.min[1] = self.max[1],
            Direction::West => self.max[0] = self.min[0],
            Direction::North => self.max[1] = self.min[1],
        }
        self
    }

    /// Returns the row or column that is adjacent to the rectangle on `side`.
    pub fn get_outer_edge(self, side: Direction) -> Self {
        self.get_inner_edge(side).translate(side, 1)
    }

    /// Returns the Manhattan distance between the nearest cells of `self` and `other`, or 0 if they overlap.
    pub fn distance_to(self, other: Self) -> i32 {
        let compute_gap =
            |axis: usize| (other.min[axis] - self.max[axis]).max(self.min[axis] - other.max[axis]).max(0);
        compute_gap(0) + compute_gap(1)
    }

    /// Returns the top left and bottom right cells. The rectangle must be inside the grid.
    pub fn to_corners(self) -> [CellPos; 2] {
        [self.min, self.max].map(|[x, y]| CellPos::new(x as u32, y as u32))
    }
}
