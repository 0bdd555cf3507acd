//! Buttons, including those that run a `Command`.

use eframe::egui::{Button, Color32, Context, Key, KeyboardShortcut, Response, RichText, Ui, vec2};

use super::icons::Icon;
use crate::commands::{Command, CommandStates};
use crate::ui::request::Request;
use crate::ui::theme::ACCENT_COLOR;

/// Returns a button filled with the accent color, for the default action.
pub fn create_primary_button(label: &str) -> Button<'static> {
    Button::new(RichText::new(label).color(Color32::WHITE)).fill(ACCENT_COLOR)
}

/// Shows a small frameless button with `label` as its tooltip and accessible name. Returns whether it was
/// clicked.
pub fn show_icon_button(ui: &mut Ui, icon: Icon, label: String, is_enabled: bool) -> bool {
    let response =
        ui.add_enabled(is_enabled, Button::new("").min_size([22.0, 20.0].into()).frame_when_inactive(false));
    icon.paint(
        ui.painter(),
        response.rect.center(),
        ui.visuals().text_color().gamma_multiply(if is_enabled { 1.0 } else { 0.3 }),
    );
    response.accessible_name(&label).on_hover_text(label).clicked()
}

/// Returns the shortcut of `command` with the key names printed on a keyboard, or an empty string if it has
/// none.
pub fn format_shortcut(context: &Context, command: Command) -> String {
    let Some(shortcut @ KeyboardShortcut { logical_key: key, .. }) = command.shortcut() else {
        return String::new();
    };
    let key_label = match key {
        Key::PageUp => "Page Up",
        Key::PageDown => "Page Down",
        _ if key.symbol_or_name().is_ascii() => key.symbol_or_name(),
        _ => key.name(),
    };
    context.format_shortcut(&shortcut).replace(key.name(), key_label)
}

/// Shows command buttons and collects a panel's requests.
pub struct CommandButtons<'a> {
    pub states: &'a CommandStates,
    pub requests: Vec<Request>,
}

impl<'a> CommandButtons<'a> {
    pub fn new(states: &'a CommandStates) -> Self {
        Self { states, requests: Vec::new() }
    }

    /// Shows `button`, which queues `command` when clicked. Its tooltip has the command's help text and
    /// shortcut.
    pub fn show_button(&mut self, ui: &mut Ui, command: Command, button: Button) -> Response {
        let response = ui.add_enabled(self.states.enabled.contains(&command), button).on_hover_ui(|ui| {
            ui.horizontal(|ui| {
                ui.strong(command.label());
                ui.weak(format_shortcut(ui.ctx(), command));
            });
            ui.label(command.help());
        });
        self.requests.extend(response.clicked().then_some(Request::RunCommand(command)));
        response
    }

    /// Shows one frameless button per command, highlighted while that command is active.
    pub fn show_toggles(&mut self, ui: &mut Ui, commands: &[Command]) {
        for &command in commands {
            self.show_button(
                ui,
                command,
                Button::selectable(self.states.checked.contains(&command), command.label()),
            );
        }
    }

    /// Shows a toggle button for `command` with `icon`, followed by `caption` unless that is empty.
    pub fn show_icon_toggle(&mut self, ui: &mut Ui, command: Command, icon: Icon, caption: &str) {
        let is_active = self.states.checked.contains(&command);
        let text = if caption.is_empty() { String::new() } else { format!("       {caption} ") };
        let response =
            self.show_button(ui, command, Button::selectable(is_active, text).min_size(vec2(27.0, 26.0)));
        let color = if is_active { Color32::WHITE } else { ui.visuals().text_color() };
        let color = if response.enabled() { color } else { color.gamma_multiply(0.4) };
        icon.paint(ui.painter(), response.rect.left_center() + vec2(13.5, 0.0), color);
        response.accessible_name(command.label());
    }
}
