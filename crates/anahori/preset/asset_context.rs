//! The rules by which a parameter's file reference is resolved.

use std::sync::Arc;

use anahori_mesh::scene::{Asset, Image};

use crate::assets::location::AssetLocation;
use crate::assets::resolver::{AssetResolver, CURRENT_DIRECTORY_RESOLVER, NoAssets};
use crate::error::Error;

/// The textures and models inside an exported `.glb`.
pub(super) trait EmbeddedAssets {
    /// Returns the image called `image_name`, which the parameter `key` of the material `material_name`
    /// references. Returns `None` if another program saved the `.glb` without that image.
    fn read_image(&self, material_name: &str, key: &str, image_name: &str) -> Result<Option<Image>, Error>;

    /// Returns the embedded model that the preset references as `name`.
    fn get_model(&self, name: &str) -> Result<Arc<Asset>, Error>;
}

/// Determines where referenced assets are read from, and whether a failure to load one is an error.
#[derive(Clone, Copy)]
pub(super) enum AssetContext<'a> {
    /// The caller is setting a parameter. Paths are relative to the current directory, and any failure is an error.
    Assignment,
    /// A preset is being opened. If a model or a kit fails to load, the error is stored in `load_errors`
    /// instead of returned.
    Preset(&'a dyn AssetResolver),
    /// The kit file (shared prop rules) at this location is being opened. Only the models of its prop rules
    /// are loaded, and errors are stored in `load_errors` instead of returned.
    Kit(&'a AssetLocation<'a>),
    /// An exported `.glb` is being opened. All assets are read from that file.
    Embedded(&'a dyn EmbeddedAssets),
    /// Only the text is being parsed, and no asset is loaded.
    TextOnly,
}

impl<'a> AssetContext<'a> {
    /// Returns the location of `reference`, a path as written in a preset file.
    pub fn locate_asset(self, reference: &str) -> AssetLocation<'a> {
        match self {
            Self::Assignment => AssetLocation::new(&CURRENT_DIRECTORY_RESOLVER, reference),
            Self::Preset(resolver) => AssetLocation::new(resolver, reference),
            Self::Kit(kit_location) => kit_location.resolve_reference(reference),
            Self::Embedded(_) | Self::TextOnly => AssetLocation::new(&NoAssets, reference),
        }
    }
}
