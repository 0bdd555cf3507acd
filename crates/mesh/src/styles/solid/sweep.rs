//! Triangulates the areas of a planar graph with one top-to-bottom plane sweep.
//!
//! The algorithm is from Hertel and Mehlhorn, "Fast triangulation of simple polygons" (1983). The edges that
//! cross the sweep line divide it into intervals. Each interval stores its incompletely triangulated vertices
//! as a reflex chain (a polyline with no convex corner). Each node is appended to a chain, and the resulting
//! ears are clipped.
//!
//! A horizontal edge is treated as sloping slightly down to the right, consistent with the node order.

use anahori_core::{Cancelled, Progress};

use super::planar_graph::{GraphNode, PlanarGraph, compute_orientation};
use crate::builder::QuantizedPoint;

const LEFT: usize = 0;
const RIGHT: usize = 1;
const NO_INDEX: u32 = u32::MAX;

/// The area ID of columns that are not triangulated. Columns with any other ID are triangulated together.
pub(super) const NO_AREA: u32 = 0;

/// The sentinel intervals at the two ends of the sweep line, which belong to no area.
const LEFT_SENTINEL: u32 = 0;
const RIGHT_SENTINEL: u32 = 1;

/// The triangles of one area.
#[derive(Default)]
pub(super) struct Triangulation {
    pub points: Vec<QuantizedPoint>,
    /// Indices into `points`, counterclockwise from above.
    pub triangles: Vec<[u32; 3]>,
}

/// A node of a reflex chain's doubly linked list.
#[derive(Clone, Copy)]
struct ChainLink {
    position: QuantizedPoint,
    vertex: u32,
    /// The indices of the left and right neighbors.
    neighbors: [u32; 2],
}

#[derive(Clone, Copy, Default)]
struct ReflexChain {
    end_links: [u32; 2],
    /// The most recently added link, which is visible from every point of the interval.
    latest_link: u32,
}

/// The part of the sweep line between two adjacent edges.
#[derive(Clone, Copy)]
struct SweepInterval {
    left_edge: u32,
    /// The indices of the left and right neighbors.
    neighbors: [u32; 2],
    area: u32,
    /// Unused if `area` is `NO_AREA`.
    chain: ReflexChain,
}

#[derive(Default)]
pub(super) struct SweepTriangulator {
    /// The output, indexed by area ID. Entries beyond the largest ID are stale buffers kept for reuse.
    pub areas: Vec<Triangulation>,
    links: Vec<ChainLink>,
    intervals: Vec<SweepInterval>,
    /// For each edge, the interval on its right.
    right_interval_by_edge: Vec<u32>,
    /// The interval left of the previous node, and that node's y coordinate. The next search on that row
    /// starts there.
    search_hint: (u32, i32),
}

/// The read-only input of a sweep.
#[derive(Clone, Copy)]
struct SweepInput<'a> {
    graph: &'a PlanarGraph,
    area_by_column: &'a [u32],
}

impl SweepTriangulator {
    /// Triangulates `graph` into `self.areas`. `area_by_column` maps each column ID to an area ID or
    /// `NO_AREA`.
    pub fn triangulate(
        &mut self,
        graph: &PlanarGraph,
        area_by_column: &[u32],
        progress: &Progress,
    ) -> Result<(), Cancelled> {
        self.reset(graph, area_by_column);
        let input = SweepInput { graph, area_by_column };
        for &index in &graph.sweep_order {
            let node = &graph.nodes[index as usize];
            // Each common node type has its own call, so that the compiler can unroll it.
            match (node.get_edge_pair(), node.in_degree()) {
                (Some([edge, _]), _) if !input.is_area_boundary(edge) => {}
                (Some(pair), 0) => self.process_node(input, node.position, &[], &pair),
                (Some([incoming, outgoing]), 1) => {
                    self.process_node(input, node.position, &[incoming], &[outgoing])
                }
                (Some(pair), _) => self.process_node(input, node.position, &pair, &[]),
                (None, _) => self.process_junction(input, node),
            }
            progress.check_cancelled()?;
        }
        Ok(())
    }

    fn reset(&mut self, graph: &PlanarGraph, area_by_column: &[u32]) {
        let area_count = area_by_column.iter().max().map_or(0, |&max_id| max_id as usize + 1);
        self.areas.resize_with(area_count.max(self.areas.len()), Triangulation::default);
        for area in &mut self.areas[..area_count] {
            area.points.clear();
            area.triangles.clear();
        }
        self.links.clear();
        self.intervals.clear();
        let sentinel = SweepInterval {
            left_edge: NO_INDEX,
            neighbors: [LEFT_SENTINEL, RIGHT_SENTINEL],
            area: NO_AREA,
            chain: ReflexChain::default(),
        };
        self.intervals.extend([sentinel; 2]);
        self.right_interval_by_edge.resize(graph.edges.len(), NO_INDEX);
        self.search_hint = (LEFT_SENTINEL, i32::MIN);
    }

    /// Processes a `node` whose degree is not 2, ignoring edges that have the same area on both sides.
    fn process_junction(&mut self, input: SweepInput, node: &GraphNode) {
        let (mut edges, mut edge_count, mut incoming_count) = ([NO_INDEX; 4], 0, 0);
        for (index, &edge) in
            node.edges().iter().enumerate().filter(|(_, edge)| input.is_area_boundary(**edge))
        {
            edges[edge_count] = edge;
            edge_count += 1;
            incoming_count += usize::from(index < node.in_degree());
        }
        if edge_count > 0 {
            self.process_node(
                input,
                node.position,
                &edges[..incoming_count],
                &edges[incoming_count..edge_count],
            );
        }
    }

    /// Advances the sweep past the node at `position`. `incoming_edges` and `outgoing_edges` are ordered from
    /// left to right.
    #[inline(always)]
    fn process_node(
        &mut self,
        input: SweepInput,
        position: QuantizedPoint,
        incoming_edges: &[u32],
        outgoing_edges: &[u32],
    ) {
        let [left_interval_index, right_interval_index] = if incoming_edges.is_empty() {
            self.split_interval(input, position)
        } else {
            self.close_intervals(position, incoming_edges)
        };

        // With no incoming or no outgoing edge, both intervals belong to one area and share the vertex.
        let vertex = self.extend_chain(left_interval_index, RIGHT, position, None);
        let shared_vertex =
            if incoming_edges.is_empty() || outgoing_edges.is_empty() { vertex } else { None };
        self.extend_chain(right_interval_index, LEFT, position, shared_vertex);

        match outgoing_edges.split_last() {
            None => self.merge_intervals(left_interval_index, right_interval_index),
            Some((&last_edge, other_edges)) => {
                let mut previous = left_interval_index;
                for &edge in other_edges {
                    let interval = self.open_interval(input.get_right_area(edge), position);
                    self.link_intervals(previous, edge, interval);
                    previous = interval;
                }
                self.link_intervals(previous, last_edge, right_interval_index);
            }
        }
        self.search_hint = (left_interval_index, position.y);
    }

    /// Splits the interval that contains `position`, and returns the left and right halves.
    #[inline(always)]
    fn split_interval(&mut self, input: SweepInput, position: QuantizedPoint) -> [u32; 2] {
        let mut left_interval_index =
            if self.search_hint.1 == position.y { self.search_hint.0 } else { LEFT_SENTINEL };
        while let next = self.intervals[left_interval_index as usize].neighbors[RIGHT]
            && next != RIGHT_SENTINEL
            && input.is_left_of(self.intervals[next as usize].left_edge, position)
        {
            left_interval_index = next;
        }
        let mut right_half = self.intervals[left_interval_index as usize];
        if right_half.area != NO_AREA {
            [self.intervals[left_interval_index as usize].chain, right_half.chain] =
                self.split_chain(right_half.chain);
        }
        let right_interval_index = push_with_index(&mut self.intervals, right_half);
        self.intervals[right_half.neighbors[RIGHT] as usize].neighbors[LEFT] = right_interval_index;
        [left_interval_index, right_interval_index]
    }

    /// Closes the intervals between `incoming_edges` at `position`, and returns the indices of the intervals
    /// on either side.
    #[inline(always)]
    fn close_intervals(&mut self, position: QuantizedPoint, incoming_edges: &[u32]) -> [u32; 2] {
        let last_index = incoming_edges.len() - 1;
        let left_interval_index =
            self.intervals[self.right_interval_by_edge[incoming_edges[0] as usize] as usize].neighbors[LEFT];
        for &edge in &incoming_edges[..last_index] {
            self.extend_chain(self.right_interval_by_edge[edge as usize], LEFT, position, None);
        }
        let right_interval_index = self.right_interval_by_edge[incoming_edges[last_index] as usize];
        [left_interval_index, right_interval_index]
    }

    #[inline(always)]
    fn open_interval(&mut self, area: u32, position: QuantizedPoint) -> u32 {
        let mut chain = ReflexChain::default();
        if area != NO_AREA {
            let vertex = push_with_index(&mut self.areas[area as usize].points, position);
            let link =
                push_with_index(&mut self.links, ChainLink { position, vertex, neighbors: [NO_INDEX; 2] });
            chain = ReflexChain { end_links: [link; 2], latest_link: link };
        }
        push_with_index(
            &mut self.intervals,
            SweepInterval { left_edge: NO_INDEX, neighbors: [NO_INDEX; 2], area, chain },
        )
    }

    #[inline(always)]
    fn link_intervals(&mut self, left_interval_index: u32, edge: u32, right_interval_index: u32) {
        self.intervals[left_interval_index as usize].neighbors[RIGHT] = right_interval_index;
        self.intervals[right_interval_index as usize].neighbors[LEFT] = left_interval_index;
        self.intervals[right_interval_index as usize].left_edge = edge;
        self.right_interval_by_edge[edge as usize] = right_interval_index;
    }

    /// Merges the interval `right` into `left`. Their chains must meet at the same vertex.
    #[inline(always)]
    fn merge_intervals(&mut self, left: u32, right: u32) {
        let right = self.intervals[right as usize];
        self.intervals[right.neighbors[RIGHT] as usize].neighbors[LEFT] = left;
        let left = &mut self.intervals[left as usize];
        left.neighbors[RIGHT] = right.neighbors[RIGHT];
        if left.area != NO_AREA {
            let shared_link = left.chain.end_links[RIGHT];
            let next_link = self.links[right.chain.end_links[LEFT] as usize].neighbors[RIGHT];
            self.links[shared_link as usize].neighbors[RIGHT] = next_link;
            self.links[next_link as usize].neighbors[LEFT] = shared_link;
            left.chain = ReflexChain {
                end_links: [left.chain.end_links[LEFT], right.chain.end_links[RIGHT]],
                latest_link: shared_link,
            };
        }
    }

    /// Appends `position` to the `side` end of the chain of `interval`, and clips the resulting ears. Returns
    /// the vertex index, which is `vertex` if given, or `None` if the interval has no area.
    #[inline(always)]
    fn extend_chain(
        &mut self,
        interval: u32,
        side: usize,
        position: QuantizedPoint,
        vertex: Option<u32>,
    ) -> Option<u32> {
        let SweepInterval { area, chain, .. } = &mut self.intervals[interval as usize];
        if *area == NO_AREA {
            return None;
        }
        let Triangulation { points, triangles } = &mut self.areas[*area as usize];
        let vertex = vertex.unwrap_or_else(|| push_with_index(points, position));
        let (mut tip, opposite_side) = (chain.end_links[side], 1 - side);
        while tip != chain.end_links[opposite_side] {
            let ear = &self.links[tip as usize];
            let neighbor = &self.links[ear.neighbors[opposite_side] as usize];
            let (first, second) = if side == LEFT { (neighbor, ear) } else { (ear, neighbor) };
            if compute_orientation(position, first.position, second.position) >= 0 {
                break;
            }
            triangles.push([vertex, first.vertex, second.vertex]);
            tip = ear.neighbors[opposite_side];
        }
        let link = push_with_index(&mut self.links, ChainLink { position, vertex, neighbors: [tip; 2] });
        self.links[tip as usize].neighbors[side] = link;
        (chain.end_links[side], chain.latest_link) = (link, link);
        Some(vertex)
    }

    /// Splits `chain` at its latest link, which both halves include.
    #[inline(always)]
    fn split_chain(&mut self, chain: ReflexChain) -> [ReflexChain; 2] {
        let latest_link = self.links[chain.latest_link as usize];
        let copied_link = push_with_index(&mut self.links, latest_link);
        let mut right = ReflexChain { end_links: [copied_link; 2], latest_link: copied_link };
        if chain.latest_link != chain.end_links[RIGHT] {
            self.links[latest_link.neighbors[RIGHT] as usize].neighbors[LEFT] = copied_link;
            right.end_links[RIGHT] = chain.end_links[RIGHT];
        }
        [ReflexChain { end_links: [chain.end_links[LEFT], chain.latest_link], ..chain }, right]
    }
}

impl SweepInput<'_> {
    #[inline]
    fn is_area_boundary(&self, edge: u32) -> bool {
        let [left, right] = self.graph.edges[edge as usize].columns;
        self.area_by_column[left as usize] != self.area_by_column[right as usize]
    }

    /// Returns the ID of the area on the +X side of `edge`. Edges point toward +Y, so that is the area of
    /// `columns[0]`.
    #[inline]
    fn get_right_area(&self, edge: u32) -> u32 {
        self.area_by_column[self.graph.edges[edge as usize].columns[0] as usize]
    }

    /// Returns whether the line through `edge` is strictly left of `point` along the sweep line.
    #[inline]
    fn is_left_of(&self, edge: u32, point: QuantizedPoint) -> bool {
        let [from, to] = self.graph.edges[edge as usize].nodes;
        compute_orientation(
            self.graph.nodes[from as usize].position,
            self.graph.nodes[to as usize].position,
            point,
        ) < 0
    }
}

/// Appends `item` to `list` and returns its index.
#[inline(always)]
fn push_with_index<T>(list: &mut Vec<T>, item: T) -> u32 {
    let index = list.len() as u32;
    list.push(item);
    index
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use anahori_core::Rng;

    use super::*;

    /// An edge's endpoints, and the column IDs on its left and right.
    type TestEdge = ([QuantizedPoint; 2], [u32; 2]);

    /// Returns the edges of the polygon `points`, with column 1 on the left and column 0 on the right.
    fn list_polygon_edges(points: &[[i32; 2]]) -> Vec<TestEdge> {
        let successors = points.iter().cycle().skip(1);
        points.iter().zip(successors).map(|(&from, &to)| ([from.into(), to.into()], [1, 0])).collect()
    }

    /// Returns the edges between different IDs in `rows`, with column 0 outside the grid.
    fn list_grid_edges(rows: &[Vec<u32>]) -> Vec<TestEdge> {
        let get_id =
            |x: i32, y: i32| rows.get(y as usize).and_then(|row| row.get(x as usize)).map_or(0, |&id| id);
        let mut edges = Vec::new();
        for y in 0..=rows.len() as i32 {
            for x in 0..=rows[0].len() as i32 {
                let corner = QuantizedPoint::new(x, y);
                edges.push(([corner, corner + QuantizedPoint::X], [get_id(x, y - 1), get_id(x, y)]));
                edges.push(([corner, corner + QuantizedPoint::Y], [get_id(x, y), get_id(x - 1, y)]));
            }
        }
        edges.retain(|(_, [left, right])| left != right);
        edges
    }

    /// Returns twice the area of `triangle` by the shoelace formula, positive if it is counterclockwise.
    fn compute_double_area([a, b, c]: [QuantizedPoint; 3]) -> i32 {
        [[a, b], [b, c], [c, a]].iter().map(|[from, to]| to.x * from.y - from.x * to.y).sum()
    }

    fn list_triangles(triangulation: &Triangulation) -> Vec<[QuantizedPoint; 3]> {
        let get_point = |vertex: u32| triangulation.points[vertex as usize];
        triangulation.triangles.iter().map(|triangle| triangle.map(get_point)).collect()
    }

    /// Triangulates `edges` and asserts that every area is covered exactly. Returns each area's triangles.
    ///
    /// Asserts that all triangles are counterclockwise and that their unpaired edges equal the area's
    /// boundary. Together, these exclude gaps, overlaps and T-junctions.
    fn triangulate_and_validate(
        triangulator: &mut SweepTriangulator,
        edges: &[TestEdge],
        area_by_column: &[u32],
        label: &str,
    ) -> Vec<Vec<[QuantizedPoint; 3]>> {
        triangulator
            .triangulate(&PlanarGraph::from_edges(edges), area_by_column, &Progress::default())
            .unwrap();
        let area_count = *area_by_column.iter().max().unwrap() as usize + 1;
        let triangles_by_area: Vec<_> = triangulator.areas[..area_count].iter().map(list_triangles).collect();
        assert!(triangles_by_area[NO_AREA as usize].is_empty(), "{label}: NO_AREA has triangles");

        for (area, triangles) in (0..).zip(&triangles_by_area).skip(1) {
            let mut half_edges = HashSet::new();
            for &triangle @ [a, b, c] in triangles {
                assert!(
                    compute_double_area(triangle) > 0,
                    "{label}: {triangle:?} is clockwise or degenerate"
                );
                for edge in [[a, b], [b, c], [c, a]] {
                    assert!(half_edges.insert(edge), "{label}: two triangles overlap along {edge:?}");
                }
            }
            let is_unpaired = |&[from, to]: &[QuantizedPoint; 2]| !half_edges.contains(&[to, from]);
            let boundary: HashSet<_> = half_edges.iter().copied().filter(is_unpaired).collect();
            let orient_edge = |&([from, to], columns): &TestEdge| match columns
                .map(|column| area_by_column[column as usize] == area)
            {
                [true, false] => Some([from, to]),
                [false, true] => Some([to, from]),
                _ => None,
            };
            let expected: HashSet<_> = edges.iter().filter_map(orient_edge).collect();
            let mismatches: Vec<_> = boundary.symmetric_difference(&expected).collect();
            assert!(mismatches.is_empty(), "{label}: area {area} has wrong boundary edges {mismatches:?}");
        }
        triangles_by_area
    }

    /// Returns the triangle count and twice the area of each area ID from 1 upward.
    fn measure_areas(edges: &[TestEdge], area_by_column: &[u32]) -> Vec<(usize, i32)> {
        triangulate_and_validate(&mut SweepTriangulator::default(), edges, area_by_column, "fixture")[1..]
            .iter()
            .map(|triangles| (triangles.len(), triangles.iter().copied().map(compute_double_area).sum()))
            .collect()
    }

    #[test]
    fn rectangle_has_two_triangles() {
        let edges = list_polygon_edges(&[[0, 0], [0, 2], [3, 2], [3, 0]]);
        assert_eq!(measure_areas(&edges, &[NO_AREA, 1]), [(2, 12)]);
    }

    #[test]
    fn split_and_merge_vertices_are_triangulated() {
        // A 4 by 6 rectangle with a notch of area 4 in its top side and another in its bottom side.
        let edges = list_polygon_edges(&[[0, 0], [0, 6], [2, 4], [4, 6], [4, 0], [2, 2]]);
        assert_eq!(measure_areas(&edges, &[NO_AREA, 1]), [(4, 32)]);
    }

    #[test]
    fn hole_is_left_empty() {
        let mut edges = list_polygon_edges(&[[0, 0], [0, 3], [3, 3], [3, 0]]);
        edges.extend(list_polygon_edges(&[[1, 1], [2, 1], [2, 2], [1, 2]]));
        assert_eq!(measure_areas(&edges, &[NO_AREA, 1]), [(8, 16)]);
    }

    #[test]
    fn areas_that_touch_diagonally_are_separate() {
        let edges = list_grid_edges(&[vec![1, 2], vec![2, 1]]);
        assert_eq!(measure_areas(&edges, &[NO_AREA, 1, 2]), [(4, 4), (4, 4)]);
    }

    #[test]
    fn columns_of_one_area_keep_their_collinear_boundary_vertices() {
        let edges = list_grid_edges(&[vec![1, 2]]);
        assert_eq!(measure_areas(&edges, &[NO_AREA, 1, 1]), [(4, 4)]);
    }

    #[test]
    fn random_grids_are_covered_exactly() {
        const AREA_BY_COLUMN: [u32; 5] = [NO_AREA, 1, 1, 2, NO_AREA];
        // One triangulator serves all seeds, to detect state that leaks between runs.
        let mut triangulator = SweepTriangulator::default();
        for seed in 0..500 {
            let mut rng = Rng::new(seed, "sweep test");
            let mut sample_below = |limit: u32| (rng.next_u64() % u64::from(limit)) as u32;
            let [width, height, id_count] = [1 + sample_below(9), 1 + sample_below(9), 2 + sample_below(4)];
            let rows: Vec<Vec<_>> =
                (0..height).map(|_| (0..width).map(|_| sample_below(id_count)).collect()).collect();

            // Two shears produce slanted edges, and preserve area and orientation.
            let [shear_x, shear_y] = [(); 2].map(|()| sample_below(3) as i32 - 1);
            let apply_shears = |point: QuantizedPoint| {
                let x = point.x + shear_x * point.y;
                QuantizedPoint::new(x, point.y + shear_y * x)
            };
            let mut edges = list_grid_edges(&rows);
            edges.iter_mut().for_each(|(endpoints, _)| *endpoints = endpoints.map(apply_shears));

            let label = format!("seed {seed}, shears {shear_x} and {shear_y}, rows {rows:?}");
            let triangles = triangulate_and_validate(&mut triangulator, &edges, &AREA_BY_COLUMN, &label);
            for area in [1, 2] {
                let cell_count =
                    rows.iter().flatten().filter(|&&id| AREA_BY_COLUMN[id as usize] == area).count();
                let double_area: i32 =
                    triangles[area as usize].iter().copied().map(compute_double_area).sum();
                assert_eq!(double_area, 2 * cell_count as i32, "{label}: area {area}");
            }
        }
    }
}
