//! Computes each tile's column: the heights of its underside, floor, ceiling and top.
//!
//! Invariant: among tiles that share a corner, every underside is below every floor, every floor is below
//! every ceiling, and every ceiling is below every top. The other modules of the style rely on it.

use anahori_core::{HeightMap, RoleId, TileKind};
use glam::IVec2;

use crate::builder::{MeshContext, QuantizedFrame, QuantizedPoint, Shaft};
use crate::math::{iter_neighborhood, iter_tiles_between, to_tile_pos};
use crate::styles::constants::HEADROOM;

/// A plane that is horizontal or slopes along one axis.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Plane {
    /// The heights at the two ends of `span`, in meters.
    pub heights: [f32; 2],
    /// Two coordinates along `axis`, in quanta.
    pub span: [i32; 2],
    pub axis: usize,
}

impl Plane {
    pub const fn horizontal(height: f32) -> Self {
        Self { heights: [height; 2], span: [0, 1], axis: 0 }
    }

    #[inline]
    pub fn is_horizontal(&self) -> bool {
        self.heights[0] == self.heights[1]
    }

    #[inline]
    pub fn compute_height(&self, point: QuantizedPoint) -> f32 {
        if self.is_horizontal() {
            return self.heights[0];
        }
        let t = f64::from(point[self.axis] - self.span[0]) / f64::from(self.span[1] - self.span[0]);
        let [start_height, end_height] = self.heights.map(f64::from);
        round_to_millimeter(start_height + (end_height - start_height) * t)
    }

    /// Returns a hashable key that is equal for equal planes.
    pub fn to_key(self) -> [u32; 5] {
        let ([start_height, end_height], [start, end]) = (self.heights, self.span);
        [start_height.to_bits(), end_height.to_bits(), start as u32, end as u32, self.axis as u32]
    }
}

/// Rounds `height` to millimeters, so that heights computed in different ways are either equal or clearly
/// distinct.
fn round_to_millimeter(height: f64) -> f32 {
    // Adding zero converts -0 to 0.
    ((height * 1000.0).round() / 1000.0) as f32 + 0.0
}

/// The surface heights of one tile, which is solid from `underside` to `floor` and from `ceiling` to `top`.
///
/// A missing surface has an infinite height, with the sign that keeps those ranges correct. For example,
/// `floor` is +∞ for a wall, and `ceiling` is +∞ for a floor tile with no ceiling.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct TileColumn {
    pub tile: TileKind,
    pub underside: f32,
    pub floor: Plane,
    pub ceiling: f32,
    pub top: f32,
    pub opening: ShaftOpening,
    /// The role of the tile's room, or `None` if no material override applies.
    pub material_role: Option<RoleId>,
}

/// The surface that a column omits so that a stairwell can be attached.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum ShaftOpening {
    None,
    /// The top is omitted, in a shaft that leads up.
    Top,
    /// The underside is omitted, in a shaft that leads down.
    Underside,
    /// The wall between this floor tile and the shaft is omitted.
    Entrance,
}

impl TileColumn {
    pub const VOID: Self = Self {
        tile: TileKind::Void,
        underside: f32::INFINITY,
        floor: Plane::horizontal(f32::NEG_INFINITY),
        ceiling: f32::INFINITY,
        top: f32::NEG_INFINITY,
        opening: ShaftOpening::None,
        material_role: None,
    };

    pub fn new_wall(underside: f32, top: f32) -> Self {
        Self {
            tile: TileKind::Wall,
            underside,
            floor: Plane::horizontal(f32::INFINITY),
            ceiling: f32::NEG_INFINITY,
            top,
            ..Self::VOID
        }
    }

    /// Returns the heights of the underside, floor, ceiling and top at `point`.
    #[inline]
    pub fn compute_heights(&self, point: QuantizedPoint) -> [f32; 4] {
        [self.underside, self.floor.compute_height(point), self.ceiling, self.top]
    }
}

/// Computes the columns of one storey's tiles.
pub(super) struct ColumnBuilder<'a> {
    pub context: &'a MeshContext<'a>,
    has_walls: bool,
    min_floor_height: f64,
}

impl<'a> ColumnBuilder<'a> {
    pub fn new(context: &'a MeshContext) -> Self {
        Self {
            context,
            has_walls: true,
            min_floor_height: context.heights.map_or(0.0, |heights| heights.height_range()[0]),
        }
    }

    pub fn without_walls(self) -> Self {
        Self { has_walls: false, ..self }
    }

    /// Returns the ceiling height of `tile`, which must not be void. For a wall tile, it determines the top.
    pub fn compute_ceiling_height(&self, tile: IVec2) -> f64 {
        let wall_height = self.context.settings.wall_height;
        let Some(heights) = self.context.heights else { return wall_height };
        // The water surface counts as the floor here, so that no wall is submerged.
        let raise_to_water = |floor: f64, tile| {
            heights.get_water_table(to_tile_pos(tile)).map_or(floor, |water| water.max(floor))
        };
        if self.context.get_tile(tile) != TileKind::Floor {
            return raise_to_water(heights.get_floor_height(to_tile_pos(tile)), tile) + wall_height;
        }
        let floor_neighbors =
            iter_neighborhood(tile).filter(|&neighbor| self.context.get_tile(neighbor) == TileKind::Floor);
        let max_neighbor_floor = floor_neighbors
            .map(|neighbor| raise_to_water(heights.get_floor_range(to_tile_pos(neighbor))[1], neighbor))
            .fold(f64::MIN, f64::max);

        // A room's ceiling stays flat over its stairs and raised platform, provided that the headroom
        // suffices.
        let room = heights.get_room_heights(to_tile_pos(tile));
        let base_height =
            room.and_then(|room| room.floor).map_or(max_neighbor_floor, |floor| raise_to_water(floor, tile));
        let clear_height = room.and_then(|room| room.ceiling).unwrap_or(wall_height);
        let ceiling = (base_height + clear_height).max(max_neighbor_floor + wall_height.min(HEADROOM));
        ceiling.min(self.context.get_max_ceiling_height().unwrap_or(f64::MAX))
    }

    /// Rounds `height` to millimeters, so that nearly equal heights become equal. A level with one flat
    /// storey has no such heights, and is not rounded.
    fn quantize_height(&self, height: f64) -> f32 {
        if self.context.heights.is_some() || self.context.is_stacked() {
            round_to_millimeter(height)
        } else {
            height as f32
        }
    }

    /// Returns the height `ceiling`, plus `mesh.ceiling_thickness` if ceilings are on. It applies only to the
    /// top storey.
    fn compute_top_height(&self, ceiling: f64) -> f64 {
        let settings = &self.context.settings;
        ceiling + if settings.ceiling { settings.ceiling_thickness } else { 0.0 }
    }

    /// Builds a column whose underside is below `min_floor_height` and whose top is at or above
    /// `max_ceiling_height`.
    fn build_column(
        &self,
        tile: TileKind,
        floor: Plane,
        ceiling: f64,
        min_floor_height: f64,
        max_ceiling_height: f64,
    ) -> TileColumn {
        let settings = &self.context.settings;
        let underside = self.quantize_height(min_floor_height - settings.floor_thickness);
        let top = self.quantize_height(
            self.context.get_flat_top_height().unwrap_or(self.compute_top_height(max_ceiling_height)),
        );
        match tile {
            TileKind::Void => TileColumn::VOID,
            TileKind::Wall if self.has_walls => TileColumn::new_wall(underside, top),
            _ if settings.ceiling => TileColumn {
                tile: TileKind::Floor,
                underside,
                floor,
                ceiling: self.quantize_height(ceiling),
                top,
                ..TileColumn::VOID
            },
            _ => TileColumn { tile: TileKind::Floor, underside, floor, ..TileColumn::VOID },
        }
    }

    /// Returns the top height of `shaft` and the tiles around it, in meters. Sharing one height keeps the
    /// shaft's corners from being beveled.
    pub fn compute_shaft_top(&self, shaft: &Shaft) -> f32 {
        let [min_tile, max_tile] = shaft.tiles;
        // The top of the surrounding tiles must be above the ceilings adjacent to them.
        let non_void_tiles = iter_tiles_between(min_tile - 2, max_tile + 2)
            .filter(|&tile| self.context.get_tile(tile) != TileKind::Void);
        let max_ceiling_height =
            non_void_tiles.map(|tile| self.compute_ceiling_height(tile)).fold(f64::MIN, f64::max);
        self.quantize_height(
            self.context
                .get_flat_top_height()
                .unwrap_or(self.compute_top_height(max_ceiling_height).max(shaft.min_top_height)),
        )
    }

    /// Returns the column of every tile of kind `tile` in a storey with no heights.
    pub fn build_flat_column(&self, tile: TileKind) -> TileColumn {
        let wall_height = self.context.settings.wall_height;
        self.build_column(tile, Plane::horizontal(0.0), wall_height, 0.0, wall_height)
    }

    /// Returns the column of the tile at `position`. `get_ceiling_height` must give the same value as
    /// `compute_ceiling_height` for that tile and its eight neighbors.
    pub fn build_column_at(
        &self,
        heights: &HeightMap,
        position: IVec2,
        get_ceiling_height: impl Fn(IVec2) -> f64,
    ) -> TileColumn {
        let tile = self.context.get_tile(position);
        if tile == TileKind::Void {
            return TileColumn::VOID;
        }
        let min_floor_height = if self.context.settings.is_trimmed() && !self.context.is_stacked() {
            let non_void_neighbors = iter_neighborhood(position)
                .filter(|&neighbor| self.context.get_tile(neighbor) != TileKind::Void);
            non_void_neighbors
                .map(|neighbor| heights.get_floor_range(to_tile_pos(neighbor))[0])
                .fold(f64::MAX, f64::min)
        } else {
            self.min_floor_height
        };
        let max_ceiling_height =
            iter_neighborhood(position).map(&get_ceiling_height).fold(f64::MIN, f64::max);
        let floor = compute_floor_plane(heights, &self.context.frame, position);
        self.build_column(tile, floor, get_ceiling_height(position), min_floor_height, max_ceiling_height)
    }
}

fn compute_floor_plane(heights: &HeightMap, frame: &QuantizedFrame, tile: IVec2) -> Plane {
    let Some(flight) = heights.get_flight(to_tile_pos(tile)) else {
        return Plane::horizontal(round_to_millimeter(heights.get_floor_height(to_tile_pos(tile))));
    };
    let axis = flight.up.axis();
    let mut span = frame.get_tile_bounds(flight.tiles.map(Into::into)).map(|corner| corner[axis]);
    if flight.up.to_offset()[axis] < 0 {
        span.reverse();
    }
    Plane { heights: flight.heights.map(round_to_millimeter), span, axis }
}
