//! Tracks where a player can move on one storey, as colliding props are added to it.
//!
//! The player is modeled as a square. Each obstacle is expanded by half of the square's side, which reduces
//! the player to a point. A prop is accepted if the free space around it stays connected and it overlaps no
//! reserved area. Local connectivity implies global connectivity, so the whole floor stays reachable.

use anahori_core::{Terrain, TileKind, TilePos};
use glam::{DVec2, IVec2};
use rustc_hash::FxHashMap;

use super::connectivity::{ObstacleEffect, test_obstacle};
use super::min_passage::MinPassage;
use super::rect::{Rect, find_nearest_tile};
use crate::builder::MeshContext;
use crate::details::STRINGER_WIDTH;
use crate::math::{to_tile_offset, to_tile_pos, to_tile_vector};

/// The clearance that a navmesh loses to voxelization on each side of a passage, in meters, on flat and on
/// sloped terrain.
const VOXEL_ALLOWANCE: f64 = 0.04;
const VOXEL_ALLOWANCE_ON_SLOPES: f64 = 0.22;
/// A tolerance, in meters. A gap of exactly the player's width stays `2 * EPSILON` wide, and a door is
/// `2 * EPSILON` thick.
const EPSILON: f64 = 1e-3;
/// The maximum distance of a path around a prop from that prop's expanded footprint, in cells.
const DETOUR_CELLS: f64 = 1.25;
/// The maximum distance of a path around a prop from that prop's center, in cells, if the prop's room is
/// searched.
const ROOM_DETOUR_CELLS: f64 = 10.0;

/// The obstacles and reserved areas of one storey.
pub(super) struct FreeSpace<'a> {
    context: &'a MeshContext<'a>,
    /// Half of the side length of the player's square, in meters.
    radius: f64,
    /// The maximum protrusion of a noise-displaced wall or a kit piece from a wall tile, in meters.
    wall_margin: f64,
    /// A spatial index: each item is listed under every tile that its bounds intersect.
    items_by_tile: FxHashMap<IVec2, Vec<SpatialItem>>,
}

/// The area that is searched for a path around a prop.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum DetourScope {
    /// The area within [`DETOUR_CELLS`] of the prop.
    Adjacent,
    /// The prop's room, which includes paths around a pillar, a raised platform or a pit. This is too slow to
    /// test for every candidate position of a prop.
    WithinRoom,
}

#[derive(Clone, Copy)]
enum SpatialItem {
    /// The footprint of an accepted prop, expanded by the player's radius.
    Prop(Rect),
    /// One post of a passage frame, expanded by the player's radius.
    Post(Rect),
    /// The line segment of a door. A path around a prop must not cross it, because the door may be locked.
    Door(Rect),
    /// An `area` that must stay free for the player. Only the prop of the marker at index `owner` may overlap
    /// it; if `owner` is `None`, no prop may.
    Reserved { area: Rect, owner: Option<usize> },
}

impl SpatialItem {
    fn bounds(self) -> Rect {
        match self {
            Self::Prop(area) | Self::Post(area) | Self::Door(area) | Self::Reserved { area, .. } => area,
        }
    }
}

impl<'a> FreeSpace<'a> {
    /// Creates the free space of a storey with no props. Walls protrude from their tiles by `wall_depth`
    /// meters, clamped so that the center of a cell stays free.
    pub fn new(context: &'a MeshContext<'a>, wall_depth: f64) -> Self {
        let metrics = &context.level.metrics;
        let has_slopes = context.heights.is_some_and(|heights| heights.terrain == Terrain::Slopes);
        let allowance = if has_slopes { VOXEL_ALLOWANCE_ON_SLOPES } else { VOXEL_ALLOWANCE };
        let radius =
            (f64::from(MinPassage::new(metrics).width) / 2.0 + allowance).min(metrics.cell_size / 2.0);
        let wall_margin = wall_depth.min(metrics.cell_size / 2.0 - radius);
        let mut free_space = Self { context, radius, wall_margin, items_by_tile: FxHashMap::default() };
        free_space.reserve_markers();
        free_space.reserve_route();
        free_space.reserve_doors_and_stairs();
        free_space
    }

    pub fn radius(&self) -> f64 {
        self.radius
    }

    pub fn wall_margin(&self) -> f64 {
        self.wall_margin
    }

    fn reserve_markers(&mut self) {
        let context = self.context;
        let level = context.level;
        for endpoint in
            [level.start, level.goal].into_iter().filter(|endpoint| endpoint.storey == context.storey_index)
        {
            let area = Rect::from_point(context.get_position_in_cell(endpoint.position, [0.0; 2]));
            self.insert_item(SpatialItem::Reserved { area, owner: None });
        }
        for (index, marker) in level.markers.iter().enumerate() {
            if marker.storey == context.storey_index && marker.wall.is_none() {
                let area = Rect::from_point(context.get_position_in_cell(marker.cell, marker.offset));
                self.insert_item(SpatialItem::Reserved { area, owner: Some(index) });
            }
        }
    }

    /// Reserves the cell-to-cell segments of `level.route` on this storey, because a game may follow that
    /// route.
    fn reserve_route(&mut self) {
        let context = self.context;
        let moves = context.level.route.array_windows::<2>();
        for locations in
            moves.filter(|locations| locations.iter().all(|location| location.storey == context.storey_index))
        {
            let area = Rect::from_points(
                locations.map(|location| context.get_position_in_cell(location.position, [0.0; 2])),
            );
            self.insert_item(SpatialItem::Reserved { area, owner: None });
        }
    }

    fn reserve_doors_and_stairs(&mut self) {
        let context = self.context;
        let level = context.level;
        for door in level.doors.iter().filter(|door| door.storey == context.storey_index) {
            let line = Rect::from_points(door.compute_endpoints(&level.metrics).map(DVec2::from));
            self.insert_item(SpatialItem::Door(line.expand(EPSILON)));
            self.reserve_tiles(
                [door.tiles[0], door.tiles[door.tiles.len() - 1]],
                to_tile_offset(door.facing),
            );
        }
        for flight in context.heights.iter().flat_map(|heights| heights.flights()) {
            self.reserve_tiles(flight.tiles, to_tile_offset(flight.up));
        }
        for stairwell in level.iter_stairwells_on(context.storey_index) {
            let end_index = usize::from(context.storey_index - stairwell.storey);
            let opening_tile = stairwell.find_openings(&level.metrics)[end_index];
            self.reserve_tiles(stairwell.tiles, IVec2::ZERO);
            self.reserve_tiles([opening_tile; 2], to_tile_offset(stairwell.get_end_directions()[end_index]));
        }
        for doorway in context.grid.doorways() {
            self.reserve_tiles([doorway; 2], context.find_outward_step(to_tile_vector(doorway)));
        }
    }

    /// Reserves the centers of the tiles between `corners`, and of one more tile at each end along `step`.
    fn reserve_tiles(&mut self, corners: [TilePos; 2], step: IVec2) {
        let tiles = corners.into_iter().map(to_tile_vector).flat_map(|tile| [tile - step, tile + step]);
        let area = Rect::from_points(tiles.map(|tile| self.context.frame.get_tile_center(tile)));
        self.insert_item(SpatialItem::Reserved { area, owner: None });
    }

    /// Adds the footprints of the `posts` of a passage frame.
    pub fn add_frame(&mut self, posts: [Rect; 2]) {
        for post in posts {
            self.insert_item(SpatialItem::Post(post.expand(self.radius - EPSILON)));
        }
    }

    fn insert_item(&mut self, item: SpatialItem) {
        for tile in item.bounds().list_tiles(&self.context.frame) {
            self.items_by_tile.entry(tile).or_default().push(item);
        }
    }

    fn list_items_overlapping(&self, area: Rect) -> impl Iterator<Item = SpatialItem> {
        area.list_tiles(&self.context.frame).flat_map(move |tile| {
            // An item that spans several tiles is yielded only for the first of them that is in `area`.
            let is_first_tile = move |item: &SpatialItem| {
                find_nearest_tile(&self.context.frame, item.bounds().min.max(area.min)) == tile
            };
            let items = self.items_by_tile.get(&tile).into_iter().flatten().copied();
            items.filter(move |item| item.bounds().overlaps(area) && is_first_tile(item))
        })
    }

    fn get_tile_bounds(&self, tile: IVec2) -> Rect {
        let metrics = &self.context.level.metrics;
        let get_corner = |tile: IVec2| DVec2::new(metrics.get_tile_min(tile.x), metrics.get_tile_min(tile.y));
        Rect { min: get_corner(tile), max: get_corner(tile + 1) }
    }

    /// Lists the walls and ledges that overlap `area`, each expanded by its maximum protrusion.
    fn list_barriers(&self, area: Rect) -> impl Iterator<Item = Rect> {
        let context = self.context;
        let ledge_margin = f64::from(STRINGER_WIDTH).min(context.level.metrics.cell_size / 2.0 - self.radius);
        let list_for_tile = move |tile: IVec2| {
            let (bounds, is_floor) = (self.get_tile_bounds(tile), context.get_tile(tile) == TileKind::Floor);
            let [east_ledge, south_ledge] = [0, 1].map(|axis| {
                let (heights, neighbor) = (context.heights?, tile + IVec2::AXES[axis]);
                let is_ledge = is_floor
                    && context.get_tile(neighbor) == TileKind::Floor
                    && heights.is_ledge(to_tile_pos(tile), to_tile_pos(neighbor), axis);
                is_ledge
                    .then(|| Rect { min: self.get_tile_bounds(neighbor).min, ..bounds }.expand(ledge_margin))
            });
            [(!is_floor).then(|| bounds.expand(self.wall_margin)), east_ledge, south_ledge]
        };
        let tiles = area.expand(self.wall_margin.max(ledge_margin)).list_tiles(&self.context.frame);
        tiles.flat_map(list_for_tile).flatten().filter(move |barrier| barrier.overlaps(area))
    }

    /// Returns whether `area` overlaps no wall, ledge, door or frame post.
    pub fn is_unobstructed(&self, area: Rect) -> bool {
        let area = area.expand(-EPSILON);
        let is_fixture = |item| match item {
            SpatialItem::Door(_) => true,
            SpatialItem::Post(expanded) => expanded.expand(-self.radius).overlaps(area),
            SpatialItem::Prop(_) | SpatialItem::Reserved { .. } => false,
        };
        self.list_barriers(area).next().is_none() && !self.list_items_overlapping(area).any(is_fixture)
    }

    pub fn overlaps_flight(&self, area: Rect) -> bool {
        let Some(heights) = self.context.heights else { return false };
        area.expand(-EPSILON)
            .list_tiles(&self.context.frame)
            .any(|tile| heights.get_flight(to_tile_pos(tile)).is_some())
    }

    /// Adds the `footprint` of the prop of marker `marker_index`, unless it covers a reserved area or splits
    /// the free space. Returns whether it was added.
    pub fn try_add_prop(&mut self, marker_index: usize, footprint: Rect, detour_scope: DetourScope) -> bool {
        let new_obstacle = footprint.expand(self.radius - EPSILON);
        let is_reserved =
            |item| matches!(item, SpatialItem::Reserved { owner, .. } if owner != Some(marker_index));
        if self.list_items_overlapping(new_obstacle).any(is_reserved) {
            return false;
        }
        let window = new_obstacle.expand(DETOUR_CELLS * self.context.level.metrics.cell_spacing());
        let mut effect = self.test_obstacle_within(window, new_obstacle);
        if effect == ObstacleEffect::Splits
            && detour_scope == DetourScope::WithinRoom
            && let Some(room_bounds) = self.find_room_bounds(footprint.center())
        {
            effect = self.test_obstacle_within(
                window.include_point(room_bounds.min).include_point(room_bounds.max),
                new_obstacle,
            );
        }
        let ObstacleEffect::KeepsConnected { access_point } = effect else { return false };

        self.insert_item(SpatialItem::Prop(new_obstacle));
        // Later props must keep this prop reachable, because it may be interactive, such as a chest.
        if let Some(point) = access_point {
            self.insert_item(SpatialItem::Reserved { area: Rect::from_point(point), owner: None });
        }
        true
    }

    /// Returns the bounds of the room at `position`, clamped to about [`ROOM_DETOUR_CELLS`] cells from
    /// `position`. Returns `None` outside a room.
    fn find_room_bounds(&self, position: DVec2) -> Option<Rect> {
        let (context, metrics) = (self.context, &self.context.level.metrics);
        let room =
            context.get_region_at(context.frame.map_to_tile(position)).filter(|region| region.is_room())?;
        let search_area = Rect::from_point(position).expand(ROOM_DETOUR_CELLS * metrics.cell_spacing());
        let corners = room.bounds.map(|cell| search_area.clamp_point(metrics.get_cell_center(cell).into()));
        Some(Rect::from_points(corners).expand(metrics.cell_size / 2.0))
    }

    /// Returns the effect of `new_obstacle` on the free space within `window`. `new_obstacle` must already be
    /// expanded by the player's radius.
    fn test_obstacle_within(&self, window: Rect, new_obstacle: Rect) -> ObstacleEffect {
        let expansion = self.radius - EPSILON;
        let barriers = self.list_barriers(window.expand(expansion)).map(|barrier| barrier.expand(expansion));
        let items =
            self.list_items_overlapping(window).filter(|item| !matches!(item, SpatialItem::Reserved { .. }));
        let mut obstacles: Vec<_> = barriers.chain(items.map(SpatialItem::bounds)).collect();
        let effect = test_obstacle(window, &obstacles, new_obstacle);

        // Test again with deep water and lava as obstacles, so that a path that avoids them also remains.
        let is_deep =
            |&tile: &IVec2| self.context.heights.is_some_and(|heights| heights.is_deep(to_tile_pos(tile)));
        let solid_obstacle_count = obstacles.len();
        obstacles.extend(
            window.list_tiles(&self.context.frame).filter(is_deep).map(|tile| self.get_tile_bounds(tile)),
        );
        let splits_dry_floor = obstacles.len() > solid_obstacle_count
            && test_obstacle(window, &obstacles, new_obstacle) == ObstacleEffect::Splits;
        if splits_dry_floor { ObstacleEffect::Splits } else { effect }
    }
}
