//! Reads one primitive's attributes and triangles, from its accessors or from its Draco data.

use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index};

use super::accessors::Buffers;
use super::document::{format_corruption_error, get_item};
use super::draco::DracoMesh;

pub(super) struct PrimitiveReader<'a> {
    pub buffers: &'a Buffers<'a>,
    pub primitive: &'a Primitive,
    pub vertex_count: usize,
    draco: Option<DracoMesh>,
}

impl<'a> PrimitiveReader<'a> {
    /// Returns `None` if `primitive` has no positions.
    pub fn new(buffers: &'a Buffers<'a>, primitive: &'a Primitive) -> Result<Option<Self>, String> {
        let Some(&positions) = primitive.attributes.get(&Valid(Semantic::Positions)) else { return Ok(None) };
        let accessor_count = buffers.get_element_count(positions)?;
        let draco = DracoMesh::decode(buffers, primitive)?;
        let vertex_count = draco.as_ref().map_or(accessor_count, DracoMesh::get_vertex_count);
        Ok(Some(Self { buffers, primitive, vertex_count, draco }))
    }

    /// Returns the value of the attribute `semantic` for each vertex, or `None` if the primitive lacks that
    /// attribute.
    pub fn read_attribute<const N: usize>(
        &self,
        semantic: Semantic,
    ) -> Result<Option<Vec<[f32; N]>>, String> {
        let Some(&index) = self.primitive.attributes.get(&Valid(semantic.clone())) else { return Ok(None) };
        let is_normalized = get_item(self.buffers.root(), index, "accessor")?.normalized;
        if let Some(draco) = &self.draco
            && let Some(elements) = draco.read_attribute(&semantic, is_normalized)?
        {
            self.buffers.count_decoded_values(elements.len() * N)?;
            return Ok(Some(elements));
        }
        self.read_vertex_accessor(index).map(Some)
    }

    /// Reads the accessor at `index`. Returns an error if its element count differs from `vertex_count`.
    pub fn read_vertex_accessor<const N: usize>(
        &self,
        index: Index<Accessor>,
    ) -> Result<Vec<[f32; N]>, String> {
        let count = self.buffers.get_element_count(index)?;
        if count != self.vertex_count {
            return Err(format_corruption_error(format_args!(
                "accessor {index} has {count} elements, and its primitive {} vertices",
                self.vertex_count
            )));
        }
        self.buffers.read_accessor(index)
    }

    pub fn read_triangles(&self) -> Result<Vec<[u32; 3]>, String> {
        let indices = match (&self.draco, self.primitive.indices) {
            (Some(draco), _) => draco.list_indices(),
            (None, Some(indices)) => {
                self.buffers.read_accessor(indices)?.into_iter().map(|[index]| index as u32).collect()
            }
            (None, None) => (0..self.vertex_count as u32).collect(),
        };
        if let Some(index) = indices.iter().find(|&&index| index as usize >= self.vertex_count) {
            return Err(format_corruption_error(format_args!(
                "a triangle refers to vertex {index} of {}",
                self.vertex_count
            )));
        }
        let windows = indices.array_windows();
        // Draco decodes to a triangle list, regardless of the primitive's mode.
        Ok(match self.primitive.mode {
            Valid(Mode::TriangleStrip) if self.draco.is_none() => windows
                .enumerate()
                .map(|(number, &[a, b, c])| if number % 2 == 0 { [a, b, c] } else { [b, a, c] })
                .collect(),
            Valid(Mode::TriangleFan) if self.draco.is_none() => {
                windows.map(|&[_, b, c]| [indices[0], b, c]).collect()
            }
            _ => indices.as_chunks().0.to_vec(),
        })
    }
}
