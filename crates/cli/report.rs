//! The `info` and `search` commands.

use std::io::{self, Write};

use anahori::internal::ModelSizeEstimate;
use anahori::{CellPos, Measure, Measures, Preset, Progress, Search, SearchMatch, SearchResults};
use serde_json::{Map, Value, json};

use crate::args::SearchArgs;
use crate::console;

/// The estimated triangle count above which `info` prints the estimate instead of building the model.
const MAX_EXACT_TRIANGLE_COUNT: u64 = 3_000_000;

fn iter_measure_fields(measures: &Measures) -> impl Iterator<Item = (String, Value)> {
    Measure::ALL.iter().map(|&measure| {
        let value = measures.get(measure);
        (measure.name().to_owned(), if value.fract() == 0.0 { json!(value as i64) } else { json!(value) })
    })
}

/// Formats `value` for text output: strings unquoted, floats to three decimals, arrays comma-separated.
fn format_value(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(number) if number.is_f64() => {
            format!("{}", (number.as_f64().unwrap_or(0.0) * 1e3).round() / 1e3)
        }
        Value::Array(items) => items.iter().map(format_value).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}

/// Generates the level of `preset`, and writes its dimensions and measures as text or as JSON.
pub fn print_info(preset: &Preset, as_json: bool, writer: &mut impl Write) -> anyhow::Result<()> {
    let progress = &Progress::default();
    let level = console::run_with_progress_bar(progress, || preset.generate(progress))?;
    let (measures, grid) = (level.measures(), &preset.layout.grid);
    let estimated_triangle_count = ModelSizeEstimate::from_level(&level, &preset.mesh).triangle_count;
    let mut warnings: Vec<_> = level.warnings.iter().map(ToString::to_string).collect();
    let triangle_field = if estimated_triangle_count <= MAX_EXACT_TRIANGLE_COUNT {
        let model = console::run_with_progress_bar(progress, || preset.model(&level, progress))?;
        warnings.extend(model.warnings.iter().map(ToString::to_string));
        ("triangles", json!(model.triangle_count()))
    } else {
        match console::run_with_progress_bar(progress, || preset.list_model_warnings(&level, progress)) {
            Ok(model_warnings) => warnings.extend(model_warnings.iter().map(ToString::to_string)),
            // The level's measures are valid even if its model exceeds a limit.
            Err(error) => warnings.push(format!("the model cannot be built: {error}")),
        }
        ("triangles_estimate", json!(estimated_triangle_count))
    };
    let cell_to_json = |cell: CellPos| json!([cell.x, cell.y]);
    let leading_fields = [
        ("seed", json!(level.seed)),
        ("cells", json!([grid.width, grid.height])),
        ("storeys", json!(grid.storeys)),
        ("walls", json!(grid.walls.name())),
        ("tiles", json!(level.metrics.tile_counts)),
        ("size_m", json!(level.metrics.size())),
        ("start", cell_to_json(level.start.position)),
        ("goal", cell_to_json(level.goal.position)),
        ("start_storey", json!(level.start.storey + 1)),
        ("goal_storey", json!(level.goal.storey + 1)),
        ("floor_cells", json!(measures.floor_cell_count)),
    ];
    let trailing_fields = [("markers", json!(level.markers.len())), triangle_field];
    let to_owned_field = |(key, value): (&str, Value)| (key.to_owned(), value);
    let mut fields: Map<_, _> = leading_fields
        .map(to_owned_field)
        .into_iter()
        .chain(iter_measure_fields(&measures))
        .chain(trailing_fields.map(to_owned_field))
        .collect();

    warnings.iter().for_each(console::print_warning);
    if as_json {
        fields.insert("warnings".into(), json!(warnings));
        return Ok(writeln!(writer, "{:#}", Value::Object(fields))?);
    }
    Ok(fields.iter().try_for_each(|(key, value)| writeln!(writer, "{key:<19}{}", format_value(value)))?)
}

/// Runs the search that `args` describes, and writes the best matches as a table or as JSON.
pub fn run_search(args: &SearchArgs, progress: &Progress, writer: &mut impl Write) -> anyhow::Result<()> {
    let mut search = Search::new(args.seeds.clone(), args.sort);
    search.conditions = args.conditions.clone();
    search.is_ascending = args.lowest;
    let (preset, seed_count) = (args.preset_args.open_preset()?, args.seeds.clone().count());
    let progress_bar = console::create_seed_progress_bar(seed_count);
    let SearchResults { best_matches, match_count, .. } =
        search.find_best(args.top, &preset, progress, || progress_bar.inc(1))?;
    drop(progress_bar);

    let to_row = |search_match: &SearchMatch| {
        [("seed".to_owned(), json!(search_match.seed))]
            .into_iter()
            .chain(iter_measure_fields(&search_match.measures))
            .collect::<Map<_, _>>()
    };
    let rows: Vec<_> = best_matches.iter().map(to_row).collect();
    if args.json {
        writeln!(writer, "{:#}", json!(rows))?;
    } else {
        write_table(&rows, writer)?;
    }
    let hint = if rows.len() < match_count { "; --top lists more" } else { "" };
    let _ = writeln!(io::stderr(), "{match_count} of {seed_count} seeds match{hint}");
    Ok(())
}

/// Writes `rows`, which all have the same keys, as right-aligned columns with the keys as the header.
fn write_table(rows: &[Map<String, Value>], writer: &mut impl Write) -> io::Result<()> {
    let Some(first_row) = rows.first() else { return Ok(()) };
    let mut write_line = |cells: Vec<String>| {
        let pad_cell = |(text, key): (&String, &String)| format!("{text:>width$}", width = key.len().max(10));
        writeln!(
            writer,
            "{}",
            cells.iter().zip(first_row.keys()).map(pad_cell).collect::<Vec<_>>().join("  ")
        )
    };
    write_line(first_row.keys().cloned().collect())?;
    rows.iter().try_for_each(|row| write_line(row.values().map(format_value).collect()))
}
