"""Renders a level with Cycles. Usage: python render.py LEVEL.glb IMAGE.jpg VIEW"""

import math
import sys

import bpy
from mathutils import Vector


def add_camera(position: Vector, direction: Vector, focal_length: float) -> None:
    bpy.ops.object.camera_add(
        location=position, rotation=direction.to_track_quat("-Z", "Y").to_euler()
    )
    bpy.context.object.data.lens = focal_length


def set_up_overview() -> None:
    """Adds an elevated camera that frames the whole level."""
    mesh_objects = [obj for obj in bpy.data.objects if obj.type == "MESH"]
    level_extent = 2 * max(
        abs(coordinate) for obj in mesh_objects for corner in obj.bound_box for coordinate in corner
    )
    center = Vector((0, 0, max(corner[2] for obj in mesh_objects for corner in obj.bound_box) / 2))
    camera_position = Vector((0.28, -0.88, 0.92)) * level_extent + center
    add_camera(
        camera_position,
        Vector((0.03, -0.1, 0)) * level_extent + center - camera_position,
        focal_length=29,
    )


def set_up_goal_view() -> None:
    """Adds a camera that faces Goal from the far side of its chamber, and two point lights."""
    goal_position = bpy.data.objects["Goal"].matrix_world.translation
    scene, depsgraph = bpy.context.scene, bpy.context.evaluated_depsgraph_get()
    ray_directions = [Vector((math.cos(i * 0.4), math.sin(i * 0.4), 0)) for i in range(16)]
    hit_points = [
        scene.ray_cast(depsgraph, goal_position + Vector((0, 0, 6)), direction)[1]
        for direction in ray_directions
    ]
    camera_position = goal_position.lerp(
        max(hit_points, key=lambda hit_point: (hit_point - goal_position).length), 0.7
    )
    for light_position, watts in (
        (goal_position + Vector((0, 0, 9)), 16000),
        (camera_position, 900),
    ):
        bpy.ops.object.light_add(location=light_position)
        bpy.context.object.data.energy, bpy.context.object.data.color = watts, (1, 0.84, 0.66)
    add_camera(
        camera_position, goal_position + Vector((0, 0, 7)) - camera_position, focal_length=17
    )


def set_up_start_view() -> None:
    """Adds a camera 1.7 m above Start, aligned with the forward direction of Start."""
    start_matrix = bpy.data.objects["Start"].matrix_world
    direction = start_matrix.to_3x3() @ Vector((0, -1, 0))
    add_camera(start_matrix @ Vector((0, 0, 1.7)), direction, focal_length=18)


def set_up_locked_door_view() -> None:
    """Adds a camera near Goal that faces east, toward the locked door of `crypt`."""
    goal_position = bpy.data.objects["Goal"].matrix_world.translation
    camera_position = goal_position + Vector((2.2, 1.6, 1.5))
    add_camera(
        camera_position, goal_position + Vector((9, -0.8, 0.7)) - camera_position, focal_length=17
    )


VIEW_SETUPS = {
    "above": set_up_overview,
    "inside": set_up_goal_view,
    "start": set_up_start_view,
    "lit": set_up_locked_door_view,
}


def main(level_path: str, image_path: str, view_name: str) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=level_path)
    for obj in bpy.data.objects:
        obj.visible_camera = "Spark" not in obj.name
    VIEW_SETUPS[view_name]()
    scene = bpy.context.scene
    scene.camera = bpy.context.object
    bpy.ops.object.light_add(type="SUN", rotation=(0.75, -0.45, -0.3))
    bpy.context.object.data.energy = 3.6
    scene.world = bpy.data.worlds.new("Sky")
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (0.5, 0.58, 0.7, 1)
    scene.view_settings.view_transform = "Standard"
    scene.render.engine, scene.cycles.samples = "CYCLES", 12
    resolution = (1200, 560) if view_name == "lit" else (600, 400)
    scene.render.resolution_x, scene.render.resolution_y = resolution
    scene.render.image_settings.file_format, scene.render.image_settings.quality = "JPEG", 82
    scene.render.filepath = image_path
    bpy.ops.render.render(write_still=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
