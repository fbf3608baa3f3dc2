"""The plan and the streams."""

from typing import Annotated

from fastapi import Query

from aldus_cli.features.planner.streams import Stream
from aldus_cli.features.planner.views import Day, Now, Week
from aldus_cli.servers.http.routing import Anyone, Owner, Page, Paging, Routes

routes = Routes()


@routes("GET", "/plan")
def today(caller: Anyone) -> Day:
    return caller.today()


@routes("POST", "/plan")
def plan(aldus: Owner) -> Day:
    """Plan the day anew."""
    return aldus.planner.plan()


@routes("GET", "/plan/now")
def now(caller: Anyone) -> Now:
    return caller.now()


@routes("GET", "/plan/week")
def week(caller: Anyone, days: Annotated[int, Query(ge=1, le=62)] = 7) -> Week:
    return caller.planner.week(days)


@routes("GET", "/streams")
def streams(caller: Anyone, paged: Paging) -> Page[Stream]:
    return paged(caller.planner.streams())
