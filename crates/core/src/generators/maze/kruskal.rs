use super::direction_sampler::DirectionSampler;
use super::lattice::Lattice;
use crate::geometry::Direction;
use crate::util::{Cancelled, DisjointSets, Rng};

const AXIS_DIRECTIONS: [Direction; 2] = [Direction::East, Direction::South];

/// Carves a maze with randomized Kruskal's algorithm: opens each wall, in random order, that separates two
/// components. Existing links are kept.
pub(super) fn carve_maze(
    lattice: &mut Lattice,
    sampler: &DirectionSampler,
    rng: &mut Rng,
) -> Result<(), Cancelled> {
    let mut components = DisjointSets::new(lattice.node_table_len());
    let mut walls = [Vec::new(), Vec::new()];
    for node in lattice.iter_nodes() {
        for (direction, walls) in AXIS_DIRECTIONS
            .into_iter()
            .zip(&mut walls)
            .filter(|(direction, _)| lattice.can_link(node, *direction))
        {
            if lattice.is_linked(node, direction) {
                components.union(node, lattice.get_neighbor(node, direction));
            } else {
                walls.push(node as u32);
            }
        }
        if lattice.get_allowed_directions(node) == 0 {
            lattice.visit_node(node);
        }
        lattice.progress().check_cancelled()?;
    }

    // Walls are sampled in batches, so that the cache misses of a large maze overlap.
    let mut batch = Vec::new();
    while walls.iter().any(|walls| !walls.is_empty()) {
        batch.extend((0..256).map_while(|_| {
            let horizontal_weight = walls[0].len() as f64 * sampler.horizontal_probability;
            let vertical_weight = walls[1].len() as f64 * (1.0 - sampler.horizontal_probability);
            let axis = usize::from(
                rng.next_f64() * (horizontal_weight + vertical_weight) >= horizontal_weight
                    && vertical_weight > 0.0,
            );
            Some((rng.remove_random(&mut walls[axis])? as usize, AXIS_DIRECTIONS[axis]))
        }));
        for (node, direction) in batch.drain(..) {
            if components.union(node, lattice.get_neighbor(node, direction)) {
                lattice.visit_node(node);
                lattice.carve_link(node, direction)?;
            }
        }
        lattice.progress().check_cancelled()?;
    }
    Ok(())
}
