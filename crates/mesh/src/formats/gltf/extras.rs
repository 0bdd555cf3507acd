//! The data that an export embeds so that it can be reopened.

use std::collections::BTreeMap;

use gltf::json::Node;
use serde::{Deserialize, Serialize};

/// The key of the preset in the root node's `extras`.
pub(super) const PRESET_KEY: &str = "anahori_preset";
/// The value of `asset.generator`.
pub(super) const GENERATOR: &str = "Anahori";

/// The user-supplied models that are listed in `asset.extras`. Blender removes this list on export, so its
/// presence implies that the model data is intact.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct EmbeddedAssets {
    /// The number of bytes at the start of the binary buffer that contain the models' vertices and images.
    #[serde(default, rename = "anahori_model_bytes", skip_serializing_if = "is_zero")]
    pub byte_count: u64,
    /// The glTF nodes of each model, as they would appear in a standalone file, keyed by asset name.
    #[serde(default, rename = "anahori_models", skip_serializing_if = "BTreeMap::is_empty")]
    pub nodes_by_asset: BTreeMap<String, Vec<Node>>,
}

fn is_zero(byte_count: &u64) -> bool {
    *byte_count == 0
}
