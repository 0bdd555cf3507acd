//! Tests multi-storey layouts, mostly against an oracle that reads only the `.json` export.

use anahori::internal::Timeline;
use anahori::level::{DistanceField, TileKind};
use anahori::params::Param;
use anahori::steps::Algorithm;
use anahori::{CellLocation, CellPos, Direction, Level, Preset, Progress, Warning};
use proptest::prelude::*;

use crate::cli_fixture::CliFixture;
use crate::level_fixtures::open_preset;
use crate::locks::assert_solvable;
use crate::oracle::{ExportedLevel, STOREY_X_OFFSET};
use crate::support::{
    any_preset_with_heights, any_preset_with_rooms, create_preset, create_proptest_config,
    expect_generation_error, export_json, generate_level, try_generate, with_settings, with_storeys,
};

fn list_storey_tiles(level: &Level, storey: u8) -> Vec<TileKind> {
    let grid = &level.storey(storey).grid;
    (0..grid.row_count()).flat_map(|y| grid.iter_row(y)).collect()
}

proptest! {
    #![proptest_config(create_proptest_config(400))]

    #[test]
    fn multi_storey_level_is_connected_solvable_and_has_correct_statistics(preset in with_storeys(any_preset_with_rooms(16))) {
        let Some(level) = try_generate(&preset) else { return Ok(()) };
        let (parsed_level, measures) = (ExportedLevel::from_json(&export_json(&preset)), level.measures());
        let floor_map = parsed_level.build_unlocked_graph();
        assert_solvable(&parsed_level);
        assert_eq!(level.component_count, floor_map.count_components());
        let may_be_disconnected = preset.layout.route.connect == anahori::config::ConnectMode::Off
            || level.warnings.iter().any(|warning| matches!(warning, Warning::OnStorey { .. }));
        assert!(level.component_count == 1 || may_be_disconnected, "{:?}", level.warnings);
        assert_eq!(level.stairwells.len(), (level.storeys.len() - 1) * preset.layout.stairwells.count as usize);

        let locations = level.markers.iter().map(|marker| marker.location()).chain([level.start, level.goal]);
        locations.for_each(|location| assert!(level.find_stairwell_at(location).is_none(), "{location}"));
        if level.metrics.pitch == 1 {
            let start_distances = floor_map.compute_distances(parsed_level.start);
            for marker in &level.markers {
                let tile = (STOREY_X_OFFSET * i32::from(marker.storey) + marker.cell.x as i32 + 1, marker.cell.y as i32 + 1);
                assert_eq!(marker.distance.map(|moves| moves as i32), start_distances.get(&tile).copied());
            }
            if level.key_marker_indices.is_empty() {
                assert_eq!(measures.route_length as i32, start_distances.get(&parsed_level.goal).copied().unwrap_or(0));
            }
            if level.storeys.iter().all(|storey| storey.grid.doorways().count() == 0) {
                assert_eq!(measures.floor_cell_count, parsed_level.floor_tiles.len());
                assert_eq!(measures.dead_end_count, parsed_level.floor_tiles.iter().filter(|&&tile| floor_map.count_neighbors(tile) == 1).count());
            }
        }
    }

    #[test]
    fn heights_keep_all_storeys_reachable(preset in with_storeys(any_preset_with_heights(14, "solid"))) {
        let Some(level) = try_generate(&preset).filter(|level| level.component_count == 1) else { return Ok(()) };
        let distances = DistanceField::compute_per_storey(&level, level.start, &Progress::default()).unwrap();
        for (storey, distances) in level.storeys.iter().zip(distances) {
            let grid_settings = &preset.layout.grid;
            for cell in (0..grid_settings.height).flat_map(|y| (0..grid_settings.width).map(move |x| CellPos::new(x, y))) {
                assert_eq!(distances.get_distance(&storey.grid, cell).is_some(), storey.grid.is_floor_cell(cell), "{cell}");
            }
        }
        assert_eq!(level.route.last(), Some(&level.goal));
    }

    #[test]
    fn multi_storey_preset_round_trips(mut preset in with_storeys(any_preset_with_heights(10, "solid"))) {
        preset.layout.constraints.heights.set(CellLocation::new(2, CellPos::new(3, 1)), Some(1.5));
        assert_eq!(Preset::from_toml(&preset.to_toml()).unwrap(), preset);
    }
}

#[test]
fn maze_stays_perfect_with_one_stairwell_per_storey_pair() {
    for (algorithm, seed) in
        Algorithm::ALL.iter().flat_map(|algorithm| (0..12).map(move |seed| (algorithm, seed)))
    {
        for grid_settings in ["grid.walls=thin grid.width=7 grid.height=6", "grid.width=17 grid.height=15"] {
            let shape = ["auto", "straight", "turning"][seed % 3];
            let settings = format!(
                "{grid_settings} seed={seed} grid.storeys=3 maze.algorithm={} stairwells.shape={shape}",
                algorithm.name()
            );
            let json = export_json(&create_preset(&["maze"], &settings));
            let floor_map = ExportedLevel::from_json(&json).build_unlocked_graph();
            assert!(floor_map.is_forest() && floor_map.count_components() == 1, "{settings}");
            assert_eq!((json["measures"]["loops"].as_f64(), &json["goal"]["storey"]), (Some(0.0), &2.into()));
        }
    }
}

#[test]
fn first_storey_matches_single_storey_level_and_others_differ() {
    for name in ["dungeon", "maze", "cavern"] {
        let (single_storey, multi_storey) =
            (generate_level(&open_preset(name, "")), generate_level(&open_preset(name, "grid.storeys=3")));
        let (column_count, [first, last]) =
            (single_storey.grid().column_count(), multi_storey.stairwells[0].tiles);
        let radius = 8 * single_storey.metrics.pitch;
        for (index, tiles) in list_storey_tiles(&single_storey, 0)
            .into_iter()
            .zip(list_storey_tiles(&multi_storey, 0))
            .enumerate()
        {
            let tile = [index % column_count, index / column_count];
            let is_near = (0..2).all(|axis| {
                tile[axis] + radius >= first.to_array()[axis] && tile[axis] <= last.to_array()[axis] + radius
            });
            assert!(tiles.0 == tiles.1 || is_near, "{name}: {tile:?}");
        }
        let count_differences = |a, b| {
            list_storey_tiles(&multi_storey, a)
                .into_iter()
                .zip(list_storey_tiles(&multi_storey, b))
                .filter(|(a, b)| a != b)
                .count()
        };
        assert!(count_differences(0, 1) > 100 && count_differences(1, 2) > 100);
    }
}

#[test]
fn steps_roles_and_markers_respect_storey_filters() {
    let text = r#"
        grid = { width = 40, height = 40, storeys = 3 }
        step = [{ kind = "cellular", storeys = 1 }, { kind = "maze", storeys = [2] }, { kind = "rooms", storeys = [3] }]
        role = [{ name = "Den", pick = "largest", storeys = [3] }]
        marker = [{ name = "Bat", count = 9, storeys = [1] }, { name = "Flag", place = "fixed", at = [[0, 0, 2]] }]
        route = { start_storey = 3 }
    "#;
    let level = generate_level(&Preset::from_toml(text).unwrap());
    let list_room_kinds = |storey| {
        let mut kinds: Vec<_> =
            level.storey(storey).regions().iter_rooms().map(|(_, room)| room.kind.name()).collect();
        kinds.dedup();
        kinds
    };
    assert_eq!([0, 1, 2].map(list_room_kinds), [vec!["chamber"], vec![], vec!["room"]]);
    assert!(level.storey(2).regions().iter_rooms().any(|(_, room)| room.role.is_some()));
    let storeys: Vec<_> = level.markers.iter().map(|marker| marker.storey).collect();
    assert_eq!(storeys, [0, 0, 0, 0, 0, 0, 0, 0, 0, 1]);
    assert_eq!((level.start.storey, level.goal.storey), (2, 0));
    assert_eq!(level.measures().descent_m, 8.0);
}

#[test]
fn pinned_stairwell_is_independent_of_seed() {
    for seed in 0..20 {
        let level = generate_level(&open_preset(
            "keep",
            &format!("seed={seed} stairwells.at=9,12,2,east stairwells.count=2"),
        ));
        let pinned = level
            .stairwells
            .iter()
            .find(|stairwell| (stairwell.storey, stairwell.cells[0]) == (1, CellPos::new(9, 12)));
        assert_eq!(
            (pinned.unwrap().get_end_directions()[0], level.stairwells.len(), level.component_count),
            (Direction::East, 4, 1)
        );
    }
}

#[test]
fn pinning_generated_stairwells_leaves_level_unchanged() {
    for (name, seed) in [("keep", 0..60), ("crypt", 0..30), ("abyss", 0..6)]
        .into_iter()
        .flat_map(|(name, seeds)| seeds.map(move |seed| (name, seed)))
    {
        let mut preset = open_preset(name, &format!("seed={seed} grid.storeys=3"));
        let unpinned = generate_level(&preset);
        preset.layout.stairwells.at =
            unpinned.stairwells.iter().map(|stairwell| stairwell.to_pin()).collect();
        let pinned = generate_level(&anahori::Preset::from_toml(&preset.to_toml()).unwrap());
        assert!(pinned == unpinned, "{name} {seed}");
    }
}

#[test]
fn endpoint_on_unexpected_storey_warns() {
    for seed in 0..20 {
        let level =
            generate_level(&open_preset("grotto", &format!("seed={seed} route.connect=off grid.storeys=3")));
        let storey_warnings =
            level.warnings.iter().filter(|warning| warning.to_string().contains(" is on storey "));
        assert_eq!(
            storey_warnings.count(),
            usize::from(level.start.storey != 0) + usize::from(level.goal.storey != 2)
        );
    }
}

#[test]
fn storey_spacing_uses_clamped_water_level() {
    let compute_elevation = |water_level: &str| {
        generate_level(&open_preset(
            "dungeon",
            &format!("grid.storeys=2 water.flood=true water.level={water_level}"),
        ))
        .storeys[1]
            .elevation
    };
    assert_eq!(compute_elevation("50"), compute_elevation("3"));
}

#[test]
fn reference_to_missing_storey_is_ignored_or_reported() {
    let mut preset = open_preset("dungeon", "grid.storeys=2 mesh.style=boxes paint.doorways=0,5,3");
    preset.set("paint.heights", "5,5,3 1 1").unwrap();
    let level = generate_level(&preset);
    assert!(level.heights().is_none());
    assert!(matches!(&level.warnings[..], [anahori::Warning::NoSuchStorey { storey: 2, .. }]));
    let message = expect_generation_error(&open_preset(
        "dungeon",
        "grid.storeys=2 Enemy.storeys=3 Enemy.or_fewer=false",
    ));
    assert!(message.starts_with("Enemy.storeys"), "{message}");
}

#[test]
fn stairwell_turns_when_straight_flight_does_not_fit() {
    let level = generate_level(&create_preset(
        &["maze"],
        "grid.walls=thin grid.width=4 grid.height=4 grid.storeys=2 mesh.wall_height=6",
    ));
    assert!(level.stairwells[0].flights.len() > 1 && level.component_count == 1);
}

#[test]
fn storey_errors_name_cause_and_remedy() {
    let cases = [
        (
            "grid.width=2 grid.height=2",
            "grid.storeys: no stairwell fits between storeys 1 and 2",
            "enlarge the grid",
        ),
        ("grid.width=4 grid.height=4 stairwells.count=16", "stairwells.count: only", "lower it"),
        ("stairwells.at=0,0,1,north", "stairwells.at: no stairwell fits at [0, 0]", "Move it"),
        ("stairwells.at=4000000000,7", "stairwells.at: no stairwell fits", "Move it"),
        ("maze.storeys=1", "storey 2 has no floor", "let a step"),
        ("grid.width=4096 grid.height=2049", "grid.storeys:", "16777216 in all"),
    ];
    for (settings, cause, remedy) in cases {
        let message = expect_generation_error(&open_preset("maze", &format!("grid.storeys=2 {settings}")));
        assert!(message.starts_with(cause) && message.contains(remedy), "{message}");
    }
}

#[test]
fn settings_for_removed_storey_are_preserved_and_inactive() {
    let baseline = open_preset("maze", "");
    let mut modified = with_settings(baseline.clone(), "stairwells.at=3,3 route.goal_storey=4");
    modified.layout.constraints.set_cell(CellLocation::new(1, CellPos::new(2, 2)), Some(false));
    assert_eq!(generate_level(&modified), generate_level(&baseline));
    assert_eq!(modified.layout.constraints.cells.to_value().as_text(), Some("0,2,2       --#\n"));
}

#[test]
fn keep_preset_has_three_storeys_and_one_lock_for_every_seed() {
    for seed in 0..300 {
        let level = generate_level(&open_preset("keep", &format!("seed={seed}")));
        assert_eq!(
            (level.start.storey, level.goal.storey, level.key_marker_indices.len(), level.component_count),
            (0, 2, 1, 1),
            "{seed}"
        );
        assert_eq!(level.warnings, [], "{seed}");
    }
}

#[test]
fn playback_carves_each_storey_and_ends_with_final_grids() {
    let preset = open_preset("keep", "");
    let ((layout, limits), level) = (preset.resolve_layout(), generate_level(&preset));
    let mut last_grids = vec![None; 3];
    let mut record_snapshot = |snapshot: anahori::internal::Snapshot| {
        last_grids[usize::from(snapshot.storey)] = Some(snapshot.to_grid());
        Ok(())
    };
    layout.run_playback(&limits, &Progress::default(), &mut record_snapshot).unwrap();
    assert_eq!(last_grids, level.storeys.iter().map(|storey| Some(storey.grid.clone())).collect::<Vec<_>>());
    let timeline = Timeline::from_layout(&layout, &limits, &Progress::default()).unwrap();
    let names: Vec<_> = timeline.iter_stages().map(|(stage, _)| stage.name.as_str()).collect();
    assert_eq!(names, ["1: halls", "1: join", "2: quarters", "2: join", "3: quarters", "3: join", "stairs"]);
}

#[test]
fn every_export_format_includes_every_storey() {
    let cli = CliFixture::new();
    let text = String::from_utf8(cli.export_bytes("keep", "txt")).unwrap();
    let symbol_flags: Vec<_> = text
        .split("Storey ")
        .skip(1)
        .map(|storey_text| ['S', '<', '>', 'G'].map(|symbol| storey_text.contains(symbol)))
        .collect();
    assert_eq!(
        symbol_flags,
        [[true, true, false, false], [false, true, true, false], [false, false, true, true]]
    );
    cli.write_file("keep.txt", &text);
    assert_eq!(cli.export_bytes("keep.txt", "txt"), text.as_bytes());

    for format in ["png", "gif"] {
        let map_image = image::load_from_memory(&cli.export_bytes("keep", format)).unwrap();
        assert!((3 * map_image.height()..4 * map_image.height()).contains(&map_image.width()), "{format}");
    }
    let svg = String::from_utf8(cli.export_bytes("keep", "svg")).unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let ids: Vec<_> = document.descendants().filter_map(|node| node.attribute("id")).collect();
    assert_eq!(ids.iter().collect::<std::collections::HashSet<_>>().len(), ids.len());
    assert!(["storey-1", "walls", "storey-3", "stairwells-3"].iter().all(|id| ids.contains(id)));

    let glb = gltf::Gltf::from_slice(&cli.export_bytes("keep", "glb")).unwrap();
    let root = glb.default_scene().unwrap().nodes().next().unwrap();
    let has_child = |storey: &gltf::Node, name| storey.children().any(|node| node.name() == Some(name));
    let storeys: Vec<_> = root
        .children()
        .map(|node| (node.name().unwrap(), has_child(&node, "Start"), has_child(&node, "Goal")))
        .collect();
    assert_eq!(storeys, [("Storey_1", true, false), ("Storey_2", false, false), ("Storey_3", false, true)]);
    assert_eq!(cli.export_bytes("keep", "glb"), cli.export_bytes("exported.glb", "glb"));
}
