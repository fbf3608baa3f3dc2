"""The client's planner, inbox, models, gate, trust and history."""

from urllib.parse import quote

from aldus_cli.features.capture.inbox import Answered, Waiting
from aldus_cli.features.gate.actions import Action
from aldus_cli.features.gate.trust import Autonomy, Permission
from aldus_cli.features.llm.jobs import Enriched
from aldus_cli.features.llm.service import ModelStatus
from aldus_cli.features.planner.streams import Stream
from aldus_cli.features.planner.views import Day, Now, Week
from aldus_cli.features.records.history import Changeset
from aldus_cli.model.records import Record
from aldus_cli.servers.client.transport import Group


class Planner(Group):
    def today(self) -> Day:
        return self._to.get(Day, "/plan")

    def plan(self) -> Day:
        return self._to.send(Day, "POST", "/plan")

    def now(self) -> Now:
        return self._to.get(Now, "/plan/now")

    def week(self, days: int = 7) -> Week:
        return self._to.get(Week, "/plan/week", days=days)

    def streams(self) -> list[Stream]:
        return self._to.listed(Stream, "/streams")


class Inbox(Group):
    def waiting(self) -> Waiting:
        return self._to.get(Waiting, "/inbox")

    def answer(self, id: int, choice: str) -> Answered:
        return self._to.send(Answered, "POST", f"/inbox/{id}", choice=choice)

    def refile(self, id: int, type: str) -> Record:
        return self._to.send(Record, "POST", f"/records/{id}/type", type=type)


class Models(Group):
    def status(self) -> ModelStatus:
        return self._to.get(ModelStatus, "/enrichment")

    def enrich(self, *, earlier: bool = False, retry: bool = False) -> Enriched:
        return self._to.send(Enriched, "POST", "/enrichment", earlier=earlier, retry=retry)


class Gate(Group):
    def waiting(self) -> list[Action]:
        return self._to.listed(Action, "/actions")

    def recent(self, limit: int = 50) -> list[Action]:
        return self._to.listed(Action, "/actions", limit, all=True)

    def approve(self, ref: int | str) -> Action:
        return self._decide(ref, "approve")

    def reject(self, ref: int | str) -> Action:
        return self._decide(ref, "reject")

    def revoke(self, ref: int | str) -> Action:
        return self._decide(ref, "revoke")

    def withdraw(self, ref: int | str) -> Action:
        """For an assistant's token."""
        return self._decide(ref, "withdraw")

    def forget(self, *ids: int) -> Action:
        return self._to.send(Action, "POST", "/actions/forget", ids=ids)

    def purge(self) -> Action:
        return self._to.send(Action, "POST", "/actions/purge")

    def _decide(self, ref: int | str, decision: str) -> Action:
        return self._to.send(Action, "POST", f"/actions/{quote(str(ref), safe='')}/{decision}")


class Trust(Group):
    def autonomy(self) -> Autonomy:
        return self._to.get(Autonomy, "/autonomy")

    def set_ceiling(self, level: int) -> Autonomy:
        return self._to.send(Autonomy, "PUT", "/autonomy", ceiling=level)

    def permissions(self) -> list[Permission]:
        return self._to.listed(Permission, "/permissions")

    def grant(self, scope: str, *, granted: bool = True) -> list[Permission]:
        return self._to.send(list[Permission], "PUT", f"/permissions/{quote(scope, safe='')}", granted=granted)


class History(Group):
    def log(self, record: int | None = None, *, limit: int | None = 20) -> list[Changeset]:
        return self._to.listed(Changeset, "/activity", limit, record=record)

    def undo(self, changeset: int | None = None) -> Changeset:
        return self._to.send(Changeset, "POST", "/activity/undo", changeset=changeset)

    def redo(self) -> Changeset:
        return self._to.send(Changeset, "POST", "/activity/redo")
