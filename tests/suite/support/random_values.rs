//! Randomizes parameters according to their `ParamSpec`.

use anahori::config::{GridSettings, Table};
use anahori::params::{Kind, Param, ParamSpec, StoreySet, Value};
use anahori::{CellLocation, CellPos, Preset};
use proptest::prelude::*;

/// The number of random values per table: at least the parameter count of the largest table.
pub const RANDOM_VALUE_COUNT: usize = 32;

/// The minimum selector that changes a parameter from its default. The selector is the most significant byte
/// of a random value.
const MIN_SELECTOR_TO_CHANGE: u8 = 100;
/// The minimum selector (most significant byte of a random value) that sets a cell or storey parameter. It is
/// high so that most levels have no fixed positions.
const MIN_SELECTOR_TO_FIX_POSITION: u8 = 210;

/// Returns a strategy for one random value per parameter. Values shrink toward 0, which keeps the default.
pub fn any_random_values() -> impl Strategy<Value = Vec<u32>> {
    prop::collection::vec(any::<u32>(), RANDOM_VALUE_COUNT)
}

/// Sets the parameters of `table` from `random_values`, often to their minimum or maximum. Cell coordinates
/// are sampled from the grid of `preset`.
pub fn randomize_table(preset: &mut Preset, table: Table, random_values: &[u32]) {
    let specs = preset.get_params(table).specs();
    assert!(
        specs.len() <= random_values.len(),
        "{table:?} has {} parameters: raise RANDOM_VALUE_COUNT",
        specs.len()
    );
    for (index, (spec, &random_value)) in specs.iter().zip(random_values).enumerate() {
        if let Some(value) = decode_value(spec, random_value, &preset.layout.grid) {
            preset.set_by_index(table, index, &value).unwrap();
        }
    }
}

/// Maps `random_value` to a value for `spec`, or to `None` to keep the default.
fn decode_value(spec: &ParamSpec, random_value: u32, grid: &GridSettings) -> Option<Value> {
    let [selector, a, b, c] = random_value.to_be_bytes();
    if selector < MIN_SELECTOR_TO_CHANGE {
        return None;
    }
    let fraction = ((f64::from(selector) - 112.0) / 130.0).clamp(0.0, 1.0);
    // A byte of 255 gives the first out-of-bounds coordinate.
    let to_coordinate =
        |byte: u8, cell_count: u32| if byte == u8::MAX { cell_count } else { u32::from(byte) % cell_count };
    let cells = [[a, b], [b, c], [c, a]]
        .map(|[x, y]| CellPos::new(to_coordinate(x, grid.width), to_coordinate(y, grid.height)));

    Some(match spec.kind {
        Kind::Toggle => Value::Bool(selector.is_multiple_of(2)),
        Kind::Choice(choices) => choices[usize::from(selector) % choices.len()].name.into(),
        Kind::Choices(choices) => {
            Value::List([a, b].map(|byte| choices[usize::from(byte) % choices.len()].name.into()).into())
        }
        Kind::Integer { min, max } if selector < 250 => {
            Value::Number((min + fraction * (max - min).min(9.0)).round())
        }
        Kind::Integer { max, .. } => Value::Number(max),
        Kind::Number { min, max } if spec.unit.is_empty() => {
            Value::Number((min + fraction * (max - min)).min(max))
        }
        // Lengths are biased toward 0, with either sign.
        Kind::Number { min, max } if min <= 0.0 => {
            Value::Number(fraction.powi(4) * if min < 0.0 && selector.is_multiple_of(2) { min } else { max })
        }
        Kind::Number { min, max } => Value::Number((min * (max / min).powf(fraction)).clamp(min, max)),
        Kind::OptionalSeed => Value::Integer(random_value.into()),
        Kind::Properties => Value::Table(vec![("gold".into(), Value::Integer(a.into()))]),
        Kind::Legend => Value::Table(vec![("A".into(), "Set0".into())]),

        Kind::OptionalCell | Kind::Cells | Kind::Storey | Kind::Storeys
            if selector < MIN_SELECTOR_TO_FIX_POSITION =>
        {
            return None;
        }
        Kind::OptionalCell => Some(cells[0]).to_value(),
        Kind::Cells => {
            let locations =
                cells[..=usize::from(selector) % cells.len()].iter().map(|&cell| CellLocation::from(cell));
            locations.collect::<Vec<_>>().to_value()
        }
        Kind::Storey => Value::Integer((1 + a % GridSettings::MAX_STOREYS).into()),
        Kind::Storeys => {
            StoreySet::from_indices((0..GridSettings::MAX_STOREYS).filter(|storey| a >> storey & 1 == 1))
                .to_value()
        }

        // The preset strategies set these kinds. A test in `random_presets` reports any parameter that is
        // never varied.
        Kind::Role
        | Kind::RoomPrefab
        | Kind::Marker
        | Kind::AsciiTemplate
        | Kind::Bitmap
        | Kind::Layer
        | Kind::HeightLayer
        | Kind::StairPins
        | Kind::OptionalLocation
        | Kind::Entries(_)
        | Kind::Color
        | Kind::Texture(_)
        | Kind::Models
        | Kind::Offset
        | Kind::Kit => return None,
    })
}
