"""One change to every commitment that a filter matches, which one undo takes back."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from typing import Any

from aldus_cli.features import values
from aldus_cli.features.commitments.deferrals import Deferring, Target
from aldus_cli.features.commitments.work import Work
from aldus_cli.features.records import filters
from aldus_cli.features.records.records import Records
from aldus_cli.features.records.sight import Sight
from aldus_cli.model.errors import InvalidInput, NotFound
from aldus_cli.model.records import Commitment, Record
from aldus_cli.model.text import excerpt
from aldus_cli.model.times import When
from aldus_cli.store.workspace import Feature, Workspace


class Where(Feature):
    """Each method takes the terms of `records.find` in place of ids. If one record is refused, none is changed."""

    def __init__(self, workspace: Workspace, catch_up: Callable[..., None]) -> None:
        super().__init__(workspace)
        self._catch_up, self._records = catch_up, Records(workspace, catch_up)

    def done(self, *terms: str, catch_up: bool = False, at: str | When | None = None) -> list[Commitment]:
        """Complete all the open commitments that match the filter."""
        with self.chosen(terms) as ids:
            return Work(self._ws).done(*ids, catch_up=catch_up, at=at)

    def cancel(self, *terms: str) -> list[Commitment]:
        """Drop all the open commitments that match the filter."""
        with self.chosen(terms) as ids:
            return Work(self._ws).cancel(*ids)

    def move(
        self, *terms: str, when: str | When, target: Target | None = None, series: bool = False
    ) -> list[Commitment]:
        """Move all the open commitments that match the filter."""
        with self.chosen(terms) as ids:
            return Deferring(self._ws).move(*ids, when=when, target=target, series=series)

    def snooze(self, *terms: str, until: str | date) -> list[Commitment]:
        """Snooze all the open commitments that match the filter. "none" wakes those of them that are snoozed."""
        with self.chosen(terms, snoozed=values.is_none(until)) as ids:
            return Deferring(self._ws).snooze(*ids, until=until)

    def edit(self, *terms: str, **fields: Any) -> list[Record]:
        """Edit all the commitments that match the filter: the closed ones too, if it names a status."""
        if fields.get("title") is not None:
            raise InvalidInput("A title is given to one record at a time, by its id or its words.")
        with self.chosen(terms, closed=True) as ids:
            return self._records.edit(*ids, **fields)

    @contextmanager
    def chosen(self, terms: Sequence[str], *, closed: bool = False, snoozed: bool = False) -> Iterator[list[int]]:
        """Their ids, in a transaction, so that they still match when they are changed."""
        wanted = filters.parse(self._ws, terms)
        # A script's unset variable must not come to mean everything.
        if not wanted.keys:
            raise InvalidInput("The filter is empty. To act on all that is open, give status:open.")
        if bare := next((term for term in terms if re.fullmatch(r"[a-z.]+:\s*", term)), None):
            raise InvalidInput(f"“{bare}” has no value. If you mean those that have none, give {bare.strip()}none.")
        self._catch_up()
        with self._ws.vault.transaction():
            found = Sight(self._ws).of(self._records.find(*terms, all=snoozed, replan=False))
            found = [one for one in found if closed or one.is_open]
            if not (ids := [one.id or 0 for one in found if not snoozed or getattr(one, "snoozed_until", None)]):
                shown = excerpt(" ".join(terms))
                raise NotFound(f"Nothing {'snoozed' if snoozed else 'open'} matches “{shown}”, so nothing changed.")
            yield ids
