import pytest


def test_a_key_that_is_set_wins_over_a_default_and_every_hint_follows(demo, cli, aldus, dashboard):
    for name, keys in [("done", "x"), ("capture", "f2,+"), ("undo", "ctrl+z"), ("delete", "none")]:
        cli("config", "set", f"keys.{name}", keys)
    ui = dashboard()
    assert "x done" in ui.footer
    assert "f2 add" in ui.footer
    assert "drop" not in ui.footer
    ui.press("d", "a", "D", "delete")
    assert (ui.dialog, aldus.records.get(18).is_open) == (None, True)
    ui.press("x")
    assert aldus.records.get(18).status == "completed"
    assert "^z undoes" in ui.notice
    ui.press("ctrl+z")
    assert aldus.records.get(18).is_open
    assert ui.press("+").dialog == "Capture"
    ui.press("escape").visit("work").go_to("parking").press(":", *"delete", "enter")
    assert not aldus.records.get_many([10])


def test_a_bad_entry_in_the_table_is_a_notice_and_the_others_work(demo, cli, aldus, dashboard):
    (cli.home / "config.toml").write_text('[keys]\nfinish = "f"\ndrop = "hyper+x"\ndone = ["f5", "ctrl+k"]\n')
    ui = dashboard()
    assert "“finish”" in ui.screen()
    assert "hyper+x" in ui.notice
    ui.press("ctrl+k").press("x")
    assert len(aldus.records.find("status:done")) == len(aldus.records.find("status:cancelled")) == 1


@pytest.mark.parametrize(
    ("name", "keys", "named"),
    [("finish", "x", "finish"), ("", "x", "no action"), ("done", "xx", "xx"), ("done", "x,ctrl+c", "ctrl+c")],
)
def test_a_bad_name_or_key_is_refused_and_the_config_stays(cli, name, keys, named):
    cli("config", "set", "keys.done", "f5")
    assert named in cli.error("config", "set", f"keys.{name}", keys)
    assert {key: value for key, value in cli.json("config").items() if value} == {"keys.done": "f5"}


def test_unsetting_a_key_brings_the_default_back(demo, cli, dashboard):
    cli("config", "set", "keys.done", "x")
    cli("config", "unset", "keys.done")
    assert "d done" in dashboard().footer
