//! glTF import and export. Only this module defines the name suffixes that game engines interpret on import,
//! such as `-col`.

mod checksum;
mod export;
mod extras;
mod import;
mod names;

pub use export::{write_asset, write_glb};
pub use import::{AssetFiles, ExportedDocument};
pub use names::format_node_name;
pub(crate) use names::{list_prop_stems, sanitize_material_name, sanitize_node_name};
