//! Allocates non-overlapping rectangles of the grid to rooms.

use std::collections::BinaryHeap;

use crate::geometry::{Direction, Rect};
use crate::grid::{CellMap, GenerationContext, Grid, TileFlags};
use crate::util::{Cancelled, Progress, Rng};

/// A rectangle of cells, given by its top left corner and its size.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RoomBounds {
    pub top_left: [usize; 2],
    pub size: [usize; 2],
}

impl RoomBounds {
    pub fn from_grid(grid: &Grid) -> Self {
        Self { top_left: [0, 0], size: [grid.width(), grid.height()] }
    }

    pub fn to_rect(self) -> Rect {
        Rect::from_min_size(
            self.top_left.map(|coordinate| coordinate as i32),
            self.size.map(|side| side as i32),
        )
    }

    /// Partitions the rectangle by repeatedly splitting the largest part, with a one-cell gap between the
    /// halves. Stops at `count` parts, or when every split would make a side shorter than `min_side` cells.
    pub fn partition(self, count: usize, min_side: usize, rng: &mut Rng) -> Vec<Self> {
        let key_by_area = |part: Self| (part.size[0] * part.size[1], part);
        let (mut parts, mut leaves) = (BinaryHeap::from([key_by_area(self)]), Vec::new());
        while parts.len() + leaves.len() < count
            && let Some((_, part)) = parts.pop()
        {
            let axis = usize::from(part.size[1] > part.size[0]);
            let length = part.size[axis];
            let min_length = min_side.max(length * 3 / 8);
            if length <= 2 * min_length {
                leaves.push(part);
                continue;
            }
            let (mut first_half, mut second_half) = (part, part);
            first_half.size[axis] = rng.next_in_range(min_length, length - 1 - min_length);
            second_half.top_left[axis] += first_half.size[axis] + 1;
            second_half.size[axis] -= first_half.size[axis] + 1;
            parts.extend([key_by_area(first_half), key_by_area(second_half)]);
        }
        leaves.extend(parts.into_sorted_vec().into_iter().map(|(_, part)| part));
        leaves.truncate(count);
        leaves
    }
}

/// Tracks the allocated room bounds and the remaining free cells.
pub(crate) struct RoomAllocator<'a> {
    pub allocated: Vec<RoomBounds>,
    grid: &'a Grid,
    progress: &'a Progress,
    /// The minimum number of cells between two rooms.
    gap: usize,
    is_reserved: CellMap<bool>,
}

impl<'a> RoomAllocator<'a> {
    /// Creates an allocator in which the prefabs that are already placed are reserved.
    pub fn new(context: &'a GenerationContext, gap: usize) -> Self {
        let GenerationContext { grid, progress, .. } = context;
        let mut allocator =
            Self { allocated: Vec::new(), grid, progress, gap, is_reserved: CellMap::new(grid, false) };
        context
            .placed_prefabs
            .iter()
            .for_each(|instance| allocator.reserve_rect(instance.bounds.expand([1, 1])));
        allocator
    }

    /// Reserves the floor of every room on the grid, plus a margin of `gap` cells.
    pub fn reserve_rooms(&mut self) {
        self.reserve_floor(TileFlags::ROOM);
    }

    /// Reserves the room floor that is flagged `PAINTED_FLOOR`, plus a margin of `gap` cells.
    pub fn reserve_painted_rooms(&mut self) {
        self.reserve_floor(TileFlags::ROOM | TileFlags::PAINTED_FLOOR);
    }

    /// Reserves the floor cells that have all of `flags`, plus a margin of `gap` cells.
    fn reserve_floor(&mut self, flags: TileFlags) {
        let grid = self.grid;
        let has_flags = |cell| grid.get_flags(cell).contains(flags);
        for cell in grid.iter_floor_cells().filter(|&cell| has_flags(cell)) {
            // Only boundary cells need a margin, because their margins contain those of interior cells.
            let is_boundary =
                |direction| !grid.is_open(cell, direction) || !has_flags(grid.get_neighbor(cell, direction));
            let margin = if Direction::ALL.into_iter().any(is_boundary) { self.gap as i32 } else { 0 };
            self.reserve_rect(Rect::from_index(grid, cell).expand([margin; 2]));
        }
    }

    fn reserve_rect(&mut self, rect: Rect) {
        let [min, max] = rect.intersect(Rect::from_grid(self.grid)).to_corners();
        for y in min.y..=max.y {
            let [first, last] = [min.x, max.x].map(|x| self.grid.get_cell_index(x as usize, y as usize));
            self.is_reserved.get_range_mut(first, last).fill(true);
        }
    }

    fn is_cell_free(&self, x: usize, y: usize) -> bool {
        let cell = self.grid.get_cell_index(x, y);
        !self.is_reserved[cell] && !self.grid.has_flags(cell, TileFlags::SOLID | TileFlags::PAINTED_FLOOR)
    }

    pub fn is_free(&self, RoomBounds { top_left: [left, top], size: [width, height] }: RoomBounds) -> bool {
        (top..top + height).all(|y| (left..left + width).all(|x| self.is_cell_free(x, y)))
    }

    pub fn allocate(&mut self, bounds: RoomBounds) {
        self.reserve_rect(bounds.to_rect().expand([self.gap as i32; 2]));
        self.allocated.push(bounds);
    }

    /// Allocates rectangles of `width` by `height` cells in one row-major scan for free space. Stops when
    /// `allocated` has `count` entries.
    pub fn allocate_first_fit(&mut self, [width, height]: [usize; 2], count: usize) -> Result<(), Cancelled> {
        let mut free_heights = vec![0; self.grid.width()];
        for y in 0..self.grid.height() {
            let mut run_width = 0;
            for x in 0..self.grid.width() {
                if self.allocated.len() >= count {
                    return Ok(());
                }
                free_heights[x] = if self.is_cell_free(x, y) { free_heights[x] + 1 } else { 0 };
                run_width = if free_heights[x] >= height { run_width + 1 } else { 0 };
                if run_width == width {
                    self.allocate(RoomBounds {
                        top_left: [x + 1 - width, y + 1 - height],
                        size: [width, height],
                    });
                    free_heights[(x + 1).saturating_sub(width + self.gap)..=x].fill(0);
                    run_width = 0;
                }
            }
            self.progress.check_cancelled()?;
        }
        Ok(())
    }
}
