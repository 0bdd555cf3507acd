//! The parameters of the steps that carve and refine a grid.
//!
//! To add a step, declare its parameters here with [`params!`](crate::params!) and add a row to the `actions!`
//! table. Then add its match arm to `generators::run_step`.

mod action;
mod braid;
mod cellular;
mod despeckle;
mod maze;
mod mirror;
mod prune;
mod rooms;
mod smooth;
mod step;
mod walk;
mod widen;

pub use action::Action;
pub use braid::Braid;
pub use cellular::Cellular;
pub use despeckle::Despeckle;
pub use maze::{Algorithm, Maze};
pub use mirror::Mirror;
pub use prune::Prune;
pub use rooms::{Arrangement, RoomShape, Rooms};
pub use smooth::Smooth;
pub use step::{Step, StepOptions};
pub use walk::{Spawn, Walk};
pub use widen::Widen;
