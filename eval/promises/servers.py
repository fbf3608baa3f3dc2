"""The MCP tools and the HTTP routes, from the schemas that the servers publish."""

import asyncio
from collections.abc import Iterator
from typing import Any

from aldus_cli.model.operations import PROFILES
from aldus_cli.servers import http, mcp
from aldus_cli.servers.wire import ERRORS
from eval.harness import bench
from eval.promises.pin import Item, need

Schema = dict[str, Any]


def tools() -> Iterator[Item]:
    for profile in PROFILES:
        for tool in asyncio.run(mcp.server(profile).list_tools()):
            yield f"mcp profile {profile}", tool.name
            yield from _taken(f"mcp tool {tool.name}", tool.input_schema, tool.input_schema.get("$defs", {}))


def routes() -> Iterator[Item]:
    with bench() as opened:
        document = http.application(opened.aldus).openapi()
    shapes, returned = document["components"]["schemas"], set[str]()
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            owner = f"http {method.upper()} {path}"
            yield from _request(owner, operation, shapes)
            for status, response in operation["responses"].items():
                if status.startswith("2"):
                    yield from _given(owner, status, _content(response), shapes, returned)
    yield from (("http error", name, str(status)) for name, (_, status) in ERRORS.items())


def _request(owner: str, operation: Schema, shapes: Schema) -> Iterator[Item]:
    for one in operation.get("parameters", ()):
        yield from _parameter(owner, f"{one['in']} {one['name']}", one["schema"], one["required"], shapes)
    if body := operation.get("requestBody"):
        yield from _parameter(owner, "body", _content(body), body.get("required", False), shapes)


def _taken(owner: str, schema: Schema, shapes: Schema) -> Iterator[Item]:
    yield (owner,)
    for name, field in schema.get("properties", {}).items():
        yield from _parameter(owner, name, field, name in schema.get("required", ()), shapes)


def _parameter(owner: str, name: str, schema: Schema, is_required: bool, shapes: Schema) -> Iterator[Item]:
    yield owner, name, need(is_required)
    for prefix, option in _options(schema):
        option = shapes[_named(option)] if "$ref" in option else option
        for accepted in option.get("enum") or [option.get("type", "anything")]:
            yield owner, name, f"accepts {prefix}{accepted}"
        if "properties" in option:
            yield from _taken(f"{owner} {name}", option, shapes)


def _given(owner: str, name: str, schema: Schema, shapes: Schema, seen: set[str]) -> Iterator[Item]:
    for prefix, option in _options(schema):
        if option.get("type") != "null":
            yield owner, name, f"{prefix}{_named(option) or option.get('type', 'anything')}"
        if (shape := _named(option)) and shape not in seen:
            seen.add(shape)
            yield from ((f"http shape {shape}", str(value)) for value in shapes[shape].get("enum", ()))
            for field, described in shapes[shape].get("properties", {}).items():
                yield from _given(f"http shape {shape}", field, described, shapes, seen)


def _options(schema: Schema, prefix: str = "") -> Iterator[tuple[str, Schema]]:
    if "items" in schema:
        yield from _options(schema["items"], f"{prefix}list of ")
    elif options := schema.get("anyOf") or schema.get("oneOf"):
        for option in options:
            yield from _options(option, prefix)
    else:
        yield prefix, schema


def _content(message: Schema) -> Schema:
    return message.get("content", {}).get("application/json", {}).get("schema", {})


def _named(schema: Schema) -> str:
    return schema.get("$ref", "").rpartition("/")[2]
