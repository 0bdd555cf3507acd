//! Collects the source cells of the tunnel BFS.

use std::collections::VecDeque;

use crate::geometry::{Direction, Rect};
use crate::grid::{CellIndex, Grid};
use crate::util::{Cancelled, Progress, Rng};

pub(crate) struct Frontier {
    /// The floor cells that are adjacent to uncarved rock. They are the initial BFS queue.
    pub(super) cells: VecDeque<CellIndex>,
    /// The components whose search areas `cells` is limited to. Empty if `cells` covers the whole grid.
    pub(super) disconnected_components: Vec<DisconnectedComponent>,
}

/// A floor component that must be connected to the main component.
#[derive(Clone, Copy)]
pub(crate) struct DisconnectedComponent {
    pub id: usize,
    pub bounds: Rect,
    /// The maximum BFS depth into the rock, in cells.
    pub search_depth: usize,
}

impl DisconnectedComponent {
    /// Returns the area whose floor can affect the BFS. Each cell is assigned to the nearest floor, so the
    /// result within `search_depth` depends only on floor within twice that distance.
    fn compute_search_area(self, grid: &Grid) -> Rect {
        self.bounds.expand([2 * self.search_depth as i32 + 3; 2]).intersect(Rect::from_grid(grid))
    }
}

fn is_frontier_cell(grid: &Grid, cell: CellIndex) -> bool {
    let is_next_to_rock = Direction::ALL
        .into_iter()
        .fold(false, |any, direction| any | grid.is_rock(grid.get_adjacent_tile(cell, direction)));
    grid.is_floor(cell) & is_next_to_rock
}

impl Frontier {
    /// Returns the complete frontier of `grid`, in row-major order.
    pub fn from_grid(grid: &Grid, progress: &Progress) -> Result<Self, Cancelled> {
        let mut cells = Vec::new();
        grid.iter_cells().try_for_each(|cell| {
            if is_frontier_cell(grid, cell) {
                cells.push(cell);
            }
            progress.check_cancelled()
        })?;
        Ok(Self { cells: cells.into(), disconnected_components: Vec::new() })
    }

    /// Returns the part of the frontier near `components`. Within their search depths, it gives the same
    /// tunnels as the complete frontier.
    ///
    /// Returns `None` if the search areas total more than half of the grid, since that would save little
    /// time.
    pub fn from_components(
        grid: &Grid,
        components: impl Iterator<Item = DisconnectedComponent>,
    ) -> Option<Self> {
        let count_cells = |area: Rect| area.size().map(|side| side as usize).iter().product::<usize>();
        let (mut cells, mut disconnected) = (Vec::new(), Vec::new());
        let mut cell_budget = count_cells(Rect::from_grid(grid)) / 2;
        for component in components {
            let area = component.compute_search_area(grid);
            cell_budget = cell_budget.checked_sub(count_cells(area))?;
            cells.extend(area.iter_cells(grid).filter(|&cell| is_frontier_cell(grid, cell)));
            disconnected.push(component);
        }
        cells.sort_unstable();
        cells.dedup();
        Some(Self { cells: cells.into(), disconnected_components: disconnected })
    }

    pub(super) fn shuffle_cells(&mut self, rng: &mut Rng, progress: &Progress) {
        let mut cells = Vec::from(std::mem::take(&mut self.cells));
        self.cells = std::iter::from_fn(|| {
            progress.check_cancelled().ok().and_then(|()| rng.remove_random(&mut cells))
        })
        .collect();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::{Layout, Step, Walk};
    use crate::connect::tunnel_carver::TunnelCarver;
    use crate::grid::{ConnectedComponents, GenerationContext};

    /// Returns a cave with a few isolated floor cells in its rock.
    fn create_cave_with_isolated_cells(seed: u32, rng: &mut Rng) -> Grid {
        let mut layout = Layout {
            seed,
            steps: vec![Step::new(Walk { walkers: 1, ..Walk::default() })],
            ..Layout::default()
        };
        (layout.grid.width, layout.grid.height) = (160, 160);
        let mut grid = layout.carve_grid(&Progress::default()).unwrap();
        (0..5).for_each(|_| {
            grid.carve(grid.get_cell_index(rng.next_in_range(30, 70), rng.next_in_range(30, 70)))
        });
        grid
    }

    #[test]
    fn partial_frontier_matches_complete_frontier_or_reports_failure() {
        let (progress, mut outcome_counts) = (&Progress::default(), [0; 2]);
        for seed in 0..300 {
            let mut rng = Rng::new(seed, "strays");
            let grid = create_cave_with_isolated_cells(seed, &mut rng);
            let components = ConnectedComponents::from_grid(&grid, progress).unwrap();
            let main_id = components.get_label_at(components.find_largest()[0]) as usize;
            let connect_components = |frontier| {
                let mut context = GenerationContext::new(grid.clone(), progress, None);
                let carver = TunnelCarver { connected_ids: vec![main_id], ..TunnelCarver::default() };
                let is_finished = carver.connect_from_frontier(
                    &mut context,
                    components.labels().clone(),
                    components.count(),
                    frontier,
                );
                is_finished.unwrap().then_some(context.grid)
            };
            let other_components = components.iter().zip(1..).filter(|&(_, id)| id != main_id);
            let disconnected = other_components.map(|(cells, id)| DisconnectedComponent {
                id,
                bounds: Rect::from_cells(&grid, cells),
                search_depth: rng.next_below(6),
            });
            let partial_result = connect_components(Frontier::from_components(&grid, disconnected).unwrap());
            outcome_counts[usize::from(partial_result.is_some())] += 1;
            assert!(
                partial_result.is_none()
                    || partial_result == connect_components(Frontier::from_grid(&grid, progress).unwrap()),
                "seed {seed}"
            );
        }
        assert!(outcome_counts.iter().all(|&count| count > 30), "{outcome_counts:?}");
    }
}
