//! Tests how roles select rooms, and how they modify the selected rooms.

use anahori::level::TileKind;
use anahori::{Preset, Warning};

use crate::oracle::{ExportedLevel, FloorGraph};
use crate::support::{expect_generation_error, export_json, generate_level, with_settings};

fn create_dungeon_preset(roles: &str, settings: &str) -> Preset {
    let text = format!("step = [{{ kind = 'rooms', count = 14, tidy = true }}]\nrole = [{roles}]");
    with_settings(Preset::from_toml(&text).unwrap(), settings)
}

#[test]
fn each_pick_mode_selects_expected_rooms() {
    for seed in 0..60 {
        let generate_with_rule = |rule: &str| {
            ExportedLevel::from_json(&export_json(&create_dungeon_preset(
                &format!("{{ name = 'A', {rule} }}"),
                &format!("seed={seed}"),
            )))
        };
        let baseline = generate_with_rule("pick = 'at'");
        let start_distances =
            FloorGraph::from_tiles(baseline.floor_tiles.clone()).compute_distances(baseline.start);
        let list_selected_rooms = |rule: &str| -> Vec<usize> {
            let parsed_level = generate_with_rule(rule);
            assert_eq!(parsed_level.floor_tiles, baseline.floor_tiles);
            let role_rooms = parsed_level.find_rooms_by_role("A").into_iter();
            let mut indices: Vec<_> = role_rooms
                .map(|room| {
                    baseline.rooms.iter().position(|candidate| candidate.tiles == room.tiles).unwrap()
                })
                .collect();
            indices.sort_unstable();
            indices
        };
        let filter_rooms =
            |predicate: &dyn Fn(usize) -> bool| (0..14).filter(|&room| predicate(room)).collect::<Vec<_>>();

        let get_start_distance =
            |room: usize| baseline.rooms[room].tiles.iter().map(|tile| start_distances[tile]).min().unwrap();
        let count_tiles = |room: usize| baseline.rooms[room].tiles.len() as i32;
        let ranks: [(&str, &dyn Fn(usize) -> i32); 4] = [
            ("first", &get_start_distance),
            ("farthest", &|room| -get_start_distance(room)),
            ("smallest", &count_tiles),
            ("largest", &|room| -count_tiles(room)),
        ];
        for (name, get_rank) in ranks {
            let selected_rooms = list_selected_rooms(&format!("pick = '{name}', count = 3"));
            let max_selected_rank = selected_rooms.iter().map(|&room| get_rank(room)).max().unwrap();
            assert!(
                selected_rooms.len() == 3
                    && filter_rooms(&|room| get_rank(room) < max_selected_rank)
                        .iter()
                        .all(|room| selected_rooms.contains(room)),
                "{name}"
            );
        }

        let is_on_route =
            |room: usize| baseline.route.iter().any(|tile| baseline.rooms[room].tiles.contains(tile));
        assert_eq!(list_selected_rooms("pick = 'on-route'"), filter_rooms(&is_on_route));
        assert_eq!(list_selected_rooms("pick = 'off-route'"), filter_rooms(&|room| !is_on_route(room)));
        assert_eq!(
            list_selected_rooms("pick = 'dead-ends'"),
            filter_rooms(&|room| baseline.count_entrances(&baseline.rooms[room]) == 1)
        );
        assert_eq!(
            list_selected_rooms("pick = 'rest', min_floor = 40"),
            filter_rooms(&|room| count_tiles(room) >= 40)
        );
        assert_eq!(list_selected_rooms("pick = 'rest', share = 0.5").len(), 7);
        assert_eq!(list_selected_rooms("pick = 'rest', at_most = 2").len(), 2);
        let (x, y) = baseline.rooms[5].tiles.iter().min().unwrap();
        assert_eq!(list_selected_rooms(&format!("at = [[{}, {}]]", x - 1, y - 1)), [5]);
    }
}

#[test]
fn earlier_role_has_priority() {
    let roles = "{ name = 'A', pick = 'largest', count = 4 }, { name = 'B', pick = 'largest' }, { name = 'C', pick = 'rest' }";
    let parsed_level = ExportedLevel::from_json(&export_json(&create_dungeon_preset(roles, "")));
    assert_eq!(["A", "B", "C"].map(|role| parsed_level.find_rooms_by_role(role).len()), [4, 1, 9]);
    assert!(
        parsed_level
            .find_rooms_by_role("A")
            .iter()
            .all(|room| room.tiles.len() >= parsed_level.find_rooms_by_role("B")[0].tiles.len())
    );
}

#[test]
fn one_entrance_leaves_single_entrance_and_preserves_connectivity() {
    for (seed, walls) in (0..300).zip(["thick", "thick", "thin"].into_iter().cycle()) {
        let settings = format!("seed={seed} rooms.loops=0.8 grid.walls={walls} rooms.tidy={}", seed % 2 == 0);
        let preset = create_dungeon_preset(
            "{ name = 'A', pick = 'largest', count = 2, one_entrance = true }",
            &settings,
        );
        let parsed_level = ExportedLevel::from_json(&export_json(&preset));
        assert_eq!(
            (
                parsed_level.rooms.len(),
                FloorGraph::from_tiles(parsed_level.floor_tiles.clone()).count_components()
            ),
            (14, 1),
            "seed {seed}"
        );
        let entrance_counts: Vec<_> = parsed_level
            .find_rooms_by_role("A")
            .iter()
            .map(|room| parsed_level.count_entrances(room))
            .collect();
        assert_eq!(entrance_counts, [1, 1], "seed {seed}");
    }
}

#[test]
fn endpoints_are_in_their_role_rooms_and_start_faces_inward() {
    let roles = "{ name = 'Hall', pick = 'largest' }, { name = 'Lair', pick = 'farthest' }";
    for seed in 0..100 {
        let settings = format!("seed={seed} route.start_role=hall route.goal_role=Lair");
        let parsed_level = ExportedLevel::from_json(&export_json(&create_dungeon_preset(roles, &settings)));
        assert!(
            parsed_level.find_rooms_by_role("Hall")[0].tiles.contains(&parsed_level.start)
                && parsed_level.find_rooms_by_role("Lair")[0].tiles.contains(&parsed_level.goal)
        );

        let json =
            export_json(&create_dungeon_preset("", &format!("seed={seed} route.start_facing=inwards")));
        let (parsed_level, facing) = (ExportedLevel::from_json(&json), &json["start"]["facing"]);
        let [dx, dy] = [0, 2].map(|axis| facing[axis].as_i64().unwrap() as i32);
        assert!((1..3).all(|step| {
            parsed_level
                .floor_tiles
                .contains(&(parsed_level.start.0 + step * dx, parsed_level.start.1 + step * dy))
        }));
    }
}

#[test]
fn unknown_or_unassigned_role_is_reported() {
    assert_eq!(
        expect_generation_error(&create_dungeon_preset("{ name = 'Boss' }", "route.goal_role=Bos")),
        "route.goal_role: there is no role called \"Bos\"; the nearest is \"Boss\""
    );
    let maze = Preset::from_toml("step = [{ kind = 'maze' }]\nrole = [{ name = 'Boss' }]").unwrap();
    assert_eq!(generate_level(&maze).warnings, [Warning::NoRoomForRole { role: "Boss".into() }]);
}

#[test]
fn older_format_step_or_marker_set_keeps_reserved_name() {
    let text = "format = 1\nstep = [{ kind = 'maze', id = 'locks' }, { kind = 'braid', id = 'doors' }]\nmarker = [{ name = 'Key', count = 2 }, { name = 'Door' }, { name = 'Room' }]";
    let preset = with_settings(Preset::from_toml(text).unwrap(), "doors.share=1");
    let measures = generate_level(&preset).measures();
    assert_eq!((measures.dead_end_count, measures.door_count), (0, 0));

    let cli = crate::cli_fixture::CliFixture::new();
    cli.write_file(
        "a.toml",
        text.replace("{ kind = 'braid', id = 'doors' }", "{ kind = 'rooms', count = 3 }"),
    );
    let glb =
        gltf::Gltf::from_slice(&cli.export_bytes("a.toml --set locks.count=1 --set doors.share=1", "glb"))
            .unwrap();
    let names: std::collections::HashSet<_> = glb.nodes().map(|node| node.name().unwrap()).collect();
    assert_eq!(names.len(), glb.nodes().len());
    let get_extras =
        |name: &str| glb.nodes().find(|node| node.name() == Some(name)).unwrap().extras().clone().unwrap();
    assert!(
        ["Door", "Room", "Key"]
            .iter()
            .all(|set| get_extras(&format!("{set}_001")).get().contains("distance_m"))
    );
}

#[test]
fn one_entrance_rerouting_preserves_dead_end_rooms() {
    let roles =
        ["{ name = 'Den', pick = 'dead-ends' }", "{ name = 'Hub', pick = 'largest', one_entrance = true }"];
    let mut den_count = 0;
    for (seed, order) in (0..400).zip([[0, 1], [1, 0]].into_iter().cycle()) {
        let parsed_level = ExportedLevel::from_json(&export_json(&create_dungeon_preset(
            &order.map(|index| roles[index]).join(", "),
            &format!("seed={seed}"),
        )));
        assert!(
            parsed_level.find_rooms_by_role("Den").iter().all(|room| parsed_level.count_entrances(room) == 1),
            "seed {seed}"
        );
        den_count += parsed_level.find_rooms_by_role("Den").len();
    }
    assert!(den_count > 400, "{den_count}");
}

#[test]
fn explicit_role_location_overrides_pick_mode() {
    let mut crypt = Preset::open("crypt").unwrap();
    let level = generate_level(&crypt);
    let is_candidate = |room: &&anahori::level::Region| room.role.is_none() && room.center.y > 20;
    let cell = level.regions().iter_rooms().map(|(_, room)| room).find(is_candidate).unwrap().center;
    crypt.layout.roles[1].rule.at = vec![cell.into()];
    let moved = generate_level(&crypt);
    assert_eq!((moved.goal.position, moved.key_marker_indices.len()), (cell, 1));

    let cell = anahori::CellPos::new(999, 0);
    crypt.layout.roles[1].rule.at = vec![cell.into()];
    assert_eq!(
        generate_level(&crypt).warnings,
        [Warning::NoRoomAtCell { role: "Boss".into(), cell: cell.into() }]
    );
}

#[test]
fn removing_role_invalidates_marker_sets_that_reference_it() {
    let mut crypt = Preset::open("crypt").unwrap();
    crypt.layout.remove_role(3);
    assert!(expect_generation_error(&crypt).starts_with("Chest.role: there is no role"));
}

#[test]
fn start_never_faces_out_of_the_entrance() {
    for seed in 0..60 {
        let level = generate_level(&with_settings(Preset::open("crypt").unwrap(), &format!("seed={seed}")));
        let (anahori::TilePos { x, y }, [dx, dy]) =
            (level.metrics.cell_to_tile(level.start.position), level.start_facing().to_offset());
        let mut forward_tiles =
            (0..).map(|distance| level.grid().get_tile(x as i32 + distance * dx, y as i32 + distance * dy));
        assert_eq!(forward_tiles.find(|&tile| tile != TileKind::Floor), Some(TileKind::Wall), "seed {seed}");
    }
}
