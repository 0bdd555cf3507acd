//! Benchmarks how time and memory scale for each step, style and format at ten times the tile count.

use std::process::Command;

use anahori::config::{MarkerRule, MarkerSet, PlacementRule};
use anahori::steps::Algorithm;
use anahori::{Preset, Progress};

use crate::build_preset;
use crate::timing::{consume_result, format_milliseconds, measure_interleaved, print_table_header};

/// Runs `case` and returns the megabytes written. `case` is a preset spec followed by an operation: `dig`,
/// `route`, `markers` or a file extension.
fn run_case(case: &str, size: [usize; 2], seed: u32) -> f64 {
    let ((preset_spec, operation), progress) = (case.rsplit_once(' ').unwrap(), &Progress::default());
    let mut preset: Preset = build_preset(&format!("{preset_spec} seed={seed}"), size);
    match operation {
        "dig" => consume_result(preset.layout.carve_grid(progress).unwrap()),
        "route" => consume_result(preset.generate(progress).unwrap().measures()),
        "markers" => {
            let create_marker_set = |&placement_rule: &PlacementRule| MarkerSet {
                name: placement_rule.name().into(),
                rule: MarkerRule {
                    place: placement_rule,
                    count: (size[0] * size[1] / 400) as u32,
                    or_fewer: true,
                    ..MarkerRule::default()
                },
            };
            // `AlongWalls` would exceed the marker limit of a set on a level this large.
            preset.layout.markers = PlacementRule::ALL
                .iter()
                .filter(|&&placement_rule| placement_rule != PlacementRule::AlongWalls)
                .map(create_marker_set)
                .collect();
            consume_result(preset.generate(progress).unwrap());
        }
        extension => {
            let output_directory = tempfile::tempdir().unwrap();
            let path = output_directory.path().join(format!("level{extension}"));
            preset.export(&path, progress).unwrap();
            return path.metadata().unwrap().len() as f64 / 1e6;
        }
    }
    0.0
}

pub fn print_peak_memory(case: &str, size: [usize; 2]) {
    let written_megabytes = run_case(case, size, 1);
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let kibibytes: f64 =
        status.split("VmHWM:").nth(1).unwrap().split_whitespace().next().unwrap().parse().unwrap();
    println!("{} {written_megabytes}", kibibytes * 1024.0 / 1e6);
}

/// Runs `case` in a new process, and returns its peak memory and its output size, both in megabytes.
pub fn measure_peak_megabytes(case: &str, size: [usize; 2]) -> (f64, f64) {
    let output = Command::new(std::env::current_exe().unwrap())
        .args(["peak", case])
        .args(size.map(|side| side.to_string()))
        .output()
        .unwrap();
    let stdout = String::from_utf8(output.stdout).unwrap();
    let (peak, written_megabytes) = stdout.trim().split_once(' ').unwrap();
    (peak.parse().unwrap(), written_megabytes.parse().unwrap())
}

/// Compares the time and memory of eight storeys with those of two.
pub fn run_storey_benchmarks() {
    print_table_header("Work | Size | Two storeys | Eight | Time (4x is linear) | Memory");
    for (case, size) in [
        ("@keep {} .glb", [30, 30]),
        ("@maze {} route", [700, 500]),
        ("@maze {} .glb", [200, 150]),
        ("@cave {} locks.count=3 locks.or_fewer=true .json", [700, 500]),
        ("@crypt {} rooms.count=400 Torch.role=Boss Banner.role=Boss Clutter.role=Boss .glb", [300, 200]),
        ("@cavern {} .glb", [150, 100]),
    ] {
        let [two_storey_case, eight_storey_case] =
            [2, 8].map(|count| case.replace("{}", &format!("grid.storeys={count}")));
        let [small_time, large_time] = measure_interleaved([
            &mut |seed| consume_result(run_case(&two_storey_case, size, seed)),
            &mut |seed| consume_result(run_case(&eight_storey_case, size, seed)),
        ]);
        let memory_ratio = measure_peak_megabytes(&eight_storey_case, size).0
            / measure_peak_megabytes(&two_storey_case, size).0;
        let (name, [width, height]) = (case.replace(" {}", "").replace('@', ""), size);
        println!(
            "| `{name}` | {width}x{height} | {} | {} | {:.1}x | {memory_ratio:.1}x |",
            format_milliseconds(small_time),
            format_milliseconds(large_time),
            large_time / small_time
        );
    }
}

pub fn run_benchmarks() {
    print_table_header("Work | Larger size | Its time | Time (13x at most) | Memory (11x at most)");
    let maze_cases = Algorithm::ALL
        .iter()
        .map(|algorithm| format!("maze grid.walls=thin maze.algorithm={} dig", algorithm.name()));
    let standard_cases = [
        "walk dig",
        "walk walk.floor=1 walk.center_bias=1 dig",
        "walk walk.brush=3 walk.momentum=0.5 walk.lifetime=200 shape.kind=ring dig",
        "cellular dig",
        "rooms rooms.count=500 dig",
        "maze braid dig",
        "maze prune dig",
        "cellular smooth widen dig",
        "cellular despeckle dig",
        "cellular mirror dig",
        "cellular cellular.fill=0.58 route",
        "maze route.doors=true route",
        "cellular markers",
        "@crypt rooms.count=10000 Torch.role=Boss Banner.role=Boss Clutter.role=Boss route",
        "rooms rooms.count=10000 rooms.or_fewer=true rooms.corridor_width=2 doors.share=1 locks.count=5 route",
        "cellular route.tunnel_wander=1 locks.count=5 locks.or_fewer=true route",
        "maze locks.count=5 route",
        "maze height.descent=100 height.rolling=3 route",
        "cellular height.descent=100 height.rolling=3 water.flood=true water.level=-50 route",
        "cellular mesh.style=organic height.descent=100 height.rolling=3 route",
        "@cave .txt",
        "@cave .png",
        "@cave .svg",
        "@cave .json",
        "@cave .gif",
        "@cave .glb",
        "@cave mesh.chunk_size=0 .glb",
        "@cave height.rolling=4 mesh.ceiling=true mesh.shell_thickness=2 .glb",
        "@cave .obj",
        "@cave .stl",
    ];
    let expensive_cases = [
        "@cave mesh.style=boxes .glb",
        "@cave mesh.style=organic mesh.ceiling=true .glb",
        "@abyss mesh.detail=1 .glb",
    ]
    .map(|case| (case.to_owned(), [190, 126], [600, 400]));
    for (case, small_size, large_size) in maze_cases
        .chain(standard_cases.map(String::from))
        .map(|case| (case, [474, 316], [1500, 1000]))
        .chain(expensive_cases)
    {
        let [small_time, large_time] = measure_interleaved([
            &mut |seed| consume_result(run_case(&case, small_size, seed)),
            &mut |seed| consume_result(run_case(&case, large_size, seed)),
        ]);
        let memory_ratio =
            measure_peak_megabytes(&case, large_size).0 / measure_peak_megabytes(&case, small_size).0;
        println!(
            "| `{}` | {}x{} | {} | {:.1}x | {memory_ratio:.1}x |",
            case.replace("grid.walls=thin maze.", "").replace('@', ""),
            large_size[0],
            large_size[1],
            format_milliseconds(large_time),
            large_time / small_time
        );
    }
}
