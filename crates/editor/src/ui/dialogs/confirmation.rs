//! The confirmation dialog, and the button row that dialogs share.

use eframe::egui::{Align, Button, Key, Layout, Ui};

use crate::ui::widgets::create_primary_button;

/// The result of showing a dialog for one frame.
pub(super) enum DialogResponse {
    /// The index of the selected button or preset.
    Selected(usize),
    Dismissed,
    Pending,
}

pub(super) fn show_confirmation(
    ui: &mut Ui,
    title: &str,
    detail: &str,
    choices: &[&str],
    can_cancel: bool,
) -> DialogResponse {
    ui.set_width(420.0);
    ui.heading(title);
    ui.label(detail);
    show_dialog_buttons(ui, choices, can_cancel)
}

/// Shows `choices` as buttons, right to left. The first is the default, which Enter selects, so it should be
/// non-destructive.
pub(super) fn show_dialog_buttons(ui: &mut Ui, choices: &[&str], can_cancel: bool) -> DialogResponse {
    ui.add_space(10.0);
    let mut response = DialogResponse::Pending;
    ui.allocate_ui_with_layout(
        [ui.available_width(), 24.0].into(),
        Layout::right_to_left(Align::Center),
        |ui| {
            for (index, &choice) in choices.iter().enumerate() {
                if ui
                    .add(if index == 0 { create_primary_button(choice) } else { Button::new(choice) })
                    .clicked()
                {
                    response = DialogResponse::Selected(index);
                }
            }
            if can_cancel && ui.button("Cancel").clicked() {
                response = DialogResponse::Dismissed;
            }
        },
    );
    if matches!(response, DialogResponse::Pending) && ui.input(|input| input.key_pressed(Key::Enter)) {
        DialogResponse::Selected(0)
    } else {
        response
    }
}
