//! Builds the parts of a level other than its shell (the closed mesh of floors, walls and ceilings) and
//! props: steps, door leaves, liquids, the exterior, and the nodes of markers and rooms.
//!
//! Details never modify the shell, and need not be closed surfaces. They draw no random numbers. Their nodes
//! have no parent until the pipeline links them.

mod door_surrounds;
mod doors;
mod leaf;
mod markers;
mod names;
mod outside;
mod rooms;
mod steps;
mod water;

pub(crate) use door_surrounds::DoorSurround;
pub(crate) use doors::{DoorLayout, compute_door_layouts};
pub(crate) use leaf::LeafShape;
pub(crate) use markers::{
    compute_marker_positions, compute_route_positions, create_endpoint_nodes, create_marker_nodes,
};
pub(crate) use names::NodeNames;
pub(crate) use outside::{Doorway, build_exterior, find_drop_warning, list_doorways};
pub(crate) use rooms::create_room_nodes;
pub(crate) use steps::{
    Ramp, STRINGER_WIDTH, build_ramp_details, build_stairwell_steps, group_ramps_by_chunk,
};
pub(crate) use water::build_liquid_surface;
