//! The painting helpers that the map's annotations share.

use anahori::Direction;
use anahori::internal::MapColor;
use eframe::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Vec2, vec2};

use crate::ui::theme::to_color32;

/// The maximum number of painted symbols of one kind, such as doors or markers. More would be unreadable.
pub(super) const MAX_SYMBOL_COUNT: usize = 2000;

/// Returns the unit vector of `direction` in screen space.
pub(super) fn to_vec2(direction: Direction) -> Vec2 {
    direction.to_offset().map(|component| component as f32).into()
}

/// Paints `text` on an outlined disk of `color`.
pub(super) fn paint_badge(
    painter: &Painter,
    center: Pos2,
    radius: f32,
    color: MapColor,
    text: impl ToString,
) {
    painter.circle(center, radius, to_color32(color), (1.5, Color32::WHITE));
    let font = FontId::proportional((radius * 1.4).round());
    painter.text(center, Align2::CENTER_CENTER, text, font, Color32::WHITE);
}

/// Paints `text` on a translucent background. `compute_rect` receives the text's size and returns its bounds.
pub(super) fn paint_label(
    painter: &Painter,
    text: String,
    font_size: f32,
    compute_rect: impl FnOnce(Vec2) -> Rect,
) {
    let galley = painter.layout_no_wrap(text, FontId::proportional(font_size), Color32::WHITE);
    let rect = compute_rect(galley.size());
    painter.rect_filled(rect.expand2(vec2(4.0, 1.0)), 4, Color32::from_black_alpha(170));
    painter.galley(rect.min, galley, Color32::WHITE);
}
