//! Smooths an organic wall's outline by constrained Laplacian smoothing, before noise is applied.

use anahori_core::{Cancelled, Progress};
use glam::{DVec2, Vec2};

use super::constraints::ConstraintSegment;

/// The lower limit of the cosine between a constraint segment and the wall's normal. Displacements are
/// divided by that cosine, so this bounds their length.
pub(super) const MIN_CONSTRAINT_COSINE: f32 = 0.6;

/// The margin between a smoothed wall and its constraint's `min_distance`, as a fraction of `usable_length`.
/// It reserves range for noise displacement.
const OPEN_MARGIN: f32 = 0.22;
/// The margin between a smoothed wall and its constraint's `max_distance`, as a fraction of `usable_length`.
/// It exceeds `OPEN_MARGIN`, so that smoothing does not collapse pillars.
const ROCK_MARGIN: f32 = 0.32;
/// A wall's initial offset from the tile edge into the rock, as a fraction of `usable_length`. It compensates
/// for the cross-section, which moves the wall's bottom out of the rock.
const INITIAL_INSET: f32 = 0.2;

/// Returns the indices before and after `index` in a polyline of `count` vertices. An end of an open polyline
/// is its own neighbor.
#[inline]
pub(super) fn get_neighbor_indices(index: usize, count: usize, is_loop: bool) -> [usize; 2] {
    let last_index = count - 1;
    let (before_first, after_last) = if is_loop { (last_index, 0) } else { (0, last_index) };
    [
        if index == 0 { before_first } else { index - 1 },
        if index == last_index { after_last } else { index + 1 },
    ]
}

/// Returns the unit vector from `from` to `to`, or +X if they coincide.
#[inline]
pub(super) fn compute_tangent(from: DVec2, to: DVec2) -> Vec2 {
    (to - from).as_vec2().normalize_or(Vec2::X)
}

/// Moves each vertex along its constraint toward the line between its neighbors, `iteration_count` times.
/// Returns each vertex's distance along its constraint.
pub(super) fn smooth_outline(
    constraints: &[ConstraintSegment],
    is_loop: bool,
    usable_length: f32,
    iteration_count: usize,
    progress: &Progress,
) -> Result<Vec<f32>, Cancelled> {
    let compute_limits = |constraint: &ConstraintSegment| {
        let max_distance = (constraint.max_distance - ROCK_MARGIN * usable_length)
            .max(constraint.min_distance.midpoint(constraint.max_distance));
        [(constraint.min_distance + OPEN_MARGIN * usable_length).min(max_distance), max_distance]
    };
    let limits: Vec<_> = constraints.iter().map(compute_limits).collect();
    // A plain comparison is faster than `f32::max`, which must handle NaN.
    let clamp_min = |value: f32, min: f32| if value > min { value } else { min };
    let clamp_max = |value: f32, max: f32| if value < max { value } else { max };
    let clamp_distance =
        |index: usize, distance: f32| clamp_max(clamp_min(distance, limits[index][0]), limits[index][1]);
    let mut distances: Vec<_> = constraints
        .iter()
        .enumerate()
        .map(|(index, constraint)| {
            clamp_distance(index, constraint.grid_distance + INITIAL_INSET * usable_length)
        })
        .collect();
    let mut positions = Vec::with_capacity(constraints.len());
    for _ in 0..iteration_count {
        positions.clear();
        positions.extend(
            constraints
                .iter()
                .zip(&distances)
                .map(|(constraint, &distance)| constraint.get_position(distance)),
        );
        for (index, (constraint, distance)) in constraints.iter().zip(&mut distances).enumerate() {
            let [previous, next] =
                get_neighbor_indices(index, constraints.len(), is_loop).map(|index| positions[index]);
            let inward_normal = -compute_tangent(previous, next).perp();
            let error = (previous - positions[index]).as_vec2().dot(inward_normal);
            // Moving by the whole error would make neighbors overshoot each other.
            *distance = clamp_distance(
                index,
                *distance
                    + 0.5 * error / clamp_min(constraint.direction.dot(inward_normal), MIN_CONSTRAINT_COSINE),
            );
        }
        progress.check_cancelled()?;
    }
    Ok(distances)
}
