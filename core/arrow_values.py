"""An Arrow column as Python's values, for which Arrow leaves a VARIANT in its bytes."""

from typing import TYPE_CHECKING, Any

from . import variant
from .cells import as_json

if TYPE_CHECKING:
    import pyarrow as pa

_VARIANT = "arrow.parquet.variant"


def values_of(column: "pa.Array | pa.ChunkedArray", field: "pa.Field") -> list[Any]:
    values: list[Any] = column.to_pylist(maps_as_pydicts="lossy")
    return [_decoded(one, field) for one in values] if _holds_variant(field) else values


def with_json(table: "pa.Table") -> "pa.Table":
    """Arrow would write a VARIANT to Parquet as bytes that no reader knows for one."""
    import pyarrow as pa

    for at, field in enumerate(table.schema):
        if _holds_variant(field):
            texts = [None if one is None else as_json(one) for one in values_of(table[at], field)]
            table = table.set_column(at, field.name, pa.array(texts, pa.json_()))
    return table


def _is_variant(field: "pa.Field") -> bool:
    marked = (field.metadata or {}).get(b"ARROW:extension:name", b"").decode()
    return _VARIANT in (marked, getattr(field.type, "extension_name", None))


def _holds_variant(field: "pa.Field") -> bool:
    parts = map(field.type.field, range(field.type.num_fields))
    return _is_variant(field) or any(map(_holds_variant, parts))


def _decoded(value: Any, field: "pa.Field") -> Any:
    kind = field.type
    if value is not None and _is_variant(field):
        return variant.decode(value["metadata"] + value["value"]) if value["value"] else None
    if isinstance(value, list) and hasattr(kind, "value_field"):
        return [_decoded(one, kind.value_field) for one in value]
    if isinstance(value, dict) and hasattr(kind, "item_field"):
        return {key: _decoded(one, kind.item_field) for key, one in value.items()}
    if isinstance(value, dict) and hasattr(kind, "get_field_index"):
        return {key: _decoded(one, kind.field(key)) for key, one in value.items()}
    return value
