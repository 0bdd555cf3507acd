//! Tiling noise functions. Each has a period of 1 in both U and V.
//!
//! Different values of `seed` give uncorrelated patterns.

use std::f32::consts::TAU;

use glam::{IVec2, Vec2};

/// Hashes `point` and `seed` to a pseudorandom number in 0..1.
pub fn hash_point(point: IVec2, seed: i32) -> f32 {
    let hash = [point.x, point.y, seed].into_iter().fold(0x9e37_79b9_u32, |hash, component| {
        let hash = (hash ^ component as u32).wrapping_mul(0x85eb_ca6b);
        (hash ^ hash >> 13).wrapping_mul(0xc2b2_ae35).rotate_left(15)
    });
    (hash >> 8) as f32 / (1 << 24) as f32
}

/// Interpolates smoothly from 0 at `x == start` to 1 at `x == end`. Either bound may be the larger.
pub fn smoothstep(start: f32, end: f32, x: f32) -> f32 {
    let x = ((x - start) / (end - start)).clamp(0.0, 1.0);
    x * x * (3.0 - 2.0 * x)
}

/// Returns gradient (Perlin) noise at `uv`, in about -1..=1, on a lattice of `cell_counts` cells.
pub fn sample_gradient_noise(uv: Vec2, cell_counts: IVec2, seed: i32) -> f32 {
    let lattice_position = uv * cell_counts.as_vec2();
    let (cell, fraction) = (lattice_position.floor().as_ivec2(), lattice_position - lattice_position.floor());
    let evaluate_corner = |x, y| {
        let gradient =
            Vec2::from_angle(TAU * hash_point((cell + IVec2::new(x, y)).rem_euclid(cell_counts), seed));
        gradient.dot(fraction - Vec2::new(x as f32, y as f32))
    };
    let interpolate_row = |y| {
        evaluate_corner(0, y)
            + (evaluate_corner(1, y) - evaluate_corner(0, y)) * smoothstep(0.0, 1.0, fraction.x)
    };
    1.5 * (interpolate_row(0) + (interpolate_row(1) - interpolate_row(0)) * smoothstep(0.0, 1.0, fraction.y))
}

/// Returns fractional Brownian motion: `octave_count` octaves of gradient noise, each with twice the
/// frequency and a lower amplitude.
pub fn sample_fbm(uv: Vec2, cell_count: i32, octave_count: i32, seed: i32) -> f32 {
    (0..octave_count)
        .map(|octave| {
            sample_gradient_noise(uv, IVec2::splat(cell_count << octave), seed + octave)
                * 0.62_f32.powi(octave)
        })
        .sum::<f32>()
        * 0.6
}

/// Displaces `uv` by noise of up to about `amplitude` (domain warping), which distorts straight lines.
pub fn warp_uv(uv: Vec2, cell_count: i32, amplitude: f32, seed: i32) -> Vec2 {
    uv + amplitude * Vec2::new(sample_fbm(uv, cell_count, 3, seed), sample_fbm(uv, cell_count, 3, seed + 3))
}

/// Returns the feature points of the 5×5 cells around `uv`, one jittered point per cell. Each entry is the
/// cell's ID and the offset from its point to `uv`, in cells.
fn list_feature_points(uv: Vec2, cell_counts: IVec2, seed: i32) -> [(IVec2, Vec2); 25] {
    let lattice_position = uv * cell_counts.as_vec2();
    std::array::from_fn(|index| {
        let cell = lattice_position.floor().as_ivec2() + IVec2::new(index as i32 % 5, index as i32 / 5) - 2;
        let id = cell.rem_euclid(cell_counts);
        (id, lattice_position - cell.as_vec2() - Vec2::new(hash_point(id, seed), hash_point(id, seed + 1)))
    })
}

/// The Voronoi cell that contains a sample point. Lengths are in lattice cells.
pub struct VoronoiCell {
    pub id: IVec2,
    /// The sample point's offset from the cell's feature point.
    pub offset: Vec2,
    pub edge_distance: f32,
}

/// Returns the Voronoi cell that contains `uv`.
pub fn find_voronoi_cell(uv: Vec2, cell_counts: IVec2, seed: i32) -> VoronoiCell {
    let mut points = list_feature_points(uv, cell_counts, seed);
    points.select_nth_unstable_by(0, |a, b| a.1.length_squared().total_cmp(&b.1.length_squared()));
    let [(id, offset), neighbors @ ..] = points;
    let edge_distance = neighbors
        .iter()
        .map(|&(_, neighbor_offset)| {
            neighbor_offset.midpoint(offset).dot((neighbor_offset - offset).normalize())
        })
        .fold(f32::MAX, f32::min);
    VoronoiCell { id, offset, edge_distance }
}

/// Returns the height at `uv`, in about -0.5..=0.5, of overlapping truncated pyramids. Their flat faces meet
/// in sharp creases, like fractured stone.
pub fn sample_facet_noise(uv: Vec2, cell_counts: IVec2, seed: i32) -> f32 {
    const FACE_COUNT: i32 = 5;
    let compute_pyramid_height = |(id, offset): (IVec2, Vec2)| {
        let rotation = hash_point(id, seed + 2);
        let compute_face_depth = |face: i32| {
            let angle =
                TAU * (rotation + (face as f32 + 0.6 * hash_point(id, seed + 3 + face)) / FACE_COUNT as f32);
            Vec2::from_angle(angle).dot(offset)
        };
        let tilt = Vec2::new(hash_point(id, seed + 8), hash_point(id, seed + 9)) - 0.5;
        let top_depth = 0.2 + 0.2 * hash_point(id, seed + 10) + 0.7 * tilt.dot(offset);
        0.5 - (0..FACE_COUNT).map(compute_face_depth).fold(top_depth, f32::max)
    };
    // Distant pyramids are hidden below nearer ones, and skipping them saves most of the run time.
    let nearby_points =
        list_feature_points(uv, cell_counts, seed).into_iter().filter(|(_, offset)| offset.length() < 1.6);
    nearby_points.map(compute_pyramid_height).fold(f32::MIN, f32::max)
}
