//! Tests exported files in third-party importers. `.ci/run` installs those programs and runs these tests.

use anahori::config::Style;
use anahori::{BuiltIn, Preset};

use crate::cli_fixture::{ANAHORI_BINARY, CliFixture, assert_success, resolve_repository_path};

fn build_python_command(cli: &CliFixture) -> std::process::Command {
    build_venv_python_command(cli, "venv")
}

fn build_venv_python_command(cli: &CliFixture, environment: &str) -> std::process::Command {
    let mut command =
        cli.build_command(resolve_repository_path(&format!("target/tools/{environment}/bin/python")), "");
    // Isolate the extension from the user's Blender configuration.
    command.env("BLENDER_USER_RESOURCES", cli.resolve_path("blender"));
    command
}

fn run_blender(cli: &CliFixture, arguments: &str) {
    assert_success(
        build_python_command(cli)
            .arg(resolve_repository_path("tests/importers/blender.py"))
            .args(arguments.split_whitespace()),
    );
}

fn run_node(cli: &CliFixture, script: &str, files: &str) {
    assert_success(
        cli.build_command("node", "")
            .arg(resolve_repository_path("tests/importers").join(script))
            .args(files.split_whitespace()),
    );
}

/// Exports one `.glb` per argument string in `levels`, and returns the space-separated file names.
fn export_levels(cli: &CliFixture, levels: impl IntoIterator<Item = String>) -> String {
    let mut names = String::new();
    for (seed, arguments) in (1..).zip(levels) {
        cli.run_ok(&format!("export {arguments} --seed {seed} -o {seed}.glb"));
        names += &format!("{seed}.glb ");
    }
    names
}

/// Returns one export argument string per test level. The levels are the built-in presets that use `styles`,
/// then small multi-chunk caves, mazes and two-storey dungeons in each style, with and without a ceiling.
fn list_level_arguments(styles: &[Style]) -> Vec<String> {
    let built_in =
        BuiltIn::ALL.iter().filter(|built_in| styles.contains(&built_in.to_preset().unwrap().mesh.style));
    let mut levels: Vec<_> = built_in.map(|built_in| built_in.name.to_owned()).collect();
    for (style, ceiling) in styles.iter().flat_map(|style| [(style.name(), false), (style.name(), true)]) {
        let mesh_arguments = format!(
            "--set mesh.style={style} --set mesh.ceiling={ceiling} --set mesh.chunk_size=24 --set route.doors=true"
        );
        levels.extend([
            format!("cave --size 31x23 {mesh_arguments} --set mesh.roughness=1 --set locks.count=1 --set locks.or_fewer=true"),
            format!("maze --size 9x11 {mesh_arguments} --set shape.kind=circle --set mesh.separate=true"),
        ]);
        let shape = if ceiling { "turning" } else { "straight" };
        levels.push(format!("dungeon --size 22x18 --set rooms.count=3 --set rooms.or_fewer=true --set grid.storeys=2 --set stairwells.shape={shape} {mesh_arguments}"));
    }
    levels
}

#[test]
#[ignore = "needs Node, with the packages in tests/importers"]
fn glb_passes_validator_three_js_and_recast() {
    let cli = CliFixture::new();
    run_node(&cli, "engines.js", &export_levels(&cli, list_level_arguments(Style::ALL)));
}

#[test]
#[ignore = "needs Node and Python"]
fn schema_accepts_saved_presets() {
    let (cli, mut files) = (CliFixture::new(), String::from("schema.json"));
    cli.write_file("schema.json", cli.run_ok("schema"));
    for (index, path) in crate::corpus::list_corpus_presets().iter().enumerate() {
        cli.run_ok(&format!("export '{}' -o a.toml", path.display()));
        cli.write_file(
            &format!("{index}.json"),
            assert_success(
                build_python_command(&cli).args([
                    "-c",
                    "import json, tomllib; print(json.dumps(tomllib.load(open('a.toml', 'rb'))))",
                ]),
            ),
        );
        files += &format!(" {index}.json");
    }
    run_node(&cli, "schema.js", &files);
}

#[test]
#[ignore = "needs Blender's Python module"]
fn blender_imports_one_solid_without_self_intersections() {
    let cli = CliFixture::new();
    for name in ["a.obj", "a.stl"] {
        cli.run_ok(&format!("export cavern --set mesh.chunk_size=40 -o {name}"));
    }
    run_blender(
        &cli,
        &format!(
            "solid a.obj a.stl {}",
            export_levels(&cli, list_level_arguments(&[Style::Solid, Style::Organic]))
        ),
    );
}

#[test]
#[ignore = "needs Blender's Python module"]
fn level_with_ceiling_has_no_light_leaks() {
    let cli = CliFixture::new();
    let levels_with_ceiling = Style::ALL.iter().map(|style| {
        format!(
            "cave --size 12x12 --set mesh.ceiling=true --set mesh.chunk_size=9 --set mesh.style={}",
            style.name()
        )
    });
    run_blender(
        &cli,
        &format!(
            "dark {}",
            export_levels(&cli, ["cave --size 12x12".to_owned()].into_iter().chain(levels_with_ceiling))
        ),
    );
}

/// Tests installing the Blender extension and reloading levels in the Python virtual environment
/// `environment`. Asserts that its Blender version is `expected_version`.
fn check_blender_extension(environment: &str, expected_version: &str) {
    let cli = CliFixture::new();
    let version_script = "from importlib.metadata import version; print(version('bpy'))";
    let version = assert_success(build_venv_python_command(&cli, environment).args(["-c", version_script]));
    assert!(version.starts_with(&format!("{expected_version}.")), "{environment} has Blender {version}");

    cli.run_ok("blender-addon -o addon.zip");
    let script = resolve_repository_path("tests/importers/blender_link.py");
    assert_success(
        build_venv_python_command(&cli, environment)
            .arg(script)
            .arg(ANAHORI_BINARY)
            .arg(cli.resolve_path("addon.zip")),
    );
}

#[test]
#[ignore = "needs Blender's Python module"]
fn extension_installs_and_reloads_in_blender_4_2() {
    check_blender_extension("venv-oldest", "4.2");
}

#[test]
#[ignore = "needs Blender's Python module"]
fn extension_installs_and_reloads_in_blender_5_0() {
    check_blender_extension("venv", "5.0");
}

#[test]
#[ignore = "needs Blender's Python module"]
fn extension_installs_and_reloads_in_blender_5_3() {
    check_blender_extension("venv-newest", "5.3");
}

#[test]
#[ignore = "needs Blender's Python module"]
fn blender_reexport_reopens_and_is_not_overwritten() {
    let cli = CliFixture::new();
    image::RgbImage::from_pixel(8, 8, [200, 0, 0].into()).save(cli.resolve_path("stone.png")).unwrap();
    image::RgbImage::from_pixel(8, 8, [0, 0, 200].into()).save(cli.resolve_path("unused.png")).unwrap();
    cli.run_ok("export dungeon --set wall.texture=stone.png --set ceiling.texture=unused.png -o a.glb");
    run_blender(&cli, "add_a_monkey a.glb edited.glb");
    assert!(cli.run_err("export edited.glb -o edited.glb").contains("another program"));
    let mut original = Preset::open(cli.resolve_path("a.glb")).unwrap();
    original.set("ceiling.texture", "none").unwrap();
    assert_eq!(Preset::open(cli.resolve_path("edited.glb")).unwrap(), original);
}

fn run_godot(cli: &CliFixture, arguments: &str) {
    let mut command = cli.build_command(
        resolve_repository_path("target/tools/godot/run"),
        &format!("--headless --path . {arguments}"),
    );
    // Isolate Godot from the user's settings and caches.
    for variable in ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"] {
        command.env(variable, cli.resolve_path(".home"));
    }
    let stdout = assert_success(&mut command);
    assert!(arguments.contains("--import") || stdout.contains("every level passes"), "{stdout}");
}

/// Creates a Godot project and imports a `.glb` for each argument string in `levels`, next to its `.json`.
fn create_godot_project(levels: &[String]) -> CliFixture {
    let cli = CliFixture::new();
    cli.write_file("project.godot", "config_version=5\n");
    std::fs::copy(resolve_repository_path("tests/importers/godot.gd"), cli.resolve_path("judge.gd")).unwrap();
    for (seed, arguments) in levels.iter().enumerate() {
        for extension in ["glb", "json"] {
            cli.run_ok(&format!("export {arguments} --seed {seed} -o {seed}.{extension}"));
        }
    }
    run_godot(&cli, "--import");
    cli
}

#[test]
#[ignore = "needs Godot 4"]
fn godot_import_is_closed_and_walkable() {
    run_godot(
        &create_godot_project(&list_level_arguments(&[Style::Solid, Style::Organic])),
        "--fixed-fps 60 --script judge.gd -- closed walkable",
    );
    run_godot(
        &create_godot_project(&list_level_arguments(&[Style::Boxes])),
        "--fixed-fps 60 --script judge.gd -- walkable",
    );
}

#[test]
#[ignore = "needs Godot 4"]
fn godot_static_lightmap_import_is_valid_and_closed() {
    let cli = create_godot_project(&["mine".into(), "cavern --size 24x24 --set mesh.chunk_size=30".into()]);
    for import_file in ["0.glb.import", "1.glb.import"] {
        // Equivalent to selecting Static Lightmaps in the import dock.
        cli.write_file(
            import_file,
            cli.read_text(import_file).replace("meshes/light_baking=1", "meshes/light_baking=2"),
        );
    }
    run_godot(&cli, "--import");
    run_godot(&cli, "--script judge.gd -- closed lightmapped");
}

#[test]
#[ignore = "needs Godot 4"]
fn documented_godot_script_replaces_markers_with_scenes() {
    let (cli, page) = (
        create_godot_project(&["crypt".into()]),
        std::fs::read_to_string(resolve_repository_path("docs/godot.md")).unwrap(),
    );
    cli.write_file("swap.gd", page.split("```gdscript").nth(1).unwrap().split("```").next().unwrap());
    run_godot(&cli, "--script judge.gd -- swappable");
}
