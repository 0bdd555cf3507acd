//! Typed indices into a [`Grid`](super::Grid). Only a grid constructs them.

/// The index of a tile. Indices compare in row-major order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TileIndex(pub(super) u32);

/// The index of a tile that is a cell.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct CellIndex(pub(super) u32);

impl TileIndex {
    /// Returns the tile halfway between `self` and `other`, which must share a row or column.
    pub fn midpoint(self, other: Self) -> Self {
        Self(self.0.midpoint(other.0))
    }
}

impl CellIndex {
    #[inline]
    pub fn to_tile(self) -> TileIndex {
        TileIndex(self.0)
    }
}

impl From<CellIndex> for TileIndex {
    #[inline]
    fn from(cell: CellIndex) -> Self {
        cell.to_tile()
    }
}
