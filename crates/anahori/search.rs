//! Searches a range of seeds for levels whose metrics (`Measures`) satisfy a list of conditions.

use std::cmp::Ordering;
use std::ops::RangeInclusive;
use std::str::FromStr;

use anahori_core::params::{Param, is_same_name};
use anahori_core::{Cancelled, Layout, Level, Measure, Measures, Progress};
use rayon::prelude::*;

use crate::error::Error;
use crate::preset::Preset;

type Comparison = fn(&f64, &f64) -> bool;

/// The comparison operators. Longer ones come first, so that `>=` is not parsed as `>`.
const OPERATORS: [(&str, Comparison); 7] = [
    (">=", f64::ge),
    ("<=", f64::le),
    ("==", f64::eq),
    ("!=", f64::ne),
    (">", f64::gt),
    ("<", f64::lt),
    ("=", f64::eq),
];

/// A predicate on one measure, parsed from text such as `route_length>200`, `route>200` or `floor<40%`.
#[derive(Debug, Clone, Copy)]
pub struct Condition {
    measure: Measure,
    comparison: Comparison,
    threshold: f64,
}

impl FromStr for Condition {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let ((measure_name, operand), comparison) = OPERATORS
            .iter()
            .find_map(|&(operator, comparison)| Some((text.split_once(operator)?, comparison)))
            .ok_or("expected a measure, a comparison and a number, such as route_length>200")?;
        let (number, is_percentage) =
            operand.trim().strip_suffix('%').map_or((operand, false), |number| (number, true));
        let number = number.trim().parse().ok().filter(|number: &f64| number.is_finite());
        let number = number.ok_or_else(|| format!("{:?} is not a number", operand.trim()))?;
        let threshold = if is_percentage { number / 100.0 } else { number };
        Ok(Self { measure: parse_measure(measure_name)?, comparison, threshold })
    }
}

/// Parses `name` as a measure's full name, its singular or its first word: `route` is `route_length`.
fn parse_measure(name: &str) -> Result<Measure, String> {
    let matches_abbreviation = |measure: &Measure| {
        let first_word = measure.name().split('_').next().unwrap_or_default();
        let singulars = [measure.name().strip_suffix('s'), measure.name().strip_suffix("es")];
        singulars
            .into_iter()
            .flatten()
            .chain([first_word])
            .any(|abbreviation| is_same_name(abbreviation, name))
    };
    Measure::from_value(&name.into())
        .or_else(|message| Measure::ALL.iter().copied().find(matches_abbreviation).ok_or(message))
}

/// A search for the seeds whose levels meet some conditions.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Search {
    /// The seeds to evaluate, at most [`Self::MAX_SEED_COUNT`].
    pub seeds: RangeInclusive<u32>,
    /// The conditions, all of which a match must meet.
    pub conditions: Vec<Condition>,
    /// The measure by which matches are sorted.
    pub sort_measure: Measure,
    /// Whether the lowest value of `sort_measure` comes first. By default, the highest does.
    pub is_ascending: bool,
}

/// A seed whose level meets the conditions of a [`Search`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct SearchMatch {
    /// The matching seed.
    pub seed: u32,
    /// The measures of the seed's level.
    pub measures: Measures,
}

/// The result of [`Search::find_best`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct SearchResults {
    /// The first matches in sort order.
    pub best_matches: Vec<SearchMatch>,
    /// The total number of matching seeds, including those omitted from `best_matches`.
    pub match_count: usize,
}

impl Search {
    /// The maximum number of seeds in one search or one batch export.
    pub const MAX_SEED_COUNT: usize = 1_000_000;

    /// Creates a search of `seeds` with no conditions, sorted by descending `sort_measure`.
    pub fn new(seeds: RangeInclusive<u32>, sort_measure: Measure) -> Self {
        Self { seeds, conditions: Vec::new(), sort_measure, is_ascending: false }
    }

    /// Evaluates `preset` with every seed in parallel, calling `on_seed_done` after each. Returns the matches
    /// in sort order, with ties ordered by seed.
    ///
    /// A seed that fails to generate is skipped. If all seeds fail, the error of the first is returned.
    pub fn run(
        &self,
        preset: &Preset,
        progress: &Progress,
        on_seed_done: impl Fn() + Sync,
    ) -> Result<Vec<SearchMatch>, Error> {
        self.find_matches(preset, Level::measures_with_progress, progress, on_seed_done)
    }

    /// Returns the first `max_count` matches of [`Self::run`], and the total match count.
    ///
    /// This is faster than `run` if neither `conditions` nor `sort_measure` depends on region segmentation.
    /// Regions are then computed only for the returned matches.
    pub fn find_best(
        &self,
        max_count: usize,
        preset: &Preset,
        progress: &Progress,
        on_seed_done: impl Fn() + Sync,
    ) -> Result<SearchResults, Error> {
        let mut used_measures =
            self.conditions.iter().map(|condition| condition.measure).chain([self.sort_measure]);
        if used_measures.any(Measure::needs_regions) {
            let matches = self.run(preset, progress, on_seed_done)?;
            let best_matches = matches.iter().take(max_count).copied().collect();
            return Ok(SearchResults { best_matches, match_count: matches.len() });
        }
        let matches = self.find_matches(preset, Measures::compute_without_regions, progress, on_seed_done)?;
        let generate_level = create_level_generator(preset, progress);
        let complete_measures = |&SearchMatch { seed, .. }: &SearchMatch| {
            let level = generate_level(seed)?;
            Ok(SearchMatch { seed, measures: level.measures_with_progress(progress)? })
        };
        let best_matches =
            matches.par_iter().take(max_count).map(complete_measures).collect::<Result<_, Error>>()?;
        Ok(SearchResults { best_matches, match_count: matches.len() })
    }

    fn find_matches(
        &self,
        preset: &Preset,
        compute_measures: fn(&Level, &Progress) -> Result<Measures, Cancelled>,
        progress: &Progress,
        on_seed_done: impl Fn() + Sync,
    ) -> Result<Vec<SearchMatch>, Error> {
        let seed_count = self.seeds.clone().count();
        if seed_count > Self::MAX_SEED_COUNT {
            let message =
                format!("a search takes at most {} seeds, found {seed_count}", Self::MAX_SEED_COUNT);
            return Err(Error::InvalidInput(message));
        }
        let generate_level = create_level_generator(preset, progress);
        let evaluate_seed = |seed| {
            let result = generate_level(seed);
            on_seed_done();
            Some(SearchMatch { seed, measures: compute_measures(&result.ok()?, progress).ok()? })
        };
        let mut matches: Vec<_> = self.seeds.clone().into_par_iter().filter_map(evaluate_seed).collect();
        progress.check_cancelled()?;
        if matches.is_empty() {
            // Every seed failed, so the first is generated again to obtain its error.
            generate_level(*self.seeds.start())?;
        }
        matches.retain(|candidate| self.is_match(&candidate.measures));
        matches.sort_by(|a, b| self.compare_measures(&a.measures, &b.measures));
        Ok(matches)
    }

    /// Returns whether `measures` meets every condition.
    pub fn is_match(&self, measures: &Measures) -> bool {
        self.conditions
            .iter()
            .all(|condition| (condition.comparison)(&measures.get(condition.measure), &condition.threshold))
    }

    /// Compares `a` and `b` in the sort order of the search. `Less` means that `a` comes first.
    pub fn compare_measures(&self, a: &Measures, b: &Measures) -> Ordering {
        let ordering = a.get(self.sort_measure).total_cmp(&b.get(self.sort_measure));
        if self.is_ascending { ordering } else { ordering.reverse() }
    }
}

/// Returns a function that generates the level of `preset` for a seed.
fn create_level_generator(
    preset: &Preset,
    progress: &Progress,
) -> impl Fn(u32) -> Result<Level, Error> + Sync {
    let (layout, limits) = preset.resolve_layout();
    move |seed| {
        progress.check_cancelled()?;
        Ok(Layout { seed, ..layout.clone() }.generate_with(&limits, progress)?)
    }
}
