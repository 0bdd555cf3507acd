//! Geometric queries on the triangles of a model.

use std::f32::consts::TAU;

use glam::{Affine3A, Mat2, Vec2, Vec3, Vec3Swizzles};

use crate::math::Aabb;
use crate::scene::Asset;

/// A triangle faces a direction if the cosine between its normal and that direction exceeds this value.
const MIN_FACING_COSINE: f32 = 0.9;

/// An unindexed list of triangles.
pub(super) struct TriangleSoup(pub Vec<[Vec3; 3]>);

impl TriangleSoup {
    pub fn from_asset(asset: &Asset, transform: Affine3A) -> Self {
        Self(asset.transform_triangles(transform).collect())
    }

    pub fn compute_bounds(&self) -> Aabb {
        Aabb::from_points(self.0.as_flattened().iter().copied())
    }

    pub fn compute_size(&self) -> Vec3 {
        let Aabb { min, max } = self.compute_bounds();
        max - min
    }

    /// Returns the vertices of the triangles' 16-DOP in X and Z: the smallest enclosing convex polygon with
    /// 16 fixed edge normals.
    pub fn compute_outline(&self) -> Vec<Vec2> {
        const SIDE_COUNT: usize = 16;
        let sides: [_; SIDE_COUNT] = std::array::from_fn(|index| {
            let normal = Vec2::from_angle(TAU * index as f32 / SIDE_COUNT as f32);
            let distances = self.0.as_flattened().iter().map(|point| point.xz().dot(normal));
            (normal, distances.fold(f32::MIN, f32::max))
        });
        let intersect_with_next = |index: usize| {
            let [(normal, distance), (next_normal, next_distance)] =
                [sides[index], sides[(index + 1) % SIDE_COUNT]];
            Mat2::from_cols(normal, next_normal).transpose().inverse() * Vec2::new(distance, next_distance)
        };
        (0..SIDE_COUNT).map(intersect_with_next).collect()
    }

    /// Returns the centroid and area of each triangle that faces `direction`.
    pub fn iter_facing_triangles(&self, direction: Vec3) -> impl Iterator<Item = (Vec3, f32)> {
        self.0.iter().filter_map(move |&[a, b, c]| {
            let (normal, twice_area) = (b - a).cross(c - a).normalize_and_length();
            (normal.dot(direction) > MIN_FACING_COSINE).then_some(((a + b + c) / 3.0, twice_area / 2.0))
        })
    }

    pub fn compute_facing_area(&self, direction: Vec3) -> f32 {
        self.iter_facing_triangles(direction).map(|(_, area)| area).sum()
    }

    /// Returns the area-weighted `fraction` quantile of the distances along `direction` of the triangles that
    /// face it. Triangles nearer than `min_distance` are ignored; returns `None` if none remains.
    pub fn compute_depth_quantile(&self, direction: Vec3, min_distance: f32, fraction: f32) -> Option<f32> {
        let faces =
            self.iter_facing_triangles(direction).map(|(centroid, area)| (centroid.dot(direction), area));
        let mut faces: Vec<_> = faces.filter(|&(distance, _)| distance >= min_distance).collect();
        faces.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut remaining_area = fraction * faces.iter().map(|&(_, area)| area).sum::<f32>();
        let quantile_face = faces.into_iter().find(|&(_, area)| {
            remaining_area -= area;
            remaining_area <= 0.0
        });
        quantile_face.map(|(distance, _)| distance)
    }

    /// Returns the segments in which the triangles intersect the plane at `coordinate` on `axis`.
    pub fn intersect_plane(&self, axis: usize, coordinate: f32) -> impl Iterator<Item = [Vec3; 2]> {
        self.0.iter().filter_map(move |&[a, b, c]| {
            let crossing_edges = [[a, b], [b, c], [c, a]]
                .into_iter()
                .filter(|[p, q]| (p[axis] < coordinate) != (q[axis] < coordinate));
            let mut intersections =
                crossing_edges.map(|[p, q]| p.lerp(q, (coordinate - p[axis]) / (q[axis] - p[axis])));
            Some([intersections.next()?, intersections.next()?])
        })
    }
}
