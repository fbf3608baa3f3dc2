"""Files that are absurd or large, given to a process that has little memory."""

import resource

import pytest

from tests.features.formats.helpers import written
from tests.support.driver import Shell

MILLIONS = 10_000_000
OURS = '{"format":"aldus","version":1,"schema":12,'


def memory_of(megabytes):
    return lambda: resource.setrlimit(resource.RLIMIT_DATA, (megabytes * 2**20,) * 2)


@pytest.mark.parametrize(
    ("command", "name", "head", "piece", "count", "cause"),
    [
        ("import", "a.json", "[", "{},", MILLIONS, "objects"),
        ("import", "a.json", "[", "{},", 100_000, "no tasks"),
        ("import", "a.json", '[{"tags":[', '"",', MILLIONS, "values"),
        ("import", "a.json", "[", "[", MILLIONS, "nested"),
        ("import", "a.json", OURS + '"inputs":[', "{},", MILLIONS, "tiny items"),
        ("import", "a.json", OURS + '"inputs":', "[", MILLIONS, "nested"),
        ("import", "a.json", OURS + '"tables":{"record":[', "{},", MILLIONS, "damaged"),
        ("import", "a.json", OURS + '"tables":{"record":[{"text":"', "abc", MILLIONS, "16 MB"),
        ("import", "a.txt", "", "a\n", MILLIONS, "250,000 lines"),
        ("import", "a.txt", "Buy milk\n", "@a ", 3_000_000, "Line 2"),
        ("import", "a.md", "", "- [ ] a\n", 3_000_000, "250,000 lines"),
        ("import", "a.csv", "title,due\nx,", "abc", MILLIONS, "Line 2"),
        ("import", "a.csv", "title,due" + "," * 9000 + "\n", "a\n", 100_000, "cells"),
        ("import", "a.csv", "TYPE,CONTENT\n", ",\n", MILLIONS, "250,000 lines"),
        ("import", "a.ics", "BEGIN:VCALENDAR\n", "BEGIN:VTODO\n", 2_000_000, "components"),
        ("learn", "a.json", "[", "{},", MILLIONS, "values"),
        ("learn", "a.json", "[", "[", MILLIONS, "nested"),
        ("learn", "a.jsonl", "", "{}\n", MILLIONS, "500,000 lines"),
        ("learn", "a.jsonl", '{"role":"user","content":"Hello"}\n{"content":[', "{},", MILLIONS, "line 2"),
        ("learn", "a.md", "User: a\nAssistant: b", "abc", MILLIONS, "characters"),
        ("learn", "a.md", "", "Go. ", 150_000, "sentences"),
    ],
    ids=lambda value: str(value)[-14:],
)
def test_it_is_refused_with_its_cause(sh, command, name, head, piece, count, cause):
    file = written(sh, name, head + piece * count)
    if name.endswith(".jsonl"):
        sh("list")  # a transcript makes no vault
    outcome = sh.attempt(command, str(file), preexec_fn=memory_of(600))
    file.unlink()
    assert outcome.code in (1, 2)
    assert "Traceback" not in outcome.err
    assert cause in outcome.err.splitlines()[-1]


def test_our_own_export_is_never_held_whole(sh, aldus):
    sh("capture", "Buy milk")
    aldus._ws.vault.run(
        """WITH RECURSIVE up (n) AS (SELECT 2 UNION SELECT n + 1 FROM up WHERE n < 20000)
        INSERT INTO input (id, number, text, captured_at, actor, literal, private, filed)
        SELECT n, n, printf('%.*c', 2500, '.'), '2026-01-01T00:00:00Z', 'user', 0, 0, 1 FROM up"""
    )
    little = {"preexec_fn": memory_of(160)}
    export = sh("export", **little).out.encode()
    assert len(export) > 100 * 10**6
    (sh.root / "other").mkdir()
    assert Shell(sh.root / "other").json("import", "-", stdin=export, **little)["added"] == 1
