use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

/// The error that an operation returns after [`Progress::cancel`] is called.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

/// A thread-safe progress counter and cancellation token for a long-running operation.
#[derive(Debug, Default)]
pub struct Progress {
    is_cancelled: AtomicBool,
    phase: Mutex<&'static str>,
    completed_count: AtomicUsize,
    total_count: AtomicUsize,
}

impl Progress {
    /// Requests cancellation. The operation returns [`Cancelled`] at its next check.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    /// Returns [`Cancelled`] if cancellation was requested. It is one atomic load, so inner loops can call
    /// it.
    #[inline]
    pub fn check_cancelled(&self) -> Result<(), Cancelled> {
        if self.is_cancelled.load(Relaxed) { Err(Cancelled) } else { Ok(()) }
    }

    /// Starts the phase named `phase`, which has `total` units of work.
    pub fn begin_phase(&self, phase: &'static str, total: usize) {
        if let Ok(mut current_phase) = self.phase.lock() {
            *current_phase = phase;
        }
        self.completed_count.store(0, Relaxed);
        self.total_count.store(total, Relaxed);
    }

    /// Counts one unit of work as completed, and checks for cancellation.
    pub fn advance(&self) -> Result<(), Cancelled> {
        self.completed_count.fetch_add(1, Relaxed);
        self.check_cancelled()
    }

    /// Returns the name of the current phase and its completed fraction, from 0 to 1.
    pub fn get_status(&self) -> (&'static str, f32) {
        let fraction =
            self.completed_count.load(Relaxed) as f32 / self.total_count.load(Relaxed).max(1) as f32;
        (self.phase.lock().map_or("", |phase| *phase), fraction.min(1.0))
    }
}
