use crate::config::Spawn;
use crate::geometry::{CellPos, Direction};
use crate::grid::{CellIndex, Grid, TileFlags};
use crate::util::Rng;

/// Tracks the floor cells of a random walk, and the floor cell count at which the walk stops.
pub(super) struct FloorTracker {
    pub floor_count: usize,
    pub target_count: usize,
    /// A buffer whose first `floor_count` entries are the floor cells. It is empty until `init_floor_cells`
    /// runs, because most walks never need it.
    pub floor_cells: Vec<CellIndex>,
    /// The length of the prefix of `floor_cells` that is known to have no adjacent rock.
    enclosed_count: usize,
    /// The row-major cell index at which the next scan for rock starts. No earlier cell is rock.
    scan_index: usize,
    center_cell: Option<CellIndex>,
    /// The cells inside the shape. Filled only when rejection sampling fails.
    inside_cells: Vec<CellIndex>,
}

impl FloorTracker {
    pub fn new(grid: &Grid, floor_fraction: f64) -> Self {
        // Fixed point, so that rounding 0.55 * 100 up gives 55 and not 56.
        const BILLION: u64 = 1_000_000_000;
        let carvable_count = (grid.width() * grid.height() - grid.count_cells(TileFlags::SOLID)) as u64;
        let target_count =
            ((floor_fraction * BILLION as f64).round() as u64 * carvable_count).div_ceil(BILLION) as usize;
        Self {
            floor_count: grid.count_cells(TileFlags::FLOOR),
            target_count,
            floor_cells: Vec::new(),
            enclosed_count: 0,
            scan_index: 0,
            center_cell: None,
            inside_cells: Vec::new(),
        }
    }

    pub fn is_done(&self) -> bool {
        self.floor_count >= self.target_count
    }

    /// Records that `cell` has been carved.
    pub fn record_cell(&mut self, cell: CellIndex) {
        if let Some(entry) = self.floor_cells.get_mut(self.floor_count) {
            *entry = cell;
        }
        self.floor_count += 1;
    }

    fn init_floor_cells(&mut self, grid: &Grid) {
        if self.floor_cells.is_empty() {
            self.floor_cells = vec![CellIndex::default(); self.target_count + 1];
            grid.iter_cells().fold(0, |count, cell| {
                self.floor_cells[count] = cell;
                count + usize::from(grid.is_floor(cell))
            });
        }
    }

    /// Carves a square of `brush_size` cells per side around `center`. Stops when `target_count` is reached.
    pub fn carve_brush(&mut self, grid: &mut Grid, center: CellIndex, brush_size: u32) {
        let CellPos { x, y } = grid.get_cell_pos(center);
        let compute_range = |coordinate: u32, side: usize| {
            coordinate.saturating_sub((brush_size - 1) / 2) as usize
                ..side.min((coordinate + brush_size / 2 + 1) as usize)
        };
        let (columns, rows) = (compute_range(x, grid.width()), compute_range(y, grid.height()));
        for y in rows.clone() {
            for x in columns.clone() {
                let cell = grid.get_cell_index(x, y);
                if grid.is_rock(cell) {
                    if self.is_done() {
                        return;
                    }
                    grid.carve(cell);
                    self.record_cell(cell);
                }
                for (direction, is_inside_brush) in
                    [(Direction::West, x > columns.start), (Direction::North, y > rows.start)]
                {
                    if is_inside_brush && grid.is_thin() {
                        grid.carve(grid.get_adjacent_tile(cell, direction));
                    }
                }
            }
        }
    }

    /// Returns a start cell inside the shape for a walker, according to `spawn`.
    pub fn choose_start_cell(&mut self, grid: &Grid, spawn: Spawn, rng: &mut Rng) -> CellIndex {
        let is_inside = |&cell: &CellIndex| !grid.has_flags(cell, TileFlags::OUTSIDE);
        match spawn {
            Spawn::Floor if self.floor_count > 0 => {
                self.init_floor_cells(grid);
                self.floor_cells[rng.next_below(self.floor_count)]
            }
            Spawn::Center => *self.center_cell.get_or_insert_with(|| {
                let (x, y) = (grid.width() / 2, grid.height() / 2);
                let compute_squared_distance = |&cell: &CellIndex| {
                    let position = grid.get_cell_pos(cell);
                    x.abs_diff(position.x as usize).pow(2) + y.abs_diff(position.y as usize).pow(2)
                };
                let find_nearest =
                    || grid.iter_cells().filter(is_inside).min_by_key(compute_squared_distance);
                Some(grid.get_cell_index(x, y)).filter(is_inside).or_else(find_nearest).unwrap_or_default()
            }),
            _ => self.sample_inside_cell(grid, rng),
        }
    }

    fn sample_inside_cell(&mut self, grid: &Grid, rng: &mut Rng) -> CellIndex {
        /// The number of rejection samples to draw before listing all cells inside the shape.
        const MAX_SAMPLE_ATTEMPTS: usize = 64;
        let is_inside = |cell: CellIndex| !grid.has_flags(cell, TileFlags::OUTSIDE);
        if self.inside_cells.is_empty() {
            // Keep a margin of 6% of the grid's size at each edge.
            let mut sample_coordinate = |side: usize| (side as f64 * (0.06 + 0.88 * rng.next_f64())) as usize;
            for _ in 0..MAX_SAMPLE_ATTEMPTS {
                let cell =
                    grid.get_cell_index(sample_coordinate(grid.width()), sample_coordinate(grid.height()));
                if is_inside(cell) {
                    return cell;
                }
            }
            self.inside_cells = grid.iter_cells().filter(|&cell| is_inside(cell)).collect();
        }
        self.inside_cells[rng.next_below(self.inside_cells.len())]
    }

    /// Carves and returns one rock cell adjacent to the floor or, if there is none, the first rock cell in
    /// row-major order.
    ///
    /// Each floor cell is rejected at most once, so all calls together take linear time.
    pub fn carve_frontier_cell(&mut self, grid: &mut Grid, rng: &mut Rng) -> CellIndex {
        self.init_floor_cells(grid);
        let cell = loop {
            if self.enclosed_count == self.floor_count {
                let cell =
                    grid.get_cell_index(self.scan_index % grid.width(), self.scan_index / grid.width());
                self.scan_index += 1;
                if grid.is_rock(cell) {
                    break cell;
                }
                continue;
            }
            let index = rng.next_in_range(self.enclosed_count, self.floor_count - 1);
            let (cell, first_direction) = (self.floor_cells[index], Direction::from_bits(rng.next_u64()));
            let leads_to_rock = |&direction: &Direction| {
                grid.can_carve(cell, direction) && grid.is_rock(grid.get_neighbor(cell, direction))
            };
            if let Some(direction) = first_direction.iter_clockwise().find(leads_to_rock) {
                grid.carve(grid.get_adjacent_tile(cell, direction));
                break grid.get_neighbor(cell, direction);
            }
            self.floor_cells.swap(self.enclosed_count, index);
            self.enclosed_count += 1;
        };
        grid.carve(cell);
        self.record_cell(cell);
        cell
    }
}
