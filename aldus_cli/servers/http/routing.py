"""Declaring a route: who may call it, what it returns, and paging."""

import inspect
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Annotated, Any, Generic, NamedTuple, TypeVar, get_args, get_origin

from fastapi import APIRouter, Depends, Path, Query, Request
from fastapi.security import HTTPBearer
from pydantic import AfterValidator, BaseModel, ConfigDict, Field
from starlette.responses import Response

from aldus_cli.app import Aldus
from aldus_cli.model.errors import Forbidden
from aldus_cli.operations.agent import Agent
from aldus_cli.servers.http.failures import Failure
from aldus_cli.servers.http.shapes import as_json, page_of, shape

T = TypeVar("T")

PREFIX = "/v1"
_LARGEST = 2**53


def _anyone(request: Request) -> Aldus | Agent:
    caller: Aldus | Agent = request.state.caller
    return caller


def _owner(request: Request) -> Aldus:
    if isinstance(caller := _anyone(request), Aldus):
        return caller
    raise Forbidden(f"That takes the owner's token. An assistant proposes a change at POST {PREFIX}/actions.")


def _assistant(request: Request) -> Agent:
    if isinstance(caller := _anyone(request), Agent):
        return caller
    raise Forbidden("That takes an assistant's token. The owner's changes things directly.")


def _storable(text: str) -> str:
    text.encode()  # JSON can spell half of a surrogate pair, which is no text
    return text


Anyone = Annotated[Aldus | Agent, Depends(_anyone)]
Owner = Annotated[Aldus, Depends(_owner)]
Assistant = Annotated[Agent, Depends(_assistant)]
Text = Annotated[str, AfterValidator(_storable)]
Number = Annotated[int, Field(ge=1, le=_LARGEST)]
Id = Annotated[int, Path(ge=1, le=_LARGEST)]
Terms = Annotated[list[str], Query(alias="filter", default_factory=list, max_length=50)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Ids(Body):
    ids: list[Number] = Field(max_length=10_000)


class Page(NamedTuple, Generic[T]):
    items: Sequence[T]
    next_offset: int | None


class _Paging:
    def __init__(
        self, limit: Annotated[int, Query(ge=1, le=1000)] = 100, offset: Annotated[int, Query(ge=0, le=10**7)] = 0
    ) -> None:
        self._start, self._end = offset, offset + limit
        self.enough = self._end + 1  # to know whether there is another page

    def __call__(self, found: Sequence[T]) -> Page[T]:
        return Page(found[self._start : self._end], self._end if len(found) > self._end else None)


Paging = Annotated[_Paging, Depends(_Paging)]


class Routes:
    def __init__(self) -> None:
        # The token has been checked before this. It is named here for the OpenAPI document.
        failures: dict[int | str, dict[str, Any]] = {"4XX": {"model": Failure}, "5XX": {"model": Failure}}
        self.router = APIRouter(prefix=PREFIX, dependencies=[Depends(HTTPBearer(auto_error=False))], responses=failures)

    def __call__(self, method: str, path: str) -> Callable[[Callable[..., Any]], None]:
        """The function returns a result of the facade's. Its annotation says which, and its docstring what for."""

        def add(body: Callable[..., Any]) -> None:
            @wraps(body)
            def endpoint(**arguments: Any) -> Response:
                result = body(**arguments)
                return as_json(result._asdict() if isinstance(result, Page) else result)

            returns = inspect.signature(body, eval_str=True).return_annotation
            model = page_of(get_args(returns)[0]) if get_origin(returns) is Page else shape(returns)
            tags = [path.split("/")[1]]
            self.router.add_api_route(path, endpoint, methods=[method], response_model=model, tags=list(tags))

        return add
