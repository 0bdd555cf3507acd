//! Selects the tile corners to bevel or round, and computes the size of each bevel or arc.

use anahori_core::TileKind;

use super::column_map::{ColumnId, OUTSIDE_CHUNK};
use super::tile_column::TileColumn;
use crate::builder::{MeshContext, QuantizedPoint};
use crate::settings::Corners;

/// The size of the chamfer that separates diagonally adjacent tiles, as a fraction of a cell. It is barely
/// visible, but exceeds an importer's vertex welding tolerance.
const MIN_CUT_FRACTION: f64 = 0.05;
/// The maximum size of a bevel or arc, as a fraction of a tile. It is below 0.5, because chunk borders pass
/// through tile centers.
const MAX_CUT_FRACTION: f64 = 0.45;

/// For each kind of corner, the distance from the corner to the start of its bevel or arc, in quanta.
pub(super) struct CornerCutSizes {
    convex: f32,
    concave: f32,
    /// The distance where two wall tiles share only a corner.
    diagonal: f32,
    /// The distance where two raised floors, ceilings or tops share only a corner.
    saddle: f32,
    is_round: bool,
}

impl CornerCutSizes {
    pub fn new(context: &MeshContext, corners: Corners) -> Self {
        let metrics = context.level.metrics;
        let size = if corners == Corners::Sharp { 0.0 } else { context.settings.corner_size };
        let to_clamped_quanta = |size: f64, tile_size: f64| {
            context.frame.meters_to_quanta(size.min(MAX_CUT_FRACTION * tile_size)).round()
        };
        let (min_size, min_tile_size) =
            (MIN_CUT_FRACTION * metrics.cell_size, metrics.cell_size.min(metrics.wall_thickness));
        Self {
            convex: to_clamped_quanta(size, metrics.wall_thickness),
            concave: to_clamped_quanta(size, metrics.cell_size),
            diagonal: to_clamped_quanta(size.max(min_size), min_tile_size),
            saddle: to_clamped_quanta(min_size, min_tile_size),
            is_round: corners == Corners::Round,
        }
    }
}

/// The column IDs of the four tiles at a corner: southeast, southwest, northwest and northeast. Tile `n` is
/// between `Direction::ALL[n]` and the next direction clockwise.
pub(super) type Quadrants = [ColumnId; 4];

/// A beveled or rounded tile corner. The area removed from the adjacent tiles is assigned to the column
/// `owner`.
pub(super) struct CornerCut {
    pub owner: ColumnId,
    /// The distance along each edge from the corner to the start of the bevel or arc, in quanta.
    pub distance: f32,
    pub is_round: bool,
}

/// Returns the bevel or arc at the corner `position`, or `None` if it stays sharp. Wall corners follow
/// `mesh.corners`. A saddle (one diagonal pair of tiles above the other) is always beveled or rounded,
/// because four wall faces would share a non-manifold edge there.
#[inline]
pub(super) fn find_corner_cut(
    position: QuantizedPoint,
    quadrants @ [se, sw, nw, ne]: Quadrants,
    columns: &[TileColumn],
    cut_sizes: &CornerCutSizes,
) -> Option<CornerCut> {
    let edge_count = u8::from(nw != ne) + u8::from(ne != se) + u8::from(se != sw) + u8::from(sw != nw);
    if (edge_count < 4 && cut_sizes.concave == 0.0) || edge_count == 3 || quadrants.contains(&OUTSIDE_CHUNK) {
        return None;
    }
    if edge_count == 4 {
        return find_saddle_cut(position, quadrants, columns, cut_sizes);
    }
    // With two edges, three of the tiles have the same column.
    let (owner, minority) =
        if se == nw { (se, if sw == se { ne } else { sw }) } else { (sw, if se == sw { nw } else { se }) };
    let distance = match [minority, owner].map(|column| columns[column as usize].tile == TileKind::Wall) {
        [true, false] => cut_sizes.convex,
        [false, true] => cut_sizes.concave,
        _ => return None,
    };
    Some(CornerCut { owner, distance, is_round: cut_sizes.is_round })
}

/// Returns the bevel or arc at `position` if one diagonal pair of `quadrants` has a surface strictly above
/// the other pair's, or else `None`.
fn find_saddle_cut(
    position: QuantizedPoint,
    quadrants: Quadrants,
    columns: &[TileColumn],
    cut_sizes: &CornerCutSizes,
) -> Option<CornerCut> {
    let columns = quadrants.map(|column| &columns[column as usize]);
    let heights = columns.map(|column| column.compute_heights(position));
    let is_saddle = |surface: usize| {
        let [a, b, c, d] = heights.map(|heights| heights[surface]);
        a.max(c) < b.min(d) || b.max(d) < a.min(c)
    };
    if !(0..4).any(is_saddle) {
        return None;
    }

    let wall_flags = columns.map(|column| column.tile == TileKind::Wall);
    let is_diagonal = wall_flags == [true, false, true, false] || wall_flags == [false, true, false, true];
    let is_mostly_wall = wall_flags.iter().filter(|&&is_wall| is_wall).count() >= 2;
    // The floor beside a ramp is level with one of the ramp's ends, so the wall between them faces only one
    // direction.
    let compute_priority = |&quadrant: &usize| {
        let is_next_to_ramp =
            [1, 3].iter().any(|offset| !columns[(quadrant + offset) % 4].floor.is_horizontal());
        let is_level_floor =
            columns[quadrant].tile == TileKind::Floor && columns[quadrant].floor.is_horizontal();
        (wall_flags[quadrant] && is_mostly_wall, is_level_floor && is_next_to_ramp, is_level_floor)
    };
    let owner =
        (0..4).filter(|&quadrant| columns[quadrant].tile != TileKind::Void).max_by_key(compute_priority)?;
    let distance = if is_diagonal { cut_sizes.diagonal } else { cut_sizes.saddle };
    Some(CornerCut { owner: quadrants[owner], distance, is_round: is_diagonal && cut_sizes.is_round })
}
