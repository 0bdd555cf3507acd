//! The flags and the content of one tile.

bitflags::bitflags! {
    /// The state of one tile. A grid stores the raw bits, so that the standard library's fast paths for
    /// allocating and comparing bytes apply.
    #[derive(Debug, Clone, Copy, PartialEq, Eq)]
    pub(crate) struct TileFlags: u8 {
        /// The tile is carved.
        const FLOOR = 1 << 0;
        /// The tile must not be carved.
        const SOLID = 1 << 1;
        /// The tile is painted as floor, and must not be filled.
        const PAINTED_FLOOR = 1 << 2;
        /// The tile is in or beyond the outer wall. Implies `SOLID`.
        const OUTSIDE = 1 << 3;
        /// The tile is beyond the outer wall, and has no geometry. Implies `OUTSIDE`.
        const VOID = 1 << 4;
        /// The tile is painted as wall. Implies `SOLID`.
        const PAINTED_WALL = 1 << 5;
        /// The tile was carved or painted as part of a room. With `SOLID`, it is a wall or pillar of that room.
        const ROOM = 1 << 6;
        /// The tile was carved as a corridor between rooms, so it is never classified as a chamber, whatever
        /// its width.
        const CORRIDOR = 1 << 7;
        /// The flag combination of a stairwell's floor. No other tile is both floor and painted wall.
        const STAIRS =
            Self::FLOOR.bits() | Self::PAINTED_FLOOR.bits() | Self::SOLID.bits() | Self::PAINTED_WALL.bits();
    }
}

impl TileFlags {
    /// Returns whether `FLOOR` is set and `OUTSIDE` is not. This excludes doorways in the outer wall, which
    /// lead to no cell.
    #[inline]
    pub fn is_floor(self) -> bool {
        self & (Self::FLOOR | Self::OUTSIDE) == Self::FLOOR
    }

    /// Returns `self` if `condition` is `true`, and otherwise no flags, without a branch.
    #[inline]
    pub fn keep_if(self, condition: bool) -> Self {
        Self::from_bits_retain(self.bits() * u8::from(condition))
    }
}

/// The content of one tile.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TileKind {
    /// Uncarved rock, a thin wall, a pillar or the outer wall.
    Wall,
    /// Carved floor, or a doorway in the outer wall.
    Floor,
    /// Empty space beyond the outer wall.
    Void,
}

impl TileKind {
    #[inline]
    pub(super) fn from_bits(bits: u8) -> Self {
        let flags = TileFlags::from_bits_retain(bits);
        match (flags.contains(TileFlags::VOID), flags.contains(TileFlags::FLOOR)) {
            (true, _) => Self::Void,
            (_, true) => Self::Floor,
            _ => Self::Wall,
        }
    }
}
