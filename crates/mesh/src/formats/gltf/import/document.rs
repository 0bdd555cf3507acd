//! Parses a glTF file's container and JSON with the `gltf` crate.
//!
//! The crate's validation rejects some files that game engines load, such as those with Draco accessors. Its
//! wrapper types also panic on an invalid index. The importer therefore reads the crate's JSON types through
//! [`get_item`], and validates only the data that it uses.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use gltf::json::root::Get;
use gltf::json::{Index, Root};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::limits::{MAX_JSON_OBJECTS, MAX_JSON_VALUES};

const GLB_HEADER_BYTES: u32 = 12;

pub(super) fn format_corruption_error(cause: impl Display) -> String {
    format!("the file is damaged: {cause}")
}

/// Returns the item at `index` in `root`, or an error if it does not exist. `noun` is the item's type in the
/// error message.
pub(super) fn get_item<'a, T>(root: &'a Root, index: Index<T>, noun: &str) -> Result<&'a T, String>
where
    Root: Get<T>,
{
    root.get(index).ok_or_else(|| format_corruption_error(format_args!("{noun} {index} does not exist")))
}

/// Parses the extension `name` from the untyped JSON map `extensions`. Returns `None` if it is absent.
pub(super) fn parse_extension<'a, T: Deserialize<'a>>(
    extensions: Option<&'a Map<String, Value>>,
    name: &str,
) -> Result<Option<T>, String> {
    let extension = extensions.and_then(|extensions| extensions.get(name));
    extension
        .map(T::deserialize)
        .transpose()
        .map_err(|error| format_corruption_error(format_args!("{name}: {error}")))
}

/// Calls `decode`, and converts a panic to an error that names the compression `format`. Third-party decoders
/// can panic on malformed data.
pub(super) fn catch_decoder_panic<T>(
    format: &str,
    decode: impl FnOnce() -> Result<T, String>,
) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(decode))
        .unwrap_or_else(|_| Err(format_corruption_error(format_args!("the {format} decoder panicked"))))
}

/// The chunks of a `.glb`, or the text of a `.gltf`.
pub(super) struct Chunks<'a> {
    pub json: Cow<'a, [u8]>,
    pub binary: Cow<'a, [u8]>,
}

impl<'a> Chunks<'a> {
    pub fn split(file: &'a [u8]) -> Result<Self, String> {
        let chunks = if file.starts_with(b"glTF") { Self::split_glb(file)? } else { Self::from_text(file)? };
        let count_bytes = |symbols: &[u8]| chunks.json.iter().filter(|byte| symbols.contains(byte)).count();
        if count_bytes(b"{") > MAX_JSON_OBJECTS || count_bytes(b",[") > MAX_JSON_VALUES {
            return Err(format!(
                "its JSON is over the limit of {MAX_JSON_OBJECTS} objects or {MAX_JSON_VALUES} values: \
                 export it without animations and unused nodes"
            ));
        }
        Ok(chunks)
    }

    fn from_text(file: &'a [u8]) -> Result<Self, String> {
        let text = file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(file);
        if !text.trim_ascii_start().starts_with(b"{") {
            return Err("this is not a .glb or .gltf model".into());
        }
        Ok(Self { json: text.into(), binary: Cow::default() })
    }

    fn split_glb(file: &'a [u8]) -> Result<Self, String> {
        // `Glb::from_slice` subtracts the header's size from the declared length unchecked.
        let declared_length = file.as_chunks().0.get(2).map_or(0, |&word| u32::from_le_bytes(word));
        if declared_length < GLB_HEADER_BYTES || declared_length as usize > file.len() {
            let file_length = file.len();
            return Err(format_corruption_error(format_args!(
                "it is cut short: its header declares {declared_length} bytes, and it has {file_length}"
            )));
        }
        match gltf::Glb::from_slice(file) {
            Ok(glb) => Ok(Self { json: glb.json, binary: glb.bin.unwrap_or_default() }),
            Err(gltf::Error::Binary(gltf::binary::Error::Version(version))) => {
                Err(format!("this is glTF {version}, not glTF 2.0: export it again"))
            }
            Err(error) => Err(format_corruption_error(error)),
        }
    }
}

/// The top-level properties of a glTF file, each as unparsed JSON.
pub(super) struct Properties<'a>(BTreeMap<String, &'a RawValue>);

impl<'a> Properties<'a> {
    pub fn parse(json: &'a [u8]) -> Result<Self, String> {
        serde_json::from_slice(json).map(Self).map_err(format_corruption_error)
    }

    /// Parses the property `key`, which has its default value if it is absent.
    pub fn parse_property<T: Deserialize<'a> + Default>(&self, key: &str) -> Result<T, String> {
        let parsed = self.0.get(key).map(|&json| serde_json::from_str(json.get())).transpose();
        parsed
            .map(Option::unwrap_or_default)
            .map_err(|error| format_corruption_error(format_args!("{key}: {error}")))
    }

    /// Parses the properties that meshes and materials need. Invalid data elsewhere, such as in an animation, is ignored.
    pub fn parse_resources(&self) -> Result<Root, String> {
        Ok(Root {
            accessors: self.parse_property("accessors")?,
            buffers: self.parse_property("buffers")?,
            meshes: self.parse_property("meshes")?,
            ..self.parse_material_resources()?
        })
    }

    /// Parses only the materials and the properties that locate their images.
    pub fn parse_material_resources(&self) -> Result<Root, String> {
        Ok(Root {
            buffer_views: self.parse_property("bufferViews")?,
            images: self.parse_property("images")?,
            materials: self.parse_property("materials")?,
            samplers: self.parse_property("samplers")?,
            textures: self.parse_property("textures")?,
            ..Root::default()
        })
    }
}
