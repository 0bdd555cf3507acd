//! Builds a stairwell's floor, walls and ceiling by connecting a sequence of cross-sections.

use anahori_core::{Flight, Stairwell};
use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};

use crate::builder::{Exposure, MeshBuilder, MeshContext, VertexInput};
use crate::math::to_tile_offset;
use crate::scene::Surface;
use crate::styles::stairwell_dimensions::compute_inset;
use crate::styles::stairwell_ring::{CEILING, FLOOR, LEFT, RIGHT, TubeStation, VertexRing};

/// Returns the bottom and top ends of the center line of `flight`, and the unit vector from bottom to top.
fn compute_center_line(context: &MeshContext, flight: &Flight) -> ([DVec2; 2], DVec2) {
    let [min, max] = flight.compute_bounds(&context.level.metrics).map(DVec2::from);
    let ascent_direction = to_tile_offset(flight.up).as_dvec2();
    let half_extent = ascent_direction * ascent_direction.abs().dot(max - min) / 2.0;
    ([min.midpoint(max) - half_extent, min.midpoint(max) + half_extent], ascent_direction)
}

/// Returns the coordinate frame of each cross-section of `stairwell`, from the lower entrance to the upper
/// one. On a stair flight, they are at most `max_spacing` meters apart.
pub(super) fn list_stations(
    context: &MeshContext,
    stairwell: &Stairwell,
    max_spacing: f64,
) -> Vec<TubeStation> {
    let (metrics, mut stations) = (&context.level.metrics, Vec::new());
    for (index, flight) in stairwell.flights.iter().enumerate() {
        let ([mut bottom, mut top], ascent_direction) = compute_center_line(context, flight);
        let next_flight = stairwell.flights.get(index + 1);
        if index == 0 {
            bottom += ascent_direction * compute_inset(metrics);
        }
        if next_flight.is_none() {
            top -= ascent_direction * compute_inset(metrics);
        }
        let segment_count = (bottom.distance(top) / max_spacing).ceil().max(1.0) as usize;
        for step in 0..=segment_count {
            let center = bottom.lerp(top, step as f64 / segment_count as f64);
            let displacement_weight =
                (center.distance(bottom).min(center.distance(top)) / metrics.tile_spacing()).min(1.0);
            stations.push(TubeStation {
                center,
                right_axis: ascent_direction.perp(),
                floor_height: flight.sample_height(metrics, center.into()),
                displacement_weight,
            });
        }

        if let Some(next_flight) = next_flight {
            let ([next_bottom, _], _) = compute_center_line(context, next_flight);
            let (landing_direction, floor_height) = ((next_bottom - top).normalize(), flight.heights[1]);
            for (flight_end, right) in [
                (top, (ascent_direction + landing_direction).perp()),
                (next_bottom, (landing_direction - ascent_direction).perp()),
            ] {
                stations.push(TubeStation {
                    center: flight_end
                        + ascent_direction * (metrics.cell_spacing() - metrics.cell_size / 2.0),
                    right_axis: right,
                    floor_height,
                    displacement_weight: 0.0,
                });
            }
        }
    }
    stations
}

/// Appends the surface through `rings` to `builder`. All rings must have the same point count on a given
/// side.
pub(super) fn add_tube(rings: &[VertexRing], builder: &mut MeshBuilder) {
    for (side, surface) in
        [(FLOOR, Surface::Floor), (RIGHT, Surface::Wall), (CEILING, Surface::Ceiling), (LEFT, Surface::Wall)]
    {
        let (primitive, point_count) = (builder.get_body_primitive_mut(surface), rings[0].sides[side].len());
        // The quad grid's winding requires each polyline in reverse order.
        let lines: Vec<Vec<_>> =
            rings.iter().map(|ring| ring.sides[side].iter().rev().copied().collect()).collect();
        let texture_origin = primitive.round_to_repeat(lines[0][0].xz());
        let (mut vertices, mut arc_length) = (Vec::new(), 0.0);
        for (index, line) in lines.iter().enumerate() {
            let [previous_line, next_line] =
                [index.saturating_sub(1), (index + 1).min(lines.len() - 1)].map(|index| &lines[index]);
            arc_length += line[point_count / 2].xz().distance(previous_line[point_count / 2].xz());
            for (point_index, &position) in line.iter().enumerate() {
                let tangent =
                    line[(point_index + 1).min(point_count - 1)] - line[point_index.saturating_sub(1)];
                let forward = (position - previous_line[point_index]).normalize_or_zero()
                    + (next_line[point_index] - position).normalize_or_zero();
                let uv = match side {
                    FLOOR => position.xz() - texture_origin,
                    CEILING => (position.xz() - texture_origin) * Vec2::new(-1.0, 1.0),
                    LEFT => Vec2::new(arc_length, -position.y),
                    _ => Vec2::new(-arc_length, -position.y),
                };
                vertices.push(VertexInput::new(position, forward.cross(tangent).normalize_or(Vec3::Y), uv));
            }
        }
        primitive.add_quad_grid(Exposure::Interior, point_count, vertices.into_iter());
    }
}
