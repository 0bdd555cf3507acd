//! Connects the floor into one component. This is the first pass after the generator steps.

use crate::config::{Action, ConnectMode, Layout, Rooms, Symmetry};
use crate::connect::{TunnelCarver, TunnelProfile};
use crate::generators;
use crate::geometry::CellPos;
use crate::grid::{CellIndex, ConnectedComponents, GenerationContext, Grid, TileFlags};
use crate::level::Warning;
use crate::util::{Cancelled, Error, RngStream};

/// Connects the floor and returns the remaining components. `layout` must describe a single storey.
pub(crate) fn connect_components(
    layout: &Layout,
    context: &mut GenerationContext,
    warnings: &mut Vec<Warning>,
) -> Result<ConnectedComponents, Error> {
    if layout.route.connect == ConnectMode::Largest {
        retain_largest_component(context, layout.compute_symmetry())?;
    }
    if layout.find_first_rooms_step().is_none() {
        generators::place_prefabs(layout, context)?;
    }
    warnings.extend(carve_fixed_cells(layout, context)?);
    let components = match layout.route.connect {
        ConnectMode::Off => context.find_components()?,
        _ => carve_tunnels(layout, context, layout.compute_symmetry())?,
    };
    if components.count() == 0 {
        return Err(create_no_floor_error(layout, context));
    }
    warnings.extend(find_merged_room(layout, &context.grid));
    if components.count() > 1 && layout.route.connect != ConnectMode::Off {
        warnings.extend(diagnose_disconnection(context)?);
    }
    Ok(components)
}

/// Returns the error for a storey without floor, which names the responsible step if there is one.
fn create_no_floor_error(layout: &Layout, context: &GenerationContext) -> Error {
    let Some(step) = context.emptying_step_index.and_then(|index| layout.iter_enabled_steps().nth(index))
    else {
        return Error::NoFloor;
    };
    let (id, grid) = (&step.id, &context.grid);
    let advice = match &step.action {
        _ if grid.iter_cells().all(|cell| grid.has_flags(cell, TileFlags::SOLID)) => {
            "erase painted wall or enlarge the shape, since no cell can be dug".to_owned()
        }
        Action::Cellular(_) => format!("lower {id}.fill or {id}.rounds, or enlarge the grid or the shape"),
        Action::Rooms(rooms) if rooms.count == 0 => format!("raise {id}.count"),
        Action::Rooms(_) => format!("lower {id}.min_size, or enlarge the grid or the shape"),
        Action::Walk(_) => format!("raise {id}.floor"),
        Action::Maze(_) => "enlarge the grid or the shape".to_owned(),
        _ => "disable it, or dig more floor before it".to_owned(),
    };
    Error::NoFloorAfterStep { storey: None, step: id.clone(), advice }
}

/// Returns a warning if a generated room is adjacent to a painted room, with no wall between them. Returns
/// `None` if every enabled `rooms` step avoids painted rooms or separates its rooms.
fn find_merged_room(layout: &Layout, grid: &Grid) -> Option<Warning> {
    let can_merge = |rooms: &Rooms| rooms.count > 0 && !rooms.avoid_painted && !rooms.keep_apart;
    let step = layout
        .iter_enabled_steps()
        .find(|step| matches!(&step.action, Action::Rooms(rooms) if can_merge(rooms)))?;
    let layer = &layout.constraints.rooms;
    let is_generated_room = |cell: CellIndex| {
        grid.has_flags(cell, TileFlags::ROOM) && layer.get(grid.get_cell_pos(cell)).is_none()
    };
    let painted_cells = layer
        .iter()
        .filter(|&(_, is_room)| is_room)
        .filter_map(|(location, _)| grid.find_cell_index(location.position));
    let cell = painted_cells
        .filter(|&cell| grid.is_floor(cell))
        .find(|&cell| grid.iter_open_neighbors(cell).any(is_generated_room))?;
    Some(Warning::RoomMergedWithPainted { step: step.id.clone(), near: grid.get_cell_pos(cell) })
}

/// Carves tunnels between all components that can be connected. Solid room walls are breached only as a
/// fallback.
pub(crate) fn carve_tunnels(
    layout: &Layout,
    context: &mut GenerationContext,
    symmetry: Option<Symmetry>,
) -> Result<ConnectedComponents, Cancelled> {
    let mut components = context.find_components()?;
    for can_breach_walls in [false, true] {
        if components.count() < 2 || can_breach_walls && !context.grid.release_room_walls() {
            break;
        }
        TunnelCarver { symmetry, profile: create_tunnel_profile(layout), ..TunnelCarver::default() }
            .connect_components(context, components)?;
        components = context.find_components()?;
    }
    Ok(components)
}

/// Returns the tunnel profile of `layout.route`, or `None` for straight tunnels that are one cell wide.
fn create_tunnel_profile(layout: &Layout) -> Option<TunnelProfile> {
    let route = &layout.route;
    let widths = [route.tunnel_width, route.tunnel_width + route.tunnel_swell].map(|width| width as usize);
    let is_plain = widths == [1, 1] && route.tunnel_wander == 0.0;
    (!is_plain).then(|| TunnelProfile {
        width_range: widths,
        displacement: route.tunnel_wander,
        flags: TileFlags::empty(),
        rng: RngStream::RouteTunnels.create_rng(layout.seed),
    })
}

/// Fills every component except the largest and its mirror images. Painted floor is preserved, and is
/// connected by tunnels later.
fn retain_largest_component(
    context: &mut GenerationContext,
    symmetry: Option<Symmetry>,
) -> Result<(), Cancelled> {
    let grid = &mut context.grid;
    let components = ConnectedComponents::from_grid(grid, context.progress)?;
    let Some(&first_cell) = components.find_largest().first() else { return Ok(()) };
    let mirror_cells =
        symmetry.into_iter().flat_map(|symmetry| symmetry.iter_symmetric_cells(grid, first_cell));
    let retained_labels: Vec<_> =
        mirror_cells.chain([first_cell]).map(|cell| components.get_label_at(cell)).collect();
    for (cells, _) in components.iter().zip(1..).filter(|(_, label)| !retained_labels.contains(label)) {
        cells.iter().for_each(|&cell| grid.fill_cell(cell));
    }
    context.tick([])
}

/// Carves the cells that `layout` specifies for Start, Goal and markers. Returns a warning for each marker
/// cell that cannot be carved, or an error if the Start or Goal cell cannot be carved.
fn carve_fixed_cells(layout: &Layout, context: &mut GenerationContext) -> Result<Vec<Warning>, Error> {
    let grid = &mut context.grid;
    let mut carve_cell = |cell: CellPos| {
        let index = grid.find_cell_index(cell).ok_or("is off the board")?;
        match grid.get_flags(index) {
            flags if flags.contains(TileFlags::OUTSIDE) => return Err("is outside the shape"),
            flags if flags.contains(TileFlags::PAINTED_WALL) => return Err("is painted as wall"),
            flags if flags & (TileFlags::SOLID | TileFlags::ROOM) == TileFlags::SOLID => {
                return Err("mirrors a cell outside the shape");
            }
            _ => {}
        }
        let mirror_cells = layout
            .compute_symmetry()
            .into_iter()
            .flat_map(|symmetry| symmetry.iter_symmetric_cells(grid, index));
        for cell in mirror_cells.chain([index]).collect::<Vec<CellIndex>>() {
            if grid.is_room_wall(cell) {
                grid.clear_flags(cell, TileFlags::SOLID);
            }
            grid.carve(cell);
        }
        Ok(())
    };
    for (key, cell) in [("route.start", layout.route.start), ("route.goal", layout.route.goal)] {
        if let Some(cell) = cell {
            carve_cell(cell).map_err(|reason| {
                Error::setting(key, format!("cell {cell} {reason}: move it, or set it to \"auto\""))
            })?;
        }
    }
    let fixed_markers = layout
        .markers
        .iter()
        .flat_map(|set| set.get_fixed_cells().iter().map(move |&location| (set, location)));
    let skipped_markers = fixed_markers.filter(|&(_, location)| carve_cell(location.position).is_err());
    Ok(skipped_markers.map(|(set, cell)| Warning::MarkerSkipped { name: set.name.clone(), cell }).collect())
}

/// Returns warnings that explain why the floor is disconnected. Reruns tunnel carving on a copy of the grid
/// without painted walls, to determine whether those walls or the level's outline are the cause.
fn diagnose_disconnection(context: &GenerationContext) -> Result<Vec<Warning>, Cancelled> {
    let GenerationContext { grid, progress, .. } = context;
    let mut trial_context = GenerationContext::new(grid.clone(), progress, None);
    for tile in grid.iter_tiles().filter(|&tile| {
        grid.get_flags(tile) & (TileFlags::PAINTED_WALL | TileFlags::OUTSIDE) == TileFlags::PAINTED_WALL
    }) {
        trial_context.grid.clear_flags(tile, TileFlags::SOLID);
    }
    TunnelCarver::default().connect_components(&mut trial_context, context.find_components()?)?;

    let breached_tiles: Vec<_> = grid
        .iter_tiles()
        .filter(|&tile| {
            trial_context.grid.get_flags(tile).contains(TileFlags::PAINTED_WALL | TileFlags::FLOOR)
        })
        .collect();
    let tiles = breached_tiles.iter().map(|&tile| grid.get_position(tile)).collect();
    let paint_warning = breached_tiles
        .first()
        .map(|&first_tile| Warning::DisconnectedByConstraints { tiles, near: grid.get_cell_pos(first_tile) });
    let island_count = trial_context.find_components()?.count();
    Ok(paint_warning
        .into_iter()
        .chain((island_count > 1).then_some(Warning::Islands(island_count)))
        .collect())
}
