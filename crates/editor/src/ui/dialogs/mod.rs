//! Modal dialogs. At most one is open at a time.

mod confirmation;
mod export;
mod file_dialog;
mod help;
mod manual;
mod preset_picker;

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, TryRecvError};

use anahori::{Format, PrintSize};
use eframe::egui::{Context, Frame, Id, Modal, Ui};

use super::request::Request;
use super::scene_view::ThumbnailRenderer;
use crate::document::{FileAction, PendingAction};
use confirmation::{DialogResponse, show_confirmation, show_dialog_buttons};
use file_dialog::FileDialogResult;
pub use manual::ManualViewer;
pub use preset_picker::PresetPicker;

/// An open modal dialog and its state.
pub enum Dialog {
    /// Asks whether to save unsaved changes before the pending action runs.
    UnsavedChanges(PendingAction),
    /// Saving would overwrite this preset file, which another program has modified.
    ChangedOnDisk(PathBuf, Option<PendingAction>),
    /// Exporting would overwrite this file, which another program has modified.
    ExportConflict(PathBuf),
    /// Asks whether to restore an earlier process's autosave. The value is the autosaved document's source.
    RecoverAutosave(PathBuf),
    /// Asks for the export format. The function maps that format to the file action to request.
    Export(fn(Format) -> FileAction),
    /// The editor is waiting for exports to finish before it quits.
    Quitting,
    /// An export failed with this message while the editor was quitting.
    ExportFailed(String),
    /// Prompts for a path in a text field. The `String` is the field's current text.
    PathInput(FileAction, String),
    /// The native file dialog is open. Its result arrives on the channel.
    NativeFilePicker(FileAction, Receiver<FileDialogResult>),
    Presets(PresetPicker),
    Shortcuts,
    Manual(ManualViewer),
    About,
}

/// The editor state that dialogs read or edit.
pub struct DialogContext<'a> {
    pub level_name: &'a str,
    /// The level's width and depth, in meters.
    pub level_size: [f64; 2],
    pub print_size: &'a mut PrintSize,
    /// `None` if there is no graphics adapter.
    pub thumbnail_renderer: Option<&'a mut ThumbnailRenderer>,
}

pub struct DialogManager {
    /// The open dialog, or `None` if there is none.
    pub active_dialog: Option<Dialog>,
    /// The most recently selected export format.
    export_format: Format,
    /// The template for native file dialogs. Its parent is the main window, so that they stay above that
    /// window.
    file_dialog_template: rfd::FileDialog,
    context: Context,
}

impl DialogManager {
    pub fn new(creation_context: &eframe::CreationContext<'_>, dialog: Option<Dialog>) -> Self {
        let file_dialog_template = rfd::FileDialog::new().set_parent(creation_context);
        Self {
            active_dialog: dialog,
            export_format: Format::Glb,
            file_dialog_template,
            context: creation_context.egui_ctx.clone(),
        }
    }

    pub fn is_open(&self) -> bool {
        self.active_dialog.is_some()
    }

    /// Returns whether the preset picker is still generating thumbnails.
    pub fn is_busy(&self) -> bool {
        matches!(&self.active_dialog, Some(Dialog::Presets(picker)) if picker.is_busy())
    }

    /// Opens a file dialog for `file_action` in `directory`. If `use_text_input`, a text field replaces the
    /// native dialog.
    pub fn open_file_dialog(
        &mut self,
        file_action: FileAction,
        directory: PathBuf,
        level_name: &str,
        use_text_input: bool,
    ) {
        let suggested_path = directory.join(file_action.suggest_file_name(level_name).unwrap_or_default());
        if use_text_input {
            return self.open_path_input(&file_action, &suggested_path);
        }
        let receiver = file_dialog::spawn_file_dialog(
            self.file_dialog_template.clone().set_directory(directory),
            &file_action,
            suggested_path,
            self.context.clone(),
        );
        self.active_dialog = Some(Dialog::NativeFilePicker(file_action, receiver));
    }

    fn open_path_input(&mut self, file_action: &FileAction, path: &Path) {
        self.active_dialog = Some(Dialog::PathInput(file_action.clone(), path.display().to_string()));
    }

    /// Shows the open dialog, if any, and returns the requests that it produced.
    pub fn show(&mut self, mut dialog_context: DialogContext) -> Vec<Request> {
        let mut requests = Vec::new();
        let Some(mut dialog) = self.active_dialog.take() else { return requests };
        let modal = Modal::new(Id::unique("prompt").with(std::mem::discriminant(&dialog)));
        let modal = modal.frame(Frame::popup(&self.context.global_style()).inner_margin(16));
        let modal_response = modal.show(&self.context.clone(), |ui| {
            self.show_dialog(ui, &mut dialog, &mut dialog_context, &mut requests)
        });
        // Escape or an outside click must not decide whether an autosave is recovered, or leave the native
        // dialog open with no receiver.
        let is_dismissed = !matches!(dialog, Dialog::RecoverAutosave(_) | Dialog::NativeFilePicker(..))
            && modal_response.should_close();
        match modal_response.inner {
            DialogResponse::Selected(choice_index) => {
                requests.extend(self.create_request(dialog, choice_index))
            }
            DialogResponse::Pending if !is_dismissed => self.active_dialog = Some(dialog),
            _ => {}
        }
        requests
    }

    fn show_dialog(
        &mut self,
        ui: &mut Ui,
        dialog: &mut Dialog,
        dialog_context: &mut DialogContext,
        requests: &mut Vec<Request>,
    ) -> DialogResponse {
        match dialog {
            Dialog::UnsavedChanges(_) => {
                let title = format!("Save the changes to {}?", dialog_context.level_name);
                show_confirmation(
                    ui,
                    &title,
                    "They will be lost otherwise.",
                    &["Save Changes", "Discard Changes"],
                    true,
                )
            }
            Dialog::ChangedOnDisk(path, _) => {
                let detail = format!(
                    "Another program has written to {}. Overwriting it loses those changes.",
                    path.display()
                );
                show_confirmation(
                    ui,
                    "The file has changed on disk",
                    &detail,
                    &["Save a Copy…", "Overwrite"],
                    true,
                )
            }
            Dialog::ExportConflict(path) => {
                let detail = format!(
                    "Another program has saved {}. Replacing it loses whatever was added or changed there.",
                    path.display()
                );
                show_confirmation(
                    ui,
                    "This file holds other work",
                    &detail,
                    &["Choose Another Name…", "Replace It"],
                    true,
                )
            }
            Dialog::RecoverAutosave(source) => {
                let detail = format!("The editor stopped with unsaved changes to {}.", source.display());
                show_confirmation(ui, "Recover unsaved work?", &detail, &["Recover", "Delete It"], false)
            }
            Dialog::Export(_) => export::show_export_dialog(
                ui,
                &mut self.export_format,
                dialog_context.print_size,
                dialog_context.level_size,
            ),
            Dialog::Quitting => {
                let detail = "The editor will close when it is written.";
                show_confirmation(ui, "Finishing the export…", detail, &["Stay", "Quit Without It"], false)
            }
            Dialog::ExportFailed(error_message) => show_confirmation(
                ui,
                "The level was not exported",
                error_message,
                &["Stay", "Quit Anyway"],
                false,
            ),
            Dialog::PathInput(file_action, text) => file_dialog::show_path_input(ui, file_action, text),
            Dialog::NativeFilePicker(file_action, receiver) => {
                ui.label(format!("{}, in the file dialog…", file_action.get_dialog_title()));
                match receiver.try_recv() {
                    Err(TryRecvError::Empty) => return DialogResponse::Pending,
                    // The native dialog confirmed overwriting the entered path, but not the path with its
                    // extension appended.
                    Ok(FileDialogResult::Selected(path)) => {
                        match file_action.ensure_extension(path.clone()) {
                            completed_path if completed_path != path && completed_path.exists() => {
                                self.open_path_input(file_action, &completed_path)
                            }
                            completed_path => {
                                requests.push(Request::RunFileAction(file_action.clone(), completed_path))
                            }
                        }
                    }
                    Ok(FileDialogResult::Unavailable(suggested_path)) => {
                        self.open_path_input(file_action, &suggested_path)
                    }
                    _ => {}
                }
                DialogResponse::Dismissed
            }
            Dialog::Presets(picker) => {
                requests.extend(picker.update(dialog_context.thumbnail_renderer.as_deref_mut()));
                picker.show(ui)
            }
            Dialog::Shortcuts => show_info_dialog(ui, help::show_shortcuts),
            Dialog::Manual(manual) => show_info_dialog(ui, |ui| manual.show(ui)),
            Dialog::About => show_info_dialog(ui, help::show_about),
        }
    }

    /// Returns the request for selecting the button or preset at `choice_index` in `dialog`.
    fn create_request(&self, dialog: Dialog, choice_index: usize) -> Option<Request> {
        Some(match (dialog, choice_index) {
            (Dialog::UnsavedChanges(pending_action), 0) => Request::Save(Some(pending_action)),
            (Dialog::UnsavedChanges(pending_action), _) => Request::RunPendingAction(pending_action),
            (Dialog::ChangedOnDisk(_, pending_action), 0) => {
                Request::PromptForPath(FileAction::SaveAs(pending_action))
            }
            (Dialog::ChangedOnDisk(path, pending_action), _) => {
                Request::RunFileAction(FileAction::SaveAs(pending_action), path)
            }
            (Dialog::ExportConflict(_), 0) => Request::PromptForPath(FileAction::Export(Format::Glb)),
            (Dialog::ExportConflict(path), _) => Request::ForceExport(path),
            (Dialog::RecoverAutosave(_), 0) => Request::RestoreSession,
            (Dialog::RecoverAutosave(_), _) => Request::DeleteSession,
            (Dialog::Export(create_file_action), _) => {
                Request::PromptForPath(create_file_action(self.export_format))
            }
            (Dialog::Quitting | Dialog::ExportFailed(_), 1) => Request::QuitWithoutExport,
            (Dialog::PathInput(file_action, text), _) => Request::RunFileAction(
                file_action.clone(),
                file_dialog::parse_path_input(&file_action, &text),
            ),
            (Dialog::Presets(picker), _) => Request::Open(picker.get_source(choice_index)),
            _ => return None,
        })
    }
}

/// Shows `add_contents` above a "Close" button.
fn show_info_dialog(ui: &mut Ui, add_contents: impl FnOnce(&mut Ui)) -> DialogResponse {
    add_contents(ui);
    show_dialog_buttons(ui, &["Close"], false)
}
