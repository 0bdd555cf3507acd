//! Reads accessors, dense or sparse, with the `gltf` crate's iterator.
//!
//! That iterator panics on an invalid index, count, offset or stride, so those are checked first.

use std::borrow::Cow;
use std::cell::Cell;

use bytemuck::Pod;
use gltf::accessor::{DataType, Item, Iter};
use gltf::json::buffer::{MAX_BYTE_STRIDE, View};
use gltf::json::validation::{USize64, Validate};
use gltf::json::{Accessor, Index, Path, Root};

use super::document::{format_corruption_error, get_item};
use super::limits::{MAX_DECODED_VALUES, MAX_VERTICES, describe_triangle_limit};

/// A glTF document, and the contents of its buffers.
pub(super) struct Buffers<'a> {
    document: &'a gltf::Document,
    contents: &'a [Cow<'a, [u8]>],
    decoded_value_count: Cell<usize>,
}

impl<'a> Buffers<'a> {
    pub fn new(document: &'a gltf::Document, contents: &'a [Cow<'a, [u8]>]) -> Self {
        Self { document, contents, decoded_value_count: Cell::new(0) }
    }

    pub fn root(&self) -> &'a Root {
        self.document.as_json()
    }

    /// Adds `value_count` to the number of decoded values. Returns an error if the total exceeds
    /// [`MAX_DECODED_VALUES`].
    pub fn count_decoded_values(&self, value_count: usize) -> Result<(), String> {
        self.decoded_value_count.update(|count| count.saturating_add(value_count));
        if self.decoded_value_count.get() > MAX_DECODED_VALUES {
            return Err(format!(
                "it decodes to more values than the limit of {MAX_DECODED_VALUES}: simplify it"
            ));
        }
        Ok(())
    }

    pub fn get_view_bytes(&self, index: Index<View>) -> Result<&'a [u8], String> {
        let view = get_item(self.root(), index, "buffer view")?;
        get_item(self.root(), view.buffer, "buffer")?;
        let offset = view.byte_offset.map_or(0, |offset| offset.0);
        get_view_range(self.contents, index.value(), view.buffer.value(), offset, view.byte_length.0)
    }

    /// Returns the element count of the accessor at `index`, or an error if it exceeds [`MAX_VERTICES`].
    pub fn get_element_count(&self, index: Index<Accessor>) -> Result<usize, String> {
        let count = usize::try_from(get_item(self.root(), index, "accessor")?.count.0).ok();
        count.filter(|&count| count <= MAX_VERTICES).ok_or_else(describe_triangle_limit)
    }

    /// Returns the first `N` components of each element of the accessor at `index`. Missing components are 1.
    pub fn read_accessor<const N: usize>(&self, index: Index<Accessor>) -> Result<Vec<[f32; N]>, String> {
        let (count, json) = (self.get_element_count(index)?, get_item(self.root(), index, "accessor")?);
        if count == 0 || (json.buffer_view.is_none() && json.sparse.is_none()) {
            self.count_decoded_values(count * N)?;
            return Ok(vec![[0.0; N]; count]);
        }
        let accessor = self.validate_accessor(index)?;
        let width = accessor.dimensions().multiplicity();
        self.count_decoded_values(count * width.max(N))?;
        let components = match accessor.data_type() {
            DataType::I8 => self.read_components::<i8>(&accessor),
            DataType::U8 => self.read_components::<u8>(&accessor),
            DataType::I16 => self.read_components::<i16>(&accessor),
            DataType::U16 => self.read_components::<u16>(&accessor),
            DataType::U32 => self.read_components::<u32>(&accessor),
            DataType::F32 => self.read_components::<f32>(&accessor),
        };
        let normalized_type = accessor.normalized().then(|| accessor.data_type());
        components.and_then(|components| group_components(&components, width, normalized_type)).ok_or_else(
            || {
                format_corruption_error(format_args!(
                    "accessor {index} is cut short, or holds a value that is not finite"
                ))
            },
        )
    }

    /// Returns the `gltf::Accessor` at `index`, or an error if reading it with [`Iter`] would panic.
    fn validate_accessor(&self, index: Index<Accessor>) -> Result<gltf::Accessor<'a>, String> {
        let json = get_item(self.root(), index, "accessor")?;
        let describe_error = |property: &str| {
            format_corruption_error(format_args!("accessor {index} has an invalid {property}"))
        };
        let mut invalid_path = None;
        json.validate(self.root(), Path::new, &mut |path, _| invalid_path = Some(path()));
        if let Some(path) = invalid_path {
            return Err(describe_error(path.as_str()));
        }
        let accessor = self.document.accessors().nth(index.value()).ok_or_else(|| describe_error("index"))?;

        let check_view = |view: Index<View>, offset: USize64, element_size: usize| {
            if offset.0 > self.get_view_bytes(view)?.len() as u64 {
                return Err(describe_error("byteOffset"));
            }
            match get_item(self.root(), view, "buffer view")?.byte_stride.map_or(0, |stride| stride.0) {
                stride if stride == 0 || (element_size..=MAX_BYTE_STRIDE).contains(&stride) => Ok(()),
                _ => Err(describe_error("byteStride")),
            }
        };
        if let Some(view) = json.buffer_view {
            check_view(view, json.byte_offset.unwrap_or_default(), accessor.size())?;
        }
        if let Some((json_sparse, sparse)) = json.sparse.as_ref().zip(accessor.sparse()) {
            if !(1..=json.count.0).contains(&json_sparse.count.0) {
                return Err(describe_error("sparse.count"));
            }
            let (indices, values) = (&json_sparse.indices, &json_sparse.values);
            check_view(indices.buffer_view, indices.byte_offset, sparse.indices().index_type().size())?;
            check_view(values.buffer_view, values.byte_offset, accessor.size())?;
        }
        Ok(accessor)
    }

    /// Returns the components of all elements in one list.
    fn read_components<C: Item + Pod + Into<f64>>(&self, accessor: &gltf::Accessor) -> Option<Vec<f32>> {
        match accessor.dimensions().multiplicity() {
            1 => self.read_elements::<C, C>(accessor),
            2 => self.read_elements::<C, [C; 2]>(accessor),
            3 => self.read_elements::<C, [C; 3]>(accessor),
            4 => self.read_elements::<C, [C; 4]>(accessor),
            9 => self.read_elements::<C, [[C; 3]; 3]>(accessor),
            _ => self.read_elements::<C, [[C; 4]; 4]>(accessor),
        }
    }

    fn read_elements<C: Pod + Into<f64>, E: Item + Pod>(
        &self,
        accessor: &gltf::Accessor,
    ) -> Option<Vec<f32>> {
        let get_buffer = |buffer: gltf::Buffer| self.contents.get(buffer.index()).map(Cow::as_ref);
        let elements: Vec<E> = Iter::new(accessor.clone(), get_buffer)?.collect();
        Some(
            bytemuck::cast_slice::<E, C>(&elements)
                .iter()
                .map(|&component| component.into() as f32)
                .collect(),
        )
    }
}

/// Returns `length` bytes at `offset` of the buffer at `buffer_index`, or an error that names `view_index`.
pub(super) fn get_view_range<'a>(
    contents: &'a [Cow<[u8]>],
    view_index: usize,
    buffer_index: usize,
    offset: u64,
    length: u64,
) -> Result<&'a [u8], String> {
    let get_range = || {
        contents.get(buffer_index)?.get(usize::try_from(offset).ok()?..)?.get(..usize::try_from(length).ok()?)
    };
    get_range().ok_or_else(|| {
        format_corruption_error(format_args!("buffer view {view_index} lies outside buffer {buffer_index}"))
    })
}

/// Splits `components` into elements of `width` components, and keeps the first `N` of each. A missing
/// component, such as the alpha of an RGB color, is 1. If `normalized_type` is an 8-bit or 16-bit integer
/// type, values are scaled to 0 to 1, or -1 to 1 if it is signed.
///
/// Returns `None` if a component is not finite.
pub(super) fn group_components<const N: usize>(
    components: &[f32],
    width: usize,
    normalized_type: Option<DataType>,
) -> Option<Vec<[f32; N]>> {
    let maximum = match normalized_type {
        Some(DataType::I8) => Some(f32::from(i8::MAX)),
        Some(DataType::U8) => Some(f32::from(u8::MAX)),
        Some(DataType::I16) => Some(f32::from(i16::MAX)),
        Some(DataType::U16) => Some(f32::from(u16::MAX)),
        Some(DataType::U32 | DataType::F32) | None => None,
    };
    let normalize = |&value: &f32| maximum.map_or(value, |maximum| (value / maximum).max(-1.0));
    let to_element = |element: &[f32]| std::array::from_fn(|index| element.get(index).map_or(1.0, normalize));
    let is_finite = components.iter().all(|component| component.is_finite());
    is_finite.then(|| components.chunks_exact(width).map(to_element).collect())
}
