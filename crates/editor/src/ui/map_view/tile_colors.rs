//! Computes the color of each tile of the map.

use anahori::internal::{HeightShading, MapColor};
use anahori::level::{Grid, Regions, TileKind};
use anahori::{CellPos, Direction, TilePos};
use eframe::egui::Color32;
use eframe::egui::ecolor::Hsva;

use super::edit_overlay::EditOverlay;
use super::state::MapViewState;
use crate::document::Overlay;
use crate::ui::theme::to_color32;

/// The blend factor of the storey below, from 0 to 1.
const LOWER_STOREY_OPACITY: f32 = 0.13;
const PASSAGE_COLOR: Color32 = Color32::from_rgb(150, 146, 140);
const DEAD_END_COLOR: Color32 = Color32::from_rgb(232, 84, 160);
/// The golden angle as a fraction of a turn, which keeps hues distinct for any number of connected
/// components.
const HUE_STEP: f32 = 0.381_966;

pub(super) struct TileColorizer<'a> {
    state: &'a MapViewState<'a>,
    edit_overlay: Option<&'a EditOverlay<'a>>,
    grid: &'a Grid,
    regions: &'a Regions,
    shading: Option<HeightShading<'a>>,
    /// The grid of the storey below, or `None` if it is not blended in.
    lower_grid: Option<&'a Grid>,
    /// Whether the route is drawn by coloring its tiles instead of as a polyline.
    should_fill_route: bool,
    max_distance: u32,
    /// Whether any floor tile can differ from the base floor color. If not, the per-tile lookup, which is
    /// several times slower, is skipped.
    has_tints: bool,
    /// The untinted colors, indexed by `TileKind`.
    base_colors: [Color32; 3],
}

impl<'a> TileColorizer<'a> {
    pub fn new(
        state: &'a MapViewState,
        edit_overlay: Option<&'a EditOverlay>,
        should_fill_route: bool,
    ) -> Self {
        let (map, grid) = (state.map, state.get_grid());
        let lower_storey = state.storey.checked_sub(1).filter(|_| state.display_options.storey_below);
        let shading = HeightShading::new(&map.level, state.storey);
        let distances = map.distances.get().into_iter().flatten();
        let mut base_colors = [Color32::TRANSPARENT; 3];
        for tile in [TileKind::Void, TileKind::Floor, TileKind::Wall] {
            base_colors[tile as usize] = to_color32(tile.into());
        }
        Self {
            state,
            edit_overlay,
            grid,
            regions: map.level.storey(state.storey).regions(),
            shading,
            lower_grid: lower_storey.map(|lower_storey| &map.level.storey(lower_storey).grid),
            should_fill_route,
            max_distance: distances.map(anahori::level::DistanceField::max_distance).fold(1, u32::max),
            has_tints: state.overlay != Overlay::None || map.level.has_marked_rooms() || shading.is_some(),
            base_colors,
        }
    }

    /// Returns the color of the tile at `(x, y)`, which may be outside the grid.
    #[inline]
    pub fn get_tile_color(&self, x: i32, y: i32) -> Color32 {
        let tile_color = self.get_unblended_color(x, y);
        // Blend in only the less common tile kind of the lower storey: floor if walls are whole cells
        // (`pitch` 1), or walls if they are between cells.
        let minority_kind =
            if self.state.map.level.metrics.pitch == 1 { TileKind::Floor } else { TileKind::Wall };
        match self.lower_grid {
            Some(lower_grid)
                if lower_grid.get_tile(x, y) == minority_kind
                    && self.grid.get_tile(x, y) != minority_kind =>
            {
                tile_color.lerp_to_gamma(self.base_colors[minority_kind as usize], LOWER_STOREY_OPACITY)
            }
            _ => tile_color,
        }
    }

    /// Returns the color of the tile at `(x, y)` without the storey below blended in.
    #[inline]
    fn get_unblended_color(&self, x: i32, y: i32) -> Color32 {
        let (map, tile) = (self.state.map, self.grid.get_tile(x, y));
        let ([column_count, row_count], shift) = (map.level.metrics.tile_counts, map.level.metrics.pitch - 1);
        if !(1..column_count as i32 - 1).contains(&x) || !(1..row_count as i32 - 1).contains(&y) {
            return self.base_colors[tile as usize];
        }
        let cell = CellPos::new(((x - 1) >> shift) as u32, ((y - 1) >> shift) as u32);
        let tile =
            self.edit_overlay.and_then(|edit_overlay| edit_overlay.predict_tile_kind([x, y])).unwrap_or(tile);
        let index = (cell.y * map.layout.grid.width + cell.x) as usize;
        if self.should_fill_route
            && map.route_mask[usize::from(self.state.storey)][index]
            && tile == TileKind::Floor
        {
            to_color32(MapColor::Route)
        } else if self.has_tints && tile == TileKind::Floor {
            self.get_overlay_color(cell)
                .unwrap_or_else(|| self.get_floor_color(cell, TilePos::new(x as usize, y as usize)))
        } else {
            self.base_colors[tile as usize]
        }
    }

    fn get_floor_color(&self, cell: CellPos, tile: TilePos) -> Color32 {
        let region_color = self
            .regions
            .find_by_cell(self.grid, cell)
            .map_or(MapColor::Floor, |region_id| MapColor::from_region(&self.regions[region_id]));
        let Some(shading) = self.shading else { return to_color32(region_color) };
        let unshaded_color = to_color32(shading.get_liquid_color(tile).unwrap_or(region_color));
        Color32::BLACK
            .lerp_to_gamma(unshaded_color, HeightShading::compute_brightness(shading.compute_depth(tile)))
    }

    /// Returns the active overlay's color for `cell`, or `None` if it has none or its data is not computed
    /// yet.
    fn get_overlay_color(&self, cell: CellPos) -> Option<Color32> {
        let (map, storey) = (self.state.map, usize::from(self.state.storey));
        match self.state.overlay {
            Overlay::None => None,
            Overlay::Rooms => Some(self.get_room_color(cell)),
            Overlay::Distance => {
                let distance = map.distances.get()?[storey].get_distance(self.grid, cell)?;
                Some(sample_heat_map(distance as f32 / self.max_distance as f32))
            }
            Overlay::Components => {
                let component_id = map.components.get()?[storey].get_label(self.grid, cell);
                Some(Hsva::new((component_id as f32 * HUE_STEP).fract(), 0.7, 0.8, 1.0).into())
            }
            Overlay::DeadEnds => {
                let open_directions =
                    Direction::ALL.into_iter().filter(|&direction| self.grid.can_walk(cell, direction));
                (open_directions.count() == 1).then_some(DEAD_END_COLOR)
            }
        }
    }

    fn get_room_color(&self, cell: CellPos) -> Color32 {
        let Some(region_id) = self.state.map.find_room(self.state.to_location(cell)) else {
            return PASSAGE_COLOR;
        };
        match self.regions[region_id].role {
            Some(role) => to_color32(MapColor::from_role_index(role.0)),
            // Cycle through three shades, so that adjacent chambers usually differ.
            None => {
                to_color32(MapColor::Room).lerp_to_gamma(PASSAGE_COLOR, (region_id.index() % 3) as f32 * 0.14)
            }
        }
    }
}

/// Maps `t` to a heat map color: pale yellow at 0, through orange and red, to violet at 1.
fn sample_heat_map(t: f32) -> Color32 {
    const GRADIENT_STOPS: [Color32; 4] = [
        Color32::from_rgb(252, 244, 176),
        Color32::from_rgb(250, 166, 84),
        Color32::from_rgb(222, 82, 106),
        Color32::from_rgb(134, 70, 178),
    ];
    let index = ((t * 3.0) as usize).min(2);
    GRADIENT_STOPS[index].lerp_to_gamma(GRADIENT_STOPS[index + 1], t * 3.0 - index as f32)
}
