"""Generate Anahori's built-in props into crates/mesh/props.

Run `python3 assets/props/draw.py`. Every run writes the same bytes.
"""

from pathlib import Path

import caves
import doors
import heraldry
import lights
import masonry
import storage
from glb import encode_glb
from model import Model

OUTPUT_DIRECTORY = Path(__file__).resolve().parents[2] / "crates" / "mesh" / "props"

# The function `build_NAME` generates the model NAME, which is written to NAME.glb.
PROP_BUILDERS = [
    caves.build_crystal,
    caves.build_mushroom,
    caves.build_rubble,
    caves.build_stalactite,
    caves.build_stalagmite,
    doors.build_door,
    doors.build_gate,
    doors.build_key,
    doors.build_timbers,
    lights.build_brazier,
    lights.build_lantern,
    lights.build_torch,
    masonry.build_arch,
    masonry.build_pillar,
    masonry.build_steps,
    heraldry.build_banner,
    heraldry.build_statue,
    storage.build_barrel,
    storage.build_chest,
    storage.build_crate,
    storage.build_urn,
]


def main() -> None:
    OUTPUT_DIRECTORY.mkdir(parents=True, exist_ok=True)
    for build_prop in PROP_BUILDERS:
        name = build_prop.__name__.removeprefix("build_")
        model = Model(name)
        build_prop(model)
        (OUTPUT_DIRECTORY / f"{name}.glb").write_bytes(encode_glb(model))
    print(f"Wrote {len(PROP_BUILDERS)} props to {OUTPUT_DIRECTORY}")


if __name__ == "__main__":
    main()
