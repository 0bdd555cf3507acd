"""Heraldic props: a statue of a knight, and a banner."""

from itertools import pairwise

from model import Model, create_gradient
from palette import CLOTH, DARK_WOOD, GOLD, IRON, MARBLE, SOOT, STONE
from shapes import (
    Face,
    Shape,
    create_box,
    create_lathe,
    create_loft,
    create_square_lathe,
    create_tube,
    extrude_outline,
    place_horizontally,
)
from vectors import Vec2, Vec3, rotate_2d

PEDESTAL_TOP = 0.8


def build_statue(model: Model) -> None:
    """Build a robed knight whose hands rest on a sword."""
    add_pedestal(model)
    model.shading = create_gradient(PEDESTAL_TOP, 2.3, 0.6)
    add_robe_and_cape(model)
    add_armor(model)
    add_helmet(model)
    add_sword(model)


def add_pedestal(model: Model) -> None:
    model.shading = create_gradient(0, 0.7, 0.65)
    model.add(create_square_lathe([(0.83, 0), (0.83, 0.14), (0.8, 0.17)], 0.1), STONE, 0.8)
    model.add(create_square_lathe([(0.7, 0.16), (0.7, 0.28), (0.67, 0.31)], 0.09), STONE, 0.95)
    block = [(0.56, 0.3), (0.54, 0.63), (0.63, 0.69), (0.63, 0.77), (0.6, PEDESTAL_TOP)]
    model.add(create_square_lathe(block, 0.08), STONE, 0.85)
    model.add(create_box(0.5, 0.17, 0.06, 0.015).translate(0, 0.47, 0.545), GOLD, 0.7)


def add_robe_and_cape(model: Model) -> None:
    # Every other point of a ring is inset by `depth`, which forms the folds.
    def create_robe_ring(radius: float, y: float, depth: float) -> Face:
        outline = [rotate_2d(radius - depth * (i % 2), 0, 22.5 * i) for i in range(16)]
        return place_horizontally([(z * 0.78, x) for z, x in outline], y)

    rings = [
        create_robe_ring(0.43, 0.79, 0.09),
        create_robe_ring(0.35, 1.45, 0.055),
        create_robe_ring(0.25, 1.98, 0.01),
    ]
    model.add(create_loft(rings, has_caps=False), MARBLE, 0.62)
    toe = create_lathe([(0.11, 0.79), (0.1, 0.86), (0, 0.93)], 5, has_caps=False).scale(z=1.5)
    model.add(toe.translate(0.17, 0, 0.3).mirror_x(), MARBLE, 0.8)

    def create_cape_ring(radius: float, y: float, depth: float) -> Face:
        outline = [rotate_2d(radius - depth * (i % 2), 0, 90 + 18 * i) for i in range(11)]
        return place_horizontally([(z * 0.8 - 0.04, x) for z, x in outline], y)

    rings = [
        create_cape_ring(0.58, 0.785, 0.11),
        create_cape_ring(0.5, 1.7, 0.07),
        create_cape_ring(0.41, 2.46, 0.03),
    ]
    collar = create_cape_ring(0.2, 2.66, 0)
    model.add(create_loft([*rings, collar], has_caps=False) + Shape([collar]), STONE, 0.7)


def add_armor(model: Model) -> None:
    chest = [(0.25, 2.0), (0.35, 2.32), (0.34, 2.52), (0.15, 2.65)]
    model.add(create_lathe(chest, 8, has_caps=False).rotate(y=22.5).scale(z=0.76), MARBLE)
    belt = create_lathe([(0.29, 1.93), (0.28, 2.04)], 8).rotate(y=22.5).scale(z=0.8)
    model.add(belt, GOLD, 0.7)
    for drop, size, brightness in [(0, 1, 1), (0.11, 0.85, 0.8)]:
        plate = create_lathe([(0.2, 0), (0.2, 0.06), (0.14, 0.16), (0, 0.2)], 6).scale(
            size, size, size
        )
        plate = plate.rotate(z=-24 - 100 * drop).translate(0.36 + drop * 0.5, 2.46 - drop)
        model.add(plate.mirror_x(), MARBLE, brightness)
    upper_arm = create_tube([(0.39, 2.45, 0), (0.44, 2.12, 0.1)], [0.1, 0.105], 6)
    forearm = create_tube([(0.47, 2.12, 0.06), (0.1, 2.14, 0.37)], [0.11, 0.07], 6)
    model.add((upper_arm + forearm).mirror_x(), MARBLE, 0.9)
    for x, y in [(0.03, 2.19), (-0.03, 2.08)]:
        model.add(create_box(0.19, 0.115, 0.16, 0.03).translate(x, y, 0.41), MARBLE)


def add_helmet(model: Model) -> None:
    def transform_to_head(shape: Shape) -> Shape:
        """Move `shape` to the head's position, tilted down toward the player."""
        return shape.rotate(x=7).translate(0, 2.62, 0.01)

    def create_helmet_band(profile: list[Vec2]) -> Shape:
        return transform_to_head(create_lathe(profile, 8).rotate(y=22.5).scale(x=0.92))

    model.add(create_helmet_band([(0.15, -0.02), (0.19, 0.04), (0.18, 0.19)]), MARBLE)
    model.add(create_helmet_band([(0.16, 0.18), (0.16, 0.25)]), SOOT)
    model.add(create_helmet_band([(0.195, 0.235), (0.195, 0.29)]), GOLD, 0.8)
    model.add(create_helmet_band([(0.18, 0.28), (0.135, 0.39), (0, 0.45)]), MARBLE)
    model.add(transform_to_head(create_box(0.04, 0.22, 0.05).translate(0, 0.15, 0.175)), GOLD, 0.8)
    # Plates close the eye slit at the sides and the back.
    model.add(transform_to_head(create_box(0.3, 0.07, 0.17).translate(0, 0.21, -0.01)), MARBLE)
    wing = extrude_outline([(0.13, 0.22), (0.27, 0.32), (0.31, 0.58), (0.14, 0.36)], 0.05, 0.012)
    model.add(transform_to_head(wing.mirror_x()), MARBLE)


def add_sword(model: Model) -> None:
    blade = create_lathe([(0.01, 0.78), (0.085, 0.98), (0.1, 1.9)], 4).rotate(y=45).scale(z=0.35)
    model.add(blade.translate(z=0.43), MARBLE)
    guard = extrude_outline([(0, 1.87), (0.27, 1.85), (0.29, 1.95), (0, 1.96)], 0.08).mirror_x()
    grip = create_lathe([(0.035, 1.94), (0.03, 2.25), (0.065, 2.3), (0, 2.37)], 6, has_caps=False)
    model.add((guard + grip).translate(z=0.43), GOLD, 0.8)


def build_banner(model: Model) -> None:
    """Build a wall-mounted banner, with its origin on the wall's surface."""
    rod = create_lathe([(0.024, -0.42), (0.024, 0.42)], 6).rotate(z=90)
    knob = create_lathe([(0.02, 0.4), (0.045, 0.43), (0, 0.48)], 6).rotate(z=90).mirror_x()
    model.add(rod.translate(0, 0.555, 0.095), DARK_WOOD)
    model.add(knob.translate(0, 0.555, 0.095), GOLD)
    model.add(create_box(0.035, 0.07, 0.19).translate(0.375, 0.555, 0.035).mirror_x(), IRON)
    for x in (-0.28, 0, 0.28):
        model.add(create_box(0.11, 0.125, 0.066, 0.018).translate(x, 0.535, 0.095), CLOTH, 0.8)

    # Each fold is an (x, relative z offset) pair. Adjacent folds are joined by quad strips.
    folds = [(-0.38, 0.0), (-0.33, 0.4), (-0.295, 0.7), (-0.22, 1.0), (-0.11, -0.6), (0.0, 0.7)]
    folds += [(-x, offset) for x, offset in folds[-2::-1]]

    def compute_cloth_point(fold: Vec2, t: float) -> Vec3:
        x, offset = fold
        hem_y = -1 + 0.65 * abs(x)
        return x, 0.5 + (hem_y - 0.5) * t, 0.092 + offset * (0.008 + 0.022 * t)

    model.shading = create_gradient(-1, 0.2, 0.6)
    for i, (left, right) in enumerate(pairwise(folds)):
        for top, bottom in pairwise([0, 0.45, 0.91, 0.94, 1]):
            face = [
                compute_cloth_point(left, top),
                compute_cloth_point(left, bottom),
                compute_cloth_point(right, bottom),
                compute_cloth_point(right, top),
            ]
            is_stripe = (i in (1, 8) and bottom < 1) or (top == 0.91 and 1 <= i <= 8)
            # Triangulate here, so that the front and back faces use the same diagonal.
            front = Shape([face[:3], [face[0], *face[2:]]])
            model.add(front, GOLD if is_stripe else CLOTH)
            model.add(front.flip_winding().translate(z=-0.004), CLOTH, 0.7)

    # The emblem is a sword under a crown, placed just in front of the folds.
    crown = extrude_outline([(-0.15, 0.13), (0.15, 0.13), (0.15, 0.19), (-0.15, 0.19)], 0.04)
    for x, y in [(-0.1, 0.3), (0, 0.35), (0.1, 0.3)]:
        crown += extrude_outline([(x - 0.05, 0.19), (x + 0.05, 0.19), (x * 1.7, y)], 0.04)
    blade = extrude_outline(
        [(-0.04, -0.55), (0, -0.66), (0.04, -0.55), (0.04, -0.13), (-0.04, -0.13)], 0.04
    )
    hilt = create_box(0.27, 0.05, 0.046).translate(y=-0.12) + create_box(
        0.04, 0.13, 0.04
    ).translate(y=-0.04)
    pommel = create_box(0.06, 0.06, 0.046).rotate(z=45).translate(y=0.035)
    model.add((crown + blade + hilt + pommel).translate(z=0.1), GOLD)
