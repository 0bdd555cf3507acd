//! The inspector section for marker sets.

use anahori::Layout;
use anahori::config::{Appearance, MarkerRule, PlacementRule, Socket, Table, TableArray};
use anahori::params::WeightedModels;
use eframe::egui::Ui;

use super::cards::show_named_cards;
use super::form::ParamForm;
use super::models;

pub(super) fn show_marker_sets(ui: &mut Ui, form: &mut ParamForm) {
    let show_entry = |ui: &mut Ui, form: &mut ParamForm, index: usize| {
        form.show_tables(ui, &[Table::Marker(index), Table::MarkerAppearance(index)]);
        models::show_fit_summary(
            ui,
            form.preset,
            Socket::Markers,
            &form.preset.layout.markers[index].rule.appearance,
        );
    };
    show_named_cards(ui, form, TableArray::Markers, show_entry, |ui, preset| {
        _ = ui.menu_button("Add Markers", |ui| show_add_markers_menu(ui, &mut preset.layout))
    });
}

fn show_add_markers_menu(ui: &mut Ui, layout: &mut Layout) {
    for (name, label, rule) in list_marker_templates() {
        if ui.button(label).clicked() {
            layout.add_marker_set(name, rule);
        }
    }
}

/// Returns the templates of the "Add Markers" menu, each as `(set name, menu label, rule)`.
fn list_marker_templates() -> Vec<(&'static str, &'static str, MarkerRule)> {
    let create_rule = |placement, count| MarkerRule {
        place: placement,
        count,
        spacing: 5,
        or_fewer: true,
        ..MarkerRule::default()
    };
    let create_model_rule = |placement, count, model| MarkerRule {
        appearance: Appearance { model: WeightedModels::from_name(model), ..Appearance::default() },
        ..create_rule(placement, count)
    };
    let enable_light = |mut rule: MarkerRule| {
        rule.appearance.light = true;
        rule
    };
    let create_jittered_rule = |count, model| {
        let mut rule = MarkerRule { spacing: 3, ..create_model_rule(PlacementRule::Anywhere, count, model) };
        (rule.appearance.turn_jitter, rule.appearance.scale_jitter, rule.appearance.offset_jitter) =
            (180.0, 0.4, 0.5);
        rule
    };
    vec![
        (
            "Torch",
            "Torches along walls",
            enable_light(create_model_rule(PlacementRule::AlongWalls, 0, "torch")),
        ),
        (
            "Lantern",
            "Lanterns here and there",
            enable_light(create_model_rule(PlacementRule::Walls, 24, "lantern")),
        ),
        (
            "Crystal",
            "Glowing crystals",
            enable_light(MarkerRule { spacing: 7, ..create_jittered_rule(60, "crystal") }),
        ),
        ("Chest", "Chests in corners", create_model_rule(PlacementRule::Corners, 6, "chest")),
        ("Treasure", "Treasure in dead ends", create_model_rule(PlacementRule::DeadEnds, 8, "chest")),
        ("Barrel", "Barrels in corners", create_model_rule(PlacementRule::Corners, 10, "barrel")),
        ("Statue", "Statues in room centres", create_model_rule(PlacementRule::Center, 3, "statue")),
        ("Stalactite", "Stalactites overhead", create_jittered_rule(100, "stalactite")),
        ("Enemy", "Enemies anywhere", create_rule(PlacementRule::Anywhere, 12)),
        ("Guard", "Guards beside doors", create_rule(PlacementRule::ByDoors, 0)),
        ("Checkpoint", "Checkpoints on the route", create_rule(PlacementRule::Route, 4)),
    ]
}
