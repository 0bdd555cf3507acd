//! Single-line text fields that commit on focus loss, so partial input is never applied.

use eframe::egui::{TextEdit, Ui};

/// Shows a text field limited to `Layout::MAX_NAME_LENGTH` characters. Returns the new name on focus loss.
pub fn show_name_field(ui: &mut Ui, accessible_name: &str, name: &str, width: f32) -> Option<String> {
    show_limited_field(ui, accessible_name, name, width, anahori::Layout::MAX_NAME_LENGTH)
}

/// Shows a text field with no length limit. Returns the new text on focus loss.
pub fn show_text_field(ui: &mut Ui, accessible_name: &str, text: &str, width: f32) -> Option<String> {
    show_limited_field(ui, accessible_name, text, width, usize::MAX)
}

/// Shows a text field of at most `max_length` characters. On focus loss, returns the trimmed input unless it
/// is empty or equals `current_text`.
fn show_limited_field(
    ui: &mut Ui,
    accessible_name: &str,
    current_text: &str,
    width: f32,
    max_length: usize,
) -> Option<String> {
    let id = ui.scope_id().with(accessible_name);
    let mut text =
        ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| current_text.to_owned());
    let field = ui
        .add(TextEdit::singleline(&mut text).id(id).desired_width(width).char_limit(max_length))
        .accessible_name(accessible_name);
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text.clone()));
    }
    (field.lost_focus() && text.trim() != current_text && !text.trim().is_empty())
        .then(|| text.trim().to_owned())
}
