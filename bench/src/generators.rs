//! Benchmarks single-threaded grid carving against peer libraries, without route computation.

use anahori::Progress;
use knossos::maze as peer;
use mapgen::{CellularAutomata, DrunkardsWalk, MapBuilder, NoiseGenerator};
use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::build_preset;
use crate::timing::{consume_result, format_milliseconds, measure_interleaved, print_table_header};

type AlgorithmFactory = fn() -> Box<dyn peer::Algorithm>;

fn print_comparison(
    name: &str,
    preset_spec: &str,
    sizes: &[[usize; 2]],
    target_ratio: u32,
    run_peer: impl Fn([usize; 2], u32),
) {
    let format_result = |&size: &[usize; 2]| {
        let mut layout = build_preset(preset_spec, size).layout;
        let mut run_anahori = |seed| {
            layout.seed = seed;
            consume_result(layout.carve_grid(&Progress::default()).unwrap());
        };
        let [anahori_time, peer_time] =
            measure_interleaved([&mut run_anahori, &mut |seed| run_peer(size, seed)]);
        format!(
            "{}x{}: **{:.1}x** ({})",
            size[0],
            size[1],
            peer_time / anahori_time,
            format_milliseconds(anahori_time)
        )
    };
    println!(
        "| {name} | {target_ratio}x | {} |",
        sizes.iter().map(format_result).collect::<Vec<_>>().join("<br>")
    );
}

pub fn run_benchmarks() {
    print_table_header("Work and peer | Target | Ratio (Anahori's time)");
    // Each size is the largest that the peer finishes in a few seconds.
    let mazes: [(&str, AlgorithmFactory, [usize; 2]); 10] = [
        ("backtracker", || Box::new(peer::RecursiveBacktracking), [2048, 2048]),
        ("prim", || Box::new(peer::Prim::new()), [400, 250]),
        ("kruskal", || Box::new(peer::Kruskal), [160, 110]),
        ("aldous-broder", || Box::new(peer::AldousBroder), [400, 250]),
        ("eller", || Box::new(peer::Eller), [900, 500]),
        ("hunt-and-kill", || Box::new(peer::HuntAndKill::new()), [400, 250]),
        ("growing-tree", || Box::new(peer::GrowingTree::new(peer::Method::Newest75Random25)), [400, 250]),
        ("sidewinder", || Box::new(peer::Sidewinder), [1500, 900]),
        ("binary-tree", || Box::new(peer::BinaryTree::new(peer::Bias::NorthWest)), [1500, 900]),
        ("division", || Box::new(peer::RecursiveDivision), [1500, 900]),
    ];
    for (name, create_algorithm, max_size) in mazes {
        let (sizes, target_ratio) = if name == "backtracker" {
            (vec![[64, 64], [700, 300], max_size], 5)
        } else {
            (vec![[64, 64], max_size], 2)
        };
        print_comparison(
            &format!("`{name}`, knossos"),
            &format!("maze grid.walls=thin maze.algorithm={name}"),
            &sizes,
            target_ratio,
            |[width, height], seed| {
                consume_result(
                    peer::OrthogonalMazeBuilder::new()
                        .width(width)
                        .height(height)
                        .seed(Some(seed.into()))
                        .algorithm(create_algorithm())
                        .build(),
                );
            },
        );
    }
    let create_rng = |seed: u32| StdRng::seed_from_u64(seed.into());
    print_comparison(
        "`walk` to 50%, mapgen",
        "walk",
        &[[64, 64], [370, 210], [1024, 1024]],
        5,
        |[width, height], seed| {
            consume_result(
                MapBuilder::new(width, height)
                    .with(DrunkardsWalk::open_halls())
                    .build_with_rng(&mut create_rng(seed)),
            );
        },
    );
    print_comparison(
        "`cellular`, 15 rounds, mapgen",
        "cellular cellular.rounds=15",
        &[[1024, 1024], [1300, 700]],
        20,
        |[width, height], seed| {
            consume_result(
                MapBuilder::new(width, height)
                    .with(NoiseGenerator::uniform())
                    .with(CellularAutomata::new())
                    .build_with_rng(&mut create_rng(seed)),
            );
        },
    );
}
