//! Tests I/O errors, signals and resource limits. A failed export must leave the existing file intact.
#![cfg(unix)]

use std::process::Stdio;
use std::time::Duration;

use anahori::config::{Bitmap, Texture};
use anahori::{Preset, Progress};

use crate::cli_fixture::{
    ANAHORI_BINARY, CliFixture, assert_failure, assert_success, resolve_repository_path,
};

/// Runs `anahori` with `arguments` under the `ulimit` option `limit`, asserts failure, and returns stderr.
fn run_with_ulimit(cli: &CliFixture, limit: &str, arguments: &str) -> String {
    assert_failure(
        cli.build_command("sh", "-c")
            .arg(format!("trap '' XFSZ; ulimit {limit}; exec \"$0\" {arguments}"))
            .arg(ANAHORI_BINARY)
            .output()
            .unwrap(),
    )
}

#[test]
fn exceeding_file_size_limit_preserves_existing_file() {
    let cli = CliFixture::new();
    for name in anahori::Format::ALL.iter().map(|format| format!("level.{}", format.extension())) {
        cli.write_file(&name, "previous");
        let expected_files = cli.list_files();
        assert!(run_with_ulimit(&cli, "-f 1", &format!("export cave -o {name}")).contains("cannot write"));
        assert_eq!((cli.read_text(&name).as_str(), cli.list_files()), ("previous", expected_files));
    }
}

#[test]
fn invalid_output_path_reports_the_cause() {
    let cli = CliFixture::new();
    assert!(
        cli.run_err("export cave -o missing/a.glb").contains("missing/a.glb: its directory does not exist")
    );
    assert!(cli.run_err("export cave -o a.fbx").contains("use one of .glb"));
    cli.write_file("folder.glb/inside", "");
    assert!(cli.run_err("export cave -o folder.glb").contains("not a regular file"));
    cli.write_file("locked.glb", "previous");
    assert_success(&mut cli.build_command("chmod", "444 locked.glb"));
    assert!(
        cli.run_err("export cave -o locked.glb").contains("read-only")
            && cli.read_text("locked.glb") == "previous"
    );
}

#[test]
fn sigint_or_sigkill_preserves_existing_file() {
    for signal in ["INT", "KILL"] {
        let cli = CliFixture::new();
        cli.write_file("a.obj", "previous");
        let mut export_process = cli
            .build_command(ANAHORI_BINARY, "export maze --size 600x600 -o a.obj")
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let has_started_writing = || {
            cli.list_files().len() > 1
                && cli.resolve_path(&cli.list_files()[0]).metadata().is_ok_and(|file| file.len() > 0)
        };
        while !has_started_writing() {
            assert!(export_process.try_wait().unwrap().is_none());
            std::thread::sleep(Duration::from_millis(2));
        }
        assert_success(cli.build_command("sh", "-c").arg(format!("kill -{signal} {}", export_process.id())));
        assert!(!export_process.wait().unwrap().success() && cli.read_text("a.obj") == "previous");
        assert!(signal == "KILL" || cli.list_files() == ["a.obj"]);
    }
}

#[test]
fn overwriting_the_input_requires_in_place_flag() {
    let cli = CliFixture::new();
    for name in ["a.glb", "a.toml", "a.txt"] {
        cli.run_ok(&format!("export cave -o {name}"));
        let original_bytes = cli.read_bytes(name);
        assert!(
            cli.run_err(&format!("export {name} --size 9x9 -o ./{name}")).contains("--in-place")
                && cli.read_bytes(name) == original_bytes
        );
        cli.run_ok(&format!(
            "export {name} --size 40x40 --set route.start=auto --set route.goal=auto --in-place -o {name}"
        ));
        assert!(cli.read_bytes(name) != original_bytes);
    }
}

#[test]
fn overwriting_externally_modified_glb_requires_in_place_flag() {
    let cli = CliFixture::new();
    let original = cli.export_bytes("maze", "glb");
    for (old, new) in [(&b"\"Anahori\""[..], &b"\"Blender\""[..]), (b"\"Goal\"", b"\"Mine\"")] {
        let offset = original.windows(old.len()).position(|window| window == old).unwrap();
        let edited = [&original[..offset], new, &original[offset + old.len()..]].concat();
        cli.write_file("a.glb", &edited);
        assert!(
            cli.run_err("export a.glb -o a.glb").contains("another program")
                && cli.read_bytes("a.glb") == edited
        );
        cli.run_ok("export a.glb --in-place -o a.glb");
        cli.run_ok("export a.glb -o a.glb");
        assert!(cli.read_bytes("a.glb") == original);
    }
    std::fs::copy(
        resolve_repository_path("tests/corpus/format-1/exported-painted.glb"),
        cli.resolve_path("old.glb"),
    )
    .unwrap();
    cli.run_ok("export old.glb -o old.glb");
}

#[test]
fn invalid_preset_is_not_written() {
    let cli = CliFixture::new();
    let mutations: [fn(&mut Preset); 6] = [
        |preset| preset.mesh.wall_height = f64::NAN,
        |preset| preset.materials.surfaces[0].roughness = 2.0,
        |preset| preset.materials.surfaces[0].texture = Texture::Image("nowhere.png".into()),
        |preset| preset.materials.surfaces[0].texture = Texture::BuiltIn("marble"),
        |preset| preset.layout.shape.image = Bitmap::from_fn(2000, 2, |_, _| true),
        |preset| preset.layout.steps[0].id = " walk".into(),
    ];
    for invalidate_preset in mutations {
        let mut preset = Preset::open("cave").unwrap();
        invalidate_preset(&mut preset);
        for name in ["a.toml", "a.glb"] {
            assert!(
                preset.export(&cli.resolve_path(name), &Progress::default()).is_err()
                    && cli.list_files().is_empty()
            );
        }
    }
}

#[test]
fn batch_under_nohup_ignores_sighup() {
    let cli = CliFixture::new();
    let mut batch = cli.build_command("nohup", "");
    batch
        .arg(ANAHORI_BINARY)
        .args("export cavern --seeds 1..30 -o {seed}.glb".split(' '))
        .stdout(Stdio::null());
    let mut batch = batch.spawn().unwrap();
    while cli.list_files().is_empty() {
        assert!(batch.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(2));
    }
    assert_success(cli.build_command("sh", "-c").arg(format!("kill -HUP {}", batch.id())));
    assert!(batch.wait().unwrap().success() && cli.list_files().len() == 30);
}

#[test]
fn broken_stdout_pipe_is_not_an_error() {
    for arguments in ["steps", "presets", "info cave", "search maze --seeds 1..3"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_success(CliFixture::new().build_command(ANAHORI_BINARY, arguments).stdout(writer));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn oversized_input_is_rejected_within_one_gigabyte_of_memory() {
    let cli = CliFixture::new();
    std::fs::File::create(cli.resolve_path("huge.toml")).unwrap().set_len(5 << 30).unwrap();
    cli.write_file("dense.toml", format!("seed = [{}]", "1,".repeat(20_000_000)));
    for (name, filler) in
        [("blank.toml", "\n"), ("comments.toml", "#\n"), ("words.toml", "1,1 .\n"), ("blank.txt", "#\n\n")]
    {
        cli.write_file(name, filler.repeat(120_000_000 / filler.len()));
    }
    let mut header =
        png::Encoder::new(std::fs::File::create(cli.resolve_path("huge.png")).unwrap(), 30_000, 30_000)
            .write_header()
            .unwrap();
    header.write_chunk(png::chunk::IDAT, &[0x78, 0x9c]).unwrap();
    drop(header);
    let cases = [
        ("maze --size 4096x4096", "4 GiB: lower grid.width"),
        ("cavern --size 4096x4096 --set mesh.detail=4", "mesh.detail"),
        ("cave --size 2000x2000 --set mesh.chunk_size=1", "mesh.chunk_size"),
        ("huge.toml", "limit of 128 MiB"),
        ("dense.toml", "limit"),
        ("blank.toml", "limit"),
        ("comments.toml", "limit"),
        ("words.toml", "limit"),
        ("blank.txt", "limit"),
        ("cave --set shape.image=huge.png", "megapixels"),
    ];
    for (arguments, expected) in cases {
        let message = run_with_ulimit(&cli, "-v 1000000", &format!("export {arguments} -o a.glb"));
        assert!(message.contains(expected), "{arguments}: {message}");
    }
}
