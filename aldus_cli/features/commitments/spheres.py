"""Whether a commitment is work or personal, going by the user's corrections before its words."""

from collections import Counter
from collections.abc import Iterable

from aldus_cli.model.records import Commitment, HoursKind, Record
from aldus_cli.store import past_work
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.keywords import Examples
from aldus_cli.text.spheres import hours_of, is_vital

_AGREED = 0.75


class Spheres:
    """Made once for a plan."""

    def __init__(self, ws: Workspace) -> None:
        corrections = past_work.corrected(ws)
        self._examples = Examples((one.title, one) for one in corrections)
        tallies: dict[str, Counter[HoursKind]] = {}
        for one in corrections:
            if one.project:
                tallies.setdefault(one.project, Counter())[one.hours] += 1
        most = ((name, *tally.most_common(1)[0], tally.total()) for name, tally in tallies.items())
        self._projects = {name: (hours, count) for name, hours, count, total in most if count >= _AGREED * total}

    def of(self, commitment: Commitment) -> HoursKind:
        if commitment.hours:
            return commitment.hours
        project = commitment.project
        for similar in self._examples.like(commitment.title):
            if not (project and similar.project) or project == similar.project:
                return similar.hours
        by_words = hours_of(commitment)
        hours, count = self._projects.get(project or "", (by_words, 0))
        # One correction settles a project's doubtful work. It takes two to outweigh what a title plainly says.
        return hours if by_words == HoursKind.ANY or (count > 1 and not is_vital(commitment.title)) else by_words

    def tell(self, records: Iterable[Record]) -> None:
        """Have these say in JSON what is judged here. They were just loaded, so nobody else holds them."""
        for one in records:
            if isinstance(one, Commitment):
                object.__setattr__(one, "judge", self.of)
