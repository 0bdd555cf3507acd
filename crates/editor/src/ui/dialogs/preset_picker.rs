use std::path::PathBuf;
use std::sync::Arc;

use anahori::{BuiltIn, Format};
use eframe::egui::{ScrollArea, Ui, Vec2, vec2};

use super::confirmation::DialogResponse;
use crate::document::Notification;
use crate::jobs::{PresetPreview, PresetPreviewJob, Thumbnail, Waker};
use crate::render::RenderData;
use crate::ui::request::Request;
use crate::ui::scene_view::{SceneThumbnail, ThumbnailRenderer};
use crate::ui::widgets::{get_or_upload_texture, show_thumbnail_button};

const CARD_SIZE: Vec2 = vec2(200.0, 170.0);

/// A dialog that lists the built-in and recent presets. Their thumbnails are generated in the background.
pub struct PresetPicker {
    entries: Vec<PresetEntry>,
    previews: PresetPreviewJob<RenderData>,
    /// Built scenes that await rendering, each with its entry index. One is rendered per frame.
    render_queue: Vec<(usize, Arc<RenderData>)>,
}

struct PresetEntry {
    /// The name of a built-in preset, or the path of a preset file.
    source: PathBuf,
    description: String,
    /// The 2D map image, shown if there is no `scene_thumbnail`.
    map_thumbnail: Option<Arc<Thumbnail>>,
    scene_thumbnail: Option<SceneThumbnail>,
}

impl PresetPicker {
    pub fn new(waker: &Waker, recent_paths: &[PathBuf]) -> Self {
        let built_in_sources =
            BuiltIn::ALL.iter().map(|preset| (preset.name.into(), preset.description().to_owned()));
        let user_preset_paths = recent_paths
            .iter()
            .filter(|path| matches!(Format::from_path(path), Ok(Format::Toml)) && path.is_file());
        let sources =
            built_in_sources.chain(user_preset_paths.map(|path| (path.clone(), path.display().to_string())));
        let entries: Vec<_> = sources
            .map(|(source, description)| PresetEntry {
                source,
                description,
                map_thumbnail: None,
                scene_thumbnail: None,
            })
            .collect();
        let previews =
            PresetPreviewJob::new(waker, entries.iter().map(|entry| entry.source.clone()).collect());
        Self { entries, previews, render_queue: Vec::new() }
    }

    pub(super) fn is_busy(&self) -> bool {
        self.previews.is_busy() || !self.render_queue.is_empty()
    }

    pub(super) fn get_source(&self, index: usize) -> PathBuf {
        self.entries[index].source.clone()
    }

    /// Polls for built previews and renders at most one. `thumbnail_renderer` is `None` if there is no
    /// graphics adapter.
    pub(super) fn update(&mut self, thumbnail_renderer: Option<&mut ThumbnailRenderer>) -> Vec<Request> {
        let mut requests = Vec::new();
        for result in self.previews.poll() {
            match result {
                Ok(PresetPreview { index, thumbnail: map_thumbnail, render_data }) => {
                    self.entries[index].map_thumbnail = Some(map_thumbnail);
                    self.render_queue.extend(
                        render_data
                            .filter(|_| thumbnail_renderer.is_some())
                            .map(|render_data| (index, render_data)),
                    );
                }
                Err(panic_error) => requests.push(Request::Notify(Notification::from_error(format_args!(
                    "A preset has no picture: {panic_error}"
                )))),
            }
        }
        if let Some(thumbnail_renderer) = thumbnail_renderer.filter(|_| !self.render_queue.is_empty()) {
            let (index, render_data) = self.render_queue.remove(0);
            self.entries[index].scene_thumbnail = thumbnail_renderer.render_thumbnail(&render_data);
        }
        requests
    }

    pub(super) fn show(&self, ui: &mut Ui) -> DialogResponse {
        if !self.render_queue.is_empty() {
            ui.ctx().request_repaint();
        }
        let window_size = ui.ctx().content_rect().size();
        let column_width = CARD_SIZE.x + ui.spacing().item_spacing.x;
        ui.set_width(((window_size.x - 100.0) / column_width).floor().clamp(1.0, 6.0) * column_width + 8.0);
        let (mut response, height) = (DialogResponse::Pending, (window_size.y - 120.0).min(760.0));
        ScrollArea::vertical().min_scrolled_height(height).max_height(height).show(ui, |ui| {
            let sections = [
                ("Built-in presets", 0..BuiltIn::ALL.len()),
                ("Your presets", BuiltIn::ALL.len()..self.entries.len()),
            ];
            for (heading, range) in sections.into_iter().filter(|(_, range)| !range.is_empty()) {
                ui.heading(heading);
                ui.horizontal_wrapped(|ui| {
                    for index in range {
                        if self.show_card(ui, index) {
                            response = DialogResponse::Selected(index);
                        }
                    }
                });
            }
        });
        response
    }

    /// Shows the card of the entry at `index`. Returns whether it was clicked.
    fn show_card(&self, ui: &mut Ui, index: usize) -> bool {
        let PresetEntry { source, description, map_thumbnail, scene_thumbnail } = &self.entries[index];
        let is_queued = self.render_queue.iter().any(|(queued_index, _)| *queued_index == index);
        let get_map_texture = || {
            map_thumbnail
                .as_ref()
                .filter(|_| !is_queued)
                .map(|map_thumbnail| get_or_upload_texture(ui.ctx(), map_thumbnail))
        };
        let texture = scene_thumbnail.as_ref().map(SceneThumbnail::to_sized_texture).or_else(get_map_texture);
        let name = source.file_stem().unwrap_or_default().to_string_lossy();
        show_thumbnail_button(ui, CARD_SIZE, texture, [&name, ""], false)
            .on_hover_text(description.as_str())
            .clicked()
    }
}
