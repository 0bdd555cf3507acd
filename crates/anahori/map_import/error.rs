//! The error of the map parsers, before a path and a line number are attached.

use anahori_core::GridSettings;

pub(super) struct MapError {
    /// The 0-based column and row of the invalid character or pixel. `None` if the error concerns the whole map.
    pub position: Option<[usize; 2]>,
    pub message: String,
}

impl MapError {
    pub fn new(message: impl Into<String>) -> Self {
        Self { position: None, message: message.into() }
    }

    pub fn with_position(position: [usize; 2], message: impl Into<String>) -> Self {
        Self { position: Some(position), message: message.into() }
    }

    pub fn too_large() -> Self {
        Self::new(format!(
            "the plan is over the limit of {} cells a side, inside the outer wall",
            GridSettings::MAX_SIDE
        ))
    }
}
