//! Tests that exported material names are unique and trigger none of Godot's import hints.

use std::collections::HashSet;

use anahori::Preset;
use serde_json::{Value, json};

use crate::cli_fixture::CliFixture;
use crate::gltf_fixtures::{CUBE, export_and_reopen, write_model};

/// Returns the TOML of a preset with doors, in which each of `names` is the floor material of one room.
fn build_preset_toml(names: &[String]) -> String {
    let format_tables = |(index, name): (usize, &String)| {
        format!("[[role]]\nname = 'R{index}'\n[[material]]\nname = '{name}'\nrole = 'R{index}'\n")
    };
    let tables: String = names.iter().enumerate().map(format_tables).collect();
    format!(
        "[grid]\nwidth = 80\nheight = 80\n[[step]]\nkind = 'rooms'\ncount = 20\n[doors]\nshare = 1\n{tables}"
    )
}

fn list_material_names(file: &Value) -> Vec<&str> {
    file["materials"].as_array().unwrap().iter().map(|material| material["name"].as_str().unwrap()).collect()
}

/// Returns whether `name` triggers a Godot import hint. Godot matches a hint case-insensitively, after `$`
/// anywhere, or as a suffix before trailing digits.
fn has_godot_hint(name: &str) -> bool {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit() || c <= ' ' || c == '_').to_lowercase();
    ["alpha", "vcol"].iter().any(|hint| {
        stem.contains(&format!("${hint}"))
            || stem.ends_with(&format!("-{hint}"))
            || stem.ends_with(&format!("_{hint}"))
    })
}

#[test]
fn names_are_unique_and_trigger_no_hint() {
    let cli = CliFixture::new();
    let literal_names =
        ["DoorWood", "DoorIron", "Spark", "Wall_alpha", "Wallalpha", "Pit VCOL 2", "a$alpha", "b-vcol_alpha"];
    let mut names = literal_names.map(str::to_owned).to_vec();
    // The deduplication number replaces the last letters of these names, which exposes the `alpha` suffix.
    names.extend([34, 38].map(|length| format!("{}_alphabet", "x".repeat(length))));
    names.push(format!("{}.alphabet", "x".repeat(38)));
    write_model(&cli, "cube", &vec![CUBE; names.len()], |file| {
        file["materials"] = names.iter().map(|name| json!({ "name": name })).collect();
        (0..names.len()).for_each(|index| file["meshes"][index]["primitives"][0]["material"] = index.into());
    });
    cli.write_file(
        "a.toml",
        build_preset_toml(&names) + "[[marker]]\nname = 'Cube'\nmodel = 'cube.gltf'\nlight = true\n",
    );

    let export = export_and_reopen(&cli, "a.toml");
    let exported_names = list_material_names(&export);
    assert!(
        exported_names.len() > 2 * names.len() && exported_names.contains(&"DoorWood2"),
        "{exported_names:?}"
    );
    assert_eq!(
        exported_names.iter().collect::<HashSet<_>>().len(),
        exported_names.len(),
        "{exported_names:?}"
    );
    assert_eq!(exported_names.iter().find(|name| has_godot_hint(name)), None);
}

#[test]
fn model_material_that_differs_only_in_case_is_renamed() {
    let cli = CliFixture::new();
    write_model(&cli, "cube", &[CUBE; 3], |file| {
        file["materials"] = json!([{ "name": "floor" }, { "name": "Oak" }, { "name": "OAK" }]);
        (0..3).for_each(|index| file["meshes"][index]["primitives"][0]["material"] = index.into());
    });
    let export = export_and_reopen(&cli, "dungeon --set Enemy.model=cube.gltf");
    assert_eq!(list_material_names(&export)[..3], ["floor_2", "Oak", "OAK_2"]);
}

#[test]
fn texture_of_renamed_material_resolves_after_external_image_rename() {
    let cli = CliFixture::new();
    image::RgbImage::new(5, 7).save(cli.resolve_path("tiles.png")).unwrap();
    for name in ["Wall_alpha", "DoorWood"] {
        cli.write_file("a.toml", build_preset_toml(&[name.to_owned()]) + "texture = 'tiles.png'\n");
        let mut bytes = cli.export_bytes("a.toml", "glb");
        let image_name = br#""name":"tiles.png""#;
        let offset = bytes.windows(image_name.len()).position(|window| window == image_name).unwrap();
        bytes[offset..][..image_name.len()].copy_from_slice(br#""name":"Image_001""#);
        cli.write_file("edited.glb", bytes);
        assert_eq!(
            Preset::open(cli.resolve_path("edited.glb")).unwrap().materials.images["tiles.png"].size,
            [5, 7]
        );
    }
}
