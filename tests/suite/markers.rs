//! Tests marker placement, orientation and custom properties.

use std::collections::{HashMap, HashSet};

use anahori::config::{Facing, MarkerRule, PlacementRule};
use anahori::level::{Marker, MarkerSource, TileKind};
use anahori::{CellPos, Direction, Level, Preset, Warning};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::cli_fixture::CliFixture;
use crate::oracle::FloorGraph;
use crate::support::{
    any_preset_with_rooms, create_proptest_config, generate_level, try_generate, with_settings,
};

fn satisfies_placement_rule(
    level: &Level,
    floor_map: &FloorGraph,
    rule: &MarkerRule,
    marker: &Marker,
) -> bool {
    let (x, y) = floor_map.cell_to_tile(marker.cell);
    let is_wall = |[dx, dy]: [i32; 2]| level.grid().get_tile(x + dx, y + dy) == TileKind::Wall;
    let room = level
        .regions()
        .find_by_cell(level.grid(), marker.cell)
        .map(|id| &level.regions()[id])
        .filter(|room| room.is_room());
    match rule.place {
        PlacementRule::Anywhere | PlacementRule::Fixed => floor_map.contains_cell(marker.cell),
        PlacementRule::DeadEnds => floor_map.count_neighbors((x, y)) == 1,
        PlacementRule::Route => level.route.contains(&marker.location()),
        PlacementRule::RoomCenters => floor_map.count_neighbors((x, y)) == 4,
        PlacementRule::Center => room.is_some_and(|room| room.center == marker.cell),
        PlacementRule::Corners => {
            room.is_some() && is_wall([1, 0]) != is_wall([-1, 0]) && is_wall([0, 1]) != is_wall([0, -1])
        }
        PlacementRule::Walls | PlacementRule::AlongWalls => {
            marker.wall.map(Direction::to_offset).is_some_and(is_wall)
        }
        PlacementRule::ByDoors => {
            let mut tiles = level.doors.iter().flat_map(|door| &door.tiles);
            room.is_some()
                && tiles.any(|&anahori::TilePos { x: column, y: row }| {
                    (column as i32 - x).abs() + (row as i32 - y).abs() <= 3
                })
        }
    }
}

fn assert_fixed_markers_are_placed_or_reported(preset: &Preset, level: &Level, floor_map: &FloorGraph) {
    for (index, set) in
        preset.layout.markers.iter().enumerate().filter(|(_, set)| set.rule.place == PlacementRule::Fixed)
    {
        let markers = level.markers.iter().filter(|marker| marker.source == MarkerSource::Set(index));
        let placed_locations: HashSet<_> = markers.map(Marker::location).collect();
        assert!(
            placed_locations
                .iter()
                .all(|location| floor_map.contains_cell(location.position) && set.rule.at.contains(location))
        );
        for &cell in &set.rule.at {
            let is_reported =
                level.warnings.contains(&Warning::MarkerSkipped { name: set.name.clone(), cell });
            assert!(placed_locations.contains(&cell) != is_reported, "{} at {cell}", set.name);
        }
    }
}

proptest! {
    #![proptest_config(create_proptest_config(2000))]

    #[test]
    fn markers_satisfy_their_rules(preset in any_preset_with_rooms(22)) {
        let Some(level) = try_generate(&preset) else { return Ok(()) };
        let (floor_map, regions) = (FloorGraph::from_level(&level), level.regions());
        let start_distances = floor_map.compute_distances(floor_map.cell_to_tile(level.start.position));
        let mut occupied_cells: HashSet<_> = level.key_marker_indices.iter().map(|&key| level.markers[key].cell).collect();
        for (set, rule) in preset.layout.markers.iter().map(|set| &set.rule).enumerate().filter(|(_, rule)| rule.place != PlacementRule::Fixed) {
            let markers: Vec<_> = level.markers.iter().filter(|marker| marker.source == MarkerSource::Set(set)).collect();
            let mut counts = HashMap::<_, u32>::new();
            for (index, marker) in markers.iter().enumerate() {
                assert!(satisfies_placement_rule(&level, &floor_map, rule, marker) && (occupied_cells.insert(marker.cell) || rule.place == PlacementRule::Center));
                assert_eq!(Some(start_distances[&floor_map.cell_to_tile(marker.cell)] as u32 / level.metrics.pitch as u32), marker.distance);
                assert!(marker.distance >= Some(rule.from_start.max(u32::from(rule.place != PlacementRule::Center))));
                assert!(rule.facing != Facing::Fixed || u32::from(marker.yaw_degrees) == rule.angle);

                let region = regions.find_by_cell(level.grid(), marker.cell).unwrap();
                let role = level.get_role_name(&regions[region]);
                assert!((!rule.role.is_set() || role == Some(&rule.role.0)) && role != Some(&rule.outside_role.0));
                if !matches!(rule.place, PlacementRule::AlongWalls | PlacementRule::ByDoors) {
                    let compute_squared_distance = |other: CellPos| other.x.abs_diff(marker.cell.x).pow(2) + other.y.abs_diff(marker.cell.y).pow(2);
                    assert!(markers[..index].iter().all(|other| compute_squared_distance(other.cell) >= rule.spacing.pow(2).max(1)));
                    assert!(!rule.per_room || regions[region].is_room());
                    *counts.entry(rule.per_room.then_some(region)).or_default() += 1;
                }
            }
            assert!(counts.values().all(|&count| count <= rule.count));
        }
        assert_fixed_markers_are_placed_or_reported(&preset, &level, &floor_map);
    }
}

/// Returns the sorted `(x, y, yaw_degrees)` of the markers that `rule` places in a fixed level: one room of
/// 12 by 7 cells with its top left at (0, 0), and a corridor from the center of its east wall.
fn place_markers_in_room(rule: &str) -> Vec<(u32, u32, u16)> {
    let mut preset = Preset::from_toml(&format!(
        "grid = {{ width = 20, height = 7 }}\nroute = {{ start = [19, 3], goal = [1, 3] }}\ndoors.share = 1\nmarker = [{{ name = 'M', {rule} }}]"
    ))
    .unwrap();
    for cell in (0..140).map(|index| CellPos::new(index % 20, index / 20)) {
        preset.layout.constraints.set_cell(cell, Some(cell.x < 12 || cell.y == 3));
    }
    let mut markers: Vec<_> = generate_level(&preset)
        .markers
        .iter()
        .map(|marker| (marker.cell.x, marker.cell.y, marker.yaw_degrees))
        .collect();
    markers.sort_unstable();
    markers
}

#[test]
fn markers_are_placed_in_corners_by_doors_and_evenly_along_walls() {
    assert_eq!(
        place_markers_in_room("place = 'corners', count = 4"),
        [(0, 0, 135), (0, 6, 45), (11, 0, 225), (11, 6, 315)]
    );
    assert_eq!(place_markers_in_room("place = 'by-doors'"), [(11, 2, 270), (11, 4, 270)]);
    let wall_markers = place_markers_in_room("place = 'along-walls', spacing = 3");
    let list_markers_in_row = |row: u32| -> Vec<_> {
        wall_markers.iter().filter(|marker| marker.1 == row).map(|marker| (marker.0, marker.2)).collect()
    };
    assert_eq!(
        [list_markers_in_row(0), list_markers_in_row(6)],
        [180, 0].map(|yaw| [1, 4, 7, 10].map(|x| (x, yaw)))
    );
}

#[test]
fn marker_yaw_follows_facing_setting() {
    let list_yaws =
        |rule: &str| -> Vec<_> { place_markers_in_room(rule).iter().map(|marker| marker.2).collect() };
    assert_eq!(list_yaws("place = 'fixed', at = [[0, 3], [5, 6], [8, 0]], facing = 'inwards'"), [90, 0, 225]);
    assert_eq!(list_yaws("place = 'route', count = 3, facing = 'route'"), [270; 3]);
    assert_eq!(list_yaws("count = 2, facing = 'fixed', angle = 33"), [33; 2]);
    assert!(
        list_yaws("count = 40, spacing = 0, facing = 'random'").into_iter().collect::<HashSet<_>>().len()
            > 30
    );
}

#[test]
fn per_room_count_applies_and_center_marker_is_at_exact_room_center() {
    let text = "step = [{ kind = 'rooms', count = 9 }]\nmarker = [{ name = 'Mid', place = 'center', count = 1, per_room = true }, { name = 'Rat', count = 2, per_room = true, spacing = 0 }]";
    for seed in 0..30 {
        let json = crate::support::export_json(&with_settings(
            Preset::from_toml(text).unwrap(),
            &format!("seed={seed}"),
        ));
        for room in json["rooms"].as_array().unwrap() {
            let tiles = room["tiles"].as_array().unwrap();
            let room_markers =
                json["markers"].as_array().unwrap().iter().filter(|marker| tiles.contains(&marker["tile"]));
            let (center_markers, rat_markers): (Vec<_>, Vec<_>) =
                room_markers.partition(|marker| marker["kind"] == "Mid");
            assert_eq!((center_markers.len(), rat_markers.len()), (1, 2));
            let get_edge_x = |tile: &Value, column_offset: u64| {
                json["column_edges_x"][(tile[0].as_u64().unwrap() + column_offset) as usize].as_f64().unwrap()
            };
            assert_eq!(
                center_markers[0]["world"][0],
                (get_edge_x(&tiles[0], 0) + get_edge_x(&tiles[tiles.len() - 1], 1)) / 2.0
            );
        }
    }
}

#[test]
fn properties_keep_their_types_in_glb_and_json() {
    let cli = CliFixture::new();
    let properties_toml = r#"{ gold = 50, weight = 2.0, code = "007", "is boss" = true, loot = ["a", 1], light = { watts = 1.5 } }"#;
    cli.write_file(
        "a.toml",
        format!("step = [{{ kind = 'walk' }}]\nmarker = [{{ name = 'M', properties = {properties_toml} }}]"),
    );
    cli.run_ok("export a.toml -o b.toml");
    let expected = json!({ "gold": 50, "weight": 2.0, "code": "007", "is boss": true, "loot": ["a", 1], "light": { "watts": 1.5 } });

    let level_json: Value = serde_json::from_slice(&cli.export_bytes("b.toml", "json")).unwrap();
    assert_eq!(level_json["markers"][0]["properties"], expected);
    let glb = gltf::Gltf::from_slice(&cli.export_bytes("b.toml", "glb")).unwrap();
    let node = glb.nodes().find(|node| node.name() == Some("M_001")).unwrap();
    let extras: Value = serde_json::from_str(node.extras().as_ref().unwrap().get()).unwrap();
    assert!(
        expected.as_object().unwrap().iter().all(|(key, value)| extras[key] == *value)
            && extras["kind"] == "M"
    );
}
