//! Tests room boundaries: clamped heights, ceilings of post-edit corridors, and separation from painted
//! rooms.

use anahori::level::RoleHeightSetting;
use anahori::{CellPos, Level, Preset, Warning};

use crate::support::{build_model, generate_level, with_settings};

/// Returns a preset with two painted rooms of `side` × `side` cells, 8 cells apart and joined along their top
/// row. The left room has the role `Hub`, and Start is in the right room.
fn create_painted_room_pair_preset(side: u32, settings: &str) -> Preset {
    let text = "role = [{ name = 'Hub', at = [[2, 2]] }]\nmesh = { ceiling = true }";
    let size =
        format!("grid.width={} grid.height={} route.start={},1", 2 * side + 10, side + 8, 2 * side + 8);
    let mut preset =
        with_settings(Preset::from_toml(text).unwrap(), &format!("{size} route.goal=1,1 {settings}"));
    let constraints = &mut preset.layout.constraints;
    for (x, y) in (1..=side).flat_map(|x| (1..=side).map(move |y| (x, y))) {
        constraints.rooms.set(CellPos::new(x, y), Some(true));
        constraints.rooms.set(CellPos::new(x + side + 8, y), Some(true));
    }
    (side + 1..side + 9).for_each(|x| constraints.set_cell(CellPos::new(x, 1), Some(true)));
    preset
}

/// Returns the requested and actual height in centimeters from the only warning of `level`, or `None` if it
/// has no warning. Asserts that the warning names `expected_setting`.
fn get_clamped_height(level: &Level, expected_setting: RoleHeightSetting) -> Option<(i32, i32)> {
    match &level.warnings[..] {
        [] => None,
        [Warning::RoleHeightClamped { role, setting, requested_centimeters, actual_centimeters, .. }] => {
            assert_eq!((role.as_str(), *setting), ("Hub", expected_setting));
            Some((*requested_centimeters, *actual_centimeters))
        }
        other => panic!("{other:?}"),
    }
}

#[test]
fn clamped_role_height_is_reported_with_actual_value() {
    for (settings, setting, sign) in [
        ("Hub.middle=pit Hub.middle_height", RoleHeightSetting::CenterFeature, -1.0),
        ("Hub.middle=dais Hub.middle_height", RoleHeightSetting::CenterFeature, 1.0),
        ("Hub.floor", RoleHeightSetting::Floor, 1.0),
    ] {
        for style in ["solid", "organic"] {
            let generate_with = |meters: u32| {
                generate_level(&create_painted_room_pair_preset(
                    9,
                    &format!("mesh.style={style} {settings}={meters}"),
                ))
            };
            assert_eq!(get_clamped_height(&generate_with(1), setting), None, "{settings}, {style}");

            let level = generate_with(20);
            let (requested, actual) = get_clamped_height(&level, setting).unwrap();
            assert!(requested == 2000 && actual < 1800, "{settings}, {style}: {actual}");
            if style == "solid" {
                let cells = (1..=9).flat_map(|x| (1..=9).map(move |y| CellPos::new(x, y)));
                let max_offset = cells.map(|cell| sign * level.get_floor_height(cell)).fold(0.0, f64::max);
                assert_eq!(actual, (max_offset * 100.0).round() as i32, "{settings}");
            }
        }
    }
}

#[test]
fn room_too_small_for_center_feature_is_reported() {
    let level =
        generate_level(&create_painted_room_pair_preset(2, "Hub.middle=sunken Hub.middle_height=1.5"));
    assert_eq!(get_clamped_height(&level, RoleHeightSetting::CenterFeature), Some((150, 0)));
    assert!(level.warnings[0].to_string().starts_with("role.Hub.middle_height is 1.5 m, but the room at"));
}

#[test]
fn post_edit_corridor_has_passage_ceiling() {
    // Each case is `(name, columns, rows, keeps_ceiling)`: a rectangle of new floor, and whether it has the
    // room's ceiling height.
    let cases = [
        ("shortcut", 6..14, 5..6, false),
        ("wide shortcut", 6..14, 3..6, false),
        ("dead end", 3..4, 6..10, true),
        ("apse", 2..5, 6..11, true),
        ("niche", 3..4, 6..7, true),
        ("wide alcove", 2..5, 6..8, true),
        ("extension", 1..6, 6..12, true),
    ];
    for walls in ["thick", "thin"] {
        for (name, columns, rows, keeps_ceiling) in cases.clone() {
            let mut preset =
                create_painted_room_pair_preset(5, &format!("Hub.ceiling=10 grid.walls={walls}"));
            let first_cell = CellPos::new(columns.start, rows.start);
            for cell in columns.flat_map(|x| rows.clone().map(move |y| CellPos::new(x, y))) {
                preset.layout.post_edits.cells.set(cell, Some(true));
            }
            let level = generate_level(&preset);
            let get_ceiling =
                |cell| level.heights().unwrap().get_room_heights(level.metrics.cell_to_tile(cell))?.ceiling;
            assert_eq!(get_ceiling(first_cell), keeps_ceiling.then_some(10.0), "{name}, {walls}");
            assert_eq!(get_ceiling(CellPos::new(3, 5)), Some(10.0), "{name}, {walls}");
        }
    }
}

#[test]
fn dead_end_with_door_has_passage_ceiling() {
    for (walls, door_tile) in [("thick", "[4,8]"), ("thin", "[7,14]")] {
        let settings =
            format!("Hub.ceiling=10 grid.walls={walls} touchup.doors=[{{to={door_tile},facing='south'}}]");
        let mut preset = create_painted_room_pair_preset(5, &settings);
        (6..10).for_each(|y| preset.layout.post_edits.cells.set(CellPos::new(3, y), Some(true)));
        let level = generate_level(&preset);
        let room = level.heights().unwrap().get_room_heights(level.metrics.cell_to_tile(CellPos::new(3, 8)));
        assert_eq!((level.doors.len(), room.and_then(|room| room.ceiling)), (1, None), "{walls}");
    }
}

#[test]
fn doors_in_post_edit_and_generated_corridors_have_equal_height() {
    let doors = "touchup.doors=[{to=[7,2],facing='east'},{to=[7,6],facing='east'}]";
    let mut preset = create_painted_room_pair_preset(5, &format!("Hub.ceiling=10 {doors}"));
    (6..14).for_each(|x| preset.layout.post_edits.cells.set(CellPos::new(x, 5), Some(true)));
    let model = build_model(&preset, &generate_level(&preset));
    // Door leaves share a mesh only if they have the same dimensions.
    let get_leaf_mesh = |door_index: usize| model[model[model.doors[door_index]].children[0]].mesh.unwrap();
    assert_eq!((model.doors.len(), get_leaf_mesh(1)), (2, get_leaf_mesh(0)));
}

#[test]
fn generated_rooms_avoid_painted_rooms_from_format_3() {
    for walls in ["thick", "thin"] {
        for (header, expected_avoidance) in [("", false), ("format = 2", false), ("format = 3", true)] {
            let text = format!("{header}\nstep = [{{ kind = 'rooms', count = 12, or_fewer = true }}]");
            let settings = format!("grid.width=32 grid.height=32 grid.walls={walls}");
            let mut preset = with_settings(Preset::from_toml(&text).unwrap(), &settings);
            let iter_painted_cells = || (12..20).flat_map(|x| (12..20).map(move |y| CellPos::new(x, y)));
            iter_painted_cells().for_each(|cell| preset.layout.constraints.rooms.set(cell, Some(true)));
            assert_eq!(Preset::from_toml(&preset.to_toml()).unwrap(), preset);

            let mut merged_count = 0;
            for seed in 0..40 {
                preset.layout.seed = seed;
                let level = generate_level(&preset);
                let room = &level.regions()
                    [level.regions().find_by_cell(level.grid(), CellPos::new(12, 12)).unwrap()];
                // A generated room has at least 16 cells, which is more than any alcove that the painted room
                // absorbs.
                let is_merged = room.cell_count >= iter_painted_cells().count() + 16;
                let is_reported =
                    level.warnings.iter().any(|warning| warning.to_string().contains("rooms.avoid_painted"));
                assert_eq!(is_reported, is_merged, "{header}, {walls}, seed {seed}");
                merged_count += usize::from(is_merged);
            }
            assert_eq!(merged_count == 0, expected_avoidance, "{header}, {walls}");
        }
    }
    assert!(anahori::steps::Rooms::default().avoid_painted);
}

/// With these seeds, doors leave no space for stairs between Goal's room and a larger room.
#[test]
fn descent_applies_to_goal_on_dais_in_room_level_with_larger_room() {
    for seed in [5, 365, 1643, 1742] {
        let settings = format!("seed={seed} grid.width=40 grid.height=32");
        let level = generate_level(&with_settings(Preset::open("crypt").unwrap(), &settings));
        // The descent is 4 m, and the dais is 1 m high.
        assert_eq!((level.get_floor_height(level.goal), level.warnings), (-3.0, vec![]), "seed {seed}");
    }
}
