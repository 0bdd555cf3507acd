//! Tests the invariants of a model's scene graph.

use anahori::scene::{Node, NodeKind, Transform};
use anahori::{Model, Preset, Progress};
use glam::Affine3A;

use crate::support::{build_model, generate_level, list_locators};

const PRESET_NAMES: [&str; 3] = ["crypt", "keep", "abyss"];

#[test]
fn each_node_follows_its_parent_and_inherits_its_transform() {
    for name in PRESET_NAMES {
        let preset = Preset::open(name).unwrap();
        let model = build_model(&preset, &generate_level(&preset));
        assert_eq!((&model[Model::ROOT].kind, model[Model::ROOT].parent), (&NodeKind::Level, None));
        for (index, node) in model.nodes.iter().enumerate().skip(1) {
            let parent = model.get_parent(node).unwrap();
            assert!(node.parent.unwrap().index() < index);
            assert_eq!(parent.children.iter().filter(|child| child.index() == index).count(), 1);
            let Transform { translation, rotation, scale } = node.transform;
            let parent_from_node = Affine3A::from_scale_rotation_translation(scale, rotation, translation);
            assert!(
                (parent.world_transform * parent_from_node).abs_diff_eq(node.world_transform, 1e-3),
                "{}",
                node.name
            );
            assert!(!node.name.contains('-'), "{} has an engine suffix", node.name);
        }
    }
}

#[test]
fn markers_and_their_children_have_the_room_of_their_cell() {
    for name in PRESET_NAMES {
        let preset = Preset::open(name).unwrap();
        let level = generate_level(&preset);
        let model = build_model(&preset, &level);
        for (marker, &id) in level.markers.iter().zip(&model.markers) {
            let storey = level.storey(marker.storey);
            let regions = storey.regions();
            let expected =
                regions.find_by_cell(&storey.grid, marker.cell).filter(|&region| regions[region].is_room());
            assert!(
                model[id].children.iter().chain([&id]).all(|&id| model[id].room == expected),
                "{}",
                model[id].name
            );
        }
    }
}

#[test]
fn meshless_model_has_same_markers_doors_and_rooms() {
    let list_nodes = |model: &Model| -> Vec<_> {
        let doors_and_rooms = model.doors.iter().chain(&model.rooms).map(|&id| &model[id]);
        let describe_node = |node: &Node| (node.name.clone(), node.world_transform, node.storey, node.room);
        list_locators(model).chain(doors_and_rooms).map(describe_node).collect()
    };
    for name in PRESET_NAMES {
        let preset = Preset::open(name).unwrap();
        let level = generate_level(&preset);
        let meshless = Model::build_without_meshes(&level, &preset.mesh, &Progress::default()).unwrap();
        assert!(meshless.meshes.is_empty());
        assert_eq!(list_nodes(&meshless), list_nodes(&build_model(&preset, &level)));
    }
}

#[test]
fn plain_level_has_room_nodes_only_on_request() {
    let preset = Preset::open("cave").unwrap();
    let level = generate_level(&preset);
    let model_with_rooms = preset.model_with_rooms(&level, &Progress::default()).unwrap();
    let room_count = level.measures().room_count;
    assert!(room_count > 0);
    assert_eq!(model_with_rooms.rooms.len(), room_count);
    // The regions of `level` are now cached, but the default model must still have no rooms.
    assert!(build_model(&preset, &level).rooms.is_empty());
}
