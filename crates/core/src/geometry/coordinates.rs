//! Cell and tile coordinates, and cardinal directions.

/// The coordinates of a cell, with the origin at the top left of the grid.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct CellPos {
    /// The zero-based cell column.
    pub x: u32,
    /// The zero-based cell row.
    pub y: u32,
}

impl CellPos {
    /// Creates the position of the cell in column `x` and row `y`.
    pub fn new(x: u32, y: u32) -> Self {
        Self { x, y }
    }

    /// Returns the adjacent cell in `direction`. Past the top or left edge the coordinate wraps, so it is out
    /// of bounds.
    pub fn to_adjacent(self, direction: Direction) -> Self {
        let [dx, dy] = direction.to_offset();
        Self::new(self.x.wrapping_add_signed(dx), self.y.wrapping_add_signed(dy))
    }
}

impl std::fmt::Display for CellPos {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "[{}, {}]", self.x, self.y)
    }
}

/// The coordinates of a tile, with the origin at the top left corner of the outer wall.
///
/// [`GridMetrics::cell_to_tile`](crate::GridMetrics::cell_to_tile) returns the tile of a cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct TilePos {
    /// The zero-based tile column.
    pub x: usize,
    /// The zero-based tile row.
    pub y: usize,
}

impl TilePos {
    /// Creates the position of the tile in column `x` and row `y`.
    #[inline]
    pub fn new(x: usize, y: usize) -> Self {
        Self { x, y }
    }

    /// Returns `[x, y]`, which [`Direction::axis`] can index.
    #[inline]
    pub fn to_array(self) -> [usize; 2] {
        [self.x, self.y]
    }

    /// Returns the adjacent tile in `direction`. Past the top or left edge the coordinate wraps, so it is out
    /// of bounds.
    #[inline]
    pub fn to_adjacent(self, direction: Direction) -> Self {
        let [dx, dy] = direction.to_offset();
        Self::new(self.x.wrapping_add_signed(dx as isize), self.y.wrapping_add_signed(dy as isize))
    }
}

impl std::fmt::Display for TilePos {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "[{}, {}]", self.x, self.y)
    }
}

impl From<[usize; 2]> for TilePos {
    #[inline]
    fn from([x, y]: [usize; 2]) -> Self {
        Self { x, y }
    }
}

impl From<TilePos> for [usize; 2] {
    #[inline]
    fn from(tile: TilePos) -> Self {
        tile.to_array()
    }
}

/// A position within a storey: a [`CellPos`] or a [`TilePos`].
pub trait GridPos: Copy {
    /// Creates a position from its column and row, as a preset stores them.
    fn from_coordinates(coordinates: [u32; 2]) -> Self;

    /// Returns the column and row, as a preset stores them.
    fn to_coordinates(self) -> [u32; 2];
}

impl GridPos for CellPos {
    #[inline]
    fn from_coordinates([x, y]: [u32; 2]) -> Self {
        Self { x, y }
    }

    #[inline]
    fn to_coordinates(self) -> [u32; 2] {
        [self.x, self.y]
    }
}

impl GridPos for TilePos {
    #[inline]
    fn from_coordinates([x, y]: [u32; 2]) -> Self {
        Self::new(x as usize, y as usize)
    }

    #[inline]
    fn to_coordinates(self) -> [u32; 2] {
        [self.x as u32, self.y as u32]
    }
}

/// A cardinal direction on the grid. North is up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Toward +x.
    East,
    /// Toward +y.
    South,
    /// Toward -x.
    West,
    /// Toward -y.
    North,
}

impl Direction {
    /// All directions, in clockwise order.
    pub const ALL: [Self; 4] = [Self::East, Self::South, Self::West, Self::North];

    /// Returns this direction rotated clockwise by `quarter_turns` times 90 degrees.
    #[inline]
    pub fn rotate_clockwise(self, quarter_turns: usize) -> Self {
        Self::from_bits((self as usize + quarter_turns) as u64)
    }

    /// Returns this direction rotated by 180 degrees.
    #[inline]
    pub fn opposite(self) -> Self {
        self.rotate_clockwise(2)
    }

    /// Iterates over all four directions clockwise, starting with `self`.
    #[inline]
    pub(crate) fn iter_clockwise(self) -> impl Iterator<Item = Self> {
        (0..4).map(move |quarter_turns| self.rotate_clockwise(quarter_turns))
    }

    /// Returns the perpendicular directions as `[right, left]`.
    #[inline]
    pub(crate) fn to_perpendiculars(self) -> [Self; 2] {
        [self.rotate_clockwise(1), self.rotate_clockwise(3)]
    }

    /// Returns the unit vector `[dx, dy]`.
    #[inline]
    pub fn to_offset(self) -> [i32; 2] {
        [[1, 0], [0, 1], [-1, 0], [0, -1]][self as usize]
    }

    /// Returns 0 for the x axis and 1 for the y axis.
    #[inline]
    pub fn axis(self) -> usize {
        self as usize % 2
    }

    /// Returns whichever of `East` and `South` is perpendicular to `self`. A wall or door that faces `self`
    /// extends in that direction.
    pub(crate) fn to_positive_perpendicular(self) -> Self {
        if matches!(self, Self::East | Self::West) { Self::South } else { Self::East }
    }

    /// Returns the name that presets use.
    pub fn name(self) -> &'static str {
        ["east", "south", "west", "north"][self as usize]
    }

    pub(crate) fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|direction| crate::util::is_same_name(direction.name(), name))
    }

    /// Returns the angle in degrees, clockwise from north.
    pub fn to_degrees(self) -> u16 {
        [90, 180, 270, 0][self as usize]
    }

    #[inline]
    pub(crate) fn from_bits(bits: u64) -> Self {
        match bits & 3 {
            0 => Self::East,
            1 => Self::South,
            2 => Self::West,
            _ => Self::North,
        }
    }
}
