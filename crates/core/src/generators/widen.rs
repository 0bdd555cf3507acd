use super::automaton::{Automaton, AutomatonRule};
use crate::config::Widen;
use crate::geometry::Direction;
use crate::grid::{GenerationContext, Grid, TileFlags};
use crate::util::{Error, Rng};

impl Widen {
    pub(super) fn run(&self, context: &mut GenerationContext, _: &mut Rng) -> Result<(), Error> {
        Automaton::new(&context.grid, TileFlags::PAINTED_FLOOR).run(
            context,
            AutomatonRule { birth_threshold: 1, survival_threshold: 0 },
            self.by,
        )?;
        if context.grid.count_cells(TileFlags::ROOM) > 0 {
            for _ in 0..self.by {
                dilate_rooms(&mut context.grid, [Direction::East, Direction::West]);
                dilate_rooms(&mut context.grid, [Direction::South, Direction::North]);
                context.progress.check_cancelled()?;
            }
        }
        Ok(())
    }
}

/// Sets `ROOM` on each floor cell that is adjacent to a room in one of `directions`.
fn dilate_rooms(grid: &mut Grid, directions: [Direction; 2]) {
    let leads_to_room = |cell, direction| {
        grid.is_open(cell, direction) && grid.has_flags(grid.get_neighbor(cell, direction), TileFlags::ROOM)
    };
    let border_cells: Vec<_> = grid
        .iter_floor_cells()
        .filter(|&cell| directions.iter().any(|&direction| leads_to_room(cell, direction)))
        .collect();
    border_cells.into_iter().for_each(|cell| grid.set_flags(cell, TileFlags::ROOM));
}
