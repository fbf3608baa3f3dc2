"""Looking up inputs as they were typed."""

from aldus_cli.features.capture import inputs
from aldus_cli.features.capture.inputs import Typed
from aldus_cli.model.errors import NotFound
from aldus_cli.store.workspace import Feature


class Inputs(Feature):
    def find(self, *, limit: int = 100) -> list[Typed]:
        """Newest first."""
        return inputs.as_typed(self._ws, limit=limit)

    def get(self, id: int) -> Typed:
        if found := inputs.as_typed(self._ws, number=min(id, 2**62)):
            return found[0]
        raise NotFound(f"There is no input {id}.")
