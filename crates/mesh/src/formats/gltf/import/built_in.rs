//! The built-in prop models, which are embedded in the binary. `assets/props/draw.py` generates them.

use std::sync::{Arc, OnceLock};

use anahori_core::params::is_same_name;

use super::files::NoFiles;
use crate::scene::Asset;

macro_rules! built_in {
    ($($name:literal),+) => {
        &[$(($name, include_bytes!(concat!("../../../../props/", $name, ".glb")))),+]
    };
}

const BUILT_IN_FILES: &[(&str, &[u8])] = built_in![
    "torch",
    "lantern",
    "brazier",
    "banner",
    "chest",
    "barrel",
    "crate",
    "urn",
    "key",
    "statue",
    "pillar",
    "door",
    "gate",
    "arch",
    "timbers",
    "steps",
    "rubble",
    "stalactite",
    "stalagmite",
    "crystal",
    "mushroom"
];

impl Asset {
    /// Returns the names of the built-in assets.
    pub fn list_built_in_names() -> impl Iterator<Item = &'static str> {
        BUILT_IN_FILES.iter().map(|(name, _)| *name)
    }

    /// Returns the built-in asset called `name`, which is imported on first use.
    pub fn load_built_in(name: &str) -> Option<Arc<Self>> {
        static ASSETS: [OnceLock<Arc<Asset>>; BUILT_IN_FILES.len()] =
            [const { OnceLock::new() }; BUILT_IN_FILES.len()];
        let index = BUILT_IN_FILES.iter().position(|(file_name, _)| is_same_name(file_name, name))?;
        let import_asset = || {
            Self::read(BUILT_IN_FILES[index].1, &NoFiles).expect("each built-in asset is a valid .glb").into()
        };
        Some(ASSETS[index].get_or_init(import_asset).clone())
    }
}
