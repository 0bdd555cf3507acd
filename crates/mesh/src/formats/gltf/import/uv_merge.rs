//! Resamples each texture that has its own UV set or transform into UV set 0, because Godot 4.6 samples every
//! texture with that set.
//!
//! Either all textures of a material are converted or none is. An unconverted material keeps its UV sets,
//! which Blender supports. The conversion depends only on exported data, so importing an export again changes
//! nothing.

use std::collections::HashSet;
use std::io::Cursor;
use std::sync::Arc;

use image::ImageFormat;

use super::files::AssetFiles;
use super::limits::{MAX_IMAGES, MAX_RESAMPLED_TEXELS};
use super::resample::Resampling;
use super::textures::prepare_image;
use super::warnings::ImportWarnings;
use crate::scene::{
    Asset, AssetNode, Geometry, MaterialId, PbrMaterial, Primitive, Sampler, TextureSlot, generate_tangents,
};

/// The minimum cosine of the angle between two tangents for them to count as aligned.
const MIN_TANGENT_COSINE: f32 = 0.7;
/// The minimum fraction of a primitive's tangents that must be aligned with those of UV set 0 for its normal
/// map to be resampled.
const MIN_AGREEING_FRACTION: f64 = 0.9;

/// The primitives that share a material with more than one UV set.
struct MaterialGroup<'a> {
    id: MaterialId,
    material: PbrMaterial,
    primitives: Vec<&'a mut Primitive>,
}

pub(super) fn merge_uv_sets(
    Asset { nodes, materials, .. }: &mut Asset,
    files: &dyn AssetFiles,
    warnings: &mut ImportWarnings,
) -> Result<(), String> {
    let maps = materials.iter().flat_map(|material| material.textures.iter().flatten());
    let image_count = maps.map(|map| &map.image.name).collect::<HashSet<_>>().len();
    let groups = group_by_material(nodes, materials);
    let plans: Vec<_> = groups.iter().map(plan_resamplings).collect();
    let iter_resamplings = || plans.iter().flatten().flatten();
    let is_within_limits = image_count + iter_resamplings().count() <= MAX_IMAGES
        && iter_resamplings().map(|resampling| resampling.texel_count).sum::<u64>() <= MAX_RESAMPLED_TEXELS;

    for (group, plan) in groups.into_iter().zip(plans) {
        let merged = match plan {
            Some(resamplings) if is_within_limits => resample_material(&group, &resamplings, files)?,
            _ => None,
        };
        let Some(merged) = merged else {
            warnings.add_message(format!(
                "material {:?} has maps with their own UV set or transform that cannot be resampled into the \
                 first UV set: they are exported, but Godot samples them with the first",
                group.material.name
            ));
            continue;
        };
        warnings.add_dropped_feature("per-map UV sets and transforms (the maps are resampled)");
        materials[group.id.index()] = merged;
        for primitive in group.primitives {
            Arc::make_mut(&mut primitive.geometry).extra_uv_sets.clear();
        }
    }
    Ok(())
}

fn group_by_material<'a>(nodes: &'a mut [AssetNode], materials: &[PbrMaterial]) -> Vec<MaterialGroup<'a>> {
    let mut groups: Vec<MaterialGroup> = Vec::new();
    let primitives = nodes.iter_mut().flat_map(|node| &mut node.mesh.primitives);
    for primitive in primitives.filter(|primitive| !primitive.extra_uv_sets.is_empty()) {
        let id = primitive.material;
        match groups.iter_mut().find(|group| group.id == id) {
            Some(group) => group.primitives.push(primitive),
            None => groups.push(MaterialGroup {
                id,
                material: materials[id.index()].clone(),
                primitives: vec![primitive],
            }),
        }
    }
    groups
}

/// Returns a `Resampling` for each texture of `material` that is not in UV set 0, or `None` if any cannot be
/// resampled.
fn plan_resamplings(MaterialGroup { material, primitives, .. }: &MaterialGroup) -> Option<Vec<Resampling>> {
    let slots = TextureSlot::ALL
        .into_iter()
        .filter(|&slot| material.get_texture(slot).is_some_and(|map| map.uv_set > 0));
    let plan_map = |slot| {
        let is_valid = slot != TextureSlot::Normal
            || primitives.iter().all(|primitive| has_tangents_of_first_uv_set(primitive));
        is_valid.then(|| Resampling::from_texture_slot(primitives, material, slot)).flatten()
    };
    slots.map(plan_map).collect()
}

/// Returns whether the tangents of `primitive` are aligned with those of UV set 0. Blender derives tangents
/// from the normal map's UV set, so switching to set 0 must not rotate them.
fn has_tangents_of_first_uv_set(primitive: &Geometry) -> bool {
    let tangent_pairs =
        generate_tangents(&primitive.vertices, &primitive.indices).into_iter().zip(&primitive.tangents);
    let agreeing_pairs =
        tangent_pairs.filter(|(a, b)| a.w == b.w && a.truncate().dot(b.truncate()) >= MIN_TANGENT_COSINE);
    agreeing_pairs.count() as f64 >= MIN_AGREEING_FRACTION * primitive.tangents.len() as f64
}

/// Returns the group's material with every texture resampled into UV set 0, or `None` if any texture cannot
/// be resampled.
fn resample_material(
    group: &MaterialGroup,
    resamplings: &[Resampling],
    files: &dyn AssetFiles,
) -> Result<Option<PbrMaterial>, String> {
    let mut material = group.material.clone();
    let first_map = material.textures.iter().flatten().find(|map| map.uv_set == 0);
    let wrap_modes = first_map.map(|map| map.sampler.wrap_modes).unwrap_or_default();
    for resampling in resamplings {
        let Some(map) = &mut material.textures[resampling.slot as usize] else { continue };
        let source =
            image::load_from_memory(&map.image.bytes).map_err(|error| error.to_string())?.into_rgb8();
        let Some(pixels) = resampling.rasterize(&group.primitives, &source, map.sampler, wrap_modes) else {
            return Ok(None);
        };
        let mut bytes = Vec::new();
        pixels.write_to(&mut Cursor::new(&mut bytes), ImageFormat::Png).map_err(|error| error.to_string())?;
        (map.image, map.uv_set) = (prepare_image(files, bytes)?, 0);
        map.sampler = Sampler { wrap_modes, ..map.sampler };
    }
    Ok(Some(material))
}
