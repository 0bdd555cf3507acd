//! The menu bar, with the view toggles and the export button.

use std::path::PathBuf;

use eframe::egui::{Align, Button, Layout, MenuBar, Ui, vec2};

use crate::commands::{Command, CommandStates};
use crate::ui::request::Request;
use crate::ui::widgets::{CommandButtons, Icon, create_primary_button, format_shortcut};

pub fn show_menu_bar(ui: &mut Ui, states: &CommandStates, recent_paths: &[PathBuf]) -> Vec<Request> {
    let mut controls = CommandButtons::new(states);
    ui.add_space(2.0);
    ui.horizontal(|ui| {
        ui.allocate_ui([300.0, 22.0].into(), |ui| {
            MenuBar::new().ui(ui, |ui| {
                ui.spacing_mut().item_spacing.x = 12.0;
                for (title, groups) in Command::MENUS {
                    ui.menu_button(*title, |ui| show_menu(ui, &mut controls, groups, recent_paths));
                }
            });
        });
        ui.add_space(12.0);
        controls.show_toggles(ui, &[Command::MapOnly, Command::BothViews, Command::SceneOnly]);
        ui.separator();
        controls.show_toggles(ui, &[Command::ToggleGallery, Command::TogglePlayback, Command::StartWalking]);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            controls.show_button(ui, Command::Export, create_primary_button(Command::Export.label()));
            controls.show_toggles(ui, &[Command::LiveExport]);
            ui.separator();
            controls.show_toggles(ui, &[Command::Redo, Command::Undo]);
        });
    });
    ui.add_space(1.0);
    controls.requests
}

/// Shows one menu's commands, with a separator between `groups`.
fn show_menu(ui: &mut Ui, controls: &mut CommandButtons, groups: &[&[Command]], recent_paths: &[PathBuf]) {
    ui.set_min_width(210.0);
    // Reduced spacing lets the longest menu fit the minimum window height.
    ui.spacing_mut().item_spacing.y = 1.0;
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        for &command in *group {
            let button = Button::new(format!("     {}", command.label()))
                .shortcut_text(format_shortcut(ui.ctx(), command));
            let item = controls.show_button(ui, command, button);
            if controls.states.checked.contains(&command) {
                Icon::Checkmark.paint(
                    ui.painter(),
                    item.rect.left_center() + vec2(8.0, 0.0),
                    ui.visuals().text_color(),
                );
            }
            if command == Command::Open {
                ui.add_enabled_ui(!recent_paths.is_empty(), |ui| {
                    ui.menu_button("     Open Recent", |ui| show_recent_files(ui, controls, recent_paths))
                });
            }
        }
    }
}

fn show_recent_files(ui: &mut Ui, controls: &mut CommandButtons, recent_paths: &[PathBuf]) {
    for path in recent_paths {
        let item = ui.button(path.file_name().unwrap_or_default().to_string_lossy());
        if item.on_hover_text(path.display().to_string()).clicked() {
            controls.requests.push(Request::Open(path.clone()));
        }
    }
}
