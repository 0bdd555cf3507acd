"""A prop under construction: shaded faces, moving parts and a light position."""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

from palette import Material
from shapes import Shape
from vectors import Vec3

# Maps a point to its brightness, from 0 to 1.
Shading = Callable[[Vec3], float]


def create_gradient(dark_y: float, bright_y: float, min_brightness: float = 0.55) -> Shading:
    """Return a gradient from `min_brightness` at `dark_y` to 1 at `bright_y`.

    It approximates dirt and ambient occlusion without a texture.
    """

    def compute_brightness(point: Vec3) -> float:
        t = (point[1] - dark_y) / (bright_y - dark_y)
        return min_brightness + (1 - min_brightness) * min(max(t, 0), 1)

    return compute_brightness


def shade_uniformly(_point: Vec3) -> float:
    return 1


# The vertices of one polygon, each with its brightness.
ShadedFace = list[tuple[Vec3, float]]


@dataclass
class Part:
    """One mesh node. `faces` are in the prop's coordinates, not relative to `pivot`."""

    name: str
    pivot: Vec3 = (0, 0, 0)
    shading: Shading = shade_uniformly
    faces: dict[Material, list[ShadedFace]] = field(default_factory=dict)

    def add(self, shape: Shape, material: Material, brightness: float = 1) -> None:
        for face in shape.faces:
            shaded_face = [(point, brightness * self.shading(point)) for point in face]
            self.faces.setdefault(material, []).append(shaded_face)


class Model(Part):
    """A prop's main mesh, with its moving parts and light position."""

    def __init__(self, name: str) -> None:
        super().__init__(name.capitalize())
        # Seeded by name, so that changing one prop does not affect the others.
        self.random = Random(name)
        self.moving_parts: list[Part] = []
        self.light_position: Vec3 | None = None

    def sample_brightness(self, min_brightness: float = 0.68) -> float:
        """Return a random brightness from `min_brightness` to 1, to distinguish adjacent parts."""
        return self.random.uniform(min_brightness, 1)
