//! Cancels an export on Ctrl+C or a termination signal.

use std::sync::LazyLock;

use anahori::Progress;

/// The exit code of a process that SIGINT terminated, by shell convention.
pub const INTERRUPTED_EXIT_CODE: u8 = 130;

/// The progress handle that the signal handler cancels.
pub static PROGRESS: LazyLock<Progress> = LazyLock::new(Progress::default);

/// Makes the first signal cancel [`PROGRESS`], so that the export deletes its temporary file. A second signal
/// exits immediately.
pub fn install_signal_handler() {
    // This fails if a signal is ignored, as under `nohup`. The signal must then stay ignored.
    let _ = ctrlc::try_set_handler(|| match PROGRESS.check_cancelled() {
        Ok(()) => PROGRESS.cancel(),
        Err(_) => std::process::exit(INTERRUPTED_EXIT_CODE.into()),
    });
}
