//! Computes the ceiling's rise above its minimum height from the distance to the nearest wall.

use anahori_core::{Cancelled, GridMetrics, TileKind, TilePos};
use glam::DVec2;

use crate::builder::MeshContext;

/// The cost of an orthogonal step in the 3-4 chamfer distance transform. A diagonal step costs one more.
const UNITS_PER_TILE: u8 = 3;
/// The maximum height of the camber (the shallow arch of every ceiling), as a fraction of the wall height.
const MAX_CAMBER_FRACTION: f32 = 0.8;
/// The distance from a wall tile's center at which the camber starts, in tiles: just outside the wall.
const CAMBER_START: f32 = 0.6;
/// The camber's initial slope, which is low enough for a texture projected from below.
const CAMBER_SLOPE: f32 = 0.6;
/// The minimum distance to a wall at which `mesh.vault` adds a dome, in tiles. Passages up to two tiles wide
/// have none.
const MIN_DOME_RADIUS: f32 = 1.4;
/// A dome's maximum slope at a wall. A steeper slope would stretch the ceiling's triangles.
const MAX_DOME_SLOPE: f32 = 2.5;

pub(super) struct Vault {
    metrics: GridMetrics,
    camber_height: f32,
    /// For each tile, the chamfer distance to the nearest tile that is not floor.
    wall_distances: Vec<u8>,
    /// For each tile, the height in meters that `mesh.vault` or a room's ceiling adds. Empty if neither
    /// applies.
    dome_heights: Vec<f32>,
}

impl Vault {
    pub fn new(context: &MeshContext, wall_height: f32, min_ceiling_height: f32) -> Result<Self, Cancelled> {
        let is_floor = |x, y| context.grid.get_tile(x, y) == TileKind::Floor;
        let (metrics, wall_distances) = (context.level.metrics, compute_wall_distances(context, is_floor)?);
        let dome_heights = match &context.storey.unedited_grid {
            _ if context.settings.vault == 0.0 && context.heights.is_none() => Vec::new(),
            None => compute_dome_heights(context, &wall_distances, min_ceiling_height)?,
            // One pillar added by a manual edit would lower a whole room's dome. Domes are therefore computed
            // separately for the unedited floor and for the added floor.
            Some(unedited_grid) => {
                let was_floor = |x, y| unedited_grid.get_tile(x, y) == TileKind::Floor;
                let is_in_shaft =
                    |x, y| !is_floor(x, y) && context.storey.grid.get_tile(x, y) == TileKind::Floor;
                let unedited_distances =
                    compute_wall_distances(context, |x, y| was_floor(x, y) && !is_in_shaft(x, y))?;
                let added_distances =
                    compute_wall_distances(context, |x, y| is_floor(x, y) && !was_floor(x, y))?;
                let (unedited_domes, added_domes) = (
                    compute_dome_heights(context, &unedited_distances, min_ceiling_height)?,
                    compute_dome_heights(context, &added_distances, min_ceiling_height)?,
                );
                unedited_domes
                    .into_iter()
                    .zip(added_domes)
                    .map(|(unedited, added)| unedited.max(added))
                    .collect()
            }
        };
        Ok(Self { metrics, camber_height: MAX_CAMBER_FRACTION * wall_height, wall_distances, dome_heights })
    }

    /// Returns the camber and dome heights at `position`, in meters. The ceiling uses the larger.
    #[inline]
    pub fn sample_heights(&self, position: DVec2) -> [f32; 2] {
        let to_index = |TilePos { x, y }| y * self.metrics.tile_counts[0] + x;
        let wall_distance = self
            .metrics
            .interpolate_bilinear(position.into(), |tile| self.wall_distances[to_index(tile)].into());
        let dome_height = if self.dome_heights.is_empty() {
            0.0
        } else {
            self.metrics
                .interpolate_bilinear(position.into(), |tile| self.dome_heights[to_index(tile)].into())
        };
        [self.compute_camber_height(wall_distance as f32), dome_height as f32]
    }

    /// Returns the camber (shallow arch) and dome heights in meters for the tile at the row-major `index`.
    pub fn get_tile_heights(&self, index: usize) -> [f32; 2] {
        [
            self.compute_camber_height(self.wall_distances[index].into()),
            self.dome_heights.get(index).copied().unwrap_or(0.0),
        ]
    }

    /// Returns the camber's height at the chamfer distance `wall_distance`: a parabola up to its apex, then
    /// constant.
    fn compute_camber_height(&self, wall_distance: f32) -> f32 {
        let meters =
            (to_tile_units(wall_distance) - CAMBER_START).max(0.0) * self.metrics.tile_spacing() as f32;
        let remaining_fraction = (1.0 - meters * CAMBER_SLOPE / (2.0 * self.camber_height)).max(0.0);
        self.camber_height * (1.0 - remaining_fraction * remaining_fraction)
    }
}

fn to_tile_units(wall_distance: f32) -> f32 {
    wall_distance / f32::from(UNITS_PER_TILE)
}

/// Returns each tile's dome height above `min_ceiling_height`, in meters.
fn compute_dome_heights(
    context: &MeshContext,
    wall_distances: &[u8],
    min_ceiling_height: f32,
) -> Result<Vec<f32>, Cancelled> {
    let (column_count, spacing) = (context.grid.column_count(), context.level.metrics.tile_spacing() as f32);
    let mut dome_heights = if context.settings.vault > 0.0 {
        compute_sphere_envelope(context, wall_distances)?
    } else {
        vec![0.0; wall_distances.len()]
    };
    for (index, dome_height) in dome_heights.iter_mut().enumerate() {
        let room = context.heights.and_then(|heights| {
            heights.get_room_heights([index % column_count, index / column_count].into())
        });
        let room_rise =
            room.and_then(|room| room.ceiling).map_or(0.0, |ceiling| ceiling as f32 - min_ceiling_height);
        let vault_rise = context.settings.vault as f32 * (*dome_height - MIN_DOME_RADIUS) * spacing;
        *dome_height = vault_rise
            .max(room_rise)
            .clamp(0.0, MAX_DOME_SLOPE * to_tile_units(wall_distances[index].into()) * spacing);
    }
    Ok(dome_heights)
}

/// Returns the upper envelope of the largest spheres that fit between the walls, one centered on each floor
/// tile, as a height in tiles. The result is high in wide rooms and low in narrow passages.
fn compute_sphere_envelope(context: &MeshContext, wall_distances: &[u8]) -> Result<Vec<f32>, Cancelled> {
    let mut squared_heights: Vec<_> =
        wall_distances.iter().map(|&distance| to_tile_units(distance.into()).powi(2)).collect();
    // A sphere's squared height is separable, so each axis is processed independently.
    for stride in [1, context.grid.column_count()] {
        let source_heights = squared_heights.clone();
        for (index, &squared_height) in source_heights.iter().enumerate() {
            for distance in
                (1..).take_while(|&distance: &usize| ((distance * distance) as f32) < squared_height)
            {
                for neighbor in [index.wrapping_sub(distance * stride), index + distance * stride] {
                    if let Some(max_squared_height) = squared_heights.get_mut(neighbor) {
                        *max_squared_height =
                            max_squared_height.max(squared_height - (distance * distance) as f32);
                    }
                }
            }
            context.progress.check_cancelled()?;
        }
    }
    Ok(squared_heights.into_iter().map(f32::sqrt).collect())
}

/// Returns each tile's distance to the nearest tile that fails `is_floor`, by a two-pass chamfer distance
/// transform.
fn compute_wall_distances(
    context: &MeshContext,
    is_floor: impl Fn(i32, i32) -> bool,
) -> Result<Vec<u8>, Cancelled> {
    let (grid, progress) = (&context.grid, context.progress);
    let (column_count, row_count) = (grid.column_count(), grid.row_count());
    let mut distances = vec![0_u8; column_count * row_count];
    for y in 1..row_count - 1 {
        for x in 1..column_count - 1 {
            distances[y * column_count + x] = if is_floor(x as i32, y as i32) { u8::MAX } else { 0 };
        }
    }
    for _ in 0..2 {
        for y in 1..row_count - 1 {
            for tile in y * column_count + 1..(y + 1) * column_count - 1 {
                let orthogonal =
                    distances[tile - 1].min(distances[tile - column_count]).saturating_add(UNITS_PER_TILE);
                let diagonal = distances[tile - column_count - 1]
                    .min(distances[tile - column_count + 1])
                    .saturating_add(UNITS_PER_TILE + 1);
                distances[tile] = distances[tile].min(orthogonal).min(diagonal);
            }
            progress.check_cancelled()?;
        }
        distances.reverse();
    }
    Ok(distances)
}
