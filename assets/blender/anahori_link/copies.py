"""Distinguishes duplicates from their originals, whose custom properties they inherit."""

import uuid
from collections.abc import Callable, Hashable, Iterable
from typing import Any

# Custom property on a root or a material: a UUID that only its duplicates share.
UUID_KEY = "anahori_token"


def assign_uuid(datablock: Any) -> None:
    datablock[UUID_KEY] = uuid.uuid4().hex


def find_copies(datablocks: Iterable[Any], get_key: Callable[[Any], Hashable]) -> list[Any]:
    """Groups `datablocks` by `get_key`, and returns all but the oldest of each group."""
    originals: dict[Hashable, Any] = {}
    oldest_first = sorted(datablocks, key=lambda datablock: datablock.session_uid)
    return [
        datablock
        for datablock in oldest_first
        if originals.setdefault(get_key(datablock), datablock) != datablock
    ]
