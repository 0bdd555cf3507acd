//! Autosave and crash recovery. Each editor with unsaved changes holds the file lock of one session
//! directory. An unlocked session directory was left by a process that ended without a confirmed close.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anahori::{Error, Preset};

use super::worker::{Waker, Worker};
use crate::document::{Document, Notification, Notifications};

/// The time from the first unsaved change to its autosave.
const AUTOSAVE_DELAY: Duration = Duration::from_secs(1);
/// The delay before a failed autosave is retried.
const RETRY_DELAY: Duration = Duration::from_secs(2);
const PRESET_FILE_NAME: &str = "preset.toml";
/// The file name of the fallback preset, which has its own copies of images and models. It is restored if the
/// original asset files have moved.
const SELF_CONTAINED_FILE_NAME: &str = "self-contained.toml";
const SOURCE_FILE_NAME: &str = "source.txt";
const LOCK_FILE_NAME: &str = "lock";

/// An autosave directory whose file lock this process holds.
pub struct RecoverySession {
    /// The built-in preset name or file path that the autosaved document was opened from.
    pub source: PathBuf,
    directory: PathBuf,
    lock_file: File,
}

impl RecoverySession {
    /// Locks `directory`. Fails if another editor holds its lock.
    fn lock_directory(directory: PathBuf) -> io::Result<Self> {
        // Windows cannot lock a file that is open only for appending.
        let lock_file =
            File::options().create(true).write(true).truncate(false).open(directory.join(LOCK_FILE_NAME))?;
        lock_file.try_lock()?;
        Ok(Self {
            source: fs::read_to_string(directory.join(SOURCE_FILE_NAME)).unwrap_or_default().into(),
            directory,
            lock_file,
        })
    }

    pub fn delete(self) {
        drop(self.lock_file);
        let _ = fs::remove_dir_all(self.directory);
    }
}

/// Periodically writes a modified document to a session directory, and restores orphaned sessions.
pub struct Autosave {
    /// The parent of all session directories. `None` disables autosave.
    root_directory: Option<PathBuf>,
    session: Option<RecoverySession>,
    /// The preset last written or submitted for writing.
    written_preset: Option<Preset>,
    /// The time of the next write, or `None` if none is scheduled.
    deadline: Option<Instant>,
    /// The error message of the last attempt. An identical message from a retry is not reported again.
    last_error: Option<String>,
    worker: Worker<Result<(), String>>,
    waker: Waker,
}

impl Autosave {
    pub fn new(waker: &Waker, root_directory: Option<PathBuf>) -> Self {
        Self {
            root_directory,
            session: None,
            written_preset: None,
            deadline: None,
            last_error: None,
            worker: Worker::new(waker),
            waker: waker.clone(),
        }
    }

    pub fn is_busy(&self) -> bool {
        self.deadline.is_some() || self.worker.progress().is_some()
    }

    /// Locks and returns an unlocked session that contains a preset file. Returns `None` if there is none.
    pub fn find_orphaned_session(&self) -> Option<RecoverySession> {
        let directories =
            fs::read_dir(self.root_directory.as_ref()?).ok()?.flatten().map(|entry| entry.path());
        directories
            .filter(|directory| directory.join(PRESET_FILE_NAME).is_file())
            .find_map(|directory| RecoverySession::lock_directory(directory).ok())
    }

    /// Opens the document in `session`, and makes `session` the target of further autosaves.
    pub fn restore_session(&mut self, session: RecoverySession) -> Result<Document, Error> {
        let [linked_preset, self_contained_preset] = [PRESET_FILE_NAME, SELF_CONTAINED_FILE_NAME]
            .map(|name| Preset::open(session.directory.join(name)));
        let mut preset = match (linked_preset, self_contained_preset) {
            (Ok(linked_preset), Ok(self_contained_preset))
                if self_contained_preset.iter_asset_errors().count()
                    < linked_preset.iter_asset_errors().count() =>
            {
                self_contained_preset
            }
            (Ok(preset), _) | (Err(_), Ok(preset)) => preset,
            (Err(error), Err(_)) => return Err(error),
        };
        // Images in the session directory are deleted with it, so a saved preset must not reference them.
        preset.detach_assets_in(&session.directory);
        self.discard_session();
        let document = Document::from_recovered(preset.clone(), session.source.clone());
        (self.session, self.written_preset) = (Some(session), Some(preset));
        Ok(document)
    }

    /// Waits for a running write, then deletes this editor's session directory.
    pub fn discard_session(&mut self) {
        self.worker.wait_until_idle();
        if let Some(session) = self.session.take() {
            session.delete();
        }
        (self.written_preset, self.deadline, self.last_error) = (None, None, None);
    }

    /// Schedules or starts an autosave if `document` is modified, and deletes the session if it is not.
    pub fn update(&mut self, document: &Document, notifications: &mut Notifications) {
        for result in self.worker.poll_or_else(|panic| Err(panic.to_string())) {
            self.record_write_result(result, notifications);
        }
        if !document.is_modified() {
            self.discard_session();
        } else if self.needs_autosave(document) {
            let deadline = *self.deadline.get_or_insert_with(|| Instant::now() + AUTOSAVE_DELAY);
            if self.waker.poll_deadline(deadline)
                && let Err(error) = self.submit_write(document)
            {
                self.record_write_result(Err(error.to_string()), notifications);
            }
        } else {
            self.deadline = None;
        }
    }

    /// Blocks until the unsaved changes of `document` are autosaved. Used on an exit that allows no prompt.
    pub fn flush_and_wait(&mut self, document: &Document) {
        if document.is_modified() && self.needs_autosave(document) {
            // The window is already closed, so an error cannot be reported.
            let _ = self.submit_write(document);
        }
        self.worker.wait_until_idle();
    }

    fn needs_autosave(&self, document: &Document) -> bool {
        self.root_directory.is_some() && self.written_preset.as_ref() != Some(&document.preset)
    }

    /// Records the `result` of a write. On failure, schedules a retry and adds the error to `notifications`,
    /// unless it equals `last_error`.
    fn record_write_result(&mut self, result: Result<(), String>, notifications: &mut Notifications) {
        if let Err(error_message) = &result {
            (self.written_preset, self.deadline) = (None, Some(Instant::now() + RETRY_DELAY));
            self.waker.wake_after(RETRY_DELAY);
            if self.last_error.as_ref() != Some(error_message) {
                notifications
                    .push(Notification::from_error(format_args!("Autosave failed: {error_message}")));
            }
        }
        self.last_error = result.err();
    }

    fn submit_write(&mut self, document: &Document) -> io::Result<()> {
        (self.written_preset, self.deadline) = (Some(document.preset.clone()), None);
        // A temporary-file cleaner may have removed the session directory.
        self.session.take_if(|session| !session.directory.is_dir());
        if let (None, Some(root_directory)) = (&self.session, &self.root_directory) {
            fs::create_dir_all(root_directory)?;
            self.session = Some(RecoverySession::lock_directory(
                tempfile::Builder::new().prefix("session-").tempdir_in(root_directory)?.keep(),
            )?);
        }
        let Some(directory) = self.session.as_ref().map(|session| session.directory.clone()) else {
            return Ok(());
        };
        let (preset, source) = (document.preset.clone(), document.source().to_string_lossy().into_owned());
        self.worker.submit(move |_, send| {
            send(write_session_files(&directory, preset, &source).map_err(|error| error.to_string()))
        });
        Ok(())
    }
}

fn write_session_files(
    directory: &Path,
    mut preset: Preset,
    source: &str,
) -> Result<(), Box<dyn std::error::Error>> {
    fs::write(directory.join(SOURCE_FILE_NAME), source)?;
    preset.save(&directory.join(PRESET_FILE_NAME))?;
    if preset.has_asset_references() {
        preset.detach_assets();
        preset.save(&directory.join(SELF_CONTAINED_FILE_NAME))?;
    }
    Ok(())
}
