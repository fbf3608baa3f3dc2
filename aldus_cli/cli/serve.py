"""mcp, serve and token."""

import socket
from dataclasses import replace
from importlib.util import find_spec
from typing import Annotated

import typer

from aldus_cli import settings
from aldus_cli.cli import output
from aldus_cli.cli.arguments import Json, family, option
from aldus_cli.cli.output import Cell, Styled, table
from aldus_cli.cli.prompts import TerminalPrompts, opened
from aldus_cli.model.errors import InvalidInput, Refused
from aldus_cli.model.operations import PROFILES

app, token = family(), family()
app.add_typer(token, name="token")

Name = Annotated[str, typer.Argument(metavar="NAME", show_default=False)]
_EXTRAS = {"mcp": ("mcp",), "server": ("fastapi", "uvicorn")}


@app.command()
def mcp(
    profile: Annotated[str, typer.Option(metavar="NAME", help=f"Which tools: {', '.join(PROFILES)}.")] = "full",
) -> None:
    """Connect an AI assistant, by MCP over stdio. The assistant's program starts this.

    \b
    aldus mcp --profile memory
    """
    if profile not in PROFILES:
        raise InvalidInput(f"There is no profile “{profile}”. Choose from: {', '.join(PROFILES)}.")
    _need("mcp")
    from aldus_cli.servers.mcp import server

    server(profile).run()


@app.command()
def serve(
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any that is free.")] = 8765,
    hosts: Annotated[list[str] | None, option("--allow-host", "NAME", "Another name that it is reached by.")] = None,
    origins: Annotated[list[str] | None, option("--allow-origin", "URL", "A web page that may call it.")] = None,
) -> None:
    """Serve the vault over HTTP, under /v1, until stopped.

    \b
    aldus token add scripts --owner
    aldus serve --port 8765
    """
    _need("server")
    import uvicorn

    from aldus_cli.app import Aldus
    from aldus_cli.servers.http import application
    from aldus_cli.servers.http.guards import LOOPBACK

    # Where the server happens to be started says nothing of its clients' projects.
    anywhere = replace(settings.load(), folder=None)
    with Aldus.open(settings=anywhere, prompts=TerminalPrompts()) as aldus, _listening(host, port) as listener:
        served = application(aldus, hosts=[host, *(hosts or ())], origins=[one.rstrip("/") for one in origins or ()])
        output.notice(f"Serving http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/v1")
        if host not in LOOPBACK:
            output.notice("That is plain HTTP, open to the network: put a TLS proxy or a tunnel in front of it.")
        if not aldus.tokens.find():
            output.notice("Nobody can call it yet. Make a token: aldus token add NAME")
        # No access log: a query may hold the user's words.
        uvicorn.Server(uvicorn.Config(served, log_level="error", access_log=False, server_header=False)).run([listener])


@token.callback(invoke_without_command=True)
def list_tokens(ctx: typer.Context, as_json: Json = False) -> None:
    """List, make and revoke the HTTP server's tokens.

    \b
    aldus token
    """
    if ctx.invoked_subcommand is None:
        with opened() as aldus:
            found, say = aldus.tokens.find(), aldus.voice()
        rows: list[list[Cell]] = [["", one.name, one.role, Styled(say.when(one.created_at), "dim")] for one in found]
        output.report(
            as_json, found, lambda: table(rows, main=1) or ["There are no tokens. Make one: aldus token add NAME"]
        )


@token.command()
def add(
    name: Name,
    owner: Annotated[
        bool, typer.Option("--owner", help="It can do all that you can. Otherwise it is an assistant's.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Make a token, and print it. It cannot be shown again.

    \b
    aldus token add editor
    aldus token add scripts --owner
    """
    with opened() as aldus:
        made = aldus.tokens.add(name, "owner" if owner else "assistant")
    output.report(as_json, made, lambda: [made.secret or ""])
    output.notice(f"That is {'the owner' if owner else 'an assistant'}'s token. Keep it now: only its hash is stored.")


@token.command()
def revoke(name: Name, as_json: Json = False) -> None:
    """End a token, from the next request.

    \b
    aldus token revoke editor
    """
    with opened() as aldus:
        ended = aldus.tokens.revoke(name)
    output.report(as_json, ended, lambda: [f"The token {ended.name} is revoked."])


def _need(extra: str) -> None:
    if not all(map(find_spec, _EXTRAS[extra])):
        raise Refused(f"That needs the extra `{extra}`. In Aldus's checkout, run: pipx install --force '.[{extra}]'")


def _listening(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise Refused(f"Cannot listen on {host}, port {port}: {error.strerror}. Choose another with --port.") from None
    # Connections inherit it. Without it each answer's body waits 40 ms for its head to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
