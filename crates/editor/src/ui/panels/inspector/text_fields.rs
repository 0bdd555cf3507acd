//! Widgets for parameters that are entered as text: ASCII room templates and key-value tables.

use anahori::config::AsciiTemplate;
use anahori::internal::parse_cli_value;
use anahori::params::{Param, Value};
use eframe::egui::{TextEdit, Ui};

use crate::ui::widgets::{Icon, show_icon_button, show_text_field};

/// The state of a room template's text field, kept between frames.
#[derive(Clone)]
struct TemplateEditBuffer {
    /// The preset's value when `text` was last edited. The buffer is discarded if the preset's value differs.
    stored_text: String,
    text: String,
    /// The parse error, or `None` if `text` is valid.
    error: Option<String>,
}

/// Shows a text editor for an ASCII room template. Returns the new value after each edit that parses.
///
/// Invalid text stays in the field with its parse error, until it is corrected or `stored_text` changes.
pub(super) fn show_template_editor(ui: &mut Ui, key: &str, stored_text: &str) -> Option<Value> {
    let id = ui.scope_id().with("drawing");
    let cached_buffer = ui
        .data(|data| data.get_temp::<TemplateEditBuffer>(id))
        .filter(|buffer| buffer.stored_text == stored_text);
    let mut buffer = cached_buffer.unwrap_or_else(|| TemplateEditBuffer {
        stored_text: stored_text.to_owned(),
        text: stored_text.trim_end().to_owned(),
        error: None,
    });
    let field = TextEdit::multiline(&mut buffer.text)
        .id(id)
        .code_editor()
        .lock_focus(false)
        .desired_rows(3)
        .desired_width(f32::INFINITY);

    let mut new_value = None;
    if ui.add(field).accessible_name(key).changed() {
        let parsed = AsciiTemplate::from_value(&buffer.text.as_str().into());
        new_value = parsed.as_ref().ok().map(AsciiTemplate::to_value);
        buffer.stored_text = new_value.as_ref().and_then(Value::as_text).unwrap_or(stored_text).to_owned();
        buffer.error = parsed.err();
    }
    if let Some(error) = &buffer.error {
        ui.colored_label(ui.visuals().warn_fg_color, error);
    }
    ui.data_mut(|data| data.insert_temp(id, buffer));
    new_value
}

/// Shows one editable row per entry of `old_entries`. Returns the new table if it changed.
///
/// The "Add" button appends the first of `default_entries` whose key is unused.
pub(super) fn show_key_value_editor(
    ui: &mut Ui,
    key: &str,
    old_entries: &[(String, Value)],
    mut default_entries: impl Iterator<Item = (String, Value)>,
) -> Option<Value> {
    let (mut entries, mut removed_index) = (old_entries.to_vec(), None);
    let is_unused = |name: &str| old_entries.iter().all(|(used_name, _)| used_name != name);
    for (index, (name, value)) in entries.iter_mut().enumerate() {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            if let Some(new_name) = show_text_field(ui, &format!("{key} key {}", index + 1), name, 52.0)
                .filter(|new_name| is_unused(new_name))
            {
                *name = new_name;
            }
            // A string is quoted only if it would otherwise parse as another type.
            let value_text = value
                .as_text()
                .filter(|text| parse_cli_value(text) == *value)
                .map_or_else(|| value.to_string(), str::to_owned);
            if let Some(new_text) = show_text_field(
                ui,
                &format!("{key} value {}", index + 1),
                &value_text,
                ui.available_width() - 34.0,
            ) {
                *value = parse_cli_value(&new_text);
            }
            if show_icon_button(ui, Icon::Cross, format!("Remove {key} {}", index + 1), true) {
                removed_index = Some(index);
            }
        });
    }
    if let Some(index) = removed_index {
        entries.remove(index);
    }
    if ui.small_button("Add").accessible_name(format!("Add to {key}")).clicked() {
        entries.extend(default_entries.find(|(name, _)| is_unused(name)));
    }
    (entries != old_entries).then_some(Value::Table(entries))
}
