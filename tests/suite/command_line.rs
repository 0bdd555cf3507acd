//! Tests the `export`, `info` and `search` commands, including batch export.

use anahori::{BuiltIn, Preset, Progress};
use proptest::prelude::*;
use serde_json::Value;

use crate::cli_fixture::{ANAHORI_BINARY, CliFixture, assert_failure, assert_success};
use crate::support::{any_preset_with_mesh, create_proptest_config, try_generate};

#[test]
fn built_ins_reexport_to_identical_bytes() {
    let cli = CliFixture::new();
    let preset_list = cli.run_ok("presets");
    for BuiltIn { name, .. } in BuiltIn::ALL {
        assert!(preset_list.lines().any(|line| line.split(' ').next() == Some(name)), "{name}");
        cli.run_ok(&format!("export {name} -o first.glb"));
        cli.run_ok("export first.glb -o saved.toml");
        assert!(
            ["first.glb", "saved.toml"]
                .iter()
                .all(|source| cli.export_bytes(source, "glb") == cli.read_bytes("first.glb")),
            "{name}"
        );
        let image_byte_count: usize = gltf::Gltf::from_slice(&cli.read_bytes("first.glb"))
            .unwrap()
            .views()
            .filter(|view| view.target().is_none())
            .map(|view| view.length())
            .sum();
        assert!(image_byte_count < 1_500_000, "{name}");
    }
}

#[test]
fn built_ins_are_connected_across_seeds_and_sizes() {
    for built_in in BuiltIn::ALL {
        let mut preset = built_in.to_preset().unwrap();
        for seed in 0..40 {
            (preset.layout.seed, preset.layout.grid.width, preset.layout.grid.height) =
                (seed, 17 + seed, 20 + seed * 7 % 40);
            assert_eq!(
                preset.generate(&Progress::default()).unwrap().component_count,
                1,
                "{} {seed}",
                built_in.name
            );
        }
    }
}

proptest! {
    #![proptest_config(create_proptest_config(200))]

    #[test]
    fn presets_round_trip_through_toml_and_glb(preset in any_preset_with_mesh(8, "solid")) {
        assert_eq!(Preset::from_toml(&preset.to_toml()).unwrap(), preset);
        if try_generate(&preset).is_some() {
            let cli = CliFixture::new();
            preset.export(&cli.resolve_path("a.glb"), &Progress::default()).unwrap();
            assert_eq!(Preset::open(cli.resolve_path("a.glb")).unwrap(), preset);
        }
    }
}

#[test]
fn info_matches_text_export() {
    let (cli, arguments) =
        (CliFixture::new(), "cave --size 10x10 --seed 3 --set walk.floor=0.55 --set route.connect=off");
    let info: Value = serde_json::from_str(&cli.run_ok(&format!("info {arguments} --json"))).unwrap();
    let text_map = String::from_utf8(cli.export_bytes(arguments, "txt")).unwrap();
    assert_eq!(
        (
            text_map.matches(['.', 'S', 'G']).count(),
            info["floor_cells"].as_u64(),
            info["floor_share"].as_f64()
        ),
        (55, Some(55), Some(0.55))
    );
    assert!(
        text_map.lines().count() == 12
            && text_map.lines().all(|row| row.len() == 12 && row.chars().all(|tile| "#.SG".contains(tile)))
    );
    assert!(cli.run_ok(&format!("info {arguments}")).contains("floor_share        0.55\n"));
}

#[test]
fn batch_output_equals_single_exports() {
    let cli = CliFixture::new();
    cli.run_ok("export maze --seeds 3..5 -o level-{seed}.glb");
    assert_eq!(cli.list_files(), ["level-3.glb", "level-4.glb", "level-5.glb"]);
    assert!(cli.read_bytes("level-4.glb") == cli.export_bytes("maze --seed 4", "glb"));
    assert!(cli.run_err("export maze --seeds 1..2 -o same.glb").contains("{seed}"));
}

#[test]
fn batch_writes_valid_seeds_and_lists_failures_in_seed_order() {
    // Only some caves of this size have three dead ends.
    let source = "grid = { width = 12, height = 12 }\n[[step]]\nkind = 'walk'\n\
                  [[marker]]\nname = 'Chest'\nplace = 'dead-ends'\ncount = 3";
    let mut preset = Preset::from_toml(source).unwrap();
    let (mut expected_files, mut expected_failures) = (Vec::new(), Vec::new());
    // A batch export processes seeds in blocks of 1000, so 1100 seeds span two blocks.
    for seed in 1..=1100 {
        preset.layout.seed = seed;
        match preset.generate(&Progress::default()) {
            Ok(_) => expected_files.push(format!("{seed}.txt")),
            Err(error) => expected_failures.push((seed, error.to_string())),
        }
    }
    expected_files.sort();
    let (written_count, failed_count) = (expected_files.len(), expected_failures.len());
    assert!(written_count > 50 && failed_count > 50, "{written_count} written, {failed_count} failed");

    for thread_count in ["1", "5"] {
        let cli = CliFixture::new();
        cli.write_file("cave.toml", source);
        let mut batch = cli.build_command(ANAHORI_BINARY, "export cave.toml --seeds 1..1100 -o {seed}.txt");
        let stderr = assert_failure(batch.env("RAYON_NUM_THREADS", thread_count).output().unwrap());
        std::fs::remove_file(cli.resolve_path("cave.toml")).unwrap();
        let (failure_lines, summary) = stderr.trim_end().rsplit_once('\n').unwrap();
        assert_eq!(summary, format!("error: {failed_count} of 1100 seeds failed, {written_count} written"));
        assert_eq!(failure_lines.lines().flat_map(parse_failure_line).collect::<Vec<_>>(), expected_failures);
        assert_eq!(cli.list_files(), expected_files);
    }
}

/// Expands `error: seed A: MESSAGE` or `error: seeds A..B: MESSAGE` into one entry per seed.
fn parse_failure_line(line: &str) -> impl Iterator<Item = (u32, String)> {
    let (label, message) = line.strip_prefix("error: ").unwrap().split_once(": ").unwrap();
    let seeds = label.split_once(' ').unwrap().1;
    let (first, last) = seeds.split_once("..").unwrap_or((seeds, seeds));
    (first.parse().unwrap()..=last.parse().unwrap()).map(move |seed| (seed, message.to_owned()))
}

#[test]
fn batch_continues_after_an_unwritable_file() {
    let cli = CliFixture::new();
    std::fs::create_dir(cli.resolve_path("1.txt")).unwrap();
    assert_eq!(
        cli.run_err("export maze --seeds 1..3 -o {seed}.txt"),
        "error: seed 1: cannot write 1.txt: it is not a regular file\nerror: 1 of 3 seeds failed, 2 written\n"
    );
    assert_eq!(cli.read_bytes("3.txt"), cli.export_bytes("maze --seed 3", "txt"));
}

#[test]
fn batch_stops_early_when_every_seed_fails() {
    let cli = CliFixture::new();
    cli.write_file("empty.toml", "grid = { width = 4, height = 4 }\nstep = []");
    cli.write_file(
        "model.toml",
        "[[step]]\nkind = 'walk'\n[[marker]]\nname = 'Chest'\nmodel = 'missing.glb'",
    );
    for (arguments, expected_cause) in [
        ("maze -o missing/{seed}.glb", "cannot write missing/{seed}.glb"),
        ("maze -o {seed}/level.toml", "cannot write {seed}/level.toml"),
        ("model.toml -o {seed}.glb", "missing.glb"),
        ("empty.toml -o {seed}.txt", "no floor"),
    ] {
        let stderr = cli.run_err(&format!("export {arguments} --seeds 1..1000000"));
        let lines: Vec<_> = stderr.lines().collect();
        assert!(
            lines[0].starts_with("error: seeds 1..1000: ") && lines[0].contains(expected_cause),
            "{stderr}"
        );
        assert_eq!(
            lines[1..],
            [
                "error: 1000 of 1000000 seeds failed, 0 written, 999000 skipped because the first 1000 all failed"
            ]
        );
        assert_eq!(cli.list_files(), ["empty.toml", "model.toml"]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn interrupt_stops_a_batch_with_exit_code_130() {
    // Saving a `.toml` has no cancellation point of its own.
    for extension in ["glb", "toml"] {
        let cli = CliFixture::new();
        let arguments = format!("export maze --seeds 1..20000 -o {{seed}}.{extension}");
        // The test runner may have inherited ignored signals, as a background job does.
        let mut command = cli.build_command("env", "--default-signal");
        command.arg(ANAHORI_BINARY).args(arguments.split(' ')).stderr(std::process::Stdio::piped());
        let mut batch = command.spawn().unwrap();
        while !cli.list_files().iter().any(|name| name.ends_with(extension)) {
            assert!(batch.try_wait().unwrap().is_none());
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        assert_success(cli.build_command("sh", "-c").arg(format!("kill -INT {}", batch.id())));
        let output = batch.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(130), &b"error: cancelled\n"[..]));
        let files = cli.list_files();
        assert!(files.len() < 20000 && files.iter().all(|name| name.ends_with(extension)));
    }
}

#[test]
fn search_ranking_is_independent_of_thread_count() {
    let (cli, arguments) = (
        CliFixture::new(),
        "search maze --seeds 1..300 --where route_length>170 --where 'dead_ends <= 28' --top 300 --json",
    );
    let run_search = |thread_count: &str| {
        assert_success(cli.build_command(ANAHORI_BINARY, arguments).env("RAYON_NUM_THREADS", thread_count))
    };
    assert_eq!(run_search("1"), run_search("7"));
    let mut preset = Preset::open("maze").unwrap();
    let evaluate_seed = |seed: u32| {
        preset.layout.seed = seed;
        let measures = preset.generate(&Progress::default()).unwrap().measures();
        (measures.route_length > 170 && measures.dead_end_count <= 28)
            .then_some((-(measures.route_length as i64), u64::from(seed)))
    };
    let mut expected: Vec<_> = (1..=300).filter_map(evaluate_seed).collect();
    expected.sort_unstable();
    let results: Vec<Value> = serde_json::from_str(&run_search("2")).unwrap();
    assert!(
        results.len() > 5
            && results
                .iter()
                .map(|row| row["seed"].as_u64().unwrap())
                .eq(expected.iter().map(|(_, seed)| *seed))
    );
    assert!(cli.run_err("search maze --where length>1").contains("route_length"));
}

#[test]
fn export_warns_about_disconnected_components() {
    let cli = CliFixture::new();
    let capture_warnings = |extra_toml: &str| {
        cli.write_file(
            "a.toml",
            format!(
                "grid = {{ width = 5, height = 1 }}\nstep = [{{ kind = \"walk\", floor = 1 }}]\n{extra_toml}"
            ),
        );
        String::from_utf8(
            cli.build_command(ANAHORI_BINARY, "export a.toml -o a.txt").output().unwrap().stderr,
        )
        .unwrap()
    };
    assert_eq!(
        capture_warnings("paint.cells = \"2,0 #\""),
        "warning: painted wall cuts off part of the level, near cell [2, 0]\n"
    );
    assert!(capture_warnings("paint.shape = \"2,0 #\"").contains("2 separate islands"));
    assert_eq!(capture_warnings(""), "");
}

#[test]
fn search_reports_all_measures_for_any_sort_key() {
    let cli = CliFixture::new();
    let run_json =
        |arguments: &str| serde_json::from_str::<serde_json::Value>(&cli.run_ok(arguments)).unwrap();
    for arguments in ["--sort route_length", "--where 'rooms>12' --sort branches"] {
        let top_result = &run_json(&format!("search cave --seeds 1..40 --top 2 --json {arguments}"))[0];
        let info = run_json(&format!("info cave --seed {} --json", top_result["seed"]));
        assert!(
            top_result.as_object().unwrap().iter().all(|(key, value)| info[key] == *value)
                && info["rooms"] != 0
        );
    }
}
