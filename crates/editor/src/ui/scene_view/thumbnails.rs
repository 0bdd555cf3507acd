//! Renders the 3D thumbnails of the preset picker's cards.

use std::sync::Arc;

use eframe::egui::load::SizedTexture;
use eframe::egui::{TextureId, Vec2};
use eframe::egui_wgpu::RenderState;
use eframe::wgpu::FilterMode;

use crate::document::DisplayOptions;
use crate::render::{GpuContext, OrbitCamera, RenderData, RenderParams, Renderer, StoreyMode};

/// The thumbnail's size in pixels. It is twice a card's size, so that it is sharp on high-DPI displays.
const THUMBNAIL_SIZE: [u32; 2] = [380, 280];
/// The zoom factor relative to framing the whole level. A thumbnail favors surface detail over the outline.
const ZOOM_FACTOR: f32 = 2.0;
const CLEAR_COLOR: [u8; 4] = [22, 24, 30, 255];

pub struct ThumbnailRenderer {
    gpu: GpuContext,
    render_state: RenderState,
    /// Created on first use, because compiling its shaders would delay startup.
    renderer: Option<Renderer>,
}

/// A rendered thumbnail. Dropping it frees its texture.
pub struct SceneThumbnail {
    texture: TextureId,
    render_state: RenderState,
}

impl ThumbnailRenderer {
    pub(super) fn new(gpu: GpuContext, render_state: RenderState) -> Self {
        Self { gpu, render_state, renderer: None }
    }

    /// Renders a thumbnail of `render_data`. Returns `None` if the graphics adapter reports an error.
    pub fn render_thumbnail(&mut self, render_data: &Arc<RenderData>) -> Option<SceneThumbnail> {
        let (scene, aspect) = (&*render_data.scene, THUMBNAIL_SIZE[0] as f32 / THUMBNAIL_SIZE[1] as f32);
        let storey_mode = StoreyMode::Cutaway(scene.model.storeys.len() as u8 - 1);
        let mut camera = OrbitCamera::default();
        camera.fit_bounds(storey_mode.compute_bounds(scene), aspect);
        camera.zoom(ZOOM_FACTOR);
        let display_options =
            DisplayOptions { route: false, markers: false, scale_figure: false, ..DisplayOptions::default() };
        let params = RenderParams::new_exterior(
            render_data,
            camera.to_camera(aspect),
            THUMBNAIL_SIZE,
            display_options,
            storey_mode,
            CLEAR_COLOR,
        );

        let renderer = self.renderer.get_or_insert_with(|| Renderer::new(self.gpu.clone()));
        while !renderer.upload_scene(render_data) {}
        renderer.draw(&params).ok()?;
        let output_texture = renderer.take_output_texture()?;
        let texture = self.render_state.renderer.write().register_native_texture(
            &self.render_state.device,
            &output_texture,
            FilterMode::Linear,
        );
        Some(SceneThumbnail { texture, render_state: self.render_state.clone() })
    }
}

impl SceneThumbnail {
    pub fn to_sized_texture(&self) -> SizedTexture {
        SizedTexture::new(self.texture, Vec2::from(THUMBNAIL_SIZE.map(|length| length as f32)))
    }
}

impl Drop for SceneThumbnail {
    fn drop(&mut self) {
        self.render_state.renderer.write().free_texture(&self.texture);
    }
}
