"""The client's records, work, projects, memories and inputs."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any, Literal

from aldus_cli.features.capture.typed import Typed
from aldus_cli.features.records.projects import ProjectSummary
from aldus_cli.features.records.service import Details
from aldus_cli.model.records import Commitment, Memory, Record
from aldus_cli.model.times import When
from aldus_cli.servers.client.transport import Group


class Records(Group):
    def find(self, *terms: str, type: str = "commitment", all: bool = False) -> list[Record]:
        return self._to.listed(Record, "/records", filter=terms, type=type, all=all)

    def get(self, id: int) -> Record:
        return self.show(id).record

    def show(self, id: int) -> Details:
        return self._to.get(Details, f"/records/{id}")

    def edit(self, *ids: int, version: int | None = None, **fields: Any) -> list[Record]:
        return self._to.send(list[Record], "PATCH", "/records", ids=ids, version=version, **fields)

    def note(self, id: int, text: str) -> Details:
        return self._to.send(Details, "POST", f"/records/{id}/notes", text=text)

    def delete(self, *ids: int) -> list[Record]:
        return self._to.send(list[Record], "POST", "/records/delete", ids=ids)

    def reopen(self, *ids: int) -> list[Record]:
        return self._to.send(list[Record], "POST", "/records/reopen", ids=ids)


class _OnWork(Group):
    def _do(self, verb: str, ids: Sequence[int], **more: Any) -> list[Commitment]:
        return self._to.send(list[Commitment], "POST", f"/work/{verb}", ids=ids, **more)


class Work(_OnWork):
    def start(self, *ids: int) -> list[Commitment]:
        return self._do("start", ids)

    def stop(self, *ids: int) -> list[Commitment]:
        return self._do("stop", ids)

    def done(self, *ids: int, catch_up: bool = False) -> list[Commitment]:
        return self._do("done", ids, catch_up=catch_up)

    def skip(self, *ids: int, catch_up: bool = False) -> list[Commitment]:
        return self._do("skip", ids, catch_up=catch_up)

    def cancel(self, *ids: int) -> list[Commitment]:
        return self._do("cancel", ids)


class Deferring(_OnWork):
    def move(
        self, *ids: int, when: str | When, target: Literal["deadline", "window"] | None = None, series: bool = False
    ) -> list[Commitment]:
        return self._do("move", ids, when=when, target=target, series=series)

    def snooze(self, *ids: int, until: str | date) -> list[Commitment]:
        return self._do("snooze", ids, until=until)

    def block(self, *ids: int, on: Iterable[int]) -> list[Commitment]:
        return self._do("block", ids, on=on)

    def unblock(self, *ids: int, on: Iterable[int] = ()) -> list[Commitment]:
        return self._do("unblock", ids, on=on)


class Projects(Group):
    def find(self, *, archived: bool = False) -> list[ProjectSummary]:
        return self._to.listed(ProjectSummary, "/projects", archived=archived)

    def get(self, name: str) -> ProjectSummary:
        return self._to.get(ProjectSummary, "/project", name=name)

    def add(self, name: str, *, aliases: Sequence[str] = (), brief: str | None = None) -> ProjectSummary:
        return self._to.send(ProjectSummary, "POST", "/projects", name=name, aliases=aliases, brief=brief)

    def edit(
        self, name: str, *, aliases: Sequence[str] = (), drop_aliases: Sequence[str] = (), brief: str | None = None
    ) -> ProjectSummary:
        fields = {"aliases": aliases, "drop_aliases": drop_aliases, "brief": brief}
        return self._to.send(ProjectSummary, "PATCH", "/projects", name=name, **fields)

    def rename(self, name: str, new_name: str) -> ProjectSummary:
        return self._to.send(ProjectSummary, "POST", "/projects/rename", name=name, new_name=new_name)

    def archive(self, name: str) -> ProjectSummary:
        return self._to.send(ProjectSummary, "POST", "/projects/archive", name=name)

    def unarchive(self, name: str) -> ProjectSummary:
        return self._to.send(ProjectSummary, "POST", "/projects/unarchive", name=name)


class Memories(Group):
    def find(self, state: str | None = None, *terms: str, kind: str | None = None) -> list[Memory]:
        return self._to.listed(Memory, "/memories", state=state, filter=terms, kind=kind)

    def add(
        self,
        text: str,
        *,
        kind: str | None = None,
        project: str | None = None,
        pin: bool = False,
        private: bool = False,
    ) -> Memory:
        return self._to.send(
            Memory, "POST", "/memories", text=text, kind=kind, project=project, pin=pin, private=private
        )

    def confirm(self, *ids: int, keep_both: bool = False, reason: str | None = None) -> list[Memory]:
        return self._to.send(list[Memory], "POST", "/memories/confirm", ids=ids, keep_both=keep_both, reason=reason)

    def reject(self, *ids: int) -> list[Memory]:
        return self._to.send(list[Memory], "POST", "/memories/reject", ids=ids)

    def archive(self, *ids: int) -> list[Memory]:
        return self._to.send(list[Memory], "POST", "/memories/archive", ids=ids)

    def pin(self, *ids: int, pinned: bool = True) -> list[Memory]:
        return self._to.send(list[Memory], "POST", "/memories/pin", ids=ids, pinned=pinned)

    def history(self, id: int) -> list[Memory]:
        return self._to.listed(Memory, f"/memories/{id}/versions")


class Inputs(Group):
    def find(self, *, limit: int = 100) -> list[Typed]:
        return self._to.listed(Typed, "/inputs", limit)

    def get(self, id: int) -> Typed:
        return self._to.get(Typed, f"/inputs/{id}")
