use super::topology;
use crate::config::RoleId;
use crate::geometry::{CellPos, Rect};
use crate::grid::{CellIndex, ConnectedComponents, Grid};

crate::choice! {
    /// The type of a region.
    pub enum RegionKind {
        /// A room that a `rooms` step dug, or that was drawn.
        Room = "room",
        /// A wide area of floor that was not dug or drawn as a room. Every setting that applies to rooms also
        /// applies to chambers.
        Chamber = "chamber",
        /// The floor between rooms.
        Passage = "passage",
        /// The floor of a stairwell.
        Stairs = "stairs",
    }
}

/// The index of a region within its storey. Generated regions are in row-major order, followed by those that
/// post-edits add.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RegionId(pub(super) u32);

impl RegionId {
    /// Returns the zero-based index of the region.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A connected area of floor that is one room, chamber, passage or stairwell.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Region {
    /// The type of the region.
    pub kind: RegionKind,
    /// The assigned role, if any.
    pub role: Option<RoleId>,
    /// The region's cell at or nearest to its centroid.
    pub center: CellPos,
    /// The offset from `center` to the exact center, in cells: 0 or 0.5 on each axis.
    pub center_offset: [f64; 2],
    /// The minimum and maximum corners of the bounding box, inclusive.
    pub bounds: [CellPos; 2],
    /// The number of floor cells. It is 0 only if post-edits filled the region.
    pub cell_count: usize,
    /// The number of openings into other regions.
    pub entrance_count: usize,
    /// The number of openings in excess of two. For a passage, each dead end counts as one more opening, and
    /// each loop as two.
    pub branch_count: usize,
    /// Whether a post-edit created the region.
    pub is_added: bool,
}

impl Region {
    pub(super) fn from_cells(
        kind: RegionKind,
        grid: &Grid,
        components: &ConnectedComponents,
        cells: &[CellIndex],
        topology: topology::RegionTopology,
    ) -> Self {
        let (center, center_offset) = compute_center(grid, components, cells);
        // Alcoves and pillars in a room do not count as branches.
        let inner_branch_count =
            if kind == RegionKind::Passage { topology.dead_end_count + 2 * topology.loop_count } else { 0 };
        Self {
            kind,
            role: None,
            center,
            center_offset,
            bounds: Rect::from_cells(grid, cells).to_corners(),
            cell_count: cells.len(),
            entrance_count: topology.opening_count,
            branch_count: (topology.opening_count + inner_branch_count).saturating_sub(2),
            is_added: false,
        }
    }

    /// Iterates over the one, two or four cells that contain or border the point `center + center_offset`.
    pub(crate) fn iter_center_cells<'a>(&self, grid: &'a Grid) -> impl Iterator<Item = CellIndex> + use<'a> {
        let size = self.center_offset.map(|offset| 1 + offset.ceil() as i32);
        Rect::from_min_size(Rect::from_cell(self.center).min, size).iter_cells(grid)
    }

    /// Returns whether the region is a room or a chamber.
    pub fn is_room(&self) -> bool {
        matches!(self.kind, RegionKind::Room | RegionKind::Chamber)
    }
}

/// Returns the centroid of `cells` as a cell and an offset of 0 or 0.5 per axis. If the centroid is not on
/// the region's floor, returns the nearest of `cells` with a zero offset.
fn compute_center(grid: &Grid, components: &ConnectedComponents, cells: &[CellIndex]) -> (CellPos, [f64; 2]) {
    let get_position = |cell: CellIndex| Rect::from_index(grid, cell).min.map(i64::from);
    let coordinate_sums = cells
        .iter()
        .map(|&cell| get_position(cell))
        .fold([0; 2], |coordinate_sums, [x, y]| [coordinate_sums[0] + x, coordinate_sums[1] + y]);
    let cell_count = cells.len() as i64;
    let doubled_centroid = coordinate_sums.map(|sum| (4 * sum + cell_count) / (2 * cell_count));

    let [min_center_cell, max_center_cell] = [0, 1].map(|rounding| {
        grid.get_cell_index(
            (doubled_centroid[0] + rounding) as usize / 2,
            (doubled_centroid[1] + rounding) as usize / 2,
        )
    });
    let is_in_region = |tile| {
        grid.is_floor(tile)
            && grid
                .tile_to_cell(tile)
                .is_none_or(|cell| components.get_label_at(cell) == components.get_label_at(cells[0]))
    };
    if grid.iter_tiles_between(min_center_cell, max_center_cell).all(is_in_region) {
        return (
            grid.get_cell_pos(min_center_cell),
            doubled_centroid.map(|doubled_centroid| (doubled_centroid % 2) as f64 / 2.0),
        );
    }
    let compute_squared_distance = |cell: CellIndex| {
        (0..2).map(|axis| (2 * get_position(cell)[axis] - doubled_centroid[axis]).pow(2)).sum::<i64>()
    };
    let nearest_cell = cells.iter().copied().min_by_key(|&cell| (compute_squared_distance(cell), cell));
    (grid.get_cell_pos(nearest_cell.unwrap_or(min_center_cell)), [0.0; 2])
}
