//! Tests whether one more rectangular obstacle splits the free space within a window.
//!
//! The edges of all rectangles divide the window into a non-uniform grid, in which each cell is entirely free
//! or entirely blocked. A flood fill of that grid is therefore exact for gaps of any width.

use anahori_core::DisjointSets;
use glam::DVec2;
use rustc_hash::FxHashSet;

use super::rect::Rect;

/// The effect of a new obstacle on the connectivity of the free space.
#[derive(Debug, PartialEq)]
pub(super) enum ObstacleEffect {
    /// The obstacle separates two points that were connected.
    Splits,
    /// The obstacle separates no points. `access_point` is the free point nearest to the obstacle's center.
    /// Only connected components that the obstacle overlaps are searched; it is `None` if they have no free
    /// point.
    KeepsConnected { access_point: Option<DVec2> },
}

/// Returns the effect of adding `new_obstacle` to `obstacles`. Paths that leave `window` are not considered.
pub(super) fn test_obstacle(window: Rect, obstacles: &[Rect], new_obstacle: Rect) -> ObstacleEffect {
    let mut grid = CompressedGrid::new(window, obstacles.iter().copied().chain([new_obstacle]));
    obstacles.iter().for_each(|&obstacle| grid.block_rect(obstacle));
    let old_labels = grid.label_components();
    let overlapped_labels: FxHashSet<_> =
        grid.list_cells_in(new_obstacle).filter_map(|cell| old_labels[cell]).collect();
    grid.block_rect(new_obstacle);
    let new_labels = grid.label_components();

    // Maps each old component label to the first new label that is found among its cells.
    let mut new_label_by_old_label = vec![None; old_labels.len()];
    let (center, mut access_point) = (new_obstacle.center(), None::<DVec2>);
    for (cell, (old_label, new_label)) in old_labels.into_iter().zip(new_labels).enumerate() {
        let (Some(old_label), Some(new_label)) = (old_label, new_label) else { continue };
        if *new_label_by_old_label[old_label].get_or_insert(new_label) != new_label {
            return ObstacleEffect::Splits;
        }
        let point = grid.get_bounds(cell).clamp_point(center);
        let is_nearer = access_point
            .is_none_or(|nearest| point.distance_squared(center) < nearest.distance_squared(center));
        if is_nearer && overlapped_labels.contains(&old_label) {
            access_point = Some(point);
        }
    }
    ObstacleEffect::KeepsConnected { access_point }
}

/// A non-uniform grid built by coordinate compression.
struct CompressedGrid {
    /// For each axis, the ascending coordinates of the grid lines.
    lines: [Vec<f64>; 2],
    /// Whether each cell is covered by an obstacle, in row-major order.
    is_blocked: Vec<bool>,
}

impl CompressedGrid {
    fn new(window: Rect, rects: impl Iterator<Item = Rect> + Clone) -> Self {
        let lines = [0, 1].map(|axis| {
            let corners = rects.clone().chain([window]).flat_map(|rect| [rect.min, rect.max]);
            let mut lines: Vec<_> =
                corners.map(|corner_point| window.clamp_point(corner_point)[axis]).collect();
            lines.sort_unstable_by(f64::total_cmp);
            lines.dedup();
            lines
        });
        Self { is_blocked: vec![false; (lines[0].len() - 1) * (lines[1].len() - 1)], lines }
    }

    fn column_count(&self) -> usize {
        self.lines[0].len() - 1
    }

    fn get_bounds(&self, cell: usize) -> Rect {
        let (column, row) = (cell % self.column_count(), cell / self.column_count());
        let get_corner = |step: usize| DVec2::new(self.lines[0][column + step], self.lines[1][row + step]);
        Rect { min: get_corner(0), max: get_corner(1) }
    }

    fn list_cells_in(&self, rect: Rect) -> impl Iterator<Item = usize> + use<> {
        let [columns, rows] = [0, 1].map(|axis| {
            let lines = &self.lines[axis][..self.lines[axis].len() - 1];
            lines.partition_point(|&line| line < rect.min[axis])
                ..lines.partition_point(|&line| line < rect.max[axis])
        });
        let column_count = self.column_count();
        rows.flat_map(move |row| columns.clone().map(move |column| row * column_count + column))
    }

    fn block_rect(&mut self, rect: Rect) {
        for cell in self.list_cells_in(rect) {
            self.is_blocked[cell] = true;
        }
    }

    /// Returns a label for each cell: the index of the root cell of its 4-connected component, or `None` if
    /// the cell is blocked.
    fn label_components(&self) -> Vec<Option<usize>> {
        let (column_count, cell_count) = (self.column_count(), self.is_blocked.len());
        let mut components = DisjointSets::new(cell_count);
        for cell in (0..cell_count).filter(|&cell| !self.is_blocked[cell]) {
            let left_neighbor = (cell % column_count > 0).then(|| cell - 1);
            for neighbor in left_neighbor.into_iter().chain(cell.checked_sub(column_count)) {
                if !self.is_blocked[neighbor] {
                    components.union(cell, neighbor);
                }
            }
        }
        (0..cell_count).map(|cell| (!self.is_blocked[cell]).then(|| components.find_root(cell))).collect()
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec2;

    use super::{ObstacleEffect, test_obstacle};
    use crate::props::rect::Rect;

    fn create_rect(min: [f64; 2], max: [f64; 2]) -> Rect {
        Rect { min: min.into(), max: max.into() }
    }

    #[test]
    fn obstacle_splits_corridor_only_without_gap() {
        let window = create_rect([0.0, 0.0], [10.0, 10.0]);
        let walls = [create_rect([-1.0, -1.0], [11.0, 4.0]), create_rect([-1.0, 6.0], [11.0, 11.0])];
        assert_eq!(
            test_obstacle(window, &walls, create_rect([3.0, 3.0], [7.0, 6.0])),
            ObstacleEffect::Splits
        );
        assert_eq!(
            test_obstacle(window, &walls, create_rect([3.0, 3.0], [7.0, 5.999])),
            ObstacleEffect::KeepsConnected { access_point: Some(DVec2::new(5.0, 5.999)) }
        );
    }

    #[test]
    fn access_point_is_in_adjacent_component() {
        let window = create_rect([0.0, 0.0], [10.0, 10.0]);
        let wall = create_rect([-1.0, 4.0], [11.0, 4.1]);
        assert_eq!(
            test_obstacle(window, &[wall], create_rect([2.0, 4.0], [8.0, 6.0])),
            ObstacleEffect::KeepsConnected { access_point: Some(DVec2::new(5.0, 6.0)) }
        );
    }
}
