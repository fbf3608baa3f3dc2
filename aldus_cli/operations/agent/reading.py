"""Records, memories, projects, the plan and the log, as far as an agent may see them."""

from dataclasses import replace

from aldus_cli.features.memory.service import Memories
from aldus_cli.features.planner import replanning
from aldus_cli.features.planner.presenting import Presenter
from aldus_cli.features.planner.service import Planner
from aldus_cli.features.planner.streams import Stream
from aldus_cli.features.planner.veiling import veiled
from aldus_cli.features.planner.views import Day, Now, Week
from aldus_cli.features.records import beliefs, projects, store, values
from aldus_cli.features.records.history import Changeset, History
from aldus_cli.features.records.projects import ProjectSummary
from aldus_cli.features.records.service import Details, Records
from aldus_cli.features.records.sight import Sight, outside_hidden_folders
from aldus_cli.model import records as r
from aldus_cli.model.errors import Forbidden, NotFound
from aldus_cli.model.text import excerpt
from aldus_cli.store.workspace import Feature, Workspace


def _planners(ws: Workspace) -> Workspace:
    """What the planner does on the way is its own work, and not the agent's."""
    return replace(outside_hidden_folders(ws, ws.actor), actor=r.Actor.USER, client=None, is_answered=False)


class VisiblePlan(Feature):
    def today(self) -> Day:
        return self._presenter().day()

    def now(self) -> Now:
        return self._presenter().now()

    def week(self, days: int = 7) -> Week:
        return self._presenter().week(days)

    def streams(self) -> list[Stream]:
        work = [one for one in VisibleRecords(self._ws).find() if isinstance(one, r.Commitment)]
        return Planner(self._ws).streams(work)

    def _presenter(self) -> Presenter:
        plan = replanning.replan(_planners(self._ws))
        return Presenter(self._ws, veiled(plan, Sight(self._ws).allows, self._ws.voice()))


class VisibleRecords(Feature):
    def find(self, *terms: str, type: str = "commitment", all: bool = False) -> list[r.Record]:
        found = self._records().find(*terms, type=type, all=all)
        return Sight(self._ws).of(found)

    def get(self, id: int) -> r.Record:
        return Sight(self._ws).get(id)

    def show(self, id: int) -> Details:
        """Of an input it has only the record's own words, since the rest may have been filed as something hidden."""
        Planner(_planners(self._ws)).catch_up()
        with self._ws.vault.snapshot():
            sight = Sight(self._ws)
            record, whole = sight.get(id), self._records().show(id, replan=False)
            private = "SELECT private FROM input WHERE number = ?"
            sources = tuple(one for one in whole.sources if not self._ws.vault.value(private, [one.input_id]))
            linked = sight.among(link.id for link in whole.links)
            return Details(
                record=record,
                input=next((one.quote for one in sources if one.input_id == record.input_id), None),
                notes=whole.notes,
                links=tuple(link for link in whole.links if link.id in linked),
                sources=sources,
                uses=(),
                history=tuple(reversed(VisibleHistory(self._ws).log(id, limit=None))),
                provider=whole.provider,
                model=whole.model,
            )

    def _records(self) -> Records:
        return Records(self._ws, Planner(_planners(self._ws)).catch_up)


class VisibleMemories(Feature):
    def find(self, state: str | None = None, *terms: str, kind: str | None = None) -> list[r.Memory]:
        sight = Sight(self._ws)
        sight.need_memories()
        return sight.of(Memories(self._ws).find(state, *terms, kind=kind))

    def history(self, id: int) -> list[r.Memory]:
        sight = Sight(self._ws)
        sight.need_memories()
        sight.get(id)
        return sight.of(Memories(self._ws).history(id))

    def add(
        self,
        text: str,
        *,
        kind: str | None = None,
        project: str | None = None,
        pin: bool = False,
        private: bool = False,
    ) -> r.Memory:
        """It waits for the user, unless memory.write is granted and it passes the memory gate."""
        if pin or private:
            raise Forbidden("Only the user can pin a memory or make it private.")
        memories, sight = Memories(outside_hidden_folders(self._ws, self._ws.actor)), Sight(self._ws)
        stored = memories.add(text, kind=kind, project=project)
        return sight.shown(stored) if sight.reads_memories else beliefs.as_if_alone(self._ws, stored)


class VisibleProjects(Feature):
    def find(self, *, archived: bool = False) -> list[ProjectSummary]:
        seen = projects.seen_by(self._ws.vault, self._ws.actor)
        visible = (one for one in seen if (archived or not one.archived) and one is projects.find(seen, one.name))
        counted = [one.project for one in Sight(self._ws).of(store.open_commitments(self._ws))]
        return [ProjectSummary(**vars(one), open_commitments=counted.count(one.name)) for one in visible]

    def get(self, name: str) -> ProjectSummary:
        found = projects.find(self.find(archived=True), name)
        if not isinstance(found, ProjectSummary):
            raise NotFound(f"There is no project “{excerpt(name)}”.")
        return found

    def check(self, name: str | None) -> None:
        if name and not values.is_none(name):
            self.get(name)


class VisibleHistory(Feature):
    def log(self, record: int | None = None, *, limit: int | None = 20) -> list[Changeset]:
        """Changes to records that it may see, without their old and new values: those may hold anything."""
        sight = Sight(self._ws)
        if record is not None:
            sight.get(record)
        return History(self._ws).seen_through(sight.among, record, limit)
