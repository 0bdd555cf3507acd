//! Parameter types for cells, tiles and storeys. Storeys are 1-based in presets and 0-based in code.

use super::kind::Kind;
use super::param::{Param, parse_optional};
use super::value::{AUTO, Value};
use crate::geometry::{CellLocation, CellPos, Direction, GridPos, Location, MAX_STOREYS};
use crate::util::is_same_name;

/// Converts the 1-based storey `number` to an index. Returns `None` if it is out of range.
fn storey_number_to_index(number: u32) -> Option<u8> {
    u8::try_from(number).ok()?.checked_sub(1).filter(|&storey| storey < MAX_STOREYS)
}

fn parse_storey(value: &Value) -> Option<u8> {
    storey_number_to_index(u32::from_value(value).ok()?)
}

fn serialize_storey(storey: u8) -> Value {
    Value::Integer(i64::from(storey) + 1)
}

/// Converts `[x, y]` or `[x, y, storey]`, with a 1-based storey, to a location. Returns `None` for any other
/// count of `numbers`, or if the storey is out of range.
pub(crate) fn numbers_to_location<P: GridPos>(numbers: &[u32]) -> Option<Location<P>> {
    let (storey, coordinates) = match *numbers {
        [x, y] => (0, [x, y]),
        [x, y, number] => (storey_number_to_index(number)?, [x, y]),
        _ => return None,
    };
    Some(Location::new(storey, P::from_coordinates(coordinates)))
}

fn parse_location<P: GridPos>(items: &[Value]) -> Option<Location<P>> {
    numbers_to_location(&items.iter().map(|item| u32::from_value(item).ok()).collect::<Option<Vec<_>>>()?)
}

fn serialize_location<P: GridPos>(Location { storey, position }: Location<P>) -> Vec<Value> {
    let mut items: Vec<_> = position.to_coordinates().iter().map(u32::to_value).collect();
    if storey > 0 {
        items.push(serialize_storey(storey));
    }
    items
}

/// Parses `value` as a list of locations with `parse`. A single location may omit the outer brackets.
fn parse_one_or_many<T>(value: &Value, parse: impl Fn(&[Value]) -> Option<T>) -> Option<Vec<T>> {
    let items = value.as_list()?;
    parse(items).map(|item| vec![item]).or_else(|| items.iter().map(|item| parse(item.as_list()?)).collect())
}

impl Param for Option<CellPos> {
    const KIND: Kind = Kind::OptionalCell;

    fn to_value(&self) -> Value {
        self.map_or(AUTO.into(), |cell| Value::List(serialize_location(CellLocation::from(cell))))
    }

    fn from_value(value: &Value) -> Result<Self, String> {
        if value.as_list().is_some_and(|items| items.len() == 3) {
            let message = Self::KIND.format_error(value);
            return Err(format!("{message}: its storey is set by route.start_storey or route.goal_storey"));
        }
        parse_optional(Self::KIND, value, |value| Some(parse_location(value.as_list()?)?.position))
    }
}

impl<P: GridPos> Param for Option<Location<P>> {
    const KIND: Kind = Kind::OptionalLocation;

    fn to_value(&self) -> Value {
        self.map_or(AUTO.into(), |location| Value::List(serialize_location(location)))
    }

    fn from_value(value: &Value) -> Result<Self, String> {
        parse_optional(Self::KIND, value, |value| parse_location(value.as_list()?))
    }
}

impl<P: GridPos> Param for Vec<Location<P>> {
    const KIND: Kind = Kind::Cells;

    fn to_value(&self) -> Value {
        Value::List(self.iter().map(|&location| Value::List(serialize_location(location))).collect())
    }

    fn from_value(value: &Value) -> Result<Self, String> {
        parse_one_or_many(value, parse_location).ok_or_else(|| Self::KIND.format_error(value))
    }
}

/// A fixed position for a stairwell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct StairPin {
    /// The stairwell's lowest cell, on the lower storey.
    pub location: CellLocation,
    /// The direction of ascent from `location`. `None` selects the best fit.
    pub ascent_direction: Option<Direction>,
    /// The preferred flight layout, which is used if it fits and is long enough. Requires `ascent_direction`.
    pub flight_layout: Option<FlightLayout>,
}

/// The layout of a switchback stairwell: parallel flights of equal length that alternate in direction.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FlightLayout {
    /// The length of a flight in cells, including the landings at the turns.
    pub length: u32,
    /// The number of flights.
    pub flight_count: u32,
    /// Whether the first turn is to the left when ascending.
    pub turns_left: bool,
}

impl FlightLayout {
    pub(crate) const MAX_FLIGHTS: u32 = 12;

    /// Returns the minimum `length` in cells for `flight_count` flights. It allows one cell of stairs per
    /// flight, and at least one stairwell cell on each of the two storeys.
    pub(crate) fn compute_min_length(flight_count: u32) -> u32 {
        if flight_count > 2 { 3 } else { 2 }
    }

    pub(crate) fn is_valid(self) -> bool {
        (1..=Self::MAX_FLIGHTS).contains(&self.flight_count)
            && (Self::compute_min_length(self.flight_count)..=u16::MAX.into()).contains(&self.length)
    }

    fn to_list_items(self) -> Vec<Value> {
        let side = if self.turns_left { "left" } else { "right" };
        match self.flight_count {
            1 => vec![self.length.to_value()],
            flight_count => vec![self.length.to_value(), flight_count.to_value(), side.into()],
        }
    }

    fn from_list_items(items: &[Value]) -> Option<Self> {
        let (length, flight_count, turns_left) = match items {
            [length] => (length, 1, false),
            [length, flight_count, Value::Text(side)]
                if is_same_name(side, "left") || is_same_name(side, "right") =>
            {
                let flight_count = u32::from_value(flight_count).ok()?;
                (length, flight_count, is_same_name(side, "left") && flight_count > 1)
            }
            _ => return None,
        };
        Some(Self { length: u32::from_value(length).ok()?, flight_count, turns_left })
            .filter(|flight_layout| flight_layout.is_valid())
    }
}

impl Param for Vec<StairPin> {
    const KIND: Kind = Kind::StairPins;

    fn to_value(&self) -> Value {
        let serialize_pin = |&StairPin { location, ascent_direction, flight_layout }: &StairPin| {
            let Some(ascent_direction) = ascent_direction else { return serialize_location(location) };
            let mut items = serialize_location(CellLocation::from(location.position));
            items.extend([serialize_storey(location.storey), ascent_direction.name().into()]);
            items.extend(flight_layout.into_iter().flat_map(FlightLayout::to_list_items));
            items
        };
        Value::List(self.iter().map(serialize_pin).map(Value::List).collect())
    }

    fn from_value(value: &Value) -> Result<Self, String> {
        let parse_pin = |items: &[Value]| {
            let Some(direction_index) = items.iter().position(|item| item.as_text().is_some()) else {
                return Some(StairPin {
                    location: parse_location(items)?,
                    ascent_direction: None,
                    flight_layout: None,
                });
            };
            let name = items[direction_index].as_text()?;
            Some(StairPin {
                location: parse_location(&items[..direction_index])?,
                ascent_direction: Some(Direction::from_name(name)?),
                flight_layout: match &items[direction_index + 1..] {
                    [] => None,
                    layout_items => Some(FlightLayout::from_list_items(layout_items)?),
                },
            })
        };
        parse_one_or_many(value, parse_pin).ok_or_else(|| Self::KIND.format_error(value))
    }
}

/// A storey index, or `None` for automatic selection.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct StoreyChoice(pub Option<u8>);

impl Param for StoreyChoice {
    const KIND: Kind = Kind::Storey;

    fn to_value(&self) -> Value {
        self.0.map_or(AUTO.into(), serialize_storey)
    }

    fn from_value(value: &Value) -> Result<Self, String> {
        parse_optional(Self::KIND, value, parse_storey).map(Self)
    }
}

/// A set of storey indices. The default contains all storeys.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct StoreySet {
    /// Bit `i` is set if the set contains storey `i`.
    bits: u8,
}

impl StoreySet {
    /// The set of all storeys.
    pub const ALL: Self = Self { bits: u8::MAX };

    /// Creates a set from the indices `storeys`, ignoring any that are out of range.
    pub fn from_indices(storeys: impl IntoIterator<Item = u8>) -> Self {
        let storeys = storeys.into_iter().filter(|&storey| storey < MAX_STOREYS);
        Self { bits: storeys.fold(0, |bits, storey| bits | 1 << storey) }
    }

    /// Returns whether the set contains the index `storey`.
    pub fn contains(self, storey: u8) -> bool {
        storey < MAX_STOREYS && self.bits >> storey & 1 == 1
    }
}

impl Default for StoreySet {
    fn default() -> Self {
        Self::ALL
    }
}

impl Param for StoreySet {
    const KIND: Kind = Kind::Storeys;

    fn to_value(&self) -> Value {
        if *self == Self::ALL {
            return "all".into();
        }
        Value::List((0..MAX_STOREYS).filter(|&storey| self.contains(storey)).map(serialize_storey).collect())
    }

    fn from_value(value: &Value) -> Result<Self, String> {
        if value.as_text().is_some_and(|text| is_same_name(text, "all")) {
            return Ok(Self::ALL);
        }
        let numbers = value.as_slice();
        let storeys: Option<Vec<_>> = numbers.iter().map(parse_storey).collect();
        storeys.map(Self::from_indices).ok_or_else(|| Self::KIND.format_error(value))
    }
}
