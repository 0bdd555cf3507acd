//! Checks whether a generation error is justified, meaning that the preset may be unsatisfiable. The check
//! uses the error's variant and setting key, never its message.

use std::collections::HashSet;

use anahori::config::{CenterFeature, DoorwayMode, MeshLimits, ShapeKind, StairwellShape, WallMode};
use anahori::level::{Grid, GridMetrics, RegionKind};
use anahori::steps::{Action, Rooms};
use anahori::{CellLocation, CellPos, Direction, Error, Layout, Level, Preset, Progress};
use anahori_core::Error as CoreError;

use super::random_presets::{
    any_preset_with_heights, any_preset_with_rooms, sample_presets, with_storeys_unfiltered,
};

/// Generates the level of `preset`. Returns `None` if generation fails and the preset may be unsatisfiable.
/// Panics on any other error.
pub fn try_generate(preset: &Preset) -> Option<Level> {
    let error = match preset.generate(&Progress::default()) {
        Ok(level) => return Some(level),
        Err(Error::Level(error)) => error,
        Err(error) => panic!("{error}"),
    };
    assert!(is_error_justified(&preset.resolve_layout(), &error), "unjustified generation error: {error}");
    None
}

fn is_error_justified((layout, limits): &(Layout, MeshLimits), error: &CoreError) -> bool {
    let key = match error {
        CoreError::Setting { key, .. } => key.as_str(),
        CoreError::NoFloor => return has_no_floor(layout, limits, 0),
        CoreError::NoFloorAfterStep { storey, step, .. } => {
            let is_enabled = layout.steps.iter().any(|other| other.id == *step && other.options.enabled);
            return is_enabled && has_no_floor(layout, limits, storey.unwrap_or(0));
        }
        CoreError::NoFloorOnStorey(storey) => return has_no_floor(layout, limits, *storey),
        _ => return false,
    };
    let is_resolved_by = |relax: &dyn Fn(&mut Layout)| {
        let mut relaxed = layout.clone();
        relax(&mut relaxed);
        !matches!(relaxed.generate_with(limits, &Progress::default()), Err(CoreError::Setting { key: error_key, .. }) if error_key == key)
    };
    let [start_storey, goal_storey] = layout.get_endpoint_storeys();
    let is_blocked = |cell, storey| InitialStorey::new(layout, storey).is_blocked(cell);
    match key {
        "touchup.cells" => is_all_floor_removed_by_post_edits(layout, limits),
        "shape.kind" => layout.storey_indices().any(|storey| can_shape_be_empty(layout, storey)),
        "route.start" => layout.route.start.is_some_and(|cell| is_blocked(cell, start_storey)),
        "route.goal" => layout.route.goal.is_some_and(|cell| is_blocked(cell, goal_storey)),
        "route.doors" => {
            layout.route.doors != DoorwayMode::Neither && !has_unobstructed_path_to_edge(layout, limits)
        }
        "grid.storeys" => layout.is_stacked() && !has_space_for_stairs(layout, limits, 1),
        "stairwells.count" => {
            layout.is_stacked()
                && layout.stairwells.count > 1
                && !has_space_for_stairs(layout, limits, layout.stairwells.count)
                && is_resolved_by(&|layout| layout.stairwells.count = 1)
        }
        _ => match find_rooms_setting(layout, key) {
            Some((_, rooms, "min_size")) => rooms.min_size > rooms.max_size,
            Some((index, rooms, "count")) => {
                let allow_fewer = |layout: &mut Layout| {
                    layout.steps[index].action = Rooms { or_fewer: true, ..rooms.clone() }.into();
                };
                !rooms.or_fewer && !has_space_for_rooms(layout, rooms) && is_resolved_by(&allow_fewer)
            }
            _ => false,
        },
    }
}

/// Parses `key` as `step_id.parameter`, and returns the step's index, its settings and the parameter name.
/// Returns `None` unless `step_id` names an enabled `rooms` step.
fn find_rooms_setting<'a>(layout: &'a Layout, key: &'a str) -> Option<(usize, &'a Rooms, &'a str)> {
    let (id, parameter) = key.rsplit_once('.')?;
    let index = layout.steps.iter().position(|step| step.id == id && step.options.enabled)?;
    let Action::Rooms(rooms) = &layout.steps[index].action else { return None };
    Some((index, rooms, parameter))
}

fn iter_cells(layout: &Layout) -> impl Iterator<Item = CellPos> {
    (0..layout.grid.height).flat_map(|y| (0..layout.grid.width).map(move |x| CellPos::new(x, y)))
}

fn is_in_bounds(layout: &Layout, cell: CellPos) -> bool {
    cell.x < layout.grid.width && cell.y < layout.grid.height
}

/// One storey's grid with its shape and constraints applied, before any step has run.
struct InitialStorey<'a> {
    layout: &'a Layout,
    storey: u8,
    grid: Grid,
}

impl<'a> InitialStorey<'a> {
    fn new(layout: &'a Layout, storey: u8) -> Self {
        let (grid, shape, constraints) =
            (layout.grid.clone(), layout.shape.clone(), layout.constraints.extract_storey(storey));
        let initial_layout = Layout { grid, shape, constraints, ..Layout::default() };
        Self { layout, storey, grid: initial_layout.carve_grid(&Progress::default()).unwrap() }
    }

    /// Returns whether `cell` is outside the shape, is painted as wall, or may be made a wall by a mirror
    /// step.
    fn is_blocked(&self, cell: CellPos) -> bool {
        let Self { layout, storey, grid } = self;
        if !grid.is_inside(cell)
            || layout.constraints.get_cell(CellLocation::new(*storey, cell)) == Some(false)
        {
            return true;
        }
        let (mirrored_x, mirrored_y) = (layout.grid.width - 1 - cell.x, layout.grid.height - 1 - cell.y);
        let mirrored_cells = [
            CellPos::new(mirrored_x, cell.y),
            CellPos::new(cell.x, mirrored_y),
            CellPos::new(mirrored_x, mirrored_y),
        ];
        layout.compute_storey_symmetry(*storey).is_some()
            && mirrored_cells.iter().any(|&mirrored_cell| !grid.is_inside(mirrored_cell))
    }
}

/// Returns whether `storey` has no fixed endpoint, no fixed marker, and no floor cell in its last playback
/// snapshot.
fn has_no_floor(layout: &Layout, limits: &MeshLimits, storey: u8) -> bool {
    let mut endpoints =
        [layout.route.start, layout.route.goal].into_iter().zip(layout.get_endpoint_storeys());
    let has_endpoint = endpoints.any(|(cell, endpoint_storey)| cell.is_some() && endpoint_storey == storey);

    let initial_storey = InitialStorey::new(layout, storey);
    let fixed_sets =
        layout.markers.iter().filter(|set| set.rule.place == anahori::config::PlacementRule::Fixed);
    let mut fixed_locations = fixed_sets.flat_map(|set| &set.rule.at);
    let has_marker = fixed_locations
        .any(|location| location.storey == storey && !initial_storey.is_blocked(location.position));

    let last_grid = &capture_last_grids(layout, limits)[usize::from(storey)];
    !has_endpoint && !has_marker && !iter_cells(layout).any(|cell| last_grid.is_floor_cell(cell))
}

/// Returns each storey's grid from its last playback snapshot, even if generation fails.
fn capture_last_grids(layout: &Layout, limits: &MeshLimits) -> Vec<Grid> {
    let mut grids: Vec<_> =
        layout.storey_indices().map(|storey| InitialStorey::new(layout, storey).grid).collect();
    let _ = layout.run_playback(limits, &Progress::default(), &mut |snapshot| {
        grids[usize::from(snapshot.storey)] = snapshot.to_grid();
        Ok(())
    });
    grids
}

/// Returns `cell` and its eight neighbors. Negative coordinates wrap around, so they are out of bounds.
fn list_neighborhood(cell: CellPos) -> impl Iterator<Item = CellPos> {
    (0..9).map(move |index| {
        CellPos::new((cell.x + index % 3).wrapping_sub(1), (cell.y + index / 3).wrapping_sub(1))
    })
}

/// Returns whether the grid has thin walls and `paint.walls` sets any tile in the 3x3 block centered on
/// `cell`.
fn has_painted_wall(layout: &Layout, CellLocation { storey, position: cell }: CellLocation) -> bool {
    let mut tiles = list_neighborhood(CellPos::new(2 * cell.x + 1, 2 * cell.y + 1));
    layout.grid.walls == WallMode::Thin
        && tiles.any(|tile| {
            layout
                .constraints
                .walls
                .get(anahori::TileLocation::new(storey, [tile.x as usize, tile.y as usize].into()))
                .is_some()
        })
}

fn is_all_floor_removed_by_post_edits(layout: &Layout, limits: &MeshLimits) -> bool {
    layout.generate_unedited(limits, &Progress::default()).is_ok_and(|level| {
        let is_floor_after_edits =
            |cell| layout.post_edits.cells.get(cell).unwrap_or(level.grid().is_floor_cell(cell));
        !iter_cells(layout).any(is_floor_after_edits)
    })
}

fn can_shape_be_empty(layout: &Layout, storey: u8) -> bool {
    let (grid, shape, constraints) = (&layout.grid, &layout.shape, layout.constraints.extract_storey(storey));
    let diameter = f64::from(grid.width.min(grid.height));
    let is_in_outline = |cell: CellPos| {
        let [x, y] = [(cell.x, grid.width), (cell.y, grid.height)]
            .map(|(coordinate, cell_count)| f64::from(2 * coordinate + 1) - f64::from(cell_count));
        let normalized_radius = x.hypot(y) / diameter;
        match shape.kind {
            ShapeKind::Rectangle => true,
            ShapeKind::Circle => normalized_radius <= 1.0,
            ShapeKind::Ring => shape.hole < normalized_radius && normalized_radius <= 1.0,
            ShapeKind::Image => false,
        }
    };
    let is_inside = |cell| {
        constraints.get_cell(cell) == Some(true) || constraints.shape.get(cell).unwrap_or(is_in_outline(cell))
    };
    // A grid at least as large as the image samples every pixel, both dark and light.
    let samples_every_pixel = shape.kind == ShapeKind::Image
        && constraints.shape.is_empty()
        && shape.image.size().iter().all(|&pixel_count| pixel_count as f64 <= diameter);
    !samples_every_pixel && !iter_cells(layout).any(is_inside)
}

/// Returns whether a doorway is guaranteed to fit: without doorways the floor is connected, and every storey
/// has a floor cell with an unobstructed straight path to the grid's edge.
fn has_unobstructed_path_to_edge(layout: &Layout, limits: &MeshLimits) -> bool {
    let mut closed_layout = layout.clone();
    closed_layout.route.doors = DoorwayMode::Neither;
    // `one_entrance` closes room entrances only after the doorways are carved, so disable it.
    closed_layout.roles.iter_mut().for_each(|role| role.rule.one_entrance = false);
    let Ok(level) = closed_layout.generate_unedited(limits, &Progress::default()) else { return false };

    level.component_count == 1
        && layout.storey_indices().all(|index| {
            let (initial_storey, storey) = (InitialStorey::new(layout, index), level.storey(index));
            // The walls of a stairwell or a room prefab cannot be carved.
            let has_solid_walls = |cell: CellPos| {
                let is_room = |id| storey.regions()[id].kind == RegionKind::Room;
                level.find_stairwell_at(CellLocation::new(index, cell)).is_some()
                    || !layout.room_prefabs.is_empty()
                        && storey.regions().find_by_cell(&storey.grid, cell).is_some_and(is_room)
            };
            let is_carvable = |cell: CellPos| {
                !initial_storey.is_blocked(cell)
                    && !has_painted_wall(layout, CellLocation::new(index, cell))
                    && !list_neighborhood(cell)
                        .filter(|&neighbor| is_in_bounds(layout, neighbor))
                        .any(has_solid_walls)
            };
            let has_path_to_edge = |from: CellPos, direction: Direction| {
                let line = std::iter::successors(Some(from.to_adjacent(direction)), |cell| {
                    Some(cell.to_adjacent(direction))
                });
                let mut line = line.take_while(|&cell| is_in_bounds(layout, cell));
                is_carvable(from) && line.all(|cell| is_carvable(cell) && !storey.grid.is_floor_cell(cell))
            };
            let mut floor_cells = iter_cells(layout).filter(|&cell| storey.grid.is_floor_cell(cell));
            floor_cells
                .any(|cell| Direction::ALL.into_iter().any(|direction| has_path_to_edge(cell, direction)))
        })
}

/// Returns whether `layout` has the rectangle shape and no constraints, locked areas or room prefabs.
fn is_unconstrained_rectangle(layout: &Layout) -> bool {
    layout.shape.kind == ShapeKind::Rectangle
        && layout.constraints.is_empty()
        && layout.locked_areas.is_empty()
        && layout.room_prefabs.is_empty()
}

/// Returns whether `rooms.count` rooms of `rooms.min_size` are guaranteed to fit in rows.
fn has_space_for_rooms(layout: &Layout, rooms: &Rooms) -> bool {
    let min_corridor_gap = if rooms.tidy && rooms.corridors { rooms.corridor_width + 2 } else { 1 };
    let gap = rooms.gap.max(min_corridor_gap);
    let [column_count, row_count] =
        [layout.grid.width, layout.grid.height].map(|side| (side + gap) / (rooms.min_size + gap));
    is_unconstrained_rectangle(layout) && !rooms.keep_apart && column_count * row_count >= rooms.count
}

/// Returns an upper bound on the height that a stairwell climbs, in meters.
fn compute_max_rise(layout: &Layout, limits: &MeshLimits) -> f64 {
    let (height, clearance) = (&layout.height, limits.clearance);
    let iter_rules = || layout.roles.iter().map(|role| &role.rule);
    let find_max = |values: &mut dyn Iterator<Item = f64>| values.map(f64::abs).fold(0.0, f64::max);
    let locations = layout
        .storey_indices()
        .flat_map(|storey| iter_cells(layout).map(move |cell| CellLocation::new(storey, cell)));

    let ceilings = [clearance.passage_height, height.room_ceiling_min, height.room_ceiling_max];
    let ceiling = find_max(&mut iter_rules().map(|rule| rule.ceiling).chain(ceilings));
    let room_floor = find_max(
        &mut iter_rules().map(|rule| rule.floor).chain([height.room_floor_min, height.room_floor_max]),
    );
    let center_height = find_max(
        &mut iter_rules().filter(|rule| rule.middle != CenterFeature::Flat).map(|rule| rule.middle_height),
    );
    let painted_height =
        find_max(&mut locations.filter_map(|location| layout.constraints.heights.get(location)));
    let flood_height = if layout.water.flood { layout.water.level.max(0.0) } else { 0.0 };
    let height_range = height.descent.abs()
        + 4.0 * height.rolling
        + 2.0 * (room_floor + center_height + painted_height)
        + flood_height;
    let rise = layout
        .grid
        .storey_height
        .max(ceiling + height_range + clearance.roof_thickness + clearance.slab_thickness);
    // A stairwell that is too short is placed again with a 10% margin.
    if layout.has_heights() { 1.1 * rise } else { rise }
}

/// Returns whether `count` stairwells are guaranteed to fit between each pair of adjacent storeys. This
/// requires a rectangle of cells that is unreserved on both storeys. It must fit the new stairwells, those
/// from the storey below, and a wall and a corridor around each.
fn has_space_for_stairs(layout: &Layout, limits: &MeshLimits, count: u32) -> bool {
    // In cells: one wall and one corridor on each side of a stairwell.
    const MARGIN: u32 = 4;
    // Organic stairs use 80% of the maximum gradient.
    let stair_length =
        compute_max_rise(layout, limits) / (0.8 * f64::from(layout.height.slope).to_radians().tan());
    let stair_cell_count =
        (stair_length / GridMetrics::from_settings(&layout.grid).cell_spacing()).ceil() as u32 + 1;
    let lane_pitch = if layout.grid.walls == WallMode::Thin { 1 } else { 2 };
    let lane_counts = match layout.stairwells.shape {
        StairwellShape::Straight => 1..=1,
        StairwellShape::Turning => 2..=4,
        StairwellShape::Auto => 1..=4,
    };

    let (grids, initial_storeys) = (
        capture_last_grids(layout, limits),
        layout.storey_indices().map(|storey| InitialStorey::new(layout, storey)),
    );
    let fixed_sets =
        layout.markers.iter().filter(|set| set.rule.place == anahori::config::PlacementRule::Fixed);
    let fixed_cells = fixed_sets.flat_map(|set| &set.rule.at).map(|location| location.position);
    let fixed_cells: Vec<_> = fixed_cells.chain(layout.route.start).chain(layout.route.goal).collect();
    let list_free_cells = |(initial_storey, grid): (InitialStorey, &Grid)| -> HashSet<CellPos> {
        let is_free = |&cell: &CellPos| {
            let location = CellLocation::new(initial_storey.storey, cell);
            // Any floor cell may belong to a room prefab.
            let may_be_prefab = !layout.room_prefabs.is_empty() && grid.is_floor_cell(cell);
            let is_painted =
                layout.constraints.get_cell(location).is_some() || has_painted_wall(layout, location);
            !(initial_storey.is_blocked(cell) || is_painted || may_be_prefab || fixed_cells.contains(&cell))
        };
        iter_cells(layout).filter(is_free).collect()
    };
    let free_cells: Vec<_> = initial_storeys.zip(&grids).map(list_free_cells).collect();

    layout.locked_areas.is_empty()
        && free_cells.windows(2).enumerate().all(|(lower_storey, pair)| {
            let stairwell_count = count + if lower_storey > 0 { layout.stairwells.count } else { 0 };
            let has_free_rectangle = |[width, height]: [u32; 2]| {
                iter_cells(layout).any(|corner| {
                    let mut cells = (0..width * height)
                        .map(|index| CellPos::new(corner.x + index % width, corner.y + index / width));
                    cells.all(|cell| pair.iter().all(|free| free.contains(&cell)))
                })
            };
            lane_counts.clone().any(|lane_count: u32| {
                // A lane is one straight flight of stairs. Each turn needs a landing cell at the end of both
                // adjacent lanes.
                let length = stair_cell_count.div_ceil(lane_count) + (lane_count - 1).min(2) + MARGIN;
                let width = stairwell_count * ((lane_count - 1) * lane_pitch + 1 + MARGIN);
                has_free_rectangle([length, width]) || has_free_rectangle([width, length])
            })
        })
}

/// Fabricates errors for random presets that generate successfully, and checks the percentage that
/// `is_error_justified` rejects.
#[test]
fn false_doorway_and_stairwell_errors_are_detected() {
    let list_layouts = |presets: Vec<Preset>| -> Vec<(Layout, MeshLimits)> {
        presets.iter().filter(|preset| try_generate(preset).is_some()).map(Preset::resolve_layout).collect()
    };
    let single_storey_layouts = list_layouts(sample_presets(any_preset_with_rooms(20), 300));
    let multi_storey_layouts =
        list_layouts(sample_presets(with_storeys_unfiltered(any_preset_with_rooms(20)), 300));
    let layouts_with_heights =
        list_layouts(sample_presets(with_storeys_unfiltered(any_preset_with_heights(20, "solid")), 300));
    let cases = [
        ("route.doors", &single_storey_layouts, 90),
        ("route.doors", &multi_storey_layouts, 70),
        ("grid.storeys", &multi_storey_layouts, 35),
        ("grid.storeys", &layouts_with_heights, 10),
    ];
    for (key, layouts, min_percent) in cases {
        let is_applicable = |(layout, _): &&(Layout, MeshLimits)| {
            key != "route.doors" || layout.route.doors != DoorwayMode::Neither
        };
        let layouts: Vec<_> = layouts.iter().filter(is_applicable).collect();
        let detected_count =
            layouts.iter().filter(|layout| !is_error_justified(layout, &CoreError::setting(key, ""))).count();
        assert!(
            100 * detected_count >= min_percent * layouts.len(),
            "{key}: {detected_count} of {}",
            layouts.len()
        );
    }
}

#[test]
fn oracle_distinguishes_justified_from_unjustified_errors() {
    let cases = [
        ("rooms.count", "rooms.count=500"),
        ("rooms.min_size", "rooms.min_size=20"),
        ("route.start", "route.start=64,0"),
        ("route.goal", "route.goal=0,0 shape.kind=circle"),
        ("shape.kind", "shape.kind=ring grid.width=1 grid.height=1"),
        ("grid.storeys", "grid.storeys=2 grid.width=4 grid.height=4 rooms.count=1 height.slope=5"),
    ];
    let spacious_preset =
        super::create_preset(&["rooms"], "route.start=9,9 route.goal=50,50 route.doors=true");
    let two_storey_preset =
        super::with_settings(spacious_preset.clone(), "grid.storeys=2 stairwells.count=2");
    for (key, settings) in cases {
        let preset = super::create_preset(&["rooms"], settings);
        let (layout, limits) = preset.resolve_layout();
        let error = layout.generate_with(&limits, &Progress::default()).unwrap_err();
        assert!(matches!(&error, CoreError::Setting { key: error_key, .. } if error_key == key), "{error}");
        assert!(is_error_justified(&preset.resolve_layout(), &error), "{error}");
        assert!(!is_error_justified(&two_storey_preset.resolve_layout(), &error), "{error}");
    }
    for error in
        [CoreError::NoFloor, CoreError::setting("route.doors", ""), CoreError::setting("Set0.count", "")]
    {
        assert!(!is_error_justified(&spacious_preset.resolve_layout(), &error), "{error}");
    }
    assert!(!is_error_justified(
        &two_storey_preset.resolve_layout(),
        &CoreError::setting("stairwells.count", "")
    ));
}
