//! Tests of generation playback and first-person walk mode.

use anahori::CellPos;
use anahori::config::Style;
use anahori::internal::MapColor;
use eframe::egui::{Event, Key, PointerButton, vec2};
use egui_kittest::kittest::Queryable;
use glam::{Vec2, Vec3Swizzles};

use crate::driver::EditorDriver;

#[test]
fn playback_pauses_steps_seeks_and_loops() {
    let mut editor = EditorDriver::open("maze");
    editor.harness.key_press(Key::Space);
    editor.run_until(|app| app.player.frame.as_ref().is_some_and(|frame| frame.tick > 20));
    editor.press_key(Key::Space);
    let get_frame = |editor: &EditorDriver| editor.app().player.frame.clone().unwrap();
    let paused_frame = get_frame(&editor);
    assert!(paused_frame.active_tiles.len() == 1 && paused_frame.tile_colors.contains(&MapColor::Trail));
    editor.press_key(Key::Period);
    assert_eq!(get_frame(&editor).tick, paused_frame.tick + 1);
    editor.press_key(Key::Comma);
    assert!(get_frame(&editor).tile_colors == paused_frame.tile_colors);

    let slider_rect = editor.harness.get_by_label("Playback position").rect();
    editor.drag_points(&[slider_rect.center(), slider_rect.right_center() + vec2(30.0, 0.0)]);
    let grid = editor.level().grid();
    assert!(
        get_frame(&editor).tile_colors
            == (0..grid.row_count()).flat_map(|y| grid.iter_row(y).map(MapColor::from)).collect::<Vec<_>>()
    );

    editor.enter_text("Speed", "20");
    editor.click_widget("Loop");
    editor.harness.key_press(Key::Space);
    editor.run_until(|app| app.document.preset.layout.seed == 9);
    editor.press_key(Key::Escape);
    assert!(!editor.app().player.is_active());
}

/// Returns the character's world X and Z.
fn get_character_position(editor: &EditorDriver) -> Vec2 {
    editor.app().scene_view.character.as_ref().unwrap().position.xz()
}

/// Sends the mouse motion that turns the character toward `direction`.
fn turn_character(editor: &mut EditorDriver, direction: Vec2) {
    let heading = editor.app().scene_view.character.as_ref().unwrap().get_heading();
    editor.harness.event(Event::MouseMoved(vec2(heading.angle_to(direction) / 0.0025, 0.0)));
}

/// Enters walk mode at Start and walks to each of `cells` after the first. Returns whether the character
/// reached the last cell.
pub fn walk_path(editor: &mut EditorDriver, cells: &[CellPos]) -> bool {
    let metrics = editor.level().metrics;
    let to_world_position = |cell: CellPos| {
        (glam::DVec2::from(metrics.get_cell_center(cell)) - glam::DVec2::from(metrics.size()) / 2.0).as_vec2()
    };
    editor.press_key(Key::W);
    editor.harness.key_down(Key::W);
    let walk_to_cell = |&cell: &CellPos| {
        (0..400).any(|_| {
            turn_character(editor, to_world_position(cell) - get_character_position(editor));
            editor.harness.step();
            get_character_position(editor).distance(to_world_position(cell)) < 0.3
        })
    };
    let has_arrived = cells[1..].iter().all(walk_to_cell);
    editor.harness.key_up(Key::W);
    has_arrived
}

#[test]
fn longest_route_of_200_mazes_is_walkable() {
    let mut editor = EditorDriver::open("maze");
    let search = anahori::Search::new(1..=200, anahori::Measure::RouteLength);
    let longest_route_seed = search.run(editor.preset(), &Default::default(), || ()).unwrap()[0].seed;
    editor.enter_text("Seed", &longest_route_seed.to_string());
    editor.press_key(Key::W);
    let level = editor.level().clone();
    editor.harness.key_down(Key::W);
    for corner in level.iter_route_corners().skip(1) {
        let target =
            Vec2::from(level.metrics.get_cell_center(corner.position).map(|meters| meters as f32)) - 32.25;
        assert!(!editor.has_text("Goal reached"));
        let has_arrived = (0..1000).any(|_| {
            let direction = target - get_character_position(&editor);
            turn_character(&mut editor, direction);
            editor.harness.step();
            get_character_position(&editor).distance(target) < 0.3
        });
        assert!(has_arrived, "the character did not reach {corner} within 1000 frames");
    }
    assert!(editor.has_text("Goal reached"));
    editor.press_key(Key::Escape);
    assert!(editor.app().scene_view.character.is_none() && editor.has_text("Plan view"));
}

#[test]
fn character_slides_along_walls_in_every_style() {
    for &style in Style::ALL {
        let mut editor = EditorDriver::open("maze");
        let preset = &mut editor.harness.state_mut().document.preset;
        preset.mesh.style = style;
        (0..16).for_each(|x| {
            [true, false].into_iter().zip(0..).for_each(|(is_floor, y)| {
                preset.layout.constraints.set_cell(CellPos::new(x, y), Some(is_floor))
            })
        });
        editor.wait_until_idle();
        let screen_position = editor.get_screen_position([2, 0]);
        [true, false].into_iter().for_each(|is_pressed| {
            editor.send_pointer_button(screen_position, PointerButton::Secondary, is_pressed)
        });
        editor.click_widget("Walk From Here");
        let start_position = get_character_position(&editor);
        assert!(start_position.distance(Vec2::new(-22.0, -30.0)) < 0.01);

        turn_character(&mut editor, Vec2::new(1.0, -1.0));
        editor.harness.key_down(Key::W);
        editor.harness.run_steps(80);
        let displacement = get_character_position(&editor) - start_position;
        assert!(displacement.x > 8.0 && (-1.41..-0.4).contains(&displacement.y), "{style:?}: {displacement}");
    }
}

#[test]
fn locked_door_blocks_character_until_key_is_collected() {
    let mut editor = EditorDriver::open("crypt");
    let level = editor.level().clone();
    let mut unlocked_preset = editor.preset().clone();
    unlocked_preset.set("Boss.locked", "false").unwrap();
    let direct_route: Vec<_> = unlocked_preset
        .generate(&Default::default())
        .unwrap()
        .iter_route_corners()
        .map(|location| location.position)
        .collect();
    assert!(!walk_path(&mut editor, &direct_route));
    assert!(
        editor.has_text("Locked: find key 1"),
        "no lock message at position {}",
        get_character_position(&editor)
    );
    editor.press_key(Key::Escape);
    assert!(
        walk_path(
            &mut editor,
            &level.iter_route_corners().map(|location| location.position).collect::<Vec<_>>()
        ) && editor.has_text("Goal reached")
    );
}

#[test]
fn character_falls_off_ledge_and_jumps_back_up() {
    let mut editor = EditorDriver::open("cave");
    let preset = &mut editor.harness.state_mut().document.preset;
    for (key, value) in
        [("grid.width", "20"), ("grid.height", "20"), ("walk.floor", "1"), ("route.start", "2,2")]
    {
        preset.set(key, value).unwrap();
    }
    for cell in (0..20).flat_map(|y| (4..20).map(move |x| CellPos::new(x, y))) {
        preset.layout.constraints.heights.set(cell, Some(-1.0));
    }
    editor.wait_until_idle();
    assert!(!editor.level().grid().can_walk(CellPos::new(3, 2), anahori::Direction::East));
    let get_height = |editor: &EditorDriver| editor.app().scene_view.character.as_ref().unwrap().position.y;
    let walk_and_record_heights = |editor: &mut EditorDriver, direction: Vec2| {
        turn_character(editor, direction);
        editor.harness.key_down(Key::W);
        let heights = (0..40).map(|_| {
            editor.harness.step();
            get_height(editor)
        });
        heights.collect::<Vec<_>>()
    };
    editor.press_key(Key::W);
    let fall_heights = walk_and_record_heights(&mut editor, Vec2::X);
    assert!(
        fall_heights.iter().any(|get_height| (-0.9..-0.1).contains(get_height))
            && get_height(&editor) == -1.0,
        "{fall_heights:?}"
    );
    walk_and_record_heights(&mut editor, Vec2::NEG_X);
    assert!(
        get_height(&editor) == -1.0 && (get_character_position(&editor).x + 12.0 - 0.35).abs() < 0.01,
        "{}",
        get_character_position(&editor)
    );
    editor.harness.key_press(Key::Space);
    walk_and_record_heights(&mut editor, Vec2::NEG_X);
    assert!(get_height(&editor) == 0.0 && get_character_position(&editor).x < -13.0);
}
