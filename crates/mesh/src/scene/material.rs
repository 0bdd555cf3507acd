use std::sync::Arc;

use super::image::Image;
use crate::math;

/// A glTF metallic-roughness material. Its colors are linear, and each texture multiplies its factor.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PbrMaterial {
    /// The name. If the materials of assets have duplicate names, an exporter appends a number.
    pub name: String,
    /// The base color, in RGBA.
    pub base_color: [f32; 4],
    /// The metalness, from 0 to 1.
    pub metallic: f32,
    /// The perceptual roughness, from 0 to 1.
    pub roughness: f32,
    /// The color of the emitted light.
    pub emissive: [f32; 3],
    /// The multiplier of `emissive`.
    pub emissive_strength: f32,
    /// The multiplier of the normal map's X and Y.
    pub normal_scale: f32,
    /// The strength of the occlusion map, from 0 to 1.
    pub occlusion_strength: f32,
    /// The factor of `KHR_materials_transmission`, which is 1 for clear glass.
    pub transmission: f32,
    /// The index of refraction, or `None` for glTF's default.
    pub ior: Option<f32>,
    /// The interpretation of the base color's alpha.
    pub alpha_mode: AlphaMode,
    /// Whether back faces are drawn.
    pub is_double_sided: bool,
    /// Whether the material ignores lights.
    pub is_unlit: bool,
    /// The textures, indexed by [`TextureSlot`].
    pub textures: [Option<TextureBinding>; TextureSlot::ALL.len()],
}

/// The interpretation of a material's alpha.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum AlphaMode {
    /// Alpha is ignored.
    Opaque,
    /// Fragments with an alpha below this cutoff are discarded.
    Mask(f32),
    /// Fragments are alpha-blended.
    Blend,
}

/// The material property that a texture supplies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum TextureSlot {
    /// The base color, in sRGB.
    BaseColor,
    /// The tangent-space normal.
    Normal,
    /// Roughness in green and metalness in blue.
    MetallicRoughness,
    /// The emitted color, in sRGB.
    Emissive,
    /// Ambient occlusion, in red.
    Occlusion,
    /// Transmission, in red.
    Transmission,
}

/// An image with the parameters for sampling it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct TextureBinding {
    /// The image.
    pub image: Arc<Image>,
    /// The filter and wrap modes.
    pub sampler: Sampler,
    /// The index of the UV set that the image is sampled with. It is 0 for the base color.
    pub uv_set: usize,
}

/// The filter and wrap modes of a texture.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Sampler {
    /// Whether the filter is nearest-neighbor rather than linear.
    pub is_pixelated: bool,
    /// The wrap modes along U and V.
    pub wrap_modes: [WrapMode; 2],
}

/// The handling of a texture coordinate outside the range 0 to 1.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum WrapMode {
    /// The image repeats.
    #[default]
    Repeat,
    /// The image repeats, and every other copy is mirrored.
    MirroredRepeat,
    /// The edge texels extend outward.
    ClampToEdge,
}

impl PbrMaterial {
    /// Creates an opaque, non-metallic material with no textures.
    pub(crate) fn new(name: String, base_color: [f32; 4], roughness: f32) -> Self {
        Self {
            name,
            base_color,
            metallic: 0.0,
            roughness,
            emissive: [0.0; 3],
            emissive_strength: 1.0,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            transmission: 0.0,
            ior: None,
            alpha_mode: AlphaMode::Opaque,
            is_double_sided: false,
            is_unlit: false,
            textures: Default::default(),
        }
    }

    /// Returns the texture in `slot`, if there is one.
    pub fn get_texture(&self, slot: TextureSlot) -> Option<&TextureBinding> {
        self.textures[slot as usize].as_ref()
    }

    /// Returns the UV set of the texture in `slot`, or 0 if the slot is empty.
    pub fn get_uv_set(&self, slot: TextureSlot) -> usize {
        self.get_texture(slot).map_or(0, |texture| texture.uv_set)
    }

    /// Returns the base color as 8-bit sRGB with linear alpha.
    pub fn encode_base_color(&self) -> [u8; 4] {
        let [red, green, blue, alpha] = self.base_color.map(f64::from);
        let [red, green, blue] = [red, green, blue].map(math::from_linear);
        [red, green, blue, alpha].map(|channel| (channel * 255.0).round() as u8)
    }
}

impl TextureSlot {
    /// All slots, in the order of their discriminants.
    pub const ALL: [Self; 6] = [
        Self::BaseColor,
        Self::Normal,
        Self::MetallicRoughness,
        Self::Emissive,
        Self::Occlusion,
        Self::Transmission,
    ];
}
