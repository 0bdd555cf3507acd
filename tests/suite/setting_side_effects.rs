//! Tests that a setting has no side effects on unrelated output, or else produces a warning.

use anahori::{Preset, Warning};
use glam::Vec3;
use serde_json::Value;

use crate::cli_fixture::CliFixture;
use crate::kits::{open_dungeon_with_kit, write_kits};
use crate::level_fixtures::{build_level_and_model, open_preset};
use crate::oracle::Scene;
use crate::support::with_settings;

fn assert_origin_only_translates(preset: &Preset) {
    let (level, center_model) = build_level_and_model(&with_settings(preset.clone(), "mesh.origin=center"));
    let (_, corner_model) = build_level_and_model(&with_settings(preset.clone(), "mesh.origin=corner"));
    let [width, depth] = level.metrics.size().map(|length| length as f32);
    assert!(
        center_model.props().count() > 20 && center_model.props().count() == corner_model.props().count()
    );
    for (expected, actual) in center_model.props().zip(corner_model.props()) {
        assert_eq!((&expected.name, expected.collision), (&actual.name, actual.collision));
        let translated =
            glam::Affine3A::from_translation(Vec3::new(width, 0.0, depth) / 2.0) * expected.world_transform;
        assert!(translated.abs_diff_eq(actual.world_transform, 1e-3), "{}", expected.name);
    }
}

#[test]
fn origin_does_not_affect_prop_selection() {
    let cli = write_kits();
    // The RNG is seeded from positions rounded to decimeters. On the thin grid, many positions are exactly on
    // a rounding boundary.
    for grid in ["", "grid.walls=thin grid.corridor_width=2.4 grid.wall_thickness=0.3"] {
        assert_origin_only_translates(&open_preset("crypt", grid));
        assert_origin_only_translates(&open_preset(
            "cavern",
            &format!("grid.width=30 grid.height=30 {grid}"),
        ));
        let mut kit_preset = open_dungeon_with_kit(&cli, "astride", grid).with_kit_inlined();
        let variants =
            ["astride.gltf", "block.gltf"].map(|name| cli.resolve_path(name).display().to_string());
        kit_preset.set("prop.walls.model", &variants.join(",")).unwrap();
        assert_origin_only_translates(&with_settings(kit_preset, "prop.floors.turn_jitter=180"));
    }
}

#[test]
fn prop_rules_do_not_affect_obj_or_stl() {
    let cli = CliFixture::new();
    let base_toml =
        "step = [{ kind = 'rooms' }]\nheight.descent = 4\nmesh = { corners = 'round', skirting = 0.3 }\n";
    let rules = "prop = [
        { name = 'Walls', on = 'walls', model = 'crate', light = true },
        { name = 'Stairs', on = 'stairs', model = 'steps' },
    ]";
    for extension in ["obj", "stl"] {
        cli.write_file("level.toml", base_toml);
        let expected = cli.export_bytes("level.toml", extension);
        cli.write_file("level.toml", format!("{base_toml}{rules}"));
        assert!(cli.export_bytes("level.toml", extension) == expected, "{extension}");
    }

    let floors = "prop = [{ name = 'Floors', on = 'floors', model = 'rubble' }]";
    cli.write_file(
        "large.toml",
        format!("step = [{{ kind = 'walk', floor = 1 }}]\ngrid = {{ width = 510, height = 510 }}\n{floors}"),
    );
    assert!(cli.run_err("export large.toml -o large.glb").contains("limit of 250000"));
    cli.run_ok("export large.toml -o large.stl");
}

fn list_model_names(glb: &[u8]) -> Vec<String> {
    Scene::parse(glb).nodes.iter().filter_map(|node| Some(node.get_model_name()?.to_owned())).collect()
}

#[test]
fn new_kit_replaces_embedded_kit() {
    let cli = write_kits();
    for kit in ["astride", "block"] {
        open_dungeon_with_kit(&cli, kit, "").save(&cli.resolve_path(&format!("with-{kit}.toml"))).unwrap();
    }
    cli.run_ok("export with-astride.toml -o first.glb");
    let expected = cli.export_bytes("with-block.toml", "glb");
    assert!(cli.export_bytes("first.glb --set kit.file=block.toml", "glb") == expected);
    assert_eq!(list_model_names(&cli.export_bytes("first.glb --set kit.file=none", "glb")), [""; 0]);

    cli.run_ok("export first.glb -o saved.toml");
    cli.write_file("saved.toml", cli.read_text("saved.toml").replace("file = \"\"", "file = \"block.toml\""));
    let count_walls =
        |glb: &[u8], kit: &str| list_model_names(glb).iter().filter(|&name| name == kit).count();
    let edited = cli.export_bytes("saved.toml", "glb");
    assert_eq!(
        ["astride", "block"].map(|kit| count_walls(&edited, kit)),
        [0, count_walls(&expected, "block")]
    );
}

#[test]
fn kit_mostly_overridden_by_preset_rules_warns() {
    let cli = write_kits();
    let mut preset = open_dungeon_with_kit(&cli, "astride", "").with_kit_inlined();
    preset.set("kit.file", cli.resolve_path("block.toml").to_str().unwrap()).unwrap();
    let warnings: Vec<_> = build_level_and_model(&preset).1.warnings.iter().map(Warning::to_string).collect();
    assert!(
        matches!(&warnings[..], [text] if text.contains("4 of the 4 rules") && text.contains("prop.walls"))
    );
}

fn list_info_warnings(arguments: &str) -> Vec<String> {
    let info: Value =
        serde_json::from_str(&CliFixture::new().run_ok(&format!("info {arguments} --json"))).unwrap();
    serde_json::from_value(info["warnings"].clone()).unwrap()
}

#[test]
fn info_reports_prop_warnings_whether_or_not_it_builds_the_model() {
    for size in [30, 1400] {
        let arguments = format!(
            "dungeon --set Treasure.model=stalactite --set mesh.corners=round --set grid.width={size} --set grid.height={size}"
        );
        let warnings = list_info_warnings(&format!(
            "{arguments} --set rooms.count={} --set rooms.or_fewer=true",
            size * 7
        ));
        assert!(matches!(&warnings[..], [text] if text.contains("no ceiling to hang from")), "{warnings:?}");
    }
}

#[test]
fn setting_ignored_by_style_warns() {
    let format_expected_warnings =
        |key: &str, style: &str| vec![format!("{key} has no effect with mesh.style = \"{style}\"")];
    assert_eq!(
        list_info_warnings("maze --set mesh.roughness=0.1"),
        format_expected_warnings("mesh.roughness", "solid")
    );
    assert_eq!(
        list_info_warnings("grotto --set mesh.skirting=0.2"),
        format_expected_warnings("mesh.skirting", "organic")
    );
    assert_eq!(
        list_info_warnings("grotto --set height.terrace=2"),
        format_expected_warnings("height.terrace", "organic")
    );
    assert_eq!(list_info_warnings("maze --set mesh.skirting=0.2"), [""; 0]);
}

#[test]
fn doorway_above_drop_warns() {
    let count_drops = |name: &str, settings: &str| {
        let get_drop_count = |warning: &Warning| {
            if let Warning::DoorwayAboveDrop { count, .. } = warning { *count } else { 0 }
        };
        build_level_and_model(&open_preset(name, settings))
            .1
            .warnings
            .iter()
            .map(get_drop_count)
            .sum::<usize>()
    };
    assert_eq!(count_drops("maze", "route.doors=true"), 2);
    assert_eq!(count_drops("maze", "route.doors=true mesh.ground=3"), 0);
    assert_eq!(count_drops("maze", "route.doors=true mesh.ground=3 grid.storeys=2"), 1);
    assert_eq!(count_drops("maze", "route.doors=true mesh.forecourt=3 grid.storeys=2"), 0);
}
