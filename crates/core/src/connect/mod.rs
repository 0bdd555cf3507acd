//! Carves tunnels between the components of the floor, for steps, passes and post-edits.
//!
//! A tunnel only adds floor, and never carves a solid tile.

mod frontier;
mod tunnel_carver;
mod tunnel_profile;

pub(crate) use frontier::{DisconnectedComponent, Frontier};
pub(crate) use tunnel_carver::{TunnelCarver, carve_symmetric_path};
pub(crate) use tunnel_profile::TunnelProfile;
