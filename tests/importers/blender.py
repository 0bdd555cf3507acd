"""Checks or edits exported levels in Blender. Usage: python blender.py COMMAND ARGUMENT..."""

import math
import sys
from pathlib import Path

import bpy

# isort: split
import bmesh
from mathutils import Vector
from mathutils.bvhtree import BVHTree

IMPORTERS_BY_SUFFIX = {
    ".glb": lambda path: bpy.ops.import_scene.gltf(filepath=path),
    ".obj": lambda path: bpy.ops.wm.obj_import(filepath=path),
    ".stl": lambda path: bpy.ops.wm.stl_import(filepath=path),
}


def import_level(path):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    IMPORTERS_BY_SUFFIX[Path(path).suffix](path)


def list_shell_objects():
    """Returns the shell's mesh objects, without the detail meshes that may intersect it."""
    detail_prefixes = ("Door_", "Steps_", "Stringers_", "Trim_", "Prop_", "Light_", "Water")
    detail_prefixes += ("Enclosure", "Surround_")
    return [
        obj
        for obj in bpy.data.objects
        if obj.type == "MESH" and not obj.name.startswith(detail_prefixes)
    ]


def assert_solid(*paths):
    """Asserts that each of `paths` welds to a manifold with no self-intersection.

    Also asserts that its images load.
    """
    for path in paths:
        import_level(path)
        merged_mesh = bmesh.new()
        for obj in list_shell_objects():
            merged_mesh.from_mesh(obj.data)
        bmesh.ops.remove_doubles(merged_mesh, verts=merged_mesh.verts, dist=1e-4)
        assert all(element.is_manifold for element in [*merged_mesh.edges, *merged_mesh.verts]), (
            path
        )
        assert merged_mesh.calc_volume(signed=True) > 0, path
        bvh = BVHTree.FromBMesh(merged_mesh)
        assert bvh.overlap(bvh) == [], path
        assert not path.endswith(".obj") or bpy.data.images, path
        assert all(image.size[0] > 0 for image in bpy.data.images), path


def measure_max_brightness(path):
    """Renders a panorama from Start, lit only from outside. Returns the maximum RGB value."""
    import_level(path)
    scene = bpy.context.scene
    scene.world = bpy.data.worlds.new("Glare")
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (500, 500, 500, 1)
    bpy.ops.object.light_add(type="SUN", rotation=(0.7, 0.3, 0))
    bpy.context.object.data.energy = 1000
    camera_position = bpy.data.objects["Start"].location + Vector((0, 0, 1.2))
    bpy.ops.object.camera_add(location=camera_position, rotation=(math.pi / 2, 0, 0))
    scene.camera = bpy.context.object
    scene.camera.data.type, scene.camera.data.panorama_type = "PANO", "EQUIRECTANGULAR"
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 16, False
    scene.render.resolution_x, scene.render.resolution_y = 192, 96
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.render.filepath = f"{path}.exr"
    bpy.ops.render.render(write_still=True)
    pixels = bpy.data.images.load(scene.render.filepath).pixels[:]
    return max(max(pixels[channel::4]) for channel in range(3))


def assert_no_light_leaks(unroofed_path, *roofed_paths):
    """Asserts that `roofed_paths` render black inside. `unroofed_path` is the positive control."""
    assert measure_max_brightness(unroofed_path) > 1
    for path in roofed_paths:
        assert measure_max_brightness(path) == 0, path


def add_monkey_and_export(input_path, output_path):
    """Simulates a user's edit of `input_path`, and exports the result to `output_path`."""
    import_level(input_path)
    bpy.ops.mesh.primitive_monkey_add()
    bpy.ops.export_scene.gltf(filepath=output_path, export_extras=True)


COMMANDS = {
    "solid": assert_solid,
    "dark": assert_no_light_leaks,
    "add_a_monkey": add_monkey_and_export,
}

if __name__ == "__main__":
    COMMANDS[sys.argv[1]](*sys.argv[2:])
