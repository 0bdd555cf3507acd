//! Resamples a texture from its own UV set into UV set 0, by rasterizing the mesh's triangles in UV set 0.

use std::collections::VecDeque;

use glam::{DVec2, I64Vec2, UVec2, Vec3};
use image::RgbImage;

use crate::scene::{PbrMaterial, Primitive, Sampler, TextureSlot, WrapMode};

/// The range of the side length of a resampled image, in texels.
const MIN_SIDE_LENGTH: u32 = 256;
const MAX_SIDE_LENGTH: u32 = 2048;
/// A texture is not resampled if its texel density would fall below this fraction of the original.
const MIN_DENSITY_RATIO: f64 = 0.7;
/// The maximum total area of the triangles' bounding boxes, as a multiple of the output image's area.
const MAX_OVERDRAW: f64 = 16.0;
/// The maximum absolute value of a UV coordinate. A larger `f32` is too imprecise to address a texel.
const MAX_UV: f64 = 4096.0;
/// Two triangles conflict on a texel if they write 8-bit channel values that differ by more than this.
const CONFLICT_THRESHOLD: u8 = 16;
/// The maximum fraction of covered texels that may receive conflicting colors. Some conflicts are expected on
/// shared edges.
const MAX_CONFLICT_FRACTION: f64 = 0.002;
/// The maximum fraction of the source UV area that may belong to triangles that cover no output texel.
const MAX_LOST_AREA_FRACTION: f64 = 0.02;

/// A triangle's coordinates in the texture's own UV set (`source`) and in UV set 0 (`target`).
struct UvTriangle {
    source: [DVec2; 3],
    target: [DVec2; 3],
}

/// The parameters for resampling one texture of a material into UV set 0.
pub(super) struct Resampling {
    pub slot: TextureSlot,
    /// The number of texels that are decoded, rasterized and written. It estimates the processing cost.
    pub texel_count: u64,
    source_uv_set: usize,
    side_length: u32,
}

impl Resampling {
    /// Chooses an output size that preserves the texel density of the texture in `slot` of `material`.
    /// Returns `None` if there is no such texture, UV set 0 has no area, or a size, UV or overdraw limit is
    /// exceeded.
    pub fn from_texture_slot(
        primitives: &[&mut Primitive],
        material: &PbrMaterial,
        slot: TextureSlot,
    ) -> Option<Self> {
        let (texture, source_uv_set) = (material.get_texture(slot)?, material.get_uv_set(slot));
        let source_texel_count = UVec2::from(texture.image.size).as_dvec2().element_product();
        let triangles: Vec<_> = list_uv_triangles(primitives, source_uv_set).collect();
        let source_area: f64 = triangles.iter().map(|triangle| compute_triangle_area(triangle.source)).sum();
        let target_area: f64 = triangles.iter().map(|triangle| compute_triangle_area(triangle.target)).sum();
        let ideal_side_length = (source_texel_count * source_area / target_area).sqrt();
        let mut corners =
            triangles.iter().flat_map(|triangle| triangle.source.iter().chain(&triangle.target));
        if target_area == 0.0
            || ideal_side_length * MIN_DENSITY_RATIO > f64::from(MAX_SIDE_LENGTH)
            || corners.any(|uv| uv.abs().max_element() > MAX_UV)
        {
            return None;
        }

        let side_length =
            (ideal_side_length.round() as u32).next_power_of_two().clamp(MIN_SIDE_LENGTH, MAX_SIDE_LENGTH);
        let count_texels = |triangle: &UvTriangle| {
            let (min, max) = find_texel_bounds(triangle.target.map(|uv| uv * f64::from(side_length)));
            (max - min).as_dvec2().element_product()
        };
        let (rasterized_count, written_count): (f64, _) =
            (triangles.iter().map(count_texels).sum(), f64::from(side_length * side_length));
        let texel_count = (source_texel_count + rasterized_count + written_count) as u64;
        (rasterized_count <= MAX_OVERDRAW * written_count).then_some(Self {
            slot,
            texel_count,
            source_uv_set,
            side_length,
        })
    }

    /// Resamples `source` into an image that looks the same when sampled with UV set 0 and
    /// `target_wrap_modes`. Returns `None` if too many triangles overlap or are degenerate in UV set 0.
    pub fn rasterize(
        &self,
        primitives: &[&mut Primitive],
        source: &RgbImage,
        sampler: Sampler,
        target_wrap_modes: [WrapMode; 2],
    ) -> Option<RgbImage> {
        let side_length = self.side_length;
        let mut texels: Vec<Option<[u8; 3]>> = vec![None; (side_length * side_length) as usize];
        let (mut conflict_count, mut lost_area, mut total_area) = (0, 0.0, 0.0);
        for triangle in list_uv_triangles(primitives, self.source_uv_set) {
            let (corners, mut is_covered) = (triangle.target.map(|uv| uv * f64::from(side_length)), false);
            for (texel, weights) in list_covered_texels(corners) {
                let uv = (0..3).map(|corner| triangle.source[corner] * weights[corner]).sum();
                let color = sample_image(source, sampler, uv);
                let wrapped = wrap_texel(texel, UVec2::splat(side_length), target_wrap_modes);
                let previous = *texels[(wrapped.y * side_length + wrapped.x) as usize].get_or_insert(color);
                let is_conflict = |(a, b): (u8, u8)| a.abs_diff(b) > CONFLICT_THRESHOLD;
                conflict_count += u32::from(previous.into_iter().zip(color).any(is_conflict));
                is_covered = true;
            }
            total_area += compute_triangle_area(triangle.source);
            lost_area += if is_covered { 0.0 } else { compute_triangle_area(triangle.source) };
        }

        let covered_count = texels.iter().flatten().count() as f64;
        if f64::from(conflict_count) > MAX_CONFLICT_FRACTION * covered_count
            || lost_area > MAX_LOST_AREA_FRACTION * total_area
        {
            return None;
        }
        dilate_texels(&mut texels, side_length as usize);
        RgbImage::from_raw(side_length, side_length, texels.into_iter().flatten().flatten().collect())
    }
}

fn list_uv_triangles(
    primitives: &[&mut Primitive],
    source_uv_set: usize,
) -> impl Iterator<Item = UvTriangle> {
    primitives.iter().flat_map(move |primitive| {
        primitive.indices.triangles().map(move |corners| UvTriangle {
            source: corners.map(|index| primitive.get_uv(source_uv_set, index as usize).as_dvec2()),
            target: corners.map(|index| primitive.vertices[index as usize].uv.as_dvec2()),
        })
    })
}

fn compute_triangle_area([a, b, c]: [DVec2; 3]) -> f64 {
    (b - a).perp_dot(c - a).abs() / 2.0
}

/// Returns the inclusive minimum and the exclusive maximum of the texels that a triangle can cover.
fn find_texel_bounds([a, b, c]: [DVec2; 3]) -> (I64Vec2, I64Vec2) {
    let min = a.min(b).min(c).floor().as_i64vec2();
    (min, a.max(b).max(c).ceil().as_i64vec2().max(min + 1))
}

/// Returns each texel whose center is inside the triangle `corners`, with the center's barycentric
/// coordinates.
fn list_covered_texels(corners @ [a, b, c]: [DVec2; 3]) -> impl Iterator<Item = (I64Vec2, [f64; 3])> {
    let ((min, max), determinant) = (find_texel_bounds(corners), (b - a).perp_dot(c - a));
    let texels = (min.y..max.y).flat_map(move |y| (min.x..max.x).map(move |x| I64Vec2::new(x, y)));
    texels.filter_map(move |texel| {
        let [a, b, c] = corners.map(|corner| corner - (texel.as_dvec2() + 0.5));
        let weights = [b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)].map(|area| area / determinant);
        weights.iter().all(|weight| (0.0..=1.0).contains(weight)).then_some((texel, weights))
    })
}

fn wrap_texel(texel: I64Vec2, size: UVec2, wrap_modes: [WrapMode; 2]) -> UVec2 {
    UVec2::from([0, 1].map(|axis| {
        let (index, length) = (texel[axis], i64::from(size[axis]));
        let wrapped = match wrap_modes[axis] {
            WrapMode::Repeat => index.rem_euclid(length),
            WrapMode::MirroredRepeat => index.rem_euclid(2 * length).min((-1 - index).rem_euclid(2 * length)),
            WrapMode::ClampToEdge => index.clamp(0, length - 1),
        };
        wrapped as u32
    }))
}

fn sample_image(image: &RgbImage, sampler: Sampler, uv: DVec2) -> [u8; 3] {
    let size = UVec2::from(image.dimensions());
    let get_texel = |texel: I64Vec2| image[wrap_texel(texel, size, sampler.wrap_modes).into()].0;
    let position = uv * size.as_dvec2();
    if sampler.is_pixelated {
        return get_texel(position.floor().as_i64vec2());
    }
    let (corner, fraction) = ((position - 0.5).floor().as_i64vec2(), (position - 0.5).fract_gl().as_vec2());
    let [top, bottom] = [0, 1].map(|y| {
        let [left, right] = [0, 1].map(|x| Vec3::from(get_texel(corner + I64Vec2::new(x, y)).map(f32::from)));
        left.lerp(right, fraction.x)
    });
    top.lerp(bottom, fraction.y).to_array().map(|channel| channel.round() as u8)
}

/// Fills each empty texel from the nearest covered texel by BFS, so that filtering shows no seam.
fn dilate_texels(texels: &mut [Option<[u8; 3]>], side_length: usize) {
    let mut queue: VecDeque<_> = (0..texels.len()).filter(|&index| texels[index].is_some()).collect();
    while let Some(index) = queue.pop_front() {
        let (x, y) = (index % side_length, index / side_length);
        let neighbors = [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)];
        for neighbor in neighbors
            .into_iter()
            .filter(|&(x, y)| x < side_length && y < side_length)
            .map(|(x, y)| y * side_length + x)
        {
            if texels[neighbor].is_none() {
                texels[neighbor] = texels[index];
                queue.push_back(neighbor);
            }
        }
    }
}
