//! The per-storey shader uniforms: the camera, the sun and the cutaway plane.

use anahori::math::Aabb;
use anahori::scene::Surface;
use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3};

use super::camera::{Camera, compute_rotation};
use super::render_data::RenderData;
use super::render_params::RenderParams;
use super::storey_mode::StoreyMode;
use super::untextured::CUTAWAY_HEIGHT_FRACTION;

/// The width and height of the sun's shadow map, in pixels.
pub(super) const SHADOW_MAP_SIZE: u32 = 2048;

/// The struct `Globals` of `scene.wgsl`, which documents the fields.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Globals {
    clip_from_world: Mat4,
    sun_from_world: Mat4,
    camera_position: Vec3,
    lamp_range: f32,
    sun_direction: Vec3,
    shadow_texel_size: f32,
    section_color: Vec3,
    cutaway_height: f32,
    map_origin: Vec2,
    map_size: Vec2,
    tile_spacing: f32,
    wall_height: f32,
    has_textures: f32,
    has_shadows: f32,
    elevation: f32,
    /// 1 if the storey has point lights, or else 0.
    has_point_lights: f32,
    padding: Vec2,
}

impl Globals {
    pub fn new(render_data: &RenderData, params: &RenderParams, storey: u8) -> Self {
        let scene = &*render_data.scene;
        let (Aabb { min, max }, metrics) = (scene.model.compute_bounds(), &scene.map_data.level.metrics);
        let (radius, sun_rotation) = (min.distance(max) / 2.0, compute_rotation(-0.95, 0.9));
        let (sun_direction, storey_offset) =
            (sun_rotation * Vec3::Z, Vec3::Y * params.storey_mode.compute_vertical_offset(scene, storey));
        let sun_camera = Camera::new_orthographic(
            min.midpoint(max) + sun_direction * radius,
            sun_rotation,
            Vec2::splat(radius),
            2.0 * radius,
        );

        // In the exploded view, each storey gets its own tile of the shadow atlas, so that none shadows
        // another.
        let (atlas_index, atlas_column_count) = match params.storey_mode {
            StoreyMode::Exploded => (f32::from(storey), (scene.model.storeys.len() as f32).sqrt().ceil()),
            _ => (0.0, 1.0),
        };
        let atlas_offset = (2.0
            * Vec2::new(atlas_index % atlas_column_count, (atlas_index / atlas_column_count).floor())
            + 1.0)
            / atlas_column_count
            - 1.0;
        let atlas_from_sun = Mat4::from_translation(atlas_offset.extend(0.0))
            * Mat4::from_scale(Vec2::splat(atlas_column_count.recip()).extend(1.0));
        Self {
            clip_from_world: params.camera.clip_from_world * Mat4::from_translation(storey_offset),
            sun_from_world: atlas_from_sun * sun_camera.clip_from_world,
            camera_position: params.camera.position - storey_offset,
            lamp_range: if scene.get_headroom(storey).is_some() { params.lamp_range } else { 0.0 },
            sun_direction,
            shadow_texel_size: atlas_column_count * 2.0 * radius / SHADOW_MAP_SIZE as f32,
            section_color: Vec3::from_slice(&scene.model[Surface::WallTop.material()].base_color),
            cutaway_height: scene
                .get_headroom(storey)
                .filter(|_| !params.is_first_person())
                .map_or(f32::MAX, |headroom| CUTAWAY_HEIGHT_FRACTION * headroom),
            elevation: scene.model.storeys[usize::from(storey)].elevation,
            has_point_lights: (!render_data.storey_maps[usize::from(storey)]
                .light_grid
                .tile_light_indices
                .is_empty())
            .into(),
            padding: Vec2::ZERO,
            map_origin: scene
                .map_origin
                .map(|corner| (corner + metrics.get_tile_center(0) - metrics.tile_spacing() / 2.0) as f32)
                .into(),
            map_size: metrics
                .tile_counts
                .map(|tile_count| (tile_count as f64 * metrics.tile_spacing()) as f32)
                .into(),
            tile_spacing: metrics.tile_spacing() as f32,
            wall_height: scene.wall_height,
            has_textures: params.display_options.textures.into(),
            has_shadows: params.display_options.shadows.into(),
        }
    }
}
