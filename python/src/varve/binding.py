"""From JSON to dataclasses. Fields that a newer server adds are passed over."""

import dataclasses
import functools
from datetime import datetime
from types import UnionType
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

T = TypeVar("T")

_fields_of = functools.cache(get_type_hints)


def bind(kind: type[T], value: Any) -> T:
    return cast(T, _bound(kind, value))


def _bound(kind: Any, value: Any) -> Any:
    origin = get_origin(kind)
    if value is None:
        return None
    if origin is UnionType:
        return _bound(get_args(kind)[0], value)
    if isinstance(origin, type) and issubclass(origin, list):
        return origin(_bound(get_args(kind)[0], item) for item in value)
    if kind is datetime:
        return datetime.fromisoformat(value)
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        fields = _fields_of(kind)
        return kind(**{name: _bound(fields[name], value[name]) for name in fields if name in value})
    return value
