//! Toolbar controls for the map view's selection.

use anahori::config::{RoleId, RoleRule, RoomSelection};
use anahori::level::{Marker, MarkerSource};
use anahori::{CellLocation, Layout};
use eframe::egui::{ComboBox, DragValue, Ui};

use crate::commands::Command;
use crate::jobs::MapData;
use crate::ui::map_view::{Selection, find_pin_index, rename_marker, rotate_stairwell};
use crate::ui::text_format::format_label;
use crate::ui::widgets::{CommandButtons, Icon, show_name_field};

pub(super) fn show_selection_controls(
    ui: &mut Ui,
    controls: &mut CommandButtons,
    selection: &mut Selection,
    layout: &mut Layout,
    map: &MapData,
) {
    match &*selection {
        Selection::Empty => {}
        Selection::Room(location) => show_room_controls(ui, layout, map, *location),
        Selection::Stairwell(base) => show_stairwell_controls(ui, controls, layout, map, *base),
        Selection::Area(area) => {
            ui.label(format!("{}×{} cells ", area.get_size().x, area.get_size().y));
            let buttons = [
                (Command::Rotate, Icon::Turn),
                (Command::Flip, Icon::Flip),
                (Command::Duplicate, Icon::Copy),
                (Command::Delete, Icon::Cross),
            ];
            buttons
                .into_iter()
                .for_each(|(command, icon)| controls.show_icon_toggle(ui, command, icon, command.label()));
        }
        Selection::Marker(..) => {
            if let Some(selected_marker) = selection.find_marker(&map.level)
                && let Some(new_selection) = show_marker_controls(ui, controls, layout, selected_marker)
            {
                *selection = new_selection;
            }
        }
    }
}

/// Shows the controls for `marker`. Returns the new selection if the marker was renamed.
fn show_marker_controls(
    ui: &mut Ui,
    controls: &mut CommandButtons,
    layout: &mut Layout,
    marker: &Marker,
) -> Option<Selection> {
    let is_key = matches!(marker.source, MarkerSource::Key(_));
    let new_name = ui
        .add_enabled_ui(!is_key, |ui| show_name_field(ui, "Name of the selected marker", &marker.kind, 110.0))
        .inner;
    let mut angle = i32::from(marker.yaw_degrees);
    let field = ui.add(DragValue::new(&mut angle).prefix("Faces ").suffix("°").update_while_editing(false));
    if field.accessible_name("Angle of the selected marker").on_hover_text("Clockwise from north").changed() {
        layout.post_edits.get_or_insert_marker_edit(marker).angle = Some(angle.rem_euclid(360) as u16);
    }
    controls.show_icon_toggle(ui, Command::Rotate, Icon::Turn, Command::Rotate.label());
    controls.show_icon_toggle(ui, Command::Delete, Icon::Cross, Command::Delete.label());
    rename_marker(layout, marker, &new_name?).map(|(kind, provenance)| Selection::Marker(kind, provenance))
}

/// Shows the controls for the stairwell whose lowest cell is `base`.
fn show_stairwell_controls(
    ui: &mut Ui,
    controls: &mut CommandButtons,
    layout: &mut Layout,
    map: &MapData,
    base: CellLocation,
) {
    ui.label(format!("Stairwell from storey {} to {} ", base.storey + 1, base.storey + 2));
    controls.show_icon_toggle(ui, Command::Rotate, Icon::Turn, Command::Rotate.label());
    let pin_index = find_pin_index(layout, base);
    let pin_toggle =
        ui.selectable_label(pin_index.is_some(), "Pinned").on_hover_text("Keep it here through a reroll");
    match pin_index {
        _ if !pin_toggle.clicked() => {}
        Some(index) => _ = layout.stairwells.at.remove(index),
        None => rotate_stairwell(layout, &map.level, base, 0),
    }
}

/// Shows the kind and size of the room at `location`, and a combo box that assigns its role.
fn show_room_controls(ui: &mut Ui, layout: &mut Layout, map: &MapData, location: CellLocation) {
    let Some(room) = map.find_room(location).map(|id| &map.level.storey(location.storey).regions()[id])
    else {
        return;
    };
    let [min, max] = room.bounds;
    ui.label(format!(
        "{} of {}×{} cells ",
        format_label(room.kind.name()),
        max.x - min.x + 1,
        max.y - min.y + 1
    ));

    let mut selected_role = None;
    let combo = ComboBox::from_id_salt("role of room")
        .selected_text(map.level.get_role_name(room).unwrap_or("No role"))
        .width(120.0);
    let combo_response = combo.show_ui(ui, |ui| {
        if ui.selectable_label(false, "Leave It to the Rules").clicked() {
            selected_role = Some(None);
        }
        for (index, role) in layout.roles.iter().enumerate() {
            if ui.selectable_label(room.role == Some(RoleId(index)), &role.name).clicked() {
                selected_role = Some(Some(RoleId(index)));
            }
        }
        if layout.roles.len() < Layout::MAX_ROLES && ui.selectable_label(false, "New Role").clicked() {
            let rule = RoleRule { pick: RoomSelection::At, ..RoleRule::default() };
            layout.add_role("Role", rule);
            selected_role = Some(Some(RoleId(layout.roles.len() - 1)));
        }
    });
    combo_response.response.accessible_name("Role of the selected room");
    if let Some(role) = selected_role {
        layout.assign_role(&map.level, CellLocation::new(location.storey, room.center), role);
    }
}
