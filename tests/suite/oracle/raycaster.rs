//! Determines walkability from a model's triangles alone, by casting vertical rays.

use std::collections::{HashMap, HashSet};

use anahori::level::TileKind;
use anahori::{Level, Model, Preset};
use glam::{DVec2, IVec2, Vec3Swizzles};

use super::TriangleList;

/// The distance from a tile edge at which the floor is sampled on each side, in meters.
const EDGE_SAMPLE_OFFSET: f64 = 0.004;

/// Casts vertical rays against a model's shell (its floor, wall and ceiling mesh). Triangles are bucketed by
/// tile.
pub struct VerticalRaycaster<'a> {
    level: &'a Level,
    top_left: DVec2,
    /// The triangles whose XZ bounds overlap each tile.
    triangles_by_tile: HashMap<IVec2, TriangleList>,
    max_gradient: f64,
    min_headroom: f64,
}

impl<'a> VerticalRaycaster<'a> {
    pub fn new(preset: &Preset, level: &'a Level, model: &Model, max_slope_degrees: f64) -> Self {
        let (top_left, mut triangles_by_tile) =
            (DVec2::from(preset.mesh.origin.get_top_left(&level.metrics)), HashMap::new());
        for triangle @ [a, b, c] in TriangleList::from_model(model).0 {
            let [min_tile, max_tile] = [a.min(b).min(c), a.max(b).max(c)].map(|corner| {
                (corner.xz() - top_left)
                    .to_array()
                    .map(|coordinate| level.metrics.position_to_tile(coordinate))
            });
            for tile in (min_tile[1]..=max_tile[1])
                .flat_map(|y| (min_tile[0]..=max_tile[0]).map(move |x| IVec2::new(x, y)))
            {
                triangles_by_tile.entry(tile).or_insert_with(|| TriangleList(Vec::new())).0.push(triangle);
            }
        }
        let (max_gradient, min_headroom) =
            (max_slope_degrees.to_radians().tan(), preset.mesh.wall_height.min(2.1));
        Self { level, top_left, triangles_by_tile, max_gradient, min_headroom }
    }

    fn get_tile_center(&self, tile: IVec2) -> DVec2 {
        tile.to_array().map(|coordinate| self.level.metrics.get_tile_center(coordinate)).into()
    }

    /// Returns the shell's intersection heights at `position`, ascending. `position` is in meters from the
    /// grid's top left corner.
    fn raycast_position(&self, position: DVec2) -> Vec<f64> {
        let tile = IVec2::from(
            position.to_array().map(|coordinate| self.level.metrics.position_to_tile(coordinate)),
        );
        self.triangles_by_tile
            .get(&tile)
            .map_or_else(Vec::new, |triangles| triangles.raycast_heights(position + self.top_left))
    }

    pub fn raycast_tile(&self, [x, y]: [usize; 2]) -> Vec<f64> {
        self.raycast_position(self.get_tile_center(IVec2::new(x as i32, y as i32)))
    }

    /// Returns whether the floor between the centers of the adjacent tiles `from` and `to` is continuous,
    /// within `max_gradient`, and has at least `min_headroom`.
    pub fn can_walk(&self, from: IVec2, to: IVec2) -> bool {
        let (start, direction) = (self.get_tile_center(from), (to - from).as_dvec2());
        let axis = usize::from(from.x == to.x);
        let edge_distance = (self.level.metrics.get_tile_min(from.max(to)[axis]) - start[axis]).abs();
        let sample_distances = [
            0.0,
            edge_distance - EDGE_SAMPLE_OFFSET,
            edge_distance + EDGE_SAMPLE_OFFSET,
            self.level.metrics.tile_spacing(),
        ];
        let samples =
            sample_distances.map(|distance| (distance, self.raycast_position(start + direction * distance)));
        samples.windows(2).all(|pair| {
            let ((near_distance, near_heights), (far_distance, far_heights)) = (&pair[0], &pair[1]);
            let ceiling_heights =
                [near_heights, far_heights].map(|heights| heights.get(2).copied().unwrap_or(f64::MAX));
            // Heights are quantized to 1 mm.
            (near_heights[1] - far_heights[1]).abs()
                <= self.max_gradient * (far_distance - near_distance) + 0.0015
                && (ceiling_heights[0] - near_heights[1]).min(ceiling_heights[1] - far_heights[1])
                    >= self.min_headroom - 0.0015
                && (far_distance - near_distance > 3.0 * EDGE_SAMPLE_OFFSET
                    || ceiling_heights[0].min(ceiling_heights[1]) - near_heights[1].max(far_heights[1])
                        >= self.min_headroom - 0.01)
        })
    }

    /// Returns the floor tiles reachable from Start. A move between adjacent tiles is allowed if
    /// `can_move(from, to)` returns `true`.
    pub fn find_reachable_tiles(&self, can_move: impl Fn(IVec2, IVec2) -> bool) -> HashSet<IVec2> {
        let start = IVec2::from(
            self.level
                .metrics
                .cell_to_tile(self.level.start.position)
                .to_array()
                .map(|coordinate| coordinate as i32),
        );
        let (mut visited, mut stack) = (HashSet::from([start]), vec![start]);
        while let Some(tile) = stack.pop() {
            for neighbor in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|direction| tile + direction)
            {
                if self.level.grid().get_tile(neighbor.x, neighbor.y) == TileKind::Floor
                    && !visited.contains(&neighbor)
                    && can_move(tile, neighbor)
                {
                    visited.insert(neighbor);
                    stack.push(neighbor);
                }
            }
        }
        visited
    }
}
