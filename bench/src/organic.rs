//! Benchmarks organic meshing against the first release, on that release's presets.

use std::path::Path;
use std::process::Command;

use crate::export::capture_stdout;
use crate::timing::{compute_median, format_milliseconds, print_table_header};

pub fn run_benchmarks() {
    print_table_header("Level | Size | First release | Now | Ratio (target 2x)");
    let first_release = Path::new(env!("CARGO_MANIFEST_DIR")).join("../target/first-release");
    let executables = [
        first_release.join("target/release/examples/time_meshing"),
        std::env::current_exe().unwrap().with_file_name("time_meshing"),
    ];
    for (name, [width, height]) in
        [("cavern", [64, 64]), ("cavern", [310, 170]), ("grotto", [150, 110]), ("hedge-maze", [70, 45])]
    {
        let measure_seconds = |executable: &Path| {
            let mut command = Command::new(executable);
            command.arg(first_release.join(format!("assets/presets/{name}.toml")));
            command.args([format!("grid.width={width}"), format!("grid.height={height}")]);
            capture_stdout(command.arg(format!("seed={}", std::process::id()))).trim().parse::<f64>().unwrap()
        };
        let rounds = [(); 5].map(|()| executables.each_ref().map(|executable| measure_seconds(executable)));
        let [baseline_time, current_time] =
            [0, 1].map(|index| compute_median(rounds.map(|round| round[index]).into()));
        println!(
            "| `{name}` | {width}x{height} | {} | {} | **{:.2}x** |",
            format_milliseconds(baseline_time),
            format_milliseconds(current_time),
            baseline_time / current_time
        );
    }
}
