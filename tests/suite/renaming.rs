//! Tests that renaming a marker set, a role or a room prefab changes only names.

use anahori::config::{MarkerRule, TableArray};
use anahori::params::{fold_name, is_same_name};
use anahori::{Level, Preset, Warning};

use crate::cli_fixture::CliFixture;
use crate::oracle::Scene;
use crate::support::{generate_level, with_settings};

/// A preset that uses every RNG stream seeded from a name, and every kind of reference to a name.
const PRESET: &str = r#"
format = 2
step = [{ kind = "rooms", count = 7 }]
route = { goal_role = "Den" }
locks = { count = 1, or_fewer = true, key_role = "Den" }
room = [{ name = "Shrine", count = 2, markers = { C = "Chest", c = "chest", D = "Dust" }, plan = "C.c\nD.M" }]
role = [{ name = "Holy", room = "Shrine" }, { name = "Den", pick = "rest", share = 0.5 }]
marker = [
    { name = "Chest", count = 4, facing = "random", role = "Den" },
    { name = "M", count = 3, facing = "random", outside_role = "Den" },
]
prop = [{ name = "Boxes", marker = "Chest", role = "Den", model = "crate" }]
material = [{ name = "Dark", role = "Den" }]
"#;

const RENAMES: [(TableArray, usize, &str, &str); 4] = [
    (TableArray::Markers, 0, "Chest", "Trove"),
    (TableArray::Markers, 1, "M", "Ant"),
    (TableArray::Roles, 1, "Den", "Lair"),
    (TableArray::RoomPrefabs, 0, "Shrine", "Chapel"),
];

/// Returns [`PRESET`] with `seed` and a post-edit that moves its first chest to Start.
fn create_preset(seed: u32) -> Preset {
    let mut preset = with_settings(Preset::from_toml(PRESET).unwrap(), &format!("seed={seed}"));
    let level = generate_level(&preset);
    preset.layout.post_edits.get_or_insert_marker_edit(&level.markers[0]).to = Some(level.start);
    preset
}

fn replace_name(mut level: Level, old: &str, new: &str) -> Level {
    let kinds = level.markers.iter_mut().map(|marker| &mut marker.kind);
    kinds.chain(&mut level.roles).filter(|name| *name == old).for_each(|name| *name = new.to_owned());
    level
}

fn assert_references_are_updated(preset: &Preset) {
    let (rule, role) = (&preset.prop_config.props[0].rule, &preset.layout.roles[1].name);
    assert_eq!(rule.marker.0, preset.layout.markers[0].name);
    assert_eq!([&rule.role.0, &preset.materials.role_materials[0].rule.role.0], [role; 2]);
}

#[test]
fn rename_changes_only_the_name() {
    for seed in 0..20 {
        let mut preset = create_preset(seed);
        let mut expected = generate_level(&preset);
        for (list, index, old, new) in RENAMES {
            preset.rename(list, index, new);
            expected = replace_name(expected, old, new);
            assert!(generate_level(&preset) == expected, "seed {seed}, {old}");
            assert_references_are_updated(&preset);
            assert_eq!(Preset::from_toml(&preset.to_toml()).unwrap(), preset);
        }
    }
}

#[test]
fn editing_a_name_in_a_saved_file_changes_only_the_name() {
    for seed in 0..10 {
        let mut preset = create_preset(seed);
        let mut expected = generate_level(&preset);
        for (list, index, original, renamed) in RENAMES {
            // The second edit applies to a file in which the name already differs from the id.
            for (old, new) in [(original, renamed), (renamed, &format!("{renamed} B"))] {
                let text =
                    preset.to_toml().replace(&format!("\nname = \"{old}\""), &format!("\nname = \"{new}\""));
                preset = Preset::from_toml(&text).unwrap();
                expected = replace_name(expected, old, new);
                assert_eq!(preset.list_names(list)[index], new);
                assert!(generate_level(&preset) == expected, "seed {seed}, {old}");
                assert_references_are_updated(&preset);
            }
        }
    }
}

#[test]
fn kit_rule_matches_name_before_id() {
    let cli = CliFixture::new();
    cli.write_file(
        "kit.toml",
        "prop = [{ name = 'Boxes', marker = 'Chest', model = 'crate' }, { name = 'Urns', marker = 'Pot', role = 'Den', model = 'urn' }]",
    );
    cli.write_file(
        "level.toml",
        "step = [{ kind = 'rooms', count = 5 }]\nkit = { file = 'kit.toml' }\nrole = [{ name = 'Den' }]\n\
         marker = [{ name = 'Chest', count = 2 }, { name = 'Pot', count = 1, role = 'Den' }, { name = 'Coin', count = 5 }]",
    );
    let count_props = |preset: &Preset| {
        preset.save(&cli.resolve_path("saved.toml")).unwrap();
        let scene = Scene::parse(&cli.export_bytes("saved.toml", "glb"));
        let count_instances =
            |model_name| scene.nodes.iter().filter(|node| node.get_model_name() == Some(model_name)).count();
        [count_instances("crate"), count_instances("urn")]
    };
    let mut preset = Preset::open(cli.resolve_path("level.toml")).unwrap();
    assert_eq!(count_props(&preset), [2, 1]);
    preset.rename(TableArray::Markers, 0, "Loot");
    preset.rename(TableArray::Roles, 0, "Lair");
    assert_eq!(count_props(&preset), [2, 1]);
    preset.rename(TableArray::Markers, 2, "Chest");
    assert_eq!(count_props(&preset), [5, 1]);
}

#[test]
fn renaming_set_named_key_preserves_lock_key_edits() {
    let text = "step = [{ kind = 'rooms', count = 7 }]\nlocks = { count = 1 }\nmarker = [{ name = 'Key', count = 1 }]";
    let mut preset = Preset::from_toml(text).unwrap();
    let unedited = generate_level(&preset);
    preset
        .layout
        .post_edits
        .get_or_insert_marker_edit(&unedited.markers[unedited.key_marker_indices[0]])
        .to = Some(unedited.start);
    preset.rename(TableArray::Markers, 0, "Gem");
    for mut preset in [Preset::from_toml(&preset.to_toml()).unwrap(), preset] {
        let level = generate_level(&preset);
        let key = &level.markers[level.key_marker_indices[0]];
        assert_eq!((key.location(), level.markers.len(), &level.warnings), (level.start, 2, &vec![]));
        // Moving the key again updates the same entry.
        preset.layout.post_edits.get_or_insert_marker_edit(key).to = Some(level.route[1]);
        assert_eq!(preset.layout.post_edits.markers.len(), 1);
    }
}

#[test]
fn each_of_many_colliding_stored_names_gets_the_next_number() {
    let create_case_variant =
        |bits: usize| (0..13).map(|bit| ['ä', 'Ä'][bits >> bit & 1]).collect::<String>();
    let entries: String =
        (0..8192).map(|bits| format!("{{ name = '{}', to = [5, 5] }},", create_case_variant(bits))).collect();
    let preset = Preset::from_toml(&format!("format = 2\ntouchup = {{ markers = [{entries}] }}")).unwrap();
    let edits = &preset.layout.post_edits.markers;
    assert_eq!((&edits[0].name, edits.len()), (&create_case_variant(0), 8192));
    for (index, edit) in edits.iter().enumerate().skip(1) {
        assert_eq!(edit.name, format!("{}{}", create_case_variant(index), index + 1));
    }
}

#[test]
fn new_table_never_reuses_an_id() {
    let mut preset = create_preset(1);
    preset.rename(TableArray::Markers, 0, "Trove");
    let copied_rule = MarkerRule { count: 1, ..preset.layout.markers[0].rule.clone() };
    assert_eq!(preset.layout.add_marker_set("Chest", copied_rule), "Chest");
    assert_eq!(preset.layout.list_marker_set_ids(), ["Chest", "M", "Chest2"]);
    let reopened = Preset::from_toml(&preset.to_toml()).unwrap();
    assert_eq!(reopened, preset);
    assert_eq!(reopened.layout.post_edits.markers[0].name, "Trove");

    let preset_without_id =
        Preset::from_toml("role = [{ name = 'Den' }, { name = 'Lair', id = 'Den' }]").unwrap();
    assert_eq!(preset_without_id.layout.list_role_ids(), ["Den2", "Den"]);
}

#[test]
fn duplicate_id_is_rejected() {
    for (header, key) in [("marker", "B.id"), ("role", "role.B.id"), ("room", "room.B.id")] {
        let text = format!("{header} = [{{ name = 'A', id = 'X' }}, {{ name = 'B', id = 'X' }}]");
        let message = Preset::from_toml(&text).unwrap_err().to_string();
        assert!(message.contains(&format!("{key}: \"A\" already has the id \"X\"")), "{message}");
    }
}

#[test]
fn rename_preserves_comments() {
    let cli = CliFixture::new();
    cli.write_file("level.toml", "# Loot\n[[marker]]\nname = 'Chest'\ncount = 2 # Rare\n");
    let mut preset = Preset::open(cli.resolve_path("level.toml")).unwrap();
    preset.rename(TableArray::Markers, 0, "Trove");
    preset.save(&cli.resolve_path("level.toml")).unwrap();
    let text = cli.read_text("level.toml");
    assert!(text.starts_with("format = 3\n"), "{text}");
    assert!(
        text.contains("# Loot\n[[marker]]\nname = \"Trove\"\nid = \"Chest\"\n")
            && text.contains("count = 2 # Rare")
    );
}

#[test]
fn post_edit_with_missing_source_warns() {
    let preset = create_preset(1);
    assert_eq!(generate_level(&preset).warnings, []);
    let cases = [
        ("markers", "[{name='Chest',from=[99,1]},{name='Chest',from=[99,2]}]", 2),
        ("doors", "[{from=[99,1]}]", 1),
        ("rooms", "[{from=[99,1],to=[2,2],size=[3,3]}]", 1),
    ];
    for (list, entries, count) in cases {
        let warnings =
            generate_level(&with_settings(preset.clone(), &format!("touchup.{list}={entries}"))).warnings;
        let from = match list {
            "doors" => anahori::level::EditSource::Tile(anahori::TilePos::new(99, 1).into()),
            _ => anahori::level::EditSource::Cell(anahori::CellPos::new(99, 1).into()),
        };
        assert_eq!(warnings, [Warning::EditSourceMissing { list, entry_index: 0, from, count }]);
    }
}

#[test]
fn names_match_across_unicode_case_and_normalization() {
    for (a, b) in
        [("Épée", "éPÉE"), ("caf\u{e9} x", "Cafe\u{301}-X"), ("Straße", "STRASSE"), ("ΟΔΟΣ", "οδος")]
    {
        assert!(is_same_name(a, b) && fold_name(a) == fold_name(b), "{a}, {b}");
        let text = format!("format = 3\nrole = [{{ name = '{a}' }}, {{ name = '{b}' }}]");
        assert!(Preset::from_toml(&text).unwrap_err().to_string().contains("another role has this name"));
    }
    assert!(!is_same_name("épée", "epee") && !is_same_name("Ä", "Ö"));
}

/// The expected level is generated from an equivalent preset that has distinct names and uses the colliding
/// names as ids.
#[test]
fn colliding_names_in_older_formats_generate_same_level() {
    let stored = r#"
        step = [{ kind = "rooms", id = "Ü", count = 4 }, { kind = "rooms", id = "ü", count = 4 }]
        room = [{ name = "Å", plan = "Ä.ä" }, { name = "å", markers = { A = "ä" }, plan = "A..\n..." }]
        role = [{ name = "É", room = "å" }, { name = "é", pick = "rest", share = 0.5 }]
        marker = [{ name = "Ä", role = "É", count = 1 }, { name = "ä", role = "é", facing = "random" }]
        touchup = { markers = [{ name = "ä", to = [3, 3] }] }
    "#;
    let explicit = r#"
        format = 3
        step = [{ kind = "rooms", id = "Ü", count = 4 }, { kind = "rooms", id = "ü2", stream = "ü", count = 4 }]
        room = [
            { name = "Å", markers = { "ä" = "ä2" }, plan = "Ä.ä" },
            { name = "å2", id = "å", markers = { A = "ä2" }, plan = "A..\n..." },
        ]
        role = [{ name = "É", room = "å2" }, { name = "é2", id = "é", pick = "rest", share = 0.5 }]
        marker = [{ name = "Ä", role = "É", count = 1 }, { name = "ä2", id = "ä", role = "é2", facing = "random" }]
        touchup = { markers = [{ name = "ä2", to = [3, 3] }] }
    "#;
    let expected = generate_level(&Preset::from_toml(explicit).unwrap());
    for header in ["", "format = 1", "format = 2"] {
        let preset = Preset::from_toml(&format!("{header}{stored}")).unwrap();
        assert!(generate_level(&preset) == expected, "{header}");
        assert_eq!(Preset::from_toml(&preset.to_toml()).unwrap(), preset);
    }
    // The marker cells that release 0.2.0 generates.
    let cells: Vec<_> = expected.markers.iter().map(|marker| [marker.cell.x, marker.cell.y]).collect();
    assert_eq!(
        cells,
        [[20, 31], [40, 43], [42, 46], [12, 43], [9, 48], [10, 33], [41, 4], [43, 4], [21, 30], [3, 3]]
    );
}
