import re
import subprocess

import pytest
from rich.cells import cell_len

AWKWARD = "Fix [bold]x[/] {0} {name} %s $(id) `id` [unclosed 🎉 :smile: \\n"
ESCAPES = "Fix \x1b]0;title\x07\x1b[2J\x9b31m \u202eevil\rover\x00"


def test_capture_works_unquoted(sh):
    assert sh.json("capture", "it", "is", "-5", "outside", "-h", "--ish")["thoughts"][0]["text"] == (
        "it is -5 outside -h --ish"
    )


@pytest.mark.parametrize("arguments", [["-"], []])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_capture_reads_stdin(sh, arguments, encoding):
    sh("capture", *arguments, stdin="Buy 茶叶\n".encode(encoding))
    assert sh.json("show", 1)["input"] == "Buy 茶叶"


def test_markup_and_format_strings_show_as_typed(cli):
    assert AWKWARD in cli("capture", "--as", "commitment", AWKWARD).out
    cli("note", 1, AWKWARD)
    for command in (["list"], ["show", 1], ["today"], ["now"], ["done", 1]):
        assert AWKWARD in cli(*command).out
    assert AWKWARD[:40] in cli("log").out


def test_escapes_are_never_played_and_never_lost(sh):
    sh("capture", "--as", "commitment", "-", stdin=ESCAPES.encode())
    sh("edit", 1, "--project", "a\x1b[31m", "--tag", "b\x1b[31m")
    for command in (["list"], ["show", 1], ["today"], ["log"], ["project"], ["export"], ["list", "+\x1b[2J"]):
        without_colour = re.sub(r"\x1b\[(0|1|2|33|36)m", "", sh.screen(*command))
        assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", without_colour)
    assert sh.json("show", 1)["input"] == ESCAPES


def test_chinese_columns_line_up(cli):
    for title in ("给奶奶买生日礼物", "Buy stamps", "Wrap 🎁 for 王"):
        cli.commit(title, "--deadline", "friday")
    assert len({cell_len(line.partition("by Fri")[0]) for line in cli("list").out.splitlines()}) == 1


def test_a_screen_cuts_and_colours_and_a_pipe_does_neither(sh):
    title = "Sand " + "很长的" * 60 + " door"
    sh.commit(title, "--deadline", "friday")
    piped = sh("list").out
    assert title in piped
    assert "\x1b" not in piped
    assert "\x1b[" in sh.screen("list")
    sh.env["NO_COLOR"] = "1"
    [line] = sh.screen("list", size=(24, 60)).splitlines()
    assert cell_len(line) <= 60
    assert line.endswith("by Fri 13 Mar")
    assert "\x1b" not in line
    assert max(map(cell_len, sh.screen("show", 1, size=(24, 60)).splitlines())) <= 60


@pytest.mark.parametrize("command", [["export"], ["list"], ["--help"]])
def test_a_closed_pipe_is_no_error(sh, command):
    sh.commit("Sand the door")
    with sh.spawn(*command) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("", 0)


def test_output_that_cannot_be_written_is_an_error(sh):
    sh.commit("Sand the door")
    with open("/dev/full", "w") as full, sh.spawn("export", stdout=full) as process:  # noqa: PTH123
        assert (process.stderr.read(), process.wait()) == (
            "aldus: Cannot write the output: No space left on device.\n",
            1,
        )


@pytest.mark.parametrize(
    ("arguments", "stdin", "code", "message"),
    [
        ([""], None, 2, "is empty"),
        ([" \u200b\t"], None, 2, "is empty"),
        (["-"], b"", 2, "is empty"),
        ([], None, 2, "no terminal"),
        (["-"], b"caf\xe9", 2, "not UTF-8"),
        (["caf\udce9"], None, 2, "not UTF-8"),
        (["-"], b"x" * (256 * 1024 + 1), 1, "256 KiB"),
        (["--as", "wish", "x"], None, 2, "not a type"),
    ],
    ids=range(8),
)
def test_text_that_cannot_be_kept_gives_one_line(sh, arguments, stdin, code, message):
    assert message in sh.error("capture", *arguments, stdin=stdin, code=code)
    assert sh.json("export")["inputs"] == []


def test_an_endless_input_is_refused(sh):
    with (
        subprocess.Popen(["yes"], stdout=subprocess.PIPE) as yes,
        sh.spawn("capture", "-", stdin=yes.stdout) as process,
    ):
        assert "256 KiB" in process.communicate(timeout=60)[1]
        yes.kill()


def test_a_text_of_exactly_the_limit_is_kept(sh):
    sh("capture", "-", stdin=b"x" * 256 * 1024 + b"\n")
    assert len(sh.json("export")["inputs"][0]["text"]) == 256 * 1024


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["show", "7"], 1, "no record 7"),
        (["show", "9" * 25], 1, "no record"),
        (["show", "seven"], 1, "No record matches “seven”"),
        (["done", "5-2"], 2, "runs upwards"),
        (["done"], 2, "aldus done --help"),
        (["capture", "--privat", "see", "the", "doctor"], 2, "Did you mean --private?"),
        (["list", "due.over:friday"], 2, "not a filter"),
        (["lsit"], 2, "Did you mean list?"),
        (["list", "--colour"], 2, "--colour"),
    ],
)
def test_a_bad_command_line_gives_one_line(cli, arguments, code, message):
    assert message in cli.error(*arguments, code=code)
