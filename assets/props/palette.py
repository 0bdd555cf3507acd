"""The materials that all props share, for a consistent appearance."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Material:
    """A PBR material. `color` and `emissive` are sRGB values in the form 0xRRGGBB."""

    name: str
    color: int
    roughness: float = 0.9
    # At most 0.5: a fully metallic surface renders black with no environment to reflect.
    metallic: float = 0.0
    emissive: int = 0x000000


def convert_srgb_to_linear(color: int) -> list[float]:
    """Convert the 0xRRGGBB `color` to the linear values that glTF stores."""
    channels = [(color >> shift & 255) / 255 for shift in (16, 8, 0)]
    return [round(c / 12.92 if c < 0.04045 else ((c + 0.055) / 1.055) ** 2.4, 4) for c in channels]


WOOD = Material("Wood", 0xA8744A, roughness=0.8)
DARK_WOOD = Material("DarkWood", 0x734D34, roughness=0.85)
IRON = Material("Iron", 0x6C717A, roughness=0.5, metallic=0.4)
GOLD = Material("Gold", 0xF2BC48, roughness=0.35, metallic=0.5)
STONE = Material("Stone", 0xA8A298)
MARBLE = Material("Marble", 0xCBC9C0, roughness=0.7)
ROCK = Material("Rock", 0x998E82)
CLAY = Material("Clay", 0xC2734A, roughness=0.75)
CLOTH = Material("Cloth", 0xAE2A30, roughness=1.0)
IVORY = Material("Ivory", 0xEADDBC, roughness=0.7)
SOOT = Material("Soot", 0x231F20, roughness=1.0)

# Emissive materials have a dark base color, so that their light does not saturate them to white.
FLAME = Material("Flame", 0x5A2408, emissive=0xFF7A1C)
FLAME_CORE = Material("FlameCore", 0x5A4010, emissive=0xFFD45C)
EMBER = Material("Ember", 0x401408, emissive=0xD8380C)
CRYSTAL_DEEP = Material("CrystalDeep", 0x2878A0, roughness=0.25, emissive=0x0C7098)
CRYSTAL = Material("Crystal", 0x3898B0, roughness=0.25, emissive=0x18A0BC)
CRYSTAL_TIP = Material("CrystalTip", 0x58B0C0, roughness=0.25, emissive=0x58D8E8)
MUSHROOM = Material("Mushroom", 0x389080, roughness=0.6, emissive=0x20926E)
