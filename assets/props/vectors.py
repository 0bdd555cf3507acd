"""Vector arithmetic. Lengths are in meters and angles in degrees; +Y is up and +Z is forward."""

import math

Vec3 = tuple[float, float, float]
Vec2 = tuple[float, float]


def add(a: Vec3, b: Vec3) -> Vec3:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


def subtract(a: Vec3, b: Vec3) -> Vec3:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def scale(a: Vec3, factor: float) -> Vec3:
    return a[0] * factor, a[1] * factor, a[2] * factor


def dot(a: Vec3, b: Vec3) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Vec3, b: Vec3) -> Vec3:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def normalize(a: Vec3) -> Vec3:
    return scale(a, 1 / math.sqrt(dot(a, a)))


def round_vector(a: Vec3, digits: int) -> Vec3:
    # Adding zero turns -0.0 into 0.0, so that equal points have equal bytes.
    return round(a[0], digits) + 0.0, round(a[1], digits) + 0.0, round(a[2], digits) + 0.0


def rotate_2d(a: float, b: float, degrees: float) -> Vec2:
    """Rotate the 2D point (`a`, `b`) counterclockwise about the origin by `degrees`."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return a * cos - b * sin, a * sin + b * cos


def create_regular_polygon(radius: float, side_count: int) -> list[Vec2]:
    """Return a counterclockwise regular polygon with one side perpendicular to the first axis."""
    return [rotate_2d(radius, 0, 360 * (i + 0.5) / side_count) for i in range(side_count)]
