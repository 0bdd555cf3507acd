//! The limits that parameter types check and that their error messages state.

/// The maximum length of a user-defined name, in characters.
pub(crate) const MAX_NAME_LENGTH: usize = 48;

/// The maximum absolute value of a model offset's component, in meters.
pub(crate) const MAX_OFFSET: f64 = 100.0;

/// The maximum absolute value of a painted height, in meters.
pub(crate) const MAX_PAINTED_HEIGHT: f64 = 250.0;
