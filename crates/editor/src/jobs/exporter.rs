//! Manual and live export on background threads.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use anahori::internal::is_externally_modified;
use anahori::{Error, ExportOptions, Format, Preset, PrintSize, Progress, Warning};

use super::worker::{TaskPanic, Waker, Worker};
use crate::document::{Notification, Notifications};

/// The time that the preset must stay unchanged before a live export starts, so that rapid changes such as
/// repeated undos export once.
const DEBOUNCE_DELAY: Duration = Duration::from_millis(200);
/// The delay before a live export that failed to write its file is retried.
const RETRY_DELAY: Duration = Duration::from_secs(2);

/// Exports in the background, either once on request or after each change to the preset (live export).
pub struct Exporter {
    /// The physical size used for `.stl` exports.
    pub print_size: PrintSize,
    waker: Waker,
    manual_worker: Worker<ExportOutcome>,
    live_worker: Worker<ExportOutcome>,
    live_export: Option<LiveExport>,
    last_report: Option<Arc<ExportReport>>,
    /// The message of the last failure since [`Self::flush`].
    last_error: Option<String>,
}

/// The state of an active live export.
struct LiveExport {
    path: PathBuf,
    preset: Option<Preset>,
    /// The time at which to export `preset`, or `None` if no export is scheduled.
    deadline: Option<Instant>,
    /// The error message of the last attempt. An identical message from a retry is not reported again.
    last_error: Option<String>,
    /// The modification time and size of `path` after the last successful export. `None` before the first
    /// one.
    written_stamp: Arc<Mutex<Option<FileStamp>>>,
}

/// A file's modification time and its size in bytes.
type FileStamp = (SystemTime, u64);

fn read_file_stamp(path: &Path) -> Option<FileStamp> {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// The warnings produced by exporting `preset`.
struct ExportReport {
    preset: Preset,
    warnings: Vec<Warning>,
}

enum ExportOutcome {
    Written(PathBuf, Arc<ExportReport>),
    Failed {
        message: String,
        is_retryable: bool,
    },
    /// Another program has modified the live export file, so nothing was written.
    ModifiedExternally(PathBuf),
}

impl Exporter {
    pub fn new(waker: &Waker) -> Self {
        Self {
            print_size: PrintSize::default(),
            waker: waker.clone(),
            manual_worker: Worker::new(waker),
            live_worker: Worker::new(waker),
            live_export: None,
            last_report: None,
            last_error: None,
        }
    }

    pub fn start_export(&mut self, preset: &Preset, path: PathBuf) {
        let (preset, print_size) = (preset.clone(), self.print_size.clone());
        self.manual_worker.submit(move |progress, send| {
            export_preset(&preset, path, print_size, progress).into_iter().for_each(send)
        });
    }

    pub fn start_live_export(&mut self, path: PathBuf) {
        self.live_export = Some(LiveExport {
            path,
            preset: None,
            deadline: None,
            last_error: None,
            written_stamp: Arc::default(),
        });
    }

    /// Starts any scheduled live export immediately, then disables live export.
    pub fn stop_live_export(&mut self) {
        self.submit_live_export();
        self.live_export = None;
    }

    pub fn live_path(&self) -> Option<&Path> {
        self.live_export.as_ref().map(|live_export| live_export.path.as_path())
    }

    /// Returns the progress of the running manual export, or else that of the running live export.
    pub fn get_active_progress(&self) -> Option<&Progress> {
        self.get_manual_progress().or(self.live_worker.progress())
    }

    pub fn get_manual_progress(&self) -> Option<&Progress> {
        self.manual_worker.progress()
    }

    /// Returns whether an export is running or scheduled. A scheduled retry does not count.
    pub fn is_busy(&self) -> bool {
        let is_pending =
            |live_export: &LiveExport| live_export.deadline.is_some() && live_export.last_error.is_none();
        self.get_active_progress().is_some() || self.live_export.as_ref().is_some_and(is_pending)
    }

    pub fn cancel(&mut self) {
        self.manual_worker.cancel();
        self.live_worker.cancel();
    }

    /// Clears the last error and starts any scheduled live export immediately.
    pub fn flush(&mut self) {
        self.last_error = None;
        self.submit_live_export();
    }

    /// Returns the warnings of the last export if it exported `preset`, and an empty slice otherwise.
    pub fn get_warnings(&self, preset: &Preset) -> &[Warning] {
        match &self.last_report {
            Some(report) if !report.warnings.is_empty() && report.preset == *preset => &report.warnings,
            _ => &[],
        }
    }

    /// Returns the message of the last export failure since [`Self::flush`].
    pub fn last_error(&self) -> Option<&str> {
        self.last_error.as_deref()
    }

    /// Starts any scheduled live export, then blocks until all exports have ended.
    pub fn flush_and_wait(&mut self) {
        self.submit_live_export();
        self.wait_for_exports();
    }

    /// Blocks until the running and queued exports have ended.
    pub fn wait_for_exports(&mut self) {
        self.manual_worker.wait_until_idle();
        self.live_worker.wait_until_idle();
    }

    /// Reports finished exports to `notifications`, and schedules a live export if `committed_preset`
    /// changed.
    pub fn update(&mut self, committed_preset: &Preset, notifications: &mut Notifications) {
        let convert_panic =
            |panic: TaskPanic| ExportOutcome::Failed { message: panic.to_string(), is_retryable: false };
        for outcome in self.manual_worker.poll_or_else(convert_panic) {
            notifications.push(self.record_outcome(&outcome));
        }
        for outcome in self.live_worker.poll_or_else(convert_panic) {
            self.handle_live_outcome(&outcome, notifications);
        }
        let Some(live_export) = &mut self.live_export else { return };
        if live_export.preset.as_ref() != Some(committed_preset) {
            (live_export.preset, live_export.deadline) =
                (Some(committed_preset.clone()), Some(Instant::now() + DEBOUNCE_DELAY));
        }
        if live_export.deadline.is_some_and(|deadline| self.waker.poll_deadline(deadline)) {
            self.submit_live_export();
        }
    }

    /// Stores the report or the error of `outcome`, and returns its notification.
    fn record_outcome(&mut self, outcome: &ExportOutcome) -> Notification {
        let error_message = match outcome {
            ExportOutcome::Written(path, report) => {
                self.last_report = Some(report.clone());
                let warning_suffix = match report.warnings.len() {
                    0 => String::new(),
                    1 => ", with 1 warning".into(),
                    warning_count => format!(", with {warning_count} warnings"),
                };
                return Notification::Success(format!("Exported {}{warning_suffix}", path.display()));
            }
            ExportOutcome::Failed { message, .. } => format!("The export failed: {message}"),
            ExportOutcome::ModifiedExternally(path) => format!(
                "Live Export has stopped: another program has saved {}, and exporting would lose those changes. Choose another file",
                path.display()
            ),
        };
        Notification::Error(self.last_error.insert(error_message).clone())
    }

    fn handle_live_outcome(&mut self, outcome: &ExportOutcome, notifications: &mut Notifications) {
        let notification = self.record_outcome(outcome);
        match (outcome, &mut self.live_export) {
            (ExportOutcome::Written(..), Some(live_export)) => live_export.last_error = None,
            (ExportOutcome::Failed { message, is_retryable: true }, Some(live_export)) => {
                live_export.deadline.get_or_insert_with(|| Instant::now() + RETRY_DELAY);
                if live_export.last_error.replace(message.clone()).as_ref() == Some(message) {
                    return;
                }
            }
            (ExportOutcome::ModifiedExternally(path), Some(live_export)) if live_export.path == *path => {
                self.live_export = None
            }
            _ => {}
        }
        notifications.push(notification);
    }

    /// Submits the scheduled live export, if there is one, regardless of its deadline.
    fn submit_live_export(&mut self) {
        let Some(LiveExport {
            path, preset: Some(preset), deadline: deadline @ Some(_), written_stamp, ..
        }) = &mut self.live_export
        else {
            return;
        };
        *deadline = None;
        let (path, preset, written_stamp) = (path.clone(), preset.clone(), written_stamp.clone());
        let print_size = self.print_size.clone();
        self.live_worker.submit(move |progress, send| {
            let mut written_stamp = written_stamp.lock().unwrap_or_else(PoisonError::into_inner);
            if is_modified_externally(&path, *written_stamp) {
                return send(ExportOutcome::ModifiedExternally(path));
            }
            let outcome = export_preset(&preset, path, print_size, progress);
            if let Some(ExportOutcome::Written(path, _)) = &outcome {
                *written_stamp = read_file_stamp(path);
            }
            outcome.into_iter().for_each(send);
        });
    }
}

/// Returns whether another program has modified `path`. A `.glb` is checked by its embedded checksum. For
/// other formats, the modification time and size are compared with `written_stamp`.
fn is_modified_externally(path: &Path, written_stamp: Option<FileStamp>) -> bool {
    match (Format::from_path(path), written_stamp, read_file_stamp(path)) {
        (Ok(Format::Glb), ..) => is_externally_modified(path),
        (_, Some(written_stamp), Some(current_stamp)) => written_stamp != current_stamp,
        _ => false,
    }
}

/// Exports `preset` to `path`. Returns `None` if the export was cancelled.
fn export_preset(
    preset: &Preset,
    path: PathBuf,
    print_size: PrintSize,
    progress: &Progress,
) -> Option<ExportOutcome> {
    let options = ExportOptions::default().with_print_size(print_size);
    match preset.export_with_options(&path, &options, progress) {
        Ok(warnings) => {
            Some(ExportOutcome::Written(path, Arc::new(ExportReport { preset: preset.clone(), warnings })))
        }
        Err(Error::Cancelled) => None,
        Err(error) => Some(ExportOutcome::Failed {
            is_retryable: matches!(error, Error::Write { .. }),
            message: error.to_string(),
        }),
    }
}
