"""A client for `aldus serve`, with the method names, results and errors of `Aldus`."""

from typing import Any, Self
from urllib.parse import quote

from aldus_cli.features.capture.receipt import Receipt
from aldus_cli.features.formats.json_export import Export
from aldus_cli.features.gate.actions import Action
from aldus_cli.features.llm.answering import Reply
from aldus_cli.features.llm.redacting import Redaction
from aldus_cli.features.memory.brief import Brief
from aldus_cli.features.planner.views import Day, Now
from aldus_cli.features.search.hits import Hit
from aldus_cli.features.search.scope import Bound
from aldus_cli.servers.client import deciding, records
from aldus_cli.servers.client.transport import Transport
from aldus_cli.servers.wire import rebuilt


class Client:
    """With an assistant's token it is as `Aldus.acting_as`: what only the owner may do raises `Forbidden`."""

    def __init__(self, url: str, token: str, *, timeout: float = 60) -> None:
        to = self._to = Transport(url, token, timeout)
        self.records, self.work, self.deferring = records.Records(to), records.Work(to), records.Deferring(to)
        self.projects, self.memories, self.inputs = records.Projects(to), records.Memories(to), records.Inputs(to)
        self.planner, self.inbox, self.models = deciding.Planner(to), deciding.Inbox(to), deciding.Models(to)
        self.gate, self.trust, self.history = deciding.Gate(to), deciding.Trust(to), deciding.History(to)

    def close(self) -> None:
        self._to.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def capture(
        self,
        text: str,
        kind: str | None = None,
        *,
        literal: bool = False,
        dry_run: bool = False,
        private: bool = False,
        key: str | None = None,
    ) -> Receipt:
        """With a `key`, it is safe to call again after `Unreachable`."""
        body = {"text": text, "kind": kind, "literal": literal, "dry_run": dry_run, "private": private}
        headers = {"Idempotency-Key": quote(key)} if key else {}
        receipt: Receipt = rebuilt(Receipt, self._to.request("POST", "/inputs", body=body, headers=headers))
        return receipt

    def search(
        self,
        query: str,
        limit: int = 10,
        *,
        type: str | None = None,
        project: str | None = None,
        first: Bound = None,
        last: Bound = None,
    ) -> list[Hit]:
        return self._to.listed(Hit, "/search", limit, query=query, type=type, project=project, first=first, last=last)

    def today(self) -> Day:
        return self.planner.today()

    def now(self) -> Now:
        return self.planner.now()

    def context(
        self, query: str | None = None, *, assistant: bool = False, project: str | None = None, limit: int = 12_000
    ) -> Brief:
        return self._to.get(Brief, "/context", query=query, assistant=assistant, project=project, limit=limit)

    def ask(self, question: str, *, private: bool = False, offline: bool = False) -> Reply:
        return self._to.send(Reply, "POST", "/ask", question=question, private=private, offline=offline)

    def redact(self, text: str, level: int | None = None) -> Redaction:
        return self._to.send(Redaction, "POST", "/redact", text=text, level=level)

    def export(self, *terms: str, type: str | None = None) -> Export:
        return self._to.get(Export, "/export", filter=terms, type=type)

    def propose(
        self, type: str, *ids: int, reason: str, key: str | None = None, version: int | None = None, **details: Any
    ) -> Action:
        """For an assistant's token."""
        return self._to.send(
            Action, "POST", "/actions", type=type, ids=ids, reason=reason, key=key, version=version, **details
        )
