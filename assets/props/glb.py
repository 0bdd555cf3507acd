"""Write a model as binary glTF 2.0, with flat normals and vertex colors."""

import json
import struct
from collections.abc import Iterator, Sequence
from typing import Any

from model import Model, Part, ShadedFace
from palette import Material, convert_srgb_to_linear
from vectors import Vec3, cross, dot, normalize, round_vector, subtract

Json = dict[str, Any]
# Position, normal and gray level.
Vertex = tuple[Vec3, Vec3, int]

# glTF's enum values for component types, by `struct` format, and for buffer targets.
COMPONENT_TYPES = {"B": 5121, "H": 5123, "f": 5126}
ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER = 34962, 34963


def triangulate_face(face: ShadedFace, pivot: Vec3) -> Iterator[list[Vertex]]:
    """Fan-triangulate `face` relative to `pivot`, skipping degenerate triangles."""
    corners = [
        (round_vector(subtract(point, pivot), 4), round(255 * brightness))
        for point, brightness in face
    ]
    last_normal: Vec3 = (0, 0, 0)
    for i in range(2, len(corners)):
        triangle = [corners[0], corners[i - 1], corners[i]]
        a, b, c = (point for point, _ in triangle)
        area_vector = cross(subtract(b, a), subtract(c, a))
        if dot(area_vector, area_vector) < 1e-12:
            continue
        normal = round_vector(normalize(area_vector), 5)
        # Rounding makes a face slightly nonplanar. A shared normal lets triangles share vertices.
        if dot(normal, last_normal) < 0.9998:
            last_normal = normal
        yield [(point, last_normal, gray) for point, gray in triangle]


def serialize_material(material: Material) -> Json:
    description: Json = {
        "name": material.name,
        "pbrMetallicRoughness": {
            "baseColorFactor": [*convert_srgb_to_linear(material.color), 1],
            "metallicFactor": material.metallic,
            "roughnessFactor": material.roughness,
        },
    }
    if material.emissive:
        description["emissiveFactor"] = convert_srgb_to_linear(material.emissive)
    return description


class GlbWriter:
    """Accumulates the JSON arrays and the binary buffer of one file."""

    def __init__(self) -> None:
        self.data = bytearray()
        self.buffer_views: list[Json] = []
        self.accessors: list[Json] = []
        self.materials: list[Material] = []

    def add_accessor(
        self, rows: Sequence[Sequence[float]], format_code: str, **properties: Any
    ) -> int:
        component_count = len(rows[0])
        data = b"".join(struct.pack(f"<{component_count}{format_code}", *row) for row in rows)
        target = ELEMENT_ARRAY_BUFFER if component_count == 1 else ARRAY_BUFFER
        self.buffer_views.append(
            {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data), "target": target}
        )
        self.data += pad_to_alignment(data, b"\0")
        self.accessors.append(
            {
                "bufferView": len(self.buffer_views) - 1,
                "componentType": COMPONENT_TYPES[format_code],
                "count": len(rows),
                "type": "SCALAR" if component_count == 1 else f"VEC{component_count}",
                **properties,
            }
        )
        return len(self.accessors) - 1

    def add_primitive(self, part: Part, material: Material) -> Json:
        vertices: dict[Vertex, int] = {}
        indices = [
            [vertices.setdefault(vertex, len(vertices))]
            for face in part.faces[material]
            for triangle in triangulate_face(face, part.pivot)
            for vertex in triangle
        ]
        positions, normals, grays = zip(*vertices, strict=True)
        min_position = [min(point[axis] for point in positions) for axis in range(3)]
        max_position = [max(point[axis] for point in positions) for axis in range(3)]
        if material not in self.materials:
            self.materials.append(material)
        return {
            "attributes": {
                "POSITION": self.add_accessor(positions, "f", min=min_position, max=max_position),
                "NORMAL": self.add_accessor(normals, "f"),
                "COLOR_0": self.add_accessor([(g, g, g, 255) for g in grays], "B", normalized=True),
            },
            "indices": self.add_accessor(indices, "H"),
            "material": self.materials.index(material),
        }


def pad_to_alignment(data: bytes, padding_byte: bytes) -> bytes:
    return data + padding_byte * (-len(data) % 4)


def encode_chunk(chunk_type: bytes, data: bytes) -> bytes:
    return struct.pack("<I", len(data)) + chunk_type + data


def encode_glb(model: Model) -> bytes:
    writer = GlbWriter()
    nodes: list[Json] = []
    meshes: list[Json] = []
    for part in [model, *model.moving_parts]:
        node: Json = {"name": part.name, "mesh": len(meshes)}
        if any(part.pivot):
            node["translation"] = round_vector(part.pivot, 4)
        nodes.append(node)
        primitives = [writer.add_primitive(part, material) for material in part.faces]
        meshes.append({"name": part.name, "primitives": primitives})
    if model.light_position is not None:
        nodes.append({"name": "Light", "translation": round_vector(model.light_position, 4)})

    document = {
        "asset": {"version": "2.0", "generator": "Anahori props"},
        "scene": 0,
        "scenes": [{"nodes": list(range(len(nodes)))}],
        "nodes": nodes,
        "meshes": meshes,
        "materials": [serialize_material(material) for material in writer.materials],
        "accessors": writer.accessors,
        "bufferViews": writer.buffer_views,
        "buffers": [{"byteLength": len(writer.data)}],
    }
    text = json.dumps(document, separators=(",", ":")).encode()
    body = encode_chunk(b"JSON", pad_to_alignment(text, b" ")) + encode_chunk(
        b"BIN\0", bytes(writer.data)
    )
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body
