//! The table that describes each kind of socket.
//!
//! [`Socket::get_descriptor`] has no wildcard arm, so a new kind doesn't compile until it is described.

use crate::settings::Socket;

/// The properties of one kind of socket that fitting and placement depend on.
#[derive(Clone, Copy)]
pub(super) struct SocketDescriptor {
    pub location_kind: SocketLocationKind,
    pub orientation: AutoOrientation,
    pub alignment: ModelAlignment,
    pub light_side: LightSide,
    /// Whether models are stretched to a height, which is impossible for a flat model.
    pub is_upright: bool,
    /// Whether models require a mesh style whose faces are aligned with the tile grid.
    pub needs_tiles: bool,
    /// Whether all variants use the transform of the rule's first variant, so that adjacent pieces are
    /// aligned.
    pub has_shared_transform: bool,
    /// Whether models have an opening that a player passes through.
    pub is_frame: bool,
}

/// The level feature at which the sockets of a kind are located.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum SocketLocationKind {
    /// A marker that is not a key.
    Marker,
    Key,
    Door,
    LockedDoor,
    /// The flat face of a wall.
    WallFace,
    /// The vertical edge between two walls.
    WallCorner,
    /// A floor tile, or the ceiling or passage above one.
    Tile,
}

/// The heuristic that chooses a model's rotation, before the user's `turn` is applied.
#[derive(Clone, Copy)]
pub(super) enum AutoOrientation {
    /// No rotation. `turn` may be any angle; with the other heuristics, it is rounded to quarter turns.
    Free,
    /// No rotation.
    Identity,
    /// The model is flipped if more of its area faces down than up.
    FaceUp,
    /// The two arms of an L-shaped corner piece extend along +X and +Z.
    CornerArms,
    /// The treads rise toward -Z.
    Ascending,
    /// The long side is parallel to X.
    AlongX,
}

/// The method that scales a rotated model and positions it in its socket.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ModelAlignment {
    /// Keeps the authored origin and size. The model is not stretched.
    FreeStanding,
    /// Centers the footprint.
    Centered,
    /// Centers the footprint, and excludes anything above the top tread from the bounds.
    Stairs,
    /// Scales the model to the width of a cell, and aligns it with the floor surface.
    Floor,
    /// Aligns as a floor piece, and then flips the model.
    Ceiling,
    /// Scales the model to the length of a cell, and aligns it with the wall surface.
    Wall,
    /// Keeps the authored origin, and scales by the same factor as the wall pieces.
    Corner,
    /// Centers the footprint, and scales to the wall height.
    Pillar,
}

/// The side of a stretched model on which its light is placed, if the asset has no `Light` node.
#[derive(Clone, Copy)]
pub(super) enum LightSide {
    Above,
    Below,
    Front,
}

impl Socket {
    /// Returns the properties of this kind of socket.
    pub(super) fn get_descriptor(self) -> SocketDescriptor {
        const MARKER: SocketDescriptor = SocketDescriptor {
            location_kind: SocketLocationKind::Marker,
            orientation: AutoOrientation::Free,
            alignment: ModelAlignment::FreeStanding,
            light_side: LightSide::Above,
            is_upright: false,
            needs_tiles: false,
            has_shared_transform: false,
            is_frame: false,
        };
        const DOOR: SocketDescriptor = SocketDescriptor {
            location_kind: SocketLocationKind::Door,
            orientation: AutoOrientation::AlongX,
            alignment: ModelAlignment::Centered,
            light_side: LightSide::Front,
            is_upright: true,
            needs_tiles: false,
            has_shared_transform: false,
            is_frame: false,
        };
        const FLOOR: SocketDescriptor = SocketDescriptor {
            location_kind: SocketLocationKind::Tile,
            orientation: AutoOrientation::Identity,
            alignment: ModelAlignment::Floor,
            light_side: LightSide::Above,
            is_upright: false,
            needs_tiles: true,
            has_shared_transform: true,
            is_frame: false,
        };
        const WALL: SocketDescriptor = SocketDescriptor {
            location_kind: SocketLocationKind::WallFace,
            orientation: AutoOrientation::AlongX,
            alignment: ModelAlignment::Wall,
            light_side: LightSide::Front,
            is_upright: true,
            needs_tiles: true,
            has_shared_transform: true,
            is_frame: false,
        };
        match self {
            Self::Markers => MARKER,
            Self::Keys => SocketDescriptor { location_kind: SocketLocationKind::Key, ..MARKER },
            Self::Doors => DOOR,
            Self::LockedDoors => SocketDescriptor { location_kind: SocketLocationKind::LockedDoor, ..DOOR },
            Self::Doorways => SocketDescriptor { is_frame: true, ..DOOR },
            Self::Passages => {
                SocketDescriptor { location_kind: SocketLocationKind::Tile, is_frame: true, ..DOOR }
            }
            Self::Stairs => SocketDescriptor {
                orientation: AutoOrientation::Ascending,
                alignment: ModelAlignment::Stairs,
                is_upright: true,
                has_shared_transform: false,
                ..FLOOR
            },
            Self::Floors => FLOOR,
            Self::Ceilings => SocketDescriptor {
                orientation: AutoOrientation::FaceUp,
                alignment: ModelAlignment::Ceiling,
                light_side: LightSide::Below,
                ..FLOOR
            },
            Self::Walls => WALL,
            Self::Corners => SocketDescriptor {
                location_kind: SocketLocationKind::WallCorner,
                orientation: AutoOrientation::CornerArms,
                alignment: ModelAlignment::Corner,
                has_shared_transform: false,
                ..WALL
            },
            Self::Pillars => SocketDescriptor {
                location_kind: SocketLocationKind::WallCorner,
                orientation: AutoOrientation::Identity,
                alignment: ModelAlignment::Pillar,
                has_shared_transform: false,
                ..WALL
            },
        }
    }
}

impl SocketLocationKind {
    /// Returns whether models at this kind of location protrude from a wall.
    pub fn is_on_wall(self) -> bool {
        match self {
            Self::WallFace | Self::WallCorner => true,
            Self::Marker | Self::Key | Self::Door | Self::LockedDoor | Self::Tile => false,
        }
    }
}
