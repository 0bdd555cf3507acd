//! Exports a range of seeds in parallel, and reports those that fail in seed order.

use std::io::ErrorKind;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anahori::{Error, Progress, Warning};
use anyhow::bail;
use indicatif::ProgressBar;
use rayon::prelude::*;

use crate::console;

pub const SEED_PLACEHOLDER: &str = "{seed}";

/// Seeds run in blocks of this size, and results are reported after each block. A batch stops if its
/// whole first block fails, since the cause is then unlikely to be the seed.
const BLOCK_SIZE: usize = 1000;

/// Returns `path_template` with `seed` in place of each [`SEED_PLACEHOLDER`].
pub fn substitute_seed(path_template: &Path, seed: u32) -> PathBuf {
    match path_template.to_str() {
        Some(text) => text.replace(SEED_PLACEHOLDER, &seed.to_string()).into(),
        None => path_template.to_owned(),
    }
}

/// Calls `export_seed` for each of `seeds`, and returns an error if any call failed.
///
/// Stops early on cancellation through `progress`, on a full disk, or if the first [`BLOCK_SIZE`] seeds all fail.
pub fn export_seeds(
    seeds: RangeInclusive<u32>,
    path_template: &Path,
    progress: &Progress,
    export_seed: impl Fn(u32) -> Result<Vec<Warning>, Error> + Sync,
) -> anyhow::Result<()> {
    let seeds: Vec<_> = seeds.collect();
    let progress_bar = console::create_seed_progress_bar(seeds.len());
    let is_disk_full = AtomicBool::new(false);
    let should_stop = || progress.check_cancelled().is_err() || is_disk_full.load(Relaxed);
    let run_seed = |&seed: &u32| {
        if should_stop() {
            return None;
        }
        let result = export_seed(seed);
        is_disk_full.fetch_or(result.as_ref().is_err_and(is_disk_full_error), Relaxed);
        for warning in result.iter().flatten() {
            progress_bar.suspend(|| console::print_warning(format_args!("seed {seed}: {warning}")));
        }
        progress_bar.inc(1);
        Some((seed, result.err()))
    };

    let mut failures = FailureLog { path_template, progress_bar: &progress_bar, pending_range: None };
    let (mut written_count, mut failed_count) = (0, 0);
    for block in seeds.chunks(BLOCK_SIZE) {
        for (seed, error) in block.par_iter().filter_map(run_seed).collect::<Vec<_>>() {
            match error {
                None => written_count += 1,
                Some(Error::Cancelled) => {}
                Some(error) => {
                    failed_count += 1;
                    failures.record_failure(seed, error.to_string());
                }
            }
        }
        if should_stop() || written_count == 0 {
            break;
        }
    }
    failures.flush();

    progress.check_cancelled().map_err(Error::from)?;
    let skipped_count = seeds.len() - written_count - failed_count;
    let summary = format!("{failed_count} of {} seeds failed, {written_count} written", seeds.len());
    match (failed_count, skipped_count) {
        (0, _) => Ok(()),
        (_, 0) => bail!(summary),
        _ if is_disk_full.into_inner() => {
            bail!("{summary}, {skipped_count} skipped because the disk is full")
        }
        _ => bail!("{summary}, {skipped_count} skipped because the first {BLOCK_SIZE} all failed"),
    }
}

fn is_disk_full_error(error: &Error) -> bool {
    matches!(error, Error::Write { cause, .. } if matches!(cause.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded))
}

/// Consecutive seeds that failed with the same message.
struct FailureRange {
    first_seed: u32,
    last_seed: u32,
    /// The message of `first_seed`.
    message: String,
    /// The message with the path template in place of the output path.
    message_template: String,
}

/// Prints one line for each [`FailureRange`].
struct FailureLog<'a> {
    path_template: &'a Path,
    progress_bar: &'a ProgressBar,
    /// The range that the next failure may extend.
    pending_range: Option<FailureRange>,
}

impl FailureLog<'_> {
    /// Records the failure of `seed`, which must be greater than each seed recorded earlier.
    fn record_failure(&mut self, seed: u32, message: String) {
        let path = substitute_seed(self.path_template, seed);
        let message_template =
            message.replace(&*path.to_string_lossy(), &self.path_template.to_string_lossy());
        match &mut self.pending_range {
            Some(range) if range.last_seed + 1 == seed && range.message_template == message_template => {
                range.last_seed = seed;
            }
            _ => {
                self.flush();
                self.pending_range =
                    Some(FailureRange { first_seed: seed, last_seed: seed, message, message_template });
            }
        }
    }

    /// Prints the pending range, if there is one.
    fn flush(&mut self) {
        let Some(FailureRange { first_seed, last_seed, message, message_template }) =
            self.pending_range.take()
        else {
            return;
        };
        let line = if first_seed == last_seed {
            format!("seed {first_seed}: {message}")
        } else {
            format!("seeds {first_seed}..{last_seed}: {message_template}")
        };
        self.progress_bar.suspend(|| console::print_error(line));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;

    use super::*;

    #[test]
    fn full_disk_stops_the_batch() {
        let call_count = AtomicUsize::new(0);
        // The first call succeeds, so the check of the first block cannot be what stops the batch.
        let export_seed = |_| match call_count.fetch_add(1, Relaxed) {
            0 => Ok(Vec::new()),
            _ => Err(Error::Write { path: "a.glb".into(), cause: ErrorKind::StorageFull.into() }),
        };
        let error =
            export_seeds(1..=5000, Path::new("a.glb"), &Progress::default(), export_seed).unwrap_err();
        assert!(error.to_string().ends_with("skipped because the disk is full"), "{error}");
        assert!(call_count.into_inner() <= 1 + rayon::current_num_threads());
    }
}
