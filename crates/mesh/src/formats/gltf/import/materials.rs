//! Converts a glTF file's materials to [`PbrMaterial`]s.

use std::collections::HashMap;

use gltf::json::validation::Checked::Valid;
use gltf::json::{Index, Material, material};

use super::accessors::Buffers;
use super::document::{format_corruption_error, get_item};
use super::files::AssetFiles;
use super::textures::{TextureReader, TextureReference, UvSource};
use super::warnings::ImportWarnings;
use crate::formats::gltf::names::sanitize_material_name;
use crate::scene::{AlphaMode, MaterialId, PbrMaterial, TextureBinding, TextureSlot};

/// The alpha of fully transmissive glass, for renderers that lack `KHR_materials_transmission`.
const GLASS_ALPHA: f32 = 0.5;
/// The roughness that `KHR_materials_unlit` recommends for renderers that lack it.
const UNLIT_ROUGHNESS: f32 = 0.9;

/// The texture reference of each [`TextureSlot`].
type TextureReferences = [Option<TextureReference>; TextureSlot::ALL.len()];

#[derive(Clone)]
pub(super) struct ImportedMaterial {
    /// An index into [`MaterialReader::materials`].
    pub id: MaterialId,
    /// The source of each UV set that the material's textures use. There is at least one.
    pub uv_sources: Vec<UvSource>,
}

pub(super) struct MaterialReader<'a> {
    buffers: &'a Buffers<'a>,
    textures: TextureReader<'a>,
    pub materials: Vec<PbrMaterial>,
    cache: HashMap<Option<usize>, ImportedMaterial>,
}

impl<'a> MaterialReader<'a> {
    pub fn new(buffers: &'a Buffers<'a>, files: &'a dyn AssetFiles) -> Self {
        Self {
            buffers,
            textures: TextureReader::new(buffers, files),
            materials: Vec::new(),
            cache: HashMap::new(),
        }
    }

    /// Returns the material at `index`, or the default material for `None`.
    pub fn get_material(
        &mut self,
        index: Option<Index<Material>>,
        warnings: &mut ImportWarnings,
    ) -> Result<ImportedMaterial, String> {
        let key = index.map(|index| index.value());
        if !self.cache.contains_key(&key) {
            // The glTF default material is fully metallic, which renders black without an environment map.
            let mut default = Material::default();
            default.pbr_metallic_roughness.metallic_factor.0 = 0.0;
            let source =
                index.map_or(Ok(&default), |index| get_item(self.buffers.root(), index, "material"))?;
            let imported = self.read_material(source, warnings)?;
            self.cache.insert(key, imported);
        }
        Ok(self.cache[&key].clone())
    }

    fn read_material(
        &mut self,
        source: &Material,
        warnings: &mut ImportWarnings,
    ) -> Result<ImportedMaterial, String> {
        let mut source = source.clone();
        convert_specular_glossiness(&mut source, warnings);
        strip_lighting_if_unlit(&mut source);
        let (mut material, references) = (convert_factors(&source), list_texture_references(&source)?);

        // UV sets are numbered in order of first use.
        let mut uv_sources = Vec::new();
        for slot in TextureSlot::ALL {
            let Some(TextureReference { texture, uv_source }) = references[slot as usize] else { continue };
            let read_map = |textures: &mut TextureReader, warnings: &mut ImportWarnings| {
                let map = textures.read_texture(texture, warnings)?;
                if map.is_none() {
                    warnings.add_dropped_feature(&format!(
                        "texture {texture} (it has no PNG, JPEG or WebP image)"
                    ));
                }
                Ok(map)
            };
            let map = if slot == TextureSlot::Transmission {
                let subject = format!("the transmission map of material {:?}", material.name);
                self.textures.read_optional_image(&subject, warnings, read_map)
            } else {
                read_map(&mut self.textures, warnings)?
            };
            let Some((image, sampler)) = map else {
                if slot == TextureSlot::Emissive {
                    material.emissive = [0.0; 3];
                }
                continue;
            };
            if !uv_source.transform.is_finite() {
                return Err(format_corruption_error(format_args!(
                    "texture {texture} has a transform that is not finite"
                )));
            }
            let uv_set = uv_sources.iter().position(|existing| *existing == uv_source).unwrap_or_else(|| {
                uv_sources.push(uv_source);
                uv_sources.len() - 1
            });
            material.textures[slot as usize] = Some(TextureBinding { image, sampler, uv_set });
        }
        if uv_sources.is_empty() {
            uv_sources.push(UvSource::default());
        }
        add_glass_fallback(&mut material, warnings);
        self.materials.push(material);
        Ok(ImportedMaterial { id: MaterialId::new(self.materials.len() - 1), uv_sources })
    }
}

/// Approximates `KHR_materials_pbrSpecularGlossiness` by a dielectric with the diffuse color.
fn convert_specular_glossiness(source: &mut Material, warnings: &mut ImportWarnings) {
    let extension =
        source.extensions.as_mut().and_then(|extensions| extensions.pbr_specular_glossiness.take());
    let Some(extension) = extension else { return };
    warnings.add_dropped_feature("the specular color and texture of KHR_materials_pbrSpecularGlossiness");
    let pbr = &mut source.pbr_metallic_roughness;
    pbr.base_color_factor.0 = extension.diffuse_factor.0;
    pbr.base_color_texture = extension.diffuse_texture;
    pbr.metallic_factor.0 = 0.0;
    pbr.metallic_roughness_texture = None;
    // The dropped texture would scale the glossiness by 0.5 on average.
    let texture_mean = if extension.specular_glossiness_texture.is_some() { 0.5 } else { 1.0 };
    pbr.roughness_factor.0 = 1.0 - texture_mean * extension.glossiness_factor.0;
}

/// If `source` is unlit, removes its lighting properties and keeps its base color. A renderer without
/// `KHR_materials_unlit` then draws it as a matte surface.
fn strip_lighting_if_unlit(source: &mut Material) {
    let Some(extensions) = source.extensions.as_mut().filter(|extensions| extensions.unlit.is_some()) else {
        return;
    };
    (extensions.emissive_strength, extensions.ior, extensions.transmission) = (None, None, None);
    (source.normal_texture, source.occlusion_texture, source.emissive_texture) = (None, None, None);
    source.emissive_factor.0 = [0.0; 3];
    let pbr = &mut source.pbr_metallic_roughness;
    (pbr.metallic_factor.0, pbr.roughness_factor.0, pbr.metallic_roughness_texture) =
        (0.0, UNLIT_ROUGHNESS, None);
}

/// Converts `source` to a `PbrMaterial` without textures, with each factor clamped to its valid range.
fn convert_factors(source: &Material) -> PbrMaterial {
    let (pbr, extensions) = (&source.pbr_metallic_roughness, source.extensions.clone().unwrap_or_default());
    let saturate = |value: f32| value.clamp(0.0, 1.0);
    let name = source.name.as_deref().filter(|name| !name.trim().is_empty());
    PbrMaterial {
        name: sanitize_material_name(name.unwrap_or("Material")),
        base_color: pbr.base_color_factor.0.map(saturate),
        metallic: saturate(pbr.metallic_factor.0),
        roughness: saturate(pbr.roughness_factor.0),
        emissive: source.emissive_factor.0.map(saturate),
        emissive_strength: extensions
            .emissive_strength
            .map_or(1.0, |extension| extension.emissive_strength.0.clamp(0.0, 1e6)),
        normal_scale: source.normal_texture.as_ref().map_or(1.0, |normal| normal.scale.clamp(-100.0, 100.0)),
        occlusion_strength: source.occlusion_texture.as_ref().map_or(1.0, |map| saturate(map.strength.0)),
        transmission: extensions.transmission.map_or(0.0, |glass| saturate(glass.transmission_factor.0)),
        // An index of refraction of 0 is valid, and selects the specular-glossiness compatibility mode.
        ior: extensions.ior.map(|ior| if ior.ior.0 == 0.0 { 0.0 } else { ior.ior.0.clamp(1.0, 1000.0) }),
        alpha_mode: match source.alpha_mode {
            Valid(material::AlphaMode::Mask) => {
                AlphaMode::Mask(source.alpha_cutoff.map_or(0.5, |cutoff| saturate(cutoff.0)))
            }
            Valid(material::AlphaMode::Blend) => AlphaMode::Blend,
            _ => AlphaMode::Opaque,
        },
        is_double_sided: source.double_sided,
        is_unlit: extensions.unlit.is_some(),
        textures: Default::default(),
    }
}

fn list_texture_references(source: &Material) -> Result<TextureReferences, String> {
    let pbr = &source.pbr_metallic_roughness;
    let normal = source.normal_texture.as_ref().map(|map| {
        TextureReference::parse(map.index, map.tex_coord, map.extensions.as_ref().map(|all| &all.others))
    });
    let occlusion = source.occlusion_texture.as_ref().map(|map| {
        TextureReference::parse(map.index, map.tex_coord, map.extensions.as_ref().map(|all| &all.others))
    });
    let transmission = source.extensions.as_ref().and_then(|extensions| extensions.transmission.as_ref());
    let transmission = transmission.filter(|glass| glass.transmission_factor.0 > 0.0);
    Ok([
        pbr.base_color_texture.as_ref().map(TextureReference::from_info),
        normal.transpose()?,
        pbr.metallic_roughness_texture.as_ref().map(TextureReference::from_info),
        source.emissive_texture.as_ref().map(TextureReference::from_info),
        occlusion.transpose()?,
        transmission.and_then(|glass| glass.transmission_texture.as_ref()).map(TextureReference::from_info),
    ])
}

/// Enables alpha blending on a transmissive `material`, because Godot ignores `KHR_materials_transmission`.
/// It is idempotent.
fn add_glass_fallback(material: &mut PbrMaterial, warnings: &mut ImportWarnings) {
    // Metal transmits no light. With a metallic-roughness texture, `metallic` is only an upper bound.
    let metallic =
        if material.get_texture(TextureSlot::MetallicRoughness).is_some() { 0.0 } else { material.metallic };
    let transmission = material.transmission * (1.0 - metallic);
    if transmission == 0.0 {
        return;
    }
    let alpha = 1.0 - transmission * (1.0 - GLASS_ALPHA);
    match (material.alpha_mode, material.get_texture(TextureSlot::Transmission)) {
        (AlphaMode::Opaque, None) => {
            (material.alpha_mode, material.base_color[3]) = (AlphaMode::Blend, alpha)
        }
        (AlphaMode::Blend, None) => material.base_color[3] = material.base_color[3].min(alpha),
        _ => warnings.add_message(format!(
            "material {:?} has a transmission map or an alpha mask, so its glass is opaque in Godot",
            material.name
        )),
    }
}
