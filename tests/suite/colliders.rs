//! Tests that exported levels are walkable and that their locks cannot be bypassed, using only their
//! colliders.

use anahori::{BuiltIn, Preset, Progress};
use glam::Vec3;
use proptest::prelude::*;
use proptest::sample::select;

use crate::cli_fixture::CliFixture;
use crate::gltf_fixtures::{compute_point_bounds, write_model};
use crate::kits::write_kits;
use crate::oracle::{Agent, Heightfield, Scene, SceneNode};
use crate::support::{create_proptest_config, with_settings};

const PRESET_TOML: &str = "
step = [{ kind = 'rooms', count = 4, or_fewer = true, min_size = 3, max_size = 5 }]
role = [{ name = 'Hall', pick = 'largest' }]
marker = [
    { name = 'Solid', count = 14, spacing = 1, or_fewer = true, turn_jitter = 180, offset_jitter = 0.5 },
    { name = 'Corner', place = 'corners', count = 6, spacing = 1, or_fewer = true, model = 'crate' },
    { name = 'Center', place = 'center', count = 2, or_fewer = true, model = 'statue' },
]
prop = [{ name = 'Frame', on = 'doorways' }, { name = 'Rib', on = 'passages', spacing = 2 }]
material = [{ name = 'HallWall', role = 'Hall', surface = 'wall', texture = 'brick' }]
grid = { width = 16, height = 16 }
doors.share = 0.5
locks.or_fewer = true
";

/// Writes the test kits and five door frame models to a temporary directory. The frames' openings are narrow,
/// off-center, next to a gap, or obstructed at floor level.
fn write_models() -> CliFixture {
    let cli = write_kits();
    let lintel = [[-2.0, 2.6, -0.5], [2.0, 4.0, 0.5]];
    let create_post = |left: f32, right: f32| [[left, 0.0, -0.5], [right, 2.6, 0.5]];
    let leaf = [[-1.0, 0.0, -0.1], [1.0, 2.6, 0.1]];
    write_model(
        &cli,
        "narrow",
        &[&[create_post(-2.0, -1.0), create_post(1.0, 2.0), lintel], &[leaf]],
        |_| {},
    );
    write_model(&cli, "asymmetric", &[&[create_post(-2.0, -1.8), create_post(0.9, 2.0), lintel]], |_| {});
    write_model(&cli, "hollow", &[&[create_post(-1.1, -1.0), create_post(1.0, 1.1), lintel]], |_| {});
    let plinths = [[[-2.0, 0.0, -0.5], [-0.7, 0.5, 0.5]], [[0.7, 0.0, -0.5], [2.0, 0.5, 0.5]]];
    write_model(
        &cli,
        "plinths",
        &[&[create_post(-2.0, -1.6), create_post(1.6, 2.0), lintel, plinths[0], plinths[1]]],
        |_| {},
    );
    let threshold = [[-2.0, 0.0, -0.5], [2.0, 0.6, 0.5]];
    write_model(
        &cli,
        "threshold",
        &[&[create_post(-2.0, -1.6), create_post(1.6, 2.0), lintel, threshold]],
        |_| {},
    );
    cli
}

/// Returns a strategy for space-separated settings, in which `DIRECTORY` is a placeholder for the model
/// directory.
fn any_settings() -> impl Strategy<Value = String> {
    let groups: [&'static [&'static str]; 12] = [
        &["", "grid.tile_size=2.7", "grid.walls=thin grid.corridor_width=2.2 grid.wall_thickness=0.5"],
        &["rooms.corridor_width=1", "rooms.corridor_width=2", "rooms.corridor_width=3"],
        &["locks.count=1", "locks.count=2"],
        &["", "route.doors=start", "route.doors=true", "route.doors=true route.ends=opposite"],
        &["", "mesh.ground=0.7", "mesh.ground=6", "mesh.forecourt=3", "mesh.ground=5 mesh.forecourt=2"],
        &[
            "",
            "height.descent=6",
            "Hall.middle=sunken height.room_floor_min=-2",
            "grid.storeys=2",
            "grid.storeys=2 route.start_storey=2",
            "grid.storeys=3 route.start_storey=3",
        ],
        &["", "mesh.ceiling=true", "mesh.ceiling=true mesh.wall_height=2.4", "mesh.shell_thickness=0.1"],
        &[
            "",
            "mesh.corners=round",
            "mesh.style=organic mesh.detail=1",
            "kit.file=DIRECTORY/astride.toml",
            "kit.file=DIRECTORY/inside.toml",
            "kit.file=DIRECTORY/deep.toml",
        ],
        &[
            "Frame.model=arch",
            "Frame.model=timbers",
            "Frame.model=DIRECTORY/narrow.gltf",
            "Frame.model=DIRECTORY/asymmetric.gltf",
            "Frame.model=DIRECTORY/hollow.gltf",
            "Frame.model=DIRECTORY/plinths.gltf",
            "Frame.model=DIRECTORY/threshold.gltf",
        ],
        &["", "Frame.collides=false", "Frame.offset=0.2,0,0.4", "Frame.scale=4"],
        &["", "Rib.model=arch", "Rib.model=DIRECTORY/narrow.gltf"],
        &[
            "Solid.model=barrel,chest",
            "Solid.model=crate Solid.scale=1.8",
            "Solid.model=rubble Solid.collides=true",
        ],
    ];
    (0..1000_u32, groups.map(select)).prop_map(|(seed, choices)| format!("seed={seed} {}", choices.join(" ")))
}

fn export_scene(preset: &Preset) -> Scene {
    let cli = CliFixture::new();
    preset.export(&cli.resolve_path("level.glb"), &Progress::default()).unwrap();
    Scene::parse(&cli.read_bytes("level.glb"))
}

fn rasterize_colliders(scene: &Scene) -> Heightfield {
    let list_triangles = |suffix: &'static str| {
        scene.nodes.iter().filter(move |node| node.name.ends_with(suffix)).flat_map(SceneNode::iter_triangles)
    };
    let mut heightfield = Heightfield::new(&list_triangles("-col").collect::<Vec<_>>());
    // A convex hull has none of its model's ledges, so flip its triangles downward to make them unwalkable.
    let flip_downward =
        |[a, b, c]: [Vec3; 3]| if (b - a).cross(c - a).y > 0.0 { [a, c, b] } else { [a, b, c] };
    heightfield.add_triangles(list_triangles("-convcol").map(flip_downward));
    heightfield
}

/// Returns the name of the key that unlocks `node`, or `None` unless `node` is a locked door leaf or a
/// descendant of one.
fn find_leaf_key<'a>(scene: &'a Scene, node: &'a SceneNode) -> Option<&'a str> {
    let mut ancestors = std::iter::successors(Some(node), |node| scene.get_parent(node));
    let leaf = ancestors.find(|node| node.name.starts_with("Door_") && node.name.contains("_Leaf"))?;
    scene.get_parent(leaf)?.extras["key"].as_str()
}

/// Returns the key nodes in unlock order.
fn list_keys(scene: &Scene) -> Vec<&SceneNode> {
    let mut keys: Vec<_> = scene.nodes.iter().filter(|node| node.extras["kind"] == "Key").collect();
    keys.sort_by_key(|key| &key.name);
    keys
}

/// Asserts for each key that a player who has only the earlier keys can reach it, but cannot reach a later
/// key or Goal. The first check uses `Agent::PLAYER`, and the second uses `Agent::THIN`.
fn assert_no_lock_bypass(scene: &Scene, colliders: &Heightfield) {
    let [start, goal] = ["Start", "Goal"].map(|name| scene.find_node(name).position);
    assert!(colliders.flood_fill(start, Agent::PLAYER).contains(goal), "Goal is blocked");
    let (mut heightfield, mut locked_targets) = (colliders.clone(), vec![goal]);
    for key in list_keys(scene).into_iter().rev() {
        let leaves = scene.nodes.iter().filter(|node| find_leaf_key(scene, node) == Some(&key.name));
        heightfield.add_triangles(leaves.flat_map(SceneNode::iter_triangles));
        let reachable = heightfield.flood_fill(start, Agent::THIN);
        assert!(!locked_targets.iter().any(|&target| reachable.contains(target)), "{} is bypassed", key.name);
        assert!(
            heightfield.flood_fill(start, Agent::PLAYER).contains(key.position),
            "{} is blocked",
            key.name
        );
        locked_targets.push(key.position);
    }
}

/// Asserts that each prop of a marker in `kinds` has a collider or is under 0.5 m tall. Returns the number of
/// props checked.
fn assert_solid_props_collide(scene: &Scene, kinds: &[&str]) -> usize {
    let is_checked = |node: &&SceneNode| {
        let kind = scene.get_parent(node).and_then(|marker| marker.extras["kind"].as_str());
        node.get_model_name().is_some() && kind.is_some_and(|kind| kinds.contains(&kind))
    };
    let props: Vec<_> = scene.nodes.iter().filter(is_checked).collect();
    for prop in props.iter().filter(|prop| !prop.has_collider()) {
        let [min, max] = compute_point_bounds(prop.iter_triangles().flatten());
        assert!(max.y - min.y < 0.5, "{} is {} m tall", prop.name, max.y - min.y);
    }
    props.len()
}

proptest! {
    #![proptest_config(create_proptest_config(80))]

    #[test]
    fn locks_cannot_be_bypassed_and_route_is_unobstructed(settings in any_settings()) {
        let cli = write_models();
        let settings = settings.replace("DIRECTORY/", cli.resolve_path("").to_str().unwrap());
        let preset = with_settings(Preset::from_toml(PRESET_TOML).unwrap(), &settings);
        let scene = export_scene(&preset);
        prop_assume!(!list_keys(&scene).is_empty());
        let colliders = rasterize_colliders(&scene);
        assert_no_lock_bypass(&scene, &colliders);
        assert!(assert_solid_props_collide(&scene, &["Solid", "Corner", "Center"]) > 0);
        if preset.mesh.forecourt > 0.0 {
            assert_eq!(colliders.flood_fill(scene.find_node("Start").position, Agent::THIN).fall_position, None);
        }
    }
}

#[test]
fn flood_fill_finds_bypass_when_barriers_are_removed() {
    for (settings, removed_prefix) in [
        ("route.doors=true route.ends=opposite mesh.ground=6", "Enclosure"),
        ("route.doors=start mesh.ground=6 height.descent=6", "Enclosure"),
        ("rooms.corridor_width=3 Frame.model=arch Frame.collides=false", "Surround"),
    ] {
        let mut scene = export_scene(&with_settings(
            Preset::from_toml(PRESET_TOML).unwrap(),
            &format!("seed=1 locks.count=1 {settings}"),
        ));
        assert_no_lock_bypass(&scene, &rasterize_colliders(&scene));

        scene
            .nodes
            .iter_mut()
            .filter(|node| node.name.starts_with(removed_prefix))
            .for_each(|node| node.primitives.clear());
        let mut colliders = rasterize_colliders(&scene);
        let leaves = scene.nodes.iter().filter(|node| find_leaf_key(&scene, node).is_some());
        colliders.add_triangles(leaves.flat_map(SceneNode::iter_triangles));
        let [start, goal] = ["Start", "Goal"].map(|name| scene.find_node(name).position);
        assert!(colliders.flood_fill(start, Agent::THIN).contains(goal), "{settings}");
    }
}

#[test]
fn locks_cannot_be_bypassed_by_falling_into_a_forecourt() {
    for goal_setting in ["route.goal_storey=1", "route.goal_storey=2"] {
        let settings = format!(
            "seed=1 locks.count=1 route.doors=true mesh.ground=2 grid.storeys=3 route.start_storey=3 {goal_setting}"
        );
        let scene = export_scene(&with_settings(Preset::from_toml(PRESET_TOML).unwrap(), &settings));
        assert_no_lock_bypass(&scene, &rasterize_colliders(&scene));
    }
}

#[test]
fn built_ins_with_doorways_are_enclosed_and_goal_is_reachable() {
    let has_doorways = |preset: &Preset| preset.layout.route.doors != anahori::config::DoorwayMode::Neither;
    let presets: Vec<_> =
        BuiltIn::ALL.iter().map(|built_in| built_in.to_preset().unwrap()).filter(has_doorways).collect();
    assert_eq!(presets.len(), 6);
    for (index, preset) in presets.into_iter().enumerate() {
        let scene = export_scene(&preset);
        let reachable =
            rasterize_colliders(&scene).flood_fill(scene.find_node("Start").position, Agent::PLAYER);
        assert_eq!(reachable.fall_position, None, "preset {index}");
        assert!(reachable.contains(scene.find_node("Goal").position), "preset {index}");
    }
}

#[test]
fn crypt_floor_props_have_colliders() {
    for seed in 0..4 {
        let scene = export_scene(&with_settings(Preset::open("crypt").unwrap(), &format!("seed={seed}")));
        let solid_models = ["barrel", "crate", "urn", "brazier", "chest", "arch"];
        let is_solid =
            |node: &&SceneNode| node.get_model_name().is_some_and(|name| solid_models.contains(&name));
        let props: Vec<_> = scene.nodes.iter().filter(is_solid).collect();
        assert!(props.len() > 30 && props.iter().all(|prop| prop.has_collider()), "seed {seed}");
    }
}

#[test]
fn statue_is_offset_from_goal_in_format_2_garden() {
    let path = crate::cli_fixture::resolve_repository_path("tests/corpus/format-2/built-ins/garden.toml");
    let scene = export_scene(&Preset::open(path).unwrap());
    let statue = scene.nodes.iter().find(|node| node.get_model_name() == Some("statue")).unwrap();
    let [min, max] = compute_point_bounds(statue.iter_triangles().flatten());
    let goal = scene.find_node("Goal").position;
    let gap = goal.clamp(min, max).with_y(0.0).distance(goal.with_y(0.0));
    assert!(statue.has_collider() && (0.7..0.8).contains(&gap), "{gap}");
    assert!((max - min).abs_diff_eq(Vec3::new(1.66, 3.2, 1.66) * 1.2, 0.02), "{}", max - min);
}
