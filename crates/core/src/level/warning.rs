use std::fmt;

use crate::config::EndpointKind;
use crate::geometry::{CellLocation, CellPos, TileLocation, TilePos};

/// A height setting of a role.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum RoleHeightSetting {
    /// The role's `floor` setting.
    Floor,
    /// The role's `middle_height` setting.
    CenterFeature,
}

/// The `from` value of a post-edit entry.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EditSource {
    /// The cell of a marker or a room.
    Cell(CellLocation),
    /// The tile of a door.
    Tile(TileLocation),
}

impl fmt::Display for EditSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cell(location) => location.fmt(f),
            Self::Tile(location) => location.fmt(f),
        }
    }
}

/// A non-fatal diagnostic about a generated level.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// The shape has this many separate parts, which no tunnel can connect.
    Islands(usize),
    /// Painted walls disconnect the floor.
    DisconnectedByConstraints {
        /// The painted tiles that block the tunnels.
        tiles: Vec<TilePos>,
        /// The cell at the first of `tiles`.
        near: CellPos,
    },
    /// Goal is unreachable from Start.
    NoRoute,
    /// A fixed marker was skipped because it is out of bounds, outside the shape or under painted wall.
    MarkerSkipped {
        /// The name of the marker set.
        name: String,
        /// The requested location.
        cell: CellLocation,
    },
    /// The entrance is open, but there is no valid position for an exit.
    NoExit,
    /// An endpoint's doorway is far from that endpoint, so it bypasses part of the level.
    DoorwayFarFromEndpoint {
        /// The endpoint that the doorway belongs to.
        endpoint: EndpointKind,
        /// The distance from the doorway to the endpoint, in moves.
        distance: u32,
    },
    /// A tile of `paint.doorways` cannot be opened.
    DoorwaySkipped {
        /// The requested tile.
        tile: TileLocation,
    },
    /// One or more doorways in the outer wall have no floor outside them.
    DoorwayAboveDrop {
        /// The tile of the first affected doorway.
        tile: TileLocation,
        /// The number of affected doorways.
        count: usize,
    },
    /// A setting has no effect with the selected mesh style.
    IgnoredByStyle {
        /// The key of the setting.
        key: String,
        /// The name of the mesh style.
        style: &'static str,
    },
    /// A role's rule matched no room.
    NoRoomForRole {
        /// The name of the role.
        role: String,
    },
    /// A cell that is listed to assign a role is not in a room.
    NoRoomAtCell {
        /// The name of the role.
        role: String,
        /// The requested location.
        cell: CellLocation,
    },
    /// Doors are requested, but the level has no rooms.
    NoRoomForDoors,
    /// A room that should have one entrance has several.
    MultipleEntrances {
        /// The name of the room's role.
        role: String,
        /// A cell of the room.
        near: CellLocation,
    },
    /// Fewer locks were placed than requested. The string is the message, with the reason.
    FewerLocks(String),
    /// There is not enough space for the requested `height.descent`.
    DescentReduced {
        /// The actual height of Start above Goal, in centimeters.
        centimeters: i32,
    },
    /// A painted height was clamped because no slope can reach it.
    PaintedHeightClamped {
        /// An affected cell.
        near: CellLocation,
    },
    /// The height that a role requests for a room was reduced, because there is not enough space for its
    /// stairs or slope.
    RoleHeightClamped {
        /// The name of the role.
        role: String,
        /// The affected setting.
        setting: RoleHeightSetting,
        /// The requested height.
        requested_centimeters: i32,
        /// The resulting height.
        actual_centimeters: i32,
        /// The center of the room with the largest reduction.
        near: CellLocation,
    },
    /// A generated room is adjacent to a painted room, so the two form one region.
    RoomMergedWithPainted {
        /// The id of the `rooms` step.
        step: String,
        /// A painted cell that is adjacent to the generated room.
        near: CellPos,
    },
    /// The `from` of one or more post-edits matches nothing in the generated level.
    EditSourceMissing {
        /// The key of the list within `touchup`.
        list: &'static str,
        /// The index of the first affected entry.
        entry_index: usize,
        /// The `from` value of that entry.
        from: EditSource,
        /// The number of affected entries.
        count: usize,
    },
    /// A post-edit leaves a key behind a door that cannot be opened without that key.
    KeyUnreachable {
        /// The number in the key's node name.
        key_number: usize,
        /// The location of the key.
        cell: CellLocation,
        /// A description of the responsible edit.
        edit: String,
    },
    /// A key is 1 or 2 moves from a door that it opens, and `locks.avoid_doors` is off.
    KeyNextToDoor {
        /// The number in the key's node name.
        key_number: usize,
        /// The location of the key.
        cell: CellLocation,
    },
    /// Water or lava blocked the route, so its surface was lowered.
    WaterLowered {
        /// The distance by which the surface was lowered, in centimeters.
        centimeters: i32,
    },
    /// A setting references a cell on a storey that does not exist.
    NoSuchStorey {
        /// The key of the setting.
        key: String,
        /// The index of the missing storey.
        storey: u8,
    },
    /// Start or Goal could not be placed on its requested storey.
    EndpointOnWrongStorey {
        /// The affected endpoint.
        endpoint: EndpointKind,
        /// The index of the requested storey.
        requested: u8,
        /// The index of the storey that the endpoint is on.
        actual: u8,
    },
    /// Post-edits leave some floor unreachable, and no tunnel reconnects it.
    DisconnectedByEdit {
        /// An unreachable cell.
        near: CellLocation,
    },
    /// A post-edit was skipped because it would change a stairwell, its walls or its landing.
    EditOnStairwell {
        /// The location of the edit.
        near: CellLocation,
    },
    /// Post-edits open a path that bypasses a lock.
    LockBypassed {
        /// The index of the lock.
        lock_index: usize,
        /// The cells that form the bypass.
        cells: Vec<CellLocation>,
    },
    /// Post-edits removed the wall at one end of an unlocked door.
    GapBesideDoor {
        /// A cell at the door.
        near: CellLocation,
    },
    /// A door of `touchup.doors` was skipped because it has no walls close enough on both sides.
    DoorSkipped {
        /// The requested tile.
        tile: TileLocation,
    },
    /// After post-edits, every route passes through deep water or lava.
    NoDryRoute,
    /// The locked stairwells were placed again because they do not fit at their locked positions.
    LockedStairwellsReleased,
    /// A prop model is missing or was skipped. The string is the message, with the reason.
    Props(String),
    /// A warning from carving one storey of a level that has several.
    OnStorey {
        /// The index of the storey.
        storey: u8,
        /// The wrapped warning.
        warning: Box<Warning>,
    },
}

impl Warning {
    /// Returns the cells to highlight for a warning about post-edits or keys. It is empty for other warnings.
    pub fn cells(&self) -> &[CellLocation] {
        match self {
            Self::LockBypassed { cells, .. } => cells,
            Self::DisconnectedByEdit { near }
            | Self::EditOnStairwell { near }
            | Self::KeyUnreachable { cell: near, .. }
            | Self::KeyNextToDoor { cell: near, .. }
            | Self::GapBesideDoor { near } => std::slice::from_ref(near),
            _ => &[],
        }
    }

    pub(crate) fn is_about_connectivity(&self) -> bool {
        match self {
            Self::OnStorey { warning, .. } => warning.is_about_connectivity(),
            _ => matches!(self, Self::Islands(_) | Self::DisconnectedByConstraints { .. }),
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Islands(count) => {
                write!(f, "the shape leaves {count} separate islands, which no tunnel can join")
            }
            Self::DisconnectedByConstraints { near, .. } => {
                write!(f, "painted wall cuts off part of the level, near cell {near}")
            }
            Self::OnStorey { storey, warning } => write!(f, "on storey {}, {warning}", storey + 1),
            Self::NoSuchStorey { key, storey } => {
                write!(
                    f,
                    "{key} has a cell on storey {}, which is left out: there is no such storey",
                    storey + 1
                )
            }
            Self::EndpointOnWrongStorey { endpoint, requested, actual } => write!(
                f,
                "{endpoint:?} is on storey {}, because storey {} has no room of its role or no floor that the other end can reach",
                actual + 1,
                requested + 1
            ),
            Self::DisconnectedByEdit { near } => {
                write!(f, "touch-ups leave the floor at {near} out of reach: paint a way to it")
            }
            Self::EditOnStairwell { near } => {
                write!(f, "the touch-up at {near} is left out, because a stairwell needs that place")
            }
            Self::LockBypassed { lock_index, cells } => {
                write!(f, "touch-ups open a way round lock {}", lock_index + 1)?;
                cells.first().map_or(Ok(()), |near| write!(f, ", at {near}"))
            }
            Self::GapBesideDoor { near } => {
                write!(
                    f,
                    "touch-ups leave a gap beside the door at {near}: paint floor over the door to fit it again"
                )
            }
            Self::DoorSkipped { tile } => {
                write!(f, "the door at tile {tile} is left out: it needs floor, and a wall on each side")
            }
            Self::NoDryRoute => write!(f, "touch-ups leave no way to Goal but through deep water or lava"),
            Self::LockedStairwellsReleased => {
                write!(f, "the kept stairwells are placed afresh, because one no longer fits where it was")
            }
            Self::Props(message) => write!(f, "{message}"),
            Self::NoRoute => write!(f, "there is no way from Start to Goal"),
            Self::MarkerSkipped { name, cell } => {
                write!(f, "the {name} at {cell} is left out, because that cell cannot be floor")
            }
            Self::NoRoomForRole { role } => write!(f, "the role {role:?} found no room"),
            Self::NoRoomAtCell { role, cell } => {
                write!(f, "cell {cell} is in no room, so it gives none the role {role:?}")
            }
            Self::NoRoomForDoors => write!(f, "doors.share has no effect, because the level has no rooms"),
            Self::MultipleEntrances { role, near } => write!(
                f,
                "the {role:?} room at {near} has several entrances, because they are painted or there is no way round it"
            ),
            Self::FewerLocks(reason) => write!(f, "{reason}"),
            Self::DescentReduced { centimeters } => write!(
                f,
                "there is space for only {} m of height.descent: make the route longer and straighter, or height.slope steeper",
                f64::from(*centimeters) / 100.0
            ),
            Self::PaintedHeightClamped { near } => {
                write!(
                    f,
                    "the painted height at {near} has shrunk, because there is no space for a way to it"
                )
            }
            Self::RoleHeightClamped { role, setting, requested_centimeters, actual_centimeters, near } => {
                let [requested, actual] =
                    [requested_centimeters, actual_centimeters].map(|&height| f64::from(height) / 100.0);
                let (key, advice) = match setting {
                    RoleHeightSetting::Floor => ("floor", "lengthen the passages to the room"),
                    RoleHeightSetting::CenterFeature => ("middle_height", "give the role a larger room"),
                };
                write!(
                    f,
                    "role.{role}.{key} is {requested} m, but the room at {near} has space for only {actual} m: reduce it, raise height.slope, or {advice}"
                )
            }
            Self::RoomMergedWithPainted { step, near } => write!(
                f,
                "a generated room is fused with the painted room at {near}: set {step}.avoid_painted = true to keep them apart"
            ),
            Self::EditSourceMissing { list, entry_index, from, count } => {
                write!(
                    f,
                    "entry {} of touchup.{list} has from = {from}, which matches nothing in the generated level",
                    entry_index + 1
                )?;
                if *count > 1 {
                    write!(f, " ({count} entries are affected)")?;
                }
                write!(f, ": correct `from`, or delete the entry")
            }
            Self::KeyUnreachable { key_number, cell, edit } => write!(
                f,
                "Key_{key_number:03} at {cell} is behind a door that cannot be opened without it, because of {edit}: move the key to Start's side of the door, or undo that edit"
            ),
            Self::KeyNextToDoor { key_number, cell } => write!(
                f,
                "Key_{key_number:03} at {cell} is next to a door that it opens: move it with a touch-up, or set locks.avoid_doors = true, which can move doors and markers"
            ),
            Self::WaterLowered { centimeters } => write!(
                f,
                "the water is {} m lower than asked, so that the route can pass",
                f64::from(*centimeters) / 100.0
            ),
            Self::NoExit => write!(
                f,
                "there is no exit, because no second straight way leads from Goal's floor out through the outer wall"
            ),
            Self::DoorwayFarFromEndpoint { endpoint, distance } => {
                let (doorway, endpoint, doors_value) = match endpoint {
                    EndpointKind::Start => ("entrance", "Start", "goal"),
                    EndpointKind::Goal => ("exit", "Goal", "start"),
                };
                write!(
                    f,
                    "the {doorway} is {distance} cells from {endpoint}, so it skips part of the level: for one doorway, set route.doors = \"{doors_value}\""
                )
            }
            Self::DoorwayAboveDrop { tile, count } => {
                write!(f, "the doorway at tile {tile} opens above a drop")?;
                if *count > 1 {
                    write!(f, ", as do {} more", count - 1)?;
                }
                write!(f, ": set mesh.forecourt to enclose it")
            }
            Self::IgnoredByStyle { key, style } => {
                write!(f, "{key} has no effect with mesh.style = \"{style}\"")
            }
            Self::DoorwaySkipped { tile } => write!(
                f,
                "the doorway at tile {tile} is left out: it needs straight outer wall on both sides and floor just inside"
            ),
        }
    }
}
