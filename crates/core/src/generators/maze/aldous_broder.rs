use std::hint::select_unpredictable;

use super::lattice::Lattice;
use crate::geometry::Direction;
use crate::util::{Cancelled, Rng};

/// Carves a maze with the Aldous-Broder algorithm: a random walk that links each node on its first visit.
pub(super) fn carve_maze(lattice: &mut Lattice, rng: &mut Rng) -> Result<(), Cancelled> {
    let mut move_budget = lattice.compute_move_budget();
    let mut visited = Vec::new();
    lattice.grow_each_component(rng, |lattice, rng, mut node| {
        let node_count = if lattice.is_complete {
            lattice.width * lattice.height
        } else {
            lattice.find_component(node, &mut visited).len()
        };
        let mut unvisited_count = node_count - 1;
        while unvisited_count > 0 && move_budget > 0 {
            let move_bits = rng.next_u64();
            for direction in (0..32).map(|move_index| Direction::from_bits(move_bits >> (2 * move_index))) {
                // A blocked move is a self-loop, which keeps the spanning tree uniformly distributed.
                let next = select_unpredictable(
                    lattice.can_link(node, direction),
                    lattice.get_neighbor(node, direction),
                    node,
                );
                if lattice.is_unvisited(next) {
                    lattice.carve_link(node, direction)?;
                    unvisited_count -= 1;
                }
                node = next;
            }
            move_budget = move_budget.saturating_sub(32);
            lattice.report_walker_position(node)?;
        }
        Ok(())
    })
}
