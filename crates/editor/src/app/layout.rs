//! Lays out the panels and views, and passes each the state that it displays.

use std::time::Duration;

use anahori::level::GridMetrics;
use eframe::egui::{CentralPanel, Frame, Panel, Rect, Ui};

use super::App;
use crate::commands::CommandStates;
use crate::document::ViewLayout;
use crate::ui::{self, BuildStats, JobStatus, MapViewState};

/// The time a build must run before its progress is shown. Showing it sooner would flicker.
const PROGRESS_DELAY: Duration = Duration::from_millis(300);
/// The minimum width, in points, for side-by-side views. In a narrower area, the views are stacked
/// vertically.
const MIN_SIDE_BY_SIDE_WIDTH: f32 = 700.0;

impl App {
    pub(super) fn show_panels(&mut self, ui: &mut Ui) {
        if self.scene_view.character.is_some() {
            CentralPanel::no_frame().show(ui, |ui| self.show_scene_view(ui));
            return;
        }
        let command_states = &self.compute_command_states();
        Panel::top("menus").show(ui, |ui| {
            self.requests.extend(ui::show_menu_bar(ui, command_states, &self.preferences.recent_files))
        });
        Panel::bottom("status").show(ui, |ui| self.show_status_bar(ui));
        Panel::left("inspector").default_size(316.0).size_range(296.0..=520.0).show(ui, |ui| {
            self.requests.extend(self.inspector.show(ui, command_states, &mut self.document.preset))
        });
        if self.preferences.is_gallery_open {
            Panel::right("gallery").default_size(238.0).size_range(238.0..=900.0).show(ui, |ui| {
                ui::show_gallery(ui, &mut self.gallery, &mut self.document.preset.layout.seed)
            });
        }
        if self.player.is_active() {
            Panel::bottom("player").show(ui, |ui| {
                self.requests.extend(ui::show_playback_bar(ui, command_states, &mut self.player))
            });
        }
        let view_rect = ui.available_rect_before_wrap();
        self.show_views(ui, command_states);
        self.show_diagnostics(view_rect);
    }

    fn show_views(&mut self, ui: &mut Ui, command_states: &CommandStates) {
        if self.preferences.view_layout == ViewLayout::Scene {
            return self.show_scene_pane(ui, command_states);
        }
        let compact_frame = Frame::side_top_panel(ui.style()).inner_margin(4);
        Panel::top("tool options").frame(compact_frame).exact_size(34.0).show(ui, |ui| {
            let Some(map_data) = &self.preview_builder.map_data else { return };
            let layout_and_map = (&mut self.document.preset.layout, &**map_data);
            self.requests.extend(ui::show_tool_options(
                ui,
                command_states,
                &mut self.map_view,
                &mut self.preferences.overlay,
                layout_and_map,
            ));
        });
        Panel::left("tools")
            .frame(compact_frame)
            .exact_size(36.0)
            .resizable(false)
            .show(ui, |ui| self.requests.extend(ui::show_tool_palette(ui, command_states)));
        if self.preferences.view_layout == ViewLayout::Map {
            return self.show_map_pane(ui);
        }
        let available_size = ui.available_size();
        // The panel id changes every 200 points of available size, which resets the user's dragged size.
        let (map_panel, available_length, default_fraction) = match available_size.x >= MIN_SIDE_BY_SIDE_WIDTH
        {
            true => (Panel::left(("plan", (available_size.x / 200.0) as u32)), available_size.x, 0.5),
            false => (Panel::top(("plan above", (available_size.y / 200.0) as u32)), available_size.y, 0.68),
        };
        let map_panel = map_panel
            .frame(Frame::NONE)
            .resizable(true)
            .default_size(available_length * default_fraction)
            .size_range(available_length * 0.25..=available_length * 0.8);
        map_panel.show(ui, |ui| self.show_map_pane(ui));
        self.show_scene_pane(ui, command_states);
    }

    fn show_map_pane(&mut self, ui: &mut Ui) {
        if self.preferences.display_options.legend {
            let frame = Frame::side_top_panel(ui.style()).inner_margin([6, 1]);
            Panel::bottom("legend").frame(frame).exact_size(22.0).show(ui, |ui| {
                self.preview_builder.map_data.as_deref().map(|map_data| ui::show_legend(ui, map_data))
            });
        }
        CentralPanel::no_frame().show(ui, |ui| {
            let Some(map_data) = &self.preview_builder.map_data else { return };
            let view_state = MapViewState {
                map: map_data,
                is_up_to_date: map_data.is_generated_from(&self.document.preset),
                playback_frame: self.player.get_intermediate_frame(),
                storey: self.map_view.storey.min(map_data.level.storeys.len() as u8 - 1),
                overlay: self.preferences.overlay,
                display_options: self.preferences.display_options,
            };
            self.requests.extend(self.map_view.show(ui, &view_state, &mut self.document.preset.layout));
            self.dim_view_if_stale(ui);
            self.show_storey_selector(ui);
        });
    }

    /// Dims the view if the last build failed, because it then still shows the last valid level.
    fn dim_view_if_stale(&self, ui: &Ui) {
        if self.preview_builder.error.is_some() {
            ui.painter().rect_filled(ui.max_rect(), 0, ui.visuals().extreme_bg_color.gamma_multiply(0.6));
        }
    }

    fn show_scene_view(&mut self, ui: &mut Ui) {
        self.scene_view.show(
            ui,
            &self.preview_builder,
            self.preferences.display_options,
            self.map_view.storey,
        );
    }

    fn show_scene_pane(&mut self, ui: &mut Ui, command_states: &CommandStates) {
        CentralPanel::no_frame().show(ui, |ui| {
            self.show_scene_view(ui);
            self.dim_view_if_stale(ui);
            self.requests.extend(ui::show_scene_toolbar(ui, command_states));
            if self.preferences.view_layout == ViewLayout::Scene {
                self.show_storey_selector(ui);
            }
        });
    }

    fn show_storey_selector(&mut self, ui: &mut Ui) {
        self.requests.extend(ui::show_storey_selector(
            ui,
            self.document.preset.layout.storey_indices().end,
            self.map_view.storey,
        ));
    }

    fn show_status_bar(&mut self, ui: &mut Ui) {
        let builder = &self.preview_builder;
        let triangle_count = builder
            .oversized_triangle_count
            .unwrap_or(builder.scene.as_ref().map_or(0, |scene| scene.triangle_count as u64));
        let statistics = builder.map_data.as_deref().map(|map_data| BuildStats {
            map: map_data,
            triangle_count,
            is_estimate: builder.oversized_triangle_count.is_some(),
            build_duration: builder.build_duration,
        });
        if builder.progress().or(self.exporter.get_active_progress()).is_some() {
            ui.ctx().request_repaint_after(Duration::from_millis(100));
        }
        let is_slow = builder.outdated_since.is_some_and(|start_time| start_time.elapsed() > PROGRESS_DELAY);
        let job_statuses = [
            self.exporter.get_active_progress().map(JobStatus::Exporting),
            self.file_jobs.get_running_status().map(JobStatus::FileOperation),
            builder.progress().filter(|_| is_slow).map(JobStatus::Building),
            self.notifications.last_success.as_deref().map(JobStatus::Done),
        ];
        self.requests.extend(ui::show_status_bar(ui, statistics, job_statuses.into_iter().flatten().next()));
    }

    /// Shows the errors and warnings in an overlay on `view_rect`.
    fn show_diagnostics(&mut self, view_rect: Rect) {
        let (builder, build_error) = (&self.preview_builder, self.preview_builder.error.as_deref());
        let level_warnings = builder.map_data.iter().flat_map(|map_data| &map_data.level.warnings);
        let prop_warnings = builder.scene.iter().flat_map(|scene| &scene.model.warnings);
        // Reverse `level_warnings` to list post-edit warnings first, because they matter most while painting.
        let mut warnings: Vec<_> =
            level_warnings.rev().chain(prop_warnings).filter(|_| build_error.is_none()).collect();
        // A level that is too large to preview has no model, so only its export reports prop warnings.
        for warning in self.exporter.get_warnings(&self.document.preset) {
            if !warnings.contains(&warning) {
                warnings.push(warning);
            }
        }
        self.requests.extend(ui::show_diagnostics(
            &self.context,
            view_rect,
            &self.notifications.errors,
            build_error,
            &warnings,
        ));
    }

    pub(super) fn show_dialogs(&mut self) {
        let dialog_context = ui::DialogContext {
            level_name: &self.document.get_display_name(),
            level_size: GridMetrics::from_settings(&self.document.preset.layout.grid).size(),
            print_size: &mut self.exporter.print_size,
            thumbnail_renderer: self.scene_view.thumbnail_renderer.as_mut(),
        };
        self.requests.extend(self.dialogs.show(dialog_context));
    }
}
