//! Opens a preset from a built-in name, a file, bytes or text.

use std::io::Cursor;
use std::path::Path;

use anahori_core::params::find_most_similar;

use super::asset_context::AssetContext;
use super::built_in::BuiltIn;
use super::document::Preset;
use super::glb::read_embedded_preset;
use super::parse::parse_preset;
use crate::assets::resolver::{AssetResolver, CURRENT_DIRECTORY_RESOLVER, DirectoryResolver};
use crate::encoding::{check_file_size, decode_text};
use crate::error::Error;
use crate::file_system;
use crate::map_import::{parse_image_map, parse_text_map};
use crate::paths::{get_directory, get_extension};

/// The kinds of file that open as a preset.
#[derive(PartialEq)]
enum InputFormat {
    Toml,
    Glb,
    TextMap,
    ImageMap,
}

impl InputFormat {
    fn from_path(path: &Path) -> Result<Self, Error> {
        match get_extension(path).as_str() {
            "toml" => Ok(Self::Toml),
            "glb" => Ok(Self::Glb),
            "txt" => Ok(Self::TextMap),
            "png" | "jpg" | "jpeg" => Ok(Self::ImageMap),
            _ => Err(Error::invalid_file(
                path,
                "expected a .toml preset, a .glb that Anahori exported, or a .txt or .png plan",
            )),
        }
    }
}

impl Preset {
    /// Opens `source`: the name of a built-in preset, or the path of a `.toml`, an exported `.glb`, or a
    /// map drawn as text (`.txt`) or with one pixel per tile (`.png`, `.jpg`).
    ///
    /// Assets are read relative to the file. A model or a kit that fails to load is not an error until a
    /// `.glb` is exported; [`Self::iter_asset_errors`] lists these.
    pub fn open(source: impl AsRef<Path>) -> Result<Self, Error> {
        let path = source.as_ref();
        if let Some(built_in) = path.to_str().and_then(BuiltIn::from_name) {
            return built_in.to_preset();
        }
        if get_extension(path).is_empty() && !file_system::exists(path) {
            let name = path.to_string_lossy();
            let suggestion = find_most_similar(&name, BuiltIn::ALL.iter().map(|built_in| built_in.name))
                .unwrap_or_default();
            return Err(Error::InvalidInput(format!(
                "there is no built-in preset called {name:?}: did you mean {suggestion:?}? `anahori presets` lists them"
            )));
        }
        if InputFormat::from_path(path)? == InputFormat::Glb {
            // A `.glb` can be 4 GiB, so it is not read into memory.
            return read_embedded_preset(file_system::open_file(path)?, path);
        }
        Self::from_bytes(&file_system::read_file(path)?, path, &DirectoryResolver::new(get_directory(path)))
    }

    /// Opens the `bytes` of any file that [`Self::open`] accepts, and reads its assets only through `resolver`.
    ///
    /// The extension of `name` selects the format, and error messages show `name`. Its directory is ignored.
    ///
    /// ```
    /// use std::collections::HashMap;
    ///
    /// use anahori::{ExportOptions, Format, Preset, Progress};
    ///
    /// let level = "[[step]]\nkind = 'maze'\n[kit]\nfile = 'kits/cellar.toml'";
    /// let assets = HashMap::from([("kits/cellar.toml", "[[prop]]\nname = 'Barrels'\nmodel = 'barrel'")]);
    /// let preset = Preset::from_bytes(level.as_bytes(), "level.toml", &assets)?;
    ///
    /// let mut glb = Vec::new();
    /// preset.export_to(Format::Glb, &mut glb, &ExportOptions::default(), &Progress::default())?;
    /// assert!(glb.starts_with(b"glTF"));
    /// # Ok::<(), anahori::Error>(())
    /// ```
    pub fn from_bytes(
        bytes: &[u8],
        name: impl AsRef<Path>,
        resolver: &dyn AssetResolver,
    ) -> Result<Self, Error> {
        let path = name.as_ref();
        let format = InputFormat::from_path(path)?;
        if format != InputFormat::Glb {
            check_file_size(bytes, path)?;
        }
        let from_layout = |layout| Self { layout, ..Self::default() };
        match format {
            InputFormat::Toml => {
                parse_preset(&decode_text(bytes, path)?, path, AssetContext::Preset(resolver))
            }
            InputFormat::Glb => read_embedded_preset(Cursor::new(bytes), path),
            InputFormat::TextMap => parse_text_map(&decode_text(bytes, path)?, path).map(from_layout),
            InputFormat::ImageMap => parse_image_map(bytes, path).map(from_layout),
        }
    }

    /// Parses the TOML `text` of a preset. Its assets are read from disk, relative to the current directory.
    pub fn from_toml(text: &str) -> Result<Self, Error> {
        parse_preset(text, Path::new("preset"), AssetContext::Preset(&CURRENT_DIRECTORY_RESOLVER))
    }
}
