import pytest

from aldus_cli.features.records.filters import expanded


@pytest.fixture
def saved(cli):
    cli.commit("Ring the printer", "--project", "Big launch", "--tag", "phone")
    cli.commit("Write the post", "--project", "Big launch")
    cli.commit("Ring the plumber @home", "--tag", "phone")
    cli("config", "set", "filters.work", "'+Big launch'")
    cli("config", "set", "filters.calls", "@work #phone")
    return cli


def test_a_saved_filter_stands_for_its_words(saved):
    assert saved.ids("list", "@work") == [1, 2]
    assert saved.ids("list", "@Work", "post") == [2]
    assert saved.ids("list", "@calls", "@work") == [1]
    saved("memory", "add", "I prefer short posts", "--project", "Big launch")
    saved("memory", "add", "I prefer window seats")
    assert saved.ids("memory", "list", "@work") == [4]
    assert "aldus list @calls" in saved("config").out


def test_a_status_in_one_takes_in_closed_work(saved):
    saved("done", 2)
    saved("config", "set", "filters.shipped", "@work status:done")
    assert saved.ids("list", "@shipped") == [2]


def test_an_unknown_name_says_how_to_look_for_the_text(saved):
    assert "word:@home" in saved.error("list", "@home", code=2)
    assert saved.ids("list", "word:@home") == saved.ids("list", "plumber @home") == [3]
    saved("config", "unset", "filters.work")
    assert "no saved filter @work, which @calls uses" in saved.error("list", "@calls", code=2)


def test_a_loop_is_refused_when_set_and_named_when_used(saved):
    assert "@work → @calls → @work" in saved.error("config", "set", "filters.work", "@calls", code=2)
    (saved.home / "config.toml").write_text('[filters]\na = "@b"\nb = "x @b"\nc = ["project:Big launch", "ring"]\n')
    assert "loop: @b → @b" in saved.error("list", "@a", code=2)
    assert saved.ids("list", "@c") == [1]


@pytest.mark.parametrize(("key", "value"), [("a b", "x"), ("", "x"), ("Work", "x"), ("a", ""), ("a", "it's")])
def test_a_bad_name_or_value_is_not_written(cli, key, value):
    cli.error("config", "set", f"filters.{key}", value)
    assert not (cli.home / "config.toml").exists()


def test_each_filter_is_expanded_once_however_deep():
    saved = {f"f{n}": (f"@f{n + 1}", f"@f{n + 1}") for n in range(1500)} | {"f1500": ("end",)}
    assert expanded(["@f0"], saved) == ["end"]
