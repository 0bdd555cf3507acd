//! The step that carves rooms and the corridors between them.

mod allocator;
mod connectors;
mod corridor_search;
mod corridors;
mod shapes;

use crate::config::{Arrangement, RoomShape, Rooms};
use crate::connect::TunnelCarver;
use crate::geometry::Direction;
use crate::grid::{GenerationContext, Grid, TileFlags, TileIndex};
use crate::util::{Error, Rng};
pub(crate) use allocator::{RoomAllocator, RoomBounds};
pub(crate) use corridors::CorridorCarver;

/// The number of random positions to try per room before scanning the grid for free space.
const MAX_PLACEMENT_ATTEMPTS: usize = 40;

impl Rooms {
    pub(super) fn run(&self, context: &mut GenerationContext, rng: &mut Rng) -> Result<(), Error> {
        let room_bounds = self.choose_room_bounds(context, rng)?;
        for &bounds in &room_bounds {
            let shape = match self.shapes[..] {
                [] => RoomShape::Rectangle,
                [shape] => shape,
                ref shapes => shapes[rng.next_below(shapes.len())],
            };
            shapes::carve_room(&mut context.grid, bounds, shape, rng);
            let [x, y] = [0, 1].map(|axis| bounds.top_left[axis] + bounds.size[axis] / 2);
            context.tick([context.grid.get_cell_index(x, y).to_tile()])?;
        }
        match self.create_corridor_carver() {
            None => Ok(()),
            Some(CorridorCarver { width: 1, is_tidy: false, .. }) if context.placed_prefabs.is_empty() => {
                self.connect_with_tunnels(&room_bounds, context, rng)
            }
            Some(carver) => Ok(carver.connect_rooms(context, &[], rng)?),
        }
    }

    /// Connects the rooms by the shortest tunnels, which may enter a room anywhere.
    fn connect_with_tunnels(
        &self,
        room_bounds: &[RoomBounds],
        context: &mut GenerationContext,
        rng: &mut Rng,
    ) -> Result<(), Error> {
        // The shortest tunnel often starts at a room's corner, where it looks like a defect. The first pass
        // therefore treats corner tiles as solid, and the second connects the remaining components.
        let mut corner_tiles: Vec<_> =
            room_bounds.iter().flat_map(|&bounds| list_corner_tiles(&context.grid, bounds)).collect();
        corner_tiles.retain(|&tile| context.grid.is_rock(tile));
        for (flags, loop_probability) in [(TileFlags::SOLID, self.loops), (TileFlags::empty(), 0.0)] {
            corner_tiles.iter().for_each(|&tile| context.grid.replace_flags(tile, flags));
            let components = context.find_components()?;
            TunnelCarver { rng: Some(&mut *rng), loop_probability, ..TunnelCarver::default() }
                .connect_components(context, components)?;
        }
        Ok(())
    }

    fn choose_room_bounds(
        &self,
        context: &GenerationContext,
        rng: &mut Rng,
    ) -> Result<Vec<RoomBounds>, Error> {
        if self.min_size > self.max_size {
            return Err(Error::setting(
                "min_size",
                format!("{} is more than max_size, which is {}", self.min_size, self.max_size),
            ));
        }
        let (room_count, min_side) = (self.count as usize, self.min_size as usize);
        let grid_bounds = RoomBounds::from_grid(&context.grid);
        let partitions = match self.arrangement {
            Arrangement::Scattered => vec![grid_bounds; room_count],
            Arrangement::Partition => grid_bounds.partition(room_count, min_side, rng),
        };
        let mut allocator = self.create_allocator(context);
        for partition in partitions {
            if let Some(bounds) = (0..MAX_PLACEMENT_ATTEMPTS)
                .filter_map(|_| self.sample_room_bounds(partition, rng))
                .find(|&bounds| allocator.is_free(bounds))
            {
                allocator.allocate(bounds);
            }
            context.progress.check_cancelled()?;
        }
        allocator.allocate_first_fit([min_side; 2], room_count)?;
        if allocator.allocated.len() < room_count && !self.or_fewer {
            // Random large rooms may waste space, so retry with tightly packed rooms of the minimum size.
            allocator = self.create_allocator(context);
            allocator.allocate_first_fit([min_side; 2], room_count)?;
            if allocator.allocated.len() < room_count {
                let message = format!(
                    "only {} of {room_count} rooms fit: lower it or min_size, enlarge the grid, or set or_fewer",
                    allocator.allocated.len()
                );
                return Err(Error::setting("count", message));
            }
        }
        Ok(allocator.allocated)
    }

    fn create_allocator<'a>(&self, context: &'a GenerationContext) -> RoomAllocator<'a> {
        // A corridor between two rooms needs a wall on each side.
        let corridor_gap = if self.tidy && self.corridors { self.corridor_width + 2 } else { 1 };
        let mut allocator = RoomAllocator::new(context, self.gap.max(corridor_gap) as usize);
        if self.keep_apart {
            allocator.reserve_rooms();
        } else if self.avoid_painted {
            allocator.reserve_painted_rooms();
        }
        allocator
    }

    /// Returns random room bounds inside `partition`, or `None` if it is narrower than `min_size`.
    fn sample_room_bounds(&self, partition: RoomBounds, rng: &mut Rng) -> Option<RoomBounds> {
        let mut room = partition;
        for axis in 0..2 {
            let max_side = partition.size[axis].min(self.max_size as usize);
            if max_side < self.min_size as usize {
                return None;
            }
            room.size[axis] = rng.next_in_range(self.min_size as usize, max_side);
            let start =
                partition.top_left[axis] + rng.next_in_range(0, partition.size[axis] - room.size[axis]);
            // On a thick grid, maze nodes are at even cell coordinates, so round `start` down to an even
            // number.
            room.top_left[axis] = (start & !1).max(partition.top_left[axis]);
        }
        Some(room)
    }
}

/// Returns the three tiles that surround each corner of `bounds`.
fn list_corner_tiles(grid: &Grid, bounds: RoomBounds) -> impl Iterator<Item = TileIndex> {
    let ([left, top], [right, bottom]) =
        (bounds.top_left, [0, 1].map(|axis| bounds.top_left[axis] + bounds.size[axis] - 1));
    let corners =
        [[right, top], [right, bottom], [left, bottom], [left, top]].map(|[x, y]| grid.get_cell_index(x, y));
    corners.into_iter().zip(Direction::ALL).flat_map(|(corner, direction)| {
        let side_tile = grid.get_adjacent_tile(corner, direction);
        [
            side_tile,
            grid.get_adjacent_tile(side_tile, direction.rotate_clockwise(3)),
            grid.get_adjacent_tile(corner, direction.rotate_clockwise(3)),
        ]
    })
}
