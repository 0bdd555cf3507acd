//! Collapsible cards: framed widgets that each display one entry of a list.

use std::fmt::Debug;
use std::hash::Hash;

use anahori::config::TableArray;
use anahori::internal::MapColor;
use eframe::egui::{self, Align, Color32, Frame, Id, Sense, Ui, Vec2};

use super::form::ParamForm;
use crate::ui::theme::{DOT_OUTLINE, get_marker_set_color, to_color32};
use crate::ui::widgets::{Icon, show_icon_button, show_name_field};

/// Shows `add_contents` in a full-width frame, with widget IDs salted by `id_salt`.
pub(super) fn show_card(ui: &mut Ui, id_salt: impl Hash + Debug, add_contents: impl FnOnce(&mut Ui)) {
    ui.push_id(id_salt, |ui| {
        Frame::new().fill(ui.visuals().faint_bg_color).corner_radius(6).inner_margin(6).show(ui, |ui| {
            ui.set_width(ui.available_width());
            add_contents(ui);
        })
    });
}

/// Lays out `add_contents` from right to left, with no horizontal spacing.
pub(super) fn show_right_aligned(ui: &mut Ui, add_contents: impl FnOnce(&mut Ui)) {
    ui.with_layout(egui::Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        add_contents(ui);
    });
}

/// Returns the egui memory key that stores the index of the expanded card of `group`.
fn make_expanded_card_id(group: &str) -> Id {
    Id::unique("open card").with(group)
}

/// Expands the card at `index` and collapses the others in `group`. `None` collapses all of them.
pub(super) fn set_expanded_card(ui: &Ui, group: &str, index: Option<usize>) {
    ui.data_mut(|data| data.insert_temp(make_expanded_card_id(group), index));
}

/// Shows the expand/collapse button of the card at `index` in `group`. Returns whether the card is expanded.
pub(super) fn show_expand_button(ui: &mut Ui, (group, index): (&str, usize), name: &str) -> bool {
    let is_expanded = ui.data(|data| data.get_temp(make_expanded_card_id(group))) == Some(Some(index));
    let (icon, verb) = if is_expanded { (Icon::Down, "Fold") } else { (Icon::Right, "Unfold") };
    if show_icon_button(ui, icon, format!("{verb} {name}"), true) {
        set_expanded_card(ui, group, (!is_expanded).then_some(index));
    }
    is_expanded
}

pub(super) fn show_swatch(ui: &mut Ui, fill: Color32) {
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(12.0), Sense::hover());
    ui.painter().circle(rect.center(), 5.5, fill, DOT_OUTLINE);
}

/// Shows one card per entry of `list`, with an editable name, followed by `show_add_button`.
///
/// `show_entry` draws the body of the expanded card. A newly added entry is expanded.
pub(super) fn show_named_cards(
    ui: &mut Ui,
    form: &mut ParamForm,
    list: TableArray,
    show_entry: impl Fn(&mut Ui, &mut ParamForm, usize),
    show_add_button: impl FnOnce(&mut Ui, &mut anahori::Preset),
) {
    let (entry_count, mut removed_index) = (form.preset.list_names(list).len(), None);
    for index in 0..entry_count {
        show_card(ui, (list.header(), index), |ui| {
            let name = form.preset.list_names(list)[index].to_owned();
            // Names are unique only within a list, so the accessible name includes the list's header.
            let qualified_name =
                if list == TableArray::Markers { name.clone() } else { format!("{} {name}", list.header()) };
            let heading = ui.horizontal(|ui| {
                let is_expanded = show_expand_button(ui, (list.header(), index), &qualified_name);
                match list {
                    TableArray::Markers => show_swatch(ui, get_marker_set_color(index)),
                    TableArray::Roles => show_swatch(ui, to_color32(MapColor::from_role_index(index))),
                    _ => {}
                }
                if let Some(new_name) =
                    show_name_field(ui, &format!("Name of {qualified_name}"), &name, 160.0)
                {
                    form.preset.rename(list, index, &new_name);
                }
                show_right_aligned(ui, |ui| {
                    if show_icon_button(ui, Icon::Cross, format!("Remove {qualified_name}"), true) {
                        removed_index = Some(index);
                    }
                });
                is_expanded
            });
            if heading.inner {
                show_entry(ui, form, index);
            }
        });
    }
    ui.add_enabled_ui(entry_count < list.max_table_count(), |ui| show_add_button(ui, form.preset));
    if form.preset.list_names(list).len() > entry_count {
        set_expanded_card(ui, list.header(), Some(entry_count));
    }
    if let Some(index) = removed_index {
        form.preset.remove(list, index);
        set_expanded_card(ui, list.header(), None);
    }
}
