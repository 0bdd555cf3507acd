//! Generates thumbnails and statistics for a range of seeds.

use std::ops::RangeInclusive;
use std::sync::Arc;

use anahori::config::MeshLimits;
use anahori::{Condition, Layout, Measure, Measures, Search};

use super::thumbnail::Thumbnail;
use super::worker::{Waker, Worker};
use crate::document::{Notification, Notifications};

/// The statistics and thumbnail of the level that `seed` generates.
pub struct GalleryEntry {
    pub seed: u32,
    pub measures: Measures,
    pub thumbnail: Arc<Thumbnail>,
}

/// The levels that the current layout generates for a range of seeds, with sort and filter settings.
pub struct Gallery {
    pub entries: Vec<GalleryEntry>,
    pub first_seed: u32,
    pub seed_count: u32,
    /// The measure to sort by. `None` sorts by seed.
    pub sort_measure: Option<Measure>,
    pub is_ascending: bool,
    /// The comma-separated [`Condition`]s that a displayed entry must meet.
    pub filter: String,
    /// The inputs of `entries`: the layout with `seed` set to 0, the mesh limits and the seed range. `None`
    /// while the gallery is closed.
    cache_key: Option<(Layout, MeshLimits, RangeInclusive<u32>)>,
    worker: Worker<GalleryEntry>,
    waker: Waker,
}

impl Gallery {
    pub const MAX_SEED_COUNT: u32 = 2000;

    pub fn new(waker: &Waker) -> Self {
        Self {
            entries: Vec::new(),
            first_seed: 1,
            seed_count: 200,
            sort_measure: None,
            is_ascending: false,
            filter: String::new(),
            cache_key: None,
            worker: Worker::new(waker),
            waker: waker.clone(),
        }
    }

    pub fn is_busy(&self) -> bool {
        self.worker.progress().is_some()
    }

    /// Collects finished entries, and restarts generation if `layout` or the seed range changed. A `layout`
    /// of `None` means that the gallery is closed, and stops the work.
    pub fn update(&mut self, layout: Option<&(Layout, MeshLimits)>, notifications: &mut Notifications) {
        let seeds = self.first_seed..=self.first_seed.saturating_add(self.seed_count - 1);
        let cache_key = layout.map(|(layout, limits)| (Layout { seed: 0, ..layout.clone() }, *limits, seeds));
        if cache_key != self.cache_key {
            // Replace the worker, so that no entry of the previous layout can still arrive.
            (self.worker, self.entries, self.cache_key) =
                (Worker::new(&self.waker), Vec::new(), cache_key.clone());
            if let Some((mut layout, limits, seeds)) = cache_key {
                self.worker.submit(move |progress, send| {
                    for seed in seeds.take_while(|_| progress.check_cancelled().is_ok()) {
                        layout.seed = seed;
                        if let Ok(level) = layout.generate_with(&limits, progress) {
                            send(GalleryEntry {
                                seed,
                                measures: level.measures(),
                                thumbnail: Thumbnail::from_level(&level),
                            });
                        }
                    }
                });
            }
        }
        for result in self.worker.poll() {
            match result {
                Ok(entry) => self.entries.push(entry),
                Err(panic) => notifications
                    .push(Notification::from_error(format_args!("The seeds are incomplete: {panic}"))),
            }
        }
    }

    /// Returns the indices of the entries that pass the filter, in sort order, or the filter's parse error.
    pub fn list_visible_indices(&self) -> Result<Vec<usize>, String> {
        let conditions = self
            .filter
            .split(',')
            .filter(|text| !text.trim().is_empty())
            .map(str::parse::<Condition>)
            .collect::<Result<_, _>>()?;
        let mut search = Search::new(0..=0, self.sort_measure.unwrap_or(Measure::ComponentCount));
        search.conditions = conditions;
        search.is_ascending = self.is_ascending;
        let mut indices: Vec<_> =
            (0..self.entries.len()).filter(|&index| search.is_match(&self.entries[index].measures)).collect();
        if self.sort_measure.is_some() {
            indices.sort_by(|&a, &b| {
                search.compare_measures(&self.entries[a].measures, &self.entries[b].measures)
            });
        }
        Ok(indices)
    }
}
