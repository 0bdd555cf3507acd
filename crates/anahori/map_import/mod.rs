//! Imports a map drawn as text or as pixels. The result is a `Layout` that defines its cells through
//! `constraints` and has no generation steps.

mod block_map;
mod error;
mod line_maze;
mod parse;
mod pixel_map;
mod stairwells;
mod storeys;
mod symbols;
mod tile_map;

pub(crate) use self::parse::{parse_image_map, parse_text_map};
