//! Rasterizes a room's shape within its bounds.

use super::allocator::RoomBounds;
use crate::config::RoomShape;
use crate::geometry::Direction;
use crate::grid::{Grid, TileFlags};
use crate::util::Rng;

/// The minimum side length, in cells, of a non-rectangular room. A smaller room becomes a rectangle.
const MIN_SHAPED_SIDE: usize = 5;
/// The minimum length, in cells, of a `RoomShape::Hall`. A shorter room has too little space for pillars and
/// becomes a rectangle.
const MIN_HALL_LENGTH: usize = 7;

pub(super) fn carve_room(grid: &mut Grid, bounds: RoomBounds, shape: RoomShape, rng: &mut Rng) {
    let [width, height] = bounds.size;
    let is_too_small = width.min(height) < MIN_SHAPED_SIDE
        || shape == RoomShape::Hall && width.max(height) < MIN_HALL_LENGTH;
    let shape = if is_too_small { RoomShape::Rectangle } else { shape };
    let missing_corner = if shape == RoomShape::L { rng.next_below(4) } else { 0 };
    let is_floor = |x: usize, y: usize| is_inside_shape(shape, bounds.size, [x, y], missing_corner);
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        let cell = grid.get_cell_index(bounds.top_left[0] + x, bounds.top_left[1] + y);
        if is_floor(x, y) {
            grid.set_flags(cell, TileFlags::FLOOR | TileFlags::ROOM);
            for (direction, is_room) in [
                (Direction::West, x > 0 && is_floor(x - 1, y)),
                (Direction::North, y > 0 && is_floor(x, y - 1)),
            ] {
                if is_room {
                    grid.carve(grid.get_adjacent_tile(cell, direction));
                }
            }
        } else if shape == RoomShape::Hall && !grid.has_flags(cell, TileFlags::FLOOR) {
            grid.set_flags_with_walls(cell, TileFlags::ROOM | TileFlags::SOLID);
        }
    }
}

/// Returns whether `position` is floor in a room of `shape` and `size`. `missing_corner`, from 0 to 3,
/// selects the quadrant that `RoomShape::L` omits.
fn is_inside_shape(shape: RoomShape, size: [usize; 2], position: [usize; 2], missing_corner: usize) -> bool {
    let edge_distance = [0, 1].map(|axis| position[axis].min(size[axis] - 1 - position[axis]));
    match shape {
        RoomShape::Rectangle => true,
        RoomShape::Round => {
            // Measured in half cells from the center, to stay in integer arithmetic.
            let [x, y] = [0, 1].map(|axis| (2 * position[axis] + 1).abs_diff(size[axis]) * size[1 - axis]);
            x * x + y * y <= (size[0] * size[1]).pow(2)
        }
        RoomShape::Octagon => edge_distance[0] + edge_distance[1] >= (size[0].min(size[1]) * 3 + 1) / 10,
        RoomShape::L => (0..2).any(|axis| {
            let corner_distance = if missing_corner >> axis & 1 == 0 {
                position[axis]
            } else {
                size[axis] - 1 - position[axis]
            };
            corner_distance >= size[axis] / 2
        }),
        RoomShape::Cross => (0..2).any(|axis| edge_distance[axis] >= (size[axis] + 1) / 4),
        RoomShape::Hall => {
            let long_axis = usize::from(size[1] > size[0]);
            let aisle_width = 1 + usize::from(size[1 - long_axis] >= 10);
            // Pillars are counted from both ends for symmetry, and must not be adjacent at the center.
            let is_pillar_position =
                edge_distance[long_axis] % 2 == 1 && 2 * edge_distance[long_axis] + 2 != size[long_axis];
            !(edge_distance[1 - long_axis] == aisle_width && is_pillar_position)
        }
    }
}
