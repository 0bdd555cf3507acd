//! The result type and the combo box that all parameter widgets share.

use anahori::params::{ParamSpec, Value};
use eframe::egui::{ComboBox, Ui};

/// A change that a parameter's widgets request.
pub(super) enum ParamEdit {
    Set(Value),
    ChooseImage,
    /// Opens a file dialog for a model. If `is_variant`, the model is appended instead of replacing the list.
    ChooseModel {
        is_variant: bool,
    },
}

/// Shows a combo box of `options`, each a `(label, tooltip, is_selected)`. Returns the index of the clicked
/// option.
pub(super) fn show_combo_box<'a>(
    ui: &mut Ui,
    spec: &ParamSpec,
    key: &str,
    selected_text: &str,
    options: impl Iterator<Item = (&'a str, &'a str, bool)>,
) -> Option<usize> {
    let mut clicked_index = None;
    let combo = ComboBox::from_id_salt(key)
        .selected_text(selected_text)
        .width(ui.available_width() - 2.0)
        .height(400.0)
        .truncate();
    let combo_response = combo.show_ui(ui, |ui| {
        for (index, (label, tooltip, is_selected)) in options.enumerate() {
            if ui.selectable_label(is_selected, label).on_hover_text(tooltip).clicked() {
                clicked_index = Some(index);
            }
        }
    });
    combo_response.response.accessible_name(key).on_hover_text(spec.help);
    clicked_index
}
