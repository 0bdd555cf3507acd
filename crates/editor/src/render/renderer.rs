use std::sync::Arc;

use bytemuck::Zeroable;
use eframe::wgpu::{self, BindingResource, FilterMode, TextureView};

use super::globals::{Globals, SHADOW_MAP_SIZE};
use super::gpu_resources::{GpuContext, GpuScene};
use super::instances::InstanceBatches;
use super::materials::GpuMaterial;
use super::pipelines::{COLOR_FORMAT, DEPTH_FORMAT, MSAA_SAMPLE_COUNT, Pipelines};
use super::render_data::RenderData;
use super::render_params::RenderParams;

/// The two bind groups of `scene.wgsl`, for one scene.
struct SceneBindings {
    /// For each storey, the buffer of its [`Globals`] and bind group 0.
    storeys: Vec<(wgpu::Buffer, wgpu::BindGroup)>,
    /// Indexed by `MaterialId`.
    materials: Vec<wgpu::BindGroup>,
}

impl SceneBindings {
    /// Binds the `Globals` uniforms for the geometry of `storey`. Returns `false` and binds nothing if
    /// `params.storey_mode` hides that storey.
    fn bind_storey(&self, pass: &mut wgpu::RenderPass, params: &RenderParams, storey: u8) -> bool {
        // While a scene with more storeys is uploading, `params` can name a storey that the current scene
        // lacks.
        let Some(globals_storey) = params.storey_mode.get_globals_storey(storey) else { return false };
        pass.set_bind_group(0, &self.storeys[usize::from(globals_storey).min(self.storeys.len() - 1)].1, &[]);
        true
    }
}

struct RenderTargets {
    size: [u32; 2],
    multisampled_color: TextureView,
    depth: TextureView,
    resolved_color: TextureView,
}

/// Draws a scene into a texture. It redraws only when the scene or the parameters change.
pub(crate) struct Renderer {
    gpu: GpuContext,
    pipelines: Pipelines,
    shadow_map: TextureView,
    /// The repeating linear, shadow comparison, repeating nearest-neighbor and clamped linear samplers.
    samplers: [wgpu::Sampler; 4],
    targets: Option<RenderTargets>,
    current_scene: Option<(GpuScene, SceneBindings)>,
    /// The scene being uploaded, which replaces `current_scene` when it is complete.
    pending_scene: Option<GpuScene>,
    last_params: Option<RenderParams>,
}

impl Renderer {
    pub fn new(gpu: GpuContext) -> Self {
        let pipelines = Pipelines::new(&gpu.device);
        let linear = wgpu::SamplerDescriptor {
            mag_filter: FilterMode::Linear,
            min_filter: FilterMode::Linear,
            ..Default::default()
        };
        // Mesa's software adapter can spend seconds on anisotropic samples at a grazing angle.
        let anisotropy_clamp =
            if gpu.device.adapter_info().device_type == wgpu::DeviceType::Cpu { 1 } else { 8 };
        let repeat = wgpu::AddressMode::Repeat;
        let samplers = [
            wgpu::SamplerDescriptor {
                address_mode_u: repeat,
                address_mode_v: repeat,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                anisotropy_clamp,
                ..linear.clone()
            },
            wgpu::SamplerDescriptor { compare: Some(wgpu::CompareFunction::GreaterEqual), ..linear.clone() },
            wgpu::SamplerDescriptor { address_mode_u: repeat, address_mode_v: repeat, ..Default::default() },
            linear,
        ];
        Self {
            samplers: samplers.map(|sampler| gpu.device.create_sampler(&sampler)),
            shadow_map: gpu.create_render_target([SHADOW_MAP_SIZE; 2], DEPTH_FORMAT, 1),
            targets: None,
            current_scene: None,
            pending_scene: None,
            last_params: None,
            pipelines,
            gpu,
        }
    }

    /// Starts or continues the upload of `render_data`. Returns `true` once the upload is complete and
    /// `render_data` is the current scene.
    pub fn upload_scene(&mut self, render_data: &Arc<RenderData>) -> bool {
        let current_scene = self.current_scene.as_ref().map(|(current_scene, _)| current_scene);
        let is_requested = |gpu_scene: &GpuScene| Arc::ptr_eq(&gpu_scene.render_data, render_data);
        if current_scene.is_some_and(is_requested) {
            self.pending_scene = None;
            return true;
        }
        let mut pending_scene = self
            .pending_scene
            .take()
            .filter(is_requested)
            .unwrap_or_else(|| self.gpu.begin_upload(render_data, current_scene));
        if !self.gpu.continue_upload(&mut pending_scene) {
            self.pending_scene = Some(pending_scene);
            return false;
        }
        let materials = pending_scene
            .render_data
            .materials
            .materials
            .iter()
            .map(|material| self.create_material_bind_group(&pending_scene, material))
            .collect();
        let create_storey_bindings = |maps: &[TextureView; 4]| {
            let buffer = self.gpu.create_uniform_buffer(bytemuck::bytes_of(&Globals::zeroed()));
            let [floor_heights, wall_mask, light_texels, tile_light_indices] =
                maps.each_ref().map(BindingResource::TextureView);
            let bind_group = create_bind_group(
                &self.gpu,
                &self.pipelines.globals_layout,
                &[
                    buffer.as_entire_binding(),
                    floor_heights,
                    wall_mask,
                    light_texels,
                    tile_light_indices,
                    BindingResource::Sampler(&self.samplers[3]),
                ],
            );
            (buffer, bind_group)
        };
        let bindings = SceneBindings {
            storeys: pending_scene.storey_textures.iter().map(create_storey_bindings).collect(),
            materials,
        };
        if let Some((GpuScene { render_data, .. }, _)) = self.current_scene.replace((pending_scene, bindings))
        {
            // Freeing a large model takes longer than a frame.
            rayon::spawn(move || drop(render_data));
        }
        self.last_params = None;
        true
    }

    /// Draws the current scene with `params`. Returns the output texture and whether it was newly created, or
    /// the driver's error message.
    pub fn draw(&mut self, params: &RenderParams) -> Result<(&TextureView, bool), String> {
        self.gpu.get_error().map_or(Ok(()), Err)?;
        let size = params.size.map(|length| length.clamp(1, self.gpu.get_max_texture_size()));
        let reusable_targets = self.targets.take().filter(|targets| targets.size == size);
        let (is_new, create_target) = (reusable_targets.is_none(), |format, sample_count| {
            self.gpu.create_render_target(size, format, sample_count)
        });
        let targets = reusable_targets.unwrap_or_else(|| RenderTargets {
            size,
            multisampled_color: create_target(COLOR_FORMAT, MSAA_SAMPLE_COUNT),
            depth: create_target(DEPTH_FORMAT, MSAA_SAMPLE_COUNT),
            resolved_color: create_target(COLOR_FORMAT, 1),
        });

        let last_params = self.last_params.replace(params.clone());
        if let Some((gpu_scene, bindings)) =
            self.current_scene.as_ref().filter(|_| last_params.as_ref() != Some(params))
        {
            for (storey, (buffer, _)) in (0..).zip(&bindings.storeys) {
                self.gpu.queue.write_buffer(
                    buffer,
                    0,
                    bytemuck::bytes_of(&Globals::new(&gpu_scene.render_data, params, storey)),
                );
            }
            let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
            if last_params.is_none_or(|last_params| last_params.storey_mode != params.storey_mode) {
                self.draw_shadows(&mut encoder, gpu_scene, bindings, params);
            }
            self.draw_main_pass(&mut encoder, &targets, gpu_scene, bindings, params);
            self.gpu.queue.submit([encoder.finish()]);
        }
        Ok((&self.targets.insert(targets).resolved_color, is_new))
    }

    /// Takes ownership of the output texture, so that the next frame is drawn into a new one.
    pub fn take_output_texture(&mut self) -> Option<TextureView> {
        self.last_params = None;
        self.targets.take().map(|targets| targets.resolved_color)
    }

    fn create_material_bind_group(&self, gpu_scene: &GpuScene, material: &GpuMaterial) -> wgpu::BindGroup {
        let uniforms = self.gpu.create_uniform_buffer(bytemuck::bytes_of(&material.uniforms));
        let [base_color, normal_map, emissive] =
            material.texture_indices.map(|index| BindingResource::TextureView(&gpu_scene.textures[index]));
        let [linear, comparison, pixelated, _] = self.samplers.each_ref().map(BindingResource::Sampler);
        let sampler = if material.is_pixelated { pixelated } else { linear };
        let shadow_map = BindingResource::TextureView(&self.shadow_map);
        create_bind_group(
            &self.gpu,
            &self.pipelines.material_layout,
            &[
                uniforms.as_entire_binding(),
                base_color,
                normal_map,
                emissive,
                sampler,
                shadow_map,
                comparison,
            ],
        )
    }

    fn draw_shadows(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        gpu_scene: &GpuScene,
        bindings: &SceneBindings,
        params: &RenderParams,
    ) {
        let mut pass = begin_render_pass(encoder, &[], &self.shadow_map);
        pass.set_pipeline(&self.pipelines.shadow);
        for mesh in &gpu_scene.meshes {
            if bindings.bind_storey(&mut pass, params, mesh.storey) {
                mesh.buffers.draw(&mut pass, 0..1);
            }
        }
        pass.set_pipeline(&self.pipelines.prop_shadow);
        draw_props(
            &mut pass,
            (gpu_scene, bindings),
            params,
            (&gpu_scene.render_data.static_props, &gpu_scene.instances),
            false,
        );
    }

    fn draw_main_pass(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        targets: &RenderTargets,
        gpu_scene: &GpuScene,
        bindings: &SceneBindings,
        params: &RenderParams,
    ) {
        let [r, g, b, a] = params.clear_color.map(|channel| f64::from(channel) / 255.0);
        let ops = wgpu::Operations {
            load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
            store: wgpu::StoreOp::Discard,
        };
        let color = wgpu::RenderPassColorAttachment {
            view: &targets.multisampled_color,
            depth_slice: None,
            resolve_target: Some(&targets.resolved_color),
            ops,
        };
        let mut pass = begin_render_pass(encoder, &[Some(color)], &targets.depth);

        let is_cutaway = gpu_scene.render_data.scene.get_headroom(0).is_some() && !params.is_first_person();
        for pipeline in
            [&self.pipelines.surface].into_iter().chain(is_cutaway.then_some(&self.pipelines.cross_section))
        {
            pass.set_pipeline(pipeline);
            for mesh in &gpu_scene.meshes {
                pass.set_bind_group(1, &bindings.materials[mesh.material.index()], &[]);
                if bindings.bind_storey(&mut pass, params, mesh.storey) {
                    mesh.buffers.draw(&mut pass, 0..1);
                }
            }
        }
        pass.set_pipeline(&self.pipelines.prop);
        let dynamic_buffer = self
            .gpu
            .create_buffer(bytemuck::cast_slice(&params.dynamic_props.instances), wgpu::BufferUsages::VERTEX);
        for props in [
            (&gpu_scene.render_data.static_props, &gpu_scene.instances),
            (&params.dynamic_props, &dynamic_buffer),
        ] {
            draw_props(&mut pass, (gpu_scene, bindings), params, props, true);
        }
        pass.set_pipeline(&self.pipelines.wireframe);
        for (mesh, edges) in gpu_scene
            .meshes
            .iter()
            .filter(|_| params.display_options.wireframe)
            .filter_map(|mesh| Some((mesh, mesh.edge_indices.as_ref()?)))
        {
            if !bindings.bind_storey(&mut pass, params, mesh.storey) {
                continue;
            }
            pass.set_vertex_buffer(0, mesh.buffers.vertices.slice(..));
            pass.set_index_buffer(edges.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..2 * mesh.buffers.index_count, 0, 0..1);
        }
        self.draw_untextured(&mut pass, gpu_scene, bindings, params);
    }

    fn draw_untextured(
        &self,
        pass: &mut wgpu::RenderPass,
        gpu_scene: &GpuScene,
        bindings: &SceneBindings,
        params: &RenderParams,
    ) {
        let (storeys, display_options, is_exterior) =
            (&gpu_scene.render_data.untextured.storeys, params.display_options, !params.is_first_person());
        pass.set_pipeline(&self.pipelines.untextured);
        pass.set_vertex_buffer(0, gpu_scene.untextured_vertices.slice(..));
        for (storey, ranges) in (0..).zip(storeys) {
            if !bindings.bind_storey(pass, params, storey) {
                continue;
            }
            // Skip the floating start and goal indicators of a lower storey, which would intersect the floor
            // above.
            let is_uncovered = params.storey_mode.get_globals_storey(storey) == Some(storey);
            let draw_ranges = [
                (&ranges.route, display_options.route && is_exterior),
                (&ranges.markers, display_options.markers),
                (&ranges.beacons, display_options.markers && is_exterior && is_uncovered),
                (&ranges.scale_figure, display_options.scale_figure && is_exterior),
                (&ranges.doors, is_exterior),
            ];
            draw_ranges
                .into_iter()
                .filter(|(_, is_visible)| *is_visible)
                .for_each(|(range, _)| pass.draw(range.clone(), 0..1));
        }
        if !params.dynamic_vertices.is_empty() && bindings.bind_storey(pass, params, params.character_storey)
        {
            let dynamic_buffer = self
                .gpu
                .create_buffer(bytemuck::cast_slice(&params.dynamic_vertices), wgpu::BufferUsages::VERTEX);
            pass.set_vertex_buffer(0, dynamic_buffer.slice(..));
            pass.draw(0..params.dynamic_vertices.len() as u32, 0..1);
        }

        // Liquids are alpha-blended, so they are drawn after all opaque geometry.
        pass.set_pipeline(&self.pipelines.liquid);
        pass.set_vertex_buffer(0, gpu_scene.untextured_vertices.slice(..));
        for (storey, ranges) in (0..).zip(storeys) {
            if bindings.bind_storey(pass, params, storey) {
                pass.draw(ranges.liquids.clone(), 0..1);
            }
        }
    }
}

fn begin_render_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    color_attachments: &[Option<wgpu::RenderPassColorAttachment>],
    depth: &TextureView,
) -> wgpu::RenderPass<'a> {
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Store });
    let depth_stencil_attachment =
        Some(wgpu::RenderPassDepthStencilAttachment { view: depth, depth_ops, stencil_ops: None });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments,
        depth_stencil_attachment,
        ..Default::default()
    })
}

fn create_bind_group(
    gpu: &GpuContext,
    layout: &wgpu::BindGroupLayout,
    resources: &[BindingResource],
) -> wgpu::BindGroup {
    let entries: Vec<_> = resources
        .iter()
        .cloned()
        .zip(0..)
        .map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource })
        .collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

fn draw_props(
    pass: &mut wgpu::RenderPass,
    (gpu_scene, bindings): (&GpuScene, &SceneBindings),
    params: &RenderParams,
    (batches, instances): (&InstanceBatches, &wgpu::Buffer),
    has_materials: bool,
) {
    for batch in &batches.batches {
        // While a scene is uploading, `params` can contain props that the current scene lacks.
        let primitives = gpu_scene.prop_meshes.get(batch.mesh.index());
        let Some(primitives) = primitives.filter(|_| bindings.bind_storey(pass, params, batch.storey)) else {
            continue;
        };
        pass.set_vertex_buffer(2, instances.slice(..));
        for primitive in primitives {
            if has_materials {
                pass.set_bind_group(1, &bindings.materials[primitive.material.index()], &[]);
            }
            pass.set_vertex_buffer(1, primitive.attributes.slice(..));
            primitive.buffers.draw(pass, batch.instances.clone());
        }
    }
}
