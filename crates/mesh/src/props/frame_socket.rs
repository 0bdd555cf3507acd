//! Stretches a frame model across a door or a passage, so that a player fits through it.

use anahori_core::CollisionPolicy;
use glam::{Affine3A, IVec2, Vec3, Vec3Swizzles};

use super::fit::Z_FIGHT_OFFSET;
use super::min_passage::MinPassage;
use super::opening::FrameOpening;
use super::rules::{ModelVariant, ResolvedRule};
use super::span::Span;
use crate::math::{Aabb, iter_neighborhood};
use crate::styles::ChunkMesher;

/// The maximum height of a frame, as a multiple of its socket's height or of the required headroom, whichever
/// is larger.
const MAX_HEIGHT_FACTOR: f32 = 2.0;
/// The distance in meters that a frame may extend to each side of its socket's plane, even if the wall is
/// thinner.
const MAX_HALF_DEPTH_IN_THIN_WALL: f32 = 0.4;

/// The cross-section that a frame spans. In socket space, X is across the passage, Y is up, and the origin is
/// at the center of the floor.
pub(super) struct FrameSocket<'a> {
    pub mesher: &'a dyn ChunkMesher,
    pub world_from_socket: Affine3A,
    /// The width, in meters. If the walls are displaced by noise, it includes a margin that extends into
    /// them.
    pub width: f32,
    /// The Y coordinates of the bottom and the top, in meters in socket space.
    pub heights: [f32; 2],
    /// The size of the socket's tiles across and along the passage, in meters.
    pub tile_extent: [f32; 2],
    /// The width around the center that must stay free, in meters.
    pub min_opening_width: f32,
    /// Whether the socket has a locked door. The wall around its leaves has a collider, regardless of the
    /// rule's `collides` setting.
    pub is_locked: bool,
}

/// Returns the X, Y and Z spans that stretch `variant` from `left` to `right` and from `bottom` to `top`. Z
/// is scaled by the smaller of the X and Y factors, times `rule.appearance.scale`.
pub(super) fn compute_spans(
    rule: &ResolvedRule,
    variant: &ModelVariant,
    [left, right]: [f32; 2],
    [bottom, top]: [f32; 2],
) -> [Span; 3] {
    let size = variant.fit.size();
    let thickness = ((right - left) / size.x).min((top - bottom) / size.y) * rule.appearance.scale as f32;
    [Span::Range(left, right), Span::Range(bottom, top), Span::Scale(thickness)]
}

impl FrameSocket<'_> {
    /// Returns the transform from the fitted model to the socket, or `None` if the frame would block a player.
    ///
    /// If `opening` is too small, the frame is enlarged, which embeds its posts, lintel and threshold in the
    /// level mesh.
    pub fn fit_frame(
        &self,
        rule: &ResolvedRule,
        variant: &ModelVariant,
        opening: &FrameOpening,
    ) -> Option<Affine3A> {
        let stretch_from = |bottom: f32| {
            // The offset prevents z-fighting with the tops of the wall pieces and the shell.
            let heights = [bottom, self.heights[1] + 4.0 * Z_FIGHT_OFFSET];
            let spans = compute_spans(rule, variant, [-self.width / 2.0, self.width / 2.0], heights);
            Affine3A::from_translation(rule.offset) * variant.fit.compute_stretch(spans)
        };
        if rule.appearance.collides == CollisionPolicy::Never && !self.is_locked {
            return Some(stretch_from(self.heights[0]));
        }
        // A character cannot climb a step, so the threshold is embedded in the floor.
        let Aabb { min, max } = variant.fit.bounds;
        let sill_ratio = (opening.sill_height - min.y) / (max.y - opening.sill_height);
        let embedded_depth = (sill_ratio * (self.heights[1] - self.heights[0]) - Z_FIGHT_OFFSET).max(0.0);
        let stretched_transform = stretch_from(self.heights[0] - embedded_depth);
        let widened_transform =
            Affine3A::from_scale(self.compute_horizontal_scale(variant, opening, stretched_transform)?)
                * stretched_transform;
        let to_bottom = Affine3A::from_translation(Vec3::Y * self.heights[0]);
        let vertical_scale =
            Vec3::ONE.with_y(self.compute_vertical_scale(variant, opening, widened_transform)?);
        Some(to_bottom * Affine3A::from_scale(vertical_scale) * to_bottom.inverse() * widened_transform)
    }

    fn compute_horizontal_scale(
        &self,
        variant: &ModelVariant,
        opening: &FrameOpening,
        transform: Affine3A,
    ) -> Option<Vec3> {
        let metrics = &self.mesher.context().level.metrics;
        let margin = MinPassage::new(metrics).margin;
        let [mut left, mut right] = opening.clear_sides;
        if let Some(Aabb { min, max }) = opening.leaf_bounds.filter(|_| self.is_locked) {
            [left, right] = [left.max(min.x), right.min(max.x)];
        }
        let [left, right] = [left, right].map(|x| transform.transform_point3(Vec3::X * x).x);
        let half_opening = right.min(-left);
        if half_opening <= 0.0 {
            return None;
        }
        let Aabb { min, max } = variant.fit.transform_bounds(transform);
        let half_size = max.max(-min);
        let scale_x = (self.min_opening_width / 2.0 / half_opening).max(1.0);
        // Beyond these limits, the frame would extend into the passage behind its wall, or into the next
        // cell.
        let max_half_width = self.tile_extent[0] / 2.0 + metrics.wall_thickness as f32 + margin;
        let half_tile = self.tile_extent[1] / 2.0;
        let max_half_depth = MAX_HALF_DEPTH_IN_THIN_WALL.clamp(half_tile, half_tile + margin);
        let scale_z = (max_half_depth / half_size.z).min(1.0);
        (scale_x * half_size.x <= max_half_width.max(self.width / 2.0) + Z_FIGHT_OFFSET)
            .then_some(Vec3::new(scale_x, 1.0, scale_z))
    }

    fn compute_vertical_scale(
        &self,
        variant: &ModelVariant,
        opening: &FrameOpening,
        transform: Affine3A,
    ) -> Option<f32> {
        let (context, [bottom, top]) = (self.mesher.context(), self.heights);
        let passage = MinPassage::new(&context.level.metrics);
        let min_top =
            self.measure_floor_rise(passage.width) + passage.compute_headroom(top, context.settings.ceiling);

        let (model_from_socket, half_width) = (transform.inverse(), passage.width / 2.0 - Z_FIGHT_OFFSET);
        let opening_top_heights = [-half_width, 0.0, half_width]
            .map(|x| opening.measure_top_at(model_from_socket.transform_point3(Vec3::X * x).x));
        let leaf_top = opening.leaf_bounds.filter(|_| self.is_locked).map(|bounds| bounds.max.y);
        let to_socket = |y: f32| transform.transform_point3(Vec3::Y * y).y;
        let lowest_top = to_socket(opening_top_heights.into_iter().chain(leaf_top).fold(f32::MAX, f32::min));
        if lowest_top >= min_top {
            return Some(1.0);
        }

        let scale = (min_top - bottom) / (lowest_top - bottom).max(Z_FIGHT_OFFSET);
        let frame_top = bottom + scale * (to_socket(variant.fit.bounds.max.y) - bottom);
        let socket_height = self.world_from_socket.translation.y - context.storey.elevation as f32;
        let next_floor_height = context
            .storey
            .next_underside_height
            .map(|underside| underside + context.settings.floor_thickness);
        let is_under_next_floor =
            next_floor_height.is_none_or(|floor| socket_height + frame_top < floor as f32);
        (is_under_next_floor && frame_top <= MAX_HEIGHT_FACTOR * top.max(min_top)).then_some(scale)
    }

    /// Returns the maximum height in meters of the floor above the socket's origin, sampled in a square with
    /// sides of `extent` meters. Returns 0 if the mesh style has no displacement.
    fn measure_floor_rise(&self, extent: f32) -> f32 {
        if self.mesher.get_displacement_bounds().horizontal == 0.0 {
            return 0.0;
        }
        let center = self.mesher.context().frame.world_to_map(self.world_from_socket.translation.xz());
        let offsets = iter_neighborhood(IVec2::ZERO).map(|step| step.as_dvec2() * f64::from(extent) / 2.0);
        let max_height =
            offsets.map(|offset| self.mesher.sample_floor_height(center + offset)).fold(f32::MIN, f32::max);
        max_height - self.mesher.sample_floor_height(center)
    }
}
