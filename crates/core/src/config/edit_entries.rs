//! The entry types of the `[touchup]` lists, and their serialization in a preset.

use crate::geometry::{CellLocation, CellPos, Direction, GridPos, Location, TileLocation};
use crate::params::{Kind, Param, Value};
use crate::util::is_same_name;

/// An entry of `touchup.markers`, which adds, moves or removes a marker after generation.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MarkerEdit {
    /// The name of the marker's set.
    pub name: String,
    /// The cell where the marker was generated. `None` adds a marker.
    pub from: Option<CellLocation>,
    /// The destination cell. `None` removes the marker.
    pub to: Option<CellLocation>,
    /// The yaw in degrees clockwise from north. With `None`, the marker keeps its yaw or faces away from its
    /// wall.
    pub angle: Option<u16>,
}

impl MarkerEdit {
    /// Clears `to` and `angle`, so that the edit places no marker.
    pub(crate) fn clear_destination(&mut self) {
        (self.to, self.angle) = (None, None);
    }
}

/// An entry of `touchup.doors`, which adds, moves or removes a door after generation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DoorEdit {
    /// Adds a door.
    Add {
        /// The tile from which the door extends to the wall on each side.
        at: TileLocation,
        /// The direction of travel through the door.
        facing: Direction,
    },
    /// Moves or rotates a generated door.
    Move {
        /// A tile of the generated door.
        from: TileLocation,
        /// The tile from which the door extends to the wall on each side.
        to: TileLocation,
        /// The direction of travel through the door.
        facing: Direction,
    },
    /// Removes a generated door.
    Remove {
        /// A tile of the generated door.
        at: TileLocation,
    },
    /// A no-op placeholder for a reverted `Add`. It preserves the indices and door numbers of later entries.
    Empty,
}

impl DoorEdit {
    /// Creates the edit that removes the generated door at `source`, if any, and places a door at
    /// `destination`, if any.
    pub(crate) fn new(source: Option<TileLocation>, destination: Option<(TileLocation, Direction)>) -> Self {
        match (source, destination) {
            (None, Some((at, facing))) => Self::Add { at, facing },
            (Some(from), Some((to, facing))) => Self::Move { from, to, facing },
            (Some(at), None) => Self::Remove { at },
            (None, None) => Self::Empty,
        }
    }

    /// Returns a tile of the generated door that the edit moves or removes, if any.
    pub fn get_source(self) -> Option<TileLocation> {
        match self {
            Self::Move { from: tile, .. } | Self::Remove { at: tile } => Some(tile),
            Self::Add { .. } | Self::Empty => None,
        }
    }

    /// Returns the tile and facing of the door that the edit places, if any.
    pub fn get_destination(self) -> Option<(TileLocation, Direction)> {
        match self {
            Self::Add { at: tile, facing } | Self::Move { to: tile, facing, .. } => Some((tile, facing)),
            Self::Remove { .. } | Self::Empty => None,
        }
    }
}

/// An entry of `touchup.rooms`, which converts the painted floor in a rectangle into a copy of a generated
/// room.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RoomEdit {
    /// A cell of the generated room whose role, height and appearance are copied.
    pub from: CellLocation,
    /// The rectangle's top left cell, on the storey of `from`.
    pub to: CellPos,
    /// The rectangle's width and height, in cells.
    pub size: [u32; 2],
}

impl RoomEdit {
    pub(crate) fn contains(&self, CellLocation { storey, position: cell }: CellLocation) -> bool {
        let offset = [cell.x.wrapping_sub(self.to.x), cell.y.wrapping_sub(self.to.y)];
        storey == self.from.storey && offset[0] < self.size[0] && offset[1] < self.size[1]
    }

    pub(crate) fn iter_locations(&self) -> impl Iterator<Item = CellLocation> + use<> {
        let Self { from, to, size: [columns, rows] } = *self;
        (0..rows).flat_map(move |y| {
            (0..columns).map(move |x| CellLocation::new(from.storey, CellPos::new(to.x + x, to.y + y)))
        })
    }
}

/// A list entry that is serialized as an inline table.
pub trait TableEntry: Sized {
    /// A valid entry in TOML syntax, for error messages and the reference.
    const EXAMPLE: &str;
    /// The keys of the table, in the order that they are written.
    const KEYS: &[&str];

    /// Returns one value for each of `KEYS`. A key whose value is `None` is omitted.
    fn to_values(&self) -> Vec<Option<Value>>;

    /// Parses one value for each of `KEYS`. Returns `None` if any is invalid.
    fn from_values(values: &[Option<&Value>]) -> Option<Self>;
}

impl<T: TableEntry> Param for Vec<T> {
    const KIND: Kind = Kind::Entries(T::EXAMPLE);

    fn to_value(&self) -> Value {
        let to_table = |entry: &T| {
            let pairs = T::KEYS.iter().zip(entry.to_values());
            Value::Table(pairs.filter_map(|(&key, value)| Some((key.to_owned(), value?))).collect())
        };
        Value::List(self.iter().map(to_table).collect())
    }

    fn from_value(value: &Value) -> Result<Self, String> {
        let parse_entry = |item: &Value| {
            let Value::Table(pairs) = item else { return None };
            let find_value = |key: &&str| {
                pairs.iter().find(|(given_key, _)| is_same_name(given_key, key)).map(|(_, value)| value)
            };
            let values: Vec<_> = T::KEYS.iter().map(find_value).collect();
            let are_all_keys_known = values.iter().flatten().count() == pairs.len();
            if are_all_keys_known { T::from_values(&values) } else { None }
        };
        let items = value.as_slice();
        items.iter().map(|item| parse_entry(item).ok_or_else(|| Self::KIND.format_error(item))).collect()
    }
}

/// Parses an optional location. Returns `None` if `value` is invalid, and `Some(None)` if it is absent.
fn parse_optional_location<P: GridPos>(value: Option<&Value>) -> Option<Option<Location<P>>> {
    value.map_or(Some(None), |value| Param::from_value(value).ok())
}

fn serialize_location<P: GridPos>(location: Option<Location<P>>) -> Option<Value> {
    location.is_some().then(|| location.to_value())
}

impl TableEntry for MarkerEdit {
    const EXAMPLE: &str = r#"{ name = "Chest", from = [3, 4], to = [5, 4], angle = 90 }"#;
    const KEYS: &[&str] = &["name", "from", "to", "angle"];

    fn to_values(&self) -> Vec<Option<Value>> {
        let angle = self.angle.map(|angle| Value::Integer(angle.into()));
        vec![
            Some(self.name.as_str().into()),
            serialize_location(self.from),
            serialize_location(self.to),
            angle,
        ]
    }

    fn from_values(values: &[Option<&Value>]) -> Option<Self> {
        let &[name, from, to, angle] = values else { return None };
        let angle = match angle {
            Some(angle) => {
                Some(angle.as_number().filter(|angle| angle.fract() == 0.0)?.rem_euclid(360.0) as u16)
            }
            None => None,
        };
        Some(Self {
            name: name?.as_text()?.trim().to_owned(),
            from: parse_optional_location(from)?,
            to: parse_optional_location(to)?,
            angle,
        })
    }
}

impl TableEntry for DoorEdit {
    const EXAMPLE: &str = r#"{ from = [3, 4], to = [5, 4], facing = "east" }"#;
    const KEYS: &[&str] = &["from", "to", "facing"];

    fn to_values(&self) -> Vec<Option<Value>> {
        let (to, facing) = self.get_destination().unzip();
        vec![
            serialize_location(self.get_source()),
            serialize_location(to),
            facing.map(|facing| facing.name().into()),
        ]
    }

    fn from_values(values: &[Option<&Value>]) -> Option<Self> {
        let &[from, to, facing] = values else { return None };
        let facing = if to.is_some() { Some(Direction::from_name(facing?.as_text()?)?) } else { None };
        Some(Self::new(parse_optional_location(from)?, parse_optional_location(to)?.zip(facing)))
    }
}

impl TableEntry for RoomEdit {
    const EXAMPLE: &str = "{ from = [3, 4], to = [20, 4], size = [6, 5] }";
    const KEYS: &[&str] = &["from", "to", "size"];

    fn to_values(&self) -> Vec<Option<Value>> {
        let size = Value::List(self.size.iter().map(u32::to_value).collect());
        vec![serialize_location(Some(self.from)), Some(Some(self.to).to_value()), Some(size)]
    }

    fn from_values(values: &[Option<&Value>]) -> Option<Self> {
        let &[from, to, size] = values else { return None };
        let parse_pair = |value: Option<&Value>| {
            <Option<CellPos>>::from_value(value?)
                .ok()?
                .filter(|pair| pair.x.max(pair.y) <= crate::config::grid::GridSettings::MAX_SIDE)
        };
        let size = parse_pair(size)?;
        Some(Self { from: parse_optional_location(from)??, to: parse_pair(to)?, size: [size.x, size.y] })
    }
}
