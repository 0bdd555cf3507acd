//! The default mesh of a door leaf: planks with metal straps and a handle.

use glam::Vec3;

use crate::math::Aabb;
use crate::scene::{Geometry, Mesh, Primitive};
use crate::settings::BuiltInMaterial::{self, DoorBrass, DoorIron, DoorWood};

/// An opening wider than this many meters gets two leaves.
const MAX_LEAF_WIDTH: f32 = 2.6;
const PLANK_WIDTH: f32 = 0.3;
const HANDLE_HEIGHT: f32 = 1.1;

/// The dimensions of a door leaf, in meters. It extends along +X from its hinge.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct LeafShape {
    pub width: f32,
    /// The Y coordinates of the bottom and the top, relative to the floor.
    pub heights: [f32; 2],
    pub is_locked: bool,
}

impl LeafShape {
    /// Returns the width of each leaf in an opening of `opening_width`.
    pub fn compute_width(opening_width: f32) -> f32 {
        if opening_width > MAX_LEAF_WIDTH { opening_width / 2.0 } else { opening_width }
    }

    /// Returns a hash key that is equal for equal shapes.
    pub fn to_key(self) -> ([u32; 3], bool) {
        ([self.width, self.heights[0], self.heights[1]].map(f32::to_bits), self.is_locked)
    }

    /// Builds a mesh called `name`, with one primitive for each material that it uses.
    pub fn build_mesh(self, name: String) -> Mesh {
        let boxes = self.list_boxes();
        let build_primitive = |material: BuiltInMaterial| {
            let mut boxes = boxes.iter().filter(|(box_material, _)| *box_material == material).peekable();
            boxes.peek()?;
            Some(Primitive::new(
                Geometry::from_quads(boxes.flat_map(|(_, bounds)| bounds.to_quads())),
                material.id(),
            ))
        };
        Mesh {
            name,
            primitives: [DoorWood, DoorIron, DoorBrass].into_iter().filter_map(build_primitive).collect(),
        }
    }

    fn list_boxes(self) -> Vec<(BuiltInMaterial, Aabb)> {
        let Self { width, heights: [bottom, top], .. } = self;
        let mut boxes = Vec::new();
        let mut add_box = |material, [min_x, max_x]: [f32; 2], [min_y, max_y]: [f32; 2], depth: f32| {
            let (min, max) = (Vec3::new(min_x, min_y, -depth / 2.0), Vec3::new(max_x, max_y, depth / 2.0));
            boxes.push((material, Aabb { min, max }));
        };
        // A dark inner box fills the gaps between the planks. It blocks light, and makes the planks' edges
        // visible without a texture.
        add_box(DoorIron, [0.0, width], [bottom, top], 0.06);
        let plank_count = (width / PLANK_WIDTH).round().clamp(1.0, 15.0);
        for plank in 0..plank_count as usize {
            let x_range = [0.02, 0.98].map(|fraction| width * (plank as f32 + fraction) / plank_count);
            add_box(DoorWood, x_range, [bottom, top - 0.01], 0.1);
        }
        let metal = if self.is_locked { DoorBrass } else { DoorIron };
        for strap_y in [(0.15 * top).min(0.5), 0.8 * top] {
            add_box(metal, [0.01 * width, 0.99 * width], [strap_y, strap_y + (0.045 * top).min(0.16)], 0.13);
        }
        let (handle_x, handle_y) = (0.93 * width, HANDLE_HEIGHT.min(0.45 * top));
        let half_height = (0.1 * top).min(if self.is_locked { 0.2 } else { 0.1 });
        let x_range = [handle_x - (1.4 * half_height).min(0.3 * width), handle_x];
        add_box(metal, x_range, [handle_y - half_height, handle_y + half_height], 0.17);
        boxes
    }
}
