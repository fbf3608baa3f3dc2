"""Every error in one shape: {"error": {"type", "message"}}."""

from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.responses import Response

from aldus_cli.model.errors import AldusError
from aldus_cli.servers.http.shapes import as_json
from aldus_cli.servers.wire import ERRORS


class Problem(BaseModel):
    type: str
    message: str


class Failure(BaseModel):
    error: Problem


def failure(status: int, type: str, message: str, headers: Mapping[str, str] | None = None) -> Response:
    return as_json({"error": {"type": type, "message": message}}, status, headers)


def of(error: Exception) -> Response:
    for name, (kind, status) in ERRORS.items():
        if isinstance(error, kind):
            return failure(status, name, str(error))
    # Its own message could quote the user's text.
    return failure(500, "internal", f"The server failed unexpectedly ({type(error).__name__}).")


def handle_in(app: FastAPI) -> None:
    @app.exception_handler(AldusError)
    def refused(_: Request, error: Exception) -> Response:
        return of(error)

    @app.exception_handler(RequestValidationError)
    def invalid(_: Request, error: RequestValidationError) -> Response:
        problems = (f"{'.'.join(map(str, one['loc']))}: {one['msg']}" for one in error.errors()[:5])
        return failure(400, "invalid_input", "; ".join(problems) + ".")

    @app.exception_handler(HTTPException)
    def unrouted(_: Request, error: HTTPException) -> Response:
        name = "invalid_input" if error.status_code == 400 else HTTPStatus(error.status_code).name.lower()
        return failure(error.status_code, name, f"{error.detail}.", error.headers)
