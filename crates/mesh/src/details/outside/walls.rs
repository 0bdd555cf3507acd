//! Builds the walls between exterior areas, and the floors of forecourts that have no ground.

use std::collections::BTreeMap;

use anahori_core::TileKind;
use glam::{IVec2, Vec3};

use super::areas::{AreaMap, ExteriorArea, compute_wall_height};
use super::ground::{Ground, SILL_OFFSET};
use super::squares::list_open_edges;
use crate::builder::{Exposure, MeshBuilder, MeshContext, MeshLayout, MeshNode, format_storey_name};
use crate::math::Aabb;
use crate::scene::{DetailKind, Surface};

/// The maximum thickness of an exterior wall, in meters.
const MAX_THICKNESS: f32 = 0.4;
/// The maximum thickness of an exterior wall, as a fraction of `wall_thickness`. Its ends must fit inside the
/// level's walls.
const MAX_THICKNESS_FRACTION: f32 = 0.5;
/// A corner post protrudes from its walls by this fraction of their thickness.
const POST_OVERHANG_FRACTION: f32 = 0.25;

/// Returns the mesh of the walls between `areas`. If `ground` is `None`, it includes the forecourts' floors.
pub(super) fn build_walls(context: &MeshContext, ground: Option<&Ground>, areas: &AreaMap) -> Vec<MeshNode> {
    let mut builder = WallBuilder {
        context,
        ground,
        mesh_builder: MeshBuilder::new(context, MeshLayout::Combined),
        half_thickness: MAX_THICKNESS
            .min(MAX_THICKNESS_FRACTION * context.level.metrics.wall_thickness as f32)
            / 2.0,
        joints: BTreeMap::new(),
    };
    for (&square, &area) in areas {
        let sill = if let ExteriorArea::Forecourt { sill, .. } = area { sill } else { 0.0 };
        for edge in list_open_edges(context, square.into()) {
            // Only the greater of two adjacent areas adds the wall, so that it is added once.
            let neighbor_area = areas.get(&edge.neighbor.to_array()).copied().unwrap_or(ExteriorArea::Open);
            if area > neighbor_area {
                let neighbor_sill =
                    if let ExteriorArea::Forecourt { sill, .. } = neighbor_area { sill } else { sill };
                builder.add_wall(edge.endpoints, [sill.min(neighbor_sill), sill.max(neighbor_sill)]);
            }
        }
    }
    builder.add_posts();
    if ground.is_none() {
        let squares: Vec<_> = areas.iter().map(|(&square, &area)| (IVec2::from(square), area)).collect();
        for column_squares in squares.chunk_by(|&(square, area), &next| next == (square + IVec2::Y, area)) {
            if let (first_square, ExteriorArea::Forecourt { sill, .. }) = column_squares[0] {
                builder.add_floor(first_square, column_squares.len() as i32, sill);
            }
        }
    }
    builder
        .mesh_builder
        .take_detail_meshes(&format_storey_name("Enclosure", context.storey_index), DetailKind::Enclosure)
}

struct WallBuilder<'a> {
    context: &'a MeshContext<'a>,
    ground: Option<&'a Ground<'a>>,
    mesh_builder: MeshBuilder,
    half_thickness: f32,
    /// For each tile, the walls that end at its center.
    joints: BTreeMap<[i32; 2], Vec<WallEnd>>,
}

struct WallEnd {
    /// The unit step toward the wall's other end.
    direction: IVec2,
    /// The bottom and top points of this end, midway between the wall's faces.
    vertical_edge: [Vec3; 2],
}

impl WallBuilder<'_> {
    /// Returns the point of the floor at the center of `tile`. Without ground, that floor is at height
    /// `sill`.
    fn locate_floor(&self, tile: IVec2, sill: f32) -> Vec3 {
        let center = self.context.frame.get_tile_center(tile);
        self.ground.map_or_else(
            || {
                let position = self.context.frame.snap_to_world(center);
                Vec3::new(position.x, sill - SILL_OFFSET, position.y)
            },
            |ground| ground.find_nearest_point(center),
        )
    }

    /// Adds a floor slab at height `sill` under `row_count` squares of one column, starting at
    /// `first_square`. Only its top and underside are built, because its sides are inside the walls.
    fn add_floor(&mut self, first_square: IVec2, row_count: i32, sill: f32) {
        let top = [IVec2::ZERO, IVec2::Y, IVec2::ONE, IVec2::X]
            .map(|step| self.locate_floor(first_square + step * IVec2::new(1, row_count), sill));
        let mut underside = top.map(|corner| corner - Vec3::Y * self.compute_foundation_depth());
        underside.reverse();
        let primitive = self.mesh_builder.get_body_primitive_mut(Surface::Floor);
        primitive.add_flat_quad(Exposure::Interior, top);
        primitive.add_flat_quad(Exposure::Hidden, underside);
    }

    /// Returns the depth in meters to which exterior walls extend below their floor. They end just above the
    /// underside of the level's floor slab.
    fn compute_foundation_depth(&self) -> f32 {
        (self.context.settings.floor_thickness as f32 - 2.0 * SILL_OFFSET).max(SILL_OFFSET / 2.0)
    }

    /// Adds a wall between the centers of the tiles `endpoints`. `sills` are the lower and higher adjacent
    /// floor heights.
    fn add_wall(&mut self, endpoints: [IVec2; 2], sills: [f32; 2]) {
        let y_offsets = [-self.compute_foundation_depth(), compute_wall_height(self.context)];
        let vertical_edges = endpoints
            .map(|tile| [0, 1].map(|end| self.locate_floor(tile, sills[end]) + Vec3::Y * y_offsets[end]));
        // Outside the ground's extent, both endpoints can clamp to the same point.
        let Some(direction) = (vertical_edges[1][0] - vertical_edges[0][0]).with_y(0.0).try_normalize()
        else {
            return;
        };
        let lateral_offset = direction.cross(Vec3::Y) * self.half_thickness;
        let get_corner = |end: usize, height_index: usize, sign: f32| {
            vertical_edges[end][height_index] + lateral_offset * sign
        };

        let faces = [
            (
                Surface::Wall,
                [get_corner(0, 0, 1.0), get_corner(1, 0, 1.0), get_corner(1, 1, 1.0), get_corner(0, 1, 1.0)],
            ),
            (
                Surface::Wall,
                [
                    get_corner(1, 0, -1.0),
                    get_corner(0, 0, -1.0),
                    get_corner(0, 1, -1.0),
                    get_corner(1, 1, -1.0),
                ],
            ),
            (
                Surface::WallTop,
                [
                    get_corner(0, 1, 1.0),
                    get_corner(1, 1, 1.0),
                    get_corner(1, 1, -1.0),
                    get_corner(0, 1, -1.0),
                ],
            ),
        ];
        for (surface, corners) in faces {
            self.mesh_builder.get_body_primitive_mut(surface).add_flat_quad(Exposure::Interior, corners);
        }
        for (end, opposite_end) in [(0, 1), (1, 0)] {
            let wall_end = WallEnd {
                direction: endpoints[opposite_end] - endpoints[end],
                vertical_edge: vertical_edges[end],
            };
            self.joints.entry(endpoints[end].into()).or_default().push(wall_end);
        }
    }

    /// Adds a post at each point where exterior walls end, unless the wall continues straight or the point is
    /// not on a void tile.
    fn add_posts(&mut self) {
        let overhang = 2.0 * self.half_thickness * POST_OVERHANG_FRACTION;
        for (&tile, wall_ends) in &self.joints {
            let is_straight = matches!(&wall_ends[..], [first, second] if first.direction == -second.direction && first.vertical_edge == second.vertical_edge);
            if is_straight || self.context.get_tile(tile.into()) != TileKind::Void {
                continue;
            }
            let Aabb { min, max } = Aabb::from_points(wall_ends.iter().flat_map(|end| end.vertical_edge));
            let extent = Vec3::splat(self.half_thickness + overhang);
            let post = Aabb { min: min - extent.with_y(0.0), max: max + extent.with_y(2.0 * overhang) };
            for face @ [a, _, c, _] in post.to_quads() {
                let surface = if a.y == c.y { Surface::WallTop } else { Surface::Wall };
                self.mesh_builder.get_body_primitive_mut(surface).add_flat_quad(Exposure::Interior, face);
            }
        }
    }
}
