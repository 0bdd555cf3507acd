//! Computes the transform that fits a model to a kind of socket, for any authored rotation, scale and origin.
//! The user's `turn`, `scale` and `offset` are applied as corrections.
//!
//! In socket space, +Z is the front: it points from a wall into the room, or down a flight of stairs.

use anahori_core::{Appearance, Level};
use glam::{Affine3A, Quat, Vec2, Vec3};

use super::opening::FrameOpening;
use super::socket_descriptor::{AutoOrientation, ModelAlignment};
use super::span::Span;
use super::triangle_soup::TriangleSoup;
use crate::math::{Aabb, YawDegrees};
use crate::scene::Asset;
use crate::settings::{MeshSettings, PropRule, Socket};

/// The distance in meters between a kit piece and the level surface behind it, which prevents z-fighting.
pub(super) const Z_FIGHT_OFFSET: f32 = 0.01;
/// The maximum height of a floor piece's main surface above the colliding floor, in meters.
const MAX_FLOOR_OFFSET: f32 = 0.06;
/// The maximum protrusion of a block-shaped wall piece from its wall, in meters.
const MAX_BLOCK_PROTRUSION: f32 = 0.25;
/// The fraction of a kit piece's front face area that may be embedded in the level surface. This is the most
/// recessed area, such as mortar joints.
const JOINT_AREA_FRACTION: f32 = 0.03;
/// The lower bound of a size that is used as a divisor. It prevents division by zero for flat models.
const MIN_EXTENT: f32 = 1e-4;

/// The level dimensions that models are scaled to, in meters.
pub(super) struct FitDimensions {
    cell_size: f32,
    wall_thickness: f32,
    wall_height: f32,
    /// The scale factor of the wall pieces, which corner pieces also use. `None` if no rule has a wall model.
    wall_scale: Option<f32>,
}

impl FitDimensions {
    pub fn new(level: &Level, settings: &MeshSettings, wall_model: Option<(&Asset, &Appearance)>) -> Self {
        let cell_size = level.metrics.cell_size as f32;
        let compute_scale = |(asset, appearance): (&Asset, &Appearance)| {
            cell_size
                / TriangleSoup::from_asset(asset, choose_rotation(asset, Socket::Walls, appearance))
                    .compute_size()
                    .x
                    .max(MIN_EXTENT)
        };
        let (wall_thickness, wall_height) =
            (level.metrics.wall_thickness as f32, settings.wall_height as f32);
        Self { cell_size, wall_thickness, wall_height, wall_scale: wall_model.map(compute_scale) }
    }
}

/// A model's transform and measurements for one kind of socket.
pub(super) struct ModelFit {
    /// The transform from model space to socket space, before any stretching.
    pub transform: Affine3A,
    /// The box that is stretched to fill the socket.
    pub bounds: Aabb,
    /// For a wall piece, the protrusion of its main face from the wall. For an L-shaped corner piece, the
    /// length of its arms. Otherwise 0. The unit is meters.
    pub extent: f32,
    /// For a marker or key model, a convex polygon in X and Z that encloses the model; otherwise empty.
    pub outline: Vec<Vec2>,
    /// The opening of a frame model. `None` for other kinds of socket.
    pub opening: Option<FrameOpening>,
}

impl ModelFit {
    /// Fits `asset` to the sockets of `rule`. `first_fit` is the fit of the rule's first variant, or `None`
    /// if `asset` is that variant.
    pub fn new(asset: &Asset, rule: &PropRule, dimensions: &FitDimensions, first_fit: Option<&Self>) -> Self {
        let (descriptor, appearance) = (rule.on.get_descriptor(), &rule.appearance);
        let transform = match first_fit.filter(|_| descriptor.has_shared_transform) {
            Some(first_fit) => first_fit.transform,
            None => compute_fit_transform(asset, rule.on, appearance, dimensions),
        };
        let fitted_triangles = TriangleSoup::from_asset(asset, transform);
        let opening = descriptor.is_frame.then(|| FrameOpening::from_asset(asset, transform));
        let mut fit = Self {
            transform,
            bounds: fitted_triangles.compute_bounds(),
            extent: 0.0,
            outline: Vec::new(),
            opening,
        };
        match descriptor.alignment {
            ModelAlignment::FreeStanding => fit.outline = fitted_triangles.compute_outline(),
            ModelAlignment::Stairs => {
                // Railings and posts rise above the last tread.
                let centerline_heights =
                    fitted_triangles.intersect_plane(0, 0.0).flatten().map(|point| point.y);
                fit.bounds.max.y = centerline_heights.reduce(f32::max).unwrap_or(fit.bounds.max.y);
            }
            ModelAlignment::Wall => {
                fit.extent =
                    fitted_triangles.compute_depth_quantile(Vec3::Z, 0.0, 0.5).unwrap_or(fit.bounds.max.z)
            }
            ModelAlignment::Corner => fit.extent = measure_arm_length(&fitted_triangles),
            ModelAlignment::Centered
            | ModelAlignment::Floor
            | ModelAlignment::Ceiling
            | ModelAlignment::Pillar => {}
        }
        fit
    }

    /// Scales a wall, corner or pillar piece about its socket's origin. `scale.z` also applies to `extent`.
    pub fn apply_scale(&mut self, scale: Vec3) {
        self.transform = Affine3A::from_scale(scale) * self.transform;
        self.bounds = Aabb { min: self.bounds.min * scale, max: self.bounds.max * scale };
        self.extent *= scale.z;
    }

    /// Returns the bounds after `transform`, which must only scale and translate.
    pub fn transform_bounds(&self, transform: Affine3A) -> Aabb {
        self.bounds.to_array().map(|corner| transform.transform_point3(corner)).into()
    }

    pub fn is_flat(&self) -> bool {
        self.size().y < 0.01 * self.size().max_element()
    }

    pub fn size(&self) -> Vec3 {
        (self.bounds.max - self.bounds.min).max(Vec3::splat(MIN_EXTENT))
    }

    /// Returns the transform that stretches the fitted model to `spans`, which are for X, Y and Z.
    pub fn compute_stretch(&self, spans: [Span; 3]) -> Affine3A {
        let (mut scale, mut translation) = (Vec3::ONE, Vec3::ZERO);
        for (axis, span) in spans.into_iter().enumerate() {
            match span {
                Span::Scale(factor) => scale[axis] = factor,
                Span::Range(start, end) => {
                    scale[axis] = (end - start).max(MIN_EXTENT) / self.size()[axis];
                    translation[axis] = start - self.bounds.min[axis] * scale[axis];
                }
            }
        }
        Affine3A::from_scale_rotation_translation(scale, Quat::IDENTITY, translation)
    }
}

/// Returns the transform from `asset` to a socket of the kind `socket`, before any stretching.
fn compute_fit_transform(
    asset: &Asset,
    socket: Socket,
    appearance: &Appearance,
    dimensions: &FitDimensions,
) -> Affine3A {
    let rotation = choose_rotation(asset, socket, appearance);
    let (model, scale) = (TriangleSoup::from_asset(asset, rotation), appearance.scale as f32);
    let alignment = match socket.get_descriptor().alignment {
        ModelAlignment::FreeStanding => create_uniform_scale(scale),
        ModelAlignment::Centered | ModelAlignment::Stairs => center_footprint(&model),
        ModelAlignment::Floor => align_to_floor(&model, scale, dimensions),
        ModelAlignment::Ceiling => create_vertical_flip() * align_to_floor(&model, scale, dimensions),
        ModelAlignment::Wall => align_to_wall(&model, scale, dimensions),
        ModelAlignment::Corner => {
            let kit_scale = dimensions
                .wall_scale
                .unwrap_or(dimensions.wall_height / model.compute_size().y.max(MIN_EXTENT));
            // Two corners may be only one cell apart.
            create_uniform_scale(
                (scale * kit_scale)
                    .min(dimensions.cell_size / 2.0 / measure_arm_length(&model).max(MIN_EXTENT)),
            )
        }
        ModelAlignment::Pillar => {
            create_uniform_scale(scale * dimensions.wall_height / model.compute_size().y.max(MIN_EXTENT))
                * center_footprint(&model)
        }
    };
    alignment * rotation
}

fn create_uniform_scale(scale: f32) -> Affine3A {
    Affine3A::from_scale(Vec3::splat(scale))
}

fn create_vertical_flip() -> Affine3A {
    Affine3A::from_scale(Vec3::new(1.0, -1.0, -1.0))
}

/// Returns an exact rotation by `turn_count` quarter turns, clockwise as seen from above.
pub(super) fn create_quarter_rotation(turn_count: i32) -> Affine3A {
    let rotation =
        Affine3A::from_quat(YawDegrees(((180 + 90 * turn_count).rem_euclid(360)) as u16).to_rotation());
    Affine3A::from_cols_array(&rotation.to_cols_array().map(f32::round))
}

pub(super) fn create_clockwise_rotation(degrees: f64) -> Affine3A {
    Affine3A::from_rotation_y(-degrees.to_radians() as f32)
}

/// Returns the horizontal translation that moves the center of the bounds of `model` to X = 0 and Z = 0.
fn center_footprint(model: &TriangleSoup) -> Affine3A {
    let Aabb { min, max } = model.compute_bounds();
    Affine3A::from_translation(-min.midpoint(max).with_y(0.0))
}

/// Returns the automatic rotation of `asset` for `socket`, followed by `appearance.turn`.
fn choose_rotation(asset: &Asset, socket: Socket, appearance: &Appearance) -> Affine3A {
    let find_best_rotation = |compute_score: &dyn Fn(&TriangleSoup) -> f32| {
        let candidates = (0..4).rev().map(|turn_count| {
            (compute_score(&TriangleSoup::from_asset(asset, create_quarter_rotation(turn_count))), turn_count)
        });
        create_quarter_rotation(
            candidates.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, turn_count)| turn_count),
        )
    };
    let auto_rotation = match socket.get_descriptor().orientation {
        AutoOrientation::Free => return create_clockwise_rotation(appearance.turn),
        AutoOrientation::Identity => Affine3A::IDENTITY,
        AutoOrientation::FaceUp => {
            let model = TriangleSoup::from_asset(asset, Affine3A::IDENTITY);
            let is_floor = model.compute_facing_area(Vec3::Y) >= model.compute_facing_area(Vec3::NEG_Y);
            if is_floor { Affine3A::IDENTITY } else { create_vertical_flip() }
        }
        AutoOrientation::CornerArms => find_best_rotation(&|model| {
            model.compute_bounds().to_array().iter().map(|corner| corner.x + corner.z).sum()
        }),
        AutoOrientation::Ascending => find_best_rotation(&score_stair_orientation),
        AutoOrientation::AlongX => find_best_rotation(&score_wall_orientation),
    };
    create_quarter_rotation((appearance.turn / 90.0).round() as i32) * auto_rotation
}

/// Returns the area-weighted covariance of height and -Z over the upward faces of `model`.
fn score_stair_orientation(model: &TriangleSoup) -> f32 {
    let center = model.compute_bounds().to_array().into_iter().sum::<Vec3>() / 2.0;
    model
        .iter_facing_triangles(Vec3::Y)
        .map(|(centroid, area)| area * (centroid.y - center.y) * (center.z - centroid.z))
        .sum()
}

/// Returns a score that is highest for the correct rotation of the wall piece `model`. It penalizes a long
/// side that is parallel to Z, and a model that is offset from its origin toward +Z.
fn score_wall_orientation(model: &TriangleSoup) -> f32 {
    let (min, size) = (model.compute_bounds().min, model.compute_size());
    let (is_long_in_z, is_in_front) = (size.z > 1.2 * size.x, min.z > size.z + MIN_EXTENT);
    -2.0 * f32::from(is_long_in_z) - f32::from(is_in_front)
}

/// Returns the length of the arms of the L-shaped corner piece `model`, or 0 if `model` is a post with no
/// arms.
fn measure_arm_length(model: &TriangleSoup) -> f32 {
    let Aabb { min, max } = model.compute_bounds();
    if max.x > -1.5 * min.x && max.z > -1.5 * min.z { max.x.max(max.z) } else { 0.0 }
}

/// The position, relative to a cell, for which a wall piece was authored.
#[derive(Clone, Copy, PartialEq)]
enum WallPieceKind {
    CenteredOnEdge,
    InsideCell,
    FullCell,
}

fn classify_wall_piece(model: &TriangleSoup) -> WallPieceKind {
    let (Aabb { min, max }, size) = (model.compute_bounds(), model.compute_size());
    match size.z {
        depth if depth >= 0.6 * size.x => WallPieceKind::FullCell,
        depth if (min.z + max.z).abs() < 0.5 * depth => WallPieceKind::CenteredOnEdge,
        _ => WallPieceKind::InsideCell,
    }
}

/// Returns the transform that scales `model` to `scale` cell lengths and aligns it with the wall at Z = 0.
fn align_to_wall(model: &TriangleSoup, scale: f32, dimensions: &FitDimensions) -> Affine3A {
    let (Aabb { min, max }, scale) =
        (model.compute_bounds(), scale * dimensions.cell_size / model.compute_size().x.max(MIN_EXTENT));
    let translation = match classify_wall_piece(model) {
        WallPieceKind::CenteredOnEdge => 0.0,
        WallPieceKind::InsideCell => Z_FIGHT_OFFSET - scale * min.z,
        WallPieceKind::FullCell => {
            let joint_depth = model
                .compute_depth_quantile(Vec3::Z, min.z.midpoint(max.z), JOINT_AREA_FRACTION)
                .unwrap_or(max.z);
            (Z_FIGHT_OFFSET - scale * joint_depth).min(MAX_BLOCK_PROTRUSION - scale * max.z)
        }
    };
    // The piece must not protrude from the opposite face of a thin wall.
    let embedded_depth = -(scale * min.z + translation);
    let depth_scale =
        ((dimensions.wall_thickness - Z_FIGHT_OFFSET) / embedded_depth.max(MIN_EXTENT)).min(1.0);
    Affine3A::from_scale(Vec3::new(1.0, 1.0, depth_scale))
        * Affine3A::from_translation(Vec3::Z * translation)
        * create_uniform_scale(scale)
}

/// Returns the transform that scales `model` to `scale` cell widths and aligns it with the floor at Y = 0.
fn align_to_floor(model: &TriangleSoup, scale: f32, dimensions: &FitDimensions) -> Affine3A {
    let scale = scale * dimensions.cell_size / model.compute_size().x.max(MIN_EXTENT);
    let [joint_depth, top_surface_height] = [JOINT_AREA_FRACTION, 0.5].map(|fraction| {
        scale
            * model
                .compute_depth_quantile(Vec3::Y, f32::MIN, fraction)
                .unwrap_or(model.compute_bounds().max.y)
    });
    Affine3A::from_translation(
        Vec3::Y * (Z_FIGHT_OFFSET - joint_depth).min(MAX_FLOOR_OFFSET - top_surface_height),
    ) * create_uniform_scale(scale)
}

impl Asset {
    /// Returns a one-line summary of the asset's size and of how it is fitted to `socket`.
    #[doc(hidden)]
    pub fn format_fit_summary(&self, socket: Socket, appearance: &Appearance) -> String {
        let model = TriangleSoup::from_asset(self, choose_rotation(self, socket, appearance));
        let [width, height, depth] =
            model.compute_size().to_array().map(|length| (length * 100.0).round() / 100.0);
        let description = match socket.get_descriptor().alignment {
            ModelAlignment::FreeStanding => "",
            ModelAlignment::Wall => match classify_wall_piece(&model) {
                WallPieceKind::CenteredOnEdge => ", astride the cell's edge",
                WallPieceKind::InsideCell => ", inside the cell",
                WallPieceKind::FullCell => ", filling a cell",
            },
            ModelAlignment::Corner if measure_arm_length(&model) > 0.0 => ", with arms",
            ModelAlignment::Corner | ModelAlignment::Pillar => ", as a post",
            ModelAlignment::Centered
            | ModelAlignment::Stairs
            | ModelAlignment::Floor
            | ModelAlignment::Ceiling => ", stretched to fit",
        };
        format!("{width} × {height} × {depth}{description}")
    }
}
