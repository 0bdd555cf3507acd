//! Coordinates, directions, rectangles and units.
//!
//! These are plain values that need no grid. Cells and tiles are zero-based from the top left, with x to the
//! right and y down.

mod coordinates;
mod location;
mod metrics;
mod millimeters;
mod rect;

pub use coordinates::{CellPos, Direction, GridPos, TilePos};
pub use location::{CellLocation, Location, TileLocation};
pub(crate) use location::{MAX_STOREYS, extract_storey_locations, get_wall_location};
pub use metrics::GridMetrics;
pub(crate) use millimeters::{Millimeters, meters_to_millimeters, to_meters};
pub(crate) use rect::Rect;
