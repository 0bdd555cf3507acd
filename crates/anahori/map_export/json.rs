//! Writes the level as JSON for game logic. Long arrays are streamed, with one element on each line.

use std::collections::HashMap;
use std::io::{self, Write};

use anahori_core::params::Param;
use anahori_core::{CellLocation, Flight, HeightMap, Level, Measure, Stairwell, Storey, TileKind, TilePos};
use anahori_mesh::Origin;
use anahori_mesh::formats::to_json;
use anahori_mesh::math::YawDegrees;
use anahori_mesh::scene::{Model, Node};
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::rounding::round_meters;
use super::text::format_row;

/// The column and row of a tile.
type TileCoordinates = [usize; 2];

fn list_coordinates(tiles: impl IntoIterator<Item = TilePos>) -> Vec<TileCoordinates> {
    tiles.into_iter().map(TilePos::to_array).collect()
}

/// The top-level keys that precede the streamed arrays.
#[derive(Serialize)]
struct Header<'a> {
    format: u32,
    seed: u32,
    axes: Axes,
    walls: &'static str,
    size_tiles: [usize; 2],
    size_m: [f64; 2],
    column_edges_x: Vec<f64>,
    row_edges_z: Vec<f64>,
    measures: Value,
    start: PointRecord<'a>,
    goal: PointRecord<'a>,
    doorways: Vec<TileCoordinates>,
}

/// A human-readable description of each coordinate system in the JSON file.
#[derive(Serialize)]
struct Axes {
    cell: &'static str,
    tile: &'static str,
    world: &'static str,
    storey: &'static str,
}

const AXES: Axes = Axes {
    cell: "[x, y] among the places that can be dug, from 0 at the top left",
    tile: "[column, row] of `tiles`, which includes the outer wall: # wall, . floor, S start, G goal",
    world: "[x, y, z] in metres, as in the .glb: +Y up, columns along +X, rows along +Z. Unity negates X",
    storey: "an index into `storeys`",
};

#[derive(Serialize)]
struct LocationRecord {
    storey: u8,
    cell: [u32; 2],
    tile: TileCoordinates,
}

/// The JSON record of the start point, the goal point or a marker.
#[derive(Serialize)]
struct PointRecord<'a> {
    name: &'a str,
    #[serde(flatten)]
    location: LocationRecord,
    world: [f64; 3],
    facing: Option<FacingVector>,
    #[serde(flatten)]
    marker: Option<MarkerRecord<'a>>,
}

#[derive(Serialize)]
struct MarkerRecord<'a> {
    kind: &'a str,
    distance_m: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    properties: Option<Value>,
}

#[derive(Serialize)]
struct RoomRecord<'a> {
    name: &'a str,
    region: &'static str,
    role: Option<&'a str>,
    storey: u8,
    world: [f64; 3],
    size_m: [f64; 2],
    height_m: f64,
    tiles: Vec<TileCoordinates>,
}

#[derive(Serialize)]
struct DoorRecord<'a> {
    name: &'a str,
    rooms: Vec<&'a str>,
    storey: u8,
    tiles: Vec<TileCoordinates>,
    world: [f64; 3],
    facing: FacingVector,
    key: Option<&'a str>,
}

#[derive(Serialize)]
struct RouteRecord {
    #[serde(flatten)]
    location: LocationRecord,
    world: [CompactNumber; 3],
}

#[derive(Serialize)]
struct StairwellRecord {
    from: LocationRecord,
    to: LocationRecord,
    tiles: Vec<TileCoordinates>,
    flights: Vec<FlightRecord>,
}

#[derive(Serialize)]
struct FlightRecord {
    tiles: Vec<TileCoordinates>,
    up: FacingVector,
    foot: f64,
    head: f64,
}

/// The JSON record of all tiles whose liquid surface is at the height `level`, in meters.
#[derive(Serialize)]
struct WaterRecord {
    kind: &'static str,
    level: f64,
    tiles: Vec<TileCoordinates>,
}

/// A horizontal unit vector. Its components are integers if it is parallel to an axis.
#[derive(Serialize)]
#[serde(untagged)]
enum FacingVector {
    AxisAligned([i32; 3]),
    Oblique([f64; 3]),
}

/// A number that is written without a decimal point if it is an integer.
struct CompactNumber(f64);

/// Writes `level` to `out`. `model` needs no meshes, and `route_heights` has the world Y of each route cell.
pub(crate) fn write_json(
    level: &Level,
    model: &Model,
    route_heights: impl Iterator<Item = f32>,
    origin: Origin,
    out: &mut impl Write,
) -> io::Result<()> {
    writeln!(out, "{{")?;
    for (key, value) in
        serde_json::to_value(Header::new(level, model, origin))?.as_object().into_iter().flatten()
    {
        writeln!(out, "  \"{key}\": {value},")?;
    }
    let markers = level.markers.iter().zip(&model.markers);
    write_array(
        out,
        "markers",
        markers.map(|(marker, &id)| PointRecord::new(level, marker.location(), &model[id])),
        ",",
    )?;
    write_array(
        out,
        "rooms",
        model.rooms.iter().filter_map(|&id| RoomRecord::from_node(level, &model[id])),
        ",",
    )?;
    write_array(out, "doors", list_doors(level, model), ",")?;
    write_array(out, "route", list_route_cells(level, route_heights, origin), ",")?;
    write_array(
        out,
        "stairwells",
        level.stairwells.iter().map(|stairwell| StairwellRecord::new(level, stairwell)),
        ",",
    )?;

    let list_tile_rows = |storey: u8| {
        (0..level.grid().row_count())
            .map(move |y| String::from_utf8_lossy(&format_row(level, storey, y)).into_owned())
    };
    writeln!(out, "  \"storeys\": [{{")?;
    for (index, storey) in (0..).zip(&level.storeys) {
        let doorways = serde_json::to_string(&list_coordinates(storey.grid.doorways()))?;
        writeln!(out, "  \"elevation\": {},\n  \"doorways\": {doorways},", storey.elevation)?;
        match &storey.heights {
            Some(heights) => write_heights(storey, heights, out)?,
            None => writeln!(out, r#"  "terrain": "flat", "heights": null, "stairs": [], "water": [],"#)?,
        }
        let is_top = usize::from(index) + 1 == level.storeys.len();
        write_array(out, "tiles", list_tile_rows(index), if is_top { "}]," } else { "}, {" })?;
    }
    write_array(out, "tiles", list_tile_rows(0), "\n}")
}

/// Writes the keys `terrain`, `heights`, `stairs` and `water` of one storey.
fn write_heights(Storey { grid, .. }: &Storey, heights: &HeightMap, out: &mut impl Write) -> io::Result<()> {
    let list_floor_tiles = |y: usize| {
        grid.iter_row(y)
            .enumerate()
            .map(move |(x, tile)| (tile == TileKind::Floor).then_some(TilePos::new(x, y)))
    };
    let list_row_heights =
        |y: usize| list_floor_tiles(y).map(|tile| Some(heights.get_floor_height(tile?))).collect::<Vec<_>>();
    writeln!(out, r#"  "terrain": "{}","#, heights.terrain.name())?;
    write_array(out, "heights", (0..grid.row_count()).map(list_row_heights), ",")?;
    write_array(out, "stairs", heights.flights().iter().map(FlightRecord::new), ",")?;

    let floor_tiles = (0..grid.row_count()).flat_map(list_floor_tiles).flatten();
    let mut flooded_tiles: Vec<_> =
        floor_tiles.filter_map(|tile| Some((heights.get_water_height(tile)?, tile))).collect();
    flooded_tiles.sort_by(|a, b| b.0.total_cmp(&a.0));
    let water = flooded_tiles.chunk_by(|a, b| a.0 == b.0).map(|group| WaterRecord {
        kind: heights.liquid.name(),
        level: group[0].0,
        tiles: group.iter().map(|&(_, tile)| tile.to_array()).collect(),
    });
    write_array(out, "water", water, ",")
}

/// Writes `key` with an array of `elements`, one on each line, and then `suffix`.
fn write_array(
    out: &mut impl Write,
    key: &str,
    elements: impl Iterator<Item = impl Serialize>,
    suffix: &str,
) -> io::Result<()> {
    write!(out, "  \"{key}\": [")?;
    for (index, element) in elements.enumerate() {
        write!(out, "{}\n    ", if index == 0 { "" } else { "," })?;
        serde_json::to_writer(&mut *out, &element)?;
    }
    writeln!(out, "\n  ]{suffix}")
}

fn list_doors<'a>(level: &'a Level, model: &'a Model) -> impl Iterator<Item = DoorRecord<'a>> {
    let rooms = model.rooms.iter().map(|&id| &model[id]);
    let room_names: HashMap<_, _> =
        rooms.map(|room| ((room.storey, room.room), room.name.as_str())).collect();
    level.doors.iter().zip(&model.doors).filter_map(move |(door, &id)| {
        let (node, door_info) = (&model[id], model[id].kind.as_door()?);
        Some(DoorRecord {
            name: &node.name,
            rooms: door.rooms.iter().map(|&room| room_names[&(door.storey, Some(room))]).collect(),
            storey: door.storey,
            tiles: list_coordinates(door.tiles.iter().copied()),
            world: round_vector(node.position().into()),
            facing: door_info.yaw.into(),
            key: door_info.key.map(|key| model[key].name.as_str()),
        })
    })
}

fn list_route_cells(
    level: &Level,
    heights: impl Iterator<Item = f32>,
    origin: Origin,
) -> impl Iterator<Item = RouteRecord> {
    let [left, top] = origin.get_top_left(&level.metrics);
    level.route.iter().zip(heights).map(move |(&location, height)| {
        let [x, z] = level.metrics.get_cell_center(location.position);
        let world = [left + x, height.into(), top + z].map(round_meters).map(CompactNumber);
        RouteRecord { location: LocationRecord::new(level, location), world }
    })
}

fn round_vector(vector: [f32; 3]) -> [f64; 3] {
    vector.map(|component| round_meters(component.into()))
}

impl<'a> Header<'a> {
    fn new(level: &Level, model: &'a Model, origin: Origin) -> Self {
        let (metrics, top_left, measures) =
            (&level.metrics, origin.get_top_left(&level.metrics), level.measures());
        let list_tile_edges = |axis: usize| {
            (0..=metrics.tile_counts[axis])
                .map(|tile| round_meters(top_left[axis] + metrics.get_tile_min(tile as i32)))
                .collect()
        };
        Self {
            format: 1,
            seed: level.seed,
            axes: AXES,
            walls: if metrics.pitch == 1 { "thick" } else { "thin" },
            size_tiles: metrics.tile_counts,
            size_m: metrics.size().map(round_meters),
            column_edges_x: list_tile_edges(0),
            row_edges_z: list_tile_edges(1),
            measures: Measure::ALL.iter().map(|&measure| (measure.name(), measures.get(measure))).collect(),
            start: PointRecord::new(level, level.start, &model[model.start]),
            goal: PointRecord::new(level, level.goal, &model[model.goal]),
            doorways: list_coordinates(level.grid().doorways()),
        }
    }
}

impl LocationRecord {
    fn new(level: &Level, CellLocation { storey, position: cell }: CellLocation) -> Self {
        Self { storey, cell: [cell.x, cell.y], tile: level.metrics.cell_to_tile(cell).to_array() }
    }
}

impl<'a> PointRecord<'a> {
    fn new(level: &Level, location: CellLocation, node: &'a Node) -> Self {
        Self {
            name: &node.name,
            location: LocationRecord::new(level, location),
            world: round_vector(node.position().into()),
            facing: node.kind.yaw().map(FacingVector::from),
            marker: node.kind.as_marker().map(|marker| MarkerRecord {
                kind: &marker.kind,
                distance_m: marker.distance_m,
                properties: (!marker.properties.is_empty()).then(|| to_json(&marker.properties.to_value())),
            }),
        }
    }
}

impl<'a> RoomRecord<'a> {
    /// Returns `None` if `node` is not a room.
    fn from_node(level: &Level, node: &'a Node) -> Option<Self> {
        let (room, storey) = (node.kind.as_room()?, level.storey(node.storey));
        Some(Self {
            name: &node.name,
            region: room.kind.name(),
            role: room.role.as_deref(),
            storey: node.storey,
            world: round_vector(node.position().into()),
            size_m: room.size_m.map(round_meters),
            height_m: room.height_m,
            tiles: list_coordinates(storey.regions().list_tiles(&storey.grid, room.region)),
        })
    }
}

impl StairwellRecord {
    fn new(level: &Level, stairwell: &Stairwell) -> Self {
        let [from, to] = stairwell.get_storey_link().map(|location| LocationRecord::new(level, location));
        let flights = stairwell.flights.iter().map(FlightRecord::new).collect();
        Self { from, to, tiles: list_coordinates(stairwell.list_floor_tiles(&level.metrics)), flights }
    }
}

impl FlightRecord {
    fn new(flight: &Flight) -> Self {
        let [foot, head] = flight.heights;
        Self {
            tiles: list_coordinates(flight.iter_tiles()),
            up: YawDegrees::from(flight.up).into(),
            foot,
            head,
        }
    }
}

impl From<YawDegrees> for FacingVector {
    fn from(yaw: YawDegrees) -> Self {
        let vector = round_vector(yaw.to_vector().into());
        if yaw.0.is_multiple_of(90) {
            Self::AxisAligned(vector.map(|component| component as i32))
        } else {
            Self::Oblique(vector)
        }
    }
}

impl Serialize for CompactNumber {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.fract() == 0.0 {
            serializer.serialize_i64(self.0 as i64)
        } else {
            serializer.serialize_f64(self.0)
        }
    }
}
