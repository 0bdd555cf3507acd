//! The cross-section of an organic wall.

use super::column::WallColumn;
use super::displacement::Displacement;
use super::smoothing::MIN_CONSTRAINT_COSINE;
use crate::settings::Profile;

/// A rough wall's maximum curve depth, as a fraction of its height, so that a low wall is not entirely
/// curved.
const MAX_ROUGH_DEPTH: f32 = 0.35;
/// The height at which a rough wall's bottom curve ends, as a fraction of the wall height.
const BOTTOM_CURVE_HEIGHT: f32 = 0.36;
/// The offset of a rough wall's bottom out of the rock, as a fraction of the curve depth.
const BOTTOM_CURVE_OFFSET: f32 = 0.55;
/// The height at which a rough wall's top curve starts, as a fraction of the wall height.
const TOP_CURVE_START: f32 = 0.55;
/// The remaining fraction of the wall height, above `TOP_CURVE_START`.
const TOP_CURVE_HEIGHT: f32 = 0.45;
/// The offset of a rough wall's top under a ceiling, as a fraction of the curve depth. Negative values
/// overhang the floor.
const CEILING_TOP_OFFSET: f32 = -0.6;
/// The offset of a rough wall's top with no ceiling, as a fraction of the curve depth. It rounds off the
/// edge.
const OPEN_TOP_OFFSET: f32 = 0.4;
/// The angle between a round wall and the floor, in radians. A smaller angle produces sliver triangles.
const ROUND_BOTTOM_ANGLE: f32 = 0.35;
/// Scales a round wall's depth, because soft-clamping to the constraint removes about a third of it.
const ROUND_DEPTH_SCALE: f32 = 1.5;
/// The offset of a round wall's bottom out of the rock, as a fraction of the curve depth. It exceeds 0.5
/// because a smoothed wall has a larger displacement range in that direction.
const ROUND_BOTTOM_OFFSET: f32 = 0.6;
/// The chamfer of a clipped wall's top edge, as a fraction of the wall height. It produces a highlight.
const CHAMFER_FRACTION: f32 = 0.035;
/// The factor applied to wall noise, which rarely nears ±1, so that a roughness of 1 spans the whole
/// displacement range.
const NOISE_GAIN: f32 = 1.9;
/// The maximum noise amplitude before `NOISE_GAIN` is applied, as a fraction of the wall height.
const MAX_AMPLITUDE_FRACTION: f32 = 0.4;
/// The factor applied to the noise amplitude with `Profile::Clipped`.
const CLIPPED_NOISE_SCALE: f32 = 0.12;
/// The mean fraction of a curve's depth that remains after soft-clamping.
const MEAN_CLAMPED_FRACTION: f32 = 0.7;
/// The approximate maximum height of the displaced floor, as a fraction of the wall height.
const MAX_FLOOR_FRACTION: f32 = 0.15;
/// The approximate minimum height of a displaced wall top, as a fraction of the wall height.
const MIN_TOP_FRACTION: f32 = 0.75;

/// A wall's vertex rows from bottom to top, before noise is applied.
pub(super) struct CrossSection {
    /// Each row's height, as a fraction of the wall height.
    pub height_fractions: Vec<f32>,
    /// Each row's offset into the wall, in meters.
    row_offsets: Vec<f32>,
    /// For each row, the arc length up to the row minus its height. It keeps the texel density uniform.
    pub excess_arc_lengths: Vec<f32>,
    noise_amplitude: f32,
    /// The maximum height of the floor and the minimum height of a wall top, as fractions of the wall height.
    cap_height_fractions: [f32; 2],
    /// Whether the wall's top curves over the floor into a ceiling. If `false`, it curves into the rock.
    has_ceiling: bool,
}

/// Returns the height fraction and offset of a rough wall's row. `t` runs from 0 at the bottom row to 1 at
/// the top.
fn compute_rough_row(t: f32, depth: f32, has_ceiling: bool) -> (f32, f32) {
    // Mostly a smoothstep, so that rows are denser at both ends, where the curvature is highest.
    let height_fraction = 0.3 * t + 0.7 * t * t * (3.0 - 2.0 * t);
    let bottom_weight = (1.0 - height_fraction / BOTTOM_CURVE_HEIGHT).max(0.0);
    let top_weight = ((height_fraction - TOP_CURVE_START) / TOP_CURVE_HEIGHT).max(0.0);
    let top_offset = if has_ceiling { CEILING_TOP_OFFSET } else { OPEN_TOP_OFFSET };
    (
        height_fraction,
        depth * (-BOTTOM_CURVE_OFFSET * bottom_weight * bottom_weight + top_offset * top_weight * top_weight),
    )
}

/// Returns the height fraction and offset of a round wall's row at `t` in 0..=1, on an elliptical arc. With
/// no ceiling, only the lower half is curved.
fn compute_round_row(t: f32, depth: f32, has_ceiling: bool) -> (f32, f32) {
    let (first_sin, first_cos) = libm::sincosf(ROUND_BOTTOM_ANGLE);
    let (sin, cos) =
        libm::sincosf(ROUND_BOTTOM_ANGLE + t * (std::f32::consts::PI - 2.0 * ROUND_BOTTOM_ANGLE));
    let curve_fraction = if has_ceiling || t < 0.5 { (sin - first_sin) / (1.0 - first_sin) } else { 1.0 };
    ((first_cos - cos) / (2.0 * first_cos), depth * (curve_fraction - ROUND_BOTTOM_OFFSET))
}

impl CrossSection {
    /// Creates a cross-section of `strip_count + 1` vertex rows. `usable_length` is the width of a vertex's
    /// displacement range, in meters.
    pub fn new(
        profile: Profile,
        has_ceiling: bool,
        strip_count: usize,
        usable_length: f32,
        displacement: &Displacement,
    ) -> Self {
        let wall_height = displacement.wall_height;
        let compute_row = |row: usize| {
            let t = row as f32 / strip_count as f32;
            match profile {
                Profile::Rough => {
                    compute_rough_row(t, usable_length.min(MAX_ROUGH_DEPTH * wall_height), has_ceiling)
                }
                Profile::Round => compute_round_row(
                    t,
                    (ROUND_DEPTH_SCALE * usable_length).min(wall_height / 2.0),
                    has_ceiling,
                ),
                Profile::Clipped if row == strip_count => {
                    (1.0, if has_ceiling { 0.0 } else { CHAMFER_FRACTION * wall_height })
                }
                Profile::Clipped => (row as f32 / (strip_count - 1) as f32 * (1.0 - CHAMFER_FRACTION), 0.0),
            }
        };
        let (height_fractions, offsets): (Vec<_>, Vec<_>) = (0..=strip_count).map(compute_row).unzip();
        let mut excess_arc_lengths = vec![0.0];
        for row in 1..=strip_count {
            let height_delta = (height_fractions[row] - height_fractions[row - 1]) * wall_height;
            let offset_delta = MEAN_CLAMPED_FRACTION * (offsets[row] - offsets[row - 1]);
            excess_arc_lengths.push(
                excess_arc_lengths[row - 1]
                    + (height_delta * height_delta + offset_delta * offset_delta).sqrt()
                    - height_delta,
            );
        }
        let noise_amplitude =
            NOISE_GAIN * displacement.roughness * usable_length.min(MAX_AMPLITUDE_FRACTION * wall_height);
        let noise_amplitude =
            if profile == Profile::Clipped { CLIPPED_NOISE_SCALE * noise_amplitude } else { noise_amplitude };
        // Between its vertices, a cap deviates from the ground by up to half the slope change.
        let cap_error = displacement.max_slope_change / 2.0 / wall_height;
        Self {
            height_fractions,
            row_offsets: offsets,
            excess_arc_lengths,
            noise_amplitude,
            cap_height_fractions: [MAX_FLOOR_FRACTION + cap_error, MIN_TOP_FRACTION - cap_error],
            has_ceiling,
        }
    }

    /// Returns the distance in meters along `column.constraint` of the vertex at `height_fraction`, displaced
    /// by `offset` meters and by noise.
    #[inline]
    fn compute_vertex_distance(
        &self,
        column: &WallColumn,
        displacement: &Displacement,
        height_fraction: f32,
        offset: f32,
    ) -> f32 {
        let WallColumn { constraint, base_distance, .. } = column;
        let noise_offset = self.noise_amplitude
            * displacement.sample_wall_noise(
                constraint.get_position(*base_distance),
                height_fraction * displacement.min_ceiling_height,
            );
        let unclamped = (offset + noise_offset)
            / constraint.direction.dot(-column.tangent.perp()).max(MIN_CONSTRAINT_COSINE);
        // Soft-clamp to the constraint's range, because a hard clamp would leave a visible flat patch.
        let limit = if unclamped > 0.0 {
            constraint.max_distance - base_distance
        } else {
            base_distance - constraint.min_distance
        };
        base_distance
            + if limit > 0.0 {
                unclamped * limit / (limit * limit + unclamped * unclamped).sqrt()
            } else {
                0.0
            }
    }

    /// Writes each row's distance along the constraint of `column` to `distances`.
    pub fn compute_vertex_distances(
        &self,
        column: &WallColumn,
        displacement: &Displacement,
        distances: &mut [f32],
    ) {
        let top_row = self.height_fractions.len() - 1;
        for ((distance, &height_fraction), &offset) in
            distances.iter_mut().zip(&self.height_fractions).zip(&self.row_offsets)
        {
            *distance = self.compute_vertex_distance(column, displacement, height_fraction, offset);
        }
        // A quad within the floor's height range must not overhang the floor, or the two could intersect. The
        // same applies to the ceiling or the wall top.
        for row in 1..top_row {
            if self.height_fractions[row - 1] < self.cap_height_fractions[0] {
                distances[0] = distances[0].min(distances[row]);
            }
            if self.has_ceiling {
                distances[top_row] = distances[top_row].min(distances[row]);
            } else if self.height_fractions[row + 1] > self.cap_height_fractions[1] {
                distances[top_row] = distances[top_row].max(distances[row]);
            }
        }
    }
}
