//! The playback controls and the timeline slider.

use eframe::egui::{Align, Align2, DragValue, FontId, Layout, Slider, Ui, lerp, pos2};

use crate::commands::{Command, CommandStates};
use crate::jobs::Player;
use crate::ui::request::Request;
use crate::ui::widgets::{CommandButtons, Icon};

pub fn show_playback_bar(ui: &mut Ui, states: &CommandStates, player: &mut Player) -> Vec<Request> {
    let mut controls = CommandButtons::new(states);
    ui.add_space(16.0);
    ui.horizontal(|ui| {
        controls.show_icon_toggle(ui, Command::StepBackward, Icon::Back, "");
        controls.show_icon_toggle(
            ui,
            Command::TogglePlayback,
            if player.is_playing() { Icon::Pause } else { Icon::Play },
            "",
        );
        controls.show_icon_toggle(ui, Command::StepForward, Icon::Forward, "");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            controls.show_icon_toggle(ui, Command::StopPlayback, Icon::Cross, "");
            controls.show_toggles(ui, &[Command::ToggleLooping]);
            let speed_field =
                DragValue::new(&mut player.speed).range(0.01..=20.0).speed(0.02).max_decimals(2).suffix("×");
            ui.add(speed_field).accessible_name("Speed").on_hover_text("Playing speed");
            show_timeline_slider(ui, player);
        });
    });
    ui.add_space(3.0);
    controls.requests
}

/// Shows the seek slider of `player`, with a labeled tick at the start of each stage.
fn show_timeline_slider(ui: &mut Ui, player: &mut Player) {
    ui.spacing_mut().slider_width = ui.available_width() - 8.0;
    let mut time = player.position.min(1.0);
    let slider = ui
        .add(Slider::new(&mut time, 0.0..=1.0).show_value(false).smart_aim(false))
        .accessible_name("Playback position");
    if slider.changed() {
        player.seek(time);
    }
    let (track_rect, label_color) = (slider.rect.shrink2([8.0, 0.0].into()), ui.visuals().weak_text_color());
    for (stage, time_range) in player.timeline.iter().flat_map(anahori::internal::Timeline::iter_stages) {
        let [start_x, end_x] =
            [time_range.start, time_range.end].map(|time| lerp(track_rect.x_range(), time as f32));
        let painter = ui.painter().with_clip_rect(eframe::egui::Rect::from_x_y_ranges(
            start_x - 1.0..=end_x.max(start_x + 40.0 * time_range.end.floor() as f32),
            ui.clip_rect().y_range(),
        ));
        painter.vline(start_x, track_rect.top() - 12.0..=track_rect.center().y - 4.0, (1.0, label_color));
        painter.text(
            pos2(start_x + 4.0, track_rect.top() + 1.0),
            Align2::LEFT_BOTTOM,
            &stage.name,
            FontId::proportional(11.0),
            label_color,
        );
    }
}
