use anahori::internal::MapColor;
use eframe::egui::scroll_area::ScrollBarVisibility;
use eframe::egui::{Pos2, Rect, RichText, ScrollArea, Sense, Ui, Vec2, vec2};

use crate::jobs::MapData;
use crate::ui::text_format::format_thousands;
use crate::ui::theme::{
    DOT_OUTLINE, GUIDE_COLOR, LOCKED_AREA_COLOR, TOUCHUP_COLOR, get_marker_set_color, to_color32,
};

/// Shows the color legend of `map` on one line. It scrolls horizontally on overflow, so the map view keeps
/// its size.
///
/// Each marker set is listed with its count, because a rule may place fewer markers than requested, or none.
pub fn show_legend(ui: &mut Ui, map: &MapData) {
    let layout = &map.layout;
    let edit_layers = [
        (!layout.post_edits.is_empty(), TOUCHUP_COLOR, "Touch-ups"),
        (!layout.constraints.is_empty(), GUIDE_COLOR, "Guides"),
        (!layout.locked_areas.is_empty(), LOCKED_AREA_COLOR, "Kept"),
    ];
    ui.style_mut().always_scroll_the_only_direction = true;
    ScrollArea::horizontal().scroll_bar_visibility(ScrollBarVisibility::AlwaysHidden).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            for (_, hatch_color, name) in edit_layers.into_iter().filter(|(is_used, ..)| *is_used) {
                let center = show_legend_entry(ui, name);
                for line_center in [-3.5, 0.0, 3.5].map(|x_offset| center + vec2(x_offset, 0.0)) {
                    ui.painter().line_segment(
                        [line_center + vec2(-2.0, 4.0), line_center + vec2(2.0, -4.0)],
                        (2.0, hatch_color),
                    );
                }
            }
            for (index, role) in layout.roles.iter().enumerate() {
                let center = show_legend_entry(ui, &role.name);
                ui.painter().rect_filled(
                    Rect::from_center_size(center, Vec2::splat(9.0)),
                    1,
                    to_color32(MapColor::from_role_index(index)),
                );
            }
            for (index, (marker_set, &marker_count)) in
                layout.markers.iter().zip(&map.marker_counts).enumerate()
            {
                let center = show_legend_entry(
                    ui,
                    &format!("{} ×{}", marker_set.name, format_thousands(marker_count)),
                );
                ui.painter().circle(center, 4.0, get_marker_set_color(index), DOT_OUTLINE);
            }
        });
    });
}

/// Shows a legend entry labeled `name`. Returns the center of the space reserved for its swatch.
fn show_legend_entry(ui: &mut Ui, name: &str) -> Pos2 {
    let (swatch_rect, _) = ui.allocate_exact_size(Vec2::splat(12.0), Sense::hover());
    ui.label(RichText::new(name).small());
    ui.add_space(5.0);
    swatch_rect.center()
}
