"""Saying at once which deadlines a change has put at risk. With no deadline open, the planner is not even loaded."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from aldus_cli.model.records import Commitment, CommitmentKind
from aldus_cli.model.text import excerpt
from aldus_cli.store import agenda, records
from aldus_cli.store.workspace import Workspace

if TYPE_CHECKING:
    from aldus_cli.features.planner.reasons import Danger

_MOST_SAID = 2
_TAKE_NO_TIME = (CommitmentKind.REMINDER, CommitmentKind.WAIT)


def after_adding(ws: Workspace, new: Sequence[Commitment], updated: Sequence[Commitment]) -> list[str]:
    """Work with no date endangers nothing, unless it is a step."""
    bearing = [
        one.id or 0
        for one in (*new, *updated)
        if one.is_open and one.kind not in _TAKE_NO_TIME and (one.deadline or one.window_start or one.parent)
    ]
    after = _weighed(ws, about=bearing) if bearing else {}
    before = _weighed(ws, without=bearing) if after and after.keys() - bearing else {}
    return _said(ws, before or {}, after or {}, ()) if before is not None else []


@contextmanager
def watching(ws: Workspace, about: Collection[int] = ()) -> Iterator[list[str]]:
    """The list is filled when the block ends. What it is `about` is named even if it was at risk before."""
    said: list[str] = []
    before = _weighed(ws, about=about)
    yield said
    said += _said(ws, before, _weighed(ws, about=about) or {}, about) if before is not None else []


def _weighed(ws: Workspace, about: Collection[int] = (), without: Collection[int] = ()) -> dict[int, Danger] | None:
    if not agenda.has_deadline(ws.vault):
        return {}
    from aldus_cli.features.planner.plan import at_risk

    try:
        return at_risk(ws, without, about)
    except Exception as error:  # noqa: BLE001 (a change must go through whatever ails the planner)
        ws.prompts.notice(f"The deadlines could not be weighed ({type(error).__name__}): aldus plan")
        return None


def _said(
    ws: Workspace, before: Mapping[int, Danger], after: Mapping[int, Danger], about: Collection[int]
) -> list[str]:
    say, told = ws.voice(), [number for number in after if number not in before or number in about]
    lines = []
    for one in records.numbered(ws, told[:_MOST_SAID]):
        words = {"id": one.id, "title": excerpt(one.text, 40), "reason": after[one.id or 0].reason}
        lines.append(
            say("{id} “{title}” is still at risk: {reason}", **words)
            if one.id in before
            else say("{id} “{title}” is at risk: {reason}", **words)
        )
    return lines + ([say("And {n} more: aldus today", n=len(told) - _MOST_SAID)] if told[_MOST_SAID:] else [])
