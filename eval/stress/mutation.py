"""Spoiling a valid sample a little, so that it gets past a parser's first checks."""

import json
import re
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

NUMBERS = "0 -1 00 13 32 61 366 9999 99999 1000000 2147483648 9223372036854775807 99999999999999999999 1e999 0.0001 ² ٣"
DATES = (
    "0001-01-01 9999-12-31 9999-12-30 1969-12-31 2026-02-30 0001-01-01T00:00:00Z 9999-12-31T23:59:59Z 00010101T000000Z "
    "99991231T235959Z 2026-03-29T02:30 2026-03-11T10:00:00 2026-03-11T10:00:00+23:59 2026-03-11 2026-03-11T09:00:00Z"
)
MARKS = (
    *"\x00\x1b\r\n\t\x85\u2028\u202e\ufeff\u0301\"'\\,;:#+@!*-_/[]{}()<>|%&=.?~İß每🙂",
    *("\\ud800", "\\u0000", "---\n", "```", "- [ ] ", "[[", "../", " every ", " in ", " until ", " and ", "&a ", "*a"),
    *(" years", " days", " hours", "FREQ=SECONDLY", ";INTERVAL=0", ";COUNT=0", ";BYSETPOS=0", ";TZID=../x", "rec:"),
)
VALUES = (
    *(None, True, 0, -1, 1, 7, 0.5, 10**6, 2**63 - 1, 2**70, 1e308, float("nan"), float("inf")),
    *("", " ", "x", "\x00", "\ud800", "é", "[]", "{}", "null", "[1]", '{"x": 1}', '{"x": []}', "x" * 5000),
    *([], {}, [None], [[]], [{}], {"x": 1}, *DATES.split()),
)


def of_text(rng: Random, text: str, others: Sequence[str] = ()) -> str:
    for _ in range(rng.choice((1, 1, 2, 3, 5))):
        start = rng.randint(0, len(text))
        end = min(len(text), start + rng.choice((1, 2, 5, 20, 80)))
        match rng.randrange(9):
            case 0:
                text = text[:start] + text[end:]
            case 1:
                text = text[:start] + text[start:end] * rng.choice((2, 3, 40, 400)) + text[end:]
            case 2:
                text = text[:start] + rng.choice(MARKS) * rng.choice((1, 1, 1, 2, 3000)) + text[start:]
            case 3 | 4:
                text = _swap(rng, text, r"\d+|\b(?:one|two|three|a)\b|[一二三两]", [*NUMBERS.split(), "9" * 5000])
            case 5:
                text = _swap(rng, text, r"\d{4}-?\d\d-?\d\d(?:T[\d:]+Z?)?|(?i:\w+day|tomorrow)", DATES.split())
            case 6:
                text = _swap(rng, text, r"\w+", [*re.findall(r"\w+", rng.choice([text, *others])), *MARKS])
            case 7:
                text = _swap(rng, text, r".+\n?", ["", *rng.choice([text, *others]).splitlines(keepends=True)])
            case _:
                text = f"{text[:start]} {rng.choice([text, *others])[-rng.randint(1, 40) :]} {text[start:]}"
    return text[:60_000]


def of_bytes(rng: Random, data: bytes) -> bytes:
    at = rng.randrange(min(len(data), rng.choice((600, len(data)))))
    flipped = data[:at] + bytes([data[at] ^ 1 << rng.randrange(8)]) + data[at + 1 :]
    return rng.choice((flipped, flipped, data[:at], data[:at] + rng.randbytes(3) + data[at:], data[at:]))


def of_json(rng: Random, value: Any) -> Any:
    """One place is changed. Each kind of place is as likely as any other, however many there are of it."""
    value = json.loads(json.dumps(value))
    kinds: dict[str, list[tuple[Any, Any]]] = {}
    for kind, owner, key in _places(value, ""):
        kinds.setdefault(kind, []).append((owner, key))
    owner, key = rng.choice(rng.choice(list(kinds.values())))
    old, chance = owner[key], rng.random()
    if chance < 0.08:
        del owner[key]
    elif chance < 0.25:
        donor, name = rng.choice(rng.choice(list(kinds.values())))
        owner[key] = json.loads(json.dumps(donor[name]))
    elif chance < 0.6 and isinstance(old, str) and re.fullmatch(r'\{".*\}|\[".*\]', old):
        owner[key] = json.dumps(of_json(rng, json.loads(old)))
    elif chance < 0.5 and isinstance(old, str):
        owner[key] = of_text(rng, old)
    else:
        # Mostly of the same type, which is what a schema lets through.
        like = [one for one in VALUES if type(one) is type(old) or (old is None and isinstance(one, str))]
        owner[key] = rng.choice(like if like and rng.random() < 0.7 else VALUES)
    return value


def _places(value: Any, path: str) -> Iterator[tuple[str, Any, Any]]:
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        kind = f"{path}/{key if isinstance(key, str) else ''}"
        yield kind, value, key
        yield from _places(value[key], kind)


def _swap(rng: Random, text: str, pattern: str, choices: Sequence[str]) -> str:
    if not (found := list(re.finditer(pattern, text))):
        return text
    one = rng.choice(found)
    return text[: one.start()] + rng.choice(choices) + text[one.end() :]
