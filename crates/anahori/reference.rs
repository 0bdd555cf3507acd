//! Generates the parameter reference and the JSON Schema from the `params!` declarations.

use std::fmt::Write;

use anahori_core::params::{AUTO, Choice, Kind, ParamSpec, Params, Value};
use anahori_core::steps::{Action, StepOptions};
use anahori_core::{Appearance, Direction, GridSettings, MarkerRule, Measure, RoleRule, RoomPrefabRule};
use anahori_mesh::formats::to_json;
use anahori_mesh::scene::Asset;
use anahori_mesh::{Material, PropRule, RoleMaterialRule};
use serde_json::{Map, Value as Json, json};

use crate::preset::{FORMAT_VERSION, Preset, Table, TableArray};

const ID_HELP: &str = "Seeds its random numbers and identifies it in references, so that changing `name` leaves the level as it is. By default, its name.";
const STREAM_HELP: &str =
    "Seeds the step's random numbers instead of `id`. Written only when a stored id had to be changed.";

/// Returns the name and help text of the `id` or `stream` key of the table `heading`, if it has one. These
/// keys are not declared in `params!`.
fn list_identity_keys(heading: &str) -> &'static [(&'static str, &'static str)] {
    let header = heading.strip_prefix("[[").and_then(|suffix| suffix.strip_suffix("]]"));
    match header.and_then(TableArray::from_header) {
        Some(list) if TableArray::WITH_IDS.contains(&list) => &[("id", ID_HELP)],
        Some(TableArray::Steps) => &[("stream", STREAM_HELP)],
        _ => &[],
    }
}

/// Calls `visit` with the heading and the default values of each table of the reference.
fn visit_tables(mut visit: impl FnMut(&str, &dyn Params)) {
    let preset = Preset::default();
    visit("[[step]]", &StepOptions::default());
    for action in Action::all() {
        visit(&format!("kind = \"{}\"", action.kind()), action.params());
    }
    for table in Table::iter_singletons().filter(|table| !matches!(table, Table::Material(_))) {
        visit(&format!("[{}]", table.header()), preset.get_params(table));
    }
    visit("[[room]]", &RoomPrefabRule::default());
    visit("[[role]]", &RoleRule::default());
    visit("[[marker]]", &MarkerRule::default());
    visit("[[prop]]", &PropRule::default());
    visit("[[marker]] [[prop]]", &Appearance::default());
    visit("[[material]]", &RoleMaterialRule::default());
    visit("[floor] [wall] [wall_top] [ceiling] [[material]]", &Material::default());
}

/// Returns the range or the type of `spec`. It is empty for a choice, whose values are listed separately.
fn format_allowed_values(spec: &ParamSpec) -> String {
    match spec.kind {
        Kind::Integer { min, max } | Kind::Number { min, max } => {
            format!("{min} to {max} {}", spec.unit).trim_end().to_owned()
        }
        Kind::Choice(_) | Kind::Choices(_) => String::new(),
        kind => kind.to_string(),
    }
}

fn get_choices(spec: &ParamSpec) -> &'static [Choice] {
    if let Kind::Choice(choices) | Kind::Choices(choices) = spec.kind { choices } else { &[] }
}

/// Returns the parameter reference as plain text, for a terminal.
pub fn render_text() -> String {
    let mut output = String::new();
    visit_tables(|heading, table| {
        let _ = writeln!(output, "{heading}\n  {}\n", table.description());
        for (key, help) in list_identity_keys(heading) {
            let _ = writeln!(output, "  {key}\n      {help}");
        }
        for (index, spec) in table.specs().iter().enumerate() {
            let setting = format!(
                "  {:<28} {}",
                format!("{} = {}", spec.name, table.get(index)),
                format_allowed_values(spec)
            );
            let _ = writeln!(output, "{}\n      {}", setting.trim_end(), spec.help);
            for Choice { name, help, .. } in get_choices(spec) {
                let _ = writeln!(output, "        {name:<14} {help}");
            }
        }
        output.push('\n');
    });
    output.push_str("measures\n");
    for measure in Measure::ALL {
        let _ = writeln!(output, "  {:<16} {}", measure.name(), measure.help());
    }
    output
}

/// Returns the parameter reference as the Markdown page of the manual.
pub fn render_markdown() -> String {
    let mut output =
        "# Reference\n\nEvery key of a [preset](presets.md), with its label in the editor where that differs. `anahori steps --markdown` writes this page.\n"
            .to_owned();
    visit_tables(|heading, table| {
        let _ = writeln!(
            output,
            "\n## `{heading}`\n\n{}\n\n| Key | Default | Allowed | Meaning |\n|---|---|---|---|",
            table.description()
        );
        for (key, help) in list_identity_keys(heading) {
            let _ = writeln!(output, "| `{key}` | | text | {help} |");
        }
        for (index, spec) in table.specs().iter().enumerate() {
            let choices: Vec<_> = get_choices(spec)
                .iter()
                .map(|Choice { name, help, .. }| format!("`{name}`: {help}"))
                .collect();
            let _ = writeln!(
                output,
                "| `{}`{} | `{}` | {}{} | {} |",
                spec.name,
                if spec.label.is_empty() { String::new() } else { format!("<br>{}", spec.label) },
                table.get(index),
                format_allowed_values(spec),
                choices.join("<br>"),
                spec.help
            );
        }
    });
    output.push_str("\n## Measures\n\n| Name | Meaning |\n|---|---|\n");
    for measure in Measure::ALL {
        let _ = writeln!(output, "| `{}` | {} |", measure.name(), measure.help());
    }
    output
}

/// Returns a JSON Schema of saved presets, for TOML completion and validation in text editors.
pub fn render_json_schema() -> String {
    let preset = Preset::default();
    let build_step_schema = |action: &Action| {
        let identity_keys = json!({ "kind": { "const": action.kind() }, "id": { "type": "string", "description": "Names the step. By default, its kind." }, "stream": { "type": "string", "description": STREAM_HELP } });
        build_table_schema(identity_keys, &["kind"], &[&StepOptions::default(), action.params()])
    };
    let build_list_schema = |list: TableArray, tables: &[&dyn Params]| {
        let mut identity_keys = json!({ "name": { "type": "string", "minLength": 1 } });
        for (key, help) in list_identity_keys(&format!("[[{}]]", list.header())) {
            identity_keys[key] = json!({ "type": "string", "description": help });
        }
        let items = build_table_schema(identity_keys, &["name"], tables);
        json!({ "type": "array", "maxItems": list.max_table_count(), "items": items })
    };
    let mut properties = json!({
        "format": { "type": "integer", "minimum": 1, "maximum": FORMAT_VERSION },
        "seed": { "type": "integer", "minimum": 0, "maximum": u32::MAX, "default": 0 },
        "step": { "type": "array", "maxItems": TableArray::Steps.max_table_count(), "items": { "oneOf": Action::all().iter().map(build_step_schema).collect::<Vec<_>>() } },
        "marker": build_list_schema(TableArray::Markers, &[&Appearance::default(), &MarkerRule::default()]),
        "prop": build_list_schema(TableArray::Props, &[&Appearance::default(), &PropRule::default()]),
        "material": build_list_schema(TableArray::RoleMaterials, &[&Material::default(), &RoleMaterialRule::default()]),
        "role": build_list_schema(TableArray::Roles, &[&RoleRule::default()]),
        "room": build_list_schema(TableArray::RoomPrefabs, &[&RoomPrefabRule::default()]),
    });
    for table in Table::iter_singletons() {
        properties[table.header()] = build_table_schema(json!({}), &[], &[preset.get_params(table)]);
    }
    let dialect = "http://json-schema.org/draft-07/schema#";
    format!(
        "{:#}\n",
        json!({ "$schema": dialect, "title": "Anahori preset", "type": "object", "additionalProperties": false, "properties": properties })
    )
}

/// Returns the schema of an object with `properties` and the parameters of `tables`.
fn build_table_schema(mut properties: Json, required: &[&str], tables: &[&dyn Params]) -> Json {
    for table in tables {
        for (index, spec) in table.specs().iter().enumerate() {
            let unit = if spec.unit.is_empty() { String::new() } else { format!(" ({})", spec.unit) };
            let mut schema = Map::from_iter([
                ("description".into(), json!(format!("{}{unit}", spec.help))),
                ("default".into(), to_json(&table.get(index))),
            ]);
            schema.extend(build_kind_schema(spec.kind).as_object().cloned().unwrap_or_default());
            properties[spec.name] = schema.into();
        }
    }
    let description = tables.last().map(|table| table.description());
    json!({ "description": description, "type": "object", "additionalProperties": false, "required": required, "properties": properties })
}

fn build_kind_schema(kind: Kind) -> Json {
    let build_array_schema = |items: Json, length: usize| json!({ "type": "array", "items": items, "minItems": length, "maxItems": length });
    let unsigned_integer = json!({ "type": "integer", "minimum": 0, "maximum": u32::MAX });
    let storey = json!({ "type": "integer", "minimum": 1, "maximum": GridSettings::MAX_STOREYS });
    let build_location_schema = |optional_items: &[Json]| {
        let items = [&[unsigned_integer.clone(), unsigned_integer.clone()], optional_items].concat();
        json!({ "type": "array", "minItems": 2, "maxItems": items.len(), "items": items })
    };
    match kind {
        Kind::Toggle => json!({ "type": "boolean" }),
        Kind::Integer { min, max } => {
            json!({ "type": "integer", "minimum": min as i64, "maximum": max as i64 })
        }
        Kind::Number { min, max } => json!({ "type": "number", "minimum": min, "maximum": max }),
        Kind::Choice(choices) => {
            json!({ "enum": choices.iter().map(|choice| to_json(&Value::from_choice(choice.name))).collect::<Vec<_>>() })
        }
        Kind::Color => {
            json!({ "oneOf": [build_array_schema(json!({ "type": "number", "minimum": 0, "maximum": 1 }), 3), { "type": "string", "pattern": "^#[0-9a-fA-F]{6}$" }] })
        }
        Kind::OptionalSeed => json!({ "oneOf": [{ "const": AUTO }, unsigned_integer] }),
        Kind::OptionalCell => {
            json!({ "oneOf": [{ "const": AUTO }, build_array_schema(unsigned_integer, 2)] })
        }
        Kind::OptionalLocation => json!({ "oneOf": [{ "const": AUTO }, build_location_schema(&[storey])] }),
        Kind::Entries(_) => json!({ "type": "array", "items": { "type": "object" } }),
        Kind::Cells => json!({ "type": "array", "items": build_location_schema(&[storey]) }),
        Kind::StairPins => {
            let direction = json!({ "enum": Direction::ALL.map(Direction::name) });
            json!({ "type": "array", "items": build_location_schema(&[storey, direction, unsigned_integer.clone(), unsigned_integer.clone(), json!({ "enum": ["left", "right"] })]) })
        }
        Kind::Storey => json!({ "oneOf": [{ "const": AUTO }, storey] }),
        Kind::Storeys => {
            json!({ "oneOf": [{ "const": "all" }, storey, { "type": "array", "items": storey }] })
        }
        Kind::Texture(names) => json!({ "type": "string", "examples": names }),
        Kind::Models => {
            let name =
                json!({ "type": "string", "examples": Asset::list_built_in_names().collect::<Vec<_>>() });
            let weights = json!({ "type": "object", "additionalProperties": { "type": "number" } });
            json!({ "oneOf": [name, { "type": "array", "items": name }, weights] })
        }
        Kind::Offset => build_array_schema(json!({ "type": "number" }), 3),
        Kind::Choices(choices) => {
            json!({ "type": "array", "minItems": 1, "items": build_kind_schema(Kind::Choice(choices)) })
        }
        Kind::Properties => json!({ "type": "object" }),
        Kind::Legend => json!({ "type": "object", "additionalProperties": { "type": "string" } }),
        Kind::Bitmap
        | Kind::Layer
        | Kind::HeightLayer
        | Kind::Role
        | Kind::RoomPrefab
        | Kind::Marker
        | Kind::Kit
        | Kind::AsciiTemplate => {
            json!({ "type": "string" })
        }
    }
}
