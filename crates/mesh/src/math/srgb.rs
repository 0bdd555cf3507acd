//! Converts a color channel in the range 0 to 1 between sRGB and linear light.

/// Returns the linear value of the channel `srgb`.
pub fn to_linear(srgb: f64) -> f64 {
    if srgb <= 0.04045 { srgb / 12.92 } else { libm::pow((srgb + 0.055) / 1.055, 2.4) }
}

/// Returns the sRGB value of the channel `linear`.
pub fn from_linear(linear: f64) -> f64 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * libm::pow(linear, 1.0 / 2.4) - 0.055 }
}
