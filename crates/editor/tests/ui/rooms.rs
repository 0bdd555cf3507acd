//! Tests of room roles, painted rooms and room prefabs.

use anahori::CellPos;
use anahori::level::RegionKind;
use eframe::egui::{Key, PointerButton};
use egui_kittest::kittest::Queryable;

use crate::driver::{CTRL, EditorDriver};

fn find_role(editor: &EditorDriver, cell: CellPos) -> Option<&str> {
    let level = editor.level();
    level.get_role_name(&level.regions()[level.regions().find_by_cell(level.grid(), cell)?])
}

#[test]
fn boss_role_adds_locked_goal_room_and_removal_clears_references() {
    let mut editor = EditorDriver::open("dungeon");
    editor.click_widget("Rooms page");
    editor.select_menu_item("Add Role", "Boss");
    assert_eq!(
        (find_role(&editor, editor.level().goal.position), editor.level().key_marker_indices.len()),
        (Some("Boss"), 1)
    );
    editor.click_widget("Remove role Boss");
    assert!(editor.level().doors.is_empty() && !editor.preset().layout.route.goal_role.is_set());
}

#[test]
fn assigning_role_to_selected_room_is_one_undo_step() {
    let mut editor = EditorDriver::open("crypt");
    let room = editor.level().regions().iter_rooms().find(|(_, room)| room.role.is_none()).unwrap().1.clone();
    let position = editor.get_screen_position([room.center.x, room.center.y]);
    [true, false]
        .into_iter()
        .for_each(|is_pressed| editor.send_pointer_button(position, PointerButton::Primary, is_pressed));
    editor.click_widget("Role of the selected room");
    // The legend has a later widget with the same label, so click the first match.
    editor.harness.get_all_by_label("Vault").next().unwrap().click();
    editor.wait_until_idle();
    assert_eq!(find_role(&editor, room.center), Some("Vault"));
    editor.press_shortcut(CTRL, Key::Z);
    assert_eq!(find_role(&editor, room.center), None);
}

#[test]
fn painted_room_can_be_saved_and_placed_as_prefab() {
    let mut editor = EditorDriver::open("maze");
    editor.press_key(Key::Num6);
    editor.press_key(Key::U);
    editor.drag_cells(&[[2, 2], [4, 3]]);
    let summarize_rooms = |editor: &EditorDriver| -> Vec<_> {
        editor.level().regions().iter_rooms().map(|(_, room)| (room.kind, room.cell_count >= 6)).collect()
    };
    assert_eq!(summarize_rooms(&editor), [(RegionKind::Room, true)]);

    let original_level = editor.level().clone();
    editor.press_key(Key::J);
    editor.drag_cells(&[[2, 2], [4, 3]]);
    assert_eq!(*editor.level(), original_level);
    editor.enter_text("room.Room.count", "2");
    assert_eq!(summarize_rooms(&editor), [(RegionKind::Room, true); 3]);
}

#[test]
fn role_rename_updates_references_and_lock_property_is_copied_to_key() {
    let mut editor = EditorDriver::open("crypt");
    editor.click_widget("Rooms page");
    editor.enter_text("Name of role Boss", "Lich");
    assert_eq!(find_role(&editor, editor.level().goal.position), Some("Lich"));

    editor.click_widget("More of doors");
    editor.click_widget("Add to locks.properties");
    editor.enter_text("locks.properties key 1", "metal");
    editor.enter_text("locks.properties value 1", "old brass");
    let key = &editor.level().markers[editor.level().key_marker_indices[0]];
    assert_eq!(key.properties.iter().collect::<Vec<_>>(), [("metal", &"old brass".into())]);
}

#[test]
fn invalid_room_template_shows_error_and_leaves_preset_unchanged() {
    let mut editor = EditorDriver::open("dungeon");
    editor.click_widget("Rooms page");
    editor.click_widget("Add Your Own Room");
    editor.enter_text("room.Room.plan", "..X");
    let valid_preset = editor.preset().clone();
    assert!(editor.level().markers.iter().any(|marker| marker.kind == "X"));
    editor.enter_text("room.Room.plan", "..?");
    assert!(editor.has_text("row 1, column 3") && *editor.preset() == valid_preset);
}

#[test]
fn editing_one_room_size_bound_clamps_the_other() {
    let mut editor = EditorDriver::open("dungeon");
    editor.enter_text("rooms.count", "1");
    for (key, size) in [("rooms.min_size", 22), ("rooms.max_size", 6)] {
        editor.enter_text(key, &size.to_string());
        let anahori::steps::Action::Rooms(rooms) = &editor.preset().layout.steps[0].action else { panic!() };
        assert_eq!([rooms.min_size, rooms.max_size], [size; 2]);
    }
}
