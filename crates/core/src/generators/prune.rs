use crate::config::Prune;
use crate::grid::{GenerationContext, TileFlags};
use crate::util::{Error, Rng};

impl Prune {
    pub(super) fn run(&self, context: &mut GenerationContext, rng: &mut Rng) -> Result<(), Error> {
        let grid = &context.grid;
        let mut dead_ends: Vec<_> =
            grid.iter_cells().filter(|&cell| grid.is_dead_end(cell) && rng.next_bool(self.share)).collect();
        for _ in 0..self.length {
            let grid = &mut context.grid;
            // Filter before turning any cell into wall, so that each iteration removes one cell per dead end.
            dead_ends.retain(|&dead_end| {
                grid.is_dead_end(dead_end) && !grid.has_flags(dead_end, TileFlags::PAINTED_FLOOR)
            });
            dead_ends.sort_unstable();
            dead_ends.dedup();
            if dead_ends.is_empty() {
                break;
            }
            for dead_end in &mut dead_ends {
                let exit = grid.iter_exits(*dead_end).next();
                if let Some(direction) = exit {
                    grid.fill_cell(*dead_end);
                    *dead_end = grid.get_neighbor(*dead_end, direction);
                }
            }
            context.tick(dead_ends.iter().map(|dead_end| dead_end.to_tile()))?;
        }
        Ok(())
    }
}
