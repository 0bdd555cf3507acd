import re
from typing import Any


def get_base_name(datablock: Any) -> str:
    """Returns the name of `datablock` without its deduplication suffix, such as `.001`."""
    return re.sub(r"\.\d{3,}$", "", datablock.name)
