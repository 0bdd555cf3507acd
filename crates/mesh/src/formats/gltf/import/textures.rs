//! Reads a glTF file's textures: their images, their samplers and the UVs that they are sampled with.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine2, Vec2};
use gltf::json::extensions::texture::TextureTransform;
use gltf::json::texture::{Info, MagFilter, MinFilter, WrappingMode};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Index, Texture};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::accessors::Buffers;
use super::document::{format_corruption_error, get_item, parse_extension};
use super::extensions::{TEXTURE_TRANSFORM, WEBP};
use super::files::AssetFiles;
use super::limits::MAX_IMAGES;
use super::warnings::ImportWarnings;
use crate::scene::{Image, Sampler, WrapMode};

/// The `gltf` crate's value for an absent `source`.
const NO_SOURCE: usize = u32::MAX as usize;

/// A UV set of the file, and the texture transform to bake into it.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct UvSource {
    pub set: u32,
    pub transform: Affine2,
}

/// A material's reference to a texture.
#[derive(Clone, Copy)]
pub(super) struct TextureReference {
    pub texture: Index<Texture>,
    pub uv_source: UvSource,
}

impl TextureReference {
    pub fn from_info(info: &Info) -> Self {
        let transform = info.extensions.as_ref().and_then(|extensions| extensions.texture_transform.as_ref());
        Self::new(info.index, info.tex_coord, transform)
    }

    /// Parses a reference to a normal or occlusion texture, whose transform the `gltf` crate leaves unparsed
    /// in `extensions`.
    pub fn parse(
        texture: Index<Texture>,
        set: u32,
        extensions: Option<&Map<String, Value>>,
    ) -> Result<Self, String> {
        Ok(Self::new(texture, set, parse_extension(extensions, TEXTURE_TRANSFORM)?.as_ref()))
    }

    fn new(texture: Index<Texture>, set: u32, transform: Option<&TextureTransform>) -> Self {
        let uv_source = transform.map_or(UvSource { set, transform: Affine2::IDENTITY }, |transform| {
            // V points down, so glTF's counterclockwise rotation is a negative angle here.
            let (scale, offset) = (Vec2::from(transform.scale.0), Vec2::from(transform.offset.0));
            UvSource {
                set: transform.tex_coord.unwrap_or(set),
                transform: Affine2::from_scale_angle_translation(scale, -transform.rotation.0, offset),
            }
        });
        Self { texture, uv_source }
    }
}

pub(super) struct TextureReader<'a> {
    buffers: &'a Buffers<'a>,
    files: &'a dyn AssetFiles,
    images: HashMap<usize, Arc<Image>>,
    is_webp_required: bool,
    /// The number of optional images that could not be read.
    error_count: usize,
}

impl<'a> TextureReader<'a> {
    pub fn new(buffers: &'a Buffers<'a>, files: &'a dyn AssetFiles) -> Self {
        let is_webp_required = buffers.root().extensions_required.iter().any(|name| name == WEBP);
        Self { buffers, files, images: HashMap::new(), is_webp_required, error_count: 0 }
    }

    /// Returns the image and sampler of the texture at `index`, or `None` if it has no PNG, JPEG or WebP
    /// source. If an optional WebP source cannot be read, adds a warning and falls back to the texture's
    /// `source` property.
    pub fn read_texture(
        &mut self,
        index: Index<Texture>,
        warnings: &mut ImportWarnings,
    ) -> Result<Option<(Arc<Image>, Sampler)>, String> {
        #[derive(Deserialize)]
        struct WebpExtension {
            source: Index<gltf::json::Image>,
        }
        let root = self.buffers.root();
        let texture = get_item(root, index, "texture")?;
        let extensions = texture.extensions.as_ref().map(|extensions| &extensions.others);
        let read_webp = |reader: &mut Self| {
            let extension = parse_extension::<WebpExtension>(extensions, WEBP)?;
            extension.map(|webp| reader.read_image(webp.source)).transpose()
        };
        let mut image = if !extensions.is_some_and(|extensions| extensions.contains_key(WEBP)) {
            None
        } else if self.is_webp_required {
            read_webp(self)?
        } else {
            self.read_optional_image(&format!("the WebP image of texture {index}"), warnings, |reader, _| {
                read_webp(reader)
            })
        };
        if image.is_none() && texture.source.value() != NO_SOURCE {
            image = Some(self.read_image(texture.source)?);
        }
        let sampler = texture.sampler.and_then(|sampler| root.get(sampler)).map(convert_sampler);
        Ok(image.map(|image| (image, sampler.unwrap_or_default())))
    }

    /// Calls `read` to load an optional image. On failure, adds a warning that names `subject` and returns
    /// `None`. After [`MAX_IMAGES`] failures `read` is no longer called, which bounds the decoding time.
    pub fn read_optional_image<T>(
        &mut self,
        subject: &str,
        warnings: &mut ImportWarnings,
        read: impl FnOnce(&mut Self, &mut ImportWarnings) -> Result<Option<T>, String>,
    ) -> Option<T> {
        let result = if self.error_count < MAX_IMAGES {
            read(self, warnings)
        } else {
            Err(format!("{MAX_IMAGES} optional images could not be read"))
        };
        result.unwrap_or_else(|cause| {
            self.error_count += 1;
            warnings.add_message(format!("{subject} is ignored: {cause}").replace(char::is_control, " "));
            None
        })
    }

    fn read_image(&mut self, index: Index<gltf::json::Image>) -> Result<Arc<Image>, String> {
        if let Some(image) = self.images.get(&index.value()) {
            return Ok(image.clone());
        }
        if self.images.len() == MAX_IMAGES {
            return Err(format!("it has more images than the limit of {MAX_IMAGES}"));
        }
        let source = get_item(self.buffers.root(), index, "image")?;
        let bytes = match (source.buffer_view, &source.uri) {
            (Some(view), _) => self.buffers.get_view_bytes(view)?.to_vec(),
            (None, Some(uri)) => self.files.read_image(uri)?,
            (None, None) => {
                return Err(format_corruption_error(format_args!("image {index} has no bufferView or uri")));
            }
        };
        let image = prepare_image(self.files, bytes)?;
        self.images.insert(index.value(), image.clone());
        Ok(image)
    }
}

/// Converts the image `bytes` for export. The image is named after its CRC-32, so that models with identical
/// images share one copy.
pub(super) fn prepare_image(files: &dyn AssetFiles, bytes: Vec<u8>) -> Result<Arc<Image>, String> {
    let image = files.prepare_image(bytes)?;
    Ok(Arc::new(Image { name: format!("Picture_{:08x}", crc32fast::hash(&image.bytes)), ..image }))
}

fn convert_sampler(sampler: &gltf::json::texture::Sampler) -> Sampler {
    let is_pixelated = match sampler.mag_filter {
        Some(filter) => filter == Valid(MagFilter::Nearest),
        None => {
            matches!(sampler.min_filter, Some(Valid(MinFilter::Nearest | MinFilter::NearestMipmapNearest)))
        }
    };
    let wrap_modes = [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode {
        Valid(WrappingMode::ClampToEdge) => WrapMode::ClampToEdge,
        Valid(WrappingMode::MirroredRepeat) => WrapMode::MirroredRepeat,
        _ => WrapMode::Repeat,
    });
    Sampler { is_pixelated, wrap_modes }
}
