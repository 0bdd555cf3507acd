//! Generates caves, mazes and dungeons, and exports them as game-ready `.glb`.
//!
//! A [`Preset`] contains all settings and assets. It generates a [`Level`], from which it builds a 3D
//! [`Model`].
//!
//! ```
//! use anahori::{Preset, Progress};
//!
//! let mut preset = Preset::open("dungeon")?;
//! preset.layout.seed = 42;
//! preset.set("rooms.count", "8")?;
//! let level = preset.generate(&Progress::default())?;
//! let model = preset.model(&level, &Progress::default())?;
//! for primitive in model.primitives() {
//!     println!("{:?}: {} vertices", primitive.surface, primitive.vertices.len());
//! }
//! assert_eq!(level.route.last(), Some(&level.goal));
//! # Ok::<(), anahori::Error>(())
//! ```
//!
//! A model is a scene graph. Each node has a typed kind, a world transform, and optionally a mesh and a light:
//!
//! ```
//! use anahori::scene::{Collision, NodeKind};
//! use anahori::{Preset, Progress};
//!
//! let (preset, progress) = (Preset::open("crypt")?, Progress::default());
//! let model = preset.model(&preset.generate(&progress)?, &progress)?;
//! for node in &model.nodes {
//!     match &node.kind {
//!         NodeKind::Marker(marker) => println!("{} at {}, in room {:?}", marker.kind, node.position(), node.room),
//!         NodeKind::Door(door) => println!("{} needs {:?}", node.name, door.key.map(|key| &model[key].name)),
//!         _ => {}
//!     }
//!     for primitive in node.mesh.iter().flat_map(|&mesh| &model[mesh].primitives) {
//!         let (material, has_collider) = (&model[primitive.material], node.collision != Collision::None);
//!         println!("{} at {}, collider: {has_collider}", material.name, node.world_transform);
//!     }
//! }
//! assert!(model.nodes.iter().any(|node| node.light.is_some() && node.room.is_some()));
//! # Ok::<(), anahori::Error>(())
//! ```
//!
//! [`Preset::from_bytes`] and [`Preset::export_to`] open and export a preset with no file system.
//!
//! # Cargo features
//!
//! A game should depend on this crate with `default-features = false`, which disables all of these.
//!
//! | Feature | Enables |
//! |---|---|
//! | `cli` (default) | The `anahori` binary. Implies `gif` and `blender-addon` |
//! | `gif` | Export to [`Format::Gif`] |
//! | `blender-addon` | `write_blender_addon` |
//! | `manual` | The manual's pages, embedded for the editor |

#![warn(missing_docs)]

mod assets;
#[cfg(feature = "blender-addon")]
mod blender_addon;
mod encoding;
mod error;
mod export;
mod file_system;
#[cfg(feature = "manual")]
mod manual;
mod map_export;
mod map_import;
mod paths;
mod preset;
pub mod reference;
mod search;
mod timeline;

pub use anahori_core::{
    Cancelled, CellLocation, CellPos, Direction, Layout, Level, Location, Measure, Measures, Progress, Step,
    TileLocation, TilePos, Warning, params, steps,
};
pub use anahori_mesh::formats::PrintSize;
pub use anahori_mesh::{Materials, MeshCache, MeshSettings, Model, math, scene};
pub use assets::resolver::{AssetResolver, DirectoryResolver, NoAssets};
#[cfg(feature = "blender-addon")]
pub use blender_addon::write_blender_addon;
pub use error::Error;
pub use export::format::Format;
pub use export::options::ExportOptions;
pub use preset::{BuiltIn, Preset};
pub use search::{Condition, Search, SearchMatch, SearchResults};

/// The types of a [`Preset`]'s settings. The settings of generation steps are in [`steps`].
pub mod config {
    pub use anahori_core::{
        Appearance, AsciiTemplate, Bitmap, CenterFeature, Clearance, CollisionPolicy, ConnectMode,
        Constraints, DoorEdit, DoorSettings, DoorwayMode, EndpointKind, EndpointMode, Facing, GridSettings,
        HeightLayer, HeightSettings, InvertMode, Liquid, LockSettings, LockedAreas, MarkerEdit, MarkerRule,
        MarkerSet, MaskLayer, MeshLimits, PlacementRule, PostEdits, RegionSettings, Role, RoleDoors, RoleId,
        RoleRule, RoomEdit, RoomPrefab, RoomPrefabRule, RoomSelection, RouteSettings, Shape, ShapeKind,
        StairStyle, StairwellSettings, StairwellShape, StartFacing, Symmetry, Terrain, WallMode,
        WaterSettings,
    };
    pub use anahori_mesh::{
        Corners, Material, Origin, Profile, PropConfig, PropRule, PropSet, RoleMaterial, RoleMaterialRule,
        RoomSurface, Shading, Socket, Style, Texture, TextureFilter, TextureMap,
    };

    pub use crate::preset::{Kit, KitSettings, Table, TableArray};
}

/// The contents of a generated [`Level`], and searches over its grid.
pub mod level {
    pub use anahori_core::{
        ConnectedComponents, DistanceField, Door, EditSource, Flight, Grid, GridMetrics, GridPos, HeightMap,
        Marker, MarkerSource, Provenance, Region, RegionId, RegionKind, Regions, RoleHeightSetting,
        RoomHeights, Stairwell, Storey, TileKind,
    };
}

/// Items for the editor and the command line. They are not part of the API, and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use anahori_core::{Area, AreaTransform, Snapshot, Stage};
    pub use anahori_mesh::ModelSizeEstimate;

    pub use crate::file_system::is_same_file;
    #[cfg(feature = "manual")]
    pub use crate::manual::MANUAL;
    pub use crate::map_export::height_shading::HeightShading;
    pub use crate::map_export::palette::MapColor;
    pub use crate::map_export::rasterizer::MapRasterizer;
    pub use crate::preset::{is_externally_modified, parse_cli_value};
    pub use crate::timeline::Timeline;
}

/// Runs the examples of the manual's library page.
#[cfg(doctest)]
#[doc = include_str!("../../docs/library.md")]
struct LibraryManual;
