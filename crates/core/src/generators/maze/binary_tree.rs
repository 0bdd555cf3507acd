use super::direction_sampler::DirectionSampler;
use super::lattice::{Lattice, to_direction_mask};
use crate::geometry::Direction;
use crate::util::{Cancelled, Rng};

/// Carves a maze with the binary tree algorithm, which links each node either north or west.
pub(super) fn carve_maze(
    lattice: &mut Lattice,
    sampler: &DirectionSampler,
    rng: &mut Rng,
) -> Result<(), Cancelled> {
    lattice.iter_nodes().try_for_each(|node| {
        lattice.visit_node(node);
        if let directions @ 1.. = lattice.get_allowed_directions(node)
            & (to_direction_mask(Direction::North) | to_direction_mask(Direction::West))
        {
            lattice.carve_link(node, sampler.sample_direction(directions, rng))?;
        }
        Ok(())
    })
}
