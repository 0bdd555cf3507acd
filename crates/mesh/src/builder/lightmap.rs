//! Packs a mesh's lightmap charts (UV islands) into the unit square by shelf packing, at a common scale.

use std::hint::select_unpredictable;

use glam::Vec2;

use super::primitive_builder::{Chart, PrimitiveBuilder};

/// The gutter between charts as a fraction of the atlas side: 4 texels at a resolution of 1024.
const GUTTER_FRACTION: f32 = 1.0 / 256.0;
/// The maximum fraction of an atlas row that gutters may occupy. Gutters are narrowed to stay within it.
const MAX_TOTAL_GUTTER_FRACTION: f32 = 0.3;
/// The factor by which the atlas side grows after a failed attempt. It trades wasted area for fewer attempts.
const GROWTH_FACTOR: f32 = 1.03;

/// Above this chart count, packing at the minimum area always fails, so that attempt is skipped.
const MAX_TIGHT_FIT_CHARTS: usize = 64;

/// Returns the size of `chart` scaled by its density, with the longer side in X to minimize row heights.
fn get_landscape_size(chart: &Chart) -> Vec2 {
    let size = (chart.bounds[1] - chart.bounds[0]) * chart.density;
    Vec2::new(size.max_element(), size.min_element())
}

/// Converts the chart-local coordinates in each of `primitives` to UVs in one shared atlas.
pub(crate) fn pack_charts(primitives: &mut [PrimitiveBuilder]) {
    let mut sizes = Vec::new();
    for primitive in primitives.iter() {
        sizes.extend(primitive.charts.iter().map(get_landscape_size));
    }
    if sizes.is_empty() {
        return;
    }
    let (positions, side) = compute_layout(&sizes);

    let mut positions = positions.into_iter();
    for primitive in primitives {
        let mut first_vertex = 0;
        for (chart, position) in primitive.charts.iter().zip(&mut positions) {
            let [min, max] = chart.bounds;
            // A chart that is taller than it is wide is rotated by 90°.
            let is_portrait = max.y - min.y > max.x - min.x;
            let (rotation, origin) =
                select_unpredictable(is_portrait, (Vec2::NEG_Y, min.with_x(max.x)), (Vec2::X, min));
            let (rotation, position) = (rotation * (chart.density / side), position / side);
            for uv in &mut primitive.lightmap_uvs[first_vertex..chart.vertex_end as usize] {
                *uv = position + rotation.rotate(*uv - origin);
            }
            first_vertex = chart.vertex_end as usize;
        }
    }
}

/// Returns the minimum corner of each of `sizes`, and the side of a square that contains them all.
fn compute_layout(sizes: &[Vec2]) -> (Vec<Vec2>, f32) {
    let order = sort_by_descending_height(sizes);
    let gutter = GUTTER_FRACTION.min(MAX_TOTAL_GUTTER_FRACTION / (sizes.len() as f32).sqrt());
    let (mut max_width, mut area, mut half_perimeter_sum) = (0.0_f32, 0.0, 0.0);
    for size in sizes {
        max_width = max_width.max(size.x);
        area += size.x * size.y;
        half_perimeter_sum = half_perimeter_sum + size.x + size.y;
    }
    // The widest chart must fit with its gutter, plus 1% of the gutter for rounding error.
    let mut side = max_width / (1.0 - 1.01 * gutter);
    // The gutter is proportional to the side, so solve for the side by fixed-point iteration.
    for _ in 0..4 {
        let gutter = gutter * side;
        side = side.max((area + half_perimeter_sum * gutter + sizes.len() as f32 * gutter * gutter).sqrt());
    }
    if sizes.len() > MAX_TIGHT_FIT_CHARTS {
        side *= GROWTH_FACTOR;
    }

    let mut positions = vec![Vec2::ZERO; sizes.len()];
    while !try_pack_shelves(sizes, &order, side, gutter * side, &mut positions) {
        side *= GROWTH_FACTOR;
    }
    (positions, side)
}

/// Returns a `(sort key, index)` pair for each of `sizes`, tallest first. Most charts are walls with few
/// distinct heights, for which a stable sort is fast.
fn sort_by_descending_height(sizes: &[Vec2]) -> Vec<(u32, u32)> {
    // Positive floats have the same order as their bit patterns.
    let mut order: Vec<_> = sizes.iter().map(|size| !size.y.to_bits()).zip(0..).collect();
    order.sort_by_key(|&(sort_key, _)| sort_key);
    order
}

/// Packs `sizes` in `order` into a square of `side`, and writes their minimum corners to `positions`. Returns
/// `false` if they do not fit. The free rectangles to the right of and below each chart are reused.
fn try_pack_shelves(
    sizes: &[Vec2],
    order: &[(u32, u32)],
    side: f32,
    gutter: f32,
    positions: &mut [Vec2],
) -> bool {
    let (mut position, mut free_size, mut free_rectangles) = (Vec2::ZERO, Vec2::splat(side), Vec::new());
    for &(_, chart_index) in order {
        let size = sizes[chart_index as usize] + gutter;
        if !size.cmple(free_size).all() {
            free_rectangles.push((position, free_size));
            let Some(free_index) =
                free_rectangles.iter().rposition(|(_, free_size)| size.cmple(*free_size).all())
            else {
                return false;
            };
            (position, free_size) = free_rectangles.remove(free_index);
            // Discard the small rectangles that were skipped. Large ones are few, so the search stays short.
            free_rectangles
                .extract_if(free_index.., |(_, free_size)| free_size.min_element() <= side / 16.0)
                .for_each(drop);
        }
        if free_size.y > size.y + gutter {
            free_rectangles.push((position + Vec2::Y * size.y, free_size - Vec2::Y * size.y));
            free_size.y = size.y;
        }
        positions[chart_index as usize] = position + gutter / 2.0;
        (position.x, free_size.x) = (position.x + size.x, free_size.x - size.x);
    }
    true
}

#[cfg(test)]
mod tests {
    use anahori_core::Rng;
    use glam::Vec3;

    use super::*;
    use crate::builder::primitive_builder::{Exposure, VertexInput};
    use crate::scene::Surface;

    /// The rounding error allowed in a UV coordinate.
    const TOLERANCE: f32 = 1e-6;
    /// Each exposure with its expected relative texel density.
    const DENSITIES: [(Exposure, f32); 3] =
        [(Exposure::Interior, 1.0), (Exposure::Exterior, 0.5), (Exposure::Hidden, 0.125)];

    fn create_primitive(has_lightmap: bool) -> PrimitiveBuilder {
        PrimitiveBuilder::new(Surface::Wall, Vec2::ONE, has_lightmap)
    }

    /// Appends a rectangular chart whose vertices are `min`, `min` plus its width, `min` plus its height, and
    /// the opposite corner.
    fn add_rectangle(primitive: &mut PrimitiveBuilder, exposure: Exposure, min: Vec2, size: Vec2) {
        let corners = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|corner| min + corner * size);
        primitive
            .add_chart(exposure, corners.into_iter().map(|uv| VertexInput::new(uv.extend(0.0), Vec3::Z, uv)));
    }

    #[test]
    fn primitive_without_lightmap_gets_no_uvs() {
        let mut primitives = [create_primitive(false)];
        add_rectangle(&mut primitives[0], Exposure::Interior, Vec2::ZERO, Vec2::ONE);
        pack_charts(&mut primitives);
        assert!(primitives[0].lightmap_uvs.is_empty());
    }

    #[test]
    fn single_tall_chart_is_rotated_and_spans_the_atlas_width() {
        let mut primitives = [create_primitive(true)];
        add_rectangle(&mut primitives[0], Exposure::Interior, Vec2::new(5.0, -3.0), Vec2::new(1.0, 4.0));
        pack_charts(&mut primitives);
        // The chart is half a gutter from the corner, and its 4 m side is horizontal.
        let (margin, width) = (1.0 / 512.0, 1.0 - 1.01 / 256.0);
        let expected = [(0.0, 0.25), (0.0, 0.0), (1.0, 0.25), (1.0, 0.0)];
        for (actual, expected) in primitives[0].lightmap_uvs.iter().zip(expected) {
            let expected = Vec2::from(expected) * width + margin;
            assert!(actual.abs_diff_eq(expected, TOLERANCE), "UV is {actual}, expected {expected}");
        }
    }

    #[test]
    fn shelves_fill_tallest_first_and_reuse_space_under_short_charts() {
        let sizes = [(4.0, 1.0), (6.0, 4.0), (4.0, 2.0), (10.0, 0.5)].map(Vec2::from);
        let mut positions = [Vec2::NAN; 4];
        assert!(try_pack_shelves(&sizes, &sort_by_descending_height(&sizes), 10.0, 0.0, &mut positions));
        assert_eq!(positions, [(6.0, 2.0), (0.0, 0.0), (6.0, 0.0), (0.0, 4.0)].map(Vec2::from));
    }

    #[test]
    fn shelf_packing_fails_if_gutters_do_not_fit() {
        let sizes = [Vec2::ONE; 4];
        let can_pack = |side| {
            try_pack_shelves(&sizes, &sort_by_descending_height(&sizes), side, 0.5, &mut [Vec2::ZERO; 4])
        };
        assert!(can_pack(3.0));
        assert!(!can_pack(2.9));
    }

    #[test]
    fn gutters_shrink_so_that_many_charts_fit() {
        // At the full gutter width, at most 256 × 256 charts would fit in an atlas of any size.
        let (positions, side) = compute_layout(&vec![Vec2::ONE; 300 * 300]);
        assert!(positions.iter().all(|position| position.max_element() + 1.0 <= side));
        assert!(side < 600.0, "charts cover under a quarter of an atlas of side {side}");
    }

    #[test]
    fn random_charts_are_in_bounds_separated_and_uniformly_scaled() {
        for seed in 0..100 {
            let mut rng = Rng::new(seed, "lightmap test");
            let mut primitives = [create_primitive(true), create_primitive(true), create_primitive(true)];
            // Each chart's size in meters times its density, by primitive.
            let mut weighted_sizes = [const { Vec::new() }; 3];
            for _ in 0..=2 * seed {
                let [x, y, width, height] = std::array::from_fn(|_| rng.next_f64() as f32);
                let [primitive_index, density_index] = std::array::from_fn(|_| (rng.next_u64() % 3) as usize);
                let (exposure, density) = DENSITIES[density_index];
                let (min, size) = (Vec2::new(x, y) * 20.0 - 10.0, Vec2::new(width, height) * 16.0 + 0.1);
                add_rectangle(&mut primitives[primitive_index], exposure, min, size);
                weighted_sizes[primitive_index].push(size * density);
            }
            pack_charts(&mut primitives);

            let charts: Vec<[Vec2; 4]> = primitives
                .iter()
                .flat_map(|primitive| primitive.lightmap_uvs.as_chunks().0)
                .copied()
                .collect();
            let weighted_sizes = weighted_sizes.concat();
            let get_edges = |&[a, b, c, _]: &[Vec2; 4]| (b - a, c - a);
            let uv_length: f32 = charts.iter().map(|chart| get_edges(chart).0.length()).sum();
            let scale = uv_length / weighted_sizes.iter().map(|size| size.x).sum::<f32>();
            // The first and last vertices of a chart are opposite corners.
            let bounds: Vec<_> = charts.iter().map(|&[a, _, _, d]| (a.min(d), a.max(d))).collect();
            let min_gutter = 1.0 / 256.0 - TOLERANCE;
            for (index, &(min, max)) in bounds.iter().enumerate() {
                let label = format!("seed {seed}, chart {index}");
                let margin = min.min(1.0 - max).min_element();
                assert!(margin >= 1.0 / 512.0 - TOLERANCE, "{label}: margin to the atlas edge is {margin}");

                let (u_edge, v_edge) = get_edges(&charts[index]);
                let (actual, expected) =
                    (Vec2::new(u_edge.length(), v_edge.length()), weighted_sizes[index] * scale);
                assert!(actual.abs_diff_eq(expected, 1e-5), "{label}: size is {actual}, expected {expected}");
                assert!(u_edge.perp_dot(v_edge) > 0.0, "{label} is mirrored");

                for (other_index, &(other_min, other_max)) in bounds[..index].iter().enumerate() {
                    let gutter = (min - other_max).max(other_min - max).max_element();
                    assert!(gutter >= min_gutter, "{label}: gutter to chart {other_index} is {gutter}");
                }
            }
        }
    }
}
