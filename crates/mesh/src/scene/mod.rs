//! The scene graph, which every exporter and renderer reads. Types are named as glTF names them.
//!
//! A [`Model`] owns flat lists of [`Node`]s, [`Mesh`]es and [`PbrMaterial`]s, which refer to each other by
//! typed index. Gameplay data is in each node's [`NodeKind`] and [`Collision`], and never in its name.
//!
//! The first node is the root, each parent precedes its children, and every id is valid for its own model.

mod asset;
mod geometry;
mod ids;
mod image;
mod kind;
mod light;
mod material;
mod mesh;
mod model;
mod node;
mod stream;
mod tangents;
mod transform;

pub use asset::{Asset, AssetNode, NamedAsset};
pub use geometry::{Geometry, Indices, Vertex};
pub use ids::{MaterialId, MeshId, NodeId};
pub use image::Image;
pub use kind::{DetailKind, DoorInfo, MarkerInfo, NodeKind, RoomInfo, StoreyInfo};
pub use light::Light;
pub use material::{AlphaMode, PbrMaterial, Sampler, TextureBinding, TextureSlot, WrapMode};
pub use mesh::{Mesh, Primitive, Surface};
pub use model::{Model, ShellObject};
pub use node::{Collision, Node};
pub use stream::SceneStream;
pub(crate) use stream::{ChunkSource, PrimitiveSummary, get_batch_size, process_in_batches};
pub(crate) use tangents::generate_tangents;
pub use transform::Transform;
