//! Carves caves by random walks (the drunkard's walk algorithm).
//!
//! Walkers are blocked by the outer wall but cross painted wall without carving it, so painting does not
//! change their paths elsewhere.

mod floor_tracker;

use crate::config::Walk;
use crate::geometry::{CellPos, Direction};
use crate::grid::{CellIndex, GenerationContext, Grid, TileFlags};
use crate::util::{Error, Rng};
use floor_tracker::FloorTracker;

/// The number of moves per batch. One 64-bit random value encodes them all, at two bits each.
const BATCH_SIZE: u32 = 32;
/// The number of consecutive moves without carving after which a walker is relocated to the boundary of the
/// floor. Typical settings rarely reach this limit.
const MAX_IDLE_MOVES: u32 = 512;
/// If the walk exceeds this many moves per floor cell, a walker is relocated after `BATCH_SIZE` moves without
/// carving. This keeps the running time linear for all settings.
const MAX_MOVES_PER_CELL: u64 = 16;
/// The maximum grid side length, in cells, at which `center_bias` has its full strength. On a longer side it
/// is scaled by `FULL_BIAS_SIDE / side`, so that walkers can still leave the center.
const FULL_BIAS_SIDE: f64 = 8.0;

struct Walker {
    cell: CellIndex,
    /// The directions of the current batch, two bits per move.
    move_bits: u64,
    /// The number of cells carved in the current batch.
    carved_count: usize,
    idle_move_count: u32,
    move_count: u32,
    heading: Direction,
}

/// The state that all walkers of one `Walk` step share.
struct WalkState<'a> {
    settings: &'a Walk,
    tracker: FloorTracker,
    /// A separate RNG for conditional sampling, which would otherwise change the sequence of move directions.
    auxiliary_rng: Rng,
    /// The probability of a move toward the center, per axis.
    bias_probabilities: [f64; 2],
}

impl Walk {
    pub(super) fn run(&self, context: &mut GenerationContext, rng: &mut Rng) -> Result<(), Error> {
        let grid = &mut context.grid;
        let bias_probabilities = [grid.width(), grid.height()]
            .map(|side| self.center_bias / 2.0 * (FULL_BIAS_SIDE / side as f64).min(1.0));
        let mut state = WalkState {
            settings: self,
            tracker: FloorTracker::new(grid, self.floor),
            auxiliary_rng: rng.fork(),
            bias_probabilities,
        };
        if state.tracker.is_done() {
            return Ok(());
        }
        let start_cells: Vec<_> = (0..self.walkers)
            .map(|_| state.tracker.choose_start_cell(grid, self.start, &mut state.auxiliary_rng))
            .collect();
        let create_walker = |cell| {
            state.tracker.carve_brush(grid, cell, self.brush);
            Walker {
                cell,
                move_bits: 0,
                carved_count: 0,
                idle_move_count: 0,
                move_count: 0,
                heading: Direction::from_bits(rng.next_u64()),
            }
        };
        let mut walkers: Vec<_> = start_cells.into_iter().map(create_walker).collect();

        let uses_fast_path = self.center_bias == 0.0
            && self.momentum == 0.0
            && self.brush == 1
            && self.lifetime == 0
            && !context.has_observer();
        let mut total_move_count = 0;
        while !state.tracker.is_done() {
            walkers.iter_mut().for_each(|walker| walker.move_bits = rng.next_u64());
            match (uses_fast_path, context.grid.is_thin()) {
                (true, false) => {
                    run_simple_batch::<false>(&mut context.grid, &mut state.tracker, &mut walkers)
                }
                (true, true) => run_simple_batch::<true>(&mut context.grid, &mut state.tracker, &mut walkers),
                (false, _) => state.run_general_batch(context, &mut walkers)?,
            }
            total_move_count += u64::from(BATCH_SIZE * self.walkers);
            state.relocate_idle_walkers(&mut context.grid, &mut walkers, total_move_count);
            context.progress.check_cancelled()?;
        }
        Ok(())
    }
}

/// Moves each walker `BATCH_SIZE` times. This is the fast path for a walk with no observer, a `brush` of 1,
/// and a `center_bias`, `momentum` and `lifetime` of 0.
fn run_simple_batch<const THIN: bool>(grid: &mut Grid, tracker: &mut FloorTracker, walkers: &mut [Walker]) {
    let (mut cursor, floor_cells) = (grid.create_walker_cursor::<THIN>(), &mut tracker.floor_cells[..]);
    let (mut floor_count, target_count) = (tracker.floor_count, tracker.target_count);
    'batch: for move_index in 0..BATCH_SIZE {
        for walker in walkers.iter_mut() {
            if floor_count == target_count {
                break 'batch;
            }
            let (cell, was_carved) =
                cursor.carve_step(walker.cell, Direction::from_bits(walker.move_bits >> (2 * move_index)));
            walker.cell = cell;
            if let Some(entry) = floor_cells.get_mut(floor_count) {
                *entry = cell;
            }
            floor_count += usize::from(was_carved);
            walker.carved_count += usize::from(was_carved);
        }
    }
    tracker.floor_count = floor_count;
}

impl WalkState<'_> {
    fn run_general_batch(
        &mut self,
        context: &mut GenerationContext,
        walkers: &mut [Walker],
    ) -> Result<(), Error> {
        for move_index in 0..BATCH_SIZE {
            for walker in walkers.iter_mut() {
                if self.tracker.is_done() {
                    return Ok(());
                }
                let previous_count = self.tracker.floor_count;
                self.move_walker(
                    &mut context.grid,
                    walker,
                    Direction::from_bits(walker.move_bits >> (2 * move_index)),
                );
                walker.carved_count += self.tracker.floor_count - previous_count;
            }
            context.tick(walkers.iter().map(|walker| walker.cell.to_tile()))?;
        }
        Ok(())
    }

    fn move_walker(&mut self, grid: &mut Grid, walker: &mut Walker, random_direction: Direction) {
        let settings = self.settings;
        walker.move_count = walker.move_count.saturating_add(1);
        if settings.lifetime > 0 && walker.move_count > settings.lifetime {
            (walker.cell, walker.move_count) =
                (self.tracker.choose_start_cell(grid, settings.start, &mut self.auxiliary_rng), 0);
            return self.tracker.carve_brush(grid, walker.cell, settings.brush);
        }
        let keeps_heading = settings.momentum > 0.0
            && self.auxiliary_rng.next_bool(settings.momentum)
            && !grid.has_flags(grid.get_adjacent_tile(walker.cell, walker.heading), TileFlags::OUTSIDE);
        if !keeps_heading {
            walker.heading = self.sample_bias_direction(grid, walker.cell).unwrap_or(random_direction);
        }
        let was_carved;
        (walker.cell, was_carved) = if grid.is_thin() {
            grid.create_walker_cursor::<true>().carve_step(walker.cell, walker.heading)
        } else {
            grid.create_walker_cursor::<false>().carve_step(walker.cell, walker.heading)
        };
        if was_carved {
            self.tracker.record_cell(walker.cell);
        }
        if settings.brush > 1 {
            self.tracker.carve_brush(grid, walker.cell, settings.brush);
        }
    }

    /// Returns the direction from `cell` toward the center if the bias applies to this move, and otherwise
    /// `None`.
    fn sample_bias_direction(&mut self, grid: &Grid, cell: CellIndex) -> Option<Direction> {
        if self.settings.center_bias == 0.0 {
            return None;
        }
        let sample = self.auxiliary_rng.next_f64();
        if sample >= self.bias_probabilities[0] + self.bias_probabilities[1] {
            return None;
        }
        let CellPos { x, y } = grid.get_cell_pos(cell);
        let (coordinate, side, positive_direction) = if sample < self.bias_probabilities[0] {
            (x, grid.width(), Direction::East)
        } else {
            (y, grid.height(), Direction::South)
        };
        let center = side as u32 / 2;
        (coordinate != center)
            .then(|| if coordinate < center { positive_direction } else { positive_direction.opposite() })
    }

    fn relocate_idle_walkers(&mut self, grid: &mut Grid, walkers: &mut [Walker], total_move_count: u64) {
        let is_over_budget = total_move_count
            > MAX_MOVES_PER_CELL * self.tracker.floor_count as u64
                + u64::from(MAX_IDLE_MOVES * self.settings.walkers);
        let max_idle_moves = if is_over_budget { BATCH_SIZE } else { MAX_IDLE_MOVES };
        for walker in walkers {
            walker.idle_move_count = if std::mem::take(&mut walker.carved_count) > 0 {
                0
            } else {
                walker.idle_move_count + BATCH_SIZE
            };
            if walker.idle_move_count >= max_idle_moves && !self.tracker.is_done() {
                (walker.cell, walker.idle_move_count) =
                    (self.tracker.carve_frontier_cell(grid, &mut self.auxiliary_rng), 0);
                self.tracker.carve_brush(grid, walker.cell, self.settings.brush);
            }
        }
    }
}
