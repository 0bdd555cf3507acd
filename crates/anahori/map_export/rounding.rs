//! The precision of lengths in text formats.

/// Rounds `meters` to 0.1 mm, which hides floating-point error when it is printed.
pub(super) fn round_meters(meters: f64) -> f64 {
    // Adding zero converts -0 to 0.
    (meters * 1e4).round() / 1e4 + 0.0
}
