//! Generates the built-in textures into `textures/`: `cargo run -p anahori-mesh --example textures`.
//!
//! The textures tile, and are light and desaturated so that a material's color determines the hue. Each is
//! generated as colors and heights, and the heights are converted to its normal map.

mod canvas;
mod foliage;
mod ground;
mod masonry;
mod noise;
mod rock;
mod wood;

use std::fs;
use std::path::Path;

use image::codecs::jpeg::JpegEncoder;
use image::{GrayImage, ImageResult, RgbImage};

fn main() -> ImageResult<()> {
    let output_directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("textures");
    GrayImage::from_fn(512, 512, |x, y| [compute_grid_pixel(x, y)].into())
        .save(output_directory.join("grid.png"))?;
    for (name, texture) in [
        ("stone", masonry::generate_stone()),
        ("brick", masonry::generate_brick()),
        ("flagstone", masonry::generate_flagstone()),
        ("rock", rock::generate_rock()),
        ("wood", wood::generate_wood()),
        ("dirt", ground::generate_dirt()),
        ("gravel", ground::generate_gravel()),
        ("hedge", foliage::generate_hedge()),
        ("grass", foliage::generate_grass()),
    ] {
        fs::write(output_directory.join(format!("{name}.jpg")), encode_jpeg(&texture.to_color_map())?)?;
        fs::write(
            output_directory.join(format!("{name}-normal.jpg")),
            encode_jpeg(&texture.to_normal_map())?,
        )?;
    }
    Ok(())
}

/// Encodes `image` at the highest JPEG quality in 40..=88 that fits `max_bytes`, or at 40 if none does. The
/// limit keeps exports small, because they embed the textures.
fn encode_jpeg(image: &RgbImage) -> ImageResult<Vec<u8>> {
    let max_bytes = if image.width() > 512 { 320_000 } else { 115_000 };
    let mut bytes = Vec::new();
    for quality in (40..=88).rev().step_by(2) {
        bytes.clear();
        JpegEncoder::new_with_quality(&mut bytes, quality).encode_image(image)?;
        if bytes.len() <= max_bytes {
            break;
        }
    }
    Ok(bytes)
}

/// Returns the gray level at pixel (`x`, `y`) of the grid texture: four 1 m squares at the default scale,
/// with lines every 0.25 m.
fn compute_grid_pixel(x: u32, y: u32) -> u8 {
    let is_on_line = |period: u32, half_width: u32| {
        [x, y].iter().any(|coordinate| (coordinate + half_width) % period < 2 * half_width)
    };
    let background = if (x / 256 + y / 256).is_multiple_of(2) { 245 } else { 222 };
    if is_on_line(256, 3) {
        150
    } else if is_on_line(64, 1) {
        background - 22
    } else {
        background
    }
}
