//! Collision queries against the triangles near the character. These are the exported triangles, so every
//! style collides as it does in a game engine.

use anahori::scene::{Collision, Surface};
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::jobs::Scene;

/// The radius in meters within which triangles are collected. They are collected again when the character is
/// more than half this distance from the collider's `center`.
const COLLECTION_RADIUS: f32 = 8.0;
/// The minimum Y of a walkable triangle's normal, which allows slopes slightly over 45 degrees.
const MIN_WALKABLE_NORMAL_Y: f32 = 0.68;

pub(super) struct Collider {
    center: Vec2,
    wall_triangles: Vec<[Vec3; 3]>,
    floor_triangles: Vec<[Vec3; 3]>,
    ceiling_triangles: Vec<[Vec3; 3]>,
}

impl Collider {
    /// Collects the colliding triangles of `scene` near `center`, which is a world X and Z.
    pub fn new(scene: &Scene, center: Vec2) -> Self {
        let is_near =
            |min: Vec3, max: Vec3| center.clamp(min.xz(), max.xz()).distance(center) < COLLECTION_RADIUS;
        let mut collider = Self {
            center,
            wall_triangles: Vec::new(),
            floor_triangles: Vec::new(),
            ceiling_triangles: Vec::new(),
        };
        let colliding_meshes =
            scene.model.level_geometry().filter(|(node, _)| node.collision != Collision::None);
        let primitives = colliding_meshes.flat_map(|(_, mesh)| &mesh.primitives);
        for primitive in primitives.filter(|primitive| is_near(primitive.bounds.min, primitive.bounds.max)) {
            for triangle @ [a, b, c] in
                primitive.triangles().filter(|&[a, b, c]| is_near(a.min(b).min(c), a.max(b).max(c)))
            {
                let normal_y = (b - a).cross(c - a).normalize_or_zero().y;
                match primitive.surface {
                    Some(Surface::Ceiling) if normal_y < 0.0 => collider.ceiling_triangles.push(triangle),
                    Some(Surface::Floor | Surface::WallTop) if normal_y > 0.0 => {
                        collider.floor_triangles.push(triangle)
                    }
                    Some(Surface::Wall) => collider.add_wall(triangle),
                    _ => {}
                }
            }
        }
        let prop_radius = COLLECTION_RADIUS + scene.map_data.level.metrics.cell_spacing() as f32;
        for prop in scene.model.props().filter(|prop| prop.collision != Collision::None) {
            if let Some(mesh) = prop.mesh.filter(|_| prop.position().xz().distance(center) < prop_radius) {
                scene.model[mesh]
                    .transform_triangles(prop.world_transform)
                    .for_each(|triangle| collider.add_wall(triangle));
            }
        }
        collider
    }

    /// Adds `triangle` as a wall, and also as a floor if it is walkable, like the base of a rough wall or the
    /// top of a crate.
    fn add_wall(&mut self, triangle @ [a, b, c]: [Vec3; 3]) {
        self.wall_triangles.push(triangle);
        self.floor_triangles
            .extend(((b - a).cross(c - a).normalize_or_zero().y > MIN_WALKABLE_NORMAL_Y).then_some(triangle));
    }

    /// Rebuilds the collider around `position` if it is more than `COLLECTION_RADIUS / 2` from `self.center`.
    pub fn recenter(&mut self, scene: &Scene, position: Vec2) {
        if self.center.distance(position) > COLLECTION_RADIUS / 2.0 {
            *self = Self::new(scene, position);
        }
    }

    /// Returns the height of the highest floor at or below `point`, if any.
    pub fn find_floor_below(&self, point: Vec3) -> Option<f32> {
        intersect_vertical_line(&self.floor_triangles, point.xz())
            .filter(|&height| height <= point.y)
            .reduce(f32::max)
    }

    /// Returns the height of the lowest ceiling above `point`, if any.
    pub fn find_ceiling_above(&self, point: Vec3) -> Option<f32> {
        intersect_vertical_line(&self.ceiling_triangles, point.xz())
            .filter(|&height| height > point.y)
            .reduce(f32::min)
    }

    pub fn iter_ceiling_heights(&self) -> impl Iterator<Item = f32> {
        self.ceiling_triangles.as_flattened().iter().map(|corner| corner.y)
    }

    /// Returns `center`, moved so that a horizontal circle of `radius` at `height` is pushed out of each
    /// wall.
    pub fn resolve_wall_collisions(&self, mut center: Vec2, radius: f32, height: f32) -> Vec2 {
        for &[a, b, c] in &self.wall_triangles {
            let mut intersections = [[a, b], [b, c], [c, a]]
                .into_iter()
                .filter(|[p, q]| (p.y < height) != (q.y < height))
                .map(|[p, q]| p.lerp(q, (height - p.y) / (q.y - p.y)).xz());
            let (Some(start), Some(end)) = (intersections.next(), intersections.next()) else { continue };
            center = resolve_segment_collision(center, radius, [start, end]);
        }
        center
    }
}

/// Iterates over the heights at which the vertical line through `position_xz` intersects `triangles`.
fn intersect_vertical_line(triangles: &[[Vec3; 3]], position_xz: Vec2) -> impl Iterator<Item = f32> {
    triangles.iter().filter_map(move |&[a, b, c]| {
        let barycentric_weights = Vec3::from(
            [[b, c], [c, a], [a, b]].map(|[p, q]| (q.xz() - position_xz).perp_dot(p.xz() - position_xz)),
        );
        let barycentric_weights = barycentric_weights / barycentric_weights.element_sum();
        (barycentric_weights.min_element() >= -1e-4)
            .then(|| barycentric_weights.dot(Vec3::new(a.y, b.y, c.y)))
    })
}

/// Returns the nearest position to `center` that is at least `radius` from the line segment.
pub(super) fn resolve_segment_collision(center: Vec2, radius: f32, [start, end]: [Vec2; 2]) -> Vec2 {
    let t = ((center - start).dot(end - start) / start.distance_squared(end).max(1e-12)).clamp(0.0, 1.0);
    let closest_point = start.lerp(end, t);
    if center.distance(closest_point) < radius {
        closest_point + (center - closest_point).normalize_or_zero() * radius
    } else {
        center
    }
}
