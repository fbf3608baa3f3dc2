"""The pinned interface: one item a line, as `owner | name | fact`. It may grow, and never shrink."""

from collections.abc import Iterable
from pathlib import Path

PIN = Path(__file__).parents[2] / "tests" / "promises" / "interface.txt"
Item = tuple[str, ...]


def read(path: Path = PIN) -> set[Item]:
    return {tuple(line.split(" | ")) for line in path.read_text(encoding="utf-8").splitlines()}


def need(is_required: bool) -> str:
    return "required" if is_required else "optional"


def breaches(pinned: set[Item], offered: set[Item]) -> list[str]:
    """What would break a program that was written against the pin."""
    kept, known = _implied(offered), _implied(pinned)
    demands = {item for item in offered - pinned if item[2:] == ("required",) and item[:1] in known}
    gone = {item for item in pinned - kept if (*item[:2], "required") not in demands}
    return [f"gone: {line}" for line in _lines(gone)] + [f"now required: {line}" for line in _lines(demands)]


def extend(offered: set[Item], path: Path = PIN) -> int:
    """Returns how many items are new. It refuses over a breach, which the new lines could hide."""
    pinned = read(path)
    if found := breaches(pinned, offered):
        raise SystemExit("\n".join([*found, "Nothing was pinned. Put these back first."]))
    new = offered - _implied(pinned) - _beginnings(offered)
    path.write_text("".join(f"{line}\n" for line in _lines(pinned | new)), encoding="utf-8")
    return len(new)


def _implied(items: set[Item]) -> set[Item]:
    """An item vouches for its owner and its name, and what may be left out may also be given."""
    return items | _beginnings(items) | {(*item[:2], "required") for item in items if item[2:] == ("optional",)}


def _beginnings(items: set[Item]) -> set[Item]:
    return {item[:length] for item in items for length in range(1, len(item))}


def _lines(items: Iterable[Item]) -> list[str]:
    return sorted(" | ".join(item) for item in items)
