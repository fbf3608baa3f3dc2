"""model."""

import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from aldus_cli.cli import output
from aldus_cli.cli.arguments import Json, family, option
from aldus_cli.cli.output import Cell, Line, Styled, table, wrapped
from aldus_cli.cli.prompts import opened
from aldus_cli.features.llm.calls import MEANINGS, Outcome, Usage
from aldus_cli.features.llm.models import ModelStatus
from aldus_cli.features.llm.policy import Route
from aldus_cli.features.llm.queue import Backlog
from aldus_cli.model.errors import InvalidInput
from aldus_cli.text.voice import Voice

if TYPE_CHECKING:
    from aldus_cli.features.llm.connection_check import Check

app, model = family(), family()
app.add_typer(model, name="model")

Provider = Annotated[str, typer.Argument(metavar="PROVIDER", help="anthropic, openai or an endpoint's address.")]
_LEVELS = (
    "text is sent as it is",
    "emails, web addresses, long numbers, passwords and whatever is no word are masked",
    "people, money, emails, web addresses, long numbers and codes are masked",
    "people, organisations, projects, money, addresses, long numbers and codes are masked",
    "nothing leaves this machine",
)


@model.callback(invoke_without_command=True)
def status(ctx: typer.Context, as_json: Json = False) -> None:
    """Show and choose the language model, and its limits.

    \b
    aldus model
    aldus model use anthropic
    """
    if ctx.invoked_subcommand is None:
        with opened() as aldus:
            _report(aldus.models.status(), aldus.voice(), as_json)


@model.command()
def use(
    provider: Annotated[str, typer.Argument(metavar="PROVIDER", help="anthropic, openai or offline.")],
    name: Annotated[str | None, option("--model", "NAME", "The fast model, which reads.")] = None,
    strong: Annotated[str | None, option("--strong-model", "NAME", "For checks and questions.")] = None,
    base_url: Annotated[str | None, option("--base-url", "URL", "Another endpoint that speaks its protocol.")] = None,
    local: Annotated[bool, typer.Option("--local", help="It is yours: send it private text, unmasked.")] = False,
    for_private: Annotated[bool, typer.Option("--for-private", help="Use it for private text alone.")] = False,
    key_env: Annotated[str | None, option("--key-env", "NAME", "The variable that holds its key.")] = None,
    as_json: Json = False,
) -> None:
    """Turn a model on, or with `offline` off. Nothing is sent before this.

    \b
    aldus model use anthropic
    aldus model use openai --model qwen3 --base-url http://127.0.0.1:8080/v1 --local
    aldus model use offline
    """
    with opened() as aldus:
        found = aldus.models.use(
            provider,
            model=name,
            strong_model=strong,
            base_url=base_url,
            local=local,
            for_private=for_private,
            key_env=key_env,
        )
        _report(found, aldus.voice(), as_json)
    if found.main or found.private:
        output.notice("What you capture from now on is read in the background. Try the connection: aldus model check")


@model.command("set")
def set_limit(
    name: Annotated[str, typer.Argument(metavar="LIMIT", help="One of those that `aldus model` shows.")],
    value: Annotated[str, typer.Argument(metavar="NUMBER", help="Or `default`.")],
    as_json: Json = False,
) -> None:
    """Change the data level or a limit on spending.

    \b
    aldus model set level 2
    aldus model set daily_tokens 50000
    """
    digits = value.replace(",", "").replace("_", "")
    if value != "default" and not (digits.isascii() and digits.isdigit() and len(digits) < 18):
        raise InvalidInput("Give a whole number, or `default`.")
    with opened() as aldus:
        found = aldus.models.set_limit(name.replace("-", "_"), None if value == "default" else int(digits))
        _report(found, aldus.voice(), as_json)


@model.command()
def key(
    provider: Provider,
    remove: Annotated[bool, typer.Option("--remove", help="Take it out.")] = False,
    as_json: Json = False,
) -> None:
    """Keep an endpoint's API key in the keychain. It is asked for, or read from stdin.

    \b
    aldus model key anthropic
    aldus model key https://models.example.com/v1
    """
    from getpass import getpass

    with opened() as aldus:
        secret = None if remove else getpass("API key: ") if sys.stdin.isatty() else sys.stdin.readline(4096)
        aldus.models.set_key(provider, secret)
        advice = aldus.models.status().key_advice
    said = f"The key for {provider} is {'no longer ' * remove}in the keychain."
    output.report(as_json, {"provider": provider, "stored": not remove}, lambda: [said])
    for line in advice:
        output.notice(line)


@model.command()
def check(as_json: Json = False) -> None:
    """Make one real call to each model in use, with fixed and harmless text.

    \b
    aldus model check
    """
    with opened() as aldus:
        checks = aldus.models.check()
    output.report(as_json, checks, lambda: _check_lines(checks))
    raise typer.Exit(int(not all(one.ok for one in checks)))


@model.command()
def usage(
    days: Annotated[int, typer.Option(min=1, max=36500, metavar="N", help="How far back.")] = 30,
    calls: Annotated[int, typer.Option(min=0, max=10**6, metavar="N", help="How many calls to list.")] = 10,
    as_json: Json = False,
) -> None:
    """Show calls and refusals by outcome, and the tokens spent.

    \b
    aldus model usage --days 7
    """
    with opened() as aldus:
        found = aldus.models.usage(days, latest=calls)
        output.report(as_json, found, lambda: _usage_lines(found, aldus.voice()))


@model.command()
def withheld(as_json: Json = False) -> None:
    """Show the memories that a model proposed and the checks kept out.

    \b
    aldus model withheld
    """
    with opened() as aldus:
        found = aldus.models.withheld()
    rows: list[list[Cell]] = [
        [f"input {one.input_id}", one.text, Styled(f"from “{one.quote}”: {one.why}", "dim")] for one in found
    ]
    lines = [*table(rows, main=1, whole=True), "To keep one anyway: aldus memory add TEXT"]
    output.report(as_json, found, lambda: lines if found else ["Nothing has been withheld."])


def backlog_lines(backlog: Sequence[Backlog], say: Voice) -> Iterator[Line]:
    for one in backlog:
        doing = {"waiting": "waiting", "running": "being read", "failed": "not read"}[one.status]
        until = f" until {say.near(one.next_try)}" if one.next_try else ""
        again = ". To try again: aldus enrich --retry" if one.status == "failed" else ""
        why = f": {one.why}" if one.why and one.status != "running" else ""
        yield from wrapped(f"{one.inputs} input{'s' * (one.inputs > 1)} {doing}{until}{why}{again}")


def _report(found: ModelStatus, say: Voice, as_json: bool) -> None:
    output.report(as_json, found, lambda: _status_lines(found, say))


def _status_lines(found: ModelStatus, say: Voice) -> Iterator[Line]:
    if not (found.main or found.private):
        yield "Offline: nothing is sent anywhere. To turn a model on: aldus model use anthropic, or openai"
    yield from wrapped(_route(found.main)) if found.main else ()
    yield from wrapped(f"For private text: {_route(found.private)}") if found.private else ()
    notes = {"level": _LEVELS[found.limits.level], "daily_tokens": f"{found.spent_today:,} spent today"}
    rows: list[list[Cell]] = [
        ["", name, f"{value:,}", Styled(notes.get(name, ""), "dim")] for name, value in found.limits.to_dict().items()
    ]
    yield from table(rows, main=2, indent="  ", whole=True)
    if found.main and not found.shows_memories:
        yield Styled("Memories are not shown to it. To allow that: aldus permissions grant memory.ai_assist", "dim")
    yield from found.key_advice
    yield from backlog_lines(found.backlog, say)


def _route(route: Route) -> str:
    models = (
        route.model if route.model == route.strong_model else f"{route.model} reads and {route.strong_model} checks"
    )
    return (
        f"{route.provider} at {route.base_url} ({'local, so nothing is masked' if route.local else 'remote'}): {models}"
    )


def _check_lines(checks: Sequence["Check"]) -> Iterator[Line]:
    for one in checks:
        yield from wrapped(f"{one.provider} {one.model}: {one.problem or f'answered in {one.seconds:.1f} s'}")


def _usage_lines(found: Usage, say: Voice) -> Iterator[Line]:
    yield f"Today: {found.spent_today:,} of {found.daily_tokens:,} tokens"
    if not found.outcomes:
        yield f"No calls since {say.day(found.since)}."
        return
    yield from ("", Styled(f"Since {say.day(found.since)}", "bold"))
    totals: list[list[Cell]] = [
        [str(t.calls), t.outcome, f"{t.charged:,} tokens", Styled(MEANINGS.get(Outcome(t.outcome), ""), "dim")]
        for t in found.outcomes
    ]
    yield from table(totals, main=2)
    calls: list[list[Cell]] = [
        [say.when(c.at), c.purpose, c.model, f"level {c.level}", c.outcome, f"{c.charged:,} tokens"]
        for c in found.calls
    ]
    yield from ("", Styled("Latest", "bold"), *table(calls, main=2)) if calls else ()
