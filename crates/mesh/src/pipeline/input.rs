use anahori_core::Level;

use crate::settings::{Materials, MeshSettings, PropConfig};

/// The inputs that a model is built from.
#[derive(Clone, Copy)]
pub struct MeshInput<'a> {
    /// The generated level.
    pub level: &'a Level,
    /// The geometry settings.
    pub settings: &'a MeshSettings,
    /// The material settings.
    pub materials: &'a Materials,
    /// The rules for props and lights.
    pub prop_config: &'a PropConfig,
}
