//! The cave rock texture. It is used on walls, floors and ceilings, so it has no preferred orientation.

use std::f32::consts::TAU;

use glam::{IVec2, Vec2};

use crate::canvas::{Texel, TextureBuffer, create_gray};
use crate::noise::{find_voronoi_cell, hash_point, sample_facet_noise, sample_fbm, smoothstep, warp_uv};

/// Generates a rock texture from three scales of facet noise and two of Voronoi plates. Only the heights have
/// low-frequency features, because large color patches would reveal the tiling from a distance.
pub fn generate_rock() -> TextureBuffer {
    TextureBuffer::from_fn(1024, 5.0, shade_rock).with_cavity_shading(0.7)
}

fn shade_rock(uv: Vec2) -> Texel {
    let warped_uv = warp_uv(uv, 14, 0.004, 1);
    let large_facets = sample_facet_noise(warped_uv, IVec2::new(9, 11), 10);
    let medium_facets = sample_facet_noise(warped_uv, IVec2::new(22, 26), 30);
    // Alternating rough and smooth patches keep the detail from looking uniform.
    let roughness = 0.25 + 0.75 * smoothstep(-0.2, 0.3, sample_fbm(uv, 14, 2, 45));
    let small_facets = roughness * sample_facet_noise(warped_uv, IVec2::new(58, 62), 50);
    let grain = sample_fbm(uv, 190, 2, 70);

    // Offsetting the plates by the facet noise makes their edges jagged.
    let plate_uv = warped_uv + 0.022 * Vec2::new(medium_facets, large_facets) + 0.006 * small_facets;
    let (slab_height, slab_brightness) = sample_plates(plate_uv, IVec2::new(9, 13), 80);
    let (flake_height, flake_brightness) = sample_plates(plate_uv, IVec2::new(23, 29), 100);

    let brightness = 0.77
        + 0.07 * medium_facets
        + 0.08 * small_facets
        + 0.05 * grain
        + 0.04 * slab_brightness
        + 0.05 * flake_brightness;
    let facet_height = 0.09 * large_facets + 0.028 * medium_facets + 0.012 * small_facets + 0.0006 * grain;
    Texel {
        color: create_gray(brightness, 0.15),
        height: facet_height + 0.05 * slab_height + 0.013 * flake_height,
    }
}

/// Returns the height and brightness at `uv`, each up to about 1, of tilted plates with sloping sides. A
/// noise mask closes some gaps between plates, so that the rock does not look paved.
fn sample_plates(uv: Vec2, cell_counts: IVec2, seed: i32) -> (f32, f32) {
    let plate = find_voronoi_cell(uv, cell_counts, seed);
    let sample_random = |seed_offset| hash_point(plate.id, seed + seed_offset);
    let gap_mask = smoothstep(-0.35, 0.25, sample_fbm(uv, cell_counts.x, 2, seed + 6));
    let tilt = Vec2::from_angle(TAU * sample_random(2));
    let top_height = (0.25 + 0.6 * sample_random(3) + 0.9 * tilt.dot(plate.offset)).max(0.0);
    let side_height = plate.edge_distance * (5.0 + 5.0 * sample_random(4));
    let gap_darkness = gap_mask * top_height.min(1.0) * smoothstep(0.06, 0.0, plate.edge_distance);
    (
        gap_mask * side_height.min(top_height),
        smoothstep(0.0, 0.03, plate.edge_distance) * (sample_random(5) - 0.3) - 2.0 * gap_darkness,
    )
}
