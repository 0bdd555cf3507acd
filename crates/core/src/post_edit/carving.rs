//! Applies the floor and wall painted by post-edits to a storey's grid.

use crate::config::PostEdits;
use crate::geometry::{CellLocation, CellPos, Direction, TileLocation};
use crate::grid::{CellIndex, Grid, TileFlags, TileIndex};
use crate::level::{Level, Stairwell, Warning};
use crate::util::{Cancelled, Progress};

/// Returns the grid of `storey` with `edits` applied and without ledges. `level` is the unedited level.
pub(super) fn carve_storey(
    edits: &PostEdits,
    level: &Level,
    storey: u8,
    warnings: &mut Vec<Warning>,
    progress: &Progress,
) -> Result<Grid, Cancelled> {
    let original_grid = &level.storey(storey).grid;
    let mut carver =
        EditCarver { edits, level, storey, grid: original_grid.without_ledges(), first_skipped_cell: None };
    let cells = carver.list_edited_cells();
    let filter_cells =
        |is_floor: bool| cells.iter().filter(move |cell| cell.1 == is_floor).map(|&(cell, _)| cell);

    let is_outside = |&cell: &CellIndex| {
        original_grid.has_flags(cell, TileFlags::OUTSIDE) && !carver.is_stairwell_tile(cell.to_tile())
    };
    let outside_cells: Vec<_> = filter_cells(true).filter(is_outside).collect();
    if !outside_cells.is_empty() {
        carver.extend_shape(&outside_cells, progress)?;
    }
    filter_cells(true).for_each(|cell| carver.set_tile(cell.to_tile(), true));
    if original_grid.is_thin() {
        filter_cells(true).for_each(|cell| carver.open_adjacent_walls(cell));
    }
    filter_cells(false).for_each(|cell| carver.fill_cell(cell));

    let walls = carver.list_edited_walls(!outside_cells.is_empty()).into_iter();
    let (mut outer_walls, inner_walls): (Vec<_>, Vec<_>) =
        walls.partition(|&(tile, _)| carver.grid.has_flags(tile, TileFlags::OUTSIDE));
    inner_walls.into_iter().for_each(|(tile, is_open)| carver.set_thin_wall(tile, is_open));
    carver.grid.update_pillars();
    // The outer wall of a non-rectangular level occupies cells, so painting such a cell as wall also closes a
    // doorway in it.
    let closed_cells = filter_cells(false).filter(|&cell| original_grid.has_flags(cell, TileFlags::OUTSIDE));
    outer_walls.extend(closed_cells.map(|cell| (cell.to_tile(), false)));
    carver.update_doorways(&outer_walls, warnings);

    if let Some(cell) = carver.first_skipped_cell {
        warnings.push(Warning::EditOnStairwell { near: CellLocation::new(storey, cell) });
    }
    Ok(carver.grid)
}

struct EditCarver<'a> {
    edits: &'a PostEdits,
    /// The level before any post-edit.
    level: &'a Level,
    storey: u8,
    grid: Grid,
    /// The first cell where a post-edit was skipped because it overlaps a stairwell, if any.
    first_skipped_cell: Option<CellPos>,
}

impl EditCarver<'_> {
    /// Returns the cells of `storey` that a post-edit paints or places an object on, each with `true` for
    /// floor and `false` for wall.
    fn list_edited_cells(&self) -> Vec<(CellIndex, bool)> {
        let paint_layer = &self.edits.cells;
        let occupied_cells =
            self.edits.iter_occupied_cells().filter(|&location| paint_layer.get(location).is_none());
        let locations = paint_layer.iter().chain(occupied_cells.map(|location| (location, true)));
        let on_storey = locations.filter(|(location, _)| location.storey == self.storey);
        on_storey
            .filter_map(|(location, is_floor)| {
                Some((self.grid.find_cell_index(location.position)?, is_floor))
            })
            .collect()
    }

    /// Returns the painted wall tiles, each with `true` for open. Tiles flagged `VOID` in the unedited level
    /// are included only if `has_shape_grown`.
    fn list_edited_walls(&self, has_shape_grown: bool) -> Vec<(TileIndex, bool)> {
        let original_grid = &self.level.storey(self.storey).grid;
        let walls = self.edits.walls.iter().filter(|(location, _)| location.storey == self.storey);
        walls
            .filter_map(|(location, is_open)| {
                Some((original_grid.find_tile_index(location.position)?, is_open))
            })
            .filter(|&(tile, _)| has_shape_grown || !original_grid.has_flags(tile, TileFlags::VOID))
            .collect()
    }

    fn extend_shape(&mut self, cells: &[CellIndex], progress: &Progress) -> Result<(), Cancelled> {
        self.grid.extend_shape(cells, progress)?;
        // Former outer wall tiles that also enclose a stairwell must stay solid.
        for &cell in cells {
            for tile in self.grid.get_neighborhood(cell) {
                if self.is_stairwell_tile(tile) && !self.grid.is_floor(tile) {
                    self.grid.set_flags(tile, TileFlags::SOLID);
                }
            }
        }
        Ok(())
    }

    /// Returns whether `tile` is part of a stairwell, its enclosing wall or its landing.
    fn is_stairwell_tile(&self, tile: TileIndex) -> bool {
        let position = self.grid.get_position(tile);
        let get_landing_tile = |stairwell: &Stairwell| {
            self.level.metrics.cell_to_tile(stairwell.landings[usize::from(self.storey - stairwell.storey)])
        };
        self.level
            .iter_stairwells_on(self.storey)
            .any(|stairwell| stairwell.is_within_walls(position) || get_landing_tile(stairwell) == position)
    }

    fn get_paint(&self, cell: CellIndex) -> Option<bool> {
        self.edits.cells.get(CellLocation::new(self.storey, self.grid.get_cell_pos(cell)))
    }

    /// Makes `tile` floor if `is_floor`, and otherwise solid wall, which tunnels cannot carve. Skips
    /// stairwell tiles and tiles flagged `OUTSIDE`.
    fn set_tile(&mut self, tile: TileIndex, is_floor: bool) {
        let is_changed = self.grid.is_floor(tile) != is_floor;
        if self.is_stairwell_tile(tile) {
            if is_changed && self.first_skipped_cell.is_none() {
                self.first_skipped_cell = Some(self.grid.get_cell_pos(tile));
            }
        } else if is_floor && is_changed && !self.grid.has_flags(tile, TileFlags::OUTSIDE) {
            self.grid.replace_flags(tile, TileFlags::FLOOR);
        } else if !is_floor && !self.grid.has_flags(tile, TileFlags::OUTSIDE) {
            self.grid.clear_flags(tile, TileFlags::FLOOR | TileFlags::PAINTED_FLOOR | TileFlags::ROOM);
            self.grid.set_flags(tile, TileFlags::SOLID | TileFlags::PAINTED_WALL);
        }
    }

    /// Opens the thin walls between `cell` and adjacent floor, if `cell` is new floor or both cells are
    /// painted.
    fn open_adjacent_walls(&mut self, cell: CellIndex) {
        let is_new = !self.level.storey(self.storey).grid.is_floor(cell);
        for direction in Direction::ALL {
            let wall = self.grid.get_adjacent_tile(cell, direction);
            if self.grid.has_flags(wall, TileFlags::OUTSIDE)
                || self.is_stairwell_tile(wall)
                || !self.grid.is_floor(cell)
            {
                continue;
            }
            let neighbor = self.grid.get_neighbor(cell, direction);
            let are_both_painted = [cell, neighbor].iter().all(|&cell| self.get_paint(cell) == Some(true));
            if self.grid.is_floor(neighbor) && (is_new || are_both_painted) {
                self.set_tile(wall, true);
            } else if is_new && !self.grid.has_flags(neighbor, TileFlags::SOLID) {
                // `wall` may be solid only because `cell` was. Make it carvable, because a tunnel may need to
                // cross it.
                self.grid.clear_flags(wall, TileFlags::SOLID | TileFlags::PAINTED_WALL);
            }
        }
    }

    fn fill_cell(&mut self, cell: CellIndex) {
        self.set_tile(cell.to_tile(), false);
        if self.grid.is_thin() && !self.grid.is_floor(cell) {
            Direction::ALL
                .into_iter()
                .for_each(|direction| self.set_tile(self.grid.get_adjacent_tile(cell, direction), false));
        }
    }

    /// Opens or closes a thin `wall`. Opening also carves the cells on both sides, and is skipped if either
    /// is painted as wall.
    fn set_thin_wall(&mut self, wall: TileIndex, is_open: bool) {
        let Some(sides) = self.grid.get_wall_sides(wall) else { return };
        let is_painted_wall = |&side: &TileIndex| {
            self.grid.tile_to_cell(side).is_none_or(|cell| self.get_paint(cell) == Some(false))
        };
        if is_open && sides.iter().any(is_painted_wall) {
            return;
        }
        self.set_tile(wall, is_open);
        if self.grid.is_floor(wall) {
            sides.into_iter().for_each(|side| self.set_tile(side, true));
        }
    }

    /// Opens or closes doorways in the outer wall according to `painted_tiles`, where `true` means open. Also
    /// closes each doorway whose tile is no longer a valid position for one.
    fn update_doorways(&mut self, painted_tiles: &[(TileIndex, bool)], warnings: &mut Vec<Warning>) {
        let doorways: Vec<_> =
            self.grid.doorways().map(|position| self.grid.get_tile_index(position)).collect();
        for tile in doorways {
            if painted_tiles.contains(&(tile, false)) || !self.grid.can_open_doorway(tile) {
                self.grid.close_doorway(tile);
            }
        }
        for &(tile, _) in painted_tiles.iter().filter(|(_, is_open)| *is_open) {
            if self.grid.has_flags(tile, TileFlags::FLOOR) || painted_tiles.contains(&(tile, false)) {
                continue;
            }
            if self.grid.can_open_doorway(tile) && !self.is_stairwell_tile(tile) {
                self.grid.open_doorway(tile);
            } else {
                let tile = TileLocation::new(self.storey, self.grid.get_position(tile));
                warnings.push(Warning::DoorwaySkipped { tile });
            }
        }
    }
}
