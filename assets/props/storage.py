"""Container props. The origin of each is the center of its base, on the floor."""

from itertools import pairwise

from model import Model, Part, create_gradient
from palette import CLAY, DARK_WOOD, GOLD, IRON, IVORY, SOOT, WOOD
from shapes import (
    Shape,
    create_beam,
    create_box,
    create_lathe,
    create_loft,
    create_rectangle,
    create_stud,
    create_torus,
    create_tube,
    extrude_outline,
    place_horizontally,
)
from vectors import Vec2, rotate_2d

CHEST_HALF_WIDTH, CHEST_HALF_DEPTH, CHEST_RIM_HEIGHT = 0.52, 0.32, 0.46


def create_chest_band(profile: list[Vec2]) -> Shape:
    """Return a band around the chest. `profile` has (offset outside the wall, y) pairs."""
    rings = []
    for offset, y in profile:
        x, z = CHEST_HALF_WIDTH + offset, CHEST_HALF_DEPTH + offset
        rings.append(place_horizontally(create_rectangle(-z, -x, z, x), y))
    return create_loft(rings, has_caps=False)


def build_chest(model: Model) -> None:
    model.shading = create_gradient(0, 0.35, 0.6)
    for bottom, top in pairwise([0.03, 0.16, 0.29, 0.42]):
        plank = [(-0.015, bottom), (0, bottom + 0.012), (0, top - 0.012), (-0.015, top)]
        model.add(create_chest_band(plank), WOOD, model.sample_brightness())
    model.add(create_chest_band([(-CHEST_HALF_DEPTH, 0.03), (-0.015, 0.03)]), DARK_WOOD)
    rim = [(-0.02, 0.41), (0.015, 0.41), (0.015, CHEST_RIM_HEIGHT), (-0.05, CHEST_RIM_HEIGHT)]
    model.add(create_chest_band(rim), IRON)
    post = create_beam(0.12, 0.44, 0.12, 0.02).translate(
        CHEST_HALF_WIDTH - 0.03, 0, CHEST_HALF_DEPTH - 0.03
    )
    model.add(post.mirror_x().mirror_z(), IRON)
    for y in (0.1, 0.33):
        nail = create_stud(0.03).translate(CHEST_HALF_WIDTH - 0.03, y, CHEST_HALF_DEPTH + 0.03)
        model.add(nail.mirror_x().mirror_z(), GOLD)
    handle = create_torus(0.075, 0.03, 6).rotate(y=90).translate(CHEST_HALF_WIDTH + 0.018, 0.27)
    model.add(handle.mirror_x(), IRON)

    plate = [(-0.1, 0.27), (0, 0.19), (0.1, 0.27), (0.1, 0.445), (-0.1, 0.445)]
    model.add(extrude_outline(plate, 0.07, 0.012).translate(z=CHEST_HALF_DEPTH), GOLD)
    keyhole = [(-0.022, 0.27), (0.022, 0.27), (0, 0.37)]
    model.add(extrude_outline(keyhole, 0.08).translate(z=CHEST_HALF_DEPTH), SOOT)

    # A game may open the lid, so there is a lining and a heap of gold under it.
    model.add(create_chest_band([(-0.05, CHEST_RIM_HEIGHT), (-0.05, 0.25)]), DARK_WOOD)
    model.add(
        create_chest_band([(-0.05, 0.38), (-0.18, 0.46), (-CHEST_HALF_DEPTH, 0.5)]), GOLD, 0.85
    )
    for x, y, z in [(-0.3, 0.47, 0.08), (-0.08, 0.485, 0.1), (0.14, 0.5, 0), (0.3, 0.46, 0.12)]:
        coin = create_lathe([(0.055, 0), (0.055, 0.018)], 6).rotate(
            x=20, y=model.random.uniform(-70, 70)
        )
        model.add(coin.translate(x, y, z), GOLD)
    model.moving_parts.append(create_chest_lid())


def create_chest_lid() -> Part:
    lid = Part("Lid", pivot=(0, CHEST_RIM_HEIGHT, -CHEST_HALF_DEPTH))

    angles = range(0, 181, 30)

    def compute_arc_point(angle: float, offset: float) -> Vec2:
        x, y = rotate_2d(1, 0, angle)
        return x * (CHEST_HALF_DEPTH + offset), y * (0.255 + offset)

    # The lid is modeled in end view, and then rotated to align with the chest.
    def transform_to_lid(shape: Shape) -> Shape:
        return shape.rotate(y=90).translate(y=CHEST_RIM_HEIGHT + 0.004)

    for i, brightness in enumerate([0.8, 1, 0.75, 0.95, 0.72, 0.9]):
        # A narrower outer face leaves a groove between one plank and the next.
        edges = [(2, 0), (28, 0), (30, -0.035), (0, -0.035)]
        plank = extrude_outline(
            [compute_arc_point(30 * i + angle, offset) for angle, offset in edges],
            2 * CHEST_HALF_WIDTH - 0.06,
        )
        lid.add(transform_to_lid(plank.translate(y=0.003)), WOOD, brightness)
    end_panel = extrude_outline(
        [compute_arc_point(angle, -0.02) for angle in angles], 0.04
    ).translate(0, 0.006, CHEST_HALF_WIDTH - 0.02)
    lid.add(transform_to_lid(end_panel.mirror_z()), DARK_WOOD)
    for center, half_width, material in [(CHEST_HALF_WIDTH - 0.03, 0.06, IRON), (0, 0.055, GOLD)]:
        section = [
            (-0.025, half_width),
            (0.03, half_width - 0.012),
            (0.03, 0.012 - half_width),
            (-0.025, -half_width),
        ]
        rings = [
            [(*compute_arc_point(angle, offset), center + z) for offset, z in section]
            for angle in angles
        ]
        strap = create_loft(rings)
        lid.add(transform_to_lid(strap.mirror_z() if center else strap), material)
    lid.add(
        create_box(0.08, 0.12, 0.04, 0.01).translate(
            0, CHEST_RIM_HEIGHT + 0.005, CHEST_HALF_DEPTH + 0.036
        ),
        GOLD,
        0.8,
    )
    return lid


def build_barrel(model: Model) -> None:
    model.shading = create_gradient(0, 0.5, 0.6)
    stave_count = 12
    profile = [(0.34, 0.0), (0.42, 0.33), (0.42, 0.67), (0.34, 1.0)]
    for i in range(stave_count):
        rings = []
        for radius, y in profile:
            section = [(-0.05, -15), (0, -13.5), (0, 13.5), (-0.05, 15)]
            rings.append(
                place_horizontally(
                    [rotate_2d(radius + offset, 0, angle) for offset, angle in section], y
                )
            )
        stave = create_loft(rings).scale(y=model.random.uniform(0.985, 1.015))
        model.add(stave.rotate(y=360 * i / stave_count), WOOD, model.sample_brightness(0.6))
    band = [(0.35, 0.14), (0.394, 0.15), (0.416, 0.24), (0.38, 0.25)]
    model.add(create_lathe(band, stave_count, has_caps=False), IRON)
    model.add(create_lathe(band, stave_count, has_caps=False).scale(y=-1).translate(y=1), IRON)
    model.add(create_lathe([(0.32, 0.9), (0, 0.9)], stave_count, has_caps=False), SOOT)
    side = [(0.105, -0.3), (0.23, -0.22), (0.32, 0), (0.23, 0.22), (0.105, 0.3)]
    boards = [
        extrude_outline(side, 0.04),
        create_box(0.19, 0.63, 0.04),
        extrude_outline(side, 0.04).scale(x=-1),
    ]
    for board in boards:
        model.add(board.rotate(x=90).translate(y=0.93), WOOD, model.sample_brightness(0.55))
    model.add(create_lathe([(0.04, 0.94), (0.047, 0.98)], 6).translate(0.19, 0, 0.05), DARK_WOOD)


def build_crate(model: Model) -> None:
    model.shading = create_gradient(0, 0.5, 0.6)
    face_rotations = [(0, 0), (0, 90), (0, 180), (0, 270), (-90, 0)]
    for pitch, yaw in face_rotations:
        for x in (-0.24, 0, 0.24):
            plank = create_beam(0.24, 0.74, 0.05, 0.014).translate(x, -0.37, 0.385).rotate(z=90)
            plank = plank.rotate(x=pitch, y=yaw).translate(y=0.45)
            model.add(plank, WOOD, model.sample_brightness(0.62))
    post = create_beam(0.13, 0.9, 0.13, 0.02).translate(0.385, 0, 0.385)
    model.add(post.repeat_radially(4), DARK_WOOD)
    for y in (0.07, 0.83):
        rail = create_beam(0.12, 0.654, 0.11, 0.015).rotate(z=90).translate(0.327, y, 0.385)
        model.add(rail.repeat_radially(4), DARK_WOOD, 0.9)
        model.add(create_stud(0.03).translate(0.385, y, 0.45).mirror_x().repeat_radially(4), IRON)
    brace = create_box(0.12, 0.98, 0.04).rotate(z=45).translate(0, 0.45, 0.412)
    model.add(brace.repeat_radially(4), DARK_WOOD)


def build_urn(model: Model) -> None:
    model.shading = create_gradient(0, 0.5, 0.55)
    # The profile runs from the base over the lip to the inside, in bands of one material each.
    bands = [
        (CLAY, 0.9, [(0, 0), (0.2, 0), (0.2, 0.04), (0.155, 0.08), (0.28, 0.27), (0.335, 0.44)]),
        (IVORY, 0.8, [(0.335, 0.44), (0.34, 0.47)]),
        (DARK_WOOD, 0.7, [(0.34, 0.47), (0.335, 0.58)]),
        (IVORY, 0.8, [(0.335, 0.58), (0.325, 0.61)]),
        (CLAY, 1.0, [(0.325, 0.61), (0.25, 0.71), (0.135, 0.77), (0.13, 0.86), (0.195, 0.91)]),
        (CLAY, 0.85, [(0.195, 0.91), (0.195, 0.95), (0.15, 0.96), (0.1, 0.87)]),
        (SOOT, 1.0, [(0.1, 0.87), (0, 0.8)]),
    ]
    for material, brightness, profile in bands:
        model.add(create_lathe(profile, 10, has_caps=False), material, brightness)
    diamond = create_stud(0.045).rotate(z=45).scale(x=1.3, z=0.5).translate(0, 0.525, 0.321)
    model.add(diamond.repeat_radially(10), IVORY, 0.8)
    path = [(0.0, 0.82, 0.11), (0, 0.87, 0.26), (0, 0.82, 0.35), (0, 0.72, 0.35), (0, 0.63, 0.27)]
    model.add(create_tube(path, [0.032] * 5, 5).rotate(y=90).mirror_x(), CLAY, 0.8)
