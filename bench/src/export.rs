//! End-to-end benchmarks of the CLI process.

use std::path::Path;
use std::process::Command;

use crate::scaling::measure_peak_megabytes;
use crate::timing::{format_milliseconds, measure_interleaved, print_table_header};

/// Runs `command`, asserts that it succeeds and returns its standard output.
pub fn capture_stdout(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn run_benchmarks() {
    let (root, output_directory) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join(".."), tempfile::tempdir().unwrap());
    let run_anahori = |thread_count: &str, arguments: &str| {
        capture_stdout(
            Command::new(root.join("target/release/anahori"))
                .args(arguments.split(' '))
                .current_dir(&output_directory)
                .env("RAYON_NUM_THREADS", thread_count),
        );
    };
    let get_file_megabytes =
        |name: &str| output_directory.path().join(name).metadata().unwrap().len() as f64 / 1e6;
    print_table_header("Work | Target | Result");

    run_anahori("2", "export maze --size 256x256 -o plan.txt");
    let stdout = capture_stdout(
        Command::new(root.join("target/tools/venv/bin/python"))
            .arg(root.join("bench/boxes.py"))
            .args(["plan.txt", "boxes.glb"])
            .current_dir(&output_directory),
    );
    let peer_time: f64 = stdout.lines().last().unwrap().parse().unwrap();
    let [anahori_time] = measure_interleaved([&mut |seed| {
        run_anahori("2", &format!("export maze --size 256x256 -o {seed}.glb"))
    }]);
    run_anahori("2", "export maze --size 256x256 -o maze.glb");
    println!(
        "| `export maze --size 256x256`, beside a Blender script | 100x | **{:.0}x** ({}) |",
        peer_time / anahori_time,
        format_milliseconds(anahori_time)
    );
    println!(
        "| Its file, beside the script's | 0.4 at most | **{:.2}** ({:.0} MB) |",
        get_file_megabytes("maze.glb") / get_file_megabytes("boxes.glb"),
        get_file_megabytes("maze.glb")
    );
    for name in ["cave", "crypt", "keep", "garden", "abyss"] {
        let [time] = measure_interleaved([&mut |seed| {
            run_anahori("2", &format!("export {name} --seed {seed} -o level.glb"))
        }]);
        println!("| `export {name}` | | {} |", format_milliseconds(time));
    }

    for (name, arguments) in [
        ("Batch export", "export cavern --seeds 1..40 -o {seed}.glb"),
        ("Seed search", "search maze --size 64x64 --seeds 1..4000"),
    ] {
        let [one_thread_time, two_thread_time] =
            measure_interleaved([&mut |_| run_anahori("1", arguments), &mut |_| run_anahori("2", arguments)]);
        println!(
            "| {name}, two cores beside one | 1.8x | **{:.2}x** ({}) |",
            one_thread_time / two_thread_time,
            format_milliseconds(two_thread_time)
        );
    }
    for (case, size @ [width, height], target) in [
        ("@maze .glb", [2000, 2000], "500 MB"),
        ("@cave .glb", [4096, 4096], "500 MB"),
        ("@cavern .glb", [1200, 1200], "500 MB"),
        ("@maze mesh.chunk_size=0 .glb", [1000, 1000], ""),
    ] {
        let ((peak_megabytes, file_megabytes), name) =
            (measure_peak_megabytes(case, size), &case[1..case.len() - " .glb".len()]);
        println!(
            "| Peak memory: `{name}` {width}x{height}, a {file_megabytes:.0} MB file | {target} | **{peak_megabytes:.0} MB** |"
        );
    }
}
