//! The vertical space that a style needs between storeys and around stairwells.

use anahori_core::{Clearance, Error, GridMetrics, Level};

use crate::builder::Shaft;
use crate::math::to_tile_vector;
use crate::settings::MeshSettings;

/// The thickness of rock over a stairwell's highest point, in meters.
const COVER_THICKNESS: f64 = 0.1;

/// Returns an error if the storeys of `level` have less clearance than `settings` require.
pub(crate) fn check_clearance(level: &Level, settings: &MeshSettings) -> Result<(), Error> {
    let (actual, required) =
        (level.clearance, settings.compute_clearance(&level.metrics, level.heights().is_some()));
    if level.storeys.len() > 1
        && (actual.passage_height < required.passage_height
            || actual.roof_thickness < required.roof_thickness
            || actual.slab_thickness < required.slab_thickness)
    {
        let message =
            "the storeys of this level are too close together for these settings: generate it again";
        return Err(Error::setting("mesh", message));
    }
    Ok(())
}

impl MeshSettings {
    /// Returns the vertical clearance between storeys that these settings require, in meters. `has_heights`
    /// is whether the level's floor height varies.
    pub fn compute_clearance(&self, metrics: &GridMetrics, has_heights: bool) -> Clearance {
        let (lower_settings, style) = (self.resolve_for_lower_storey(), self.style.get_implementation());
        let passage_height = style.compute_passage_height(&lower_settings, metrics, has_heights);
        Clearance {
            passage_height: passage_height
                .max(style.compute_stairwell_height(&lower_settings) + COVER_THICKNESS),
            roof_thickness: self.ceiling_thickness,
            slab_thickness: self.floor_thickness,
        }
    }
}

impl Shaft {
    /// Returns one shaft for each stairwell that starts or ends on the storey at `storey_index`.
    pub fn list_on_storey(level: &Level, storey_index: u8, settings: &MeshSettings) -> Vec<Self> {
        let stairwell_height = settings
            .style
            .get_implementation()
            .compute_stairwell_height(&settings.resolve_for_lower_storey());
        let shafts = level.iter_stairwells_on(storey_index).map(|stairwell| {
            let (end_index, [entry_direction, exit_direction]) =
                (usize::from(storey_index - stairwell.storey), stairwell.get_end_directions());
            Self {
                tiles: stairwell.tiles.map(to_tile_vector),
                entrance_tile: to_tile_vector(stairwell.find_openings(&level.metrics)[end_index]),
                entry_direction: [entry_direction, exit_direction.opposite()][end_index],
                is_ascending: end_index == 0,
                min_top_height: stairwell.get_end_heights()[end_index] - level.storey(storey_index).elevation
                    + stairwell_height
                    + COVER_THICKNESS,
            }
        });
        shafts.collect()
    }
}
