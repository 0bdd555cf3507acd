//! Plays back level generation. Nothing is recorded: the generator runs on its own thread and blocks at the
//! displayed tick, and seeking backward restarts it. Memory use is therefore that of a single grid.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use anahori::config::MeshLimits;
use anahori::internal::{MapColor, Snapshot, Timeline};
use anahori::level::GridMetrics;
use anahori::{Cancelled, Layout, Preset, Progress, TilePos};

use super::worker::{Waker, Worker};
use crate::document::{Notification, Notifications};

/// The duration of a full playback at speed 1, in seconds.
const PLAYBACK_SECONDS: f64 = 10.0;
/// The pause on the finished level before looping playback restarts, as a fraction of the playback duration.
const LOOP_HOLD_FRACTION: f64 = 0.1;

/// A snapshot of the grid at one tick of generation.
pub struct PlaybackFrame {
    pub tick: u64,
    pub storey: u8,
    pub metrics: GridMetrics,
    /// The color of each tile, in row-major order.
    pub tile_colors: Vec<MapColor>,
    /// The tiles that are being carved, up to 1,000 of them.
    pub active_tiles: Vec<TilePos>,
}

enum PlaybackEvent {
    Timeline(Timeline),
    Frame(PlaybackFrame),
    Failed,
}

/// The playback position and controls, and the latest frame.
pub struct Player {
    /// The playback position, from 0 (start) to 1 (end). It exceeds 1 during the pause before a loop
    /// restarts.
    pub position: f64,
    /// The playback speed multiplier.
    pub speed: f64,
    pub is_looping: bool,
    pub timeline: Option<Timeline>,
    pub frame: Option<Arc<PlaybackFrame>>,
    is_active: bool,
    is_playing: bool,
    /// The `now` value of the last update, in seconds.
    last_update_time: f64,
    session: Option<PlaybackSession>,
    waker: Waker,
}

/// The generator thread for one layout, and the state of its frame requests.
struct PlaybackSession {
    layout: Layout,
    limits: MeshLimits,
    worker: Worker<PlaybackEvent>,
    tick_sender: Sender<u64>,
    requested_tick: Option<u64>,
    has_response: bool,
}

impl Player {
    pub fn new(waker: &Waker) -> Self {
        Self {
            position: 0.0,
            speed: 1.0,
            is_looping: false,
            timeline: None,
            frame: None,
            is_active: false,
            is_playing: false,
            last_update_time: 0.0,
            session: None,
            waker: waker.clone(),
        }
    }

    pub fn is_active(&self) -> bool {
        self.is_active
    }

    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    /// Returns whether playback is looping, which changes the preset's seed after each pass.
    pub fn is_rerolling(&self) -> bool {
        self.is_playing && self.is_looping
    }

    /// Returns whether a requested frame has yet to arrive.
    pub fn is_awaiting_frame(&self) -> bool {
        self.session.as_ref().is_some_and(|session| !session.has_response)
    }

    /// Returns the frame to draw instead of the finished level. Returns `None` if no frame has been received,
    /// or if the frame is at the last tick.
    pub fn get_intermediate_frame(&self) -> Option<&Arc<PlaybackFrame>> {
        self.frame.as_ref().filter(|frame| {
            self.timeline.as_ref().is_none_or(|timeline| frame.tick != timeline.get_last_tick())
        })
    }

    /// Plays or pauses. Playback restarts if it was inactive or had reached the end.
    pub fn toggle_playback(&mut self) {
        if !self.is_playing && (!self.is_active || self.position >= 1.0) {
            self.position = 0.0;
        }
        (self.is_active, self.is_playing) = (true, !self.is_playing);
    }

    /// Pauses at `position`, clamped to the range 0 to 1.
    pub fn seek(&mut self, position: f64) {
        (self.is_active, self.is_playing, self.position) = (true, false, position.clamp(0.0, 1.0));
    }

    /// Pauses `tick_offset` ticks after the current tick, or before it if `tick_offset` is negative.
    pub fn step_by(&mut self, tick_offset: i64) {
        let position = self.timeline.as_ref().map_or(0.0, |timeline| {
            timeline.tick_to_time(timeline.time_to_tick(self.position).saturating_add_signed(tick_offset))
        });
        self.seek(position);
    }

    pub fn stop(&mut self) {
        (self.is_active, self.is_playing, self.session, self.timeline, self.frame) =
            (false, false, None, None, None);
    }

    /// Advances playback to `now`, in seconds, and requests the matching frame. When looping, it increments
    /// the seed of `preset` after each pass.
    pub fn update(&mut self, preset: &mut Preset, now: f64, notifications: &mut Notifications) {
        let elapsed_seconds = (now - std::mem::replace(&mut self.last_update_time, now)).min(0.25);
        if !self.is_active {
            return;
        }
        if self.is_playing && self.timeline.is_some() {
            self.position += elapsed_seconds * self.speed / PLAYBACK_SECONDS;
            if self.is_looping && self.position >= 1.0 + LOOP_HOLD_FRACTION {
                (preset.layout.seed, self.position) = (preset.layout.seed.wrapping_add(1), 0.0);
            }
            self.is_playing = self.is_looping || self.position < 1.0;
            self.waker.wake();
        }
        let (layout, limits) = &preset.resolve_layout();
        if self.session.as_ref().is_none_or(|session| session.layout != *layout || session.limits != *limits)
        {
            (self.session, self.timeline) = (Some(PlaybackSession::new(&self.waker, layout, *limits)), None);
        }
        let Some(session) = &mut self.session else { return };
        for event in session.worker.poll() {
            match event {
                Ok(PlaybackEvent::Timeline(timeline)) => self.timeline = Some(timeline),
                Ok(PlaybackEvent::Frame(frame)) => {
                    (self.frame, session.has_response) = (Some(Arc::new(frame)), true)
                }
                // The preview builder already reports why generation failed.
                Ok(PlaybackEvent::Failed) => return self.stop(),
                Err(panic) => {
                    notifications
                        .push(Notification::from_error(format_args!("The digging cannot be shown: {panic}")));
                    return self.stop();
                }
            }
        }
        // Keep at most one request outstanding, so that frames never queue up.
        let tick = self.timeline.as_ref().map(|timeline| timeline.time_to_tick(self.position));
        if let Some(tick) = tick.filter(|&tick| {
            session.requested_tick.is_none_or(|requested_tick| requested_tick != tick && session.has_response)
        }) {
            (session.requested_tick, session.has_response) =
                (Some(tick), session.tick_sender.send(tick).is_err());
        }
    }
}

impl PlaybackSession {
    fn new(waker: &Waker, layout: &Layout, limits: MeshLimits) -> Self {
        let ((tick_sender, tick_receiver), mut worker, worker_layout) =
            (mpsc::channel(), Worker::new(waker), layout.clone());
        worker.submit(move |progress, send| match Timeline::from_layout(&worker_layout, &limits, progress) {
            Ok(timeline) => {
                send(PlaybackEvent::Timeline(timeline));
                serve_frame_requests(&worker_layout, &limits, &tick_receiver, progress, send);
            }
            Err(_) => send(PlaybackEvent::Failed),
        });
        Self {
            layout: layout.clone(),
            limits,
            worker,
            tick_sender,
            requested_tick: None,
            has_response: false,
        }
    }
}

/// Sends a frame for each tick received from `tick_receiver`, until the channel closes or the task is
/// cancelled. A request for an earlier tick restarts generation.
fn serve_frame_requests(
    layout: &Layout,
    limits: &MeshLimits,
    tick_receiver: &Receiver<u64>,
    progress: &Progress,
    send: &mut dyn FnMut(PlaybackEvent),
) {
    let mut requested_tick = tick_receiver.recv().ok();
    while requested_tick.is_some() && progress.check_cancelled().is_ok() {
        let _ = layout.run_playback(limits, progress, &mut |snapshot| {
            while requested_tick == Some(snapshot.tick) {
                send(PlaybackEvent::Frame(capture_frame(layout, snapshot)));
                requested_tick = tick_receiver.recv().ok();
            }
            if requested_tick > Some(snapshot.tick) { Ok(()) } else { Err(Cancelled) }
        });
    }
}

fn capture_frame(layout: &Layout, snapshot: Snapshot) -> PlaybackFrame {
    let grid = snapshot.to_grid();
    let mut tile_colors = Vec::with_capacity(grid.column_count() * grid.row_count());
    (0..grid.row_count()).for_each(|y| tile_colors.extend(grid.iter_row(y).map(MapColor::from)));
    snapshot.trail().for_each(|TilePos { x, y }| tile_colors[y * grid.column_count() + x] = MapColor::Trail);
    PlaybackFrame {
        tick: snapshot.tick,
        storey: snapshot.storey,
        metrics: GridMetrics::from_settings(&layout.grid),
        tile_colors,
        active_tiles: snapshot.heads().take(1000).collect(),
    }
}
