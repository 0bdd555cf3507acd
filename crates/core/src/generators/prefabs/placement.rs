//! Places room prefabs on the grid.

use super::mirroring::flip_direction;
use crate::config::{self, AsciiTemplate, Layout, RoomPrefab};
use crate::generators::rooms::{RoomAllocator, RoomBounds};
use crate::geometry::{Direction, Rect};
use crate::grid::{CellIndex, GenerationContext, Grid, PrefabInstance, PrefabOrientation, TileFlags};
use crate::util::{Error, Rng, RngStream};

/// The number of random positions to try per copy before scanning the grid for free space.
const MAX_PLACEMENT_ATTEMPTS: usize = 100;

/// A rotated or mirrored template, with the orientation that produced it.
type OrientedTemplate = (AsciiTemplate, PrefabOrientation);

pub(crate) fn place_prefabs(layout: &Layout, context: &mut GenerationContext) -> Result<(), Error> {
    // One cell of wall, plus enough width for a corridor to reach any door socket.
    let margin = 1 + layout.find_widest_corridors().map_or(1, |corridors| corridors.width as usize);
    for (prefab_index, prefab) in layout.room_prefabs.iter().enumerate() {
        let mut rng = RngStream::RoomPrefab(prefab.id()).create_rng(layout.seed);
        for ((template, orientation), bounds) in choose_placements(prefab, margin, context, &mut rng)? {
            let instance = stamp_template(
                &mut context.grid,
                prefab_index,
                &template,
                orientation,
                bounds.to_rect(),
                margin as i32,
            );
            context.tick([instance.floor_cell.to_tile()])?;
            context.placed_prefabs.push(instance);
        }
    }
    context.grid.update_pillars();
    Ok(())
}

/// Chooses an orientation and bounds for each copy of `prefab`.
fn choose_placements(
    prefab: &RoomPrefab,
    margin: usize,
    context: &GenerationContext,
    rng: &mut Rng,
) -> Result<Vec<(OrientedTemplate, RoomBounds)>, Error> {
    let (rule, grid_bounds) = (&prefab.rule, RoomBounds::from_grid(&context.grid));
    let rotate_variant = |(template, orientation): &OrientedTemplate| {
        Some((template.to_rotated(), orientation.map(|direction| direction.rotate_clockwise(1))))
    };
    let rotations =
        std::iter::successors(Some((rule.plan.clone(), PrefabOrientation::IDENTITY)), rotate_variant);
    let rotation_count = if rule.turn { 4 } else { 1 };
    let mut variants: Vec<_> = rotations.take(rotation_count).collect();
    if rule.mirror {
        let mirror_variant = |(template, orientation): OrientedTemplate| {
            (template.to_mirrored(), orientation.map(|direction| flip_direction(direction, [true, false])))
        };
        variants.extend(variants.clone().into_iter().map(mirror_variant));
    }
    let sizes: Vec<_> = variants
        .iter()
        .map(|(template, _)| template.compute_bounds().size().map(|side| side as usize + 2 * margin))
        .collect();

    let (mut allocator, mut variant_indices, count) =
        (RoomAllocator::new(context, 1), Vec::new(), rule.count as usize);
    allocator.reserve_rooms();
    for _ in 0..count {
        let mut sample_placement = || {
            let variant_index = rng.next_below(variants.len());
            let [max_x, max_y] =
                [0, 1].map(|axis| grid_bounds.size[axis].checked_sub(sizes[variant_index][axis]));
            Some((
                variant_index,
                RoomBounds {
                    top_left: [rng.next_in_range(0, max_x?), rng.next_in_range(0, max_y?)],
                    size: sizes[variant_index],
                },
            ))
        };
        if let Some((variant_index, bounds)) = (0..MAX_PLACEMENT_ATTEMPTS)
            .filter_map(|_| sample_placement())
            .find(|&(_, bounds)| allocator.is_free(bounds))
        {
            allocator.allocate(bounds);
            variant_indices.push(variant_index);
        }
        context.progress.check_cancelled()?;
    }
    // Rotation only swaps width and height, so the first two variants cover every size.
    for (variant_index, &size) in sizes.iter().enumerate().take(2) {
        allocator.allocate_first_fit(size, count)?;
        variant_indices.resize(allocator.allocated.len(), variant_index);
    }
    if variant_indices.len() < count && !rule.or_fewer {
        let ([width, height], placed_count) = (sizes[0], variant_indices.len());
        let message = format!(
            "only {placed_count} of {count} fit, since each needs {width}x{height} free cells with its walls and a corridor margin: lower it, enlarge the grid, or set or_fewer"
        );
        return Err(Error::setting(format!("room.{}.count", prefab.name), message));
    }
    Ok(variant_indices
        .into_iter()
        .map(|variant_index| variants[variant_index].clone())
        .zip(allocator.allocated)
        .collect())
}

/// Carves `template` inside `outer_bounds`, and builds its walls over any existing floor.
fn stamp_template(
    grid: &mut Grid,
    prefab_index: usize,
    template: &AsciiTemplate,
    orientation: PrefabOrientation,
    outer_bounds: Rect,
    margin: i32,
) -> PrefabInstance {
    let floor_bounds = template.compute_bounds();
    let to_cell_index = |grid: &Grid, position: [i32; 2]| {
        let [x, y] = [0, 1]
            .map(|axis| (outer_bounds.min[axis] + margin + position[axis] - floor_bounds.min[axis]) as usize);
        grid.get_cell_index(x, y)
    };
    let floor_cells: Vec<_> =
        template.iter_floor_positions().map(|position| to_cell_index(grid, position)).collect();
    let door_sockets = template.iter_positions().filter_map(|position| template.get_door_socket(position));
    let door_sockets: Vec<_> = door_sockets
        .map(|(inner_position, outward)| (to_cell_index(grid, inner_position), outward))
        .collect();

    // Without door sockets the walls stay carvable, so that a corridor can enter anywhere.
    let wall_flags = (TileFlags::ROOM | TileFlags::SOLID).keep_if(!door_sockets.is_empty());
    for tile in floor_cells.iter().flat_map(|&cell| grid.get_neighborhood(cell)).collect::<Vec<_>>() {
        if !grid.has_flags(tile, TileFlags::SOLID | TileFlags::PAINTED_FLOOR) {
            grid.replace_flags(tile, wall_flags);
        }
    }
    let is_within_floor =
        |&position: &[i32; 2]| floor_bounds.expand([-1, -1]).contains(Rect::from_min_size(position, [1, 1]));
    for position in template
        .iter_positions()
        .filter(is_within_floor)
        .filter(|&position| template.get_symbol(position) == config::WALL)
    {
        grid.fill_cell(to_cell_index(grid, position));
        grid.set_flags_with_walls(to_cell_index(grid, position), TileFlags::ROOM | TileFlags::SOLID);
    }
    for position @ [x, y] in template.iter_floor_positions() {
        let cell = to_cell_index(grid, position);
        grid.replace_flags(cell.to_tile(), TileFlags::FLOOR | TileFlags::ROOM);
        for (direction, neighbor) in [(Direction::East, [x + 1, y]), (Direction::South, [x, y + 1])] {
            if template.is_floor(neighbor) {
                open_wall(grid, cell, direction);
            }
        }
    }
    for &(cell, outward) in &door_sockets {
        let socket_tile = grid.get_adjacent_tile(cell, outward);
        if grid.is_room_wall(socket_tile)
            && !(grid.is_thin() && grid.has_flags(grid.get_neighbor(cell, outward), TileFlags::SOLID))
        {
            grid.replace_flags(socket_tile, TileFlags::empty());
        }
    }

    let letters =
        template.iter_floor_positions().filter(|&position| template.get_symbol(position).is_alphanumeric());
    let marker_letters =
        letters.map(|position| (to_cell_index(grid, position), template.get_symbol(position))).collect();
    PrefabInstance {
        prefab_index,
        bounds: outer_bounds,
        orientation,
        floor_cell: floor_cells[0],
        door_sockets,
        marker_letters,
    }
}

/// Opens the wall between `cell` and its neighbor in `direction`, unless it is painted as closed.
fn open_wall(grid: &mut Grid, cell: CellIndex, direction: Direction) {
    let wall_tile = grid.get_adjacent_tile(cell, direction);
    if grid.is_room_wall(wall_tile) {
        grid.clear_flags(wall_tile, TileFlags::SOLID);
    }
    grid.carve(wall_tile);
}
