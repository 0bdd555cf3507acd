//! Writes a level as a PNG minimap.

use std::io::{self, Write};

use anahori_core::Level;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};

use super::atlas::StoreyAtlas;
use super::palette::MapColor;
use super::rasterizer::MapRasterizer;

/// The target length, in pixels, of the longer side of each storey's image.
const TARGET_SIDE_PIXELS: usize = 1024;
const MAX_PIXELS_PER_TILE: usize = 32;

/// Writes every storey of `level`, with at least one pixel per tile. The route is omitted, so that a game
/// can show the image to players.
pub(crate) fn write_png(level: &Level, writer: &mut impl Write) -> io::Result<()> {
    let max_tile_count = level.grid().column_count().max(level.grid().row_count());
    let pixels_per_tile = (TARGET_SIDE_PIXELS / max_tile_count).clamp(1, MAX_PIXELS_PER_TILE);
    let rasterizer = MapRasterizer::with_scale(&level.metrics, pixels_per_tile as f64);
    let StoreyAtlas { pixels, width, height, .. } =
        StoreyAtlas::from_level(level, &rasterizer, MapColor::to_shaded_rgba);
    PngEncoder::new(writer)
        .write_image(pixels.as_flattened(), width as u32, height as u32, ExtendedColorType::Rgba8)
        .map_err(io::Error::other)
}
