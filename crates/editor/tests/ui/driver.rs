//! A test driver that operates the editor through simulated input.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anahori::{CellPos, Level, Preset};
use anahori_editor::{App, LaunchOptions};
use eframe::egui::accesskit::Role;
use eframe::egui::{self, Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::kittest::Queryable;
use egui_kittest::{Harness, HarnessBuilder};
use tempfile::TempDir;

pub const CTRL: Modifiers = Modifiers::COMMAND;

/// A running editor with a temporary directory for its files.
pub struct EditorDriver {
    pub harness: Harness<'static, App>,
    pub temp_directory: Arc<TempDir>,
}

impl EditorDriver {
    pub fn open(source: &str) -> Self {
        Self::launch(Harness::builder(), Some(source.into()), Arc::new(TempDir::new().unwrap()))
    }

    /// Starts an editor that autosaves under `temp_directory` and uses text prompts for paths, and waits
    /// until it is idle.
    pub fn launch(
        builder: HarnessBuilder<App>,
        source: Option<PathBuf>,
        temp_directory: Arc<TempDir>,
    ) -> Self {
        let options =
            LaunchOptions { source, recovery_directory: Some(temp_directory.path().join("recovery")) };
        let mut harness = builder
            .with_size([1500.0, 1300.0])
            .with_step_dt(0.05)
            .build_eframe(|creation_context| App::new(creation_context, options));
        harness.state_mut().preferences.uses_path_prompt = true;
        let mut editor = Self { harness, temp_directory };
        editor.wait_until_idle();
        editor
    }

    pub fn app(&self) -> &App {
        self.harness.state()
    }

    pub fn preset(&self) -> &Preset {
        &self.app().document.preset
    }

    pub fn level(&self) -> &Level {
        &self.app().preview_builder.map_data.as_ref().unwrap().level
    }

    pub fn get_temp_path(&self, name: &str) -> PathBuf {
        self.temp_directory.path().join(name)
    }

    /// Runs frames until `is_done` returns `true`. Panics after a timeout of 120 seconds.
    pub fn run_until(&mut self, is_done: impl Fn(&App) -> bool) {
        let start_time = Instant::now();
        self.harness.run_steps(2);
        while !is_done(self.app()) {
            assert!(
                start_time.elapsed() < Duration::from_secs(120),
                "timed out after 120 s waiting for the condition"
            );
            std::thread::sleep(Duration::from_millis(2));
            self.harness.step();
        }
        // egui measures a new notification in one frame and displays it in the next.
        self.harness.run_steps(2);
    }

    /// Runs frames until all background jobs except autosave are idle.
    pub fn wait_until_idle(&mut self) {
        self.run_until(|app| !app.is_busy());
    }

    /// Returns whether any widget's label contains `text`.
    pub fn has_text(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    /// Clicks the last widget whose label is `label`.
    pub fn click_widget(&mut self, label: &str) {
        // A dialog's size and position take a few frames to stabilize.
        self.harness.run_steps(3);
        self.harness.get_all_by_label(label).last().unwrap().click();
        self.wait_until_idle();
    }

    /// Opens `menu` and clicks `item`. `item` is matched as a substring, because menu labels end with their
    /// shortcuts.
    pub fn select_menu_item(&mut self, menu: &str, item: &str) {
        self.click_widget(menu);
        self.harness.get_all_by_label_contains(item).last().unwrap().click();
        self.wait_until_idle();
    }

    pub fn press_shortcut(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.wait_until_idle();
    }

    pub fn press_key(&mut self, key: Key) {
        self.press_shortcut(Modifiers::NONE, key);
    }

    /// Replaces the contents of the field `label` with `text` and presses Enter. A hidden setting is first
    /// found through the search field.
    pub fn enter_text(&mut self, label: &str, text: &str) {
        if self.harness.query_all_by_label(label).next().is_some() {
            return self.type_into_field(label, text);
        }
        self.type_into_field("Search", label);
        self.type_into_field(label, text);
        self.click_widget("Clear the search");
    }

    fn type_into_field(&mut self, label: &str, text: &str) {
        let is_field = |node: &egui_kittest::Node| {
            use egui_kittest::kittest::NodeT;
            matches!(
                node.accesskit_node().role(),
                Role::TextInput | Role::MultilineTextInput | Role::SpinButton
            )
        };
        self.harness.get_all_by_label(label).find(is_field).unwrap().focus();
        self.harness.run_steps(2);
        self.harness.key_press_modifiers(CTRL, Key::A);
        self.harness.event(Event::Text(text.into()));
        self.press_key(Key::Enter);
    }

    /// Enters the path of the file `name` in the temporary directory into the open path prompt. Returns that
    /// path.
    pub fn submit_path(&mut self, name: &str) -> PathBuf {
        let path = self.get_temp_path(name);
        self.enter_text("File path", path.to_str().unwrap());
        path
    }

    /// Accepts the export dialog's selected format, then submits and returns the path of `name`.
    pub fn submit_export(&mut self, name: &str) -> PathBuf {
        self.press_key(Key::Enter);
        self.submit_path(name)
    }

    pub fn drop_file(&mut self, path: &Path) {
        #[derive(Debug)]
        struct MockDroppedFile(PathBuf);
        impl egui::DroppedFile for MockDroppedFile {
            fn path(&self) -> &Path {
                &self.0
            }

            fn bytes(&self) -> Result<Vec<u8>, String> {
                std::fs::read(&self.0).map_err(|error| error.to_string())
            }
        }
        self.harness.input_mut().dropped_files.push(Arc::new(MockDroppedFile(path.to_owned())));
        self.wait_until_idle();
    }

    /// Returns the screen position of the center of cell `[x, y]` in the map view.
    pub fn get_screen_position(&self, [x, y]: [u32; 2]) -> Pos2 {
        self.app().map_view.viewport.project_cell_center(CellPos::new(x, y))
    }

    /// Moves the pointer to `position`, then presses or releases `button`.
    pub fn send_pointer_button(&mut self, position: Pos2, button: PointerButton, is_pressed: bool) {
        self.harness.event(Event::PointerMoved(position));
        self.harness.event(Event::PointerButton {
            pos: position,
            button,
            pressed: is_pressed,
            modifiers: Modifiers::NONE,
        });
        self.wait_until_idle();
    }

    /// Presses the primary button at the first of `points`, moves to each of the others, and releases at the
    /// last.
    pub fn drag_points(&mut self, points: &[Pos2]) {
        self.send_pointer_button(points[0], PointerButton::Primary, true);
        for &point in &points[1..] {
            self.harness.event(Event::PointerMoved(point));
            self.wait_until_idle();
        }
        self.send_pointer_button(points[points.len() - 1], PointerButton::Primary, false);
    }

    pub fn drag_cells(&mut self, cells: &[[u32; 2]]) {
        self.drag_points(&cells.iter().map(|&cell| self.get_screen_position(cell)).collect::<Vec<_>>());
    }

    pub fn is_floor(&self, [x, y]: [u32; 2]) -> bool {
        self.level().grid().is_floor_cell(CellPos::new(x, y))
    }
}

/// Returns the `.glb` bytes that the library, and therefore the command line, exports for `preset`.
pub fn export_glb_bytes(preset: &Preset) -> Vec<u8> {
    let temp_directory = TempDir::new().unwrap();
    preset.export(&temp_directory.path().join("level.glb"), &anahori::Progress::default()).unwrap();
    std::fs::read(temp_directory.path().join("level.glb")).unwrap()
}
