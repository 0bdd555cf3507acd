//! Solves the height of each plateau, subject to the maximum rise of the flight slots between them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::flight_slot::FlightSlot;
use super::plateaus::{CellTarget, CellTargets, FloorKind, Plateau, Plateaus};
use super::stair_slope::StairSlope;
use crate::geometry::{Millimeters, to_meters};
use crate::grid::CellIndex;
use crate::level::RegionId;
use crate::passes::heights::input::{DESCENT_TOLERANCE, HeightPassInput};
use crate::passes::heights::lipschitz::{SlopeConstraint, clamp_to_anchors, solve_heights};
use crate::passes::heights::targets::TargetHeights;
use crate::util::{Cancelled, Progress};

/// The priority of a target height, highest first. A lower-priority target is clamped to preserve the higher
/// ones.
#[derive(Clone, Copy, PartialEq, Eq)]
enum TargetPriority {
    /// Painted heights and Start.
    Fixed,
    /// Goal, Goal's room, and rooms whose role sets their floor height.
    Explicit,
    Room,
    Ground,
    /// Center features, which are relative to the solved height of their room.
    Center,
}

/// Returns the height of each plateau.
pub(super) fn solve_plateau_heights(
    input: &HeightPassInput,
    slope: StairSlope,
    targets: &TargetHeights,
    cell_targets: &CellTargets,
    plateaus: &mut Plateaus,
    slots: &[FlightSlot],
) -> Result<Vec<Millimeters>, Cancelled> {
    // Each set in `equal_height_sets` has one representative plateau, which stores the set's target height
    // and graph edges.
    let representatives = find_representatives(plateaus);
    let mut graph = PlateauGraph { edges: vec![Vec::new(); representatives.len()], progress: input.progress };
    for slot in slots {
        let [first, second] =
            plateaus.find_landing_plateaus(input, slot).map(|plateau| representatives[plateau]);
        graph.edges[first].push((second, slope.compute_max_rise(slot.length())));
        graph.edges[second].push((first, slope.compute_max_rise(slot.length())));
    }
    let (mut ranked_targets, reference_height) =
        collect_ranked_targets(input, cell_targets, plateaus, &representatives);
    let solve_targets = |ranked_targets: &[_]| {
        solve_by_priority(&graph, targets, plateaus, &representatives, ranked_targets, reference_height)
    };
    let heights = solve_targets(&ranked_targets)?;

    // If Goal's room must have the same height as a larger room, that room's target may have overridden
    // `height.descent`.
    if let Some((representative, target)) =
        find_goal_room_target(input, cell_targets, plateaus, &representatives)
        && to_meters(heights[representative] - target) / input.layout.height.descent > DESCENT_TOLERANCE
        && ranked_targets[representative].is_some_and(|(priority, _)| priority != TargetPriority::Fixed)
    {
        ranked_targets[representative] = Some((TargetPriority::Explicit, target));
        let corrected_heights = solve_targets(&ranked_targets)?;
        if (corrected_heights[representative] - target).abs() < (heights[representative] - target).abs() {
            return Ok(corrected_heights);
        }
    }
    Ok(heights)
}

/// Returns the representative plateau and the target height of the floor around Goal's center feature.
/// Returns `None` if Goal is not in a center feature, if `height.descent` is 0, or if a role sets the
/// representative's floor height.
fn find_goal_room_target(
    input: &HeightPassInput,
    cell_targets: &CellTargets,
    plateaus: &Plateaus,
    representatives: &[usize],
) -> Option<(usize, Millimeters)> {
    let FloorKind::Center(room) = cell_targets.get_target(input.endpoints.goal).kind else { return None };
    let outer_floor_index =
        plateaus.items.iter().position(|plateau| plateau.target.kind == FloorKind::Room(room))?;
    let representative = representatives[outer_floor_index];
    let is_set_by_role = matches!(plateaus.items[representative].target.kind, FloorKind::Room(other_room) if has_role_floor(input, other_room));
    (input.layout.height.descent != 0.0 && !is_set_by_role)
        .then_some((representative, plateaus.items[outer_floor_index].target.height))
}

/// Returns the height of each plateau, solving the representatives' `ranked_targets` in priority order.
fn solve_by_priority(
    graph: &PlateauGraph,
    targets: &TargetHeights,
    plateaus: &Plateaus,
    representatives: &[usize],
    ranked_targets: &[Option<(TargetPriority, Millimeters)>],
    reference_height: Millimeters,
) -> Result<Vec<Millimeters>, Cancelled> {
    let mut solved_heights: Vec<Option<Millimeters>> = vec![None; representatives.len()];
    for priority in [
        TargetPriority::Fixed,
        TargetPriority::Explicit,
        TargetPriority::Room,
        TargetPriority::Ground,
        TargetPriority::Center,
    ] {
        let filter_by_priority = |entry: &Option<(TargetPriority, Millimeters)>| {
            entry.filter(|entry| entry.0 == priority).map(|entry| entry.1)
        };
        let current_targets: Vec<_> = ranked_targets.iter().map(filter_by_priority).collect();
        let mut heights = match priority {
            TargetPriority::Center => {
                compute_center_targets(targets, plateaus, |plateau| solved_heights[representatives[plateau]])
            }
            _ => solve_heights(graph, &current_targets, reference_height)?,
        };
        clamp_to_anchors(graph, &solved_heights, &mut heights)?;
        for plateau in (0..representatives.len()).filter(|&plateau| current_targets[plateau].is_some()) {
            solved_heights[plateau] = Some(heights[plateau]);
        }
    }
    Ok(representatives.iter().map(|&representative| solved_heights[representative].unwrap_or(0)).collect())
}

/// Returns the priority and target height of each representative (`None` for other plateaus), and Start's
/// target height.
fn collect_ranked_targets(
    input: &HeightPassInput,
    cell_targets: &CellTargets,
    plateaus: &Plateaus,
    representatives: &[usize],
) -> (Vec<Option<(TargetPriority, Millimeters)>>, Millimeters) {
    let get_ranked_target = |(index, plateau): (usize, &Plateau)| {
        (representatives[index] == index).then(|| (get_priority(input, plateau), plateau.target.height))
    };
    let mut ranked_targets: Vec<_> = plateaus.items.iter().enumerate().map(get_ranked_target).collect();

    // An endpoint overrides the target of its equal-height set, so that Start is at 0 and the descent is as
    // requested.
    let mut set_endpoint_target = |cell: CellIndex, priority: TargetPriority| {
        let representative = representatives
            [plateaus.get_plateau_index(cell).expect("an endpoint cell should be in a plateau")];
        let CellTarget { kind, height } = plateaus.items[representative].target;
        let (priority, height) = match kind {
            FloorKind::Painted => (TargetPriority::Fixed, height),
            FloorKind::Center(_) if priority != TargetPriority::Fixed => (TargetPriority::Center, height),
            FloorKind::Room(room) if has_role_floor(input, room) => (priority, height),
            // The endpoint's center feature was constrained to the height of this room.
            FloorKind::Room(_) if matches!(cell_targets.get_target(cell).kind, FloorKind::Center(_)) => {
                (priority, height)
            }
            _ => (priority, cell_targets.get_target(cell).height),
        };
        ranked_targets[representative] = Some((priority, height));
        height
    };
    if input.layout.height.descent != 0.0 {
        set_endpoint_target(input.endpoints.goal, TargetPriority::Explicit);
    }
    let reference_height = set_endpoint_target(input.endpoints.start, TargetPriority::Fixed);
    (ranked_targets, reference_height)
}

/// Returns the target height of each plateau, with center features offset from the solved height of their
/// room.
fn compute_center_targets(
    targets: &TargetHeights,
    plateaus: &Plateaus,
    get_solved_height: impl Fn(usize) -> Option<Millimeters>,
) -> Vec<Millimeters> {
    let get_outer_floor_height = |(index, plateau): (usize, &Plateau)| match plateau.target.kind {
        FloorKind::Room(room) => Some((room, get_solved_height(index)?)),
        _ => None,
    };
    let outer_floor_heights: FxHashMap<_, _> =
        plateaus.items.iter().enumerate().filter_map(get_outer_floor_height).collect();
    let compute_center_height = |plateau: &Plateau| match plateau.target.kind {
        FloorKind::Center(room) => {
            Some(outer_floor_heights.get(&room)? + targets.get_region_target(room).center_offset)
        }
        _ => None,
    };
    plateaus
        .items
        .iter()
        .map(|plateau| compute_center_height(plateau).unwrap_or(plateau.target.height))
        .collect()
}

fn has_role_floor(input: &HeightPassInput, room: RegionId) -> bool {
    input.get_role_rule(&input.regions[room]).is_some_and(|rule| rule.floor != 0.0)
}

fn get_priority(input: &HeightPassInput, plateau: &Plateau) -> TargetPriority {
    let is_descent_goal_room = |room| {
        input.layout.height.descent != 0.0 && input.regions.get_region_id(input.endpoints.goal) == Some(room)
    };
    match plateau.target.kind {
        FloorKind::Painted => TargetPriority::Fixed,
        FloorKind::Room(room) if has_role_floor(input, room) || is_descent_goal_room(room) => {
            TargetPriority::Explicit
        }
        FloorKind::Room(_) => TargetPriority::Room,
        FloorKind::Ground | FloorKind::Doorstep | FloorKind::DoorApproach => TargetPriority::Ground,
        FloorKind::Center(_) => TargetPriority::Center,
    }
}

/// Returns, for each plateau, the index of the plateau with the greatest weight in its equal-height set.
fn find_representatives(plateaus: &mut Plateaus) -> Vec<usize> {
    // Rooms and painted areas have 4 times the weight per cell, so they take priority over their landings but
    // not over a much larger cave.
    let compute_weight = |plateau: &Plateau| match plateau.target.kind {
        FloorKind::Painted | FloorKind::Room(_) => 4 * plateau.cell_count,
        FloorKind::Ground | FloorKind::Doorstep | FloorKind::DoorApproach => plateau.cell_count,
        FloorKind::Center(_) => 0,
    };
    let roots: Vec<_> =
        (0..plateaus.items.len()).map(|plateau| plateaus.equal_height_sets.find_root(plateau)).collect();
    let mut representative_by_root = roots.clone();
    for (plateau, &root) in roots.iter().enumerate() {
        if compute_weight(&plateaus.items[plateau])
            > compute_weight(&plateaus.items[representative_by_root[root]])
        {
            representative_by_root[root] = plateau;
        }
    }
    roots.into_iter().map(|root| representative_by_root[root]).collect()
}

/// The slope constraint between plateaus, as an undirected weighted graph.
struct PlateauGraph<'a> {
    /// The adjacency list of each plateau: the neighbor's index and the maximum rise of the slot between
    /// them.
    edges: Vec<Vec<(usize, Millimeters)>>,
    progress: &'a Progress,
}

impl SlopeConstraint for PlateauGraph<'_> {
    /// Runs multi-source Dijkstra from every plateau that is too far below a neighbor.
    fn apply_lower_envelope(&self, heights: &mut [Millimeters]) -> Result<(), Cancelled> {
        let is_too_low = |&plateau: &usize| {
            self.edges[plateau]
                .iter()
                .any(|&(neighbor, max_rise)| heights[plateau] + max_rise < heights[neighbor])
        };
        let mut min_heap: BinaryHeap<_> = (0..heights.len())
            .filter(is_too_low)
            .map(|plateau| Reverse((heights[plateau], plateau)))
            .collect();
        while let Some(Reverse((height, plateau))) = min_heap.pop() {
            if height > heights[plateau] {
                continue;
            }
            for &(neighbor, max_rise) in &self.edges[plateau] {
                if height + max_rise < heights[neighbor] {
                    heights[neighbor] = height + max_rise;
                    min_heap.push(Reverse((height + max_rise, neighbor)));
                }
            }
            self.progress.check_cancelled()?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::util::Rng;

    /// Two node indices and the maximum rise between them.
    type Edge = (usize, usize, Millimeters);

    fn create_graph<'a>(node_count: usize, edges: &[Edge], progress: &'a Progress) -> PlateauGraph<'a> {
        let mut graph = PlateauGraph { edges: vec![Vec::new(); node_count], progress };
        for &(a, b, max_rise) in edges {
            graph.edges[a].push((b, max_rise));
            graph.edges[b].push((a, max_rise));
        }
        graph
    }

    /// Returns the lower envelope of `heights` by Bellman-Ford relaxation.
    fn compute_envelope_by_brute_force(edges: &[Edge], mut heights: Vec<Millimeters>) -> Vec<Millimeters> {
        for _ in 0..heights.len() {
            for &(a, b, max_rise) in edges {
                heights[a] = heights[a].min(heights[b] + max_rise);
                heights[b] = heights[b].min(heights[a] + max_rise);
            }
        }
        heights
    }

    /// Returns random edges and one height per node. The graph may be disconnected or have self-loops.
    fn generate_case(seed: u32) -> (Vec<Edge>, Vec<Millimeters>) {
        let mut rng = Rng::new(seed, "terrace test");
        let node_count = rng.next_in_range(1, 10);
        let edges = (0..rng.next_below(2 * node_count))
            .map(|_| (rng.next_below(node_count), rng.next_below(node_count), rng.next_below(500) as i32))
            .collect();
        (edges, (0..node_count).map(|_| rng.next_below(4001) as i32 - 2000).collect())
    }

    #[test]
    fn envelope_follows_most_restrictive_path() {
        let (mut heights, edges) = ([0, 900, 900, 900], [(0, 1, 100), (1, 2, 100), (0, 2, 500)]);
        create_graph(4, &edges, &Progress::default()).apply_lower_envelope(&mut heights).unwrap();
        assert_eq!(heights, [0, 100, 200, 900]);
    }

    #[test]
    fn target_is_clamped_to_preserve_anchor() {
        let progress = Progress::default();
        let graph = create_graph(3, &[(0, 1, 100), (1, 2, 300)], &progress);
        let mut heights = solve_heights(&graph, &[None, None, Some(-1000)], 0).unwrap();
        assert_eq!(heights, [-600, -700, -1000]);
        clamp_to_anchors(&graph, &[Some(0), None, None], &mut heights).unwrap();
        assert_eq!(heights, [0, -100, -400]);
    }

    #[test]
    fn envelope_matches_brute_force() {
        for seed in 0..200 {
            let (edges, mut heights) = generate_case(seed);
            let expected = compute_envelope_by_brute_force(&edges, heights.clone());
            create_graph(heights.len(), &edges, &Progress::default())
                .apply_lower_envelope(&mut heights)
                .unwrap();
            assert_eq!(heights, expected, "seed {seed}");
        }
    }

    #[test]
    fn clamping_preserves_feasible_anchors_and_satisfies_every_edge() {
        let progress = Progress::default();
        for seed in 0..200 {
            let (edges, random_heights) = generate_case(seed);
            let graph = create_graph(random_heights.len(), &edges, &progress);
            let targets: Vec<_> = random_heights.iter().map(|&height| Some(-height)).collect();
            let anchors: Vec<_> = compute_envelope_by_brute_force(&edges, random_heights)
                .into_iter()
                .map(|height| (height % 2 == 0).then_some(height))
                .collect();

            let mut heights = solve_heights(&graph, &targets, 0).unwrap();
            clamp_to_anchors(&graph, &anchors, &mut heights).unwrap();

            for (node, (anchor, &height)) in anchors.iter().zip(&heights).enumerate() {
                assert_eq!(height, anchor.unwrap_or(height), "seed {seed}, anchor at node {node}");
            }
            for &(a, b, max_rise) in &edges {
                assert!((heights[a] - heights[b]).abs() <= max_rise, "seed {seed}, edge {a}-{b}");
            }
        }
    }
}
