//! Reads and writes model files, through `Read`, `Write` and byte slices only.
//!
//! Each writer takes a [`SceneStream`](crate::scene::SceneStream), so that it needs no second copy of the
//! model. The importer returns an error for malformed input. Only [`gltf`] defines the name suffixes that
//! game engines interpret on import.

pub mod gltf;
mod json;
mod obj;
mod stl;

pub use gltf::{format_node_name, write_asset, write_glb};
pub(crate) use gltf::{list_prop_stems, sanitize_material_name, sanitize_node_name};
pub use json::to_json;
pub use obj::{write_mtl, write_obj};
pub use stl::{PrintSize, write_stl};
