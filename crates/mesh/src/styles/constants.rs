//! The dimensions that all styles share.

/// The approximate length in meters at which a smooth wall is split into lightmap charts, so that they pack
/// well.
pub(super) const CHART_LENGTH: f64 = 16.0;

/// The minimum floor-to-ceiling height of a passage in meters, unless `mesh.wall_height` is lower. The
/// navmesh of a 2 m agent needs slightly more than 2 m.
pub(super) const HEADROOM: f64 = 2.1;
