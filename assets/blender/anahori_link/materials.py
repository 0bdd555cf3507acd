"""Updates a level's materials on reload, preserving the user's edits and overrides."""

import hashlib
from typing import Any

import bpy

from .copies import UUID_KEY, assign_uuid, find_copies
from .names import get_base_name

# Custom properties. A surface name is the name of a material in the .glb file, such as "Wall".
# On a mesh object: the surface name of each material slot.
SLOT_SURFACES_KEY = "anahori_surfaces"
# On an imported material: the SHA-256 digest of its imported values and images.
DIGEST_KEY = "anahori_look"
# On an imported material: its surface name.
SURFACE_KEY = "anahori_surface"
# On the root, followed by a surface name: the imported material, and the user's override of it.
IMPORTED_KEY_PREFIX = "anahori_own_"
OVERRIDE_KEY_PREFIX = "anahori_chosen_"


def detach_copies() -> None:
    """Removes the UUID and digest from duplicates of imported materials, making them the user's."""
    imported_materials = [
        material for material in bpy.data.materials if UUID_KEY in material and not material.library
    ]
    for material in find_copies(imported_materials, lambda material: material[UUID_KEY]):
        del material[UUID_KEY], material[DIGEST_KEY]


def deduplicate_images(existing_datablocks: set[Any]) -> None:
    """Remaps each imported image to an identical one in `existing_datablocks`, if there is one."""
    packed_images = [image for image in bpy.data.images if image.packed_file]
    existing_images = {
        (get_base_name(image), image.packed_file.size): image
        for image in packed_images
        if image in existing_datablocks
    }
    for image in packed_images:
        candidate = existing_images.get((get_base_name(image), image.packed_file.size))
        is_imported = image not in existing_datablocks
        if is_imported and candidate and candidate.packed_file.data == image.packed_file.data:
            image.user_remap(candidate)


def resolve_material(root: Any, surface: str) -> Any:
    """Returns the user's override for `surface`, or else its imported material."""
    return root.get(OVERRIDE_KEY_PREFIX + surface) or root.get(IMPORTED_KEY_PREFIX + surface)


def record_overrides(root: Any, mesh_objects: list[Any]) -> None:
    """Stores on `root` each material that the user assigned to a slot of `mesh_objects`.

    A material assigned to one slot overrides that slot's surface in the whole level.
    """
    for key in [key for key in root.keys() if key.startswith(IMPORTED_KEY_PREFIX)]:  # noqa: SIM118
        surface, material = key.removeprefix(IMPORTED_KEY_PREFIX), root[key]
        # Blender's Remap Users also redirects the reference that is stored on the root.
        if material and (
            DIGEST_KEY not in material or material.get(SURFACE_KEY, surface) != surface
        ):
            root[OVERRIDE_KEY_PREFIX + surface] = resolve_material(root, surface)
            del root[key]

    reassigned_materials = {
        surface: slot.material
        for obj in mesh_objects
        for slot, surface in zip(obj.material_slots, obj[SLOT_SURFACES_KEY], strict=False)
        if slot.material not in (None, resolve_material(root, surface))
    }
    for surface, material in reassigned_materials.items():
        root.pop(OVERRIDE_KEY_PREFIX + surface, None)
        if material != root.get(IMPORTED_KEY_PREFIX + surface):
            root[OVERRIDE_KEY_PREFIX + surface] = material


def list_surfaces(imported_mesh: Any) -> list[str]:
    """Returns the surface name of each slot of `imported_mesh`. Call before `assign_materials`."""
    return [get_base_name(material) for material in imported_mesh.materials]


def assign_materials(root: Any, obj: Any, surfaces: list[str]) -> None:
    """Sets each material slot of `obj` to the resolved material of its entry in `surfaces`."""
    obj[SLOT_SURFACES_KEY] = surfaces
    for slot, surface in zip(obj.material_slots, obj[SLOT_SURFACES_KEY], strict=True):
        slot.link = "DATA"
        slot.material = resolve_material(root, surface)


def list_images(material: Any) -> list[Any]:
    return [node.image for node in material.node_tree.nodes if getattr(node, "image", None)]


def update_material(root: Any, new_material: Any) -> set[Any]:
    """Stores `new_material` on `root`, and returns the data-blocks that this makes obsolete.

    A stored material with the same digest is kept instead, which preserves the user's edits.
    """
    sockets = [socket for node in new_material.node_tree.nodes for socket in node.inputs]
    input_values = [
        socket.default_value[:] if socket.type == "RGBA" else socket.default_value
        for socket in sockets
        if socket.type in {"RGBA", "VALUE"}
    ]
    hasher = hashlib.sha256(repr(input_values).encode())
    for image in list_images(new_material):
        hasher.update(image.packed_file.data)
    surface = get_base_name(new_material)
    new_material[DIGEST_KEY], new_material[SURFACE_KEY] = hasher.hexdigest(), surface
    assign_uuid(new_material)

    key = IMPORTED_KEY_PREFIX + surface
    old_material = root.get(key)
    if old_material and old_material[DIGEST_KEY] == new_material[DIGEST_KEY]:
        return set()
    root[key] = new_material
    return {old_material, *list_images(old_material)} if old_material else set()
