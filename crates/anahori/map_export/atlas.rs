//! Packs the storeys of a level into one image, side by side with the lowest on the left.

use anahori_core::Level;

use super::palette::MapColor;
use super::rasterizer::MapRasterizer;

/// The gap between adjacent storeys, as a fraction of a storey's width.
pub(super) const GAP_FRACTION: f64 = 0.04;

/// An image of all storeys, with pixels of type `T`. All lengths are in pixels.
pub(super) struct StoreyAtlas<T> {
    /// The pixels in row-major order.
    pub pixels: Vec<T>,
    pub width: usize,
    pub height: usize,
    storey_width: usize,
    gap_width: usize,
}

impl<T: Copy> StoreyAtlas<T> {
    /// Creates an atlas with space for every storey of `level`, filled with `background`.
    pub fn new(level: &Level, rasterizer: &MapRasterizer, background: T) -> Self {
        let [storey_width, height] = rasterizer.size();
        let gap_width = (storey_width as f64 * GAP_FRACTION).ceil() as usize;
        let width = level.storeys.len() * (storey_width + gap_width) - gap_width;
        Self { pixels: vec![background; width * height], width, height, storey_width, gap_width }
    }

    /// Renders every storey of `level`. `to_pixel` converts a color and a floor depth, from 0 (highest) to 1
    /// (lowest), to a pixel.
    pub fn from_level(
        level: &Level,
        rasterizer: &MapRasterizer,
        to_pixel: impl Fn(MapColor, f32) -> T,
    ) -> Self {
        let mut atlas = Self::new(level, rasterizer, to_pixel(MapColor::Void, 0.0));
        for storey in 0..level.storeys.len() as u8 {
            atlas.blit_storey(storey, &rasterizer.render_storey(level, storey, &to_pixel));
        }
        atlas
    }

    /// Copies the row-major `storey_pixels` to the rectangle of the atlas that is reserved for `storey`.
    pub fn blit_storey(&mut self, storey: u8, storey_pixels: &[T]) {
        let left = usize::from(storey) * (self.storey_width + self.gap_width);
        for (row, source_row) in
            self.pixels.chunks_mut(self.width).zip(storey_pixels.chunks(self.storey_width))
        {
            row[left..][..source_row.len()].copy_from_slice(source_row);
        }
    }
}
