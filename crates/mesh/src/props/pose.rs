//! Positions a marker's model on the meshed floor, wall or ceiling.

use anahori_core::{Marker, Rng};
use glam::{Affine3A, DVec2, Vec2, Vec3, Vec3Swizzles};

use super::fit::{Z_FIGHT_OFFSET, create_clockwise_rotation};
use super::min_passage::MIN_HEADROOM;
use super::placer::LIGHT_GAP;
use super::rect::Rect;
use super::rules::{ModelVariant, ResolvedRule};
use crate::math::Aabb;
use crate::styles::ChunkMesher;

/// The minimum length in meters to which a ceiling-mounted model is scaled down to leave [`MIN_HEADROOM`].
const MIN_HANG_LENGTH: f32 = 0.3;
/// The maximum fraction of a model's size that may be embedded in a floor, wall or ceiling. If more of the
/// model extends past its origin, its bounds are aligned with the surface instead.
const MAX_EMBEDDED_FRACTION: f32 = 0.25;
/// The height above the floor of a light with no model, in meters.
const STANDALONE_LIGHT_HEIGHT: f32 = 1.8;
/// The distance of a light with no model from its wall or ceiling, in meters.
const STANDALONE_LIGHT_GAP: f32 = 0.4;

/// One marker, with the rule and the geometry that its model depends on.
#[derive(Clone, Copy)]
pub(super) struct MarkerSocket<'a> {
    pub mesher: &'a dyn ChunkMesher,
    pub marker: &'a Marker,
    pub rule: &'a ResolvedRule<'a>,
    pub world_from_marker: Affine3A,
}

/// The random part of a model's pose, in the marker's space.
#[derive(Clone, Copy)]
pub(super) struct Jitter {
    rotation_and_scale: Affine3A,
    translation: Vec3,
}

#[derive(Clone, Copy)]
pub(super) struct Pose {
    pub marker_from_model: Affine3A,
    /// The factor, at most 1, by which the model was scaled to fit.
    pub fit_scale: f32,
    /// The Y coordinate of the lowest floor point under the model, in the marker's space.
    pub floor_height: f32,
}

/// A translation and a scale limit that keep a model from blocking a player.
pub(super) struct Adjustment {
    /// The translation along world X and Z, in meters.
    pub translation: DVec2,
    pub max_fit_scale: f32,
    /// The horizontal bounds of the model after the adjustment.
    pub footprint: Rect,
}

/// Returns the bounding box of a fitted model after `transform`.
fn compute_bounds(variant: &ModelVariant, transform: Affine3A) -> Aabb {
    let corners = variant.fit.bounds.to_corners();
    Aabb::from_points(corners.map(|corner| transform.transform_point3(corner)))
}

/// Draws a uniform random number in `-1.0..1.0`.
fn draw_signed_unit(rng: &mut Rng) -> f64 {
    2.0 * rng.next_f64() - 1.0
}

impl MarkerSocket<'_> {
    pub fn is_on_floor(&self, variant: &ModelVariant) -> bool {
        self.marker.height == 0.0 && !self.is_on_ceiling(variant)
    }

    fn is_on_ceiling(&self, variant: &ModelVariant) -> bool {
        let has_top_origin = variant.fit.bounds.max.y < MAX_EMBEDDED_FRACTION * variant.fit.size().y;
        self.rule.appearance.on_ceiling || (has_top_origin && self.marker.wall.is_none())
    }

    /// Returns the marker's position in meters from the grid's top left corner, before it is moved onto a
    /// wall.
    pub fn locate_center(&self) -> DVec2 {
        self.mesher.context().get_position_in_cell(self.marker.cell, self.marker.offset)
    }

    /// Returns the marker's cell, slightly inset to exclude any adjacent ledge.
    fn compute_cell_interior(&self) -> Rect {
        Rect::from_point(self.locate_center()).expand(0.49 * self.mesher.context().level.metrics.cell_size)
    }

    /// Returns the minimum floor height and the maximum ceiling height over a world-space box, in meters
    /// relative to the marker. Sample points are clamped to `area`. The ceiling height is `None` if
    /// `mesh.ceiling` is off.
    fn measure_floor_and_ceiling(&self, Aabb { min, max }: Aabb, area: Rect) -> (f32, Option<f32>) {
        let context = self.mesher.context();
        let corners =
            [min.xz(), max.xz(), Vec2::new(min.x, max.z), Vec2::new(max.x, min.z), min.midpoint(max).xz()];
        let samples = corners.map(|corner| area.clamp_point(context.frame.world_to_map(corner)));
        let marker_height = self.world_from_marker.translation.y - context.storey.elevation as f32;
        let floor =
            samples.map(|point| self.mesher.sample_floor_height(point)).into_iter().fold(f32::MAX, f32::min);
        let measure_ceiling =
            || samples.map(|point| self.mesher.sample_top_height(point)).into_iter().fold(f32::MIN, f32::max);
        (floor - marker_height, context.settings.ceiling.then(|| measure_ceiling() - marker_height))
    }

    /// Returns the position, in the marker's space, of a light that has no model.
    pub fn locate_standalone_light(&self) -> Vec3 {
        let point = Aabb::from([self.world_from_marker.translation.into(); 2]);
        let (_, ceiling) = self.measure_floor_and_ceiling(point, self.compute_cell_interior());
        let max_height =
            ceiling.map_or(f32::MAX, |ceiling| (ceiling - STANDALONE_LIGHT_GAP).max(ceiling / 2.0));
        let position = match self.marker.wall {
            _ if self.rule.appearance.on_ceiling && ceiling.is_some() => Vec3::Y * max_height,
            Some(_) => Vec3::Z * STANDALONE_LIGHT_GAP,
            None => Vec3::Y * STANDALONE_LIGHT_HEIGHT.min(max_height),
        };
        position + self.rule.offset
    }

    /// Returns the position, in the marker's space, of the light of a model that has no `Light` node.
    pub fn locate_model_light(&self, variant: &ModelVariant, pose: Pose) -> Vec3 {
        let Aabb { min, max } = compute_bounds(variant, pose.marker_from_model);
        let center = min.midpoint(max);
        let y = if self.is_on_ceiling(variant) { min.y - LIGHT_GAP } else { max.y + LIGHT_GAP };
        let z = if self.marker.wall.is_some() { center.z.midpoint(max.z) } else { center.z };
        Vec3::new(center.x, y, z)
    }

    pub fn draw_jitter(&self, variant: &ModelVariant, rng: &mut Rng) -> Jitter {
        let appearance = self.rule.appearance;
        let scale = (1.0 + appearance.scale_jitter * draw_signed_unit(rng)) as f32;
        let mut rotation_and_scale =
            create_clockwise_rotation(appearance.turn_jitter * draw_signed_unit(rng))
                * Affine3A::from_scale(Vec3::splat(scale));

        let Aabb { min, max } = compute_bounds(variant, rotation_and_scale);
        if self.marker.wall.is_some() && !(-MAX_EMBEDDED_FRACTION * (max.z - min.z)..=0.0).contains(&min.z) {
            rotation_and_scale = Affine3A::from_translation(Vec3::NEG_Z * min.z) * rotation_and_scale;
        }
        let world_bounds = compute_bounds(variant, self.world_from_marker * rotation_and_scale);
        Jitter { rotation_and_scale, translation: self.draw_translation(world_bounds, rng) }
    }

    /// Returns a random translation, in the marker's space, that keeps the world-space box `bounds` within
    /// its cell. For a wall marker, the translation is parallel to the wall.
    fn draw_translation(&self, bounds: Aabb, rng: &mut Rng) -> Vec3 {
        let (context, is_rough) =
            (self.mesher.context(), self.mesher.get_displacement_bounds().horizontal > 0.0);
        let [min, max] =
            bounds.to_array().map(|corner| context.frame.world_to_map(corner.xz()) - self.locate_center());
        let half_cell_size = context.level.metrics.cell_size / 2.0;
        let random_offset =
            DVec2::new(draw_signed_unit(rng), draw_signed_unit(rng)) * self.rule.appearance.offset_jitter;
        let mut translation = random_offset
            .clamp((-half_cell_size - min).min(DVec2::ZERO), (half_cell_size - max).max(DVec2::ZERO));
        match self.marker.wall {
            // The depth of a noise-displaced wall varies along its length.
            Some(_) if is_rough => return Vec3::ZERO,
            Some(side) => translation[side.axis()] = 0.0,
            None => {}
        }
        self.convert_to_marker_space(translation)
    }

    fn convert_to_marker_space(&self, translation: DVec2) -> Vec3 {
        let world_translation = Vec3::new(translation.x as f32, 0.0, translation.y as f32);
        self.world_from_marker.inverse().transform_vector3(world_translation)
    }

    /// Returns the pose of `variant` after `jitter` and `adjustment`. Returns `None` if the model is
    /// ceiling-mounted and there is no ceiling.
    pub fn compute_pose(
        &self,
        variant: &ModelVariant,
        jitter: Jitter,
        adjustment: Option<&Adjustment>,
    ) -> Option<Pose> {
        let mut translation = self.rule.offset + jitter.translation;
        let (mut area, mut max_fit_scale) = (self.compute_cell_interior(), 1.0);
        if let Some(adjustment) = adjustment {
            translation += self.convert_to_marker_space(adjustment.translation);
            // The footprint may be adjacent to a ledge, so it is inset to sample only the floor under the
            // model.
            (area, max_fit_scale) =
                (adjustment.footprint.expand(-f64::from(Z_FIGHT_OFFSET)), adjustment.max_fit_scale);
        }
        let translated = Affine3A::from_translation(translation);
        let world_bounds =
            compute_bounds(variant, self.world_from_marker * translated * jitter.rotation_and_scale);
        let (floor, ceiling) = self.measure_floor_and_ceiling(world_bounds, area);

        let Aabb { min, max } = compute_bounds(variant, jitter.rotation_and_scale);
        let max_embedded_depth = MAX_EMBEDDED_FRACTION * (max.y - min.y);
        // The height of the attachment point, the model's local Y at that point, and the largest scale that
        // fits.
        let (attachment_height, local_attachment_y, available_scale) = if self.is_on_ceiling(variant) {
            let local_attachment_y = if max.y.abs() < max_embedded_depth { max.y.min(0.0) } else { max.y };
            (
                ceiling?,
                local_attachment_y,
                (ceiling? - floor - MIN_HEADROOM).max(MIN_HANG_LENGTH)
                    / (local_attachment_y - min.y).max(Z_FIGHT_OFFSET),
            )
        } else if self.is_on_floor(variant) {
            let local_attachment_y = if min.y < -max_embedded_depth { min.y } else { 0.0 };
            (
                floor,
                local_attachment_y,
                ceiling.map_or(1.0, |ceiling| {
                    (ceiling - floor) / (max.y - local_attachment_y).max(Z_FIGHT_OFFSET)
                }),
            )
        } else {
            (0.0, 0.0, 1.0)
        };
        let fit_scale = available_scale.min(max_fit_scale).max(1e-6);
        let marker_from_model = Affine3A::from_translation(translation + Vec3::Y * attachment_height)
            * Affine3A::from_scale(Vec3::splat(fit_scale))
            * Affine3A::from_translation(Vec3::NEG_Y * local_attachment_y)
            * jitter.rotation_and_scale;
        Some(Pose { marker_from_model, fit_scale, floor_height: floor })
    }

    /// Returns the map position about which [`Pose::fit_scale`] scales the model.
    pub fn locate_pivot(&self, jitter: Jitter) -> DVec2 {
        let pivot = self.world_from_marker.transform_point3(self.rule.offset + jitter.translation);
        self.mesher.context().frame.world_to_map(pivot.xz())
    }

    pub fn compute_world_bounds(&self, variant: &ModelVariant, pose: Pose) -> Aabb {
        compute_bounds(variant, self.world_from_marker * pose.marker_from_model)
    }

    /// Returns the floor area that `variant` covers at `pose`. For a rotated model, it is tighter than the
    /// world bounds.
    pub fn compute_footprint(&self, variant: &ModelVariant, pose: Pose) -> Rect {
        let (frame, world_from_model) =
            (&self.mesher.context().frame, self.world_from_marker * pose.marker_from_model);
        let to_map_position = |point: &Vec2| {
            frame.world_to_map(world_from_model.transform_point3(Vec3::new(point.x, 0.0, point.y)).xz())
        };
        Rect::from_points(variant.fit.outline.iter().map(to_map_position))
    }
}
