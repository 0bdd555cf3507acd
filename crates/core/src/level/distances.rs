use super::output::Level;
use crate::geometry::CellLocation;
use crate::grid::DistanceField;
use crate::util::{Cancelled, Progress};

impl DistanceField {
    /// Computes the distances from `source` across all storeys, and returns one field per storey.
    pub fn compute_per_storey(
        level: &Level,
        source: CellLocation,
        progress: &Progress,
    ) -> Result<Vec<Self>, Cancelled> {
        Self::from_stacked_grid(&level.to_stacked_grid(), level.grid(), source, progress)
    }
}
