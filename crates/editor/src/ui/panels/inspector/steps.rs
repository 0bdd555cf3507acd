//! The inspector section for the ordered list of generation steps.

use anahori::config::Table;
use anahori::steps::Action;
use anahori::{Layout, Step};
use eframe::egui::{RichText, Ui};

use super::cards::{show_card, show_right_aligned};
use super::form::ParamForm;
use crate::ui::text_format::format_label;
use crate::ui::widgets::{Icon, show_icon_button};

pub(super) fn show_steps(ui: &mut Ui, form: &mut ParamForm) {
    let step_count = form.preset.layout.steps.len();
    let (mut removed_index, mut swap_index) = (None, None);
    for index in 0..step_count {
        let id = form.preset.layout.steps[index].id.clone();
        show_card(ui, &id, |ui| {
            let step = &mut form.preset.layout.steps[index];
            ui.horizontal(|ui| {
                let title = RichText::new(format_step_title(step)).strong();
                ui.checkbox(&mut step.options.enabled, title)
                    .accessible_name(format!("Run {id}"))
                    .on_hover_text(step.action.params().description());
                show_right_aligned(ui, |ui| {
                    if show_icon_button(ui, Icon::Cross, format!("Remove {id}"), true) {
                        removed_index = Some(index);
                    }
                    if show_icon_button(ui, Icon::Down, format!("Move {id} down"), index + 1 < step_count) {
                        swap_index = Some(index);
                    }
                    if show_icon_button(ui, Icon::Up, format!("Move {id} up"), index > 0) {
                        swap_index = Some(index - 1);
                    }
                });
            });
            if step.options.enabled {
                form.show_tables(ui, &[Table::Step(index), Table::StepOptions(index)]);
            }
        });
    }
    let layout = &mut form.preset.layout;
    if let Some(index) = swap_index {
        layout.steps.swap(index, index + 1);
    }
    if let Some(index) = removed_index {
        layout.steps.remove(index);
    }

    ui.add_enabled_ui(step_count < Layout::MAX_STEPS, |ui| {
        ui.menu_button("Add Step", |ui| {
            for action in Action::all() {
                if ui.button(action.label()).on_hover_text(action.params().description()).clicked() {
                    layout
                        .steps
                        .push(Step { id: layout.generate_unique_name(action.kind()), ..Step::new(action) });
                }
            }
        })
    });
}

/// Returns the card title of `step`. If `step.id` is the action's kind plus an optional number, the title is
/// the action's label plus that number. Otherwise it is `step.id`, formatted as a label.
fn format_step_title(step: &Step) -> String {
    match step
        .id
        .strip_prefix(step.action.kind())
        .filter(|suffix| suffix.chars().all(|character| character.is_ascii_digit()))
    {
        Some(number) => format!("{} {number}", step.action.label()),
        None => format_label(&step.id),
    }
}
