//! The input of generation: [`Layout`], every settings table, the paint layers and their validation.
//!
//! This module contains no generation algorithm. A field name inside `params!` is a preset key, and the name of
//! a `choice!` variant is a preset value, so neither may change.

mod appearance;
mod ascii_template;
mod constraints;
mod doors;
mod edit_entries;
mod grid;
mod height;
mod ids;
mod layout;
mod markers;
mod memory_estimate;
mod mesh_limits;
mod post_edits;
mod references;
mod regions;
mod roles;
mod room_prefabs;
mod route;
mod shape;
mod stairwells;
pub mod steps;
mod storeys;
mod symmetry;
mod validation;

pub use appearance::{Appearance, CollisionPolicy};
pub use ascii_template::AsciiTemplate;
pub(crate) use ascii_template::{DOOR_SOCKET, FLOOR, WALL};
pub use constraints::{Constraints, HeightLayer, LockedAreas, MaskLayer};
pub use doors::{DoorSettings, LockSettings};
pub use edit_entries::{DoorEdit, MarkerEdit, RoomEdit};
pub use grid::{GridSettings, WallMode};
pub use height::{CenterFeature, HeightSettings, Liquid, StairStyle, WaterSettings};
pub use layout::Layout;
pub use markers::{Facing, MarkerRule, MarkerSet, PlacementRule};
pub use mesh_limits::{Clearance, MeshLimits, Terrain};
pub use post_edits::PostEdits;
pub use regions::RegionSettings;
pub use roles::{Role, RoleDoors, RoleId, RoleRule, RoomSelection};
pub use room_prefabs::{RoomPrefab, RoomPrefabRule};
pub use route::{ConnectMode, DoorwayMode, EndpointKind, EndpointMode, RouteSettings, StartFacing};
pub use shape::{InvertMode, Shape, ShapeKind};
pub use stairwells::{StairwellSettings, StairwellShape};
pub use steps::{
    Action, Algorithm, Arrangement, Braid, Cellular, Despeckle, Maze, Mirror, Prune, RoomShape, Rooms,
    Smooth, Spawn, Step, StepOptions, Walk, Widen,
};
pub use symmetry::Symmetry;
