//! The map view's tool palette and tool options bar, and the 3D view's toolbar.

use anahori::Layout;
use anahori::config::HeightLayer;
use eframe::egui::scroll_area::ScrollBarVisibility;
use eframe::egui::{self, Align, Button, Color32, ComboBox, DragValue, RichText, ScrollArea, Ui, UiBuilder};

use super::selection_controls;
use crate::commands::{Command, CommandStates};
use crate::document::Overlay;
use crate::jobs::MapData;
use crate::ui::map_view::{BrushMode, EditMode, MapView, Selection, Tool, ToolSettings};
use crate::ui::request::Request;
use crate::ui::theme::create_floating_frame;
use crate::ui::widgets::{CommandButtons, Icon, show_name_field};

/// The minimum width per brush mode button, in points, at which captions are shown next to the icons.
const MIN_CAPTIONED_BUTTON_WIDTH: f32 = 86.0;

pub fn show_tool_palette(ui: &mut Ui, states: &CommandStates) -> Vec<Request> {
    use Icon::{Area, Brush, Bucket, Ellipse, Line, Padlock, Pin, Pointer, Rectangle, Stamp};
    let mut controls = CommandButtons::new(states);
    ui.spacing_mut().item_spacing.y = 2.0;
    for (tool, icon) in Tool::ALL
        .into_iter()
        .zip([Pointer, Area, Brush, Line, Rectangle, Ellipse, Bucket, Padlock, Pin, Stamp])
    {
        controls.show_icon_toggle(ui, tool.to_command(), icon, "");
    }
    controls.requests
}

/// Shows the options of the active tool or selection on one line, which scrolls horizontally on overflow.
pub fn show_tool_options(
    ui: &mut Ui,
    states: &CommandStates,
    view: &mut MapView,
    overlay: &mut Overlay,
    (layout, map): (&mut Layout, &MapData),
) -> Vec<Request> {
    let mut controls = CommandButtons::new(states);
    ui.spacing_mut().item_spacing.x = 3.0;
    ui.style_mut().always_scroll_the_only_direction = true;
    ui.spacing_mut().button_padding.x = 4.0;
    let width = ui.available_width();
    let show_options = |ui: &mut Ui| match (view.tool_settings.tool, &view.selection) {
        (tool, _) if tool.is_painting_tool() => {
            show_brush_options(ui, &mut controls, &mut view.tool_settings, width)
        }
        (Tool::Marker, _) => {
            ui.label("Click to place a ");
            if let Some(name) =
                show_name_field(ui, "Name of new markers", &view.tool_settings.marker_name, 110.0)
            {
                view.tool_settings.marker_name = name;
            }
            show_marker_set_picker(ui, &mut view.tool_settings.marker_name, layout);
            controls.show_icon_toggle(ui, Command::Rotate, Icon::Turn, Command::Rotate.label());
        }
        (Tool::Select, Selection::Empty | Selection::Room(_)) => {
            if let Selection::Empty = view.selection {
                show_edit_mode_selector(ui, &mut controls, view.tool_settings.edit_mode);
            }
            show_overlay_picker(ui, overlay);
            selection_controls::show_selection_controls(ui, &mut controls, &mut view.selection, layout, map);
        }
        (tool, Selection::Empty) | (tool @ (Tool::LockArea | Tool::SaveRoom), _) => {
            _ = ui.weak(tool.to_command().help())
        }
        _ => selection_controls::show_selection_controls(ui, &mut controls, &mut view.selection, layout, map),
    };
    ScrollArea::horizontal().scroll_bar_visibility(ScrollBarVisibility::AlwaysHidden).show(ui, |ui| {
        ui.allocate_ui_with_layout(
            [width, 26.0].into(),
            egui::Layout::left_to_right(Align::Center),
            show_options,
        )
    });
    controls.requests
}

/// Shows one button per edit mode. The button of `current_mode` is filled with that mode's hatch color.
fn show_edit_mode_selector(ui: &mut Ui, controls: &mut CommandButtons, current_mode: EditMode) {
    for mode in EditMode::ALL {
        let text = RichText::new(mode.to_command().label());
        let active_button = Button::new(text.clone().color(Color32::WHITE))
            .fill(Color32::BLACK.lerp_to_gamma(mode.get_color(), 0.8));
        controls.show_button(
            ui,
            mode.to_command(),
            if mode == current_mode { active_button } else { Button::new(text) },
        );
    }
    ui.separator();
}

/// Shows the edit mode, brush mode, height and size controls. `width` is the toolbar's width in points.
fn show_brush_options(
    ui: &mut Ui,
    controls: &mut CommandButtons,
    tool_settings: &mut ToolSettings,
    width: f32,
) {
    use Icon::{Eraser, Floor, Grow, Level, Lower, Raise, Room, Shrink, Wall};
    show_edit_mode_selector(ui, controls, tool_settings.edit_mode);
    let brush_modes = tool_settings.edit_mode.list_visible_brush_modes();
    let has_captions = width - 220.0 > MIN_CAPTIONED_BUTTON_WIDTH * brush_modes.len() as f32;
    ui.spacing_mut().item_spacing.x = if has_captions { 3.0 } else { 0.0 };
    for (brush_mode, icon) in
        brush_modes.iter().zip([Floor, Wall, Eraser, Room, Grow, Shrink, Raise, Lower, Level])
    {
        controls.show_icon_toggle(
            ui,
            brush_mode.to_command(),
            icon,
            if has_captions { brush_mode.to_command().label() } else { "" },
        );
    }
    ui.spacing_mut().item_spacing.x = 3.0;
    if tool_settings.brush_mode == BrushMode::Height {
        let height_field = DragValue::new(&mut tool_settings.height)
            .range(-HeightLayer::MAX_HEIGHT..=HeightLayer::MAX_HEIGHT);
        ui.add(height_field.speed(0.05).max_decimals(2).suffix(" m")).accessible_name("Height to paint");
    }
    if tool_settings.tool.has_brush_size() {
        let size_field =
            DragValue::new(&mut tool_settings.brush_size).range(1..=ToolSettings::MAX_BRUSH_SIZE).speed(0.1);
        ui.add(size_field.prefix("Size ")).accessible_name("Brush size");
    }
    let mode_hint =
        ["Changes only what you paint", "Digs the whole level again"][tool_settings.edit_mode as usize];
    if ui.available_width() > 170.0 {
        ui.weak(format!("  {mode_hint}"));
    }
}

/// Shows a menu of the marker sets of `layout`, and writes the selected one to `set_name`.
fn show_marker_set_picker(ui: &mut Ui, set_name: &mut String, layout: &Layout) {
    let show_menu_items = |ui: &mut Ui| {
        layout.markers.iter().for_each(|set| _ = ui.selectable_value(set_name, set.name.clone(), &set.name))
    };
    ui.add_enabled_ui(!layout.markers.is_empty(), |ui| ui.menu_button("Sets", show_menu_items));
}

fn show_overlay_picker(ui: &mut Ui, overlay: &mut Overlay) {
    let options = [
        (Overlay::None, "No overlay"),
        (Overlay::Distance, "Distance from Start"),
        (Overlay::Components, "Pieces"),
        (Overlay::DeadEnds, "Dead ends"),
        (Overlay::Rooms, "Rooms and locks"),
    ];
    let combo = ComboBox::from_id_salt("overlay").selected_text(options[*overlay as usize].1).width(140.0);
    let combo_response = combo.show_ui(ui, |ui| {
        options.into_iter().for_each(|(choice, label)| _ = ui.selectable_value(overlay, choice, label))
    });
    combo_response.response.accessible_name("Overlay");
}

/// Shows the camera and display toggles over the top left corner of the 3D view.
pub fn show_scene_toolbar(ui: &mut Ui, states: &CommandStates) -> Vec<Request> {
    let mut controls = CommandButtons::new(states);
    let commands = [Command::FrameAll, Command::TopView, Command::ShowWireframe, Command::ToggleExplodedView];
    let commands: Vec<_> = commands.into_iter().filter(|command| states.enabled.contains(command)).collect();
    let mut ui = ui.new_child(UiBuilder::new().max_rect(ui.max_rect().shrink(6.0)));
    create_floating_frame(&ui).show(&mut ui, |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.horizontal(|ui| controls.show_toggles(ui, &commands));
    });
    controls.requests
}
