//! Executes requests and commands, and computes the state of each command.

use std::hash::{BuildHasher, RandomState};

use eframe::egui::Theme;

use super::App;
use crate::commands::{Command, CommandStates};
use crate::document::{Document, FileAction, Notification, PendingAction, ViewLayout};
use crate::ui::{Dialog, ManualViewer, PresetPicker, Request};

impl App {
    /// Executes `command` if it is enabled, as its menu item would.
    pub fn run_command(&mut self, command: Command) {
        self.handle_request(Request::RunCommand(command));
    }

    /// Executes `request`, or defers it if it has to wait for a file operation.
    pub(super) fn handle_request(&mut self, request: Request) {
        if request.is_closing_document() {
            self.file_jobs.abandon_read();
        }
        if request.is_blocked_by_file_io() && self.file_jobs.get_running_status().is_some() {
            return self.deferred_requests.push(request);
        }
        match request {
            Request::RunCommand(command) if self.is_command_enabled(command) => self.execute_command(command),
            Request::RunCommand(_) => {}
            Request::Open(source) => self.confirm_then_run(PendingAction::Open(source)),
            Request::RunPendingAction(pending_action) => self.run_pending_action(pending_action),
            Request::PromptForPath(file_action) => self.prompt_for_path(file_action),
            Request::RunFileAction(file_action, path) => self.run_file_action(file_action, path),
            Request::Save(pending_action) => self.save_document(pending_action),
            Request::ForceExport(path) => self.exporter.start_export(&self.document.preset, path),
            Request::CancelExport => {
                self.exporter.cancel();
                self.notifications.push(Notification::Success("The export was cancelled".into()));
            }
            Request::QuitWithoutExport => {
                // Wait for the cancelled export to end, so that it leaves no partial file.
                self.exporter.cancel();
                self.exporter.wait_for_exports();
                self.close_window();
            }
            Request::RestoreSession => self.restore_recovered_session(),
            Request::DeleteSession => {
                if let Some(session) = self.orphaned_session.take() {
                    session.delete();
                }
            }
            Request::Notify(notification) => self.notifications.push(notification),
            Request::DismissError(index) => _ = self.notifications.errors.remove(index),
            Request::ShowStorey(storey) => {
                self.player.stop();
                self.map_view.set_storey(storey);
            }
            Request::WalkFrom(location) => {
                self.scene_view.start_walking(&self.context, &self.preview_builder, Some(location))
            }
        }
    }

    fn execute_command(&mut self, command: Command) {
        if let Some(flag) = self.get_toggle_flag(command) {
            *flag = !*flag;
            return;
        }
        if matches!(command, Command::Undo | Command::Redo | Command::RandomizeSeed) {
            self.notifications.last_success = None;
        }
        let Document { preset, history, .. } = &mut self.document;
        match command {
            Command::New => self.confirm_then_run(PendingAction::Open("cave".into())),
            Command::ShowPresets => {
                self.dialogs.active_dialog =
                    Some(Dialog::Presets(PresetPicker::new(&self.waker, &self.preferences.recent_files)))
            }
            Command::Open => self.confirm_then_run(PendingAction::ShowOpenDialog),
            Command::Save => self.save_document(None),
            Command::SaveAs => self.prompt_for_path(FileAction::SaveAs(None)),
            Command::Export => self.dialogs.active_dialog = Some(Dialog::Export(FileAction::Export)),
            Command::LiveExport if self.exporter.live_path().is_some() => self.exporter.stop_live_export(),
            Command::LiveExport => self.dialogs.active_dialog = Some(Dialog::Export(FileAction::LiveExport)),
            Command::WriteBlenderAddon => self.prompt_for_path(FileAction::WriteBlenderAddon),
            Command::Quit => self.confirm_then_run(PendingAction::Quit),
            Command::Undo => history.undo(preset),
            Command::Redo => history.redo(preset),
            // Limit the seed to six digits, so that users can read it out or write it down.
            Command::RandomizeSeed => {
                preset.layout.seed = (RandomState::new().hash_one(preset.layout.seed) % 1_000_000) as u32
            }
            Command::Rotate | Command::Flip | Command::Duplicate | Command::Delete => {
                if let Some(map_data) = &self.preview_builder.map_data {
                    self.map_view.selection.execute_command(command, &mut preset.layout, map_data);
                }
            }
            Command::ClearTouchups => preset.layout.post_edits = Default::default(),
            Command::ClearGuides => {
                (preset.layout.constraints, preset.layout.locked_areas) = Default::default();
                preset.layout.roles.iter_mut().for_each(|role| role.rule.kept_at.clear());
            }
            Command::DecreaseBrushSize => self.map_view.tool_settings.adjust_brush_size(-1),
            Command::IncreaseBrushSize => self.map_view.tool_settings.adjust_brush_size(1),
            Command::FrameAll => self.frame_all(),
            Command::StoreyUp => self.map_view.set_storey(self.map_view.storey + 1),
            Command::StoreyDown => self.map_view.set_storey(self.map_view.storey - 1),
            Command::TopView => self.scene_view.camera.toggle_top_down(),
            Command::LightTheme => self.context.set_theme(if self.context.theme() == Theme::Dark {
                Theme::Light
            } else {
                Theme::Dark
            }),
            Command::TogglePlayback => {
                self.player.toggle_playback();
                self.ensure_map_visible();
            }
            Command::StepBackward => self.player.step_by(-1),
            Command::StepForward => self.player.step_by(1),
            Command::StopPlayback => self.player.stop(),
            Command::StartWalking => {
                self.scene_view.start_walking(&self.context, &self.preview_builder, None)
            }
            Command::ShowShortcuts => self.dialogs.active_dialog = Some(Dialog::Shortcuts),
            Command::ShowManual => self.dialogs.active_dialog = Some(Dialog::Manual(ManualViewer::open(0))),
            Command::ShowAbout => self.dialogs.active_dialog = Some(Dialog::About),
            _ => self.execute_mode_command(command),
        }
    }

    /// Executes a `command` that selects a paint mode, a tool, a brush mode or a view layout.
    fn execute_mode_command(&mut self, command: Command) {
        if let Some(view_layout) = get_view_layout(command) {
            self.preferences.view_layout = view_layout;
        } else {
            self.map_view.apply_tool_command(command);
            self.player.stop();
            self.ensure_map_visible();
        }
    }

    /// Returns the flag that `command` toggles, or `None` if `command` is not a plain toggle.
    fn get_toggle_flag(&mut self, command: Command) -> Option<&mut bool> {
        let preferences = &mut self.preferences;
        Some(match command {
            Command::TogglePathPrompt => &mut preferences.uses_path_prompt,
            Command::ToggleGallery => &mut preferences.is_gallery_open,
            Command::ShowRoute => &mut preferences.display_options.route,
            Command::ShowMarkers => &mut preferences.display_options.markers,
            Command::ShowPaint => &mut preferences.display_options.paint,
            Command::ShowLegend => &mut preferences.display_options.legend,
            Command::ShowTextures => &mut preferences.display_options.textures,
            Command::ShowShadows => &mut preferences.display_options.shadows,
            Command::ShowWireframe => &mut preferences.display_options.wireframe,
            Command::ShowScaleFigure => &mut preferences.display_options.scale_figure,
            Command::ShowStoreyBelow => &mut preferences.display_options.storey_below,
            Command::ToggleExplodedView => &mut preferences.display_options.exploded_view,
            Command::ToggleLooping => &mut self.player.is_looping,
            _ => return None,
        })
    }

    pub(super) fn compute_command_states(&mut self) -> CommandStates {
        CommandStates {
            enabled: Command::iter_all().filter(|&command| self.is_command_enabled(command)).collect(),
            checked: Command::iter_all().filter(|&command| self.is_command_checked(command)).collect(),
        }
    }

    /// Returns whether the menu item or button of `command` is shown as checked.
    fn is_command_checked(&mut self, command: Command) -> bool {
        match command {
            Command::LiveExport => self.exporter.live_path().is_some(),
            Command::TopView => self.scene_view.camera.is_top_down,
            Command::LightTheme => self.context.theme() == Theme::Light,
            Command::TogglePlayback => self.player.is_playing(),
            _ if self.map_view.tool_settings.list_active_commands().contains(&command) => true,
            _ => {
                get_view_layout(command) == Some(self.preferences.view_layout)
                    || self.get_toggle_flag(command).is_some_and(|flag| *flag)
            }
        }
    }

    fn is_command_enabled(&self, command: Command) -> bool {
        let Document { preset, history, .. } = &self.document;
        match command {
            Command::Undo => history.can_undo(),
            Command::Redo => history.can_redo(),
            Command::Export => self.exporter.get_manual_progress().is_none(),
            Command::Rotate | Command::Flip | Command::Duplicate | Command::Delete => {
                self.preview_builder.map_data.as_ref().is_some_and(|map_data| {
                    // Duplicate copies from the generated level, which must therefore match the preset.
                    self.map_view.selection.supports_command(command, &map_data.level)
                        && (command != Command::Duplicate || map_data.is_generated_from(preset))
                })
            }
            Command::ClearTouchups => !preset.layout.post_edits.is_empty(),
            Command::ClearGuides => {
                !preset.layout.constraints.is_empty() || !preset.layout.locked_areas.is_empty()
            }
            Command::StoreyUp => self.map_view.storey + 1 < preset.layout.storey_indices().end,
            Command::StoreyDown => self.map_view.storey > 0,
            Command::ToggleExplodedView | Command::ShowStoreyBelow => preset.layout.is_stacked(),
            Command::StopPlayback => self.player.is_active(),
            Command::StartWalking => self.preview_builder.scene.is_some(),
            _ => true,
        }
    }

    pub(super) fn frame_all(&mut self) {
        self.map_view.frame_all();
        self.scene_view.camera.frame_all();
    }

    /// Switches to the split layout if the map view is hidden.
    fn ensure_map_visible(&mut self) {
        if self.preferences.view_layout == ViewLayout::Scene {
            self.preferences.view_layout = ViewLayout::Both;
        }
    }
}

/// Returns the view layout that `command` selects, if any.
fn get_view_layout(command: Command) -> Option<ViewLayout> {
    match command {
        Command::MapOnly => Some(ViewLayout::Map),
        Command::BothViews => Some(ViewLayout::Both),
        Command::SceneOnly => Some(ViewLayout::Scene),
        _ => None,
    }
}
