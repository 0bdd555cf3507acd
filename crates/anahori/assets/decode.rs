//! Decodes PNG, JPEG and WebP images within size limits.

use std::io::Cursor;
use std::path::Path;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits};

use crate::error::Error;

const MAX_PIXEL_COUNT: u64 = 64 << 20;

/// The pixels of an image file, with the metadata that re-encoding needs.
pub(crate) struct DecodedImage {
    pub image: DynamicImage,
    pub format: ImageFormat,
    /// The file's Exif orientation.
    pub orientation: Orientation,
}

/// Decodes `bytes` and applies their Exif orientation. `path` is for error messages.
pub(crate) fn decode_oriented_image(bytes: &[u8], path: &Path) -> Result<DecodedImage, Error> {
    let mut decoded = decode_image(bytes).map_err(|message| Error::invalid_file(path, message))?;
    decoded.image.apply_orientation(decoded.orientation);
    Ok(decoded)
}

/// Decodes `bytes` without applying their Exif orientation.
pub(super) fn decode_image(bytes: &[u8]) -> Result<DecodedImage, String> {
    let format = image::guess_format(bytes)
        .ok()
        .filter(|format| matches!(format, ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP));
    let format = format.ok_or("this is not a PNG, JPEG or WebP image")?;
    let format_error = |error| format!("the image is malformed: {error}");
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(Limits::default());
    let mut decoder = reader.into_decoder().map_err(format_error)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MAX_PIXEL_COUNT {
        return Err(format!(
            "{width}x{height} is over the limit of {} megapixels: scale it down",
            MAX_PIXEL_COUNT >> 20
        ));
    }
    let orientation = decoder.orientation().map_err(format_error)?;
    let image = DynamicImage::from_decoder(decoder).map_err(format_error)?;
    Ok(DecodedImage { image, format, orientation })
}

/// Downscales `image`, keeping its aspect ratio, if its width or height exceeds `max_side` pixels.
pub(super) fn downscale_to_fit(image: DynamicImage, max_side: u32) -> DynamicImage {
    if image.width().max(image.height()) > max_side { image.thumbnail(max_side, max_side) } else { image }
}
