//! Prints progress, warnings and errors to stderr. Progress bars appear only on a terminal.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anahori::Progress;
use indicatif::{ProgressBar, ProgressStyle};

/// The interval between updates of a progress bar. A task that finishes sooner shows no bar.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(250);

pub fn print_warning(warning: impl Display) {
    let _ = writeln!(io::stderr(), "warning: {warning}");
}

pub fn print_error(error: impl Display) {
    let _ = writeln!(io::stderr(), "error: {error}");
}

fn create_progress_bar(length: u64, template: &str) -> ProgressBar {
    ProgressBar::new(length)
        .with_style(ProgressStyle::with_template(template).unwrap_or(ProgressStyle::default_bar()))
}

/// Creates a progress bar for `seed_count` seeds, which is cleared when dropped.
pub fn create_seed_progress_bar(seed_count: usize) -> ProgressBar {
    create_progress_bar(seed_count as u64, "{wide_bar} {pos}/{len} seeds, {eta} left")
}

/// Runs `task`, and displays `progress` if it takes longer than [`PROGRESS_INTERVAL`].
pub fn run_with_progress_bar<T>(progress: &Progress, task: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return task();
    }
    let (sender, receiver) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let progress_bar = create_progress_bar(100, "{msg:8} {wide_bar} {elapsed}");
            while receiver.recv_timeout(PROGRESS_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                let (phase, fraction) = progress.get_status();
                progress_bar.set_message(phase);
                progress_bar.set_position((100.0 * fraction) as u64);
            }
        });
        // Dropping the sender, on return or on a panic, ends the polling thread.
        let _sender = sender;
        task()
    })
}
