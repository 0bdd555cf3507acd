//! A cancellable background worker that runs only the latest submitted task.

use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::{Duration, Instant};

use anahori::Progress;

/// The time that a running task may continue after a newer task is queued. Without this delay, dragging a
/// slider would cancel every task before it produced a result.
const GRACE_PERIOD: Duration = Duration::from_millis(12);

type Task<T> = Box<dyn FnOnce(&Progress, &mut dyn FnMut(T)) + Send>;
type ResultReceiver<T> = Receiver<Result<T, TaskPanic>>;

/// A callback that requests a UI repaint after a delay.
#[derive(Clone)]
pub struct Waker(Arc<dyn Fn(Duration) + Send + Sync>);

impl Waker {
    pub fn new(wake_after: impl Fn(Duration) + Send + Sync + 'static) -> Self {
        Self(Arc::new(wake_after))
    }

    pub(super) fn wake_after(&self, delay: Duration) {
        self.0(delay);
    }

    /// Returns whether `deadline` has passed. If it has not, requests a repaint for that time.
    pub(super) fn poll_deadline(&self, deadline: Instant) -> bool {
        let delay = deadline.saturating_duration_since(Instant::now());
        if !delay.is_zero() {
            self.wake_after(delay);
        }
        delay.is_zero()
    }

    pub(super) fn wake(&self) {
        self.0(Duration::ZERO);
    }
}

/// The message of a panic in a task.
#[derive(Debug, PartialEq, Eq)]
pub struct TaskPanic(String);

impl fmt::Display for TaskPanic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a fault in Anahori stopped it ({})", self.0)
    }
}

/// Runs one task at a time on a background thread. A new task replaces the queued one and cancels the running
/// one after a grace period.
pub struct Worker<T> {
    waker: Waker,
    running_task: Option<(Arc<Progress>, ResultReceiver<T>)>,
    /// The queued task, and the time at which the running task was first superseded.
    queued_task: Option<(Task<T>, Instant)>,
}

impl<T: Send + 'static> Worker<T> {
    pub fn new(waker: &Waker) -> Self {
        Self { waker: waker.clone(), running_task: None, queued_task: None }
    }

    /// Queues `task`, which receives its [`Progress`] and a callback for sending results.
    pub fn submit(&mut self, task: impl FnOnce(&Progress, &mut dyn FnMut(T)) + Send + 'static) {
        let superseded_at =
            self.queued_task.take().map_or_else(Instant::now, |(_, superseded_at)| superseded_at);
        self.queued_task = Some((Box::new(task), superseded_at));
        self.schedule_queued_task();
    }

    /// Returns the results sent since the last call, and starts the queued task if the running one has ended.
    pub fn poll(&mut self) -> Vec<Result<T, TaskPanic>> {
        let mut results = Vec::new();
        while let Some((_, receiver)) = &self.running_task {
            match receiver.try_recv() {
                Ok(result) => results.push(result),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => {
                    self.running_task = None;
                    self.waker.wake();
                }
            }
        }
        self.schedule_queued_task();
        results
    }

    /// Returns the results of [`Self::poll`], with each panic replaced by the value of `convert_panic`.
    pub fn poll_or_else(&mut self, convert_panic: impl Fn(TaskPanic) -> T) -> Vec<T> {
        self.poll().into_iter().map(|result| result.unwrap_or_else(&convert_panic)).collect()
    }

    /// Returns the progress of the running task, or `None` if the worker is idle.
    pub fn progress(&self) -> Option<&Progress> {
        self.running_task.as_ref().map(|(progress, _)| &**progress)
    }

    /// Returns whether a queued task is waiting for the running one to stop.
    pub fn is_superseded(&self) -> bool {
        self.queued_task.is_some()
    }

    /// Drops the queued task and requests cancellation of the running one.
    pub fn cancel(&mut self) {
        self.queued_task = None;
        if let Some(progress) = self.progress() {
            progress.cancel();
        }
    }

    /// Blocks until the running and queued tasks have ended, and discards their results.
    pub fn wait_until_idle(&mut self) {
        while let Some((_, receiver)) = self.running_task.take() {
            receiver.iter().for_each(drop);
            self.schedule_queued_task();
        }
    }

    /// Starts the queued task if the worker is idle, or cancels the running task once its grace period has
    /// passed.
    fn schedule_queued_task(&mut self) {
        let Some((progress, _)) = &self.running_task else {
            if let Some((task, _)) = self.queued_task.take() {
                self.spawn_task(task);
            }
            return;
        };
        match &self.queued_task {
            Some((_, superseded_at)) if superseded_at.elapsed() >= GRACE_PERIOD => progress.cancel(),
            Some(_) => self.waker.wake(),
            None => {}
        }
    }

    fn spawn_task(&mut self, task: Task<T>) {
        let (progress, (sender, receiver), waker) =
            (Arc::new(Progress::default()), mpsc::channel(), self.waker.clone());
        self.running_task = Some((progress.clone(), receiver));
        std::thread::spawn(move || {
            let mut send = |result| {
                let _ = sender.send(Ok(result));
                waker.wake();
            };
            if let Err(payload) = panic::catch_unwind(AssertUnwindSafe(|| task(&progress, &mut send))) {
                let formatted_message = payload.downcast_ref::<String>().map(String::as_str);
                let message =
                    formatted_message.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
                let _ = sender.send(Err(TaskPanic(message.to_owned())));
            }
            drop(sender);
            waker.wake();
        });
    }
}

impl<T> Drop for Worker<T> {
    fn drop(&mut self) {
        if let Some((progress, _)) = &self.running_task {
            progress.cancel();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{TaskPanic, Waker, Worker};

    #[test]
    fn panic_is_reported_after_earlier_results() {
        let (mut worker, mut results) = (Worker::new(&Waker::new(drop)), Vec::new());
        worker.submit(|_, send| {
            send(1);
            panic!("tile {}", 7);
        });
        while worker.progress().is_some() {
            results.extend(worker.poll());
        }
        assert_eq!(results, [Ok(1), Err(TaskPanic("tile 7".into()))]);
    }
}
