//! Inspector sections for materials, prop rules and the kit.

use anahori::Preset;
use anahori::config::{
    Appearance, PropRule, PropSet, RoleMaterial, RoleMaterialRule, RoomSurface, Socket, Table, TableArray,
};
use anahori::params::{RoleName, WeightedModels};
use anahori::scene::Surface;
use eframe::egui::{Button, Color32, Ui};

use super::cards::{show_card, show_expand_button, show_named_cards, show_swatch};
use super::form::ParamForm;
use super::models;
use crate::document::FileAction;
use crate::ui::text_format::format_label;

pub(super) fn show_props(ui: &mut Ui, form: &mut ParamForm) {
    let show_entry = |ui: &mut Ui, form: &mut ParamForm, index: usize| {
        form.show_tables(ui, &[Table::Prop(index), Table::PropAppearance(index)]);
        let rule = &form.preset.prop_config.props[index].rule;
        models::show_fit_summary(ui, form.preset, rule.on, &rule.appearance);
    };
    show_named_cards(ui, form, TableArray::Props, show_entry, |ui, preset| {
        _ = ui.menu_button("Add Props", |ui| show_add_props_menu(ui, preset))
    });
    ui.add_space(4.0);
    show_kit_controls(ui, form);
}

/// Shows one menu item per `Socket` (prop attachment point). Clicking an item adds a prop rule for it to
/// `preset`.
fn show_add_props_menu(ui: &mut Ui, preset: &mut Preset) {
    for &socket in Socket::ALL {
        let name = format_label(socket.name());
        if !ui.button(&name).on_hover_text(socket.help()).clicked() {
            continue;
        }
        let model = match socket {
            Socket::Keys => WeightedModels::from_name("key"),
            Socket::Doors => WeightedModels::from_name("door"),
            Socket::LockedDoors => WeightedModels::from_name("gate"),
            Socket::Doorways => WeightedModels::from_name("arch"),
            Socket::Passages => WeightedModels::from_name("timbers"),
            Socket::Stairs => WeightedModels::from_name("steps"),
            Socket::Pillars => WeightedModels::from_name("pillar"),
            _ => WeightedModels::default(),
        };
        let rule = PropRule {
            on: socket,
            appearance: Appearance { model, ..Appearance::default() },
            ..PropRule::default()
        };
        preset
            .prop_config
            .props
            .push(PropSet { name: preset.find_unused_name(TableArray::Props, &name), rule });
    }
}

/// Shows the name of the kit (a shared file of prop rules), and buttons to load, save, inline and remove it.
fn show_kit_controls(ui: &mut Ui, form: &mut ParamForm) {
    let preset = &mut *form.preset;
    let (kit_name, mut file_action) = (preset.kit.settings.file.0.clone(), None);
    if !kit_name.is_empty() {
        ui.label(format!("Kit: {kit_name}, with {} rules", preset.kit.rules.len()));
    }
    ui.horizontal_wrapped(|ui| {
        if ui
            .button("Use Kit…")
            .on_hover_text("Take prop rules from a file that many presets can share")
            .clicked()
        {
            file_action = Some(FileAction::LoadKit);
        }
        let save_button = ui.add_enabled(!preset.prop_config.props.is_empty(), Button::new("Save as Kit…"));
        if save_button.on_hover_text("Move these rules to such a file").clicked() {
            file_action = Some(FileAction::SaveKit);
        }
        if kit_name.is_empty() {
            return;
        }
        if ui
            .button("Edit Here")
            .on_hover_text("Copy the kit's rules into this preset, to change them")
            .clicked()
        {
            *preset = preset.with_kit_inlined();
        }
        if ui.button("Drop Kit").clicked() {
            // Assigning an empty file name cannot fail.
            let _ = preset.set_by_index(Table::Kit, 0, &"".into());
        }
    });
    if let Some(file_action) = file_action {
        form.request_file_dialog(file_action);
    }
}

/// Shows one card per surface material, followed by the per-role material overrides.
pub(super) fn show_materials(ui: &mut Ui, form: &mut ParamForm) {
    let has_ceiling = form.preset.mesh.ceiling;
    for surface in Surface::ALL.into_iter().filter(|&surface| surface != Surface::Ceiling || has_ceiling) {
        show_card(ui, surface.table_name(), |ui| {
            let name = format_label(surface.table_name());
            let heading = ui.horizontal(|ui| {
                let is_expanded = show_expand_button(ui, ("surfaces", surface as usize), &name);
                let [red, green, blue] = form.preset.materials.surfaces[surface as usize]
                    .color
                    .0
                    .map(|channel| (channel * 255.0) as u8);
                show_swatch(ui, Color32::from_rgb(red, green, blue));
                ui.strong(&name);
                is_expanded
            });
            if heading.inner {
                form.show_tables(ui, &[Table::Material(surface)]);
            }
        });
    }
    let show_entry = |ui: &mut Ui, form: &mut ParamForm, index| {
        form.show_tables(ui, &[Table::RoleMaterial(index), Table::RoleMaterialAppearance(index)])
    };
    show_named_cards(ui, form, TableArray::RoleMaterials, show_entry, show_add_role_material_menu);
}

fn show_add_role_material_menu(ui: &mut Ui, preset: &mut Preset) {
    let role_names: Vec<_> = preset.list_names(TableArray::Roles).into_iter().map(str::to_owned).collect();
    let can_add = !role_names.is_empty();
    let show_menu_items = |ui: &mut Ui| {
        for (role, &surface) in
            role_names.iter().flat_map(|role| RoomSurface::ALL.iter().map(move |surface| (role, surface)))
        {
            if ui.button(format!("{role} {}", surface.name())).clicked() {
                let material = preset.materials.surfaces[Surface::from(surface) as usize].clone();
                let name = preset.find_unused_name(
                    TableArray::RoleMaterials,
                    &format!("{role}{}", Surface::from(surface).name()),
                );
                let rule = RoleMaterialRule { role: RoleName(role.clone()), surface, material };
                preset.materials.role_materials.push(RoleMaterial { name, rule });
            }
        }
    };
    ui.add_enabled_ui(can_add, |ui| ui.menu_button("Add a Role's Material", show_menu_items));
}
