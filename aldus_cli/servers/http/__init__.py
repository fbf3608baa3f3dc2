"""The vault over HTTP. It only translates to `Aldus` for an owner's token, and to `Agent` for an assistant's."""

from collections.abc import Sequence

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware

from aldus_cli import __version__
from aldus_cli.app import Aldus
from aldus_cli.servers.http import responses
from aldus_cli.servers.http.guards import Authenticated, Guarded
from aldus_cli.servers.http.routes import PREFIX, router

_DESCRIPTION = """Every route but health takes a bearer token from `aldus token add`. An assistant's token reads
what its scopes allow, and changes things only by proposing an action."""


def application(aldus: Aldus, *, hosts: Sequence[str] = (), origins: Sequence[str] = ()) -> FastAPI:
    """`hosts` are the names that it may be reached by besides loopback's, and `origins` the pages that may call it."""
    app = FastAPI(
        title="Aldus",
        version=__version__,
        description=_DESCRIPTION,
        openapi_url=f"{PREFIX}/openapi.json",
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    app.get(f"{PREFIX}/health", name="health", tags=["health"])(_health)
    app.include_router(router())
    responses.handle_in(app)
    # The last added is the first met.
    app.add_middleware(Authenticated, aldus=aldus)
    if origins:
        app.add_middleware(CORSMiddleware, allow_origins=list(origins), allow_methods=["*"], allow_headers=["*"])
    app.add_middleware(Guarded, hosts=hosts, origins=origins)
    return app


def _health() -> dict[str, str]:
    return {"status": "ok"}
