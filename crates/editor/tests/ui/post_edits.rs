//! Tests of post-edits ("touch-ups" in the UI), which modify the generated level without regenerating it.

use anahori::level::TileKind;
use anahori::{CellLocation, CellPos, Direction, Level};
use eframe::egui::{Event, Key, PointerButton};

use crate::driver::{CTRL, EditorDriver};
use crate::painting::{list_wall_cells, open_all_floor_level};

/// Returns the column and row of each tile that differs between `before` and `after`.
fn list_changed_tiles(before: &Level, after: &Level) -> Vec<[i32; 2]> {
    let [column_count, row_count] = before.metrics.tile_counts.map(|tile_count| tile_count as i32);
    let tiles = (0..row_count).flat_map(|y| (0..column_count).map(move |x| [x, y]));
    tiles.filter(|&[x, y]| before.grid().get_tile(x, y) != after.grid().get_tile(x, y)).collect()
}

/// Returns the locations of Start, Goal and each marker, in that order.
fn list_marker_locations(level: &Level) -> Vec<CellLocation> {
    [level.start, level.goal]
        .into_iter()
        .chain(level.markers.iter().map(|marker| marker.location()))
        .collect()
}

#[test]
fn default_stroke_changes_only_its_cells_without_regeneration_and_is_erasable() {
    let mut editor = EditorDriver::open("dungeon");
    let (original_level, base_level) =
        (editor.level().clone(), editor.app().preview_builder.map_data.as_ref().unwrap().base_level.clone());
    let is_wall_above_free_floor = |&[x, y]: &[u32; 2]| {
        editor.is_floor([x, y + 1])
            && !editor.is_floor([x, y])
            && !list_marker_locations(&original_level).contains(&CellPos::new(x, y + 1).into())
    };
    let wall_cell = (0..1600).map(|index| [index % 40, index / 40]).find(is_wall_above_free_floor).unwrap();
    editor.press_key(Key::B);
    editor.drag_cells(&[wall_cell]);
    assert_eq!(
        list_changed_tiles(&original_level, editor.level()),
        [wall_cell.map(|coordinate| coordinate as i32 + 1)]
    );
    assert_eq!(list_marker_locations(editor.level()), list_marker_locations(&original_level));
    assert!(std::sync::Arc::ptr_eq(
        &base_level,
        &editor.app().preview_builder.map_data.as_ref().unwrap().base_level
    ));
    assert!(editor.has_text("Touch-ups") && editor.has_text("Enemy"));
    editor.press_key(Key::Num5);
    editor.drag_cells(&[wall_cell]);
    assert!(editor.preset().layout.post_edits.is_empty());
}

#[test]
fn click_toggles_only_the_targeted_thin_or_outer_wall() {
    let mut editor = EditorDriver::open("hedge-maze");
    let original_level = editor.level().clone();
    let x = (1..9).find(|&x| !original_level.grid().can_walk(CellPos::new(x, 4), Direction::East)).unwrap();
    let thin_wall = editor.get_screen_position([x, 4]).lerp(editor.get_screen_position([x + 1, 4]), 0.5);
    let outer_wall = editor.get_screen_position([0, 6]).lerp(editor.get_screen_position([1, 6]), -0.5);
    editor.press_key(Key::B);
    [thin_wall, outer_wall].into_iter().for_each(|wall| editor.drag_points(&[wall]));
    assert_eq!(list_changed_tiles(&original_level, editor.level()), [[2 * x as i32 + 2, 9], [0, 13]]);
    assert!(
        editor.level().grid().get_tile(0, 13) == TileKind::Floor
            && list_marker_locations(editor.level()) == list_marker_locations(&original_level)
    );
    [thin_wall, outer_wall].into_iter().for_each(|wall| editor.drag_points(&[wall]));
    assert!(editor.preset().layout.post_edits.is_empty());
}

#[test]
fn selection_can_be_moved_rotated_flipped_duplicated_and_deleted() {
    let mut editor = open_all_floor_level();
    [Key::C, Key::Num2, Key::L].into_iter().for_each(|key| editor.press_key(key));
    editor.drag_cells(&[[3, 3], [5, 3]]);
    editor.drag_cells(&[[3, 4]]);
    editor.press_key(Key::A);
    editor.drag_cells(&[[3, 3], [5, 4]]);
    // The drag passes over other floor cells, which must remain unchanged.
    editor.drag_cells(&[[4, 3], [14, 14], [10, 9]]);
    let vacated_cells = [[3, 3], [4, 3], [5, 3], [3, 4], [4, 4], [5, 4]];
    assert_eq!(list_wall_cells(&editor), [&vacated_cells[..], &[[9, 9], [10, 9], [11, 9], [9, 10]]].concat());
    editor.click_widget("Turn");
    assert_eq!(list_wall_cells(&editor)[6..], [[9, 9], [10, 9], [10, 10], [10, 11]]);
    editor.click_widget("Flip");
    assert_eq!(list_wall_cells(&editor)[6..], [[9, 9], [10, 9], [9, 10], [9, 11]]);
    editor.press_shortcut(CTRL, Key::D);
    assert_eq!(
        list_wall_cells(&editor)[6..],
        [[9, 9], [10, 9], [11, 9], [12, 9], [9, 10], [11, 10], [9, 11], [11, 11]]
    );

    let position = editor.get_screen_position([11, 9]);
    editor.harness.event(Event::PointerMoved(position));
    editor.harness.event(Event::PointerButton {
        pos: position,
        button: PointerButton::Primary,
        pressed: true,
        modifiers: CTRL,
    });
    editor.wait_until_idle();
    editor.send_pointer_button(editor.get_screen_position([15, 14]), PointerButton::Primary, false);
    assert_eq!(list_wall_cells(&editor).len(), 6 + 3 * 4);
    editor.drag_cells(&[[6, 15], [7, 16]]);
    editor.press_key(Key::Delete);
    assert_eq!(list_wall_cells(&editor).len(), 6 + 3 * 4 + 4);
    editor.press_shortcut(CTRL, Key::Z);
    assert_eq!(list_wall_cells(&editor).len(), 6 + 3 * 4);
}

#[test]
fn marker_can_overlap_start_and_rotate_without_detaching_from_its_set() {
    let mut editor = EditorDriver::open("dungeon");
    let original_level = editor.level().clone();
    let [marker_cell, start_cell] =
        [original_level.markers[0].cell, original_level.start.position].map(|cell| [cell.x, cell.y]);
    editor.drag_cells(&[marker_cell, start_cell]);
    editor.press_key(Key::Y);
    let moved_marker = &editor.level().markers[0];
    assert_eq!(
        (moved_marker.location(), moved_marker.yaw_degrees),
        (original_level.start, original_level.markers[0].yaw_degrees + 45)
    );
    assert_eq!(editor.level().markers[1..], original_level.markers[1..]);

    // Start remains draggable under the marker, and dragging it moves nothing else.
    editor.drag_cells(&[start_cell, marker_cell]);
    assert_eq!(
        (editor.level().start.position, editor.level().goal),
        (original_level.markers[0].cell, original_level.goal)
    );
    assert!(
        list_changed_tiles(&original_level, editor.level()).is_empty()
            && list_marker_locations(editor.level())[3..] == list_marker_locations(&original_level)[3..]
    );
    editor.enter_text(&format!("{}.count", original_level.markers[0].kind), "2");
    assert!(editor.level().markers.len() < original_level.markers.len());
}

#[test]
fn lock_bypass_is_reported_without_moving_viewport() {
    let mut editor = EditorDriver::open("crypt");
    let door = editor.level().doors.iter().find(|door| door.lock.is_some()).unwrap().clone();
    let ([x, y], original_viewport) =
        (door.tiles[0].to_array().map(|coordinate| coordinate as u32 - 1), editor.app().map_view.viewport);
    editor.press_key(Key::U);
    editor.drag_cells(&[[x - 2, y + 2], [x + 2, y + 2]]);
    editor.drag_cells(&[[x + 2, y + 2], [x + 2, y]]);
    assert!(
        editor.has_text("touch-ups open a way round lock 1")
            && editor.app().map_view.viewport == original_viewport
    );
}
