//! Success and error messages for the user.

use std::fmt::Display;

/// A message that reports the result of a file operation or a background job.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Notification {
    Success(String),
    Error(String),
}

impl Notification {
    pub fn from_error(error: impl Display) -> Self {
        Self::Error(error.to_string())
    }
}

/// The notifications currently displayed. An error remains until the user dismisses it.
#[derive(Default)]
pub struct Notifications {
    /// The distinct error messages, oldest first.
    pub errors: Vec<String>,
    /// The latest success message, shown in the status bar. An error clears it.
    pub last_success: Option<String>,
}

impl Notifications {
    /// Adds `notification`. A repeated error moves to the end of the list.
    pub fn push(&mut self, notification: Notification) {
        match notification {
            Notification::Success(message) => self.last_success = Some(message),
            Notification::Error(message) => {
                self.last_success = None;
                self.errors.retain(|existing_message| *existing_message != message);
                self.errors.push(message);
            }
        }
    }
}
