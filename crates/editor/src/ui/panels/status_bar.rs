//! The status bar: statistics of the last build, and the progress of background jobs.

use std::time::Duration;

use anahori::{Measure, Progress};
use eframe::egui::{Align, Label, Layout, ProgressBar, RichText, Spinner, Ui};

use crate::jobs::MapData;
use crate::ui::request::Request;
use crate::ui::text_format::{format_count, format_thousands};

/// Statistics of the last build.
pub struct BuildStats<'a> {
    pub map: &'a MapData,
    pub triangle_count: u64,
    /// Whether `triangle_count` is an estimate, because the model was too large to build.
    pub is_estimate: bool,
    pub build_duration: Duration,
}

/// The background job or status message at the right end of the status bar.
pub enum JobStatus<'a> {
    Exporting(&'a Progress),
    Building(&'a Progress),
    /// A description of the file operation in progress.
    FileOperation(&'a str),
    /// A description of the last completed action.
    Done(&'a str),
}

/// Shows the status bar, which is always one line high.
pub fn show_status_bar(
    ui: &mut Ui,
    stats: Option<BuildStats>,
    job_status: Option<JobStatus>,
) -> Option<Request> {
    ui.add_space(3.0);
    let show_contents = |ui: &mut Ui| {
        let request = job_status.and_then(|job_status| show_job_status(ui, &job_status));
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            stats.map(|stats| show_build_stats(ui, &stats))
        });
        request
    };
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), show_contents).inner).inner
}

/// Shows as many statistics as fit the available width. Their labels match the gallery's filter keywords.
fn show_build_stats(
    ui: &mut Ui,
    &BuildStats { map, triangle_count, is_estimate, build_duration }: &BuildStats,
) {
    let (measures, [column_count, row_count]) = (&map.measures, map.level.metrics.tile_counts);
    let [width, depth] = map.level.metrics.size().map(|length| (length * 10.0).round() / 10.0);
    let entries = [
        (format!("{column_count}×{row_count} tiles"), "The plan, outer wall included"),
        (format!("{width}×{depth} m"), "The size of the model"),
        (format!("{:.0}% floor", 100.0 * measures.floor_fraction), Measure::FloorFraction.help()),
        (format_count(measures.component_count, "piece"), Measure::ComponentCount.help()),
        (format!("route {}", format_thousands(measures.route_length as u64)), Measure::RouteLength.help()),
        (format_count(measures.dead_end_count, "dead end"), Measure::DeadEnds.help()),
        (format_count(measures.branch_count, "branch"), Measure::Branches.help()),
        (format_count(measures.room_count, "room"), Measure::Rooms.help()),
        (format_count(measures.loops, "loop"), Measure::Loops.help()),
        (
            format!(
                "{}{} triangles",
                if is_estimate { "about " } else { "" },
                format_thousands(triangle_count)
            ),
            "The triangles of the shell and of every prop",
        ),
        (format!("{:.1} ms", build_duration.as_secs_f64() * 1e3), "The time of the last build"),
    ];
    ui.spacing_mut().item_spacing.x = 14.0;
    for (text, tooltip) in entries {
        if ui.available_width() < 6.5 * text.chars().count() as f32 {
            break;
        }
        ui.label(RichText::new(text).size(12.0)).on_hover_text(tooltip);
    }
}

fn show_job_status(ui: &mut Ui, job_status: &JobStatus) -> Option<Request> {
    let is_cancelled =
        matches!(job_status, JobStatus::Exporting(_)) && ui.small_button("Cancel Export").clicked();
    match job_status {
        JobStatus::Exporting(progress) | JobStatus::Building(progress) => {
            let (phase, fraction) = progress.get_status();
            ui.add(ProgressBar::new(fraction).text(phase).desired_width(110.0).desired_height(16.0));
        }
        JobStatus::FileOperation(text) | JobStatus::Done(text) => {
            let label = Label::new(RichText::new(*text).size(12.0).weak()).truncate();
            ui.allocate_ui([0.4 * ui.available_width(), 20.0].into(), |ui| ui.add(label));
            if let JobStatus::FileOperation(_) = job_status {
                ui.add(Spinner::new().size(12.0));
            }
        }
    }
    is_cancelled.then_some(Request::CancelExport)
}
