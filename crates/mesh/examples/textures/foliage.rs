//! The hedge and grass textures.

use std::f32::consts::TAU;

use glam::{IVec2, Vec2, Vec3};

use crate::canvas::{Texel, TextureBuffer};
use crate::noise::{hash_point, sample_fbm};

struct FoliageParams {
    leaf_count: i32,
    /// The brightness of the gaps between leaves.
    background_brightness: f32,
    /// Half the length and half the width of a leaf, in pixels.
    half_size: Vec2,
    /// The amplitude of low-frequency brightness variation.
    brightness_variation: f32,
    /// The height difference between the lowest and highest leaves, in meters.
    depth: f32,
}

pub fn generate_hedge() -> TextureBuffer {
    scatter_leaves(&FoliageParams {
        leaf_count: 4200,
        background_brightness: 0.25,
        half_size: Vec2::new(14.0, 7.0),
        brightness_variation: 0.16,
        depth: 0.013,
    })
}

pub fn generate_grass() -> TextureBuffer {
    scatter_leaves(&FoliageParams {
        leaf_count: 26_000,
        background_brightness: 0.55,
        half_size: Vec2::new(10.0, 1.6),
        brightness_variation: 0.1,
        depth: 0.004,
    })
}

/// Draws `leaf_count` leaves at random positions on a dark background. Later leaves are higher and brighter,
/// which approximates occlusion.
fn scatter_leaves(
    &FoliageParams { leaf_count, background_brightness, half_size, brightness_variation, depth }: &FoliageParams,
) -> TextureBuffer {
    let sample_base_height = |uv| 0.02 * sample_fbm(uv, 10, 2, 9);
    let mut texture = TextureBuffer::from_fn(512, 2.0, |uv| Texel {
        color: Vec3::splat(background_brightness),
        height: sample_base_height(uv),
    });
    for leaf_index in 0..leaf_count {
        let sample_random = |seed| hash_point(IVec2::new(leaf_index, leaf_count), seed);
        let (center, rotation) =
            (Vec2::new(sample_random(0), sample_random(1)), Vec2::from_angle(TAU * sample_random(2)));
        let half_size = half_size * (0.7 + 0.6 * sample_random(3));
        let layer_fraction = leaf_index as f32 / leaf_count as f32;
        let brightness = background_brightness
            + (0.95 - background_brightness) * layer_fraction
            + 0.2 * (sample_random(4) - 0.5)
            + brightness_variation * sample_fbm(center, 4, 3, 5);
        let tint = Vec3::new(0.86 + 0.2 * sample_random(6), 1.0, 0.78 + 0.15 * sample_random(7));
        let base_height = depth * layer_fraction + sample_base_height(center);
        let tilt = Vec2::new(0.8 * sample_random(8), sample_random(9) - 0.5);

        texture.blend_region(center, half_size.x, |offset, background| {
            let local_position = rotation.rotate(offset) / half_size;
            let coverage = ((1.0 - local_position.x * local_position.x - local_position.y.abs())
                * half_size.y)
                .clamp(0.0, 1.0);
            let fold_height = -0.45 * local_position.y.abs();
            let leaf_texel = Texel {
                color: tint * brightness * (1.0 + 0.06 * local_position.y.signum() + 0.1 * local_position.x),
                height: base_height + depth * (tilt.dot(local_position) + fold_height),
            };
            background.lerp(leaf_texel, coverage)
        });
    }
    texture
}
