"""Bearer tokens for the HTTP server. They are random, so a plain hash keeps them safe."""

import hashlib
import re
import secrets
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from aldus_cli.features.gate.trust import only_the_user
from aldus_cli.model.errors import InvalidInput, NotFound, Refused
from aldus_cli.model.results import Result
from aldus_cli.model.text import excerpt
from aldus_cli.store import tokens
from aldus_cli.store.workspace import Feature

Role = Literal["owner", "assistant"]


@dataclass(frozen=True)
class Token(Result):
    name: str
    role: str
    created_at: datetime
    secret: str | None = None  # only when it has just been made


class Tokens(Feature):
    def find(self) -> list[Token]:
        """Oldest first, and without their secrets."""
        return [Token(*holder) for holder in tokens.every(self._ws)]

    def add(self, name: str, role: Role = "assistant") -> Token:
        """An assistant's name stands in the log for whoever uses it."""
        only_the_user(self._ws, "make a token")
        if not re.fullmatch(r"\w[\w .-]{0,59}", name) or role not in ("owner", "assistant"):
            raise InvalidInput(
                "A token has a name of up to 60 letters and digits, and is an owner's or an assistant's."
            )
        secret = f"aldus_{secrets.token_urlsafe(32)}"
        if not tokens.add(self._ws, _hash(secret), name, role):
            raise Refused(f"There is a token “{name}” already. `aldus token revoke` ends it.")
        return Token(name, role, self._ws.now(), secret)

    def revoke(self, name: str) -> Token:
        """It fails from the next request."""
        only_the_user(self._ws, "revoke a token")
        if name.isprintable() and (holder := tokens.remove(self._ws, name)):
            return Token(*holder)
        raise NotFound(f"There is no token “{excerpt(name)}”. `aldus token` lists them.")

    def holder(self, secret: str) -> Token | None:
        holder = tokens.holder(self._ws, _hash(secret))
        return Token(*holder) if holder else None


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
