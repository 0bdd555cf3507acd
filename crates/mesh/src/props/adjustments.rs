//! Lists candidate translations and scales for a marker model that would block a player.

use anahori_core::Direction;
use glam::DVec2;

use super::free_space::FreeSpace;
use super::pose::{Adjustment, Jitter, MarkerSocket, Pose};
use super::rect::Rect;
use super::rules::ModelVariant;
use crate::math::Aabb;

/// The candidate scale factors for a model that keeps its collision.
const COLLIDING_SCALES: [f64; 4] = [1.0, 0.8, 0.6, 0.45];
/// The cost weight of scaling: shrinking a model by a third costs as much as moving it by one cell.
const CELLS_PER_UNIT_OF_SCALE: f64 = 3.0;
/// The maximum height of a model that a player steps over and that needs no collider, in meters.
const STEP_HEIGHT: f64 = 0.4;
/// The minimum scale factor that may be used to reduce a model's height to [`STEP_HEIGHT`].
const MIN_STEP_OVER_SCALE: f64 = 0.15;
/// The maximum path length, in cells, by which a model is moved if it doesn't fit near its marker.
const MAX_MOVE_COUNT: u32 = 5;
/// The maximum distance at which a model counts as adjacent to a wall or a ledge, in meters.
const CONTACT_DISTANCE: f64 = 0.01;

/// Generates the candidate adjustments for one model whose pose blocks a player.
pub(super) struct AdjustmentGenerator<'a> {
    socket: MarkerSocket<'a>,
    footprint: Rect,
    /// The center of scaling, in meters from the grid's top left corner.
    pivot: DVec2,
    /// The height of the posed model, in meters.
    height: f64,
    fit_scale: f32,
}

impl<'a> AdjustmentGenerator<'a> {
    pub fn new(socket: MarkerSocket<'a>, variant: &ModelVariant, pose: Pose, jitter: Jitter) -> Self {
        let Aabb { min, max } = socket.compute_world_bounds(variant, pose);
        Self {
            socket,
            footprint: socket.compute_footprint(variant, pose),
            pivot: socket.locate_pivot(jitter),
            height: f64::from(max.y - min.y),
            fit_scale: pose.fit_scale,
        }
    }

    /// Lists the adjustments within about one cell of the marker for a model that keeps its collider, sorted
    /// by ascending cost.
    pub fn list_nearby_adjustments(&self, free_space: &FreeSpace) -> Vec<Adjustment> {
        self.list_colliding_adjustments(self.socket.locate_center(), free_space)
    }

    /// Lists the adjustments that scale the model's height to at most [`STEP_HEIGHT`]. Positions adjacent to
    /// a wall or another fixed obstacle are listed first.
    pub fn list_step_over_adjustments(&self, free_space: &FreeSpace) -> Vec<Adjustment> {
        let scale = STEP_HEIGHT / self.height;
        if scale < MIN_STEP_OVER_SCALE {
            return Vec::new();
        }
        let mut adjustments =
            self.list_adjustments_at_scale(scale.min(1.0), self.socket.locate_center(), free_space);
        adjustments.sort_by_cached_key(|adjustment| {
            let is_free_standing = free_space.is_unobstructed(adjustment.footprint.expand(CONTACT_DISTANCE));
            (is_free_standing, self.compute_cost(adjustment))
        });
        adjustments
    }

    /// Lists the adjustments that move the model to another cell within [`MAX_MOVE_COUNT`] moves of the
    /// marker, sorted by the path length to that cell.
    pub fn list_distant_adjustments(&self, free_space: &FreeSpace) -> Vec<Adjustment> {
        let (context, marker) = (self.socket.mesher.context(), self.socket.marker);
        let locate_center = |cell| context.get_position_in_cell(cell, [0.0; 2]);
        // A breadth-first search: each cell is listed with its distance in moves.
        let (mut cells, mut next_index) = (vec![(marker.cell, 0)], 0);
        while let Some(&(cell, move_count)) =
            cells.get(next_index).filter(|(_, move_count)| *move_count < MAX_MOVE_COUNT)
        {
            for direction in
                Direction::ALL.into_iter().filter(|&direction| context.grid.can_walk(cell, direction))
            {
                let neighbor = cell.to_adjacent(direction);
                let path = Rect::from_points([cell, neighbor].map(locate_center));
                if cells.iter().all(|&(visited_cell, _)| visited_cell != neighbor)
                    && free_space.is_unobstructed(path)
                {
                    cells.push((neighbor, move_count + 1));
                }
            }
            next_index += 1;
        }
        cells[1..]
            .iter()
            .flat_map(|&(cell, _)| self.list_colliding_adjustments(locate_center(cell), free_space))
            .collect()
    }

    fn list_colliding_adjustments(&self, center: DVec2, free_space: &FreeSpace) -> Vec<Adjustment> {
        let mut adjustments: Vec<_> = COLLIDING_SCALES
            .into_iter()
            .flat_map(|scale| self.list_adjustments_at_scale(scale, center, free_space))
            .collect();
        adjustments.sort_by_cached_key(|adjustment| self.compute_cost(adjustment));
        adjustments
    }

    /// Returns the cost of `adjustment`, in thousandths of a cell. Rounding keeps the order of equal costs
    /// independent of `f32` error.
    fn compute_cost(&self, adjustment: &Adjustment) -> i64 {
        let cells_moved =
            adjustment.translation.length() / self.socket.mesher.context().level.metrics.cell_spacing();
        let shrinkage = f64::from(1.0 - adjustment.max_fit_scale / self.fit_scale);
        ((cells_moved + shrinkage * CELLS_PER_UNIT_OF_SCALE) * 1e3).round() as i64
    }

    /// Lists the adjustments that scale the model by `scale` and position it near `center`. Except for a
    /// wall-mounted model, the result must overlap no stairs and have no obstacle between it and `center`.
    fn list_adjustments_at_scale(
        &self,
        scale: f64,
        center: DVec2,
        free_space: &FreeSpace,
    ) -> Vec<Adjustment> {
        let (scaled_footprint, max_fit_scale) =
            (self.footprint.scale_about(self.pivot, scale), self.fit_scale * scale as f32);
        let to_adjustment = |translation| Adjustment {
            translation,
            max_fit_scale,
            footprint: scaled_footprint.translate(translation),
        };
        let is_at_marker = center == self.socket.locate_center();
        // A wall-mounted model can be scaled down, but not translated.
        if self.socket.marker.wall.is_some() {
            return Vec::from_iter(is_at_marker.then(|| to_adjustment(DVec2::ZERO)));
        }

        let metrics = &self.socket.mesher.context().level.metrics;
        let cell_bounds = Rect::from_point(center).expand(metrics.cell_size / 2.0 - free_space.wall_margin());
        let player_bounds = Rect::from_point(center).expand(free_space.radius());
        let [x_offsets, z_offsets] = [0, 1].map(|axis| {
            let center_offset = center[axis] - scaled_footprint.center()[axis];
            // These offsets align the footprint with either edge of the cell.
            let mut offsets = vec![
                cell_bounds.min[axis] - scaled_footprint.min[axis],
                cell_bounds.max[axis] - scaled_footprint.max[axis],
            ];
            if is_at_marker {
                // The first two offsets align the footprint with either side of a player at the marker.
                offsets.extend([
                    player_bounds.min[axis] - scaled_footprint.max[axis],
                    player_bounds.max[axis] - scaled_footprint.min[axis],
                ]);
                offsets.extend([
                    0.0,
                    center_offset - metrics.cell_spacing(),
                    center_offset + metrics.cell_spacing(),
                ]);
            } else {
                offsets.push(center_offset);
            }
            offsets
        });
        let is_on_open_floor = |Adjustment { footprint, .. }: &Adjustment| {
            free_space.is_unobstructed(footprint.include_point(center))
                && !free_space.overlaps_flight(*footprint)
        };
        let translations = z_offsets.iter().flat_map(|&z| x_offsets.iter().map(move |&x| DVec2::new(x, z)));
        translations.map(to_adjustment).filter(is_on_open_floor).collect()
    }
}
