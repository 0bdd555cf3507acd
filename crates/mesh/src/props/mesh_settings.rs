//! Adapts the mesh settings to the prop rules.

use anahori_core::Level;

use super::chunk_size::choose_chunk_size;
use super::rules::ResolvedRules;
use crate::settings::{Corners, MeshSettings, Socket};

impl ResolvedRules<'_> {
    /// Returns `settings` with `chunk_size` reduced to satisfy `lights_per_chunk`. If a rule has wall pieces,
    /// `corners` is also set to `Sharp`, and `skirting` and `cornice` to 0.
    pub fn adapt_settings(&self, level: &Level, settings: &MeshSettings) -> MeshSettings {
        let adapted =
            MeshSettings { chunk_size: choose_chunk_size(level, settings, self), ..settings.clone() };
        if self.has_models_on(Socket::Walls) {
            MeshSettings { corners: Corners::Sharp, skirting: 0.0, cornice: 0.0, ..adapted }
        } else {
            adapted
        }
    }
}
