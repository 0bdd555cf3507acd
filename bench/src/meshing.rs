//! Benchmarks meshing, from a grid to positions, normals, UVs and indices. The peers mesh two voxel layers,
//! the floor slab and the walls, on one thread, and their quads are expanded to the same 32-byte vertices.

use anahori::level::TileKind;
use anahori::{Level, Progress};
use binary_greedy_meshing as binary;
use block_mesh::ndshape::{RuntimeShape, Shape};
use block_mesh::{GreedyQuadsBuffer, MergeVoxel, RIGHT_HANDED_Y_UP_CONFIG, Voxel, VoxelVisibility};

use crate::build_preset;
use crate::timing::{
    consume_result, create_thread_pool, format_milliseconds, measure_interleaved, print_table_header,
};

struct MeshBuffers {
    vertices: Vec<[f32; 8]>,
    indices: Vec<u32>,
}

impl MeshBuffers {
    fn with_quad_capacity(quad_count: usize) -> Self {
        Self { vertices: Vec::with_capacity(4 * quad_count), indices: Vec::with_capacity(6 * quad_count) }
    }

    fn push_quad(&mut self, corners: [([f32; 3], [f32; 2]); 4], [nx, ny, nz]: [f32; 3]) {
        let base_index = self.vertices.len() as u32;
        self.vertices.extend(corners.map(|([x, y, z], [u, v])| [x, y, z, nx, ny, nz, u, v]));
        self.indices.extend([0, 1, 2, 1, 3, 2].map(|corner| base_index + corner));
    }
}

/// Returns the lower and upper voxel at tile `(x, y)`: 0 for air, 1 for the slab and 2 for a wall.
fn get_voxel_column(level: &Level, x: i32, y: i32) -> [u8; 2] {
    match level.grid().get_tile(x, y) {
        TileKind::Void => [0, 0],
        TileKind::Floor => [1, 0],
        TileKind::Wall => [1, 2],
    }
}

fn run_binary_greedy_meshing(level: &Level) -> Vec<MeshBuffers> {
    const CHUNK_SIZE: usize = 62;
    let (mut mesher, mut chunks) = (binary::Mesher::<CHUNK_SIZE>::new(), Vec::new());
    let (mut voxels, mut opaque, transparent) =
        (vec![0_u16; 64 * 64 * 64], vec![0_u64; 64 * 64], vec![0_u64; 64 * 64]);
    for (left, top) in (0..level.grid().row_count())
        .step_by(CHUNK_SIZE)
        .flat_map(|top| (0..level.grid().column_count()).step_by(CHUNK_SIZE).map(move |left| (left, top)))
    {
        opaque.fill(0);
        for (x, z) in (0..64).flat_map(|x| (0..64).map(move |z| (x, z))) {
            for (y, voxel) in (1..).zip(get_voxel_column(level, (left + z) as i32 - 1, (top + x) as i32 - 1))
            {
                voxels[(y * 64 + x) * 64 + z] = voxel.into();
                opaque[y * 64 + x] |= u64::from(voxel != 0) << z;
            }
        }
        mesher.clear();
        mesher.fast_mesh(&voxels, &opaque, &transparent);
        let mut buffers = MeshBuffers::with_quad_capacity(mesher.quads.iter().map(Vec::len).sum());
        for (face, quads) in (0..6).map(binary::Face::from).zip(&mesher.quads) {
            let unpack_vertex = |vertex: binary::Vertex| {
                (
                    [(top as u32 + vertex.x()) as f32, vertex.y() as f32, (left as u32 + vertex.z()) as f32],
                    [vertex.u() as f32, vertex.v() as f32],
                )
            };
            quads.iter().for_each(|&quad| {
                buffers.push_quad(
                    face.vertices_packed(quad).map(unpack_vertex),
                    face.n().map(|axis| axis as f32),
                )
            });
        }
        chunks.push(buffers);
    }
    chunks
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Block(u8);

impl Voxel for Block {
    fn get_visibility(&self) -> VoxelVisibility {
        if self.0 == 0 { VoxelVisibility::Empty } else { VoxelVisibility::Opaque }
    }
}

impl MergeVoxel for Block {
    type MergeValue = Self;

    fn merge_value(&self) -> Self {
        *self
    }
}

fn run_block_mesh(level: &Level) -> Vec<MeshBuffers> {
    let [width, depth] = level.metrics.tile_counts.map(|tiles| tiles as u32 + 2);
    let shape = RuntimeShape::<u32, 3>::new([width, 4, depth]);
    let mut voxels = vec![Block(0); shape.usize()];
    for (x, z) in (1..depth - 1).flat_map(|z| (1..width - 1).map(move |x| (x, z))) {
        (1..)
            .zip(get_voxel_column(level, x as i32 - 1, z as i32 - 1))
            .for_each(|(y, voxel)| voxels[shape.linearize([x, y, z]) as usize] = Block(voxel));
    }
    let (mut quad_buffer, config) = (GreedyQuadsBuffer::new(voxels.len()), RIGHT_HANDED_Y_UP_CONFIG);
    block_mesh::greedy_quads(
        &voxels,
        &shape,
        [0; 3],
        [width - 1, 3, depth - 1],
        &config.faces,
        &mut quad_buffer,
    );
    let mut buffers = MeshBuffers::with_quad_capacity(quad_buffer.quads.num_quads());
    for (quads, face) in quad_buffer.quads.groups.iter().zip(config.faces) {
        for quad in quads {
            let (positions, uvs) =
                (face.quad_mesh_positions(quad, 1.0), face.tex_coords(config.u_flip_face, true, quad));
            buffers.push_quad(
                std::array::from_fn(|corner| (positions[corner], uvs[corner])),
                face.quad_mesh_normals()[0],
            );
        }
    }
    vec![buffers]
}

pub fn run_benchmarks() {
    print_table_header(
        "Plan | Faster peer | Its triangles | Anahori's | One thread (target 1.5x) | Two (target 2.5x) | Time with lightmap UVs (1.5x at most)",
    );
    let (one_thread_pool, two_thread_pool, progress) =
        (create_thread_pool(1), create_thread_pool(2), &Progress::default());
    for (name, size) in
        [("maze", [128, 128]), ("maze", [512, 512]), ("cave", [1024, 1024]), ("cave", [700, 330])]
    {
        let preset = build_preset(&format!("@{name} mesh.lightmap=false seed={}", std::process::id()), size);
        let level = &preset.generate(progress).unwrap();
        let build_model = || preset.model(level, progress).unwrap();
        let mut lightmap_preset = preset.clone();
        lightmap_preset.mesh.lightmap = true;
        let [binary_greedy_time, block_mesh_time, one_thread_time, two_thread_time, lightmap_time] =
            measure_interleaved([
                &mut |_| consume_result(run_binary_greedy_meshing(level)),
                &mut |_| consume_result(run_block_mesh(level)),
                &mut |_| consume_result(one_thread_pool.install(build_model)),
                &mut |_| consume_result(two_thread_pool.install(build_model)),
                &mut |_| {
                    consume_result(
                        one_thread_pool.install(|| lightmap_preset.model(level, progress).unwrap()),
                    )
                },
            ]);
        let (peer, peer_time, chunks) = if binary_greedy_time < block_mesh_time {
            ("binary-greedy-meshing", binary_greedy_time, run_binary_greedy_meshing(level))
        } else {
            ("block-mesh", block_mesh_time, run_block_mesh(level))
        };
        let triangle_count: usize = chunks.iter().map(|chunk| chunk.indices.len() / 3).sum();
        let ratios = [one_thread_time, two_thread_time]
            .map(|anahori_time| {
                format!("**{:.2}x** ({})", peer_time / anahori_time, format_milliseconds(anahori_time))
            })
            .join(" | ");
        println!(
            "| `{name}` {}x{} | {peer}, {} | {triangle_count} | {} | {ratios} | {:.2}x |",
            size[0],
            size[1],
            format_milliseconds(peer_time),
            build_model().triangle_count(),
            lightmap_time / one_thread_time
        );
    }
}
