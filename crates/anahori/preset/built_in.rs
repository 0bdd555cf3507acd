//! The presets that are embedded in the library.

use std::path::Path;

use anahori_core::params::is_same_name;

use super::asset_context::AssetContext;
use super::document::Preset;
use super::parse::parse_preset;
use crate::assets::resolver::NoAssets;
use crate::error::Error;

/// A preset that is embedded in the library.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BuiltIn {
    /// The name that [`Preset::open`] and the command line accept.
    pub name: &'static str,
    toml: &'static str,
}

macro_rules! embed_presets {
    ($($name:literal),+) => {
        &[$(BuiltIn { name: $name, toml: include_str!(concat!("../../../assets/presets/", $name, ".toml")) }),+]
    };
}

impl BuiltIn {
    /// Every built-in preset, in display order.
    pub const ALL: &[Self] = embed_presets![
        "cave",
        "tunnel",
        "cavern",
        "mine",
        "grotto",
        "abyss",
        "maze",
        "maze-classic",
        "hedge-maze",
        "garden",
        "labyrinth",
        "dungeon",
        "crypt",
        "catacombs",
        "fortress",
        "keep",
        "arena"
    ];

    /// Returns the built-in preset called `name`, ignoring case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|built_in| is_same_name(built_in.name, name))
    }

    /// Returns a one-line description, from the comment on the first line of the preset.
    pub fn description(self) -> &'static str {
        self.toml.lines().next().unwrap_or_default().trim_start_matches("# ")
    }

    /// Parses the preset, with no file system access.
    pub fn to_preset(self) -> Result<Preset, Error> {
        parse_preset(self.toml, Path::new(self.name), AssetContext::Preset(&NoAssets))
    }
}
