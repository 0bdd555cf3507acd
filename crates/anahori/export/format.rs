//! The export formats and their file extensions.

use std::path::Path;

use anahori_core::params::is_same_name;

use crate::error::Error;
use crate::paths::get_extension;

/// A file format that a preset can be exported to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Binary glTF with the whole scene, and the preset embedded.
    Glb,
    /// Wavefront OBJ, with a separate `.mtl` file and texture files.
    Obj,
    /// Binary STL of the level geometry without props, for 3D printing.
    Stl,
    /// A raster map.
    Png,
    /// A vector map.
    Svg,
    /// The tiles, rooms, doors, markers and route, for game logic.
    Json,
    /// An ASCII map.
    Txt,
    /// An animation of the generation. Exporting it requires the `gif` feature.
    Gif,
    /// The preset itself.
    Toml,
}

impl Format {
    /// Every format, regardless of the enabled Cargo features.
    pub const ALL: &[Self] = &[
        Self::Glb,
        Self::Obj,
        Self::Stl,
        Self::Png,
        Self::Svg,
        Self::Json,
        Self::Txt,
        Self::Gif,
        Self::Toml,
    ];

    /// Returns the format that the extension of `path` selects, ignoring case.
    pub fn from_path(path: &Path) -> Result<Self, Error> {
        let extension = get_extension(path);
        Self::ALL.iter().copied().find(|format| is_same_name(format.extension(), &extension)).ok_or_else(
            || {
                let extensions: Vec<_> =
                    Self::ALL.iter().map(|format| format!(".{}", format.extension())).collect();
                let message =
                    format!("the extension selects the format: use one of {}", extensions.join(" "));
                Error::invalid_file(path, message)
            },
        )
    }

    /// Returns the file extension, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Glb => "glb",
            Self::Obj => "obj",
            Self::Stl => "stl",
            Self::Png => "png",
            Self::Svg => "svg",
            Self::Json => "json",
            Self::Txt => "txt",
            Self::Gif => "gif",
            Self::Toml => "toml",
        }
    }

    /// Returns a short description for menus and file dialogs.
    pub fn description(self) -> &'static str {
        match self {
            Self::Glb => "Model for Blender, Unity and Godot",
            Self::Obj => "Model with a .mtl and textures beside it",
            Self::Stl => "Model for printing",
            Self::Png => "Plan as a picture",
            Self::Svg => "Plan as a drawing",
            Self::Json => "Plan, route and markers for game logic",
            Self::Txt => "Plan as text",
            Self::Gif => "Animation of the digging",
            Self::Toml => "Preset",
        }
    }
}
