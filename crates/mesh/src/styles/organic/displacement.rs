//! The organic style's noise, and the height fields of its floor, wall tops, ceiling, roof and underside.

use anahori_core::{Cancelled, HeightMap, RngStream, TilePos};
use fastnoise_lite::{FastNoiseLite, FractalType};
use glam::{DVec2, Vec2, Vec3};

use super::cap_kind::CapKind;
use super::vault::Vault;
use crate::builder::MeshContext;
use crate::math::to_tile_vector;
use crate::settings::Profile;
use crate::styles::constants::HEADROOM;

/// The noise frequency for a feature size of 1 m. One crest and one trough span about 1.4 noise units.
const FREQUENCY: f32 = 0.7;
/// The amplitude ratio between successive octaves.
const OCTAVE_GAIN: f32 = 0.55;
/// The frequency ratio between successive octaves. It is not an integer, so that their lattices do not align.
const LACUNARITY: f32 = 2.3;
/// The vertical frequency multiplier of wall noise, which produces ledges that resemble strata.
const VERTICAL_FREQUENCY_SCALE: f32 = 1.5;
/// The offset in meters at which tops and ceilings sample the noise, to decorrelate them from the floor.
const TOP_NOISE_OFFSET: f32 = 137.0;

/// The floor's noise amplitude at full roughness, as fractions of the feature size (which bounds the slope)
/// and of the wall height. The smaller product applies. The floor must stay walkable.
const FLOOR_AMPLITUDE: [f32; 2] = [0.04, 0.06];
/// The noise amplitude of wall tops, as fractions of the feature size and of the wall height.
const TOP_AMPLITUDE: [f32; 2] = [0.14, 0.14];
/// The ceiling's noise amplitude, as fractions of the feature size and of the wall height.
const CEILING_AMPLITUDE: [f32; 2] = [0.11, 0.16];
/// The upper limit of the floor's noise amplitude, in meters. A larger one would hide objects on the floor.
const MAX_FLOOR_AMPLITUDE: f32 = 0.3;
/// The factor applied to the amplitude of wall tops with `Profile::Clipped`.
const CLIPPED_TOP_SCALE: f32 = 0.2;
/// A dome's noise amplitude, as a fraction of its height.
const DOME_AMPLITUDE: f32 = 0.4;
/// A dome's noise wavelength, as a multiple of the walls' wavelength.
const DOME_WAVELENGTH_SCALE: f64 = 2.0;
/// The minimum ceiling height as a fraction of the wall height. With noise, the mean is about the wall
/// height.
const MIN_CEILING_FRACTION: f32 = 0.85;
/// The radius in tiles around a doorway within which the floor has no noise. It includes the jambs.
const FLAT_SILL_RADIUS: f32 = 1.2;
/// Under another storey, a passage's height is this multiple of the wall height plus `PASSAGE_HEIGHT_MARGIN`
/// meters. That contains the minimum ceiling height and its noise at any roughness, with a margin for the
/// ceiling's curvature.
const PASSAGE_HEIGHT_FACTOR: f64 = 1.25;
/// The height in meters added to a passage after `PASSAGE_HEIGHT_FACTOR` is applied.
const PASSAGE_HEIGHT_MARGIN: f64 = 0.35;
/// The slope of the mound that covers a stairwell where the walls are too low to cover it.
const MOUND_SLOPE: f64 = 0.5;
/// The maximum distance in tiles from any point of a roof or underside triangle to its vertices, or to those
/// of an overlapping floor or ceiling triangle.
const MAX_TRIANGLE_RADIUS: usize = 2;

/// The noise source and cap heights of one storey. Lengths are in meters.
pub(super) struct Displacement<'a> {
    context: &'a MeshContext<'a>,
    noise: FastNoiseLite,
    pub roughness: f32,
    pub wall_height: f32,
    /// The largest absolute second difference of the ground height between adjacent tiles.
    pub max_slope_change: f32,
    /// The floor's noise amplitude.
    pub floor_amplitude: f32,
    top_amplitude: f32,
    ceiling_amplitude: f32,
    /// The minimum ceiling height above the ground.
    pub min_ceiling_height: f32,
    /// `None` if the storey has no ceiling.
    vault: Option<Vault>,
    underside: ExteriorSurface,
    roof: ExteriorSurface,
    /// The center of each doorway and stairwell entrance.
    doorway_centers: Vec<DVec2>,
}

/// The height field of the underside or the roof.
enum ExteriorSurface {
    Flat(f32),
    /// One height per tile, in row-major order.
    PerTile(Vec<f32>),
}

impl<'a> Displacement<'a> {
    pub fn new(context: &'a MeshContext) -> Result<Self, Cancelled> {
        let settings = &context.settings;
        let mut noise = FastNoiseLite::with_seed(
            RngStream::OrganicNoise.create_rng(context.level.seed).next_u64() as i32,
        );
        noise.set_frequency(Some(FREQUENCY / settings.feature_size as f32));
        noise.set_fractal_type(Some(FractalType::FBm));
        noise.set_fractal_octaves(Some(2 + settings.detail.saturating_sub(2) as i32));
        noise.set_fractal_gain(Some(OCTAVE_GAIN));
        noise.set_fractal_lacunarity(Some(LACUNARITY));

        let [roughness, feature_size, floor_thickness] =
            [settings.roughness, settings.feature_size, settings.floor_thickness].map(|value| value as f32);
        let max_slope_change = context.heights.map_or(0.0, |heights| find_max_slope_change(context, heights));
        // A straight mesh edge deviates from the ground where the slope changes. Raising the wall height to
        // `max_slope_change` keeps the floor from intersecting the ceiling.
        let wall_height = (settings.wall_height as f32).max(max_slope_change);
        let compute_amplitude = |[feature_fraction, height_fraction]: [f32; 2]| {
            (feature_fraction * feature_size).min(height_fraction * wall_height)
        };
        let floor_amplitude = roughness
            * compute_amplitude(FLOOR_AMPLITUDE).min(floor_thickness / 2.0).min(MAX_FLOOR_AMPLITUDE);
        // The extra 2 cm absorbs rounding errors.
        let min_ceiling_height = (MIN_CEILING_FRACTION * wall_height)
            .max(wall_height.min(HEADROOM as f32) + floor_amplitude + 0.02);
        let profile_scale = if settings.profile == Profile::Clipped { CLIPPED_TOP_SCALE } else { 1.0 };
        let doorways = context
            .grid
            .doorways()
            .map(to_tile_vector)
            .chain(context.shafts.iter().map(|shaft| shaft.entrance_tile));
        let mut displacement = Self {
            context,
            noise,
            roughness,
            wall_height,
            max_slope_change,
            floor_amplitude,
            top_amplitude: roughness * compute_amplitude(TOP_AMPLITUDE) * profile_scale,
            ceiling_amplitude: roughness * compute_amplitude(CEILING_AMPLITUDE),
            min_ceiling_height,
            vault: settings
                .ceiling
                .then(|| Vault::new(context, wall_height, min_ceiling_height))
                .transpose()?,
            underside: ExteriorSurface::Flat(-floor_thickness),
            roof: ExteriorSurface::Flat(0.0),
            doorway_centers: doorways.map(|tile| context.frame.get_tile_center(tile)).collect(),
        };
        displacement.fit_exterior_surfaces()?;
        Ok(displacement)
    }

    /// Returns the height to reserve for a passage under another storey. `vault` is the value of
    /// `mesh.vault`.
    pub fn compute_passage_height(wall_height: f64, vault: f64) -> f64 {
        (PASSAGE_HEIGHT_FACTOR + vault) * wall_height + PASSAGE_HEIGHT_MARGIN
    }

    /// Places the underside below the whole floor, and the roof above the whole ceiling.
    fn fit_exterior_surfaces(&mut self) -> Result<(), Cancelled> {
        let (context, settings) = (self.context, &self.context.settings);
        let get_ground_height = |index: usize| {
            let column_count = context.grid.column_count();
            context.heights.map_or(0.0, |heights| {
                heights.get_floor_height([index % column_count, index / column_count].into()) as f32
            })
        };
        if let Some(heights) = context.heights
            && context.is_stacked()
        {
            self.underside =
                ExteriorSurface::Flat((heights.height_range()[0] - settings.floor_thickness) as f32);
        } else if context.heights.is_some() {
            self.underside = ExteriorSurface::from_envelope(
                context,
                |index| get_ground_height(index) - settings.floor_thickness as f32,
                f32::min,
            )?;
        }
        if let Some(roof_height) = context.get_flat_top_height() {
            self.roof = ExteriorSurface::Flat(roof_height as f32);
        } else if let Some(vault) = &self.vault {
            let compute_roof_height = |index: usize| {
                let max_ceiling_height = self.min_ceiling_height
                    + self.compute_ceiling_rise(vault.get_tile_heights(index), 1.0)
                    + 2.0 * self.ceiling_amplitude;
                let tile = to_tile_vector([
                    index % context.grid.column_count(),
                    index / context.grid.column_count(),
                ]);
                let cover_heights = context
                    .shafts
                    .iter()
                    .filter(|shaft| shaft.contains_tile(tile, 1))
                    .map(|shaft| shaft.min_top_height as f32);
                cover_heights.fold(
                    get_ground_height(index) + max_ceiling_height + settings.ceiling_thickness as f32,
                    f32::max,
                )
            };
            self.roof = ExteriorSurface::from_envelope(context, compute_roof_height, f32::max)?;
        }
        Ok(())
    }

    /// Returns whether `cap`, which must be the underside or the roof, has per-tile heights.
    pub fn has_per_tile_heights(&self, cap: CapKind) -> bool {
        matches!(if cap == CapKind::Roof { &self.roof } else { &self.underside }, ExteriorSurface::PerTile(_))
    }

    /// Returns the 3D wall noise at `position` and `height`, in -1..=1.
    #[inline]
    pub fn sample_wall_noise(&self, position: DVec2, height: f32) -> f32 {
        self.noise.get_noise_3d(position.x as f32, VERTICAL_FREQUENCY_SCALE * height, position.y as f32)
    }

    /// Returns the 2D cap noise at `position`, shifted along X by `offset` meters, in -1..=1.
    #[inline]
    fn sample_cap_noise(&self, position: DVec2, offset: f32) -> f32 {
        self.noise.get_noise_2d(position.x as f32 + offset, position.y as f32).clamp(-1.0, 1.0)
    }

    /// Returns the ceiling's height above `min_ceiling_height`, in meters. It is the larger of `camber` and
    /// `dome`, after `dome` is perturbed by `dome_noise` (-1..=1).
    fn compute_ceiling_rise(&self, [camber, dome]: [f32; 2], dome_noise: f32) -> f32 {
        camber.max(dome * (1.0 + DOME_AMPLITUDE * self.roughness * dome_noise))
    }

    /// Soft-clamps `rise` (meters above `min_ceiling_height`) so that the ceiling stays below the next
    /// storey. Returns `rise` unchanged on the top storey.
    #[inline]
    fn limit_ceiling_rise(&self, rise: f32, ground_height: f32) -> f32 {
        let Some(limit) = self.context.get_max_ceiling_height() else { return rise };
        let available_height =
            limit as f32 - ground_height - self.min_ceiling_height - 2.0 * self.ceiling_amplitude;
        if available_height > 0.0 {
            rise * available_height / (rise.powi(4) + available_height.powi(4)).sqrt().sqrt()
        } else {
            0.0
        }
    }

    /// Returns the minimum wall top height at `position` that keeps every stairwell enclosed. It is constant
    /// up to one tile beyond each shaft, and then decreases by `MOUND_SLOPE` per meter.
    #[inline]
    fn compute_mound_height(&self, position: DVec2) -> f32 {
        let metrics = &self.context.level.metrics;
        let mound_heights = self.context.shafts.iter().map(|shaft| {
            let [min, max] = shaft.compute_bounds(metrics);
            let outside_distance = (position - position.clamp(min, max)).abs()
                - metrics.wall_thickness / 2.0
                - metrics.tile_spacing();
            shaft.min_top_height - MOUND_SLOPE * outside_distance.max(DVec2::ZERO).length()
        });
        mound_heights.fold(f32::MIN.into(), f64::max) as f32
    }

    /// Returns the height of `cap` at `position`, which is in meters from the grid's top left corner.
    #[inline]
    pub fn compute_height(&self, cap: CapKind, position: DVec2) -> f32 {
        let is_exterior = matches!(cap, CapKind::Underside | CapKind::Roof);
        self.compute_height_with_ground(
            if is_exterior { 0.0 } else { self.context.sample_ground_height(position) },
            cap,
            position,
        )
    }

    /// Returns the height of `cap` at `position`, given the undisplaced `ground_height` there.
    #[inline]
    pub fn compute_height_with_ground(&self, ground_height: f32, cap: CapKind, position: DVec2) -> f32 {
        let above_ground = match cap {
            CapKind::Underside => return self.underside.sample_height(self.context, position),
            CapKind::Roof => return self.roof.sample_height(self.context, position),
            CapKind::Floor => {
                self.floor_amplitude
                    * self.sample_cap_noise(position, 0.0)
                    * self.compute_doorway_falloff(position)
            }
            CapKind::Top => {
                let top_height =
                    self.wall_height + self.top_amplitude * self.sample_cap_noise(position, TOP_NOISE_OFFSET);
                return (ground_height + top_height).max(self.compute_mound_height(position));
            }
            CapKind::Ceiling => {
                let vault @ [_, dome] =
                    self.vault.as_ref().map_or([0.0; 2], |vault| vault.sample_heights(position));
                let dome_noise = if dome > 0.0 {
                    self.sample_cap_noise(position / DOME_WAVELENGTH_SCALE, -TOP_NOISE_OFFSET)
                } else {
                    0.0
                };
                self.min_ceiling_height
                    + self.limit_ceiling_rise(self.compute_ceiling_rise(vault, dome_noise), ground_height)
                    + self.ceiling_amplitude * (1.0 + self.sample_cap_noise(position, TOP_NOISE_OFFSET))
            }
        };
        ground_height + above_ground
    }

    /// Returns the upward normal of `cap` by forward differences. It depends only on `position`, so adjacent
    /// chunks agree.
    pub fn compute_normal(&self, cap: CapKind, position: DVec2) -> Vec3 {
        let (height, step) = (self.compute_height(cap, position), self.get_tile_spacing() / 4.0);
        let [east_height, south_height] =
            [Vec2::X, Vec2::Y].map(|axis| self.compute_height(cap, position + (axis * step).as_dvec2()));
        Vec3::new(height - east_height, step, height - south_height).normalize()
    }

    fn get_tile_spacing(&self) -> f32 {
        self.context.level.metrics.tile_spacing() as f32
    }

    /// Returns the floor noise's weight at `position`: 0 in a doorway, rising to 1 over one tile or 2 m,
    /// whichever is longer. A thin wall's sill consists of sliver triangles, which any noise would tilt
    /// steeply.
    fn compute_doorway_falloff(&self, position: DVec2) -> f32 {
        let spacing = self.get_tile_spacing();
        let compute_weight = |doorway: &DVec2| {
            (doorway.distance(position) as f32 - FLAT_SILL_RADIUS * spacing) / spacing.max(2.0)
        };
        self.doorway_centers.iter().map(compute_weight).fold(1.0, f32::min).max(0.0)
    }
}

impl ExteriorSurface {
    /// Builds a lower or upper bound of the heights from `get_tile_height`. `select_extreme` (min or max) is
    /// applied over all tiles or, if `mesh.shell_thickness` removes the outer rock, over a window around each
    /// tile.
    fn from_envelope(
        context: &MeshContext,
        get_tile_height: impl Fn(usize) -> f32,
        select_extreme: fn(f32, f32) -> f32,
    ) -> Result<Self, Cancelled> {
        let (column_count, row_count) = (context.grid.column_count(), context.grid.row_count());
        let heights = (0..column_count * row_count).map(get_tile_height);
        if !context.settings.is_trimmed() {
            return Ok(Self::Flat(heights.reduce(select_extreme).unwrap_or(0.0)));
        }
        let mut heights: Vec<_> = heights.collect();
        for (stride, length) in [(1, column_count), (column_count, row_count)] {
            let source_heights = heights.clone();
            for (index, height) in heights.iter_mut().enumerate() {
                let coordinate = index / stride % length;
                let window = coordinate.saturating_sub(MAX_TRIANGLE_RADIUS)
                    ..(coordinate + MAX_TRIANGLE_RADIUS + 1).min(length);
                *height = window
                    .map(|neighbor| source_heights[index + neighbor * stride - coordinate * stride])
                    .fold(*height, select_extreme);
                context.progress.check_cancelled()?;
            }
        }
        Ok(Self::PerTile(heights))
    }

    #[inline]
    fn sample_height(&self, context: &MeshContext, position: DVec2) -> f32 {
        match self {
            Self::Flat(height) => *height,
            Self::PerTile(heights) => {
                context.level.metrics.interpolate_bilinear(position.into(), |TilePos { x, y }| {
                    heights[y * context.grid.column_count() + x].into()
                }) as f32
            }
        }
    }
}

/// Returns the largest absolute second difference of the floor height along either axis, in meters.
fn find_max_slope_change(context: &MeshContext, heights: &HeightMap) -> f32 {
    let inner_tiles = (1..context.grid.row_count() - 1)
        .flat_map(|y| (1..context.grid.column_count() - 1).map(move |x| [x, y]));
    let compute_slope_change = |[x, y]: [usize; 2]| {
        let compute_second_difference = |previous: [usize; 2], next: [usize; 2]| {
            (heights.get_floor_height(previous.into()) + heights.get_floor_height(next.into())
                - 2.0 * heights.get_floor_height([x, y].into()))
            .abs()
        };
        compute_second_difference([x - 1, y], [x + 1, y])
            .max(compute_second_difference([x, y - 1], [x, y + 1]))
    };
    inner_tiles.map(compute_slope_change).fold(0.0, f64::max) as f32
}
