//! Builds the ground outside a level, which the doorways of Start's storey open onto.

use glam::{DVec2, IVec2, Vec2, Vec3, Vec3Swizzles};

use super::squares::{get_edge_endpoints, is_outside};
use crate::builder::{
    self, Exposure, MeshBuilder, MeshContext, MeshLayout, MeshNode, PrimitiveBuilder, VertexInput,
};
use crate::math::{AXIS_STEPS, iter_tiles_between, to_tile_pos, to_tile_vector};
use crate::scene::{DetailKind, Surface};

/// The depth of the ground below a doorway's floor, in meters. It prevents z-fighting, and is too small to
/// block a character.
pub(super) const SILL_OFFSET: f32 = 0.01;
/// The number of tiles on each side of a doorway over which the ground is flat. It includes the doorway's
/// jambs.
const FLAT_RADIUS: i32 = 2;

/// A height field that covers the grid's void tiles and a margin around the grid.
pub(super) struct Ground<'a> {
    context: &'a MeshContext<'a>,
    profile: HeightProfile,
}

impl<'a> Ground<'a> {
    pub fn new(context: &'a MeshContext<'a>) -> Self {
        Self { context, profile: HeightProfile::from_doorways(context) }
    }

    /// Returns the map position in meters of the vertex for `tile`. For a tile outside the grid, it is
    /// on the ground's boundary.
    fn locate_vertex(&self, tile: IVec2) -> DVec2 {
        let (metrics, margin) = (&self.context.level.metrics, self.context.settings.ground);
        let inner_position = DVec2::select(
            tile.cmplt(IVec2::ZERO),
            DVec2::splat(-margin),
            self.context.frame.get_tile_center(tile),
        );
        DVec2::select(
            tile.cmpge(to_tile_vector(metrics.tile_counts)),
            DVec2::from(metrics.size()) + margin,
            inner_position,
        )
    }

    fn compute_vertex(&self, tile: IVec2) -> Vec3 {
        let position = self.context.frame.snap_to_world(self.locate_vertex(tile));
        Vec3::new(position.x, self.profile.sample_height(tile[self.profile.axis]) - SILL_OFFSET, position.y)
    }

    /// Returns the world-space point of the ground at the map position `position`, which is clamped to the
    /// ground's extent.
    pub fn find_nearest_point(&self, position: DVec2) -> Vec3 {
        let (frame, axis) = (&self.context.frame, self.profile.axis);
        let position =
            position.clamp(self.locate_vertex(IVec2::NEG_ONE), self.locate_vertex(frame.get_max_tile() + 1));
        let square = ((position - frame.get_tile_center(IVec2::ZERO)) / frame.metrics.tile_spacing())
            .floor()
            .as_ivec2();
        let square = square.clamp(IVec2::NEG_ONE, frame.get_max_tile());
        let [start, end] = [square, square + 1].map(|tile| self.locate_vertex(tile)[axis]);
        let fraction = ((position[axis] - start) / (end - start)) as f32;
        let height = self.compute_vertex(square).lerp(self.compute_vertex(square + 1), fraction).y;
        let world_position = frame.snap_to_world(position);
        Vec3::new(world_position.x, height, world_position.y)
    }

    /// Returns the maximum height of the ground within `square`.
    pub fn compute_max_height(&self, square: IVec2) -> f32 {
        let [start_height, end_height] = [square, square + 1]
            .map(|tile| self.find_nearest_point(self.context.frame.get_tile_center(tile)).y);
        start_height.max(end_height)
    }

    /// Builds the mesh of the ground and its embankments.
    pub fn build_meshes(&self) -> Vec<MeshNode> {
        let (context, profile) = (self.context, &self.profile);
        let find_segment = |square: IVec2| {
            is_outside(context, square).then(|| profile.find_segment_index(square[profile.axis]))
        };
        let mut builder = MeshBuilder::new(context, MeshLayout::Combined);
        let primitive = builder.get_body_primitive_mut(Surface::Floor);
        let mut vertices = Vec::new();
        for ([min, max], _) in
            builder::cover_with_rectangles([IVec2::NEG_ONE, context.frame.get_max_tile() + 1], find_segment)
        {
            let corners =
                [min.with_y(max.y), min, max, min.with_x(max.x)].map(|tile| self.compute_vertex(tile));
            let normal = (corners[2] - corners[0]).cross(corners[1] - corners[0]).normalize();
            vertices.extend(corners.map(|corner| VertexInput::new(corner, normal, corner.xz())));
        }
        let quad_count = vertices.len() as u32 / 4;
        let base_index = primitive.add_chart(Exposure::Exterior, vertices.into_iter());
        primitive.indices.extend(
            (0..quad_count).flat_map(|quad| [0, 2, 3, 0, 3, 1].map(|corner| base_index + 4 * quad + corner)),
        );
        add_embankments(self, builder.get_body_primitive_mut(Surface::Wall));
        builder.take_detail_meshes("Ground", DetailKind::Ground)
    }
}

/// Adds a vertical face from the edge of `ground` down into the outer wall, wherever the level is below the
/// ground.
fn add_embankments(ground: &Ground, primitive: &mut PrimitiveBuilder) {
    let context = ground.context;
    let Some(heights) = context.heights else { return };
    let squares = iter_tiles_between(IVec2::ZERO, context.frame.get_max_tile() - 1);
    for square in squares.filter(|&square| !is_outside(context, square)) {
        for outward in AXIS_STEPS {
            if !is_outside(context, square + outward) {
                continue;
            }
            let endpoints = get_edge_endpoints(square, outward);
            let floor_heights = endpoints.map(|tile| heights.get_floor_height(to_tile_pos(tile)) as f32);
            let [left, right] = endpoints.map(|tile| ground.compute_vertex(tile));
            let bottom = floor_heights[0].min(floor_heights[1]);
            if left.y.min(right.y) > bottom + SILL_OFFSET {
                let (normal, tangent) = (-outward.as_vec2(), outward.perp().as_vec2());
                let create_vertex = |position: Vec3| {
                    VertexInput::new(
                        position,
                        Vec3::new(normal.x, 0.0, normal.y),
                        Vec2::new(position.xz().dot(tangent), -position.y),
                    )
                };
                primitive.add_quad(
                    Exposure::Exterior,
                    [left.with_y(bottom), left, right.with_y(bottom), right].map(create_vertex),
                );
            }
        }
    }
}

/// The piecewise linear height of the ground along one axis. It is constant near each doorway.
struct HeightProfile {
    /// 0 for X, or 1 for Z.
    axis: usize,
    /// The tile coordinate and height of each knot, sorted by coordinate. It is never empty.
    knots: Vec<(i32, f32)>,
}

impl HeightProfile {
    fn from_doorways(context: &MeshContext) -> Self {
        let mut doorway_tiles: Vec<_> = context.grid.doorways().map(to_tile_vector).collect();
        if doorway_tiles.is_empty() {
            doorway_tiles
                .push(to_tile_vector(context.level.metrics.cell_to_tile(context.level.start.position)));
        }
        let spread = doorway_tiles
            .iter()
            .fold(IVec2::ZERO, |spread, &doorway_tile| spread.max((doorway_tile - doorway_tiles[0]).abs()));
        let axis = usize::from(spread.y > spread.x);
        doorway_tiles.sort_by_key(|doorway_tile| doorway_tile[axis]);

        let mut knots: Vec<(i32, f32)> = Vec::new();
        for (index, &doorway_tile) in doorway_tiles.iter().enumerate() {
            // The flat ranges of nearby doorways are shortened to leave one sloped tile between them, if
            // possible.
            let compute_flat_radius = |neighbor: Option<&IVec2>| {
                neighbor.map_or(FLAT_RADIUS, |neighbor| ((neighbor[axis] - doorway_tile[axis]).abs() - 1) / 2)
            };
            let [radius_before, radius_after] = [
                index.checked_sub(1).and_then(|index| doorway_tiles.get(index)),
                doorway_tiles.get(index + 1),
            ]
            .map(|neighbor| compute_flat_radius(neighbor).clamp(0, FLAT_RADIUS));
            let height = context.sample_ground_height(context.frame.get_tile_center(doorway_tile));
            knots.extend([
                (doorway_tile[axis] - radius_before, height),
                (doorway_tile[axis] + radius_after, height),
            ]);
        }
        knots.dedup_by_key(|(tile, _)| *tile);
        Self { axis, knots }
    }

    /// Returns the index of the linear segment from the coordinate `tile` to `tile + 1`.
    fn find_segment_index(&self, tile: i32) -> usize {
        self.knots.partition_point(|&(knot_tile, _)| knot_tile <= tile)
    }

    fn sample_height(&self, tile: i32) -> f32 {
        let segment_index = self.find_segment_index(tile);
        let [(start, start_height), (end, end_height)] =
            [segment_index.saturating_sub(1), segment_index.min(self.knots.len() - 1)]
                .map(|index| self.knots[index]);
        if start == end {
            start_height
        } else {
            start_height + (end_height - start_height) * (tile - start) as f32 / (end - start) as f32
        }
    }
}
