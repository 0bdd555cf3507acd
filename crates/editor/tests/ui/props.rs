//! Tests of props, materials and mesh previews.

use std::sync::Arc;

use anahori::{CellPos, Preset, Progress};
use eframe::egui::{Key, PointerButton, Pos2};

use crate::driver::{CTRL, EditorDriver};
use crate::playback_and_walking::walk_path;

fn get_props(editor: &EditorDriver) -> usize {
    editor.app().preview_builder.scene.as_ref().unwrap().model.props().count()
}

#[test]
fn prop_rule_is_added_without_regeneration_and_saved_as_kit() {
    let mut editor = EditorDriver::open("maze");
    let map_data = editor.app().preview_builder.map_data.clone().unwrap();
    editor.click_widget("Look page");
    editor.select_menu_item("Add Props", "Pillars");
    assert!(editor.has_text("as a post") && get_props(&editor) > 50);
    assert!(Arc::ptr_eq(&map_data, editor.app().preview_builder.map_data.as_ref().unwrap()));

    editor.click_widget("Save as Kit…");
    let kit_path = editor.submit_path("posts.toml");
    assert!(editor.preset().prop_config.props.is_empty() && get_props(&editor) > 50);
    assert_eq!(Preset::open(kit_path).unwrap().prop_config.props, editor.preset().kit.rules);
    editor.click_widget("Drop Kit");
    assert_eq!(get_props(&editor), 0);
    editor.press_shortcut(CTRL, Key::Z);
    assert!(get_props(&editor) > 50);
}

#[test]
fn prop_blocks_character_only_with_collision_enabled() {
    for (collides, is_passable) in [(true, false), (false, true)] {
        let mut editor = EditorDriver::open("cave");
        editor.harness.state_mut().document.preset = Preset::from_toml(&format!(
            "grid = {{ width = 9, height = 9 }}
            step = [{{ kind = 'walk', floor = 1 }}]
            route = {{ start = [1, 4], goal = [8, 8] }}
            marker = [{{ name = 'Crate', place = 'fixed', at = [4, 4], model = 'crate', collides = {collides} }}]"
        ))
        .unwrap();
        editor.wait_until_idle();
        let row_cells: Vec<_> = (1..8).map(|x| CellPos::new(x, 4)).collect();
        assert_eq!(walk_path(&mut editor, &row_cells), is_passable, "{collides}");
    }
}

#[test]
fn export_prop_warnings_persist_until_preset_changes() {
    let mut editor = EditorDriver::open("dungeon");
    editor.harness.state_mut().document.preset.set("Treasure.model", "stalactite").unwrap();
    editor.wait_until_idle();
    editor.press_shortcut(CTRL, Key::E);
    editor.submit_export("level.glb");
    assert!(editor.has_text("with 1 warning"));
    // Simulate a level that is too large to preview.
    editor.harness.state_mut().preview_builder.scene = None;
    editor.wait_until_idle();
    assert!(editor.has_text("no ceiling to hang from"));

    editor.harness.state_mut().document.preset.set("Treasure.model", "chest").unwrap();
    editor.wait_until_idle();
    assert!(!editor.has_text("no ceiling to hang from"));
}

#[test]
fn organic_mesh_is_coarse_only_during_drag_and_color_change_reuses_meshes() {
    let mut editor = EditorDriver::open("abyss");
    let get_scene = |editor: &EditorDriver| editor.app().preview_builder.scene.clone().unwrap();
    let set_parameter = |editor: &mut EditorDriver, key: &str, value: &str| {
        editor.harness.state_mut().document.preset.set(key, value).unwrap();
        editor.wait_until_idle();
    };
    let (initial_scene, window_corner) = (get_scene(&editor), Pos2::new(1.0, 1299.0));
    editor.send_pointer_button(window_corner, PointerButton::Primary, true);
    set_parameter(&mut editor, "wall.color", "#804020");
    assert!(
        Arc::ptr_eq(&initial_scene.map_data, &get_scene(&editor).map_data)
            && !Arc::ptr_eq(&initial_scene, &get_scene(&editor))
    );
    assert!(initial_scene.model.objects.iter().zip(&get_scene(&editor).model.objects).all(|(old, new)| {
        Arc::ptr_eq(
            &initial_scene.model.meshes[old.mesh.index()],
            &get_scene(&editor).model.meshes[new.mesh.index()],
        )
    }));

    set_parameter(&mut editor, "seed", "5");
    let coarse_triangle_count = get_scene(&editor).model.triangle_count();
    editor.send_pointer_button(window_corner, PointerButton::Primary, false);
    let full_triangle_count =
        editor.preset().model(editor.level(), &Progress::default()).unwrap().triangle_count();
    assert_eq!(get_scene(&editor).model.triangle_count(), full_triangle_count);
    assert!(2 * coarse_triangle_count < full_triangle_count);
}

#[test]
fn built_in_texture_sets_color_and_scale_in_one_undo_step() {
    let mut editor = EditorDriver::open("cave");
    let original_preset = editor.preset().clone();
    editor.click_widget("Look page");
    editor.click_widget("Unfold Wall");
    editor.click_widget("wall.texture");
    editor.click_widget("hedge");
    let wall_material = &editor.preset().materials.surfaces[anahori::scene::Surface::Wall as usize];
    let [red, green, blue] = wall_material.color.0;
    assert!(green > red.max(blue) && wall_material.texture_scale < 3.0);
    editor.press_shortcut(CTRL, Key::Z);
    assert_eq!(*editor.preset(), original_preset);
}

#[test]
fn legend_includes_marker_sets_with_zero_markers() {
    let mut editor = EditorDriver::open("cave");
    editor.enter_text("walk.floor", "1");
    editor.click_widget("Look page");
    editor.click_widget("Walls and roof");
    editor.select_menu_item("Add Markers", "Treasure in dead ends");
    editor.click_widget("Fold Treasure");
    editor.select_menu_item("Add Markers", "Enemies anywhere");
    assert!(editor.has_text("Treasure ×0") && editor.has_text("Enemy ×12"));
}
