//! Test oracles: simple reference implementations that share no code with the code under test.

mod floor_graph;
mod heightfield;
mod level_json;
mod mesh_checks;
mod raycaster;
mod scene;

pub use floor_graph::{FloorGraph, TileCoord, list_adjacent_tiles};
pub use heightfield::{Agent, Heightfield};
pub use level_json::{ExportedLevel, STOREY_X_OFFSET};
pub use mesh_checks::{
    TriangleList, assert_locators_on_surface, assert_valid_lightmaps, compute_stretched_fraction,
};
pub use raycaster::VerticalRaycaster;
pub use scene::{Scene, SceneNode};
