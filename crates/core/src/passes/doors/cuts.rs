//! Finds edge cuts of the zone graph: sets of door candidates that disconnect the level when locked.

use std::collections::VecDeque;

use super::candidates::DoorCandidate;
use super::zone_graph::ZoneGraph;
use crate::grid::CellIndex;
use crate::util::Rng;

/// The cost added to an edge cut each time its door count doubles.
const DOOR_COUNT_COST: f64 = 1.0;
/// The cost added to an edge cut if any of its doors is not adjacent to a room.
const PASSAGE_COST: f64 = 1.5;
/// The cost per unit of deviation from evenly spaced locks. One unit is the ideal floor area between two
/// consecutive locks.
const SPACING_COST: f64 = 4.0;
/// The maximum random cost that is added to a cut.
const JITTER_COST: f64 = 0.5;

/// An edge cut of the zone graph: the indices of the door candidates that one lock closes.
pub(super) struct EdgeCut {
    pub candidates: Vec<usize>,
    /// Whether the cut separates Goal from Start.
    pub blocks_goal: bool,
}

/// Returns the edge cut that separates the zones containing `cells` from the zones still reachable from
/// Start. Returns `None` if a zone of `cells` contains Start, or if the cut has no edges.
pub(super) fn find_enclosing_cut(zones: &ZoneGraph, cells: &[CellIndex]) -> Option<EdgeCut> {
    let mut is_inside = vec![false; zones.zone_count()];
    cells.iter().filter_map(|&cell| zones.get_zone(cell)).for_each(|zone| is_inside[zone] = true);
    let is_reached = zones.find_reachable_zones(|_, neighbor| !is_inside[neighbor]);
    let candidates: Vec<_> = zones.iter_boundary_edges(|zone| is_reached[zone]).collect();
    (!is_inside[zones.start_zone] && !candidates.is_empty())
        .then_some(EdgeCut { candidates, blocks_goal: !is_reached[zones.goal_zone] })
}

/// A sequence of nested cuts, found by growing a set of zones from Goal until only Start's zone is outside
/// it.
///
/// At each stage the set's boundary separates Start from Goal, even in a graph with cycles, and every bridge
/// between them is the boundary at some stage. Each stage contains the previous one, so any subsequence is a
/// valid chain of locks.
pub(super) struct NestedCuts {
    /// The index of the stage that adds each zone to the Goal side of the cut, or `usize::MAX` if none does.
    zone_stages: Vec<usize>,
    /// The counters of each stage. Stage 0 covers the zones that are disconnected or behind a locked room,
    /// and may be empty.
    stages: Vec<CutStage>,
}

#[derive(Clone, Copy, Default)]
struct CutStage {
    /// The number of door candidates in this stage's edge cut.
    door_count: i32,
    /// The number of door candidates in the edge cut that are not adjacent to a room.
    passage_door_count: i32,
    /// The number of door candidates in the edge cut that belong to a locked room which does not block Goal.
    reserved_door_count: i32,
    /// The number of floor cells on the Start side of the edge cut.
    outside_cell_count: usize,
}

impl NestedCuts {
    /// Computes the nested edge cuts of `zones`. `room_cuts` are the edge cuts of locked rooms, whose doors
    /// other locks must not reuse.
    pub fn new(zones: &ZoneGraph, candidates: &[DoorCandidate], room_cuts: &[EdgeCut]) -> Self {
        let (mut blocks_goal, mut is_reserved) =
            (vec![false; candidates.len()], vec![false; candidates.len()]);
        for cut in room_cuts {
            let flags = if cut.blocks_goal { &mut blocks_goal } else { &mut is_reserved };
            cut.candidates.iter().for_each(|&candidate| flags[candidate] = true);
        }
        let zone_order = order_zones_from_start(zones, candidates, &blocks_goal);
        // Zones missing from `zone_order` are behind a locked room, or disconnected from Start.
        let mut is_inside = vec![true; zones.zone_count()];
        zone_order.iter().for_each(|&zone| is_inside[zone] = false);
        let mut zone_stages: Vec<_> =
            is_inside.iter().map(|&is_inside| if is_inside { 0 } else { usize::MAX }).collect();

        let count_candidate = |stage: &mut CutStage, candidate: usize, delta: i32| {
            stage.door_count += delta;
            stage.passage_door_count += delta * i32::from(!candidates[candidate].is_adjacent_to_room());
            stage.reserved_door_count += delta * i32::from(is_reserved[candidate]);
        };
        let mut stage = CutStage {
            outside_cell_count: zone_order.iter().map(|&zone| zones.get_cells(zone).len()).sum(),
            ..CutStage::default()
        };
        for candidate in zones.iter_boundary_edges(|zone| is_inside[zone]) {
            count_candidate(&mut stage, candidate, 1);
        }

        let (mut stages, mut is_eligible) = (vec![stage], vec![false; zones.zone_count()]);
        for &zone in zone_order[1..].iter().rev() {
            is_eligible[zone] = true;
            if zone != zones.goal_zone && !zones.iter_edges(zone).any(|(_, neighbor)| is_inside[neighbor]) {
                continue;
            }
            for added_zone in zones.flood_fill(zone, &mut is_inside, |_, neighbor| is_eligible[neighbor]) {
                zone_stages[added_zone] = stages.len();
                stage.outside_cell_count -= zones.get_cells(added_zone).len();
                for (candidate, neighbor) in
                    zones.iter_edges(added_zone).filter(|&(_, neighbor)| neighbor != added_zone)
                {
                    count_candidate(
                        &mut stage,
                        candidate,
                        if zone_stages[neighbor] == usize::MAX { 1 } else { -1 },
                    );
                }
            }
            stages.push(stage);
        }
        Self { zone_stages, stages }
    }

    /// Returns whether any cut separates Start from Goal without using the doors of a locked room.
    pub fn has_cuts(&self) -> bool {
        self.stages[1..].iter().any(|stage| stage.reserved_door_count == 0)
    }

    /// Returns up to `lock_count` nested edge cuts, ordered from Start to Goal. There is a zone that satisfies
    /// `can_hold_key` before the first cut and between consecutive cuts.
    pub fn choose_cut_chain(
        &self,
        zones: &ZoneGraph,
        lock_count: usize,
        can_hold_key: impl Fn(usize) -> bool,
        rng: &mut Rng,
    ) -> Vec<EdgeCut> {
        // For each stage, the number of zones on the Start side of its cut that satisfy `can_hold_key`.
        let mut key_zone_counts = vec![0; self.stages.len()];
        for zone in (0..zones.zone_count()).filter(|&zone| self.zone_stages[zone] > 0 && can_hold_key(zone)) {
            key_zone_counts[self.zone_stages[zone].min(self.stages.len()) - 1] += 1;
        }
        (1..key_zone_counts.len())
            .rev()
            .for_each(|stage| key_zone_counts[stage - 1] += key_zone_counts[stage]);

        // A locked room that blocks Goal ends the chain, so its key needs a zone too.
        let key_zone_limit = if self.stages[0].door_count > 0 { key_zone_counts[0] } else { usize::MAX };
        let is_usable = |&stage: &usize| {
            self.stages[stage].reserved_door_count == 0
                && (1..key_zone_limit).contains(&key_zone_counts[stage])
        };
        let usable_stages: Vec<_> = (1..self.stages.len()).rev().filter(is_usable).collect();
        // Two cuts with equal key zone counts have no key zone between them, so each lock uses a different
        // group.
        let groups: Vec<_> =
            usable_stages.chunk_by(|&a, &b| key_zone_counts[a] == key_zone_counts[b]).collect();
        let lock_count = lock_count.min(groups.len());

        let (mut chain, mut next_group) = (Vec::new(), 0);
        for lock_index in 0..lock_count {
            let eligible_groups = next_group..=groups.len() - (lock_count - lock_index);
            let options =
                eligible_groups.flat_map(|group| groups[group].iter().map(move |&stage| (group, stage)));
            let scored_options = options.map(|(group, stage)| {
                (
                    self.compute_cost(stage, lock_index, lock_count) + JITTER_COST * rng.next_f64(),
                    group,
                    stage,
                )
            });
            let Some((_, group, stage)) = scored_options.min_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            chain.push(self.get_boundary_cut(zones, stage));
            next_group = group + 1;
        }
        chain
    }

    /// Returns the cost of using `stage` for lock `lock_index` of `lock_count`. It is lowest when every lock opens
    /// the same floor area.
    fn compute_cost(&self, stage: usize, lock_index: usize, lock_count: usize) -> f64 {
        let CutStage { door_count, passage_door_count, outside_cell_count, .. } = self.stages[stage];
        let interval_position =
            (lock_count + 1) as f64 * outside_cell_count as f64 / self.stages[0].outside_cell_count as f64;
        DOOR_COUNT_COST * f64::from((2 * door_count - 1).ilog2())
            + PASSAGE_COST * f64::from(passage_door_count.min(1))
            + SPACING_COST * (interval_position - (lock_index + 1) as f64).abs()
    }

    fn get_boundary_cut(&self, zones: &ZoneGraph, stage: usize) -> EdgeCut {
        EdgeCut {
            candidates: zones.iter_boundary_edges(|zone| self.zone_stages[zone] <= stage).collect(),
            blocks_goal: true,
        }
    }
}

/// Returns the zones that Start reaches without crossing a candidate marked in `is_closed`. Each is adjacent
/// to an earlier one.
///
/// The traversal is a BFS that visits passages before rooms, so that edge cuts tend to be at room entrances.
fn order_zones_from_start(zones: &ZoneGraph, candidates: &[DoorCandidate], is_closed: &[bool]) -> Vec<usize> {
    let (mut zone_order, mut visited) = (Vec::new(), vec![false; zones.zone_count()]);
    let (mut passage_queue, mut room_queue) = (VecDeque::from([zones.start_zone]), VecDeque::new());
    visited[zones.start_zone] = true;
    while let Some(zone) = passage_queue.pop_front().or_else(|| room_queue.pop_front()) {
        zone_order.push(zone);
        for (candidate, neighbor) in zones.iter_edges(zone) {
            if !is_closed[candidate] && !std::mem::replace(&mut visited[neighbor], true) {
                let side = usize::from(zones.edges[candidate][1] == neighbor);
                let queue = if candidates[candidate].rooms[side].is_some() {
                    &mut room_queue
                } else {
                    &mut passage_queue
                };
                queue.push_back(neighbor);
            }
        }
    }
    zone_order
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::{Layout, Rooms, Step};
    use crate::level::RegionId;
    use crate::util::Progress;

    /// The path 0 - 1 - 2 - 3.
    const PATH: [[usize; 2]; 3] = [[0, 1], [1, 2], [2, 3]];
    /// Two paths from 0 to 3: through 1 and through 2.
    const DIAMOND: [[usize; 2]; 4] = [[0, 1], [0, 2], [1, 3], [2, 3]];

    /// Returns the nested cuts of a graph whose zones are all passages.
    fn build_nested_cuts(zones: &ZoneGraph, room_cuts: &[EdgeCut]) -> NestedCuts {
        NestedCuts::new(zones, &vec![DoorCandidate::from_rooms([None; 2]); zones.edges.len()], room_cuts)
    }

    /// Returns the edge indices of each cut in a chain of up to `count` cuts.
    fn list_chain_edges(
        zones: &ZoneGraph,
        room_cuts: &[EdgeCut],
        count: usize,
        key_zones: &[usize],
    ) -> Vec<Vec<usize>> {
        let can_hold_key = |zone| key_zones.contains(&zone);
        let chain = build_nested_cuts(zones, room_cuts).choose_cut_chain(
            zones,
            count,
            can_hold_key,
            &mut Rng::new(0, "chain"),
        );
        chain.into_iter().map(|cut| cut.candidates).collect()
    }

    #[test]
    fn enclosing_cut_of_side_room_does_not_block_goal() {
        // Zone 1 is a side room, and zone 2 is reachable only through it.
        let zones = ZoneGraph::from_edges(4, &[[0, 1], [1, 2], [0, 3]]);
        let cut = find_enclosing_cut(&zones, zones.get_cells(1)).unwrap();
        assert_eq!((cut.candidates, cut.blocks_goal), (vec![0], false));
    }

    #[test]
    fn enclosing_cut_on_only_path_blocks_goal() {
        let zones = ZoneGraph::from_edges(4, &PATH);
        let cut = find_enclosing_cut(&zones, zones.get_cells(2)).unwrap();
        assert_eq!((cut.candidates, cut.blocks_goal), (vec![1], true));
    }

    #[test]
    fn enclosing_cut_on_cycle_has_both_entrances() {
        let zones = ZoneGraph::from_edges(4, &DIAMOND);
        let cut = find_enclosing_cut(&zones, zones.get_cells(1)).unwrap();
        assert_eq!((cut.candidates, cut.blocks_goal), (vec![0, 2], false));
    }

    #[test]
    fn start_zone_and_disconnected_zone_have_no_enclosing_cut() {
        let zones = ZoneGraph::from_edges(3, &[[0, 2]]);
        assert!(find_enclosing_cut(&zones, zones.get_cells(0)).is_none());
        assert!(find_enclosing_cut(&zones, zones.get_cells(1)).is_none());
    }

    #[test]
    fn chain_on_path_has_at_most_one_cut_per_edge() {
        let zones = ZoneGraph::from_edges(4, &PATH);
        assert_eq!(list_chain_edges(&zones, &[], 5, &[0, 1, 2, 3]), [[0], [1], [2]]);
    }

    #[test]
    fn single_lock_halves_floor_area() {
        let zones = ZoneGraph::from_edges(4, &PATH);
        assert_eq!(list_chain_edges(&zones, &[], 1, &[0, 1, 2, 3]), [[1]]);
    }

    #[test]
    fn chain_starts_after_first_key_zone() {
        let zones = ZoneGraph::from_edges(4, &PATH);
        assert_eq!(list_chain_edges(&zones, &[], 3, &[2]), [[2]]);
        assert!(list_chain_edges(&zones, &[], 3, &[3]).is_empty());
    }

    #[test]
    fn chain_on_cycle_closes_both_paths() {
        let zones = ZoneGraph::from_edges(4, &DIAMOND);
        assert_eq!(list_chain_edges(&zones, &[], 3, &[0, 1, 2]), [[0, 1], [1, 2], [2, 3]]);
    }

    #[test]
    fn chain_leaves_key_zone_for_locked_goal_room() {
        let zones = ZoneGraph::from_edges(4, &PATH);
        let room_cuts = [find_enclosing_cut(&zones, zones.get_cells(3)).unwrap()];
        assert_eq!(list_chain_edges(&zones, &room_cuts, 3, &[0, 1, 2]), [[0], [1]]);
        assert_eq!(list_chain_edges(&zones, &room_cuts, 3, &[0, 1]).len(), 1);
    }

    #[test]
    fn no_cut_exists_if_each_needs_door_of_locked_side_room() {
        let zones = ZoneGraph::from_edges(4, &DIAMOND);
        assert!(build_nested_cuts(&zones, &[]).has_cuts());
        assert!(
            !build_nested_cuts(&zones, &[find_enclosing_cut(&zones, zones.get_cells(1)).unwrap()]).has_cuts()
        );
    }

    #[test]
    fn no_cut_exists_if_start_and_goal_share_zone() {
        assert!(!build_nested_cuts(&ZoneGraph::from_edges(1, &[[0, 0]]), &[]).has_cuts());
    }

    /// Returns, for each zone, whether Start reaches it without `removed_edges`. This oracle relaxes the edge
    /// list to a fixed point, and shares no code with the graph's BFS.
    fn compute_reachability(zones: &ZoneGraph, removed_edges: &[usize]) -> Vec<bool> {
        let mut is_reached: Vec<_> = (0..zones.zone_count()).map(|zone| zone == zones.start_zone).collect();
        for _ in 0..zones.zone_count() {
            for (edge, &[a, b]) in zones.edges.iter().enumerate() {
                if !removed_edges.contains(&edge) && (is_reached[a] || is_reached[b]) {
                    (is_reached[a], is_reached[b]) = (true, true);
                }
            }
        }
        is_reached
    }

    /// Returns the id of a generated room, since a `RegionId` cannot be constructed directly.
    fn create_room_id() -> RegionId {
        let layout = Layout { steps: vec![Step::new(Rooms::default())], ..Layout::default() };
        layout.generate(&Progress::default()).unwrap().storey(0).regions().iter_rooms().next().unwrap().0
    }

    /// Calls `check_graph` on 500 seeded, connected multigraphs that mix rooms and passages. Its last
    /// argument describes the graph, for assertion messages.
    fn for_each_random_graph(mut check_graph: impl FnMut(&ZoneGraph, &[DoorCandidate], &mut Rng, &str)) {
        let room_id = create_room_id();
        for seed in 0..500 {
            let mut rng = Rng::new(seed, "zone graph");
            let zone_count = rng.next_in_range(2, 12);
            let mut edges: Vec<_> = (1..zone_count).map(|zone| [rng.next_below(zone), zone]).collect();
            edges.extend(
                (0..rng.next_below(6)).map(|_| [rng.next_below(zone_count), rng.next_below(zone_count)]),
            );
            let rooms: Vec<_> = (0..zone_count).map(|_| rng.next_bool(0.5).then_some(room_id)).collect();
            let candidates: Vec<_> =
                edges.iter().map(|edge| DoorCandidate::from_rooms(edge.map(|zone| rooms[zone]))).collect();
            let description = format!("seed {seed}, edges {edges:?}");
            check_graph(&ZoneGraph::from_edges(zone_count, &edges), &candidates, &mut rng, &description);
        }
    }

    #[test]
    fn enclosing_cut_separates_its_zone_from_start() {
        for_each_random_graph(|zones, _, _, description| {
            for zone in 1..zones.zone_count() {
                let cut = find_enclosing_cut(zones, zones.get_cells(zone)).unwrap();
                let is_reached = compute_reachability(zones, &cut.candidates);
                assert!(
                    !is_reached[zone],
                    "{description}: cut {:?} leaves zone {zone} reachable",
                    cut.candidates
                );
                assert_eq!(cut.blocks_goal, !is_reached[zones.goal_zone], "{description}: zone {zone}");
            }
        });
    }

    #[test]
    fn stage_counters_match_boundary_cuts() {
        for_each_random_graph(|zones, candidates, _, description| {
            let nested_cuts = NestedCuts::new(zones, candidates, &[]);
            for (index, stage) in nested_cuts.stages.iter().enumerate() {
                let edges = nested_cuts.get_boundary_cut(zones, index).candidates;
                let passage_count =
                    edges.iter().filter(|&&edge| !candidates[edge].is_adjacent_to_room()).count();
                let reached_count =
                    compute_reachability(zones, &edges).iter().filter(|&&is_reached| is_reached).count();
                assert_eq!(
                    (stage.door_count as usize, stage.passage_door_count as usize, stage.outside_cell_count),
                    (edges.len(), passage_count, reached_count),
                    "{description}: stage {index}"
                );
            }
        });
    }

    #[test]
    fn every_bridge_between_start_and_goal_is_stage_boundary() {
        for_each_random_graph(|zones, candidates, _, description| {
            let nested_cuts = NestedCuts::new(zones, candidates, &[]);
            for edge in
                (0..candidates.len()).filter(|&edge| !compute_reachability(zones, &[edge])[zones.goal_zone])
            {
                let is_boundary = (1..nested_cuts.stages.len())
                    .any(|stage| nested_cuts.get_boundary_cut(zones, stage).candidates == [edge]);
                assert!(is_boundary, "{description}: no stage has bridge {edge} as its boundary");
            }
        });
    }

    #[test]
    fn chain_cuts_block_goal_and_nest_around_key_zones() {
        let mut long_chain_count = 0;
        for_each_random_graph(|zones, candidates, rng, description| {
            let can_hold_key: Vec<_> = (0..zones.zone_count()).map(|_| rng.next_bool(0.7)).collect();
            let count = rng.next_in_range(1, 4);
            let chain = NestedCuts::new(zones, candidates, &[]).choose_cut_chain(
                zones,
                count,
                |zone| can_hold_key[zone],
                rng,
            );
            assert!(chain.len() <= count, "{description}: {} cuts exceed count {count}", chain.len());
            long_chain_count += usize::from(chain.len() > 1);

            let mut was_reached = vec![false; zones.zone_count()];
            for (index, cut) in chain.iter().enumerate() {
                let is_reached = compute_reachability(zones, &cut.candidates);
                let is_nested = (0..zones.zone_count()).all(|zone| is_reached[zone] || !was_reached[zone]);
                let has_new_key_zone = (0..zones.zone_count())
                    .any(|zone| can_hold_key[zone] && is_reached[zone] && !was_reached[zone]);
                assert!(!is_reached[zones.goal_zone], "{description}: cut {index} leaves Goal reachable");
                assert!(is_nested, "{description}: cut {index} blocks a zone before the previous cut");
                assert!(has_new_key_zone, "{description}: no new key zone lies before cut {index}");
                was_reached = is_reached;
            }
        });
        assert!(long_chain_count > 100, "only {long_chain_count} chains have more than one cut");
    }
}
