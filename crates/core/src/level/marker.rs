use super::provenance::Provenance;
use crate::geometry::{CellLocation, CellPos, Direction};
use crate::params::Properties;

/// The origin of a marker.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MarkerSource {
    /// The marker set at this index of [`Layout::markers`](crate::Layout::markers).
    Set(usize),
    /// A letter in the template of a room prefab.
    RoomPrefab,
    /// The key at this index of [`Level::key_marker_indices`](crate::Level::key_marker_indices).
    Key(usize),
    /// A post-edit whose marker name matches no marker set.
    PostEdit,
}

/// One placed marker.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Marker {
    /// The name of the marker's set.
    pub kind: String,
    /// The 1-based number among markers of the same `kind`. It does not change when a post-edit removes
    /// another marker.
    pub number: usize,
    /// The marker set, room template, key or post-edit that created the marker.
    pub source: MarkerSource,
    /// Whether the marker was generated or added by a post-edit.
    pub provenance: Provenance,
    /// The zero-based storey index.
    pub storey: u8,
    /// The cell that contains the marker.
    pub cell: CellPos,
    /// The offset from the center of `cell`, in cells.
    pub offset: [f64; 2],
    /// The side of `cell` whose wall the marker is mounted on. `None` if it stands on the floor.
    pub wall: Option<Direction>,
    /// The height above the floor, in meters.
    pub height: f64,
    /// The direction that the marker faces, in degrees clockwise from north.
    pub yaw_degrees: u16,
    /// The walking distance from Start in cells, with every door open. `None` if it is unreachable.
    pub distance: Option<u32>,
    /// The custom keys and values that are exported in `extras`.
    pub properties: Properties,
}

impl Marker {
    /// The kind of the markers that open locks.
    pub const KEY: &str = "Key";

    /// Returns the indices of the keys in `markers`.
    pub(crate) fn find_key_indices(markers: &[Self]) -> Vec<usize> {
        (0..markers.len()).filter(|&index| markers[index].is_key()).collect()
    }

    pub(crate) fn is_key(&self) -> bool {
        matches!(self.source, MarkerSource::Key(_))
    }

    /// Returns the storey and cell of the marker.
    pub fn location(&self) -> CellLocation {
        CellLocation { storey: self.storey, position: self.cell }
    }
}
