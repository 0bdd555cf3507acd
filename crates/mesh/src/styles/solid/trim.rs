//! Builds the skirting at the bottom of walls and the cornice at their top. Neither has collision.

use anahori_core::TileKind;
use glam::{Vec2, Vec3};

use super::planar_graph::{GraphEdge, PlanarGraph};
use super::tile_column::{ShaftOpening, TileColumn};
use crate::builder::{Chunk, Exposure, MeshContext, PrimitiveBuilder};

/// The skirting's depth, as a fraction of its height.
const SKIRTING_DEPTH_FRACTION: f32 = 0.3;
/// The cornice's depth, as a fraction of its height.
const CORNICE_DEPTH_FRACTION: f32 = 0.7;
/// The maximum depth of either trim, as a fraction of a cell.
const MAX_DEPTH_FRACTION: f32 = 0.15;
/// The maximum height of either trim, as a fraction of the wall height.
const MAX_HEIGHT_FRACTION: f64 = 0.4;
/// The minimum height of a skirting or cornice, in meters. A lower one would be invisible and is omitted.
const MIN_HEIGHT: f32 = 0.005;
/// The minimum length of a trim quad after mitering, in meters. A shorter quad is omitted.
const MIN_LENGTH: f32 = 0.005;
/// A face is omitted if twice the area of any of its triangles is at most this many square meters.
const MIN_DOUBLE_AREA: f32 = 1e-6;

/// An edge between a wall and a floor, directed left to right as seen from the floor.
struct TrimSegment<'a> {
    nodes: [u32; 2],
    normal: Vec2,
    wall: &'a TileColumn,
    floor: &'a TileColumn,
}

pub(super) struct TrimBuilder<'a> {
    pub context: &'a MeshContext<'a>,
    pub chunk: &'a Chunk,
    pub graph: &'a PlanarGraph,
    pub columns: &'a [TileColumn],
}

impl TrimBuilder<'_> {
    pub fn build(&self, primitive: &mut PrimitiveBuilder) {
        let (settings, cell_size) = (&self.context.settings, self.context.level.metrics.cell_size as f32);
        let [skirting_height, cornice_height] = [settings.skirting, settings.cornice]
            .map(|height| height.min(MAX_HEIGHT_FRACTION * settings.wall_height) as f32);
        // Each profile runs upward, as `[depth, height]` pairs in meters.
        let depth = (SKIRTING_DEPTH_FRACTION * skirting_height).min(MAX_DEPTH_FRACTION * cell_size);
        let skirting_profile = [[depth, 0.0], [depth, skirting_height - depth], [0.0, skirting_height]];
        let depth = (CORNICE_DEPTH_FRACTION * cornice_height).min(MAX_DEPTH_FRACTION * cell_size);
        let cornice_profile =
            [[0.0, -cornice_height], [depth, depth - cornice_height], [depth, 0.0], [0.0, 0.0]];

        for segment in self.graph.edges.iter().filter_map(|edge| self.find_segment(edge)) {
            let points = segment.nodes.map(|node| self.graph.nodes[node as usize].position);
            if skirting_height >= MIN_HEIGHT {
                let floor_heights = points.map(|point| segment.floor.floor.compute_height(point));
                self.extrude_profile(&segment, &skirting_profile, floor_heights, primitive);
            }
            if cornice_height >= MIN_HEIGHT {
                // A ceiling hides the cornice's top face.
                let profile = &cornice_profile[..if settings.ceiling { 3 } else { 4 }];
                self.extrude_profile(
                    &segment,
                    profile,
                    [segment.floor.ceiling.min(segment.wall.top); 2],
                    primitive,
                );
            }
        }
    }

    /// Returns the wall segment on `edge`, or `None` if the edge has no wall that faces a floor.
    fn find_segment(&self, edge: &GraphEdge) -> Option<TrimSegment<'_>> {
        let [left, right] = edge.columns.map(|column| &self.columns[column as usize]);
        let [first, second] = edge.nodes;
        let (nodes, wall, floor) = match (left.tile, right.tile) {
            (TileKind::Wall, TileKind::Floor) => ([first, second], left, right),
            (TileKind::Floor, TileKind::Wall) => ([second, first], right, left),
            _ => return None,
        };
        let is_entrance = wall.opening != ShaftOpening::None && floor.opening == ShaftOpening::Entrance;
        let [from, to] = nodes.map(|node| self.graph.nodes[node as usize].position);
        (!is_entrance).then(|| TrimSegment {
            nodes,
            normal: (to - from).as_vec2().normalize().perp(),
            wall,
            floor,
        })
    }

    /// Returns the miter vector at `end` (0 or 1) of `segment`: the offset per meter of depth at which the
    /// trim meets that of the adjacent segment.
    fn compute_miter(&self, segment: &TrimSegment, end: usize) -> Vec2 {
        let node = segment.nodes[end];
        let incident_edges = self.graph.nodes[node as usize].edges().iter();
        let mut neighbors =
            incident_edges.filter_map(|&edge| self.find_segment(&self.graph.edges[edge as usize]));
        match neighbors
            .find(|neighbor| neighbor.nodes[1 - end] == node && neighbor.normal.dot(segment.normal) > -0.1)
        {
            Some(next) => (segment.normal + next.normal) / (1.0 + segment.normal.dot(next.normal)),
            None => segment.normal,
        }
    }

    /// Extrudes `profile` along `segment`. `base_heights` are the heights of the profile's origin at the two
    /// ends.
    fn extrude_profile(
        &self,
        segment: &TrimSegment,
        profile: &[[f32; 2]],
        base_heights: [f32; 2],
        primitive: &mut PrimitiveBuilder,
    ) {
        let nodes = segment.nodes.map(|node| &self.graph.nodes[node as usize]);
        let miters = [0, 1].map(|end| self.compute_miter(segment, end));
        let compute_position = |end: usize, [depth, height]: [f32; 2]| {
            let world_xz = self.context.frame.point_to_world(nodes[end].position) + miters[end] * depth;
            Vec3::new(world_xz.x, base_heights[end] + height, world_xz.y)
        };
        let right_axis = Vec3::new(segment.normal.y, 0.0, -segment.normal.x);
        for &[lower, upper] in profile.array_windows() {
            let [[bottom_left, top_left], [bottom_right, top_right]] =
                [0, 1].map(|end| [compute_position(end, lower), compute_position(end, upper)]);
            if (bottom_right - bottom_left).dot(right_axis).min((top_right - top_left).dot(right_axis))
                > MIN_LENGTH
            {
                add_face(
                    primitive,
                    &[[bottom_left, bottom_right, top_right], [bottom_left, top_right, top_left]],
                );
            }
        }

        // At a node with more than two edges, the adjacent segment may be missing or at another height, so
        // the end must be closed. Nodes on a chunk border are excluded, because the trim continues across it.
        let needs_cap =
            |&end: &usize| nodes[end].edges().len() > 2 && !self.chunk.is_on_border(nodes[end].position);
        for end in (0..2).filter(needs_cap) {
            let fan_center = compute_position(end, [0.0, 0.0]);
            let profile_edges = profile.array_windows().filter(|pair: &&[_; 2]| !pair.contains(&[0.0, 0.0]));
            let fan = profile_edges.map(|&[lower, upper]| match end {
                0 => [fan_center, compute_position(end, lower), compute_position(end, upper)],
                _ => [fan_center, compute_position(end, upper), compute_position(end, lower)],
            });
            add_face(primitive, &fan.collect::<Vec<_>>());
        }
    }
}

/// Appends `triangles` to `primitive` unless one is degenerate. Rounding errors can collapse a thin trim far
/// from the origin.
fn add_face(primitive: &mut PrimitiveBuilder, triangles: &[[Vec3; 3]]) {
    if triangles.iter().all(|&[a, b, c]| (b - a).cross(c - a).length() > MIN_DOUBLE_AREA) {
        primitive.add_flat_triangles(Exposure::Interior, triangles);
    }
}
