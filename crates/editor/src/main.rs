// Prevents a console window from opening on Windows.
#![cfg_attr(all(windows, not(debug_assertions)), windows_subsystem = "windows")]

use std::path::PathBuf;
use std::process::ExitCode;

use anahori_editor::{App, LaunchOptions};
use clap::Parser;
use eframe::egui::ViewportBuilder;

/// Designs caves, mazes and dungeons, and exports them as game-ready .glb
#[derive(Parser)]
#[command(version)]
struct Args {
    /// A built-in name, a .toml, a .glb that Anahori exported, or a .txt or .png plan. By default, the last one
    preset: Option<PathBuf>,
}

fn main() -> ExitCode {
    let data_directory = directories::ProjectDirs::from("", "", "anahori")
        .map(|project_directories| project_directories.data_dir().to_owned());
    let launch_options = LaunchOptions {
        source: Args::parse().preset,
        recovery_directory: data_directory.map(|data_directory| data_directory.join("recovery")),
    };
    let viewport = ViewportBuilder::default()
        .with_app_id("anahori")
        .with_inner_size([1440.0, 860.0])
        .with_min_inner_size([1024.0, 640.0])
        .with_icon(anahori_editor::create_window_icon());
    let native_options = eframe::NativeOptions {
        viewport,
        event_loop_builder: Some(Box::new(configure_event_loop)),
        ..Default::default()
    };
    let Err(error) = eframe::run_native(
        "Anahori",
        native_options,
        Box::new(|creation_context| Ok(Box::new(App::new(creation_context, launch_options)))),
    ) else {
        return ExitCode::SUCCESS;
    };

    let missing_resource = if matches!(error, eframe::Error::Wgpu(_)) {
        "graphics adapter (Vulkan, Metal, DirectX 12 or OpenGL)"
    } else {
        "display"
    };
    let message = format!(
        "The editor cannot open, because it found no {missing_resource}.\n\
         Levels can be exported without one:\n\n    anahori export cave -o cave.glb\n\n\
         From a checkout, put `cargo run --release -p anahori --` in place of `anahori`."
    );
    eprintln!("{message}");
    if let eframe::Error::Wgpu(cause) = error {
        eprintln!("\nThe graphics library said: {cause}");
    }
    if cfg!(windows) {
        rfd::MessageDialog::new().set_title("Anahori").set_description(message).show();
    }
    ExitCode::FAILURE
}

/// Disables the default macOS menu, which handles Cmd+Q by exiting immediately. The editor then receives the
/// shortcut and can prompt about unsaved changes.
#[cfg(target_os = "macos")]
fn configure_event_loop(builder: &mut eframe::EventLoopBuilder<eframe::UserEvent>) {
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(builder, false);
}

#[cfg(not(target_os = "macos"))]
fn configure_event_loop(_: &mut eframe::EventLoopBuilder<eframe::UserEvent>) {}
