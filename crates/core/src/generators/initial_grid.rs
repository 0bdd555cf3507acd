//! Builds the grid that the first step starts from.

use crate::config::{Constraints, InvertMode, Layout, Shape, ShapeKind};
use crate::geometry::{CellLocation, CellPos, Direction, GridMetrics};
use crate::grid::{Grid, TileFlags};
use crate::util::{Error, Progress};

/// Returns a grid of rock with the shape and the constraints of `layout`, which must describe a single storey.
pub(super) fn create_initial_grid(layout: &Layout, progress: &Progress) -> Result<Grid, Error> {
    let mut grid = Grid::new(&GridMetrics::from_settings(&layout.grid));
    layout.shape.apply_mask(&mut grid, &layout.constraints, progress)?;
    layout.constraints.apply(&mut grid);
    Ok(grid)
}

impl Shape {
    /// Sets `OUTSIDE` and `SOLID` on the cells of `grid` that are outside the shape. Painted floor is always
    /// inside, and `constraints.shape` overrides the shape per cell.
    fn apply_mask(
        &self,
        grid: &mut Grid,
        constraints: &Constraints,
        progress: &Progress,
    ) -> Result<(), Error> {
        if self.kind == ShapeKind::Rectangle && constraints.shape.is_empty() {
            return Ok(());
        }
        if self.kind == ShapeKind::Image && self.image.size().contains(&0) {
            return Err(Error::setting("shape.image", "no image is set: name a PNG or JPEG file"));
        }
        for y in 0..grid.height() {
            progress.check_cancelled()?;
            for x in 0..grid.width() {
                let cell = CellPos::new(x as u32, y as u32);
                let is_painted_floor = constraints.get_cell(cell) == Some(true);
                if !is_painted_floor
                    && !constraints.shape.get(cell).unwrap_or_else(|| self.contains_cell(grid, x, y))
                {
                    grid.set_flags_with_walls(
                        grid.get_cell_index(x, y),
                        TileFlags::OUTSIDE | TileFlags::SOLID,
                    );
                }
            }
        }
        if grid.count_cells(TileFlags::OUTSIDE) == grid.width() * grid.height() {
            return Err(Error::setting(
                "shape.kind",
                "the shape contains no cell: enlarge the grid or change the shape",
            ));
        }
        Ok(grid.mark_void(progress)?)
    }

    fn contains_cell(&self, grid: &Grid, x: usize, y: usize) -> bool {
        let (width, height) = (grid.width() as f64, grid.height() as f64);
        let (dx, dy) = (x as f64 + 0.5 - width / 2.0, y as f64 + 0.5 - height / 2.0);
        let (radius, distance_squared) = (width.min(height) / 2.0, dx * dx + dy * dy);
        match self.kind {
            ShapeKind::Rectangle => true,
            ShapeKind::Circle => distance_squared <= radius * radius,
            ShapeKind::Ring => {
                distance_squared <= radius * radius && distance_squared.sqrt() >= radius * self.hole
            }
            ShapeKind::Image => {
                let [image_width, image_height] = self.image.size().map(|pixel_count| pixel_count as f64);
                let scale = (image_width / width).max(image_height / height);
                let (x, y) = (image_width / 2.0 + dx * scale, image_height / 2.0 + dy * scale);
                let uses_light_pixels = match self.invert {
                    InvertMode::Auto => self.image.has_dark_background(),
                    mode => mode == InvertMode::Yes,
                };
                (0.0..image_width).contains(&x)
                    && (0.0..image_height).contains(&y)
                    && self.image.is_dark(x as usize, y as usize) != uses_light_pixels
            }
        }
    }
}

impl Constraints {
    /// Writes the constraints to the flags of `grid`. `self` must describe a single storey.
    fn apply(&self, grid: &mut Grid) {
        for (cell, is_floor) in self.iter_painted_cells() {
            match grid.find_cell_index(cell) {
                Some(index) if is_floor && self.rooms.get(cell) == Some(true) => {
                    grid.set_flags(index, TileFlags::FLOOR | TileFlags::PAINTED_FLOOR | TileFlags::ROOM)
                }
                Some(cell) if is_floor => grid.set_flags(cell, TileFlags::FLOOR | TileFlags::PAINTED_FLOOR),
                Some(cell) => grid.set_flags_with_walls(cell, TileFlags::SOLID | TileFlags::PAINTED_WALL),
                None => {}
            }
        }
        if grid.is_thin() && !self.is_empty() {
            self.apply_thin_walls(grid);
            grid.update_pillars();
        }
    }

    fn apply_thin_walls(&self, grid: &mut Grid) {
        for (location, is_open) in self.walls.iter() {
            let wall = grid
                .find_tile_index(location.position)
                .filter(|&wall| !grid.has_flags(wall, TileFlags::SOLID));
            let Some(wall) = wall else { continue };
            let Some(sides) = grid.get_wall_sides(wall) else { continue };
            if is_open {
                for tile in sides.into_iter().chain([wall]) {
                    grid.set_flags(tile, TileFlags::FLOOR | TileFlags::PAINTED_FLOOR);
                }
            } else {
                grid.set_flags(wall, TileFlags::SOLID | TileFlags::PAINTED_WALL);
            }
        }
        for (cell, _) in self.iter_painted_cells().filter(|(_, is_floor)| *is_floor) {
            let Some(cell) = grid.find_cell_index(cell) else { continue };
            for direction in [Direction::East, Direction::South] {
                if grid.can_carve(cell, direction)
                    && self.get_cell(grid.get_cell_pos(grid.get_neighbor(cell, direction))) == Some(true)
                {
                    grid.set_flags(
                        grid.get_adjacent_tile(cell, direction),
                        TileFlags::FLOOR | TileFlags::PAINTED_FLOOR,
                    );
                }
            }
        }
    }

    fn iter_painted_cells(&self) -> impl Iterator<Item = (CellPos, bool)> {
        let is_room_only =
            |&(cell, is_room): &(CellLocation, bool)| is_room && self.cells.get(cell).is_none();
        let painted = self.cells.iter().chain(self.rooms.iter().filter(is_room_only));
        painted.map(|(location, is_floor)| (location.position, is_floor))
    }
}
