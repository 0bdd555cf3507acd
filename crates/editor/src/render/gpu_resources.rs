//! Creates GPU buffers and textures. A large model is uploaded over several frames, so that no frame stalls.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use anahori::scene::{Geometry, Indices, MaterialId, Model, Primitive, TextureSlot, Vertex};
use bytemuck::{Pod, Zeroable};
use eframe::wgpu::util::{BufferInitDescriptor, DeviceExt, TextureDataOrder};
use eframe::wgpu::{self, BufferUsages, TextureFormat};
use glam::Vec2;

use super::light_grid::TEXELS_PER_ROW;
use super::materials::Mipmaps;
use super::render_data::{RenderData, StoreyMaps};

const UPLOAD_BYTES_PER_FRAME: usize = 12 << 20;

/// The wgpu device and queue, with the error state that they share.
#[derive(Clone)]
pub(crate) struct GpuContext {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The first driver error since the last upload began, such as running out of memory.
    error: Arc<Mutex<Option<String>>>,
}

/// The GPU buffers and textures of one scene.
pub(super) struct GpuScene {
    pub render_data: Arc<RenderData>,
    /// One mesh for each primitive uploaded so far.
    pub meshes: Vec<GpuMesh>,
    /// For each primitive, the previous scene's buffers if that scene has the same geometry.
    reusable_buffers: Vec<Option<MeshBuffers>>,
    /// The primitives of each mesh of the model's assets, indexed by `MeshId`.
    pub prop_meshes: Vec<Vec<PropPrimitive>>,
    pub instances: wgpu::Buffer,
    /// The textures, in the order of `GpuMaterials::textures`.
    pub textures: Vec<wgpu::TextureView>,
    /// For each storey: the floor heights, the wall mask, the light data and the per-tile light indices.
    pub storey_textures: Vec<[wgpu::TextureView; 4]>,
    pub untextured_vertices: wgpu::Buffer,
}

/// Consecutive scenes share unchanged data through `Arc`s, so these lookups compare pointers.
impl GpuScene {
    fn index_prop_primitives(&self) -> HashMap<*const Geometry, &PropPrimitive> {
        let primitives = self.render_data.scene.model.meshes.iter().flat_map(|mesh| &mesh.primitives);
        primitives
            .map(|primitive| Arc::as_ptr(&primitive.geometry))
            .zip(self.prop_meshes.iter().flatten())
            .collect()
    }

    fn find_texture(&self, mipmaps: &Arc<Mipmaps>) -> Option<wgpu::TextureView> {
        let index =
            self.render_data.materials.textures.iter().position(|texture| Arc::ptr_eq(texture, mipmaps))?;
        Some(self.textures[index].clone())
    }

    fn index_level_buffers(&self) -> HashMap<*const Geometry, &MeshBuffers> {
        let addresses =
            self.render_data.scene.iter_primitives().map(|(_, primitive)| Arc::as_ptr(&primitive.geometry));
        addresses.zip(self.meshes.iter().map(|mesh| &mesh.buffers)).collect()
    }
}

pub(super) struct GpuMesh {
    pub storey: u8,
    pub material: MaterialId,
    pub buffers: MeshBuffers,
    /// The wireframe's index buffer, with two 32-bit indices per triangle edge. `None` without a wireframe.
    pub edge_indices: Option<wgpu::Buffer>,
}

#[derive(Clone)]
pub(super) struct PropPrimitive {
    pub material: MaterialId,
    pub buffers: MeshBuffers,
    /// One [`PropAttributes`] for each vertex.
    pub attributes: wgpu::Buffer,
}

/// The attributes that a prop's vertex has in addition to [`Vertex`]. The layout matches `scene.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PropAttributes {
    color: [u16; 4],
    normal_uv: Vec2,
    emissive_uv: Vec2,
}

#[derive(Clone)]
pub(super) struct MeshBuffers {
    pub vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    index_format: wgpu::IndexFormat,
    pub index_count: u32,
}

impl MeshBuffers {
    pub fn draw(&self, pass: &mut wgpu::RenderPass, instances: Range<u32>) {
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), self.index_format);
        pass.draw_indexed(0..self.index_count, 0, instances);
    }
}

impl GpuContext {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let error_slot = Arc::<Mutex<Option<String>>>::default();
        let handler_error_slot = Arc::clone(&error_slot);
        // The default handler of wgpu panics on any error.
        device.on_uncaptured_error(Arc::new(move |error| {
            let message = if matches!(error, wgpu::Error::OutOfMemory { .. }) {
                "the graphics card is out of memory".into()
            } else {
                error.to_string()
            };
            handler_error_slot.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(message);
        }));
        Self { device: device.clone(), queue: queue.clone(), error: error_slot }
    }

    pub fn get_error(&self) -> Option<String> {
        self.error.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Uploads everything in `render_data` except the level's meshes, reusing the resources of `previous`.
    pub(super) fn begin_upload(
        &self,
        render_data: &Arc<RenderData>,
        previous: Option<&GpuScene>,
    ) -> GpuScene {
        let scene = &render_data.scene;
        *self.error.lock().unwrap_or_else(PoisonError::into_inner) = None;
        let upload_texture = |mipmaps| {
            previous
                .and_then(|previous| previous.find_texture(mipmaps))
                .unwrap_or_else(|| self.upload_mipmaps(mipmaps))
        };
        let uploaded_buffers = previous.map(GpuScene::index_level_buffers).unwrap_or_default();
        let find_reusable_buffers = |(_, primitive): (u8, &Primitive)| {
            uploaded_buffers.get(&Arc::as_ptr(&primitive.geometry)).copied().cloned()
        };
        let tile_counts = scene.map_data.level.metrics.tile_counts.map(|tile_count| tile_count as u32);
        GpuScene {
            render_data: render_data.clone(),
            meshes: Vec::new(),
            reusable_buffers: scene.iter_primitives().map(find_reusable_buffers).collect(),
            prop_meshes: self.upload_prop_meshes(&scene.model, previous),
            instances: self.create_buffer(
                bytemuck::cast_slice(&render_data.static_props.instances),
                BufferUsages::VERTEX,
            ),
            textures: render_data.materials.textures.iter().map(upload_texture).collect(),
            storey_textures: render_data
                .storey_maps
                .iter()
                .map(|maps| self.upload_storey_maps(maps, tile_counts))
                .collect(),
            untextured_vertices: self
                .create_buffer(bytemuck::cast_slice(&render_data.untextured.vertices), BufferUsages::VERTEX),
        }
    }

    /// Uploads the data textures of a storey. `size` is the storey's size in tiles.
    fn upload_storey_maps(
        &self,
        StoreyMaps { wall_mask, floor_heights, light_grid }: &StoreyMaps,
        size: [u32; 2],
    ) -> [wgpu::TextureView; 4] {
        let light_texture_size =
            [TEXELS_PER_ROW, light_grid.light_texels.len() / TEXELS_PER_ROW].map(|length| length as u32);
        [
            self.upload_data_texture(bytemuck::cast_slice(floor_heights), size, TextureFormat::R32Float),
            self.upload_data_texture(wall_mask, size, TextureFormat::R8Unorm),
            self.upload_data_texture(
                bytemuck::cast_slice(&light_grid.light_texels),
                light_texture_size,
                TextureFormat::Rgba32Float,
            ),
            self.upload_data_texture(
                bytemuck::cast_slice(&light_grid.tile_light_indices),
                size,
                TextureFormat::Rgba32Uint,
            ),
        ]
    }

    /// Uploads `bytes` as a texture. If `bytes` is empty or `size` exceeds the adapter's limit, the texture
    /// is a single zero texel.
    fn upload_data_texture(&self, bytes: &[u8], size: [u32; 2], format: TextureFormat) -> wgpu::TextureView {
        if bytes.is_empty() || size[0].max(size[1]) > self.get_max_texture_size() {
            let zeros = vec![0; format.block_copy_size(None).unwrap_or(16) as usize];
            return self.create_texture(&create_texture_descriptor([1, 1], format), &zeros);
        }
        self.create_texture(&create_texture_descriptor(size, format), bytes)
    }

    /// Uploads about `UPLOAD_BYTES_PER_FRAME` of the remaining meshes. Returns whether the upload is
    /// complete.
    pub(super) fn continue_upload(
        &self,
        GpuScene { render_data, meshes, reusable_buffers, .. }: &mut GpuScene,
    ) -> bool {
        let mut uploaded_byte_count = 0;
        for (storey, primitive) in render_data.scene.iter_primitives().skip(meshes.len()) {
            if uploaded_byte_count >= UPLOAD_BYTES_PER_FRAME {
                return false;
            }
            let buffers = reusable_buffers[meshes.len()].take().unwrap_or_else(|| {
                uploaded_byte_count +=
                    size_of_val(&primitive.vertices[..]) + primitive.indices.as_bytes().len();
                self.upload_geometry(&primitive.vertices, &primitive.indices)
            });
            let edges: Option<&[u8]> =
                render_data.edge_indices.get(meshes.len()).map(|edges| bytemuck::cast_slice(edges));
            uploaded_byte_count += edges.map_or(0, <[u8]>::len);
            meshes.push(GpuMesh {
                storey,
                material: primitive.material,
                buffers,
                edge_indices: edges.map(|edges| self.create_buffer(edges, BufferUsages::INDEX)),
            });
        }
        true
    }

    fn upload_geometry(&self, vertices: &[Vertex], indices: &Indices) -> MeshBuffers {
        MeshBuffers {
            vertices: self.create_buffer(bytemuck::cast_slice(vertices), BufferUsages::VERTEX),
            indices: self.create_buffer(indices.as_bytes(), BufferUsages::INDEX),
            index_format: if matches!(indices, Indices::U16(_)) {
                wgpu::IndexFormat::Uint16
            } else {
                wgpu::IndexFormat::Uint32
            },
            index_count: indices.count() as u32,
        }
    }

    /// Uploads the meshes of the assets of `model`, except for the geometry that `previous` already has.
    fn upload_prop_meshes(&self, model: &Model, previous: Option<&GpuScene>) -> Vec<Vec<PropPrimitive>> {
        let uploaded_primitives = previous.map(GpuScene::index_prop_primitives).unwrap_or_default();
        let upload_primitive = |primitive: &Primitive| {
            let material = primitive.material;
            if let Some(&existing) = uploaded_primitives.get(&Arc::as_ptr(&primitive.geometry)) {
                return PropPrimitive { material, ..existing.clone() };
            }
            let get_attributes = |index: usize| PropAttributes {
                color: primitive.colors.get(index).copied().unwrap_or([u16::MAX; 4]),
                normal_uv: primitive.get_uv(model[material].get_uv_set(TextureSlot::Normal), index),
                emissive_uv: primitive.get_uv(model[material].get_uv_set(TextureSlot::Emissive), index),
            };
            let attributes: Vec<_> = (0..primitive.vertices.len()).map(get_attributes).collect();
            PropPrimitive {
                material,
                buffers: self.upload_geometry(&primitive.vertices, &primitive.indices),
                attributes: self.create_buffer(bytemuck::cast_slice(&attributes), BufferUsages::VERTEX),
            }
        };
        let mesh_count = model.assets.iter().map(|named_asset| named_asset.asset.nodes.len()).sum();
        model.meshes[..mesh_count]
            .iter()
            .map(|mesh| mesh.primitives.iter().map(upload_primitive).collect())
            .collect()
    }

    /// Creates a buffer initialized with `bytes`. It uses `Queue::write_buffer`, which reports an error if
    /// allocation failed, whereas mapping the buffer would panic.
    pub fn create_buffer(&self, bytes: &[u8], usage: BufferUsages) -> wgpu::Buffer {
        let size = bytes.len().next_multiple_of(4) as u64;
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage: usage | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let (words, remainder) = bytes.as_chunks::<4>();
        self.queue.write_buffer(&buffer, 0, words.as_flattened());
        if !remainder.is_empty() {
            self.queue.write_buffer(&buffer, size - 4, &[remainder, &[0; 4][remainder.len()..]].concat());
        }
        buffer
    }

    pub fn create_uniform_buffer(&self, bytes: &[u8]) -> wgpu::Buffer {
        self.device.create_buffer_init(&BufferInitDescriptor {
            label: None,
            contents: bytes,
            usage: BufferUsages::UNIFORM | BufferUsages::COPY_DST,
        })
    }

    pub fn get_max_texture_size(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// Creates a render target. It can also be sampled if `sample_count` is 1.
    pub fn create_render_target(
        &self,
        size: [u32; 2],
        format: TextureFormat,
        sample_count: u32,
    ) -> wgpu::TextureView {
        let sampling_usage = if sample_count == 1 {
            wgpu::TextureUsages::TEXTURE_BINDING
        } else {
            wgpu::TextureUsages::empty()
        };
        let descriptor = wgpu::TextureDescriptor {
            sample_count,
            usage: sampling_usage | wgpu::TextureUsages::RENDER_ATTACHMENT,
            ..create_texture_descriptor(size, format)
        };
        self.device.create_texture(&descriptor).create_view(&Default::default())
    }

    fn create_texture(&self, descriptor: &wgpu::TextureDescriptor, bytes: &[u8]) -> wgpu::TextureView {
        self.device
            .create_texture_with_data(&self.queue, descriptor, TextureDataOrder::LayerMajor, bytes)
            .create_view(&Default::default())
    }

    fn upload_mipmaps(&self, mipmaps: &Mipmaps) -> wgpu::TextureView {
        let levels: Vec<_> = mipmaps
            .levels
            .iter()
            .filter(|level| level.width().max(level.height()) <= self.get_max_texture_size())
            .collect();
        let descriptor = wgpu::TextureDescriptor {
            mip_level_count: levels.len() as u32,
            ..create_texture_descriptor(
                levels[0].dimensions().into(),
                if mipmaps.is_srgb { TextureFormat::Rgba8UnormSrgb } else { TextureFormat::Rgba8Unorm },
            )
        };
        self.create_texture(
            &descriptor,
            &levels.iter().map(|level| level.as_raw().as_slice()).collect::<Vec<_>>().concat(),
        )
    }
}

fn create_texture_descriptor(
    [width, height]: [u32; 2],
    format: TextureFormat,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    }
}
