//! Selects the parser for a map, and converts its errors to file errors.

use std::path::Path;

use anahori_core::{GridSettings, Layout};

use super::error::MapError;
use super::tile_map::{MAX_MAP_SIDE, TileMap};
use super::{block_map, line_maze, pixel_map, storeys};
use crate::assets::decode::decode_oriented_image;
use crate::error::Error;

/// The maximum width and height of a text map, in characters. A maze in the `+---+` style typically uses four
/// per cell.
const MAX_TEXT_SIDE: usize = 4 * MAX_MAP_SIDE;

/// The maximum line count of a multi-storey text map, including titles and blank lines.
const MAX_LINE_COUNT: usize = GridSettings::MAX_STOREYS as usize * MAX_TEXT_SIDE;

/// Parses `text` as a map with one character per tile and one or more storeys, or as a maze in the `+---+`
/// style. `path` is for error messages.
pub(crate) fn parse_text_map(text: &str, path: &Path) -> Result<Layout, Error> {
    let skipped_line_count = text.lines().take_while(|line| line.trim().is_empty()).count();
    let lines: Vec<_> = text
        .trim_end()
        .lines()
        .skip(skipped_line_count)
        .take(MAX_LINE_COUNT + 1)
        .map(str::trim_end)
        .collect();
    let has_storeys = lines.first().is_some_and(|line| storeys::parse_storey_title(line).is_some());
    // Titles are excluded from the common indentation of the rows.
    let is_row =
        |line: &str| !line.is_empty() && !(has_storeys && storeys::parse_storey_title(line).is_some());
    let measure_indent = |line: &&str| line.len() - line.trim_start_matches(' ').len();
    let indent = lines.iter().filter(|line| is_row(line)).map(measure_indent).min().unwrap_or(0);
    let lines: Vec<_> = lines.iter().map(|&line| if is_row(line) { &line[indent..] } else { line }).collect();

    let max_line_count = if has_storeys { MAX_LINE_COUNT } else { MAX_TEXT_SIDE };
    let result = if lines.len() > max_line_count || lines.iter().any(|line| line.len() > MAX_TEXT_SIDE) {
        Err(MapError::too_large())
    } else if has_storeys {
        storeys::parse_layout(&lines)
    } else if line_maze::is_line_maze(&lines) {
        line_maze::parse_layout(&lines)
    } else {
        TileMap::from_text(&lines).and_then(block_map::build_single_storey_layout)
    };
    result.and_then(validate_layout).map_err(|MapError { position, message }| match position {
        Some([x, y]) => Error::File {
            path: path.to_owned(),
            line: Some(skipped_line_count + y + 1),
            message: format!("column {}: {message}", indent + x + 1),
        },
        None => Error::invalid_file(path, message),
    })
}

/// Parses the image file in `bytes` as a map with one pixel per tile. `path` is for error messages.
pub(crate) fn parse_image_map(bytes: &[u8], path: &Path) -> Result<Layout, Error> {
    let result = pixel_map::parse_layout(decode_oriented_image(bytes, path)?.image);
    result.and_then(validate_layout).map_err(|MapError { position, message }| match position {
        Some([x, y]) => Error::invalid_file(path, format!("pixel [{x}, {y}]: {message}")),
        None => Error::invalid_file(path, message),
    })
}

fn validate_layout(layout: Layout) -> Result<Layout, MapError> {
    layout.validate().map_err(|error| MapError::new(error.to_string()))?;
    Ok(layout)
}
