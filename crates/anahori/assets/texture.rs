//! Converts image files to textures that every engine can import.

use std::io::Cursor;
use std::path::Path;

use anahori_mesh::math::srgb;
use anahori_mesh::scene::Image;
use image::codecs::jpeg::JpegEncoder;
use image::metadata::Orientation;
use image::{DynamicImage, ImageFormat, ImageReader, ImageResult};
use img_parts::jpeg::{Jpeg, markers};

use super::decode::{DecodedImage, decode_image, decode_oriented_image, downscale_to_fit};
use crate::error::Error;
use crate::paths::{get_extension, get_file_name};

/// The maximum width and height in pixels, which every GPU supports. Larger textures are downscaled.
const MAX_TEXTURE_SIDE: u32 = 4096;
const JPEG_QUALITY: u8 = 92;

/// Converts the image file in `bytes` to an 8-bit RGB texture named after `path`, with its Exif orientation
/// applied and its metadata removed.
///
/// A JPEG is re-encoded only if necessary, so importing the result again is lossless.
pub(crate) fn import_surface_texture(bytes: Vec<u8>, path: &Path) -> Result<Image, Error> {
    let decoded = decode_oriented_image(&bytes, path)?;
    let opaque = DecodedImage { image: decoded.image.into_rgb8().into(), ..decoded };
    prepare_texture(&path.to_string_lossy(), bytes, opaque).map_err(|error| Error::invalid_file(path, error))
}

/// Converts a model's image file to an 8-bit texture with no metadata. Alpha is kept, and the Exif
/// orientation is ignored, as glTF specifies.
pub(super) fn import_model_texture(bytes: Vec<u8>) -> Result<Image, String> {
    let DecodedImage { image, format, .. } = decode_image(&bytes)?;
    let image = if image.has_alpha() { image.into_rgba8().into() } else { image.into_rgb8().into() };
    prepare_texture("", bytes, DecodedImage { image, format, orientation: Orientation::NoTransforms })
        .map_err(|error| error.to_string())
}

/// Encodes `decoded`, downscaled to at most [`MAX_TEXTURE_SIDE`] pixels per side. If `original_bytes` is a
/// JPEG that needs no rotation or downscaling, it is reused without its metadata where possible.
fn prepare_texture(name: &str, original_bytes: Vec<u8>, decoded: DecodedImage) -> ImageResult<Image> {
    let DecodedImage { image, format, orientation } = decoded;
    let can_reuse_bytes = format == ImageFormat::Jpeg
        && orientation == Orientation::NoTransforms
        && image.width().max(image.height()) <= MAX_TEXTURE_SIDE;
    let image = downscale_to_fit(image, MAX_TEXTURE_SIDE);
    let bytes = match can_reuse_bytes.then(|| strip_jpeg_metadata(original_bytes)).flatten() {
        Some(bytes) => bytes,
        None => encode_image(&image, format)?,
    };
    Ok(create_image(name, bytes, (image.width(), image.height())))
}

/// Returns the JPEG in `bytes` without metadata, or `None` for a variant that some engines cannot read,
/// such as CMYK.
fn strip_jpeg_metadata(bytes: Vec<u8>) -> Option<Vec<u8>> {
    /// The length in bytes of a JFIF segment that has no thumbnail.
    const MINIMAL_JFIF_LENGTH: usize = 14;
    /// The length in bytes of an Adobe segment that contains only the color transform.
    const MINIMAL_ADOBE_LENGTH: usize = 12;

    let mut jpeg = Jpeg::from_bytes(bytes.into()).ok()?;
    let frame_header =
        [markers::SOF0, markers::SOF2].into_iter().find_map(|marker| jpeg.segment_by_marker(marker))?;
    let channel_count = *frame_header.contents().get(5)?;
    if !matches!(channel_count, 1 | 3) {
        return None;
    }
    jpeg.segments_mut().retain(|segment| match segment.marker() {
        markers::APP0 => segment.contents().len() == MINIMAL_JFIF_LENGTH,
        markers::APP14 => segment.contents().len() == MINIMAL_ADOBE_LENGTH,
        markers::APP1..=markers::APP15 | markers::COM => false,
        _ => true,
    });

    // Phone cameras append videos and further images after the end-of-image marker.
    let scan_length = jpeg.segments().last()?.len_with_entropy();
    let mut bytes = jpeg.encoder().bytes().to_vec();
    let scan_offset = bytes.len().checked_sub(scan_length)?;
    let end_offset = bytes[scan_offset..].windows(2).position(|pair| pair == [markers::P, markers::EOI])?;
    bytes.truncate(scan_offset + end_offset + 2);
    Some(bytes)
}

/// Encodes `image` as JPEG if `format` is JPEG, and otherwise as PNG.
fn encode_image(image: &DynamicImage, format: ImageFormat) -> ImageResult<Vec<u8>> {
    let mut bytes = Vec::new();
    match format {
        ImageFormat::Jpeg => {
            image.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY))?
        }
        _ => image.write_to(&mut Cursor::new(&mut bytes), ImageFormat::Png)?,
    }
    Ok(bytes)
}

/// Multiplies `image` by `tint` in linear RGB, as a shader would, and encodes it in the same file format.
pub(crate) fn apply_tint(image: &Image, tint: [f32; 3]) -> ImageResult<Vec<u8>> {
    if tint == [1.0; 3] {
        return Ok(image.bytes.to_vec());
    }
    let lookup_tables = tint.map(|factor| {
        std::array::from_fn::<u8, 256, _>(|value| {
            (srgb::from_linear(srgb::to_linear(value as f64 / 255.0) * f64::from(factor)) * 255.0).round()
                as u8
        })
    });
    let mut pixels = image::load_from_memory(&image.bytes)?.into_rgb8();
    for pixel in pixels.pixels_mut() {
        pixel.0 = [0, 1, 2].map(|channel| lookup_tables[channel][usize::from(pixel.0[channel])]);
    }
    encode_image(&pixels.into(), if image.is_png() { ImageFormat::Png } else { ImageFormat::Jpeg })
}

/// Creates an `Image` called `name` from the `bytes` embedded in an exported `.glb`, without re-encoding
/// them. Only the header is decoded.
pub(crate) fn import_embedded_texture(name: &str, bytes: Vec<u8>) -> ImageResult<Image> {
    // Core glTF allows only JPEG and PNG. Any other format fails in the PNG decoder.
    let format = image::guess_format(&bytes).ok().filter(|&format| format == ImageFormat::Jpeg);
    let size = ImageReader::with_format(Cursor::new(&bytes), format.unwrap_or(ImageFormat::Png))
        .into_dimensions()?;
    Ok(create_image(name, bytes, size))
}

/// Creates an image named after the last component of `path`. The name gets an image extension if it has
/// none, because saving can use it as a file name.
fn create_image(path: &str, bytes: Vec<u8>, size: (u32, u32)) -> Image {
    let mut image = Image { name: get_file_name(path), bytes: bytes.into(), size: size.into() };
    if !matches!(get_extension(Path::new(&image.name)).as_str(), "png" | "jpg" | "jpeg") {
        image.name = format!("{}.{}", image.name, image.extension());
    }
    image
}
