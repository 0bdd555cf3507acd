use crate::config::Braid;
use crate::geometry::Direction;
use crate::grid::GenerationContext;
use crate::util::{Error, Rng};

impl Braid {
    pub(super) fn run(&self, context: &mut GenerationContext, rng: &mut Rng) -> Result<(), Error> {
        let mut dead_ends: Vec<_> =
            context.grid.iter_cells().filter(|&cell| context.grid.is_dead_end(cell)).collect();
        let mut remaining_count = (dead_ends.len() as f64 * self.share).round() as isize;
        while remaining_count > 0
            && let Some(cell) = rng.remove_random(&mut dead_ends)
        {
            let grid = &mut context.grid;
            if !grid.is_dead_end(cell) {
                continue;
            }
            // On thick and thin grids alike, one wall tile separates two passages. Prefer a wall whose
            // removal joins two dead ends.
            let first_direction = Direction::from_bits(rng.next_u64());
            let walls = first_direction
                .iter_clockwise()
                .map(|direction| (grid.get_adjacent_tile(cell, direction), direction));
            let removable_walls =
                walls.filter(|&(wall, direction)| grid.is_rock(wall) && grid.is_open(wall, direction));
            let candidates = removable_walls
                .map(|(wall, direction)| (wall, grid.is_dead_end(grid.get_adjacent_tile(wall, direction))));
            if let Some((wall, joins_two_dead_ends)) =
                candidates.max_by_key(|&(_, joins_two_dead_ends)| joins_two_dead_ends)
            {
                grid.carve(wall);
                remaining_count -= 1 + isize::from(joins_two_dead_ends);
                context.tick([wall])?;
            }
        }
        Ok(())
    }
}
