"""Whom the user trusts, and how far: autonomy and its ceiling, permissions, and the server's tokens.

Only the user changes these. Tokens are random, so a plain hash keeps them safe.
"""

import hashlib
import re
import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from aldus_cli.model.errors import Forbidden, InvalidInput, NotFound, Refused
from aldus_cli.model.operations import Risk
from aldus_cli.model.records import Actor
from aldus_cli.model.results import Result
from aldus_cli.model.text import excerpt
from aldus_cli.model.visibility import SCOPES
from aldus_cli.store import actions, visibility
from aldus_cli.store.workspace import Feature, Workspace

_COUNTED_FOR = timedelta(days=90)
_CEILING = "ceiling"

Role = Literal["owner", "assistant"]


class Level(NamedTuple):
    decisions: int
    score: float


LEVELS = {1: Level(3, 0.5), 2: Level(5, 0.7), 3: Level(10, 0.85), 4: Level(20, 0.95)}
STARTING_LEVEL = 2
_RUNS_FROM_LEVEL = {Risk.LOW: 1, Risk.MEDIUM: 2, Risk.HIGH: 3}


def approvals_needed(risk: Risk) -> int:
    return 2 if risk == Risk.CRITICAL else 1


def runs_unasked(risk: Risk, level: int) -> bool:
    return risk != Risk.CRITICAL and level >= _RUNS_FROM_LEVEL[risk]


def _score_of(approvals: int, decisions: int) -> float:
    return (approvals + 1) / (decisions + 2)


def level_earned(approvals: int, decisions: int) -> int:
    met = (
        level
        for level, needs in LEVELS.items()
        if decisions >= needs.decisions and _score_of(approvals, decisions) >= needs.score
    )
    return max(met, default=0)


def _in_force(earned_level: int, ceiling: int) -> int:
    return min(max(earned_level, STARTING_LEVEL), ceiling)


def _approvals_to_reach(level: int, approvals: int, decisions: int) -> int:
    """How many approvals in a row would earn it."""
    more = 0
    while level_earned(approvals + more, decisions + more) < level:
        more += 1
    return more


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
    approvals, decisions = actions.decisions(ws.vault, ws.now() - _COUNTED_FOR)
    earned, ceiling = (
        level_earned(approvals, decisions),
        visibility.permission(ws.vault, _CEILING) or STARTING_LEVEL,
    )
    level = _in_force(earned, ceiling)
    following = level + 1 if level + 1 in LEVELS else None
    to_next = following and (0 if following <= STARTING_LEVEL else _approvals_to_reach(following, approvals, decisions))
    score = round(_score_of(approvals, decisions), 3)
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
        if level not in LEVELS:
            raise InvalidInput(f"The ceiling is a level from 1 to {max(LEVELS)}.")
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


@dataclass(frozen=True)
class Token(Result):
    name: str
    role: str
    created_at: datetime
    secret: str | None = None  # only when it has just been made


class Tokens(Feature):
    def find(self) -> list[Token]:
        """Oldest first, and without their secrets."""
        return [Token(*holder) for holder in actions.every_token(self._ws)]

    def add(self, name: str, role: Role = "assistant") -> Token:
        """An assistant's name stands in the log for whoever uses it."""
        only_the_user(self._ws, "make a token")
        if not re.fullmatch(r"\w[\w .-]{0,59}", name) or role not in ("owner", "assistant"):
            raise InvalidInput(
                "A token has a name of up to 60 letters and digits, and is an owner's or an assistant's."
            )
        secret = f"aldus_{secrets.token_urlsafe(32)}"
        if not actions.add_token(self._ws, _hash(secret), name, role):
            raise Refused(f"There is a token “{name}” already. `aldus token revoke` ends it.")
        return Token(name, role, self._ws.now(), secret)

    def revoke(self, name: str) -> Token:
        """It fails from the next request."""
        only_the_user(self._ws, "revoke a token")
        if name.isprintable() and (holder := actions.remove_token(self._ws, name)):
            return Token(*holder)
        raise NotFound(f"There is no token “{excerpt(name)}”. `aldus token` lists them.")

    def holder(self, secret: str) -> Token | None:
        holder = actions.token_holder(self._ws, _hash(secret))
        return Token(*holder) if holder else None


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
