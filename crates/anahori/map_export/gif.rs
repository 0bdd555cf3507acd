//! Writes the generation of a level as an animated GIF.

use std::io::{self, Write};

use anahori_core::{Cancelled, Layout, Level, MeshLimits, Progress};
use gif::{DisposalMethod, Encoder, Frame, Repeat};

use super::atlas::StoreyAtlas;
use super::palette::MapColor;
use super::rasterizer::MapRasterizer;
use crate::timeline::Timeline;

/// The maximum width and height, in pixels, of a level with one storey.
const SINGLE_STOREY_MAX_SIDE_PIXELS: usize = 480;
/// The maximum width and height, in pixels, of each storey in a multi-storey level.
const MULTI_STOREY_MAX_SIDE_PIXELS: usize = 320;
const FRAME_COUNT: u32 = 120;
const FRAME_DELAY_CENTISECONDS: u16 = 5;
const FINAL_DELAY_CENTISECONDS: u16 = 200;

/// The number of brightness levels per color in the GIF palette. Lower floor uses a darker level.
const SHADE_COUNT: u8 = 8;

/// Returns the palette index of `color`, darkened for `depth`, which ranges from 0 (highest floor) to 1
/// (lowest).
fn get_shaded_palette_index(color: MapColor, depth: f32) -> u8 {
    get_palette_index(color)
        + (depth * f32::from(SHADE_COUNT - 1)).round() as u8 * MapColor::iter_all().count() as u8
}

fn get_palette_index(color: MapColor) -> u8 {
    MapColor::iter_all().position(|other| other == color).unwrap_or_default() as u8
}

/// Writes the generation of `layout` to `writer` as a looping GIF. The last frame shows `level`, which must
/// be the result of `layout`.
pub(crate) fn write_gif(
    layout: &Layout,
    limits: &MeshLimits,
    level: &Level,
    timeline: &Timeline,
    writer: &mut impl Write,
    progress: &Progress,
) -> io::Result<()> {
    let max_side =
        if level.storeys.len() > 1 { MULTI_STOREY_MAX_SIDE_PIXELS } else { SINGLE_STOREY_MAX_SIDE_PIXELS };
    let rasterizer = MapRasterizer::with_max_side(&level.metrics, max_side);
    let transparent_index = get_palette_index(MapColor::Void);
    let mut atlas = StoreyAtlas::new(level, &rasterizer, transparent_index);
    let (width, height) = (atlas.width as u16, atlas.height as u16);
    let depths = (0..SHADE_COUNT).map(|shade| f32::from(shade) / f32::from(SHADE_COUNT - 1));
    let colors = depths.flat_map(|depth| MapColor::iter_all().map(move |color| color.to_shaded_rgba(depth)));
    let palette: Vec<_> = colors.flat_map(|rgba| rgba.into_iter().take(3)).collect();
    let mut encoder = Encoder::new(writer, width, height, &palette).map_err(io::Error::other)?;
    encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;

    // Frames are delta-encoded: a pixel that is unchanged from the previous frame is transparent.
    let mut previous_pixels = atlas.pixels.clone();
    let mut write_frame = |pixels: Vec<u8>, delay: u16| {
        let buffer = pixels
            .iter()
            .zip(&previous_pixels)
            .map(|(&current, &previous)| if current == previous { transparent_index } else { current })
            .collect();
        previous_pixels = pixels;
        let frame = Frame {
            width,
            height,
            delay,
            buffer,
            transparent: Some(transparent_index),
            dispose: DisposalMethod::Keep,
            ..Frame::default()
        };
        encoder.write_frame(&frame).map_err(io::Error::other)
    };

    let mut frame_ticks = (0..FRAME_COUNT)
        .map(|frame| timeline.time_to_tick(f64::from(frame) / f64::from(FRAME_COUNT)))
        .peekable();
    let stage_end_ticks: Vec<_> = timeline.iter_stages().map(|(stage, _)| stage.ticks.end).collect();
    let mut write_result = Ok(());
    let playback_result = layout.run_playback(limits, progress, &mut |snapshot| {
        let frame_count = std::iter::from_fn(|| frame_ticks.next_if_eq(&snapshot.tick)).count() as u16;
        // The last tick of a stage updates `atlas` even if no frame is written, because later frames still
        // show that storey.
        let is_last_tick = snapshot.tick + 1 == stage_end_ticks[snapshot.stage_index];
        if frame_count == 0 && is_last_tick {
            atlas.blit_storey(
                snapshot.storey,
                &rasterizer.render_grid(&snapshot.to_grid(), get_palette_index),
            );
        } else if frame_count > 0 {
            let mut pixels = rasterizer.render_grid(&snapshot.to_grid(), get_palette_index);
            snapshot.trail().for_each(|tile| {
                rasterizer.fill_tile(&mut pixels, tile, 0, get_palette_index(MapColor::Trail))
            });
            snapshot.heads().for_each(|tile| {
                rasterizer.fill_tile(&mut pixels, tile, 0, get_palette_index(MapColor::Cursor))
            });
            atlas.blit_storey(snapshot.storey, &pixels);
            write_result = write_frame(atlas.pixels.clone(), frame_count * FRAME_DELAY_CENTISECONDS);
        }
        // An observer can stop playback only by returning `Cancelled`.
        if write_result.is_ok() { Ok(()) } else { Err(Cancelled) }
    });
    write_result?;
    // `layout` has already generated `level`, so cancellation is the only possible playback error.
    playback_result.map_err(|_| io::Error::other(Cancelled))?;
    write_frame(
        StoreyAtlas::from_level(level, &rasterizer, get_shaded_palette_index).pixels,
        FINAL_DELAY_CENTISECONDS,
    )?;
    encoder.into_inner().map(drop).map_err(io::Error::other)
}
