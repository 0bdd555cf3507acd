//! The mesh, material and prop settings of a preset, and their resolution into PBR materials.
//!
//! This layer builds no geometry. Field names in `params!` and strings in `choice!` are stored in presets, so
//! they must not change. Their doc comments are the editor's tooltips and the reference manual.

mod material;
mod mesh;
mod palette;
mod props;
mod texture;

pub use material::{Material, Materials, RoleMaterial, RoleMaterialRule, RoomSurface, TextureFilter};
pub use mesh::{Corners, MeshSettings, Origin, Profile, Shading, Style};
pub(crate) use palette::{BuiltInMaterial, Palette};
pub use props::{PropConfig, PropRule, PropSet, Socket};
pub use texture::{Texture, TextureMap};
