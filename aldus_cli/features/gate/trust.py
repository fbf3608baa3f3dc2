"""Trust, the ceiling on it, and permissions. Only the user changes the last two."""

from dataclasses import dataclass
from datetime import timedelta

from aldus_cli.features.gate import grading
from aldus_cli.model.errors import Forbidden, InvalidInput
from aldus_cli.model.records import Actor
from aldus_cli.model.results import Result
from aldus_cli.model.text import excerpt
from aldus_cli.model.visibility import SCOPES
from aldus_cli.store import actions, visibility
from aldus_cli.store.workspace import Feature, Workspace

COUNTED_FOR = timedelta(days=90)
_CEILING = "ceiling"


@dataclass(frozen=True, kw_only=True)
class Autonomy(Result):
    level: int  # in force
    earned: int
    ceiling: int
    score: float
    approvals: int
    decisions: int
    next_level: int | None
    approvals_to_next: int | None


@dataclass(frozen=True)
class Permission(Result):
    scope: str
    granted: bool
    allows: str


def only_the_user(ws: Workspace, deed: str) -> None:
    if ws.actor != Actor.USER:
        raise Forbidden(f"Only the user can {deed}.")


def autonomy(ws: Workspace) -> Autonomy:
    approvals, decisions = actions.decisions(ws.vault, ws.now() - COUNTED_FOR)
    earned, ceiling = (
        grading.earned(approvals, decisions),
        visibility.permission(ws.vault, _CEILING) or grading.STARTING_LEVEL,
    )
    level = grading.in_force(earned, ceiling)
    following = level + 1 if level + 1 in grading.LEVELS else None
    to_next = following and (
        0 if following <= grading.STARTING_LEVEL else grading.approvals_to_reach(following, approvals, decisions)
    )
    score = round(grading.score(approvals, decisions), 3)
    return Autonomy(
        level=level,
        earned=earned,
        ceiling=ceiling,
        score=score,
        next_level=following,
        approvals_to_next=to_next,
        approvals=approvals,
        decisions=decisions,
    )


class Trust(Feature):
    def autonomy(self) -> Autonomy:
        """The level in force, and how the user's decisions have earned it."""
        return autonomy(self._ws)

    def set_ceiling(self, level: int) -> Autonomy:
        """The highest level that may be in force, from 1 to 4."""
        if level not in grading.LEVELS:
            raise InvalidInput(f"The ceiling is a level from 1 to {max(grading.LEVELS)}.")
        self._put(_CEILING, level, f"set the ceiling on autonomy to {level}")
        return self.autonomy()

    def permissions(self) -> list[Permission]:
        """Every scope, and whether it is granted."""
        return [
            Permission(name, visibility.is_granted(self._ws.vault, name), scope.allows)
            for name, scope in SCOPES.items()
        ]

    def grant(self, scope: str, *, granted: bool = True) -> list[Permission]:
        """Grant a scope, or take it away. It holds from the next call."""
        if scope not in SCOPES:
            raise InvalidInput(f"“{excerpt(scope)}” is not a scope. Choose from: {', '.join(SCOPES)}.")
        self._put(scope, granted, f"{'granted' if granted else 'revoked'} {scope}")
        return self.permissions()

    def _put(self, name: str, value: int, verb: str) -> None:
        only_the_user(self._ws, "change what is allowed")
        with self._ws.change(verb) as changes:
            actions.permit(changes, name, value)
