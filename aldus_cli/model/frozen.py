"""Frozen dataclasses that are quick to define, since every command defines dozens before it can start."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform, overload

T = TypeVar("T")


@overload
def frozen(kind: type[T], /) -> type[T]: ...
@overload
def frozen(*, kw_only: bool) -> Callable[[type[T]], type[T]]: ...
@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(kind: Any = None, /, *, kw_only: bool = False) -> Any:
    """As `dataclass(frozen=True)`, which spends half its time compiling a repr, an equality and a hash."""
    return _define(kind, kw_only) if kind else lambda later: _define(later, kw_only)


def _define(kind: Any, kw_only: bool) -> Any:
    # Without a docstring, dataclass would work one out from the signature.
    kind.__doc__ = kind.__doc__ or kind.__name__
    dataclass(kind, frozen=True, kw_only=kw_only, eq=False, repr=False)
    compared = attrgetter("__class__", *(one.name for one in fields(kind) if one.compare))

    def equals(self: object, other: object) -> bool:
        return compared(self) == compared(other) if type(other) is type(self) else NotImplemented

    for name, method in ("__eq__", equals), ("__hash__", lambda self: hash(compared(self))), ("__repr__", _shown):
        if vars(kind).get(name) is None:
            setattr(kind, name, method)
    return kind


def _shown(self: Any) -> str:
    values = ", ".join(f"{one.name}={getattr(self, one.name)!r}" for one in fields(self) if one.repr)
    return f"{type(self).__qualname__}({values})"
