//! The timing of generation playback.

use std::ops::Range;

use anahori_core::{Layout, MeshLimits, Progress, Stage};

use crate::error::Error;

/// Maps the ticks of a layout's generation to a normalized playback time from 0 to 1.
///
/// A tick is one increment of generation, and a stage can have from a few ticks to millions. Each stage's
/// duration is proportional to the cube root of its tick count, so that short stages remain visible.
#[derive(Debug, Clone, PartialEq)]
pub struct Timeline {
    /// Each generation stage, with its range of playback time within 0 to 1.
    stages: Vec<(Stage, Range<f64>)>,
}

impl Timeline {
    /// Runs `layout` once to count the ticks of each stage.
    pub fn from_layout(layout: &Layout, limits: &MeshLimits, progress: &Progress) -> Result<Self, Error> {
        let stages = layout.compute_timeline(limits, progress)?;
        // The weight is floor(3 * cbrt(tick count)), in integers because `cbrt` differs between platforms.
        let compute_weight = |stage: &Stage| {
            let tick_count = stage.ticks.end - stage.ticks.start;
            (1_u64..).take_while(|root| root.pow(3) <= 27 * tick_count).count() as f64
        };
        let (total_weight, mut cumulative_weight) = (stages.iter().map(compute_weight).sum::<f64>(), 0.0);
        let attach_time_range = |stage: Stage| {
            let start = cumulative_weight / total_weight;
            cumulative_weight += compute_weight(&stage);
            (stage, start..cumulative_weight / total_weight)
        };
        Ok(Self { stages: stages.into_iter().map(attach_time_range).collect() })
    }

    /// Iterates over the stages, each with its time range.
    pub fn iter_stages(&self) -> impl Iterator<Item = (&Stage, Range<f64>)> {
        self.stages.iter().map(|(stage, time_range)| (stage, time_range.clone()))
    }

    /// Returns the tick that shows the finished level.
    pub fn get_last_tick(&self) -> u64 {
        self.stages.last().map_or(0, |(stage, _)| stage.ticks.end - 1)
    }

    /// Returns the tick that is displayed at the playback `time`, which ranges from 0 to 1.
    pub fn time_to_tick(&self, time: f64) -> u64 {
        let Some((Stage { ticks, .. }, time_range)) =
            self.stages.iter().find(|(_, time_range)| time < time_range.end)
        else {
            return self.get_last_tick();
        };
        let tick_offset = (time - time_range.start) / (time_range.end - time_range.start)
            * (ticks.end - ticks.start) as f64;
        (ticks.start + tick_offset as u64).min(ticks.end - 1)
    }

    /// Returns the playback time, from 0 to 1, at the midpoint of `tick`. Returns 1 if `tick` is out of
    /// range.
    pub fn tick_to_time(&self, tick: u64) -> f64 {
        let Some((Stage { ticks, .. }, time_range)) =
            self.stages.iter().find(|(stage, _)| stage.ticks.contains(&tick))
        else {
            return 1.0;
        };
        time_range.start
            + (time_range.end - time_range.start) * ((tick - ticks.start) as f64 + 0.5)
                / (ticks.end - ticks.start) as f64
    }
}
