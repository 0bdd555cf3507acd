//! Finds one corridor by A* search over corridor cross-sections (strips), keeping a wall between the corridor
//! and every room.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::connectors::{Connector, RoomGrid, create_strip, extend_strip};
use crate::geometry::{Direction, Rect};

/// Existing floor costs less than rock, so that corridors share segments.
const FLOOR_COST: u32 = 2;
const ROCK_COST: u32 = 3;
/// The cost per cell of length next to another corridor, where the two would merge into one wider corridor.
const ADJACENT_CORRIDOR_COST: u32 = 9;
const TURN_COST: u32 = 8;
/// The penalty for a wall opening that partly overlaps or is adjacent to another, which would form one
/// irregular opening.
const CONNECTOR_OVERLAP_COST: u32 = 60;
/// Beyond this distance from the target, in cells, the heuristic is inflated (weighted A*), so that the
/// search time grows with the distance and not with the area.
const ADMISSIBLE_RADIUS: u32 = 16;

/// A search node: the top left cell of a corridor cross-section, and its heading as a [`Direction`] index.
type SearchNode = ([i32; 2], u8);

#[derive(Clone, Copy)]
enum Predecessor {
    Connector(Connector),
    Node(SearchNode),
}

/// An A* search for the cheapest corridor from a connector of one room to a connector of another.
pub(super) struct CorridorSearch<'a> {
    room_grid: RoomGrid<'a>,
    width: i32,
    /// The search area around the two rooms. It is bounded so that a blocked search fails early.
    search_bounds: Rect,
    target_bounds: Rect,
    goal_nodes: FxHashMap<SearchNode, Connector>,
    /// The lowest known cost of each node, and its predecessor.
    best_paths: FxHashMap<SearchNode, (u32, Predecessor)>,
    /// The open set, ordered by estimated total cost.
    queue: BinaryHeap<Reverse<(u32, SearchNode)>>,
}

impl<'a> CorridorSearch<'a> {
    pub fn new(
        room_grid: RoomGrid<'a>,
        width: i32,
        sources: &[Connector],
        targets: &[Connector],
    ) -> Option<Self> {
        let compute_bounds = |connectors: &[Connector]| {
            connectors.iter().map(|connector| connector.outer_strip).reduce(Rect::union)
        };
        let target_bounds = compute_bounds(targets)?;
        let search_bounds = target_bounds.union(compute_bounds(sources)?).expand([2 * width + 3; 2]);
        let goal_nodes = targets
            .iter()
            .map(|&connector| {
                ((connector.outer_strip.min, connector.outward_direction.opposite() as u8), connector)
            })
            .collect();
        let mut search = Self {
            room_grid,
            width,
            search_bounds,
            target_bounds,
            goal_nodes,
            best_paths: FxHashMap::default(),
            queue: BinaryHeap::new(),
        };
        for &connector in sources {
            search.relax_node(
                connector.outer_strip,
                connector.outward_direction,
                search.compute_connector_cost(connector),
                Predecessor::Connector(connector),
            );
        }
        Some(search)
    }

    /// Returns the cross-sections of the lowest-cost corridor, from inside the target room to inside the
    /// source room, or `None` if there is no path.
    pub fn find_path(mut self) -> Option<Vec<Rect>> {
        let mut best_goal: Option<(u32, SearchNode)> = None;
        while let Some(Reverse((estimated_cost, node))) = self.queue.pop()
            && best_goal.is_none_or(|(total_cost, _)| estimated_cost < total_cost)
        {
            let cost = self.best_paths[&node].0;
            if let Some(&connector) = self.goal_nodes.get(&node) {
                let candidate = (cost + self.compute_connector_cost(connector), node);
                if best_goal.is_none_or(|best_known| candidate < best_known) {
                    best_goal = Some(candidate);
                }
            }
            self.expand_node(node, cost);
        }

        let (_, mut node) = best_goal?;
        let mut strips = vec![self.goal_nodes[&node].inner_strip];
        loop {
            strips.push(self.decode_node(node).0);
            match self.best_paths[&node].1 {
                Predecessor::Node(previous) => node = previous,
                Predecessor::Connector(connector) => {
                    strips.push(connector.inner_strip);
                    return Some(strips);
                }
            }
        }
    }

    fn decode_node(&self, (corner, heading): SearchNode) -> (Rect, Direction) {
        let heading = Direction::ALL[usize::from(heading)];
        (create_strip(corner, self.width, heading), heading)
    }

    fn expand_node(&mut self, node: SearchNode, cost: u32) {
        let (strip, heading) = self.decode_node(node);
        let next_strip = strip.translate(heading, 1);
        let is_passable = self.search_bounds.contains(next_strip)
            && self.room_grid.can_carve(next_strip)
            && !self.room_grid.overlaps_room(extend_strip(next_strip, heading));
        if is_passable || self.goal_nodes.contains_key(&(next_strip.min, heading as u8)) {
            self.relax_node(
                next_strip,
                heading,
                cost + self.compute_strip_cost(next_strip, heading),
                Predecessor::Node(node),
            );
        }
        // A turn occupies a square of `width` by `width` cells whose leading edge is `strip`.
        let square = strip.union(strip.translate(heading, 1 - self.width));
        if self.room_grid.can_carve(square) && !self.room_grid.overlaps_room(square.expand([1, 1])) {
            for new_heading in heading.to_perpendiculars() {
                self.relax_node(
                    square.get_inner_edge(new_heading),
                    new_heading,
                    cost + TURN_COST,
                    Predecessor::Node(node),
                );
            }
        }
    }

    fn relax_node(&mut self, strip: Rect, heading: Direction, cost: u32, predecessor: Predecessor) {
        let node = (strip.min, heading as u8);
        if self.best_paths.get(&node).is_none_or(|&(best_known, _)| cost < best_known) {
            self.best_paths.insert(node, (cost, predecessor));
            let remaining_distance = strip.distance_to(self.target_bounds) as u32;
            let inflation = FLOOR_COST * remaining_distance.saturating_sub(ADMISSIBLE_RADIUS);
            self.queue.push(Reverse((cost + FLOOR_COST * remaining_distance + inflation, node)));
        }
    }

    /// Returns the number of floor cells in `strip`, and the number among the two cells beyond its ends.
    fn count_floor_cells(&self, strip: Rect, heading: Direction) -> [i32; 2] {
        let grid = self.room_grid.grid;
        let count_floor =
            |rect: Rect| rect.iter_cells(grid).filter(|&cell| grid.is_floor(cell)).count() as i32;
        [count_floor(strip), count_floor(extend_strip(strip, heading)) - count_floor(strip)]
    }

    fn compute_strip_cost(&self, strip: Rect, heading: Direction) -> u32 {
        match self.count_floor_cells(strip, heading) {
            [0, 0] => ROCK_COST,
            [strip_floor_count, _] if strip_floor_count == self.width => FLOOR_COST,
            _ => ADJACENT_CORRIDOR_COST,
        }
    }

    fn compute_connector_cost(&self, connector: Connector) -> u32 {
        let [strip_floor_count, flank_floor_count] =
            self.count_floor_cells(connector.outer_strip, connector.outward_direction);
        let overlaps_opening = flank_floor_count > 0 || (1..self.width).contains(&strip_floor_count);
        connector.cost + if overlaps_opening { CONNECTOR_OVERLAP_COST } else { 0 }
    }
}
