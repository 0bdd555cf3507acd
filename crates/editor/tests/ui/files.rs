//! Tests of opening, saving, recovering and exporting.

use std::fs;

use anahori::Preset;
use anahori::config::ShapeKind;
use eframe::egui::{Key, Modifiers, ViewportCommand, ViewportEvent, ViewportId};
use egui_kittest::Harness;

use crate::driver::{CTRL, EditorDriver, export_glb_bytes};

#[test]
fn edited_level_round_trips_and_export_matches_library() {
    let mut editor = EditorDriver::open("cave");
    editor.enter_text("walk.floor", "0.35");
    editor.enter_text("Seed", "42");
    editor.press_shortcut(CTRL, Key::S);
    editor.submit_path("my cave");
    assert!(!editor.app().document.is_modified());
    editor.press_shortcut(CTRL, Key::N);
    assert_eq!(editor.level().seed, 7);
    editor.press_shortcut(CTRL, Key::O);
    editor.submit_path("my cave.toml");
    editor.press_shortcut(CTRL, Key::E);
    let glb_path = editor.submit_export("out.glb");

    let mut expected = Preset::open("cave").unwrap();
    expected.set("seed", "42").and_then(|()| expected.set("walk.floor", "0.35")).unwrap();
    assert!(fs::read(&glb_path).unwrap() == export_glb_bytes(&expected));

    let saved_preset = editor.preset().clone();
    editor.press_shortcut(CTRL, Key::N);
    editor.drop_file(&glb_path);
    assert_eq!(*editor.preset(), saved_preset);
    editor.press_shortcut(CTRL, Key::N);
    editor.click_widget("Presets…");
    editor.click_widget("my cave");
    assert_eq!((editor.preset(), editor.app().preferences.recent_files.len()), (&saved_preset, 2));
}

#[test]
fn unsaved_changes_require_confirmation_before_discard() {
    let mut editor = EditorDriver::open("cave");
    editor.press_key(Key::R);
    let modified_preset = editor.preset().clone();
    for key in [Key::N, Key::O, Key::Q] {
        editor.press_shortcut(CTRL, key);
        editor.click_widget("Cancel");
        assert_eq!(*editor.preset(), modified_preset);
    }
    editor
        .harness
        .input_mut()
        .viewports
        .get_mut(&ViewportId::ROOT)
        .unwrap()
        .events
        .push(ViewportEvent::Close);
    editor.harness.step();
    assert!(
        editor.harness.output().viewport_output[&ViewportId::ROOT]
            .commands
            .contains(&ViewportCommand::CancelClose)
    );
    editor.wait_until_idle();
    editor.click_widget("Cancel");

    editor.press_shortcut(CTRL, Key::N);
    editor.click_widget("Save Changes");
    editor.submit_path("no such folder/level.toml");
    assert!(editor.has_text("its directory does not exist") && *editor.preset() == modified_preset);
    editor.press_shortcut(CTRL, Key::N);
    editor.click_widget("Save Changes");
    let path = editor.submit_path("level.toml");
    assert_eq!(
        (Preset::open(path).unwrap(), editor.preset().clone()),
        (modified_preset, Preset::open("cave").unwrap())
    );
}

#[test]
fn save_preserves_comments_and_prompts_on_external_change() {
    let mut editor = EditorDriver::open("cave");
    let path = editor.get_temp_path("hand.toml");
    fs::write(&path, "# Mine\n[[step]]\nkind = \"walk\"\nfloor = 0.4 # roomy\n").unwrap();
    editor.drop_file(&path);
    editor.enter_text("walk.floor", "0.45");
    editor.press_shortcut(CTRL, Key::S);
    let text = fs::read_to_string(&path).unwrap();
    assert!(text.contains("# Mine") && text.contains("floor = 0.45 # roomy"), "{text}");

    fs::write(&path, "seed = 1").unwrap();
    editor.press_shortcut(CTRL, Key::S);
    editor.click_widget("Cancel");
    assert_eq!(fs::read_to_string(&path).unwrap(), "seed = 1");
    editor.press_shortcut(CTRL, Key::S);
    editor.click_widget("Overwrite");
    assert_eq!(Preset::open(&path).unwrap(), *editor.preset());
}

#[test]
fn dropped_invalid_preset_shows_error_and_dropped_image_sets_shape() {
    let mut editor = EditorDriver::open("maze");
    let (invalid_path, image_path) = (editor.get_temp_path("bad.toml"), editor.get_temp_path("logo.png"));
    fs::write(&invalid_path, "[grid]\nwdith = 3").unwrap();
    editor.drop_file(&invalid_path);
    assert!(
        editor.has_text("line 2: unknown key \"wdith\"") && *editor.preset() == Preset::open("maze").unwrap()
    );
    image::GrayImage::from_fn(64, 64, |x, y| [if x < 32 || y < 32 { 0 } else { 255 }].into())
        .save(&image_path)
        .unwrap();
    editor.drop_file(&image_path);
    assert_eq!(
        (editor.preset().layout.shape.kind, editor.level().measures().floor_cell_count),
        (ShapeKind::Image, 192)
    );
}

#[test]
fn unsaved_changes_are_recovered_after_crash() {
    let mut editor = EditorDriver::open("dungeon");
    editor.enter_text("Seed", "99");
    editor.run_until(|app| !app.autosave.is_busy());
    let (unsaved_preset, temp_directory) = (editor.preset().clone(), editor.temp_directory.clone());
    let relaunch_editor =
        || EditorDriver::launch(Harness::builder(), Some("cave".into()), temp_directory.clone());
    assert!(
        !relaunch_editor().has_text("Recover"),
        "a running editor's session must not be offered for recovery"
    );

    // Dropping the editor skips its exit handler, which simulates a killed process.
    drop(editor);
    let mut editor = relaunch_editor();
    editor.click_widget("Recover");
    assert!(
        *editor.preset() == unsaved_preset
            && editor.app().document.is_modified()
            && editor.app().document.get_display_name() == "dungeon"
    );
    editor.press_shortcut(CTRL, Key::S);
    editor.submit_path("kept.toml");
    drop(editor);
    assert!(!relaunch_editor().has_text("Recover"));
}

#[test]
fn live_export_rewrites_the_file_after_each_change() {
    let mut editor = EditorDriver::open("maze");
    editor.press_shortcut(CTRL | Modifiers::SHIFT, Key::E);
    let path = editor.submit_export("live.glb");
    for seed in ["5", "6"] {
        editor.enter_text("Seed", seed);
        assert!(fs::read(&path).unwrap() == export_glb_bytes(editor.preset()));
    }
    let last_export = fs::read(&path).unwrap();
    editor.press_shortcut(CTRL, Key::N);
    editor.click_widget("Discard Changes");
    assert!(
        fs::read(&path).unwrap() == last_export,
        "opening another level must not overwrite the live export"
    );
}

#[test]
fn export_writes_selected_format() {
    let mut editor = EditorDriver::open("maze");
    editor.press_shortcut(CTRL, Key::E);
    editor.click_widget("Model for printing (.stl)");
    let path = editor.submit_export("print").with_extension("stl");
    assert!(fs::read(path).unwrap().starts_with(b"Anahori level"));
    editor.press_shortcut(CTRL, Key::E);
    editor.press_key(Key::Enter);
    assert!(editor.has_text("Type the path of a .stl file"));
}

#[test]
fn cancelled_export_leaves_no_files() {
    use egui_kittest::kittest::Queryable;
    let mut editor = EditorDriver::open("maze");
    let (mut large_preset, path) = (editor.preset().clone(), editor.get_temp_path("huge.glb"));
    ["grid.width", "grid.height"].into_iter().for_each(|key| large_preset.set(key, "3000").unwrap());
    large_preset.set("maze.algorithm", "aldous-broder").unwrap();
    editor.harness.state_mut().exporter.start_export(&large_preset, path);
    editor.harness.run_steps(3);
    editor.harness.get_by_label("Cancel Export").click();
    editor.wait_until_idle();
    assert_eq!(fs::read_dir(editor.temp_directory.path()).unwrap().count(), 0);
}

#[test]
#[cfg(target_os = "linux")]
fn missing_display_error_suggests_cli_export() {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_anahori-editor"));
    let output = command
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env_remove("WAYLAND_SOCKET")
        .output()
        .unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(
        output.status.code() == Some(1)
            && message.contains("found no display")
            && message.contains("anahori export cave"),
        "{message}"
    );
}
