//! References to built-in textures and user-supplied images.

use std::borrow::Cow;

use anahori_core::params::{AUTO, Kind, Param, Value, is_same_name};

use crate::scene::Image;

/// The base color texture of a material.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Texture {
    /// No texture: the material has a uniform color.
    None,
    /// One of [`Texture::iter_built_in_names`].
    BuiltIn(&'static str),
    /// A key of [`Materials::images`](super::Materials::images).
    Image(String),
}

/// A built-in texture's name, encoded color image and optional encoded normal map.
type BuiltInTexture = (&'static str, &'static [u8], Option<&'static [u8]>);

macro_rules! built_in {
    ($($name:literal),+) => {
        /// The built-in textures. `examples/textures` generates them offline, so that exports do not have to.
        const BUILT_IN_TEXTURES: &[BuiltInTexture] = &[
            ("grid", include_bytes!("../../textures/grid.png"), None),
            $((
                $name,
                include_bytes!(concat!("../../textures/", $name, ".jpg")),
                Some(include_bytes!(concat!("../../textures/", $name, "-normal.jpg"))),
            )),+
        ];
        const TEXTURE_NAMES: &[&str] = &["none", "grid", $($name),+];
    };
}

built_in!("stone", "brick", "flagstone", "wood", "rock", "dirt", "gravel", "hedge", "grass");

impl Texture {
    /// Returns the names of the built-in textures.
    pub fn iter_built_in_names() -> impl Iterator<Item = &'static str> {
        BUILT_IN_TEXTURES.iter().map(|(name, ..)| *name)
    }

    /// Returns the color image and normal map of the built-in texture `name`, or `None` if there is none.
    pub(crate) fn load_built_in_images(name: &str) -> Option<(Image, Option<Image>)> {
        let &(_, color_bytes, normal_bytes) =
            BUILT_IN_TEXTURES.iter().find(|(built_in_name, ..)| *built_in_name == name)?;
        // The size is used only for the aspect ratio, and all built-in textures are square.
        let create_image = |name: String, bytes| Image { name, bytes: Cow::Borrowed(bytes), size: [512; 2] };
        Some((
            create_image(name.to_owned(), color_bytes),
            normal_bytes.map(|normal_bytes| create_image(format!("{name}-normal"), normal_bytes)),
        ))
    }
}

impl Param for Texture {
    const KIND: Kind = Kind::Texture(TEXTURE_NAMES);

    fn to_value(&self) -> Value {
        match self {
            Self::None => "none".into(),
            Self::BuiltIn(name) => (*name).into(),
            Self::Image(name) => name.as_str().into(),
        }
    }

    fn from_value(value: &Value) -> Result<Self, String> {
        let text = value.as_text().ok_or_else(|| Self::KIND.format_error(value))?;
        match Self::iter_built_in_names().find(|name| is_same_name(name, text)) {
            Some(name) => Ok(Self::BuiltIn(name)),
            None if is_same_name(text, "none") => Ok(Self::None),
            None if text.contains('.') => Ok(Self::Image(text.to_owned())),
            None => Err(Self::KIND.format_error(value)),
        }
    }
}

/// The source of a material's normal map or roughness map.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum TextureMap {
    /// The map of the material's built-in texture, if it has one.
    Auto,
    /// No map.
    None,
    /// A key of [`Materials::images`](super::Materials::images).
    Image(String),
}

impl Param for TextureMap {
    const KIND: Kind = Kind::Texture(&[AUTO, "none"]);

    fn to_value(&self) -> Value {
        match self {
            Self::Auto => AUTO.into(),
            Self::None => "none".into(),
            Self::Image(name) => name.as_str().into(),
        }
    }

    fn from_value(value: &Value) -> Result<Self, String> {
        match value.as_text() {
            Some(text) if is_same_name(text, AUTO) => Ok(Self::Auto),
            Some(text) if is_same_name(text, "none") => Ok(Self::None),
            Some(text) if text.contains('.') => Ok(Self::Image(text.to_owned())),
            _ => Err(Self::KIND.format_error(value)),
        }
    }
}
