//! Recovers the preset and its assets from an exported `.glb`, without reading the level's geometry.

use std::cell::RefCell;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use anahori_mesh::formats::gltf::ExportedDocument;
use anahori_mesh::scene::{Asset, Image, TextureSlot};

use super::asset_context::{AssetContext, EmbeddedAssets};
use super::document::Preset;
use super::parse::parse_preset;
use crate::assets::model::EmbeddedModelFiles;
use crate::assets::texture::import_embedded_texture;
use crate::encoding::MAX_FILE_BYTES;
use crate::error::Error;
use crate::file_system;

/// The byte offset of the JSON data, after the 12-byte file header and the 8-byte chunk header.
const JSON_OFFSET_BYTES: u64 = 20;
const CHUNK_HEADER_BYTES: u64 = 8;
const MAX_JSON_BYTES: u64 = 4 * MAX_FILE_BYTES;

/// Reads the preset from the `.glb` in `reader`. `path` is for error messages.
pub(super) fn read_embedded_preset(reader: impl Read + Seek, path: &Path) -> Result<Preset, Error> {
    let glb = GlbReader::new(reader, path)?;
    let document =
        ExportedDocument::parse(&glb.json).map_err(|message| Error::invalid_file(path, message))?;
    let text = document.preset.as_deref().ok_or_else(|| {
        Error::invalid_file(path, "this .glb holds no preset: only files that Anahori exported can be opened")
    })?;
    let assets = GlbAssets { models: glb.read_models(&document), glb: &glb, document: &document };
    parse_preset(text, path, AssetContext::Embedded(&assets))
}

/// Returns whether `path` is a `.glb` that another program has saved. Exporting over it would lose any edits.
pub fn is_externally_modified(path: &Path) -> bool {
    let glb = file_system::open_file(path).and_then(|file| GlbReader::new(file, path));
    glb.is_ok_and(|glb| ExportedDocument::is_edited(&glb.json))
}

struct GlbAssets<'a, R> {
    glb: &'a GlbReader<'a, R>,
    document: &'a ExportedDocument,
    /// The name and asset of each embedded model, or an error message if reading them failed.
    models: Result<Vec<(String, Arc<Asset>)>, String>,
}

impl<R: Read + Seek> EmbeddedAssets for GlbAssets<'_, R> {
    /// Looks up the image by `image_name`, and then by `material_name`, because Blender renames images on
    /// export. Returns `None` if another program removed the image, as Blender does for unused materials.
    fn read_image(&self, material_name: &str, key: &str, image_name: &str) -> Result<Option<Image>, Error> {
        let Self { glb, document, .. } = self;
        let texture_slot = match key {
            "normal_map" => TextureSlot::Normal,
            "roughness_map" => TextureSlot::MetallicRoughness,
            _ => TextureSlot::BaseColor,
        };
        let image_index = document
            .find_image_by_name(image_name)
            .or_else(|| document.find_image_by_material(material_name, texture_slot))
            .or_else(|| document.find_image_by_name(image_name.rsplit_once('.')?.0));
        if image_index.is_none() && ExportedDocument::is_edited(&glb.json) {
            return Ok(None);
        }

        let create_error =
            || Error::InvalidInput(format!("the image {image_name:?} is missing or malformed"));
        let range = image_index.and_then(|index| document.get_image_range(index)).ok_or_else(create_error)?;
        let bytes = glb.read_binary_chunk(range.start, (range.end - range.start).min(MAX_FILE_BYTES))?;
        import_embedded_texture(image_name, bytes).map(Some).map_err(|_| create_error())
    }

    fn get_model(&self, name: &str) -> Result<Arc<Asset>, Error> {
        let models = self.models.as_ref().map_err(|message| Error::invalid_file(self.glb.path, message))?;
        let asset = models.iter().find(|(model_name, _)| model_name == name).map(|(_, asset)| asset.clone());
        asset.ok_or_else(|| {
            let message =
                format!("another program has saved this without the model {name:?}: choose it again");
            Error::invalid_file(self.glb.path, message)
        })
    }
}

/// Random access to the chunks of a `.glb`. `gltf::Glb` would load the whole file, which can be 4 GiB.
struct GlbReader<'a, R> {
    /// The path that error messages show.
    path: &'a Path,
    reader: RefCell<R>,
    /// The contents of the JSON chunk.
    json: Vec<u8>,
}

impl<'a, R: Read + Seek> GlbReader<'a, R> {
    /// Validates the headers and reads the JSON chunk.
    fn new(reader: R, path: &'a Path) -> Result<Self, Error> {
        let mut glb = Self { path, reader: RefCell::new(reader), json: Vec::new() };
        let headers = glb.read_byte_range(0, JSON_OFFSET_BYTES)?;
        let &[[b'g', b'l', b'T', b'F'], _, declared_length, json_length, [b'J', b'S', b'O', b'N']] =
            headers.as_chunks().0
        else {
            return Err(Error::invalid_file(path, "this is not a .glb file, or it is cut short"));
        };
        let declared_length = u64::from(u32::from_le_bytes(declared_length));
        let length =
            glb.reader.get_mut().seek(SeekFrom::End(0)).map_err(|cause| Error::from_read(path, cause))?;
        if length < declared_length {
            let message = format!("the file is cut short: it has {length} of its {declared_length} bytes");
            return Err(Error::invalid_file(path, message));
        }
        glb.json = glb.read_byte_range(
            JSON_OFFSET_BYTES,
            u64::from(u32::from_le_bytes(json_length)).min(MAX_JSON_BYTES),
        )?;
        Ok(glb)
    }

    /// Reads up to `byte_count` bytes from `offset` within the file.
    fn read_byte_range(&self, offset: u64, byte_count: u64) -> Result<Vec<u8>, Error> {
        let (reader, mut bytes) = (&mut *self.reader.borrow_mut(), Vec::new());
        reader
            .seek(SeekFrom::Start(offset))
            .and_then(|_| reader.take(byte_count).read_to_end(&mut bytes))
            .map_err(|cause| Error::from_read(self.path, cause))?;
        Ok(bytes)
    }

    /// Reads up to `byte_count` bytes from `offset` within the binary chunk.
    fn read_binary_chunk(&self, offset: u64, byte_count: u64) -> Result<Vec<u8>, Error> {
        let chunk_offset = JSON_OFFSET_BYTES + self.json.len() as u64 + CHUNK_HEADER_BYTES;
        self.read_byte_range(chunk_offset + offset.min(u32::MAX.into()), byte_count)
    }

    /// Reads the embedded models, which precede the level's geometry in the binary chunk.
    fn read_models(&self, document: &ExportedDocument) -> Result<Vec<(String, Arc<Asset>)>, String> {
        let bytes =
            self.read_binary_chunk(0, document.get_model_byte_count()).map_err(|error| error.to_string())?;
        let models = document.read_models(&bytes, &EmbeddedModelFiles)?;
        Ok(models.into_iter().map(|(name, asset)| (name, asset.into())).collect())
    }
}
