//! Depicts height on a map: lower floor is darker, and lines mark ledges and stairs.

use std::ops::Range;

use anahori_core::{Flight, Grid, GridMetrics, HeightMap, Level, Terrain, TileKind, TilePos};

use super::palette::MapColor;

/// The fraction by which the brightness of the lowest floor is reduced. The result is still much brighter
/// than the wall color.
const MAX_DARKENING: f32 = 0.36;
/// The minimum divisor, in meters, for normalizing floor depth. It keeps the shading subtle on a storey with
/// a small height range.
const MIN_DEPTH_RANGE_METERS: f64 = 4.0;
pub(super) const LEDGE_WIDTH_CELLS: f64 = 0.1;
pub(super) const TREAD_WIDTH_CELLS: f64 = 0.05;
/// The number of stair tread lines per cell along a flight of stairs.
const TREADS_PER_CELL: f64 = 4.0;

/// Computes the floor shading, ledge lines and stair tread lines of one storey from its height map.
#[derive(Clone, Copy)]
pub struct HeightShading<'a> {
    grid: &'a Grid,
    metrics: &'a GridMetrics,
    heights: &'a HeightMap,
}

/// An axis-aligned line segment, in meters from the map's top left.
pub(super) struct LineSegment {
    pub start: [f64; 2],
    pub end: [f64; 2],
}

impl<'a> HeightShading<'a> {
    /// Returns the shading of `storey`, or `None` if that storey is flat.
    pub fn new(level: &'a Level, storey: u8) -> Option<Self> {
        let storey = level.storey(storey);
        Some(Self { grid: &storey.grid, metrics: &level.metrics, heights: storey.heights.as_ref()? })
    }

    /// Returns the normalized depth of the floor `tile`: 0 at the highest floor, and at most 1 at the lowest.
    pub fn compute_depth(&self, tile: TilePos) -> f32 {
        let [min, max] = self.heights.height_range();
        ((max - self.heights.get_floor_height(tile)) / (max - min).max(MIN_DEPTH_RANGE_METERS)) as f32
    }

    /// Returns the brightness multiplier for `depth`, which ranges from 0 (highest floor) to 1 (lowest).
    pub fn compute_brightness(depth: f32) -> f32 {
        1.0 - MAX_DARKENING * depth
    }

    /// Returns the color of the liquid on the floor `tile`, or `None` if it is dry.
    pub fn get_liquid_color(&self, tile: TilePos) -> Option<MapColor> {
        self.heights.get_water_height(tile).map(|_| self.heights.liquid.into())
    }

    /// Returns the ledges along the right and bottom edges of the tiles in `columns` and `rows`.
    pub(super) fn find_ledges(&self, columns: Range<usize>, rows: Range<usize>) -> Vec<LineSegment> {
        let (grid, metrics, mut ledges) = (self.grid, self.metrics, Vec::new());
        if self.heights.terrain == Terrain::Slopes {
            return ledges;
        }
        let is_floor = |TilePos { x, y }| grid.get_tile(x as i32, y as i32) == TileKind::Floor;
        let get_top_left =
            |tile: TilePos| tile.to_array().map(|coordinate| metrics.get_tile_min(coordinate as i32));
        for tile @ TilePos { x, y } in rows.flat_map(|y| columns.clone().map(move |x| TilePos::new(x, y))) {
            for (axis, neighbor) in [TilePos::new(x + 1, y), TilePos::new(x, y + 1)].into_iter().enumerate() {
                if is_floor(tile) && is_floor(neighbor) && self.heights.is_ledge(tile, neighbor, axis) {
                    ledges.push(LineSegment {
                        start: get_top_left(neighbor),
                        end: get_top_left(TilePos::new(x + 1, y + 1)),
                    });
                }
            }
        }
        ledges
    }

    /// Iterates over the tread lines of the stairs that connect floor heights within this storey. Stairwells
    /// are excluded.
    pub(super) fn iter_treads(&self) -> impl Iterator<Item = LineSegment> {
        self.heights.flights().iter().flat_map(|flight| iter_flight_treads(flight, self.metrics))
    }
}

impl MapColor {
    /// Returns the sRGB and alpha channels of this color, darkened for `depth`, which ranges from 0 (highest
    /// floor) to 1 (lowest).
    pub fn to_shaded_rgba(self, depth: f32) -> [u8; 4] {
        let [red, green, blue, alpha] = self.to_rgba();
        let [red, green, blue] = [red, green, blue]
            .map(|channel| (f32::from(channel) * HeightShading::compute_brightness(depth)) as u8);
        [red, green, blue, alpha]
    }
}

/// Iterates over the tread lines of the stairwells that start or end on `storey`.
pub(super) fn iter_stairwell_treads(level: &Level, storey: u8) -> impl Iterator<Item = LineSegment> {
    let flights = level.iter_stairwells_on(storey).flat_map(|stairwell| &stairwell.flights);
    flights.flat_map(|flight| iter_flight_treads(flight, &level.metrics))
}

/// Iterates over the tread lines of the stair `flight`. Lower treads are drawn shorter, by dungeon map
/// convention.
fn iter_flight_treads(flight: &Flight, metrics: &GridMetrics) -> impl Iterator<Item = LineSegment> + use<> {
    let ([min, max], run_axis) = (flight.compute_bounds(metrics), flight.up.axis());
    let tread_count =
        (TREADS_PER_CELL * (max[run_axis] - min[run_axis]) / metrics.cell_size).round() as usize;
    let sign = f64::from(flight.up.to_offset()[run_axis]);
    (0..=tread_count).map(move |tread_index| {
        let ascent_fraction = tread_index as f64 / tread_count as f64;
        let compute_endpoint = |lateral_offset: f64| {
            [0, 1].map(|axis| {
                let offset = if axis == run_axis {
                    sign * (ascent_fraction - 0.5)
                } else {
                    lateral_offset * (0.3 + 0.7 * ascent_fraction)
                };
                min[axis].midpoint(max[axis]) + offset * (max[axis] - min[axis])
            })
        };
        LineSegment { start: compute_endpoint(-0.5), end: compute_endpoint(0.5) }
    })
}
