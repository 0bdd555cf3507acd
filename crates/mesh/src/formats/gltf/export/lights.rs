//! Writes lights that have the intended brightness in Godot, Unity and Blender.
//!
//! Engines read a light's intensity as their own energy unit. Blender reads it as candela, which is about a
//! thousand times dimmer. So each light also has an emissive proxy: a small cube that is bright enough for
//! Cycles to light the room with. The proxy's name makes Godot skip it.

use glam::Vec3;
use gltf::json::extensions::root::KhrLightsPunctual as LightList;
use gltf::json::extensions::scene::khr_lights_punctual::{self, KhrLightsPunctual, Type};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};

use super::document::Document;
use crate::formats::gltf::names::NO_IMPORT_SUFFIX;
use crate::math::Aabb;
use crate::scene::{Geometry, Light, MaterialId, PbrMaterial, Primitive};

/// The glTF intensity for a light of intensity 1 (a torch). Godot and Unity's URP read it as light energy.
const TORCH_INTENSITY: f32 = 2.5;
/// The emissive strength of the cube that substitutes for a light of intensity 1 (a torch) in Blender.
const TORCH_EMISSIVE_STRENGTH: f32 = 18_000.0;
/// The edge length, in meters, of the emissive cube that accompanies each light.
const PROXY_SIZE_METERS: f32 = 0.03;
/// The base name of the node, mesh and material of a light's emissive cube.
const PROXY_NAME: &str = "Spark";

impl Document<'_> {
    /// Attaches `light` to `node`, and adds a child node with an emissive cube for Blender. The child's name
    /// starts with `name`.
    pub fn attach_light(&mut self, node: &mut json::Node, name: &str, light: Light) {
        let existing_index = self.lights.iter().position(|(existing, _)| *existing == light);
        let index = existing_index.unwrap_or_else(|| self.add_light(light));
        node.extensions.get_or_insert_default().khr_lights_punctual =
            Some(KhrLightsPunctual { light: Index::new(index as u32) });
        node.children.get_or_insert_default().push(self.root.push(json::Node {
            name: Some(format!("{name}_{PROXY_NAME}{NO_IMPORT_SUFFIX}")),
            mesh: Some(self.lights[index].1),
            ..Default::default()
        }));
    }

    /// Adds `light` to `KHR_lights_punctual`, creates its emissive cube mesh, and returns the light's index.
    fn add_light(&mut self, light: Light) -> usize {
        let index = self.lights.len();
        self.declare_extension("KHR_lights_punctual");
        let list = &mut self.root.extensions.get_or_insert_default().khr_lights_punctual;
        list.get_or_insert(LightList { lights: Vec::new() }).lights.push(khr_lights_punctual::Light {
            name: Some(format!("Lamp_{}", index + 1)),
            type_: Valid(Type::Point),
            color: light.color,
            intensity: TORCH_INTENSITY * light.intensity,
            range: Some(light.range),
            spot: None,
            extensions: None,
            extras: None,
        });

        let name = self.names.reserve_material_name(PROXY_NAME);
        let material = PbrMaterial {
            emissive: light.color,
            emissive_strength: TORCH_EMISSIVE_STRENGTH * light.intensity,
            ..PbrMaterial::new(name.clone(), [0.0, 0.0, 0.0, 1.0], 1.0)
        };
        let material = self.add_material(name.clone(), &material, Default::default());
        let half_extent = Vec3::splat(PROXY_SIZE_METERS / 2.0);
        let cube = Geometry::from_quads(Aabb { min: -half_extent, max: half_extent }.to_quads());
        let primitive =
            self.add_primitive(&Primitive::new(cube, MaterialId::new(material.value())), material);
        let mesh = self.add_mesh(name, vec![primitive]);
        self.lights.push((light, mesh));
        index
    }
}
