//! Computes the target floor and ceiling heights, before any slope constraint.

use super::center_features::{self, RoomPart};
use super::input::HeightPassInput;
use super::value_noise::ValueNoise;
use crate::config::{RoleRule, Terrain};
use crate::geometry::{GridMetrics, Millimeters, meters_to_millimeters};
use crate::grid::{CellIndex, CellMap, DistanceField};
use crate::level::{Region, RegionId, RegionKind};
use crate::util::{Cancelled, Rng, RngStream};

/// The quantization step of random ceiling heights in meters, so that two rooms are either equal or visibly
/// different.
const CEILING_STEP: f64 = 0.25;

/// The target heights of one region. A passage has the default value.
#[derive(Clone, Copy, Default)]
pub(super) struct RoomTarget {
    /// The floor height relative to the ground.
    pub floor: Millimeters,
    /// The ceiling height relative to the floor. `None` for the default wall height.
    pub ceiling: Option<Millimeters>,
    /// The height of the center feature relative to the floor.
    pub center_offset: Millimeters,
    /// The cell whose ground height is the base height of the whole room. `None` if each cell uses its own
    /// ground height.
    pub reference_cell: Option<CellIndex>,
}

/// The unconstrained heights of the ground, the rooms and their center features.
pub(super) struct TargetHeights<'a> {
    input: &'a HeightPassInput<'a>,
    metrics: GridMetrics,
    goal_distances: Option<DistanceField>,
    noise: ValueNoise,
    rooms: Vec<RoomTarget>,
    pub room_parts: CellMap<RoomPart>,
}

impl<'a> TargetHeights<'a> {
    pub fn new(input: &'a HeightPassInput) -> Result<Self, Cancelled> {
        let (layout, settings) = (input.layout, &input.layout.height);
        let goal_distances = (settings.descent != 0.0 || settings.rolling > 0.0)
            .then(|| DistanceField::from_index(input.grid, input.endpoints.goal, input.progress));
        Ok(Self {
            input,
            metrics: input.compute_metrics(),
            goal_distances: goal_distances.transpose()?,
            noise: ValueNoise::new(layout.seed, settings.rolling_size),
            rooms: input.regions.iter().map(|(id, region)| compute_room_target(input, id, region)).collect(),
            room_parts: center_features::classify_room_cells(input)?,
        })
    }

    pub fn get_region_target(&self, id: RegionId) -> RoomTarget {
        self.rooms[id.index()]
    }

    pub fn is_center_feature(&self, cell: CellIndex) -> bool {
        self.room_parts[cell] == RoomPart::Center
    }

    /// Returns the target of the region that contains `cell`, or the default if there is none.
    pub fn get_region_target_at(&self, cell: CellIndex) -> RoomTarget {
        self.input
            .regions
            .get_region_id(cell)
            .map_or_else(RoomTarget::default, |id| self.get_region_target(id))
    }

    /// Returns the position of `cell` along the route, from 0 at Start to 1 at Goal. A side branch has the
    /// value of its branch point.
    pub fn compute_route_fraction(&self, cell: CellIndex) -> f64 {
        let (start_distances, endpoints) = (&self.input.endpoints.start_distances, self.input.endpoints);
        let compute_fraction = || {
            let route_length =
                start_distances.get(endpoints.goal).filter(|&route_length| route_length > 0)?;
            let distance_difference =
                f64::from(start_distances.get(cell)?) - f64::from(self.goal_distances.as_ref()?.get(cell)?);
            Some((distance_difference / f64::from(route_length) + 1.0) / 2.0)
        };
        compute_fraction().unwrap_or(0.0)
    }

    /// Returns the terrain noise at `cell` in meters. It is 0 at Start and at Goal, so it does not affect the
    /// descent.
    pub fn sample_noise(&self, cell: CellIndex) -> f64 {
        let (input, amplitude) = (self.input, self.input.layout.height.rolling);
        if amplitude == 0.0 {
            return 0.0;
        }
        let [cell_noise, start_noise, goal_noise] = [cell, input.endpoints.start, input.endpoints.goal]
            .map(|cell| self.noise.sample(self.metrics.get_cell_center(input.grid.get_cell_pos(cell))));
        amplitude
            * (cell_noise - start_noise - (goal_noise - start_noise) * self.compute_route_fraction(cell))
    }

    /// Returns the height of `cell` relative to the ground: its room's floor offset plus any center feature.
    pub fn get_room_offset(&self, cell: CellIndex) -> Millimeters {
        let room = self.get_region_target_at(cell);
        room.floor + if self.is_center_feature(cell) { room.center_offset } else { 0 }
    }
}

fn compute_room_target(input: &HeightPassInput, id: RegionId, region: &Region) -> RoomTarget {
    if !region.is_room() {
        return RoomTarget::default();
    }
    let (settings, rule) = (&input.layout.height, input.get_role_rule(region));
    // Each room has an RNG stream keyed by its location, so adding a room does not affect the others.
    let mut rng = RngStream::RoomHeight(input.grid.cell_to_location(region.center).into())
        .create_rng(input.layout.seed);
    let floor_step = if input.terrain == Terrain::Terraces { settings.terrace } else { 0.01 };
    let floor = sample_quantized([settings.room_floor_min, settings.room_floor_max], floor_step, &mut rng);
    let ceiling = match [settings.room_ceiling_min, settings.room_ceiling_max] {
        [0.0, fixed_height] | [fixed_height, 0.0] => fixed_height,
        range => sample_quantized(range, CEILING_STEP, &mut rng),
    };

    let endpoint = input
        .endpoints
        .cells()
        .into_iter()
        .find(|&endpoint| input.regions.get_region_id(endpoint) == Some(id));
    // Start stays at height 0, and Goal at exactly the requested descent.
    let is_fixed = endpoint == Some(input.endpoints.start) || (endpoint.is_some() && settings.descent != 0.0);
    let floor_height = if is_fixed { 0.0 } else { floor };

    let filter_nonzero = |meters: f64| Some(meters).filter(|&meters| meters != 0.0);
    let center_offset = rule.map_or(0.0, RoleRule::get_center_height_offset);
    let is_level = region.kind == RegionKind::Room || rule.is_some();
    RoomTarget {
        floor: meters_to_millimeters(
            rule.and_then(|rule| filter_nonzero(rule.floor)).unwrap_or(floor_height),
        ),
        ceiling: rule
            .and_then(|rule| filter_nonzero(rule.ceiling))
            .or(filter_nonzero(ceiling))
            .map(meters_to_millimeters),
        center_offset: meters_to_millimeters(center_offset),
        reference_cell: is_level
            .then(|| endpoint.unwrap_or_else(|| input.regions.get_center_cell(input.grid, id))),
    }
}

/// Returns a random multiple of `step`, clamped to the range between `first` and `second`, which may be in
/// either order.
fn sample_quantized([first, second]: [f64; 2], step: f64, rng: &mut Rng) -> f64 {
    let (min, max) = (first.min(second), first.max(second));
    let [min_step, max_step] = [(min / step).floor(), (max / step).ceil()];
    ((min_step + rng.next_below((max_step - min_step) as usize + 1) as f64) * step).clamp(min, max)
}
