//! Tests importing maps from text and image files.

use anahori::config::WallMode;
use anahori::level::TileKind;
use anahori::{CellLocation, CellPos, Level, Preset};
use proptest::prelude::*;

use crate::cli_fixture::CliFixture;
use crate::oracle::{FloorGraph, TriangleList};
use crate::support::{
    any_painted_preset, build_model, create_preset, create_proptest_config, generate_level, try_generate,
    with_settings, with_storeys,
};

fn import_text_map(text: &str) -> Preset {
    let cli = CliFixture::new();
    cli.write_file("a.txt", text);
    Preset::open(cli.resolve_path("a.txt")).unwrap()
}

fn export_text_map(preset: &Preset) -> String {
    let cli = CliFixture::new();
    preset.export(&cli.resolve_path("a.txt"), &Default::default()).unwrap();
    cli.read_text("a.txt")
}

fn format_markers(preset: &Preset) -> Vec<String> {
    generate_level(preset).markers.iter().map(|marker| format!("{} {}", marker.kind, marker.cell)).collect()
}

#[test]
fn text_map_round_trips_despite_whitespace_variations() {
    let cli = CliFixture::new();
    let canonical = "#######\n#S..#.#\n###.#.#\n#G....#\n#######\n";
    for variant in [
        canonical.into(),
        canonical.replace('\n', " \r\n") + "\r\n\r\n",
        format!("\u{feff}{}", canonical.replace('\n', "\r")),
        canonical.replace(".#\n", ".\n"),
    ] {
        cli.write_file("a.txt", variant);
        assert_eq!(cli.export_bytes("a.txt", "txt"), canonical.as_bytes());
    }
    for name in ["cave", "maze", "fortress", "hedge-maze"] {
        cli.write_file("a.txt", cli.export_bytes(name, "txt"));
        assert!(cli.export_bytes("a.txt", "txt") == cli.read_bytes("a.txt"), "{name}");
    }
    cli.write_file("a.txt", "S.\n.G");
    assert_eq!(cli.export_bytes("a.txt", "txt"), b"####\n#S.#\n#.G#\n####\n");
}

proptest! {
    #![proptest_config(create_proptest_config(500))]

    #[test]
    fn exported_text_map_round_trips(preset in any_painted_preset(12), start in (0..12_u32, 0..12_u32)) {
        let mut preset = with_settings(preset, "route.doors=true");
        let Some(level) = try_generate(&preset) else { return Ok(()) };
        preset.layout.route.start = Some(CellPos::new(start.0, start.1)).filter(|&cell| level.grid().is_floor_cell(cell));
        let Some(level) = try_generate(&preset).filter(|level| level.start.position != level.goal.position) else { return Ok(()) };
        let text = export_text_map(&preset);
        assert_eq!(export_text_map(&import_text_map(&text)), text, "{:?}", level.warnings);
    }

    #[test]
    fn line_art_maze_imports_with_identical_floor(
        (seed, width, height) in (any::<u32>(), 1..9_usize, 1..9_usize),
        (corner_char, cell_width, cell_height) in (prop::sample::select(&['+', 'o'][..]), 1..5_usize, 1..3_usize),
        doorway_tiles in prop::collection::vec((0..19_u32, 0..19_u32), 0..40),
    ) {
        let mut maze = create_preset(&["maze"], &format!("seed={seed} grid.walls=thin grid.width={width} grid.height={height}"));
        maze.layout.constraints.doorways = doorway_tiles.into_iter().map(|(x, y)| anahori::TilePos::new(x as usize, y as usize).into()).collect();
        let level = generate_level(&maze);
        let mut text = String::new();
        for y in 0..level.grid().row_count() {
            let format_tile = |(x, tile)| match (x % 2, y % 2, tile) {
                (0, 0, _) => corner_char.to_string(),
                (0, _, tile) => if tile == TileKind::Wall { "|" } else { " " }.to_owned(),
                (_, _, tile) => if tile == TileKind::Wall { "-" } else { " " }.repeat(cell_width),
            };
            let line: String = level.grid().iter_row(y).enumerate().map(format_tile).collect();
            text += &format!("  {}\r\n", line.trim_end()).repeat(if y % 2 == 1 { cell_height } else { 1 });
        }
        prop_assume!(text.contains('-'));
        let reopened = import_text_map(&text);
        assert_eq!((reopened.layout.grid.walls, FloorGraph::from_level(&generate_level(&reopened)).floor_tiles), (WallMode::Thin, FloorGraph::from_level(&level).floor_tiles), "{text}");
    }

    #[test]
    fn shell_is_closed_with_arbitrary_doorways(
        mut preset in any_painted_preset(5),
        tiles in prop::collection::vec((0..11_u32, 0..11_u32), 0..80),
        style in prop::sample::select(&["mesh.corners=sharp", "mesh.corners=round", "mesh.style=organic"][..]),
        ceiling in any::<bool>(),
    ) {
        preset.layout.constraints.doorways = tiles.into_iter().map(|(x, y)| anahori::TilePos::new(x as usize, y as usize).into()).collect();
        let preset = with_settings(preset, &format!("{style} mesh.ceiling={ceiling}"));
        let Some(level) = try_generate(&preset) else { return Ok(()) };
        TriangleList::from_model(&build_model(&preset, &level)).assert_closed();
    }
}

#[test]
fn spaces_are_floor_only_inside_walls() {
    let cases = [
        ("#######\n#S  # #\n### # #\n#G    #\n#######", "#######\n#S..#.#\n###.#.#\n#G....#\n#######\n"),
        ("\n   █████\n   █S G█\n   █████\n", "#####\n#S.G#\n#####\n"),
        ("# # # # #\n# S . G #\n# # # # #", "#####\n#S.G#\n#####\n"),
        // The space that marks the exit was trimmed as trailing whitespace.
        ("# ###\n#   #\n###\n#####", "#.###\n#S..#\n###G.\n#####\n"),
        ("#S###\n#   #\n###G#", "#.###\n#S.G#\n###.#\n"),
        ("#  ###\n#    #\n###  #", "##.#####\n##S.####\n##....##\n####G.##\n####.###\n"),
        (" ==+==+\n|S  G |\n+==+==+", "#####\n#S.G#\n#####\n"),
        ("  ###\n###S#\n#G  #\n#####", "#####\n###S#\n#G..#\n#####\n"),
        ("#######\n#S.  G#\n#######\n#     #\n#######", "#######\n#S...G#\n#######\n#######\n#######\n"),
    ];
    for (text, expected) in cases {
        assert_eq!(export_text_map(&import_text_map(text)), expected);
    }
}

#[test]
fn unreserved_characters_import_as_markers() {
    let block_preset = import_text_map("########\n#S aA G#\n#G T$TS#\n########");
    assert_eq!(
        [block_preset.layout.route.start, block_preset.layout.route.goal],
        [Some(CellPos::new(0, 0)), Some(CellPos::new(5, 0))]
    );
    assert_eq!(
        format_markers(&block_preset),
        ["$ [3, 1]", "A [3, 0]", "G [0, 1]", "S [5, 1]", "T [2, 1]", "T [4, 1]", "small a [2, 0]"]
    );
    assert_eq!(Preset::from_toml(&block_preset.to_toml()).unwrap(), block_preset);

    let line_art_preset =
        import_text_map("o---o---o---o\n| S | G   G |\no   o   o---o\n|         k |\no---o---o---o");
    assert_eq!(
        (format_markers(&line_art_preset), generate_level(&line_art_preset).route.len()),
        (vec!["G [2, 0]".into(), "k [2, 1]".into()], 4)
    );
}

#[test]
fn ambiguous_map_reports_position_and_cause() {
    let cli = CliFixture::new();
    let cases = [
        ("XXX\nX.X\nXXX", "line 1: column 1: 'X' could be wall or floor"),
        ("\n #####\n #.|.#\n #####", "line 3: column 4: '|' could be wall or floor"),
        ("Level 1\n###\n#.#\n###", "line 1: column 1: this line has no wall"),
        ("###\n#\t#\n###", "line 2: column 2: '\\t' has no clear width"),
        ("####\n#  #\n\n#  #\n####", "line 3: column 1: this line is empty"),
        ("  # #\n### #\n#S  #\n#####", "the blank space around the plan runs into it"),
        ("My maze\n+--+\n|  |\n+--+", "line 1: column 1: this line has a word"),
        ("+---+---+\n| |     |\n+---+---+", "line 2: column 3: this wall is not in line"),
        ("+---+--+\n|      |\n+---+--+", "evenly spaced"),
        ("+--+\n|  | exit\n+--+", "line 2: column 1: this line has a word"),
        ("+--+\n|  | x\n+--+", "line 2: column 6: 'x' lies outside the maze"),
        ("+--+\n|  |\n+~~+\n|  |\n+--+", "line 3: column 2: expected + - |"),
        ("###\n###", "no floor"),
        ("", "no floor"),
    ];
    for (text, expected) in cases {
        cli.write_file("a.txt", text);
        let message = cli.run_err("info a.txt");
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn image_imports_as_one_tile_per_pixel() {
    let cli = CliFixture::new();
    let map_rows = ["#.#####", "#S..#.#", "###.#.#", "#....G.", "#######"];
    let write_image = |margin: u32, get_color: &dyn Fn(u8) -> [u8; 3]| {
        let get_symbol = |x: u32, y: u32| {
            map_rows
                .get(y.wrapping_sub(margin) as usize)?
                .as_bytes()
                .get(x.wrapping_sub(margin) as usize)
                .copied()
        };
        image::RgbImage::from_fn(7 + 2 * margin, 5 + 2 * margin, |x, y| {
            get_color(get_symbol(x, y).unwrap_or(b'.')).into()
        })
        .save(cli.resolve_path("a.png"))
        .unwrap();
    };
    let get_plain_color = |symbol| if symbol == b'#' { [0; 3] } else { [255; 3] };
    let get_marked_color = |symbol| match symbol {
        b'S' => [0, 200, 0],
        b'G' => [255, 0, 0],
        other => get_plain_color(other),
    };
    for (margin, get_color) in
        [(0, &get_plain_color as &dyn Fn(u8) -> _), (3, &get_plain_color), (0, &get_marked_color)]
    {
        write_image(margin, get_color);
        assert_eq!(cli.export_bytes("a.png", "txt"), format!("{}\n", map_rows.join("\n")).as_bytes());
    }
    let small_image = image::open(cli.resolve_path("a.png")).unwrap();
    small_image
        .resize(70, 50, image::imageops::FilterType::Nearest)
        .save(cli.resolve_path("large.png"))
        .unwrap();
    assert_eq!(cli.export_bytes("large.png", "txt"), cli.export_bytes("a.png", "txt"));
    assert!(cli.run_err("export a.png -o a.png").contains("--in-place"));

    write_image(0, &|symbol| if symbol == b'S' { [128; 3] } else { get_plain_color(symbol) });
    assert!(cli.run_err("info a.png").contains("pixel [1, 1]: a plan is black and white"));
    let inverted_tiles = String::from_utf8(cli.export_bytes("maze", "txt")).unwrap().replace('\n', "");
    image::GrayImage::from_fn(33, 33, |x, y| {
        [255 * u8::from(inverted_tiles.as_bytes()[(y * 33 + x) as usize] == b'#')].into()
    })
    .save(cli.resolve_path("a.png"))
    .unwrap();
    assert!(cli.run_err("info a.png").contains("if white is wall, invert the image"));
}

/// Returns the lower storey and the bottom-to-top tiles of each stairwell in `level`, sorted.
fn list_stairwell_tiles(level: &Level) -> Vec<(u8, Vec<[usize; 2]>)> {
    let stairwells = level.stairwells.iter();
    let mut tiles: Vec<_> = stairwells
        .map(|stairwell| {
            (
                stairwell.storey,
                stairwell.list_floor_tiles(&level.metrics).into_iter().map(Into::into).collect(),
            )
        })
        .collect();
    tiles.sort();
    tiles
}

/// Asserts that `preset`, which generates `level`, round-trips through a text map. Returns the imported
/// preset.
fn assert_storeys_round_trip(preset: &Preset, level: &Level) -> Preset {
    let text = export_text_map(preset);
    let reopened = import_text_map(&text);
    let reopened_level = generate_level(&reopened);
    assert_eq!(list_stairwell_tiles(&reopened_level), list_stairwell_tiles(level), "{text}");
    assert_eq!(export_text_map(&reopened), text);
    assert_eq!(reopened_level.route.is_empty(), level.route.is_empty(), "{text}");
    assert!(reopened_level.markers.is_empty(), "{text}");
    reopened
}

#[test]
fn multi_storey_maps_round_trip_tiles_endpoints_and_stairwells() {
    let cases = [
        ("keep", ""),
        ("keep", "grid.storeys=8 route.start_storey=5 route.goal_storey=2"),
        ("maze", "grid.storeys=3 grid.walls=thin route.doors=true"),
        ("maze", "grid.storeys=2 grid.walls=thin stairwells.shape=turning stairwells.count=3"),
        ("maze", "grid.storeys=3 grid.walls=thick grid.width=21 grid.height=21 stairwells.count=2"),
        ("cave", "grid.storeys=4 grid.width=30 grid.height=24 shape.kind=circle route.start_storey=4"),
        ("cave", "grid.storeys=2 grid.width=24 grid.height=24 grid.tile_size=10 stairwells.count=4"),
        ("cave", "grid.storeys=2 grid.width=14 grid.height=14 grid.tile_size=1 grid.storey_height=20"),
    ];
    for (name, settings) in cases {
        for seed in 0..20 {
            let preset = with_settings(Preset::open(name).unwrap(), &format!("seed={seed} {settings}"));
            let reopened = assert_storeys_round_trip(&preset, &generate_level(&preset));
            assert_eq!(Preset::from_toml(&reopened.to_toml()).unwrap(), reopened);
            if seed == 0 {
                TriangleList::from_model(&build_model(&reopened, &generate_level(&reopened))).assert_closed();
            }
        }
    }
}

proptest! {
    #![proptest_config(create_proptest_config(400))]

    #[test]
    fn random_multi_storey_maps_round_trip(preset in with_storeys(any_painted_preset(12))) {
        let Some(level) = try_generate(&preset).filter(|level| level.start != level.goal) else { return Ok(()) };
        assert_storeys_round_trip(&preset, &level);
    }
}

#[test]
fn storeys_round_trip_when_a_post_edit_blocks_a_stairwell() {
    for seed in 0..10 {
        let mut preset = with_settings(Preset::open("keep").unwrap(), &format!("seed={seed}"));
        let stairwell = generate_level(&preset).stairwells.remove(0);
        let blocked_cell = stairwell.landings[1].to_adjacent(stairwell.get_end_directions()[1]);
        preset.layout.post_edits.cells.set(CellLocation::new(1, blocked_cell), Some(false));
        let level = generate_level(&preset);
        assert!(!level.storey(1).grid.is_floor_cell(blocked_cell));
        assert_storeys_round_trip(&preset, &level);
    }
}

const TWO_STOREYS: &str = "\
Storey 1
#########
#.......#
#.#####.#
#G.<<<#.#
#########

Storey 2
#########
#T.....S#
#######.#
###>>>..#
#########
";

#[test]
fn storeys_import_with_any_line_ending_indent_or_spacing() {
    let map_rows = |map_row: fn(&str) -> String| -> String {
        let map_line = |line: &str| if line.starts_with('#') { map_row(line) } else { line.to_owned() };
        TWO_STOREYS.lines().map(|line| map_line(line) + "\n").collect()
    };
    for text in [
        TWO_STOREYS.to_owned(),
        TWO_STOREYS.replace('\n', "\r\n"),
        TWO_STOREYS.replace('\n', "\r"),
        format!("\u{feff}{TWO_STOREYS}"),
        TWO_STOREYS.replace('\n', " \t\r\n"),
        TWO_STOREYS.replace("\n\n", "\n").trim_end().to_owned(),
        format!("\n\n{}\n\n", TWO_STOREYS.replace("1\n", "1\n\n")),
        TWO_STOREYS.replace("Storey", "STOREY").replace('.', " "),
        map_rows(|row| format!("    {row}")),
        map_rows(|row| row.chars().flat_map(|symbol| [symbol, ' ']).collect()),
    ] {
        let preset = import_text_map(&text);
        let level = generate_level(&preset);
        assert_eq!(export_text_map(&preset), TWO_STOREYS.replace('T', "."), "{text:?}");
        assert_eq!(
            [level.start, level.goal],
            [CellLocation::new(1, CellPos::new(6, 0)), CellLocation::new(0, CellPos::new(0, 2))]
        );
        assert_eq!(list_stairwell_tiles(&level), [(0, vec![[3, 3], [4, 3], [5, 3]])]);
        assert_eq!(
            level.markers.iter().map(|marker| marker.location()).collect::<Vec<_>>(),
            [CellLocation::new(1, CellPos::new(0, 0))]
        );
        assert_eq!((level.route.len(), preset.layout.grid.tile_size), (9, 2.0));
    }
}

#[test]
fn tile_size_grows_until_short_stairs_can_climb_a_storey() {
    let preset = import_text_map(&TWO_STOREYS.replace("G.<<<", "G..<<").replace("#>>>", "##>>"));
    // Climbing 4 m at 35 degrees takes 5.71 m, which is 2.86 m for each of two tiles.
    assert_eq!(preset.layout.grid.tile_size, 3.0);
    assert_eq!(list_stairwell_tiles(&generate_level(&preset)), [(0, vec![[4, 3], [5, 3]])]);
}

#[test]
fn invalid_storeys_report_the_line_and_cause() {
    let replace_text = |from: &str, to: &str| TWO_STOREYS.replace(from, to);
    let nine_storeys = (1..=9).map(|number| format!("Storey {number}\n.\n")).collect();
    let cases = [
        (replace_text("Storey 2", "Storey 3"), "line 8: column 1: expected \"Storey 2\""),
        (replace_text("Storey 1", "Storey 2"), "line 1: column 1: expected \"Storey 1\""),
        (nine_storeys, "line 17: column 1: the limit is 8 storeys"),
        (format!("{TWO_STOREYS}Storey 3"), "line 14: column 1: this storey has no rows"),
        (replace_text("#T.....S#\n", ""), "line 9: column 1: this storey is 9x4 tiles and storey 1 is 9x5"),
        (replace_text("T", "|"), "line 10: column 2: '|' could be wall or floor"),
        (replace_text("T", ">"), "line 10: column 2: this `>` has no `<` under it"),
        (replace_text("T", "<"), "line 10: column 2: this `<` leads up from the top storey"),
        (replace_text(">>>", ">>."), "line 5: column 4: each `<` of these stairs needs a `>`"),
        (replace_text("G.<", "G#<"), "line 5: column 4: these stairs have no floor in front"),
        (replace_text("<#.", "<.."), "line 5: column 4: these stairs need wall around them"),
        (
            replace_text("#G.<<<", "#G<<<<").replace("#>", ">>").replace("#.#####.#", "#######.#"),
            "line 5: column 3: these stairs need two tiles",
        ),
        (replace_text(">..", ">#."), "line 5: column 4: on the storey above, these stairs need wall"),
        (replace_text("<<<", "<##"), "line 5: column 4: stairs must be one tile wide and at least two long"),
        (replace_text("#.#####.#", "#.##<##.#"), "line 4: column 5: stairs must be one tile wide"),
        (replace_text("<#.#", "<<<<"), "line 5: column 4: these stairs touch the edge"),
        (TWO_STOREYS.replace(['<', '>'], "#"), "no stairs lead from storey 1 to storey 2"),
        (
            "Storey 1\n+-+\n| |\n+-+".to_owned(),
            "line 2: column 1: a plan with storey titles must be drawn in blocks",
        ),
    ];
    let cli = CliFixture::new();
    for (text, expected) in cases {
        cli.write_file("a.txt", text);
        let message = cli.run_err("info a.txt");
        assert!(message.contains(expected), "expected {expected:?}, got {message}");
    }
}
