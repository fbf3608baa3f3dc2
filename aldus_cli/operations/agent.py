"""`Aldus` for an assistant or a model: the operations that are declared open to it, and no others."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from functools import partial, wraps
from inspect import signature
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from aldus_cli.features.records.sight import Sight
from aldus_cli.model.errors import Forbidden
from aldus_cli.model.operations import OPERATIONS, Assistant, Operation
from aldus_cli.operations import views
from aldus_cli.operations.calls import Proxy
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.voice import Voice


class _NotOffered(Forbidden, AttributeError):
    pass


class _Closed:
    if not TYPE_CHECKING:

        def __getattr__(self, name):
            raise _NotOffered(f"An assistant has no “{name}”. It changes things by proposing an action.")


class Agent(Proxy, _Closed):
    """It reads what its scopes allow, and acts only through the gate. Anything else raises `Forbidden`."""

    def __init__(self, ws: Workspace) -> None:
        self._ws = replace(ws, is_answered=True)
        features = views.features(self._ws)
        for operation in OPERATIONS.values():
            if operation.assistant is not Assistant.NOTHING:
                is_view = operation.assistant in (Assistant.VIEW, Assistant.VIEW_ONLY)
                name = operation.name
                method = partial(views.VIEWS[name], self._ws) if is_view else attrgetter(name)(features)
                self._offer(name, self._limited(operation, method), _Closed)

    def time(self) -> datetime:
        return self._ws.now()

    def voice(self) -> Voice:
        return self._ws.voice()

    def _limited(self, operation: Operation, method: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(method)
        def limited(*arguments: Any, **options: Any) -> Any:
            if operation.needs_memories:
                Sight(self._ws).need_memories()
            if operation.assistant is not Assistant.VISIBLE:
                return method(*arguments, **options)
            sight, given = Sight(self._ws), signature(method).bind(*arguments, **options).arguments
            for number in (given["id"],) if "id" in given else given.get("ids", ()):
                sight.get(number)
            found = method(*arguments, **options)
            return sight.of(found) if isinstance(found, list) else sight.get(found.id)

        return limited
