//! Tests layout generation: determinism, connectivity, measures, steps and errors.

use anahori::config::{ConnectMode, DoorwayMode, WallMode};
use anahori::level::TileKind;
use anahori::{Cancelled, CellPos, Error, Progress, Warning};
use proptest::prelude::*;

use crate::oracle::FloorGraph;
use crate::support::{
    any_layout, any_preset_with_rooms, create_preset, create_proptest_config, expect_generation_error,
    generate_level, try_generate, with_settings,
};

proptest! {
    #![proptest_config(create_proptest_config(1500))]

    #[test]
    fn generation_terminates_and_is_deterministic_and_connected(preset in any_layout(26)) {
        let Some(level) = try_generate(&preset) else { return Ok(()) };
        assert_eq!(generate_level(&preset), level);
        let graph = FloorGraph::from_level(&level);
        assert_eq!(graph.count_components(), level.component_count);
        if preset.layout.route.connect != ConnectMode::Off && level.component_count > 1 {
            assert_ne!(preset.layout.shape.kind, anahori::config::ShapeKind::Rectangle);
            assert!(level.warnings.iter().any(|warning| matches!(warning, Warning::Islands(_))));
        }
        let route = &preset.layout.route;
        assert!(route.start.is_none_or(|cell| cell == level.start.position) && route.goal.is_none_or(|cell| cell == level.goal.position));
        assert!(graph.contains_cell(level.start.position) && graph.contains_cell(level.goal.position));
        assert_eq!(graph.compute_path_length(level.start.position, level.goal.position), level.route.len().checked_sub(1));
        if level.route.is_empty() {
            assert!(route.start.is_some() && route.goal.is_some() && level.warnings.contains(&Warning::NoRoute));
            return Ok(());
        }
        assert_eq!([level.route[0], level.route[level.route.len() - 1]], [level.start, level.goal]);
        assert!(level.route.windows(2).all(|pair| graph.compute_path_length(pair[0].position, pair[1].position) == Some(1)));
    }

    #[test]
    fn rooms_roles_and_doors_are_deterministic_and_preserve_connectivity(preset in any_preset_with_rooms(24)) {
        let Some(level) = try_generate(&preset) else { return Ok(()) };
        assert_eq!(generate_level(&preset), level);
        assert_eq!(FloorGraph::from_level(&level).count_components(), level.component_count);
        // Carving a doorway can connect components by chance, and `one_entrance` can move that doorway.
        if preset.layout.route.connect != ConnectMode::Off || preset.layout.route.doors == DoorwayMode::Neither {
            let mut baseline = preset.clone();
            baseline.layout.roles.iter_mut().for_each(|role| role.rule.one_entrance = false);
            assert!(level.component_count <= generate_level(&baseline).component_count);
        }
        assert_eq!(anahori::Preset::from_toml(&preset.to_toml()).unwrap().layout.roles, preset.layout.roles);
    }

    #[test]
    fn measures_match_floor_graph(preset in any_preset_with_rooms(20)) {
        let Some(level) = try_generate(&with_settings(preset, "route.doors=false")) else { return Ok(()) };
        let (graph, measures) = (FloorGraph::from_level(&level), level.measures());
        assert_eq!(measures.floor_cell_count, graph.iter_cell_tiles().count());
        assert_eq!(measures.dead_end_count, graph.iter_cell_tiles().filter(|&cell| graph.count_neighbors(cell) == 1).count());
        assert_eq!(measures.loops, graph.count_holes());
        if graph.is_forest() {
            assert_eq!(measures.junction_count, graph.iter_cell_tiles().filter(|&cell| graph.count_neighbors(cell) >= 3).count());
        }
    }

    #[test]
    fn thin_wall_and_corner_tiles_open_only_between_floor_tiles(preset in any_preset_with_rooms(14)) {
        let Some(level) = try_generate(&with_settings(preset, "grid.walls=thin route.doors=false")) else { return Ok(()) };
        let is_floor = |x: i32, y: i32| level.grid().get_tile(x, y) == TileKind::Floor;
        for (x, y) in (0..level.grid().row_count() as i32).flat_map(|y| (0..level.grid().column_count() as i32).map(move |x| (x, y))) {
            let (has_horizontal_floor, has_vertical_floor) = (is_floor(x - 1, y) && is_floor(x + 1, y), is_floor(x, y - 1) && is_floor(x, y + 1));
            match (x % 2, y % 2) {
                (0, 0) => assert_eq!(is_floor(x, y), has_horizontal_floor && has_vertical_floor),
                (0, _) => assert!(has_horizontal_floor || !is_floor(x, y)),
                (_, 0) => assert!(has_vertical_floor || !is_floor(x, y)),
                _ => {}
            }
        }
    }

    #[test]
    fn last_playback_tick_equals_final_grid(preset in any_preset_with_rooms(12)) {
        let Some(level) = try_generate(&preset) else { return Ok(()) };
        let stages = preset.layout.compute_timeline(&anahori::config::MeshLimits::default(), &Progress::default()).unwrap();
        let enabled_steps = preset.layout.steps.iter().filter(|step| step.options.enabled && step.options.storeys.contains(0));
        assert_eq!(stages.len(), enabled_steps.count() + 1);
        let mut last_grid = None;
        let mut capture_last_grid = |snapshot: anahori::internal::Snapshot| {
            last_grid = (snapshot.tick + 1 == stages[stages.len() - 1].ticks.end).then(|| snapshot.to_grid());
            Ok(())
        };
        preset.layout.run_playback(&anahori::config::MeshLimits::default(), &Progress::default(), &mut capture_last_grid).unwrap();
        assert_eq!(last_grid.as_ref(), Some(level.grid()));
    }

    #[test]
    fn mirrored_level_is_symmetric(mut preset in any_layout(20), mirrors in prop::collection::vec(prop::sample::select(anahori::config::Symmetry::ALL), 1..4)) {
        preset.layout.steps.retain(|step| step.action.kind() != "mirror");
        for (index, &symmetry) in mirrors.iter().enumerate() {
            preset.layout.steps.push(anahori::Step { id: format!("mirror{index}"), ..anahori::Step::new(anahori::steps::Mirror { symmetry }) });
        }
        // Painting and tunnel carving depend on `symmetry`. The level must have that symmetry, and it must
        // include the symmetry of the last mirror step.
        let symmetry = preset.layout.compute_symmetry().unwrap();
        assert!([mirrors[mirrors.len() - 1], anahori::config::Symmetry::Both].contains(&symmetry));
        let Some(level) = try_generate(&with_settings(preset, "route.doors=false")) else { return Ok(()) };
        let (floor, max_x, max_y) = (FloorGraph::from_level(&level).floor_tiles, level.grid().column_count() as i32 - 1, level.grid().row_count() as i32 - 1);
        for &(x, y) in &floor {
            let mirrored_tiles = match symmetry.name() {
                "left-right" => vec![(max_x - x, y)],
                "top-bottom" => vec![(x, max_y - y)],
                "rotated" => vec![(max_x - x, max_y - y)],
                _ => vec![(max_x - x, y), (x, max_y - y)],
            };
            assert!(mirrored_tiles.iter().all(|mirrored_tile| floor.contains(mirrored_tile)), "floor tile {x},{y} has no mirrored floor tile");
        }
    }

    #[test]
    fn walk_carves_exactly_the_requested_fraction(mut preset in any_layout(40), floor_percent in 1..=100_usize) {
        preset.layout.steps.retain(|step| step.action.kind() == "walk");
        preset.layout.steps.truncate(1);
        preset.layout.markers.clear();
        let Some(id) = preset.layout.steps.first().map(|step| step.id.clone()) else { return Ok(()) };
        let walk_settings = format!("{id}.enabled=true {id}.storeys=all {id}.floor={}", floor_percent as f64 / 100.0);
        let preset = with_settings(preset, &format!("{walk_settings} route.start=auto route.goal=auto route.connect=off route.doors=false"));
        let Some(level) = try_generate(&preset) else { return Ok(()) };
        let grid = &preset.layout.grid;
        let inside_cell_count = (0..grid.width * grid.height).filter(|index| level.grid().is_inside(CellPos::new(index % grid.width, index / grid.width))).count();
        assert_eq!(FloorGraph::from_level(&level).iter_cell_tiles().count(), (inside_cell_count * floor_percent).div_ceil(100));
    }
}

#[test]
fn worst_case_walks_terminate() {
    for settings in [
        "walk.center_bias=1",
        "walk.lifetime=1 walk.start=center",
        "walk.momentum=0.99 shape.kind=ring shape.hole=0.9",
        "grid.height=1 grid.width=4096",
    ] {
        let level = generate_level(&create_preset(
            &["walk"],
            &format!("grid.width=200 grid.height=200 walk.walkers=1 walk.floor=1 {settings}"),
        ));
        assert_eq!(level.measures().floor_fraction, 1.0, "{settings}");
    }
}

#[test]
fn step_rng_stream_depends_only_on_seed_and_id() {
    let carve_grid = |kinds: &[&str], settings: &str| {
        create_preset(kinds, settings).layout.carve_grid(&Progress::default()).unwrap()
    };
    assert_eq!(carve_grid(&["walk"], "seed=3"), carve_grid(&["braid", "walk"], "seed=3 mesh.style=boxes"));
    assert_eq!(carve_grid(&["walk"], "seed=3"), carve_grid(&["walk"], "seed=9 walk.seed=3"));
    assert_ne!(carve_grid(&["walk"], "seed=3"), carve_grid(&["walk"], "seed=4"));
    assert_ne!(carve_grid(&["walk"], "seed=3"), carve_grid(&["walk", "walk"], "seed=3 walk.enabled=false"));
}

#[test]
fn doorways_open_the_outer_wall_adjacent_to_start_and_goal() {
    for settings in ["grid.walls=thin", "shape.kind=circle", "shape.kind=ring route.ends=opposite"] {
        for (seed, kind) in (0..12).zip(["walk", "maze", "rooms"].into_iter().cycle()) {
            let level =
                generate_level(&create_preset(&[kind], &format!("seed={seed} route.doors=true {settings}")));
            let doorways: Vec<_> = level.grid().doorways().collect();
            assert_eq!(doorways.len(), 2);
            for (anahori::TilePos { x, y }, endpoint) in
                doorways.into_iter().zip([level.start.position, level.goal.position])
            {
                let anahori::TilePos { x: column, y: row } = level.metrics.cell_to_tile(endpoint);
                assert_eq!(
                    (x.abs_diff(column) + y.abs_diff(row), level.grid().get_tile(x as i32, y as i32)),
                    (1, TileKind::Floor)
                );
                assert_eq!(
                    level.grid().get_tile(2 * x as i32 - column as i32, 2 * y as i32 - row as i32),
                    TileKind::Void
                );
            }
        }
    }
}

#[test]
fn refinement_steps_produce_expected_measures() {
    let compute_measures =
        |kinds: &[&str], settings: &str| generate_level(&create_preset(kinds, settings)).measures();
    for walls in WallMode::ALL {
        let grid_settings = format!("grid.width=31 grid.height=31 grid.walls={}", walls.name());
        let baseline = compute_measures(&["maze"], &grid_settings);
        assert_eq!(
            compute_measures(&["maze", "braid"], &format!("{grid_settings} braid.share=1")).dead_end_count,
            0
        );
        assert!(
            compute_measures(&["maze", "braid"], &grid_settings)
                .dead_end_count
                .abs_diff(baseline.dead_end_count / 2)
                <= 1
        );
        assert_eq!(
            compute_measures(&["maze", "prune"], &format!("{grid_settings} prune.length=1")).floor_cell_count,
            baseline.floor_cell_count - baseline.dead_end_count
        );
        assert_eq!(
            compute_measures(&["maze", "braid", "prune"], &format!("{grid_settings} prune.length=9999"))
                .dead_end_count,
            0
        );
        assert_eq!(
            compute_measures(
                &["walk", "despeckle"],
                &format!("{grid_settings} despeckle.max_size=1000 route.connect=off")
            )
            .loops,
            0
        );
        let room_settings = format!("{grid_settings} rooms.count=1 rooms.min_size=31 rooms.max_size=31");
        assert_eq!(compute_measures(&["rooms", "smooth"], &room_settings).floor_cell_count, 31 * 31 - 4);
        let single_cell_settings =
            format!("{grid_settings} walk.walkers=1 walk.start=center walk.floor=0.001 widen.by=2");
        assert_eq!(compute_measures(&["walk", "widen"], &single_cell_settings).floor_cell_count, 25);
    }
    assert_eq!(
        compute_measures(&["rooms"], "rooms.count=7 rooms.corridors=false route.connect=off").component_count,
        7
    );
    assert!(
        compute_measures(&["rooms"], "rooms.loops=1").loops
            > compute_measures(&["rooms"], "rooms.loops=0").loops
    );
}

#[test]
fn unsatisfiable_preset_error_names_the_setting() {
    assert!(
        expect_generation_error(&create_preset(&["rooms"], "rooms.count=500"))
            .starts_with("rooms.count: only 169 of 500 rooms fit")
    );
    assert!(
        expect_generation_error(&create_preset(&["walk"], "route.start=64,0"))
            .starts_with("route.start: cell [64, 0] is off the board")
    );
    assert!(
        expect_generation_error(&create_preset(&["braid"], "")).contains("no floor: add or enable a step")
    );
    for (kinds, settings, expected) in [
        (
            &["cellular", "braid"][..],
            "cellular.fill=0.9",
            "the step \"cellular\" leaves no floor: lower cellular.fill",
        ),
        (&["rooms"], "rooms.count=0", "the step \"rooms\" leaves no floor: raise rooms.count"),
        (&["maze", "rooms"], "grid.storeys=2; maze.storeys=1; rooms.count=0", "leaves no floor on storey 2"),
        (&["maze"], "grid.width=1; grid.height=1; paint.cells='0,0 #'", "erase painted wall"),
        (
            &["maze"],
            "grid.width=1; grid.height=1; touchup.cells='0,0 #'",
            "touchup.cells: the walls cover all floor",
        ),
    ] {
        let mut preset = create_preset(kinds, "");
        for (key, value) in settings.split("; ").map(|setting| setting.split_once('=').unwrap()) {
            preset.set(key, value).unwrap();
        }
        let message = expect_generation_error(&preset);
        assert!(message.contains(expected), "{message}");
    }
    let dungeon = anahori::Preset::open("dungeon").unwrap();
    assert!(
        expect_generation_error(&with_settings(dungeon, "Treasure.count=99 Treasure.or_fewer=false"))
            .starts_with("Treasure.count: only")
    );
}

#[test]
fn cancellation_stops_each_step_at_the_next_tick() {
    for kind in ["walk", "cellular", "maze", "rooms"] {
        let (progress, mut tick_count) = (Progress::default(), 0);
        let result = create_preset(&[kind], "").layout.run_playback(
            &anahori::config::MeshLimits::default(),
            &progress,
            &mut |_| {
                tick_count += 1;
                progress.cancel();
                Ok::<_, Cancelled>(())
            },
        );
        assert!(matches!(result.map_err(Error::from), Err(Error::Cancelled)) && tick_count == 1, "{kind}");
    }
}

#[test]
fn level_stays_connected_when_a_later_step_breaks_symmetry() {
    for seed in 0..300 {
        let settings = format!(
            "seed={seed} grid.width=12 grid.height=9 walk.floor=0.1 walk2.floor=0.3 route.doors=true"
        );
        assert_eq!(
            FloorGraph::from_level(&generate_level(&create_preset(&["walk", "mirror", "walk"], &settings)))
                .count_components(),
            1,
            "seed {seed}"
        );
    }
}
