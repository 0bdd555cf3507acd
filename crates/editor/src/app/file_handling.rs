//! Opens, saves and quits, and prompts before any of these would discard unsaved changes.

use std::path::{Path, PathBuf};

use anahori::config::Table;
use anahori::params::Kind;
use eframe::egui::ViewportCommand;

use super::App;
use crate::document::{Document, FileAction, Notification, PendingAction};
use crate::jobs::FileOutcome;
use crate::ui::{Dialog, Request};

impl App {
    /// Runs `pending_action`, or first prompts the user if the document has unsaved changes.
    pub(super) fn confirm_then_run(&mut self, pending_action: PendingAction) {
        if self.document.is_modified() {
            self.dialogs.active_dialog = Some(Dialog::UnsavedChanges(pending_action))
        } else {
            self.run_pending_action(pending_action)
        }
    }

    /// Runs `pending_action` without checking for unsaved changes.
    pub(super) fn run_pending_action(&mut self, pending_action: PendingAction) {
        match pending_action {
            PendingAction::ShowOpenDialog => self.prompt_for_path(FileAction::Open),
            PendingAction::Open(source) => {
                self.file_jobs.start_file_action(&self.document.preset, FileAction::Open, source)
            }
            PendingAction::Quit => {
                self.exporter.flush();
                self.quit_after_exports();
            }
        }
    }

    /// Closes the window, unless an export is running or has failed. In those cases it opens a dialog
    /// instead, so that the user sees any export error.
    pub(super) fn quit_after_exports(&mut self) {
        self.dialogs.active_dialog = match self.exporter.last_error() {
            _ if self.exporter.is_busy() => Some(Dialog::Quitting),
            Some(error_message) => Some(Dialog::ExportFailed(error_message.to_owned())),
            None => None,
        };
        if self.dialogs.active_dialog.is_none() {
            self.close_window();
        }
    }

    pub(super) fn close_window(&mut self) {
        self.is_close_confirmed = true;
        self.context.send_viewport_cmd(ViewportCommand::Close);
    }

    fn replace_document(&mut self, document: Document) {
        self.preferences.record_source(document.source());
        (self.document, self.notifications.last_success) = (document, None);
        self.map_view.set_storey(self.document.preset.layout.get_endpoint_storeys()[0]);
        // The live export path belongs to the previous document.
        self.exporter.stop_live_export();
        self.frame_all();
    }

    pub(super) fn restore_recovered_session(&mut self) {
        match self.orphaned_session.take().map(|session| self.autosave.restore_session(session)) {
            Some(Ok(document)) => self.replace_document(document),
            Some(Err(error)) => self.notifications.push(Notification::from_error(error)),
            None => {}
        }
    }

    /// Saves the document, prompting for a path if it has none, and then runs `pending_action`.
    pub(super) fn save_document(&mut self, pending_action: Option<PendingAction>) {
        match self.document.get_save_path().map(Path::to_owned) {
            Some(path) => self.file_jobs.start_save(&self.document, path, pending_action),
            None => self.prompt_for_path(FileAction::SaveAs(pending_action)),
        }
    }

    pub(super) fn prompt_for_path(&mut self, file_action: FileAction) {
        let directory = self
            .preferences
            .last_directory
            .clone()
            .or_else(|| std::env::current_dir().ok())
            .unwrap_or_default();
        self.dialogs.open_file_dialog(
            file_action,
            directory,
            &self.document.get_display_name(),
            self.preferences.uses_path_prompt,
        );
    }

    /// Starts `file_action` on `path`, and stores the directory of `path` for the next file dialog.
    pub(super) fn run_file_action(&mut self, file_action: FileAction, path: PathBuf) {
        let directory = path.parent().filter(|directory| directory.is_dir());
        self.preferences.last_directory =
            directory.map(Path::to_owned).or(self.preferences.last_directory.take());
        match file_action {
            FileAction::LiveExport(_) => self.exporter.start_live_export(path),
            _ => self.file_jobs.start_file_action(&self.document.preset, file_action, path),
        }
    }

    /// Returns the request for a file dropped on the window: an image is loaded as the level's shape, and any
    /// other `path` is opened.
    pub(super) fn create_drop_request(&self, path: PathBuf) -> Request {
        let specs = self.document.preset.get_params(Table::Shape).specs();
        match specs.iter().position(|spec| spec.kind == Kind::Bitmap) {
            Some(index) if image::ImageFormat::from_path(&path).is_ok() => {
                Request::RunFileAction(FileAction::LoadImage(Table::Shape, index), path)
            }
            _ => Request::Open(path),
        }
    }

    /// Applies the results of finished file operations, then retries the deferred requests.
    pub(super) fn poll_file_operations(&mut self) {
        self.file_jobs.poll().into_iter().for_each(|outcome| self.apply_file_outcome(outcome));
        if self.file_jobs.get_running_status().is_none() && !self.dialogs.is_open() {
            std::mem::take(&mut self.deferred_requests)
                .into_iter()
                .for_each(|request| self.handle_request(request));
        }
    }

    fn apply_file_outcome(&mut self, outcome: FileOutcome) {
        let preset = &mut self.document.preset;
        match outcome {
            FileOutcome::Opened { document, original_preset } if *original_preset == *preset => {
                self.replace_document(*document)
            }
            FileOutcome::Opened { document, .. } => {
                self.handle_request(Request::Open(document.source().to_owned()))
            }
            FileOutcome::Saved(saved_preset, pending_action) => {
                self.document.mark_saved(*saved_preset);
                self.preferences.record_source(self.document.source());
                self.notifications
                    .push(Notification::Success(format!("Saved {}", self.document.source().display())));
                match pending_action {
                    Some(pending_action) if self.document.is_modified() => {
                        self.confirm_then_run(pending_action)
                    }
                    Some(pending_action) => self.handle_request(Request::RunPendingAction(pending_action)),
                    None => {}
                }
            }
            FileOutcome::ChangedOnDisk(path, pending_action) => {
                self.dialogs.active_dialog = Some(Dialog::ChangedOnDisk(path, pending_action))
            }
            FileOutcome::PresetUpdated { file_action, path, original_preset, updated_preset }
                if *original_preset == *preset =>
            {
                *preset = *updated_preset;
                if file_action.is_write() {
                    self.notifications.push(Notification::Success(format!("Saved {}", path.display())));
                }
            }
            // The preset changed during the operation. Repeat it on the current preset to keep those edits.
            FileOutcome::PresetUpdated { file_action, path, .. } => {
                self.handle_request(Request::RunFileAction(file_action, path))
            }
            FileOutcome::ExportTargetChecked { path, is_modified_externally: true } => {
                self.dialogs.active_dialog = Some(Dialog::ExportConflict(path))
            }
            FileOutcome::ExportTargetChecked { path, .. } => self.exporter.start_export(preset, path),
            FileOutcome::AddonWritten(path) => self.notifications.push(Notification::Success(format!(
                "Wrote {}. In Blender, use Preferences > Get Extensions > Install from Disk",
                path.display()
            ))),
            FileOutcome::Failed(error_message) => self.notifications.push(Notification::Error(error_message)),
        }
    }
}
