"""The door, gate, key and mine supports. All are symmetric from front to back."""

from itertools import pairwise

from model import Model, create_gradient
from palette import DARK_WOOD, GOLD, IRON, SOOT, WOOD
from shapes import (
    create_beam,
    create_box,
    create_lathe,
    create_rectangle,
    create_stud,
    create_torus,
    extrude_outline,
)

# A leaf extends from its hinge at x = 0, and is scaled to fit its opening.
LEAF_WIDTH, LEAF_HEIGHT = 1.6, 2.5


def build_door(model: Model) -> None:
    model.shading = create_gradient(0, 1.8, 0.6)
    for left, right in pairwise([0, 0.28, 0.53, 0.82, 1.06, 1.34, LEAF_WIDTH]):
        plank = create_beam(right - left, LEAF_HEIGHT, 0.08, 0.016).translate((left + right) / 2)
        model.add(plank, WOOD, model.sample_brightness(0.55))
    for y in (0.42, 1.92):
        strap = [(0.01, -0.09), (1.36, -0.06), (1.36, 0.06), (0.01, 0.09)]
        strap_tip = [(1.27, 0), (1.39, -0.125), (1.56, 0), (1.39, 0.125)]
        model.add(
            (
                extrude_outline(strap, 0.115, 0.012) + extrude_outline(strap_tip, 0.125, 0.012)
            ).translate(y=y),
            IRON,
        )
        model.add(create_lathe([(0.07, -0.13), (0.07, 0.13)], 6).translate(0.072, y), IRON, 0.8)
        for x in (0.25, 0.54, 0.83, 1.12, 1.4):
            model.add(create_stud(0.034).translate(x, y, 0.058).mirror_z(), GOLD, 0.6)
    for y in (0.08, 2.42):
        model.add(create_box(LEAF_WIDTH - 0.01, 0.15, 0.11, 0.012).translate(0.8, y), DARK_WOOD)
    model.add(create_box(0.21, 0.21, 0.104, 0.01).rotate(z=45).translate(1.3, 1.22), IRON)
    model.add(create_box(0.06, 0.07, 0.158, 0.012).translate(1.3, 1.21), IRON)
    model.add(create_torus(0.115, 0.036).translate(1.3, 1.1, 0.058).mirror_z(), GOLD, 0.8)


def build_gate(model: Model) -> None:
    model.shading = create_gradient(0, 1.2, 0.65)
    for x in (0.05, LEAF_WIDTH - 0.05):
        model.add(create_beam(0.1, LEAF_HEIGHT, 0.1, 0.018).translate(x), IRON, 0.85)
    bar = create_lathe([(0.028, 0.03), (0.028, 2.22), (0.062, 2.29), (0, 2.48)], 4).rotate(y=45)
    bar_positions = [0.05 + 1.5 * i / 7 for i in range(1, 7)]
    for x in bar_positions:
        model.add(bar.translate(x), IRON, model.sample_brightness(0.8))
    for y in (0.22, 1.2, 2.02):
        model.add(create_box(1.5, 0.12, 0.084, 0.012).translate(0.8, y), IRON)
        for x in bar_positions:
            model.add(create_stud(0.028).translate(x, y, 0.042).mirror_z(), GOLD, 0.6)
    shield = [(-0.2, -0.12), (0, -0.28), (0.2, -0.12), (0.2, 0.21), (-0.2, 0.21)]
    model.add(extrude_outline(shield, 0.146, 0.024).translate(1.33, 1.2), GOLD)
    model.add(create_torus(0.125, 0.06).translate(1.33, 1.43), GOLD, 0.8)
    slot = extrude_outline([(-0.05, -0.13), (0.05, -0.13), (0, 0.06)], 0.152)
    keyhole = create_lathe([(0.055, -0.079), (0.055, 0.079)], 8).rotate(x=90).translate(y=0.045)
    model.add((slot + keyhole).translate(1.33, 1.2), SOOT)


def build_key(model: Model) -> None:
    """Build a key that floats about 1 m above the floor, where a player will see it."""
    model.add(create_torus(0.078, 0.052).translate(y=1.2), GOLD)
    shaft = [(0, 0.8), (0.022, 0.82), (0.022, 1.04), (0.042, 1.055), (0.042, 1.075)]
    model.add(create_lathe([*shaft, (0.022, 1.09), (0.026, 1.125)], 6), GOLD, 0.9)
    for y, length in [(0.835, 0.12), (0.915, 0.1)]:
        model.add(extrude_outline(create_rectangle(0, y, length, y + 0.045), 0.032, 0.007), GOLD)
    model.add(extrude_outline(create_rectangle(0.005, 0.86, 0.06, 0.93), 0.02), GOLD, 0.75)
    model.light_position = (0, 1.6, 0)


def build_timbers(model: Model) -> None:
    """Build mine supports for a passage 2 m wide and 3 m high."""
    model.shading = create_gradient(0, 1.6, 0.55)
    for side in (-1, 1):
        post = create_beam(0.19, 2.75, 0.24, 0.028).translate(0.9, 0.01)
        model.add(post.scale(x=side), WOOD, model.sample_brightness(0.6))
        brace = create_beam(0.13, 0.62, 0.15, 0.02).rotate(z=45).translate(0.87, 2.36)
        model.add(brace.scale(x=side), WOOD, model.sample_brightness(0.55))
    model.add(create_beam(0.27, 2, 0.3, 0.035).rotate(z=90).translate(1, 2.865), WOOD, 0.7)
    model.add(create_beam(0.2, 0.3, 0.28, 0.025).translate(0.9).mirror_x(), DARK_WOOD)
    for y in (1.15, 2.2):
        model.add(create_beam(0.2, 0.1, 0.26, 0.028).translate(0.9, y).mirror_x(), IRON)
        model.add(create_stud(0.03).translate(0.9, y + 0.05, 0.13).mirror_x().mirror_z(), IRON)
    model.add(create_box(0.11, 0.4, 0.325, 0.01).translate(0.9, 2.76).mirror_x(), IRON)
    for y in (2.63, 2.88):
        model.add(create_stud(0.03).translate(0.9, y, 0.162).mirror_x().mirror_z(), IRON)
