"""Benchmark baseline: meshes a maze in Blender. Usage: python boxes.py MAP.txt OUTPUT.glb

Builds one box per wall tile of a thin-walled maze, exports them, and prints the elapsed seconds.
"""

import sys
import time
from pathlib import Path

import bpy

BOX_FACES = [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)]


def get_tile_offset(tile_index: int) -> float:
    """Returns where `tile_index` starts, in meters. Tiles alternate 0.5 m and 3.5 m in width."""
    return tile_index // 2 * 4.0 + tile_index % 2 * 0.5


def main(map_path: str, output_path: str) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    rows = Path(map_path).read_text().split()
    start_time = time.perf_counter()
    vertices: list[tuple[float, float, float]] = []
    faces: list[list[int]] = []
    for y, row in enumerate(rows):
        for x in (x for x, tile in enumerate(row) if tile == "#"):
            faces += [[len(vertices) + corner for corner in face] for face in BOX_FACES]
            vertices += [
                (get_tile_offset(x + i % 2), get_tile_offset(y + i // 2 % 2), i // 4 * 3.0)
                for i in range(8)
            ]
    mesh = bpy.data.meshes.new("Walls")
    mesh.from_pydata(vertices, [], faces)
    bpy.context.collection.objects.link(bpy.data.objects.new("Walls", mesh))
    bpy.ops.export_scene.gltf(filepath=output_path)
    print(time.perf_counter() - start_time)


if __name__ == "__main__":
    main(*sys.argv[1:])
