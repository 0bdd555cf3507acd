//! Tile coordinates as signed vectors, which can address neighbors outside the grid.

use anahori_core::{Direction, TilePos};
use glam::IVec2;

/// The offsets of a tile's four edge-adjacent neighbors.
pub(crate) const AXIS_STEPS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// Converts a tile's column `x` and row `y` to a signed vector.
#[inline]
pub(crate) fn to_tile_vector(tile: impl Into<[usize; 2]>) -> IVec2 {
    let [x, y] = tile.into();
    IVec2::new(x as i32, y as i32)
}

/// Converts `tile`, which must be inside the grid, to its column and row.
#[inline]
pub(crate) fn to_tile_pos(tile: IVec2) -> TilePos {
    TilePos::new(tile.x as usize, tile.y as usize)
}

/// Converts `direction` to the offset of the adjacent tile.
#[inline]
pub(crate) fn to_tile_offset(direction: Direction) -> IVec2 {
    direction.to_offset().into()
}

/// Returns whether `tile` is in `min..=max`.
#[inline]
pub(crate) fn is_tile_between(tile: IVec2, min: IVec2, max: IVec2) -> bool {
    tile.cmpge(min).all() && tile.cmple(max).all()
}

/// Returns the tiles in `min..=max`, in row-major order.
#[inline]
pub(crate) fn iter_tiles_between(min: IVec2, max: IVec2) -> impl Iterator<Item = IVec2> {
    (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| IVec2::new(x, y)))
}

/// Returns the 3 × 3 tiles centered on `tile`, in row-major order.
#[inline]
pub(crate) fn iter_neighborhood(tile: IVec2) -> impl Iterator<Item = IVec2> {
    (0..9).map(move |index| tile + IVec2::new(index % 3, index / 3) - 1)
}
