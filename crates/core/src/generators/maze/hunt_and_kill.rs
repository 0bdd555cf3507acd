use super::direction_sampler::DirectionSampler;
use super::lattice::Lattice;
use crate::util::{Cancelled, Rng};

/// Carves a maze with the hunt-and-kill algorithm: a random walk that restarts at the first unvisited node in
/// row-major order when it has no unvisited neighbor.
///
/// All earlier nodes are visited, so one pass over the nodes is enough.
pub(super) fn carve_maze(
    lattice: &mut Lattice,
    sampler: &DirectionSampler,
    rng: &mut Rng,
) -> Result<(), Cancelled> {
    for mut node in lattice.iter_nodes() {
        if !lattice.is_unvisited(node) {
            continue;
        }
        lattice.visit_node(node);
        if let directions @ 1.. = lattice.get_visited_directions(node) {
            lattice.carve_link(node, sampler.sample_direction(directions, rng))?;
        }
        while let directions @ 1.. = lattice.get_unvisited_directions(node) {
            node = lattice.carve_link(node, sampler.sample_direction(directions, rng))?;
        }
    }
    Ok(())
}
