//! Text search over the parameters of all inspector pages.

use anahori::Preset;
use anahori::config::Table;
use anahori::params::ParamVisibility;
use eframe::egui::Ui;

use super::cards::show_card;
use super::form::{ParamForm, format_param_label};
use crate::ui::text_format::format_label;

/// Shows the parameters whose label or key contains every word of `query`, grouped by table. If there are
/// none, help texts are searched too.
pub(super) fn show_search_results(ui: &mut Ui, form: &mut ParamForm, query: &str) {
    let mut matching_params = find_matching_params(form.preset, query, false);
    if matching_params.is_empty() {
        matching_params = find_matching_params(form.preset, query, true);
    }
    if matching_params.is_empty() {
        ui.weak("No setting matches. Those of a step, a role or a marker set are here once it is added.");
    }
    let preset = &*form.preset;
    let groups: Vec<_> = matching_params
        .chunk_by(|a, b| format_table_title(preset, a.0) == format_table_title(preset, b.0))
        .collect();
    for (index, params) in groups.into_iter().enumerate() {
        show_card(ui, index, |ui| {
            ui.strong(format_table_title(form.preset, params[0].0));
            for &param in params {
                let row = ui.add_enabled_ui(form.is_applicable(param), |ui| form.show_rows(ui, &[param]));
                row.response.on_disabled_hover_text("This has no effect with the other settings as they are");
            }
        });
    }
}

fn format_table_title(preset: &Preset, table: Table) -> String {
    match preset.get_table_name(table) {
        name if name == table.header() => format_label(name),
        name => format!("{} ({})", format_label(name), table.header()),
    }
}

/// Returns the table and index of each parameter that matches every word of `query`, ignoring case.
fn find_matching_params(preset: &Preset, query: &str, include_help: bool) -> Vec<(Table, usize)> {
    let (query, mut matching_params) = (query.to_lowercase(), Vec::new());
    // Paint layers are edited with the map view's tools, not in the inspector.
    for table in preset
        .list_tables()
        .into_iter()
        .filter(|table| !matches!(table, Table::Constraints | Table::LockedAreas | Table::PostEdits))
    {
        for (index, spec) in preset
            .get_params(table)
            .specs()
            .iter()
            .enumerate()
            .filter(|(_, spec)| spec.visibility != ParamVisibility::InTitle)
        {
            let help = if include_help { spec.help } else { "" };
            let searchable_text =
                format!("{} {} {help}", format_param_label(spec), preset.format_key(table, spec.name))
                    .to_lowercase();
            matching_params.extend(
                query.split_whitespace().all(|word| searchable_text.contains(word)).then_some((table, index)),
            );
        }
    }
    matching_params
}
