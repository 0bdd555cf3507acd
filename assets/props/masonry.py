"""Masonry props: a pillar, an arch and steps."""

from itertools import pairwise

from model import Model, create_gradient
from palette import STONE
from shapes import create_lathe, create_rectangle, create_square_lathe, extrude_outline
from vectors import Vec2, rotate_2d


def build_pillar(model: Model) -> None:
    model.shading = create_gradient(0, 1.2, 0.6)
    base = create_square_lathe([(0.35, 0), (0.35, 0.2), (0.32, 0.24)], 0.04)
    base += create_lathe([(0.3, 0.23), (0.335, 0.28), (0.335, 0.33), (0.28, 0.38), (0.27, 0.44)], 8)
    model.add(base, STONE, 0.85)
    model.add(base.scale(y=-1).translate(y=3), STONE, 0.85)
    joints = [0.43, 0.98, 1.5, 2.05, 2.57]
    for (bottom, top), brightness in zip(pairwise(joints), [0.95, 0.76, 1, 0.82], strict=True):
        bottom_radius, top_radius = 0.275 - 0.012 * bottom, 0.275 - 0.012 * top
        drum = [
            (bottom_radius - 0.025, bottom),
            (bottom_radius, bottom + 0.025),
            (top_radius, top - 0.025),
        ]
        model.add(
            create_lathe([*drum, (top_radius - 0.025, top)], 8, has_caps=False), STONE, brightness
        )
    model.add(create_lathe([(0.23, 2.4), (0.28, 2.43), (0.28, 2.46), (0.23, 2.49)], 8), STONE, 0.7)


def build_arch(model: Model) -> None:
    """Build stones that exactly fill x = -1 to 1 and y = 0 to 3, except for the opening."""
    model.shading = create_gradient(0, 1.4, 0.62)

    def add_stone_pair(outline: list[Vec2], depth: float, brightness: float) -> None:
        for side in (-1, 1):
            stone = extrude_outline(outline, depth, 0.022).scale(x=side)
            model.add(stone, STONE, brightness * model.sample_brightness(0.72))

    # A circle of radius 1 about y = 1.5 passes through (0.8, 2.1) and (0, 2.5).
    def compute_arc_point(angle: float, radius: float = 1) -> Vec2:
        x, y = rotate_2d(0, radius, -angle)
        return x, y + 1.5

    inner = [(0.8, 2.1), compute_arc_point(38), compute_arc_point(23), (0.13, 2.5)]
    outer = [(1.0, 2.25), compute_arc_point(38, 1.34), compute_arc_point(23, 1.34), (0.18, 2.84)]
    for i, (bottom, top) in enumerate(pairwise([0, 0.4, 0.85, 1.3, 1.78])):
        add_stone_pair(create_rectangle(0.8, bottom, 1, top), 0.44 if i % 2 else 0.5, 0.95)
    add_stone_pair([(0.8, 1.78), (1, 1.78), outer[0], inner[0]], 0.52, 1)
    for i in range(3):
        add_stone_pair([inner[i], outer[i], outer[i + 1], inner[i + 1]], 0.48, 1)
    # The wall above is darker and set back, to contrast with the arch.
    add_stone_pair([outer[0], (1, 3), (outer[1][0], 3), outer[1]], 0.4, 0.7)
    add_stone_pair([outer[1], (outer[1][0], 3), (outer[2][0], 3), outer[2]], 0.39, 0.7)
    add_stone_pair([outer[2], (outer[2][0], 3), (0.2035, 3), outer[3]], 0.4, 0.7)
    keystone = [(-0.13, 2.5), (0.13, 2.5), (0.2035, 3), (-0.2035, 3)]
    model.add(extrude_outline(keystone, 0.56, 0.03), STONE)


def build_steps(model: Model) -> None:
    """Build eight steps over a ramp from (y, z) = (0, 1.5) to (1.6, -1.5)."""
    rise, tread_depth = 0.2, 0.375
    for i in range(8):
        # Each stone is modeled in side view, with x along the flight, and then rotated.
        # Risers are slightly in front of the ramp, so that it does not protrude through the treads.
        front = max(tread_depth * i - 1.53, -1.5)
        back, top = tread_depth * (i + 1) - 1.5, rise * (i + 1)
        # A small gap keeps a stone's underside out of the plane of the tread below.
        bottom = top - rise + 0.002
        outline = [(front, bottom), (back, bottom), (back, top)]
        outline += [(front + 0.03, top), (front, top - 0.03)]
        model.shading = create_gradient(top - rise, top, 0.5)
        joint_offset = model.random.uniform(-0.12, 0.12)
        joints = (
            [-1, joint_offset, 1] if i % 2 else [-1, joint_offset - 0.42, joint_offset + 0.42, 1]
        )
        for left, right in pairwise(joints):
            stone = extrude_outline(outline, right - left, 0.014).translate(z=(left + right) / 2)
            model.add(stone.rotate(y=90), STONE, model.sample_brightness(0.7))
    # A wedge closes the sides and the back.
    model.shading = create_gradient(0, 1.6, 0.7)
    wedge = extrude_outline([(-1.45, 0), (1.49, 0), (1.49, 1.57)], 1.96)
    model.add(wedge.rotate(y=90), STONE, 0.6)
