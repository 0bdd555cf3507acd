//! Rasterizes one storey of a level, or any viewport of it.

use anahori_core::{Grid, GridMetrics, Level, Storey, TileKind, TilePos};

use super::height_shading::{
    HeightShading, LEDGE_WIDTH_CELLS, LineSegment, TREAD_WIDTH_CELLS, iter_stairwell_treads,
};
use super::palette::MapColor;

/// The minimum cell width, in pixels, at which ledge lines and stair tread lines are drawn.
const MIN_CELL_PIXELS_FOR_LINES: f64 = 6.0;

/// A nearest-neighbor mapping from pixels to tiles. The cost of rendering depends on the image's size, not
/// on the level's.
pub struct MapRasterizer {
    /// For each axis, the tile coordinate of each pixel coordinate.
    tile_lookup: [Vec<i32>; 2],
    /// The offset of the image's top left corner from the map's top left corner, in meters.
    origin: [f64; 2],
    meters_per_pixel: f64,
}

impl MapRasterizer {
    /// Creates a rasterizer for an image of `size` pixels. `origin` is the offset in meters of the image's
    /// top left corner from the map's top left corner.
    pub fn new(metrics: &GridMetrics, origin: [f64; 2], meters_per_pixel: f64, size: [usize; 2]) -> Self {
        let find_tile = |axis: usize, pixel: usize| {
            let pixel_start = origin[axis] + pixel as f64 * meters_per_pixel;
            let has_subpixel_walls =
                metrics.wall_thickness < meters_per_pixel && meters_per_pixel < metrics.tile_spacing();
            if !has_subpixel_walls {
                return metrics.position_to_tile(pixel_start + meters_per_pixel / 2.0);
            }
            // A wall thinner than a pixel is assigned to the pixel that contains its center. Point sampling
            // could miss it.
            let wall_tile = 2
                * ((pixel_start - metrics.get_tile_center(0)) / (2.0 * metrics.tile_spacing())).ceil() as i32;
            if metrics.get_tile_center(wall_tile) < pixel_start + meters_per_pixel {
                wall_tile
            } else {
                wall_tile - 1
            }
        };
        Self {
            tile_lookup: [0, 1].map(|axis| (0..size[axis]).map(|pixel| find_tile(axis, pixel)).collect()),
            origin,
            meters_per_pixel,
        }
    }

    /// Creates a rasterizer that fits the whole map within `max_side` pixels. A scale of at least one pixel
    /// per tile is rounded down to an integer.
    pub fn with_max_side(metrics: &GridMetrics, max_side: usize) -> Self {
        let [width, height] = metrics.size();
        let pixels_per_tile = max_side as f64 / width.max(height) * metrics.tile_spacing();
        Self::with_scale(
            metrics,
            if pixels_per_tile >= 1.0 { pixels_per_tile.floor() } else { pixels_per_tile },
        )
    }

    pub(super) fn with_scale(metrics: &GridMetrics, pixels_per_tile: f64) -> Self {
        let meters_per_pixel = metrics.tile_spacing() / pixels_per_tile;
        if pixels_per_tile == 1.0 {
            let tile_lookup = metrics.tile_counts.map(|tile_count| (0..tile_count as i32).collect());
            return Self { tile_lookup, origin: [0.0; 2], meters_per_pixel };
        }
        let size = metrics.size().map(|length| ((length / meters_per_pixel - 1e-6).ceil() as usize).max(1));
        Self::new(metrics, [0.0; 2], meters_per_pixel, size)
    }

    /// Returns the image's width and height in pixels.
    pub fn size(&self) -> [usize; 2] {
        self.tile_lookup.each_ref().map(Vec::len)
    }

    /// Returns the image's pixels in row-major order. `get_pixel` receives a tile's column and row, which can
    /// be outside the grid.
    pub fn render_tiles<T: Copy>(&self, get_pixel: impl Fn(i32, i32) -> T) -> Vec<T> {
        let [columns, rows] = &self.tile_lookup;
        let column_runs: Vec<_> = columns.chunk_by(i32::eq).map(|run| (run[0], run.len())).collect();
        let mut pixels = Vec::with_capacity(columns.len() * rows.len());
        for row_run in rows.chunk_by(i32::eq) {
            let row_offset = pixels.len();
            for &(x, length) in &column_runs {
                pixels.extend(std::iter::repeat_n(get_pixel(x, row_run[0]), length));
            }
            for _ in 1..row_run.len() {
                pixels.extend_from_within(row_offset..row_offset + columns.len());
            }
        }
        pixels
    }

    /// Fills the pixels of `tile` with `color`, extended by `margin` pixels on each side.
    pub fn fill_tile<T: Copy>(&self, pixels: &mut [T], tile: TilePos, margin: usize, color: T) {
        let [columns, rows] = [0, 1].map(|axis| {
            let lookup = &self.tile_lookup[axis];
            let find_first_pixel =
                |coordinate: usize| lookup.partition_point(|&other| other < coordinate as i32);
            let (start, end) =
                (find_first_pixel(tile.to_array()[axis]), find_first_pixel(tile.to_array()[axis] + 1));
            start.saturating_sub(margin)..lookup.len().min(end + margin)
        });
        rows.for_each(|y| pixels[y * self.tile_lookup[0].len()..][columns.clone()].fill(color));
    }

    /// Renders only the floor, wall and void tiles of `grid`.
    pub(super) fn render_grid<T: Copy>(&self, grid: &Grid, to_pixel: impl Fn(MapColor) -> T) -> Vec<T> {
        self.render_tiles(|x, y| to_pixel(grid.get_tile(x, y).into()))
    }

    /// Draws the stairwells of `storey` over `pixels`. Ledge and stair tread lines are also drawn if a cell
    /// is at least 6 pixels wide.
    pub fn draw_stairs_and_ledges<T: Copy>(
        &self,
        pixels: &mut [T],
        level: &Level,
        storey: u8,
        to_pixel: impl Fn(MapColor) -> T,
    ) {
        for stairwell in level.iter_stairwells_on(storey) {
            let color = to_pixel(MapColor::from_stairwell(stairwell, storey));
            stairwell
                .list_floor_tiles(&level.metrics)
                .into_iter()
                .for_each(|tile| self.fill_tile(pixels, tile, 0, color));
        }
        let pixels_per_cell = level.metrics.cell_size / self.meters_per_pixel;
        if pixels_per_cell < MIN_CELL_PIXELS_FOR_LINES {
            return;
        }
        let mut draw_line = |segment: LineSegment, width_cells: f64| {
            let width = (pixels_per_cell * width_cells).round().max(1.0);
            self.draw_segment(pixels, segment, width, to_pixel(MapColor::Ledge));
        };
        iter_stairwell_treads(level, storey).for_each(|segment| draw_line(segment, TREAD_WIDTH_CELLS));
        if let Some(shading) = HeightShading::new(level, storey) {
            let [columns, rows] = self
                .tile_lookup
                .each_ref()
                .map(|lookup| lookup[0].max(0) as usize..lookup[lookup.len() - 1].max(0) as usize + 1);
            shading
                .find_ledges(columns, rows)
                .into_iter()
                .for_each(|segment| draw_line(segment, LEDGE_WIDTH_CELLS));
            shading.iter_treads().for_each(|segment| draw_line(segment, TREAD_WIDTH_CELLS));
        }
    }

    /// Draws `segment` with square caps, `width` pixels wide.
    fn draw_segment<T: Copy>(&self, pixels: &mut [T], segment: LineSegment, width: f64, color: T) {
        let LineSegment { start, end } = segment;
        let [columns, rows] = [0, 1].map(|axis| {
            let to_pixels =
                |meters: f64| ((meters - self.origin[axis]) / self.meters_per_pixel - width / 2.0).round();
            let clamp_to_image = |pixel: f64| (pixel as usize).min(self.tile_lookup[axis].len());
            let (min, max) = (start[axis].min(end[axis]), start[axis].max(end[axis]));
            clamp_to_image(to_pixels(min))..clamp_to_image(to_pixels(max) + width)
        });
        rows.for_each(|y| pixels[y * self.tile_lookup[0].len()..][columns.clone()].fill(color));
    }

    /// Renders `storey` with its rooms, heights, stairs, doors, markers, Start and Goal.
    ///
    /// `to_shaded_pixel` converts a color and a floor depth, from 0 (highest) to 1 (lowest), to a pixel.
    pub fn render_storey<T: Copy>(
        &self,
        level: &Level,
        storey: u8,
        to_shaded_pixel: impl Fn(MapColor, f32) -> T,
    ) -> Vec<T> {
        let (grid, shading) = (&level.storey(storey).grid, HeightShading::new(level, storey));
        let to_pixel = |color| to_shaded_pixel(color, 0.0);
        let mut pixels = if level.has_marked_rooms() || shading.is_some() {
            self.render_tiles(|x, y| match (grid.get_tile(x, y), [x as usize, y as usize]) {
                (TileKind::Floor, tile) => {
                    let color = shading
                        .and_then(|shading| shading.get_liquid_color(tile.into()))
                        .unwrap_or_else(|| get_floor_color(level.storey(storey), tile.into()));
                    to_shaded_pixel(color, shading.map_or(0.0, |shading| shading.compute_depth(tile.into())))
                }
                (tile_kind, _) => to_pixel(tile_kind.into()),
            })
        } else {
            self.render_grid(grid, to_pixel)
        };
        self.draw_stairs_and_ledges(&mut pixels, level, storey, to_pixel);
        for door in level.doors.iter().filter(|door| door.storey == storey) {
            door.tiles
                .iter()
                .for_each(|&tile| self.fill_tile(&mut pixels, tile, 0, to_pixel(MapColor::from_door(door))));
        }
        let markers = level.markers.iter().map(|marker| (marker.location(), MapColor::from_marker(marker)));
        let points = markers.chain([(level.goal, MapColor::Goal), (level.start, MapColor::Start)]);
        for (location, color) in points.filter(|(location, _)| location.storey == storey) {
            self.fill_tile(&mut pixels, level.metrics.cell_to_tile(location.position), 0, to_pixel(color));
        }
        pixels
    }
}

fn get_floor_color(storey: &Storey, tile: TilePos) -> MapColor {
    let regions = storey.regions();
    regions.find_by_tile(&storey.grid, tile).map_or(MapColor::Floor, |id| MapColor::from_region(&regions[id]))
}
