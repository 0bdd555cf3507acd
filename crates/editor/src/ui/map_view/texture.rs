//! Rasterizes the visible tiles into a texture. The cost depends on the window size, not the level size, and
//! no level exceeds the texture size limit.

use std::sync::Arc;

use anahori::Layout;
use anahori::config::{Constraints, LockedAreas, PostEdits};
use anahori::internal::{MapColor, MapRasterizer};
use eframe::egui::{Color32, ColorImage, Painter, Rect, TextureHandle, TextureOptions, pos2};

use super::edit_overlay::EditOverlay;
use super::state::MapViewState;
use super::tile_colors::TileColorizer;
use super::viewport::Viewport;
use crate::document::{DisplayOptions, Overlay};
use crate::jobs::{MapData, PlaybackFrame};
use crate::ui::theme::to_color32;

/// The maximum pixel count of the map texture. A larger view is rasterized at a lower resolution to limit the
/// frame time.
const MAX_PIXEL_COUNT: f32 = 1_200_000.0;
/// The minimum cell size, in points, at which the route is drawn as a polyline. Below it, the route's tiles
/// are colored.
pub(super) const MIN_CELL_SIZE_FOR_LINES: f32 = 4.0;

/// The period of the hatching over edited tiles, in pixels.
const HATCH_SPACING: usize = 6;
/// The width of a hatch line, in pixels.
const HATCH_WIDTH: usize = 2;

/// All inputs of the rasterized image. The texture is redrawn when any of them changes.
struct TextureCacheKey {
    map: Arc<MapData>,
    playback_frame: Option<Arc<PlaybackFrame>>,
    edit_layers: (Constraints, LockedAreas, PostEdits),
    settings: (Viewport, u8, Overlay, DisplayOptions, [bool; 2], [usize; 2]),
}

#[derive(Default)]
pub(super) struct MapTexture {
    texture: Option<TextureHandle>,
    cache_key: Option<TextureCacheKey>,
}

impl MapTexture {
    /// Paints the map, rasterizing it again first if its inputs have changed.
    pub fn paint(&mut self, painter: &Painter, viewport: &Viewport, state: &MapViewState, layout: &Layout) {
        let edit_layers =
            (layout.constraints.clone(), layout.locked_areas.clone(), layout.post_edits.clone());
        let (map, rect) = (state.map, viewport.rect);
        let pixels_per_point =
            painter.pixels_per_point().min((MAX_PIXEL_COUNT / rect.area().max(1.0)).sqrt());
        let size =
            [rect.width(), rect.height()].map(|length| ((length * pixels_per_point).ceil() as usize).max(1));
        let settings = (
            *viewport,
            state.storey,
            state.overlay,
            state.display_options,
            [map.distances.get().is_some(), map.components.get().is_some()],
            size,
        );
        let is_up_to_date = |cache_key: &TextureCacheKey| {
            Arc::ptr_eq(&cache_key.map, map)
                && cache_key.playback_frame.as_ref().map(Arc::as_ptr) == state.playback_frame.map(Arc::as_ptr)
                && cache_key.settings == settings
                && cache_key.edit_layers == edit_layers
        };
        if !self.cache_key.as_ref().is_some_and(is_up_to_date) {
            let rasterizer = MapRasterizer::new(
                &viewport.metrics,
                viewport.screen_to_world(rect.min).into(),
                1.0 / (viewport.zoom * f64::from(pixels_per_point)),
                size,
            );
            let image = ColorImage::new(size, rasterize_map(&rasterizer, viewport, state, layout));
            match &mut self.texture {
                Some(texture) => texture.set(image, TextureOptions::NEAREST),
                None => {
                    self.texture = Some(painter.ctx().load_texture("plan", image, TextureOptions::NEAREST))
                }
            }
            self.cache_key = Some(TextureCacheKey {
                map: map.clone(),
                playback_frame: state.playback_frame.cloned(),
                edit_layers,
                settings,
            });
        }
        if let Some(texture) = &self.texture {
            painter.image(
                texture.id(),
                Rect::from_min_size(rect.min, texture.resolution_vec2() / pixels_per_point),
                Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                Color32::WHITE,
            );
        }
    }
}

fn rasterize_map(
    rasterizer: &MapRasterizer,
    viewport: &Viewport,
    state: &MapViewState,
    layout: &Layout,
) -> Vec<Color32> {
    let [column_count, row_count] = viewport.metrics.tile_counts.map(|tile_count| tile_count as i32);
    if let Some(frame) = state.playback_frame {
        return rasterizer.render_tiles(|x, y| {
            to_color32(if (0..column_count).contains(&x) && (0..row_count).contains(&y) {
                frame.tile_colors[(y * column_count + x) as usize]
            } else {
                MapColor::Void
            })
        });
    }
    let edit_overlay = EditOverlay::new(layout, state);
    let should_fill_route = state.display_options.route && viewport.get_cell_size() < MIN_CELL_SIZE_FOR_LINES;
    let colorizer = TileColorizer::new(state, edit_overlay.as_ref(), should_fill_route);
    let mut pixels = rasterizer.render_tiles(|x, y| colorizer.get_tile_color(x, y));
    if let Some(edit_overlay) = &edit_overlay
        && state.display_options.paint
    {
        apply_hatching(&mut pixels, rasterizer, edit_overlay);
    }
    rasterizer.draw_stairs_and_ledges(&mut pixels, &state.map.level, state.storey, to_color32);
    pixels
}

fn apply_hatching(pixels: &mut [Color32], rasterizer: &MapRasterizer, edit_overlay: &EditOverlay) {
    let (hatch_colors, width) =
        (rasterizer.render_tiles(|x, y| edit_overlay.get_hatch_color([x, y])), rasterizer.size()[0]);
    for (y, (row, hatch_colors)) in pixels.chunks_mut(width).zip(hatch_colors.chunks(width)).enumerate() {
        for (x, (pixel, &hatch_color)) in row.iter_mut().zip(hatch_colors).enumerate() {
            if hatch_color != Color32::TRANSPARENT && (x + y) % HATCH_SPACING < HATCH_WIDTH {
                *pixel = pixel.lerp_to_gamma(hatch_color, 0.6);
            }
        }
    }
}
