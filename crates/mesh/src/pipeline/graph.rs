//! Links the outputs of the stages into one scene graph.

use std::sync::Arc;

use anahori_core::{CellLocation, Level, RegionId, TilePos, Warning};
use glam::{Vec3, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};

use super::geometry::LevelMeshes;
use crate::builder::{MeshNode, format_storey_name};
use crate::details::DoorLayout;
use crate::formats::format_node_name;
use crate::math::to_tile_pos;
use crate::props::{ParentNode, PlacedNode, PlacedProps};
use crate::scene::{
    DoorInfo, MaterialId, Mesh, MeshId, Model, NamedAsset, Node, NodeId, NodeKind, ShellObject, StoreyInfo,
    Transform,
};
use crate::settings::Palette;
use crate::styles::StoreyMeshers;

/// The suffix of each leaf's name, after the name of its door.
const LEAF_SUFFIXES: [&str; 2] = ["_Leaf", "_Leaf2"];

/// The outputs of the stages other than the chunk mesher. No node has a parent yet.
pub(super) struct SceneContents {
    pub storeys: Vec<StoreyInfo>,
    pub floor_displacement: f32,
    /// Start and Goal.
    pub endpoints: [Node; 2],
    pub markers: Vec<Node>,
    pub doors: Vec<DoorLayout>,
    /// The room nodes, or `None` for a model without room data.
    pub rooms: Option<Vec<Node>>,
    /// `None` for a model without meshes.
    pub palette: Option<Palette>,
    pub liquids: Vec<MeshNode>,
    /// The walls around the leaves of locked doors. They depend on the frame props, so they are not cached.
    pub door_surrounds: Vec<MeshNode>,
    pub props: PlacedProps,
    pub warnings: Vec<Warning>,
}

/// A model under construction. Children are exported in the order that they are added.
struct GraphBuilder<'a> {
    model: Model,
    meshers: &'a StoreyMeshers<'a>,
    /// The parent of each storey's nodes.
    storey_nodes: Vec<NodeId>,
    /// The nodes that props and lights can be attached to.
    parents: FxHashMap<ParentNode, NodeId>,
    has_rooms: bool,
}

impl SceneContents {
    /// Returns `meshes` and the door surrounds in export order: the shell, and then the details.
    pub fn order_level_geometry(&mut self, meshes: &LevelMeshes) -> Vec<MeshNode> {
        let mut ordered_nodes: Vec<_> =
            meshes.by_chunk.iter().flatten().chain(&meshes.unchunked).cloned().collect();
        ordered_nodes.append(&mut self.door_surrounds);
        ordered_nodes.sort_by_key(|mesh_node| matches!(mesh_node.node.kind, NodeKind::Detail(_)));
        ordered_nodes
    }

    /// Builds the graph. `level_geometry` has the shell and detail meshes, in export order.
    pub fn into_model(self, meshers: &StoreyMeshers, level_geometry: Vec<MeshNode>) -> Model {
        let (level, has_meshes) = (meshers[0].context().level, self.palette.is_some());
        let Palette { materials, user_textures, .. } = self.palette.unwrap_or_default();
        let node_count =
            level_geometry.len() + self.markers.len() + 3 * self.doors.len() + self.props.nodes.len();
        let model = Model {
            nodes: Vec::with_capacity(
                node_count + self.rooms.as_ref().map_or(0, Vec::len) + 4 * meshers.len() + 3,
            ),
            meshes: Vec::new(),
            level_material_count: materials.len(),
            materials,
            user_textures,
            assets: Vec::new(),
            objects: Vec::new(),
            level_geometry: Vec::new(),
            storeys: self.storeys,
            start: Model::ROOT,
            goal: Model::ROOT,
            markers: Vec::new(),
            doors: Vec::new(),
            rooms: Vec::new(),
            warnings: self.warnings,
            floor_displacement: self.floor_displacement,
        };
        let mut builder = GraphBuilder::new(model, meshers, self.rooms.is_some());
        let first_asset_meshes: Vec<_> =
            self.props.assets.into_iter().map(|asset| builder.add_asset(asset)).collect();
        builder.add_level_geometry(level_geometry, &self.props.nodes);
        for MeshNode { node, mesh } in self.liquids {
            let mesh = Some(builder.add_mesh(mesh));
            builder.add_node_to_storey(Node { mesh, ..node });
        }
        let [start, goal] = self.endpoints;
        builder.model.start = builder.add_node_at_cell(start, level.start);
        builder.model.goal = builder.add_node_at_cell(goal, level.goal);
        let markers = self.markers.into_iter().zip(&level.markers);
        builder.model.markers =
            markers.map(|(node, marker)| builder.add_node_at_cell(node, marker.location())).collect();
        builder.add_doors(level, &self.doors, has_meshes);
        builder.model.rooms =
            self.rooms.into_iter().flatten().map(|room| builder.add_node_to_storey(room)).collect();
        builder.add_props(self.props.nodes, &first_asset_meshes);
        builder.model
    }
}

impl<'a> GraphBuilder<'a> {
    /// Adds the root to `model`, and a node for each storey if there are several.
    fn new(mut model: Model, meshers: &'a StoreyMeshers<'a>, has_rooms: bool) -> Self {
        model.nodes.push(Node::new("Level".into(), NodeKind::Level, 0));
        let mut builder = Self {
            model,
            meshers,
            storey_nodes: vec![Model::ROOT],
            parents: FxHashMap::default(),
            has_rooms,
        };
        if meshers.len() > 1 {
            // A storey has no transform, so that the meshes of two storeys agree exactly where they meet.
            let add_storey = |storey: usize| {
                let kind = NodeKind::Storey(builder.model.storeys[storey]);
                builder.add_node(Model::ROOT, Node::new(format!("Storey_{}", storey + 1), kind, storey as u8))
            };
            builder.storey_nodes = (0..meshers.len()).map(add_storey).collect();
        }
        builder
    }

    fn add_node(&mut self, parent: NodeId, node: Node) -> NodeId {
        let id = NodeId::new(self.model.nodes.len());
        self.model.nodes[parent.index()].children.push(id);
        self.model.nodes.push(Node { parent: Some(parent), ..node });
        id
    }

    fn add_node_to_storey(&mut self, node: Node) -> NodeId {
        self.add_node(self.storey_nodes[usize::from(node.storey)], node)
    }

    /// Adds `node` to its storey, and sets `node.room` to the room that contains the cell at `location`.
    fn add_node_at_cell(&mut self, node: Node, location: CellLocation) -> NodeId {
        let tile = self.meshers[0].context().level.metrics.cell_to_tile(location.position);
        self.add_node_to_storey(Node { room: self.find_room(location.storey, [tile]), ..node })
    }

    fn add_mesh(&mut self, mesh: Arc<Mesh>) -> MeshId {
        self.model.meshes.push(mesh);
        MeshId::new(self.model.meshes.len() - 1)
    }

    /// Adds `named_asset` with its materials and meshes, and returns the index of its first mesh. Geometry is shared.
    fn add_asset(&mut self, named_asset: NamedAsset) -> usize {
        let (first_mesh, first_material) = (self.model.meshes.len(), self.model.materials.len());
        self.model.materials.extend_from_slice(&named_asset.asset.materials);
        for node in &named_asset.asset.nodes {
            let mut mesh = node.mesh.clone();
            for primitive in &mut mesh.primitives {
                primitive.material = MaterialId::new(first_material + primitive.material.index());
            }
            self.add_mesh(Arc::new(mesh));
        }
        self.model.assets.push(named_asset);
        first_mesh
    }

    /// Adds the nodes of `level_geometry`. Also adds each roof group and prop group that is the parent of one
    /// of those nodes or of `props`.
    fn add_level_geometry(&mut self, level_geometry: Vec<MeshNode>, props: &[PlacedNode]) {
        let (mut node_ids, mut roof_nodes) = (vec![Model::ROOT; level_geometry.len()], Vec::new());
        let mut used_parents = FxHashSet::default();
        for (index, MeshNode { node, mesh }) in level_geometry.into_iter().enumerate() {
            let node = Node { mesh: Some(self.add_mesh(mesh)), ..node };
            if node.kind == (NodeKind::Shell { is_roof: true }) {
                used_parents.insert(ParentNode::Roof(node.storey));
                roof_nodes.push((index, node));
            } else {
                node_ids[index] = self.add_node_to_storey(node);
            }
        }
        used_parents.extend(props.iter().map(|prop| prop.parent));
        for storey in 0..self.meshers.len() as u8 {
            for (parent, stem, kind) in [
                (ParentNode::Roof(storey), "Roof", NodeKind::RoofGroup),
                (ParentNode::Storey(storey), "Props", NodeKind::PropGroup),
            ] {
                if used_parents.contains(&parent) {
                    let id =
                        self.add_node_to_storey(Node::new(format_storey_name(stem, storey), kind, storey));
                    self.parents.insert(parent, id);
                }
            }
        }
        for (index, node) in roof_nodes {
            node_ids[index] = self.add_node(self.parents[&ParentNode::Roof(node.storey)], node);
        }

        let create_object = |&id: &NodeId| {
            let node = &self.model[id];
            let mesh = node.mesh.filter(|_| matches!(node.kind, NodeKind::Shell { .. }))?;
            Some(ShellObject { name: format_node_name(node), node: id, mesh })
        };
        self.model.objects = node_ids.iter().filter_map(create_object).collect();
        self.model.level_geometry = node_ids;
    }

    /// Adds each door of `level` with its leaves. The markers must have been added, since doors refer to keys.
    fn add_doors(&mut self, level: &Level, doors: &[DoorLayout], has_meshes: bool) {
        for (index, door) in doors.iter().enumerate() {
            let key = level.doors[index].lock.map(|lock| self.model.markers[level.key_marker_indices[lock]]);
            let kind = NodeKind::Door(DoorInfo { index, yaw: door.yaw, width_m: door.width, key });
            let node = Node::new(door.name.clone(), kind, door.storey)
                .with_pose(door.position, door.yaw.to_rotation());
            let id = self.add_node_to_storey(node);
            self.model.doors.push(id);
        }

        // Leaves of one shape share a mesh. The meshes are numbered storey by storey.
        let (mut meshes_by_shape, mut doors) =
            (FxHashMap::default(), doors.iter().enumerate().collect::<Vec<_>>());
        doors.sort_by_key(|(_, door)| door.storey);
        for (door_index, door) in doors {
            let number = meshes_by_shape.len() + 1;
            let mesh = (has_meshes && !door.has_leaf_props).then(|| {
                let add_mesh = || self.add_mesh(Arc::new(door.leaf.build_mesh(format!("Leaf_{number}"))));
                *meshes_by_shape.entry(door.leaf.to_key()).or_insert_with(add_mesh)
            });
            for (leaf_index, (translation, rotation)) in door.list_hinges().enumerate() {
                let name = [&door.name, LEAF_SUFFIXES[leaf_index]].concat();
                let leaf = Node::new(name, NodeKind::DoorLeaf { door_index, leaf_index }, door.storey)
                    .with_pose(translation, rotation);
                let leaf =
                    Node { world_transform: door.compute_transform() * leaf.world_transform, mesh, ..leaf };
                let id = self.add_node(self.model.doors[door_index], leaf);
                self.parents.insert(ParentNode::Leaf(door_index, leaf_index), id);
            }
        }
    }

    /// Adds the props, and then the lights. `first_asset_meshes` has the index of each asset's first mesh.
    fn add_props(&mut self, placed_nodes: Vec<PlacedNode>, first_asset_meshes: &[usize]) {
        let mut lights = Vec::new();
        for mut placed_node in placed_nodes {
            if let NodeKind::Prop { asset_index, node_index } = placed_node.node.kind {
                placed_node.node.mesh = Some(MeshId::new(first_asset_meshes[asset_index] + node_index));
                self.attach_node(placed_node);
            } else {
                lights.push(placed_node);
            }
        }
        lights.into_iter().for_each(|light| self.attach_node(light));
    }

    /// Adds a prop or a light to its parent, and derives its local transform and its room.
    fn attach_node(&mut self, PlacedNode { mut node, parent, socket_forward }: PlacedNode) {
        let parent_id = match parent {
            ParentNode::Marker(index) => self.model.markers[index],
            ParentNode::Door(index) => self.model.doors[index],
            ParentNode::Leaf(..) | ParentNode::Storey(_) | ParentNode::Roof(_) => self.parents[&parent],
        };
        let world_from_parent = self.model[parent_id].world_transform;
        let parent_from_world = world_from_parent.inverse();
        if node.light.is_some() {
            // A point light has no local rotation, so it inherits that of its parent.
            node.transform.translation = parent_from_world.transform_point3(node.position());
            node.world_transform.matrix3 = world_from_parent.matrix3;
        } else {
            node.transform = Transform::from_affine(parent_from_world * node.world_transform);
        }
        node.room = match parent {
            ParentNode::Storey(_) | ParentNode::Roof(_) => self.find_room_of_prop(&node, socket_forward),
            _ => self.model[parent_id].room,
        };
        self.add_node(parent_id, node);
    }

    /// Returns the room at the center of `node`. If that point is in no region, as for a piece inside a wall,
    /// it returns the room half a cell along `socket_forward`.
    fn find_room_of_prop(&self, node: &Node, socket_forward: Vec3) -> Option<RegionId> {
        let context = self.meshers[0].context();
        let bounds = node.mesh.map(|mesh| self.model[mesh].primitives[0].bounds);
        let center = node
            .world_transform
            .transform_point3(bounds.map_or(Vec3::ZERO, |bounds| bounds.min.midpoint(bounds.max)));
        let points =
            [center, center + socket_forward * context.level.metrics.cell_size as f32 / 2.0].into_iter();
        let tiles = points.map(|point| context.frame.map_to_tile(context.frame.world_to_map(point.xz())));
        self.find_room(node.storey, tiles.filter(|tile| tile.min_element() >= 0).map(to_tile_pos))
    }

    /// Finds the first of `tiles` that belongs to a region, and returns that region if it is a room. Returns
    /// `None` if `has_rooms` is false.
    fn find_room(&self, storey_index: u8, tiles: impl IntoIterator<Item = TilePos>) -> Option<RegionId> {
        let storey = self.meshers[usize::from(storey_index)].context().storey;
        let regions = self.has_rooms.then(|| storey.regions())?;
        tiles
            .into_iter()
            .find_map(|tile| regions.find_by_tile(&storey.grid, tile))
            .filter(|&id| regions[id].is_room())
    }
}
