//! The 2D map view: displays one storey at a time, and edits guides, locked areas and post-edits.

mod annotations;
mod area;
mod cursor;
mod edit_overlay;
mod handles;
mod input;
mod legend;
mod rooms;
mod selection;
mod shapes;
mod stairwells;
mod state;
mod stroke;
mod symbols;
mod texture;
mod tile_colors;
mod tools;
mod view;
mod viewport;
mod walls;

pub use handles::rename_marker;
pub use legend::show_legend;
pub use selection::Selection;
pub use stairwells::{find_pin_index, rotate_stairwell};
pub use state::MapViewState;
pub use tools::{BrushMode, EditMode, Tool, ToolSettings};
pub use view::MapView;
