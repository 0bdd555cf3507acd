//! Inspector sections for room roles and room prefabs.

use anahori::Layout;
use anahori::config::{CenterFeature, RoleDoors, RoleRule, RoomPrefabRule, RoomSelection, Table, TableArray};
use anahori::params::RoleName;
use eframe::egui::Ui;

use super::cards::show_named_cards;
use super::form::ParamForm;

pub(super) fn show_roles(ui: &mut Ui, form: &mut ParamForm) {
    let show_entry = |ui: &mut Ui, form: &mut ParamForm, index| form.show_tables(ui, &[Table::Role(index)]);
    show_named_cards(ui, form, TableArray::Roles, show_entry, |ui, preset| {
        _ = ui.menu_button("Add Role", |ui| show_add_role_menu(ui, &mut preset.layout))
    });
}

/// Shows one menu item per role template. Clicking an item adds that role to `layout`.
fn show_add_role_menu(ui: &mut Ui, layout: &mut Layout) {
    let create_rule = |pick| RoleRule { pick, ..RoleRule::default() };
    if ui.button("Boss: far, locked, with Goal").clicked() {
        layout.route.goal_role = add_role(
            layout,
            "Boss",
            RoleRule { one_entrance: true, locked: true, ..create_rule(RoomSelection::Farthest) },
        );
        layout.route.goal = None;
    }
    if ui.button("Entrance: first, with Start").clicked() {
        layout.route.start_role = add_role(layout, "Entrance", create_rule(RoomSelection::First));
        (layout.route.start, layout.route.start_facing) = (None, anahori::config::StartFacing::Inwards);
    }
    if ui.button("Pool: the largest, flooded, with Goal").clicked() {
        let rule = RoleRule {
            middle: CenterFeature::Sunken,
            middle_height: 2.0,
            flooded: true,
            ..create_rule(RoomSelection::Largest)
        };
        (layout.route.goal_role, layout.route.goal) = (add_role(layout, "Pool", rule), None);
    }
    let templates = [
        (
            "Vault",
            "Vaults: dead ends, with doors",
            RoleRule { doors: RoleDoors::Always, ..create_rule(RoomSelection::DeadEnds) },
        ),
        ("Hall", "Hall: the largest", create_rule(RoomSelection::Largest)),
        ("Chamber", "A share of the rest", RoleRule { share: 0.5, ..create_rule(RoomSelection::Remaining) }),
    ];
    for (name, label, rule) in templates {
        if ui.button(label).clicked() {
            add_role(layout, name, rule);
        }
    }
}

/// Adds a role with a unique name derived from `base_name`, and returns that name.
fn add_role(layout: &mut Layout, base_name: &str, rule: RoleRule) -> RoleName {
    RoleName(layout.add_role(base_name, rule))
}

pub(super) fn show_room_prefabs(ui: &mut Ui, form: &mut ParamForm) {
    let show_entry =
        |ui: &mut Ui, form: &mut ParamForm, index| form.show_tables(ui, &[Table::RoomPrefab(index)]);
    show_named_cards(ui, form, TableArray::RoomPrefabs, show_entry, |ui, preset| {
        if ui
            .button("Add Your Own Room")
            .on_hover_text("Or drag over the plan with the Save Room tool")
            .clicked()
        {
            preset
                .layout
                .add_room_prefab("Room", RoomPrefabRule { or_fewer: true, ..RoomPrefabRule::default() });
        }
    });
}
