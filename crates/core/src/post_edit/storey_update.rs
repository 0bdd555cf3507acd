//! Updates a storey's regions and heights after a change to its grid.

use rustc_hash::FxHashSet;

use super::carving::carve_storey;
use super::corridor_detection::find_corridor_cells;
use super::diagnostics::find_unmatched_rooms;
use crate::config::{Layout, RoomEdit, Terrain};
use crate::geometry::CellLocation;
use crate::grid::{CellIndex, Grid, TileIndex, find_bfs_parents, find_components};
use crate::level::{Level, RegionId, RegionKind, Regions, Storey};
use crate::passes::HeightUpdate;
use crate::util::{Cancelled, Progress};

pub(super) struct GridChange<'a> {
    /// The new grid, without ledges.
    pub grid: Grid,
    pub rooms: &'a [RoomEdit],
    /// The cells of each new tunnel, which starts and ends on existing floor.
    pub tunnels: &'a [Vec<CellIndex>],
    /// New floor cells that were not connected to existing floor. If `tunnels` connect them, they inherit a
    /// region and a height.
    pub orphan_cells: Vec<CellIndex>,
}

/// Carves the edited tiles of each storey of `level`, a copy of `original`, and updates its regions and heights.
pub(crate) fn apply_tile_edits(
    layout: &Layout,
    level: &mut Level,
    original: &Level,
    progress: &Progress,
) -> Result<(), Cancelled> {
    let edits = &layout.post_edits;
    for storey in layout.storey_indices() {
        level.storeys[usize::from(storey)].unedited_grid = Some(original.storey(storey).grid.clone());
        let grid = carve_storey(edits, original, storey, &mut level.warnings, progress)?;
        let change = GridChange { grid, rooms: &edits.rooms, tunnels: &[], orphan_cells: Vec::new() };
        apply_grid_change(layout, level, storey, change, progress)?;
    }
    level.warnings.extend(find_unmatched_rooms(edits, original));
    Ok(())
}

pub(super) fn apply_grid_change(
    layout: &Layout,
    level: &mut Level,
    storey_index: u8,
    GridChange { mut grid, rooms, tunnels, orphan_cells }: GridChange,
    progress: &Progress,
) -> Result<(), Cancelled> {
    let storey = &mut level.storeys[usize::from(storey_index)];
    let old_regions = storey.regions_with_progress(progress)?;
    let rooms = resolve_room_edits(layout, rooms, storey_index, storey, &grid);
    let changed_tiles = grid.diff_floor(&storey.grid);
    if !changed_tiles.is_empty() || !rooms.is_empty() {
        let carved_cells = changed_tiles
            .iter()
            .filter_map(|&tile| grid.tile_to_cell(tile))
            .filter(|&cell| grid.is_floor(cell));
        let mut new_floor: FxHashSet<_> = carved_cells.chain(orphan_cells).collect();
        for cell in rooms.iter().flat_map(|(_, cells)| cells) {
            new_floor.remove(cell);
        }

        let (regions, source_regions) =
            update_regions(old_regions, &grid, &rooms, &new_floor, &changed_tiles, progress)?;
        let corridor_cells = if storey.heights.is_some() {
            let doors = layout.post_edits.doors.iter().filter_map(|edit| edit.get_destination());
            let door_tiles =
                doors.filter(|(to, _)| to.storey == storey_index).map(|(to, _)| to.position).collect();
            find_corridor_cells(&grid, old_regions, &new_floor, &door_tiles)
        } else {
            Vec::new()
        };
        if let Some(heights) = &mut storey.heights {
            let gradient = layout.height.compute_max_gradient();
            let change = HeightUpdate {
                grid: &grid,
                regions: &regions,
                source_regions: &source_regions,
                rooms: &rooms,
                new_cells: new_floor,
                corridor_cells,
                tunnels,
                gradient,
            };
            heights.apply_update(change, progress)?;
        }
        storey.set_regions(regions);
    }
    if let Some(heights) = storey.heights.as_ref().filter(|heights| heights.terrain == Terrain::Terraces) {
        grid.set_ledges(|tile, neighbor, axis| heights.is_ledge(tile, neighbor, axis));
    }
    storey.grid = grid;
    Ok(())
}

/// Returns the source room id and the painted floor cells of each entry of `edits` that applies to `storey`.
/// If entries overlap, the later one gets the shared cells.
fn resolve_room_edits(
    layout: &Layout,
    edits: &[RoomEdit],
    storey_index: u8,
    storey: &Storey,
    grid: &Grid,
) -> Vec<(RegionId, Vec<CellIndex>)> {
    if edits.is_empty() {
        return Vec::new();
    }
    let painted_cells = layout
        .post_edits
        .cells
        .iter()
        .filter(|&(location, is_floor)| is_floor && location.storey == storey_index);
    let mut unclaimed_cells: FxHashSet<CellLocation> = painted_cells.map(|(location, _)| location).collect();
    let mut rooms = Vec::new();
    for edit in edits.iter().rev().filter(|edit| edit.from.storey == storey_index) {
        let Some(source_room) = storey
            .grid
            .find_cell_index(edit.from.position)
            .and_then(|cell| storey.regions().get_room_id(cell))
        else {
            continue;
        };
        // Iterate over the rectangle of `edit` or over `unclaimed_cells`, whichever has fewer cells.
        let claimed_cells: Vec<_> = if (edit.size[0] as usize * edit.size[1] as usize) < unclaimed_cells.len()
        {
            edit.iter_locations().filter(|location| unclaimed_cells.remove(location)).collect()
        } else {
            unclaimed_cells.extract_if(|&location| edit.contains(location)).collect()
        };
        let cells = claimed_cells.into_iter().filter_map(|location| grid.find_cell_index(location.position));
        // A stairwell and its landing keep their height.
        let is_free = |&cell: &CellIndex| {
            grid.is_floor(cell) && !grid.iter_open_neighbors(cell).any(|neighbor| grid.is_stairs(neighbor))
        };
        let cells: Vec<_> = cells.filter(is_free).filter(|&cell| !grid.is_stairs(cell)).collect();
        if !cells.is_empty() {
            rooms.push((source_room, cells));
        }
    }
    rooms.reverse();
    rooms
}

/// Returns the updated regions, and one entry per added region: the id of the region that it copies, or
/// `None` if it is new.
fn update_regions(
    old_regions: &Regions,
    grid: &Grid,
    rooms: &[(RegionId, Vec<CellIndex>)],
    new_floor: &FxHashSet<CellIndex>,
    changed_tiles: &[TileIndex],
    progress: &Progress,
) -> Result<(Regions, Vec<Option<RegionId>>), Cancelled> {
    let mut update = old_regions.begin_update();
    let claimed_cells: FxHashSet<_> = rooms.iter().flat_map(|(_, cells)| cells).collect();
    let mut reused_ids = FxHashSet::default();
    for (source_room, cells) in rooms {
        // A room that was moved keeps its id, and therefore its name.
        let is_vacated = old_regions
            .get_cells(*source_room)
            .iter()
            .all(|cell| !grid.is_floor(*cell) || claimed_cells.contains(cell));
        let id = if is_vacated && reused_ids.insert(*source_room) {
            *source_room
        } else {
            update.add_region(Some(*source_room))
        };
        cells.iter().for_each(|&cell| update.assign_cell(cell, id));
    }

    let get_priority =
        |cell| update.get_kind(cell).filter(|&kind| kind != RegionKind::Stairs).map(|kind| kind as u32);
    let mut orphan_cells = new_floor.clone();
    for [child, parent] in find_bfs_parents(grid, new_floor, get_priority) {
        update.assign_to_region_of(child, parent);
        orphan_cells.remove(&child);
    }
    for cells in find_components(grid, &orphan_cells) {
        let id = update.add_region(None);
        cells.into_iter().for_each(|cell| update.assign_cell(cell, id));
    }
    update.apply_changes(grid, changed_tiles, progress)
}
