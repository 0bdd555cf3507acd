//! The overlay that lists errors and warnings.

use anahori::Warning;
use eframe::egui::{
    Align, Align2, Area, Color32, Context, Frame, Id, Label, Layout, Rect, RichText, Ui, vec2,
};

use crate::ui::request::Request;
use crate::ui::theme::{ERROR_COLOR, WARNING_COLOR};

/// The maximum number of visible errors, and of visible warnings. Dismissing an error reveals an older one.
const MAX_VISIBLE_MESSAGES: usize = 3;

/// Shows `warnings`, `build_error` and `errors` over the bottom right corner of `views_rect`.
///
/// The messages float above the views, so the layout does not shift when one appears or disappears.
pub fn show_diagnostics(
    context: &Context,
    views_rect: Rect,
    errors: &[String],
    build_error: Option<&str>,
    warnings: &[&Warning],
) -> Vec<Request> {
    let mut requests = Vec::new();
    if errors.is_empty() && build_error.is_none() && warnings.is_empty() {
        return requests;
    }
    let overlay_area = Area::new(Id::unique("problems"))
        .pivot(Align2::RIGHT_BOTTOM)
        .fixed_pos(views_rect.right_bottom() - vec2(8.0, 8.0));
    // Without a dismiss button the overlay ignores the pointer, so a brush stroke reaches the view below.
    overlay_area.interactable(!errors.is_empty()).fade_in(false).show(context, |ui| {
        ui.set_width((views_rect.width() - 60.0).min(440.0));
        for warning in warnings.iter().take(MAX_VISIBLE_MESSAGES) {
            show_message(ui, WARNING_COLOR, &format!("Note: {warning}"), false);
        }
        if warnings.len() > MAX_VISIBLE_MESSAGES {
            show_message(
                ui,
                WARNING_COLOR,
                &format!("And {} more", warnings.len() - MAX_VISIBLE_MESSAGES),
                false,
            );
        }
        if let Some(build_error) = build_error {
            show_message(ui, ERROR_COLOR, &format!("The level cannot be built\n{build_error}"), false);
        }
        for (index, text) in errors.iter().enumerate().skip(errors.len().saturating_sub(MAX_VISIBLE_MESSAGES))
        {
            requests
                .extend(show_message(ui, ERROR_COLOR, text, true).then_some(Request::DismissError(index)));
        }
    });
    requests
}

/// Shows `text` in a colored frame. Returns whether its dismiss button was clicked.
fn show_message(ui: &mut Ui, background_color: Color32, text: &str, can_dismiss: bool) -> bool {
    let frame_response =
        Frame::new().fill(background_color).corner_radius(6).inner_margin(vec2(10.0, 6.0)).show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.add(Label::new(RichText::new(text).color(Color32::WHITE)).wrap());
            let show_dismiss_button = |ui: &mut Ui| ui.small_button("Dismiss").clicked();
            can_dismiss
                && ui
                    .allocate_ui_with_layout(
                        vec2(ui.available_width(), 18.0),
                        Layout::right_to_left(Align::Center),
                        show_dismiss_button,
                    )
                    .inner
        });
    frame_response.inner
}
