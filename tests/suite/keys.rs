//! Tests key placement relative to locked doors and to the cells that marker sets require.

use anahori::{CellPos, Preset, Progress, Warning};

use crate::cli_fixture::resolve_repository_path;
use crate::locks::assert_solvable;
use crate::oracle::ExportedLevel;
use crate::support::{create_preset, expect_generation_error, export_json, generate_level, with_settings};

/// Returns the BFS distance from each key to the nearest tile of a door that it opens. `level` must have
/// thick walls.
fn measure_door_distances(level: &ExportedLevel) -> Vec<i32> {
    let measure_distance = |(name, tile): &(String, (i32, i32))| {
        let distances = level.build_unlocked_graph().compute_distances(*tile);
        level
            .key_by_locked_tile
            .iter()
            .filter(|(_, key)| *key == name)
            .map(|(door, _)| distances[door])
            .min()
            .unwrap()
    };
    level.keys.iter().map(measure_distance).collect()
}

#[test]
fn keys_are_at_least_three_moves_from_their_doors() {
    let looped_preset =
        create_preset(&["rooms"], "grid.width=30 grid.height=30 rooms.count=6 rooms.loops=0.5 locks.count=1");
    let crypt = with_settings(Preset::open("crypt").unwrap(), "locks.count=3");
    let mut key_count = 0;
    for (base_preset, seed) in
        [looped_preset, crypt].iter().flat_map(|base_preset| (1..=300).map(move |seed| (base_preset, seed)))
    {
        let level = ExportedLevel::from_json(&export_json(&with_settings(
            base_preset.clone(),
            &format!("seed={seed} locks.or_fewer=true"),
        )));
        assert_solvable(&level);
        key_count += level.keys.len();
        let distances = measure_door_distances(&level);
        assert!(distances.iter().all(|&distance| distance >= 3), "seed {seed}: {distances:?}");
    }
    assert!(key_count > 1400, "{key_count}");
}

/// A preset for which release 0.2.0 places the key at `[16, 23]`, next to its door.
const KEY_NEXT_TO_DOOR: &str = "seed = 63\ngrid = { width = 30, height = 30 }\n\
    step = [{ kind = 'rooms', count = 6, loops = 0.5 }]\n[locks]\ncount = 1\n";

#[test]
fn only_legacy_post_edits_with_a_source_disable_key_relocation() {
    let cases = [
        ("format = 2", "", true),
        ("format = 2", "[touchup]\nmarkers = [{ name = 'Coin', to = [16, 23] }]", true),
        ("format = 2", "[touchup]\nmarkers = [{ name = 'Coin', from = [1, 1] }]", false),
        ("", "[touchup]\ndoors = [{ from = [1, 1] }]", false),
        ("format = 2", "avoid_doors = true\n[touchup]\ndoors = [{ from = [1, 1] }]", true),
        ("format = 3", "[touchup]\ndoors = [{ from = [1, 1] }]", true),
    ];
    let cell = CellPos::new(16, 23).into();
    for (header, suffix, expected_relocation) in cases {
        let preset = Preset::from_toml(&format!("{header}\n{KEY_NEXT_TO_DOOR}{suffix}")).unwrap();
        let level = generate_level(&preset);
        assert_eq!(
            level.markers[level.key_marker_indices[0]].location() != cell,
            expected_relocation,
            "{header} {suffix}"
        );
        let has_warning = level.warnings.contains(&Warning::KeyNextToDoor { key_number: 1, cell });
        assert_eq!(has_warning, !expected_relocation, "{header} {suffix}");
        assert_eq!(Preset::from_toml(&preset.to_toml()).unwrap(), preset);
    }
}

#[test]
fn legacy_post_edit_that_moves_the_key_applies_without_warning() {
    let start = generate_level(&Preset::from_toml(KEY_NEXT_TO_DOOR).unwrap()).start;
    let post_edit_toml = format!("[touchup]\nmarkers = [{{ name = 'Key', from = [16, 23], to = {start} }}]");
    let level = generate_level(&Preset::from_toml(&format!("{KEY_NEXT_TO_DOOR}{post_edit_toml}")).unwrap());
    assert_eq!((level.markers[level.key_marker_indices[0]].location(), level.warnings), (start, vec![]));
}

#[test]
fn first_post_edit_does_not_change_the_unedited_level() {
    let mut preset = Preset::from_toml(KEY_NEXT_TO_DOOR).unwrap();
    let expected = generate_level(&preset);
    preset
        .layout
        .post_edits
        .get_or_insert_marker_edit(&expected.markers[expected.key_marker_indices[0]])
        .to = Some(expected.start);
    for preset in [Preset::from_toml(&preset.to_toml()).unwrap(), preset] {
        assert!(
            preset
                .layout
                .generate_unedited(&anahori::config::MeshLimits::default(), &Progress::default())
                .unwrap()
                == expected
        );
    }
}

/// With these seeds, `locks.avoid_doors` would relocate the locks. The expected counts come from release
/// 0.2.0.
#[test]
fn legacy_post_edits_preserve_referenced_markers_and_doors() {
    let crypt =
        std::fs::read_to_string(resolve_repository_path("tests/corpus/format-2/built-ins/crypt.toml"))
            .unwrap();
    let generate_crypt = |seed: u32, post_edit_toml: &str| {
        let preset = Preset::from_toml(&format!("{crypt}\n[touchup]\n{post_edit_toml}")).unwrap();
        let level = generate_level(&with_settings(preset, &format!("seed={seed} locks.count=3")));
        let warnings = &level.warnings;
        assert!(matches!(warnings[0], Warning::KeyNextToDoor { .. }), "{warnings:?}");
        assert!(!warnings.iter().any(|warning| matches!(warning, Warning::EditSourceMissing { .. })));
        level
    };
    let level = generate_crypt(45, "markers = [{ name = 'Enemy', from = [42, 15], to = [4, 35] }]");
    assert_eq!(level.markers.iter().filter(|marker| marker.kind == "Enemy").count(), 11);
    assert_eq!(generate_crypt(62, "doors = [{ from = [20, 41] }]").doors.len(), 13);
}

#[test]
fn key_is_relocated_when_a_marker_set_requires_its_cell() {
    let text = "step = [{ kind = 'rooms', count = 8 }]\nlocks = { count = 1, or_fewer = true }\n\
        role = [{ name = 'Hall', pick = 'largest', count = 3 }]\n\
        marker = [{ name = 'Table', place = 'center', role = 'Hall', count = 1, per_room = true, spacing = 0 }]";
    for storey_count in [1, 2] {
        let mut conflict_count = 0;
        for seed in 0..100 {
            let preset = with_settings(
                Preset::from_toml(text).unwrap(),
                &format!("seed={seed} grid.storeys={storey_count}"),
            );
            let (level, or_fewer_level) = (
                generate_level(&preset),
                generate_level(&with_settings(preset.clone(), "Table.or_fewer=true")),
            );
            let (keys, tables): (Vec<_>, Vec<_>) =
                level.markers.iter().partition(|marker| marker.kind == "Key");
            assert_eq!(
                (tables.len(), keys.len()),
                (3, or_fewer_level.key_marker_indices.len()),
                "seed {seed}"
            );
            assert!(keys.iter().all(|key| tables.iter().all(|table| table.location() != key.location())));
            // With `or_fewer`, the key is never relocated.
            if or_fewer_level.markers.len() == level.markers.len() {
                assert!(level == or_fewer_level, "seed {seed}");
            } else {
                conflict_count += 1;
                assert_solvable(&ExportedLevel::from_json(&export_json(&preset)));
            }
        }
        assert!(conflict_count >= 5, "{storey_count} storeys: {conflict_count}");
    }
}

#[test]
fn marker_count_error_reports_the_cell_occupied_by_a_key() {
    let text = "step = [{ kind = 'maze' }]\ngrid = { width = 9, height = 9, walls = 'thin' }\nlocks = { count = 1 }\n\
        marker = [{ name = 'Coin', count = 79, spacing = 0 }]";
    let message = expect_generation_error(&Preset::from_toml(text).unwrap());
    assert!(
        message.starts_with("Coin.count: only 78 of 79") && message.contains("a key needs one"),
        "{message}"
    );
}

#[test]
fn unreachable_key_warning_names_the_key_and_the_edit() {
    let text = "seed = 7\nstep = [{ kind = 'rooms', count = 5, tidy = true }]\nroute = { goal_role = 'Boss' }\n\
        role = [{ name = 'Boss', locked = true, one_entrance = true }]";
    let mut preset = Preset::from_toml(text).unwrap();
    let level = generate_level(&preset);
    let key = &level.markers[level.key_marker_indices[0]];

    let mut moved_start = preset.clone();
    moved_start.layout.post_edits.start = Some(level.goal);
    let expected =
        Warning::KeyUnreachable { key_number: 1, cell: key.location(), edit: "touchup.start".into() };
    assert!(generate_level(&moved_start).warnings.contains(&expected));

    preset.layout.post_edits.get_or_insert_marker_edit(key).to = Some(level.goal);
    let messages: Vec<_> = generate_level(&preset).warnings.iter().map(Warning::to_string).collect();
    let has_key_and_edit = |message: &String| {
        message.starts_with(&format!("Key_001 at {}", level.goal))
            && message.contains("entry 1 of touchup.markers")
    };
    assert!(messages.iter().any(has_key_and_edit), "{messages:?}");
}
