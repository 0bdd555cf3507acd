//! Tiled light culling: lists the brightest point lights of each tile, so that shading cost does not grow
//! with the number of lights.

use anahori::scene::Light;
use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};

use crate::jobs::Scene;

/// The number of lights that can affect one tile. It must match `scene.wgsl`.
const LIGHTS_PER_TILE: usize = 8;
pub(super) const TEXELS_PER_ROW: usize = 2048;
/// The maximum tile count of a storey with point lights. On a larger storey they are disabled, because they
/// would be barely visible and the light grid would use too much memory.
const MAX_TILE_COUNT: usize = 1 << 20;

#[derive(Default)]
pub(super) struct LightGrid {
    /// Two texels per light, padded to whole rows: position and range, then color. Light 0 is a black
    /// placeholder.
    pub light_texels: Vec<Vec4>,
    /// For each tile, the indices of its brightest lights, padded with 0. Empty if the storey shows no
    /// lights.
    pub tile_light_indices: Vec<[u16; LIGHTS_PER_TILE]>,
}

impl LightGrid {
    pub fn new(scene: &Scene, storey: u8) -> Self {
        let metrics = &scene.map_data.level.metrics;
        let nodes = scene.model.nodes.iter().filter(|node| node.storey == storey);
        let lights: Vec<_> = nodes
            .filter_map(|node| Some((node.position(), node.light?)))
            .take(usize::from(u16::MAX))
            .collect();
        let [column_count, row_count] = metrics.tile_counts;
        if lights.is_empty() || column_count * row_count > MAX_TILE_COUNT {
            return Self::default();
        }

        let first_center =
            Vec2::from(scene.map_origin.map(|corner| (corner + metrics.get_tile_center(0)) as f32));
        let spacing = metrics.tile_spacing() as f32;
        let mut tile_slots = vec![[(0.0, 0); LIGHTS_PER_TILE]; column_count * row_count];
        for (index, (position, light)) in (1..=u16::MAX).zip(&lights) {
            let (center, radius) = ((position.xz() - first_center) / spacing, light.range / spacing + 1.0);
            let get_tile_range = |coordinate: f32, tile_count: usize| {
                (coordinate - radius).max(0.0) as usize..((coordinate + radius) as usize + 1).min(tile_count)
            };
            for (x, y) in get_tile_range(center.y, row_count)
                .flat_map(|y| get_tile_range(center.x, column_count).map(move |x| (x, y)))
            {
                let distance = center.distance(Vec2::new(x as f32, y as f32));
                let (slots, brightness) = (
                    &mut tile_slots[y * column_count + x],
                    light.intensity * (1.0 - distance / radius) / (distance + 1.0),
                );
                if let Some(rank) =
                    slots.iter().position(|&(slot_brightness, _)| slot_brightness < brightness)
                {
                    slots[rank..].rotate_right(1);
                    slots[rank] = (brightness, index);
                }
            }
        }

        let encode_light = |(position, light): &(Vec3, Light)| {
            [position.extend(light.range), (Vec3::from(light.color) * light.intensity).extend(0.0)]
        };
        let mut texels: Vec<_> =
            [Vec4::ZERO; 2].into_iter().chain(lights.iter().flat_map(encode_light)).collect();
        texels.resize(texels.len().next_multiple_of(TEXELS_PER_ROW), Vec4::ZERO);
        Self {
            light_texels: texels,
            tile_light_indices: tile_slots.into_iter().map(|slots| slots.map(|(_, index)| index)).collect(),
        }
    }
}
