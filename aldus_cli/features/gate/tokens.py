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
from aldus_cli.store import codec
from aldus_cli.store.database import Row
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
        return [self._token(row) for row in self._ws.vault.rows("SELECT * FROM token ORDER BY rowid")]

    def add(self, name: str, role: Role = "assistant") -> Token:
        """An assistant's name stands in the log for whoever uses it."""
        only_the_user(self._ws, "make a token")
        if not re.fullmatch(r"\w[\w .-]{0,59}", name) or role not in ("owner", "assistant"):
            raise InvalidInput(
                "A token has a name of up to 60 letters and digits, and is an owner's or an assistant's."
            )
        secret, vault = f"aldus_{secrets.token_urlsafe(32)}", self._ws.vault
        with vault.transaction():
            if vault.value("SELECT 1 FROM token WHERE name = ?", [name]):
                raise Refused(f"There is a token “{name}” already. `aldus token revoke` ends it.")
            vault.run(
                "INSERT INTO token VALUES (?, ?, ?, ?)", [_hash(secret), name, role, codec.stored(self._ws.now())]
            )
        return Token(name, role, self._ws.now(), secret)

    def revoke(self, name: str) -> Token:
        only_the_user(self._ws, "revoke a token")
        if row := name.isprintable() and self._ws.vault.row("DELETE FROM token WHERE name = ? RETURNING *", [name]):
            return self._token(row)
        raise NotFound(f"There is no token “{excerpt(name)}”. `aldus token` lists them.")

    def holder(self, secret: str) -> Token | None:
        row = self._ws.vault.row("SELECT * FROM token WHERE hash = ?", [_hash(secret)])
        return self._token(row) if row else None

    def _token(self, row: Row) -> Token:
        return Token(row["name"], row["role"], codec.instant(row["created_at"], self._ws.zone))


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
