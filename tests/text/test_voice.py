import re
from datetime import date

from aldus_cli.text.voice import Voice
from eval import catalogue


def test_every_phrase_has_its_chinese_with_the_same_blanks():
    messages = [message for message in catalogue.updated() if message.id]
    assert len(messages) > 30
    for message in messages:
        english, chinese = (message.id[1], message.string[0]) if message.pluralizable else (message.id, message.string)
        assert chinese and not message.fuzzy, f"translate “{english}” in {catalogue.SOURCE}"
        assert set(re.findall("{.*?}", english)) == set(re.findall("{.*?}", chinese))


def test_the_catalogue_is_current_and_compiled():
    for path, content in catalogue.files().items():
        assert path.read_bytes() == content, "run `make generated`"


def test_each_language_has_its_own_plurals_and_dates():
    english, chinese = (Voice(language, date(2026, 3, 10)) for language in ("en", "zh"))
    assert [english.count(n, "{n} note", "{n} notes") for n in (0, 1, 2)] == ["0 notes", "1 note", "2 notes"]
    assert [chinese.count(n, "{n} note", "{n} notes") for n in (1, 2)] == ["1 篇笔记", "2 篇笔记"]
    assert [say.day(date(2027, 5, 2)) for say in (english, chinese)] == ["Sun 2 May 2027", "2027年5月2日 周日"]
    assert [chinese.phrase(text) for text in ("", "{not a phrase}")] == ["", "{not a phrase}"]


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
