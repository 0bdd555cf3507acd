use super::direction_sampler::DirectionSampler;
use super::lattice::{Lattice, to_direction_mask};
use crate::geometry::Direction;
use crate::util::{Cancelled, Rng};

/// Carves a maze with randomized Prim's algorithm, which repeatedly links a random frontier node to the maze.
pub(super) fn carve_maze(
    lattice: &mut Lattice,
    sampler: &DirectionSampler,
    rng: &mut Rng,
) -> Result<(), Cancelled> {
    let mut is_queued = vec![false; lattice.node_table_len()];
    let mut frontier: Vec<u32> = Vec::new();
    lattice.grow_each_component(rng, |lattice, rng, mut node| {
        let mut frontier_len = 0;
        loop {
            frontier.resize(frontier.len().max(frontier_len + 4), 0);
            let directions = lattice.get_unvisited_directions(node);
            for direction in Direction::ALL {
                let neighbor = lattice.get_neighbor(node, direction);
                let should_enqueue = (directions & to_direction_mask(direction) != 0) & !is_queued[neighbor];
                is_queued[neighbor] |= should_enqueue;
                frontier[frontier_len] = neighbor as u32;
                frontier_len += usize::from(should_enqueue);
            }
            if frontier_len == 0 {
                return Ok(());
            }
            let chosen_index = rng.next_below(frontier_len);
            frontier_len -= 1;
            node = frontier[chosen_index] as usize;
            frontier[chosen_index] = frontier[frontier_len];
            let direction = sampler.sample_direction(lattice.get_visited_directions(node), rng);
            lattice.carve_link(lattice.get_neighbor(node, direction), direction.opposite())?;
        }
    })
}
