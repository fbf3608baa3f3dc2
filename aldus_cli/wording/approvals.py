"""How a proposed change stands, and what is at stake."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from aldus_cli.features.gate.actions import Action


def stakes(action: Action) -> str:
    return "cannot be undone" if action.risk == "critical" else f"{action.risk} risk"


def status(action: Action) -> str:
    return {"waiting": "needs your approval", "revoked": "taken back"}.get(action.status, action.status)
