"""What the parts of `diff` have in common."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

Finding: TypeAlias = tuple[bool, str]
"""Whether a change breaks anything, and why."""


def metadata_changes(
    owner: str, old: Mapping[str, Any], new: Mapping[str, Any]
) -> Iterator[Finding]:
    """No call or saved graph depends on metadata. As JSON, 1 differs from true and NaN is NaN."""
    for key in {**old, **new}:
        was, now = (
            json.dumps(data[key], sort_keys=True, ensure_ascii=False) if key in data else "nothing"
            for data in (old, new)
        )
        if was != now:
            yield False, f'the metadata "{key}" of {owner} changed from {was[:80]} to {now[:80]}.'
