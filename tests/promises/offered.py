"""What the product offers today, in the notation of interface.toml: for each name, a list of words."""

import asyncio
import inspect
import shlex
from functools import reduce

import typer

import aldus_cli
from aldus_cli import Aldus, Client, config, settings
from aldus_cli.cli.main import app
from aldus_cli.model.operations import PROFILES
from aldus_cli.servers import http, mcp
from aldus_cli.servers.wire import ERRORS
from eval.promises import specimen

# The real crontab would change the table of whoever runs this.
CRONTAB = '#!/bin/sh\n[ "$1" = - ] && exec cat > "$HOME/table"\ncat "$HOME/table" 2>/dev/null || true\n'
# The ids are those of the specimen.
TOUR = """
add Write the annual report by today 11am; today; now; plan; week; review; list; inbox; show 1; answer {question} none
day friday; place 1 tomorrow; unplace 1; thought
decision; memory; context; search contract; calendar events; cron install; cron status; approve; ask the contract
redact 'Write to dana@example.com'; log; undo; export; export -o {root}/export.json; import {root}/export.json
mirror {root}/notes; backup {root}/backup.aldus; add Buy stamps; restore {root}/backup.aldus --yes; doctor; key
key recovery
"""


def _word(name, is_required):
    return f"{name}!" if is_required else name


def commands(command=None, path=""):
    command = command or typer.main.get_group(app)
    arguments = [one for one in command.params if one.param_type_name == "argument"]
    words = [_word(f"<{at}>{'...' * (one.nargs < 0)}", one.required) for at, one in enumerate(arguments, 1)]
    for one in (one for one in command.params if one not in arguments):
        words += [_word(flag + "=" * (not one.is_flag), one.required) for flag in (*one.opts, *one.secondary_opts)]
    found = {path or "aldus": words}
    for name in command.list_commands(None) if hasattr(command, "list_commands") else ():
        found |= commands(command.get_command(None, name), f"{path} {name}".strip())
    return found


def json_fields(cli):
    """From a life that has something of everything, and then a run of each command. A list is as its items."""
    found, known, run = {}, commands(), cli.json

    def paths(value, start):
        for item in value if isinstance(value, list) else ():
            yield from paths(item, start)
        for name, item in value.items() if isinstance(value, dict) else ():
            yield start + name
            yield from paths(item, f"{start}{name}.")

    def recorded(*words, **options):
        value, two = run(*words, **options), " ".join(map(str, words[:2]))
        found.setdefault(two if two in known else words[0], {}).update(dict.fromkeys(paths(value, "")))
        return value

    (cli.root / "crontab").write_text(CRONTAB)
    (cli.root / "crontab").chmod(0o755)
    cli.env |= {"PATH": f"{cli.root}:{cli.env['PATH']}", "ALDUS_PASSPHRASE": "the first test passphrase"}
    cli.json = recorded
    specimen.live(cli)
    question = next(one["id"] for one in run("inbox") if "February 30" in one["text"])
    for line in TOUR.strip().replace("\n", ";").split(";"):
        recorded(*(word.format(root=cli.root, question=question) for word in shlex.split(line)))
    return found


def _properties(schema):
    return [_word(name, name in schema.get("required", ())) for name in schema.get("properties", ())]


def tools():
    return {tool.name: _properties(tool.input_schema) for tool in asyncio.run(mcp.server("full").list_tools())}


def profiles():
    return {name: [tool.name for tool in asyncio.run(mcp.server(name).list_tools())] for name in PROFILES}


def routes(aldus):
    document, found = http.application(aldus).openapi(), {}
    for path, methods in document["paths"].items():
        for method, route in methods.items():
            words = [_word(one["name"], one["required"]) for one in route.get("parameters", ()) if one["in"] != "path"]
            body = route.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema", {})
            for option in body.get("anyOf", [body]):
                words += _properties(document["components"]["schemas"].get(option.get("$ref", "").split("/")[-1], {}))
            found[f"{method.upper()} {path}"] = words
    return found


def python(aldus, env, names):
    """An argument that may be given by position has that after its name."""
    loaded = settings.load(env=env)
    # Nothing is sent: a client connects at its first call.
    with Client("http://127.0.0.1:1", "unused") as client:
        roots = {
            "Aldus": Aldus,
            "Client": Client,
            "aldus": aldus,
            "agent": aldus.acting_as("assistant"),
            "client": client,
        }
        roots |= {name: getattr(Aldus, name)(settings=loaded) for name in ("sealer", "keys", "installation")}
        found = {}
        for name in names:
            root, *rest = name.split(".")
            if method := reduce(lambda holder, part: getattr(holder, part, None), rest, roots[root]):
                taken = inspect.signature(method).parameters.values() if callable(method) else ()
                found[name] = [_argument(one, at) for at, one in enumerate(taken, 1)]
        return found


def _argument(one, at):
    if one.kind in (one.VAR_POSITIONAL, one.VAR_KEYWORD):
        return f"*:{at}" if one.kind is one.VAR_POSITIONAL else "**"
    return _word(one.name if one.kind is one.KEYWORD_ONLY else f"{one.name}:{at}", one.default is one.empty)


def others():
    errors = {name: kind for name in aldus_cli.__all__ if issubclass(kind := getattr(aldus_cli, name), Exception)}
    return {
        "exit codes": [f"{name}={kind.exit_code}" for name, kind in errors.items()],
        "http errors": [f"{name}={status}" for name, (_, status) in ERRORS.items()],
        "settings": list(config.KEYS),
    }
