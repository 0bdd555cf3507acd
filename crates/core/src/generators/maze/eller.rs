use super::direction_sampler::DirectionSampler;
use super::lattice::Lattice;
use crate::geometry::Direction;
use crate::util::{Cancelled, Rng};

/// Carves a maze with Eller's algorithm. In each row, it randomly merges adjacent disjoint sets of connected
/// nodes, then links each set to the next row.
///
/// Sets in a row never cross, so each is a sorted circular linked list of columns. Two adjacent columns are
/// in the same set exactly when one is the successor of the other.
pub(super) fn carve_maze(
    lattice: &mut Lattice,
    sampler: &DirectionSampler,
    rng: &mut Rng,
) -> Result<(), Cancelled> {
    let (width, height) = (lattice.width, lattice.height);
    let (mut successors, mut predecessors): (Vec<_>, Vec<_>) = ((0..width).collect(), (0..width).collect());
    for y in 0..height {
        let is_last_row = y == height - 1;
        for x in 0..width {
            let node = lattice.get_node_index(x, y);
            lattice.visit_node(node);
            if (rng.next_bool(sampler.horizontal_probability) | is_last_row) & (successors[x] != x + 1)
                && lattice.try_carve_link(node, Direction::East)?
            {
                let (left_successor, right_predecessor) = (successors[x], predecessors[x + 1]);
                (successors[right_predecessor], predecessors[left_successor]) =
                    (left_successor, right_predecessor);
                (successors[x], predecessors[x + 1]) = (x + 1, x);
            }
        }
        for x in 0..width {
            let is_last_of_set = successors[x] == x;
            let links_south = !rng.next_bool(sampler.horizontal_probability) | is_last_of_set;
            if !(links_south && lattice.try_carve_link(lattice.get_node_index(x, y), Direction::South)?) {
                let (next, previous) = (successors[x], predecessors[x]);
                (successors[previous], predecessors[next]) = (next, previous);
                (successors[x], predecessors[x]) = (x, x);
            }
        }
    }
    Ok(())
}
