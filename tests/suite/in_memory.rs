//! Opening from bytes and exporting to a writer must give the same results as their path-based equivalents.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};
use std::path::Path;

use anahori::{
    AssetResolver, BuiltIn, DirectoryResolver, Error, ExportOptions, Format, NoAssets, Preset, PrintSize,
    Progress,
};
use serde_json::json;

use crate::cli_fixture::CliFixture;
use crate::gltf_fixtures::{CUBE, write_model};

type AssetMap = BTreeMap<String, Vec<u8>>;

/// A preset that references each kind of asset, with both path separators.
const LEVEL_TOML: &str = r"format = 3
[grid]
width = 24
height = 24
[shape]
image = 'mask.png'
[[step]]
kind = 'rooms'
[[marker]]
name = 'Crates'
model = ['art\crate.gltf', 'other/crate.gltf']
[kit]
file = 'kits/cellar.toml'
[wall]
texture = './art/../wall.png'
";

/// Writes `level.toml` and its assets to a temporary directory. Returns the directory's fixture and the
/// assets' bytes.
fn create_project() -> (CliFixture, AssetMap) {
    let fixture = CliFixture::new();
    fixture.write_file("level.toml", LEVEL_TOML);
    fixture.write_file(
        "kits/cellar.toml",
        "[[prop]]\nname = 'Floors'\non = 'floors'\nmodel = '../art/slab.gltf'",
    );
    write_model(&fixture, "art/slab", &[&[[[0.0, -0.1, 0.0], [3.0, 0.0, 3.0]]]], |_| {});
    write_model(&fixture, "other/crate", &[CUBE], |_| {});
    write_model(&fixture, "art/crate", &[CUBE], |gltf| {
        gltf["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": 0 });
        gltf["textures"] = json!([{ "source": 0 }]);
        gltf["images"] = json!([{ "uri": "red%20wood.png" }]);
    });
    for path in ["wall.png", "art/red wood.png"] {
        image::RgbImage::from_pixel(4, 4, [200, 0, 0].into()).save(fixture.resolve_path(path)).unwrap();
    }
    let mask = image::GrayImage::from_fn(32, 32, |x, y| [if x > 24 && y > 24 { 255 } else { 0 }].into());
    mask.save(fixture.resolve_path("mask.png")).unwrap();
    let paths = [
        "art/crate.bin",
        "art/crate.gltf",
        "art/red wood.png",
        "art/slab.bin",
        "art/slab.gltf",
        "kits/cellar.toml",
        "mask.png",
        "other/crate.bin",
        "other/crate.gltf",
        "wall.png",
    ];
    let assets = paths.map(|path| (path.to_owned(), fixture.read_bytes(path))).into();
    (fixture, assets)
}

fn open_level(resolver: &dyn AssetResolver) -> Result<Preset, Error> {
    Preset::from_bytes(LEVEL_TOML.as_bytes(), "level.toml", resolver)
}

fn export_to_writer(preset: &Preset, format: Format, writer: impl Write) -> Result<(), Error> {
    preset.export_to(format, writer, &ExportOptions::default(), &Progress::default()).map(drop)
}

fn export_to_bytes(preset: &Preset, format: Format) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    export_to_writer(preset, format, &mut bytes).map(|()| bytes)
}

fn iter_single_file_formats() -> impl Iterator<Item = Format> {
    Format::ALL.iter().copied().filter(|&format| format != Format::Obj)
}

fn open_small_maze() -> Preset {
    let mut preset = Preset::open("maze").unwrap();
    (preset.layout.grid.width, preset.layout.grid.height) = (6, 5);
    preset
}

#[track_caller]
fn assert_error_contains<T>(result: Result<T, Error>, expected: &str) {
    let message = result.err().expect("expected an error").to_string();
    assert!(message.contains(expected), "expected {expected:?} in {message:?}");
}

#[test]
fn writer_export_equals_file_export() {
    let (fixture, progress) = (CliFixture::new(), Progress::default());
    let options = ExportOptions::default().with_print_size(PrintSize { width: 90.0, base: 2.0 });
    let mut preset_with_warning = open_small_maze();
    preset_with_warning.set("mesh.roughness", "0.123").unwrap();
    for preset in [Preset::open("keep").unwrap(), preset_with_warning] {
        for format in iter_single_file_formats() {
            let (name, mut bytes) =
                (format!("{}.{}", preset.layout.grid.width, format.extension()), Vec::new());
            let expected_warnings =
                preset.export_with_options(&fixture.resolve_path(&name), &options, &progress).unwrap();
            assert_eq!(preset.export_to(format, &mut bytes, &options, &progress).unwrap(), expected_warnings);
            assert!(bytes == fixture.read_bytes(&name), "{name} differs");
        }
    }
}

#[test]
fn toml_export_of_each_built_in_equals_the_saved_file() {
    let fixture = CliFixture::new();
    for built_in in BuiltIn::ALL {
        let (preset, name) = (built_in.to_preset().unwrap(), format!("{}.toml", built_in.name));
        preset.save(&fixture.resolve_path(&name)).unwrap();
        assert!(
            export_to_bytes(&preset, Format::Toml).unwrap() == fixture.read_bytes(&name),
            "{name} differs"
        );
    }
}

#[test]
fn writer_export_rejects_output_that_needs_side_files() {
    let preset = open_level(&create_project().1).unwrap();
    for (format, expected) in
        [(Format::Obj, "side files"), (Format::Toml, "references texture, model or kit")]
    {
        let mut bytes = Vec::new();
        assert_error_contains(export_to_writer(&preset, format, &mut bytes), expected);
        assert!(bytes.is_empty());
    }
}

#[test]
fn writer_export_reports_write_errors_cancellation_and_invalid_options() {
    let (preset, cancelled) = (open_small_maze(), Progress::default());
    cancelled.cancel();
    for format in iter_single_file_formats() {
        let result = export_to_writer(&preset, format, &mut [0; 10][..]);
        assert!(matches!(result, Err(Error::Write { .. })), "{format:?}: {result:?}");
        let result = preset.export_to(format, io::sink(), &ExportOptions::default(), &cancelled);
        assert!(matches!(result, Err(Error::Cancelled)), "{format:?}: {result:?}");
    }
    let options = ExportOptions::default().with_print_size(PrintSize { width: -1.0, base: 0.0 });
    assert_error_contains(preset.export_to(Format::Stl, io::sink(), &options, &Progress::default()), "width");
}

#[test]
fn every_resolver_gives_the_same_export_as_opening_the_file() {
    let (fixture, assets) = create_project();
    let expected_glb = fixture.export_bytes("level.toml", "glb");
    let requested_paths = RefCell::new(Vec::new());
    let read_and_record = |path: &str| {
        requested_paths.borrow_mut().push(path.to_owned());
        assets.read_asset(path)
    };
    let hash_map: HashMap<_, _> = assets.iter().map(|(path, bytes)| (path.as_str(), bytes)).collect();
    let resolvers: [&dyn AssetResolver; 4] =
        [&assets, &hash_map, &read_and_record, &DirectoryResolver::new(fixture.resolve_path(""))];
    for resolver in resolvers {
        let preset = open_level(resolver).unwrap();
        assert!(preset == Preset::open(fixture.resolve_path("level.toml")).unwrap());
        assert!(export_to_bytes(&preset, Format::Glb).unwrap() == expected_glb);
    }
    let mut requested_paths = requested_paths.into_inner();
    requested_paths.sort();
    assert_eq!(requested_paths, assets.into_keys().collect::<Vec<_>>());
}

#[test]
fn exports_and_maps_open_from_bytes_with_no_assets() {
    let (fixture, _) = create_project();
    for extension in ["glb", "txt"] {
        fixture.run_ok(&format!("export level.toml -o input.{extension}"));
    }
    let is_border = |x: u32, y: u32| x.is_multiple_of(6) || y.is_multiple_of(4);
    let map = image::GrayImage::from_fn(7, 5, |x, y| [if is_border(x, y) { 0 } else { 255 }].into());
    map.save(fixture.resolve_path("input.png")).unwrap();
    let utf16_text = "\u{feff}[[step]]\r\nkind = 'maze'".encode_utf16();
    fixture.write_file("input.TOML", utf16_text.flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    for name in ["input.glb", "input.txt", "input.png", "input.TOML"] {
        let preset = Preset::from_bytes(&fixture.read_bytes(name), name, &NoAssets).unwrap();
        assert!(
            export_to_bytes(&preset, Format::Glb).unwrap() == fixture.export_bytes(name, "glb"),
            "{name} differs"
        );
    }
}

#[test]
fn missing_asset_is_named_and_never_read_from_disk() {
    let (fixture, assets) = create_project();
    for missing_path in assets.keys() {
        let mut other_assets = assets.clone();
        other_assets.remove(missing_path);
        // Pass the preset's real path. Its directory contains every asset, so a fallback to disk would
        // succeed.
        let result =
            Preset::from_bytes(LEVEL_TOML.as_bytes(), fixture.resolve_path("level.toml"), &other_assets);
        let is_required_to_open = ["mask.png", "wall.png"].contains(&missing_path.as_str());
        assert_eq!(result.is_err(), is_required_to_open, "{missing_path}");
        let result = result.and_then(|preset| export_to_bytes(&preset, Format::Glb));
        assert_error_contains(result, &format!("cannot read {missing_path}"));
    }
    let text = format!("[wall]\ntexture = '{}'", fixture.resolve_path("wall.png").display());
    assert_error_contains(Preset::from_bytes(text.as_bytes(), "a.toml", &NoAssets), "has no such path");
}

#[test]
fn saving_writes_resolved_assets_and_keeps_missing_references() {
    let (fixture, mut assets) = create_project();
    let output = CliFixture::new();
    open_level(&assets).unwrap().save(&output.resolve_path("complete.toml")).unwrap();
    assert!(output.export_bytes("complete.toml", "glb") == fixture.export_bytes("level.toml", "glb"));

    let missing_paths = ["art/crate.gltf", "other/crate.gltf", "kits/cellar.toml"];
    assets.retain(|path, _| !missing_paths.contains(&path.as_str()));
    let preset = open_level(&assets).unwrap();
    assert_eq!(preset.iter_asset_errors().count(), missing_paths.len());
    preset.save(&output.resolve_path("incomplete.toml")).unwrap();
    assert!(missing_paths.iter().all(|path| output.read_text("incomplete.toml").contains(path)));
}

#[test]
fn model_cannot_reference_assets_outside_its_directory() {
    let (fixture, mut assets) = create_project();
    let cases = [
        ("../other/crate.bin", "not in its directory"),
        ("maps/../../other/crate.bin", "not in its directory"),
        ("..%5Cother%5Ccrate.bin", "not in its directory"),
        ("/other/crate.bin", "not in its directory"),
        ("red wood.png", "not a .bin"),
    ];
    for (uri, expected) in cases {
        write_model(&fixture, "art/crate", &[CUBE], |gltf| gltf["buffers"][0]["uri"] = json!(uri));
        assets.insert("art/crate.gltf".into(), fixture.read_bytes("art/crate.gltf"));
        assert_error_contains(export_to_bytes(&open_level(&assets).unwrap(), Format::Glb), expected);
    }
}

#[test]
fn invalid_bytes_give_the_same_error_as_the_file() {
    let fixture = CliFixture::new();
    let glb = export_to_bytes(&open_small_maze(), Format::Glb).unwrap();
    let cases: [(&str, &[u8]); 9] = [
        ("empty.toml", b""),
        ("typo.toml", b"[grid]\nwidht = 3"),
        ("latin1.toml", b"# \xe9\nseed = 1"),
        ("empty.glb", b""),
        ("truncated.glb", &glb[..glb.len() - 1]),
        ("text.png", b"not an image"),
        ("walls.txt", b"###\n###"),
        ("level.fbx", b"seed = 1"),
        ("no-extension", b"seed = 1"),
    ];
    for (name, bytes) in cases {
        fixture.write_file(name, bytes);
        let expected = Preset::open(fixture.resolve_path(name)).unwrap_err().to_string();
        assert!(expected.contains(name), "{expected}");
        assert_eq!(
            Preset::from_bytes(bytes, fixture.resolve_path(name), &NoAssets).unwrap_err().to_string(),
            expected
        );
    }
}

#[test]
fn resolver_errors_and_oversized_input_are_reported() {
    let deny_access = |_: &str| Err(io::Error::other("the archive is encrypted"));
    assert_error_contains(open_level(&deny_access), "cannot read mask.png: the archive is encrypted");

    let create_oversized_bytes = || vec![0; (128 << 20) + 1];
    let read_oversized = |_: &str| Ok(create_oversized_bytes());
    assert_error_contains(open_level(&read_oversized), "mask.png: the file is over the limit of 128 MiB");
    let result = Preset::from_bytes(&create_oversized_bytes(), Path::new("a.txt"), &NoAssets);
    assert_error_contains(result, "a.txt: the file is over the limit of 128 MiB");
}
