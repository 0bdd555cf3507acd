//! The painted constraints and locked areas, and the sparse layers that store them.

mod height_layer;
mod locked_areas;
mod mask_layer;
mod paint;
mod sparse_grid;

pub use height_layer::HeightLayer;
pub use locked_areas::LockedAreas;
pub use mask_layer::MaskLayer;
pub use paint::Constraints;
