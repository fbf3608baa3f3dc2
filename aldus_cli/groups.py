"""The facade's groups of methods. Each loads on first use, so that a command imports only its own."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from aldus_cli.store.workspace import Feature

if TYPE_CHECKING:
    from aldus_cli.features.calendars.service import Calendars
    from aldus_cli.features.capture.corrections import Corrections
    from aldus_cli.features.capture.inbox import Inbox
    from aldus_cli.features.capture.typed import Inputs
    from aldus_cli.features.documents.service import Learning
    from aldus_cli.features.formats.service import Exchange
    from aldus_cli.features.gate.service import Gate
    from aldus_cli.features.gate.tokens import Tokens
    from aldus_cli.features.gate.trust import Trust
    from aldus_cli.features.llm.service import Models
    from aldus_cli.features.memory.service import Memories
    from aldus_cli.features.notes.service import Mirror
    from aldus_cli.features.planner.service import Planner
    from aldus_cli.features.records.deferring import Deferring
    from aldus_cli.features.records.history import History
    from aldus_cli.features.records.projects import Projects
    from aldus_cli.features.records.service import Records
    from aldus_cli.features.records.thinking import Decisions, Thoughts
    from aldus_cli.features.records.work import Work
    from aldus_cli.features.search.service import Searching


class Groups(Feature):
    @cached_property
    def searching(self) -> Searching:
        from aldus_cli.features.search.service import Searching

        return Searching(self._ws)

    @cached_property
    def models(self) -> Models:
        from aldus_cli.features.llm.service import Models

        return Models(self._ws)

    @cached_property
    def learning(self) -> Learning:
        from aldus_cli.features.documents.service import Learning

        return Learning(self._ws)

    @cached_property
    def gate(self) -> Gate:
        from aldus_cli.features.gate.service import Gate

        return Gate(self._ws)

    @cached_property
    def trust(self) -> Trust:
        from aldus_cli.features.gate.trust import Trust

        return Trust(self._ws)

    @cached_property
    def tokens(self) -> Tokens:
        from aldus_cli.features.gate.tokens import Tokens

        return Tokens(self._ws)

    @cached_property
    def inputs(self) -> Inputs:
        from aldus_cli.features.capture.typed import Inputs

        return Inputs(self._ws)

    @cached_property
    def records(self) -> Records:
        from aldus_cli.features.records.service import Records

        return Records(self._ws, lambda **how: self.planner.catch_up(**how))

    @cached_property
    def work(self) -> Work:
        from aldus_cli.features.records.work import Work

        return Work(self._ws)

    @cached_property
    def deferring(self) -> Deferring:
        from aldus_cli.features.records.deferring import Deferring

        return Deferring(self._ws)

    @cached_property
    def calendars(self) -> Calendars:
        from aldus_cli.features.calendars.service import Calendars

        return Calendars(self._ws)

    @cached_property
    def thoughts(self) -> Thoughts:
        from aldus_cli.features.records.thinking import Thoughts

        return Thoughts(self._ws)

    @cached_property
    def decisions(self) -> Decisions:
        from aldus_cli.features.records.thinking import Decisions

        return Decisions(self._ws)

    @cached_property
    def projects(self) -> Projects:
        from aldus_cli.features.records.projects import Projects

        return Projects(self._ws)

    @cached_property
    def history(self) -> History:
        from aldus_cli.features.records.history import History

        return History(self._ws)

    @cached_property
    def inbox(self) -> Inbox:
        from aldus_cli.features.capture.inbox import Inbox

        return Inbox(self._ws, lambda: self.planner.catch_up(), lambda: self.mirror.taken_in())

    @cached_property
    def corrections(self) -> Corrections:
        from aldus_cli.features.capture.corrections import Corrections

        return Corrections(self._ws)

    @cached_property
    def memories(self) -> Memories:
        from aldus_cli.features.memory.service import Memories

        return Memories(self._ws)

    @cached_property
    def planner(self) -> Planner:
        from aldus_cli.features.planner.service import Planner

        return Planner(self._ws)

    @cached_property
    def mirror(self) -> Mirror:
        from aldus_cli.features.notes.service import Mirror

        return Mirror(self._ws)

    @cached_property
    def exchange(self) -> Exchange:
        from aldus_cli.features.formats.service import Exchange

        return Exchange(self._ws, lambda: self.planner.today())
