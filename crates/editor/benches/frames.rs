//! Measures the editor's latency and frame times on the real app, with no window and no GPU.

use std::time::{Duration, Instant};

use anahori::{CellPos, Preset, Progress};
use anahori_editor::{App, Command, LaunchOptions};
use eframe::egui::Pos2;
use egui_kittest::Harness;

type EditorHarness = Harness<'static, App>;

/// Opens `source`, applies `settings` and waits for the first build.
fn open_editor(source: &str, settings: &str) -> EditorHarness {
    let launch = LaunchOptions { source: Some(source.into()), recovery_directory: None };
    let mut editor = Harness::builder()
        .with_size([1440.0, 860.0])
        .with_accessibility_check(false)
        .build_eframe(|creation| App::new(creation, launch));
    apply_settings(&mut editor.state_mut().document.preset, settings);
    run_frames_until(&mut editor, |app| !app.is_busy());
    editor
}

/// Applies `settings`, a whitespace-separated list of `key=value` pairs, to `preset`.
fn apply_settings(preset: &mut Preset, settings: &str) {
    settings
        .split_whitespace()
        .filter_map(|setting| setting.split_once('='))
        .for_each(|(key, value)| preset.set(key, value).unwrap());
}

/// Runs at least one frame, at about 60 Hz, until `is_done` holds. Returns the UI thread's time for each
/// frame.
fn run_frames_until(editor: &mut EditorHarness, is_done: impl Fn(&App) -> bool) -> Vec<Duration> {
    let mut frame_times = Vec::new();
    while frame_times.is_empty() || !is_done(editor.state()) {
        frame_times.push(measure_duration(|| editor.step()));
        std::thread::sleep(Duration::from_millis(16).saturating_sub(frame_times[frame_times.len() - 1]));
    }
    frame_times
}

fn measure_duration(operation: impl FnOnce()) -> Duration {
    let start_time = Instant::now();
    operation();
    start_time.elapsed()
}

/// Prints a Markdown table row with the median and the maximum of `times`.
fn print_row(label: &str, target: &str, times: impl IntoIterator<Item = Duration>) {
    let mut times: Vec<_> = times.into_iter().map(|time| time.as_secs_f64() * 1e3).collect();
    times.sort_by(f64::total_cmp);
    println!(
        "| {label} | {target} | **{:.1} ms** | {:.1} ms |",
        times[times.len() / 2],
        times[times.len() - 1]
    );
}

/// Simulates a slider drag: applies `get_settings(step)` for each step with the pointer held down. Returns
/// the duration of each build.
fn measure_slider_drag(mut editor: EditorHarness, get_settings: impl Fn(u32) -> String) -> Vec<Duration> {
    editor.drag_at(Pos2::new(1.0, 859.0));
    let measure_step = |step| {
        apply_settings(&mut editor.state_mut().document.preset, &get_settings(step));
        run_frames_until(&mut editor, |app| !app.is_busy());
        editor.state().preview_builder.build_duration
    };
    (0..21).map(measure_step).collect()
}

fn benchmark_sliders() {
    for (name, settings) in [
        ("256x256 solid", "grid.width=256 grid.height=256"),
        ("64x64 organic, roofed", "mesh.style=organic mesh.ceiling=true"),
    ] {
        let times = measure_slider_drag(open_editor("cave", settings), |step| {
            format!("seed={step} walk.floor=0.{}", 490 + step)
        });
        print_row(&format!("A layout slider to both previews: {name} cave"), "16.7 ms", times);
    }
    for name in ["crypt", "abyss", "garden", "keep"] {
        let times =
            measure_slider_drag(open_editor(name, ""), |step| format!("seed={}", std::process::id() + step));
        print_row(&format!("The same: `{name}`"), "16.7 ms", times);
    }
    for (name, settings) in [("abyss", ""), ("cave", "grid.width=1024 grid.height=1024")] {
        let times = measure_slider_drag(open_editor(name, settings), |step| {
            format!("wall.color=#8080{:02x}", 10 * step)
        });
        print_row(
            &format!("A colour: `{name}`{}", if settings.is_empty() { "" } else { " 1024x1024" }),
            "16.7 ms",
            times,
        );
    }
}

fn main() {
    println!("\n| Work | Target | Median | Worst |\n|---|---|---|---|");
    print_row(
        "Start-up to the first level, window and GPU aside",
        "",
        (0..5).map(|_| measure_duration(|| drop(open_editor("cave", "")))),
    );
    benchmark_sliders();

    let mut large_editor = open_editor("cave", "grid.width=1024 grid.height=1024");
    let (mut display_times, mut rebuild_times) = (Vec::new(), Vec::new());
    for y in 0..11 {
        (400..600).for_each(|x| {
            large_editor
                .state_mut()
                .document
                .preset
                .layout
                .constraints
                .set_cell(CellPos::new(x, 90 * y), Some(y % 2 == 0))
        });
        display_times.push(run_frames_until(&mut large_editor, |app| !app.is_busy())[0]);
        rebuild_times.push(measure_duration(|| {
            drop(large_editor.state().document.preset.generate(&Progress::default()))
        }));
    }
    print_row("Paint stroke on 1024x1024 to the stroke shown on the plan", "16.7 ms", display_times);
    print_row("The same, to the plan dug and routed again", "16.7 ms", rebuild_times);

    for (name, mut editor) in [
        ("`crypt`", open_editor("crypt", "")),
        ("1024x1024", open_editor("cave", "grid.width=1024 grid.height=1024")),
    ] {
        let measure_touchup = |stroke_index: u32| {
            let layout = &mut editor.state_mut().document.preset.layout;
            let (min_x, y) = (
                (layout.grid.width - 10) * (stroke_index * 7 % 11) / 11,
                layout.grid.height * stroke_index / 11,
            );
            (min_x..min_x + 10).for_each(|x| {
                layout.post_edits.cells.set(CellPos::new(x, y), Some(stroke_index.is_multiple_of(2)))
            });
            run_frames_until(&mut editor, |app| !app.is_busy());
            editor.state().preview_builder.build_duration
        };
        print_row(&format!("A touch-up to both previews: {name}"), "16.7 ms", (0..11).map(measure_touchup));
    }

    large_editor.state_mut().run_command(Command::TogglePlayback);
    run_frames_until(&mut large_editor, |app| app.player.frame.is_some());
    let measure_seek = |step: u32| {
        large_editor.state_mut().player.seek(f64::from(step * 7 % 11) / 11.0);
        measure_duration(|| drop(run_frames_until(&mut large_editor, |app| !app.player.is_awaiting_frame())))
    };
    print_row("Scrubbing playback on 1024x1024", "", (0..11).map(measure_seek));

    let mut gallery_editor = open_editor("cave", "");
    gallery_editor.state_mut().run_command(Command::ToggleGallery);
    print_row(
        "200 thumbnails",
        "",
        [measure_duration(|| drop(run_frames_until(&mut gallery_editor, |app| !app.is_busy())))],
    );

    let (mut frame_times, mut cancellation_times) = (Vec::new(), Vec::new());
    for source in ["cave", "maze", "cavern"] {
        let mut editor = open_editor(source, "");
        apply_settings(&mut editor.state_mut().document.preset, "grid.width=4096 grid.height=4096");
        frame_times.extend(run_frames_until(&mut editor, |app| !app.is_busy()));
        for frame_count in [3, 11, 23] {
            apply_settings(
                &mut editor.state_mut().document.preset,
                &format!("grid.width=4096 grid.height=4096 seed={frame_count}"),
            );
            (0..frame_count).for_each(|_| frame_times.extend(run_frames_until(&mut editor, |_| true)));
            apply_settings(&mut editor.state_mut().document.preset, "grid.width=16 grid.height=16");
            let start_time = Instant::now();
            editor.step();
            while editor.state().preview_builder.is_superseded() {
                editor.step();
            }
            cancellation_times.push(start_time.elapsed());
            run_frames_until(&mut editor, |app| !app.is_busy());
        }
    }
    print_row("UI thread, each frame while 4096x4096 builds", "16.7 ms", frame_times);
    print_row("A superseded 4096x4096 build, until it has stopped", "50 ms", cancellation_times);
}
