"""Scales and deduplicates imported lights, so that they work in both EEVEE and Cycles."""

from typing import Any

from .names import get_base_name

# The file stores intensity in a game engine's energy units, but Blender reads it as candela.
CANDELA_PER_ENERGY = 10_000.0
LIGHT_RADIUS_METERS = 0.03
# Custom property on imported light data: its color and energy as imported, before any user edit.
SIGNATURE_KEY = "anahori_look"


def is_emissive_proxy(obj: Any) -> bool:
    """Returns whether `obj` is an emissive mesh that replaces a light in Cycles with no add-on."""
    return get_base_name(obj).endswith("_Spark-noimp")


def merge_lights(existing_objects: list[Any], imported_objects: list[Any]) -> dict[Any, Any]:
    """Scales the light data of `imported_objects`, and maps each to the data-block to use for it.

    Lights with equal signatures share one data-block. One from `existing_objects` takes priority,
    which preserves the user's edits.
    """
    lights_by_signature = {
        obj.data.get(SIGNATURE_KEY): obj.data for obj in existing_objects if obj.type == "LIGHT"
    }
    light_map = {}
    for light in {obj.data for obj in imported_objects if obj.type == "LIGHT"}:
        signature = repr((tuple(light.color), light.energy))
        light[SIGNATURE_KEY], light.shadow_soft_size = signature, LIGHT_RADIUS_METERS
        light.energy *= CANDELA_PER_ENERGY
        light_map[light] = lights_by_signature.setdefault(signature, light)
    return light_map
