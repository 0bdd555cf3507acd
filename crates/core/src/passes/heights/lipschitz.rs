//! Finds heights close to their targets that satisfy a slope constraint.
//!
//! Each target restricts every other node to a height interval that widens with distance. The upper and lower
//! envelopes of those intervals both satisfy the constraint (they are the McShane extensions of a Lipschitz
//! function), and so does the pointwise median of any three solutions. A solution therefore always exists,
//! and no search is needed.

use crate::geometry::Millimeters;
use crate::util::Cancelled;

/// A sentinel above any real height that does not overflow when a rise is added.
const UNBOUNDED: Millimeters = Millimeters::MAX / 4;

/// An upper bound on the height difference between adjacent nodes.
pub(super) trait SlopeConstraint {
    /// Replaces `heights` with their lower Lipschitz envelope: each height is lowered by the minimum amount
    /// that satisfies the constraint.
    fn apply_lower_envelope(&self, heights: &mut [Millimeters]) -> Result<(), Cancelled>;
}

/// Returns one height per node. Conflicting `targets` are clamped toward `reference_height`.
pub(super) fn solve_heights(
    constraint: &impl SlopeConstraint,
    targets: &[Option<Millimeters>],
    reference_height: Millimeters,
) -> Result<Vec<Millimeters>, Cancelled> {
    let mut heights = vec![reference_height; targets.len()];
    clamp_to_anchors(constraint, targets, &mut heights)?;
    Ok(heights)
}

/// Moves `heights`, which must already satisfy `constraint`, by the minimum amount needed to match `anchors`.
/// Conflicting anchors are matched only as far as `constraint` allows.
pub(super) fn clamp_to_anchors(
    constraint: &impl SlopeConstraint,
    anchors: &[Option<Millimeters>],
    heights: &mut [Millimeters],
) -> Result<(), Cancelled> {
    let compute_envelope = |sign: i32| {
        let mut bounds: Vec<_> =
            anchors.iter().map(|anchor| anchor.map_or(UNBOUNDED, |height| sign * height)).collect();
        constraint.apply_lower_envelope(&mut bounds).map(|()| bounds)
    };
    let (upper_bounds, negated_lower_bounds) = (compute_envelope(1)?, compute_envelope(-1)?);
    for ((height, upper), negated_lower) in heights.iter_mut().zip(upper_bounds).zip(negated_lower_bounds) {
        *height = (*height).clamp(upper.min(-negated_lower), upper.max(-negated_lower));
    }
    Ok(())
}
