//! The passes that turn a carved grid into a level: connectivity, stairwells, Start and Goal, roles, doors
//! and locks, heights, the route and markers.
//!
//! Each pass takes its input explicitly, and `pipeline` determines their order. Every pass after stairwell
//! placement accepts either one storey or a stacked grid.

mod connectivity;
mod doors;
mod endpoints;
mod heights;
mod markers;
mod roles;
mod stairwells;
mod storey_spacing;
mod storey_warnings;

pub(crate) use connectivity::connect_components;
pub(crate) use doors::{DoorPassInput, DoorPlacement, measure_door_span, place_doors};
pub(crate) use endpoints::{EndpointSelector, Endpoints, open_doorways, open_painted_doorways};
pub(crate) use heights::{
    HeightPassInput, HeightUpdate, compute_heights, exclude_deep_water, find_route_avoiding_water,
    has_space_for_stairs,
};
pub(crate) use markers::{
    MarkerPassInput, compute_start_facing, find_marker_center_cells, find_wall_side, has_wall, place_markers,
};
pub(crate) use roles::RoleAssigner;
pub(crate) use stairwells::{CarvedStorey, StairwellConstraints, place_stairwells};
pub(crate) use storey_spacing::StoreySpacing;
