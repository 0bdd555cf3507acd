//! Converts an image to the binary mask that defines a level's outline (`shape.image`).

use std::path::Path;

use anahori_core::Bitmap;
use image::{DynamicImage, GrayImage};

use super::decode::{decode_oriented_image, downscale_to_fit};
use crate::error::Error;

/// The minimum difference, out of 255, at which two luminance or alpha values count as distinct.
const MIN_CONTRAST: u8 = 24;

/// Returns a mask of the dark pixels of the image in `bytes`, or of the opaque pixels if the image is light
/// on a transparent background. `path` is for error messages.
pub(crate) fn decode_shape_mask(bytes: &[u8], path: &Path) -> Result<Bitmap, Error> {
    let mut image = decode_oriented_image(bytes, path)?.image;
    // Alpha is flattened first, because downscaling would blend in the color of transparent pixels.
    if image.has_alpha() {
        image = flatten_alpha(image).into();
    }
    let image = downscale_to_fit(image, Bitmap::MAX_SIDE as u32).into_luma8();

    let (min_luma, max_luma) =
        image.iter().fold((255, 0), |(min, max), &luma| (luma.min(min), luma.max(max)));
    if max_luma - min_luma < MIN_CONTRAST {
        return Err(Error::invalid_file(
            path,
            "the image has no contrast: a shape needs dark and light pixels",
        ));
    }
    let threshold = 255 - (255 - min_luma).midpoint(255 - max_luma);
    let is_dark = |x: usize, y: usize| image[(x as u32, y as u32)].0[0] < threshold;
    Ok(Bitmap::from_fn(image.width() as usize, image.height() as usize, is_dark).with_detected_background())
}

/// Composites `image` over white. If no opaque pixel would then contrast with the background, returns the
/// inverted alpha channel instead.
fn flatten_alpha(image: DynamicImage) -> GrayImage {
    let image = image.into_luma_alpha8();
    let iter_pixels = || image.pixels().map(|pixel| pixel.0);
    let compute_darkness = |[luma, alpha]: [u8; 2]| (u32::from(255 - luma) * u32::from(alpha) / 255) as u8;
    let background_darkness = iter_pixels().map(compute_darkness).min().unwrap_or(0);
    let max_alpha = iter_pixels().map(|[_, alpha]| alpha).max().unwrap_or(0);
    // Translucent pixels are excluded, because an antialiased edge or a shadow can be dark around a light shape.
    let mut opaque_pixels = iter_pixels().filter(|&[_, alpha]| max_alpha - alpha < MIN_CONTRAST);
    let has_contrast =
        opaque_pixels.any(|pixel| compute_darkness(pixel) - background_darkness >= MIN_CONTRAST);

    GrayImage::from_fn(image.width(), image.height(), |x, y| {
        let pixel @ [_, alpha] = image[(x, y)].0;
        [255 - if has_contrast { compute_darkness(pixel) } else { alpha }].into()
    })
}
