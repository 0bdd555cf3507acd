"""Cave props. Each extends slightly past y = 0, so that it intersects uneven rock."""

from model import Model, create_gradient
from palette import CRYSTAL, CRYSTAL_DEEP, CRYSTAL_TIP, IVORY, MUSHROOM, ROCK
from shapes import Shape, create_boulder, create_lathe, create_noisy_lathe


def create_dripstone(model: Model, radius: float, height: float) -> Shape:
    """Return a spike with a flared base and a stepped profile."""
    taper = [(1, 0.07), (0.76, 0.25), (0.72, 0.34), (0.5, 0.43), (0.44, 0.6), (0.29, 0.68)]
    taper += [(0.2, 0.87), (0.05, 1)]
    profile = [(radius * 1.3, -0.08)] + [(radius * r, height * y) for r, y in taper]
    spike = create_noisy_lathe(profile, 7, 0.16, model.random)
    # The bend grows with height, and y is clamped so that the base stays flat.
    bent = spike.map_points(lambda p: (p[0] + 0.04 * p[1] ** 2, max(p[1], -0.08), p[2]))
    return bent.rotate(y=model.random.uniform(0, 360))


def build_stalagmite(model: Model) -> None:
    model.shading = create_gradient(0, 1.1, 0.55)
    # Each spike is (x, z, radius, height).
    spikes = [(-0.04, -0.06, 0.31, 1.6), (0.3, 0.1, 0.21, 0.98), (-0.3, 0.2, 0.18, 0.68)]
    spikes += [(0.06, 0.36, 0.12, 0.38), (0.12, -0.36, 0.16, 0.55)]
    for x, z, radius, height in spikes:
        model.add(
            create_dripstone(model, radius, height).translate(x, 0, z),
            ROCK,
            model.sample_brightness(0.8),
        )
    for x, z in [(-0.44, -0.18), (0.36, 0.42)]:
        model.add(create_boulder(0.12, 0.12, model.random).translate(x, 0, z), ROCK)


def build_stalactite(model: Model) -> None:
    model.shading = create_gradient(0, -1, 0.55)
    spikes = [(0.0, 0.0, 0.27, 1.5), (-0.3, 0.1, 0.19, 1.0), (0.28, 0.17, 0.16, 0.72)]
    spikes += [(0.14, -0.3, 0.15, 0.55), (-0.05, 0.34, 0.1, 0.4)]
    for x, z, radius, height in spikes:
        spike = create_dripstone(model, radius, height).scale(y=-1).translate(x, 0, z)
        model.add(spike, ROCK, model.sample_brightness(0.8))


def build_rubble(model: Model) -> None:
    model.shading = create_gradient(-0.03, 0.16, 0.6)
    stones = [(-0.1, -0.08, 0.27, 0.31), (0.25, 0.1, 0.19, 0.21), (-0.17, 0.27, 0.15, 0.15)]
    stones += [(0.24, -0.3, 0.14, 0.16), (-0.44, 0.04, 0.11, 0.12), (0.12, 0.42, 0.09, 0.09)]
    stones += [(0.51, -0.08, 0.07, 0.07), (-0.35, -0.4, 0.08, 0.08), (0.42, 0.4, 0.06, 0.06)]
    stones += [(-0.44, 0.42, 0.06, 0.05), (0, -0.5, 0.06, 0.06)]
    for x, z, radius, height in stones:
        model.add(
            create_boulder(radius, height, model.random).translate(x, 0, z),
            ROCK,
            model.sample_brightness(),
        )


def build_crystal(model: Model) -> None:
    model.shading = create_gradient(0, 0.6, 0.5)
    # Each shard is (radius, length, tilt, yaw).
    shards = [(0.15, 1.1, 5, 200), (0.11, 0.8, 24, 80), (0.105, 0.7, 28, 285), (0.09, 0.5, 36, 10)]
    shards += [(0.09, 0.62, 30, 165), (0.06, 0.4, 55, 120), (0.06, 0.36, 56, 320)]
    shards += [(0.055, 0.38, 52, 228), (0.05, 0.32, 60, 50)]
    for radius, length, tilt, yaw in shards:
        shoulder = (radius, length - radius * 1.6)
        shaft = create_lathe([(radius * 0.65, 0), shoulder], 6, has_caps=False)
        tip = create_lathe([shoulder, (0, length)], 6, has_caps=False)
        for i, face in enumerate((shaft + tip).faces):
            facet = Shape([face]).rotate(x=tilt).translate(z=tilt * 0.003).rotate(y=yaw)
            # Emission hides shading, so adjacent facets use different emissive materials.
            materials = (CRYSTAL_DEEP, CRYSTAL) if i < len(shaft.faces) else (CRYSTAL, CRYSTAL_TIP)
            model.add(facet, materials[i % 2], model.sample_brightness(0.5))
    model.add(create_boulder(0.32, 0.14, model.random), ROCK, 0.8)
    for i in range(6):
        size = model.random.uniform(0.1, 0.16)
        stone = create_boulder(size, size * 0.9, model.random)
        model.add(stone.translate(z=0.33).rotate(y=60 * i + 25), ROCK, model.sample_brightness())
    model.light_position = (0, 1.4, 0)


def build_mushroom(model: Model) -> None:
    model.shading = create_gradient(-0.05, 0.2, 0.55)
    # Each mushroom is (x, z, cap radius, height, yaw of its tilt).
    caps = [(-0.03, -0.05, 0.19, 0.43, 200), (0.19, 0.08, 0.13, 0.27, 80)]
    caps += [(-0.18, 0.13, 0.11, 0.2, 300), (0.02, 0.24, 0.07, 0.13, 10)]
    caps += [(0.2, -0.22, 0.075, 0.15, 140)]
    for x, z, radius, height, yaw in caps:
        brim_height = height - radius * 0.65
        stalk = [
            (radius * 0.4, -0.08),
            (radius * 0.3, brim_height * 0.4),
            (radius * 0.2, brim_height + 0.02),
        ]
        gills = [(0, brim_height + radius * 0.12), (radius * 0.9, brim_height)]
        dome = [(0.9, 0), (1, 0.1), (0.74, 0.46), (0.3, 0.65)]
        cap = [(radius * r, brim_height + radius * y) for r, y in dome] + [(0, height)]
        underside = create_lathe(stalk, 5, has_caps=False) + create_lathe(gills, 7, has_caps=False)
        components = [(underside, IVORY), (create_lathe(cap, 7, has_caps=False), MUSHROOM)]
        if radius > 0.1:
            components.append(
                (create_cap_spots().scale(radius, radius, radius).translate(y=brim_height), IVORY)
            )
        for shape, material in components:
            model.add(shape.rotate(x=9, y=yaw).translate(x, 0, z), material)
    for x, z in [(-0.2, -0.14), (0.22, 0.27)]:
        model.add(create_boulder(0.08, 0.06, model.random).translate(x, 0, z), ROCK)
    model.light_position = (0, 0.83, 0)


def create_cap_spots() -> Shape:
    """Return the spots for a seven-sided cap of radius 1, each centered on a facet."""
    spot = create_lathe([(0.14, -0.01), (0, 0.05)], 5, has_caps=False)
    spots = Shape([])
    for facet in (0, 2, 3, 5):
        spots += spot.rotate(x=57).translate(0, 0.28, 0.784).rotate(y=360 * facet / 7)
    for facet in (1, 4, 6):
        spots += spot.rotate(x=26).translate(0, 0.555, 0.469).rotate(y=360 * facet / 7)
    return spots
