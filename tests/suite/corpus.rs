//! Backward compatibility tests: each preset in `tests/corpus` must always generate the same level.
//!
//! Each preset has golden files, written by the release that introduced its format version. A `.plan` stores
//! tiles and markers, and a `.json` stores the route, measures, doors, roles and volume. From format 2, a
//! `.scene.json` stores the area of each surface and the models of each node. `built-ins` has only
//! `.scene.json` files.
//!
//! Never edit or regenerate a golden file. Add a preset to the newest format for each new step, setting or
//! choice.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anahori::config::Table;
use anahori::params::{self, Kind, Params};
use anahori::scene::Surface;
use anahori::steps::Action;
use anahori::{Direction, Measure, Preset};
use serde_json::{Value, json};

use crate::cli_fixture::{CliFixture, resolve_repository_path};
use crate::oracle::{Scene, TriangleList};
use crate::support::{build_model, generate_level};

pub fn list_corpus_presets() -> Vec<PathBuf> {
    list_presets(&["format-1", "format-2", "format-3"])
}

fn list_presets(directories: &[&str]) -> Vec<PathBuf> {
    let files = directories
        .iter()
        .flat_map(|directory| {
            std::fs::read_dir(resolve_repository_path("tests/corpus").join(directory)).unwrap()
        })
        .map(|entry| entry.unwrap().path());
    files
        .filter(|path| path.extension().is_some_and(|extension| extension == "toml" || extension == "glb"))
        .collect()
}

#[test]
fn tiles_and_markers_match_golden_files() {
    assert!(list_corpus_presets().len() > 30);
    for path in list_corpus_presets() {
        let mut actual_text =
            String::from_utf8(CliFixture::new().export_bytes(&format!("'{}'", path.display()), "txt"))
                .unwrap();
        for marker in generate_level(&Preset::open(&path).unwrap()).markers {
            let facing = match Direction::ALL
                .into_iter()
                .find(|direction| direction.to_degrees() == marker.yaw_degrees)
            {
                Some(direction) => format!("{:?}", direction.to_offset()),
                None => format!("{} degrees", marker.yaw_degrees),
            };
            actual_text += &format!("{} {} {facing}\n", marker.kind, marker.location());
        }
        assert_eq!(
            actual_text,
            std::fs::read_to_string(path.with_extension("plan")).unwrap(),
            "{}",
            path.display()
        );
    }
}

#[test]
fn route_measures_doors_roles_and_volume_match_golden_files() {
    for path in list_corpus_presets() {
        let name = path.display();
        let golden: Value =
            serde_json::from_slice(&std::fs::read(path.with_extension("json")).unwrap()).unwrap();
        let preset = Preset::open(&path).unwrap();
        let level = generate_level(&preset);

        // Locations use the preset syntax, which omits the first storey's number.
        let route: Vec<Value> =
            level.route.iter().map(|location| serde_json::from_str(&location.to_string()).unwrap()).collect();
        assert_eq!(json!(route), golden["route"], "{name}");
        for (measure, value) in golden["measures"].as_object().unwrap() {
            let actual = level.measures().get(Measure::from_name(measure).unwrap());
            assert!((actual - value.as_f64().unwrap()).abs() < 1e-9, "{name}: {measure} is {actual}");
        }
        // Format 1 has neither doors nor roles.
        let doors = level.doors.iter().map(|door| {
            json!([door.tiles.iter().map(|tile| tile.to_array()).collect::<Vec<_>>(), door.lock])
        });
        let roles = level
            .storeys
            .iter()
            .flat_map(|storey| storey.regions().iter_rooms())
            .filter_map(|(_, room)| Some(json!([level.get_role_name(room)?, room.cell_count])));
        for (key, actual) in [("doors", doors.collect::<Vec<_>>()), ("roles", roles.collect())] {
            assert_eq!(actual, golden[key].as_array().cloned().unwrap_or_default(), "{name}: {key}");
        }
        let volume = TriangleList::from_model(&build_model(&preset, &level)).compute_volume();
        assert!((volume / golden["volume_m3"].as_f64().unwrap() - 1.0).abs() < 1e-5, "{name}: {volume}");
    }
}

/// Returns the surface areas of `scene` in square meters, keyed by `node kind/material`, such as
/// `Geometry/Floor`.
fn measure_areas(scene: &Scene) -> BTreeMap<String, f64> {
    let mut areas = BTreeMap::new();
    for node in &scene.nodes {
        let kind = node.name.split(['_', '-']).next().unwrap();
        if !["Geometry", "Steps", "Trim", "Stringers", "Ground"].contains(&kind) {
            continue;
        }
        for primitive in &node.primitives {
            let triangles = primitive.triangles.iter().map(|corners| corners.map(|corner| corner.as_dvec3()));
            let area: f64 = triangles.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
            *areas.entry(format!("{kind}/{}", primitive.material)).or_default() += area;
        }
    }
    areas
}

/// Returns the space-separated model names of each node's props, by the node's name.
fn list_prop_choices(scene: &Scene) -> BTreeMap<&str, String> {
    let mut choices = BTreeMap::<_, Vec<_>>::new();
    for node in &scene.nodes {
        if let Some(model_name) = node.get_model_name() {
            choices.entry(scene.get_parent(node).unwrap().name.as_str()).or_default().push(model_name);
        }
    }
    choices.into_iter().map(|(parent, model_names)| (parent, model_names.join(" "))).collect()
}

#[test]
fn surface_areas_and_prop_choices_match_golden_files() {
    for path in list_presets(&["format-2", "format-2/built-ins", "format-3"]) {
        let name = path.display();
        let golden: Value =
            serde_json::from_slice(&std::fs::read(path.with_extension("scene.json")).unwrap()).unwrap();
        let scene = Scene::parse(&CliFixture::new().export_bytes(&format!("'{name}'"), "glb"));
        assert_eq!(json!(list_prop_choices(&scene)), golden["props"], "{name}");

        let areas = measure_areas(&scene);
        let expected_areas: BTreeMap<String, f64> =
            serde_json::from_value(golden["areas_m2"].clone()).unwrap();
        assert!(areas.keys().eq(expected_areas.keys()), "{name}: {areas:?}");
        for (surface, expected) in expected_areas {
            // The golden areas are rounded to 0.001 square meters.
            let tolerance = 1e-3 + 1e-5 * expected;
            assert!(
                (areas[&surface] - expected).abs() < tolerance,
                "{name}: {surface} is {}",
                areas[&surface]
            );
        }
    }
}

#[test]
fn corpus_covers_every_step_setting_and_choice() {
    let mut covered_keys = BTreeSet::new();
    let mut expected_keys: BTreeSet<_> =
        Action::all().iter().map(|action| action.kind().to_owned()).collect();
    for preset in list_corpus_presets().iter().map(|path| Preset::open(path).unwrap()) {
        let (layout, singleton_tables) = (
            &preset.layout,
            [
                Table::Grid,
                Table::Shape,
                Table::Stairwells,
                Table::Route,
                Table::Regions,
                Table::Doors,
                Table::Locks,
                Table::Height,
                Table::Water,
                Table::Kit,
                Table::Mesh,
                Table::Constraints,
                Table::LockedAreas,
                Table::PostEdits,
                Table::Material(Surface::Wall),
            ],
        );
        let mut tables: Vec<(&str, &dyn Params)> =
            singleton_tables.map(|table| (table.header(), preset.get_params(table))).into();
        tables.extend(
            layout
                .steps
                .iter()
                .flat_map(|step| [("step", &step.options as _), (step.action.kind(), step.action.params())]),
        );
        tables.extend(layout.markers.iter().map(|set| ("marker", &set.rule as _)));
        tables.extend(layout.markers.iter().map(|set| ("look", &set.rule.appearance as _)));
        tables.extend(preset.prop_config.props.iter().map(|set| ("prop", &set.rule as _)));
        tables.extend(
            preset
                .materials
                .role_materials
                .iter()
                .map(|material_override| ("material", &material_override.rule as _)),
        );
        tables.extend(layout.roles.iter().map(|role| ("role", &role.rule as _)));
        tables.extend(layout.room_prefabs.iter().map(|room| ("room", &room.rule as _)));
        for (table, params) in tables {
            covered_keys.insert(table.to_owned());
            for (index, spec) in params.specs().iter().enumerate() {
                let key = format!("{table}.{}", spec.name);
                if let Kind::Choice(choices) | Kind::Choices(choices) = spec.kind {
                    expected_keys.extend(
                        choices
                            .iter()
                            .map(|choice| format!("{key} = {}", params::Value::from_choice(choice.name))),
                    );
                    let selected_values = match params.get(index) {
                        params::Value::List(values) => values,
                        value => vec![value],
                    };
                    covered_keys.extend(selected_values.iter().map(|choice| format!("{key} = {choice}")));
                }
                covered_keys.extend((params.get(index) != params.get_default(index)).then(|| key.clone()));
                expected_keys.insert(key);
            }
        }
    }
    assert_eq!(expected_keys.difference(&covered_keys).collect::<Vec<_>>(), [""; 0]);
}
