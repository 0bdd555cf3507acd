//! Decompresses the buffer views of `EXT_meshopt_compression` and `KHR_meshopt_compression`.

use std::borrow::Cow;

use bytemuck::cast_slice_mut;
use gltf::json::{Buffer, Root};
use meshopt_rs::index::buffer::decode_index_buffer;
use meshopt_rs::index::sequence::decode_index_sequence;
use meshopt_rs::vertex::buffer::decode_vertex_buffer;
use meshopt_rs::vertex::{DecodeError, filter};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::accessors::get_view_range;
use super::document::{catch_decoder_panic, format_corruption_error, parse_extension};
use super::extensions::MESHOPT;
use super::limits::MAX_DECOMPRESSED_BYTES;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CompressedView {
    buffer: usize,
    #[serde(default)]
    byte_offset: u64,
    byte_length: u64,
    byte_stride: usize,
    count: usize,
    mode: Mode,
    filter: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

/// Returns whether `buffer` is a meshopt fallback buffer, which only loaders without meshopt support read.
pub(super) fn is_fallback_buffer(buffer: &Buffer) -> bool {
    let extensions = buffer.extensions.iter().flat_map(|extensions| &extensions.others);
    extensions
        .filter(|(name, _)| MESHOPT.contains(&name.as_str()))
        .any(|(_, value)| value["fallback"] == true)
}

/// Decompresses each compressed view of `root` into a new buffer in `contents`, and points the view at it.
pub(super) fn decompress_views(root: &mut Root, contents: &mut Vec<Cow<[u8]>>) -> Result<(), String> {
    let mut compressed_views = Vec::new();
    for (index, view) in root.buffer_views.iter().enumerate() {
        let compressed =
            parse_compressed_view(view.extensions.as_ref().map(|extensions| &extensions.others))?;
        compressed_views.extend(compressed.map(|compressed| (index, compressed)));
    }
    let sizes = compressed_views.iter().map(|(_, view)| view.count.saturating_mul(view.byte_stride));
    if sizes.fold(0, usize::saturating_add) > MAX_DECOMPRESSED_BYTES {
        return Err(format!(
            "its meshopt data decompresses to over the limit of {} MiB: simplify it",
            MAX_DECOMPRESSED_BYTES >> 20
        ));
    }

    for (index, view) in compressed_views {
        let source = get_view_range(contents, index, view.buffer, view.byte_offset, view.byte_length)?;
        let bytes = catch_decoder_panic("meshopt", || match view.mode {
            Mode::Attributes => decode_attributes(&view, source),
            Mode::Triangles | Mode::Indices => decode_indices(&view, source),
        })?;
        let byte_length = bytes.len().into();
        let buffer = root.push(Buffer { byte_length, name: None, uri: None, extensions: None, extras: None });
        contents.push(bytes.into());
        let view = &mut root.buffer_views[index];
        (view.buffer, view.byte_offset, view.byte_length) = (buffer, None, byte_length);
    }
    Ok(())
}

fn parse_compressed_view(extensions: Option<&Map<String, Value>>) -> Result<Option<CompressedView>, String> {
    MESHOPT.iter().find_map(|name| parse_extension(extensions, name).transpose()).transpose()
}

fn describe_invalid_layout(view: &CompressedView) -> String {
    format_corruption_error(format_args!(
        "a meshopt buffer view has an invalid byteStride ({}) or count ({})",
        view.byte_stride, view.count
    ))
}

fn describe_decode_error(error: impl std::fmt::Debug) -> String {
    format_corruption_error(format_args!("its meshopt data cannot be decoded ({error:?})"))
}

fn decode_indices(view: &CompressedView, source: &[u8]) -> Result<Vec<u8>, String> {
    let is_triangle_list = view.mode == Mode::Triangles;
    if !matches!(view.byte_stride, 2 | 4) || (is_triangle_list && !view.count.is_multiple_of(3)) {
        return Err(describe_invalid_layout(view));
    }
    let mut indices = vec![0_u32; view.count];
    let decode = if is_triangle_list { decode_index_buffer } else { decode_index_sequence };
    decode(&mut indices, source).map_err(describe_decode_error)?;
    Ok(indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(view.byte_stride)).collect())
}

type VertexDecoder = fn(&mut [u32], &[u8]) -> Result<(), DecodeError>;

macro_rules! vertex_decoders {
    ($($word_count:literal)+) => {
        [$(|words, source| decode_vertex_buffer::<[u32; $word_count]>(words.as_chunks_mut().0, source)),+]
    };
}

/// One decoder for each stride from 4 to 256 bytes, because `meshopt_rs` derives the stride from a type
/// parameter.
const VERTEX_DECODERS: [VertexDecoder; 64] = vertex_decoders!(
    1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
    33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
);

fn decode_attributes(view: &CompressedView, source: &[u8]) -> Result<Vec<u8>, String> {
    let word_count = view.byte_stride / 4;
    if !view.byte_stride.is_multiple_of(4) || !(1..=VERTEX_DECODERS.len()).contains(&word_count) {
        return Err(describe_invalid_layout(view));
    }
    let mut words = vec![0; view.count * word_count];
    VERTEX_DECODERS[word_count - 1](&mut words, source).map_err(describe_decode_error)?;
    match (view.filter.as_deref().unwrap_or("NONE"), view.byte_stride) {
        ("NONE", _) => {}
        ("OCTAHEDRAL", 4) => filter::decode_filter_oct_8(cast_slice_mut(&mut words).iter_mut()),
        ("OCTAHEDRAL", 8) => filter::decode_filter_oct_16(cast_slice_mut(&mut words).iter_mut()),
        ("QUATERNION", 8) => filter::decode_filter_quat(cast_slice_mut(&mut words).iter_mut()),
        ("EXPONENTIAL", _) => filter::decode_filter_exp(words.iter_mut()),
        (name, stride) => {
            return Err(format!(
                "the meshopt filter {name:.32} is unsupported with a byteStride of {stride}: \
                 export it again without filters"
            ));
        }
    }
    Ok(bytemuck::cast_slice(&words).to_vec())
}
