//! Replays generation tick by tick.

use super::stages::run_stages;
use crate::config::{Layout, MeshLimits};
use crate::grid::{Observer, Snapshot};
use crate::util::{Cancelled, Error, Progress};

/// A section of the playback timeline: one enabled step on one storey, or the passes after the steps.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stage {
    /// The display name, such as the step's id.
    pub name: String,
    /// The stage's tick indices. Never empty.
    pub ticks: std::ops::Range<u64>,
}

impl Layout {
    /// Generates the level and calls `observer` at every tick. The last tick shows the final grid without
    /// post-edits.
    ///
    /// Ticks are not recorded, so seeking backwards requires another call. `observer` may block to pause
    /// generation.
    pub fn run_playback(
        &self,
        limits: &MeshLimits,
        progress: &Progress,
        observer: &mut dyn FnMut(Snapshot<'_>) -> Result<(), Cancelled>,
    ) -> Result<(), Error> {
        let observer = Some(Observer::new(observer));
        if self.locked_areas.is_empty() {
            return run_stages(self, limits, progress, observer).map(drop);
        }
        // Only the attempt that preserves the locked areas is shown.
        let layout = self.resolve_locked_areas(&self.generate_unedited(limits, progress)?);
        run_stages(&layout, limits, progress, observer).map(drop)
    }

    /// Generates the level once, and returns the tick range of each stage.
    pub fn compute_timeline(&self, limits: &MeshLimits, progress: &Progress) -> Result<Vec<Stage>, Error> {
        self.validate()?;
        let names = self.list_stage_names();
        let mut end_ticks = vec![0; names.len()];
        self.run_playback(limits, progress, &mut |snapshot| {
            end_ticks[snapshot.stage_index] = snapshot.tick + 1;
            Ok(())
        })?;
        let start_ticks = [0].into_iter().chain(end_ticks.iter().copied());
        Ok(names
            .into_iter()
            .zip(start_ticks.zip(&end_ticks))
            .map(|(name, (start, &end))| Stage { name, ticks: start..end })
            .collect())
    }
}
