//! Writes materials and their textures. Each image, sampler and texture is stored once.

use gltf::json::extensions::material::{
    EmissiveStrength, EmissiveStrengthFactor, IndexOfRefraction, Ior, Transmission, TransmissionFactor, Unlit,
};
use gltf::json::material::{
    AlphaCutoff, EmissiveFactor, NormalTexture, OcclusionTexture, PbrBaseColorFactor, PbrMetallicRoughness,
    StrengthFactor,
};
use gltf::json::texture::{Info, MagFilter, MinFilter, WrappingMode};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};

use super::buffer::BufferBlock;
use super::document::Document;
use crate::scene::{AlphaMode, Image, PbrMaterial, Sampler, TextureBinding, TextureSlot, WrapMode};

/// The texture of each [`TextureSlot`].
type TextureInfos = [Option<Info>; TextureSlot::ALL.len()];

impl<'a> Document<'a> {
    fn add_image(&mut self, image: &'a Image) -> Index<json::Image> {
        let is_equal = |existing: &&Image| existing.name == image.name && existing.bytes == image.bytes;
        if let Some(index) = self.images.iter().position(is_equal) {
            return Index::new(index as u32);
        }
        self.images.push(image);
        self.blocks.push(BufferBlock::Bytes(&image.bytes));
        let buffer_view = Some(self.add_buffer_view(image.bytes.len(), None));
        let mime_type = json::image::MimeType(if image.is_png() { "image/png" } else { "image/jpeg" }.into());
        self.root.push(json::Image {
            name: Some(image.name.clone()),
            buffer_view,
            mime_type: Some(mime_type),
            uri: None,
            extensions: None,
            extras: None,
        })
    }

    fn add_sampler(&mut self, sampler: Sampler) -> Index<json::texture::Sampler> {
        if let Some(index) = self.samplers.iter().position(|&existing| existing == sampler) {
            return Index::new(index as u32);
        }
        self.samplers.push(sampler);
        let (mag_filter, min_filter) = if sampler.is_pixelated {
            (MagFilter::Nearest, MinFilter::NearestMipmapNearest)
        } else {
            (MagFilter::Linear, MinFilter::LinearMipmapLinear)
        };
        let [wrap_s, wrap_t] = sampler.wrap_modes.map(|mode| match mode {
            WrapMode::Repeat => Valid(WrappingMode::Repeat),
            WrapMode::MirroredRepeat => Valid(WrappingMode::MirroredRepeat),
            WrapMode::ClampToEdge => Valid(WrappingMode::ClampToEdge),
        });
        let (mag_filter, min_filter) = (Some(Valid(mag_filter)), Some(Valid(min_filter)));
        self.root.push(json::texture::Sampler {
            mag_filter,
            min_filter,
            wrap_s,
            wrap_t,
            ..Default::default()
        })
    }

    /// Returns a reference to the texture of `binding`, which is added on first use.
    pub fn add_texture(&mut self, binding: &'a TextureBinding) -> Info {
        let (source, sampler) = (self.add_image(&binding.image), Some(self.add_sampler(binding.sampler)));
        let is_equal = |existing: &json::Texture| (existing.source, existing.sampler) == (source, sampler);
        let index = match self.root.textures.iter().position(is_equal) {
            Some(index) => Index::new(index as u32),
            None => {
                self.root.push(json::Texture { source, sampler, name: None, extensions: None, extras: None })
            }
        };
        Info { index, tex_coord: binding.uv_set as u32, extensions: None, extras: None }
    }

    fn add_textures(&mut self, material: &'a PbrMaterial) -> TextureInfos {
        material.textures.each_ref().map(|binding| binding.as_ref().map(|binding| self.add_texture(binding)))
    }

    /// Returns the index of `material`, adding it on first use. It must be a level material, because those
    /// are identified by name.
    pub fn add_level_material(&mut self, material: &'a PbrMaterial) -> Index<json::Material> {
        if let Some(&index) = self.level_materials.get(material.name.as_str()) {
            return index;
        }
        let textures = self.add_textures(material);
        let index = self.add_material(material.name.clone(), material, textures);
        self.level_materials.insert(&material.name, index);
        index
    }

    /// Returns the index of an asset's `material`. It is added under a unique name, unless an equal one exists.
    pub fn add_asset_material(&mut self, material: &'a PbrMaterial) -> Index<json::Material> {
        if let Some(&(_, index)) = self.asset_materials.iter().find(|(existing, _)| *existing == material) {
            return index;
        }
        let (name, textures) =
            (self.names.reserve_material_name(&material.name), self.add_textures(material));
        let index = self.add_material(name, material, textures);
        self.asset_materials.push((material, index));
        index
    }

    /// Adds a material with the factors of `material`, and the given `name` and `textures`.
    pub fn add_material(
        &mut self,
        name: String,
        material: &PbrMaterial,
        textures: TextureInfos,
    ) -> Index<json::Material> {
        if textures.iter().any(Option::is_some) {
            self.textured_materials.insert(self.root.materials.len());
        }
        let [
            base_color_texture,
            normal,
            metallic_roughness_texture,
            emissive_texture,
            occlusion,
            transmission_texture,
        ] = textures;
        let (alpha_mode, alpha_cutoff) = match material.alpha_mode {
            AlphaMode::Opaque => (json::material::AlphaMode::Opaque, None),
            AlphaMode::Mask(cutoff) => (json::material::AlphaMode::Mask, Some(AlphaCutoff(cutoff))),
            AlphaMode::Blend => (json::material::AlphaMode::Blend, None),
        };
        let mut output = json::Material {
            name: Some(name),
            pbr_metallic_roughness: PbrMetallicRoughness {
                base_color_factor: PbrBaseColorFactor(material.base_color),
                base_color_texture,
                metallic_factor: StrengthFactor(material.metallic),
                roughness_factor: StrengthFactor(material.roughness),
                metallic_roughness_texture,
                ..Default::default()
            },
            normal_texture: normal.map(|Info { index, tex_coord, .. }| NormalTexture {
                index,
                scale: material.normal_scale,
                tex_coord,
                extensions: None,
                extras: None,
            }),
            occlusion_texture: occlusion.map(|Info { index, tex_coord, .. }| {
                let strength = StrengthFactor(material.occlusion_strength);
                OcclusionTexture { index, strength, tex_coord, extensions: None, extras: None }
            }),
            emissive_texture,
            emissive_factor: EmissiveFactor(material.emissive),
            alpha_mode: Valid(alpha_mode),
            alpha_cutoff,
            double_sided: material.is_double_sided,
            ..Default::default()
        };
        if material.emissive_strength != 1.0 && material.emissive != [0.0; 3] {
            self.declare_extension("KHR_materials_emissive_strength");
            output.extensions.get_or_insert_default().emissive_strength = Some(EmissiveStrength {
                emissive_strength: EmissiveStrengthFactor(material.emissive_strength),
            });
        }
        if material.is_unlit {
            self.declare_extension("KHR_materials_unlit");
            output.extensions.get_or_insert_default().unlit = Some(Unlit {});
        }
        if material.transmission > 0.0 {
            self.declare_extension("KHR_materials_transmission");
            let transmission_factor = TransmissionFactor(material.transmission);
            output.extensions.get_or_insert_default().transmission =
                Some(Transmission { transmission_factor, transmission_texture, extras: None });
        }
        if let Some(ior) = material.ior {
            self.declare_extension("KHR_materials_ior");
            output.extensions.get_or_insert_default().ior =
                Some(Ior { ior: IndexOfRefraction(ior), extras: None });
        }
        self.root.push(output)
    }
}
