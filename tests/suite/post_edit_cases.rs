//! Example-based tests of post-edits on specific levels.

use std::collections::HashSet;

use anahori::internal::{Area, AreaTransform};
use anahori::level::MarkerSource;
use anahori::{CellPos, Direction, Model, Preset, Progress, Warning};

use crate::post_edits::{assert_valid_mesh_if_generated, collect_locators, is_fully_reachable};
use crate::support::{build_model, export_json, generate_level, with_settings};

/// Returns a preset with two adjacent rooms. The second is 2 m lower and has a role, a chest and a locked
/// door.
fn create_locked_room_preset() -> Preset {
    let format_rows = |row: &str| (1..6).map(|y| format!("1,{y} {row}\n")).collect::<String>();
    Preset::from_toml(&format!(
        "grid = {{ width = 22, height = 18 }}
        route = {{ start = [2, 2], goal = [16, 2] }}
        role = [{{ name = 'Pit', at = [15, 3], floor = -2, ceiling = 6, locked = true }}]
        marker = [{{ name = 'Chest', place = 'fixed', at = [[14, 1], [1, 5]] }}]
        [paint]
        cells = '6,3 .......'
        rooms = {:?}",
        format_rows(".....-------.....")
    ))
    .unwrap()
}

#[test]
fn passage_between_heights_gets_stairs_and_lock_bypass_warning() {
    let mut preset = create_locked_room_preset();
    let before = generate_level(&preset);
    preset.set("touchup.cells", "6,5 .......").unwrap();
    let level = generate_level(&preset);
    assert!((5..13).all(|x| level.grid().can_walk(CellPos::new(x, 5), Direction::East)));
    assert_eq!(level.measures().stair_count, before.measures().stair_count + 1);
    assert_eq!([6, 12].map(|x| level.get_floor_height(CellPos::new(x, 5))), [0.0, -2.0]);
    let [Warning::LockBypassed { lock_index: 0, cells }] = &level.warnings[..] else {
        panic!("{:?}", level.warnings)
    };
    assert!(cells.len() == 1 && cells[0].position.y == 5);
    assert_valid_mesh_if_generated(&preset);
}

#[test]
fn blocked_flight_is_rerouted_without_bypassing_lock() {
    let mut preset = create_locked_room_preset();
    let flight = generate_level(&preset).heights().unwrap().flights()[0];
    preset.layout.post_edits.cells.set(CellPos::new(flight.tiles[0].x as u32 - 1, 3), Some(false));
    let level = generate_level(&preset);
    assert!(is_fully_reachable(&level) && level.warnings.is_empty(), "{:?}", level.warnings);
    assert_valid_mesh_if_generated(&preset);
}

#[test]
fn moved_room_preserves_name_role_height_and_markers() {
    let mut preset = create_locked_room_preset();
    let before = generate_level(&preset);
    let area = Area { storey: 0, corners: [CellPos::new(13, 1), CellPos::new(17, 5)] };
    let transform =
        AreaTransform { top_left: [13, 10], quarter_turns: 1, is_mirrored: false, is_copy: false };
    preset.layout.post_edits.transform_area([&before; 2], area, transform);
    let (level, json) = (generate_level(&preset), export_json(&preset));
    assert_eq!(
        (level.goal.position, level.get_floor_height(CellPos::new(15, 12))),
        (CellPos::new(16, 13), -2.0)
    );
    assert_eq!([&json["rooms"][1]["name"], &json["rooms"][1]["role"]], ["Room_002", "Pit"]);
    let (location, chest) = &collect_locators(&preset, &level)["Chest_001"];
    assert_eq!(
        (location.position, chest.kind.yaw().unwrap()),
        (CellPos::new(17, 11), Direction::West.into())
    );
    assert!(is_fully_reachable(&level) && !level.grid().is_floor_cell(CellPos::new(15, 3)));
}

#[test]
fn marker_edits_preserve_names_and_rules_of_other_markers() {
    let mut preset = Preset::open("dungeon").unwrap();
    let before = generate_level(&preset);
    let post_edits = &mut preset.layout.post_edits;
    post_edits.remove_marker(&before.markers[0]);
    let entry = post_edits.get_or_insert_marker_edit(&before.markers[1]);
    (entry.to, entry.angle) = (Some(before.start), Some(45));
    post_edits.markers.push(anahori::config::MarkerEdit {
        name: before.markers[0].kind.to_lowercase(),
        from: None,
        to: Some(before.goal),
        angle: None,
    });

    let level = generate_level(&preset);
    let (old, new) = (collect_locators(&preset, &before), collect_locators(&preset, &level));
    let kind = &before.markers[0].kind;
    let changed_names: Vec<_> = old
        .iter()
        .filter(|(name, locator)| new.get(*name) != Some(locator))
        .map(|(name, _)| name.clone())
        .collect();
    assert_eq!(changed_names, [format!("{kind}_001"), format!("{kind}_002")]);
    assert_eq!(
        (new[&changed_names[1]].0, new[&changed_names[1]].1.kind.yaw().unwrap().0, new.len()),
        (before.start, 45, old.len())
    );
    assert_eq!(
        level.markers.last().map(|added| (added.location(), added.source)),
        Some((before.goal, MarkerSource::Set(0)))
    );
}

#[test]
fn wall_edits_add_and_remove_doorways() {
    let mut preset = with_settings(Preset::open("maze").unwrap(), "route.doors=true");
    let doorways: Vec<_> = generate_level(&preset).grid().doorways().collect();
    preset.layout.post_edits.walls.set(doorways[0], Some(false));
    preset.layout.post_edits.walls.set(anahori::TilePos::new(15, 0), Some(true));
    assert_eq!(generate_level(&preset).grid().doorways().collect::<Vec<_>>(), [doorways[1], [15, 0].into()]);
    assert_valid_mesh_if_generated(&preset);
}

#[test]
fn isolated_floor_is_connected_and_inherits_room_and_height() {
    let mut painted = create_locked_room_preset();
    painted.set("touchup.cells", "15,9 ...").unwrap();
    let (level, cell) = (generate_level(&painted), CellPos::new(17, 9));
    let room = &level.regions()[level.regions().find_by_cell(level.grid(), cell).unwrap()];
    assert_eq!((level.get_role_name(room), level.get_floor_height(cell)), (Some("Pit"), -2.0));
    assert!(is_fully_reachable(&level) && level.warnings.is_empty());
}

#[test]
fn added_pillar_moves_only_nearby_vertices() {
    let mut preset = with_settings(Preset::open("abyss").unwrap(), "seed=18");
    let collect_vertices = |preset: &Preset| {
        let model = build_model(preset, &generate_level(preset));
        model
            .primitives()
            .flat_map(|primitive| primitive.triangles())
            .flatten()
            .map(|corner| corner.to_array().map(f32::to_bits))
            .collect::<HashSet<_>>()
    };
    let (before, level) = (collect_vertices(&preset), generate_level(&preset));
    preset.set("touchup.cells", "42,42 #").unwrap();
    let pillar = glam::DVec2::from(level.metrics.get_cell_center(CellPos::new(42, 42)))
        - glam::DVec2::from(level.metrics.size()) / 2.0;
    let compute_pillar_distance =
        |[x, _, z]: [u32; 3]| glam::Vec2::from([x, z].map(f32::from_bits)).distance(pillar.as_vec2());
    let max_distance = before
        .difference(&collect_vertices(&preset))
        .copied()
        .map(compute_pillar_distance)
        .fold(0.0, f32::max);
    assert!((1.0..12.0).contains(&max_distance), "{max_distance}");
}

#[test]
fn copying_room_preserves_room_names_on_all_storeys() {
    let mut preset = Preset::open("keep").unwrap();
    let list_room_nodes = |preset: &Preset| {
        let model =
            Model::build_without_meshes(&generate_level(preset), &preset.mesh, &Progress::default()).unwrap();
        model.rooms.iter().map(|&id| model[id].clone()).collect::<Vec<_>>()
    };
    let before = list_room_nodes(&preset);
    preset.set("touchup.cells", "9,1 ...\n9,2 ...").unwrap();
    preset.set("touchup.rooms", "[{ from = [2, 2], to = [9, 1], size = [3, 2] }]").unwrap();
    let after = list_room_nodes(&preset);
    assert_eq!(after.len(), before.len() + 1);
    assert!(
        before.iter().zip(after).all(|(old, new)| (&old.name, old.position()) == (&new.name, new.position()))
    );
}

#[test]
fn stairwell_in_locked_area_never_fails_generation() {
    let mut preset = Preset::open("keep").unwrap();
    let level = generate_level(&preset);
    preset.layout.lock_cells(
        &level,
        Area { storey: 0, corners: [CellPos::new(6, 14), CellPos::new(18, 26)] }.iter_locations(),
    );
    let mut released_count = 0;
    for seed in 1..=150 {
        preset.layout.seed = seed;
        let regenerated = generate_level(&preset);
        released_count += usize::from(regenerated.warnings.contains(&Warning::LockedStairwellsReleased));
        assert!(
            regenerated.stairwells[0].cells[0] == level.stairwells[0].cells[0]
                || regenerated.warnings.contains(&Warning::LockedStairwellsReleased)
        );
    }
    assert!(released_count < 15, "{released_count}");
}

#[test]
fn moved_lock_warns_only_if_goal_is_reachable_without_key() {
    let mut preset = create_locked_room_preset();
    preset.set("touchup.cells", "3,6 .\n3,7 .\n3,8 .").unwrap();
    let anahori::TilePos { x: column, y: row } = generate_level(&preset).doors[0].tiles[0];
    for (to, expects_warning) in [("[7, 4], facing = 'east'", false), ("[4, 8], facing = 'south'", true)] {
        preset.set("touchup.doors", &format!("[{{ from = [{column}, {row}], to = {to} }}]")).unwrap();
        let warnings = generate_level(&preset).warnings;
        assert_eq!(matches!(warnings[..], [Warning::LockBypassed { .. }]), expects_warning, "{warnings:?}");
    }
}

#[test]
fn erasing_marker_edit_preserves_other_marker_names() {
    let mut preset = create_locked_room_preset();
    preset.set("touchup.markers", "[{ name = 'Chest', from = [1, 5], to = [1, 4] }, { name = 'Chest', to = [3, 4] }, { name = 'Chest', to = [4, 4] }]").unwrap();
    let level = generate_level(&preset);
    [[1, 4], [3, 4]]
        .into_iter()
        .for_each(|[x, y]| preset.layout.post_edits.erase_cell(CellPos::new(x, y).into(), &level));
    let after = collect_locators(&preset, &generate_level(&preset));
    assert_eq!(
        ["Chest_002", "Chest_004"].map(|name| after[name].0.position),
        [CellPos::new(1, 5), CellPos::new(4, 4)]
    );
}

#[test]
fn tunnel_carves_prefab_walls_if_no_other_connection_exists() {
    let preset = Preset::from_toml(
        "seed = 1
        grid = { width = 24, height = 14 }
        step = [{ kind = 'rooms', count = 0 }]
        room = [{ name = 'A', plan = '''##+##\n#...#\n#...#\n#...#\n#####''', count = 2 }]
        touchup.cells = '''8,1 ##########\n8,2 #--------#\n8,3 #\n8,4 #\n8,5 #\n8,6 #\n7,7 ##'''",
    )
    .unwrap();
    let (mut unconnected_layout, limits) = preset.resolve_layout();
    let unedited = unconnected_layout.generate_unedited(&limits, &Progress::default()).unwrap();
    unconnected_layout.route.connect = anahori::config::ConnectMode::Off;
    assert!(
        unconnected_layout.apply_post_edits(&unedited, &Progress::default()).unwrap().component_count > 1
    );
    assert!(is_fully_reachable(&generate_level(&preset)));
}

#[test]
fn room_in_locked_area_keeps_exclusive_role_for_every_seed() {
    let painted = "paint.rooms = '''30,30 ...\n30,31 ...\n30,32 ...'''";
    for (rule, extra_toml, margin) in [
        ("pick = 'largest'", "", 1),
        ("pick = 'rest', at_most = 1", "", 1),
        ("locked = true, one_entrance = true", "route.goal_role = 'Hall'", 1),
        // The painted room has the same cells for every seed, so the generator must detect from its role
        // alone that the level needs carving again.
        ("pick = 'smallest', count = 1, min_floor = 9", painted, 0),
    ] {
        let text = format!(
            "step = [{{ kind = 'rooms', count = 8, min_size = 3 }}]\nrole = [{{ name = 'Hall', {rule} }}]\n{extra_toml}"
        );
        let mut preset = Preset::from_toml(&text).unwrap();
        let list_hall_bounds = |level: &anahori::Level| -> Vec<_> {
            level
                .regions()
                .iter_rooms()
                .filter(|(_, room)| room.role.is_some())
                .map(|(_, room)| room.bounds)
                .collect()
        };
        let level = generate_level(&preset);
        let [min, max] = list_hall_bounds(&level)[0];
        let corners = [
            CellPos::new(min.x.saturating_sub(margin), min.y.saturating_sub(margin)),
            CellPos::new(max.x + margin, max.y + margin),
        ];
        preset.layout.lock_cells(&level, Area { storey: 0, corners }.iter_locations());
        for seed in 0..100 {
            preset.layout.seed = seed;
            let [[actual_min, actual_max]] = list_hall_bounds(&generate_level(&preset))[..] else {
                panic!("{rule}, seed {seed}")
            };
            assert!(
                actual_min.x <= min.x
                    && actual_min.y <= min.y
                    && actual_max.x >= max.x
                    && actual_max.y >= max.y,
                "{rule}, seed {seed}"
            );
        }
    }
}

#[test]
fn floor_edit_at_locked_door_jamb_adds_no_tunnel() {
    let mut preset = create_locked_room_preset();
    let before = generate_level(&preset);
    let door = before.doors.iter().find(|door| door.lock.is_some()).unwrap();
    let [x, y] = door.tiles[0].to_array().map(|coordinate| coordinate as u32 - 1);
    let jamb = CellPos::new(x, y).to_adjacent(door.facing.rotate_clockwise(1));
    preset.layout.post_edits.cells.set(jamb, Some(true));
    let after = generate_level(&preset);
    assert_eq!(after.measures().floor_cell_count, before.measures().floor_cell_count + 1);
    assert!(is_fully_reachable(&after));
}
