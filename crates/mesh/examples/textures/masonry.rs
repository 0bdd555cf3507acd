//! The wall and paving textures: three block layouts that share one shading function.

use glam::{IVec2, Vec2};

use crate::canvas::{Texel, TextureBuffer, create_gray};
use crate::noise::{hash_point, sample_facet_noise, sample_fbm, sample_gradient_noise, smoothstep, warp_uv};

/// The block that contains a sample point. Lengths are in UV units.
struct Block {
    id: IVec2,
    /// The sample point's offset from the block's center.
    offset: Vec2,
    size: Vec2,
}

/// The surface parameters of blocks. Lengths are in meters.
struct BlockStyle {
    /// The width of one texture repeat.
    size_meters: f32,
    /// Half the width of the mortar between two blocks.
    joint_half_width: f32,
    bevel_width: f32,
    /// The maximum depth of a chip in an edge.
    chip_depth: f32,
    /// The depth of the chisel marks on a face.
    roughness: f32,
    /// The range of brightness between blocks.
    brightness_range: f32,
    mortar_brightness: f32,
}

/// Generates a texture with four rows of rectangular stone blocks.
pub fn generate_stone() -> TextureBuffer {
    const BLOCK_COUNTS: [i32; 4] = [2, 3, 2, 3];
    const ROW_SHIFTS: [f32; 4] = [0.0, 0.08, 0.27, 0.18];
    let style = BlockStyle {
        size_meters: 2.0,
        joint_half_width: 0.007,
        bevel_width: 0.032,
        chip_depth: 0.045,
        roughness: 0.036,
        brightness_range: 0.1,
        mortar_brightness: 0.46,
    };
    TextureBuffer::from_fn(512, style.size_meters, |uv| {
        let block =
            find_course_block(warp_uv(uv, 6, 0.004, 1), 4, |row| (BLOCK_COUNTS[row], ROW_SHIFTS[row]));
        shade_block(uv, &block, &style)
    })
    .with_cavity_shading(0.25)
}

/// Generates bricks of about 33 by 12 cm, which is oversized so that they are distinguishable across a room.
pub fn generate_brick() -> TextureBuffer {
    let style = BlockStyle {
        size_meters: 2.0,
        joint_half_width: 0.006,
        bevel_width: 0.013,
        chip_depth: 0.016,
        roughness: 0.018,
        brightness_range: 0.13,
        mortar_brightness: 0.5,
    };
    let compute_shift =
        |row: usize| ((row % 2) as f32 * 0.5 + 0.2 * hash_point(IVec2::splat(row as i32), 2)) / 6.0;
    TextureBuffer::from_fn(512, style.size_meters, |uv| {
        shade_block(
            uv,
            &find_course_block(warp_uv(uv, 8, 0.0025, 5), 16, |row| (6, compute_shift(row))),
            &style,
        )
    })
    .with_cavity_shading(0.25)
}

/// Generates paving slabs of mixed sizes.
pub fn generate_flagstone() -> TextureBuffer {
    let style = BlockStyle {
        size_meters: 4.0,
        joint_half_width: 0.009,
        bevel_width: 0.028,
        chip_depth: 0.045,
        roughness: 0.026,
        brightness_range: 0.07,
        mortar_brightness: 0.45,
    };
    TextureBuffer::from_fn(1024, style.size_meters, |uv| {
        shade_block(uv, &find_paving_slab(warp_uv(uv, 9, 0.004, 9)), &style)
    })
    .with_cavity_shading(0.3)
}

/// Returns the block at `uv` in a layout of `row_count` rows. `get_course` returns a row's block count and
/// its leftward shift in UV units.
fn find_course_block(uv: Vec2, row_count: i32, get_course: impl Fn(usize) -> (i32, f32)) -> Block {
    let row = ((uv.y * row_count as f32).floor() as i32).rem_euclid(row_count);
    let (block_count, shift) = get_course(row as usize);
    let counts = Vec2::new(block_count as f32, row_count as f32);
    let grid_position = (uv + Vec2::X * shift) * counts;
    Block {
        id: IVec2::new((grid_position.x.floor() as i32).rem_euclid(block_count), row),
        offset: (grid_position - grid_position.floor() - 0.5) / counts,
        size: 1.0 / counts,
    }
}

/// The paving layout. Each letter is a rectangular slab, and some wrap around the edges. No joint spans the
/// whole texture, because that would make the tiling visible.
const SLAB_LAYOUT: [&[u8; 10]; 10] = [
    b"AABBBCCDDA",
    b"AABBBEEFFA",
    b"GHHIIEEFFG",
    b"GHHIIJJFFG",
    b"KHHLLJJMMM",
    b"KNNNOOPMMM",
    b"QNNNOORRSQ",
    b"QTUUVVRRSQ",
    b"WWUUVVXXYY",
    b"WWZZZCCDDa",
];

/// Returns the slab of `SLAB_LAYOUT` at `uv`.
fn find_paving_slab(uv: Vec2) -> Block {
    let layout_size = SLAB_LAYOUT.len() as i32;
    let get_slab_id = |cell: IVec2| {
        SLAB_LAYOUT[cell.y.rem_euclid(layout_size) as usize][cell.x.rem_euclid(layout_size) as usize]
    };
    let cell = (uv * layout_size as f32).floor().as_ivec2();
    let measure_extent = |step| {
        (1..layout_size).take_while(|&count| get_slab_id(cell + step * count) == get_slab_id(cell)).count()
            as i32
    };
    let min = (cell - IVec2::new(measure_extent(IVec2::NEG_X), measure_extent(IVec2::NEG_Y))).as_vec2()
        / layout_size as f32;
    let max = (cell + IVec2::new(measure_extent(IVec2::X), measure_extent(IVec2::Y)) + 1).as_vec2()
        / layout_size as f32;
    Block { id: IVec2::splat(get_slab_id(cell).into()), offset: uv - min.midpoint(max), size: max - min }
}

/// Returns the texel at `uv`, on `block` or on the mortar around it.
fn shade_block(uv: Vec2, block: &Block, style: &BlockStyle) -> Texel {
    let sample_random = |seed| hash_point(block.id, seed);
    let to_cell_count = |frequency: f32| (frequency * style.size_meters) as i32;
    // Each block samples the noise at its own offset, so that no feature continues across a joint.
    let noise_uv = uv + Vec2::new(sample_random(1), sample_random(2));
    let offset = block.offset * style.size_meters;

    let side_distances = block.size * style.size_meters / 2.0 - offset.abs();
    let corner_radius = style.bevel_width * (0.8 + sample_random(5));
    let corner_offset = corner_radius - side_distances;
    let outline_distance = if corner_offset.min_element() > 0.0 {
        corner_radius - corner_offset.length()
    } else {
        side_distances.min_element()
    };
    let edge_distance = outline_distance - style.joint_half_width;

    let chip_depth = (0.14 - sample_facet_noise(noise_uv, IVec2::splat(to_cell_count(7.0)), 10)).max(0.0)
        * 3.0
        * style.chip_depth;
    // The position on the bevel, which chips shift inward: 0 at the mortar and 1 on the face.
    let bevel_fraction =
        ((edge_distance - 0.3 * chip_depth) / (style.bevel_width + 0.7 * chip_depth)).clamp(0.0, 1.0);

    let chisel_height = sample_facet_noise(noise_uv, IVec2::splat(to_cell_count(4.0)), 30)
        + 0.3 * sample_facet_noise(noise_uv, IVec2::splat(to_cell_count(11.0)), 50);
    let grain = sample_fbm(noise_uv, to_cell_count(28.0), 2, 70);
    let pits = smoothstep(0.5, 0.85, sample_gradient_noise(noise_uv, IVec2::splat(to_cell_count(26.0)), 80))
        * smoothstep(0.0, 0.4, sample_fbm(noise_uv, to_cell_count(2.0), 2, 81));
    let tilt = 0.03 * (Vec2::new(sample_random(6), sample_random(7)) - 0.5).dot(offset);

    let brightness = 0.8
        + style.brightness_range * (sample_random(3) - 0.5)
        + 0.07 * sample_fbm(noise_uv, to_cell_count(3.0), 5, 90);
    let wear = 0.08 * chisel_height + 0.045 * grain - 0.12 * pits - 0.1 * (1.0 - bevel_fraction);
    let face = Texel {
        color: create_gray(brightness + wear, 0.7 * (sample_random(4) - 0.4)),
        height: bevel_fraction * (0.75 * style.bevel_width + style.roughness * chisel_height + tilt)
            + 0.001 * grain
            - 0.003 * pits,
    };
    let mortar_noise = sample_fbm(uv, to_cell_count(24.0), 2, 100);
    let mortar = Texel {
        color: create_gray(style.mortar_brightness + 0.08 * mortar_noise, 0.3),
        height: 0.002 * mortar_noise,
    };
    mortar.lerp(face, smoothstep(-0.1, 0.3, (edge_distance - 0.3 * chip_depth) / style.bevel_width))
}
