import inspect
from importlib import import_module

import pytest
import typer
from hypothesis import given
from hypothesis import strategies as st

from aldus_cli.cli import quick
from aldus_cli.cli.main import app

ODD = ["milk", "", "-", "--", "-5", "-h", "--help", "7", "0", "٣", "²", "9" * 5000, "--limit=3", "--jso", "+house"]


def declared(name):
    return import_module(f"aldus_cli.cli.{quick.MODULES[name]}").commands[name]


@pytest.mark.parametrize("name", quick.MODULES)
@given(data=st.data())
def test_a_line_that_is_taken_before_typer_means_what_it_would_to_typer(name, data):
    command, typers = declared(name), typer.main.get_group(app).get_command(None, name)
    flags = [flag for parameter in typers.params for flag in parameter.opts if flag.startswith("--")]
    line = data.draw(
        st.lists(st.sampled_from(flags) | st.sampled_from(["milk", "7"]) | st.sampled_from(ODD), max_size=4)
    )
    if (values := quick.parsed(command, line)) is not None:
        ours = inspect.signature(command.function).bind(**values)
        ours.apply_defaults()
        theirs = typers.make_context(name, list(line)).params
        assert ours.arguments == {key: list(v) or None if isinstance(v, tuple) else v for key, v in theirs.items()}


def test_the_usual_lines_are_taken():
    assert quick.parsed(declared("capture"), ["--as", "thought", "Buy", "ink", "--json"]) == {
        "words": ["Buy", "ink"],
        "kind": "thought",
        "as_json": True,
    }
    assert quick.parsed(declared("list"), ["--limit", "22", "--tag", "a", "--tag", "b"]) == {
        "limit": 22,
        "tag": ["a", "b"],
    }
    assert quick.parsed(declared("now"), ["milk"]) is None


@pytest.mark.parametrize(
    ("line", "hint"), [("next", "now?"), ("73 done", "`aldus done 73`"), ("4 modify", "`aldus edit 4`")]
)
def test_a_taskwarrior_habit_is_told_what_to_type(cli, line, hint):
    assert f"Did you mean {hint}" in cli.error(*line.split(), code=2)


def test_asking_capture_for_help_beside_an_option_files_nothing(cli):
    assert cli("capture", "--as", "thought", "-h").out.startswith("Usage: aldus capture")
    assert cli.ids("list", "--type", "thought") == []
