//! Writes the node tree, with each node's gameplay data in its `extras`.

use std::io;

use glam::{Quat, Vec3};
use gltf::json::scene::UnitQuaternion;
use gltf::json::{self, Index};
use serde_json::{Value, json};

use super::document::{Document, to_extras};
use crate::formats::gltf::names::format_node_name;
use crate::formats::json::to_json;
use crate::scene::{Model, NodeId, NodeKind, Transform};

impl<'a> Document<'a> {
    /// Adds the node `id` of `model` and all its descendants, and returns its index.
    pub fn add_subtree(&mut self, model: &'a Model, id: NodeId) -> io::Result<Index<json::Node>> {
        let node = &model[id];
        let mesh = node.mesh.map(|mesh| match node.kind {
            NodeKind::Prop { asset_index, node_index } => {
                self.add_prop_mesh(mesh, &model.assets[asset_index], node_index, node.collision)
            }
            _ => self.add_level_mesh(model, mesh),
        });
        let children = node.children.iter().map(|&child| self.add_subtree(model, child));
        let children = children.collect::<io::Result<Vec<_>>>()?;
        let Transform { translation, rotation, scale } = node.transform;
        // Scripts read the positions of these nodes, so even a zero translation is written.
        let is_locator = node.kind.yaw().is_some()
            || matches!(node.kind, NodeKind::DoorLeaf { .. } | NodeKind::Room(_) | NodeKind::Light);
        let mut output = json::Node {
            name: Some(format_node_name(node)),
            mesh,
            children: (!children.is_empty()).then_some(children),
            translation: (is_locator || translation != Vec3::ZERO).then_some(translation.into()),
            rotation: (rotation != Quat::IDENTITY).then_some(UnitQuaternion(rotation.into())),
            scale: (scale != Vec3::ONE).then_some(scale.into()),
            extras: create_extras(model, &node.kind).as_ref().map_or(Ok(None), to_extras)?,
            ..Default::default()
        };
        if let Some(light) = node.light {
            self.attach_light(&mut output, &node.name, light);
        }
        Ok(self.root.push(output))
    }
}

/// Returns the `extras` of a node of `kind`, or `None` if it has none.
fn create_extras(model: &Model, kind: &NodeKind) -> Option<Value> {
    let mut extras = serde_json::Map::new();
    let mut insert_entry = |key: &str, value: Value| extras.insert(key.to_owned(), value);
    match kind {
        NodeKind::Storey(storey) => {
            insert_entry("elevation_m", json!(round_to_millimeter(storey.elevation.into())));
        }
        NodeKind::Marker(marker) | NodeKind::Key { marker, .. } => {
            insert_entry("kind", json!(marker.kind));
            if let Some(distance_m) = marker.distance_m {
                insert_entry("distance_m", json!(distance_m));
            }
            for (key, value) in marker.properties.iter() {
                insert_entry(key, to_json(value));
            }
        }
        NodeKind::Door(door) => {
            insert_entry("width_m", json!(round_to_millimeter(door.width_m.into())));
            if let Some(key) = door.key {
                insert_entry("key", json!(model[key].name));
            }
        }
        NodeKind::Room(room) => {
            insert_entry("region", json!(room.kind.name()));
            insert_entry("size_m", json!(room.size_m.map(round_to_millimeter)));
            insert_entry("height_m", json!(room.height_m));
            if let Some(role) = &room.role {
                insert_entry("role", json!(role));
            }
        }
        _ => return None,
    }
    Some(extras.into())
}

fn round_to_millimeter(meters: f64) -> f64 {
    (meters * 1e3).round() / 1e3
}
