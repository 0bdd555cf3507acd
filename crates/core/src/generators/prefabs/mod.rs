//! Room prefabs: rooms that the user defines as ASCII templates. They are placed at random positions.

mod capture;
mod mirroring;
mod placement;

pub(crate) use mirroring::mirror_instances;
pub(crate) use placement::place_prefabs;
