//! Positions that include a storey.

use super::coordinates::{CellPos, Direction, GridPos, TilePos};
use crate::util::StreamLocation;

/// The maximum number of storeys in a level.
pub(crate) const MAX_STOREYS: u8 = 8;

/// A cell or tile position and the storey that it is on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct Location<P> {
    /// An index into [`Level::storeys`](crate::Level::storeys).
    pub storey: u8,
    /// The position within the storey.
    pub position: P,
}

/// A cell and the storey that it is on.
pub type CellLocation = Location<CellPos>;

/// A tile and the storey that it is on.
pub type TileLocation = Location<TilePos>;

impl<P> Location<P> {
    /// Creates the location of `position` on the storey with index `storey`.
    pub fn new(storey: u8, position: P) -> Self {
        Self { storey, position }
    }
}

/// Uses the preset syntax: storeys are 1-based, and storey 1 is omitted.
impl<P: GridPos> std::fmt::Display for Location<P> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [x, y] = self.position.to_coordinates();
        match self.storey {
            0 => write!(f, "[{x}, {y}]"),
            storey => write!(f, "[{x}, {y}, {}]", storey + 1),
        }
    }
}

impl<P: GridPos> From<P> for Location<P> {
    /// Returns the location of `position` on the first storey.
    fn from(position: P) -> Self {
        Self { storey: 0, position }
    }
}

impl From<CellLocation> for StreamLocation {
    fn from(location: CellLocation) -> Self {
        Self { storey: location.storey, cell: location.position.to_coordinates() }
    }
}

/// Returns the wall tile of the cell at `location` in `direction`, on a thin grid.
pub(crate) fn get_wall_location(location: CellLocation, direction: Direction) -> TileLocation {
    let CellPos { x, y } = location.position;
    let cell_tile = TilePos::new(2 * x as usize + 1, 2 * y as usize + 1);
    TileLocation::new(location.storey, cell_tile.to_adjacent(direction))
}

/// Returns the `locations` that are on `storey`, moved to storey 0.
pub(crate) fn extract_storey_locations<P: GridPos>(
    locations: &[Location<P>],
    storey: u8,
) -> Vec<Location<P>> {
    locations
        .iter()
        .filter(|location| location.storey == storey)
        .map(|location| location.position.into())
        .collect()
}
