//! The tile grid, its typed indices, searches over its floor, and the context in which it is carved.
//!
//! Only this module accesses the tile array or constructs an index. [`Grid::is_open`] and
//! [`Grid::follow_stair_link`] define adjacency for every search, on thick and thin grids alike. Changing the
//! visit order of a search would change the levels that saved layouts generate.

mod carving;
mod components;
mod context;
mod distance_field;
mod exits;
mod flood_fill;
mod index;
mod ledges;
mod local_search;
mod maps;
mod observer;
mod outline;
mod prefab_instance;
mod rect;
mod run_length_components;
mod stack;
mod tile;
mod tile_grid;

pub use components::ConnectedComponents;
pub(crate) use context::GenerationContext;
pub use distance_field::DistanceField;
pub(crate) use index::{CellIndex, TileIndex};
pub(crate) use local_search::{find_bfs_parents, find_components};
pub(crate) use maps::{CellMap, TileMap};
pub(crate) use observer::Observer;
pub use observer::Snapshot;
pub(crate) use prefab_instance::{PrefabInstance, PrefabOrientation};
pub(crate) use run_length_components::RunLengthComponents;
pub(crate) use tile::TileFlags;
pub use tile::TileKind;
pub use tile_grid::Grid;
