//! Messages from the UI to the app.

use std::path::PathBuf;

use anahori::CellLocation;

use crate::commands::Command;
use crate::document::{FileAction, Notification, PendingAction};

/// An action that a panel, a view or a dialog requests. The app executes it at the end of the frame.
#[derive(Debug, Clone, PartialEq)]
pub enum Request {
    RunCommand(Command),
    /// Opens a built-in preset or a file, after prompting about unsaved changes.
    Open(PathBuf),
    /// Runs the `PendingAction` without prompting about unsaved changes.
    RunPendingAction(PendingAction),
    /// Shows a file dialog to select the path for the `FileAction`.
    PromptForPath(FileAction),
    /// Runs the action on a path that was chosen in a dialog or dropped on the window.
    RunFileAction(FileAction, PathBuf),
    /// Saves the document, then runs the pending action, if any.
    Save(Option<PendingAction>),
    /// Exports to the path, even if another program has modified that file.
    ForceExport(PathBuf),
    CancelExport,
    QuitWithoutExport,
    /// Restores the autosave session left by an earlier process.
    RestoreSession,
    DeleteSession,
    Notify(Notification),
    /// Removes the error notification at this index.
    DismissError(usize),
    ShowStorey(u8),
    /// Starts first-person walk mode at this location.
    WalkFrom(CellLocation),
}

impl Request {
    /// Returns whether the request replaces or closes the current document, which makes any running file read
    /// obsolete.
    pub fn is_closing_document(&self) -> bool {
        matches!(
            self,
            Self::RunCommand(Command::New | Command::Open | Command::Quit)
                | Self::Open(_)
                | Self::RunPendingAction(_)
                | Self::RestoreSession
        )
    }

    /// Returns whether the request must be deferred while a file is being read or written.
    pub fn is_blocked_by_file_io(&self) -> bool {
        self.is_closing_document()
            || matches!(
                self,
                Self::RunCommand(Command::Save | Command::SaveAs) | Self::RunFileAction(..) | Self::Save(_)
            )
    }
}
