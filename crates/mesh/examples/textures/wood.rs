//! The wood texture: planks that run vertically in the image.

use std::f32::consts::TAU;

use glam::{IVec2, Vec2};

use crate::canvas::{Texel, TextureBuffer, create_gray};
use crate::noise::{hash_point, sample_fbm, sample_gradient_noise, smoothstep};

const SIZE_METERS: f32 = 2.0;
const PLANK_COUNT: i32 = 8;
const PLANK_WIDTH: f32 = SIZE_METERS / PLANK_COUNT as f32;
/// The V coordinate at which each plank starts. Adjacent planks are staggered.
const PLANK_OFFSETS: [f32; PLANK_COUNT as usize] = [0.1, 0.62, 0.33, 0.85, 0.2, 0.7, 0.42, 0.93];

pub fn generate_wood() -> TextureBuffer {
    TextureBuffer::from_fn(512, SIZE_METERS, shade_plank)
}

fn shade_plank(uv: Vec2) -> Texel {
    let plank_index = (uv.x * PLANK_COUNT as f32) as i32;
    let sample_random = |seed| hash_point(IVec2::splat(plank_index), seed);
    // The offset in meters from the center of the plank, which is one texture repeat long.
    let offset = Vec2::new(
        ((uv.x * PLANK_COUNT as f32).fract() - 0.5) * PLANK_WIDTH,
        ((uv.y - PLANK_OFFSETS[plank_index as usize]).rem_euclid(1.0) - 0.5) * SIZE_METERS,
    );
    let noise_uv = offset / SIZE_METERS + Vec2::new(sample_random(1), sample_random(2));

    let knot_offset = offset - Vec2::new(0.12 * (sample_random(3) - 0.5), 1.4 * (sample_random(4) - 0.5));
    let knot_weight = if sample_random(5) < 0.6 { 1.0 } else { 0.0 };
    let knot_distance = (knot_offset * Vec2::new(1.0, 0.45)).length();
    let knot_mask = knot_weight * smoothstep(0.024, 0.008, knot_distance);
    // The grain lines are the contours of this field, which noise and knots distort.
    let grain_field = offset.x * 26.0
        + 1.3 * sample_gradient_noise(noise_uv, IVec2::new(10, 3), 10)
        + 1.8 * knot_weight * smoothstep(0.1, 0.0, knot_distance);
    let grain_line = smoothstep(0.2, 1.0, (TAU * grain_field).sin())
        * (0.6 + 0.5 * sample_gradient_noise(noise_uv, IVec2::new(30, 6), 11));
    let fiber_noise = sample_gradient_noise(noise_uv, IVec2::new(170, 10), 12);
    let crack_mask = smoothstep(0.68, 0.95, sample_gradient_noise(noise_uv, IVec2::new(80, 3), 13));

    let side_distances = Vec2::new(PLANK_WIDTH, SIZE_METERS) / 2.0 - offset.abs();
    let edge_distance =
        side_distances.min_element() + 0.003 * sample_gradient_noise(noise_uv, IVec2::new(12, 14), 14);
    let nail_distance = Vec2::new(offset.x.abs() - 0.06, side_distances.y - 0.06).length();

    let brightness = 0.81 + 0.11 * (sample_random(6) - 0.5) + 0.05 * sample_fbm(noise_uv, 5, 3, 20);
    let brightness_offset = 0.06 * fiber_noise - 0.14 * grain_line - 0.16 * crack_mask - 0.2 * knot_mask;
    let board = Texel {
        color: create_gray(brightness + brightness_offset, 0.2 + 0.4 * sample_random(7) + grain_line),
        height: 0.06 * (sample_random(8) - 0.5) * offset.x + 0.0006 * fiber_noise
            - 0.0016 * grain_line
            - 0.003 * (crack_mask + knot_mask),
    };
    let nail =
        Texel { color: create_gray(0.42, -1.0), height: 0.005 * smoothstep(0.016, 0.0, nail_distance) };
    let gap = Texel { color: create_gray(0.36, 0.5), height: -0.011 };
    gap.lerp(
        board.lerp(nail, smoothstep(0.014, 0.009, nail_distance)),
        smoothstep(-0.001, 0.014, edge_distance),
    )
}
