//! The widgets for each parameter `Kind`. Each returns the new value, or `None` if it was not edited.

use anahori::config::{Table, TableArray};
use anahori::params::{
    AUTO, Choice, Color, Kind, Offset, Param, ParamSpec, StairPin, StoreyChoice, StoreySet, Value,
    WeightedModels,
};
use anahori::{CellPos, Preset};
use eframe::egui::{DragValue, Label, RichText, Slider, SliderClamping, Ui};

use super::edit::{ParamEdit, show_combo_box};
use super::{models, text_fields};

const NUMBER_FIELD_WIDTH: f32 = 64.0;

/// Shows the widgets for the parameter at `index` in `table`. `key` is their accessible name.
pub(super) fn show_param_widgets(
    ui: &mut Ui,
    preset: &Preset,
    table: Table,
    index: usize,
    key: &str,
) -> Option<ParamEdit> {
    let (layout, params) = (&preset.layout, preset.get_params(table));
    let (spec, get_value) = (&params.specs()[index], || params.get(index));
    let new_value = match spec.kind {
        Kind::Toggle => show_checkbox(ui, spec, key, bool::from_value(&get_value()).ok()?).map(Value::Bool),
        Kind::Integer { min, max } | Kind::Number { min, max } => {
            show_number_editor(ui, spec, key, get_value().as_number()?, [min, max]).map(Value::Number)
        }
        Kind::Choice(choices) => {
            show_choice_picker(ui, spec, key, get_value().as_choice()?, choices).map(Value::from_choice)
        }
        Kind::Choices(choices) => show_multi_select(ui, key, &get_value(), choices),
        Kind::Role => show_name_picker(ui, spec, key, get_value().as_text()?, &layout.list_role_names()),
        Kind::RoomPrefab => {
            show_name_picker(ui, spec, key, get_value().as_text()?, &layout.list_prefab_names())
        }
        Kind::Marker => {
            show_name_picker(ui, spec, key, get_value().as_text()?, &preset.list_names(TableArray::Markers))
        }
        Kind::Models => {
            let current_models = WeightedModels::from_value(&get_value()).ok()?;
            return ui.vertical(|ui| models::show_model_picker(ui, spec, key, current_models)).inner;
        }
        Kind::Offset => show_offset_editor(ui, key, Offset::from_value(&get_value()).ok()?),
        // The kit section has its own buttons.
        Kind::Kit => None,
        Kind::AsciiTemplate => {
            ui.vertical(|ui| text_fields::show_template_editor(ui, key, get_value().as_text()?)).inner
        }
        Kind::Properties | Kind::Legend => {
            let Value::Table(entries) = get_value() else { return None };
            let default_properties = (1..).map(|number| (format!("key{number}"), Value::Integer(1)));
            let default_legend = ('A'..='Z').map(|letter| (letter.to_string(), "Marker".into()));
            let show_editor = |ui: &mut Ui| match spec.kind {
                Kind::Legend => text_fields::show_key_value_editor(ui, key, &entries, default_legend),
                _ => text_fields::show_key_value_editor(ui, key, &entries, default_properties),
            };
            ui.vertical(show_editor).inner
        }
        Kind::Color => show_color_picker(ui, key, Color::from_value(&get_value()).ok()?),
        Kind::OptionalSeed => show_optional_integers(
            ui,
            spec,
            key,
            <Option<u32>>::from_value(&get_value()).ok()?.map(|seed| [seed]),
            [layout.seed],
            [u32::MAX],
        ),
        Kind::OptionalCell => match <Option<CellPos>>::from_value(&get_value()).ok()? {
            Some(CellPos { x, y }) => show_optional_integers(
                ui,
                spec,
                key,
                Some([x, y]),
                [x, y],
                [layout.grid.width - 1, layout.grid.height - 1],
            ),
            None => show_hint(ui, "Drag it, as a guide"),
        },
        Kind::Texture(names) => {
            const CUSTOM_IMAGE_LABEL: &str = "your picture…";
            let names = names.iter().copied().chain([CUSTOM_IMAGE_LABEL]);
            let choices: Vec<_> = names.map(|name| Choice { name, label: name, help: spec.help }).collect();
            match show_choice_picker(ui, spec, key, get_value().as_text()?, &choices)? {
                CUSTOM_IMAGE_LABEL => return Some(ParamEdit::ChooseImage),
                name => Some(name.into()),
            }
        }
        Kind::Bitmap => {
            return ui
                .button("Choose Picture…")
                .on_hover_text("Or drop a PNG or JPEG on the window")
                .clicked()
                .then_some(ParamEdit::ChooseImage);
        }
        Kind::Storey => show_storey_picker(
            ui,
            spec,
            key,
            StoreyChoice::from_value(&get_value()).ok()?,
            layout.storey_indices().end,
        ),
        Kind::Storeys => show_storey_toggles(
            ui,
            key,
            StoreySet::from_value(&get_value()).ok()?,
            layout.storey_indices().end,
        ),
        Kind::StairPins => match <Vec<StairPin>>::from_value(&get_value()).ok()?.len() {
            0 => show_hint(ui, "Drag one on the plan"),
            pin_count => {
                ui.button(format!("Unpin All {pin_count}")).clicked().then(|| Value::List(Vec::new()))
            }
        },
        Kind::Cells | Kind::Layer | Kind::HeightLayer | Kind::OptionalLocation | Kind::Entries(_) => {
            show_hint(ui, "Placed on the plan")
        }
    };
    new_value.map(ParamEdit::Set)
}

/// Shows `text` in place of a widget, for a parameter that is edited elsewhere. Always returns `None`.
fn show_hint(ui: &mut Ui, text: &str) -> Option<Value> {
    ui.horizontal(|ui| ui.add(Label::new(RichText::new(text).weak()).truncate()));
    None
}

fn show_checkbox(ui: &mut Ui, spec: &ParamSpec, key: &str, mut is_checked: bool) -> Option<bool> {
    ui.checkbox(&mut is_checked, "")
        .accessible_name(key)
        .on_hover_text(spec.help)
        .changed()
        .then_some(is_checked)
}

/// Shows a slider and a numeric field for a value in `min..=max`.
fn show_number_editor(
    ui: &mut Ui,
    spec: &ParamSpec,
    key: &str,
    old_value: f64,
    [min, max]: [f64; 2],
) -> Option<f64> {
    let (mut value, is_integer) = (old_value, matches!(spec.kind, Kind::Integer { .. }));
    let decimal_count = if is_integer { 0 } else { 3 };
    ui.spacing_mut().slider_width = ui.available_width() - NUMBER_FIELD_WIDTH - 8.0;
    let slider = Slider::new(&mut value, min..=max)
        .show_value(false)
        .clamping(SliderClamping::Edits)
        .max_decimals(decimal_count);
    // A logarithmic slider that includes negative values has half its length per sign, so use a coarser
    // minimum.
    let smallest_positive = match (is_integer, min < 0.0) {
        (true, _) => 1.0,
        (false, true) => 0.25,
        (false, false) => 0.02,
    };
    let slider =
        slider.logarithmic(max > 16.0 || !is_integer && max > 1.0).smallest_positive(smallest_positive);
    ui.add(slider).accessible_name(format!("{key} slider")).on_hover_text(spec.help);

    let speed = if is_integer { 0.1 } else { 0.004 }
        * (old_value.abs() / 10.0).max(if max > 1.0 { 2.0 } else { 1.0 });
    let field = DragValue::new(&mut value)
        .range(min..=max)
        .speed(speed)
        .max_decimals(decimal_count)
        .update_while_editing(false);
    let field = field.custom_parser(|text| {
        text.trim()
            .trim_end_matches(char::is_alphabetic)
            .trim()
            .parse()
            .ok()
            .filter(|parsed_value: &f64| parsed_value.is_finite())
    });
    let unit = spec.unit.strip_suffix('s').filter(|_| old_value == 1.0).unwrap_or(spec.unit);
    let field = field.custom_formatter(|number, _| ((number * 1e3).round() / 1e3).to_string());
    // The unit must be short: a wider field would widen the panel, and then the slider, on every frame.
    let field = field.suffix(match spec.unit {
        "" => String::new(),
        "degrees" => "°".into(),
        _ => format!(" {unit}"),
    });
    ui.style_mut().spacing.button_padding.x = 2.0;
    ui.add_sized([NUMBER_FIELD_WIDTH, 20.0], field).accessible_name(key).on_hover_text(spec.help);
    let value = if is_integer { value.round() } else { value };
    (value != old_value).then_some(value.clamp(min, max))
}

fn show_choice_picker(
    ui: &mut Ui,
    spec: &ParamSpec,
    key: &str,
    current_name: &str,
    choices: &[Choice],
) -> Option<&'static str> {
    let selected_text =
        choices.iter().find(|choice| choice.name == current_name).map_or(current_name, |choice| choice.label);
    let options = choices.iter().map(|choice| (choice.label, choice.help, choice.name == current_name));
    show_combo_box(ui, spec, key, selected_text, options).map(|index| choices[index].name)
}

/// Shows a combo box of the user-defined `names`. Selecting "(none)" returns an empty string.
fn show_name_picker(
    ui: &mut Ui,
    spec: &ParamSpec,
    key: &str,
    current_name: &str,
    names: &[&str],
) -> Option<Value> {
    const UNSET_LABEL: &str = "(none)";
    let selected_text = if current_name.is_empty() { UNSET_LABEL } else { current_name };
    let options =
        [&UNSET_LABEL].into_iter().chain(names).map(|&name| (name, spec.help, name == selected_text));
    show_combo_box(ui, spec, key, selected_text, options)
        .map(|index| index.checked_sub(1).map_or("", |index| names[index]).into())
}

/// Shows one toggle per entry of `choices`. The last selected choice cannot be deselected.
fn show_multi_select(ui: &mut Ui, key: &str, current_value: &Value, choices: &[Choice]) -> Option<Value> {
    let Value::List(old_values) = current_value else { return None };
    let mut new_values = old_values.clone();
    let show_toggles = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing = [2.0, 2.0].into();
        for choice in choices {
            let value = Value::from_choice(choice.name);
            let toggle_response = ui.selectable_label(old_values.contains(&value), choice.label);
            match toggle_response
                .accessible_name(format!("{key} {}", choice.name))
                .on_hover_text(choice.help)
                .clicked()
            {
                true if old_values.contains(&value) => new_values.retain(|other| *other != value),
                true => new_values.push(value),
                false => {}
            }
        }
    };
    ui.vertical(|ui| ui.horizontal_wrapped(show_toggles));
    (new_values != *old_values && !new_values.is_empty()).then_some(Value::List(new_values))
}

fn show_storey_picker(
    ui: &mut Ui,
    spec: &ParamSpec,
    key: &str,
    current_choice: StoreyChoice,
    storey_count: u8,
) -> Option<Value> {
    let format_label =
        |choice: StoreyChoice| choice.0.map_or(AUTO.to_owned(), |storey| (storey + 1).to_string());
    let choices: Vec<_> = [None].into_iter().chain((0..storey_count).map(Some)).map(StoreyChoice).collect();
    let labels: Vec<_> = choices.iter().copied().map(format_label).collect();
    let options = labels
        .iter()
        .zip(&choices)
        .map(|(label, &choice)| (label.as_str(), spec.help, choice == current_choice));
    show_combo_box(ui, spec, key, &format_label(current_choice), options)
        .map(|index| choices[index].to_value())
}

/// Shows one toggle per storey. Selecting all returns `StoreySet::ALL`, which includes storeys added later.
fn show_storey_toggles(
    ui: &mut Ui,
    key: &str,
    current_storeys: StoreySet,
    storey_count: u8,
) -> Option<Value> {
    ui.spacing_mut().item_spacing.x = 1.0;
    ui.spacing_mut().button_padding.x = 6.0;
    let mut toggled_storey = None;
    for storey in 0..storey_count {
        let toggle_response = ui.selectable_label(current_storeys.contains(storey), (storey + 1).to_string());
        if toggle_response.accessible_name(format!("{key} {}", storey + 1)).clicked() {
            toggled_storey = Some(storey);
        }
    }
    let toggled_storey = toggled_storey?;
    let selected_storeys = StoreySet::from_indices(
        (0..storey_count).filter(|&storey| current_storeys.contains(storey) != (storey == toggled_storey)),
    );
    Some(
        if selected_storeys == StoreySet::from_indices(0..storey_count) {
            StoreySet::ALL
        } else {
            selected_storeys
        }
        .to_value(),
    )
}

fn show_offset_editor(ui: &mut Ui, key: &str, old_offset: Offset) -> Option<Value> {
    let mut new_offset = old_offset;
    for (meters, axis) in new_offset.0.iter_mut().zip(["x", "y", "z"]) {
        let field = DragValue::new(meters).range(-Offset::MAX..=Offset::MAX).speed(0.01).max_decimals(3);
        ui.add(field.min_decimals(0).prefix(format!("{axis} "))).accessible_name(format!("{key} {axis}"));
    }
    (new_offset != old_offset).then(|| new_offset.to_value())
}

fn show_color_picker(ui: &mut Ui, key: &str, Color(channels): Color) -> Option<Value> {
    let mut bytes = channels.map(|channel| (channel * 255.0).round() as u8);
    let is_changed = ui.color_edit_button_srgb(&mut bytes).accessible_name(key).changed();
    is_changed.then(|| Value::Text(format!("#{:02x}{:02x}{:02x}", bytes[0], bytes[1], bytes[2])))
}

/// Shows a checkbox and, while it is checked, `N` integer fields that default to `initial_values`.
fn show_optional_integers<const N: usize>(
    ui: &mut Ui,
    spec: &ParamSpec,
    key: &str,
    old_numbers: Option<[u32; N]>,
    initial_values: [u32; N],
    max_values: [u32; N],
) -> Option<Value> {
    let mut numbers = show_checkbox(ui, spec, key, old_numbers.is_some())
        .map_or(old_numbers, |is_checked| is_checked.then_some(initial_values));
    for (index, number) in numbers.iter_mut().flatten().enumerate() {
        ui.add(DragValue::new(number).range(0..=max_values[index]).clamp_existing_to_range(false).speed(0.1))
            .accessible_name(format!("{key} {}", index + 1));
    }
    (numbers != old_numbers).then(|| match numbers.as_ref().map(<[u32; N]>::as_slice) {
        None => AUTO.into(),
        Some([single_value]) => single_value.to_value(),
        Some(values) => Value::List(values.iter().map(u32::to_value).collect()),
    })
}
