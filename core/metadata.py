"""What a user says of a document, as keys and values."""

from collections.abc import Mapping


def with_lower_keys(metadata: Mapping[str, str]) -> dict[str, str]:
    """Metadata as it is stored. Of two keys that differ only in case, one keeps its own."""
    lowered: dict[str, str] = {}
    for key, value in metadata.items():
        lower = key.strip().lower()
        lowered[key if lower in metadata or lower in lowered else lower] = value
    return lowered
