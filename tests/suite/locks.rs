//! Tests doors, locks and keys by simulating a player on the exported `.json`.

use std::collections::BTreeSet;

use anahori::{Preset, Warning};
use proptest::prelude::*;

use crate::oracle::{ExportedLevel, list_adjacent_tiles};
use crate::support::{
    any_preset_with_rooms, create_preset, create_proptest_config, expect_generation_error, export_json,
    generate_level, try_generate, with_settings,
};

/// Asserts that all floor connected to Start is reachable by collecting keys, and that the route collects
/// each key before its door. Each key must unlock at least one tile. In a level without stairwells, no key
/// may be on a shortest path to Goal.
pub fn assert_solvable(level: &ExportedLevel) {
    let graph = level.build_unlocked_graph();
    let (from_start, from_goal) = (graph.compute_distances(level.start), graph.compute_distances(level.goal));
    assert_eq!(
        level.find_reachable_tiles(|_| true).len(),
        from_start.len(),
        "floor tiles are unreachable with all keys"
    );
    assert_eq!(level.key_by_locked_tile.values().collect::<BTreeSet<_>>().len(), level.keys.len());
    for (name, tile) in &level.keys {
        assert!(
            level.find_reachable_tiles(|key| key != name).len() < from_start.len(),
            "{name} unlocks no tiles"
        );
        if let Some(shortest_distance) = from_start.get(&level.goal) {
            // On a thin grid, a stairwell link underestimates the distance by one tile.
            let is_exact = level.stairwell_links.is_empty();
            assert!(
                !is_exact || from_start[tile] + from_goal[tile] > *shortest_distance,
                "{name} lies on a shortest path to Goal"
            );
        }
    }

    let mut held_keys = BTreeSet::new();
    for pair in level.route.windows(2) {
        let (from, to) = (pair[0], pair[1]);
        held_keys.extend(level.keys.iter().filter(|(_, tile)| *tile == from).map(|(name, _)| name));
        if level.stairwell_links.get(&from) == Some(&to) {
            continue;
        }
        // On a thin grid, a move also crosses the wall tile between the two cells.
        for tile in [((from.0 + to.0) / 2, (from.1 + to.1) / 2), to] {
            assert!(
                level.floor_tiles.contains(&tile)
                    && level.key_by_locked_tile.get(&tile).is_none_or(|key| held_keys.contains(key))
            );
        }
        assert!((from.0 == to.0) != (from.1 == to.1) && (from.0 - to.0).abs() + (from.1 - to.1).abs() <= 2);
    }
    assert_eq!(level.route.last(), from_start.contains_key(&level.goal).then_some(&level.goal));
}

proptest! {
    #![proptest_config(create_proptest_config(1500))]

    #[test]
    fn random_locked_levels_are_solvable(preset in any_preset_with_rooms(24)) {
        if try_generate(&preset).is_none() { return Ok(()) }
        let json = export_json(&preset);
        let level = ExportedLevel::from_json(&json);
        assert_solvable(&level);
        assert_eq!(json["measures"]["locks"], level.keys.len() as f64);
        assert_eq!(json["measures"]["doors"], level.doors.len() as f64);
        assert_eq!(json["measures"]["route_length"], level.route.len().saturating_sub(1) as f64);
    }

    #[test]
    fn doors_span_wall_to_wall_without_overlap(preset in any_preset_with_rooms(24)) {
        if try_generate(&preset).is_none() { return Ok(()) }
        let json = export_json(&preset);
        let (level, mut occupied_tiles) = (ExportedLevel::from_json(&json), BTreeSet::new());
        occupied_tiles.extend([level.start, level.goal]);
        for (tiles, door) in level.doors.iter().zip(json["doors"].as_array().unwrap()) {
            let (dx, dy) = if door["facing"][0] == 0 { (1, 0) } else { (0, 1) };
            let get_door_tile = |offset: i32| (tiles[0].0 + offset * dx, tiles[0].1 + offset * dy);
            assert_eq!(*tiles, (0..tiles.len() as i32).map(get_door_tile).collect::<Vec<_>>());
            assert!(![-1, tiles.len() as i32].iter().any(|&offset| level.floor_tiles.contains(&get_door_tile(offset))));
            assert!(tiles.iter().all(|tile| level.floor_tiles.contains(tile) && occupied_tiles.insert(*tile)));
            let pitch = if json["walls"] == "thin" { 2 } else { 1 };
            assert!(tiles.len().div_ceil(pitch) <= preset.layout.doors.max_width as usize);
        }
    }
}

#[test]
fn locked_levels_are_solvable_only_with_keys() {
    let presets = [
        create_preset(
            &["rooms"],
            "grid.width=36 grid.height=30 rooms.count=12 rooms.or_fewer=true rooms.loops=0.5",
        ),
        create_preset(
            &["rooms"],
            "grid.width=40 grid.height=36 rooms.or_fewer=true rooms.corridor_width=2 rooms.tidy=true",
        ),
        create_preset(&["walk"], "grid.width=32 grid.height=32 walk.floor=0.35"),
        create_preset(
            &["cellular"],
            "grid.width=36 grid.height=36 route.tunnel_wander=0.6 doors.max_width=6",
        ),
        create_preset(&["maze"], "grid.width=12 grid.height=12 grid.walls=thin route.doors=true"),
        create_preset(&["maze", "braid"], "grid.width=23 grid.height=23 braid.share=0.7"),
    ];
    for (index, base_preset) in presets.iter().enumerate() {
        let mut locked_level_count = 0;
        for seed in 0..600 {
            let settings = format!("seed={seed} locks.count={} locks.or_fewer=true", 1 + seed % 3);
            let level =
                ExportedLevel::from_json(&export_json(&with_settings(base_preset.clone(), &settings)));
            assert_solvable(&level);
            for (name, _) in &level.keys {
                assert!(
                    !level.find_reachable_tiles(|key| key != name).contains(&level.goal),
                    "preset {index}, seed {seed}: Goal is reachable without {name}"
                );
            }
            // Keys form a chain: each is unreachable without the previous one.
            for pair in level.keys.windows(2) {
                assert!(
                    !level.find_reachable_tiles(|key| key != pair[0].0).contains(&pair[1].1),
                    "preset {index}, seed {seed}"
                );
            }
            locked_level_count += usize::from(!level.keys.is_empty());
        }
        assert!(locked_level_count >= 570, "preset {index}: only {locked_level_count} levels have locks");
    }
}

#[test]
fn crypt_has_locked_boss_room_across_seeds_sizes_and_corridor_widths() {
    let mut crypt = Preset::open("crypt").unwrap();
    // Drop the decorative marker sets, which would double the run time.
    crypt.layout.markers.truncate(4);
    for (size, width) in
        [(40, 32), (56, 46), (90, 70)].into_iter().flat_map(|size| [1, 2, 3].map(|width| (size, width)))
    {
        let resized_preset = with_settings(
            crypt.clone(),
            &format!("grid.width={} grid.height={} rooms.corridor_width={width}", size.0, size.1),
        );
        let (mut reduced_descent_count, mut missing_pool_count) = (0, 0);
        for seed in 0..2000 {
            let mut preset = resized_preset.clone();
            preset.layout.seed = seed;
            let (level, context) = (generate_level(&preset), format!("{size:?}, width {width}, seed {seed}"));
            assert_eq!(level.key_marker_indices.len(), 1, "{context}");
            for warning in &level.warnings {
                match warning {
                    // The route can be too short, or have too many doors, to fit the stairs.
                    Warning::DescentReduced { .. } => reduced_descent_count += 1,
                    // The Cistern room can be too narrow for a center feature.
                    Warning::RoleHeightClamped { role, actual_centimeters: 0, .. } if role == "Cistern" => {
                        assert!(!level.heights().unwrap().has_water_table(), "{context}");
                        missing_pool_count += 1;
                    }
                    _ => panic!("{context}: {warning}"),
                }
            }
            if seed % 20 == 0 {
                let exported_level = ExportedLevel::from_json(&export_json(&preset));
                let boss = exported_level.find_rooms_by_role("Boss")[0];
                assert_solvable(&exported_level);
                assert!(
                    boss.tiles.contains(&exported_level.goal)
                        && exported_level.find_reachable_tiles(|_| false).is_disjoint(&boss.tiles),
                    "{context}"
                );
                assert_eq!(exported_level.count_entrances(boss), 1, "{context}");
            }
        }
        assert!(reduced_descent_count < 20, "{size:?}, width {width}: {reduced_descent_count}");
        let is_built_in = (size, width) == ((56, 46), 1);
        assert!(
            missing_pool_count < if is_built_in { 1 } else { 20 },
            "{size:?}, width {width}: {missing_pool_count}"
        );
    }
}

#[test]
fn lock_blocks_both_branches_of_a_loop_in_an_imported_map() {
    let text_map = "#############\n#S..#####...#\n#...........#\n#...#####...#\n#.#.#####.#G#\n#.#.......###\n#.###########\n#############";
    let cli = crate::cli_fixture::CliFixture::new();
    cli.write_file("plan.txt", text_map);
    let json = cli.export_bytes("plan.txt --set locks.count=1 --set doors.max_width=1", "json");
    let level = ExportedLevel::from_json(&serde_json::from_slice(&json).unwrap());
    assert_solvable(&level);
    assert!(level.keys.len() == 1 && !level.find_reachable_tiles(|_| false).contains(&level.goal));
}

#[test]
fn unsatisfiable_lock_count_reports_the_cause() {
    let corridor = create_preset(&["walk"], "grid.width=30 grid.height=1 walk.floor=1 locks.count=2");
    assert!(
        expect_generation_error(&corridor)
            .starts_with("locks: only 0 of 2 locks fit, because each key needs a side way")
    );
    let hall = create_preset(&["walk"], "grid.width=30 grid.height=30 walk.floor=1 locks.count=1");
    assert!(
        expect_generation_error(&hall).contains("because no doors of up to 4 cells can part Goal from Start")
    );
    let level = generate_level(&with_settings(corridor, "locks.or_fewer=true"));
    assert!(level.doors.is_empty() && matches!(level.warnings[..], [Warning::FewerLocks(_)]));
}

#[test]
fn role_door_setting_overrides_door_probability() {
    let text =
        "step = [{ kind = 'rooms', count = 14, tidy = true }]\nrole = [{ name = 'Hall', pick = 'largest' }]";
    let has_door = |level: &ExportedLevel, tile| level.doors.iter().any(|door| door.contains(&tile));
    let (mut half_probability_door_count, mut candidate_count) = (0, 0);
    for seed in 0..100 {
        let export_level = |settings: &str| {
            ExportedLevel::from_json(&export_json(&with_settings(
                Preset::from_toml(text).unwrap(),
                &format!("seed={seed} {settings}"),
            )))
        };
        // Returns the set of `has_door` results for the floor tiles adjacent to the Hall room.
        let collect_hall_door_flags = |level: ExportedLevel| -> BTreeSet<bool> {
            let hall = &level.find_rooms_by_role("Hall")[0].tiles;
            let adjacent_tiles = hall.iter().flat_map(|&tile| list_adjacent_tiles(tile));
            adjacent_tiles
                .filter(|tile| level.floor_tiles.contains(tile) && !hall.contains(tile))
                .map(|tile| has_door(&level, tile))
                .collect()
        };
        assert!(export_level("").doors.is_empty());
        assert_eq!(collect_hall_door_flags(export_level("Hall.doors=true")), [true].into(), "seed {seed}");
        assert_eq!(
            collect_hall_door_flags(export_level("Hall.doors=false doors.share=1")),
            [false].into(),
            "seed {seed}"
        );
        half_probability_door_count += export_level("doors.share=0.5").doors.len();
        candidate_count += export_level("doors.share=1").doors.len();
    }
    assert!((0.45..0.55).contains(&(half_probability_door_count as f64 / candidate_count as f64)));
}

#[test]
fn keys_are_placed_in_key_role_rooms_when_reachable() {
    let text = "step = [{ kind = 'rooms', count = 16 }]\nlocks = { count = 1, key_role = 'Den' }\nrole = [{ name = 'Den', pick = 'off-route' }]";
    let is_in_den = |seed: &u32| {
        let level = ExportedLevel::from_json(&export_json(&with_settings(
            Preset::from_toml(text).unwrap(),
            &format!("seed={seed}"),
        )));
        let reachable_tiles = level.find_reachable_tiles(|_| false);
        let dens = level.find_rooms_by_role("Den");
        dens.iter().any(|den| den.tiles.contains(&level.keys[0].1))
            || dens.iter().all(|den| den.tiles.is_disjoint(&reachable_tiles))
    };
    assert_eq!((0..100).filter(|seed| !is_in_den(seed)).collect::<Vec<_>>(), [0; 0]);
}

#[test]
fn exit_in_locked_boss_room_requires_the_key() {
    for (seed, is_tidy) in (0..200).chain(1050..1150).zip([true, false].into_iter().cycle()) {
        let preset = with_settings(
            Preset::open("crypt").unwrap(),
            &format!("seed={seed} route.doors=true rooms.tidy={is_tidy} height.descent=0"),
        );
        assert_eq!(generate_level(&preset).warnings, [], "seed {seed}");
        let json = export_json(&preset);
        let (level, doorways) = (ExportedLevel::from_json(&json), json["doorways"].as_array().unwrap());
        assert_solvable(&level);
        let is_doorway = |&(x, y): &(i32, i32)| doorways.contains(&serde_json::json!([x, y]));
        assert_eq!(
            (doorways.len(), level.find_reachable_tiles(|_| false).into_iter().filter(is_doorway).count()),
            (2, 1),
            "seed {seed}"
        );
    }
}

#[test]
fn role_with_doors_gets_the_only_door_of_a_short_corridor() {
    let text = "step = [{ kind = 'rooms', count = 14 }]\nrole = [{ name = 'Den', pick = 'dead-ends', doors = true }]";
    for seed in 0..300 {
        let level = generate_level(&with_settings(Preset::from_toml(text).unwrap(), &format!("seed={seed}")));
        for (id, room) in level.regions().iter_rooms().filter(|(_, room)| room.role.is_some()) {
            assert!(level.doors.iter().any(|door| door.rooms.contains(&id)), "seed {seed}: {}", room.center);
        }
    }
    let maze = generate_level(&create_preset(&["maze"], "doors.share=1"));
    assert_eq!(maze.warnings, [Warning::NoRoomForDoors]);
}

#[test]
fn keys_inherit_lock_properties() {
    let json = export_json(&with_settings(Preset::open("crypt").unwrap(), "locks.properties={weight=2}"));
    let keys = json["markers"].as_array().unwrap().iter().filter(|marker| marker["kind"] == "Key");
    assert_eq!(keys.map(|key| &key["properties"]["weight"]).collect::<Vec<_>>(), [2]);
}
