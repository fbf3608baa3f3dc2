"""Proposed changes and trust, in sentences."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from aldus_cli.features.gate.trust import LEVELS, STARTING_LEVEL

if TYPE_CHECKING:
    from aldus_cli.features.gate.actions import Action
    from aldus_cli.features.gate.trust import Autonomy


MEANINGS = {
    1: "only low risks need no approval",
    2: "low and medium risks need no approval",
    3: "even high risks need no approval, but you are told at once",
    4: "even high risks need no approval, and the day's plan tells you",
}


def standing(found: Autonomy, *, raising: str = "`aldus autonomy --ceiling {}`") -> Iterator[str]:
    yield f"Level {found.level}: {MEANINGS[found.level]}. Erasing always does."
    record = " in ".join(
        f"{n} {word}{'s' * (n != 1)}" for n, word in ((found.approvals, "approval"), (found.decisions, "decision"))
    )
    yield f"Trust is {found.score:.2f}, from {record} over 90 days."
    yield _why_this_level(found)
    if found.next_level:
        needs = LEVELS[found.next_level]
        more = f"{found.approvals_to_next} more approval{'s' * (found.approvals_to_next != 1)}"
        steps = [f"{more} ({needs.decisions} decisions, trust {needs.score})"] if found.approvals_to_next else []
        steps += [raising.format(found.next_level)] if found.ceiling < found.next_level else []
        yield f"Level {found.next_level} needs {' and '.join(steps)}."


def _why_this_level(found: Autonomy) -> str:
    if found.earned > STARTING_LEVEL:
        source = f"That earns level {found.earned}"
    else:
        source = f"Aldus starts at level {STARTING_LEVEL}"
    if found.ceiling < max(found.earned, STARTING_LEVEL):
        return f"{source}, but your ceiling holds it at {found.ceiling}."
    return f"{source}, and your ceiling is {found.ceiling}."


def asked_by(action: Action) -> str:
    who = "you" if action.actor == "user" else f"the {action.actor}{f' {action.client}' if action.client else ''}"
    return f"Asked by {who}{f': {action.reason}' if action.reason else ''}"


def stakes(action: Action) -> str:
    if action.risk != "critical":
        return f"{action.risk} risk"
    return "not carried out" if action.status in ("rejected", "revoked", "stale", "expired") else "cannot be undone"


def status(action: Action) -> str:
    return {"waiting": "needs your approval", "revoked": "taken back"}.get(action.status, action.status)
