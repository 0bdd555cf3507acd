use anahori_core::params::Properties;
use anahori_core::{Liquid, RegionId, RegionKind};

use super::ids::NodeId;
use crate::math::YawDegrees;

/// The function of a [`Node`](super::Node) in the level, with its gameplay data.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum NodeKind {
    /// The root.
    Level,
    /// The parent of one storey's nodes. A level with a single storey has none.
    Storey(StoreyInfo),
    /// The parent of a storey's roof meshes and ceiling props, so that they can be hidden together.
    RoofGroup,
    /// The parent of a storey's props and lights that belong to no marker, door or roof.
    PropGroup,
    /// A part of the shell, which is the level's closed mesh: a chunk, one surface of a chunk, or a
    /// stairwell.
    Shell {
        /// Whether the mesh is a separate roof, and so a child of a [`Self::RoofGroup`].
        is_roof: bool,
    },
    /// Level geometry that has the shell's materials but is not part of the shell.
    Detail(DetailKind),
    /// The surface of a storey's water or lava. Its edges are hidden inside the shell.
    Liquid(Liquid),
    /// The start point on the floor, with its yaw.
    Start(YawDegrees),
    /// The goal point on the floor, with its yaw.
    Goal(YawDegrees),
    /// A marker other than a key, on the floor or on a wall.
    Marker(Box<MarkerInfo>),
    /// The marker of a key.
    Key {
        /// An index into [`Level::key_marker_indices`](anahori_core::Level::key_marker_indices).
        lock_index: usize,
        /// The data that every marker has.
        marker: Box<MarkerInfo>,
    },
    /// A door, on the floor at the center of its opening. Its +Z axis points away from Start.
    Door(DoorInfo),
    /// A door leaf, with its origin at the hinge. It extends along +X and rotates about Y. It has a mesh
    /// unless its children are props that replace that mesh.
    DoorLeaf {
        /// An index into [`Model::doors`](super::Model::doors).
        door_index: usize,
        /// 0 for the first leaf, and 1 for the second leaf of a double door.
        leaf_index: usize,
    },
    /// The center of a room or a chamber, on the floor.
    Room(Box<RoomInfo>),
    /// An instance of one node of an asset.
    Prop {
        /// An index into [`Model::assets`](super::Model::assets).
        asset_index: usize,
        /// An index into that asset's [`nodes`](super::Asset::nodes).
        node_index: usize,
    },
    /// A point light.
    Light,
}

/// The type of a [`NodeKind::Detail`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum DetailKind {
    /// The steps on a ramp.
    Steps,
    /// The low walls along the open sides of a ramp.
    Stringers,
    /// Skirting and cornice.
    Trim,
    /// The ground outside the level.
    Ground,
    /// The forecourts and walls outside the level.
    Enclosure,
    /// The thin wall around the leaves of a locked door that has a frame.
    DoorSurround,
}

/// The vertical dimensions of a storey.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct StoreyInfo {
    /// The world Y of a flat floor, in meters.
    pub elevation: f32,
    /// The minimum distance in meters from a passage's floor to its ceiling, or `None` if it has no ceiling.
    pub headroom: Option<f32>,
}

/// The gameplay data of a marker or a key.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct MarkerInfo {
    /// An index into [`Level::markers`](anahori_core::Level::markers) and
    /// [`Model::markers`](super::Model::markers).
    pub index: usize,
    /// The name of the marker set that the marker belongs to, without sanitization.
    pub kind: String,
    /// The direction that the marker faces.
    pub yaw: YawDegrees,
    /// The walking distance from Start in meters, or `None` if the marker is unreachable.
    pub distance_m: Option<f64>,
    /// The user-defined properties of the marker set.
    pub properties: Properties,
}

/// The gameplay data of a door.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct DoorInfo {
    /// An index into [`Level::doors`](anahori_core::Level::doors) and [`Model::doors`](super::Model::doors).
    pub index: usize,
    /// The direction through the door that leads away from Start.
    pub yaw: YawDegrees,
    /// The width from wall to wall, in meters.
    pub width_m: f32,
    /// The node of the key that unlocks the door, or `None` if it is not locked.
    pub key: Option<NodeId>,
}

/// The gameplay data of a room.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct RoomInfo {
    /// The room's id among the regions of its storey.
    pub region: RegionId,
    /// Whether the region is a room or a chamber.
    pub kind: RegionKind,
    /// The name of the room's role, if it has one.
    pub role: Option<String>,
    /// The size along X and Z from wall to wall, in meters.
    pub size_m: [f64; 2],
    /// The height in meters from the node to the ceiling, or to the top of the walls if there is no ceiling.
    pub height_m: f64,
}

impl NodeKind {
    /// Returns the data of a marker or a key.
    pub fn as_marker(&self) -> Option<&MarkerInfo> {
        if let Self::Marker(marker) | Self::Key { marker, .. } = self { Some(marker) } else { None }
    }

    /// Returns the data of a door.
    pub fn as_door(&self) -> Option<&DoorInfo> {
        if let Self::Door(door) = self { Some(door) } else { None }
    }

    /// Returns the data of a room.
    pub fn as_room(&self) -> Option<&RoomInfo> {
        if let Self::Room(room) = self { Some(room) } else { None }
    }

    /// Returns the yaw of Start, Goal, a marker, a key or a door.
    pub fn yaw(&self) -> Option<YawDegrees> {
        match self {
            Self::Start(yaw) | Self::Goal(yaw) | Self::Door(DoorInfo { yaw, .. }) => Some(*yaw),
            _ => Some(self.as_marker()?.yaw),
        }
    }
}
