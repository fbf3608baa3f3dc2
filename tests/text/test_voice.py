import ast
import re
from pathlib import Path

import aldus_cli
from aldus_cli.model import records
from aldus_cli.text.voice_zh import PHRASES


def phrases_in(node):
    if isinstance(node, ast.IfExp):
        return phrases_in(node.body) + phrases_in(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) else []


def test_every_phrase_has_its_chinese_with_the_same_blanks():
    trees = (ast.parse(path.read_text(encoding="utf-8")) for path in Path(aldus_cli.__file__).parent.rglob("*.py"))
    calls = [n for tree in trees for n in ast.walk(tree) if isinstance(n, ast.Call) and ast.unparse(n.func) == "say"]
    said = {phrase for call in calls for phrase in phrases_in(call.args[0])}
    names = {
        name.replace("_", " ")
        for kind in (records.RecordType, records.ThoughtKind, records.MemoryState)
        for name in kind
    }
    assert len(said) > 30
    assert (said | names) - set(PHRASES) == set()
    for english, chinese in PHRASES.items():
        assert set(re.findall("{.*?}", english)) == set(re.findall("{.*?}", chinese))


def test_the_locale_picks_chinese_and_the_config_overrules_it(cli):
    cli.env["LC_ALL"] = "zh_CN.UTF-8"
    receipt = cli("capture", "周五之前交报告").out
    assert "已记下 1 项待办" in receipt
    assert "3月13日 周五 前" in receipt
    assert "是缺陷、待办还是笔记" in cli("capture", "打印机坏了，一直卡纸").out
    for command in ("today", "now"):
        assert not re.search("[A-Za-z]{2}", re.sub("aldus.*", "", cli(command).out))
    assert cli.json("show", 2)["kind"] == "observation"
    cli("config", "set", "language", "en")
    assert "by Fri 13 Mar" in cli("list").out


def test_a_deadline_at_midnight_is_shown_on_the_day_that_it_closes(cli):
    assert "by Fri 13 Mar 24:00" in cli("capture", "Submit the form by midnight Friday").out
    assert cli.json("show", 1)["deadline"] == "2026-03-14T00:00:00+01:00"


def test_the_last_year_there_is_means_someday(cli):
    (file := cli.root / "t.json").write_text(
        '[{"description": "Read", "status": "pending", "wait": "99991230T050000Z"}]'
    )
    cli("import", file, "--format", "taskwarrior")
    assert "snoozed until someday" in cli("list", "--all").out
