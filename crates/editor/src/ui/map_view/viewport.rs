use anahori::config::GridSettings;
use anahori::level::GridMetrics;
use anahori::{CellPos, TilePos};
use eframe::egui::{Pos2, Rect, Vec2, pos2};
use glam::{DVec2, IVec2};

use super::shapes::to_cell_pos;

/// The pan and zoom state of the map view. Converts between screen points, world meters and cells.
#[derive(Clone, Copy, PartialEq)]
pub struct Viewport {
    pub rect: Rect,
    pub metrics: GridMetrics,
    /// The world position at the center of `rect`, in meters from the map's top left corner.
    center: DVec2,
    /// The scale, in points per meter.
    pub zoom: f64,
    /// Whether the viewport keeps the whole level in view. Panning or zooming turns this off.
    is_auto_fit: bool,
}

impl Default for Viewport {
    fn default() -> Self {
        Self {
            rect: Rect::ZERO,
            metrics: GridMetrics::from_settings(&GridSettings::default()),
            center: DVec2::ZERO,
            zoom: 1.0,
            is_auto_fit: true,
        }
    }
}

fn to_dvec2(vector: Vec2) -> DVec2 {
    DVec2::new(vector.x.into(), vector.y.into())
}

impl Viewport {
    pub(super) fn frame_all(&mut self) {
        self.is_auto_fit = true;
    }

    /// Returns the zoom at which the whole level fits `rect` with a 16-point margin.
    fn compute_fit_zoom(&self) -> f64 {
        ((to_dvec2(self.rect.size()) - 32.0).max(DVec2::ONE) / DVec2::from(self.metrics.size())).min_element()
    }

    pub(super) fn update_bounds(&mut self, rect: Rect, metrics: GridMetrics) {
        (self.rect, self.metrics) = (rect, metrics);
        if self.is_auto_fit {
            (self.center, self.zoom) = (DVec2::from(metrics.size()) / 2.0, self.compute_fit_zoom());
        }
    }

    /// Pans by `pan_delta` points and zooms by `zoom_factor` about `pivot`, which defaults to the view's
    /// center.
    pub(super) fn pan_and_zoom(&mut self, pan_delta: Vec2, zoom_factor: f32, pivot: Option<Pos2>) {
        if pan_delta == Vec2::ZERO && zoom_factor == 1.0 {
            return;
        }
        let pivot = pivot.unwrap_or(self.rect.center());
        let world_pivot = self.screen_to_world(pivot);
        self.zoom = (self.zoom * f64::from(zoom_factor)).clamp(
            self.compute_fit_zoom() / 4.0,
            self.compute_fit_zoom().max(200.0 / self.metrics.cell_spacing()),
        );
        self.center += world_pivot - self.screen_to_world(pivot + pan_delta);
        self.center = self.center.clamp(DVec2::ZERO, self.metrics.size().into());
        self.is_auto_fit = false;
    }

    pub fn screen_to_world(&self, point: Pos2) -> DVec2 {
        self.center + to_dvec2(point - self.rect.center()) / self.zoom
    }

    pub fn world_to_screen(&self, meters: [f64; 2]) -> Pos2 {
        let offset = (DVec2::from(meters) - self.center) * self.zoom;
        self.rect.center() + pos2(offset.x as f32, offset.y as f32).to_vec2()
    }

    pub fn project_cell_center(&self, cell: CellPos) -> Pos2 {
        self.world_to_screen(self.metrics.get_cell_center(cell))
    }

    pub(super) fn project_tile(&self, tile: TilePos) -> Rect {
        let project_corner = |offset: i32| {
            self.world_to_screen(
                tile.to_array().map(|coordinate| self.metrics.get_tile_min(coordinate as i32 + offset)),
            )
        };
        Rect::from_min_max(project_corner(0), project_corner(1))
    }

    /// Returns the distance between adjacent cell centers, in points.
    pub(super) fn get_cell_size(&self) -> f32 {
        (self.metrics.cell_spacing() * self.zoom) as f32
    }

    /// Returns the grid's width and height in cells.
    pub(super) fn get_grid_size(&self) -> IVec2 {
        self.metrics.cell_counts().map(|cell_count| cell_count as i32).into()
    }

    /// Returns the coordinates of the cell nearest to the screen position `point`, which may be outside the
    /// grid.
    pub(super) fn screen_to_coords(&self, point: Pos2) -> IVec2 {
        self.screen_to_world(point).to_array().map(|meters| self.metrics.position_to_cell(meters)).into()
    }

    pub(super) fn pick_cell(&self, point: Pos2) -> Option<CellPos> {
        self.find_cell(self.screen_to_coords(point))
    }

    /// Returns `coords` as a cell, or `None` if it is outside the grid.
    pub(super) fn find_cell(&self, coords: IVec2) -> Option<CellPos> {
        (coords.min_element() >= 0 && coords.cmplt(self.get_grid_size()).all()).then(|| to_cell_pos(coords))
    }

    /// Returns the tile coordinates of the wall between cells nearest to `point`, or `None` if `point` is
    /// near a cell's center. If walls are whole cells (`pitch` 1), returns the tile under `point`.
    pub(super) fn pick_wall_tile(&self, point: Pos2) -> Option<IVec2> {
        let (metrics, mut tile) =
            (&self.metrics, self.screen_to_coords(point) * self.metrics.pitch as i32 + 1);
        if metrics.pitch == 1 {
            return Some(tile);
        }
        let offset = self.screen_to_world(point)
            - DVec2::from(tile.to_array().map(|coordinate| metrics.get_tile_center(coordinate)));
        let axis = offset.abs().max_position();
        tile[axis] += offset[axis].signum() as i32;
        (offset[axis].abs() > 0.33 * metrics.cell_size).then_some(tile)
    }

    /// Returns the screen rectangle that covers the opposite corner cells `a` and `b`.
    pub(super) fn project_cell_rect(&self, [a, b]: [IVec2; 2]) -> Rect {
        let cell_size = self.get_cell_size();
        let project_center = |coords: IVec2| {
            self.project_cell_center(CellPos::default())
                + Vec2::new(coords.x as f32, coords.y as f32) * cell_size
        };
        Rect::from_two_pos(project_center(a), project_center(b)).expand(cell_size / 2.0)
    }
}
