//! Rebuilds the previewed level and model in the background when the preset changes.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anahori::level::{ConnectedComponents, DistanceField};
use anahori::{Error, Preset, Progress};

use super::map_data::MapData;
use super::scene_data::{Scene, SceneOutcome};
use super::worker::{Waker, Worker};
use crate::document::Overlay;

/// Data that a renderer derives from a scene before drawing it. It is computed on the worker thread.
pub trait FromScene: Send + Sync + 'static {
    /// Builds the data for `scene`, reusing unchanged parts of `previous`.
    fn from_scene(scene: Arc<Scene>, previous: Option<&Self>, wireframe: bool) -> Self;
}

/// The display options that affect what a build computes.
#[derive(Clone, Copy, PartialEq)]
pub struct PreviewOptions {
    pub overlay: Overlay,
    pub wireframe: bool,
}

#[derive(Clone)]
struct BuildRequest {
    preset: Preset,
    options: PreviewOptions,
    /// Whether a drag is in progress. More changes will follow, so a coarse model is sufficient.
    is_dragging: bool,
}

/// The results of the previous build, whose unchanged parts the next build reuses.
struct PreviousBuild<P> {
    map_data: Option<Arc<MapData>>,
    scene: Option<Arc<Scene>>,
    render_data: Option<Arc<P>>,
}

/// A message from the build task to the UI thread. Each `Duration` is the total build time.
enum BuildEvent<P> {
    MapReady(Arc<MapData>),
    SceneReady(Arc<Scene>, Arc<P>, Duration),
    /// The model exceeds the preview limit, with this estimated triangle count.
    TooLarge(u64, Duration),
    Failed(String),
}

/// Keeps the map data and the model up to date with the preset. The last valid results remain available
/// during a build and after an error.
pub struct PreviewBuilder<P> {
    pub map_data: Option<Arc<MapData>>,
    pub scene: Option<Arc<Scene>>,
    pub render_data: Option<Arc<P>>,
    /// The estimated triangle count if the model is too large to preview, and `None` otherwise.
    pub oversized_triangle_count: Option<u64>,
    /// The error message of the last build, or `None` if it succeeded.
    pub error: Option<String>,
    /// The duration of the last completed build.
    pub build_duration: Duration,
    /// The time at which the results became outdated. `None` while no build is running.
    pub outdated_since: Option<Instant>,
    last_request: Option<BuildRequest>,
    worker: Worker<BuildEvent<P>>,
}

impl<P: FromScene> PreviewBuilder<P> {
    pub fn new(waker: &Waker) -> Self {
        Self {
            map_data: None,
            scene: None,
            render_data: None,
            oversized_triangle_count: None,
            error: None,
            build_duration: Duration::ZERO,
            outdated_since: None,
            last_request: None,
            worker: Worker::new(waker),
        }
    }

    pub fn progress(&self) -> Option<&Progress> {
        self.worker.progress()
    }

    /// Returns whether a newer build is waiting for the running one to stop.
    pub fn is_superseded(&self) -> bool {
        self.worker.is_superseded()
    }

    /// Collects finished results, and starts a build if `preset` or `options` changed. A model built at
    /// reduced detail during a drag is rebuilt at full detail once `is_dragging` is false.
    pub fn update(&mut self, preset: &Preset, options: PreviewOptions, is_dragging: bool) {
        for event in self.worker.poll_or_else(|panic| BuildEvent::Failed(panic.to_string())) {
            let old_results = (self.map_data.clone(), self.scene.clone(), self.render_data.clone());
            self.error = None;
            match event {
                BuildEvent::MapReady(map_data) => self.map_data = Some(map_data),
                BuildEvent::SceneReady(scene, render_data, duration) => {
                    self.render_data = Some(render_data);
                    (self.scene, self.oversized_triangle_count, self.build_duration, self.outdated_since) =
                        (Some(scene), None, duration, None)
                }
                BuildEvent::TooLarge(triangle_count, duration) => {
                    (self.scene, self.render_data, self.oversized_triangle_count, self.build_duration) =
                        (None, None, Some(triangle_count), duration)
                }
                BuildEvent::Failed(error_message) => self.error = Some(error_message),
            }
            // Drop the old results off the UI thread, because freeing a large level takes longer than a
            // frame.
            rayon::spawn(move || drop(old_results));
        }
        let needs_full_detail = !is_dragging
            && self.progress().is_none()
            && self.scene.as_ref().is_some_and(|scene| scene.is_coarse);
        let is_up_to_date = |last_request: &BuildRequest| {
            (&last_request.preset, last_request.options) == (preset, options)
                && !(last_request.is_dragging && needs_full_detail)
        };
        if !self.last_request.as_ref().is_some_and(is_up_to_date) {
            let request = BuildRequest { preset: preset.clone(), options, is_dragging };
            let previous = PreviousBuild {
                map_data: self.map_data.clone(),
                scene: self.scene.clone(),
                render_data: self.render_data.clone(),
            };
            self.last_request = Some(request.clone());
            self.worker.submit(move |progress, send| {
                match build_preview(&request, previous, progress, send) {
                    Ok(()) | Err(Error::Cancelled) => {}
                    Err(error) => send(BuildEvent::Failed(error.to_string())),
                }
            });
        }
        self.outdated_since = self.progress().map(|_| self.outdated_since.unwrap_or_else(Instant::now));
    }
}

/// Generates the level and then the model for `request`, and passes each to `send` as soon as it is ready.
fn build_preview<P: FromScene>(
    request: &BuildRequest,
    previous: PreviousBuild<P>,
    progress: &Progress,
    send: &mut dyn FnMut(BuildEvent<P>),
) -> Result<(), Error> {
    let (preset, start_time) = (&request.preset, Instant::now());
    let map_data = match &previous.map_data {
        Some(previous_map) if previous_map.is_generated_from(preset) => previous_map.clone(),
        previous_map => Arc::new(MapData::new(preset, previous_map.as_deref(), progress)?),
    };
    let level = &map_data.level;
    match request.options.overlay {
        Overlay::Distance if map_data.distances.get().is_none() => {
            _ = map_data.distances.set(DistanceField::compute_per_storey(level, level.start, progress)?)
        }
        Overlay::Components if map_data.components.get().is_none() => {
            let components =
                level.storeys.iter().map(|storey| ConnectedComponents::from_grid(&storey.grid, progress));
            _ = map_data.components.set(components.collect::<Result<_, _>>()?)
        }
        _ => {}
    }
    send(BuildEvent::MapReady(map_data.clone()));

    match Scene::build(preset, map_data, previous.scene.as_deref(), request.is_dragging, progress)? {
        SceneOutcome::Built(scene) => {
            let render_data = Arc::new(P::from_scene(
                scene.clone(),
                previous.render_data.as_deref(),
                request.options.wireframe,
            ));
            send(BuildEvent::SceneReady(scene, render_data, start_time.elapsed()));
        }
        SceneOutcome::TooLarge(triangle_count) => {
            send(BuildEvent::TooLarge(triangle_count, start_time.elapsed()))
        }
    }
    Ok(())
}
