//! The dirt and gravel textures.

use std::f32::consts::TAU;

use glam::{IVec2, Vec2};

use crate::canvas::{Texel, TextureBuffer, create_gray};
use crate::noise::{find_voronoi_cell, hash_point, sample_facet_noise, sample_fbm, smoothstep, warp_uv};

const RESOLUTION: i32 = 512;

/// Generates a dirt texture with cracks and sparse pebbles.
pub fn generate_dirt() -> TextureBuffer {
    const SIZE_METERS: f32 = 4.0;
    let mut texture = TextureBuffer::from_fn(RESOLUTION, SIZE_METERS, |uv| {
        let base_noise = sample_fbm(uv, 10, 3, 1);
        let loose_soil_mask = smoothstep(-0.2, 0.4, sample_fbm(uv, 9, 2, 5));
        let clod_height = sample_facet_noise(warp_uv(uv, 30, 0.004, 8), IVec2::splat(48), 20)
            * (0.25 + 0.75 * loose_soil_mask);
        let fine_noise = sample_fbm(uv, 110, 2, 40);
        let crack_cell = find_voronoi_cell(warp_uv(uv, 24, 0.008, 50), IVec2::splat(18), 60);
        let crack_mask =
            smoothstep(0.06, 0.0, crack_cell.edge_distance) * smoothstep(0.4, 0.0, loose_soil_mask);
        Texel {
            color: create_gray(
                0.75 + 0.035 * base_noise + 0.1 * clod_height + 0.06 * fine_noise - 0.09 * crack_mask,
                0.5,
            ),
            height: 0.018 * base_noise + 0.016 * clod_height + 0.002 * fine_noise - 0.005 * crack_mask,
        }
    });
    for (count, radius) in [(420, 2.0), (80, 4.0), (22, 7.0)] {
        scatter_pebbles(&mut texture, count, radius, SIZE_METERS, 0.82);
    }
    texture
}

/// Generates a gravel texture: overlapping pebbles on a fine-grained background.
pub fn generate_gravel() -> TextureBuffer {
    const SIZE_METERS: f32 = 2.0;
    let mut texture = TextureBuffer::from_fn(RESOLUTION, SIZE_METERS, |uv| {
        let fine_noise = sample_fbm(uv, 90, 2, 1);
        Texel { color: create_gray(0.62 + 0.12 * fine_noise, 0.4), height: 0.002 * fine_noise }
    });
    for (count, radius) in [(4000, 5.0), (1300, 8.0), (240, 11.0)] {
        scatter_pebbles(&mut texture, count, radius, SIZE_METERS, 0.81);
    }
    texture
}

/// Draws `count` pebbles of about `radius` pixels on `texture`, each surrounded by a soft shadow.
fn scatter_pebbles(texture: &mut TextureBuffer, count: i32, radius: f32, size_meters: f32, brightness: f32) {
    const SIDE_COUNT: i32 = 7;
    for pebble_index in 0..count {
        let sample_random = |seed| hash_point(IVec2::new(pebble_index, count), seed);
        let radius = radius * (0.7 + 0.6 * sample_random(2));
        let rotation = Vec2::from_angle(TAU * sample_random(3));
        let size = radius * Vec2::new(1.0, 0.6 + 0.35 * sample_random(4));
        let color = create_gray(brightness + 0.22 * (sample_random(5) - 0.5), 1.6 * (sample_random(6) - 0.4));
        let thickness = 0.5 * size.y * size_meters / RESOLUTION as f32;
        let compute_side_normal =
            |side| Vec2::from_angle(TAU * (side as f32 + 0.7 * sample_random(10 + side)) / SIDE_COUNT as f32);
        let side_normals: Vec<_> = (0..SIDE_COUNT).map(compute_side_normal).collect();
        let center = Vec2::new(sample_random(0), sample_random(1));
        // Halve the underlying height to limit the total height of overlapping pebbles.
        let base_height = 0.5 * texture.sample_height(center);

        texture.blend_region(center, 2.0 * radius, |offset, background| {
            let local_position = rotation.rotate(offset) / size;
            // 0 at the center and 1 on the outline, which is a polygon so that pebbles look angular.
            let normalized_distance =
                side_normals.iter().map(|normal| normal.dot(local_position)).fold(0.0, f32::max);
            let dome_height = 1.0 - normalized_distance.min(1.0).powi(3);
            let pebble_texel = Texel {
                color: color * (0.92 + 0.08 * dome_height),
                height: base_height + thickness * dome_height,
            };
            let shadow = 0.16 * smoothstep(1.5, 0.9, normalized_distance);
            let coverage = ((1.0 - normalized_distance) * size.y + 0.5).clamp(0.0, 1.0);
            Texel { color: background.color * (1.0 - shadow), ..background }.lerp(pebble_texel, coverage)
        });
    }
}
