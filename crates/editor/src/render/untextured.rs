//! Builds the vertex-colored geometry of the 3D view: the route, markers, doors, keys, liquids and the scale
//! figure.

use std::ops::Range;

use anahori::internal::MapColor;
use anahori::scene::{Mesh, Model, Node, NodeKind};
use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec2, Vec3};

use super::gameplay::{GameplayState, compute_leaf_swing};
use super::marker_colors::get_marker_rgba;
use crate::jobs::Scene;

/// The maximum number of route segments drawn per storey, and also of markers. On a level with more, they
/// would be too small to see.
const MAX_ITEM_COUNT: usize = 100_000;
const MAX_DOOR_LEAF_COUNT: usize = 4000;
/// The distance in meters within which doors are drawn in walk mode.
const DOOR_DRAW_DISTANCE: f32 = 90.0;
/// The height of the cutaway plane, as a fraction of the storey's headroom.
pub(super) const CUTAWAY_HEIGHT_FRACTION: f32 = 0.8;

#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct UntexturedVertex {
    position: Vec3,
    normal: Vec3,
    /// The sRGBA color. Alpha 0 means that the player's lamp lights the vertex, and 255 that it is emissive.
    /// For a liquid, alpha is also the opacity.
    color: [u8; 4],
}

/// A triangle list, with the vertex ranges of each storey.
#[derive(Default)]
pub(crate) struct UntexturedGeometry {
    pub vertices: Vec<UntexturedVertex>,
    pub storeys: Vec<StoreyVertexRanges>,
}

/// The ranges of [`UntexturedGeometry::vertices`] that belong to one storey.
#[derive(Default)]
pub(crate) struct StoreyVertexRanges {
    pub route: Range<u32>,
    pub markers: Range<u32>,
    /// The Start and Goal indicators, which float above the walls to be visible from a distance.
    pub beacons: Range<u32>,
    pub scale_figure: Range<u32>,
    /// The closed doors and all keys. Walk mode draws [`UntexturedGeometry::build_dynamic_vertices`] instead.
    pub doors: Range<u32>,
    pub liquids: Range<u32>,
}

/// Iterates over the leaf nodes and leaf meshes of the doors that pass `is_included`. Leaves with no mesh are
/// skipped.
fn list_leaf_meshes(
    model: &Model,
    is_included: impl Fn(&Node) -> bool,
) -> impl Iterator<Item = (&Node, &Mesh)> {
    let doors = model.doors.iter().map(|&id| &model[id]).filter(move |door| is_included(door));
    let children = doors.flat_map(|door| &door.children).map(|&id| &model[id]);
    let leaves = children.filter(|child| matches!(child.kind, NodeKind::DoorLeaf { .. }));
    leaves.filter_map(|leaf| Some((leaf, &model[leaf.mesh?])))
}

impl UntexturedGeometry {
    pub fn from_scene(scene: &Scene) -> Self {
        let mut geometry = Self::default();
        for storey in 0..scene.model.storeys.len() as u8 {
            let ranges = StoreyVertexRanges {
                route: geometry.record_vertex_range(scene, storey, Self::add_route),
                markers: geometry.record_vertex_range(scene, storey, Self::add_markers),
                beacons: geometry.record_vertex_range(scene, storey, Self::add_beacons),
                scale_figure: geometry.record_vertex_range(scene, storey, Self::add_scale_figure),
                doors: geometry.record_vertex_range(scene, storey, Self::add_doors_and_keys),
                liquids: geometry.record_vertex_range(scene, storey, Self::add_liquids),
            };
            geometry.storeys.push(ranges);
        }
        geometry
    }

    /// Returns the triangles of the doors near `character_position` at their current angles, and of the
    /// uncollected keys.
    pub fn build_dynamic_vertices(
        scene: &Scene,
        gameplay: &GameplayState,
        character_position: Vec3,
    ) -> Vec<UntexturedVertex> {
        let mut geometry = Self::default();
        for (leaf, mesh) in list_leaf_meshes(&scene.model, |door| {
            door.position().distance(character_position) < DOOR_DRAW_DISTANCE
        }) {
            geometry.add_mesh(
                &scene.model,
                mesh,
                compute_leaf_swing(leaf, gameplay) * leaf.world_transform,
                Some(0),
            );
        }
        (0..gameplay.has_key.len())
            .filter(|&lock_index| !gameplay.has_key[lock_index])
            .for_each(|lock_index| geometry.add_key(scene, lock_index));
        geometry.vertices
    }

    fn add_doors_and_keys(&mut self, scene: &Scene, storey: u8) {
        let (level, cutaway_height) = (
            &scene.map_data.level,
            scene.get_headroom(storey).map_or(f32::MAX, |headroom| CUTAWAY_HEIGHT_FRACTION * headroom),
        );
        for (leaf, mesh) in
            list_leaf_meshes(&scene.model, |door| door.storey == storey).take(MAX_DOOR_LEAF_COUNT)
        {
            // Scale the leaf down vertically, so that it does not extend above `cutaway_height`.
            let leaf_height =
                mesh.primitives.iter().map(|primitive| primitive.bounds.max.y).fold(0.0, f32::max);
            let scale = Affine3A::from_scale(Vec3::ONE.with_y((cutaway_height / leaf_height).min(1.0)));
            self.add_mesh(&scene.model, mesh, leaf.world_transform * scale, Some(0));
        }
        let is_on_storey =
            |&lock_index: &usize| level.markers[level.key_marker_indices[lock_index]].storey == storey;
        (0..level.key_marker_indices.len())
            .filter(is_on_storey)
            .for_each(|lock_index| self.add_key(scene, lock_index));
    }

    /// Adds `mesh` at `transform` in its materials' base colors. `alpha` replaces their alpha, if it is given.
    fn add_mesh(&mut self, model: &Model, mesh: &Mesh, transform: Affine3A, alpha: Option<u8>) {
        for primitive in &mesh.primitives {
            let mut color = model[primitive.material].encode_base_color();
            color[3] = alpha.unwrap_or(color[3]);
            for corners in primitive.triangles() {
                self.add_triangle(corners.map(|corner| transform.transform_point3(corner)), color);
            }
        }
    }

    /// Adds the key of `lock_index` in its lock's color, unless a prop represents it.
    fn add_key(&mut self, scene: &Scene, lock_index: usize) {
        if scene.marker_has_prop[scene.map_data.level.key_marker_indices[lock_index]] {
            return;
        }
        let (base, color) =
            (scene.get_key_position(lock_index), MapColor::from_lock_index(lock_index).to_rgba());
        self.add_octahedron(base + Vec3::Y * 1.35, 0.17, color);
        self.add_box(base, [Vec3::X * 0.035, Vec3::Z * 0.035], 0.6..1.2, color);
        for tooth_height in [0.62, 0.76] {
            self.add_box(
                base + Vec3::X * 0.11,
                [Vec3::X * 0.08, Vec3::Z * 0.03],
                tooth_height..tooth_height + 0.07,
                color,
            );
        }
    }

    /// Adds a box with no bottom face. `right` and `forward` are its horizontal half extents. `heights` is
    /// its vertical range relative to `base`, in meters.
    fn add_box(&mut self, base: Vec3, [right, forward]: [Vec3; 2], heights: Range<f32>, color: [u8; 4]) {
        let get_corners = |y: f32| {
            [right + forward, right - forward, -right - forward, forward - right]
                .map(|corner| base + corner + Vec3::Y * y)
        };
        let (bottom_corners, top_corners) = (get_corners(heights.start), get_corners(heights.end));
        self.add_quad(top_corners, color);
        for (index, next_index) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            self.add_quad(
                [
                    bottom_corners[index],
                    bottom_corners[next_index],
                    top_corners[next_index],
                    top_corners[index],
                ],
                color,
            );
        }
    }

    /// Calls `add_geometry` for `storey`, and returns the range of vertices that it added.
    fn record_vertex_range(
        &mut self,
        scene: &Scene,
        storey: u8,
        add_geometry: fn(&mut Self, &Scene, u8),
    ) -> Range<u32> {
        let first_index = self.vertices.len() as u32;
        add_geometry(self, scene, storey);
        first_index..self.vertices.len() as u32
    }

    fn add_liquids(&mut self, scene: &Scene, storey: u8) {
        for (node, mesh) in scene.model.mesh_nodes() {
            if node.storey == storey && matches!(node.kind, NodeKind::Liquid(_)) {
                self.add_mesh(&scene.model, mesh, node.world_transform, None);
            }
        }
    }

    /// Adds the route on `storey` as a triangle ribbon that follows the floor.
    fn add_route(&mut self, scene: &Scene, storey: u8) {
        let level = &scene.map_data.level;
        let half_width = (level.metrics.cell_size as f32 * 0.11).min(0.4);
        let is_uneven = level.heights().is_some() || level.storeys.len() > 1;
        // Steps rise up to one riser above the ramp that `sample_floor_height` samples.
        let height_offset = 0.04 + scene.model.floor_displacement + if is_uneven { 0.2 } else { 0.0 };
        let project_to_floor = |position_xz: Vec2| {
            Vec3::new(
                position_xz.x,
                scene.sample_floor_height(storey, position_xz) + height_offset,
                position_xz.y,
            )
        };
        let mut remaining_segment_count = MAX_ITEM_COUNT;
        for pair in scene
            .map_data
            .route_corners
            .windows(2)
            .filter(|pair| pair[0].storey.min(pair[1].storey) == storey)
        {
            let [start, end] = [pair[0], pair[1]].map(|location| scene.get_cell_center(location.position));
            let forward = (end - start).normalize_or_zero() * half_width;
            // On uneven floors, use two segments per tile, so that the route follows the slope of stairs.
            let segment_length = if is_uneven { level.metrics.tile_spacing() as f32 / 2.0 } else { f32::MAX };
            let segment_count = ((start.distance(end) / segment_length).round().max(1.0) as usize)
                .min(remaining_segment_count);
            let get_segment_endpoint = |index: usize| match index {
                0 => start - forward,
                _ if index == segment_count => end + forward,
                _ => start.lerp(end, index as f32 / segment_count as f32),
            };
            for [segment_start, segment_end] in (0..segment_count).map(|segment_index| {
                [get_segment_endpoint(segment_index), get_segment_endpoint(segment_index + 1)]
            }) {
                let corners = [
                    segment_start - forward.perp(),
                    segment_start + forward.perp(),
                    segment_end + forward.perp(),
                    segment_end - forward.perp(),
                ];
                self.add_quad(corners.map(project_to_floor), MapColor::Route.to_rgba());
            }
            remaining_segment_count -= segment_count;
        }
    }

    fn add_markers(&mut self, scene: &Scene, storey: u8) {
        let size = (scene.map_data.level.metrics.cell_size as f32 * 0.22).min(0.4);
        let goal = &scene.model[scene.model.goal];
        if goal.storey == storey {
            self.add_octahedron(goal.position() + Vec3::Y * 2.2 * size, 1.2 * size, MapColor::Goal.to_rgba());
        }
        let markers =
            scene.model.markers.iter().map(|&id| &scene.model[id]).zip(&scene.map_data.level.markers);
        let markers_without_props =
            markers.zip(&scene.marker_has_prop).filter(|(_, has_prop)| !**has_prop).map(|(marker, _)| marker);
        for (node, marker) in
            markers_without_props.filter(|(node, _)| node.storey == storey).take(MAX_ITEM_COUNT)
        {
            let color = get_marker_rgba(marker);
            match marker.wall {
                _ if matches!(node.kind, NodeKind::Key { .. }) => {}
                Some(_) => {
                    self.add_octahedron(node.position() + node.forward() * size * 0.5, size * 0.6, color)
                }
                None => self.add_octahedron(node.position() + Vec3::Y * 1.6 * size, size, color),
            }
        }
    }

    fn add_beacons(&mut self, scene: &Scene, storey: u8) {
        let size =
            (scene.map_data.level.metrics.size().into_iter().fold(0.0, f64::max) as f32 * 0.014).max(0.3);
        let endpoints = [
            (&scene.model[scene.model.start], MapColor::Start),
            (&scene.model[scene.model.goal], MapColor::Goal),
        ];
        for (node, map_color) in endpoints.into_iter().filter(|(node, _)| node.storey == storey) {
            self.add_octahedron(
                node.position() + Vec3::Y * (scene.wall_height.max(2.0) + 2.2 * size),
                size,
                map_color.to_rgba(),
            );
        }
    }

    /// Adds a 1.8 m tall figure at Start, if Start is on `storey`.
    fn add_scale_figure(&mut self, scene: &Scene, storey: u8) {
        let start = &scene.model[scene.model.start];
        if start.storey != storey {
            return;
        }
        let (shirt_color, trousers_color, skin_color) =
            (MapColor::Start.to_rgba(), [50, 62, 96, 255], [236, 190, 154, 255]);
        let (forward, right) = (start.forward(), start.forward().cross(Vec3::Y));
        let body_parts = [
            (0.0, 0.86..1.5, [0.2, 0.11], shirt_color),
            (0.0, 1.54..1.8, [0.1, 0.11], skin_color),
            (-0.1, 0.0..0.86, [0.08, 0.08], trousers_color),
            (0.1, 0.0..0.86, [0.08, 0.08], trousers_color),
            (-0.27, 0.8..1.48, [0.05, 0.06], shirt_color),
            (0.27, 0.8..1.48, [0.05, 0.06], shirt_color),
        ];
        for (offset, heights, [half_width, half_depth], color) in body_parts {
            self.add_box(
                start.position() + right * offset,
                [right * half_width, forward * half_depth],
                heights,
                color,
            );
        }
    }

    fn add_octahedron(&mut self, center: Vec3, size: f32, color: [u8; 4]) {
        let equator =
            [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z, Vec3::X].map(|direction| center + direction * size);
        for pair in equator.windows(2) {
            [1.5, -1.5].into_iter().for_each(|apex_height| {
                self.add_triangle([pair[0], pair[1], center + Vec3::Y * apex_height * size], color)
            });
        }
    }

    fn add_quad(&mut self, [a, b, c, d]: [Vec3; 4], color: [u8; 4]) {
        self.add_triangle([a, b, c], color);
        self.add_triangle([a, c, d], color);
    }

    fn add_triangle(&mut self, corners @ [a, b, c]: [Vec3; 3], color: [u8; 4]) {
        let normal = (b - a).cross(c - a).normalize_or(Vec3::Y);
        self.vertices.extend(corners.map(|position| UntexturedVertex { position, normal, color }));
    }
}
