use super::direction_sampler::DirectionSampler;
use super::lattice::Lattice;
use crate::util::{Cancelled, Rng};

/// Carves a maze with the growing tree algorithm. It extends the newest active node with
/// `newest_probability`, and otherwise a random one.
pub(super) fn carve_maze(
    lattice: &mut Lattice,
    sampler: &DirectionSampler,
    newest_probability: f64,
    rng: &mut Rng,
) -> Result<(), Cancelled> {
    lattice.grow_each_component(rng, |lattice, rng, root| {
        let mut active_nodes = vec![root as u32];
        while let Some(newest_index) = active_nodes.len().checked_sub(1) {
            let index = std::hint::select_unpredictable(
                rng.next_bool(newest_probability),
                newest_index,
                rng.next_below(active_nodes.len()),
            );
            let node = active_nodes[index] as usize;
            match lattice.get_unvisited_directions(node) {
                0 => _ = active_nodes.swap_remove(index),
                directions => active_nodes
                    .push(lattice.carve_link(node, sampler.sample_direction(directions, rng))? as u32),
            }
        }
        Ok(())
    })
}
