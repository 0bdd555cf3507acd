//! Tests of multi-storey levels.

use anahori::{CellLocation, CellPos};
use eframe::egui::{Key, PointerButton};

use crate::driver::{CTRL, EditorDriver};
use crate::playback_and_walking::walk_path;

fn open_three_storey_maze() -> EditorDriver {
    let mut editor = EditorDriver::open("maze");
    editor.enter_text("grid.storeys", "3");
    editor
}

#[test]
fn paint_and_markers_apply_to_selected_storey() {
    let mut editor = open_three_storey_maze();
    editor.click_widget("Storey 2");
    editor.press_key(Key::Num2);
    editor.drag_cells(&[[8, 8]]);
    editor.press_key(Key::PageUp);
    editor.press_key(Key::M);
    editor.drag_cells(&[[7, 7]]);
    let is_floor = |storey| editor.level().storey(storey).grid.is_floor_cell(CellPos::new(8, 8));
    assert_eq!([0, 1, 2].map(is_floor), [true, false, true]);
    assert_eq!(editor.level().markers[0].location(), CellLocation::new(2, CellPos::new(7, 7)));

    editor.press_key(Key::PageUp);
    editor.enter_text("grid.storeys", "2");
    assert_eq!((editor.app().map_view.storey, &editor.app().preview_builder.error), (1, &None));
}

#[test]
fn moved_and_rotated_stairwell_persists_through_reseed() {
    let mut editor = open_three_storey_maze();
    let (original_preset, original_stairwell) =
        (editor.preset().clone(), editor.level().stairwells[0].clone());
    editor.drag_cells(&[[original_stairwell.cells[0].x, original_stairwell.cells[0].y], [7, 8], [8, 8]]);
    editor.click_widget("Turn");
    editor.press_key(Key::R);
    let moved_stairwell = &editor.level().stairwells[0];
    assert_eq!(
        (moved_stairwell.cells[0], moved_stairwell.get_end_directions()[0]),
        (CellPos::new(8, 8), original_stairwell.get_end_directions()[0].rotate_clockwise(1))
    );

    let position = editor.get_screen_position([8, 8]);
    [true, false]
        .into_iter()
        .for_each(|is_pressed| editor.send_pointer_button(position, PointerButton::Primary, is_pressed));
    editor.click_widget("Pinned");
    assert!(editor.preset().layout.stairwells.at.is_empty());
    (0..4).for_each(|_| editor.press_shortcut(CTRL, Key::Z));
    assert_eq!(*editor.preset(), original_preset);
}

#[test]
fn locked_area_preserves_its_stairwell() {
    let mut editor = EditorDriver::open("keep");
    let original_stairwell = editor.level().stairwells[0].clone();
    editor.press_key(Key::K);
    let level = editor.level().clone();
    editor.drag_cells(&[[0, 0], [29, 29]]);
    assert_eq!(*editor.level(), level);
    editor.enter_text("Seed", "5");
    assert_eq!(
        (editor.level().stairwells[0].cells[0], &editor.app().preview_builder.error),
        (original_stairwell.cells[0], &None)
    );
}

#[test]
fn character_climbs_to_goal_and_views_track_its_storey() {
    for (source, storey_count) in [("keep", "3"), ("cavern", "2")] {
        let mut editor = EditorDriver::open(source);
        editor.enter_text("grid.storeys", storey_count);
        let route: Vec<_> = editor.level().route.iter().map(|location| location.position).collect();
        assert!(walk_path(&mut editor, &route) && editor.has_text("Goal reached"), "{source}");
        editor.press_key(Key::Escape);
        assert_eq!(editor.app().map_view.storey, editor.level().goal.storey);
    }
}

#[test]
fn playback_shows_storeys_in_ascending_order() {
    let mut editor = open_three_storey_maze();
    editor.harness.key_press(Key::Space);
    for storey in 0..3 {
        editor.run_until(|app| app.player.frame.as_ref().is_some_and(|frame| frame.storey == storey));
        assert_eq!(editor.app().map_view.storey, storey);
    }
}
