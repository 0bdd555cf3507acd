//! Stores the wall outlines of a storey, indexed by chunk.

use std::ops::Range;

use anahori_core::Cancelled;
use rayon::prelude::*;

use super::boundaries::BoundaryChains;
use super::column::{Outline, WallColumn};
use super::shape::OrganicShape;
use crate::builder::{Chunk, ChunkGrid};

pub(super) struct Outlines {
    outlines: Vec<Outline>,
    /// For each chunk, the index and column range of each outline span in the chunk.
    spans_by_chunk: Vec<Vec<(usize, Range<usize>)>>,
}

/// A contiguous part of an outline within one chunk.
pub(super) struct OutlineSpan<'a> {
    pub outline: &'a Outline,
    pub column_range: Range<usize>,
}

impl<'a> OutlineSpan<'a> {
    pub fn columns(&self) -> &'a [WallColumn] {
        &self.outline.columns[self.column_range.clone()]
    }
}

impl Outlines {
    pub fn new(shape: &OrganicShape) -> Result<Self, Cancelled> {
        let BoundaryChains { chains, corners } =
            BoundaryChains::trace(&shape.context.grid, shape.context.progress)?;
        let results = chains
            .par_iter()
            .map(|chain| shape.build_outline(chain.boundary, &corners[chain.corners.clone()]));
        let mut outlines = results.collect::<Result<Vec<_>, _>>()?;
        outlines.extend(shape.iter_hole_outlines().map(|(boundary, columns)| Outline {
            boundary,
            columns,
            vertex_distances: Vec::new(),
        }));
        Ok(Self { spans_by_chunk: split_at_chunk_borders(&outlines, &shape.context.chunks), outlines })
    }

    pub fn iter(&self) -> impl Iterator<Item = &Outline> {
        self.outlines.iter()
    }

    pub fn list_spans_in_chunk(&self, chunk: &Chunk) -> Vec<OutlineSpan<'_>> {
        let spans = self.spans_by_chunk[chunk.index].iter().cloned();
        spans
            .map(|(outline_index, column_range)| OutlineSpan {
                outline: &self.outlines[outline_index],
                column_range,
            })
            .collect()
    }
}

/// Splits `outlines` into column ranges and groups them by chunk. Requires a column at every crossing of a
/// chunk border.
fn split_at_chunk_borders(outlines: &[Outline], chunks: &ChunkGrid) -> Vec<Vec<(usize, Range<usize>)>> {
    let mut spans_by_chunk = vec![Vec::new(); chunks.chunk_count()];
    for (index, Outline { columns, .. }) in outlines.iter().enumerate() {
        let mut start = 0;
        while start + 1 < columns.len() {
            let chunk = chunks.find_by_segment(columns[start].bottom, columns[start + 1].bottom);
            let border_offset =
                columns[start + 1..].iter().position(|column| chunk.is_on_border(column.bottom));
            let end = border_offset.map_or(columns.len() - 1, |border_offset| start + 1 + border_offset);
            spans_by_chunk[chunk.index].push((index, start..end + 1));
            start = end;
        }
    }
    spans_by_chunk
}
