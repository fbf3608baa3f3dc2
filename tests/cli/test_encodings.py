import subprocess
import sys

import pytest

from aldus_cli.text.decoding import decode
from tests.features.formats.helpers import written
from tests.support.feeds import calendar, event

TITLES = {
    "cp1250": "Zadzwoń do żony w środę",
    "cp1251": "Совещание с командой",
    "cp1252": "Größe ändern, Müller",
    "cp932": "会議の準備をする",
    "cp949": "회의 준비하기",
    "gb18030": "准备项目周会",
}
GREEK = "Συνάντηση με την ομάδα"


def meeting(title):
    return calendar(event(title, "DTSTART:20200101T090000", "RRULE:FREQ=DAILY", uid="1")).decode()


@pytest.mark.parametrize(("encoding", "title"), TITLES.items())
def test_a_code_page_is_detected_and_named(cli, encoding, title):
    file = written(cli, "todo.txt", f"{title}\r\n".encode(encoding))
    assert f"read as {encoding}" in cli("import", file, "--dry-run").out
    assert cli.json("import", file)["encoding"] == cli.json("learn", file, "--dry-run")["encoding"] == encoding
    assert f"read as {encoding}" in cli("learn", file, "--dry-run").out
    assert [row["title"] for row in cli.json("list")] == [title]
    assert f"read as {encoding}" in cli("calendar", "add", written(cli, "a.ics", meeting(title).encode(encoding))).out
    assert [row["title"] for row in cli.json("calendar", "events")] == [title]


@pytest.mark.parametrize(("encoding", "title"), TITLES.items())
def test_a_few_words_are_found_at_the_end_of_a_long_english_file(encoding, title):
    text = "Ring the plumber about the kitchen tap\n" * 10_000 + title
    assert decode(text.encode(encoding), "It") == (text, encoding)


@pytest.mark.parametrize(("title", "encoding"), [("Plain", "cp1252"), (GREEK, "utf-8"), (GREEK, "utf-16")])
def test_unicode_is_not_remarked_on(cli, title, encoding):
    file = written(cli, "todo.txt", title.encode(encoding))
    assert cli.json("import", file)["encoding"] is cli.json("learn", file)["encoding"] is None


def test_a_named_encoding_overrules_the_detector(cli):
    cli("import", written(cli, "todo.txt", GREEK.encode("cp1253")), "--encoding", "Windows-1253")
    assert [row["title"] for row in cli.json("list")] == [GREEK]
    notes = written(cli, "notes.md", f"We decided to call it {GREEK}.".encode("cp1253"))
    lesson = cli.json("learn", notes, "--encoding", "cp1253")
    assert lesson["encoding"] == "cp1253" and GREEK in lesson["decisions"][0]["text"]


def test_a_calendar_keeps_its_encoding_until_it_is_changed(cli):
    def titles():
        return [row["title"] for row in cli.json("calendar", "events")]

    cli("calendar", "add", written(cli, "a.ics", meeting(GREEK).encode("cp1253")))
    assert cli.json("calendar", "add", "a", "--encoding", "cp1253")["encoding"] == "cp1253"
    assert "not valid UTF-8" in cli.error("calendar", "add", "a", "--encoding", "utf-8", code=1)
    written(cli, "a.ics", meeting(f"{GREEK} 2").encode("cp1253"))
    cli("calendar", "refresh")
    assert titles() == [f"{GREEK} 2"]
    cli("calendar", "add", "a", "--encoding", "none")
    assert titles() != [f"{GREEK} 2"]
    cli("undo")
    assert titles() == [f"{GREEK} 2"]


@pytest.mark.parametrize(("command", "code"), [(["import"], 2), (["learn"], 2), (["calendar", "add"], 1)])
def test_an_encoding_that_is_unknown_or_does_not_fit_is_refused(cli, command, code):
    file = written(cli, "a.ics", meeting(GREEK).encode("cp1253"))
    for name in ("klingon", "base64", "unicode_escape", ""):
        assert "is not an encoding" in cli.error(*command, file, "--encoding", name, code=2)
    assert "it is not valid UTF-8" in cli.error(*command, file, "--encoding", "utf8", code=code)


def test_a_code_page_on_stdin_is_not_guessed(sh):
    assert "not UTF-8" in sh.error("capture", "-", stdin=TITLES["cp1251"].encode("cp1251"), code=2)


def test_utf8_on_stdin_needs_no_detector():
    code = "import sys, aldus_cli.cli.text_input as t; t.text_from(['-']); sys.exit('chardet' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], input=GREEK.encode(), check=True)
