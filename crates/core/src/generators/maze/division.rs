use std::hint::select_unpredictable;

use super::direction_sampler::DirectionSampler;
use super::lattice::Lattice;
use crate::geometry::Direction;
use crate::util::{Cancelled, Rng};

/// A rectangle of nodes. `node` is its top left corner.
#[derive(Clone, Copy)]
struct NodeRect {
    node: usize,
    width: usize,
    height: usize,
}

/// Carves a maze by recursive division: splits each rectangle by a wall with one gap until it is one node
/// wide.
pub(super) fn carve_maze(
    lattice: &mut Lattice,
    sampler: &DirectionSampler,
    rng: &mut Rng,
) -> Result<(), Cancelled> {
    let (first_node, row_stride) =
        (lattice.get_node_index(0, 0), lattice.get_node_index(0, 1) - lattice.get_node_index(0, 0));
    // Splitting the longer side keeps rectangles close to square. The weights scale the two side lengths by
    // the axis bias before they are compared.
    let [width_weight, height_weight] =
        [1.0 - sampler.horizontal_probability, sampler.horizontal_probability]
            .map(|weight| (weight * 1024.0) as usize);
    let mut stack = vec![NodeRect { node: first_node, width: lattice.width, height: lattice.height }];
    while let Some(NodeRect { mut node, mut width, mut height }) = stack.pop() {
        while width.min(height) > 1 {
            let bits = rng.next_u64();
            let sample_below =
                |shift: u32, limit: usize| (((bits >> shift & 0xff_ffff) * limit as u64) >> 24) as usize;
            // Branchless selects, because the branch predictor cannot predict these conditions.
            let is_vertical = 2 * width * width_weight + (bits & 1) as usize > 2 * height * height_weight;
            let (length, breadth, length_stride, breadth_stride) = select_unpredictable(
                is_vertical,
                (width, height, 1, row_stride),
                (height, width, row_stride, 1),
            );
            let split_offset = 1 + sample_below(8, length - 1);
            let gap_node =
                node + (split_offset - 1) * length_stride + sample_below(32, breadth) * breadth_stride;
            lattice.try_carve_link(
                gap_node,
                select_unpredictable(is_vertical, Direction::East, Direction::South),
            )?;
            let (split_x, split_y) = select_unpredictable(is_vertical, (split_offset, 0), (0, split_offset));
            stack.push(NodeRect {
                node: node + split_offset * length_stride,
                width: width - split_x,
                height: height - split_y,
            });
            (width, height) =
                select_unpredictable(is_vertical, (split_offset, height), (width, split_offset));
        }
        let direction = select_unpredictable(width == 1, Direction::South, Direction::East);
        for _ in 1..width * height {
            lattice.visit_node(node);
            lattice.try_carve_link(node, direction)?;
            node = lattice.get_neighbor(node, direction);
        }
        lattice.visit_node(node);
    }
    Ok(())
}
