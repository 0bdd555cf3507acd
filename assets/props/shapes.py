"""The primitive shapes and transforms that props are built from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from random import Random

from vectors import (
    Vec2,
    Vec3,
    add,
    create_regular_polygon,
    cross,
    dot,
    normalize,
    rotate_2d,
    scale,
    subtract,
)

# A convex polygon, counterclockwise as seen from outside.
Face = list[Vec3]


@dataclass(frozen=True)
class Shape:
    """Faces without a material. Each method returns a transformed copy."""

    faces: list[Face]

    def __add__(self, other: "Shape") -> "Shape":
        return Shape(self.faces + other.faces)

    def map_points(self, transform: Callable[[Vec3], Vec3]) -> "Shape":
        return Shape([[transform(point) for point in face] for face in self.faces])

    def translate(self, x: float = 0, y: float = 0, z: float = 0) -> "Shape":
        return self.map_points(lambda point: add(point, (x, y, z)))

    def scale(self, x: float = 1, y: float = 1, z: float = 1) -> "Shape":
        shape = self.map_points(lambda point: (point[0] * x, point[1] * y, point[2] * z))
        return shape.flip_winding() if x * y * z < 0 else shape

    def rotate(self, x: float = 0, y: float = 0, z: float = 0) -> "Shape":
        """Rotate by `x`, `z` and then `y` degrees about those axes: tilt first, then yaw."""

        def rotate_point(point: Vec3) -> Vec3:
            px, py, pz = point
            py, pz = rotate_2d(py, pz, x)
            px, py = rotate_2d(px, py, z)
            pz, px = rotate_2d(pz, px, y)
            return px, py, pz

        return self.map_points(rotate_point)

    def flip_winding(self) -> "Shape":
        return Shape([face[::-1] for face in self.faces])

    def mirror_x(self) -> "Shape":
        return self + self.scale(x=-1)

    def mirror_z(self) -> "Shape":
        return self + self.scale(z=-1)

    def repeat_radially(self, count: int) -> "Shape":
        """Return `count` copies at equal angles about the Y axis."""
        copies = [self.rotate(y=360 * i / count) for i in range(count)]
        return Shape([face for shape in copies for face in shape.faces])


def create_loft(rings: Sequence[Face], has_caps: bool = True) -> Shape:
    """Connect `rings` with quads. Each ring must be counterclockwise as seen from the next."""
    faces = [
        [lower[i - 1], lower[i], upper[i], upper[i - 1]]
        for lower, upper in pairwise(rings)
        for i in range(len(lower))
    ]
    return Shape([*faces, rings[0][::-1], rings[-1]] if has_caps else faces)


def place_horizontally(outline: Sequence[Vec2], y: float) -> Face:
    """Map the 2D `outline` to the horizontal plane at `y`, with its first axis along +Z."""
    return [(x, y, z) for z, x in outline]


def create_lathe(profile: Sequence[Vec2], side_count: int, has_caps: bool = True) -> Shape:
    """Revolve `profile`, a bottom-to-top list of (radius, y) pairs, about the Y axis."""
    rings = [
        place_horizontally(create_regular_polygon(radius, side_count), y) for radius, y in profile
    ]
    return create_loft(rings, has_caps)


def create_square_lathe(profile: Sequence[Vec2], chamfer: float) -> Shape:
    """Loft chamfered squares through `profile`, a bottom-to-top list of (half width, y) pairs."""
    rings = []
    for half, y in profile:
        side = [(half, chamfer - half), (half, half - chamfer)]
        outline = [rotate_2d(*point, angle) for angle in (0, 90, 180, 270) for point in side]
        rings.append(place_horizontally(outline, y))
    return create_loft(rings)


def inset_outline(outline: Sequence[Vec2], distance: float) -> list[Vec2]:
    """Offset every side of the counterclockwise `outline` inward by `distance`."""
    points = []
    for i, (x, y) in enumerate(outline):
        previous, following = outline[i - 1], outline[(i + 1) % len(outline)]
        first = normalize((previous[1] - y, x - previous[0], 0))
        second = normalize((y - following[1], following[0] - x, 0))
        offset = scale(add(first, second), distance / (1 + dot(first, second)))
        points.append((x + offset[0], y + offset[1]))
    return points


def extrude_outline(outline: Sequence[Vec2], depth: float, bevel: float = 0) -> Shape:
    """Extrude the convex, counterclockwise (x, y) `outline` to `depth`, centered on z = 0."""
    half = depth / 2
    layers = [(outline, -half), (outline, half)]
    if bevel:
        face = inset_outline(outline, bevel)
        layers = [(face, -half), (outline, bevel - half), (outline, half - bevel), (face, half)]
    return create_loft([[(x, y, z) for x, y in points] for points, z in layers])


def create_rectangle(left: float, bottom: float, right: float, top: float) -> list[Vec2]:
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


def create_box(width: float, height: float, depth: float, bevel: float = 0) -> Shape:
    """Return a box centered on the origin, with its front and back edges beveled."""
    outline = create_rectangle(-width / 2, -height / 2, width / 2, height / 2)
    return extrude_outline(outline, depth, bevel)


def create_beam(width: float, length: float, depth: float, bevel: float) -> Shape:
    """Return a box from y = 0 to `length`, with its vertical edges beveled."""
    x, z = width / 2, depth / 2
    half = [(z, bevel - x), (z, x - bevel), (z - bevel, x), (bevel - z, x)]
    outline = half + [(-a, -b) for a, b in half]
    return create_loft([place_horizontally(outline, 0), place_horizontally(outline, length)])


def create_tube(path: Sequence[Vec3], radii: Sequence[float], side_count: int = 4) -> Shape:
    """Sweep a polygon along `path`, with one radius per point. No tangent may be parallel to X."""
    rings = []
    for i, (center, radius) in enumerate(zip(path, radii, strict=True)):
        tangent = normalize(subtract(path[min(i + 1, len(path) - 1)], path[max(i - 1, 0)]))
        first = normalize(cross((1, 0, 0), tangent))
        second = cross(tangent, first)
        polygon = create_regular_polygon(radius, side_count)
        offsets = [add(scale(first, a), scale(second, b)) for a, b in polygon]
        rings.append([add(center, offset) for offset in offsets])
    return create_loft(rings)


def create_torus(radius: float, thickness: float, side_count: int = 8) -> Shape:
    """Return a torus whose axis is Z."""
    half = thickness / 2
    profile = [(radius, -half), (radius + half, 0), (radius, half), (radius - half, 0)]
    return create_lathe([*profile, profile[0]], side_count, has_caps=False).rotate(x=90)


def create_stud(radius: float) -> Shape:
    """Return a nail head that faces +Z, with its open base just behind z = 0."""
    return create_lathe([(radius, -0.004), (0, radius * 0.6)], 4, has_caps=False).rotate(x=90)


def create_noisy_lathe(
    profile: Sequence[Vec2], side_count: int, roughness: float, random: Random
) -> Shape:
    """Revolve `profile` about the Y axis, with noise of about `roughness` times the radius."""
    radius_scales = [1 + random.uniform(-roughness, roughness) for _ in range(side_count)]
    rings = []
    for radius, y in profile:
        ring = []
        polygon = create_regular_polygon(radius, side_count)
        for (z, x), radius_scale in zip(polygon, radius_scales, strict=True):
            dx, dy, dz = (radius * roughness * random.uniform(-0.5, 0.5) for _ in range(3))
            ring.append((x * radius_scale + dx, y + dy, z * radius_scale + dz))
        rings.append(ring)
    return create_loft(rings)


def create_boulder(radius: float, height: float, random: Random) -> Shape:
    """Return a stone that extends below y = 0, so that it does not float on an uneven floor."""
    profile = [(radius * 0.8, -0.08), (radius, height * 0.4), (radius * 0.6, height * 0.9)]
    stone = create_noisy_lathe([*profile, (0, height)], 6, 0.2, random)
    return stone.scale(z=0.85).rotate(y=random.uniform(0, 360))
