//! File selection, with the native dialog or with a text field as the fallback.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use eframe::egui::{Context, RichText, TextEdit, Ui};

use super::confirmation::{DialogResponse, show_dialog_buttons};
use crate::document::FileAction;

/// The minimum time in which a user can cancel the native file dialog. A faster cancellation means that the
/// system has no such dialog.
const MIN_USER_RESPONSE_TIME: Duration = Duration::from_millis(400);

pub enum FileDialogResult {
    Selected(PathBuf),
    Canceled,
    /// The system has no native file dialog. The value is the initial path for the fallback text field.
    Unavailable(PathBuf),
}

/// Opens the native file dialog on a new thread, and returns the receiver of its result.
pub(super) fn spawn_file_dialog(
    dialog: rfd::FileDialog,
    file_action: &FileAction,
    suggested_path: PathBuf,
    context: Context,
) -> Receiver<FileDialogResult> {
    let filters = file_action.list_filters().into_iter();
    let dialog = filters
        .fold(dialog.set_title(file_action.get_dialog_title()), |dialog, (label, extensions)| {
            dialog.add_filter(label, &extensions)
        });
    let ((sender, receiver), is_save_dialog) = (mpsc::channel(), file_action.is_write());
    std::thread::spawn(move || {
        let start_time = Instant::now();
        let path = match is_save_dialog {
            true => dialog
                .set_file_name(suggested_path.file_name().unwrap_or_default().to_string_lossy())
                .save_file(),
            false => dialog.pick_file(),
        };
        let fallback_result = if start_time.elapsed() < MIN_USER_RESPONSE_TIME {
            FileDialogResult::Unavailable(suggested_path)
        } else {
            FileDialogResult::Canceled
        };
        let _ = sender.send(path.map_or(fallback_result, FileDialogResult::Selected));
        context.request_repaint();
    });
    receiver
}

/// Converts `text` to a path: strips quotes, expands a leading `~`, and completes the extension for
/// `file_action`.
pub(super) fn parse_path_input(file_action: &FileAction, text: &str) -> PathBuf {
    // File managers put quotes around copied paths.
    let path = Path::new(text.trim().trim_matches('"'));
    let expanded_path =
        path.strip_prefix("~").ok().and_then(|relative_path| Some(std::env::home_dir()?.join(relative_path)));
    file_action.ensure_extension(expanded_path.unwrap_or_else(|| path.to_owned()))
}

pub(super) fn show_path_input(ui: &mut Ui, file_action: &FileAction, text: &mut String) -> DialogResponse {
    ui.set_width(560.0);
    ui.heading(file_action.get_dialog_title());
    let field = ui.add(TextEdit::singleline(text).desired_width(f32::INFINITY)).accessible_name("File path");
    if ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
    }
    let mut extensions: Vec<_> =
        file_action.list_filters().into_iter().flat_map(|(_, extensions)| extensions).collect();
    extensions.retain(|extension| extension.chars().all(char::is_lowercase));
    ui.weak(format!("Type the path of a .{} file.", extensions.join(", .")));
    let will_overwrite = file_action.is_write() && parse_path_input(file_action, text).exists();
    if will_overwrite {
        ui.label(RichText::new("That file exists, and will be replaced.").color(ui.visuals().warn_fg_color));
    }
    show_dialog_buttons(ui, &[if will_overwrite { "Replace" } else { "OK" }], true)
}
