use std::hint::select_unpredictable;

use super::direction_sampler::DirectionSampler;
use super::lattice::Lattice;
use crate::geometry::Direction;
use crate::util::{Cancelled, Rng};

/// Carves a maze with the sidewinder algorithm. It splits each row into random horizontal passages, and links
/// one random node of each passage north.
pub(super) fn carve_maze(
    lattice: &mut Lattice,
    sampler: &DirectionSampler,
    rng: &mut Rng,
) -> Result<(), Cancelled> {
    // A row's links are all chosen before any is carved, so that no choice depends on a memory store.
    let mut links = vec![(0, Direction::East); lattice.width];
    for y in 0..lattice.height {
        let row = lattice.get_node_index(0, y)..lattice.get_node_index(lattice.width, y);
        let mut run_start = row.start;
        for (node, link) in row.clone().zip(&mut links) {
            let (is_horizontal, run_offset) = sampler.sample_axis_and_index(node + 1 - run_start, rng);
            let extends_run = (is_horizontal | !lattice.can_link(node, Direction::North))
                & lattice.can_link(node, Direction::East);
            // Branchless selects, because a branch here would be mispredicted half the time.
            *link = select_unpredictable(
                extends_run,
                (node, Direction::East),
                (run_start + run_offset, Direction::North),
            );
            run_start = select_unpredictable(extends_run, run_start, node + 1);
        }
        for (node, &(source_node, direction)) in row.zip(&links) {
            lattice.visit_node(node);
            lattice.try_carve_link(source_node, direction)?;
        }
    }
    Ok(())
}
