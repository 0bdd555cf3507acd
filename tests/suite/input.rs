//! Tests parsing of variant encodings and spellings, invalid presets and corrupted files.

use anahori::Preset;
use proptest::prelude::*;

use crate::cli_fixture::CliFixture;
use crate::support::create_proptest_config;

const CANONICAL_PRESET: &str = "format = 1\nseed = 5\n[grid]\nwidth = 12\nheight = 9\ntile_size = 2.0\n[[step]]\nkind = \"maze\"\nalgorithm = \"hunt-and-kill\"\n";

#[test]
fn encoding_case_and_line_endings_do_not_change_output() {
    let cli = CliFixture::new();
    cli.write_file("clean.toml", CANONICAL_PRESET);
    let expected = cli.export_bytes("clean.toml", "glb");
    let utf16: Vec<_> =
        format!("\u{feff}{CANONICAL_PRESET}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let edits = [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("format", "\u{feff}format"),
        ("2.0", "2"),
        ("12", "12.0"),
        ("\"maze", "\"Maze"),
        ("hunt-and-kill", "Hunt_And_Kill"),
        ("[grid]\nwidth", "[Grid]\n\tWIDTH"),
        ("[[step]]", "[step]"),
        ("format = 1\n", ""),
    ];
    for variant in
        edits.map(|(from, to)| CANONICAL_PRESET.replace(from, to).into_bytes()).into_iter().chain([utf16])
    {
        cli.write_file("私の 迷路/a b.TOML", &variant);
        assert!(
            cli.export_bytes("'私の 迷路/a b.TOML'", "GLB") == expected,
            "{}",
            String::from_utf8_lossy(&variant)
        );
    }
    assert!(
        cli.export_bytes("Maze --size 12X9 --set 'Mesh.Style = Boxes'", "glb")
            == cli.export_bytes("maze --size 12x9 --set mesh.style=boxes", "glb")
    );
}

#[test]
fn invalid_preset_reports_line_and_allowed_values() {
    let cli = CliFixture::new();
    let cases = [
        ("2.0", "2,5", "line 6: write decimals with a point"),
        ("width", "widht", "line 4: unknown key \"widht\"; the nearest is \"width\""),
        ("[[step]]", "[[steps]]", "line 7: unknown key \"steps\"; the nearest is \"step\""),
        ("2.0", "nan", "line 6: grid.tile_size: expected a number from 0.1 to 20, found NaN"),
        ("12", "0", "line 4: grid.width: expected a whole number from 1 to 4096, found 0"),
        ("12", "12.5", "line 4: grid.width: expected a whole number"),
        ("seed = 5", "seed = -1", "line 2: seed: expected a whole number from 0 to 4294967295"),
        ("format = 1", "hexagons = true\nformat = 4", "line 2: format 4 is newer"),
        ("\"maze\"", "\"mase\"", "line 8: kind: expected one of walk, cellular, maze"),
        ("\"maze\"", "“maze”", "line 8: use straight quotes"),
        ("height =", "height\u{3000}=", "line 5: this line has a non-breaking or full-width space"),
        ("height", "Width", "line 5: \"Width\" is given twice"),
        ("kill\"\n", "ki", "line 9"),
        (CANONICAL_PRESET, "", "empty"),
        (CANONICAL_PRESET, &"[[step]]\nkind = \"walk\"\n".repeat(65), "the limit is 64"),
    ];
    for (from, to, expected) in cases {
        cli.write_file("a.toml", CANONICAL_PRESET.replace(from, to));
        let message = cli.run_err("export a.toml -o a.glb");
        assert!(message.starts_with("error: a.toml") && message.contains(expected), "{message}");
    }
    let argument_cases = [
        ("cave --set walk.floor=0,3", "write decimals with a point"),
        ("cave --set walk.flor=1", "the nearest is walk.floor"),
        ("cave --set maze.bias=0", "no step called \"maze\""),
        ("cave --set walk.walkers=1001", "from 1 to 1000"),
        ("cave --size 4097x1", "from 1 to 4096"),
        ("cave --set wall.texture=gone.png", "wall.texture: cannot read gone.png"),
        ("caev", "did you mean \"cave\""),
    ];
    for (arguments, expected) in argument_cases {
        assert!(cli.run_err(&format!("info {arguments}")).contains(expected), "{arguments}");
    }
    assert_eq!(cli.list_files(), ["a.toml"]);
}

#[test]
fn truncated_or_third_party_glb_reports_the_cause() {
    let cli = CliFixture::new();
    let original = cli.export_bytes("maze", "glb");
    let offset = original.windows(14).position(|window| window == b"anahori_preset").unwrap();
    let third_party_glb = [&original[..offset], b"someone_else's", &original[offset + 14..]].concat();
    for (bytes, expected) in [
        (&original[..original.len() - 9], "cut short"),
        (&original[..10], "cut short"),
        (&third_party_glb, "holds no preset"),
    ] {
        cli.write_file("a.glb", bytes);
        assert!(cli.run_err("info a.glb").contains(expected));
    }
}

/// The `.toml`, `.txt` and `.glb` exports of a painted preset that uses most value kinds.
static SAMPLE_FILES: std::sync::LazyLock<[(&str, Vec<u8>); 3]> = std::sync::LazyLock::new(|| {
    let cli = CliFixture::new();
    image::GrayImage::from_fn(4, 4, |x, _| [x as u8 * 80].into()).save(cli.resolve_path("a.png")).unwrap();
    let arguments = "catacombs --size 9x9 --set shape.image=a.png --set 'paint.cells=1,1 ..#' --set floor.texture=none --set wall_top.texture=none --set ceiling.texture=none --set wall.texture=a.png";
    let preset = String::from_utf8(cli.export_bytes(arguments, "toml")).unwrap().replace("a.png", "none");
    [
        ("a.toml", preset.into_bytes()),
        ("a.txt", cli.export_bytes(arguments, "txt")),
        ("a.glb", cli.export_bytes(arguments, "glb")),
    ]
});

proptest! {
    #![proptest_config(create_proptest_config(3000))]

    #[test]
    fn corrupted_file_parses_or_error_names_the_file(sample_index in 0..3_usize, edits in prop::collection::vec((0..5000_usize, 0..12_usize, "[-0-9.,#\"=\\[\\]\n a-zé]{0,3}"), 1..4)) {
        let (cli, (name, mut bytes)) = (CliFixture::new(), SAMPLE_FILES[sample_index].clone());
        for (offset, removed_length, inserted) in edits {
            let offset = offset % bytes.len().max(1);
            // Preserve the length of a `.glb`, so that the corrupted file passes header validation.
            let removed_length = if sample_index == 2 { inserted.len() } else { removed_length.saturating_sub(6) };
            bytes.splice(offset..bytes.len().min(offset + removed_length), inserted.bytes());
        }
        cli.write_file(name, bytes);
        match Preset::open(cli.resolve_path(name)) {
            Err(error) => assert!(error.to_string().contains(name), "{error}"),
            Ok(preset) if preset.materials.images.is_empty() => assert_eq!(Preset::from_toml(&preset.to_toml()).unwrap(), preset),
            Ok(preset) => assert!(preset.materials.images.keys().all(|name| !name.contains('/'))),
        }
    }
}
