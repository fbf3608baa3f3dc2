"""The interface may grow and never shrink. A failure here is mended in the code, never in `interface.txt`."""

import pytest

from aldus_cli import Aldus
from aldus_cli.cli import main
from aldus_cli.features.planner.views import Now
from aldus_cli.features.records.work import Work
from aldus_cli.model.operations import OPERATIONS, PROFILES
from eval import interface
from eval.promises import commands, library, outputs, pin, servers


def items(*lines):
    return {tuple(line.split(" | ")) for line in lines}


def pinned(*owners):
    return {item for item in pin.read() if item[0].startswith(owners)}


def test_all_that_is_pinned_is_still_offered():
    found = pin.breaches(pin.read(), interface.offered())
    assert not found, "\n".join(found)


def test_the_json_of_every_command_is_pinned():
    with_json = {path for path, one in commands.every_command() if any("--json" in p.opts for p in one.params)}
    unpinned = with_json - {owner.removeprefix("json ") for owner, *_ in pinned("json ")}
    assert unpinned == outputs.NOT_RUN, "Add it to TOUR in eval/promises/outputs.py, and run `make pin`."


def test_a_removed_command_is_caught(monkeypatch):
    monkeypatch.delitem(main._MODULES, "redo")
    assert "gone: command aldus redo | --json | optional" in pin.breaches(pinned("command "), set(commands.items()))


def test_a_removed_json_field_is_caught(monkeypatch, tmp_path):
    cli, whole = outputs.Recorder(tmp_path), Now.to_dict
    monkeypatch.setattr(Now, "to_dict", lambda now: {k: v for k, v in whole(now).items() if k != "reason"})
    cli.commit("Send Dana the contract by Friday")
    cli.json("now")
    assert "gone: json aldus now | .reason | text" in pin.breaches(pinned("json aldus now"), cli.items)


def test_a_tool_that_leaves_a_profile_is_caught(monkeypatch):
    monkeypatch.setitem(PROFILES, "today", tuple(name for name in PROFILES["today"] if name != "now"))
    assert pin.breaches(pinned("mcp "), set(servers.tools())) == ["gone: mcp profile today | now"]


def test_a_removed_route_is_caught(monkeypatch):
    monkeypatch.delitem(OPERATIONS, "planner.streams")
    found = pin.breaches(pinned("http "), set(servers.routes()))
    assert "gone: http GET /v1/streams | query limit | optional" in found


def test_a_removed_method_and_a_lost_default_are_caught(monkeypatch):
    monkeypatch.delattr(Work, "skip")
    monkeypatch.setattr(Aldus.search, "__defaults__", None)
    found = pin.breaches(pinned("python "), set(library.items(pin.read())))
    assert "gone: python Aldus.work.skip() | returns | Commitment" in found
    assert "now required: python Aldus.search() | limit | required" in found


@pytest.mark.parametrize(
    ("then", "now", "found"),
    [
        (["f | a | optional"], ["f | a | optional", "f | b | optional", "g | c | required"], []),
        (["f | a | required"], ["f | a | optional"], []),
        (["f | .a"], ["f | .a | text"], []),
        (["f | .a | text"], ["f | .a | number"], ["gone: f | .a | text"]),
        (["f | a | optional"], ["f"], ["gone: f | a | optional"]),
        (["f | a | optional"], ["f | a | required"], ["now required: f | a | required"]),
        (["f"], ["f | a | required"], ["now required: f | a | required"]),
    ],
)
def test_growth_passes_and_nothing_else(then, now, found):
    assert pin.breaches(items(*then), items(*now)) == found


def test_pinning_only_adds(tmp_path):
    path = tmp_path / "interface.txt"
    path.write_text("f | b | required\n")
    assert pin.extend(items("f | b | optional", "f | a | optional"), path) == 2
    with pytest.raises(SystemExit, match=r"gone: f \| a"):
        pin.extend(items("f | b | optional", "g"), path)
    assert path.read_text() == "f | a | optional\nf | b | optional\nf | b | required\n"
