//! Builds the previews that the preset picker shows.

use std::path::PathBuf;
use std::sync::Arc;

use anahori::{Error, Preset, Progress};

use super::map_data::MapData;
use super::preview_builder::FromScene;
use super::scene_data::{Scene, SceneOutcome};
use super::thumbnail::Thumbnail;
use super::worker::{TaskPanic, Waker, Worker};

/// The thumbnail and render data of one preset.
pub struct PresetPreview<P> {
    /// The preset's index in the `sources` passed to [`PresetPreviewJob::new`].
    pub index: usize,
    pub thumbnail: Arc<Thumbnail>,
    /// The render data of the model, or `None` if the model is too large or failed to build.
    pub render_data: Option<Arc<P>>,
}

/// Builds a preview of each preset in sequence. Presets that fail to open or generate are skipped.
pub struct PresetPreviewJob<P>(Worker<PresetPreview<P>>);

impl<P: FromScene> PresetPreviewJob<P> {
    pub fn new(waker: &Waker, sources: Vec<PathBuf>) -> Self {
        let mut worker = Worker::new(waker);
        worker.submit(move |progress, send| {
            let mut previous_render_data = None;
            for (index, source) in
                sources.into_iter().enumerate().take_while(|_| progress.check_cancelled().is_ok())
            {
                if let Ok(preview) =
                    build_preset_preview(index, source, previous_render_data.as_deref(), progress)
                {
                    previous_render_data = preview.render_data.clone();
                    send(preview);
                }
            }
        });
        Self(worker)
    }

    pub fn is_busy(&self) -> bool {
        self.0.progress().is_some()
    }

    /// Returns the previews completed since the last call.
    pub fn poll(&mut self) -> Vec<Result<PresetPreview<P>, TaskPanic>> {
        self.0.poll()
    }
}

fn build_preset_preview<P: FromScene>(
    index: usize,
    source: PathBuf,
    previous_render_data: Option<&P>,
    progress: &Progress,
) -> Result<PresetPreview<P>, Error> {
    let preset = Preset::open(source)?;
    let map_data = Arc::new(MapData::new(&preset, None, progress)?);
    let thumbnail = Thumbnail::from_level(&map_data.level);
    let render_data = match Scene::build(&preset, map_data, None, false, progress) {
        Ok(SceneOutcome::Built(scene)) => Some(Arc::new(P::from_scene(scene, previous_render_data, false))),
        Ok(SceneOutcome::TooLarge(_)) | Err(_) => None,
    };
    Ok(PresetPreview { index, thumbnail, render_data })
}
