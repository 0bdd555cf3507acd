use std::hint::select_unpredictable;

use super::lattice::Lattice;
use crate::geometry::Direction;
use crate::util::{Cancelled, Rng};

/// Carves a maze with Wilson's algorithm: a loop-erased random walk from each unvisited node to the maze.
pub(super) fn carve_maze(lattice: &mut Lattice, rng: &mut Rng) -> Result<(), Cancelled> {
    let mut move_budget = lattice.compute_move_budget();
    // Each visit overwrites the node's exit direction, which erases the loops of the walk.
    let mut exit_directions = vec![Direction::East; lattice.node_table_len()];
    let mut visited = Vec::new();
    lattice.grow_each_component(rng, |lattice, rng, root| {
        if lattice.is_complete {
            carve_loop_erased_walks(
                lattice.iter_nodes(),
                lattice,
                rng,
                &mut exit_directions,
                &mut move_budget,
            )
        } else {
            let component = lattice.find_component(root, &mut visited).into_iter().map(|node| node as usize);
            carve_loop_erased_walks(component, lattice, rng, &mut exit_directions, &mut move_budget)
        }
    })
}

/// Carves a loop-erased walk from each of `start_nodes`. Returns early when `move_budget` reaches 0.
#[inline(always)]
fn carve_loop_erased_walks(
    start_nodes: impl Iterator<Item = usize>,
    lattice: &mut Lattice,
    rng: &mut Rng,
    exit_directions: &mut [Direction],
    move_budget: &mut u64,
) -> Result<(), Cancelled> {
    for start in start_nodes {
        let mut node = start;
        while lattice.is_unvisited(node) {
            if *move_budget == 0 {
                return Ok(());
            }
            *move_budget -= 1;
            let direction = Direction::from_bits(rng.next_u64() >> 62);
            exit_directions[node] = direction;
            node = select_unpredictable(
                lattice.can_link(node, direction),
                lattice.get_neighbor(node, direction),
                node,
            );
            lattice.report_walker_position(node)?;
        }
        let (mut node, mut is_unvisited) = (start, lattice.is_unvisited(start));
        lattice.visit_node(start);
        while is_unvisited {
            is_unvisited = lattice.is_unvisited(lattice.get_neighbor(node, exit_directions[node]));
            node = lattice.carve_link(node, exit_directions[node])?;
        }
    }
    Ok(())
}
