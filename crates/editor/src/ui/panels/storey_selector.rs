use eframe::egui::{Align, Button, Rect, Ui, UiBuilder, vec2};

use crate::ui::request::Request;
use crate::ui::theme::create_floating_frame;

const BUTTON_SIZE: f32 = 24.0;

/// Shows one button per storey over the top right corner of a view, highest first. Shows nothing if
/// `storey_count` is below 2.
pub fn show_storey_selector(ui: &mut Ui, storey_count: u8, current_storey: u8) -> Option<Request> {
    if storey_count < 2 {
        return None;
    }
    let size = vec2(BUTTON_SIZE + 6.0, ui.max_rect().height());
    let selector_rect = Rect::from_min_size(ui.max_rect().right_top() + vec2(-size.x - 6.0, 6.0), size);
    let mut ui = ui.new_child(
        UiBuilder::new().max_rect(selector_rect).layout(eframe::egui::Layout::top_down(Align::Center)),
    );
    let mut request = None;
    create_floating_frame(&ui).show(&mut ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for storey in (0..storey_count).rev() {
            let (number, name) = ((storey + 1).to_string(), format!("Storey {}", storey + 1));
            let button = ui.add_sized([BUTTON_SIZE; 2], Button::selectable(storey == current_storey, number));
            if button.accessible_name(&name).on_hover_text(format!("{name} (Page Up, Page Down)")).clicked() {
                request = Some(Request::ShowStorey(storey));
            }
        }
    });
    request
}
