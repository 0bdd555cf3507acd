//! A square, tiling buffer of colors and heights, and its conversion to a color map and a normal map.

use glam::{IVec2, Vec2, Vec3};
use image::{Rgb, RgbImage};

/// One pixel of a surface.
#[derive(Clone, Copy)]
pub struct Texel {
    /// The sRGB color, in 0..=1. It may include ambient occlusion but no directional light, which the normal
    /// map provides.
    pub color: Vec3,
    /// The height toward the viewer, in meters.
    pub height: f32,
}

impl Texel {
    /// Interpolates linearly from `self` (`coverage` = 0) to `top` (`coverage` = 1).
    pub fn lerp(self, top: Self, coverage: f32) -> Self {
        Self {
            color: self.color.lerp(top.color, coverage),
            height: self.height + (top.height - self.height) * coverage,
        }
    }
}

/// Returns a gray of `brightness`, tinted orange for positive `warmth` and blue for negative. A `warmth` of 1
/// is a slight tint.
pub fn create_gray(brightness: f32, warmth: f32) -> Vec3 {
    brightness * (1.0 + warmth * Vec3::new(0.04, 0.0, -0.05))
}

/// A square array of texels whose coordinates wrap at the edges.
pub struct TextureBuffer {
    resolution: i32,
    /// The width of one texture repeat in meters, used to convert heights to slopes.
    size_meters: f32,
    texels: Vec<Texel>,
}

impl TextureBuffer {
    /// Evaluates `shade_texel` at each pixel's center, with UVs from (0, 0) at the top left to (1, 1) at the
    /// bottom right.
    pub fn from_fn(resolution: i32, size_meters: f32, shade_texel: impl Fn(Vec2) -> Texel) -> Self {
        let to_uv =
            |index| (IVec2::new(index % resolution, index / resolution).as_vec2() + 0.5) / resolution as f32;
        Self {
            resolution,
            size_meters,
            texels: (0..resolution * resolution).map(to_uv).map(shade_texel).collect(),
        }
    }

    /// Replaces each texel within `radius` pixels of `uv` on both axes with the result of `blend`, which
    /// receives the offset in pixels and the current texel.
    pub fn blend_region(&mut self, uv: Vec2, radius: f32, blend: impl Fn(Vec2, Texel) -> Texel) {
        let (center, radius) = ((uv * self.resolution as f32).as_ivec2(), radius.ceil() as i32);
        for y in -radius..=radius {
            for x in -radius..=radius {
                let offset = IVec2::new(x, y);
                let index = self.get_index(center + offset);
                self.texels[index] = blend(offset.as_vec2(), self.texels[index]);
            }
        }
    }

    /// Lightens ridges and darkens creases in proportion to `strength`, so that the relief is visible under
    /// flat lighting.
    pub fn with_cavity_shading(self, strength: f32) -> Self {
        const KERNEL_RADIUS: i32 = 3;
        let radius_meters = KERNEL_RADIUS as f32 * self.size_meters / self.resolution as f32;
        Self::from_fn(self.resolution, self.size_meters, |uv| {
            let pixel = (uv * self.resolution as f32).as_ivec2();
            let texel = self.texels[self.get_index(pixel)];
            let offsets = (-KERNEL_RADIUS..=KERNEL_RADIUS)
                .flat_map(|y| (-KERNEL_RADIUS..=KERNEL_RADIUS).map(move |x| IVec2::new(x, y)));
            let height_sum: f32 =
                offsets.map(|offset| self.texels[self.get_index(pixel + offset)].height).sum();
            let convexity =
                (texel.height - height_sum / (2 * KERNEL_RADIUS + 1).pow(2) as f32) / radius_meters;
            Texel { color: texel.color * (1.0 + (strength * convexity).clamp(-0.25, 0.12)), ..texel }
        })
    }

    /// Returns the height of the texel at `uv`, in meters.
    pub fn sample_height(&self, uv: Vec2) -> f32 {
        self.texels[self.get_index((uv * self.resolution as f32).as_ivec2())].height
    }

    pub fn to_color_map(&self) -> RgbImage {
        self.render_image(|pixel| self.texels[self.get_index(pixel)].color)
    }

    /// Returns a tangent-space normal map in glTF's convention: red points right, and green points up in the
    /// image.
    pub fn to_normal_map(&self) -> RgbImage {
        let get_height = |pixel| self.texels[self.get_index(pixel)].height;
        let pixel_size = self.size_meters / self.resolution as f32;
        self.render_image(|pixel| {
            // A Scharr filter averages three lines, which reduces aliasing on diagonal edges.
            let compute_slope = |step: IVec2| {
                let compute_difference = |center| get_height(center + step) - get_height(center - step);
                let sum = 10.0 * compute_difference(pixel)
                    + 3.0
                        * (compute_difference(pixel + step.perp()) + compute_difference(pixel - step.perp()));
                sum / (16.0 * 2.0 * pixel_size)
            };
            let (right, up) = (IVec2::X, IVec2::NEG_Y);
            0.5 + 0.5 * Vec3::new(-compute_slope(right), -compute_slope(up), 1.0).normalize()
        })
    }

    fn get_index(&self, pixel: IVec2) -> usize {
        (pixel.y.rem_euclid(self.resolution) * self.resolution + pixel.x.rem_euclid(self.resolution)) as usize
    }

    fn render_image(&self, get_color: impl Fn(IVec2) -> Vec3) -> RgbImage {
        RgbImage::from_fn(self.resolution as u32, self.resolution as u32, |x, y| {
            Rgb(get_color(IVec2::new(x as i32, y as i32))
                .to_array()
                .map(|channel| (channel * 255.0).round() as u8))
        })
    }
}
