//! Builds the planar graph of the edges between different tile columns, in one scan of a chunk's tile
//! corners.

use std::hint::select_unpredictable;

use anahori_core::{Cancelled, Direction, bit_scan};
use glam::Vec2;

use super::column_map::{ColumnId, ColumnMap, OUTSIDE_CHUNK};
use super::corner_cuts::{CornerCut, CornerCutSizes, Quadrants, find_corner_cut};
use crate::builder::{Chunk, MeshContext, QuantizedPoint};
use crate::math::to_tile_offset;

/// The cosines of 0° to 90°, in four equal steps.
const ARC_COSINES: [f32; 5] = [1.0, 0.923_879_5, std::f32::consts::FRAC_1_SQRT_2, 0.382_683_43, 0.0];

pub(super) struct GraphNode {
    pub position: QuantizedPoint,
    /// The normal of a wall that is smooth at this node, with an arbitrary sign. Zero at a crease.
    pub normal: Vec2,
    /// The incoming edges, then the outgoing edges, each group ordered from left to right.
    edges: [u32; 4],
    degree: u8,
    in_degree: u8,
}

impl GraphNode {
    #[inline]
    pub fn edges(&self) -> &[u32] {
        &self.edges[..self.degree.into()]
    }

    /// Returns the node's edges if its degree is 2, which is true of nearly every node.
    #[inline]
    pub fn get_edge_pair(&self) -> Option<[u32; 2]> {
        (self.degree == 2).then_some([self.edges[0], self.edges[1]])
    }

    /// Returns the number of edges that end at this node.
    #[inline]
    pub fn in_degree(&self) -> usize {
        self.in_degree.into()
    }
}

pub(super) struct GraphEdge {
    /// The start and end nodes. The start precedes the end in `PlanarGraph::sweep_order`.
    pub nodes: [u32; 2],
    /// The columns on the left and right of the edge, seen from above and facing from start to end.
    pub columns: [ColumnId; 2],
}

#[derive(Default)]
pub(super) struct PlanarGraph {
    pub nodes: Vec<GraphNode>,
    pub edges: Vec<GraphEdge>,
    /// The node indices, sorted from top to bottom and then from left to right.
    pub sweep_order: Vec<u32>,
    /// For each x coordinate of a corner, the southward edge that has no end node yet, or `NO_EDGE`.
    pending_south_edges: Vec<u32>,
    /// The eastward edge that has no end node yet, or `NO_EDGE`.
    pending_east_edge: u32,
    /// The nodes whose edges are not yet sorted.
    unsorted_nodes: Vec<u32>,
}

/// The index of a sentinel edge that is not part of the graph. Writes for absent edges use this index, which
/// avoids branches that would be mispredicted on a maze.
const NO_EDGE: u32 = 0;

impl PlanarGraph {
    /// Replaces the graph with the edges between different columns in `column_map`. Corners are beveled or
    /// rounded by the distances in `cut_sizes`.
    pub fn rebuild(
        &mut self,
        context: &MeshContext,
        chunk: &Chunk,
        column_map: &ColumnMap,
        cut_sizes: &CornerCutSizes,
    ) -> Result<(), Cancelled> {
        let [corner_x_coordinates, corner_y_coordinates] = [0, 1].map(|axis| -> Vec<_> {
            let tiles = chunk.corner_tiles[0][axis] + 1..=chunk.corner_tiles[1][axis];
            let edges = tiles.map(|tile| context.frame.get_tile_edge(axis, tile as usize));
            [chunk.bounds[0][axis]].into_iter().chain(edges).chain([chunk.bounds[1][axis]]).collect()
        });
        self.nodes.clear();
        self.edges.clear();
        self.edges.push(GraphEdge { nodes: [0; 2], columns: [OUTSIDE_CHUNK; 2] });
        self.sweep_order.clear();
        self.pending_south_edges.clear();
        self.pending_south_edges.resize(corner_x_coordinates.len(), NO_EDGE);
        self.pending_east_edge = NO_EDGE;
        self.unsorted_nodes.clear();
        let mut node_flags = bit_scan::create_flag_buffer(corner_x_coordinates.len());

        for ((upper_row, lower_row), y) in
            column_map.iter_rows().zip(column_map.iter_rows().skip(1)).zip(corner_y_coordinates)
        {
            let (row_start, mut has_cuts) = (self.nodes.len(), false);
            flag_nodes(upper_row, lower_row, &mut node_flags);
            for x_index in bit_scan::iter_set_indices(&node_flags) {
                let quadrants =
                    [lower_row[x_index + 1], lower_row[x_index], upper_row[x_index], upper_row[x_index + 1]];
                let position = QuantizedPoint::new(corner_x_coordinates[x_index], y);
                match find_corner_cut(position, quadrants, &column_map.columns, cut_sizes) {
                    None => self.add_corner(position, x_index, quadrants),
                    Some(cut) => {
                        self.add_cut_corner(position, x_index, quadrants, &cut);
                        has_cuts = true;
                    }
                }
            }
            self.sweep_order.extend(row_start as u32..self.nodes.len() as u32);
            if has_cuts {
                self.sweep_order[row_start..]
                    .sort_by_key(|&node| to_sweep_key(self.nodes[node as usize].position));
            }
            context.progress.check_cancelled()?;
        }
        self.sort_edges();
        Ok(())
    }

    #[inline]
    fn add_corner(&mut self, position: QuantizedPoint, x_index: usize, quadrants: Quadrants) {
        let [east, south, west, north] =
            self.connect_corner([self.nodes.len() as u32; 4], x_index, quadrants);
        let in_degree = u8::from(west != NO_EDGE) + u8::from(north != NO_EDGE);
        let node = self.nodes.push_mut(GraphNode {
            position,
            normal: Vec2::ZERO,
            edges: [NO_EDGE; 4],
            degree: 0,
            in_degree,
        });
        let mut degree = 0;
        for edge in [west, north, south, east] {
            node.edges[usize::from(degree)] = edge;
            degree += u8::from(edge != NO_EDGE);
        }
        node.degree = degree;
    }

    /// Ends the pending north and west edges of the corner at `x_index`, and starts its south and east edges.
    /// The node arguments and the returned edges are indexed by [`Direction`].
    #[inline(always)]
    fn connect_corner(
        &mut self,
        [east, south, west, north]: [u32; 4],
        x_index: usize,
        [se, sw, nw, ne]: Quadrants,
    ) -> [u32; 4] {
        let (west_edge, north_edge) = (self.pending_east_edge, self.pending_south_edges[x_index]);
        self.edges[west_edge as usize].nodes[1] = west;
        self.edges[north_edge as usize].nodes[1] = north;
        let mut start_edge = |node: u32, columns: [ColumnId; 2]| {
            let (index, is_edge) = (self.edges.len(), columns[0] != columns[1]);
            // Pushing and truncating is faster than a branch.
            self.edges.push(GraphEdge { nodes: [node; 2], columns });
            self.edges.truncate(index + usize::from(is_edge));
            select_unpredictable(is_edge, index as u32, NO_EDGE)
        };
        (self.pending_south_edges[x_index], self.pending_east_edge) =
            (start_edge(south, [se, sw]), start_edge(east, [ne, se]));
        debug_assert_eq!([west_edge, north_edge].map(|edge| edge != NO_EDGE), [nw != sw, nw != ne]);
        [self.pending_east_edge, self.pending_south_edges[x_index], west_edge, north_edge]
    }

    fn add_cut_corner(
        &mut self,
        position: QuantizedPoint,
        x_index: usize,
        quadrants: Quadrants,
        cut: &CornerCut,
    ) {
        let to_position = |vector: Vec2| position + (vector * cut.distance).round().as_ivec2();
        let select_normal = |vector: Vec2| if cut.is_round { vector } else { Vec2::ZERO };
        let end_nodes = Direction::ALL.map(|direction| {
            let has_edge = quadrants[direction as usize] != quadrants[direction.rotate_clockwise(3) as usize];
            if has_edge {
                self.add_node(
                    to_position(to_tile_offset(direction).as_vec2()),
                    select_normal(to_tile_offset(direction).as_vec2().perp()),
                )
            } else {
                0
            }
        });
        for (node, edge) in end_nodes.into_iter().zip(self.connect_corner(end_nodes, x_index, quadrants)) {
            if edge != NO_EDGE {
                self.attach_edge(node, edge);
            }
        }

        for direction in
            Direction::ALL.into_iter().filter(|&direction| quadrants[direction as usize] != cut.owner)
        {
            // Moving clockwise around the corner, the tile is on the left.
            let (columns, mut previous) =
                ([quadrants[direction as usize], cut.owner], end_nodes[direction as usize]);
            let (first_axis, second_axis) = (
                to_tile_offset(direction).as_vec2(),
                to_tile_offset(direction.rotate_clockwise(1)).as_vec2(),
            );
            if cut.is_round {
                for step in 1..ARC_COSINES.len() - 1 {
                    let (cos, sin) = (ARC_COSINES[step], ARC_COSINES[ARC_COSINES.len() - 1 - step]);
                    let arc_position = to_position(first_axis * (1.0 - sin) + second_axis * (1.0 - cos));
                    let node = self.add_node(arc_position, first_axis * sin + second_axis * cos);
                    self.add_edge([previous, node], columns);
                    previous = node;
                }
            }
            self.add_edge([previous, end_nodes[direction.rotate_clockwise(1) as usize]], columns);
        }
    }

    /// Adds a node with no edges and returns its index.
    fn add_node(&mut self, position: QuantizedPoint, normal: Vec2) -> u32 {
        self.unsorted_nodes.push(self.nodes.len() as u32);
        self.nodes.push(GraphNode { position, normal, edges: [NO_EDGE; 4], degree: 0, in_degree: 0 });
        self.nodes.len() as u32 - 1
    }

    fn attach_edge(&mut self, node: u32, edge: u32) {
        let node = &mut self.nodes[node as usize];
        node.edges[usize::from(node.degree)] = edge;
        node.degree += 1;
    }

    fn add_edge(&mut self, mut nodes: [u32; 2], mut columns: [ColumnId; 2]) {
        let [from, to] = nodes.map(|node| to_sweep_key(self.nodes[node as usize].position));
        if from > to {
            nodes.reverse();
            columns.reverse();
        }
        nodes.into_iter().for_each(|node| self.attach_edge(node, self.edges.len() as u32));
        self.edges.push(GraphEdge { nodes, columns });
    }

    /// Sorts the edges of each node in `unsorted_nodes`, and sets its in-degree.
    fn sort_edges(&mut self) {
        for index in self.unsorted_nodes.drain(..) {
            let GraphNode { position, mut edges, degree, .. } = self.nodes[index as usize];
            let is_outgoing = |edge: u32| self.edges[edge as usize].nodes[0] == index;
            let get_opposite_position = |edge: u32| {
                self.nodes[self.edges[edge as usize].nodes[usize::from(is_outgoing(edge))] as usize].position
            };
            let incident_edges = &mut edges[..degree.into()];
            incident_edges.sort_unstable_by(|&a, &b| {
                let orientation =
                    compute_orientation(position, get_opposite_position(a), get_opposite_position(b)).cmp(&0);
                let left_to_right = if is_outgoing(a) { orientation } else { orientation.reverse() };
                is_outgoing(a).cmp(&is_outgoing(b)).then(left_to_right)
            });
            let in_degree = incident_edges.partition_point(|&edge| !is_outgoing(edge)) as u8;
            self.nodes[index as usize] = GraphNode { edges, in_degree, ..self.nodes[index as usize] };
        }
    }
}

/// Returns twice the signed area of triangle `a`, `b`, `c`: negative if it is counterclockwise from above,
/// and 0 if the points are collinear.
#[inline]
pub(super) fn compute_orientation(a: QuantizedPoint, b: QuantizedPoint, c: QuantizedPoint) -> i64 {
    (b - a).as_i64vec2().perp_dot((c - a).as_i64vec2())
}

/// Sets `flags` to 1 at each corner between `upper_row` and `lower_row` where edges turn or meet. The loop is
/// branchless, so that the compiler can vectorize it.
fn flag_nodes(upper_row: &[ColumnId], lower_row: &[ColumnId], flags: &mut [u8]) {
    let corner_count = upper_row.len() - 1;
    let [nw, ne, sw, se] = [
        &upper_row[..corner_count],
        &upper_row[1..][..corner_count],
        &lower_row[..corner_count],
        &lower_row[1..][..corner_count],
    ];
    for (x, flag) in flags[..corner_count].iter_mut().enumerate() {
        *flag = u8::from(((nw[x] != ne[x]) | (sw[x] != se[x])) & ((nw[x] != sw[x]) | (ne[x] != se[x])));
    }
}

fn to_sweep_key(point: QuantizedPoint) -> [i32; 2] {
    [point.y, point.x]
}

#[cfg(test)]
impl PlanarGraph {
    /// Builds a graph from `edges`, each given as its endpoints and the columns on its left and right.
    pub fn from_edges(edges: &[([QuantizedPoint; 2], [ColumnId; 2])]) -> Self {
        let mut graph = Self::default();
        let mut node_by_position = std::collections::HashMap::new();
        for &(endpoints, columns) in edges {
            let nodes = endpoints.map(|position| {
                *node_by_position.entry(position).or_insert_with(|| graph.add_node(position, Vec2::ZERO))
            });
            graph.add_edge(nodes, columns);
        }
        graph.sort_edges();
        graph.sweep_order.extend(0..graph.nodes.len() as u32);
        graph.sweep_order.sort_by_key(|&node| to_sweep_key(graph.nodes[node as usize].position));
        graph
    }
}
