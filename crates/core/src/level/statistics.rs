use super::output::Level;
use super::storey::Storey;
use crate::grid::{Grid, TileFlags};
use crate::util::{Cancelled, Progress};

crate::choice! {
    /// A statistic of a level.
    pub enum Measure {
        /// The fraction of the cells inside the shape that are floor.
        FloorFraction = "floor_share",
        /// The number of disconnected areas of floor.
        ComponentCount = "pieces",
        /// The number of cell-to-cell moves from Start to Goal, collecting the keys; 0 if there is no route.
        RouteLength = "route_length",
        /// The route length in metres.
        RouteLengthMeters = "route_length_m",
        /// The number of floor cells with exactly one exit.
        DeadEnds = "dead_ends",
        /// The number of floor cells where three or more separate paths meet.
        Junctions = "junctions",
        /// The number of free-standing walls or ledges that a player can walk around.
        Loops = "loops",
        /// The number of branches: each exit of a room beyond the second, and each fork in a passage of any
        /// width.
        Branches = "branches",
        /// The number of rooms and chambers.
        Rooms = "rooms",
        /// The number of doors, locked or not.
        Doors = "doors",
        /// The number of locks, each with one key and one or more doors.
        Locks = "locks",
        /// The number of flights of stairs, ramps, and stairwells between storeys.
        Stairs = "stairs",
        /// The height of Start above Goal, in metres.
        DescentMeters = "descent_m",
    }
}

impl Measure {
    /// Returns whether this statistic requires the level's regions, which can cost more to compute than the
    /// grid.
    pub fn needs_regions(self) -> bool {
        matches!(self, Self::Branches | Self::Rooms)
    }
}

/// The value of every [`Measure`] for one level.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Measures {
    /// The number of floor cells.
    pub floor_cell_count: usize,
    /// The fraction of the cells inside the shape that are floor.
    pub floor_fraction: f64,
    /// The number of connected components of the floor.
    pub component_count: usize,
    /// The number of moves from Start to Goal, or 0 if there is no route.
    pub route_length: usize,
    /// The route length in meters.
    pub route_length_m: f64,
    /// The number of floor cells with exactly one exit.
    pub dead_end_count: usize,
    /// The number of floor cells where three or more separate paths meet.
    pub junction_count: usize,
    /// The number of cycles that enclose a wall or ledge.
    pub loops: usize,
    /// The number of exits beyond the second, summed over all regions.
    pub branch_count: usize,
    /// The number of rooms and chambers.
    pub room_count: usize,
    /// The number of doors.
    pub door_count: usize,
    /// The number of locks.
    pub lock_count: usize,
    /// The number of flights, ramps and stairwells.
    pub stair_count: usize,
    /// The height of Start above Goal, in meters.
    pub descent_m: f64,
}

impl Measures {
    /// Returns the value of `measure`.
    pub fn get(&self, measure: Measure) -> f64 {
        match measure {
            Measure::FloorFraction => self.floor_fraction,
            Measure::ComponentCount => self.component_count as f64,
            Measure::RouteLength => self.route_length as f64,
            Measure::RouteLengthMeters => self.route_length_m,
            Measure::DeadEnds => self.dead_end_count as f64,
            Measure::Junctions => self.junction_count as f64,
            Measure::Loops => self.loops as f64,
            Measure::Branches => self.branch_count as f64,
            Measure::Rooms => self.room_count as f64,
            Measure::Doors => self.door_count as f64,
            Measure::Locks => self.lock_count as f64,
            Measure::Stairs => self.stair_count as f64,
            Measure::DescentMeters => self.descent_m,
        }
    }

    /// Computes the statistics of `level`, leaving at 0 each one that [needs
    /// regions](Measure::needs_regions). This is much faster than [`Level::measures`].
    pub fn compute_without_regions(level: &Level, progress: &Progress) -> Result<Self, Cancelled> {
        let count_features =
            if level.grid().is_thin() { count_row_features::<2> } else { count_row_features::<1> };
        let zero_ledges = vec![0; level.grid().column_count()];
        let (mut totals, mut inside_cell_count, mut flight_count) = ([0; 5], 0, 0);
        for Storey { grid, heights, .. } in &level.storeys {
            for y in 0..grid.height() {
                let row_counts = count_features(grid, y, &zero_ledges);
                totals.iter_mut().zip(row_counts).for_each(|(total, count)| *total += usize::from(count));
                progress.check_cancelled()?;
            }
            inside_cell_count += grid.width() * grid.height() - grid.count_cells(TileFlags::OUTSIDE);
            flight_count += heights.as_ref().map_or(0, |heights| heights.flights().len());
        }
        let [floor_cell_count, dead_end_count, junction_count, exit_count, block_corner_count] = totals;
        // The per-storey scan counts both ends of a stairwell as dead ends. Correct the counts by treating
        // each stairwell as an edge between its two ends.
        let stairwell_count = level.stairwells.len();
        let (dead_end_count, exit_count) =
            (dead_end_count - 2 * stairwell_count, exit_count + 2 * stairwell_count);
        let route_length = level.route.len().saturating_sub(1);
        Ok(Self {
            floor_cell_count,
            floor_fraction: floor_cell_count as f64 / inside_cell_count as f64,
            component_count: level.component_count,
            route_length,
            route_length_m: route_length as f64 * level.metrics.cell_spacing(),
            dead_end_count,
            junction_count,
            // Euler's formula counts every cycle, so subtract the open 2x2 blocks, which enclose no wall.
            loops: exit_count / 2 + level.component_count - floor_cell_count - block_corner_count / 4,
            branch_count: 0,
            room_count: 0,
            door_count: level.doors.len(),
            lock_count: level.key_marker_indices.len(),
            stair_count: flight_count + stairwell_count,
            descent_m: ((level.get_floor_height(level.start) - level.get_floor_height(level.goal)) * 100.0)
                .round()
                / 100.0,
        })
    }
}

/// Counts the floor cells, dead ends, junctions, exits and corners of open 2x2 blocks in cell row `y`.
///
/// The loop is branchless and operates on bytes, so that the compiler can vectorise it.
fn count_row_features<const PITCH: usize>(grid: &Grid, y: usize, zero_ledges: &[u8]) -> [u16; 5] {
    let length = (grid.width() - 1) * PITCH + 1;
    let get_shifted_row = |dx: isize, dy: isize| {
        &grid.get_row_bits((y * PITCH + 1).wrapping_add_signed(dy))[1_usize.wrapping_add_signed(dx)..]
            [..length]
    };
    let (center, east, south, west, north) = (
        get_shifted_row(0, 0),
        get_shifted_row(1, 0),
        get_shifted_row(0, 1),
        get_shifted_row(-1, 0),
        get_shifted_row(0, -1),
    );
    let (south_east, south_west, north_west, north_east) =
        (get_shifted_row(1, 1), get_shifted_row(-1, 1), get_shifted_row(-1, -1), get_shifted_row(1, -1));
    let ledges = &grid.get_row_ledges(y * PITCH + 1).unwrap_or(zero_ledges)[1..][..length];
    let mut counts = [0; 5];
    for x in 0..length {
        let get_floor_bit = |row: &[u8]| u8::from(TileFlags::from_bits_retain(row[x]).is_floor());
        let floor = get_floor_bit(center) & u8::from((x as u8).is_multiple_of(PITCH as u8));
        let get_passable_bit = |bit: u8| floor & !(ledges[x] >> bit);
        let (e, s, w, n) = (
            get_floor_bit(east) & get_passable_bit(0),
            get_floor_bit(south) & get_passable_bit(1),
            get_floor_bit(west) & get_passable_bit(2),
            get_floor_bit(north) & get_passable_bit(3),
        );
        let exit_count = e + s + w + n;
        let block_count = (e & s & get_floor_bit(south_east) & get_passable_bit(4))
            + (s & w & get_floor_bit(south_west) & get_passable_bit(5))
            + (w & n & get_floor_bit(north_west) & get_passable_bit(6))
            + (n & e & get_floor_bit(north_east) & get_passable_bit(7));
        let increments = [
            floor,
            u8::from(exit_count == 1),
            u8::from(exit_count >= block_count + 3),
            exit_count,
            block_count,
        ];
        counts.iter_mut().zip(increments).for_each(|(count, increment)| *count += u16::from(increment));
    }
    counts
}

impl Level {
    /// Computes the level's statistics.
    pub fn measures(&self) -> Measures {
        self.measures_with_progress(&Progress::default()).unwrap_or_default()
    }

    /// Computes the level's statistics, and can be cancelled through `progress`.
    pub fn measures_with_progress(&self, progress: &Progress) -> Result<Measures, Cancelled> {
        let mut measures = Measures::compute_without_regions(self, progress)?;
        for storey in &self.storeys {
            let regions = storey.regions_with_progress(progress)?;
            measures.branch_count += regions.iter().map(|(_, region)| region.branch_count).sum::<usize>();
            measures.room_count += regions.iter_rooms().count();
        }
        Ok(measures)
    }
}
