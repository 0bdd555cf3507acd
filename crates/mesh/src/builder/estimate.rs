//! The tile counts from which a style estimates the size of its mesh.

use anahori_core::{Storey, TileKind};
use glam::Vec2;

use crate::scene::Vertex;
use crate::settings::MeshSettings;

pub(crate) fn get_vertex_byte_count(has_lightmap: bool) -> u64 {
    (size_of::<Vertex>() + usize::from(has_lightmap) * size_of::<Vec2>()) as u64
}

/// The approximate size of one storey's mesh in one style.
pub(crate) struct MeshSizeEstimate {
    pub vertex_count: u64,
    pub triangle_count: u64,
    /// The bytes that the style occupies during meshing, in addition to the mesh.
    pub working_bytes: u64,
}

/// The counts of one storey's grid features that determine its mesh size.
#[derive(Default)]
pub(crate) struct TileCounts {
    /// The number of corners in the wall outlines.
    pub corner_count: u64,
    /// The number of tile edges in the wall outlines.
    pub edge_count: u64,
    pub wall_count: u64,
    pub floor_count: u64,
    /// The number of upward- or downward-facing surfaces adjacent to a wall outline. Each has one vertex and
    /// about one triangle per outline point.
    pub cap_count: u64,
}

impl TileCounts {
    pub(crate) fn from_storey(storey: &Storey, settings: &MeshSettings) -> Self {
        let cap_count = if settings.ceiling && (settings.separate || settings.separate_roof) { 4 } else { 2 };
        let (grid, mut counts) = (&storey.grid, Self { cap_count, ..Self::default() });
        // A flight has 4 corners, and its steps add about as much geometry as 20 more.
        counts.corner_count =
            24 * storey.heights.as_ref().map_or(0, |heights| heights.flights().len() as u64);
        let corners_per_row = grid.column_count() + 1;
        let (mut previous_row, mut current_row) =
            (vec![0_u8; corners_per_row + 1], vec![0; corners_per_row + 1]);
        for y in 0..=grid.row_count() {
            std::mem::swap(&mut previous_row, &mut current_row);
            current_row.fill(0);
            if y < grid.row_count() {
                for (wall_flag, tile) in current_row[1..].iter_mut().zip(grid.iter_row(y)) {
                    *wall_flag = u8::from(tile == TileKind::Wall);
                }
                counts.floor_count +=
                    u64::from(grid.iter_row(y).map(|tile| u16::from(tile == TileKind::Floor)).sum::<u16>());
            }
            let [nw, ne, sw, se] = [
                &previous_row[..corners_per_row],
                &previous_row[1..][..corners_per_row],
                &current_row[..corners_per_row],
                &current_row[1..][..corners_per_row],
            ];
            // 16-bit sums and no branches, so that the compiler can vectorize the loop.
            let (mut corner_count, mut edge_count, mut wall_count) = (0_u16, 0_u16, 0_u16);
            for x in 0..corners_per_row {
                let saddle_flag = (nw[x] ^ ne[x]) & (nw[x] ^ sw[x]) & (se[x] ^ ne[x]);
                corner_count += u16::from((nw[x] ^ ne[x] ^ sw[x] ^ se[x]) + 4 * saddle_flag);
                edge_count += u16::from((se[x] ^ sw[x]) + (se[x] ^ ne[x]));
                wall_count += u16::from(se[x]);
            }
            counts.corner_count += u64::from(corner_count);
            counts.edge_count += u64::from(edge_count);
            counts.wall_count += u64::from(wall_count);
        }
        counts
    }
}
