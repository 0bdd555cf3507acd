//! Places markers: named points for treasure, enemies, lights and other game objects.

mod candidates;
mod input;
mod orientation;
mod placement;
mod room_centers;

pub(crate) use candidates::{find_marker_center_cells, find_wall_side, has_wall};
pub(crate) use input::MarkerPassInput;
pub(crate) use orientation::compute_start_facing;
pub(crate) use placement::place_markers;
