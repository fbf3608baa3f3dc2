"""`learned`: what the user's corrections have taught the reader."""

from aldus_cli.model.errors import NotFound
from aldus_cli.store import corrections
from aldus_cli.store.corrections import Learned
from aldus_cli.store.workspace import Feature


class Corrections(Feature):
    def find(self) -> list[Learned]:
        return corrections.current(self._ws)

    def drop(self, *ids: int) -> list[Learned]:
        """The records stay as they were refiled."""
        with self._ws.change("dropped what was learned from") as changes:
            known = {learned.id: learned for learned in self.find()}
            for number in dict.fromkeys(ids):
                if number not in known:
                    raise NotFound(f"Nothing was learned from {number}. `aldus learned` lists what was.")
                corrections.drop(changes, number)
            return [known[number] for number in dict.fromkeys(ids)]
