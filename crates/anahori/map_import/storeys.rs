//! Parses a multi-storey text map. Each `Storey N` title is followed by a map with one character per tile.

use std::ops::Range;

use anahori_core::{GridSettings, Layout};

use super::error::MapError;
use super::stairwells::{StairsError, extract_stairwells};
use super::tile_map::{TileMap, get_tile_width};
use super::{block_map, line_maze};
use crate::map_export::text::format_storey_title;

/// Returns the 0-based storey index if `line` is a `Storey N` title, ignoring case.
pub(super) fn parse_storey_title(line: &str) -> Option<u8> {
    let title = line.trim();
    let number: u8 = title.rsplit_once(' ')?.1.parse().ok()?;
    number.checked_sub(1).filter(|&storey| title.eq_ignore_ascii_case(&format_storey_title(storey)))
}

/// Parses `lines`, which begin with a title. The row in a [`MapError`] is an index into `lines`.
pub(super) fn parse_layout(lines: &[&str]) -> Result<Layout, MapError> {
    let sections = split_storey_sections(lines)?;
    let mut maps: Vec<TileMap> = Vec::new();
    for section in &sections {
        let map = parse_storey(&lines[section.clone()]).map_err(|MapError { position, message }| {
            let [x, y] = position.unwrap_or_default();
            MapError::with_position([x, section.start + y], message)
        })?;
        check_storey_size(&map, maps.first().unwrap_or(&map), sections.len())
            .map_err(|message| MapError::with_position([0, section.start], message))?;
        maps.push(map);
    }

    let stairwells = extract_stairwells(&mut maps).map_err(|StairsError { storey, position, message }| {
        let section = &sections[storey];
        let column = position[0] * get_tile_width(&lines[section.clone()]);
        MapError::with_position([column, section.start + position[1]], message)
    })?;
    let has_stairs_up = |storey: usize| stairwells.iter().any(|stairwell| stairwell.storey() == storey);
    if let Some(storey) = (0..maps.len() - 1).find(|&storey| !has_stairs_up(storey)) {
        return Err(MapError::new(format!(
            "no stairs lead from storey {} to storey {}: draw them with `<` on the lower and `>` on the upper",
            storey + 1,
            storey + 2
        )));
    }
    block_map::build_layout(&maps, &stairwells)
}

/// Returns, for each storey, the index range of its rows in `lines`. The title and any leading or trailing
/// blank lines are excluded.
fn split_storey_sections(lines: &[&str]) -> Result<Vec<Range<usize>>, MapError> {
    let mut sections: Vec<Range<usize>> = Vec::new();
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| !line.is_empty()) {
        match (parse_storey_title(line), sections.last_mut()) {
            (None, Some(section)) => {
                let first_row = if Range::is_empty(section) { index } else { section.start };
                *section = first_row..index + 1;
            }
            (storey, _) => {
                let expected_storey = sections.len() as u8;
                if expected_storey == GridSettings::MAX_STOREYS {
                    return Err(MapError::with_position(
                        [0, index],
                        format!("the limit is {expected_storey} storeys"),
                    ));
                }
                if storey != Some(expected_storey) {
                    let title = format_storey_title(expected_storey);
                    let message =
                        format!("expected {title:?}: storeys are numbered from 1, the lowest first");
                    return Err(MapError::with_position([0, index], message));
                }
                sections.push(index..index);
            }
        }
    }
    match sections.iter().find(|section| Range::is_empty(section)) {
        Some(section) => {
            Err(MapError::with_position([0, section.start], "this storey has no rows under its title"))
        }
        None => Ok(sections),
    }
}

fn parse_storey(rows: &[&str]) -> Result<TileMap, MapError> {
    if line_maze::is_line_maze(rows) {
        return Err(MapError::new("a plan with storey titles must be drawn in blocks, with `#` for wall"));
    }
    let mut map = TileMap::from_text(rows)?;
    block_map::resolve_blank_tiles(&mut map)?;
    Ok(map)
}

/// Checks that `map` has the same size as `first_map`, and that `storey_count` maps of that size do not
/// exceed `GridSettings::MAX_CELLS`.
fn check_storey_size(map: &TileMap, first_map: &TileMap, storey_count: usize) -> Result<(), String> {
    let TileMap { width, height, .. } = *map;
    if [width, height] != [first_map.width, first_map.height] {
        return Err(format!(
            "this storey is {width}x{height} tiles and storey 1 is {}x{}: draw all storeys the same size",
            first_map.width, first_map.height
        ));
    }
    if (width.saturating_sub(2) * height.saturating_sub(2) * storey_count) as u64 > GridSettings::MAX_CELLS {
        return Err(format!(
            "the plan is over the limit of {} cells on all storeys together",
            GridSettings::MAX_CELLS
        ));
    }
    Ok(())
}
