use crate::geometry::{CellPos, Location};

/// The origin of a marker or a door, by which a post-edit identifies it. `P` is [`CellPos`] for a marker and
/// [`TilePos`](crate::TilePos) for a door.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Provenance<P = CellPos> {
    /// The marker was generated in this cell, or the door was generated on this tile.
    Generated(Location<P>),
    /// The marker or door was added by the entry at this index of `touchup.markers` or `touchup.doors`.
    Added(usize),
}

impl<P> Provenance<P> {
    pub(crate) fn get_generated_location(self) -> Option<Location<P>> {
        if let Self::Generated(location) = self { Some(location) } else { None }
    }
}
