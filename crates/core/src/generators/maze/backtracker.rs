use super::direction_sampler::DirectionSampler;
use super::lattice::Lattice;
use crate::util::{Cancelled, Rng};

/// Carves a maze by randomized depth-first search (the recursive backtracker).
pub(super) fn carve_maze(
    lattice: &mut Lattice,
    sampler: &DirectionSampler,
    rng: &mut Rng,
) -> Result<(), Cancelled> {
    // `stack` contains only nodes that had more than one unvisited neighbor when they were pushed.
    let mut stack: Vec<u32> = Vec::new();
    lattice.grow_each_component(rng, |lattice, rng, mut node| {
        let (mut depth, mut next_bucket) = (0, DirectionSampler::sample_bucket(rng));
        loop {
            let directions = lattice.get_unvisited_directions(node);
            if directions == 0 {
                if depth == 0 {
                    return Ok(());
                }
                depth -= 1;
                node = stack[depth] as usize;
                continue;
            }
            if depth == stack.len() {
                stack.resize(2 * depth + 1024, 0);
            }
            // Branchless push, to avoid mispredictions: always write, and advance `depth` conditionally.
            stack[depth] = node as u32;
            depth += usize::from(directions & (directions - 1) != 0);
            let direction = sampler.lookup_direction(
                directions,
                std::mem::replace(&mut next_bucket, DirectionSampler::sample_bucket(rng)),
            );
            lattice.record_trail(node, direction)?;
            node = lattice.carve_link(node, direction)?;
        }
    })
}
