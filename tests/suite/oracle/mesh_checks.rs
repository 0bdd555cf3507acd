//! Reference checks of mesh topology, self-intersection, UV distortion and lightmap overlap.

use std::collections::{HashMap, HashSet};

use anahori::config::Terrain;
use anahori::{Level, Model};
use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::support::list_locators;

/// An unindexed list of triangles with positions only.
pub struct TriangleList(pub Vec<[DVec3; 3]>);

/// Returns the bit pattern of `point` as a hash key. Adding 0.0 normalizes -0.0.
fn to_hash_key(point: DVec3) -> [u64; 3] {
    (point + 0.0).to_array().map(f64::to_bits)
}

impl TriangleList {
    pub fn from_model(model: &Model) -> Self {
        Self(
            model
                .primitives()
                .flat_map(|primitive| primitive.triangles())
                .map(|corners| corners.map(|corner| corner.as_dvec3()))
                .collect(),
        )
    }

    /// Asserts that the mesh is a closed 2-manifold: each edge has two oppositely wound faces, and the faces
    /// at each vertex form one fan.
    pub fn assert_closed(&self) {
        let mut fans = HashMap::<_, HashMap<_, _>>::new();
        for &[a, b, c] in &self.0 {
            assert!((b - a).cross(c - a).length() > 2e-9, "degenerate triangle: {a} {b} {c}");
            for [from, to, next] in [[a, b, c], [b, c, a], [c, a, b]] {
                assert!(
                    fans.entry(to_hash_key(from))
                        .or_default()
                        .insert(to_hash_key(to), to_hash_key(next))
                        .is_none(),
                    "duplicate half-edge from {from} to {to}"
                );
            }
        }
        for (vertex, fan) in &fans {
            let (first_edge, position) = (*fan.keys().next().unwrap(), vertex.map(f64::from_bits));
            let mut fan_edges = std::iter::successors(Some(first_edge), |edge| {
                Some(*fan.get(edge).unwrap_or_else(|| panic!("boundary edge at {position:?}")))
            });
            fan_edges.next();
            assert_eq!(
                fan_edges.take(fan.len()).position(|edge| edge == first_edge),
                Some(fan.len() - 1),
                "non-manifold vertex at {position:?}"
            );
        }
    }

    pub fn compute_volume(&self) -> f64 {
        self.0.iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum()
    }

    /// Returns the distinct Y coordinates at which the vertical line through `point_xz` intersects the mesh,
    /// ascending.
    pub fn raycast_heights(&self, point_xz: DVec2) -> Vec<f64> {
        let intersect_triangle = |[a, b, c]: &[DVec3; 3]| {
            let weights = DVec3::from(
                [[b, c], [c, a], [a, b]].map(|[p, q]| (p.xz() - point_xz).perp_dot(q.xz() - point_xz)),
            );
            let weights = weights / weights.element_sum();
            (weights.is_finite() && weights.min_element() >= -1e-9)
                .then(|| weights.dot(DVec3::new(a.y, b.y, c.y)))
        };
        let mut heights: Vec<_> = self.0.iter().filter_map(intersect_triangle).collect();
        heights.sort_by(f64::total_cmp);
        heights.dedup_by(|a, b| (*a - *b).abs() < 1e-5);
        heights
    }

    /// Returns each intersection with the vertical line through `point_xz` as `(y, faces_up)`, in ascending
    /// Y.
    pub fn raycast_hits(&self, point_xz: DVec2) -> Vec<(f64, bool)> {
        let intersect_triangle = |triangle @ [a, b, c]: &[DVec3; 3]| {
            let is_in_bounds =
                point_xz.cmpge(a.min(*b).min(*c).xz()).all() && point_xz.cmple(a.max(*b).max(*c).xz()).all();
            let height = is_in_bounds.then(|| Self(vec![*triangle]).raycast_heights(point_xz).pop())??;
            Some((height, (*b - *a).cross(*c - *a).y > 0.0))
        };
        let mut hits: Vec<_> = self.0.iter().filter_map(intersect_triangle).collect();
        hits.sort_by(|a, b| a.0.total_cmp(&b.0));
        hits
    }

    /// Returns whether `point` is within `tolerance` meters of a triangle.
    pub fn is_on_surface(&self, point: DVec3, tolerance: f64) -> bool {
        self.0.iter().any(|&[a, b, c]| {
            let normal = (b - a).cross(c - a).normalize();
            (point - a).dot(normal).abs() <= tolerance
                && [[a, b], [b, c], [c, a]]
                    .iter()
                    .all(|&[p, q]| normal.cross((q - p).normalize()).dot(point - p) >= -tolerance)
        })
    }

    /// Asserts that no edge intersects the interior of a triangle. `bucket_size` is the cell size of the
    /// spatial hash, in meters.
    pub fn assert_no_self_intersection(&self, bucket_size: f64) {
        let mut buckets = HashMap::<_, Vec<_>>::new();
        for triangle @ [a, b, c] in &self.0 {
            let [min, max] = [a.min(*b).min(*c), a.max(*b).max(*c)]
                .map(|corner| (corner.xz() / bucket_size).floor().as_ivec2());
            (min.y..=max.y).for_each(|y| {
                (min.x..=max.x).for_each(|x| buckets.entry((x, y)).or_default().push(triangle))
            });
        }
        let compute_orientation = |a: DVec3, b: DVec3, c: DVec3, d: DVec3| {
            let (normal, offset) = ((b - a).cross(c - a), d - a);
            if normal.dot(offset).abs() <= 1e-9 * normal.length() * offset.length() {
                0
            } else {
                normal.dot(offset).signum() as i32
            }
        };
        for triangles in buckets.values() {
            for &&[a, b, c] in triangles {
                let (min, max) = (a.min(b).min(c), a.max(b).max(c));
                let overlapping = triangles.iter().filter(|[p, q, r]| {
                    p.min(*q).min(*r).cmple(max).all() && p.max(*q).max(*r).cmpge(min).all()
                });
                for [p, q] in overlapping
                    .flat_map(|&&[p, q, r]| [[p, q], [q, r], [r, p]])
                    .filter(|&[p, q]| compute_orientation(a, b, c, p) * compute_orientation(a, b, c, q) < 0)
                {
                    assert_ne!(
                        (compute_orientation(p, q, a, b)
                            + compute_orientation(p, q, b, c)
                            + compute_orientation(p, q, c, a))
                        .abs(),
                        3,
                        "edge from {p} to {q} intersects triangle {a} {b} {c}"
                    );
                }
            }
        }
    }
}

/// Asserts that Start, Goal and each marker are within `tolerance` meters of `triangles`. A marker that is
/// offset from its cell center has extra tolerance, because it may be between the vertices of a displaced or
/// sloped floor.
pub fn assert_locators_on_surface(level: &Level, model: &Model, triangles: &TriangleList, tolerance: f64) {
    let locator_offsets = [[0.0; 2]; 2].into_iter().chain(level.markers.iter().map(|marker| marker.offset));
    let slope_tolerance = level
        .heights()
        .filter(|heights| heights.terrain == Terrain::Slopes)
        .map_or(0.0, |_| 0.2 * level.metrics.cell_spacing());
    for (locator, offset) in list_locators(model).zip(locator_offsets) {
        let extra_tolerance = if offset == [0.0; 2] {
            0.0
        } else {
            2.0 * f64::from(model.floor_displacement) + slope_tolerance
        };
        assert!(
            triangles.is_on_surface(locator.position().as_dvec3(), tolerance + extra_tolerance),
            "{locator:?}"
        );
    }
}

/// Returns the fraction of the surface area of `model` whose texel aspect ratio exceeds 1.5. Also asserts
/// that vertex normals are unit length and agree with the winding order.
pub fn compute_stretched_fraction(model: &Model) -> f64 {
    let (mut stretched_area, mut total_area) = (0.0, 0.0);
    for primitive in model.primitives() {
        for corners in primitive
            .indices
            .triangles()
            .map(|corners| corners.map(|index| primitive.vertices[index as usize]))
        {
            let [edge1, edge2] = [1, 2].map(|corner_index| {
                corners[corner_index].position.as_dvec3() - corners[0].position.as_dvec3()
            });
            let [uv_edge1, uv_edge2] =
                [1, 2].map(|corner_index| corners[corner_index].uv.as_dvec2() - corners[0].uv.as_dvec2());
            let face_normal = edge1.cross(edge2);
            assert!(
                corners
                    .iter()
                    .all(|corner| corner.normal.is_normalized()
                        && corner.normal.as_dvec3().dot(face_normal) > 0.0),
                "vertex normal is not unit length or opposes the winding: {corners:?}"
            );
            let (u, v) = (edge1 * uv_edge2.y - edge2 * uv_edge1.y, edge2 * uv_edge1.x - edge1 * uv_edge2.x);
            // For a texel with aspect ratio r, `distortion` equals r + 1 / r.
            let distortion = (u.length_squared() + v.length_squared()) / u.cross(v).length();
            total_area += face_normal.length();
            stretched_area += if distortion <= 1.5 + 1.0 / 1.5 { 0.0 } else { face_normal.length() };
        }
    }
    stretched_area / total_area
}

/// Asserts that each object's lightmap UVs are within the unit square and that no two of its triangles cover
/// the same texel. Returns the mean fraction of the atlas that is covered.
pub fn assert_valid_lightmaps(model: &Model) -> f64 {
    const ATLAS_SIZE: f64 = 256.0;
    let mut used_texel_count = 0;
    for object in &model.objects {
        let mut texels = HashSet::new();
        for primitive in &model[object.mesh].primitives {
            assert_eq!(primitive.extra_uv_sets[0].len(), primitive.vertices.len());
            assert!(
                primitive.extra_uv_sets[0]
                    .iter()
                    .all(|uv| uv.min_element() >= 0.0 && uv.max_element() <= 1.0)
            );
            for [a, b, c] in primitive.indices.triangles().map(|corners| {
                corners.map(|index| primitive.extra_uv_sets[0][index as usize].as_dvec2() * ATLAS_SIZE)
            }) {
                let [min, max] = [a.min(b).min(c), a.max(b).max(c)].map(|corner| corner.as_ivec2());
                for (x, y) in (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| (x, y))) {
                    let sample_point = DVec2::new(f64::from(x) + 0.513_71, f64::from(y) + 0.487_13);
                    let edge_distances =
                        [[a, b], [b, c], [c, a]].map(|[p, q]| (q - p).perp_dot(sample_point - p));
                    if edge_distances.iter().all(|&distance| distance > 0.0)
                        || edge_distances.iter().all(|&distance| distance < 0.0)
                    {
                        assert!(texels.insert((x, y)), "{} uses texel {x},{y} twice", object.name);
                    }
                }
            }
        }
        used_texel_count += texels.len();
    }
    used_texel_count as f64 / (ATLAS_SIZE * ATLAS_SIZE * model.objects.len() as f64)
}
