"""What the manual promises to programs is still offered."""

import tomllib
from pathlib import Path

import pytest

from aldus_cli import Aldus
from aldus_cli.features.planner.results import Now
from tests.promises import offered

PROMISED = tomllib.loads(Path(__file__).with_name("interface.toml").read_text(encoding="utf-8"))


def breaches(promised, found):
    problems = [f"{name} is gone" for name in promised if name not in found]
    for name in promised.keys() & found.keys():
        words, has = promised[name].split(), {word.rstrip("!") for word in found[name]}
        problems += [f"{name} has lost {word}" for word in words if word.rstrip("!") not in has]
        problems += [f"{name} now needs {word[:-1]}" for word in found[name] if word[-1] == "!" and word not in words]
    return problems


@pytest.mark.parametrize("part", ["commands", "tools", "profiles", "others"])
def test_names_and_arguments(part):
    assert breaches(PROMISED[part], getattr(offered, part)()) == []


def test_json_fields(cli):
    assert breaches(PROMISED["json"], offered.json_fields(cli)) == []


def test_routes(aldus):
    assert breaches(PROMISED["routes"], offered.routes(aldus)) == []


def test_python(aldus, cli):
    assert breaches(PROMISED["python"], offered.python(aldus, cli.env, PROMISED["python"])) == []


def test_a_removed_json_field_is_caught(monkeypatch, cli):
    whole = Now.to_dict
    monkeypatch.setattr(Now, "to_dict", lambda now: {k: v for k, v in whole(now).items() if k != "reason"})
    assert breaches(PROMISED["json"], offered.json_fields(cli)) == ["now has lost reason"]


def test_a_removed_method_and_a_lost_default_are_caught(monkeypatch, aldus, cli):
    monkeypatch.delattr(Aldus, "tick")
    monkeypatch.setattr(Aldus.backup, "__kwdefaults__", None)
    found = offered.python(aldus, cli.env, PROMISED["python"])
    assert breaches(PROMISED["python"], found) == ["aldus.tick is gone", "aldus.backup now needs force"]


@pytest.mark.parametrize(
    ("then", "now", "found"),
    [
        ("a", "a b", []),
        ("a!", "a", []),
        ("a b", "b", ["f has lost a"]),
        ("a:1", "b:1 a:2", ["f has lost a:1"]),
        ("a", "a!", ["f now needs a"]),
        ("", "a!", ["f now needs a"]),
    ],
)
def test_growth_passes_and_nothing_else(then, now, found):
    assert breaches({"f": then}, {"f": now.split(), "g": ["c!"]}) == found
