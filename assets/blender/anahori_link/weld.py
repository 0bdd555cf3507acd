"""Merges the duplicate vertices that Blender's glTF importer leaves along hard edges."""

from bisect import bisect
from collections.abc import Callable, Hashable
from typing import Any

import bpy  # noqa: F401  # Outside Blender, bpy must be imported before bmesh.

# isort: split
import bmesh


def weld_mesh(mesh: Any, box_floor_height: float | None) -> None:
    """Merges the coincident vertices of `mesh`, preserving its corner normals.

    For the `boxes` style, `box_floor_height` is the floor's height in meters, and each box is
    welded separately so that the user can move it. For other meshes it is `None`.
    """
    normals = {
        (face.index, tuple(mesh.vertices[vertex_index].co)): (
            mesh.corner_normals[corner_index].vector.copy()
        )
        for face in mesh.polygons
        for corner_index, vertex_index in zip(face.loop_indices, face.vertices, strict=True)
    }
    edit_mesh = bmesh.new()
    edit_mesh.from_mesh(mesh)
    get_group_id = (
        (lambda _face: None)
        if box_floor_height is None
        else create_box_classifier(edit_mesh, box_floor_height)
    )
    unique_vertices: dict[Hashable, Any] = {}
    merge_targets = {}
    for vertex in edit_mesh.verts:
        key = (get_group_id(vertex.link_faces[0]), tuple(vertex.co))
        target = unique_vertices.setdefault(key, vertex)
        if target is not vertex:
            merge_targets[vertex] = target
    # Welding reorders faces, so a temporary layer stores the original index of each.
    index_layer = edit_mesh.faces.layers.int.new("anahori_face")
    for face in edit_mesh.faces:
        face[index_layer] = face.index
    bmesh.ops.weld_verts(edit_mesh, targetmap=merge_targets)
    welded_normals = [
        normals[face[index_layer], tuple(vertex.co)]
        for face in edit_mesh.faces
        for vertex in face.verts
    ]
    edit_mesh.faces.layers.int.remove(index_layer)
    edit_mesh.to_mesh(mesh)
    edit_mesh.free()
    mesh.normals_split_custom_set(welded_normals)


def create_box_classifier(edit_mesh: Any, floor_height: float) -> Callable[[Any], Hashable]:
    """Returns a function that maps a face of `edit_mesh` to the ID of its box.

    A wall box starts at `floor_height`, and its ID is the tile just behind the face. The ID of a
    floor or ceiling slab is its vertical layer index.
    """
    grid_lines = [sorted({vertex.co[axis] for vertex in edit_mesh.verts}) for axis in range(3)]

    def get_box_id(face: Any) -> Hashable:
        interior_point = face.calc_center_median() - face.normal * 0.005
        x, y, z = (bisect(grid_lines[axis], interior_point[axis]) for axis in range(3))
        return (x, y) if z > 0 and abs(grid_lines[2][z - 1] - floor_height) < 0.001 else z

    return get_box_id
