//! Reads and writes files on a background thread, one operation at a time.

use std::path::{Path, PathBuf};

use anahori::config::{InvertMode, Table};
use anahori::params::{Param, Value, WeightedModels};
use anahori::{Error, Preset};

use super::worker::{Waker, Worker};
use crate::document::{self, Document, FileAction, PendingAction, SavedPreset};

/// The result of a file operation. `original_preset` is a snapshot from the start of the operation, used to
/// detect concurrent edits by the user.
pub enum FileOutcome {
    Opened {
        document: Box<Document>,
        original_preset: Box<Preset>,
    },
    Saved(Box<SavedPreset>, Option<PendingAction>),
    /// The save was skipped, because another program has modified the file.
    ChangedOnDisk(PathBuf, Option<PendingAction>),
    /// An image, a model or a kit was loaded into the preset, or a kit was saved from it.
    PresetUpdated {
        file_action: FileAction,
        path: PathBuf,
        original_preset: Box<Preset>,
        updated_preset: Box<Preset>,
    },
    /// An export target was checked for modifications by another program.
    ExportTargetChecked {
        path: PathBuf,
        is_modified_externally: bool,
    },
    AddonWritten(PathBuf),
    Failed(String),
}

/// Runs one file operation at a time in the background.
pub struct FileJobs {
    worker: Worker<FileOutcome>,
    status_text: String,
    is_writing: bool,
    waker: Waker,
}

impl FileJobs {
    pub fn new(waker: &Waker) -> Self {
        Self {
            worker: Worker::new(waker),
            status_text: String::new(),
            is_writing: false,
            waker: waker.clone(),
        }
    }

    /// Returns the status text of the running operation, or `None` if idle. Do not start another operation
    /// until it is `None`.
    pub fn get_running_status(&self) -> Option<&str> {
        self.worker.progress().map(|_| self.status_text.as_str())
    }

    pub fn poll(&mut self) -> Vec<FileOutcome> {
        self.worker.poll_or_else(|panic| FileOutcome::Failed(format!("{}: {panic}", self.status_text)))
    }

    /// Detaches from a running read, which could block indefinitely. A running write is unaffected.
    pub fn abandon_read(&mut self) {
        if !self.is_writing {
            self.worker = Worker::new(&self.waker);
        }
    }

    /// Abandons a running read, or blocks until a running write is complete.
    pub fn wait_for_write(&mut self) {
        self.abandon_read();
        self.worker.wait_until_idle();
    }

    /// Starts saving `document` to `path`, which must be its source file. The save is skipped if another
    /// program has modified that file.
    pub fn start_save(&mut self, document: &Document, path: PathBuf, pending_action: Option<PendingAction>) {
        let (preset, has_changed) = (document.preset.clone(), document.create_external_change_check());
        self.submit_job(true, path, move |path| match has_changed() {
            true => Ok(FileOutcome::ChangedOnDisk(path, pending_action)),
            false => Ok(FileOutcome::Saved(SavedPreset::write_file(preset, &path)?.into(), pending_action)),
        });
    }

    /// Starts `file_action` on `path`. For an export, it only checks whether another program has modified the
    /// file.
    pub fn start_file_action(&mut self, preset: &Preset, file_action: FileAction, path: PathBuf) {
        let original_preset = Box::new(preset.clone());
        self.submit_job(file_action.is_write(), path, move |path| {
            Ok(match file_action {
                FileAction::Open => {
                    FileOutcome::Opened { document: Document::open(&path)?.into(), original_preset }
                }
                FileAction::SaveAs(pending_action) => FileOutcome::Saved(
                    SavedPreset::write_file(*original_preset, &path)?.into(),
                    pending_action,
                ),
                FileAction::Export(_) | FileAction::LiveExport(_) => FileOutcome::ExportTargetChecked {
                    is_modified_externally: anahori::internal::is_externally_modified(&path),
                    path,
                },
                FileAction::WriteBlenderAddon => {
                    anahori::write_blender_addon(&path).map(|()| FileOutcome::AddonWritten(path))?
                }
                _ => {
                    let mut updated_preset = original_preset.clone();
                    apply_file_action(&mut updated_preset, &file_action, &path)?;
                    FileOutcome::PresetUpdated { file_action, path, original_preset, updated_preset }
                }
            })
        });
    }

    fn submit_job(
        &mut self,
        is_writing: bool,
        path: PathBuf,
        job: impl FnOnce(PathBuf) -> Result<FileOutcome, Error> + Send + 'static,
    ) {
        self.is_writing = is_writing;
        let verb = if is_writing { "Saving" } else { "Opening" };
        self.status_text = format!("{verb} {}", path.file_name().unwrap_or_default().display());
        self.worker.submit(move |_, send| {
            send(job(path).unwrap_or_else(|error| FileOutcome::Failed(error.to_string())))
        });
    }
}

/// Applies an image, model or kit `file_action` on `path` to `preset`.
fn apply_file_action(preset: &mut Preset, file_action: &FileAction, path: &Path) -> Result<(), Error> {
    let path_text = path.to_string_lossy().into_owned();
    match *file_action {
        // An undo may have removed `table` while the file dialog was open.
        FileAction::LoadImage(table, _) | FileAction::LoadModel { table, .. } if !preset.has_table(table) => {
            Ok(())
        }
        FileAction::LoadImage(table, index) => {
            preset.set_by_index(table, index, &Value::Text(path_text))?;
            document::reset_texture_tint(preset, table, index);
            if table == Table::Shape {
                // The `invert` value chosen for the previous image does not apply to the new one.
                preset.layout.shape.invert = InvertMode::Auto;
            }
            Ok(())
        }
        FileAction::LoadModel { table, index, should_append } => {
            let mut models = WeightedModels::from_value(&preset.get_params(table).get(index))
                .ok()
                .filter(|_| should_append)
                .unwrap_or_default();
            models.0.push((path_text, 1.0));
            preset.set_by_index(table, index, &models.to_value())
        }
        FileAction::SaveKit => preset.save_kit(path),
        _ => preset.set_by_index(Table::Kit, 0, &Value::Text(path_text)),
    }
}
