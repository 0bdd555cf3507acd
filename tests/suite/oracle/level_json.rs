//! Parses an exported `.json` and simulates a player who collects keys and opens doors.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::Value;

use super::{FloorGraph, TileCoord};

/// The X offset between consecutive storeys, in tiles. It lets one 2D coordinate identify a tile on any
/// storey.
pub const STOREY_X_OFFSET: i32 = 10_000;

/// A level parsed from its exported `.json` alone, as a game would load it.
pub struct ExportedLevel {
    pub floor_tiles: HashSet<TileCoord>,
    pub stairwell_links: HashMap<TileCoord, TileCoord>,
    pub start: TileCoord,
    pub goal: TileCoord,
    /// Maps each tile of a locked door to the name of its key.
    pub key_by_locked_tile: HashMap<TileCoord, String>,
    /// The name and tile of each key, in file order.
    pub keys: Vec<(String, TileCoord)>,
    pub route: Vec<TileCoord>,
    pub rooms: Vec<ExportedRoom>,
    pub doors: Vec<Vec<TileCoord>>,
}

pub struct ExportedRoom {
    pub role: Option<String>,
    pub tiles: HashSet<TileCoord>,
}

/// Parses the `[x, y]` array `tile`, and adds `STOREY_X_OFFSET` times the `storey` field of `owner` to `x`.
fn parse_tile(owner: &Value, tile: &Value) -> TileCoord {
    let [storey, x, y] = [&owner["storey"], &tile[0], &tile[1]].map(|number| number.as_i64().unwrap() as i32);
    (STOREY_X_OFFSET * storey + x, y)
}

fn parse_point(point: &Value) -> TileCoord {
    parse_tile(point, &point["tile"])
}

fn parse_tiles(owner: &Value) -> impl Iterator<Item = TileCoord> {
    iter_array(&owner["tiles"]).map(|tile| parse_tile(owner, tile))
}

fn iter_array(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().unwrap().iter()
}

fn parse_string(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned)
}

impl ExportedLevel {
    pub fn from_json(json: &Value) -> Self {
        let mut floor_tiles = HashSet::new();
        for (storey, index) in iter_array(&json["storeys"]).zip(0..) {
            for (row, y) in iter_array(&storey["tiles"]).zip(0..) {
                let tiles = row.as_str().unwrap().chars().zip(STOREY_X_OFFSET * index..);
                floor_tiles.extend(tiles.filter(|(tile, _)| ".SG".contains(*tile)).map(|(_, x)| (x, y)));
            }
        }
        let links = iter_array(&json["stairwells"])
            .map(|stairwell| (parse_point(&stairwell["from"]), parse_point(&stairwell["to"])));
        let mut key_by_locked_tile = HashMap::new();
        for (door, key) in
            iter_array(&json["doors"]).filter_map(|door| Some((door, parse_string(&door["key"])?)))
        {
            key_by_locked_tile.extend(parse_tiles(door).map(|tile| (tile, key.clone())));
        }
        let keys = iter_array(&json["markers"]).filter(|marker| marker["kind"] == "Key");
        let parse_room = |room: &Value| ExportedRoom {
            role: parse_string(&room["role"]),
            tiles: parse_tiles(room).collect(),
        };
        Self {
            floor_tiles,
            stairwell_links: links.flat_map(|(lower, upper)| [(lower, upper), (upper, lower)]).collect(),
            start: parse_point(&json["start"]),
            goal: parse_point(&json["goal"]),
            key_by_locked_tile,
            keys: keys.map(|key| (parse_string(&key["name"]).unwrap(), parse_point(key))).collect(),
            route: iter_array(&json["route"]).map(parse_point).collect(),
            rooms: iter_array(&json["rooms"]).map(parse_room).collect(),
            doors: iter_array(&json["doors"]).map(|door| parse_tiles(door).collect()).collect(),
        }
    }

    /// Returns the graph of all floor tiles except those of locked doors whose key is not in `keys`.
    pub fn build_graph_with_keys(&self, keys: &BTreeSet<&str>) -> FloorGraph {
        let is_open = |tile: &TileCoord| {
            self.key_by_locked_tile.get(tile).is_none_or(|key| keys.contains(key.as_str()))
        };
        self.build_graph(self.floor_tiles.iter().copied().filter(is_open))
    }

    /// Returns the graph of all floor tiles, with every door open.
    pub fn build_unlocked_graph(&self) -> FloorGraph {
        self.build_graph(self.floor_tiles.iter().copied())
    }

    fn build_graph(&self, tiles: impl Iterator<Item = TileCoord>) -> FloorGraph {
        let mut graph = FloorGraph::from_tiles(tiles);
        graph.stairwell_links.clone_from(&self.stairwell_links);
        graph
    }

    /// Returns the tiles reachable from Start. The player collects a key only if `can_collect` returns `true`
    /// for its name.
    pub fn find_reachable_tiles(&self, can_collect: impl Fn(&str) -> bool) -> HashSet<TileCoord> {
        let mut held_keys = BTreeSet::new();
        loop {
            let distances = self.build_graph_with_keys(&held_keys).compute_distances(self.start);
            let reachable_keys =
                self.keys.iter().filter(|(name, tile)| can_collect(name) && distances.contains_key(tile));
            let previous_key_count = held_keys.len();
            held_keys.extend(reachable_keys.map(|(name, _)| name.as_str()));
            if held_keys.len() == previous_key_count {
                return distances.into_keys().collect();
            }
        }
    }

    pub fn find_rooms_by_role(&self, role: &str) -> Vec<&ExportedRoom> {
        self.rooms.iter().filter(|room| room.role.as_deref() == Some(role)).collect()
    }

    /// Counts the entrances of `room`. An entrance is a connected group of floor tiles in the one-tile border
    /// around `room`, with at least one tile edge-adjacent to `room`.
    pub fn count_entrances(&self, room: &ExportedRoom) -> usize {
        let is_outside = |tile: &TileCoord| self.floor_tiles.contains(tile) && !room.tiles.contains(tile);
        let ring = room
            .tiles
            .iter()
            .flat_map(|&(x, y)| (0..9).map(move |index| (x + index % 3 - 1, y + index / 3 - 1)));
        let ring = FloorGraph::from_tiles(ring.filter(is_outside));
        let entrance_tiles =
            room.tiles.iter().flat_map(|&tile| super::list_adjacent_tiles(tile)).filter(is_outside);
        entrance_tiles
            .map(|tile| ring.compute_distances(tile).into_keys().min())
            .collect::<HashSet<_>>()
            .len()
    }
}
