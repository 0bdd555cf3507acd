//! Converts the symbols of a map to Start, Goal and marker sets.

use std::collections::BTreeMap;

use anahori_core::params::StoreyChoice;
use anahori_core::{
    CellLocation, CellPos, GridMetrics, Layout, MarkerRule, MarkerSet, PlacementRule, TileLocation,
};

use super::error::MapError;

/// Adds `symbols`, which are in reading order, to `layout`. The first `S` is Start and the first `G` is Goal.
/// An endpoint that has no symbol is placed at a doorway. Each other character becomes a marker set.
pub(super) fn apply_symbols(
    layout: &mut Layout,
    mut symbols: Vec<(char, CellLocation)>,
) -> Result<(), MapError> {
    let mut take_symbol = |uppercase: char| {
        let find_symbol = |target: char| symbols.iter().position(|&(symbol, _)| symbol == target);
        let index = find_symbol(uppercase).or_else(|| find_symbol(uppercase.to_ascii_lowercase()))?;
        Some(symbols.remove(index).1)
    };
    let (start, goal) = (take_symbol('S'), take_symbol('G'));
    let start = start.or_else(|| find_farthest_doorway_cell(layout, goal));
    let goal = goal.or_else(|| find_farthest_doorway_cell(layout, start));
    layout.route.start = start.map(|location| location.position);
    layout.route.goal = goal.map(|location| location.position);
    if layout.is_stacked() {
        layout.route.start_storey = StoreyChoice(start.map(|location| location.storey));
        layout.route.goal_storey = StoreyChoice(goal.map(|location| location.storey));
    }

    let mut locations_by_symbol = BTreeMap::<char, Vec<CellLocation>>::new();
    for (symbol, location) in symbols {
        locations_by_symbol.entry(symbol).or_default().push(location);
    }
    if locations_by_symbol.len() > Layout::MAX_MARKER_SETS {
        let (symbol_count, limit) = (locations_by_symbol.len(), Layout::MAX_MARKER_SETS);
        return Err(MapError::new(format!(
            "the plan has {symbol_count} different letters and the limit is {limit}"
        )));
    }
    for (symbol, locations) in locations_by_symbol {
        // Names are case-insensitive, but `a` and `A` must stay distinct: they often denote a key and its door.
        let name = symbol.to_string();
        let name = if layout.generate_unique_name(&name) == name { name } else { format!("small {symbol}") };
        layout.markers.push(MarkerSet {
            name,
            rule: MarkerRule { place: PlacementRule::Fixed, at: locations, ..MarkerRule::default() },
        });
    }
    Ok(())
}

/// Returns the cell adjacent to the doorway that is farthest from `other_endpoint`, comparing storey
/// difference and then Manhattan distance. Uses the first doorway if `other_endpoint` is `None`.
fn find_farthest_doorway_cell(layout: &Layout, other_endpoint: Option<CellLocation>) -> Option<CellLocation> {
    let (grid, pitch) = (&layout.grid, GridMetrics::from_settings(&layout.grid).pitch as u32);
    let to_cell_coordinate =
        |tile: usize, cell_count: u32| ((tile as u32).saturating_sub(1) / pitch).min(cell_count - 1);
    let mut doorway_cells =
        layout.constraints.doorways.iter().map(|&TileLocation { storey, position: tile }| {
            CellLocation::new(
                storey,
                CellPos::new(to_cell_coordinate(tile.x, grid.width), to_cell_coordinate(tile.y, grid.height)),
            )
        });
    let Some(other_endpoint) = other_endpoint else { return doorway_cells.next() };
    doorway_cells.filter(|&location| location != other_endpoint).max_by_key(
        |CellLocation { storey, position: cell }| {
            (
                storey.abs_diff(other_endpoint.storey),
                cell.x.abs_diff(other_endpoint.position.x) + cell.y.abs_diff(other_endpoint.position.y),
            )
        },
    )
}
