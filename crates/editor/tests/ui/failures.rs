//! Tests that failures are reported to the user and cause no data loss.

use std::fs;

use anahori::Preset;
use eframe::App as _;
use eframe::egui::{Key, Modifiers, ViewportCommand, ViewportId};
use egui_kittest::Harness;

use crate::driver::{CTRL, EditorDriver, export_glb_bytes};

/// Drops `editor` without its exit handler to simulate a crash, then relaunches it and restores the autosave.
fn crash_and_recover(editor: EditorDriver) -> EditorDriver {
    let temp_directory = editor.temp_directory.clone();
    drop(editor);
    let mut editor = EditorDriver::launch(Harness::builder(), Some("cave".into()), temp_directory);
    editor.click_widget("Recover");
    editor
}

#[test]
fn long_multibyte_names_round_trip() {
    let mut editor = EditorDriver::open("dungeon");
    let name = "宝".repeat(48);
    // Set the names directly, because the test harness has no font for this character.
    let layout = &mut editor.harness.state_mut().document.preset.layout;
    layout.markers[0].name = layout.generate_unique_name(&name);
    layout.markers[1].name = layout.generate_unique_name(&name);
    let (path, preset) = (editor.get_temp_path("a.toml"), editor.preset().clone());
    preset.save(&path).unwrap();
    assert!(Preset::open(path).unwrap() == preset && preset.layout.markers[0].name == name);
}

#[test]
fn recovery_succeeds_after_texture_file_is_deleted() {
    let mut editor = EditorDriver::open("maze");
    let texture_path = editor.get_temp_path("brick.png");
    image::RgbImage::from_pixel(4, 4, [200, 50, 0].into()).save(&texture_path).unwrap();
    editor.harness.state_mut().document.preset.set("wall.texture", texture_path.to_str().unwrap()).unwrap();
    editor.run_until(|app| !app.autosave.is_busy());
    let unsaved_preset = editor.preset().clone();
    fs::remove_file(texture_path).unwrap();

    let mut editor = crash_and_recover(editor);
    editor.press_shortcut(CTRL, Key::S);
    let path = editor.submit_path("kept.toml");
    assert_eq!(Preset::open(path).unwrap(), unsaved_preset);
}

#[test]
fn exit_without_close_request_autosaves_last_change() {
    let mut editor = EditorDriver::open("maze");
    editor.harness.state_mut().document.preset.layout.seed = 99;
    editor.harness.state_mut().on_exit();
    assert_eq!(crash_and_recover(editor).preset().layout.seed, 99);
}

#[test]
fn failed_autosave_is_reported_and_retried() {
    let mut editor = EditorDriver::open("maze");
    fs::write(editor.get_temp_path("recovery"), "in the way").unwrap();
    editor.enter_text("Seed", "99");
    editor.run_until(|app| !app.notifications.errors.is_empty());
    assert!(editor.has_text("Autosave failed"));
    fs::remove_file(editor.get_temp_path("recovery")).unwrap();
    editor.run_until(|app| !app.autosave.is_busy());
    assert_eq!(crash_and_recover(editor).preset().layout.seed, 99);
}

#[test]
fn failed_live_export_is_retried_and_error_persists_until_dismissed() {
    let mut editor = EditorDriver::open("maze");
    editor.press_shortcut(CTRL | Modifiers::SHIFT, Key::E);
    let path = editor.submit_export("later/live.glb");
    fs::create_dir(editor.get_temp_path("later")).unwrap();
    editor.run_until(|app| app.notifications.last_success.is_some());
    assert!(
        fs::read(path).unwrap() == export_glb_bytes(editor.preset())
            && editor.has_text("its directory does not exist")
    );
    editor.click_widget("Dismiss");
    assert!(!editor.has_text("its directory does not exist"));
}

#[test]
fn live_export_stops_when_file_is_modified_externally() {
    for name in ["live.glb", "live.svg"] {
        let mut editor = EditorDriver::open("maze");
        editor.press_shortcut(CTRL | Modifiers::SHIFT, Key::E);
        let path = editor.submit_export(name);
        let mut modified_bytes = fs::read(&path).unwrap();
        let goal_offset = modified_bytes.windows(4).position(|window| window == b"Goal").unwrap();
        modified_bytes[goal_offset..][..4].copy_from_slice(b"Mine");
        fs::write(&path, &modified_bytes).unwrap();
        editor.enter_text("Seed", "5");
        assert!(editor.has_text("another program has saved") && editor.app().exporter.live_path().is_none());
        assert!(fs::read(&path).unwrap() == modified_bytes);
    }
}

#[test]
fn export_prompts_before_overwriting_externally_modified_file() {
    let mut editor = EditorDriver::open("maze");
    let mut modified_bytes = export_glb_bytes(editor.preset());
    let goal_offset = modified_bytes.windows(4).position(|window| window == b"Goal").unwrap();
    modified_bytes[goal_offset..][..4].copy_from_slice(b"Mine");
    fs::write(editor.get_temp_path("a.glb"), &modified_bytes).unwrap();
    for (button_label, is_preserved) in [("Cancel", true), ("Replace It", false)] {
        editor.press_shortcut(CTRL, Key::E);
        let path = editor.submit_export("a.glb");
        editor.click_widget(button_label);
        assert_eq!(fs::read(path).unwrap() == modified_bytes, is_preserved);
    }
}

#[test]
fn quit_waits_for_export_and_reports_failure() {
    for (name, should_fail) in [("a.glb", false), ("missing/a.glb", true)] {
        let mut editor = EditorDriver::open("maze");
        let path = editor.get_temp_path(name);
        let app = editor.harness.state_mut();
        app.exporter.start_export(&app.document.preset.clone(), path.clone());
        app.run_command(anahori_editor::Command::Quit);
        let mut has_closed = false;
        while editor.app().exporter.is_busy() {
            editor.harness.step();
            has_closed |= editor.harness.output().viewport_output[&ViewportId::ROOT]
                .commands
                .contains(&ViewportCommand::Close);
        }
        editor.wait_until_idle();
        assert_eq!(
            (has_closed, path.exists(), editor.has_text("The level was not exported")),
            (!should_fail, !should_fail, should_fail)
        );
    }
}
