//! Tests the maze algorithms: spanning trees, uniformity, bias and interaction with rooms.

use std::collections::HashMap;

use anahori::level::TileKind;
use anahori::steps::Algorithm;
use anahori::{CellPos, Direction, Progress};
use proptest::prelude::*;

use crate::oracle::FloorGraph;
use crate::support::{create_preset, create_proptest_config, generate_level, try_generate};

proptest! {
    #![proptest_config(create_proptest_config(1200))]

    #[test]
    fn every_algorithm_generates_spanning_tree(
        algorithm in prop::sample::select(Algorithm::ALL),
        (width, height, seed) in (1..24_u32, 1..24_u32, any::<u32>()),
        is_thin in any::<bool>(),
        shape in prop::sample::select(&["rectangle", "circle", "ring"][..]),
        bias in prop::sample::select(&[0.0, -0.9, 0.4][..]),
    ) {
        let walls = if is_thin { "thin" } else { "thick" };
        let settings = format!("seed={seed} grid.width={width} grid.height={height} grid.walls={walls} shape.kind={shape} maze.algorithm={} maze.bias={bias} route.connect=off", algorithm.name());
        let Some(level) = try_generate(&create_preset(&["maze"], &settings)) else { return Ok(()) };
        let (floor_map, step) = (FloorGraph::from_level(&level), if is_thin { 1 } else { 2 });
        assert!(floor_map.is_forest());
        // Two adjacent nodes must be in the same spanning tree if the link between them is inside the shape.
        let nodes = (0..height).step_by(step).flat_map(|y| (0..width).step_by(step).map(move |x| CellPos::new(x, y)));
        let mut tree = HashMap::new();
        for node in nodes.filter(|&node| level.grid().is_inside(node)) {
            assert!(floor_map.contains_cell(node));
            if !tree.contains_key(&floor_map.cell_to_tile(node)) {
                tree = floor_map.compute_distances(floor_map.cell_to_tile(node));
            }
            for [dx, dy] in [[1, 0], [0, 1]] {
                let offset_node = |cells: u32| CellPos::new(node.x + dx * cells, node.y + dy * cells);
                if level.grid().is_inside(offset_node(1)) && level.grid().is_inside(offset_node(step as u32)) {
                    assert!(tree.contains_key(&floor_map.cell_to_tile(offset_node(step as u32))));
                }
            }
        }
    }
}

#[test]
fn largest_and_smallest_mazes_are_perfect() {
    for (width, height) in [(1, 1), (1, 4096), (2000, 2000)] {
        let level = generate_level(&create_preset(
            &["maze"],
            &format!("grid.walls=thin grid.width={width} grid.height={height} route.connect=off"),
        ));
        let wall_count: usize = (0..level.grid().row_count())
            .map(|y| level.grid().iter_row(y).filter(|&tile| tile == TileKind::Wall).count())
            .sum();
        assert_eq!(
            (wall_count, level.component_count, level.measures().floor_fraction),
            (2 * (width + 1) * (height + 1), 1, 1.0)
        );
    }
}

#[test]
fn start_and_goal_are_endpoints_of_longest_path() {
    for seed in 0..8 {
        let level = generate_level(&create_preset(
            &["maze"],
            &format!("seed={seed} grid.walls=thin grid.width=9 grid.height=7"),
        ));
        let floor_map = FloorGraph::from_level(&level);
        let max_distance = floor_map
            .iter_cell_tiles()
            .flat_map(|cell| floor_map.compute_distances(cell).into_values())
            .max()
            .unwrap();
        assert_eq!(level.measures().route_length, max_distance as usize / 2);
    }
}

/// Returns Pearson's chi-squared statistic for `algorithm` over the 192 spanning trees of a 3x3 grid.
fn compute_chi_squared(algorithm: &str) -> f64 {
    const SAMPLES_PER_TREE: u32 = 60;
    let mut layout = create_preset(
        &["maze"],
        &format!("grid.walls=thin grid.width=3 grid.height=3 maze.algorithm={algorithm}"),
    )
    .layout;
    let mut counts = HashMap::<Vec<_>, f64>::new();
    for seed in 0..192 * SAMPLES_PER_TREE {
        layout.seed = seed;
        let grid = layout.carve_grid(&Progress::default()).unwrap();
        *counts
            .entry((0..7).flat_map(|y| grid.iter_row(y)).map(|tile| tile == TileKind::Floor).collect())
            .or_default() += 1.0;
    }
    let (expected, missing_count) = (f64::from(SAMPLES_PER_TREE), 192 - counts.len());
    counts.values().map(|count| (count - expected).powi(2) / expected).sum::<f64>()
        + missing_count as f64 * expected
}

#[test]
fn wilson_and_aldous_broder_are_uniform() {
    // The critical value for 191 degrees of freedom at a significance level of 0.001.
    const CRITICAL_VALUE: f64 = 257.1;
    assert!(
        compute_chi_squared("wilson") < CRITICAL_VALUE
            && compute_chi_squared("aldous-broder") < CRITICAL_VALUE
    );
    assert!(
        compute_chi_squared("prim") > CRITICAL_VALUE,
        "the chi-squared test does not detect the bias of prim"
    );
}

#[test]
fn bias_favors_one_axis() {
    for algorithm in Algorithm::ALL
        .iter()
        .filter(|algorithm| !matches!(algorithm, Algorithm::Wilson | Algorithm::AldousBroder))
    {
        let count_east_links = |bias: f64| {
            let grid = generate_level(&create_preset(
                &["maze"],
                &format!("grid.walls=thin maze.algorithm={} maze.bias={bias}", algorithm.name()),
            ))
            .grid()
            .clone();
            (0..4096)
                .filter(|index| grid.can_walk(CellPos::new(index % 64, index / 64), Direction::East))
                .count()
        };
        assert!(
            count_east_links(-0.8) < 1700 && count_east_links(0.8) > 2400,
            "{algorithm:?}: {} and {}",
            count_east_links(-0.8),
            count_east_links(0.8)
        );
    }
}

#[test]
fn maze_preserves_rooms_and_connects_to_them() {
    for (algorithm, walls) in
        Algorithm::ALL.iter().flat_map(|algorithm| [(algorithm, "thick"), (algorithm, "thin")])
    {
        let settings = format!("grid.walls={walls} rooms.corridors=false route.connect=off");
        let rooms = FloorGraph::from_level(&generate_level(&create_preset(&["rooms"], &settings)));
        let level = generate_level(&create_preset(
            &["rooms", "maze"],
            &format!("{settings} maze.algorithm={}", algorithm.name()),
        ));
        let floor_map = FloorGraph::from_level(&level);
        assert!(rooms.floor_tiles.is_subset(&floor_map.floor_tiles));
        assert_eq!((floor_map.count_components(), floor_map.count_holes()), (1, 0), "{algorithm:?} {walls}");
    }
}
