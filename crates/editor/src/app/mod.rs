//! The application state and its per-frame update.
//!
//! This top layer owns the document, the jobs and the views, and is the only one that executes commands and
//! requests. No other layer imports it.

mod dispatch;
mod file_handling;
mod layout;

use std::path::PathBuf;

use anahori::Preset;
use eframe::egui::{Context, Ui, ViewportCommand};

use crate::commands::Command;
use crate::document::{Document, Notifications, PendingAction, Preferences};
use crate::jobs::{
    Autosave, Exporter, FileJobs, Gallery, Player, PreviewBuilder, PreviewOptions, RecoverySession, Waker,
};
use crate::render::RenderData;
use crate::ui::{self, Dialog, DialogManager, Inspector, MapView, Request, SceneView};

/// The built-in preset shown on the first launch, and whenever the launch file cannot be opened.
const DEFAULT_PRESET_NAME: &str = "crypt";

/// Start-up options for [`App::new`].
pub struct LaunchOptions {
    /// The built-in preset name or file path to open. `None` reopens the last source.
    pub source: Option<PathBuf>,
    /// The root directory of autosave sessions. `None` disables autosave.
    pub recovery_directory: Option<PathBuf>,
}

/// The editor application, which owns the document, the background jobs and the views.
pub struct App {
    pub document: Document,
    pub preferences: Preferences,

    pub preview_builder: PreviewBuilder<RenderData>,
    pub exporter: Exporter,
    pub player: Player,
    pub gallery: Gallery,
    pub autosave: Autosave,
    file_jobs: FileJobs,
    /// The autosave session of an earlier process. `None` if there is none, or once it is restored or
    /// deleted.
    orphaned_session: Option<RecoverySession>,
    waker: Waker,

    pub inspector: Inspector,
    pub map_view: MapView,
    pub scene_view: SceneView,
    pub dialogs: DialogManager,
    pub notifications: Notifications,
    context: Context,
    /// The requests queued during the current frame. They are executed at its end.
    requests: Vec<Request>,
    /// The requests that are blocked until the running file operation ends.
    deferred_requests: Vec<Request>,
    /// Whether closing is confirmed, so that the next close event is not intercepted.
    is_close_confirmed: bool,
    /// The window title last sent to the viewport.
    window_title: String,
}

impl App {
    pub fn new(creation_context: &eframe::CreationContext<'_>, options: LaunchOptions) -> Self {
        let (context, repaint_context) =
            (creation_context.egui_ctx.clone(), creation_context.egui_ctx.clone());
        ui::apply_theme(&context);
        let waker = Waker::new(move |delay| repaint_context.request_repaint_after(delay));
        let autosave = Autosave::new(&waker, options.recovery_directory);
        let orphaned_session = autosave.find_orphaned_session();
        let mut app = Self {
            document: Document::new(
                Preset::open(DEFAULT_PRESET_NAME).expect("the default built-in preset should be valid"),
                DEFAULT_PRESET_NAME.into(),
            ),
            preferences: creation_context
                .storage
                .and_then(|storage| eframe::get_value(storage, eframe::APP_KEY))
                .unwrap_or_default(),
            preview_builder: PreviewBuilder::new(&waker),
            exporter: Exporter::new(&waker),
            player: Player::new(&waker),
            gallery: Gallery::new(&waker),
            file_jobs: FileJobs::new(&waker),
            inspector: Inspector::default(),
            map_view: MapView::default(),
            scene_view: SceneView::new(creation_context.wgpu_render_state.clone()),
            dialogs: DialogManager::new(
                creation_context,
                orphaned_session.as_ref().map(|session| Dialog::RecoverAutosave(session.source.clone())),
            ),
            autosave,
            orphaned_session,
            waker,
            notifications: Notifications::default(),
            context,
            requests: Vec::new(),
            deferred_requests: Vec::new(),
            is_close_confirmed: false,
            window_title: String::new(),
        };
        // `take` clears `last_source`, so that a file that fails to open is not retried at the next launch.
        if let Some(source) = options.source.or_else(|| app.preferences.last_source.take()) {
            app.run_pending_action(PendingAction::Open(source));
        }
        app
    }

    /// Returns whether any background job other than autosave is running or pending.
    pub fn is_busy(&self) -> bool {
        self.preview_builder.progress().is_some()
            || self.file_jobs.get_running_status().is_some()
            || !self.deferred_requests.is_empty()
            || self.exporter.is_busy()
            || self.gallery.is_busy()
            || self.player.is_awaiting_frame()
            || self.dialogs.is_busy()
    }

    /// Handles window close events, keyboard shortcuts and dropped files.
    fn handle_input(&mut self) {
        let context = self.context.clone();
        if context.input(|input| input.viewport().close_requested()) && !self.is_close_confirmed {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.scene_view.stop_walking(&context);
            // Quitting while a native file dialog is open would leave that dialog on screen.
            if !matches!(self.dialogs.active_dialog, Some(Dialog::NativeFilePicker(..))) {
                self.run_command(Command::Quit);
            }
        }
        if self.dialogs.is_open() || self.scene_view.character.is_some() {
            return;
        }
        if !context.any_popup_open() && !self.map_view.is_dragging() {
            self.requests.extend(Command::read_pressed(&context).into_iter().map(Request::RunCommand));
        }
        if let Some(path) =
            context.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()))
        {
            self.requests.push(self.create_drop_request(path));
        }
    }

    /// Commits an undo step, except during a pointer drag, text input or looping playback. Call it after the
    /// widgets are updated, because they can apply a pointer move in the same frame as the button release.
    fn commit_undo_step_if_idle(&mut self) {
        let is_mid_gesture = self.context.input(|input| input.pointer.any_down())
            || self.context.text_edit_focused()
            || self.player.is_rerolling();
        if !is_mid_gesture {
            self.document.history.commit_undo_step(&self.document.preset);
        }
    }

    /// Passes the current document to the background jobs, collects their results and updates the window
    /// title.
    fn update_jobs(&mut self) {
        let Document { preset, history, .. } = &mut self.document;
        self.player.update(preset, self.context.input(|input| input.time), &mut self.notifications);
        // The views show the storey of the walking character, or else that of the playback frame.
        let tracked_storey = self.scene_view.character.as_ref().map(|character| character.get_storey());
        let tracked_storey =
            tracked_storey.or(self.player.get_intermediate_frame().map(|frame| frame.storey));
        let storey =
            tracked_storey.unwrap_or(self.map_view.storey).min(preset.layout.storey_indices().end - 1);
        if storey != self.map_view.storey {
            self.map_view.set_storey(storey);
        }
        // At launch, do not build the default preset while the requested file is still loading.
        if self.preview_builder.map_data.is_some() || self.file_jobs.get_running_status().is_none() {
            let preview_options = PreviewOptions {
                overlay: self.preferences.overlay,
                wireframe: self.preferences.display_options.wireframe,
            };
            self.preview_builder.update(
                preset,
                preview_options,
                self.context.input(|input| input.pointer.any_down()),
            );
        }
        let gallery_layout =
            self.preferences.is_gallery_open.then(|| history.committed_preset().resolve_layout());
        self.gallery.update(gallery_layout.as_ref(), &mut self.notifications);
        self.exporter.update(history.committed_preset(), &mut self.notifications);
        self.autosave.update(&self.document, &mut self.notifications);
        if matches!(self.dialogs.active_dialog, Some(Dialog::Quitting)) {
            self.quit_after_exports();
        }

        let title = format!(
            "{}{} - Anahori",
            self.document.get_display_name(),
            if self.document.is_modified() { "*" } else { "" }
        );
        if title != self.window_title {
            self.context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.window_title = title;
        }
    }
}

impl eframe::App for App {
    /// Also runs while the window is hidden, so that live export and autosave continue in the background.
    fn logic(&mut self, _: &Context, _: &mut eframe::Frame) {
        self.poll_file_operations();
        self.update_jobs();
        self.handle_input();
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show_panels(ui);
        self.show_dialogs();
        for request in std::mem::take(&mut self.requests) {
            self.handle_request(request);
            self.context.request_repaint();
        }
        self.commit_undo_step_if_idle();
        self.update_jobs();
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        eframe::set_value(storage, eframe::APP_KEY, &self.preferences);
    }

    /// Completes pending writes. The OS can end the process without a close request, for example at logout.
    fn on_exit(&mut self) {
        self.file_jobs.wait_for_write();
        if self.is_close_confirmed {
            self.autosave.discard_session();
        } else {
            self.autosave.flush_and_wait(&self.document);
            self.exporter.flush_and_wait();
        }
    }
}
