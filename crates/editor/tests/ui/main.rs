//! End-to-end tests that operate the real app through simulated keyboard and pointer input.

mod driver;
mod editing;
mod failures;
mod files;
mod painting;
mod playback_and_walking;
mod post_edits;
mod props;
mod rooms;
mod storeys;
mod usability;
