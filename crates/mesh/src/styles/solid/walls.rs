//! Builds the vertical surfaces: walls, ledges, lintels and the sides of the floor slab.

use anahori_core::{Cancelled, TileKind};
use glam::{Vec2, Vec3};

use super::column_map::OUTSIDE_CHUNK;
use super::planar_graph::{GraphNode, PlanarGraph};
use super::tile_column::{Plane, ShaftOpening, TileColumn};
use crate::builder::{Exposure, MeshBuilder, MeshContext, MeshSection, PrimitiveBuilder, VertexInput};
use crate::scene::Surface;
use crate::styles::constants::CHART_LENGTH;

/// A height range in which the side of a column is exposed to its neighbor.
struct ExposedBand {
    bottom: Plane,
    top: Plane,
    surface: Surface,
    section: MeshSection,
    exposure: Exposure,
}

/// Calls `visit` for each height range that is solid in the column `solid` and empty in the column `open`.
#[inline]
fn for_each_band(solid: &TileColumn, open: &TileColumn, mut visit: impl FnMut(ExposedBand)) {
    use Exposure::{Exterior, Hidden, Interior};
    use MeshSection::{Body, Roof};
    let mut visit_band = |bottom: Plane, top: Plane, surface, section, exposure| {
        let is_finite = bottom.heights[0].is_finite() && top.heights[0].is_finite();
        if is_finite && bottom.heights[0] < top.heights[1] {
            visit(ExposedBand { bottom, top, surface, section, exposure });
        }
    };
    let [underside, ceiling, top] = [solid.underside, solid.ceiling, solid.top].map(Plane::horizontal);
    match (solid.tile, open.tile) {
        (TileKind::Wall, TileKind::Void) => visit_band(underside, top, Surface::Wall, Body, Exterior),
        (TileKind::Floor, TileKind::Void) => {
            visit_band(underside, solid.floor, Surface::Floor, Body, Exterior);
            visit_band(ceiling, top, Surface::Ceiling, Roof, Exterior);
        }
        (TileKind::Wall, TileKind::Floor)
            if solid.opening != ShaftOpening::None && open.opening == ShaftOpening::Entrance => {}
        (TileKind::Wall, TileKind::Floor) => {
            visit_band(
                open.floor,
                Plane::horizontal(open.ceiling.min(solid.top)),
                Surface::Wall,
                Body,
                Interior,
            );
        }
        (TileKind::Floor, TileKind::Floor) => {
            visit_band(open.floor, solid.floor, Surface::Wall, Body, Interior);
            visit_band(ceiling, Plane::horizontal(open.ceiling), Surface::Wall, Roof, Interior);
        }
        _ => {}
    }
    visit_band(underside, Plane::horizontal(open.underside), Surface::Wall, Body, Hidden);
    let section = if solid.tile == TileKind::Floor { Roof } else { Body };
    visit_band(Plane::horizontal(open.top), top, Surface::Wall, section, Exterior);
}

/// Builds a chunk's walls, reusing its buffers for successive chunks.
#[derive(Default)]
pub(super) struct WallBuilder {
    is_edge_visited: Vec<bool>,
    /// The nodes of the current chain: a path whose interior nodes all have degree 2.
    chain: Vec<u32>,
}

impl WallBuilder {
    /// Appends the walls on every edge of `graph` to `builder`, except on the chunk's border.
    pub fn build(
        &mut self,
        context: &MeshContext,
        graph: &PlanarGraph,
        columns: &[TileColumn],
        builder: &mut MeshBuilder,
    ) -> Result<(), Cancelled> {
        self.is_edge_visited.clear();
        self.is_edge_visited.extend(graph.edges.iter().map(|edge| edge.columns.contains(&OUTSIDE_CHUNK)));
        let junctions = (0..).zip(&graph.nodes).filter(|(_, node)| node.get_edge_pair().is_none());
        let junction_starts =
            junctions.flat_map(|(index, node)| node.edges().iter().map(move |&edge| (index, edge)));
        let loop_starts = (0..).zip(&graph.edges).map(|(index, edge)| (edge.nodes[0], index));

        for (node, edge) in junction_starts.chain(loop_starts) {
            if self.is_edge_visited[edge as usize] {
                continue;
            }
            let [left, right] = self.trace_chain(graph, node, edge).map(|column| &columns[column as usize]);
            let mut is_chain_reversed = false;
            for (solid, open, needs_reversal) in [(left, right, false), (right, left, true)] {
                for_each_band(solid, open, |band| {
                    // A wall runs left to right as seen from the front, so its open side must be on the
                    // chain's right.
                    if needs_reversal && !is_chain_reversed {
                        self.chain.reverse();
                        is_chain_reversed = true;
                    }
                    let primitive = builder.get_primitive_mut(band.surface, band.section);
                    WallExtruder { context, graph, columns, band: &band }
                        .extrude_chain(&self.chain, primitive);
                });
            }
            context.progress.check_cancelled()?;
        }
        Ok(())
    }

    /// Stores the chain that leaves `node` along `edge` in `self.chain`, and returns the columns on its left
    /// and right.
    fn trace_chain(&mut self, graph: &PlanarGraph, mut node: u32, mut edge: u32) -> [u32; 2] {
        let first_edge = &graph.edges[edge as usize];
        let [left, right] = first_edge.columns;
        let columns = if first_edge.nodes[0] == node { [left, right] } else { [right, left] };
        self.chain.clear();
        self.chain.push(node);
        while !std::mem::replace(&mut self.is_edge_visited[edge as usize], true) {
            let [from, to] = graph.edges[edge as usize].nodes;
            // XOR selects the opposite node without a branch.
            node ^= from ^ to;
            self.chain.push(node);
            // At a junction `edge` is unchanged and already visited, which ends the loop.
            if let Some([edge_a, edge_b]) = graph.nodes[node as usize].get_edge_pair() {
                edge ^= edge_a ^ edge_b;
            }
        }
        columns
    }
}

/// Builds the wall faces of `band` along a path of graph nodes.
struct WallExtruder<'a> {
    context: &'a MeshContext<'a>,
    graph: &'a PlanarGraph,
    columns: &'a [TileColumn],
    band: &'a ExposedBand,
}

/// A vertical line of wall vertices at one node.
#[derive(Clone, Copy)]
struct VertexLine<'a> {
    node: &'a GraphNode,
    /// The U texture coordinate, in meters.
    u: f32,
    /// The normal of the preceding edge or, for the first line of a lightmap chart, of the following edge.
    normal: Vec2,
}

impl WallExtruder<'_> {
    /// Appends the wall along `chain` to `primitive`. U is continuous around corners, but the first and last
    /// edges derive U from their world position, so that a straight wall has no seam at a junction or chunk
    /// border.
    #[inline]
    fn extrude_chain(&self, chain: &[u32], primitive: &mut PrimitiveBuilder) {
        let get_node = |index: usize| &self.graph.nodes[chain[index] as usize];
        let (last_index, is_loop) = (chain.len() - 1, get_node(0).get_edge_pair().is_some());
        let (mut u, mut strip) = (0.0, Vec::new());
        for end in 1..=last_index {
            let (from, to) = (get_node(end - 1), get_node(end));
            let [from_xz, to_xz] = [from, to].map(|node| self.context.frame.point_to_world(node.position));
            let length = from_xz.distance(to_xz);
            let direction = (to_xz - from_xz) / length;
            if end == 1 || (end == last_index && !is_loop) {
                let world_u = from_xz.as_dvec2().dot(direction.as_dvec2());
                u = (world_u - primitive.truncate_to_period(world_u)) as f32;
            } else if strip.is_empty() {
                u = primitive.wrap_to_period(u);
            }
            let create_line = |node, u| VertexLine { node, u, normal: direction.perp() };
            let (left, right) = (create_line(from, u), create_line(to, u + length));
            u += length;

            let is_strip_end = to.normal == Vec2::ZERO
                || end + usize::from(!is_loop) >= last_index
                || u - strip.first().unwrap_or(&left).u >= CHART_LENGTH as f32;
            if is_strip_end && strip.is_empty() {
                self.add_segment(left, right, primitive);
                continue;
            }
            if strip.is_empty() {
                strip.push(left);
            }
            strip.push(right);
            if is_strip_end {
                self.add_strip(&strip, primitive);
                strip.clear();
            }
        }
    }

    #[inline]
    fn compute_height_range(&self, line: &VertexLine) -> [f32; 2] {
        [
            self.band.bottom.compute_height(line.node.position),
            self.band.top.compute_height(line.node.position),
        ]
    }

    fn create_vertex(&self, line: &VertexLine, height: f32) -> VertexInput {
        let smooth_normal = line.node.normal;
        let normal = if smooth_normal == Vec2::ZERO {
            line.normal
        } else {
            smooth_normal * smooth_normal.dot(line.normal).signum()
        };
        self.create_vertex_with_normal(line, height, normal)
    }

    #[inline(always)]
    fn create_vertex_with_normal(&self, line: &VertexLine, height: f32, normal: Vec2) -> VertexInput {
        let world_xz = self.context.frame.point_to_world(line.node.position);
        VertexInput::new(
            Vec3::new(world_xz.x, height, world_xz.y),
            Vec3::new(normal.x, 0.0, normal.y),
            Vec2::new(line.u, -height),
        )
    }

    /// Appends the wall along one edge, with a fast path for the common case of a plain rectangle.
    #[inline(always)]
    fn add_segment(&self, left: VertexLine, right: VertexLine, primitive: &mut PrimitiveBuilder) {
        let ExposedBand { bottom, top, exposure, .. } = self.band;
        let is_horizontal = bottom.is_horizontal() && top.is_horizontal();
        let [bottom, top] = [bottom.heights[0], top.heights[0]];
        let is_simple_line = |VertexLine { node, .. }: &VertexLine| {
            node.normal == Vec2::ZERO
                && (node.get_edge_pair().is_some() || self.find_next_height(node, bottom) >= top)
        };
        if !(is_horizontal && is_simple_line(&left) && is_simple_line(&right)) {
            return self.add_strip(&[left, right], primitive);
        }
        let create_vertex =
            |line: &VertexLine, height| self.create_vertex_with_normal(line, height, line.normal);
        primitive.add_quad(
            *exposure,
            [
                create_vertex(&left, bottom),
                create_vertex(&left, top),
                create_vertex(&right, bottom),
                create_vertex(&right, top),
            ],
        );
    }

    /// Appends the wall through `lines` as one chart. It may taper to a point beside a ramp, or have extra
    /// vertices at a junction.
    fn add_strip(&self, lines: &[VertexLine], primitive: &mut PrimitiveBuilder) {
        if lines.iter().map(|line| self.compute_height_range(line)).all(|[bottom, top]| bottom >= top) {
            return;
        }
        let (mut vertices, mut line_offsets) = (Vec::with_capacity(2 * lines.len() + 2), vec![0]);
        for line in lines {
            self.for_each_height(line, |height| vertices.push(self.create_vertex(line, height)));
            line_offsets.push(vertices.len() as u32);
        }
        let first_vertex = primitive.add_chart(self.band.exposure, vertices.iter().copied());
        let get_height = |vertex: u32| vertices[vertex as usize].position.y;
        for bounds in line_offsets.windows(3) {
            // Merge the two vertex lists upward, always advancing to the lower next vertex.
            let (mut left, last_left) = (bounds[0], bounds[1] - 1);
            let (mut right, last_right) = (bounds[1], bounds[2] - 1);
            while left < last_left || right < last_right {
                let advances_right = left == last_left
                    || (right < last_right && get_height(right + 1) <= get_height(left + 1));
                let next = if advances_right { right + 1 } else { left + 1 };
                primitive.indices.extend([left, right, next].map(|vertex| first_vertex + vertex));
                if advances_right {
                    right = next;
                } else {
                    left = next;
                }
            }
        }
    }

    /// Calls `visit` in ascending order with each vertex height at `line`: the bottom of `self.band`, every
    /// intermediate surface height of the adjacent tiles, and the top.
    fn for_each_height(&self, line: &VertexLine, mut visit: impl FnMut(f32)) {
        let [mut height, top] = self.compute_height_range(line);
        while height < top {
            visit(height);
            height = self.find_next_height(line.node, height);
        }
        visit(top);
    }

    /// Returns the lowest surface height above `height` among the columns at `node`, or infinity if there is
    /// none.
    fn find_next_height(&self, node: &GraphNode, height: f32) -> f32 {
        let columns = node.edges().iter().flat_map(|&edge| self.graph.edges[edge as usize].columns);
        let select_lowest_above = |lowest: f32, candidate: f32| {
            if candidate > height && candidate < lowest { candidate } else { lowest }
        };
        columns.fold(f32::INFINITY, |lowest, column| {
            self.columns[column as usize]
                .compute_heights(node.position)
                .into_iter()
                .fold(lowest, select_lowest_above)
        })
    }
}
