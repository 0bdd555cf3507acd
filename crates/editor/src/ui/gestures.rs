//! Pointer input shared by the map view and the 3D view.

use eframe::egui::accesskit::Role;
use eframe::egui::{Event, MouseWheelSource, MouseWheelUnit, Response, Sense, Ui, Vec2, WidgetInfo};

/// Allocates all of `ui` as a canvas that senses clicks and drags. `label` is its accessibility label.
pub fn allocate_view(ui: &mut Ui, label: &str) -> Response {
    let response = ui.allocate_rect(ui.max_rect(), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, label));
    response
}

/// The mouse wheel and trackpad input over a view during one frame.
pub struct Gestures {
    /// The zoom factor from the wheel or a pinch. Values above 1 zoom in.
    pub zoom_factor: f32,
    /// The two-finger scroll offset, in points.
    pub pan_delta: Vec2,
}

impl Gestures {
    /// Accumulates this frame's wheel and zoom events. They are ignored unless `view` is hovered.
    pub fn from_response(view: &Response) -> Self {
        let mut gestures = Self { zoom_factor: 1.0, pan_delta: Vec2::ZERO };
        view.ctx.input(|input| {
            for event in input.events.iter().filter(|_| view.hovered()) {
                match *event {
                    Event::Zoom(factor) => gestures.zoom_factor *= factor,
                    Event::MouseWheel { unit: MouseWheelUnit::Point, delta, modifiers, source, .. }
                        if modifiers.command || modifiers.ctrl || source == MouseWheelSource::Wheel =>
                    {
                        gestures.zoom_factor *= (delta.y / 200.0).exp()
                    }
                    Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => {
                        gestures.pan_delta += delta
                    }
                    Event::MouseWheel { delta, .. } => gestures.zoom_factor *= 1.2_f32.powf(delta.y),
                    _ => {}
                }
            }
        });
        gestures
    }
}
