//! Tests the placement of Start, Goal and their doorways in the outer wall.

use anahori::config::EndpointKind;
use anahori::{CellPos, Level, Preset, Warning};
use proptest::prelude::*;

use crate::oracle::FloorGraph;
use crate::support::{
    any_painted_preset, create_preset, create_proptest_config, generate_level, try_generate, with_settings,
};

proptest! {
    #![proptest_config(create_proptest_config(1000))]

    #[test]
    fn opposite_endpoints_lie_on_opposite_sides_of_the_floor(mut preset in any_painted_preset(24), fixed_start_index in any::<Option<prop::sample::Index>>()) {
        preset.layout.steps.retain(|step| step.action.kind() != "mirror");
        let mut preset = with_settings(preset, "route.ends=opposite route.start=auto route.goal=auto route.doors=false");
        let Some(level) = try_generate(&preset) else { return Ok(()) };
        preset.layout.route.start = fixed_start_index.map(|index| index.get(&level.route).position);
        let Some(level) = try_generate(&preset) else { return Ok(()) };

        let graph = FloorGraph::from_level(&level);
        let (start, goal) = (graph.cell_to_tile(level.start.position), graph.cell_to_tile(level.goal.position));
        let floor: Vec<_> = graph.compute_distances(start).into_keys().collect();
        let spans_axis = |get_coordinate: fn(&(i32, i32)) -> i32| {
            let (min, max) = (floor.iter().map(get_coordinate).min().unwrap(), floor.iter().map(get_coordinate).max().unwrap());
            let separation = (get_coordinate(&start) - get_coordinate(&goal)).abs();
            min < max && [min, max].contains(&get_coordinate(&goal)) && separation * if fixed_start_index.is_some() { 2 } else { 1 } >= max - min
        };
        assert!(floor.len() == 1 || spans_axis(|tile| tile.0) || spans_axis(|tile| tile.1));
    }

    #[test]
    fn requested_doorways_are_carved_or_reported(preset in any_painted_preset(12), doors in prop::sample::select(&["true", "start", "goal"][..])) {
        let preset = with_settings(preset, &format!("route.doors={doors}"));
        let Some(level) = try_generate(&preset) else { return Ok(()) };
        let (start, goal) = ((level.start.position, preset.layout.route.start), (level.goal.position, preset.layout.route.goal));
        let endpoints = match doors {
            "true" if !level.warnings.contains(&Warning::NoExit) => vec![start, goal],
            "goal" => vec![goal],
            _ => vec![start],
        };
        let doorway_cells = list_doorway_cells(&level);
        assert_eq!(doorway_cells.len(), endpoints.len());
        // An endpoint is the cell next to its doorway, unless the preset fixes it.
        for ((endpoint, fixed_cell), doorway_cell) in endpoints.into_iter().zip(doorway_cells) {
            assert_eq!(endpoint, fixed_cell.unwrap_or(doorway_cell));
        }
    }
}

/// Returns the floor cell adjacent to each doorway of `level`.
fn list_doorway_cells(level: &Level) -> Vec<CellPos> {
    let (graph, pitch) = (FloorGraph::from_level(level), level.metrics.pitch as i32);
    let find_adjacent_cell = |[column, row]: [usize; 2]| {
        let (x, y) = graph
            .iter_cell_tiles()
            .find(|&(x, y)| (x - column as i32).abs() + (y - row as i32).abs() == 1)
            .unwrap();
        CellPos::new(((x - 1) / pitch) as u32, ((y - 1) / pitch) as u32)
    };
    level.grid().doorways().map(Into::into).map(find_adjacent_cell).collect()
}

#[test]
fn small_dungeon_separates_start_and_goal() {
    let dungeon = with_settings(Preset::open("dungeon").unwrap(), "rooms.count=3 route.ends=opposite");
    for seed in 0..1000 {
        let level = generate_level(&with_settings(dungeon.clone(), &format!("seed={seed}")));
        assert!(level.goal.position.x >= level.start.position.x + 3, "seed {seed}");
    }
}

#[test]
fn central_goal_warns_only_if_it_requests_a_doorway() {
    let maze = create_preset(&["maze"], "grid.walls=thin grid.width=21 grid.height=21 route.goal=10,10");
    let entrance_level = generate_level(&with_settings(maze.clone(), "route.doors=start"));
    assert_eq!(
        (list_doorway_cells(&entrance_level), entrance_level.goal.position, &entrance_level.warnings[..]),
        (vec![entrance_level.start.position], CellPos::new(10, 10), &[][..])
    );
    let two_doorway_level = generate_level(&with_settings(maze, "route.doors=true"));
    assert!(matches!(
        two_doorway_level.warnings[..],
        [Warning::DoorwayFarFromEndpoint { endpoint: EndpointKind::Goal, distance: 10.. }]
    ));
}

#[test]
fn blocked_doorways_produce_warnings() {
    let mut corridor = create_preset(&["walk"], "grid.width=3 grid.height=3 walk.floor=1 route.doors=true");
    for (x, y) in [(0, 0), (1, 0), (2, 0), (2, 1), (0, 2), (1, 2), (2, 2)] {
        corridor.layout.constraints.set_cell(CellPos::new(x, y), Some(false));
    }
    corridor.layout.constraints.doorways = vec![anahori::TilePos::new(2, 0).into()];
    assert_eq!(
        generate_level(&corridor).warnings,
        [Warning::NoExit, Warning::DoorwaySkipped { tile: anahori::TilePos::new(2, 0).into() }]
    );
}

#[test]
fn dead_end_markers_exclude_doorway_cells() {
    let text = "grid = { width = 4, height = 4, walls = 'thin' }\nroute = { doors = true, start = [2, 2] }\nstep = [{ kind = 'rooms', or_fewer = true, min_size = 2 }]\nmarker = [{ name = 'M', place = 'dead-ends', or_fewer = true }]";
    for seed in 0..200 {
        let level = generate_level(&with_settings(Preset::from_toml(text).unwrap(), &format!("seed={seed}")));
        let graph = FloorGraph::from_level(&level);
        assert!(
            level.markers.iter().all(|marker| graph.count_neighbors(graph.cell_to_tile(marker.cell)) == 1),
            "seed {seed}"
        );
    }
}
