"""Imports a level, and merges each later export into the same Blender objects."""

import os
import re
from collections.abc import Sequence
from typing import Any

import bpy

from . import lamps, materials
from .copies import UUID_KEY, assign_uuid, find_copies
from .names import get_base_name
from .weld import weld_mesh

# Custom properties on a level's objects.
NODE_NAME_KEY = "anahori_node"  # The glTF node's name, since the user can rename the object.
ROOT_KEY = "anahori_root"  # The level's root object.
EXTRAS_KEY = "anahori_extras"  # The keys of the custom properties that came from the file.
HIDDEN_KEY = "anahori_hidden"  # Set if the add-on hid the object, which may be the user's.
# Custom properties on a level's root.
FINGERPRINT_KEY = "anahori_stamp"  # The file's fingerprint at the last attempt to load it.
ERROR_KEY = "anahori_error"  # The last reload's error message, or an empty string.
PRESET_KEY = "anahori_preset"  # The preset, as TOML.


def list_roots() -> list[Any]:
    """Returns the root object of each level, except those linked from another .blend file."""
    return [obj for obj in bpy.data.objects if obj.anahori_path and not obj.library]


def list_roofs(root: Any) -> list[Any]:
    """Returns the roofs split off by `mesh.separate_roof` or `mesh.separate`, and kit ceilings."""
    level_objects = [obj for obj in root.children_recursive if obj.get(ROOT_KEY) == root]
    return [
        obj
        for obj in level_objects
        if obj[NODE_NAME_KEY].endswith(("_Roof-col", "_Ceiling-col"))
        or re.fullmatch(r"Roof(_Storey\d)?", obj.parent.get(NODE_NAME_KEY, ""))
    ]


def list_storeys(root: Any) -> list[Any]:
    """Returns the storey objects under `root`, lowest first. A single-storey level has none."""
    level_objects = [obj for obj in root.children if obj.get(ROOT_KEY) == root]
    storeys = [obj for obj in level_objects if re.fullmatch(r"Storey_\d", obj[NODE_NAME_KEY])]
    return sorted(storeys, key=lambda obj: obj[NODE_NAME_KEY])


def update_visibility(root: Any) -> None:
    """Applies the roof and storey toggles of `root` to its descendants in the viewport.

    Hiding a storey also hides the roof of the storey below, so that its rooms are visible.
    """
    roofs, storeys = set(list_roofs(root)), list_storeys(root)
    is_storey_hidden = [*root.anahori_hidden_storeys[: len(storeys)], False]
    for index, parent in enumerate(storeys or [root]):
        is_roof_hidden = root.anahori_hide_roof or (bool(storeys) and is_storey_hidden[index + 1])
        for obj in parent.children_recursive:
            should_hide = is_storey_hidden[index] or (is_roof_hidden and obj in roofs)
            if should_hide and not obj.hide_viewport:
                obj.hide_viewport, obj[HIDDEN_KEY] = True, True
            # An object that the user hid stays hidden, unless it is a roof.
            elif not should_hide and (obj.pop(HIDDEN_KEY, False) or obj in roofs):
                obj.hide_viewport = False


def detach_copies() -> None:
    """Excludes the user's duplicates of roots, objects and materials from reloads.

    Runs on every poll, because a saved .blend file does not record which data-block is older.
    """
    roots = [root for root in list_roots() if UUID_KEY in root]
    for root in find_copies(roots, lambda root: root[UUID_KEY]):
        assign_uuid(root)
        root.anahori_follow = False
    level_objects = [obj for obj in bpy.data.objects if obj.get(ROOT_KEY) and not obj.library]
    for obj in find_copies(level_objects, lambda obj: (obj[ROOT_KEY], obj[NODE_NAME_KEY])):
        del obj[NODE_NAME_KEY], obj[ROOT_KEY]
    materials.detach_copies()


def import_level(path: str) -> Any:
    """Imports the .glb file at `path` under a new root object, and returns that root."""
    root = bpy.data.objects.new("Level", None)
    bpy.context.collection.objects.link(root)
    root.anahori_path = path
    try:
        load_level(root)
    except Exception:
        bpy.data.objects.remove(root)
        raise
    return root


def reload_if_changed(root: Any) -> None:
    """Reloads the level under `root` if its file has changed.

    If the file is missing or invalid, the level is unchanged and the panel shows the error.
    """
    try:
        if read_file_fingerprint(root) != root.get(FINGERPRINT_KEY):
            load_level(root)
    except Exception as error:  # Blender unregisters a timer that raises, which stops all reloads.
        root[ERROR_KEY] = str(error) or type(error).__name__
        if not os.path.exists(bpy.path.abspath(root.anahori_path)):
            root[FINGERPRINT_KEY] = ""  # Forces a reload even if the file is restored unchanged.


def read_file_fingerprint(root: Any) -> str:
    """Returns the modification time and size of the file that `root` is linked to."""
    file_status = os.stat(bpy.path.abspath(root.anahori_path))
    return f"{file_status.st_mtime_ns} {file_status.st_size}"


def load_level(root: Any) -> None:
    """Imports the file of `root`, merges it into the level, and removes obsolete data-blocks."""
    root[FINGERPRINT_KEY] = read_file_fingerprint(root)
    if UUID_KEY not in root:
        assign_uuid(root)
    view_layer = bpy.context.view_layer
    selected_objects, active_object = set(bpy.context.selected_objects), view_layer.objects.active
    # Every type of data-block that an import creates, other than objects.
    data_collections = (bpy.data.meshes, bpy.data.lights, bpy.data.materials, bpy.data.images)
    existing_datablocks = set(bpy.data.objects).union(*data_collections)
    try:
        bpy.ops.import_scene.gltf(filepath=bpy.path.abspath(root.anahori_path))
        imported_objects = [obj for obj in bpy.data.objects if obj not in existing_datablocks]
        imported_root = next((obj for obj in imported_objects if PRESET_KEY in obj), None)
        if imported_root is None:
            raise RuntimeError(f"Anahori did not export this file: no node has {PRESET_KEY}")
        root[PRESET_KEY], root[ERROR_KEY] = imported_root[PRESET_KEY], ""
        materials.deduplicate_images(existing_datablocks)
        obsolete_datablocks = merge_import(root, imported_root)
    except Exception:
        discard_import(root, data_collections, existing_datablocks)
        raise

    for obj in view_layer.objects:
        if obj is not None:
            obj.select_set(obj in selected_objects)
    view_layer.objects.active = active_object
    removal_candidates = obsolete_datablocks | {
        datablock
        for collection in data_collections
        for datablock in collection
        if datablock not in existing_datablocks
    }
    obsolete_objects = [obj for obj in obsolete_datablocks if isinstance(obj, bpy.types.Object)]
    bpy.data.batch_remove(imported_objects + obsolete_objects)
    for collection in data_collections:
        bpy.data.batch_remove(
            [
                datablock
                for datablock in collection
                if datablock.users == 0 and datablock in removal_candidates
            ]
        )
    for collection in data_collections:
        for datablock in [
            datablock for datablock in collection if datablock not in existing_datablocks
        ]:
            if get_base_name(datablock) not in collection:
                datablock.name = get_base_name(datablock)
    if root.anahori_hide_roof or any(root.anahori_hidden_storeys):
        update_visibility(root)


def discard_import(
    root: Any, data_collections: Sequence[Any], existing_datablocks: set[Any]
) -> None:
    """Removes the data-blocks that a failed load created, except those that `root` already uses."""
    new_objects = [obj for obj in bpy.data.objects if obj not in existing_datablocks]
    bpy.data.batch_remove([obj for obj in new_objects if obj.get(ROOT_KEY) != root])
    for collection in data_collections:
        bpy.data.batch_remove(
            [
                datablock
                for datablock in collection
                if datablock not in existing_datablocks and datablock.users == 0
            ]
        )


def is_chunk(obj: Any, node_name: str) -> bool:
    return bool(obj.type == "MESH" and node_name.startswith("Geometry"))


def merge_import(root: Any, imported_root: Any) -> set[Any]:
    """Updates the objects under `root` from those under `imported_root`, matched by node name.

    Returns the objects and other data-blocks that this makes obsolete.
    """
    unmatched_objects = {
        obj[NODE_NAME_KEY]: obj for obj in bpy.data.objects if obj.get(ROOT_KEY) == root
    }
    mesh_objects = [obj for obj in unmatched_objects.values() if obj.type == "MESH"]
    # A roof may be hidden, so it must not be the template for a new chunk.
    roofs = list_roofs(root)
    chunks = [obj for obj in mesh_objects if is_chunk(obj, obj[NODE_NAME_KEY]) and obj not in roofs]
    materials.record_overrides(root, mesh_objects)
    obsolete_datablocks = {obj.data for obj in unmatched_objects.values() if obj.data}

    # Breadth-first order, so that each parent is merged before its children.
    children = group_children_by_parent()
    imported_objects = list(children[imported_root])
    for source in imported_objects:
        imported_objects.extend(
            child for child in children.get(source, []) if not lamps.is_emissive_proxy(child)
        )
    light_map = lamps.merge_lights(list(unmatched_objects.values()), imported_objects)
    surfaces_by_mesh = {
        obj.data: materials.list_surfaces(obj.data)
        for obj in imported_objects
        if obj.type == "MESH"
    }
    for material in {material for mesh in surfaces_by_mesh for material in mesh.materials}:
        obsolete_datablocks |= materials.update_material(root, material)

    targets_by_source = {imported_root: root}
    for source in imported_objects:
        name = get_base_name(source)
        source.name = "anahori_arrival"
        template = chunks[0] if chunks and is_chunk(source, name) else source
        # An object cannot change type, and a door leaf is an empty if it has a model, else a mesh.
        is_reusable = name in unmatched_objects and unmatched_objects[name].type == source.type
        if name in unmatched_objects and not is_reusable:
            unmatched_objects[name].name = "anahori_outdated"
        parent = targets_by_source[source.parent]
        if is_reusable:
            target = unmatched_objects.pop(name)
        else:
            target = add_object(root, name, template, parent)
        targets_by_source[source] = target
        # The node may have moved to another storey. A parent outside the level is preserved.
        if target.parent and (target.parent == root or target.parent.get(ROOT_KEY) == root):
            target.parent = parent
        if is_chunk(source, name):
            has_boxes = 'style = "boxes"' in root[PRESET_KEY] and "_Stairwell" not in name
            weld_mesh(source.data, source.parent.get("elevation_m", 0) if has_boxes else None)
        else:
            copy_transform_and_extras(target, source)
        if source.type == "MESH":
            target.data = source.data
            materials.assign_materials(root, target, surfaces_by_mesh[source.data])
        elif source.type == "LIGHT":
            target.data = light_map[source.data]

    children = group_children_by_parent()
    for obsolete_object in unmatched_objects.values():
        for child in children.get(obsolete_object, []):
            world_matrix = child.matrix_world.copy()
            child.parent = root
            child.matrix_world = world_matrix
    return obsolete_datablocks | set(unmatched_objects.values())


def group_children_by_parent() -> dict[Any, list[Any]]:
    """Maps each parent to its children in one pass. `Object.children` scans every object."""
    children: dict[Any, list[Any]] = {}
    for obj in bpy.data.objects:
        children.setdefault(obj.parent, []).append(obj)
    return children


def copy_transform_and_extras(target: Any, source: Any) -> None:
    """Copies the local transform and custom properties of `source` to `target`.

    Removes the properties that an earlier import set and `source` lacks.
    """
    target.matrix_basis = source.matrix_basis
    for key in target.get(EXTRAS_KEY, []):
        target.pop(key, None)
    for key, value in source.items():
        target[key] = value
    target[EXTRAS_KEY] = list(source.keys())


def add_object(root: Any, node_name: str, template: Any, parent: Any) -> Any:
    """Adds a copy of `template`, with its modifiers and transform, to the level under `root`."""
    obj = template.copy()
    obj.name, obj.parent = node_name, parent
    obj[NODE_NAME_KEY], obj[ROOT_KEY] = node_name, root
    for collection in root.users_collection:
        collection.objects.link(obj)
    return obj
