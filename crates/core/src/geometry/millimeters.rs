pub(crate) type Millimeters = i32;

/// Converts `meters` to millimeters, rounded to the nearest centimeter. The rounding prevents nearly
/// coincident floors, whose vertices an importer might weld together.
pub(crate) fn meters_to_millimeters(meters: f64) -> Millimeters {
    (meters * 100.0).round() as i32 * 10
}

pub(crate) fn to_meters(height: Millimeters) -> f64 {
    f64::from(height) / 1000.0
}
