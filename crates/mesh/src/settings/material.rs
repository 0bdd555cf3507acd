use std::collections::BTreeMap;
use std::sync::Arc;

use anahori_core::params::{Color, RoleName};
use anahori_core::{choice, params};

use super::texture::{Texture, TextureMap};
use crate::scene::{Image, Surface};

impl Surface {
    /// Returns the name of the surface's table in a preset.
    pub fn table_name(self) -> &'static str {
        ["floor", "wall", "wall_top", "ceiling"][self as usize]
    }
}

choice! {
    /// How a material's images are sampled between their texels.
    pub enum TextureFilter {
        /// Uses `nearest` for a small user-supplied image, and `linear` otherwise.
        Auto = "auto",
        /// Interpolates between texels.
        Linear = "linear",
        /// Texels show as sharp squares, for pixel art.
        Nearest = "nearest",
    }
}

params! {
    /// The material of one kind of surface.
    pub struct Material {
        /// The base colour. It multiplies the texture, so white leaves an image unchanged.
        color as "Colour": Color = Color([0.8, 0.8, 0.8]);
        /// The surface roughness, from glossy at 0 to matte at 1.
        roughness: f64 = 0.9, in 0.0..=1.0, shown Folded;
        /// A built-in tiling texture, or an image file relative to the preset.
        texture: Texture = Texture::BuiltIn("grid");
        /// The width of one texture repeat. At 2, the squares of the `grid` texture are one metre wide.
        texture_scale as "Texture size": f64 = 2.0, in 0.05..=100.0, unit "m", if Material::has_textures;
        /// The magnification filter. With `auto`, a user-supplied image of up to 128 pixels per side uses
        /// `nearest`.
        filter: TextureFilter = TextureFilter::Auto, shown Folded, if Material::has_textures;
        /// A normal map, with green up as in glTF. `auto` uses the built-in texture's normal map.
        normal_map: TextureMap = TextureMap::Auto, shown Folded;
        /// The strength of the normal map.
        bumpiness: f64 = 1.0, in 0.0..=4.0, shown Folded, if |material| material.normal_map != TextureMap::None && material.has_textures();
        /// An image whose green channel multiplies `roughness`. A greyscale image also works.
        roughness_map: TextureMap = TextureMap::None, shown Folded;
    }
}

impl Material {
    fn has_textures(&self) -> bool {
        let is_image = |map: &TextureMap| matches!(map, TextureMap::Image(_));
        self.texture != Texture::None || is_image(&self.normal_map) || is_image(&self.roughness_map)
    }
}

choice! {
    /// A surface that is visible from inside a room.
    pub enum RoomSurface {
        /// The floor, with the treads of its steps.
        Floor = "floor",
        /// The walls, with their trim.
        Wall = "wall",
        /// The ceiling.
        Ceiling = "ceiling",
    }
}

impl From<RoomSurface> for Surface {
    fn from(surface: RoomSurface) -> Self {
        match surface {
            RoomSurface::Floor => Self::Floor,
            RoomSurface::Wall => Self::Wall,
            RoomSurface::Ceiling => Self::Ceiling,
        }
    }
}

params! {
    /// A named material for one surface of a role's rooms. It also accepts the keys of `[floor]`.
    pub struct RoleMaterialRule {
        /// The role whose rooms use this material.
        role: RoleName = RoleName::default();
        /// The surface of those rooms that uses this material.
        surface: RoomSurface = RoomSurface::Floor;
    }
    with {
        /// The colour and textures of the material.
        material: Material;
    }
}

/// A named material override for one role.
#[derive(Debug, Clone, PartialEq)]
pub struct RoleMaterial {
    /// The material's name in the preset, from which its exported name is derived.
    pub name: String,
    /// The role and surface that the material applies to, and its settings.
    pub rule: RoleMaterialRule,
}

/// The material of each [`Surface`], the role materials, and the user-supplied images that they reference.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Materials {
    /// The default materials, indexed by [`Surface`].
    pub surfaces: [Material; 4],
    /// The material overrides of roles. If two have the same role and surface, the first takes precedence.
    pub role_materials: Vec<RoleMaterial>,
    /// The user-supplied images, by the path that the preset references them with.
    pub images: BTreeMap<String, Arc<Image>>,
}
