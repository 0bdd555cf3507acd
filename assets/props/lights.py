"""Light source props. A wall-mounted prop has its origin on the wall and extends toward +Z."""

from model import Model, create_gradient
from palette import DARK_WOOD, EMBER, FLAME, FLAME_CORE, GOLD, IRON, IVORY, SOOT, WOOD
from shapes import (
    Shape,
    create_lathe,
    create_noisy_lathe,
    create_square_lathe,
    create_stud,
    create_torus,
    create_tube,
    extrude_outline,
)
from vectors import Vec3, rotate_2d


def create_flame(radius: float, height: float) -> Shape:
    """Return one flame: a teardrop shape that is twisted and bent."""

    def distort_point(point: Vec3) -> Vec3:
        x, y, z = point
        x, z = rotate_2d(x, z, 70 * y)
        x_offset = 5 * y * (y - 0.45) * (0.93 - y)
        return (x + x_offset) * radius, y * height, z * radius

    profile = [(0.55, 0), (1, 0.22), (0.75, 0.48), (0.32, 0.74), (0, 1)]
    return create_lathe(profile, 5, has_caps=False).map_points(distort_point)


def add_fire(model: Model, base: Vec3, radius: float, height: float) -> None:
    """Add a tall yellow flame and shorter orange flames at `base`, with the light above them."""
    model.add(create_flame(radius * 0.72, height).translate(*base), FLAME_CORE)
    for i, height_fraction in enumerate([0.8, 0.55, 0.72, 0.5, 0.64]):
        flame = (
            create_flame(radius * 0.52, height * height_fraction)
            .rotate(x=7)
            .translate(z=radius * 0.52)
        )
        model.add(flame.rotate(y=72 * i + 110).translate(*base), FLAME)
    model.light_position = (base[0], base[1] + height + 0.08, base[2])


def add_wall_plate(model: Model, bottom: float, top: float) -> None:
    """Add an iron mount from `bottom` to `top`, thick enough to intersect a rough wall."""
    side = [(0.075, bottom + 0.07), (0.075, top - 0.07)]
    outline = [(0, bottom), *side, (0, top), *[(-x, y) for x, y in side[::-1]]]
    model.add(extrude_outline(outline, 0.1, 0.014).translate(z=-0.01), IRON)
    for y in (bottom + 0.06, top - 0.06):
        model.add(create_stud(0.024).translate(0, y, 0.04), GOLD, 0.7)


def build_torch(model: Model) -> None:
    add_wall_plate(model, -0.34, 0.06)

    def apply_tilt(shape: Shape) -> Shape:
        return shape.rotate(x=22).translate(0, -0.36, 0.13)

    model.add(apply_tilt(create_lathe([(0, 0), (0.025, 0.02), (0.045, 0.42)], 6)), WOOD)
    collar = [(0.03, 0.21), (0.055, 0.22), (0.058, 0.27), (0.03, 0.28)]
    model.add(apply_tilt(create_lathe(collar, 6, has_caps=False)), IRON)
    model.add(create_tube([(0, -0.08, 0.02), (0, -0.08, 0.12), (0, -0.12, 0.2)], [0.024] * 3), IRON)
    model.add(create_tube([(0, -0.22, 0.02), (0, -0.19, 0.1), (0, -0.1, 0.15)], [0.016] * 3), IRON)
    model.add(
        apply_tilt(create_lathe([(0.045, 0.37), (0.075, 0.41), (0.08, 0.47)], 6)), DARK_WOOD, 0.6
    )
    model.add(apply_tilt(create_lathe([(0.07, 0.46), (0.06, 0.5)], 6)), EMBER)
    claw = create_tube([(0, 0.35, 0.03), (0, 0.41, 0.08), (0, 0.52, 0.095)], [0.016, 0.02, 0.006])
    model.add(apply_tilt(claw.repeat_radially(6)), IRON)
    add_fire(model, (0, 0.08, 0.315), 0.08, 0.3)


def build_lantern(model: Model) -> None:
    add_wall_plate(model, 0, 0.38)
    arm_length = 0.3
    arm = [(0.0, 0.26, 0.02), (0, 0.33, 0.14), (0, 0.335, arm_length), (0, 0.37, arm_length + 0.08)]
    model.add(create_tube(arm, [0.026, 0.024, 0.02, 0.008]), IRON)
    model.add(create_tube([(0, 0.11, 0.02), (0, 0.2, 0.09), (0, 0.32, 0.13)], [0.016] * 3), IRON)
    model.add(create_torus(0.05, 0.02, 6).translate(0, 0.305, arm_length), GOLD, 0.7)

    # The roof, floor and bars are small, so that they occlude little of the light.
    roof = [(0.115, 0.12), (0.13, 0.135), (0.055, 0.2), (0.04, 0.235), (0.018, 0.265)]
    floor = [(0.016, -0.35), (0.04, -0.31), (0.085, -0.29), (0.085, -0.265)]
    bar = create_tube([(0, -0.28, 0.098), (0, 0.04, 0.15), (0, 0.135, 0.14)], [0.013] * 3)
    cage = (
        create_square_lathe(roof, 0.012)
        + create_square_lathe(floor, 0.01)
        + bar.rotate(y=45).repeat_radially(4)
    )
    model.add(cage.translate(z=arm_length), IRON)
    model.add(create_lathe([(0.03, -0.27), (0.06, -0.245)], 6).translate(z=arm_length), GOLD, 0.7)
    model.add(
        create_lathe([(0.036, -0.25), (0.033, -0.16), (0.02, -0.15)], 6).translate(z=arm_length),
        IVORY,
    )
    model.add(create_flame(0.028, 0.11).translate(0, -0.155, arm_length), FLAME_CORE)
    model.light_position = (0, 0.025, arm_length)


def build_brazier(model: Model) -> None:
    model.shading = create_gradient(0, 0.5, 0.65)
    leg = [(0.0, 0.02, 0.37), (0, 0.1, 0.29), (0, 0.3, 0.15), (0, 0.44, 0.17), (0, 0.6, 0.3)]
    foot = create_lathe([(0.065, 0), (0.065, 0.03), (0.035, 0.06)], 5).translate(z=0.37)
    legs = create_tube(leg, [0.022, 0.04, 0.045, 0.04, 0.035]) + foot
    model.add(legs.rotate(y=45).repeat_radially(4), IRON)
    model.add(create_lathe([(0.17, 0.3), (0.205, 0.33), (0.17, 0.36)], 8), GOLD, 0.7)
    model.add(create_lathe([(0, 0.45), (0.24, 0.53), (0.37, 0.67)], 8, has_caps=False), IRON)
    rim = [(0.37, 0.67), (0.41, 0.68), (0.41, 0.74), (0.35, 0.74), (0.33, 0.68)]
    model.add(create_lathe(rim, 8, has_caps=False), IRON, 0.85)
    spike = (
        create_lathe([(0.045, 0), (0, 0.13)], 4, has_caps=False)
        .rotate(x=15)
        .translate(0, 0.725, 0.345)
    )
    model.add(spike.repeat_radially(8), GOLD, 0.7)
    model.add(create_lathe([(0.345, 0.69), (0, 0.76)], 8, has_caps=False), EMBER)
    for i in range(8):
        coal = create_noisy_lathe([(0.075, 0), (0.06, 0.055), (0, 0.08)], 4, 0.3, model.random)
        coal = coal.rotate(y=i * 50).translate(0, 0.695, model.random.uniform(0.21, 0.25))
        model.add(coal.rotate(y=45 * i + 22), SOOT)
    add_fire(model, (0, 0.72, 0), 0.18, 0.46)
