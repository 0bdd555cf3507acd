//! Creates the holes for stairwells in the roof and underside, and the cross-sections of their tunnels.

use glam::DVec2;

use super::boundaries::Boundary;
use super::cap_kind::CapKind;
use super::column::WallColumn;
use super::constraints::ConstraintSegment;
use super::shape::OrganicShape;
use crate::builder::{QuantizedPoint, Shaft};
use crate::math::to_tile_offset;
use crate::styles::stairwell_dimensions::{compute_half_width, compute_inset, compute_interior_height};
use crate::styles::stairwell_ring::{TubeStation, VertexRing};

/// The `[x, y]` points of a tunnel's wall from the floor up, as fractions of its half width and its height.
const WALL_PROFILE: [[f64; 2]; 4] = [[1.0, 0.0], [1.0, 0.3], [1.0, 0.62], [0.92, 0.88]];
/// The `[x, y]` points of half the ceiling from the wall to the center, as fractions of the tunnel's half
/// width and its height.
const CEILING_PROFILE: [[f64; 2]; 2] = [[0.55, 1.08], [0.0, 1.15]];
/// For each point of `WALL_PROFILE`, the outward offset at zero roughness, as a fraction of `max_wall_inset`.
const MIN_WIDENING: [f64; 4] = [0.0, 0.35, 0.35, 0.1];
/// The ceiling's noise amplitude, as a fraction of the stairwell's nominal floor-to-ceiling height.
const CEILING_AMPLITUDE: f64 = 0.15;
/// The maximum height of a tunnel's ceiling, as a multiple of its nominal floor-to-ceiling height.
pub(super) const MAX_HEIGHT_FACTOR: f64 = CEILING_PROFILE[1][1] + CEILING_AMPLITUDE;

impl OrganicShape<'_> {
    /// Fixes the `constraints` at each stairwell entrance onto one line, so that their columns form a flat,
    /// rectangular opening.
    pub(super) fn flatten_entrances(&self, constraints: &mut [ConstraintSegment]) {
        let metrics = &self.context.level.metrics;
        // The lateral component of the outermost constraints' directions.
        let max_lateral = libm::cos(std::f64::consts::FRAC_PI_2 / self.subdivision.columns_per_corner as f64);
        for shaft in &self.context.shafts {
            let (center, inward) = (
                self.context.frame.get_tile_center(shaft.entrance_tile),
                to_tile_offset(shaft.entry_direction).as_dvec2(),
            );
            let faces_shaft = |constraint: &&mut ConstraintSegment| {
                constraint.origin == center && constraint.direction.as_dvec2().dot(inward) > 0.0
            };
            for constraint in constraints.iter_mut().filter(faces_shaft) {
                let lateral_offset = constraint.direction.as_dvec2().dot(inward.perp()) / max_lateral
                    * metrics.cell_size
                    / 2.0;
                let position =
                    center + inward * metrics.wall_thickness / 2.0 + inward.perp() * lateral_offset;
                *constraint = ConstraintSegment {
                    direction: constraint.direction,
                    is_in_entrance: true,
                    ..ConstraintSegment::from_fixed_point(position)
                };
            }
        }
    }

    /// Returns the minimum and maximum corners of the hole for `shaft`. The hole contains the displaced
    /// tunnel and intersects no other wall.
    fn compute_hole_bounds(&self, shaft: &Shaft) -> [DVec2; 2] {
        let metrics = &self.context.level.metrics;
        let mut margin = DVec2::splat(
            f64::from(self.constraint_patterns.max_wall_inset).midpoint(metrics.wall_thickness / 2.0),
        );
        margin[shaft.entry_direction.axis()] = -compute_inset(metrics) / 2.0;
        let [min, max] = shaft.compute_bounds(metrics);
        [min - margin, max + margin]
    }

    /// Returns whether `point` is strictly inside a stairwell's hole in `cap`.
    pub(super) fn is_in_hole(&self, cap: CapKind, point: QuantizedPoint) -> bool {
        let position = self.context.frame.point_to_map(point);
        let mut holes = self
            .context
            .shafts
            .iter()
            .filter(|shaft| get_pierced_cap(shaft) == cap)
            .map(|shaft| self.compute_hole_bounds(shaft));
        holes.any(|[min, max]| position.cmpgt(min).all() && position.cmplt(max).all())
    }

    /// Returns each hole's outline, with the rock on its right and a column at every possible chunk border.
    pub(super) fn iter_hole_outlines(&self) -> impl Iterator<Item = (Boundary, Vec<WallColumn>)> {
        self.context.shafts.iter().map(|shaft| {
            let (metrics, [min, max]) = (&self.context.level.metrics, self.compute_hole_bounds(shaft));
            let [xs, ys] = [0, 1].map(|axis| -> Vec<_> {
                let centers =
                    (shaft.tiles[0][axis]..=shaft.tiles[1][axis]).map(|tile| metrics.get_tile_center(tile));
                [min[axis]].into_iter().chain(centers).chain([max[axis]]).collect()
            });
            let left_side = ys.iter().map(|&y| DVec2::new(min.x, y));
            let bottom_side = xs[1..].iter().map(|&x| DVec2::new(x, max.y));
            let right_side = ys.iter().rev().skip(1).map(|&y| DVec2::new(max.x, y));
            let top_side = xs.iter().rev().skip(1).map(|&x| DVec2::new(x, min.y));
            let positions = left_side.chain(bottom_side).chain(right_side).chain(top_side);
            (
                Boundary::Hole(get_pierced_cap(shaft)),
                positions.map(|position| WallColumn::from_position(&self.context.frame, position)).collect(),
            )
        })
    }

    /// Returns the tunnel's arched cross-section at `station`. Noise only displaces it outward, so it never
    /// reduces the tunnel's width.
    pub(super) fn build_tunnel_ring(&self, station: &TubeStation) -> VertexRing {
        let (metrics, height) =
            (&self.context.level.metrics, compute_interior_height(&self.context.settings));
        let (half_width, roughness) = (compute_half_width(metrics), f64::from(self.displacement.roughness));
        // Returns a value in 0..=1.
        let sample_noise = |x: f64, y: f64| {
            let noise = self.displacement.sample_wall_noise(
                station.center + station.right_axis * x,
                (station.floor_height + y) as f32,
            );
            roughness * (0.5 + f64::from(noise)).clamp(0.0, 1.0)
        };
        let build_wall = |side_sign: f64| -> Vec<_> {
            let compute_point = |([x, y], min_widening): ([f64; 2], f64)| {
                let (x, y) = (side_sign * x * half_width, y * height);
                let widening =
                    station.displacement_weight * (min_widening + (1.0 - min_widening) * sample_noise(x, y));
                station.to_world(
                    self.context,
                    x + side_sign * widening * f64::from(self.constraint_patterns.max_wall_inset),
                    y,
                )
            };
            WALL_PROFILE.into_iter().zip(MIN_WIDENING).map(compute_point).collect()
        };
        let ceiling_profile = CEILING_PROFILE
            .into_iter()
            .chain(CEILING_PROFILE.into_iter().rev().skip(1).map(|[x, y]| [-x, y]));
        let ceiling = ceiling_profile.map(|[x, y]| {
            let displacement =
                station.displacement_weight * CEILING_AMPLITUDE * sample_noise(x * half_width, y * height);
            station.to_world(self.context, x * half_width, (y + displacement) * height)
        });
        VertexRing::new(
            [build_wall(-1.0), build_wall(1.0)],
            &[station.to_world(self.context, 0.0, 0.0)],
            &ceiling.collect::<Vec<_>>(),
        )
    }
}

/// Returns the surface that `shaft` passes through: the roof if it ascends, or else the underside.
fn get_pierced_cap(shaft: &Shaft) -> CapKind {
    if shaft.is_ascending { CapKind::Roof } else { CapKind::Underside }
}
