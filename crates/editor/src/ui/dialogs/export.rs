//! The export format dialog.

use anahori::params::Params;
use anahori::{Format, PrintSize};
use eframe::egui::{DragValue, Grid, Key, Modifiers, Ui};

use super::confirmation::{DialogResponse, show_dialog_buttons};

/// Shows the export format and print size options. `level_size` is the level's width and depth in meters.
///
/// The format is selected here because the native file dialog does not report which filter was selected.
pub(super) fn show_export_dialog(
    ui: &mut Ui,
    format: &mut Format,
    print_size: &mut PrintSize,
    level_size: [f64; 2],
) -> DialogResponse {
    ui.set_width(380.0);
    ui.heading("Export as");
    for &choice in Format::ALL.iter().filter(|&&choice| choice != Format::Toml) {
        ui.radio_value(format, choice, format!("{} (.{})", choice.description(), choice.extension()));
    }
    ui.separator();
    // Disabled instead of hidden, so that the dialog does not resize under the pointer.
    ui.add_enabled_ui(*format == Format::Stl, |ui| show_print_size_fields(ui, print_size, level_size));
    show_dialog_buttons(ui, &["Choose File…"], true)
}

fn show_print_size_fields(ui: &mut Ui, print_size: &mut PrintSize, [width, depth]: [f64; 2]) {
    let (specs, longest_side) = (print_size.specs(), width.max(depth));
    let scale = if print_size.width > 0.0 { print_size.width / longest_side } else { 1.0 };
    let hints = [
        format!("{:.0} × {:.0} mm, at 1:{:.0}", scale * width, scale * depth, 1000.0 / scale),
        if print_size.base > 0.0 { "flat, under the lowest floor" } else { "the level's own slab, to scale" }
            .to_owned(),
    ];
    Grid::new("print").show(ui, |ui| {
        for ((spec, millimeters), hint) in
            specs.iter().zip([&mut print_size.width, &mut print_size.base]).zip(hints)
        {
            let name = format!("Print {}", spec.label.to_lowercase());
            ui.label(&name);
            let field =
                DragValue::new(millimeters).range(0.0..=1000.0).speed(0.1).max_decimals(1).suffix(" mm");
            // Consume the Enter that commits the number, so that it does not also confirm the dialog.
            if ui.add(field).accessible_name(name).on_hover_text(spec.help).lost_focus() {
                ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
            }
            ui.weak(hint);
            ui.end_row();
        }
    });
    ui.weak("A print has no props, steps or water. A base of 2 mm makes it sturdy.");
}
