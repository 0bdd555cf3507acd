//! Builds the scene graph of a level, and exports it as glTF, OBJ or STL.
//!
//! In the `solid` and `organic` styles a [`Model`] is one closed 2-manifold once its objects are
//! welded: no interior face, no T-junction and no self-intersection. The result does not depend on the
//! thread count.
//!
//! ```
//! use anahori_core::{Layout, Progress, Step, steps::Walk};
//! use anahori_mesh::{Materials, MeshSettings, Model};
//!
//! let progress = Progress::default();
//! let level = Layout { steps: vec![Step::new(Walk::default())], ..Layout::default() }.generate(&progress)?;
//! let model = Model::build(&level, &MeshSettings::default(), &Materials::default(), &progress)?;
//! assert_eq!(model.objects[0].name, "Geometry_0_0-col");
//! # Ok::<(), anahori_core::Error>(())
//! ```
//!
//! # Modules
//!
//! Each module imports only from those before it.
//!
//! 1. [`math`]: bounding boxes, tile coordinates, yaw angles and sRGB.
//! 2. [`scene`]: the scene graph, which every exporter and renderer reads.
//! 3. [`formats`]: glTF import, and glTF, OBJ and STL export.
//! 4. `settings`: the mesh, material and prop settings of a preset.
//! 5. `builder`: the per-storey context, chunks, vertex buffers and lightmap packing.
//! 6. `styles`: the shell, chunk by chunk, and the stairwells that join storeys.
//! 7. `details`: steps, door leaves, liquids, the exterior, and the nodes of markers and rooms.
//! 8. `props`: the placement of assets and lights.
//! 9. `pipeline`: the [`Mesher`], which runs the stages, the [`MeshCache`], and streaming.
//!
//! # Coordinates
//!
//! Lengths are in meters, +Y is up, and a flat first storey is at y = 0. The grid's column index increases
//! along +X, and its row index along +Z.

#![warn(missing_docs)]

mod builder;
mod details;
pub mod formats;
pub mod math;
mod pipeline;
mod props;
pub mod scene;
mod settings;
mod styles;

pub use pipeline::{MeshCache, MeshInput, Mesher, compute_route_positions};
pub use scene::{Model, Surface, Vertex};
pub use settings::{
    Corners, Material, Materials, MeshSettings, Origin, Profile, PropConfig, PropRule, PropSet, RoleMaterial,
    RoleMaterialRule, RoomSurface, Shading, Socket, Style, Texture, TextureFilter, TextureMap,
};
pub use styles::ModelSizeEstimate;
