//! The 3D view. It passes input to the orbit camera or the character, and displays the renderer's output
//! texture.

mod hud;
mod thumbnails;

use std::sync::Arc;

use anahori::CellLocation;
use eframe::egui::{
    self, Color32, Context, CursorGrab, Key, PointerButton, Rect, Response, TextureId, Ui, ViewportCommand,
    pos2,
};
use eframe::egui_wgpu::RenderState;
use eframe::wgpu::FilterMode;
use glam::Vec2;

use super::gestures::{self, Gestures};
use super::text_format::format_thousands;
use crate::document::DisplayOptions;
use crate::jobs::PreviewBuilder;
use crate::render::{
    CharacterController, GpuContext, InstanceBatches, OrbitCamera, RenderData, RenderParams, Renderer,
    StoreyMode, UntexturedGeometry,
};
pub use thumbnails::{SceneThumbnail, ThumbnailRenderer};

const SKY_COLOR: Color32 = Color32::from_rgb(150, 184, 222);

pub struct SceneView {
    pub camera: OrbitCamera,
    /// The character in walk mode, and `None` otherwise.
    pub character: Option<CharacterController>,
    /// `None` if there is no graphics adapter.
    pub thumbnail_renderer: Option<ThumbnailRenderer>,
    output: Option<RenderOutput>,
}

/// The renderer, and the egui texture that displays its output.
struct RenderOutput {
    renderer: Renderer,
    render_state: RenderState,
    texture: Option<TextureId>,
}

impl SceneView {
    pub fn new(render_state: Option<RenderState>) -> Self {
        let render_state = render_state.map(|state| (GpuContext::new(&state.device, &state.queue), state));
        Self {
            camera: OrbitCamera::default(),
            character: None,
            thumbnail_renderer: render_state.clone().map(|(gpu, state)| ThumbnailRenderer::new(gpu, state)),
            output: render_state.map(|(gpu, state)| RenderOutput {
                renderer: Renderer::new(gpu),
                render_state: state,
                texture: None,
            }),
        }
    }

    /// Enters walk mode at `spawn_location`, or at Start for `None`. Walk mode needs a built scene.
    pub fn start_walking(
        &mut self,
        context: &Context,
        builder: &PreviewBuilder<RenderData>,
        spawn_location: Option<CellLocation>,
    ) {
        self.character = builder
            .render_data
            .clone()
            .map(|render_data| CharacterController::new(render_data, spawn_location));
        set_pointer_grab(context, self.character.is_some());
    }

    pub fn stop_walking(&mut self, context: &Context) {
        self.character = None;
        set_pointer_grab(context, false);
    }

    /// Shows the 3D view. Except in walk mode and the exploded view, the storeys above `storey` are hidden.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        builder: &PreviewBuilder<RenderData>,
        display_options: DisplayOptions,
        storey: u8,
    ) {
        let response = gestures::allocate_view(ui, "3D view");
        let (rect, clear_color) = (response.rect, ui.visuals().extreme_bg_color);
        ui.painter().rect_filled(rect, 0, clear_color);
        let Some(render_data) = self
            .character
            .as_ref()
            .map(|character| &character.render_data)
            .or(builder.render_data.as_ref())
            .cloned()
        else {
            if let Some(triangle_count) = builder.oversized_triangle_count {
                hud::show_message(
                    ui,
                    &format!(
                        "About {} triangles is too many to show in 3D.\nThe plan and export still work.",
                        format_thousands(triangle_count)
                    ),
                );
            }
            return;
        };

        let params = self.update_camera(&response, &render_data, (display_options, storey), clear_color);
        let draw_result = match &mut self.output {
            Some(output) => output.draw(ui.ctx(), &render_data, &params),
            None => Err("there is no graphics adapter".into()),
        };
        match draw_result {
            Ok(texture) => {
                let uv_rect = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
                ui.painter().image(texture, rect, uv_rect, Color32::WHITE);
            }
            Err(error) => hud::show_message(
                ui,
                &format!("The 3D view cannot be shown: {error}.\nThe plan and export still work."),
            ),
        }
        if let Some(character) = &self.character {
            hud::show_walk_hud(ui, character);
            if ui.input(|input| {
                input.key_pressed(Key::Escape) || input.events.contains(&egui::Event::WindowFocused(false))
            }) {
                self.stop_walking(ui.ctx());
            }
        }
    }

    /// Applies this frame's input to the character or the orbit camera, and returns the parameters to render
    /// with.
    fn update_camera(
        &mut self,
        response: &Response,
        render_data: &RenderData,
        (display_options, storey): (DisplayOptions, u8),
        clear_color: Color32,
    ) -> RenderParams {
        let (scene, aspect) = (&*render_data.scene, response.rect.aspect_ratio());
        let size = [response.rect.width(), response.rect.height()]
            .map(|length| (length * response.ctx.pixels_per_point()).round() as u32);
        let top_storey = scene.model.storeys.len() as u8 - 1;
        if let Some(character) = &mut self.character {
            apply_character_input(character, &response.ctx);
            return RenderParams {
                camera: character.to_camera(aspect),
                size,
                display_options,
                storey_mode: StoreyMode::FirstPerson,
                lamp_range: character.lamp_range,
                dynamic_vertices: UntexturedGeometry::build_dynamic_vertices(
                    scene,
                    &character.gameplay,
                    character.position,
                ),
                character_storey: character.get_storey(),
                dynamic_props: InstanceBatches::from_movable_props(
                    &scene.model,
                    &render_data.movable_parents,
                    Some(&character.gameplay),
                ),
                clear_color: if scene.get_headroom(top_storey).is_some() {
                    Color32::BLACK
                } else {
                    SKY_COLOR
                }
                .to_array(),
            };
        }
        let storey_mode = if display_options.exploded_view && top_storey > 0 {
            StoreyMode::Exploded
        } else {
            StoreyMode::Cutaway(storey.min(top_storey))
        };
        self.camera.fit_bounds(storey_mode.compute_bounds(scene), aspect);
        self.apply_orbit_input(response);
        RenderParams::new_exterior(
            render_data,
            self.camera.to_camera(aspect),
            size,
            display_options,
            storey_mode,
            clear_color.to_array(),
        )
    }

    fn apply_orbit_input(&mut self, response: &Response) {
        let gestures = Gestures::from_response(response);
        let drag_delta = gestures.pan_delta + response.drag_delta();
        let drag_delta = Vec2::new(drag_delta.x, drag_delta.y);
        if response.dragged_by(PointerButton::Secondary)
            || response.ctx.input(|input| input.modifiers.shift)
            || self.camera.is_top_down
        {
            self.camera.pan(drag_delta / response.rect.height());
        } else {
            self.camera.orbit(drag_delta * 0.006);
        }
        self.camera.zoom(gestures.zoom_factor);
    }
}

impl RenderOutput {
    fn draw(
        &mut self,
        context: &Context,
        render_data: &Arc<RenderData>,
        params: &RenderParams,
    ) -> Result<TextureId, String> {
        if !self.renderer.upload_scene(render_data) {
            context.request_repaint();
        }
        let (output_texture, is_new) = self.renderer.draw(params)?;
        let (mut egui_renderer, device) = (self.render_state.renderer.write(), &self.render_state.device);
        let texture = *self.texture.get_or_insert_with(|| {
            egui_renderer.register_native_texture(device, output_texture, FilterMode::Linear)
        });
        if is_new {
            egui_renderer.update_egui_texture_from_wgpu_texture(
                device,
                output_texture,
                FilterMode::Linear,
                texture,
            );
        }
        Ok(texture)
    }
}

fn set_pointer_grab(context: &Context, is_grabbed: bool) {
    // Each platform supports only one of the two grab modes.
    let mode = if cfg!(target_os = "macos") { CursorGrab::Locked } else { CursorGrab::Confined };
    context.send_viewport_cmd(ViewportCommand::CursorGrab(if is_grabbed { mode } else { CursorGrab::None }));
    context.send_viewport_cmd(ViewportCommand::CursorVisible(!is_grabbed));
    context.request_repaint();
}

/// Applies keyboard and mouse input to `character`, and requests a repaint while anything is moving.
fn apply_character_input(character: &mut CharacterController, context: &Context) {
    let is_moving = context.input(|input| {
        let read_axis = |positive: &[Key], negative: &[Key]| {
            [positive, negative].map(|keys| f32::from(keys.iter().any(|&key| input.key_down(key))))
        };
        let [strafe_input, forward_input, yaw_input] = [
            read_axis(&[Key::D], &[Key::A]),
            read_axis(&[Key::W, Key::ArrowUp], &[Key::S, Key::ArrowDown]),
            read_axis(&[Key::ArrowRight], &[Key::ArrowLeft]),
        ]
        .map(|[positive, negative]| positive - negative);
        let (delta_seconds, mouse_delta) =
            (input.stable_dt.min(0.25), input.pointer.motion().unwrap_or_default());
        character.rotate_view(
            Vec2::new(mouse_delta.x, mouse_delta.y) * 0.0025 + Vec2::X * yaw_input * 2.2 * delta_seconds,
        );
        character.move_and_slide(
            Vec2::new(strafe_input, forward_input).normalize_or_zero()
                * if input.modifiers.shift { 9.0 } else { 4.5 }
                * delta_seconds,
        );
        if input.key_pressed(Key::Space) {
            character.jump();
        }
        let is_animating = character.update(delta_seconds);
        let is_swinging = character.gameplay.update(&character.scene, character.position, delta_seconds);
        is_animating || is_swinging || [strafe_input, forward_input, yaw_input] != [0.0; 3]
    });
    if is_moving {
        context.request_repaint();
    }
}
