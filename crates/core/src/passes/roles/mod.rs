//! Assigns roles to rooms, and closes the extra entrances of the rooms whose role allows only one.

mod assigner;
mod entrances;
mod manual_assignment;
mod selection;

pub(crate) use assigner::RoleAssigner;
