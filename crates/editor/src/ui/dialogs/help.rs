//! The keyboard shortcuts dialog and the About dialog.

use eframe::egui::{Grid, ScrollArea, Ui};

use crate::commands::{Command, command_key_name};
use crate::ui::widgets::format_shortcut;

/// The pointer gestures, each as `(action, input)`.
const GESTURES: [(&str, &str); 9] = [
    ("Plan: pan", "Middle or right drag, or two fingers"),
    ("3D: orbit", "Left or middle drag, or two fingers"),
    ("3D: pan", "Right drag, or Shift with an orbit"),
    ("Zoom", "Wheel, or pinch"),
    ("Copy an area", concat!("Select it, and drag it with ", command_key_name!(), " held")),
    ("Walk from a tile", "Right-click it on the plan"),
    ("While walking", "WASD or arrows, mouse to look, Shift to run, Space to jump, Esc to leave"),
    ("Reset a setting", "Double-click its name"),
    ("Drop a file", "A preset, .glb or .txt opens; a picture becomes the shape"),
];

pub(super) fn show_shortcuts(ui: &mut Ui) {
    ui.heading("Commands and gestures");
    ScrollArea::vertical()
        .min_scrolled_height(ui.ctx().content_rect().height() - 160.0)
        .max_height(ui.ctx().content_rect().height() - 160.0)
        .show(ui, |ui| {
            Grid::new("help").striped(true).spacing([18.0, 4.0]).show(ui, |ui| {
                for (action, input) in GESTURES {
                    ui.label(action);
                    ui.label("");
                    ui.weak(input);
                    ui.end_row();
                }
                for (title, groups) in Command::MENUS {
                    ui.strong(*title);
                    ui.end_row();
                    for command in groups.iter().copied().flatten() {
                        ui.label(command.label());
                        ui.monospace(format_shortcut(ui.ctx(), *command));
                        ui.weak(command.help());
                        ui.end_row();
                    }
                }
            });
        });
}

pub(super) fn show_about(ui: &mut Ui) {
    ui.set_width(380.0);
    ui.heading(format!("Anahori {}", env!("CARGO_PKG_VERSION")));
    ui.label("It generates caves, mazes and dungeons, and exports them for Blender, Unity and Godot. Its name is Japanese for digging holes.");
    ui.weak(
        "Its licence is MIT or Apache-2.0, as you choose. That covers the built-in textures and props too.",
    );
}
