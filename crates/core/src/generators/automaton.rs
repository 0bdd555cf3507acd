use crate::grid::{GenerationContext, Grid, TileFlags};
use crate::util::Error;

/// A cellular automaton over the cells of a grid, with a Moore neighborhood.
pub(super) struct Automaton {
    /// 1 for floor and 0 for wall, row-major, padded with a one-cell border of wall.
    floor: Vec<u8>,
    /// Per cell: `FLOOR` if it must stay floor, `SOLID` if it must stay wall, and otherwise 0.
    lock_flags: Vec<u8>,
    stride: usize,
}

/// The birth and survival thresholds, as counts of floor cells among the eight neighbors.
#[derive(Clone, Copy)]
pub(super) struct AutomatonRule {
    /// The minimum number of floor neighbors at which a wall cell becomes floor.
    pub birth_threshold: u8,
    /// The minimum number of floor neighbors at which a floor cell stays floor.
    pub survival_threshold: u8,
}

impl Automaton {
    /// Copies the state of `grid`. Floor that has any of `locked_flags` never becomes wall.
    pub fn new(grid: &Grid, locked_flags: TileFlags) -> Self {
        let stride = grid.width() + 2;
        let mut floor = vec![0; stride * (grid.height() + 2)];
        let mut locks = floor.clone();
        let mut row = vec![0; grid.width()];
        for y in 0..grid.height() {
            grid.read_cell_bits(y, &mut row);
            let start = (y + 1) * stride + 1;
            for ((floor, lock), tile) in floor[start..].iter_mut().zip(&mut locks[start..]).zip(&row) {
                *floor = tile & TileFlags::FLOOR.bits();
                *lock = tile & TileFlags::SOLID.bits() | u8::from(tile & locked_flags.bits() != 0);
            }
        }
        Self { floor, lock_flags: locks, stride }
    }

    /// Calls `fill_row` to set the cells of each row to 0 (wall) or 1 (floor). Cells with nonzero
    /// `lock_flags` keep their state.
    pub fn initialize_rows(&mut self, mut fill_row: impl FnMut(&mut [u8])) {
        let (stride, row_count) = (self.stride, self.floor.len() / self.stride - 2);
        for (floor, locks) in self
            .floor
            .chunks_exact_mut(stride)
            .zip(self.lock_flags.chunks_exact(stride))
            .skip(1)
            .take(row_count)
        {
            fill_row(&mut floor[1..stride - 1]);
            floor.iter_mut().zip(locks).for_each(|(floor, &lock)| *floor = apply_lock(*floor, lock));
        }
    }

    /// Applies `rule` for `generation_count` generations and writes the result to the grid of `context`.
    pub fn run(
        mut self,
        context: &mut GenerationContext,
        rule: AutomatonRule,
        generation_count: u32,
    ) -> Result<(), Error> {
        let mut next_generation = vec![0; self.floor.len()];
        for _ in 0..generation_count {
            context.tick_with_preview(|preview| self.write_to_grid(preview))?;
            self.compute_generation(rule, &mut next_generation);
            std::mem::swap(&mut self.floor, &mut next_generation);
        }
        self.write_to_grid(&mut context.grid);
        Ok(())
    }

    /// Writes the next generation to `next`. The loops are over plain bytes so that they auto-vectorize.
    fn compute_generation(&self, rule: AutomatonRule, next: &mut [u8]) {
        let (stride, width) = (self.stride, self.stride - 2);
        let mut column_sums = vec![0_u8; stride];
        for y in 1..self.floor.len() / stride - 1 {
            let [above, row, below] = [y - 1, y, y + 1].map(|y| &self.floor[y * stride..][..stride]);
            for x in 0..stride {
                column_sums[x] = above[x].wrapping_add(row[x]).wrapping_add(below[x]);
            }
            let [left, center, right] = [0, 1, 2].map(|shift| &column_sums[shift..][..width]);
            let (row, locks, next) = (
                &row[1..][..width],
                &self.lock_flags[y * stride + 1..][..width],
                &mut next[y * stride + 1..][..width],
            );
            for x in 0..width {
                let block_sum = left[x].wrapping_add(center[x]).wrapping_add(right[x]);
                let threshold = if row[x] == 0 { rule.birth_threshold } else { rule.survival_threshold + 1 };
                next[x] = apply_lock(u8::from(block_sum >= threshold), locks[x]);
            }
        }
    }

    fn write_to_grid(&self, grid: &mut Grid) {
        for y in 0..grid.height() {
            grid.write_cells(y, &self.floor[(y + 1) * self.stride + 1..][..grid.width()]);
        }
    }
}

#[inline]
fn apply_lock(floor: u8, lock: u8) -> u8 {
    if lock == 0 { floor } else { lock & TileFlags::FLOOR.bits() }
}
