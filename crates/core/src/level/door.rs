use super::provenance::Provenance;
use super::regions::{RegionId, Regions};
use crate::geometry::{Direction, GridMetrics, TileLocation, TilePos};
use crate::grid::{Grid, TileIndex};

/// A door. It spans a straight line of floor tiles between two walls, along the centerline of those tiles.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Door {
    /// The door's number, from 1. It does not change when a post-edit removes another door.
    pub number: usize,
    /// Whether the door was generated or added by a post-edit. Post-edits use this value to identify the
    /// door.
    pub provenance: Provenance<TilePos>,
    /// The index of the door's storey, from 0.
    pub storey: u8,
    /// The door's tiles, in row-major order.
    pub tiles: Vec<TilePos>,
    /// The direction through the door that leads away from Start.
    pub facing: Direction,
    /// The zero, one or two rooms that the door opens into.
    pub rooms: Vec<RegionId>,
    /// An index into [`Level::key_marker_indices`](crate::Level::key_marker_indices), or `None` if the
    /// door is not locked.
    pub lock: Option<usize>,
}

impl Door {
    /// Returns the two points where the door meets the walls, in meters from the grid's top left corner.
    pub fn compute_endpoints(&self, metrics: &GridMetrics) -> [[f64; 2]; 2] {
        [(self.tiles[0], 0), (self.tiles[self.tiles.len() - 1], 1)].map(|(tile, edge_offset)| {
            [0, 1].map(|axis| match self.facing.to_offset()[axis] {
                0 => metrics.get_tile_min(tile.to_array()[axis] as i32 + edge_offset),
                _ => metrics.get_tile_center(tile.to_array()[axis] as i32),
            })
        })
    }

    /// Returns whether `location` is one of the door's tiles.
    pub(crate) fn contains(&self, location: TileLocation) -> bool {
        location.storey == self.storey && self.tiles.contains(&location.position)
    }

    /// Converts the door's tiles and room ids from `stack`, the grid of all storeys, to values relative to
    /// the door's own storey.
    pub(crate) fn into_storey_local(self, stack: &Grid, regions: &Regions) -> Self {
        let storey = stack.get_storey(stack.get_tile_index(self.tiles[0]));
        let tiles: Vec<_> =
            self.iter_tile_indices(stack).map(|tile| stack.get_storey_position(tile)).collect();
        Self {
            provenance: Provenance::Generated(TileLocation::new(storey, tiles[0])),
            storey,
            tiles,
            rooms: self.rooms.iter().map(|&room| regions.to_storey_local_id(stack, room)).collect(),
            ..self
        }
    }

    /// Iterates over the positions of the door's tiles in `stack`, the grid of all storeys.
    pub(crate) fn iter_stacked_positions(&self, stack: &Grid) -> impl Iterator<Item = TilePos> {
        self.tiles.iter().map(|&tile| stack.to_stacked_position(self.storey, tile))
    }

    pub(crate) fn iter_tile_indices(&self, grid: &Grid) -> impl Iterator<Item = TileIndex> {
        self.tiles.iter().map(|&tile| grid.get_tile_index(tile))
    }
}
