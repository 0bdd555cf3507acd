//! Converts a model's materials to the shader's uniforms and decoded textures.

use std::sync::Arc;

use anahori::scene::{AlphaMode, Image, PbrMaterial, TextureSlot};
use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use image::RgbaImage;

/// The struct `Material` of `scene.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct MaterialUniforms {
    base_color: Vec4,
    emissive: Vec3,
    roughness: f32,
    normal_scale: f32,
    /// Fragments with a lower alpha are discarded.
    alpha_cutoff: f32,
    /// 1 for `AlphaMode::Blend`, or else 0. Blending is approximated by dithering, because meshes are not
    /// depth-sorted.
    is_blended: f32,
    /// 1 if the material ignores lights, or else 0.
    is_unlit: f32,
}

pub(super) struct GpuMaterial {
    pub uniforms: MaterialUniforms,
    /// The base color, normal and emissive textures, as indices into [`GpuMaterials::textures`].
    pub texture_indices: [usize; 3],
    pub is_pixelated: bool,
}

pub(super) struct GpuMaterials {
    /// Indexed by `MaterialId`.
    pub materials: Vec<GpuMaterial>,
    pub textures: Vec<Arc<Mipmaps>>,
}

/// A decoded image with its full mipmap chain.
pub(super) struct Mipmaps {
    /// The encoded image, or `None` for the 1×1 white texture that is bound to unused texture slots.
    source: Option<Arc<Image>>,
    /// Whether the texels are sRGB-encoded. False for a normal map.
    pub is_srgb: bool,
    pub levels: Vec<RgbaImage>,
}

impl GpuMaterials {
    /// Converts `materials`. An image that is in `decoded_textures` is not decoded again.
    pub fn new(materials: &[PbrMaterial], decoded_textures: &[Arc<Mipmaps>]) -> Self {
        let mut textures = Vec::<Arc<Mipmaps>>::new();
        let mut add_texture = |source: Option<&Arc<Image>>, is_srgb: bool| {
            let is_match =
                |mipmaps: &Arc<Mipmaps>| mipmaps.source.as_ref() == source && mipmaps.is_srgb == is_srgb;
            textures.iter().position(is_match).unwrap_or_else(|| {
                let decoded = decoded_textures.iter().find(|mipmaps| is_match(mipmaps)).cloned();
                textures.push(decoded.unwrap_or_else(|| Mipmaps::new(source.cloned(), is_srgb).into()));
                textures.len() - 1
            })
        };
        let convert_material = |material: &PbrMaterial| {
            let slots = [TextureSlot::BaseColor, TextureSlot::Normal, TextureSlot::Emissive];
            let get_image = |slot| material.get_texture(slot).map(|texture| &texture.image);
            let first_texture = slots.into_iter().find_map(|slot| material.get_texture(slot));
            GpuMaterial {
                uniforms: MaterialUniforms {
                    base_color: material.base_color.into(),
                    emissive: Vec3::from(material.emissive) * material.emissive_strength,
                    roughness: material.roughness,
                    normal_scale: get_image(TextureSlot::Normal).map_or(0.0, |_| material.normal_scale),
                    alpha_cutoff: if let AlphaMode::Mask(cutoff) = material.alpha_mode {
                        cutoff
                    } else {
                        0.0
                    },
                    is_blended: (material.alpha_mode == AlphaMode::Blend).into(),
                    is_unlit: material.is_unlit.into(),
                },
                texture_indices: slots.map(|slot| add_texture(get_image(slot), slot != TextureSlot::Normal)),
                is_pixelated: first_texture.is_some_and(|texture| texture.sampler.is_pixelated),
            }
        };
        Self { materials: materials.iter().map(convert_material).collect(), textures }
    }
}

impl Mipmaps {
    fn new(source: Option<Arc<Image>>, is_srgb: bool) -> Self {
        let decoded = source.as_ref().and_then(|image| image::load_from_memory(&image.bytes).ok());
        let base_level = decoded
            .map_or_else(|| RgbaImage::from_pixel(1, 1, [255; 4].into()), image::DynamicImage::into_rgba8);
        let downsample_level = |level: &RgbaImage| {
            (level.len() > 4).then(|| {
                image::imageops::thumbnail(level, (level.width() / 2).max(1), (level.height() / 2).max(1))
            })
        };
        Self { source, is_srgb, levels: std::iter::successors(Some(base_level), downsample_level).collect() }
    }
}
