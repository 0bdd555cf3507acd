//! Tests room prefabs, which are defined by ASCII templates.

use std::collections::{BTreeSet, HashSet};

use anahori::config::{RoomPrefab, RoomPrefabRule, TableArray};
use anahori::{CellPos, Preset, Progress};

use crate::cli_fixture::CliFixture;
use crate::oracle::{ExportedLevel, FloorGraph, TileCoord, list_adjacent_tiles};
use crate::support::{create_preset, export_json, generate_level, with_settings};

/// A preset with an asymmetric prefab, whose eight orientations all differ.
const SHRINE_PRESET: &str = r#"
[[room]]
name = "Shrine"
count = 3
markers = { A = "Altar" }
plan = """
    ###+###
    #A....#
    #..#..#
    #.....+
    #...###
    #####
"""

[[role]]
name = "Holy"
room = "Shrine"
"#;

/// Translates `tiles` so that the top left of their bounding box is (0, 0).
fn translate_to_origin(tiles: impl IntoIterator<Item = TileCoord>) -> BTreeSet<TileCoord> {
    let tiles: Vec<_> = tiles.into_iter().collect();
    let (left, top) =
        tiles.iter().fold((i32::MAX, i32::MAX), |(left, top), &(x, y)| (left.min(x), top.min(y)));
    tiles.iter().map(|(x, y)| (x - left, y - top)).collect()
}

/// Returns the positions of `characters` in the template of `SHRINE_PRESET`. `orientation` modulo 4 is the
/// number of quarter turns, and values 4 to 7 also mirror the template.
fn locate_template_characters(characters: &str, orientation: usize) -> Vec<TileCoord> {
    let rows = SHRINE_PRESET.lines().filter(|line| line.starts_with("    ")).zip(0..);
    let entries = rows.flat_map(|(row, y)| row.chars().zip(0..).map(move |(entry, x)| (entry, x, y)));
    let transform_position = |(_, x, y): (char, i32, i32)| {
        (0..orientation % 4).fold((if orientation < 4 { x } else { -x }, y), |(x, y): TileCoord, _| (-y, x))
    };
    entries.filter(|entry| characters.contains(entry.0)).map(transform_position).collect()
}

#[test]
fn prefab_instances_match_transformed_template_markers_and_connectors() {
    let steps = [
        "kind = 'rooms', count = 6",
        "kind = 'rooms', count = 4, corridor_width = 3",
        "kind = 'rooms', count = 0, tidy = true",
        "kind = 'walk'",
        "kind = 'maze'",
    ];
    let mut orientations = HashSet::new();
    for (seed, step) in (0..200).zip(steps.into_iter().cycle()) {
        let json = export_json(
            &Preset::from_toml(&format!("seed = {seed}\nstep = [{{ {step} }}]\n{SHRINE_PRESET}")).unwrap(),
        );
        let parsed_level = ExportedLevel::from_json(&json);
        assert_eq!(
            (
                parsed_level.find_rooms_by_role("Holy").len(),
                FloorGraph::from_tiles(parsed_level.floor_tiles.clone()).count_components()
            ),
            (3, 1),
            "seed {seed}"
        );
        for room in parsed_level.find_rooms_by_role("Holy") {
            let matches_orientation = |&orientation: &usize| {
                translate_to_origin(locate_template_characters(".A", orientation))
                    == translate_to_origin(room.tiles.clone())
            };
            let orientation = (0..8).find(matches_orientation).unwrap_or_else(|| panic!("seed {seed}"));
            orientations.insert(orientation);

            let (room_min, template_min) = (
                room.tiles.iter().min().unwrap(),
                locate_template_characters(".A", orientation).into_iter().min().unwrap(),
            );
            let locate_in_level = |characters| -> Vec<TileCoord> {
                locate_template_characters(characters, orientation)
                    .iter()
                    .map(|(x, y)| (x + room_min.0 - template_min.0, y + room_min.1 - template_min.1))
                    .collect()
            };
            let neighbors = room.tiles.iter().flat_map(|&tile| list_adjacent_tiles(tile));
            assert!(
                neighbors
                    .filter(|tile| parsed_level.floor_tiles.contains(tile))
                    .all(|tile| locate_in_level(".A+").contains(&tile)),
                "seed {seed}"
            );
            // In the template the altar faces south, away from the wall with the nearer connector.
            let ((x, y), (door_x, door_y)) = (locate_in_level("A")[0], locate_in_level("+")[0]);
            let mut markers = json["markers"].as_array().unwrap().iter();
            let altar = markers.find(|marker| marker["tile"] == serde_json::json!([x, y])).unwrap();
            let facing = [x - door_x, 0, y - door_y].map(|step| if step.abs() == 1 { step } else { 0 });
            assert!(altar["kind"] == "Altar" && altar["facing"] == serde_json::json!(facing), "seed {seed}");
        }
    }
    assert_eq!(orientations.len(), 8);
}

#[test]
fn prefab_without_turn_or_mirror_keeps_template_orientation() {
    let preset = with_settings(
        Preset::from_toml(SHRINE_PRESET).unwrap(),
        "Shrine.turn=false Shrine.mirror=false Shrine.count=12",
    );
    let parsed_level = ExportedLevel::from_json(&export_json(&preset));
    assert_eq!(parsed_level.rooms.len(), 12);
    assert!(parsed_level.rooms.iter().all(|room| translate_to_origin(room.tiles.clone())
        == translate_to_origin(locate_template_characters(".A", 0))));
}

#[test]
fn template_round_trips_and_accepts_crlf() {
    let (cli, preset) = (CliFixture::new(), Preset::from_toml(SHRINE_PRESET).unwrap());
    cli.write_file("a.toml", SHRINE_PRESET.replace("    ", "\t").replace('\n', "  \r\n"));
    assert_eq!(Preset::open(cli.resolve_path("a.toml")).unwrap(), preset);
    cli.run_ok("export a.toml -o b.toml");
    assert!(cli.read_text("b.toml").contains("\n###+###\n#A....#\n"));
    assert_eq!(Preset::open(cli.resolve_path("b.toml")).unwrap(), preset);
}

#[test]
fn renaming_marker_set_updates_template_letters() {
    let set = "[[marker]]\nname = 'Altar'\ncount = 0\nproperties = { holy = true }";
    let mut preset = Preset::from_toml(&format!("{SHRINE_PRESET}{set}")).unwrap();
    preset.rename(TableArray::Markers, 0, "Idol");
    let markers = generate_level(&preset).markers;
    assert_eq!(markers.len(), 3);
    assert!(markers.iter().all(|marker| marker.kind == "Idol" && !marker.properties.is_empty()));
}

#[test]
fn invalid_template_error_names_row_and_column() {
    for (from, to, message) in [
        ("#..#..#", "#..?..#", "row 3, column 4: expected . # + or a letter, found '?'"),
        ("#..#..#", "#..+..#", "row 3, column 4: a door place needs floor on one side"),
        ("#..#..#", "#######", "row 4, column 2: this floor has no way to the rest"),
        (
            "room = \"Shrine",
            "room = \"Shrin",
            "role.Holy.room: there is no room called \"Shrin\"; the nearest is \"Shrine\"",
        ),
        ("#..#..#", &".".repeat(129), "at most 128 characters"),
    ] {
        let error = Preset::from_toml(&SHRINE_PRESET.replace(from, to)).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    let overfull_result = with_settings(Preset::from_toml(SHRINE_PRESET).unwrap(), "Shrine.count=500")
        .generate(&Progress::default());
    assert!(overfull_result.unwrap_err().to_string().starts_with("room.Shrine.count: only"));
}

#[test]
fn prefab_from_area_reproduces_tiles_and_markers() {
    let level = generate_level(&Preset::open("crypt").unwrap());
    for (id, room) in level.regions().iter_rooms() {
        let rule = RoomPrefabRule {
            turn: false,
            mirror: false,
            ..RoomPrefabRule::from_area(&level, 0, room.bounds).unwrap()
        };
        let mut prefab_preset = create_preset(&[], "");
        prefab_preset.layout.room_prefabs.push(RoomPrefab { name: "Saved".into(), rule });
        let regenerated = generate_level(&prefab_preset);
        let tiles = level
            .regions()
            .list_tiles(level.grid(), id)
            .into_iter()
            .map(|anahori::TilePos { x, y }| (x as i32, y as i32));
        assert!(
            translate_to_origin(FloorGraph::from_level(&regenerated).floor_tiles)
                .is_superset(&translate_to_origin(tiles))
        );
        assert!(regenerated.markers.iter().all(|marker| marker.kind != "Key"));
        let is_in_room = |cell: CellPos| level.regions().find_by_cell(level.grid(), cell) == Some(id);
        assert!(
            regenerated.markers.len()
                >= level
                    .markers
                    .iter()
                    .filter(|marker| marker.kind != "Key" && is_in_room(marker.cell))
                    .count()
        );
    }
}
