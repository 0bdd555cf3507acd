use std::sync::{Arc, OnceLock};

use super::height_map::HeightMap;
use super::regions::{RegionLabels, Regions};
use crate::config::{Layout, MaskLayer, RegionSettings};
use crate::grid::{Grid, TileFlags};
use crate::util::{Cancelled, Progress};

/// One storey of a level: its grid, heights and regions.
#[derive(Debug, Clone)]
pub struct Storey {
    /// The storey's tiles.
    pub grid: Grid,
    /// The grid before post-edits, or `None` if there are no post-edits.
    pub unedited_grid: Option<Grid>,
    /// The height map, or `None` if the storey is flat, has no water and has a uniform ceiling.
    pub heights: Option<HeightMap>,
    /// The world-space height that the storey's floor heights are relative to, in meters. It is 0 for the
    /// first storey.
    pub elevation: f64,
    /// The height of the next storey's underside above `elevation`, in meters. `None` for the top storey.
    pub next_underside_height: Option<f64>,
    /// Whether any cell has the `ROOM` flag. Cached because the minimap reads it every frame.
    pub(crate) has_carved_rooms: bool,
    /// The storey's regions. They are computed on first use, unless a generation pass already computed them.
    regions: OnceLock<Arc<Regions>>,
    region_settings: RegionSettings,
    painted_rooms: MaskLayer,
}

impl Storey {
    /// Creates the storey with index `storey`, at elevation 0 and with no storey above it.
    pub(crate) fn new(
        layout: &Layout,
        storey: u8,
        grid: Grid,
        regions: Option<Regions>,
        heights: Option<HeightMap>,
    ) -> Self {
        let regions = regions.map(Arc::new).map_or_else(OnceLock::new, OnceLock::from);
        Self {
            has_carved_rooms: grid.count_cells(TileFlags::ROOM) > 0,
            grid,
            unedited_grid: None,
            heights,
            elevation: 0.0,
            next_underside_height: None,
            regions,
            region_settings: layout.regions.clone(),
            painted_rooms: layout.constraints.rooms.extract_storey(storey),
        }
    }

    /// Returns the floor height at the horizontal `position`, relative to `elevation`. Both are in meters.
    pub fn sample_floor_height(&self, position: [f64; 2]) -> f64 {
        self.heights.as_ref().map_or(0.0, |heights| heights.sample_floor_height(position))
    }

    /// Returns the storey's regions, computing them on first use.
    pub fn regions(&self) -> &Regions {
        self.regions_with_progress(&Progress::default()).expect("a local Progress is never cancelled")
    }

    pub(crate) fn set_regions(&mut self, regions: Regions) {
        self.regions = Arc::new(regions).into();
    }

    /// Returns the storey's regions, computing them on first use. The computation can be cancelled through
    /// `progress`.
    pub fn regions_with_progress(&self, progress: &Progress) -> Result<&Regions, Cancelled> {
        if let Some(regions) = self.regions.get() {
            return Ok(regions);
        }
        let labels = RegionLabels::new(&self.grid, &self.region_settings, &self.painted_rooms, progress)?;
        let regions = Regions::new(&self.grid, &labels, progress)?;
        Ok(self.regions.get_or_init(|| regions.into()))
    }
}

impl PartialEq for Storey {
    fn eq(&self, other: &Self) -> bool {
        self.grid == other.grid
            && self.elevation == other.elevation
            && self.heights == other.heights
            && self.regions() == other.regions()
    }
}
