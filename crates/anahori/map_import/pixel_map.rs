//! Parses a black-and-white image with one pixel per tile. Black is wall.

use anahori_core::Layout;
use image::DynamicImage;

use super::block_map::build_single_storey_layout;
use super::error::MapError;
use super::tile_map::{MAX_MAP_SIDE, MapTile, TileMap};

/// An 8-bit channel below this value is classified as off. It is near the midpoint to tolerate JPEG
/// artifacts.
const LOW_CHANNEL_THRESHOLD: u8 = 112;
/// An 8-bit channel at or above this value is classified as on.
const HIGH_CHANNEL_THRESHOLD: u8 = 144;

pub(super) fn parse_layout(image: DynamicImage) -> Result<Layout, MapError> {
    let (width, height) = (image.width() as usize, image.height() as usize);
    if width.max(height) > MAX_MAP_SIDE {
        return Err(MapError::too_large());
    }
    let mut tiles = Vec::with_capacity(width * height);
    for (x, y, pixel) in image.into_rgba8().enumerate_pixels() {
        tiles.push(classify_pixel(pixel.0).ok_or_else(|| {
            MapError::with_position(
                [x as usize, y as usize],
                "a plan is black and white, with green for Start and red for Goal. To use the image as a level's outline, set shape.image",
            )
        })?);
    }

    let uncropped_map = TileMap { width, height, tiles };
    let map = crop_margin(&uncropped_map)
        .ok_or_else(|| MapError::new("the image has no black pixel to be wall"))?;
    let has_margin_on_all_sides = map.width + 2 <= width && map.height + 2 <= height;
    if has_margin_on_all_sides && map.has_wall_corners() && !is_floor_connected(&map) {
        return Err(MapError::new(
            "the white border could be a margin or the outer wall: crop the margin off or, if white is wall, invert the image",
        ));
    }
    let append_hint = |error: MapError| MapError {
        message: format!("{}. If white is wall, invert the image", error.message),
        ..error
    };
    build_single_storey_layout(remove_upscaling(map)).map_err(append_hint)
}

/// Reverses a nearest-neighbor upscale of `map` by an integer factor, if it has one.
fn remove_upscaling(map: TileMap) -> TileMap {
    // A factor of 2 is excluded, because walls and passages can be two tiles wide by design.
    const SCALE_FACTORS: std::ops::RangeInclusive<usize> = 3..=128;
    let is_upscaled_by = |&scale: &usize| {
        let matches_block_origin = |index| {
            map.tiles[index]
                == map.get_tile(map.get_position(index).map(|coordinate| coordinate / scale * scale))
        };
        map.width.is_multiple_of(scale)
            && map.height.is_multiple_of(scale)
            && (0..map.tiles.len()).all(matches_block_origin)
    };
    let Some(scale) = SCALE_FACTORS.rev().find(is_upscaled_by) else { return map };
    let (width, height) = (map.width / scale, map.height / scale);
    let tiles = (0..width * height)
        .map(|index| map.get_tile([index % width * scale, index / width * scale]))
        .collect();
    TileMap { width, height, tiles }
}

fn classify_pixel([red, green, blue, alpha]: [u8; 4]) -> Option<MapTile> {
    match (red, green, blue) {
        _ if alpha < LOW_CHANNEL_THRESHOLD => Some(MapTile::Blank),
        (..LOW_CHANNEL_THRESHOLD, ..LOW_CHANNEL_THRESHOLD, ..LOW_CHANNEL_THRESHOLD) => Some(MapTile::Wall),
        (HIGH_CHANNEL_THRESHOLD.., HIGH_CHANNEL_THRESHOLD.., HIGH_CHANNEL_THRESHOLD..) => {
            Some(MapTile::Blank)
        }
        (..LOW_CHANNEL_THRESHOLD, LOW_CHANNEL_THRESHOLD.., ..LOW_CHANNEL_THRESHOLD) => {
            Some(MapTile::Symbol('S'))
        }
        (HIGH_CHANNEL_THRESHOLD.., ..LOW_CHANNEL_THRESHOLD, ..LOW_CHANNEL_THRESHOLD) => {
            Some(MapTile::Symbol('G'))
        }
        _ => None,
    }
}

/// Crops `map` to the bounding box of its non-blank tiles. Returns `None` if it has no wall.
fn crop_margin(map: &TileMap) -> Option<TileMap> {
    if !map.tiles.contains(&MapTile::Wall) {
        return None;
    }
    let iter_non_blank = || {
        (0..map.tiles.len())
            .filter(|&index| map.tiles[index] != MapTile::Blank)
            .map(|index| map.get_position(index))
    };
    let (left, right) = (iter_non_blank().map(|[x, _]| x).min()?, iter_non_blank().map(|[x, _]| x).max()?);
    let (top, bottom) = (iter_non_blank().next()?[1], iter_non_blank().next_back()?[1]);
    let tiles = (top..=bottom).flat_map(|y| (left..=right).map(move |x| map.get_tile([x, y]))).collect();
    Some(TileMap { width: right + 1 - left, height: bottom + 1 - top, tiles })
}

fn is_floor_connected(map: &TileMap) -> bool {
    let is_open = |tile: MapTile| tile != MapTile::Wall;
    let first_floor_index = map.tiles.iter().position(|&tile| is_open(tile));
    let visited = map.flood_fill(first_floor_index.into_iter(), is_open);
    map.tiles.iter().zip(visited).all(|(&tile, is_visited)| is_visited || !is_open(tile))
}
