use anahori::scene::Vertex;
use eframe::wgpu::{
    self, BindingType, Face, PrimitiveTopology, RenderPipeline, SamplerBindingType, TextureFormat,
    TextureSampleType, VertexStepMode,
};

use super::gpu_resources::PropAttributes;
use super::instances::Instance;
use super::untextured::UntexturedVertex;

/// The color format that the UI can display. It is not an sRGB format, so the shader encodes sRGB itself.
pub(super) const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
pub(super) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
pub(super) const MSAA_SAMPLE_COUNT: u32 = 4;

pub(super) struct Pipelines {
    /// The layout of bind group 0 of `scene.wgsl`.
    pub globals_layout: wgpu::BindGroupLayout,
    /// The layout of bind group 1 of `scene.wgsl`.
    pub material_layout: wgpu::BindGroupLayout,
    pub shadow: RenderPipeline,
    pub surface: RenderPipeline,
    pub prop_shadow: RenderPipeline,
    pub prop: RenderPipeline,
    /// Draws back faces in a solid color, which caps the cross-section in the cutaway view.
    pub cross_section: RenderPipeline,
    pub wireframe: RenderPipeline,
    pub untextured: RenderPipeline,
    pub liquid: RenderPipeline,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device) -> Self {
        let uniform = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let create_texture_binding = |sample_type| BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let (filterable_texture, sampler) = (
            create_texture_binding(TextureSampleType::Float { filterable: true }),
            BindingType::Sampler(SamplerBindingType::Filtering),
        );
        let create_layout = |types: &[BindingType]| {
            let create_entry = |(&ty, binding)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
                ty,
                count: None,
            };
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: None,
                entries: &types.iter().zip(0..).map(create_entry).collect::<Vec<_>>(),
            })
        };
        let data_texture = create_texture_binding(TextureSampleType::Float { filterable: false });
        let globals_layout = create_layout(&[
            uniform,
            data_texture,
            filterable_texture,
            data_texture,
            create_texture_binding(TextureSampleType::Uint),
            sampler,
        ]);
        let material_layout = create_layout(&[
            uniform,
            filterable_texture,
            filterable_texture,
            filterable_texture,
            sampler,
            create_texture_binding(TextureSampleType::Depth),
            BindingType::Sampler(SamplerBindingType::Comparison),
        ]);

        let module = &device.create_shader_module(wgpu::include_wgsl!("scene.wgsl"));
        let create_pipeline =
            |vertex_entry_point: &str, fragment_entry_point: &str, cull_mode, depth_bias: i32| {
                let (is_shadow, is_untextured) = (
                    fragment_entry_point == "fs_shadow",
                    matches!(fragment_entry_point, "fs_untextured" | "fs_liquid"),
                );
                let bind_group_layouts = [Some(&globals_layout), Some(&material_layout)];
                let layout = wgpu::PipelineLayoutDescriptor {
                    label: None,
                    bind_group_layouts: &bind_group_layouts[..if is_shadow { 1 } else { 2 }],
                    immediate_size: 0,
                };
                let (stride, uv_or_color_format) = if is_untextured {
                    (size_of::<UntexturedVertex>(), wgpu::VertexFormat::Unorm8x4)
                } else {
                    (size_of::<Vertex>(), wgpu::VertexFormat::Float32x2)
                };
                let mut attributes = wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2];
                attributes[2].format = uv_or_color_format;
                let prop_attributes = wgpu::vertex_attr_array![3 => Unorm16x4, 7 => Float32x4];
                let instance_attributes =
                    wgpu::vertex_attr_array![4 => Float32x4, 5 => Float32x4, 6 => Float32x4];
                let buffers = [
                    (stride, VertexStepMode::Vertex, &attributes[..]),
                    (size_of::<PropAttributes>(), VertexStepMode::Vertex, &prop_attributes),
                    (size_of::<Instance>(), VertexStepMode::Instance, &instance_attributes),
                ]
                .map(|(stride, step_mode, attributes)| {
                    Some(wgpu::VertexBufferLayout { array_stride: stride as u64, step_mode, attributes })
                });
                let topology = if fragment_entry_point == "fs_wireframe" {
                    PrimitiveTopology::LineList
                } else {
                    PrimitiveTopology::TriangleList
                };
                let blend = (fragment_entry_point == "fs_liquid").then_some(wgpu::BlendState::ALPHA_BLENDING);
                let targets = [Some(wgpu::ColorTargetState { blend, ..COLOR_FORMAT.into() })];
                device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                    label: Some(fragment_entry_point),
                    layout: Some(&device.create_pipeline_layout(&layout)),
                    vertex: wgpu::VertexState {
                        module,
                        entry_point: Some(vertex_entry_point),
                        compilation_options: Default::default(),
                        buffers: &buffers[..if vertex_entry_point.starts_with("vs_prop") { 3 } else { 1 }],
                    },
                    fragment: Some(wgpu::FragmentState {
                        module,
                        entry_point: Some(fragment_entry_point),
                        compilation_options: Default::default(),
                        targets: if is_shadow { &[] } else { &targets },
                    }),
                    primitive: wgpu::PrimitiveState { topology, cull_mode, ..Default::default() },
                    depth_stencil: Some(wgpu::DepthStencilState {
                        format: DEPTH_FORMAT,
                        depth_write_enabled: Some(true),
                        depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
                        stencil: Default::default(),
                        bias: wgpu::DepthBiasState {
                            constant: 64 * depth_bias,
                            slope_scale: if is_shadow { 1.5 } else { 0.1 } * depth_bias as f32,
                            clamp: 0.0,
                        },
                    }),
                    multisample: wgpu::MultisampleState {
                        count: if is_shadow { 1 } else { MSAA_SAMPLE_COUNT },
                        ..Default::default()
                    },
                    multiview_mask: None,
                    cache: None,
                })
            };
        Self {
            shadow: create_pipeline("vs_shadow", "fs_shadow", None, -1),
            surface: create_pipeline("vs_main", "fs_surface", Some(Face::Back), 0),
            prop_shadow: create_pipeline("vs_prop_shadow", "fs_shadow", None, -1),
            prop: create_pipeline("vs_prop", "fs_surface", None, 0),
            // The depth bias prevents z-fighting between a box's bottom face and the floor under it.
            cross_section: create_pipeline("vs_main", "fs_cross_section", Some(Face::Front), 1),
            wireframe: create_pipeline("vs_wireframe", "fs_wireframe", None, 0),
            untextured: create_pipeline("vs_main", "fs_untextured", None, 0),
            liquid: create_pipeline("vs_main", "fs_liquid", None, 0),
            globals_layout,
            material_layout,
        }
    }
}
