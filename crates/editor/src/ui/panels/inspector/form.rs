//! Generates one row of widgets per parameter from its `ParamSpec`.

use anahori::Preset;
use anahori::config::Table;
use anahori::params::{Kind, ParamSpec, ParamVisibility};
use eframe::egui::{Align, Button, Label, Layout, RichText, Sense, Ui};

use super::edit::ParamEdit;
use super::param_widgets;
use crate::document::{self, FileAction, Notification};
use crate::ui::request::Request;
use crate::ui::text_format::format_label;
use crate::ui::widgets::CommandButtons;

const LABEL_WIDTH: f32 = 108.0;

/// Identifies a parameter by its table and its index in that table.
pub(super) type ParamRef = (Table, usize);

/// Returns the label that `spec` declares, or else one derived from its name.
pub(super) fn format_param_label(spec: &ParamSpec) -> String {
    if spec.label.is_empty() { format_label(spec.name) } else { spec.label.to_owned() }
}

/// The preset that the inspector edits, and the requests that its widgets have queued.
pub(super) struct ParamForm<'a> {
    pub preset: &'a mut Preset,
    pub controls: CommandButtons<'a>,
}

impl ParamForm<'_> {
    /// Queues a request to open a file dialog for `file_action`.
    pub fn request_file_dialog(&mut self, file_action: FileAction) {
        self.controls.requests.push(Request::PromptForPath(file_action));
    }

    /// Returns whether the parameter differs from its default value.
    fn is_param_modified(&self, (table, index): ParamRef) -> bool {
        let params = self.preset.get_params(table);
        params.get(index) != params.get_default(index)
    }

    /// Returns whether the parameter at `index` of `table` affects the level. On a single-storey level, a
    /// parameter that selects storeys is applicable only if it differs from its default.
    pub fn is_applicable(&self, (table, index): ParamRef) -> bool {
        let params = self.preset.get_params(table);
        let is_storey_param = matches!(params.specs()[index].kind, Kind::Storey | Kind::Storeys);
        params.is_applicable(index)
            && (!is_storey_param || self.preset.layout.is_stacked() || self.is_param_modified((table, index)))
    }

    /// Returns the applicable parameters of `tables` whose visibility equals `visibility`.
    pub fn list_params(&self, tables: &[Table], visibility: ParamVisibility) -> Vec<ParamRef> {
        let list_table_params = |&table: &Table| {
            (0..self.preset.get_params(table).specs().len()).map(move |index| (table, index))
        };
        tables
            .iter()
            .flat_map(list_table_params)
            .filter(|&param| self.get_visibility(param) == visibility && self.is_applicable(param))
            .collect()
    }

    /// Returns the effective visibility of `param`. A modified `Kind::OptionalCell` parameter is always
    /// visible, because it overrides and hides other parameters.
    fn get_visibility(&self, param @ (table, index): ParamRef) -> ParamVisibility {
        let spec = &self.preset.get_params(table).specs()[index];
        if spec.kind == Kind::OptionalCell && self.is_param_modified(param) {
            ParamVisibility::Always
        } else {
            spec.visibility
        }
    }

    /// Shows the common parameters of `tables`, then a collapsible group with the advanced ones.
    pub fn show_tables(&mut self, ui: &mut Ui, tables: &[Table]) {
        self.show_rows(ui, &self.list_params(tables, ParamVisibility::Always));
        let advanced_params = self.list_params(tables, ParamVisibility::Folded);
        if advanced_params.is_empty() {
            return;
        }
        let id = ui.scope_id().with("more");
        let is_expanded = ui.data(|data| data.get_temp(id)).unwrap_or(false);
        let text = match advanced_params.iter().filter(|&&param| self.is_param_modified(param)).count() {
            _ if is_expanded => "Less".to_owned(),
            0 => "More…".to_owned(),
            modified_count => format!("More… ({modified_count} changed)"),
        };
        let button = ui.add(Button::new(RichText::new(text).weak()).small().frame_when_inactive(false));
        if button.accessible_name(format!("More of {}", self.preset.get_table_name(tables[0]))).clicked() {
            ui.data_mut(|data| data.insert_temp(id, !is_expanded));
        }
        if is_expanded {
            self.show_rows(ui, &advanced_params);
        }
    }

    pub fn show_rows(&mut self, ui: &mut Ui, params: &[ParamRef]) {
        params.iter().for_each(|&param| self.show_row(ui, param));
    }

    /// Shows one parameter and applies its edit. Double-clicking the label restores the default value.
    fn show_row(&mut self, ui: &mut Ui, (table, index): ParamRef) {
        let spec = &self.preset.get_params(table).specs()[index];
        let key = self.preset.format_key(table, spec.name);
        let show_widgets = |ui: &mut Ui| {
            let label = ui.allocate_ui_with_layout(
                [LABEL_WIDTH, 20.0].into(),
                Layout::left_to_right(Align::Center),
                |ui| {
                    ui.set_min_width(LABEL_WIDTH);
                    ui.add(Label::new(format_param_label(spec)).truncate().sense(Sense::CLICK))
                },
            );
            let should_reset = label.inner.on_hover_text(format!("{}\n{key}", spec.help)).double_clicked();
            let edit = param_widgets::show_param_widgets(ui, self.preset, table, index, &key);
            edit.or_else(|| {
                should_reset.then(|| ParamEdit::Set(self.preset.get_params(table).get_default(index)))
            })
        };
        match ui.push_id(&key, |ui| ui.horizontal_top(show_widgets).inner).inner {
            Some(ParamEdit::Set(value)) if value == self.preset.get_params(table).get(index) => {}
            Some(ParamEdit::Set(value)) => {
                if let Err(error) = document::assign_parameter(self.preset, table, index, &value) {
                    self.controls.requests.push(Request::Notify(Notification::from_error(error)));
                }
            }
            Some(ParamEdit::ChooseImage) => self.request_file_dialog(FileAction::LoadImage(table, index)),
            Some(ParamEdit::ChooseModel { is_variant }) => {
                self.request_file_dialog(FileAction::LoadModel { table, index, should_append: is_variant })
            }
            None => {}
        }
    }
}
