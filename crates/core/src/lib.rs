//! Generates grid-based levels: the input is a [`Layout`] and the output is a [`Level`].
//!
//! Generation is deterministic on every platform. This crate does no meshing and no file I/O.
//!
//! ```
//! use anahori_core::{Layout, Progress, Step, steps::Maze};
//!
//! let layout = Layout { steps: vec![Step::new(Maze::default())], ..Layout::default() };
//! let level = layout.generate(&Progress::default())?;
//! assert_eq!(level.measures().loops, 0);
//! # Ok::<(), anahori_core::Error>(())
//! ```
//!
//! # Coordinates
//!
//! A *cell* is a grid position that can be carved into floor. A *tile* is any square of the grid: a cell, a
//! part of the outer wall or, on a thin grid, a wall or pillar between cells. Both are zero-based from the
//! top left, with x to the right and y down. Their positions have distinct types, [`CellPos`] and
//! [`TilePos`], and a [`Location`] adds the storey to either.

#![warn(missing_docs)]

mod config;
mod connect;
mod generators;
mod geometry;
mod grid;
mod level;
pub mod params;
mod passes;
mod pipeline;
mod post_edit;
mod util;

pub use config::{
    Appearance, AsciiTemplate, CenterFeature, Clearance, CollisionPolicy, ConnectMode, Constraints, DoorEdit,
    DoorSettings, DoorwayMode, EndpointKind, EndpointMode, Facing, GridSettings, HeightLayer, HeightSettings,
    InvertMode, Layout, Liquid, LockSettings, LockedAreas, MarkerEdit, MarkerRule, MarkerSet, MaskLayer,
    MeshLimits, PlacementRule, PostEdits, RegionSettings, Role, RoleDoors, RoleId, RoleRule, RoomEdit,
    RoomPrefab, RoomPrefabRule, RoomSelection, RouteSettings, Shape, ShapeKind, StairStyle,
    StairwellSettings, StairwellShape, StartFacing, Step, Symmetry, Terrain, WallMode, WaterSettings, steps,
};
pub use geometry::{CellLocation, CellPos, Direction, GridMetrics, GridPos, Location, TileLocation, TilePos};
pub use grid::{ConnectedComponents, DistanceField, Grid, Snapshot, TileKind};
pub use level::{
    Door, EditSource, Flight, HeightMap, Level, Marker, MarkerSource, Measure, Measures, Provenance, Region,
    RegionId, RegionKind, Regions, RoleHeightSetting, RoomHeights, Stairwell, Storey, Warning,
};
pub use params::Bitmap;
pub use pipeline::Stage;
pub use post_edit::{Area, AreaTransform};
pub use util::{Cancelled, DisjointSets, Error, Progress, Rng, RngStream, StreamLocation};
#[doc(hidden)]
pub use util::{bit_scan, memory_budget};
