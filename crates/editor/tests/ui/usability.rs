//! Tests of start-up, window layout, search, help and responsiveness.

use std::sync::Arc;

use anahori::Preset;
use eframe::App as _;
use eframe::egui::{Event, Key, Modifiers, PointerButton, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use crate::driver::{CTRL, EditorDriver};

#[derive(Default)]
struct MemoryStorage(std::collections::HashMap<String, String>);

impl eframe::Storage for MemoryStorage {
    fn get_string(&self, key: &str) -> Option<String> {
        self.0.get(key).cloned()
    }

    fn set_string(&mut self, key: &str, value: String) {
        self.0.insert(key.to_owned(), value);
    }

    fn remove_string(&mut self, key: &str) {
        self.0.remove(key);
    }

    fn flush(&mut self) {}
}

#[test]
fn first_launch_opens_crypt_and_later_launches_reopen_last_file() {
    let mut editor = EditorDriver::launch(Harness::builder(), None, Arc::new(tempfile::tempdir().unwrap()));
    assert_eq!(*editor.preset(), Preset::open("crypt").unwrap());
    editor.enter_text("Seed", "5");
    editor.press_shortcut(CTRL, Key::S);
    let path = editor.submit_path("mine.toml");
    let storage = Box::leak(Box::<MemoryStorage>::default());
    editor.harness.state_mut().save(storage);

    let storage: &'static MemoryStorage = storage;
    let relaunch_editor = || {
        let harness = Harness::builder().build_eframe(|creation_context| {
            creation_context.storage = Some(storage);
            anahori_editor::App::new(
                creation_context,
                anahori_editor::LaunchOptions { source: None, recovery_directory: None },
            )
        });
        let mut editor = EditorDriver { harness, temp_directory: editor.temp_directory.clone() };
        editor.wait_until_idle();
        editor
    };
    assert_eq!(
        (relaunch_editor().level().seed, relaunch_editor().app().document.get_display_name()),
        (5, "mine".into())
    );
    std::fs::remove_file(path).unwrap();
    assert!(
        relaunch_editor().has_text("mine.toml")
            && relaunch_editor().app().document.get_display_name() == "crypt"
    );
}

#[test]
fn pages_and_tools_do_not_resize_map_view_in_minimum_size_window() {
    let mut editor = EditorDriver::open("keep");
    editor.harness.set_size(vec2(1024.0, 640.0));
    editor.enter_text("Seed", "1");
    editor.click_widget("Seeds");
    let map_rect = editor.harness.get_by_label("Plan view").rect();
    assert!(map_rect.size().min_elem() > 320.0, "{map_rect:?}");
    for label in [
        "Rooms page",
        "Height page",
        "Look page",
        "Export page",
        "Brush",
        "Guide",
        "Set Height",
        "Save Room",
        "Move",
    ] {
        editor.click_widget(label);
        assert_eq!(editor.harness.get_by_label("Plan view").rect(), map_rect, "{label}");
    }
}

#[test]
fn advanced_setting_is_collapsed_and_searchable_by_label_key_or_help() {
    let mut editor = EditorDriver::open("cave");
    assert!(!editor.has_text("walk.lifetime"));
    for query in ["restart", "LIFETIME", "never restart"] {
        editor.enter_text("Search", query);
        assert!(editor.has_text("walk.lifetime") && !editor.has_text("walk.floor"), "{query}");
    }
    editor.click_widget("Layout page");
    editor.click_widget("More of walk");
    assert!(editor.has_text("walk.lifetime"));
}

#[test]
fn drag_with_move_and_release_in_same_frame_is_one_undo_step() {
    let mut editor = EditorDriver::open("cave");
    editor.press_key(Key::B);
    let slider_center = editor.harness.get_by_label("walk.floor slider").rect().center();
    for start_position in [slider_center - vec2(20.0, 0.0), editor.get_screen_position([9, 9])] {
        editor.send_pointer_button(start_position, PointerButton::Primary, true);
        let end_position = start_position + vec2(30.0, 0.0);
        let release_event = Event::PointerButton {
            pos: end_position,
            button: PointerButton::Primary,
            pressed: false,
            modifiers: Modifiers::NONE,
        };
        editor.harness.input_mut().events.extend([Event::PointerMoved(end_position), release_event]);
        editor.wait_until_idle();
        assert!(editor.app().document.is_modified());
        editor.press_shortcut(CTRL, Key::Z);
        assert!(!editor.app().document.is_modified());
    }
}

#[test]
fn help_shows_key_symbols_version_and_manual() {
    let mut editor = EditorDriver::open("cave");
    editor.press_key(Key::F1);
    assert!(
        editor.has_text("[")
            && !editor.has_text("OpenBracket")
            && editor.harness.query_by_label("Comma").is_none()
    );
    editor.click_widget("Close");
    editor.select_menu_item("Help", "About Anahori");
    assert!(editor.has_text(env!("CARGO_PKG_VERSION")));
    editor.click_widget("Close");
    editor.select_menu_item("Help", "Manual");
    for (_, text) in anahori::internal::MANUAL {
        let title = text.lines().next().unwrap().trim_start_matches("# ");
        editor.harness.get_by_role_and_label(eframe::egui::accesskit::Role::Button, title).click();
        editor.wait_until_idle();
        assert!(editor.harness.get_all_by_label(title).count() > 1, "{title}");
    }
}

#[test]
fn stl_export_uses_dialog_print_size_without_modifying_document() {
    let mut editor = EditorDriver::open("maze");
    editor.press_shortcut(CTRL, Key::E);
    editor.click_widget("Model for printing (.stl)");
    let print_size = &mut editor.harness.state_mut().exporter.print_size;
    print_size.base = 2.0;
    editor.enter_text("Print size", "90");
    assert!(editor.has_text("90 × 90 mm"));
    let path = editor.submit_export("print.stl");
    let (expected_path, size) =
        (editor.get_temp_path("library.stl"), anahori::PrintSize { width: 90.0, base: 2.0 });
    let options = anahori::ExportOptions::default().with_print_size(size);
    editor.preset().export_with_options(&expected_path, &options, &Default::default()).unwrap();
    assert!(
        std::fs::read(path).unwrap() == std::fs::read(expected_path).unwrap()
            && !editor.app().document.is_modified()
    );
}

/// Creates a FIFO at `fifo_path` and starts opening it in `editor`. The read blocks until the FIFO is written
/// to.
#[cfg(unix)]
fn start_opening_fifo(editor: &mut EditorDriver, fifo_path: &std::path::Path) {
    assert!(std::process::Command::new("mkfifo").arg(fifo_path).status().unwrap().success());
    editor.press_shortcut(CTRL, Key::O);
    editor.harness.get_by_label("File path").focus();
    editor.harness.run_steps(2);
    editor.harness.key_press_modifiers(CTRL, Key::A);
    editor.harness.event(Event::Text(fifo_path.to_str().unwrap().into()));
    editor.harness.key_press(Key::Enter);
    editor.harness.run_steps(6);
}

#[test]
#[cfg(unix)]
fn blocked_file_read_can_be_abandoned() {
    let mut editor = EditorDriver::open("maze");
    let fifo_path = editor.get_temp_path("never.toml");
    start_opening_fifo(&mut editor, &fifo_path);
    editor.press_shortcut(CTRL, Key::N);
    assert_eq!(editor.app().document.get_display_name(), "cave");
}

#[test]
#[cfg(unix)]
fn edits_during_slow_open_trigger_unsaved_changes_prompt() {
    let mut editor = EditorDriver::open("maze");
    let fifo_path = editor.get_temp_path("slow.toml");
    start_opening_fifo(&mut editor, &fifo_path);
    editor.harness.key_press(Key::R);
    editor.harness.run_steps(3);
    assert!(editor.has_text("Opening slow.toml") && editor.app().document.is_modified());

    // `Document::open` reads the path a second time, so replace the FIFO with a regular file.
    let mut writer = std::fs::File::options().write(true).open(&fifo_path).unwrap();
    std::fs::remove_file(&fifo_path).unwrap();
    std::fs::write(&fifo_path, "seed = 3").unwrap();
    std::io::Write::write_all(&mut writer, b"seed = 3").unwrap();
    drop(writer);
    editor.wait_until_idle();
    assert!(editor.has_text("Save the changes to maze?"));
}
