//! Widgets that select a rule's models and describe how they are fitted to their sockets.

use anahori::Preset;
use anahori::config::{Appearance, Socket};
use anahori::params::{Param, ParamSpec, WeightedModels};
use anahori::scene::Asset;
use eframe::egui::{DragValue, Label, RichText, Ui};

use super::edit::{ParamEdit, show_combo_box};
use crate::ui::widgets::{Icon, show_icon_button};

const NO_MODEL_LABEL: &str = "none";
const CUSTOM_MODEL_LABEL: &str = "your model…";

/// Shows a combo box for a single model, or one weighted row per variant, and a combo box that adds a
/// variant.
pub(super) fn show_model_picker(
    ui: &mut Ui,
    spec: &ParamSpec,
    key: &str,
    old_models: WeightedModels,
) -> Option<ParamEdit> {
    let mut new_models = old_models.clone();
    let show_model_combo = |ui: &mut Ui, key: &str, selected_text: &str, is_variant: bool| {
        let names: Vec<_> = [NO_MODEL_LABEL, CUSTOM_MODEL_LABEL]
            .into_iter()
            .skip(usize::from(is_variant))
            .chain(Asset::list_built_in_names())
            .collect();
        let options = names.iter().map(|&name| (name, spec.help, name == selected_text));
        match names[show_combo_box(ui, spec, key, selected_text, options)?] {
            CUSTOM_MODEL_LABEL => Some(ParamEdit::ChooseModel { is_variant }),
            NO_MODEL_LABEL => Some(ParamEdit::Set(NO_MODEL_LABEL.into())),
            name if is_variant => Some(ParamEdit::Set(
                WeightedModels([&old_models.0[..], &WeightedModels::from_name(name).0].concat()).to_value(),
            )),
            name => Some(ParamEdit::Set(name.into())),
        }
    };
    let mut edit = None;
    if old_models.0.len() > 1 {
        new_models
            .0
            .retain_mut(|(name, weight)| ui.horizontal(|ui| show_variant_row(ui, key, name, weight)).inner);
    } else {
        edit = show_model_combo(ui, key, old_models.iter_names().next().unwrap_or(NO_MODEL_LABEL), false);
    }
    if old_models.is_set() && old_models.0.len() < WeightedModels::MAX_COUNT {
        edit = edit.or(show_model_combo(ui, &format!("{key} variant"), "add a variant", true));
    }
    edit.or((new_models != old_models).then(|| ParamEdit::Set(new_models.to_value())))
}

/// Shows one model variant with its `weight`. Returns `false` if its remove button was clicked.
fn show_variant_row(ui: &mut Ui, key: &str, name: &str, weight: &mut f64) -> bool {
    let is_removed = show_icon_button(ui, Icon::Cross, format!("Remove {name} from {key}"), true);
    let field = DragValue::new(weight)
        .range(0.1..=WeightedModels::MAX_WEIGHT)
        .clamp_existing_to_range(false)
        .speed(0.05)
        .max_decimals(1);
    ui.add(field)
        .accessible_name(format!("{key} {name}"))
        .on_hover_text("Its weight: how often it is drawn, beside the others");
    ui.add(Label::new(name).truncate());
    !is_removed
}

/// Shows the size of the first model of `appearance`, and how it will be fitted to `socket`.
pub(super) fn show_fit_summary(ui: &mut Ui, preset: &Preset, socket: Socket, appearance: &Appearance) {
    let Some(name) = appearance.model.iter_names().next() else { return };
    let Some(asset) = preset.prop_config.assets.get(name).cloned().or_else(|| Asset::load_built_in(name))
    else {
        ui.colored_label(ui.visuals().error_fg_color, format!("{name} is missing: choose it again"));
        return;
    };
    // Measuring a large model takes longer than a frame, so the text is cached per asset, socket and
    // rotation.
    let cache_id = ui.scope_id().with((std::sync::Arc::as_ptr(&asset), socket, appearance.turn.to_bits()));
    let text = ui.data_mut(|data| {
        data.get_temp_mut_or_insert_with(cache_id, || asset.format_fit_summary(socket, appearance)).clone()
    });
    ui.label(RichText::new(format!("Measured: {text}")).weak().small());
}
