//! Resolves material settings into [`PbrMaterial`]s.

use std::sync::Arc;

use anahori_core::Error;
use anahori_core::params::{Params, is_same_name};
use glam::Vec2;

use super::material::{Material, Materials, TextureFilter};
use super::texture::{Texture, TextureMap};
use crate::formats::sanitize_material_name;
use crate::math;
use crate::scene::{AlphaMode, MaterialId, PbrMaterial, Sampler, Surface, TextureBinding};

/// [`TextureFilter::Auto`] treats a user's image as pixel art if no side has more pixels than this.
const MAX_PIXEL_ART_SIDE: u32 = 128;
/// The maximum length in bytes of a material name before its numeric suffix, so that the suffix is never
/// truncated.
const MAX_NUMBERED_STEM_BYTES: usize = 44;

/// The level's materials, in order: one per [`Surface`], one per [`BuiltInMaterial`], and one per role
/// material.
#[derive(Default)]
pub(crate) struct Palette {
    /// Indexed by [`MaterialId`].
    pub materials: Vec<PbrMaterial>,
    /// For each material, the width and height of one texture repeat in meters.
    pub texture_sizes: Vec<Vec2>,
    /// The user's images that the settings name, including those that no material uses.
    pub user_textures: Vec<TextureBinding>,
}

/// A material that has no settings.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum BuiltInMaterial {
    DoorWood,
    DoorIron,
    /// The metal parts of a locked door.
    DoorBrass,
    Water,
    Lava,
}

impl BuiltInMaterial {
    pub const ALL: [Self; 5] = [Self::DoorWood, Self::DoorIron, Self::DoorBrass, Self::Water, Self::Lava];

    pub fn id(self) -> MaterialId {
        MaterialId::new(Surface::ALL.len() + self as usize)
    }

    pub fn name(self) -> &'static str {
        ["DoorWood", "DoorIron", "DoorBrass", "Water", "Lava"][self as usize]
    }

    fn to_material(self) -> PbrMaterial {
        let (srgb_color, alpha, roughness): ([u8; 3], u8, _) = match self {
            Self::DoorWood => ([128, 86, 52], 255, 0.8),
            Self::DoorIron => ([62, 64, 70], 255, 0.45),
            Self::DoorBrass => ([214, 168, 58], 255, 0.45),
            Self::Water => ([30, 104, 128], 190, 0.08),
            Self::Lava => ([255, 92, 16], 255, 0.7),
        };
        let color @ [red, green, blue] =
            srgb_color.map(|byte| math::to_linear(f64::from(byte) / 255.0) as f32);
        PbrMaterial {
            emissive: if self == Self::Lava { color } else { [0.0; 3] },
            alpha_mode: if alpha < 255 { AlphaMode::Blend } else { AlphaMode::Opaque },
            // A liquid's surface is also visible from below.
            is_double_sided: matches!(self, Self::Water | Self::Lava),
            ..PbrMaterial::new(self.name().into(), [red, green, blue, f32::from(alpha) / 255.0], roughness)
        }
    }
}

impl Materials {
    /// The maximum length of [`Self::role_materials`].
    pub const MAX_ROLE_MATERIALS: usize = 192;

    /// Checks the range of each setting, and that each texture's image exists.
    pub fn validate(&self) -> Result<(), Error> {
        Palette::new(self).map(drop)
    }

    /// Returns the exported name of each of `role_materials`. Each is unique among the materials of an
    /// export.
    pub fn list_exported_names(&self) -> Vec<String> {
        let built_in_names =
            [Surface::ALL.map(Surface::name).as_slice(), &BuiltInMaterial::ALL.map(BuiltInMaterial::name)]
                .concat();
        let mut names: Vec<String> = Vec::new();
        for role_material in &self.role_materials {
            // In an OBJ file, whitespace ends a name and `#` starts a comment.
            let stem = sanitize_material_name(
                &role_material.name.trim().replace(|c: char| c.is_whitespace() || c == '#', "_"),
            );
            let short_stem = &stem[..stem.floor_char_boundary(MAX_NUMBERED_STEM_BYTES)];
            let numbered_names = (2..).map(|number| sanitize_material_name(&format!("{short_stem}{number}")));
            let is_unused = |name: &String| {
                let mut used = built_in_names.iter().copied().chain(names.iter().map(String::as_str));
                !name.is_empty() && !used.any(|used| is_same_name(used, name))
            };
            let name = [stem.clone()].into_iter().chain(numbered_names).find(is_unused).unwrap_or_default();
            names.push(name);
        }
        names
    }
}

impl Palette {
    pub fn new(settings: &Materials) -> Result<Self, Error> {
        let mut palette = Self::default();
        for (surface, material) in Surface::ALL.into_iter().zip(&settings.surfaces) {
            let result = palette.add_material(surface.name().into(), material, settings);
            result.map_err(|error| error.with_key_prefix(surface.table_name()))?;
        }
        palette.materials.extend(BuiltInMaterial::ALL.map(BuiltInMaterial::to_material));
        palette.texture_sizes.resize(palette.materials.len(), Vec2::ONE);
        for (role_material, name) in settings.role_materials.iter().zip(settings.list_exported_names()) {
            let result = palette.add_material(name, &role_material.rule.material, settings);
            result.map_err(|error| error.with_key_prefix(&role_material.name).with_key_prefix("material"))?;
        }
        Ok(palette)
    }

    /// Returns the ID of the material at `index` in [`Materials::role_materials`].
    pub fn get_role_material_id(index: usize) -> MaterialId {
        MaterialId::new(Surface::ALL.len() + BuiltInMaterial::ALL.len() + index)
    }

    /// Validates `material`, looks up its images in `settings`, and appends it under `name`.
    fn add_material(&mut self, name: String, material: &Material, settings: &Materials) -> Result<(), Error> {
        material.validate()?;
        let create_error =
            |key: &str, name: &str| Error::setting(key, format!("there is no image called {name:?}"));
        let find_image =
            |key: &str, name: &str| settings.images.get(name).cloned().ok_or_else(|| create_error(key, name));
        let (color_image, built_in_normal_map) = match &material.texture {
            Texture::None => (None, None),
            Texture::Image(name) => (Some(find_image("texture", name)?), None),
            Texture::BuiltIn(name) => {
                let (colors, normals) =
                    Texture::load_built_in_images(name).ok_or_else(|| create_error("texture", name))?;
                (Some(Arc::new(colors)), normals.map(Arc::new))
            }
        };
        let find_map = |key: &str, map: &TextureMap| {
            if let TextureMap::Image(name) = map { find_image(key, name).map(Some) } else { Ok(None) }
        };
        let user_normal_map = find_map("normal_map", &material.normal_map)?;
        let roughness_map = find_map("roughness_map", &material.roughness_map)?;
        let normal_map = if material.normal_map == TextureMap::Auto {
            built_in_normal_map
        } else {
            user_normal_map.clone()
        };

        let first_image = color_image.as_ref().or(normal_map.as_ref()).or(roughness_map.as_ref());
        let aspect_ratio = first_image.map_or(1.0, |image| image.size[1] as f32 / image.size[0] as f32);
        self.texture_sizes.push(Vec2::new(1.0, aspect_ratio) * material.texture_scale as f32);
        let is_pixelated = match material.filter {
            TextureFilter::Auto => {
                !matches!(material.texture, Texture::BuiltIn(_))
                    && first_image
                        .is_some_and(|image| image.size.iter().all(|&side| side <= MAX_PIXEL_ART_SIDE))
            }
            TextureFilter::Linear => false,
            TextureFilter::Nearest => true,
        };
        let bind_image = |image| TextureBinding {
            image,
            sampler: Sampler { is_pixelated, ..Sampler::default() },
            uv_set: 0,
        };

        let user_color_image = color_image.clone().filter(|_| matches!(material.texture, Texture::Image(_)));
        let user_images = [user_color_image, user_normal_map, roughness_map.clone()];
        self.user_textures.extend(user_images.into_iter().flatten().map(bind_image));

        let normal_map = normal_map.filter(|_| material.bumpiness > 0.0);
        let [red, green, blue] = material.color.0.map(|channel| math::to_linear(channel) as f32);
        self.materials.push(PbrMaterial {
            normal_scale: material.bumpiness as f32,
            textures: [color_image, normal_map, roughness_map, None, None, None]
                .map(|image| image.map(bind_image)),
            ..PbrMaterial::new(name, [red, green, blue, 1.0], material.roughness as f32)
        });
        Ok(())
    }
}
