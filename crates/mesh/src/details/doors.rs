//! Positions each door, and sizes its leaves to its opening.

use anahori_core::{Door, Level};
use glam::{Affine3A, DVec2, Quat, Vec3};

use super::leaf::LeafShape;
use super::names::NodeNames;
use crate::math::{YawDegrees, to_tile_vector};
use crate::styles::{DisplacementBounds, StoreyMeshers};

/// If the mesh style has displacement, leaf heights are rounded up to a multiple of this many meters, so that
/// most doors share a mesh.
const HEIGHT_STEP: f32 = 0.5;
/// The height of a leaf as a fraction of the wall height, for noise-displaced walls with no ceiling. It keeps
/// the leaf's ends inside the walls.
const ROUGH_WALL_HEIGHT_FRACTION: f32 = 0.8;

/// The pose and dimensions of a door. A frame adjusts them before the door's nodes are created.
pub(crate) struct DoorLayout {
    pub name: String,
    pub storey: u8,
    /// The world position of the floor at the center of the opening.
    pub position: Vec3,
    /// The direction through the door that leads away from Start.
    pub yaw: YawDegrees,
    /// The width from wall to wall, in meters.
    pub width: f32,
    /// The X coordinates of the opening's left and right sides, in the door's space. A frame can narrow them.
    pub jambs: [f32; 2],
    pub leaf: LeafShape,
    /// Whether props replace the default mesh of the leaves.
    pub has_leaf_props: bool,
}

impl DoorLayout {
    /// Returns the translation and rotation of each leaf's hinge, in the door's space.
    pub fn list_hinges(&self) -> impl Iterator<Item = (Vec3, Quat)> + use<> {
        let [left, right] = self.jambs;
        let first_hinge = (Vec3::X * left, Quat::IDENTITY);
        let second_hinge = (Vec3::X * right, Quat::from_xyzw(0.0, 1.0, 0.0, 0.0));
        [first_hinge].into_iter().chain((self.leaf.width < right - left).then_some(second_hinge))
    }

    /// Returns the transform from the door's space to world space.
    pub fn compute_transform(&self) -> Affine3A {
        Affine3A::from_rotation_translation(self.yaw.to_rotation(), self.position)
    }
}

/// Returns the layout of each door of `level`.
pub(crate) fn compute_door_layouts(
    level: &Level,
    meshers: &StoreyMeshers,
    names: &NodeNames,
) -> Vec<DoorLayout> {
    let compute_layout = |(door, name): (&Door, &String)| {
        let mesher = &meshers[usize::from(door.storey)];
        let context = mesher.context();
        let [start, end] = door.compute_endpoints(&level.metrics).map(DVec2::from);
        let position = mesher.get_floor_point(start.midpoint(end));
        // Rough walls, floors and ceilings are displaced from the grid, so the leaf extends into them.
        let DisplacementBounds { horizontal: horizontal_displacement, vertical: vertical_displacement } =
            mesher.get_displacement_bounds();
        let width = start.distance(end) as f32 + 2.0 * horizontal_displacement;

        // On a slope, the leaf extends down to the lower jamb.
        let margin = (end - start).normalize() * f64::from(horizontal_displacement);
        let compute_drop = |jamb: DVec2| {
            context.sample_ground_height(start.midpoint(end)) - context.sample_ground_height(jamb)
        };
        let max_drop = if horizontal_displacement > 0.0 {
            compute_drop(start - margin).max(compute_drop(end + margin)).max(0.0)
        } else {
            0.0
        };
        let bottom = 0.0 - vertical_displacement - (max_drop / HEIGHT_STEP).ceil() * HEIGHT_STEP;

        let top_heights =
            door.tiles.iter().map(|&tile| mesher.get_tile_top_height(to_tile_vector(tile)) - position.y);
        let top = match (context.settings.ceiling, vertical_displacement > 0.0) {
            (_, false) => top_heights.fold(0.0, f32::max),
            (true, true) => {
                ((top_heights.fold(0.0, f32::max) + vertical_displacement) / HEIGHT_STEP).ceil() * HEIGHT_STEP
            }
            (false, true) => top_heights.fold(f32::MAX, f32::min) * ROUGH_WALL_HEIGHT_FRACTION,
        };
        DoorLayout {
            name: name.clone(),
            storey: door.storey,
            position: context.add_elevation(position),
            yaw: door.facing.into(),
            width,
            jambs: [-width / 2.0, width / 2.0],
            leaf: LeafShape {
                width: LeafShape::compute_width(width),
                heights: [bottom, top],
                is_locked: door.lock.is_some(),
            },
            has_leaf_props: false,
        }
    };
    level.doors.iter().zip(&names.doors).map(compute_layout).collect()
}
