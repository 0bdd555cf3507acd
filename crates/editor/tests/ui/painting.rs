//! Tests of marker editing and of the paint tools in guide mode, which paints constraints for the generator.

use anahori::{CellPos, Direction, Preset, Warning};
use eframe::egui::{Key, PointerButton};

use crate::driver::{CTRL, EditorDriver, export_glb_bytes};

/// Opens a 20×20 level that contains only floor cells, in guide mode. Any wall cell must therefore have been
/// painted.
pub fn open_all_floor_level() -> EditorDriver {
    let mut editor = EditorDriver::open("cave");
    ["grid.width", "grid.height"].into_iter().for_each(|key| editor.enter_text(key, "20"));
    editor.enter_text("walk.floor", "1");
    editor.click_widget("Guide");
    editor
}

/// Returns the non-floor cells of a 20×20 level, in row-major order.
pub fn list_wall_cells(editor: &EditorDriver) -> Vec<[u32; 2]> {
    (0..400).map(|index| [index % 20, index / 20]).filter(|&cell| !editor.is_floor(cell)).collect()
}

#[test]
fn fast_stroke_is_contiguous_previewed_and_one_undo_step() {
    let mut editor = open_all_floor_level();
    editor.press_key(Key::Num2);
    editor.send_pointer_button(editor.get_screen_position([2, 2]), PointerButton::Primary, true);
    assert!(
        !editor
            .app()
            .preview_builder
            .scene
            .as_ref()
            .unwrap()
            .map_data
            .level
            .grid()
            .is_floor_cell(CellPos::new(2, 2))
    );
    editor.harness.hover_at(editor.get_screen_position([12, 2]));
    editor.send_pointer_button(editor.get_screen_position([15, 9]), PointerButton::Primary, false);
    let stroke_cells = list_wall_cells(&editor);
    assert_eq!(stroke_cells.len(), 1 + 10 + 3 + 7);
    assert!(
        stroke_cells
            .windows(2)
            .all(|pair| pair[0][0].abs_diff(pair[1][0]) + pair[0][1].abs_diff(pair[1][1]) == 1)
    );
    editor.press_shortcut(CTRL, Key::Z);
    assert!(list_wall_cells(&editor).is_empty() && editor.preset().layout.constraints.is_empty());
}

#[test]
fn each_tool_paints_expected_cells() {
    let mut editor = open_all_floor_level();
    editor.press_key(Key::Num2);
    // Each drag previews a larger shape before the final one. The larger shape must not remain painted.
    for (tool_key, expected_count) in [(Key::L, 7 + 4), (Key::U, 7 * 5), (Key::O, 31)] {
        editor.press_key(tool_key);
        editor.drag_cells(&[[3, 3], [15, 15], [9, 7]]);
        assert_eq!(list_wall_cells(&editor).len(), expected_count, "{tool_key:?}");
        editor.select_menu_item("Edit", "Clear Guides");
    }
    editor.press_key(Key::B);
    [Key::CloseBracket; 2].into_iter().for_each(|key| editor.press_key(key));
    editor.drag_cells(&[[5, 0], [5, 19]]);
    assert_eq!(list_wall_cells(&editor).len(), 60);
    assert!(
        matches!(editor.level().warnings[..], [Warning::DisconnectedByConstraints { .. }])
            && editor.has_text("painted wall cuts off")
    );
    editor.press_key(Key::G);
    editor.drag_cells(&[[1, 1]]);
    assert_eq!(list_wall_cells(&editor).len(), 140);
    editor.press_key(Key::Num5);
    editor.drag_cells(&[[1, 1]]);
    assert!(list_wall_cells(&editor).is_empty());

    editor.press_key(Key::U);
    editor.press_key(Key::Num4);
    editor.drag_cells(&[[10, 10], [19, 19]]);
    assert_eq!(editor.level().grid().get_tile(18, 18), anahori::level::TileKind::Void);
    editor.press_key(Key::Num3);
    editor.drag_cells(&[[10, 10], [19, 14]]);
    assert_eq!(list_wall_cells(&editor).len(), 50);
}

#[test]
fn click_toggles_thin_wall_and_guides_are_mirrored() {
    let mut editor = EditorDriver::open("maze");
    [Key::B, Key::D].into_iter().for_each(|key| editor.press_key(key));
    let (wall_position, is_open) = (
        editor.get_screen_position([4, 4]).lerp(editor.get_screen_position([5, 4]), 0.5),
        |editor: &EditorDriver| editor.level().grid().can_walk(CellPos::new(4, 4), Direction::East),
    );
    for _ in 0..2 {
        let was_open = is_open(&editor);
        editor.drag_points(&[wall_position]);
        assert_ne!(is_open(&editor), was_open);
    }
    assert!(editor.preset().layout.constraints.cells.is_empty());

    let mut editor = open_all_floor_level();
    editor.select_menu_item("Add Step", "Mirror");
    editor.press_key(Key::Num2);
    editor.drag_cells(&[[16, 3]]);
    assert_eq!(list_wall_cells(&editor), [[3, 3], [16, 3]]);
}

#[test]
fn endpoints_can_be_moved_and_markers_added_moved_renamed_and_removed() {
    let mut editor = open_all_floor_level();
    let (start, goal) = (editor.level().start.position, editor.level().goal.position);
    editor.drag_cells(&[[start.x, start.y], [8, 8], [9, 9]]);
    assert_eq!((editor.level().start.position, editor.level().goal.position), (CellPos::new(9, 9), goal));
    editor.drag_cells(&[[goal.x, goal.y], [9, 12]]);
    assert_eq!(editor.level().measures().route_length, 3);

    let describe_markers = |editor: &EditorDriver| {
        editor
            .level()
            .markers
            .iter()
            .map(|marker| format!("{} {}", marker.kind, marker.cell))
            .collect::<Vec<_>>()
    };
    editor.press_key(Key::M);
    editor.drag_cells(&[[2, 2]]);
    editor.drag_cells(&[[4, 2]]);
    editor.press_key(Key::V);
    editor.drag_cells(&[[4, 2], [6, 5]]);
    editor.enter_text("Name of the selected marker", "Boss");
    assert_eq!(describe_markers(&editor), ["Marker [2, 2]", "Boss [6, 5]"]);
    editor.drag_cells(&[[2, 2]]);
    editor.press_key(Key::Delete);
    assert_eq!(describe_markers(&editor), ["Boss [6, 5]"]);

    let mut editor = EditorDriver::open("dungeon");
    let (original_count, treasure_cell) = (describe_markers(&editor).len(), editor.level().markers[0].cell);
    editor.drag_cells(&[[treasure_cell.x, treasure_cell.y]]);
    editor.press_key(Key::Delete);
    assert_eq!(describe_markers(&editor).len(), original_count - 1);
    assert_eq!(editor.preset().layout.markers, Preset::open("dungeon").unwrap().layout.markers);
}

#[test]
fn paint_persists_through_reseed_resize_save_and_export() {
    let mut editor = EditorDriver::open("cave");
    let read_corner_cells = |editor: &EditorDriver| {
        (0..400).map(|index| editor.is_floor([index % 20, index / 20])).collect::<Vec<_>>()
    };
    let locked_cells = read_corner_cells(&editor);
    editor.press_key(Key::K);
    editor.drag_cells(&[[0, 0], [19, 19]]);
    editor.press_key(Key::U);
    editor.drag_cells(&[[40, 40], [55, 50]]);
    editor.enter_text("Seed", "8");
    editor.enter_text("grid.width", "10");
    editor.enter_text("grid.width", "64");
    assert!(
        read_corner_cells(&editor) == locked_cells
            && (40..=55).all(|x| (40..=50).all(|y| editor.is_floor([x, y])))
    );

    editor.press_shortcut(CTRL, Key::S);
    let preset_path = editor.submit_path("painted.toml");
    editor.press_shortcut(CTRL, Key::E);
    let glb_path = editor.submit_export("painted.glb");
    let bytes = std::fs::read(&glb_path).unwrap();
    assert!(
        [preset_path, glb_path].iter().all(|path| export_glb_bytes(&Preset::open(path).unwrap()) == bytes)
    );
}

#[test]
fn height_brush_applies_once_per_cell_per_stroke_and_adds_stairs() {
    let mut editor = open_all_floor_level();
    let get_floor_height = |editor: &EditorDriver| editor.level().get_floor_height(CellPos::new(8, 8));
    editor.press_key(Key::E);
    editor.press_key(Key::U);
    editor.drag_cells(&[[6, 6], [12, 12], [10, 10]]);
    assert!(get_floor_height(&editor) == 1.0 && editor.level().get_floor_height(CellPos::new(11, 11)) == 0.0);
    assert!(editor.level().measures().stair_count > 0);
    editor.drag_cells(&[[6, 6], [10, 10]]);
    assert_eq!(get_floor_height(&editor), 2.0);
    editor.press_key(Key::Q);
    editor.press_key(Key::B);
    editor.drag_cells(&[[7, 8], [9, 8], [7, 8]]);
    assert_eq!(editor.preset().layout.constraints.heights.get(CellPos::new(8, 8)), Some(1.0));

    editor.press_key(Key::T);
    editor.press_key(Key::U);
    editor.enter_text("Height to paint", "-1.5");
    editor.drag_cells(&[[6, 6], [10, 10]]);
    assert_eq!(get_floor_height(&editor), -1.5);
    editor.press_key(Key::Num5);
    editor.drag_cells(&[[6, 6], [10, 10]]);
    assert!(editor.level().heights().is_none());
}
