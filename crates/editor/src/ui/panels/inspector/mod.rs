//! The inspector panel: the preset's parameters, on pages in workflow order.

mod appearance;
mod cards;
mod edit;
mod form;
mod markers;
mod models;
mod param_widgets;
mod rooms;
mod search;
mod steps;
mod text_fields;

use anahori::Preset;
use anahori::config::Table;
use anahori::params::ParamVisibility;
use eframe::egui::{Button, CollapsingHeader, DragValue, RichText, ScrollArea, TextEdit, Ui};

use crate::commands::{Command, CommandStates};
use crate::ui::request::Request;
use crate::ui::widgets::{CommandButtons, Icon, show_icon_button};
use form::ParamForm;

/// A tab of the inspector.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
enum InspectorPage {
    #[default]
    Layout,
    Rooms,
    Height,
    Appearance,
    Export,
}

#[derive(Default)]
pub struct Inspector {
    page: InspectorPage,
    /// The search text. Unless it is blank, the matching parameters replace the current page.
    pub search_query: String,
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, states: &CommandStates, preset: &mut Preset) -> Vec<Request> {
        let mut controls = CommandButtons::new(states);
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            controls.show_button(ui, Command::ShowPresets, Button::new(Command::ShowPresets.label()));
            ui.separator();
            let label = ui.label("Seed");
            ui.add_sized([76.0, 20.0], DragValue::new(&mut preset.layout.seed).speed(0.1))
                .labelled_by(label.id)
                .on_hover_text("The same seed and settings always give the same level");
            controls.show_button(ui, Command::RandomizeSeed, Button::new(Command::RandomizeSeed.label()));
        });
        self.show_search_box(ui);
        self.show_page_tabs(ui);
        ui.separator();

        let (mut form, query) = (ParamForm { preset, controls }, self.search_query.trim());
        ScrollArea::vertical().id_salt((self.page, query.is_empty())).auto_shrink(false).show(ui, |ui| {
            match self.page {
                _ if !query.is_empty() => search::show_search_results(ui, &mut form, query),
                InspectorPage::Layout => show_layout_page(ui, &mut form),
                InspectorPage::Rooms => show_rooms_page(ui, &mut form),
                InspectorPage::Height => show_height_page(ui, &mut form),
                InspectorPage::Appearance => show_appearance_page(ui, &mut form),
                InspectorPage::Export => show_export_page(ui, &mut form),
            }
        });
        form.controls.requests
    }

    fn show_search_box(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let field = TextEdit::singleline(&mut self.search_query).hint_text("Search the settings");
            ui.add(field.desired_width(ui.available_width() - 30.0)).accessible_name("Search");
            if show_icon_button(ui, Icon::Cross, "Clear the search".into(), !self.search_query.is_empty()) {
                self.search_query.clear();
            }
        });
    }

    fn show_page_tabs(&mut self, ui: &mut Ui) {
        let pages = [
            (InspectorPage::Layout, "Layout"),
            (InspectorPage::Rooms, "Rooms"),
            (InspectorPage::Height, "Height"),
            (InspectorPage::Appearance, "Look"),
            (InspectorPage::Export, "Export"),
        ];
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            let tab_size = [(ui.available_width() / pages.len() as f32).floor(), 24.0];
            for (page, label) in pages {
                let button =
                    Button::selectable(page == self.page && self.search_query.trim().is_empty(), label);
                if ui.add_sized(tab_size, button).accessible_name(format!("{label} page")).clicked() {
                    (self.page, self.search_query) = (page, String::new());
                }
            }
        });
    }
}

fn show_layout_page(ui: &mut Ui, form: &mut ParamForm) {
    show_section(ui, "Grid", |ui| form.show_tables(ui, &[Table::Grid, Table::Shape]));
    show_section(ui, "Steps", |ui| steps::show_steps(ui, form));
    if form.preset.layout.is_stacked() {
        show_section(ui, "Stairwells", |ui| form.show_tables(ui, &[Table::Stairwells]));
    }
    show_section(ui, "Route", |ui| form.show_tables(ui, &[Table::Route]));
}

fn show_rooms_page(ui: &mut Ui, form: &mut ParamForm) {
    show_section(ui, "Roles", |ui| rooms::show_roles(ui, form));
    show_section(ui, "Doors and locks", |ui| form.show_tables(ui, &[Table::Doors, Table::Locks]));
    show_section(ui, "Your own rooms", |ui| rooms::show_room_prefabs(ui, form));
    show_section(ui, "Chambers", |ui| form.show_tables(ui, &[Table::Regions]));
}

fn show_height_page(ui: &mut Ui, form: &mut ParamForm) {
    show_section(ui, "Floors and ceilings", |ui| form.show_tables(ui, &[Table::Height]));
    show_section(ui, "Water", |ui| form.show_tables(ui, &[Table::Water]));
}

fn show_appearance_page(ui: &mut Ui, form: &mut ParamForm) {
    show_section(ui, "Walls and roof", |ui| form.show_tables(ui, &[Table::Mesh]));
    show_section(ui, "Materials", |ui| appearance::show_materials(ui, form));
    show_section(ui, "Markers and lights", |ui| markers::show_marker_sets(ui, form));
    show_section(ui, "Props and kit", |ui| appearance::show_props(ui, form));
}

fn show_export_page(ui: &mut Ui, form: &mut ParamForm) {
    show_section(ui, "For the engine", |ui| {
        form.show_rows(ui, &form.list_params(&[Table::Mesh], ParamVisibility::WithExport))
    });
    ui.horizontal_wrapped(|ui| {
        for command in [Command::Export, Command::LiveExport, Command::WriteBlenderAddon] {
            let is_active = form.controls.states.checked.contains(&command);
            form.controls.show_button(ui, command, Button::new(command.label()).selected(is_active));
        }
    });
}

/// Shows `add_contents` under a collapsible header that is expanded by default.
fn show_section(ui: &mut Ui, title: &str, add_contents: impl FnOnce(&mut Ui)) {
    CollapsingHeader::new(RichText::new(title).strong().size(14.0))
        .default_open(true)
        .show_unindented(ui, add_contents);
    ui.separator();
}
