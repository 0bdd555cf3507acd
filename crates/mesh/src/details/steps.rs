//! Builds the steps on each ramp, and a stringer (a low wall) along each side that borders floor. Steps have
//! no collider, so a character controller needs no step-up logic.

use anahori_core::{Flight, StairStyle, Stairwell, Terrain, TileKind};
use glam::{Vec2, Vec3};

use crate::builder::{Exposure, MeshBuilder, MeshContext, MeshLayout, MeshNode, PrimitiveBuilder};
use crate::math::{is_tile_between, to_tile_offset, to_tile_vector};
use crate::scene::{DetailKind, Surface};

/// The maximum rise of a step in meters, which approximates building codes.
const MAX_STEP_HEIGHT: f64 = 0.2;
/// The maximum step count of a flight. It takes precedence over [`MAX_STEP_HEIGHT`].
const MAX_STEP_COUNT: f64 = 256.0;
/// The height of a stringer above its ramp in meters, which exceeds a navmesh's climb height. Without a
/// stringer, paths cross the low side of the ramp, where a default character controller is blocked.
const STRINGER_HEIGHT: f32 = 0.6;
/// The maximum width of a stringer, in meters.
pub(crate) const STRINGER_WIDTH: f32 = 0.16;
/// The maximum width of a stringer, as a fraction of its flight's width.
const MAX_STRINGER_WIDTH_FRACTION: f32 = 0.08;

/// The lateral signs of the left and right sides, facing up a flight.
const SIDE_SIGNS: [f32; 2] = [-1.0, 1.0];

/// Returns the ramps between terraces, grouped by the chunk that contains their top left tile.
pub(crate) fn group_ramps_by_chunk(context: &MeshContext) -> Vec<Vec<Ramp>> {
    let mut ramps = vec![Vec::new(); context.chunks.chunk_count()];
    for flight in context.heights.iter().flat_map(|heights| heights.flights()) {
        ramps[context.chunks.find_index_by_tile(flight.tiles[0].to_array())]
            .push(Ramp::from_flight(context, flight));
    }
    ramps
}

/// Returns a mesh of the steps of `ramps`, unless `has_step_props` is set, and a mesh of their stringers.
/// `builder` is left empty.
pub(crate) fn build_ramp_details(
    context: &MeshContext,
    ramps: &[Ramp],
    has_step_props: bool,
    builder: &mut MeshBuilder,
    format_name: impl Fn(&str) -> String,
) -> Vec<MeshNode> {
    let Some(heights) = context.heights else { return Vec::new() };
    if heights.stairs == StairStyle::Steps && !has_step_props {
        ramps.iter().for_each(|ramp| ramp.add_steps(builder));
    }
    let mut meshes = builder.take_detail_meshes(&format_name("Steps"), DetailKind::Steps);
    ramps.iter().for_each(|ramp| ramp.add_stringers(builder.get_body_primitive_mut(Surface::Wall)));
    meshes.extend(builder.take_detail_meshes(&format_name("Stringers"), DetailKind::Stringers));
    meshes
}

/// Returns the step mesh of `stairwell`, if it has steps. `context` is that of its lower storey.
pub(crate) fn build_stairwell_steps(
    context: &MeshContext,
    stairwell: &Stairwell,
    number: usize,
) -> Vec<MeshNode> {
    let mut builder = MeshBuilder::new_in_world_space(context, MeshLayout::Combined);
    if stairwell.stairs == StairStyle::Steps && context.settings.style.terrain() == Terrain::Terraces {
        stairwell
            .flights
            .iter()
            .for_each(|flight| Ramp::from_flight(context, flight).add_steps(&mut builder));
    }
    builder.take_detail_meshes(&format!("Steps_Stairwell{number}"), DetailKind::Steps)
}

/// The world-space dimensions of a flight, in meters.
#[derive(Clone, PartialEq)]
pub(crate) struct Ramp {
    /// The world X and Z of the center.
    pub center: Vec2,
    /// The horizontal unit vector that points uphill.
    uphill: Vec2,
    pub length: f32,
    pub width: f32,
    /// The Y coordinates of the lower and upper ends.
    heights: [f64; 2],
    /// The width of the stringer on the left and on the right, or 0 along a wall.
    stringer_widths: [f32; 2],
}

impl Ramp {
    pub fn from_flight(context: &MeshContext, flight: &Flight) -> Self {
        let [min, max] = context.frame.get_world_bounds(flight.tiles);
        let (uphill, axis) = (to_tile_offset(flight.up), flight.up.axis());
        let width = (max - min)[1 - axis];
        let [min_tile, max_tile] = flight.tiles.map(to_tile_vector);

        let compute_stringer_width = |side: f32| {
            let adjacent_tiles =
                flight.iter_tiles().map(|tile| to_tile_vector(tile) + uphill.perp() * side as i32);
            let is_open = adjacent_tiles
                .filter(|&tile| !is_tile_between(tile, min_tile, max_tile))
                .any(|tile| context.get_tile(tile) == TileKind::Floor);
            if is_open { STRINGER_WIDTH.min(MAX_STRINGER_WIDTH_FRACTION * width) } else { 0.0 }
        };
        Self {
            center: min.midpoint(max),
            uphill: uphill.as_vec2(),
            length: (max - min)[axis],
            width,
            heights: flight.heights,
            stringer_widths: SIDE_SIGNS.map(compute_stringer_width),
        }
    }

    /// Returns the point that is `inset` meters from `side`, at the fractions `run` of the ramp's length and
    /// `rise` of its height.
    fn compute_point(&self, side: f32, inset: f32, [run, rise]: [f64; 2]) -> Vec3 {
        let position = self.center
            + self.uphill * self.length * (run as f32 - 0.5)
            + self.uphill.perp() * side * (self.width / 2.0 - inset);
        Vec3::new(
            position.x,
            (self.heights[0] + (self.heights[1] - self.heights[0]) * rise) as f32,
            position.y,
        )
    }

    /// Adds the treads and risers to `builder`. Each step is a wedge on the ramp, and the last tread is level
    /// with the upper floor.
    fn add_steps(&self, builder: &mut MeshBuilder) {
        let step_count =
            ((self.heights[1] - self.heights[0]) / MAX_STEP_HEIGHT - 1e-6).ceil().clamp(1.0, MAX_STEP_COUNT);
        let iter_step_ranges =
            || (0..step_count as u32).map(|step| [step, step + 1].map(|step| f64::from(step) / step_count));
        let extrude_edge = |edge: [[f64; 2]; 2]| {
            triangulate_quad([0, 1].map(|side| {
                edge.map(|fractions| {
                    self.compute_point(SIDE_SIGNS[side], self.stringer_widths[side], fractions)
                })
            }))
        };
        let treads = iter_step_ranges().flat_map(|[start, end]| extrude_edge([[start, end], [end, end]]));
        let risers = iter_step_ranges().flat_map(|[start, end]| extrude_edge([[start, start], [start, end]]));
        builder
            .get_body_primitive_mut(Surface::Floor)
            .add_flat_triangles(Exposure::Interior, &treads.collect::<Vec<_>>());
        builder
            .get_body_primitive_mut(Surface::Wall)
            .add_flat_triangles(Exposure::Interior, &risers.collect::<Vec<_>>());
    }

    fn add_stringers(&self, primitive: &mut PrimitiveBuilder) {
        for (side, width) in
            SIDE_SIGNS.into_iter().zip(self.stringer_widths).filter(|&(_, width)| width > 0.0)
        {
            let insets = if side < 0.0 { [0.0, width] } else { [width, 0.0] };
            // The stringer's four vertical edges, each from bottom to top.
            let [[lower_left, lower_right], [upper_left, upper_right]] = [0.0, 1.0].map(|fraction| {
                insets
                    .map(|inset| self.compute_point(side, inset, [fraction; 2]))
                    .map(|bottom| [bottom, bottom + Vec3::Y * STRINGER_HEIGHT])
            });
            let top = [[lower_left[1], upper_left[1]], [lower_right[1], upper_right[1]]];
            for face in [
                [lower_left, lower_right],
                [lower_right, upper_right],
                [upper_right, upper_left],
                [upper_left, lower_left],
                top,
            ] {
                primitive.add_flat_triangles(Exposure::Interior, &triangulate_quad(face));
            }
        }
    }
}

/// Returns the two triangles between a left and a right edge, each given from bottom to top.
fn triangulate_quad([[bottom_left, top_left], [bottom_right, top_right]]: [[Vec3; 2]; 2]) -> [[Vec3; 3]; 2] {
    [[bottom_left, bottom_right, top_right], [bottom_left, top_right, top_left]]
}
