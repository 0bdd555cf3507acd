//! Stairwells, which connect adjacent storeys.
//!
//! A stairwell occupies the same rectangle on both storeys, enclosed by a wall with one opening on each.
//! `candidate` defines its geometry, `placement` selects the position with the lowest cost, and `reconnect`
//! restores the connectivity of the floor around it.

mod candidate;
mod gradient;
mod placement;
mod reconnect;

pub(crate) use placement::{CarvedStorey, StairwellConstraints, place_stairwells};
