//! Divides a level into chunks.
//!
//! Chunk borders pass through tile centers, so tile edges cross them at right angles and never coincide with
//! them. Every style has a vertex at each crossing, which both chunks share.

use anahori_core::{Error, GridMetrics};
use glam::IVec2;

use super::quantized_frame::{QuantizedFrame, QuantizedPoint};

/// The maximum number of chunks in one storey.
pub(crate) const MAX_CHUNKS: usize = 16_384;
/// The minimum number of tiles along a chunk's side.
const MIN_TILES_PER_SIDE: usize = 4;

/// The partition of a storey into rows and columns of chunks.
pub(crate) struct ChunkGrid {
    /// For each axis, the tile indices that borders run through. The first and last are just outside the
    /// grid.
    border_tiles: [Vec<i32>; 2],
    /// For each axis, the quantized coordinate of each border.
    border_coordinates: [Vec<i32>; 2],
}

/// The extent of one chunk.
#[derive(Clone, Copy)]
pub(crate) struct Chunk {
    /// The chunk's row-major index in its `ChunkGrid`.
    pub index: usize,
    /// The chunk's column and row in its `ChunkGrid`.
    pub grid_position: [usize; 2],
    /// The tiles whose centers are the chunk's minimum and maximum corners.
    pub corner_tiles: [IVec2; 2],
    /// The chunk's minimum and maximum corners.
    pub bounds: [QuantizedPoint; 2],
}

impl Chunk {
    #[inline]
    pub fn is_on_border(&self, point: QuantizedPoint) -> bool {
        (point.cmpeq(self.bounds[0]) | point.cmpeq(self.bounds[1])).any()
    }
}

/// Returns the column and row counts for chunks of about `size` meters per side. A `size` of 0 gives one
/// chunk.
pub(crate) fn count_chunks(metrics: &GridMetrics, size: f64) -> [usize; 2] {
    [0, 1].map(|axis| {
        let requested = if size > 0.0 { (metrics.size()[axis] / size).round() as usize } else { 1 };
        requested.min(metrics.tile_counts[axis] / MIN_TILES_PER_SIDE).max(1)
    })
}

impl ChunkGrid {
    /// Creates chunks of equal size, as close to `size` meters per side as possible, so that none is a
    /// sliver.
    pub fn new(frame: &QuantizedFrame, size: f64) -> Result<Self, Error> {
        let metrics = frame.metrics;
        let counts = count_chunks(&metrics, size);
        if counts[0] * counts[1] > MAX_CHUNKS {
            let message =
                format!("gives {} chunks and the limit is {MAX_CHUNKS}: raise it", counts[0] * counts[1]);
            return Err(Error::setting("mesh.chunk_size", message));
        }
        let border_tiles = [0, 1].map(|axis| -> Vec<_> {
            (0..=counts[axis])
                .map(|border| (border * (metrics.tile_counts[axis] + 1) / counts[axis]) as i32 - 1)
                .collect()
        });
        let border_coordinates = [0, 1].map(|axis| {
            border_tiles[axis]
                .iter()
                .map(|&tile| frame.quantize_position(frame.get_tile_center(IVec2::splat(tile)))[axis])
                .collect()
        });
        Ok(Self { border_tiles, border_coordinates })
    }

    fn column_count(&self) -> usize {
        self.border_tiles[0].len() - 1
    }

    pub fn chunk_count(&self) -> usize {
        self.column_count() * (self.border_tiles[1].len() - 1)
    }

    pub fn get_chunk(&self, index: usize) -> Chunk {
        let [x, z] = [index % self.column_count(), index / self.column_count()];
        let get_corners = |borders: &[Vec<i32>; 2]| {
            [0, 1].map(|offset| IVec2::new(borders[0][x + offset], borders[1][z + offset]))
        };
        Chunk {
            index,
            grid_position: [x, z],
            corner_tiles: get_corners(&self.border_tiles),
            bounds: get_corners(&self.border_coordinates),
        }
    }

    /// Returns the column and row of the chunk that contains the minimum corner of `tile`.
    fn find_grid_position(&self, tile: [usize; 2]) -> [usize; 2] {
        [0, 1].map(|axis| self.border_tiles[axis].partition_point(|&border| border < tile[axis] as i32) - 1)
    }

    /// Returns the index of the chunk that contains the minimum corner of `tile`.
    pub fn find_index_by_tile(&self, tile: [usize; 2]) -> usize {
        let [x, z] = self.find_grid_position(tile);
        z * self.column_count() + x
    }

    /// Returns the indices of the chunks that overlap the tiles in `min..=max`, expanded by half a tile.
    pub fn iter_indices_near_tiles(&self, [min, max]: [[usize; 2]; 2]) -> impl Iterator<Item = usize> {
        let ([left, top], [right, bottom]) =
            (self.find_grid_position(min), self.find_grid_position(max.map(|coordinate| coordinate + 1)));
        (top..=bottom).flat_map(move |z| (left..=right).map(move |x| z * self.column_count() + x))
    }

    /// Returns the chunk that contains the midpoint of `from` and `to`. The segment must not coincide with a
    /// chunk border.
    pub fn find_by_segment(&self, from: QuantizedPoint, to: QuantizedPoint) -> Chunk {
        let [x, z] = [0, 1].map(|axis| {
            self.border_coordinates[axis].partition_point(|&border| 2 * border < (from + to)[axis]) - 1
        });
        self.get_chunk(z * self.column_count() + x)
    }
}
